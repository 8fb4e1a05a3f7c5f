-- Where the cells of a layer lie, for each orientation.
local content = require("tileweld.scene.content")
local layout = require("tileweld.scene.layout")

local plane = {}

---@class tileweld.map.Plane
---@field width number Of a cell's bounding box, whose top left is the cell's origin.
---@field height number
---@field x number The origin of cell (0, 0).
---@field y number
---@field col_step number[]
---@field row_step number[]
---@field stagger? { axis: "rows"|"cols", parity: integer, shift: number }
---@field hexagonal? boolean
---@field cell? number[] A full cell's polygon; nil is the whole box.
---@field foot? number[] Where the bottom left corner of a tile's picture goes, from the cell's origin.

---@param width number
---@param height number
---@return tileweld.map.Plane
function plane.orthogonal(width, height)
  local result = { width = width, height = height, x = 0, y = 0, hexagonal = false }
  result.col_step, result.row_step, result.foot = { width, 0 }, { 0, height }, { 0, height }
  return result
end

---@param width number
---@param height number
---@param rows integer The map's height, which pushes its top corner to the right.
---@return tileweld.map.Plane
function plane.isometric(width, height, rows)
  local result = plane.orthogonal(width, height)
  result.x = math.floor(rows * width / 2) - width / 2
  result.col_step, result.row_step = { width / 2, height / 2 }, { -width / 2, height / 2 }
  result.cell = { width / 2, 0, width, height / 2, width / 2, height, 0, height / 2 }
  return result
end

---@param width number
---@param height number
---@param skew_x number How far each row slides to the right.
---@param skew_y number How far each column slides down.
---@return tileweld.map.Plane
function plane.oblique(width, height, skew_x, skew_y)
  local result = plane.orthogonal(width + math.abs(skew_x), height + math.abs(skew_y))
  local x, y = math.max(-skew_x, 0), math.max(-skew_y, 0)
  result.x, result.y = 0 - x, 0 - y
  result.col_step, result.row_step = { width, skew_y }, { skew_x, height }
  result.foot = { x + skew_x, y + height }
  result.cell = { x, y, x + width, y + skew_y, x + width + skew_x, y + height + skew_y, x + skew_x, y + height }
  return result
end

---A staggered map is a hexagonal one whose side is 0. Tiled rounds the slanted parts down to whole pixels.
---@param width number
---@param height number
---@param side number
---@param axis "rows"|"cols"
---@param parity integer
---@return tileweld.map.Plane
function plane.staggered(width, height, side, axis, parity)
  local side_x, side_y = axis == "cols" and side or 0, axis == "rows" and side or 0
  local x1, y1 = math.floor((width - side_x) / 2), math.floor((height - side_y) / 2)
  local x2, y2 = x1 + side_x, y1 + side_y
  local result = plane.orthogonal(x1 + x2, y1 + y2)
  if axis == "rows" then
    result.row_step = { 0, y2 }
  else
    result.col_step = { x2, 0 }
  end
  result.stagger = { axis = axis, parity = parity, shift = axis == "rows" and x2 or y2 }
  local corners, cell = { x1, 0, x2, 0, x1 + x2, y1, x1 + x2, y2, x2, y1 + y2, x1, y1 + y2, 0, y2, 0, y1 }, {}
  for index = 1, #corners, 2 do
    local x, y = corners[index], corners[index + 1]
    if x ~= corners[(index + 1) % 16 + 1] or y ~= corners[(index + 2) % 16 + 1] then
      cell[#cell + 1] = x
      cell[#cell + 1] = y
    end
  end
  result.cell = cell
  return result
end

---@param source tileweld.map.Plane
---@param x number
---@param y number
---@return tileweld.map.Plane
function plane.moved(source, x, y)
  local result = content.merge(source)
  result.x, result.y = source.x + x, source.y + y
  return result
end

---Puts a level's plane at (x, y) in its world. As much of the move as can be goes into whole cells, so that all levels
---number their cells alike; a staggered axis moves in twos.
---@param source tileweld.map.Plane
---@param x number
---@param y number
---@return tileweld.map.Plane
---@return integer cols
---@return integer rows
function plane.placed(source, x, y)
  local across, down = source.col_step, source.row_step
  local cols, rows = layout.in_cells(source, x, y)
  local axis = source.stagger and source.stagger.axis
  local col_unit, row_unit = axis == "cols" and 2 or 1, axis == "rows" and 2 or 1
  cols, rows = math.floor(cols / col_unit + 0.5) * col_unit, math.floor(rows / row_unit + 0.5) * row_unit
  local rest_x, rest_y = x - cols * across[1] - rows * down[1], y - cols * across[2] - rows * down[2]
  return plane.moved(source, rest_x, rest_y), cols, rows
end

return plane
