-- Bodies: their life, shapes and pose. motion.lua, body_settings.lua and record.lua add the other methods.
local bullets = require("tileweld.world.bullets")
local check = require("tileweld.base.check")
local glide = require("tileweld.world.glide")
local handles = require("tileweld.world.handles")
local install = require("tileweld.world.install")
local limits = require("tileweld.base.limits")
local measure = require("tileweld.world.measure")
local numbers = require("tileweld.world.numbers")
local properties = require("tileweld.world.properties")
local read = require("tileweld.terrain.read")
local rotation = require("tileweld.base.rotation")
local shapes = require("tileweld.world.shape")
local space = require("tileweld.world.space")

---@alias tileweld.BodyType "static"|"kinematic"|"dynamic"

---What the game has set on a body. It also has each of the plain properties.
---@class tileweld.BodyRecord
---@field type tileweld.BodyType
---@field enabled boolean
---@field fixed_rotation boolean
---@field mass? number
---@field velocity? [number, number, number] What a disabled body comes back with, in metres, and its spin.
---@field [string] number|boolean

---@class tileweld.Body
---@field data any The game's own.
---@field _world tileweld.World
---@field _id integer
---@field _live boolean
---@field _record tileweld.BodyRecord
---@field _shapes tileweld.Shape[]
---@field _link? tileweld.WorldLink On a tile body, and on a static terrain's stand-in.
---@field _tiles? tileweld.Tiles On a tile body.
---@field _origin? number[] Where the engine's frame has the origin that the game sees, if that is not at 0, 0.
---@field _type tileweld.BodyType In the engine, where a disabled body is static and bare. The rest are caches too.
---@field _restrained? boolean See `_restrain`.
---@field _rest? tileweld.Rest On a dynamic tile body, once the world has a space.
---@field _glide? tileweld.Glide
---@field _reach number No shape has been further from its origin, in metres.
---@field _mass number
---@field _centre_x number
---@field _centre_y number
---@field _inertia number
---@field _stale boolean Whether those four are out of date.
---@field _unweighed boolean Whether the engine's are.
---@field box fun(self, options: tileweld.BoxOptions): tileweld.Shape
---@field capsule fun(self, options: tileweld.BoxOptions): tileweld.Shape It fills that box, with rounded shorter sides.
---@field circle fun(self, options: tileweld.CircleOptions): tileweld.Shape
---@field polygon fun(self, options: tileweld.PolygonOptions): tileweld.Shape
---@field chain fun(self, options: tileweld.ChainOptions): tileweld.Shape For static and kinematic bodies.
local Body = {}
local check_body = handles.class(Body, "Body")

local bodies = { Body = Body }

bodies.TYPES = { "static", "kinematic", "dynamic" }

local WITH_DEFAULTS = { __index = properties.defaults }

---@param kind tileweld.BodyType
---@return tileweld.BodyRecord record With the defaults.
function bodies.new_record(kind)
  return setmetatable({ type = kind, enabled = true, fixed_rotation = false }, WITH_DEFAULTS)
end

---A body that is not in the engine until it is installed.
---@param world tileweld.World
---@param record tileweld.BodyRecord
---@param data? any
---@return tileweld.Body
function bodies.new(world, record, data)
  local body = setmetatable({
    data = data,
    _world = world,
    _id = handles.next_id(world),
    _live = false,
    _record = record,
    _shapes = {},
    _type = "static",
    _reach = 0,
    _mass = 0,
    _centre_x = 0,
    _centre_y = 0,
    _inertia = 0,
    _stale = false,
    _unweighed = false,
  }, Body)
  world._bodies[body._id] = body
  return body
end

---@param body tileweld.Body
function bodies.remove(body)
  local world = body._world
  world._joints:remove_all(body)
  world._runaways:forget(body)
  world._driver:remove_body(body._id)
  body._live, world._bodies[body._id], world._moving[body._id] = false, nil, nil
  space.remove(body)
  bullets.note(body)
  for _, shape in ipairs(body._shapes) do
    shape._live = false
    world._events:retire(shape)
  end
end

---Raises unless the value is a body of this world, destroyed or not.
---@param world tileweld.World
---@param value any
---@param name string
---@return tileweld.Body
function bodies.check(world, value, name)
  if read.is_terrain(value) then
    check.fail("%s: expected a body, got a terrain; give terrain:body()", name)
  end
  check_body(value, name)
  if value._world ~= world then
    check.fail("%s: the body belongs to another world", name)
  end
  return value
end

---@param self tileweld.Body
---@return tileweld.Driver
---@return number meter
local function live(self)
  local world = getmetatable(self) == Body and self._live and self._world --[[@as tileweld.World]]
  if not (world and world._live) or world._driver.busy then
    check_body(self)
    handles.driver(self, "body")
  end
  return world._driver, world._meter
end

---@param self tileweld.Body
---@return tileweld.Driver
---@return number meter
local function editable(self)
  local driver, meter = live(self)
  if self._link and self._type == "static" then
    check.fail("this body stands for a terrain: edit or destroy the terrain instead")
  end
  return driver, meter
end

bodies.live, bodies.editable = live, editable

for _, name in ipairs(shapes.TYPES) do
  Body[name] = function(self, options)
    editable(self)
    return (shapes.add(self, name, options)) -- a tail call would hide the caller's line from an error
  end
end

---The pose that the game sees, in metres.
---@param body tileweld.Body
---@return number x
---@return number y
---@return number angle
function bodies.frame(body)
  if body._origin then
    return handles.place(body, body._origin[1], body._origin[2])
  end
  return body._world._driver:pose(body._id)
end

---@return number x
---@return number y
function Body:position()
  local driver, meter = live(self)
  local x, y = driver:pose(self._id)
  if self._origin then
    x, y = bodies.frame(self)
  end
  return x * meter, y * meter
end

---@return number radians From -pi to pi.
function Body:angle()
  local _, _, angle = live(self):pose(self._id)
  return math.abs(angle) <= math.pi and angle or (angle + math.pi) % (2 * math.pi) - math.pi
end

---Where the engine's frame must be, for the game to see this pose.
---@param body tileweld.Body
---@param x number In metres.
---@param y number
---@param angle number
---@return number x
---@return number y
function bodies.engine_position(body, x, y, angle)
  if body._origin then
    return rotation.to_world(x, y, angle, -body._origin[1], -body._origin[2])
  end
  return x, y
end

---@param body tileweld.Body
---@param x number As the game sees it, in metres.
---@param y number
---@param angle number
local function move(body, x, y, angle)
  x, y = bodies.engine_position(body, x, y, angle)
  glide.note(body)
  install.pose(body, x, y, angle)
end

---Moves the body at once, keeping its velocity.
---@param x number
---@param y number
function Body:set_position(x, y)
  local driver, meter = editable(self)
  x, y = numbers.coordinate(x, "x", meter, limits.extent), numbers.coordinate(y, "y", meter, limits.extent)
  local _, _, angle = driver:pose(self._id)
  move(self, x, y, math.fmod(angle, 2 * math.pi))
end

---@param angle number
function Body:set_angle(angle)
  editable(self)
  local x, y = bodies.frame(self)
  move(self, x, y, numbers.angle(angle))
end

---Its shapes, oldest first.
---@return tileweld.Shape[]
function Body:shapes()
  live(self)
  return handles.by_age(self._shapes)
end

---Its joints, oldest first.
---@return tileweld.Joint[]
function Body:joints()
  live(self)
  return self._world._joints:list(self)
end

---What it touched in the last step, and still can. It is the `body` of each contact.
---@return tileweld.Contact[]
function Body:contacts()
  live(self)
  return self._world._events:contacts_of(self)
end

---In LÖVE, the love.physics Body behind it, and nil elsewhere.
---@return table?
function Body:love_body()
  local driver = live(self)
  return driver.love_body and driver:love_body(self._id)
end

---@return boolean
function Body:is_awake()
  local driver = live(self)
  return self._type ~= "static" and self._record.type ~= "static" and driver:is_awake(self._id)
end

function Body:wake()
  local driver = live(self)
  if self._type ~= "static" then
    driver:wake(self._id)
  end
end

---Lets a dynamic body fall through the one-way platforms that it stands on.
function Body:drop_through()
  local driver = live(self)
  if self._type == "dynamic" then
    driver:drop_through(self._id)
    driver:wake(self._id)
  end
end

---The box around the shapes that are not sensors; the body's position if there are none.
---@return number x1
---@return number y1
---@return number x2
---@return number y2
function Body:bounds()
  local driver, meter = live(self)
  local solid = measure.solid_shapes(self, self._link and self._link:edited_tiles())
  local x1, y1, x2, y2 = measure.bounds(solid, driver:pose(self._id))
  return x1 * meter, y1 * meter, x2 * meter, y2 * meter
end

---@return boolean
function Body:is_destroyed()
  check_body(self)
  return not handles.is_live(self)
end

---Destroys its shapes too, and a tile body's terrain. Destroying twice is harmless.
function Body:destroy()
  if Body.is_destroyed(self) then
    return
  elseif self._link and self._type ~= "static" then
    self._link.terrain:destroy()
  elseif self._link then
    editable(self) -- which raises
  elseif not self._world._lock:postpones(self) then
    self._world._lock:hold(bodies.remove, self)
    local ok, message = self._world._events.handlers.destroy:call(self)
    if not ok then
      error(message, 0)
    end
  end
end

return bodies
