-- The tiles of an LDtk layer. The JSON parser packs them where it can, and they stay so until someone wants them all.
local cells = require("tileweld.map.read.cells")
local core = require("tileweld.core")
local flips = require("tileweld.scene.flips")

local FIELDS, PACKED_BYTES = 7, 32

---@class tileweld.map.LdtkTiles
---@field count integer
---@field private packed? string
---@field private unpacked? number[]
local Tiles = { FIELDS = FIELDS }
Tiles.__index = Tiles

---@param value any
---@param default number
---@return number
local function number_or(value, default)
  return type(value) == "number" and value or default
end

---@param layer tileweld.map.Node
---@param key "gridTiles"|"autoLayerTiles"
---@param rect tileweld.map.Rect
---@param size number Of a cell.
---@return tileweld.map.LdtkTiles
function Tiles.read(layer, key, rect, size)
  local packed, list = rawget(layer:table(key), "#tiles"), {}
  if type(packed) == "string" then
    return setmetatable({ packed = packed, count = math.floor(#packed / PACKED_BYTES) }, Tiles)
  end
  for tile in layer:each(key) do
    local at, id = #list, tile:get("t") and "t" or tile:get("tileId") and "tileId" or "v"
    local origin = type(tile:get("d")) == "table" and tile:get("d") or {}
    local cell = not tile:get("px") and tile:get("coordId") and tile:integer("coordId", 0, rect.width * rect.height - 1)
    local before_0_5 = cell and { cell % rect.width * size, math.floor(cell / rect.width) * size } or nil
    list[at + 1], list[at + 2] = tile:pair("px", before_0_5)
    list[at + 3], list[at + 4] = tile:integer(id, 0, cells.MAX_TILE - 1, 0), tile:integer("f", 0, 3, 0)
    list[at + 5], list[at + 6], list[at + 7] =
      number_or(tile:get("a"), 1), number_or(origin[1], -1), number_or(origin[2], -1)
  end
  return setmetatable({ unpacked = list, count = math.floor(#list / FIELDS) }, Tiles)
end

---Seven numbers a tile, in drawing order: x, y, its id, its two flip bits, its alpha, and the first two of its field
---"d" or -1, which for an auto-layer are the rule and the cell that made it. The list must not be changed.
---@return number[]
function Tiles:list()
  return self.unpacked or core.unpack_tiles(self.packed)
end

---@param visit fun(x: number, y: number, tile: integer, flip: string, alpha: number)
function Tiles:each(visit)
  local list = self:list()
  for at = 1, #list, FIELDS do
    visit(list[at], list[at + 1], math.floor(list[at + 2]) + 1, flips.OF_LDTK[list[at + 3]], list[at + 4])
  end
end

---@param rect tileweld.map.Rect
---@param size integer
---@return tileweld.Grid grid The top tile of each cell.
---@return integer[] covered The tiles under those, bottom first, as col, row, cell, ...
function Tiles:grid(rect, size)
  local grid, covered = cells.blank(rect), {}
  if self.packed then
    return grid, core.grid_put_tiles(grid, self.packed, size)
  end
  self:each(function(x, y, tile, flip)
    local col, row, count = math.floor(x / size), math.floor(y / size), #covered
    local is_inside = col >= 0 and row >= 0 and col < rect.width and row < rect.height
    if is_inside and grid:get(col, row) ~= 0 then
      covered[count + 1], covered[count + 2], covered[count + 3] =
        col, row, flips.join(grid:get(col, row), grid:flip(col, row))
    end
    if is_inside then
      grid:set(col, row, tile, flip)
    end
  end)
  return grid, covered
end

return Tiles
