-- Describes a running game as plain data, and changes nothing. Whatever is not plain becomes a reference:
--
--   type        stands for
--   own         the game, its data, the level, or its world or map
--   entity      an entity, removed or not        part     an entity's body, controller or shape, or a body's shape
--   body        a body of the game's own         joint    a joint
--   terrain     a terrain, platform or piece     room, object   of the level's terrain and map
--   destroyed   anything that is destroyed       call     a call to repeat; see history.lua
--   made        a table or object that some call left in a field, and that repeating the call gives again
local History = require("tileweld.game.history")
local Physics = require("tileweld.game.saves.physics")
local each = require("tileweld.base.each")
local fields = require("tileweld.game.fields")
local filters = require("tileweld.game.filters")

local NONE = {}

---@class tileweld.Capture
---@field game tileweld.Game
---@field level tileweld.GameLevel Nil if none is running, and then only `refer` is used.
---@field references table<any, table|false> Those known before they are asked for; false for the rest of `made`.
---@field made table<any, { origin: tileweld.ThingOrigin, path: string }>
---@field bodies tileweld.Body[] All that move, for their touches.
---@field parts? table<any, table> The references of shapes and controllers, once one is asked for.
---@field sums table<table, number> For `fields.sum`.
---@field in_data? table<any, string> The paths of what is in the game's data.
local Capture = {}
Capture.__index = Capture

---Gives a node the number of a call and a name among its things, by which a restore finds the thing again.
---@param node table
---@param origin? tileweld.ThingOrigin|false
---@return table node
local function with_origin(node, origin)
  if origin then
    node.made_by, node.made_as = origin.serial, History.key(origin)
  end
  return node
end

---@param origin? tileweld.ThingOrigin|false
---@return tileweld.Call? call To be repeated for it; the load always is.
local function call_for(origin)
  return origin and not origin.call.key and origin.call or nil
end

---@param origin? tileweld.ThingOrigin|false
function Capture:add_values(origin)
  if origin and origin.values then
    for path, value in each(origin.values) do
      local known = self.made[value]
      if not known or (known.origin == origin and path < known.path) then
        self.made[value], self.references[value] = { origin = origin, path = path }, self.references[value] or false
      end
    end
  end
end

---@param body tileweld.Body
---@param into table Gets the body's record, and the data of its shapes.
---@param only_shape? tileweld.Shape Spares the list of shapes if there is just one.
---@return table into
local function add_record(body, into, only_shape)
  into.record = body:record()
  if only_shape and only_shape.data == nil and #(into.record.shapes or NONE) == 1 and not only_shape:is_destroyed() then
    return into
  end
  for index, shape in ipairs(body:shapes()) do
    into.shape = index > 1 and shape == only_shape and index or into.shape
    if shape.data ~= nil then
      into.shape_data = into.shape_data or {}
      into.shape_data[index] = shape.data
    end
  end
  return into
end

---@param entity tileweld.Entity
---@return table
local function entity_node(entity)
  local own = fields.of(entity, fields.OF_ENTITY)
  local node = with_origin({ type = "entity", form = entity._form, fields = own }, entity._origin)
  if not entity.removed then
    add_record(entity.body, node, entity.shape)
    node.controller = entity.controller and entity.controller:_record()
    if entity.body.data ~= entity then
      node.body_data = { entity.body.data }
    end
  end
  return node
end

---@param call tileweld.Call
---@return table
local function call_node(call)
  local node = with_origin(fields.of(call), call.source)
  node.type, node.source, node.maker = "call", nil, call_for(call.source)
  node.counts, node.makes = nil, next(call.counts) ~= nil
  node.depth, node.made, node.spawned = nil, nil, nil
  return node
end

---@return table<any, table>
function Capture:list_parts()
  local parts, by_body = {}, self.level._roster.by_body
  for _, body in ipairs(self.level.world:bodies()) do
    for index, shape in ipairs(body:shapes()) do
      parts[shape] = { type = "part", of = body, shape = index }
    end
    local entity = by_body[body]
    if entity and entity.controller then
      parts[entity.controller] = { type = "part", of = entity, name = "controller" }
    end
  end
  return parts
end

---@param value any Neither plain data nor tileweld's.
---@return table
function Capture:foreign(value)
  if not self.in_data then
    self.in_data = {}
    for path, found in each(fields.within({ data = self.game.data }) or NONE) do
      self.in_data[found] = path < (self.in_data[found] or path .. ".") and path or self.in_data[found]
    end
  end
  local made = self.made[value] or NONE
  local node = with_origin({ type = "made", path = made.path, call = call_for(made.origin) }, made.origin)
  node.in_data, node.what = self.in_data[value], type(value)
  node.sum = type(value) == "table" and fields.sum(value, self.sums) or nil -- Its contents are not saved.
  return node
end

---@param value any
---@return table? reference Nil for plain data.
function Capture:refer(value)
  local level = self.level
  if self.references[value] then
    return self.references[value] --[[@as table]]
  elseif fields.is_plain(value) then
    local made = self.made[value]
    return made and with_origin({ type = "made", path = made.path, fields = fields.of(value) }, made.origin)
  elseif getmetatable(value) == History.Call then
    return call_node(value)
  elseif filters.is_entity(value) then
    return value._level == level and entity_node(value) or { type = "destroyed" }
  elseif level and level._roster.by_body[value] then
    return { type = "part", of = level._roster.by_body[value], name = "body" }
  elseif level and type(value) == "table" then
    self.parts = self.parts or self:list_parts()
    local class = getmetatable(value)
    local is_destroyed = type(class) == "table" and type(class.__index) == "table" and class.__index.is_destroyed
    if self.parts[value] then
      return self.parts[value]
    elseif type(is_destroyed) == "function" and select(2, pcall(is_destroyed, value)) == true then
      return { type = "destroyed" }
    end
  end
  return self:foreign(value)
end

---@param save table
function Capture:terrains(save)
  local level, references = self.level, self.references
  local function add(terrain, node)
    local body = terrain:body()
    references[terrain], references[body] = node, { type = "part", of = terrain, name = "body" }
    if body:type() ~= "static" then
      save.tile_bodies[#save.tile_bodies + 1] = add_record(body, { terrain = terrain, data = body.data })
      self.bodies[#self.bodies + 1] = body
    end
  end
  save.terrains, save.tile_bodies = {}, {}
  for index, terrain in ipairs(Physics.terrains(level)) do
    local whole = { key = level._loaded.terrains[terrain], saved = terrain:save() }
    save.terrains[index] = whole
    if not terrain:is_destroyed() then
      whole.streamed = terrain:streamed()
      add(terrain, { type = "terrain", whole = whole })
      for _, platform in
        ipairs(terrain:platforms() --[[@as table]])
      do
        add(platform, { type = "terrain", whole = whole, layer = platform.layer, level = platform.level })
      end
    end
    for number, piece in ipairs(terrain:pieces()) do
      add(piece, { type = "terrain", whole = whole, piece = number })
    end
  end
  if not level.terrain:is_destroyed() then
    for index, room in ipairs(level.terrain:rooms()) do
      references[room] = { type = "room", index = index }
    end
  end
end

---@param save table
function Capture:bodies_and_joints(save)
  local level, references = self.level, self.references
  save.bodies, save.joints = {}, level.world:joints()
  for _, body in ipairs(level.world:bodies()) do
    local entity = level._roster.by_body[body]
    if not (entity or references[body]) then
      references[body] = add_record(body, { type = "body", key = level._loaded.bodies[body], data = body.data })
      save.bodies[#save.bodies + 1] = body
    end
    if (entity and not entity.removed or not entity and references[body].record) and body:type() ~= "static" then
      self.bodies[#self.bodies + 1] = body
    end
  end
  for _, joint in ipairs(save.joints) do
    local node = { type = "joint", key = level._loaded.joints[joint], record = joint:record() }
    references[joint], node.body, node.other, node.data = node, joint.body, joint.other, joint.data
  end
end

---@param save table
function Capture:touches(save)
  local touches = self.level._touches
  local known = touches:known(self.bodies)
  save.touches, save.overlaps = {}, {}
  for _, body in ipairs(self.bodies) do
    save.touches[#save.touches + 1] = known[body] and { body = body, counts = known[body] } or nil
  end
  for _, overlap in ipairs(touches:all_overlaps()) do
    if not overlap.entity.removed then
      save.overlaps[#save.overlaps + 1] = { entity = overlap.entity, region = overlap.region, key = overlap.key }
    end
  end
end

---The timers, handlers and scripts. Each is its origin, and how long it has yet to wait.
---@param save table
function Capture:pending(save)
  local level, list = self.level, {}
  local function add(thing, node)
    if thing.origin ~= false and not thing.script then
      node.call, list[#list + 1] = call_for(thing.origin), with_origin(node, thing.origin)
      self.made[thing.cancel] = thing.origin and { origin = thing.origin, path = "cancel" }
    end
  end
  for _, timer in ipairs(level._timers.list) do
    if timer.fn then
      add(timer, { what = "timer", due = timer.due, seconds = timer.seconds, repeats = timer.repeats })
    end
  end
  for _, listener in ipairs(level._events:listeners()) do
    add(listener, { what = "handler", event = listener.event })
  end
  for _, script in ipairs(level._scripts:list()) do
    if not script.waits or script.waker.fn then
      local due = script.waits and script.waker.due
      add(script, { what = "script", last = script.last, idle = script.idle, waits = script.waits, due = due })
    end
  end
  save.pending = list
end

---@param a? table<string, integer>
---@param b table<string, integer>
---@return boolean
local function has_all(a, b)
  for label, count in each(b) do
    if not a or a[label] ~= count then
      return false
    end
  end
  return a ~= nil
end

---The parts of the load, in columns, as there may be thousands. The markers come first, and the script last.
---@param loads tileweld.Call[]
---@return { keys: string[], kinds: string[], counts: table[], boxes: number[] }
local function load_columns(loads)
  local keys, kinds, counts, boxes, usual = {}, {}, {}, {}, {}
  for index, call in ipairs(loads) do
    local marker, shared = call.marker, usual[call.marker and call.marker.kind]
    keys[index] = call.key
    counts[index] = has_all(shared, call.counts) and has_all(call.counts, shared) and shared or call.counts
    if marker then
      kinds[index], usual[marker.kind] = marker.kind, counts[index]
      boxes[4 * index - 3], boxes[4 * index - 2] = marker.x, marker.y
      boxes[4 * index - 1], boxes[4 * index] = marker.width, marker.height
    end
  end
  return { keys = keys, kinds = kinds, counts = counts, boxes = boxes }
end

---@param save table
function Capture:running_level(save)
  local level, history = self.level, self.level._history
  for _, name in ipairs({ "world", "map" }) do
    self.references[level[name]] = { type = "own", name = name }
  end
  self.references[level] = { type = "own", name = "level" }
  for _, object in ipairs(type(level.map) == "table" and level.map.objects or NONE) do
    self.references[object] = { type = "object", id = object.id, level = object.level }
  end
  save.time, save.input, save.previous_input = level.time, level.input, level._previous_input
  save.meter, save.gravity, save.ids = level.world:meter(), { level.world:gravity() }, level._roster.id_counts
  save.fields, save.entities, save.loads =
    fields.of(level, fields.OF_LEVEL), level._roster:list(), load_columns(history.loads)
  local loaded = level._loaded
  save.loaded = { fields = loaded.fields, bodies = loaded.body_keys, joints = loaded.joint_keys }
  save.loaded.terrains = loaded.terrain_keys
  save.made_in = history.call and history.call.serial
  self:add_values(history.origin)
  for _, entity in ipairs(save.entities) do
    self:add_values(entity._origin)
    self:add_values(entity._update_origin)
  end
  for _, origin in ipairs(history.borrowed) do
    self:add_values(origin)
  end
  self:terrains(save)
  self:bodies_and_joints(save)
  self:touches(save)
  self:pending(save)
end

---@param game tileweld.Game
---@return table save
---@return fun(value: any): table? refer
---@return table doubtful The plain tables that may have a reference are among its keys.
return function(game)
  local level, is_table = game._building or game.level, type(game.data) == "table"
  local self = setmetatable({ game = game, references = {}, made = {}, bodies = {}, sums = {} }, Capture)
  local save = { data = is_table and fields.of(game.data) or game.data }
  self.references[game] = { type = "own", name = "game" }
  if is_table then
    self.references[game.data] = { type = "own", name = "data" }
  end
  local following = game._next and game._next.index
  if following then -- The level is about to change, so what counts is the start of the next.
    save.data_at_load, level = save.data, game._levels[following] and { index = following }
  elseif level then
    save.data_at_load, self.level = level._loaded.data, not game._building and level or nil --[[@as any]]
  end
  save.index, save.name = level and level.index, level and game._levels[level.index].name
  if self.level then
    self:running_level(save)
  end
  local function refer(value)
    return self:refer(value)
  end
  return save, refer, self.references
end
