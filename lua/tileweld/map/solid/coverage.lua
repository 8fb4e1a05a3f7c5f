-- How much of a level its layers cover, and from a few points, how much of one layer lies on others.
local cells = require("tileweld.map.read.cells")
local core = require("tileweld.core")
local each = require("tileweld.base.each")
local layout = require("tileweld.scene.layout")
local parts = require("tileweld.scene.parts")
local rule = require("tileweld.map.solid.rule")

local coverage = {}

local SAMPLES, FEW_CELLS = 32, 4096

---@param part tileweld.map.Part
---@param grid tileweld.Grid
---@param visit fun(col: integer, row: integer)
local function sample_grid(part, grid, visit)
  if part.filled <= FEW_CELLS then
    for _, box in ipairs(grid:rectangles({ by_tile = true })) do
      visit(box.col + math.floor(box.width / 2), box.row + math.floor(box.height / 2))
    end
    return
  end
  local left, top, width, height = grid:bounds()
  for index = 0, width * height - 1, math.floor(width * height * #part.grids / FEW_CELLS / 2) * 2 + 1 do
    visit(left + index % width, top + math.floor(index / width))
  end
end

---@param part tileweld.map.Part
---@param only? table<any, true> Tiles or objects.
---@return number[][] points The centres of some of its tiles or objects.
function coverage.sample(part, only)
  local all, points, plane = {}, {}, part.plane
  for _, thing in ipairs(part.things or {}) do
    local object = thing.object
    if rule.has_extent(thing) and (not only or only[thing]) then
      all[#all + 1] = { object.x + object.width / 2, object.y + object.height / 2 }
    end
  end
  parts.tiles_in(part) -- counts `filled`
  for _, grid in ipairs(part.grids or {}) do
    sample_grid(part, grid, function(col, row)
      local tile = grid:get(col, row)
      if tile ~= 0 and (not only or only[tile]) then
        local x, y = layout.corner(plane, col + part.cols, row + part.rows)
        all[#all + 1] = { x + plane.width / 2, y + plane.height / 2 }
      end
    end)
  end
  for index = 1, #all, math.max(math.ceil(#all / SAMPLES), 1) do
    points[#points + 1] = all[index]
  end
  return points
end

---@param part tileweld.map.Part
---@param x number
---@param y number
---@return boolean
local function holds(part, x, y)
  for _, thing in ipairs(part.things or {}) do
    local box = thing.object
    local reach = box.shape == "polyline" and 16 or 0 -- a line is drawn along the top of the art that it stands for
    if x >= box.x and x <= box.x + box.width and y >= box.y and y <= box.y + box.height + reach then
      return true
    end
  end
  for _, grid in ipairs(part.grids or {}) do
    local col, row = layout.cell_at(part.plane, x, y)
    if grid:get(col - part.cols, row - part.rows) ~= 0 then
      return true
    end
  end
  return false
end

---@param points number[][]
---@param covers tileweld.map.Part[]
---@return number share Of the points, those that lie on one of the layers; 1 if there are none.
function coverage.share(points, covers)
  local count = 0
  for _, point in ipairs(points) do
    for _, part in ipairs(covers) do
      if holds(part, point[1], point[2]) then
        count = count + 1
        break
      end
    end
  end
  return points[1] and count / #points or 1
end

---Whether tile layers with cells of one size leave no cell empty between them.
---@param list tileweld.map.Part[] Whose tiles have been counted.
---@param smallest integer A level with a shorter side may well be one solid block.
---@return boolean
function coverage.is_full(list, smallest)
  local rect, filled = nil, 0
  for _, part in ipairs(list) do
    rect, filled = cells.enclose(part.grids, part.cols, part.rows, rect), filled + part.filled
  end
  if not rect or math.min(rect.width, rect.height) < smallest or filled < rect.width * rect.height then
    return false
  end
  local united, empty = cells.unite(list), rect.width * rect.height
  if united then
    for _, count in each(core.grid_census(united)) do
      empty = empty - count
    end
  end
  return empty == 0
end

return coverage
