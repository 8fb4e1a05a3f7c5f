-- The option `markers`: characters and objects that stand for the game's entities, and are no part of a terrain.
local core = require("tileweld.core")

local markers = {}

---@param grid tileweld.Grid
---@param settings tileweld.Settings
---@return tileweld.Grid grid A copy whose markers' cells are empty, or the same grid if it has none.
function markers.clear(grid, settings)
  local result = grid
  for _, name in ipairs(settings.markers) do
    if name:find("^[^\128-\191][\128-\191]*$") and core.valid_utf8(name) == #name and core.tile(name) ~= 0 then
      for _, cell in ipairs(grid:find(name)) do
        result = result == grid and core.grid_snapshot(grid) or result
        result:set(cell.col, cell.row, 0)
      end
    end
  end
  return result
end

---@param object tileweld.Object
---@param settings tileweld.Settings
---@return boolean
function markers.has(object, settings)
  for _, name in ipairs(settings.markers) do
    if name ~= "" and (name == object.class or name == object.name) then
      return true
    end
  end
  return false
end

---Takes the markers out of a scene. An object that is itself marked collidable stays, as a door may.
---@param described tileweld.Scene
---@param settings tileweld.Settings
function markers.remove(described, settings)
  local sheet = described.characters and described.sheets[1]
  if sheet then
    sheet.with_markers, sheet.grids = sheet.grids, { markers.clear(sheet.grids[1], settings) }
  end
  local kept = {}
  for _, entry in ipairs(described.objects) do
    if not markers.has(entry.object, settings) or entry.is_marked then
      kept[#kept + 1] = entry
    end
  end
  described.objects = kept
end

return markers
