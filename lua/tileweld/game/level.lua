-- A running level: a world, its terrain, the entities in it, and the logic that the level's script has set up.
local Entity = require("tileweld.game.entity")
local Events = require("tileweld.game.events")
local History = require("tileweld.game.history")
local Roster = require("tileweld.game.roster")
local Scripts = require("tileweld.game.scripts")
local Timers = require("tileweld.game.timers")
local Touches = require("tileweld.game.touches")
local check = require("tileweld.base.check")
local each = require("tileweld.base.each")
local fields = require("tileweld.game.fields")
local filters = require("tileweld.game.filters")
local markers = require("tileweld.game.markers")
local saves = require("tileweld.game.saves")
local tileweld = require("tileweld")

---@class tileweld.LevelDefinition
---@field name? string
---@field map? any A path, a grid, a loaded map, or a function of the game that returns one of these.
---@field world? table Options for the world. Gravity is 30 m/s² downwards unless given.
---@field terrain? table Options for `tileweld.terrain`.
---@field spawn? table<string, fun(level: tileweld.GameLevel, marker: tileweld.Marker)> By character or class.
---@field script? fun(level: tileweld.GameLevel) Runs as a script once the markers have spawned.

---@class tileweld.GameLevel
---@field game tileweld.Game
---@field index integer
---@field name string
---@field map any The grid or map that it was built from.
---@field world tileweld.World
---@field terrain tileweld.Terrain
---@field time number Seconds since it was loaded.
---@field input tileweld.Input What is held during this step.
---@field [string] any
local Level = {}

local DEFAULT_GRAVITY = 30

---@param level any
---@param name string
local function check_level(level, name)
  if getmetatable(level) ~= Level then
    check.refuse(name, "a level (call it with a colon)", level)
  elseif level._destroyed then
    check.fail("%s: level %s has been unloaded; the running one is game.level", name, check.show(level.name))
  end
end

local HOW_TO_SET =
  { time = "keep a clock of your own in a field", input = "set controller.input, or give it to update" }

---@param level tileweld.GameLevel
---@param key any
---@param value any
local function set_field(level, key, value)
  if HOW_TO_SET[key] then
    check.fail("level.%s is set by the game on each step; %s", key, HOW_TO_SET[key])
  end
  rawset(level, key, value)
end

---An empty level, which `_build` fills.
---@param game tileweld.Game
---@param index integer
---@param definition tileweld.LevelDefinition
---@return tileweld.GameLevel
function Level._new(game, index, definition)
  local self = { game = game, index = index, name = definition.name, _definition = definition, _guard = game._guard }
  self._owned = fields.of(Level) -- The methods, with the fields that the game may read but not set.
  setmetatable(self, { __index = self._owned, __newindex = set_field, __metatable = Level })
  self._roster, self._mistakes, self._steps = Roster.new(), game._mistakes, 0
  self._events, self._timers, self._scripts = Events.new(self), Timers.new(self), Scripts.new(self)
  self._history, self._touches = History.new(self), Touches.new(self)
  self:_set_clock(0, {}, {})
  return self
end

---@param time number
---@param input tileweld.Input
---@param previous_input tileweld.Input
function Level:_set_clock(time, input, previous_input)
  self._owned.time, self._timers.now, self._start_time = time, time, time - self._steps * self.game.step
  self._owned.input, self._previous_input =
    check.type(input, "input", "table"), check.type(previous_input, "input", "table")
end

---Runs one of the game's functions, which may not wait. Its error is left with the guard.
---@param fn function
---@param ... any
function Level:_protect(fn, ...)
  local scripts = self._scripts
  local script = scripts.current
  scripts.current = nil
  self._guard:call(fn, ...)
  scripts.current = script
end

---As `_protect`, as a call of its own in the level's history.
---@param source? tileweld.ThingOrigin|false Of the thing whose function it is.
---@param values? table The arguments to keep.
---@param fn function
---@param ... any
---@return tileweld.Call? call If it made anything.
function Level:_call(source, values, fn, ...)
  local history = self._history
  local outer_source, outer_values, outer_call = history:enter(source, values)
  self:_protect(fn, ...)
  local call = history:leave(outer_source, outer_values, outer_call)
  if call then
    history:keep(call)
  end
  return call
end

---@return any source A grid or a map.
function Level:_read_map()
  local map = self._definition.map
  if type(map) == "function" then
    map = map(self.game) or check.fail("level %s: its map function returned nothing", check.show(self.name))
  end
  if type(map) == "string" then
    local loaded, message = tileweld.load(map)
    return loaded or check.fail("level %s: %s", check.show(self.name), message)
  end
  return map or tileweld.Grid.new(0, 0)
end

---Leaves the keys of `spawn` out of the terrain, besides the markers that its options list.
function Level:_create_terrain()
  local options = fields.of(self._definition.terrain or {})
  options.markers = fields.of(check.type(options.markers or {}, "terrain: markers", "table"))
  for kind in each(self._definition.spawn) do
    table.insert(options.markers, kind)
  end
  self.terrain = tileweld.terrain(self.world, self.map, options)
end

function Level:_create_world()
  local options = fields.of(self._definition.world or {})
  if options.gravity == nil then
    local down = (self._definition.terrain or {}).y_up and -1 or 1
    options.gravity = { 0, down * DEFAULT_GRAVITY * check.number(options.meter or 1, "world: meter") }
  end
  self.world = self.game._engine.world(options)
  self._touches:listen(self.world)
  self.world:on("destroy", function(body)
    local entity = self._roster.by_body[body]
    if entity then
      entity:remove()
    end
  end)
end

---@param source any A grid or a map that is in the terrain.
---@param at tileweld.MarkerOrigin
---@return tileweld.Marker[]
function Level:_find_markers(source, at)
  local found, ignored = markers.find(self.terrain, source, self._definition.spawn, at)
  self._mistakes:marked(self, found, ignored)
  return found
end

---Errors in the game's functions are left with the guard.
function Level:_build()
  local definition, history, errors, data = self._definition, self._history, self._guard:count(), self.game.data
  function self._spawn_marker(marker)
    definition.spawn[marker.kind](self, marker)
  end
  self._loaded = { data = type(data) == "table" and fields.deep_copy(data) or data, fields = {} }
  self.map = self:_read_map()
  self:_create_world()
  self:_create_terrain()
  self._has_characters = markers.has_characters(self.map)
  local found = self:_find_markers(self.map, { col = 0, row = 0 })
  local keys = markers.keys(found)
  for index, marker in ipairs(found) do
    history:begin_load(keys[index], marker)
    self:_protect(self._spawn_marker, marker)
  end
  history:begin_load("script")
  self._marker_origin = history:note("marker", self, self._spawn_marker)
  if definition.script and self._guard:count() == errors then
    self._scripts:start(definition.script, self)
  end
  history:end_load()
  saves.note_load(self)
  for key in each(fields.of(self, fields.OF_LEVEL)) do
    self._loaded.fields[key] = type(key) == "string" or nil
  end
  if definition.map then
    self._mistakes:built(self)
  end
end

---@return true? reloaded
---@return string? message
function Level:_reload()
  local kind = type(self._definition.map)
  if kind ~= "string" and kind ~= "function" then
    return nil, ("level %s: only a map that is a path or a function can be read again"):format(check.show(self.name))
  end
  local read, map = pcall(self._read_map, self)
  if not read then
    return nil, tostring(map)
  end
  local reloaded, message = self.terrain:reload(map)
  if not reloaded then
    return nil, message
  end
  self.map = map
  return true
end

function Level:_destroy()
  for _, script in ipairs(self._scripts:list()) do
    script.cancel()
  end
  self._destroyed = true
  self._events, self._timers = Events.new(self), Timers.new(self)
  for _, entity in ipairs(self._roster.all) do
    entity.removed = true
  end
  self._roster = Roster.new()
  if self.world then
    self.world:destroy()
  end
end

---Destroys the bodies of the removed entities, which leave their sensors, and drops the handlers that wait for them.
function Level:_destroy_removed()
  local roster = self._roster
  for leaving in roster.take_leaving, roster do
    for _, entity in ipairs(leaving) do
      self._touches:forget(entity)
    end
    for _, entity in ipairs(leaving) do
      roster.by_body[entity.body] = nil
      self._events:forget(entity)
      History.let_go(entity)
      entity.body:destroy()
    end
  end
end

---@param entity tileweld.Entity
function Level:_remove(entity)
  self._roster:remove(entity)
  if not self._guard:busy() then
    self:_destroy_removed()
    self.game:_finish_deferred()
  end
end

---@param entities tileweld.Entity[]
---@param count integer
---@param dt number
function Level:_update_entities(entities, count, dt)
  local history = self._history
  for index = self._visited + 1, count do
    local entity = entities[index]
    self._visited = index
    if entity.update and not entity.removed then
      history:switch_to(entity._update_origin)
      entity:update(dt)
    end
  end
end

---@param entities tileweld.Entity[]
---@param count integer
---@param dt number
function Level:_step_controllers(entities, count, dt)
  for index = self._visited + 1, count do
    local entity = entities[index]
    self._visited = index
    if entity.controller and not entity.removed then
      entity.controller:_step(dt)
    end
  end
end

---One guarded call serves all the active entities. After an error, the next goes on with the rest.
---@param loop function
---@param dt number
function Level:_visit_active(loop, dt)
  local entities = self._roster:active()
  local count = #entities
  self._visited = 0
  while self._visited < count do
    self._guard:call(loop, self, entities, count, dt)
  end
end

---@param dt number
function Level:_before_physics(dt)
  self:_visit_active(self._update_entities, dt)
  self._history:switch_to(nil)
  -- After every update, so that riders see their platform's new velocity.
  self:_visit_active(self._step_controllers, dt)
  self:_destroy_removed()
end

---@param dt number
function Level:_physics(dt)
  self._touches:gather()
  self:_protect(self.world.step, self.world, dt)
  local entities = self._roster:active()
  for index = 1, #entities do
    local controller = entities[index].controller
    if controller then
      controller:_observe()
    end
  end
end

---@param dt number
---@param input tileweld.Input
function Level:_step(dt, input)
  self._previous_input, self._owned.input = self.input, input
  self:_before_physics(dt)
  self:_physics(dt)
  self._steps = self._steps + 1
  self._owned.time = self._start_time + self._steps * dt
  self._timers.now = self.time
  self._touches:deliver()
  self._timers:fire()
  self:_destroy_removed()
  if self._steps == 1 then
    self._mistakes:stepped(self)
  end
end

---@param kind string
---@param options tileweld.EntityOptions
---@return tileweld.Entity
function Level:spawn(kind, options)
  check_level(self, "spawn")
  local entity = Entity._new(self, check.type(kind, "spawn: kind", "string"), options)
  self._mistakes:spawned(kind)
  return entity
end

---A fresh list of the entities, or of those of one kind, oldest first.
---@param kind? string
---@return tileweld.Entity[]
function Level:entities(kind)
  check_level(self, "entities")
  if kind ~= nil then
    check.type(kind, "entities: kind", "string")
  end
  return self._roster:list(kind)
end

---As `terrain:add_room`, and the room's markers spawn.
---@param col integer
---@param row integer
---@param source any A grid or a map.
---@param options? { layer?: string } The layer that a grid joins.
---@return table room
function Level:add_room(col, row, source, options)
  check_level(self, "add_room")
  local room = self.terrain:add_room(col, row, source, options --[[@as table]])
  local found = self:_find_markers(source, { col = col, row = row, room = room, layer = options and options.layer })
  local outer = self._spawning_room
  if type(source) == "table" and source.path then
    self.game._room_maps[source.path] = source
  end
  self._spawning_room = room
  for _, marker in ipairs(found) do
    if self._history:is_in_call() then
      self:_protect(self._spawn_marker, marker)
    else
      self:_call(self._marker_origin, { n = 1, marker }, self._spawn_marker, marker)
    end
  end
  self._spawning_room = outer
  self.game:_finish_deferred()
  return room
end

---As `terrain:remove_room`, and the entities whose `room` it is are removed.
---@param room tileweld.Room
function Level:remove_room(room)
  check_level(self, "remove_room")
  self.terrain:remove_room(room)
  for _, entity in ipairs(self._roster:list()) do
    if entity.room == room then
      entity:remove()
    end
  end
end

---Whether an input is held during this step and was not during the one before.
---@param name string
---@return boolean
function Level:pressed(name)
  check_level(self, "pressed")
  return self.input[check.type(name, "pressed: input", "string")] ~= nil and self._previous_input[name] == nil
end

---`level:on(event, filter..., fn)`: calls `fn` with the values of each event whose first values match the filters.
---@param event string
---@param ... any
---@return fun() cancel
function Level:on(event, ...)
  check_level(self, "on")
  check.type(event, "on: event", "string")
  local count = select("#", ...)
  local fn = check.type((select(math.max(count, 1), ...)), "on: handler", "function")
  local list = filters.check("on", { ... }, count - 1)
  self._mistakes:awaited(self, event, list)
  local listener, label, call = self._events:on(event, list, fn), "on " .. event, self._history.call
  for _, filter in ipairs(list) do -- An update of the level may add or drop such handlers, so each has its own name.
    label = call and call.key and filters.is_entity(filter) and label .. " " .. tostring(filter.id) or label
  end
  listener.origin = self._history:note(label, listener, fn)
  return listener.cancel
end

---Runs the event's handlers and resumes the scripts that wait for it, at once.
---@param event string
---@param ... any
function Level:emit(event, ...)
  check_level(self, "emit")
  self._mistakes:emitted(check.type(event, "emit: event", "string"))
  self._events:emit(event, ...)
  self.game:_finish_deferred()
end

---@param level tileweld.GameLevel
---@param name "after"|"every"
---@param seconds any
---@param fn any
---@return fun() cancel
local function set_timer(level, name, seconds, fn)
  check_level(level, name)
  check.number(seconds, name .. ": seconds", 0)
  local timer = level._timers:set(seconds, check.type(fn, name .. ": handler", "function"), name == "every")
  timer.origin = level._history:note(name, timer, fn)
  return timer.cancel
end

---@param seconds number
---@param fn fun()
---@return fun() cancel
function Level:after(seconds, fn)
  return (set_timer(self, "after", seconds, fn))
end

---@param seconds number
---@param fn fun() Called at most once a step.
---@return fun() cancel
function Level:every(seconds, fn)
  return (set_timer(self, "every", seconds, fn))
end

---Runs `fn(...)` as a script, at once and until it first waits.
---@param fn function
---@param ... any
---@return fun() cancel
function Level:start(fn, ...)
  check_level(self, "start")
  local cancel = self._scripts:start(check.type(fn, "start: script", "function"), ...).cancel
  self.game:_finish_deferred()
  return cancel
end

---In a script: waits some seconds, or for an event that matches the filters, and returns the event's values.
---@param what number|string
---@param ... any
---@return any ...
function Level:wait(what, ...)
  check_level(self, "wait")
  local list = filters.check("wait", { ... }, select("#", ...))
  if type(what) == "string" then
    self._mistakes:awaited(self, what, list)
  else
    check.number(what, "wait: seconds (or an event's name)", 0)
  end
  return self._scripts:wait(what, list)
end

return Level
