-- The cells of a layer, from any of the ways that files store them, into a grid.
local check = require("tileweld.base.check")
local core = require("tileweld.core")
local each = require("tileweld.base.each")
local limits = require("tileweld.map.limits")
local native = require("tileweld.map.read.native")
local plane = require("tileweld.scene.plane")

local cells = {}

cells.MAX_COORD = core.limits.coordinate
cells.MAX_TILE = core.limits.tile
cells.MAX_CELL = 4294967295
cells.LEAST_SIGNED = -2147483648 -- some programs write a flipped cell as a negative number
-- Grids are stored in square pages, so a thinner one costs as much as one of this width.
cells.THINNEST = 16

-- However few its cells are, a grid takes about as much memory as this many.
local SMALLEST_GRID = 1024
local LARGEST_GRID, PAGE = core.limits.grid_cells, 64

---@class tileweld.map.Rect
---@field col integer
---@field row integer
---@field width integer
---@field height integer

---@param node tileweld.map.Node
---@param rect tileweld.map.Rect
local function check_range(node, rect)
  if math.max(-rect.col, -rect.row, rect.col + rect.width, rect.row + rect.height) > cells.MAX_COORD then
    node:fail("it has cells more than %d from the origin, which is the limit", cells.MAX_COORD)
  end
end

---Refuses a rectangle of cells that is out of range, or that takes the load past its limit.
---@param node tileweld.map.Node
---@param rect tileweld.map.Rect
---@return tileweld.map.Rect
function cells.reserve(node, rect)
  check_range(node, rect)
  node:spend(
    "cells",
    math.max(math.max(rect.width, cells.THINNEST) * math.max(rect.height, cells.THINNEST), SMALLEST_GRID)
  )
  return rect
end

---@param rect tileweld.map.Rect
---@return tileweld.Grid
function cells.blank(rect)
  return core.grid_new(rect.width, rect.height, { col = rect.col, row = rect.row })
end

---@param node tileweld.map.Node
---@param rect tileweld.map.Rect
---@param count number
local function check_count(node, rect, count)
  if count ~= rect.width * rect.height then
    node:fail("its data has %.14g cells, but its size is %d x %d", count, rect.width, rect.height)
  end
end

---@param node tileweld.map.Node
---@param rect tileweld.map.Rect
---@param index integer From 0.
---@param most number
---@param value any
local function refuse_cell(node, rect, index, most, value)
  local width = math.max(rect.width, 1)
  local col, row = rect.col + index % width, rect.row + math.floor(index / width)
  node:fail("cell (%d, %d): expected an integer from 0 to %.14g, got %s", col, row, most, check.show(value))
end

---@param node tileweld.map.Node
---@param rect tileweld.map.Rect
---@param text string Numbers, with commas or spaces between them.
---@param most number The largest value that a cell may have.
---@return tileweld.Grid
function cells.from_csv(node, rect, text, most)
  local grid = cells.blank(rect)
  local count, rest = core.grid_put_numbers(grid, text, most)
  if rest ~= "" then
    local field = rest:match("^[^,%s]*")
    refuse_cell(node, rect, count, most, not field:find("%D") and tonumber(field) or field)
  end
  check_count(node, rect, count)
  return grid
end

---@param node tileweld.map.Node
---@param rect tileweld.map.Rect
---@param list table A list of numbers, or one that the parser has left as text.
---@param most number
---@return tileweld.Grid
function cells.from_list(node, rect, list, most)
  if type(rawget(list, "#cells")) == "string" then
    return cells.from_csv(node, rect, list["#cells"], most)
  end
  local is_clean, grid = pcall(core.grid_from_cells, rect.width, rect.height, list, rect.col, rect.row)
  if is_clean and most == cells.MAX_CELL then
    return grid
  end
  local count, cell = 0, rawget(list, 1)
  while cell ~= nil do
    if type(cell) ~= "number" or not (cell >= 0 and cell <= most) or cell % 1 ~= 0 then
      refuse_cell(node, rect, count, most, cell)
    end
    count = count + 1
    cell = rawget(list, count + 1)
  end
  check_count(node, rect, count)
  if #list ~= count or rawget(list, 0) ~= nil then
    node:fail("its data is not a plain list")
  end
  return is_clean and grid or error(grid, 0)
end

---@param node tileweld.map.Node
---@param data string
---@param compression string
---@param size integer
---@return string
local function decompress(node, data, compression, size)
  local formats, missing = native.formats(compression .. " data")
  local bytes, message
  if formats then
    bytes, message = formats[compression == "zstd" and "zstd" or "inflate"](data, size)
  elseif compression == "zstd" or type(love) ~= "table" or not love.data or #data > limits.love_inflate_bytes then
    node:fail("%s", missing)
  else
    local ok, result = pcall(love.data.decompress, "string", compression, data)
    bytes, message = ok and result, result
  end
  return bytes or node:fail("cannot decompress its %s data: %s", compression, message)
end

---@param node tileweld.map.Node
---@param rect tileweld.map.Rect
---@param text string
---@param compression string
---@return tileweld.Grid
function cells.from_base64(node, rect, text, compression)
  local size, bytes, digits = rect.width * rect.height * 4, core.from_base64(text)
  if not bytes then
    node:fail("its base64 data is damaged or cut off at character %d", digits + 1)
  elseif compression ~= "" and #bytes > size + size / 8 + 256 then -- more than any compressor adds
    node:fail("cannot decompress its %s data: it holds more cells than the layer's size allows", compression)
  end
  ---@cast bytes string
  bytes = compression == "" and bytes or decompress(node, bytes, compression, size)
  check_count(node, rect, #bytes / 4)
  return core.grid_from_words(rect.width, rect.height, bytes, rect.col, rect.row)
end

---The rectangle around some grids once they are moved, and around another rectangle.
---@param grids tileweld.Grid[]
---@param cols integer
---@param rows integer
---@param rect? tileweld.map.Rect
---@return tileweld.map.Rect rect nil if there is nothing to go around.
function cells.enclose(grids, cols, rows, rect)
  for _, grid in ipairs(grids) do
    local col, row, width, height = grid:bounds()
    local left, top, right, bottom = col + cols, row + rows, col + cols + width, row + rows + height
    if rect then
      left, top = math.min(left, rect.col), math.min(top, rect.row)
      right, bottom = math.max(right, rect.col + rect.width), math.max(bottom, rect.row + rect.height)
    end
    rect = { col = left, row = top, width = right - left, height = bottom - top }
  end
  return rect --[[@as tileweld.map.Rect]]
end

---One grid with the cells of them all, later ones on top.
---@param pieces { grids: tileweld.Grid[], cols: integer, rows: integer }[]
---@return tileweld.Grid? grid nil if they lie too far apart for one.
function cells.unite(pieces)
  local rect
  for _, piece in ipairs(pieces) do
    rect = cells.enclose(piece.grids, piece.cols, piece.rows, rect)
  end
  rect = rect or { col = 0, row = 0, width = 0, height = 0 }
  if (rect.width + 2 * PAGE) * (rect.height + 2 * PAGE) > LARGEST_GRID then
    return nil
  end
  local result = cells.blank(rect)
  for _, piece in ipairs(pieces) do
    for _, grid in ipairs(piece.grids) do
      core.grid_paste(result, grid, piece.cols, piece.rows)
    end
  end
  return result
end

---Counts the work of describing a layer to a terrain, where each tile definition or object inherits its properties.
---@param node tileweld.map.Node
---@param part tileweld.map.Part
---@param entries number
function cells.weigh(node, part, entries)
  local weight = 1
  for _ in each(part.properties) do
    weight = weight + 1 / 8
  end
  node:spend("items", entries * weight / 4)
end

---Gives a tile layer its grids and its place. Chunks that lie close together become one grid, which takes less memory.
---@param node tileweld.map.Node
---@param part tileweld.map.Part
---@param grids tileweld.Grid[]
---@param own tileweld.map.Plane Its plane within its level.
---@param in_world? boolean Whether its level is one of several.
function cells.place(node, part, grids, own, in_world)
  cells.weigh(node, part, part.palette.weight or #part.palette.defined)
  local level = part.level
  part.plane, part.cols, part.rows = plane.placed(own, level and level.x or 0, level and level.y or 0)
  local room, area = cells.enclose(grids, part.cols, part.rows), 0
  for _, grid in ipairs(grids) do
    local _, _, width, height = grid:bounds()
    area = area + width * height
  end
  if room then
    check_range(node, room)
  end
  local is_dense = room and grids[2] and room.width * room.height <= 4 * area
  local united = is_dense and cells.unite({ { grids = grids, cols = 0, rows = 0 } })
  part.grids, part.room = united and { united } or grids, in_world and room or nil
end

return cells
