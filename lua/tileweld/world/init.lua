-- A physics world over any driver. meta/driver.lua says what a driver does.
local Handlers = require("tileweld.base.handlers")
local Link = require("tileweld.world.link")
local bodies = require("tileweld.world.body")
local bullets = require("tileweld.world.bullets")
local categories = require("tileweld.base.categories")
local check = require("tileweld.base.check")
local core = require("tileweld.core")
local each = require("tileweld.base.each")
local events = require("tileweld.world.events")
local handles = require("tileweld.world.handles")
local joints = require("tileweld.world.joint")
local limits = require("tileweld.base.limits")
local linkage = require("tileweld.world.linkage")
local mass = require("tileweld.world.mass")
local numbers = require("tileweld.world.numbers")
local recovery = require("tileweld.world.recovery")
require("tileweld.world.body_settings")

---@class tileweld.WorldOptions
---@field gravity? [number, number] None by default.
---@field meter? number The game's units per metre; 1 by default.
---@field categories? string[] Names for the bits 1, 2, 4 and so on.

---@class tileweld.World
---@field _world tileweld.World Itself, as for every handle.
---@field _live boolean
---@field _driver tileweld.Driver
---@field _touches tileweld.Touches
---@field _meter number
---@field _categories tileweld.Categories
---@field _gravity [number, number]
---@field _last_id integer
---@field _stepped_id integer What `_last_id` was at the last step.
---@field _bodies table<integer, tileweld.Body>
---@field _moving table<integer, tileweld.Body>
---@field _stale tileweld.Body[] Those to weigh before the next step.
---@field _unfinished table<integer, tileweld.Body|tileweld.Shape> Being made anew. Any that stay ran out of memory.
---@field _joints table<integer, tileweld.Joint>
---@field _on_terrain table<integer, tileweld.Joint> Those that hold on to a cell or an object.
---@field _waiting_joints tileweld.Joint[] To give to the engine before the next step.
---@field _anchor? integer The engine's body for joints that hold on to the world.
---@field _touches_of? table<tileweld.Body, integer[]>
---@field _parts table<integer, any> Shapes and links.
---@field _buried integer[] Destroyed parts whose touches have yet to end.
---@field _postponed { destroy: function }[] What is to be destroyed at the next step.
---@field _links tileweld.WorldLink[]
---@field _natives table<integer, any>
---@field _handlers table<tileweld.Event, tileweld.Handlers>
---@field _queue tileweld.QueuedEvent[]
---@field _delivered integer
---@field _skipped table<integer, boolean> Touches whose beginning the game never saw.
---@field _stepper thread|boolean The coroutine that is inside `step`; true for Lua 5.1's main one.
---@field _failed boolean
---@field _failure any
---@field _travel number How far a body can have gone since the last look for strays.
---@field _space? tileweld.Space What queries ask; see mirror.lua.
---@field _copied boolean Whether `_space` has every shape.
---@field _current tileweld.Space|false `_space`, while it also has every terrain and pose.
---@field _flights tileweld.Flight[] One for each bullet.
---@field _ignored integer[] Room for a query's list of ids.
local World = {}
local check_world = handles.class(World, "World")
require("tileweld.world.queries")(World, check_world)

local EVENTS = { "begin", "end", "enter", "leave", "break" }
local MAX_TRAVEL = 400
local STEP_TRAVEL = 2 -- what Box2D 2 allows in a step, however short

local check_options = check.options("world", { "gravity", "meter", "categories" })

---@param gravity any
---@param meter number
---@return [number, number]
local function read_gravity(gravity, meter)
  if gravity == nil then
    return { 0, 0 }
  elseif type(gravity) ~= "table" or rawget(gravity, 3) ~= nil then
    check.refuse("gravity", "a list of x and y", gravity)
  end
  local most = limits.gravity * meter
  return { check.number(gravity[1], "gravity[1]", -most, most), check.number(gravity[2], "gravity[2]", -most, most) }
end

---@param new_driver tileweld.DriverFactory
---@param given? tileweld.WorldOptions
---@return tileweld.World
local function new(new_driver, given)
  local options = check_options(given)
  local meter = numbers.optional(options.meter, "meter", 1, limits.min_meter, limits.max_meter)
  local gravity = read_gravity(options.gravity, meter)
  local world = setmetatable({
    _live = true,
    _touches = core.touches(meter),
    _meter = meter,
    _categories = categories.new(options.categories),
    _gravity = gravity,
    _last_id = 0,
    _stepped_id = 0,
    _bodies = {},
    _moving = {},
    _stale = {},
    _unfinished = {},
    _joints = {},
    _on_terrain = {},
    _waiting_joints = {},
    _parts = {},
    _buried = {},
    _postponed = {},
    _links = {},
    _natives = {},
    _handlers = {},
    _queue = {},
    _delivered = 0,
    _skipped = {},
    _stepper = false,
    _failed = false,
    _failure = false,
    _travel = 0,
    _copied = false,
    _current = false,
    _ignored = {},
    _flights = {},
  }, World)
  for _, event in ipairs(EVENTS) do
    world._handlers[event] = Handlers.new()
  end
  world._world = world
  world._driver = new_driver(gravity[1] / meter, gravity[2] / meter, meter)
  return world
end

---@param self tileweld.World
---@return tileweld.Driver
---@return number meter
local function live(self)
  check_world(self)
  return handles.driver(self, "world"), self._meter
end

---@param options? tileweld.BodyOptions
---@return tileweld.Body
function World:body(options)
  live(self)
  local body = bodies.add(self, options)
  bullets.note(body)
  return body
end

---The game's bodies, oldest first.
---@return tileweld.Body[]
function World:bodies()
  live(self)
  local list = {}
  for _, body in each(self._bodies) do
    list[#list + 1] = body
  end
  table.sort(list, handles.older)
  return list
end

---@return number x
---@return number y
function World:gravity()
  live(self)
  return self._gravity[1], self._gravity[2]
end

---Also wakes every dynamic body.
---@param x number
---@param y number
function World:set_gravity(x, y)
  local driver, meter = live(self)
  local gravity = read_gravity({ x, y }, meter)
  driver:set_gravity(gravity[1] / meter, gravity[2] / meter)
  self._gravity = gravity
  for _, body in ipairs(self:bodies()) do
    body:wake()
  end
end

---@param options tileweld.JointOptions
---@return tileweld.Joint
function World:joint(options)
  live(self)
  return (joints.add(self, options))
end

---Its joints, oldest first.
---@return tileweld.Joint[]
function World:joints()
  live(self)
  return linkage.list(self._joints)
end

---The game's units per metre.
---@return number
function World:meter()
  live(self)
  return self._meter
end

---Adds a handler, which runs after each step for each event of this kind.
---@param event tileweld.Event
---@param handler fun(subject: tileweld.Contact|tileweld.Joint|any) A joint for "break".
---@return fun() remove
function World:on(event, handler)
  local driver = live(self)
  local remove = self._handlers[check.choice(event or false, "event", EVENTS)]:add(handler)
  if driver.listen and event ~= "break" then
    driver:listen(self._touches, self._natives)
  end
  return remove
end

---@param self tileweld.World
---@param method "update"|"_flush"
local function each_terrain(self, method)
  for _, link in ipairs(self._links) do
    local terrain = link._terrain
    if not terrain._resting and handles.is_live(link) and terrain._alive then
      terrain[method](terrain)
    elseif terrain._abandoned then -- memory ran out before its link was destroyed
      link:destroy()
    end
  end
end

---@param self tileweld.World
---@param dt number
local function advance(self, dt)
  while self._postponed[1] do
    table.remove(self._postponed, 1):destroy()
  end
  for id, handle in each(self._unfinished) do
    if handle._live then
      handle:_finish()
    end
    self._unfinished[id] = nil
  end
  events.deliver(self)
  each_terrain(self, "update")
  each_terrain(self, "_flush") -- what the change handlers did
  if dt < limits.min_step or not self._live then
    return
  end
  mass.before_step(self)
  linkage.before_step(self)
  recovery.before_step(self)
  self._stepped_id = self._last_id
  local ended = #self._buried
  local flying = self._flights[1] and bullets.before_step(self)
  self._touches:start()
  self._driver:step(dt, self._touches, self._natives)
  recovery.after_step(self)
  self._current = false
  if flying then
    bullets.after_step(self, dt)
  end
  events.collect(self, ended)
  linkage.after_step(self)
  self._travel = self._travel + math.max(limits.speed * dt, STEP_TRAVEL)
  if self._travel >= MAX_TRAVEL then
    self._travel = 0
    bodies.fence_in(self)
    self._current = false
  end
  events.deliver(self)
end

---A coroutine that yielded inside a handler does not hold the world.
---@param stepper thread|boolean
---@return boolean
local function is_stepping(stepper)
  if type(stepper) == "thread" then
    local status = coroutine.status(stepper)
    return status == "running" or status == "normal"
  end
  return stepper == true
end

---Applies the terrains' edits, advances time, and then runs the handlers. If any of them raise, the rest still
---run, and the first error is raised at the end.
---@param dt number Seconds, from 0 to 1.
function World:step(dt)
  live(self)
  check.number(dt, "dt", 0, limits.max_step)
  if is_stepping(self._stepper) then
    check.fail("step: the world is already stepping; a handler cannot step it")
  end
  self._stepper = coroutine.running() or true
  local ok, message = pcall(advance, self, dt)
  if self._failed then
    ok, message = false, self._failure
  end
  self._stepper, self._failed, self._failure = false, false, false
  if not ok then
    error(message, 0)
  end
end

---@return boolean
function World:is_destroyed()
  check_world(self)
  return not self._live
end

---Destroys its bodies and terrains too, with no further events. Destroying twice is harmless.
function World:destroy()
  check_world(self)
  if not self._live or handles.postpone(self, self) then
    return
  end
  local links = self._links
  self._bodies, self._moving, self._parts, self._natives, self._links = {}, {}, {}, {}, {}
  self._live, self._current, self._joints, self._on_terrain = false, false, {}, {}
  if self._space then
    self._space:free()
  end
  for _, handlers in each(self._handlers) do
    handlers:clear()
  end
  self._driver:destroy()
  for _, link in ipairs(links) do
    link._terrain:destroy()
  end
end

---@param terrain any
---@return tileweld.WorldLink
function World:_link(terrain)
  live(self)
  local link = Link.new(self, terrain)
  self._current = false
  return link
end

return { new = new }
