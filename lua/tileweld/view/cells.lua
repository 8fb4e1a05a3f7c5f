-- What one layer of one level holds now: the terrain's cells if it has them and the file's if not, and over those what
-- was set only to be seen. Coordinates are the terrain's, and a cell is a tile with its flip bits.
local core = require("tileweld.core")
local decoration = require("tileweld.terrain.decoration")
local flips = require("tileweld.scene.flips")

---What the levels of one layer share.
---@class tileweld.view.SharedCells
---@field overlay tileweld.Overlay
---@field native? tileweld.NativeTerrain If a terrain holds the layer.
---@field layer? integer Its id in there.
---@field other_sheets integer[] Those that belong to no level: grids added as rooms, and edits outside any one room.
---@field rooms integer[][] The levels that have a `room`.

---@class tileweld.view.Cells
---@field shared tileweld.view.SharedCells
---@field grids tileweld.Grid[] The file's.
---@field cols integer Added to their coordinates.
---@field rows integer
---@field sheet? integer The terrain's, which stands in for the grids.
---@field room? integer[]
local Cells = {}
Cells.__index = Cells

---@param shared tileweld.view.SharedCells
---@param grids tileweld.Grid[]
---@param at { cols: integer, rows: integer, sheet?: integer, room?: integer[] }
---@return tileweld.view.Cells
function Cells.new(shared, grids, at)
  local self = { shared = shared, grids = grids, cols = at.cols, rows = at.rows, sheet = at.sheet, room = at.room }
  return setmetatable(self, Cells)
end

---@return number revision Grows whenever any cell may have changed.
function Cells:revision()
  local shared = self.shared
  return shared.overlay.version + (shared.native and core.revision(shared.native) or 0)
end

---@param col integer
---@param row integer
---@param side integer
---@return number revision Grows whenever a cell of this square may have changed.
function Cells:revision_at(col, row, side)
  local shared = self.shared
  if shared.other_sheets[1] or not self.sheet then
    return self:revision()
  end
  return shared.overlay.version + (core.cells_revision(shared.native, self.sheet, col, row, side, side) or 0)
end

---Widens a first and last column and row, or an empty list, to take in a rectangle.
---@param bounds integer[]
---@param col integer
---@param row integer
---@param width integer
---@param height integer
function Cells.include(bounds, col, row, width, height)
  if width > 0 and height > 0 then
    bounds[1], bounds[2] = math.min(bounds[1] or col, col), math.min(bounds[2] or row, row)
    bounds[3], bounds[4] = math.max(bounds[3] or col, col + width - 1), math.max(bounds[4] or row, row + height - 1)
  end
end

---@param bounds integer[] Widened to take in all the cells.
function Cells:add_bounds(bounds)
  local shared, set = self.shared, self.shared.overlay.bounds
  for _, grid in ipairs(self.grids) do
    local col, row, width, height = grid:bounds()
    Cells.include(bounds, col + self.cols, row + self.rows, width, height)
  end
  if shared.native then
    Cells.include(bounds, shared.native:bounds(shared.layer))
  end
  if set[1] then
    Cells.include(bounds, set[1], set[2], set[3] - set[1] + 1, set[4] - set[2] + 1)
  end
end

---@param list number[]
---@param skip integer
---@param side integer
local function clear(list, skip, side)
  for index = skip + 1, skip + side * side do
    list[index] = 0
  end
end

---Sets `side` x `side` entries of a list, after the first `skip`, to the file's cells from (col, row) on.
---@param col integer
---@param row integer
---@param side integer
---@param list number[]
---@param skip integer
function Cells:read_file(col, row, side, list, skip)
  clear(list, skip, side)
  for _, grid in ipairs(self.grids) do
    core.read_cells(grid, 0, col - self.cols, row - self.rows, side, list, skip)
  end
end

---@param room integer[]
---@param col integer
---@param row integer
---@param side integer
---@return boolean
local function meets(room, col, row, side)
  return col < room[1] + room[3] and col + side > room[1] and row < room[2] + room[4] and row + side > room[2]
end

---What belongs to no level is drawn by the level whose room it lies in, or else by the one that has no room.
---@private
---@param rooms integer[][] Those that may hold the cell.
---@param col integer
---@param row integer
---@return boolean
function Cells:draws(rooms, col, row)
  if self.room then
    return meets(self.room, col, row, 1)
  end
  for _, room in ipairs(rooms) do
    if meets(room, col, row, 1) then
      return false
    end
  end
  return true
end

local others = {}

---Adds the overlay and the other sheets to a square.
---@private
function Cells:read_others(col, row, side, list, skip)
  local shared, overlay, near = self.shared, self.shared.overlay, {}
  clear(others, 0, side)
  for _, sheet in ipairs(shared.other_sheets) do
    core.read_cells(shared.native, sheet, col, row, side, others, 0)
  end
  for _, room in ipairs(shared.rooms) do
    near[#near + 1] = meets(room, col, row, side) and room or nil
  end
  for index = 1, side * side do
    local c, r = col + (index - 1) % side, row + math.floor((index - 1) / side)
    local set, native = overlay.cells[decoration.key(c, r)], shared.native ---@type tileweld.OverlayCell?, table?
    if
      set
      and set.under
      and native
      and set.under ~= flips.join(native:get(shared.layer, c, r), native:flip(shared.layer, c, r))
    then
      set = nil -- the terrain has changed there since
    end
    if (set and set.cell == 0) or ((set or others[index] ~= 0) and self:draws(near, c, r)) then
      list[skip + index] = set and set.cell or others[index]
    end
  end
end

---As `read_file`, for the cells as they are now.
---@param col integer
---@param row integer
---@param side integer
---@param list number[]
---@param skip integer
function Cells:read(col, row, side, list, skip)
  local shared = self.shared
  if self.sheet then
    clear(list, skip, side)
    core.read_cells(shared.native, self.sheet, col, row, side, list, skip)
  else
    self:read_file(col, row, side, list, skip)
  end
  if shared.other_sheets[1] or shared.overlay.bounds[1] then
    self:read_others(col, row, side, list, skip)
  end
end

return Cells
