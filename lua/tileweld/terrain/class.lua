-- The Terrain class. Its methods come from the other files of this folder.
local check = require("tileweld.base.check")

---A grid or a map as collision geometry that can be edited while the world runs.
---@class tileweld.Terrain
---@field _settings tileweld.Settings
---@field _link tileweld.Link
---@field _model tileweld.Model
---@field _native tileweld.NativeTerrain
---@field _materials table<integer, tileweld.Material>
---@field _sleepers tileweld.Sleepers
---@field _y_up boolean
---@field _alive boolean
---@field _abandoned boolean Whether it has been destroyed, or could not be made.
---@field _handlers tileweld.Handlers Of "change".
---@field _split_handlers tileweld.Handlers
---@field _watches boolean Whether edits can break or empty it. If not, it keeps a journal only for "change".
---@field _unheard integer Entries of the journal that are older than every handler.
---@field _forgotten integer Entries of the journal that are to loosen nothing.
---@field _resting boolean Set on a tile body whose next update has nothing to do.
---@field _type "static"|"kinematic"|"dynamic"
---@field _link_to fun(terrain: tileweld.Terrain): table Makes a link to the same world.
---@field _characters? boolean Whether its tiles are characters.
---@field _anchors? { revision: integer, tiles: integer[] }
---@field _is_piece? boolean
---@field _ancestors tileweld.Terrain[] What it came from, starting with the terrain that the game made.
---@field _pieces tileweld.Terrain[] At any depth, oldest first. Replaced, never changed.
---@field _platforms tileweld.Terrain[]
---@field _layer? string Of a platform, as is `_level`.
---@field _level? string
---@field _marked? tileweld.ScenePlatform What a platform was made of.
---@field _placements tileweld.Placement[]
---@field _revision integer Grows whenever the placements, or their removed objects, change.
---@field _rooms table<tileweld.Room, tileweld.Placement|false> False once removed.
---@field _objects table<tileweld.Object, "known"|"former"> Of every map that it was given; former after a reload.
---@field _saved_maps table<string, tileweld.Map> Those of the rooms in its saves, by how a save names them.
---@field _retired { batch: tileweld.Batch, updates: integer }[] Removed rooms that an end event may still name.
local Terrain = {}
Terrain.__index = Terrain

---Raises unless `terrain` is a terrain that has not been destroyed.
---@param terrain any
---@return tileweld.Model
function Terrain._check(terrain)
  if getmetatable(terrain) ~= Terrain then
    check.refuse("self", "a terrain (call its methods with a colon)", terrain)
  elseif not terrain._alive then
    check.fail("the terrain has been destroyed")
  end
  return terrain._model
end

return Terrain
