-- Turns the convex pieces of a filled terrain into rectangles that are not cut at chunk borders, and other polygons.
local Grid = require("tileweld").Grid
local each = require("tileweld.base.each")

-- Beyond this many cells between distinct coordinates, rectangles stay as the terrain cut them.
local MAX_CELLS = 2 ^ 25

---@class tileweld.cli.Rectangle
---@field x number
---@field y number
---@field width number
---@field height number
---@field material integer

---@param p number[] A convex polygon.
---@return number[]? box x1, y1, x2, y2, if it is a rectangle along the axes.
local function as_box(p)
  local starts_across = p[2] == p[4] and p[3] == p[5] and p[6] == p[8] and p[7] == p[1]
  local starts_down = p[1] == p[3] and p[4] == p[6] and p[5] == p[7] and p[8] == p[2]
  if #p == 8 and (starts_across or starts_down) then
    return { math.min(p[1], p[5]), math.min(p[2], p[6]), math.max(p[1], p[5]), math.max(p[2], p[6]) }
  end
end

---The distinct coordinates on one axis in order, and the position of each among them from 0.
---@param boxes number[][]
---@param axis 1|2
---@return number[] values
---@return table<number, integer> ranks
local function rank(boxes, axis)
  local values, ranks = {}, {}
  for _, box in ipairs(boxes) do
    ranks[box[axis]], ranks[box[axis + 2]] = 0, 0
  end
  for value in each(ranks) do
    values[#values + 1] = value
  end
  table.sort(values)
  for index, value in ipairs(values) do
    ranks[value] = index - 1
  end
  return values, ranks
end

---Paints the boxes on a grid whose lines are their own coordinates, so that the grid's rules merge them.
---@param boxes number[][]
---@param strategy? string
---@return number[][]
local function merge(boxes, strategy)
  local xs, cols = rank(boxes, 1)
  local ys, rows = rank(boxes, 2)
  if not boxes[1] or (#xs + 64) * (#ys + 64) > MAX_CELLS then
    return boxes
  end
  local grid, merged = Grid.new(#xs, #ys), {}
  for _, box in ipairs(boxes) do
    for row = rows[box[2]], rows[box[4]] - 1 do
      for col = cols[box[1]], cols[box[3]] - 1 do
        grid:set(col, row, 1)
      end
    end
  end
  for index, cells in ipairs(grid:rectangles({ strategy = strategy })) do
    local col, row = cells.col + 1, cells.row + 1
    merged[index] = { xs[col], ys[row], xs[col + cells.width], ys[row + cells.height] }
  end
  return merged
end

---@param pieces tileweld.cli.Piece[] Convex polygons.
---@param materials integer How many there are.
---@param strategy? string
---@return tileweld.cli.Rectangle[] rectangles
---@return tileweld.cli.Piece[] polygons
return function(pieces, materials, strategy)
  local boxes, rectangles, polygons = {}, {}, {}
  for material = 1, materials do
    boxes[material] = {}
  end
  for _, piece in ipairs(pieces) do
    local box = as_box(piece.points)
    table.insert(box and boxes[piece.material] or polygons, box or piece)
  end
  for material = 1, materials do
    for _, box in ipairs(merge(boxes[material], strategy)) do
      rectangles[#rectangles + 1] =
        { x = box[1], y = box[2], width = box[3] - box[1], height = box[4] - box[2], material = material }
    end
  end
  return rectangles, polygons
end
