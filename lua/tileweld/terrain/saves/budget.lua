-- Bounds what restoring a string can cost, since a few forged bytes can describe a great many cells.
local bytes = require("tileweld.terrain.saves.bytes")
local core = require("tileweld.core")

---@class tileweld.saves.Budget
---@field private most number Cells.
---@field private spent number
local Budget = {}
Budget.__index = Budget

Budget.DEFAULT = 2 ^ 26

local PAGE = 64 * 64
local LEAST_ROOM, OBJECT = 1024, 64 -- what a room's layer and an object count as, in cells
local MOVING = 16 -- how many cells a tile body's cell counts as, since it needs a hull

---@param most number
---@return tileweld.saves.Budget
function Budget.new(most)
  return setmetatable({ most = most, spent = 0 }, Budget)
end

---@private
---@param cells number
function Budget:spend(cells)
  self.spent = self.spent + cells
  if self.spent > self.most then
    error(("the save describes more than %.0f cells: raise the option max_cells if you trust it"):format(self.most), 0)
  end
end

---Counts the pages that edits or a stored grid touch.
---@param delta string
---@param moves boolean
---@return number cells Of those pages.
function Budget:delta(delta, moves)
  local is_delta, _, pages, filled = pcall(core.delta_tiles, delta)
  self:spend(is_delta and pages * PAGE + (moves and filled * MOVING or 0) or error(bytes.DAMAGED, 0))
  return pages * PAGE
end

---@param seeds tileweld.Seed[]
function Budget:seeds(seeds)
  local seen = {}
  for _, seed in ipairs(seeds) do
    local page = math.floor(seed.row / 64) * 2 ^ 26 + math.floor(seed.col / 64)
    self:spend(seen[page] and 0 or PAGE)
    seen[page] = true
  end
end

---@param grid tileweld.Grid
---@return number cells
local function area_of(grid)
  local _, _, width, height = grid:bounds()
  return math.max(LEAST_ROOM, (width + 0.0) * height)
end

---Counts one more use of a room's grid or map.
---@param room tileweld.RoomRecord
---@param size? number The cells in the pages of a stored grid, which may be sparse.
function Budget:room(room, size)
  if not room.scene then
    return self:spend(math.min(area_of(room.source --[[@as tileweld.Grid]]), math.max(size or 0, PAGE)))
  end
  self:spend(LEAST_ROOM + OBJECT * #room.scene.objects)
  for _, sheet in ipairs(room.scene.sheets) do
    for _, grid in ipairs(sheet.grids) do
      self:spend(area_of(grid))
    end
  end
end

return Budget
