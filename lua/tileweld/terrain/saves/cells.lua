-- One terrain's part of a save: how its cells, rooms and objects differ from its source, and how it moves.
local check = require("tileweld.base.check")
local core = require("tileweld.core")
local each = require("tileweld.base.each")
local format = require("tileweld.terrain.saves.format")
local placements = require("tileweld.terrain.placements")
local scene = require("tileweld.scene")

local cells = {}

local OTHER_OPTIONS = "the save has %s: make the terrain with the options that it had then"
cells.OTHER_LEVEL = "the save is of another level, or of this one with other solid layers or cells"

---@param placement tileweld.Placement
---@return string
local function stored(placement)
  local source = placement.source
  if not placement.stored and not placement.room then
    placement.stored = format.identity(placement.contents)
  elseif not placement.stored and core.is_grid(source) then
    placement.stored = format.grid(source --[[@as tileweld.Grid]])
  elseif not placement.stored then
    placement.stored = format.map(source --[[@as tileweld.Map]], placement.contents)
  end
  return placement.stored
end

---@param terrain tileweld.Terrain
---@param placement tileweld.Placement
---@return table changes
local function changes_of(terrain, placement)
  local edits, gone, first, last = {}, {}, placements.sheets(placement)
  for id = first, last do
    local delta = terrain._native:edits(id)
    edits[#edits + 1] = delta ~= "" and { sheet = id - first, delta = delta } or nil
  end
  for i, solid in ipairs(next(placement.gone) and not placement.removed and placement.contents.objects or {}) do
    gone[#gone + 1] = placement.gone[solid.object] and i or nil
  end
  return { edits = edits, gone = gone }
end

---@param terrain tileweld.Terrain
---@return tileweld.saves.Terrain
function cells.capture(terrain)
  local list = terrain._placements
  local saved = changes_of(terrain, list[1])
  saved.identity, saved.rooms, saved.motion = stored(list[1]), {}, { terrain:_motion() }
  for i = 2, #list do
    local placement = list[i]
    local room = changes_of(terrain, placement)
    room.stored, room.col, room.row = stored(placement), placement.col, placement.row
    room.layer, room.removed = placement.layer or "", placement.removed
    saved.rooms[i - 1] = room
    if not placement.layer then
      terrain._saved_maps[room.stored] = placement.source --[[@as tileweld.Map]]
    end
  end
  return saved
end

---@param terrain tileweld.Terrain
---@param maps? tileweld.Map[]|fun(path: string): tileweld.Map?
---@return fun(identity: string, path: string): tileweld.Map?
local function map_finder(terrain, maps)
  local identities, known = {}, terrain._placements
  local function is_it(map, identity)
    if identities[map] == nil then
      local ok, described = pcall(scene.of, map, terrain._model.settings)
      identities[map] = ok and format.identity(placements.contents(described))
    end
    return identities[map] == identity
  end
  return function(identity, path)
    ---@type any[]
    local candidates = type(maps) == "function" and { (maps(path)) or nil } or scene.copy(maps --[[@as table?]] or {})
    for _, placement in ipairs(known) do
      candidates[#candidates + 1] = not core.is_grid(placement.source) and placement.source or nil
    end
    -- Two maps can have the same solid and different art, so the path counts first.
    for _, same_path in ipairs({ true, false }) do
      for _, map in ipairs(candidates) do
        if not scene.classes[getmetatable(map) or false] then
          check.refuse("maps", "maps from tileweld.load", map)
        elseif (map.path == path) == same_path and is_it(map, identity) then
          return map
        end
      end
    end
  end
end

---@param terrain tileweld.Terrain
---@param maps? tileweld.Map[]|fun(path: string): tileweld.Map?
---@return fun(stored: string): tileweld.Grid|tileweld.Map source_of Raises if the grid or the map cannot be had.
function cells.source_finder(terrain, maps)
  local sources, find_map = {}, map_finder(terrain, maps)
  return function(text)
    sources[text] = sources[text] or terrain._saved_maps[text]
    if not sources[text] then
      local source = format.source(text) or error(format.DAMAGED, 0)
      local missing = "the save has a room from the map %s: give restore that map, unchanged, in its `maps` option"
      sources[text] = source.grid
        or find_map(source.identity, source.path)
        or error(missing:format(check.show(source.path)), 0)
    end
    return sources[text]
  end
end

---The placements that can stay: the source, and the rooms that the save begins with.
---@param terrain tileweld.Terrain
---@param rooms tileweld.saves.Room[]
---@return tileweld.Placement[]
local function placements_to_keep(terrain, rooms)
  local list = terrain._placements
  local kept = { list[1] }
  for i = 2, #list do
    local placement, room = list[i], rooms[#kept]
    local same_place = room and room.col == placement.col and room.row == placement.row
    same_place = same_place and room.layer == (placement.layer or "") and room.removed == placement.removed
    if same_place and room.stored == stored(placement) then
      kept[#kept + 1] = placement
    elseif placement.batch.layers[1] then
      break -- later rooms may lie in its layers
    end
  end
  return kept
end

---Raises unless the changes fit the placement.
---@param terrain tileweld.Terrain
---@param placement tileweld.Placement
---@param changes tileweld.saves.Changes
local function check_changes(terrain, placement, changes)
  local first, last = placements.sheets(placement)
  for _, edit in ipairs(changes.edits) do
    if edit.sheet > last - first or not terrain._native:accepts_edits(first + edit.sheet, edit.delta) then
      error(OTHER_OPTIONS:format("cells that this terrain cannot hold"), 0)
    end
    placements.admit(terrain._model, first + edit.sheet, edit.delta)
  end
  for _, number in ipairs(changes.gone) do
    if placement.removed or not placement.contents.objects[number] then
      error(format.DAMAGED, 0)
    end
  end
end

---@param terrain tileweld.Terrain
---@param placement tileweld.Placement
---@param changes tileweld.saves.Changes
---@param reported integer How many of its sheets report their changes. A room that is added reports none.
local function apply_changes(terrain, placement, changes, reported)
  local deltas, gone, first, last = {}, {}, placements.sheets(placement)
  for _, edit in ipairs(changes.edits) do
    deltas[first + edit.sheet] = edit.delta
  end
  for id = first, last do
    terrain._native:replace_edits(id, deltas[id] or "", id - first < reported)
  end
  for _, number in ipairs(changes.gone) do
    gone[placement.contents.objects[number].object] = true
  end
  for _, objects in ipairs(placement.removed and {} or { placement.gone, gone }) do
    for object in each(objects) do
      placements.set_gone(terrain, placement, object, gone[object] or false)
    end
  end
end

---Raises unless the terrain can be made what it was, and otherwise does so when the rebuild is committed.
---@param rebuild tileweld.Rebuild
---@param terrain tileweld.Terrain
---@param saved tileweld.saves.Terrain
---@param source_of fun(stored: string): tileweld.Grid|tileweld.Map
---@return boolean drops_rooms Whether rooms that are to go are still in the native terrain.
function cells.restore(rebuild, terrain, saved, source_of)
  if saved.identity ~= stored(terrain._placements[1]) then
    error(cells.OTHER_LEVEL, 0)
  elseif (saved.motion[1] == nil) ~= (terrain._type == "static") then
    error(OTHER_OPTIONS:format(saved.motion[1] and "a moving terrain" or "a static terrain"), 0)
  end
  local kept, before = placements_to_keep(terrain, saved.rooms), #terrain._placements
  rebuild:keep_only(terrain, kept)
  check_changes(terrain, kept[1], saved)
  for i, room in ipairs(saved.rooms) do
    local placement = kept[i + 1]
    if not placement then
      local like = { source = source_of(room.stored), col = room.col, row = room.row, removed = room.removed }
      like.layer = room.layer
      placement = placements.add_like(terrain, like)
    end
    if terrain._placements[i + 1] ~= placement then -- a removed room that brought no layer is never saved
      error(format.DAMAGED, 0)
    end
    check_changes(terrain, placement, room)
  end
  rebuild:add({
    commit = function()
      for i, placement in ipairs(terrain._placements) do
        apply_changes(terrain, placement, saved.rooms[i - 1] or saved, kept[i] and math.huge or #placement.batch.layers)
      end
      terrain:_forget_cuts()
      cells.set_motion(terrain, saved.motion)
    end,
  })
  return #kept < before
end

---@param terrain tileweld.Terrain
---@param motion number[]
function cells.set_motion(terrain, motion)
  if motion[1] then
    terrain:_set_motion(motion[1], motion[2], motion[3], motion[4], motion[5], motion[6])
  end
end

return cells
