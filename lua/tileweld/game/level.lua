-- A running level: a world, its terrain, the entities in it, and the logic that the level's script has set up.
local Entity = require("tileweld.game.entity")
local Events = require("tileweld.game.events")
local Roster = require("tileweld.game.roster")
local Scripts = require("tileweld.game.scripts")
local Timers = require("tileweld.game.timers")
local check = require("tileweld.base.check")
local each = require("tileweld.base.each")
local filters = require("tileweld.game.filters")
local markers = require("tileweld.game.markers")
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
Level.__index = Level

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

---An empty level, which `_build` fills.
---@param game tileweld.Game
---@param index integer
---@param definition tileweld.LevelDefinition
---@return tileweld.GameLevel
function Level._new(game, index, definition)
  local self = setmetatable({ game = game, index = index, name = definition.name, time = 0, input = {} }, Level)
  self._definition, self._guard = definition, game._guard
  self._roster, self._mistakes, self._steps, self._previous_input = Roster.new(), game._mistakes, 0, {}
  self._events, self._timers = Events.new(self), Timers.new(self)
  self._scripts = Scripts.new(self._guard, self._events, self._timers)
  return self
end

---Runs one of the game's functions, which may not wait. Its error is left with the guard.
---@param fn function
---@param ... any
function Level:_call(fn, ...)
  local script = self._scripts.current
  self._scripts.current = nil
  self._guard:call(fn, ...)
  self._scripts.current = script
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

---@param options? table
---@return table
local function copy_of(options)
  local copy = {}
  for key, value in each(options or copy) do
    copy[key] = value
  end
  return copy
end

---Leaves the keys of `spawn` out of the terrain, besides the markers that its options list.
function Level:_create_terrain()
  local options = copy_of(self._definition.terrain)
  options.markers = copy_of(check.type(options.markers or {}, "terrain: markers", "table"))
  for kind in each(self._definition.spawn) do
    table.insert(options.markers, kind)
  end
  self.terrain = tileweld.terrain(self.world, self.map, options)
end

function Level:_create_world()
  local options = copy_of(self._definition.world)
  if options.gravity == nil then
    local down = (self._definition.terrain or {}).y_up and -1 or 1
    options.gravity = { 0, down * DEFAULT_GRAVITY * check.number(options.meter or 1, "world: meter") }
  end
  self.world = self.game._engine.world(options)
  for _, name in ipairs({ "begin", "enter", "leave" }) do
    self.world:on(name, function(contact)
      local contacts = self._contacts
      if contacts then
        contacts[#contacts + 1] = { name, contact }
      end
    end)
  end
  self.world:on("destroy", function(body)
    local entity = self._roster.by_body[body]
    if entity then
      entity:remove()
    end
  end)
end

---@param source any A grid or a map that is in the terrain.
---@param at tileweld.MarkerOrigin
function Level:_spawn_markers(source, at)
  local spawners = self._definition.spawn
  local found, ignored = markers.find(self.terrain, source, spawners, at)
  self._mistakes:marked(self, found, ignored)
  for _, marker in ipairs(found) do
    self:_call(spawners[marker.kind], self, marker)
  end
end

---Errors in the game's functions are left with the guard.
function Level:_build()
  local definition, errors = self._definition, self._guard:count()
  self.map = self:_read_map()
  self:_create_world()
  self:_create_terrain()
  self._has_characters = markers.has_characters(self.map)
  self:_spawn_markers(self.map, { col = 0, row = 0 })
  if definition.script and self._guard:count() == errors then
    self._scripts:start(definition.script, self)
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
  self._scripts:clear()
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

---@param entity tileweld.Entity
function Level:_remove(entity)
  self._roster:remove(entity)
  if not self._guard:busy() then
    self._roster:destroy_removed(self._events)
  end
end

---Turns one of the world's events into the level's.
---@param name "begin"|"enter"|"leave"
---@param contact table
function Level:_deliver(name, contact)
  local first, second = self._roster.by_body[contact.body], self._roster.by_body[contact.other]
  if (first and first.removed) or (second and second.removed) then
    return
  end
  local other = second or (contact.terrain and contact) or contact.other
  if first and name ~= "begin" then
    self._events:emit(name, first, other)
  end
  if first and name ~= "leave" then
    self._events:emit("touch", first, other, contact.normal)
  end
  if second and name ~= "leave" then
    local normal = contact.normal
    self._events:emit("touch", second, first or contact.body, normal and { -normal[1], -normal[2] })
  end
end

---@param entities tileweld.Entity[]
---@param count integer
---@param dt number
function Level:_step_controllers(entities, count, dt)
  for index = self._controlled + 1, count do
    local entity = entities[index]
    self._controlled = index
    if entity.controller and not entity.removed then
      entity.controller:_step(dt)
    end
  end
end

---@param dt number
function Level:_before_physics(dt)
  local entities = self._roster:active()
  for index = 1, #entities do
    local entity = entities[index]
    if entity.update and not entity.removed then
      self:_call(entity.update, entity, dt)
    end
  end
  -- After every update, so that riders see their platform's new velocity.
  entities, self._controlled = self._roster:active(), 0
  local count = #entities
  while self._controlled < count do -- One call serves all. After an error, the next goes on with the rest.
    self._guard:call(self._step_controllers, self, entities, count, dt)
  end
  self._roster:destroy_removed(self._events)
end

---@param dt number
function Level:_physics(dt)
  local contacts = {}
  self._contacts = contacts
  self:_call(self.world.step, self.world, dt)
  self._contacts = nil
  local entities = self._roster:active()
  for index = 1, #entities do
    local controller = entities[index].controller
    if controller then
      controller:_observe()
    end
  end
  return contacts
end

---@param dt number
---@param input tileweld.Input
function Level:_step(dt, input)
  self._previous_input, self.input = self.input, input
  self:_before_physics(dt)
  local contacts = self:_physics(dt)
  self._steps = self._steps + 1
  self.time = self._steps * dt
  self._timers.now = self.time
  for _, event in ipairs(contacts) do
    self:_deliver(event[1], event[2])
  end
  self._timers:fire()
  self._roster:destroy_removed(self._events)
  if self._steps == 1 then
    self._mistakes:check_turned_on(self, "stand")
    self._mistakes:check_turned_on(self, "crush")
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
  local list = {}
  for _, entity in ipairs(self._roster.all) do
    if (kind == nil or entity.kind == kind) and not entity.removed then
      list[#list + 1] = entity
    end
  end
  return list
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
  self:_spawn_markers(source, { col = col, row = row, room = room, layer = options and options.layer })
  self.game:_finish_deferred()
  return room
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
  self._mistakes:awaited(event, list)
  return self._events:on(event, list, fn).cancel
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

---@param seconds number
---@param fn fun()
---@return fun() cancel
function Level:after(seconds, fn)
  check_level(self, "after")
  check.number(seconds, "after: seconds", 0)
  return self._timers:set(seconds, check.type(fn, "after: handler", "function")).cancel
end

---@param seconds number
---@param fn fun() Called at most once a step.
---@return fun() cancel
function Level:every(seconds, fn)
  check_level(self, "every")
  check.number(seconds, "every: seconds", 0)
  return self._timers:set(seconds, check.type(fn, "every: handler", "function"), true).cancel
end

---Runs `fn(...)` as a script, at once and until it first waits.
---@param fn function
---@param ... any
---@return fun() cancel
function Level:start(fn, ...)
  check_level(self, "start")
  local cancel = self._scripts:start(check.type(fn, "start: script", "function"), ...)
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
    self._mistakes:awaited(what, list)
  else
    check.number(what, "wait: seconds (or an event's name)", 0)
  end
  return self._scripts:wait(what, list)
end

return Level
