-- Bodies: their life, shapes and pose. motion.lua and body_settings.lua add the other methods.
local Terrain = require("tileweld.terrain.class")
local check = require("tileweld.base.check")
local each = require("tileweld.base.each")
local handles = require("tileweld.world.handles")
local limits = require("tileweld.base.limits")
local linkage = require("tileweld.world.linkage")
local mass = require("tileweld.world.mass")
local measure = require("tileweld.world.measure")
local mirror = require("tileweld.world.mirror")
local numbers = require("tileweld.world.numbers")
local properties = require("tileweld.world.properties")
local shapes = require("tileweld.world.shape")

---@class tileweld.BodyOptions
---@field type? "static"|"kinematic"|"dynamic" Static by default.
---@field x? number
---@field y? number
---@field angle? number
---@field fixed_rotation? boolean
---@field bullet? boolean Never passes through other dynamic bodies, or misses a sensor.
---@field gravity_scale? number
---@field linear_damping? number
---@field angular_damping? number
---@field data? any

---@class tileweld.Body
---@field data any The game's own.
---@field _world tileweld.World
---@field _id integer
---@field _live boolean
---@field _type "static"|"kinematic"|"dynamic" In the engine, where a disabled body is static and bare.
---@field _enabled boolean
---@field _held? { type: string, vx: number, vy: number, spin: number } What a disabled body comes back with.
---@field _joints? table<integer, tileweld.Joint>
---@field _restrained? boolean See `_restrain`.
---@field _given_mass? number
---@field _stale boolean Whether its mass, centre and inertia are out of date.
---@field _fixed_rotation boolean
---@field _values table<string, number|boolean> Its plain properties.
---@field _shapes tileweld.Shape[]
---@field _reach number No shape has been further from its origin, in metres.
---@field _mass number
---@field _centre_x number
---@field _centre_y number
---@field _inertia number
---@field _terrain_id? integer On a tile body, and on a static terrain's stand-in.
---@field _tiles? tileweld.Tiles On a tile body.
---@field _origin? number[] Where the engine's frame has the origin that the game sees, if that is not at 0, 0.
local Body = {}
local check_body = handles.class(Body, "Body")

local bodies = { Body = Body }

bodies.TYPES = { "static", "kinematic", "dynamic" }

local OPTIONS = { "type", "x", "y", "angle", "fixed_rotation", "data" }
for _, property in ipairs(properties.list) do
  table.insert(OPTIONS, #OPTIONS, property.name)
end
local check_options = check.options("body", OPTIONS)

---@param world tileweld.World
---@param given any
---@return tileweld.Body
function bodies.add(world, given)
  local options, values = check_options(given), {}
  local def = {
    type = check.choice(options.type, "type", bodies.TYPES),
    x = numbers.offset(options.x, "x", world._meter),
    y = numbers.offset(options.y, "y", world._meter),
    angle = options.angle == nil and 0 or numbers.angle(options.angle),
  }
  local fixed_rotation = check.flag(options.fixed_rotation, "fixed_rotation")
  for _, property in ipairs(properties.list) do
    local value = options[property.name]
    values[property.name] = properties.check(property, value == nil and property.default or value or false)
  end
  local driver, id = handles.driver(world, "world"), handles.next_id(world)
  local body = setmetatable({
    data = options.data,
    _world = world,
    _id = id,
    _live = false,
    _type = def.type,
    _fixed_rotation = fixed_rotation,
    _enabled = true,
    _stale = false,
    _values = values,
    _shapes = {},
    _reach = 0,
    _mass = 0,
    _centre_x = 0,
    _centre_y = 0,
    _inertia = 0,
  }, Body)
  driver:add_body(id, def)
  for _, property in ipairs(properties.list) do
    if values[property.name] ~= property.default then
      driver:set_property(id, property.name, values[property.name])
    end
  end
  if def.type == "dynamic" then
    mass.weigh(body)
  end
  world._moving[id] = def.type ~= "static" and body or nil
  world._bodies[id], body._live = body, true
  return body
end

---@param body tileweld.Body
function bodies.remove(body)
  local world = body._world
  linkage.remove_all(body)
  world._driver:remove_body(body._id)
  body._live, world._bodies[body._id], world._moving[body._id] = false, nil, nil
  mirror.follow(body)
  for _, shape in ipairs(body._shapes) do
    shape._live = false
  end
  for _, shape in ipairs(body._shapes) do
    handles.bury(world, shape._id)
  end
end

---Raises unless the value is a body of this world, destroyed or not.
---@param world tileweld.World
---@param value any
---@param name string
---@return tileweld.Body
function bodies.check(world, value, name)
  if rawequal(getmetatable(value), Terrain) then
    check.fail("%s: expected a body, got a terrain; give terrain:body()", name)
  end
  check_body(value, name)
  if value._world ~= world then
    check.fail("%s: the body belongs to another world", name)
  end
  return value
end

---@param body tileweld.Body
---@return tileweld.Shape[]
function bodies.solid_shapes(body)
  local solid = {
    body._tiles --[[@as tileweld.Shape]],
  }
  for _, shape in ipairs(body._shapes) do
    solid[#solid + 1] = not shape._form.sensor and shape or nil
  end
  return solid
end

---Puts a moving body at rest in a pose of the engine's, or as near to it as the world's extent allows.
---@param body tileweld.Body
---@param x number
---@param y number
---@param angle number
function bodies.stop_at(body, x, y, angle)
  local driver, most = body._world._driver, limits.extent - body._reach - 1
  x, y = math.max(-most, math.min(x, most)), math.max(-most, math.min(y, most))
  driver:set_pose(body._id, x, y, angle % (2 * math.pi))
  driver:set_velocity(body._id, 0, 0, 0)
  linkage.renew_all(body)
  driver:wake(body._id)
end

---Stops the bodies that have left the world's extent, and puts them back on its border.
---@param world tileweld.World
function bodies.fence_in(world)
  local driver, strays = world._driver, nil
  for id, body in each(world._moving) do
    local x, y = driver:pose(id)
    if math.max(math.abs(x), math.abs(y)) + body._reach > limits.extent then
      strays = strays or {}
      strays[#strays + 1] = body
    end
  end
  if strays then
    table.sort(strays, handles.older)
    for _, body in ipairs(strays) do
      bodies.stop_at(body, driver:pose(body._id))
    end
  end
end

---@param self tileweld.Body
---@return tileweld.Driver
---@return number meter
local function live(self)
  check_body(self)
  return handles.driver(self, "body"), self._world._meter
end

---@param self tileweld.Body
---@return tileweld.Driver
---@return number meter
local function editable(self)
  local driver, meter = live(self)
  if self._terrain_id and self._type == "static" then
    check.fail("this body stands for a terrain: edit or destroy the terrain instead")
  end
  return driver, meter
end

bodies.live, bodies.editable = live, editable

---@param self tileweld.Body
---@param name "box"|"capsule"|"circle"|"polygon"|"chain"
---@param options any
---@return tileweld.Shape
local function add_shape(self, name, options)
  editable(self)
  local shape = shapes.add(self, name, options)
  return shape
end

-- The parentheses below prevent tail calls, which would hide the caller's line from an error.

---@param options tileweld.BoxOptions
---@return tileweld.Shape
function Body:box(options)
  return (add_shape(self, "box", options))
end

---It fills a box of these options, with the shorter sides rounded.
---@param options tileweld.BoxOptions
---@return tileweld.Shape
function Body:capsule(options)
  return (add_shape(self, "capsule", options))
end

---@param options tileweld.CircleOptions
---@return tileweld.Shape
function Body:circle(options)
  return (add_shape(self, "circle", options))
end

---@param options tileweld.PolygonOptions
---@return tileweld.Shape
function Body:polygon(options)
  return (add_shape(self, "polygon", options))
end

---For static and kinematic bodies.
---@param options tileweld.ChainOptions
---@return tileweld.Shape
function Body:chain(options)
  return (add_shape(self, "chain", options))
end

---The pose that the game sees, in metres.
---@param body tileweld.Body
---@return number x
---@return number y
---@return number angle
function bodies.frame(body)
  local origin, x, y, angle = body._origin, body._world._driver:pose(body._id)
  if not origin then
    return x, y, angle
  end
  local cos, sin = math.cos(angle), math.sin(angle)
  return x + cos * origin[1] - sin * origin[2], y + sin * origin[1] + cos * origin[2], angle
end

---@return number x
---@return number y
function Body:position()
  local _, meter = live(self)
  local x, y = bodies.frame(self)
  return x * meter, y * meter
end

---@return number radians From -pi to pi.
function Body:angle()
  local _, _, angle = live(self):pose(self._id)
  return math.abs(angle) <= math.pi and angle or (angle + math.pi) % (2 * math.pi) - math.pi
end

---@param self tileweld.Body
---@param x number
---@param y number
---@param angle number
function bodies.teleport(self, x, y, angle)
  local driver, around = self._world._driver, self._tiles and handles.with(self._shapes, self._tiles) or self._shapes
  shapes.check_placement(x, y, self._reach, self._world._meter)
  if self._type ~= "dynamic" then
    handles.wake_around(self, around)
  end
  driver:set_pose(self._id, x, y, angle)
  mirror.follow(self)
  linkage.renew_all(self)
  if self._type ~= "dynamic" then
    handles.wake_around(self, around)
  end
  if self._type ~= "static" then
    driver:wake(self._id)
  end
end

---@param self tileweld.Body
---@param x number Of the origin that the game sees.
---@param y number
---@param angle number
local function teleport(self, x, y, angle)
  local origin = self._origin
  if origin then
    local cos, sin = math.cos(angle), math.sin(angle)
    x, y = x - cos * origin[1] + sin * origin[2], y - sin * origin[1] - cos * origin[2]
  end
  bodies.teleport(self, x, y, angle)
end

---Moves the body at once, keeping its velocity.
---@param x number
---@param y number
function Body:set_position(x, y)
  local driver, meter = editable(self)
  x, y = numbers.coordinate(x, "x", meter, limits.extent), numbers.coordinate(y, "y", meter, limits.extent)
  local _, _, angle = driver:pose(self._id)
  teleport(self, x, y, numbers.angle(angle))
end

---@param angle number
function Body:set_angle(angle)
  editable(self)
  local x, y = bodies.frame(self)
  teleport(self, x, y, numbers.angle(angle))
end

---@param self tileweld.Body
---@param vx number
---@param vy number
---@param spin number
function bodies.set_motion(self, vx, vy, spin)
  if self._type ~= "static" then
    local driver = self._world._driver
    vx, vy, spin = numbers.bounded_motion(vx, vy, self._fixed_rotation and 0 or spin)
    driver:set_velocity(self._id, vx, vy, spin)
    if self._type == "kinematic" then -- engines put a slow one to sleep, which stops it
      driver:set_property(self._id, "can_sleep", vx == 0 and vy == 0 and spin == 0)
    end
  elseif self._held and self._held.type ~= "static" then
    self._held.vx, self._held.vy, self._held.spin = numbers.bounded_motion(vx, vy, self._fixed_rotation and 0 or spin)
  elseif vx ~= 0 or vy ~= 0 or spin ~= 0 then
    check.fail('a static body cannot move: make it with type = "dynamic" or "kinematic"')
  end
end

---Its shapes, oldest first.
---@return tileweld.Shape[]
function Body:shapes()
  live(self)
  local list = handles.without(self._shapes, nil)
  table.sort(list, handles.older)
  return list
end

---Its joints, oldest first.
---@return tileweld.Joint[]
function Body:joints()
  live(self)
  return linkage.list(self._joints)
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
  return self._type ~= "static" and driver:is_awake(self._id)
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
  local x1, y1, x2, y2 = measure.bounds(bodies.solid_shapes(self), driver:pose(self._id))
  return x1 * meter, y1 * meter, x2 * meter, y2 * meter
end

---@return boolean
function Body:is_destroyed()
  check_body(self)
  return not handles.is_live(self)
end

---Destroys its shapes too, and a tile body's terrain. Destroying twice is harmless.
function Body:destroy()
  if not Body.is_destroyed(self) and self._tiles then
    self._world._parts[self._terrain_id]._terrain:destroy()
  elseif not Body.is_destroyed(self) and (self._terrain_id or not handles.postpone(self._world, self)) then
    editable(self)
    bodies.remove(self)
  end
end

return bodies
