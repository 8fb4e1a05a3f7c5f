-- How the solid layers of one level cover it, and, estimated from a few points, how they lie on each other.
local cells = require("tileweld.map.read.cells")
local layout = require("tileweld.scene.layout")
local parts = require("tileweld.scene.parts")
local rule = require("tileweld.map.solid.rule")
local words = require("tileweld.map.solid.words")

local SAMPLES, FEW_CELLS = 32, 4096
-- Only so many layers of a map are sampled, so that doubting costs little on any map.
local MOST_SAMPLED = 64

---@class tileweld.map.Coverage
---@field solid tileweld.map.Part[] Bottom first.
---@field blocking tileweld.map.Part[] Those in which every tile is solid.
---@field private budget { layers: integer }
---@field private fullest? tileweld.map.Part|false
local Coverage = {}
Coverage.__index = Coverage

---@param list tileweld.map.Part[]
---@param choices table<tileweld.map.Part, tileweld.map.Choice>
---@return table<any, tileweld.map.Coverage> levels By level, and by each of its parts.
function Coverage.of_levels(list, choices)
  local levels, budget = {}, { layers = MOST_SAMPLED }
  for _, part in ipairs(list) do
    local level = levels[part.level or list] or setmetatable({ solid = {}, blocking = {}, budget = budget }, Coverage)
    levels[part.level or list], levels[part], level.solid[#level.solid + 1] = level, level, choices[part] and part
  end
  return levels
end

---@param part tileweld.map.Part
---@param only? table<any, true> Tiles or objects.
---@return number[][] points The centres of its objects, or of tiles from all over it.
local function centres(part, only)
  local plane = part.plane --[[@as tileweld.map.Plane]]
  local points, is_small = {}, parts.filled(part) <= FEW_CELLS
  local function add(grid, col, row)
    local tile, x, y = grid:get(col, row), layout.corner(plane, col + part.cols, row + part.rows)
    points[#points + 1] = tile ~= 0 and (not only or only[tile]) and { x + plane.width / 2, y + plane.height / 2 }
      or nil
  end
  for _, thing in ipairs(part.things or {}) do
    if rule.has_extent(thing) and (not only or only[thing]) then
      points[#points + 1] = { thing.object.x + thing.object.width / 2, thing.object.y + thing.object.height / 2 }
    end
  end
  for _, grid in ipairs(part.grids or {}) do
    local left, top, width, height = grid:bounds()
    if is_small then
      for _, box in ipairs(grid:rectangles({ by_tile = true })) do
        add(grid, box.col + math.floor(box.width / 2), box.row + math.floor(box.height / 2))
      end
    else
      for index = 0, width * height - 1, math.floor(width * height * #part.grids / FEW_CELLS / 2) * 2 + 1 do
        add(grid, left + index % width, top + math.floor(index / width))
      end
    end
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
    local col, row = layout.cell_at(assert(part.plane), x, y)
    if grid:get(col - part.cols, row - part.rows) ~= 0 then
      return true
    end
  end
  return false
end

---@private
---@param part tileweld.map.Part
---@param only? table<any, true>
---@param covers tileweld.map.Part[]
---@return integer covered How many of the sampled points lie on another of those layers.
---@return integer sampled
function Coverage:sample(part, only, covers)
  self.budget.layers = self.budget.layers - 1
  local points, covered, sampled = self.budget.layers >= 0 and centres(part, only) or {}, 0, 0
  for index = 1, #points, math.max(math.ceil(#points / SAMPLES), 1) do
    local is_covered = false
    for _, cover in ipairs(covers) do
      is_covered = is_covered or (cover ~= part and holds(cover, points[index][1], points[index][2]))
    end
    covered, sampled = covered + (is_covered and 1 or 0), sampled + 1
  end
  return covered, sampled
end

---@param part tileweld.map.Part
---@param only? table<any, true>
---@return boolean is_bare Whether less than half of it lies on other layers that are solid.
function Coverage:leaves_bare(part, only)
  local covered, sampled = self:sample(part, only, self.solid)
  return covered < sampled / 2
end

---Whether most of another solid layer stands on it, as the walls of a top-down map do on their floor.
---@param part tileweld.map.Part
---@return boolean
function Coverage:lies_under_walls(part)
  for index = #self.solid, 1, -1 do
    local other = self.solid[index]
    if other == part or rule.fullness(part) == 0 then
      break
    end
    local covered, sampled = self:sample(other, nil, { part })
    if sampled >= 4 and covered >= 0.8 * sampled and not words.is_floor(other.path) then
      return true
    end
  end
  return false
end

---@return tileweld.map.Part|false floor If the blocking layers leave no cell empty between them, the fullest.
function Coverage:floor()
  if self.fullest == nil then
    local fullest, rect, filled = self.blocking[1], nil, 0
    for _, part in ipairs(self.blocking) do
      rect, filled = cells.enclose(part.grids, part.cols, part.rows, rect), filled + parts.filled(part)
      fullest = parts.filled(part) > parts.filled(fullest) and part or fullest
    end
    local area = rect and math.min(rect.width, rect.height) >= rule.SMALLEST_FLOOR and rect.width * rect.height or 0
    local united = area > 0 and filled >= area and cells.unite(self.blocking)
    self.fullest = united and select(2, parts.census({ united }, {})) == area and fullest or false
  end
  return self.fullest
end

return Coverage
