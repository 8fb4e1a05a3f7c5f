-- A physics world over any driver. meta/driver.lua says what a driver does.
local Events = require("tileweld.world.events")
local Joints = require("tileweld.world.joints")
local Lock = require("tileweld.base.lock")
local Runaways = require("tileweld.world.runaways")
local bullets = require("tileweld.world.bullets")
local categories = require("tileweld.base.categories")
local check = require("tileweld.base.check")
local glide = require("tileweld.world.glide")
local each = require("tileweld.base.each")
local handles = require("tileweld.world.handles")
local limits = require("tileweld.base.limits")
local mass = require("tileweld.world.mass")
local numbers = require("tileweld.world.numbers")
local queries = require("tileweld.world.queries")
local read = require("tileweld.terrain.read")
local records = require("tileweld.world.record")
local space = require("tileweld.world.space")
require("tileweld.world.body_settings")
require("tileweld.world.senses")

---@class tileweld.WorldOptions
---@field gravity? [number, number] None by default.
---@field meter? number The game's units per metre; 1 by default.
---@field categories? string[] Names for the bits 1, 2, 4 and so on.

---@class tileweld.World
---@field _world tileweld.World Itself, as for every handle.
---@field _live boolean
---@field _meter number
---@field _categories tileweld.Categories
---@field _gravity [number, number]
---@field _driver tileweld.Driver
---@field _lock tileweld.Lock
---@field _events tileweld.WorldEvents
---@field _last_id integer
---@field _bodies table<integer, tileweld.Body> The game's, and the tile bodies.
---@field _moving table<integer, tileweld.Body> Those that are not static in the engine.
---@field _parts table<integer, any> Shapes and links.
---@field _links { destroyed: integer, [integer]: tileweld.WorldLink } Oldest first.
---@field _unweighed integer[] The ids of those whose mass the engine is told before the next step.
---@field _flights table<tileweld.Body, tileweld.Flight> For each bullet.
---@field _glides tileweld.Glide[]
---@field _put_to_sleep tileweld.Body[] By their records, since the last step.
---@field _space? tileweld.Space What queries ask; see space.lua.
---@field _current tileweld.Space|false `_space`, while it has every terrain and pose.
---@field _stepper thread|boolean The coroutine that is inside `step`; true for Lua 5.1's main one.
---@field _joints tileweld.Joints
---@field _runaways tileweld.Runaways
local World = {}
local check_world = handles.class(World, "World")
queries.add_to(World, check_world)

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
    _meter = meter,
    _categories = categories.new(options.categories),
    _gravity = gravity,
    _lock = Lock.new(),
    _last_id = 0,
    _bodies = {},
    _moving = {},
    _parts = {},
    _links = { destroyed = 0 },
    _unweighed = {},
    _flights = {},
    _glides = {},
    _put_to_sleep = {},
    _current = false,
    _stepper = false,
  }, World)
  world._world, world._events = world, Events.new(world)
  world._joints, world._runaways = Joints.new(world), Runaways.new(world)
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
  return (records.make(self, options))
end

---The game's bodies, oldest first.
---@return tileweld.Body[]
function World:bodies()
  live(self)
  local list = {}
  for id in each(self._bodies) do
    list[#list + 1] = id
  end
  table.sort(list) -- Much faster than sorting the bodies by a function.
  for i = 1, #list do
    list[i] = self._bodies[list[i]]
  end
  return list
end

---The terrains that the game has made in it, oldest first. Their platforms and pieces are not listed.
---@return tileweld.Terrain[]
function World:terrains()
  live(self)
  local list = {}
  for _, link in ipairs(self._links) do
    if not link.terrain:is_destroyed() and read.kind(link.terrain) == "level" then
      list[#list + 1] = link.terrain
    end
  end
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
  return (self._joints:add(options))
end

---Its joints, oldest first.
---@return tileweld.Joint[]
function World:joints()
  live(self)
  return self._joints:list()
end

---The game's units per metre.
---@return number
function World:meter()
  live(self)
  return self._meter
end

---Adds a handler, which runs after each step for each event of this kind, or for "destroy" at once.
---@param event tileweld.Event
---@param handler fun(subject: tileweld.Contact|tileweld.Joint|any) A joint for "break", and a body for "destroy".
---@return fun() remove
function World:on(event, handler)
  live(self)
  return (self._events:on(event, handler))
end

---@param self tileweld.World
local function update_terrains(self)
  local links = self._links
  for i = 1, #links do
    if not links[i].resting and not links[i].terrain:is_destroyed() then
      links[i].terrain:update()
    end
  end
  links = self._links
  for i = 1, #links do
    if not links[i].resting then
      links[i]:flush() -- what the change handlers did
    end
  end
end

---The part of a step in which none of the game's code runs.
---@param self tileweld.World
---@param dt number
local function simulate(self, dt)
  local events = self._events
  mass.before_step(self)
  local gliding = self._glides[1]
  if gliding then
    glide.before_step(self, dt)
  end
  local jointed = self._joints:before_step(dt)
  local restored = self._put_to_sleep[1]
  if restored then
    records.before_step(self)
  end
  local flying = bullets.before_step(self)
  events.touches:start()
  self._driver:step(dt, events.touches, events.natives)
  if jointed then
    self._joints:after_step(dt)
  end
  if gliding then
    glide.after_step(self)
  end
  if restored then
    records.after_step(self)
  end
  space.after_step(self, dt)
  if flying then
    bullets.after_step(self, dt)
  end
  events:collect()
  if jointed then
    self._joints:report_breaks()
  end
  if self._runaways:after_step(dt) then
    self._current = false
  end
end

---@param self tileweld.World
---@param dt number
local function advance(self, dt)
  self._lock:destroy_postponed()
  self._events:deliver()
  update_terrains(self)
  if dt >= limits.min_step and self._live then
    self._lock:hold(simulate, self, dt)
    self._events:deliver()
  end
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
  if self._events.failure then
    ok, message = false, self._events.failure[1]
  end
  self._stepper, self._events.failure = false, nil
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
  if not self._live or self._lock:postpones(self) then
    return
  end
  local links = self._links
  self._bodies, self._moving, self._parts, self._links = {}, {}, {}, { destroyed = 0 }
  self._live, self._current, self._joints, self._runaways = false, false, Joints.new(self), Runaways.new(self)
  if self._space then
    self._space:free()
  end
  self._events:silence()
  self._driver:destroy()
  for _, link in ipairs(links) do
    link.terrain:destroy()
  end
end

return { new = new }
