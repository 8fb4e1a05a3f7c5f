---@meta tileweld.core

---A tile from 1 to 2^28 - 1, or 0 for empty. A one-character string is its code point; "." and " " are 0.
---@alias tileweld.TileKey integer|string

---@class tileweld.Origin
---@field col? integer Of the first cell; 0 by default.
---@field row? integer

---@class tileweld.TextOptions: tileweld.Origin
---@field dedent? boolean Drop blank lines at the start, and the indentation that all lines share.

---@class tileweld.Selection
---@field only? tileweld.TileKey|tileweld.TileKey[] The tiles that count; by default all but 0.
---@field by_tile? boolean Keep different tiles apart, and give each result its `tile`.

---@class tileweld.GroupOptions: tileweld.Selection
---@field diagonal? boolean Cells that touch at a corner are connected.
---@field strategy? "connected"|"simple"

---@class tileweld.RectangleOptions: tileweld.Selection
---@field strategy? "horizontal"|"greedy"|"minimal"

---@class tileweld.Rectangle
---@field col integer
---@field row integer
---@field width integer
---@field height integer
---@field tile? integer With `by_tile`.

---Its rectangle is its bounds.
---@class tileweld.Group: tileweld.Rectangle
---@field count integer
local Group = {} -- luacheck: ignore 241

---Iterates over `col, row` in row-major order.
---@return fun(): integer, integer
function Group:cells() end

---@class tileweld.Chain
---@field points number[] x1, y1, x2, y2, ...; the first point is not repeated.
---@field hole boolean
---@field group integer Its index among the connected groups of the same cells.
---@field tile? integer With `by_tile`.

---@class tileweld.Grid
local Grid = {} -- luacheck: ignore 241

---0 outside the grid.
---@param col integer
---@param row integer
---@return integer tile
function Grid:get(col, row) end

---Raises outside the grid.
---@param col integer
---@param row integer
---@param tile tileweld.TileKey
---@param flip? string Any of the letters h, v, d and r.
function Grid:set(col, row, tile, flip) end

---@param col integer
---@param row integer
---@return string flip Some of the letters "hvdr", in that order.
function Grid:flip(col, row) end

---@param tile tileweld.TileKey
---@return { col: integer, row: integer }[] cells In row-major order.
function Grid:find(tile) end

---@return integer col
---@return integer row
---@return integer width
---@return integer height
function Grid:bounds() end

---Raises if a tile has no character, unless `fallback` is given to stand for those without a visible one.
---@param options? { fallback?: tileweld.TileKey }
---@return string
function Grid:to_text(options) end

---@param options? tileweld.GroupOptions
---@return tileweld.Group[]
function Grid:groups(options) end

---@param options? tileweld.RectangleOptions
---@return tileweld.Rectangle[]
function Grid:rectangles(options) end

---@param options? tileweld.Selection
---@return tileweld.Chain[]
function Grid:chains(options) end

---The shortest way over the cells of `only`, by default the empty ones. Its points are columns and rows.
---@param col1 integer
---@param row1 integer
---@param col2 integer
---@param row2 integer
---@param options? { only?: tileweld.TileKey|tileweld.TileKey[], diagonal?: boolean } Diagonal by default.
---@return tileweld.Path? path
---@return "blocked"|"unreachable"|nil why
function Grid:path(col1, row1, col2, row2, options) end

---@class tileweld.core
---@field version string
local core = {}

---@param width integer
---@param height integer
---@param options? tileweld.Origin
---@return tileweld.Grid
function core.grid_new(width, height, options) end

---A line for each row and a UTF-8 character for each cell.
---@param text string
---@param options? tileweld.TextOptions
---@return tileweld.Grid
function core.grid_from_text(text, options) end

---@param rows tileweld.TileKey[][]
---@param options? tileweld.Origin
---@return tileweld.Grid
function core.grid_from_rows(rows, options) end

---@param width integer
---@param height integer
---@param bytes string One for each cell, row by row.
---@param options? tileweld.Origin
---@return tileweld.Grid
function core.grid_from_bytes(width, height, bytes, options) end

---@param width integer
---@param height integer
---@param words string Little-endian cells of 32 bits, with Tiled's flip bits.
---@param col? integer
---@param row? integer
---@return tileweld.Grid
function core.grid_from_words(width, height, words, col, row) end

---@param width integer
---@param height integer
---@param cells integer[] Row by row, with Tiled's flip bits.
---@param col? integer
---@param row? integer
---@return tileweld.Grid
function core.grid_from_cells(width, height, cells, col, row) end

---Copies the cells that are not empty, moved and clipped.
---@param target tileweld.Grid
---@param source tileweld.Grid
---@param cols integer
---@param rows integer
function core.grid_paste(target, source, cols, rows) end

---@param grid tileweld.Grid
---@return table<integer, integer> counts By tile, without 0.
function core.grid_census(grid) end

---@param value any
---@return boolean
function core.is_grid(value) end

---@param level integer Of the stack.
---@return string? source The name of the chunk there.
function core.source(level) end

---@param path string
---@return boolean is_special Whether it leads to a device, a pipe or a socket.
function core.is_special_file(path) end

---@param text string
---@return integer bytes How many at its start are valid UTF-8.
function core.valid_utf8(text) end

---@param text string
---@return string? bytes, integer digits
function core.from_base64(text) end

---Skips digits, commas and spaces.
---@param text string
---@param first integer
---@return integer after, integer commas
function core.skip_cells(text, first) end

---Fills a grid row by row from decimal numbers with commas or spaces between them.
---@param grid tileweld.Grid
---@param text string
---@param most number The largest number to accept.
---@return integer count Of the numbers read, also past the grid's end.
---@return string rest Empty, or the start of the first field that is no such number.
function core.grid_put_numbers(grid, text, most) end

---@param tiles string LDtk's tiles, as the JSON parser packs them.
---@return number[] fields Seven for each.
function core.unpack_tiles(tiles) end

---@param grid tileweld.Grid
---@param tiles string
---@param size integer Of a cell.
---@return integer[] covered The cells that later tiles replaced, as col, row, cell, ...
function core.grid_put_tiles(grid, tiles, size) end

---@param tile tileweld.TileKey
---@param name? string What an error calls the value.
---@return integer
function core.tile(tile, name) end

return core
