-- The part of a save that is a terrain or one of its platforms: how it differs from its source, and how it moves.
local Sources = require("tileweld.terrain.saves.sources")
local breaking = require("tileweld.terrain.breaking")
local check = require("tileweld.base.check")
local decoration = require("tileweld.terrain.decoration")
local format_1 = require("tileweld.terrain.saves.format_1")
local history = require("tileweld.terrain.cells.history")
local identity = require("tileweld.terrain.saves.identity")
local life = require("tileweld.terrain.life")
local platforms = require("tileweld.terrain.platforms")

---A restore that is under way.
---@class tileweld.saves.Restore
---@field terrain tileweld.Terrain
---@field save tileweld.saves.Save
---@field rebuild tileweld.Rebuild
---@field sources tileweld.saves.Sources
---@field budget tileweld.saves.Budget
---@field changed boolean Whether the level may have changed since the save.
---@field differs? boolean Whether it has.
---@field platforms tileweld.Terrain[] What the terrain's list becomes. The commit fills it.

local terrains = {}

local OTHER_LEVEL = "the save is of another level, or of this one with other solid layers or cells"

---@param terrain tileweld.Terrain
---@return tileweld.saves.Terrain
function terrains.capture(terrain)
  local cells = terrain._cells
  local list = cells.placements
  local saved = { identity = identity.of(assert(list[1].scene)), is_destroyed = terrain:is_destroyed(), rooms = {} }
  if saved.is_destroyed then
    saved.history, saved.motion, saved.loose, saved.overlays = history.NONE, {}, {}, {}
    return saved
  end
  for i = 2, #list do
    saved.rooms[i - 1] = Sources.save_room(terrain, list[i], list[i].removed, history.of(cells, list[i]))
  end
  saved.history, saved.motion = history.of(cells, list[1]), terrain._mount:motion()
  saved.loose, saved.overlays = breaking.loose(terrain), decoration.capture(cells)
  return saved
end

---Gives a terrain or a platform, whose cells are as they were, the rest of what it had.
---@param terrain tileweld.Terrain
---@param saved tileweld.saves.Terrain
local function resume(terrain, saved)
  breaking.set_loose(terrain, saved.loose)
  if terrain._mount.moves then
    life.flush(terrain)
    terrain._mount:restore_pose(saved.motion)
    terrain._mount:restore_flow(saved.motion)
  end
  decoration.restore(terrain, saved.overlays)
end

---Raises unless the level may differ from the save's.
---@param restore tileweld.saves.Restore
local function note_difference(restore)
  if not restore.changed then
    error(OTHER_LEVEL, 0)
  elseif restore.save.version == 1 then
    error(OTHER_LEVEL .. ", and has format 1: restore it on its own level, and reload that with the new one", 0)
  end
  restore.differs = true
end

---Warns, at the commit, of something that the changed level has no place for.
---@param restore tileweld.saves.Restore
---@param what string
function terrains.drop(restore, what)
  note_difference(restore)
  restore.rebuild:add(function()
    restore.terrain._cells:warn(("the level has changed, so %s was left out of the restore"):format(what))
  end)
end

---Raises unless the save can be laid over this level.
---@param restore tileweld.saves.Restore
---@param cells tileweld.Cells
---@param saved tileweld.saves.Terrain
local function check_level(restore, cells, saved)
  local source, described = cells.placements[1].source, assert(cells.placements[1].scene)
  local moves = cells.settings.type ~= "static"
  local is_same = restore.save.version > 1 and identity.matches(saved.identity, described)
    or restore.save.version == 1 and saved.identity == format_1.identity(source, described, cells.settings)
  if not is_same then
    note_difference(restore)
  end
  if (saved.is_destroyed or saved.motion[1] ~= nil) ~= moves then -- only a tile body leaves a wreck
    local problem = "the save has a %s terrain: make the terrain with the options that it had then"
    error(problem:format(moves and "static" or "moving"), 0)
  end
end

---The placements that can stay: the source, and the rooms that the save begins with.
---@param restore tileweld.saves.Restore
---@param list tileweld.Placement[]
---@param rooms tileweld.saves.Room[]
---@return tileweld.Placement[]
local function placements_to_keep(restore, list, rooms)
  local kept = { list[1] }
  for i = 2, #list do
    local placement, room = list[i], rooms[#kept]
    local same_place = room and room.col == placement.col and room.row == placement.row
    same_place = same_place and room.layer == (placement.layer or "") and room.removed == placement.removed
    if
      same_place and (room.stored == Sources.store(placement) or restore.sources:find(room.stored) == placement.source)
    then
      kept[#kept + 1] = placement
    elseif placement.bases[1] then
      break -- later rooms may lie in its layers
    end
  end
  return kept
end

---@param restore tileweld.saves.Restore
---@param cells tileweld.Cells
---@param placement tileweld.Placement
---@param given tileweld.History
---@param reported "all"|"bases"|"none"
local function restore_history(restore, cells, placement, given, reported)
  if restore.save.version == 1 then
    given = format_1.history(cells, placement, given)
  end
  for _, edits in ipairs(given.edits) do
    restore.budget:delta(edits.delta, cells.settings.type ~= "static")
  end
  local apply = history.prepare(cells, placement, given)
  restore.rebuild:add(function()
    apply(reported)
  end)
end

---Raises unless the cells can be made what they were, and otherwise does so at the commit.
---@param restore tileweld.saves.Restore
---@param cells tileweld.Cells
---@param saved tileweld.saves.Terrain
---@param is_heard boolean Whether anything needs to know which cells change.
local function restore_cells(restore, cells, saved, is_heard)
  local kept = placements_to_keep(restore, cells.placements, saved.rooms)
  restore.rebuild:keep_only(cells, kept)
  restore.budget:seeds(saved.loose)
  restore_history(restore, cells, kept[1], saved.history, is_heard and "all" or "none")
  for i, room in ipairs(saved.rooms) do
    if restore.changed and room.layer ~= "" and not cells.named[room.layer] then
      terrains.drop(restore, "a room in layer " .. check.show(room.layer))
    else -- a room that is added reports no changes of its own
      local placement = kept[i + 1] or cells:add_room(restore.sources:room(room))
      local reported = not is_heard and "none" or kept[i + 1] and "all" or "bases"
      restore_history(restore, cells, placement, room.history, reported)
    end
  end
end

---A platform that is gone is made again if the save has it.
---@param restore tileweld.saves.Restore
---@param index integer Among the terrain's platforms.
---@param saved tileweld.saves.Terrain
local function restore_platform(restore, index, saved)
  local terrain = restore.terrain
  local platform = terrain._family.platforms[index]
  local marked, is_gone = assert(platform._family.marked), platform:is_destroyed()
  if saved.is_destroyed then
    return
  end
  local cells = is_gone and platforms.new_cells(terrain, marked) or platform._cells
  if saved.identity then
    check_level(restore, cells, saved)
  end
  restore_cells(restore, cells, saved, true)
  restore.rebuild:add(function()
    if is_gone then
      platform:destroy() -- the game may have destroyed only its Body
      restore.platforms[index] = platforms.new(terrain, marked, cells)
    end
    resume(restore.platforms[index], saved)
  end)
end

---What a save would have had of a platform that the level has gained since: it is as the map has it.
---@param restore tileweld.saves.Restore
---@return tileweld.saves.Terrain
local function new_platform(restore)
  note_difference(restore)
  local x, y = restore.terrain._mount:frame()
  return { history = history.NONE, rooms = {}, overlays = {}, loose = {}, motion = { x, y, 0, 0, 0, 0 } }
end

---Raises unless the terrain and its platforms can be made what they were, and otherwise does so at the commit.
---@param restore tileweld.saves.Restore
---@return tileweld.Terrain[] destroyed Those that the save does not have, for the caller to destroy in the end.
function terrains.restore(restore)
  local terrain, save, destroyed = restore.terrain, restore.save, {}
  check_level(restore, terrain._cells, save.terrain)
  if save.terrain.is_destroyed then
    destroyed[1] = terrain
  else
    restore_cells(restore, terrain._cells, save.terrain, terrain._mount.moves or terrain._journal:is_heard())
    restore.rebuild:add(function()
      resume(terrain, save.terrain)
    end)
  end
  local by_key = {}
  for _, saved in ipairs(save.platforms) do
    by_key[saved.key] = by_key[saved.key] or {}
    table.insert(by_key[saved.key], saved.terrain) -- layers may share a name
  end
  for i, platform in ipairs(terrain._family.platforms) do
    local saved = table.remove(by_key[platforms.key(platform._family.marked)] or {}, 1) or new_platform(restore)
    restore.platforms[i], destroyed[#destroyed + 1] = platform, saved.is_destroyed and platform or nil
    restore_platform(restore, i, saved)
  end
  for _, saved in ipairs(save.platforms) do
    if table.remove(by_key[saved.key]) then
      terrains.drop(restore, "the platform " .. check.show(saved.key:sub(1, (saved.key:find("\0", 1, true) or 1) - 1)))
    end
  end
  return destroyed
end

return terrains
