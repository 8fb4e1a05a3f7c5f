-- Which sheet of a layer places a cell. The levels of a world need not lie on one grid, so a room's cells are placed
-- by the room itself.
local each = require("tileweld.base.each")
local layout = require("tileweld.scene.layout")

---@class tileweld.CellLayer
---@field compared? integer Its rooms before this sheet id have been compared with its base.
---@field irregular? boolean Whether one of those has cells of another size or shape, so that all must be searched.

-- How many cells a room's own count of a place can differ from the base's, unless the layer is irregular.
local NEAR = 2

---@param placed tileweld.PlacedSheet
---@param base tileweld.PlacedSheet
---@return boolean
local function is_near_base(placed, base)
  local room, sheet, scale = placed.sheet.room or { 0, 0, 0, 0 }, base.sheet, base.scale
  local slack = sheet.cell and 1e-6 or 1
  for corner = 0, 3 do
    local col, row = room[1] + corner % 2 * room[3], room[2] + math.floor(corner / 2) * room[4]
    local x, y = layout.corner(placed.sheet, col, row)
    local base_x, base_y = layout.corner(sheet, col, row)
    local across, down = x * placed.scale[1] / scale[1] - base_x, y * placed.scale[2] / scale[2] - base_y
    if math.abs(across) > slack * sheet.width or math.abs(down) > slack * sheet.height then
      return false
    end
  end
  return true
end

---@param cells tileweld.Cells
---@param layer tileweld.CellLayer
---@return boolean
local function is_irregular(cells, layer)
  for id = layer.compared or layer.base.id + 1, cells.next_sheet - 1 do
    local placed = cells.sheets[id]
    if placed and placed.sheet.layer == layer.name and not is_near_base(placed, layer.base) then
      layer.irregular = true
    end
  end
  layer.compared = cells.next_sheet
  return layer.irregular or false
end

---@param placed tileweld.PlacedSheet
---@param col integer
---@param row integer
---@return boolean
local function room_holds(placed, col, row)
  local room = placed.sheet.room
  return room ~= nil and col >= room[1] and row >= room[2] and col < room[1] + room[3] and row < room[2] + room[4]
end

---@param cells tileweld.Cells
---@param layer tileweld.CellLayer
---@param cell_in fun(placed: tileweld.PlacedSheet): integer, integer The place, in the cells of a sheet.
---@return tileweld.PlacedSheet placed The latest room that holds the place, or else the layer's base.
return function(cells, layer, cell_in)
  local latest = layer.base
  if is_irregular(cells, layer) then
    for id, placed in each(cells.sheets) do
      local is_later = id > latest.id and placed.sheet.layer == layer.name and not placed.removed
      latest = is_later and room_holds(placed, cell_in(placed)) and placed or latest
    end
    return latest
  end
  local col, row = cell_in(latest)
  local below = math.abs(col) + math.abs(row) < 2 ^ 30 and cells.next_sheet or 0
  while below > latest.id do
    below = cells.native:room_before(layer.id, below, col, row, NEAR) or 0
    if below > latest.id and room_holds(cells.sheets[below], cell_in(cells.sheets[below])) then
      return cells.sheets[below]
    end
  end
  return latest
end
