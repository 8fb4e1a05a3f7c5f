-- Adding and removing whole things: rooms, and a map's objects.
local check = require("tileweld.base.check")
local core = require("tileweld.core")
local decoration = require("tileweld.terrain.decoration")
local scene = require("tileweld.scene")

---@class tileweld.Terrain
local Terrain = require("tileweld.terrain.class")

local check_room = check.options("room options", { "layer" })

---A grid or a map that was added to a running terrain.
---@class tileweld.Room

---Adds a grid or a map with its cell (0, 0) at (col, row). Rooms may overlap, and their surfaces join.
---@param col integer
---@param row integer
---@param source tileweld.Grid|tileweld.Map
---@param options? { layer?: string } The layer that a grid joins.
---@return tileweld.Room
function Terrain:add_room(col, row, source, options)
  options = check_room(options)
  local cells = Terrain._begin_edit(self)
  local room = {}
  col, row = cells.check_cell(col, row)
  if options.layer ~= nil and not core.is_grid(source) then
    check.fail("layer: a map brings its own layers")
  end
  local like = { col = col, row = row, room = room, layer = options.layer }
  if core.is_grid(source) then
    like.source = core.grid_snapshot(source --[[@as tileweld.Grid]])
  else
    like.source, like.scene = source, scene.of(source, cells.settings)
  end
  cells.rooms[room] = cells:add_room(like)
  return room
end

---@param cells tileweld.Cells
---@param room any
---@return tileweld.Placement|false
local function placement_of(cells, room)
  if cells.rooms[room] == nil then
    check.refuse("room", "a room of this terrain", room)
  end
  return cells.rooms[room]
end

---Removes a room, with the edits made inside it. Removing it again does nothing.
---@param room tileweld.Room
function Terrain:remove_room(room)
  local cells = Terrain._begin_edit(self)
  local placement = placement_of(cells, room)
  if placement then
    decoration.remove_room(cells, placement)
    cells:remove_room(placement)
    cells.rooms[room] = false
  end
end

---The rooms that it has, oldest first.
---@return tileweld.Room[]
function Terrain:rooms()
  local rooms = {}
  for _, placement in ipairs(Terrain._check(self).placements) do
    rooms[#rooms + 1] = not placement.removed and placement.room or nil
  end
  return rooms
end

---Takes an object out of the terrain, and out of its picture.
---@param object tileweld.Object One of `map.objects`, of the terrain's map or a room's.
---@param room? tileweld.Room Only from this room, if the same map was added several times.
---@return boolean removed False if it is not solid, or was removed before.
function Terrain:remove_object(object, room)
  local cells = Terrain._begin_edit(self)
  if not cells.known[object] then
    check.refuse("object", "one of the objects of this terrain's maps", object)
  end
  local removed, placements = false, cells.placements
  if room ~= nil then
    placements = { placement_of(cells, room) or nil }
  end
  for _, placement in ipairs(placements) do
    local own = placement.room and object or cells:current_object(object)
    removed = not placement.removed and cells:set_gone(placement, own, true) or removed
  end
  return removed
end
