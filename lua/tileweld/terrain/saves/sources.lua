-- How a save holds a grid or names a map, and how a restore finds them again.
local bytes = require("tileweld.terrain.saves.bytes")
local check = require("tileweld.base.check")
local core = require("tileweld.core")
local format_1 = require("tileweld.terrain.saves.format_1")
local identity = require("tileweld.terrain.saves.identity")
local scene = require("tileweld.scene")

-- A stored source starts with one of these.
local GRID, MAP_OF_FORMAT_1, MAP = "\0", "\1", "\2"

local LENGTH = bytes.integer(2 * core.limits.coordinate + 1)
local STORED_GRID = bytes.record(
  { 1, bytes.coordinate },
  { 2, bytes.coordinate },
  { 3, LENGTH },
  { 4, LENGTH },
  { "delta", bytes.string }
)
local STORED_MAP = bytes.record({ "identity", bytes.string }, { "path", bytes.string })
local STORED = { [GRID] = STORED_GRID, [MAP_OF_FORMAT_1] = STORED_MAP, [MAP] = STORED_MAP }

---Finds the sources for one restore.
---@class tileweld.saves.Sources
---@field private terrain tileweld.Terrain
---@field private budget tileweld.saves.Budget
---@field private changed boolean Whether a map with the right path will do, whatever it holds.
---@field private given tileweld.Map[]|fun(path: string): tileweld.Map?
---@field private present tileweld.Map[] Those that the terrain has.
---@field private loaded table<string, tileweld.Map[]> What the function has given for each path.
---@field private scenes table<tileweld.Map, tileweld.Scene|false>
---@field private read table<string, table> What each string holds, with its `source` once that is found.
local Sources = {}
Sources.__index = Sources

---@param grid tileweld.Grid
---@return string stored All of it.
function Sources.store_grid(grid)
  return GRID .. bytes.write(STORED_GRID, { delta = core.grid_delta(grid), grid:bounds() })
end

local stored_rooms = setmetatable({}, { __mode = "k" })

---@param room tileweld.Placement
---@return string stored Its grid, or enough of its map to name it and to know it again.
function Sources.store(room)
  local source = room.source ---@type any
  local key = room.scene or source
  stored_rooms[key] = stored_rooms[key]
    or room.scene and MAP .. bytes.write(STORED_MAP, { identity = identity.of(room.scene), path = source.path })
    or Sources.store_grid(source)
  return stored_rooms[key]
end

---@param terrain tileweld.Terrain Which is being saved, and from now on remembers the room's map.
---@param room tileweld.Placement
---@param removed boolean
---@param history tileweld.History
---@return tileweld.saves.Room
function Sources.save_room(terrain, room, removed, history)
  local stored = Sources.store(room)
  if room.scene then
    terrain._family.kin.saved_maps[stored] = room.source --[[@as tileweld.Map]]
  end
  return {
    stored = stored,
    col = room.col,
    row = room.row,
    layer = room.layer or "",
    removed = removed,
    history = history,
  }
end

---@param value any
function Sources.check_map(value)
  if not scene.classes[getmetatable(value) or false] then
    check.refuse("maps", "maps from tileweld.load", value)
  end
end

---@param terrain tileweld.Terrain
---@param options tileweld.RestoreOptions
---@param budget tileweld.saves.Budget
---@return tileweld.saves.Sources
function Sources.new(terrain, options, budget)
  local self = { terrain = terrain, budget = budget, given = options.maps or {}, changed = options.changed }
  self.present, self.loaded, self.scenes, self.read = {}, {}, {}, {}
  for _, placement in ipairs(terrain._cells.placements) do
    local map = placement.source
    if not core.is_grid(map) and self.scenes[map] == nil then
      table.insert(self.present, map)
    end
    self.scenes[map] = placement.room and placement.scene or self.scenes[map] or false
  end
  return setmetatable(self, Sources)
end

---@param map tileweld.Map
---@return tileweld.Scene? described Nil if the terrain's options make nothing of it.
function Sources:scene_of(map)
  if not self.scenes[map] then
    local ok, described = pcall(scene.of, map, self.terrain._settings)
    self.scenes[map] = ok and described
  end
  return self.scenes[map] or nil
end

---@private
---@param map tileweld.Map
---@param wanted { kind: string, identity: string }
---@return boolean
function Sources:is_it(map, wanted)
  local described = self:scene_of(map)
  if described and wanted.kind == MAP_OF_FORMAT_1 then
    return format_1.identity(map, described, self.terrain._settings) == wanted.identity
  end
  return described ~= nil and identity.matches(wanted.identity, described)
end

---@private
---@param path string
---@return tileweld.Map[]
function Sources:given_for(path)
  if type(self.given) ~= "function" then
    return self.given --[[@as tileweld.Map[] ]]
  elseif not self.loaded[path] then
    local map = self.given(path)
    if map then
      Sources.check_map(map)
    end
    self.loaded[path] = { map or nil }
  end
  return self.loaded[path]
end

---@private
---@param maps tileweld.Map[]
---@param wanted { kind: string, identity: string, path: string }
---@param by_path boolean
---@return tileweld.Map?
function Sources:find_in(maps, wanted, by_path)
  local may_differ = by_path and self.changed and wanted.kind == MAP
  for _, map in ipairs(maps) do
    if (map.path == wanted.path or not by_path) and (self:is_it(map, wanted) or may_differ and self:scene_of(map)) then
      return map
    end
  end
end

---Two maps can have the same solid and different art, so one with the same path counts first.
---@private
---@param wanted { kind: string, identity: string, path: string }
---@return tileweld.Map?
function Sources:find_map(wanted)
  return self:find_in(self.present, wanted, true)
    or self:find_in(self:given_for(wanted.path), wanted, true)
    or self:find_in(self.present, wanted, false)
    or self:find_in(self:given_for(wanted.path), wanted, false)
end

---@private
---@param text string
---@return table stored A map's identity and path, or a grid's bounds and delta.
function Sources:open(text)
  if not self.read[text] then
    local kind = text:sub(1, 1)
    self.read[text] = bytes.read(STORED[kind] or error(bytes.DAMAGED, 0), text:sub(2))
    self.read[text].kind = kind
  end
  return self.read[text]
end

---@param text string
---@param moves boolean Whether it is a tile body's.
---@return tileweld.Grid
function Sources:grid(text, moves)
  local stored = self:open(text)
  if stored.kind ~= GRID or stored[3] < 0 or stored[4] < 0 then
    error(bytes.DAMAGED, 0)
  end
  stored.size = self.budget:delta(stored.delta, moves)
  return core.grid_from_delta(stored[1], stored[2], stored[3], stored[4], stored.delta) or error(bytes.DAMAGED, 0)
end

---Raises if the grid or the map cannot be had.
---@param text string A room's.
---@return tileweld.Grid|tileweld.Map
function Sources:find(text)
  local stored = self:open(text)
  if not stored.source and stored.kind == GRID then
    stored.source = self:grid(text, false)
  elseif not stored.source then
    local known = self.terrain._family.kin.saved_maps[text]
    stored.source = not self.changed and known or self:find_map(stored) or known
    if not stored.source then
      local missing = "the save has a room from the map %s: give restore that map%s in its `maps` option"
      error(missing:format(check.show(stored.path), self.changed and "" or ", unchanged,"), 0)
    end
  end
  return stored.source
end

---@param saved tileweld.saves.Room
---@return tileweld.RoomRecord
function Sources:room(saved)
  local source = self:find(saved.stored)
  local room = { source = source, col = saved.col, row = saved.row, layer = saved.layer, removed = saved.removed }
  if not core.is_grid(source) then
    room.scene = self:scene_of(source --[[@as tileweld.Map]]) or scene.of(source, self.terrain._settings)
  end
  self.budget:room(room, self:open(saved.stored).size)
  return room
end

return Sources
