-- Joints, as the game sees them.
local Hold = require("tileweld.world.hold")
local Terrain = require("tileweld.terrain.class")
local bodies = require("tileweld.world.body")
local check = require("tileweld.base.check")
local handles = require("tileweld.world.handles")
local limits = require("tileweld.base.limits")
local linkage = require("tileweld.world.linkage")
local mass = require("tileweld.world.mass")
local numbers = require("tileweld.world.numbers")
local options = require("tileweld.world.joint_options")

---@class tileweld.Joint
---@field body tileweld.Body
---@field other? tileweld.Body|tileweld.Terrain As it was given.
---@field data any The game's own.
---@field _world tileweld.World
---@field _id integer
---@field _live boolean
---@field _body tileweld.Body
---@field _other? tileweld.Body Nil where it holds on to the world or to static terrain.
---@field _ends tileweld.Body[] Those two.
---@field _holds tileweld.Hold[] For those of its ends that are on terrain.
---@field _def tileweld.DriverJoint
---@field _reference number The body's angle less the other's, when they were joined.
---@field _lower? number
---@field _upper? number
---@field _speed? number
---@field _force? number
---@field _break_force? number
---@field _installed boolean Whether the engine has it.
---@field _waiting boolean Whether it is listed to be installed.
local Joint = {}
local check_joint = handles.class(Joint, "Joint")

local joints = {}

---@param x any
---@param y any
---@param prefix string
---@param meter number
---@return number x
---@return number y
local function point(x, y, prefix, meter)
  x = numbers.coordinate(x, prefix .. "x", meter, limits.extent)
  return x, (numbers.coordinate(y, prefix .. "y", meter, limits.extent))
end

---A point of the world in a body's engine frame, and the body's angle.
---@param body? tileweld.Body
---@param x number
---@param y number
---@return number x
---@return number y
---@return number angle
local function anchor_on(body, x, y)
  local body_x, body_y, angle = linkage.place(body, 0, 0)
  local cos, sin, dx, dy = math.cos(angle), math.sin(angle), x - body_x, y - body_y
  if body and body._type ~= "static" and dx * dx + dy * dy > limits.moving_reach ^ 2 then
    check.fail("joint: its anchor is more than %.14g from a body's origin", limits.moving_reach * body._world._meter)
  end
  return cos * dx + sin * dy, cos * dy - sin * dx, angle
end

---@param world tileweld.World
---@param given any
---@return tileweld.Body? other
---@return tileweld.Terrain?
local function find_other(world, given)
  if given == nil then
    return nil, nil
  end
  local link = getmetatable(given) == Terrain and Terrain._check(given) and given._link
  if link and link._world ~= world then
    check.fail("other: the terrain belongs to another world")
  end
  local other = link and link._body or bodies.check(world, given, "other")
  handles.driver(other, "other body")
  local terrain = other._link and other._link.terrain
  return (not terrain or other._type ~= "static") and other or nil, terrain
end

---@param given table
---@param body tileweld.Body
---@param other? tileweld.Body
---@return tileweld.DriverJoint
---@return number reference
local function definition(given, body, other)
  local meter, x, y = body._world._meter, given.x, given.y
  if x == nil and y == nil then
    x, y = body:position()
  end
  x, y = point(x, y, "", meter)
  local def = { type = given.type, length = 1, axis_x = 0, axis_y = 1 }
  def.rope, def.collide = check.flag(given.rope, "rope"), check.flag(given.collide, "collide")
  def.hertz, def.damping_ratio = options.spring(def, given.hertz, given.damping_ratio)
  local other_x, other_y = x, y
  if def.type == "distance" then
    other_x, other_y = given.other_x, given.other_y
    if other_x == nil and other_y == nil and other then
      other_x, other_y = other:position()
    end
    other_x, other_y = point(other_x, other_y, "other_", meter)
    local apart = math.sqrt((x - other_x) ^ 2 + (y - other_y) ^ 2) * meter
    def.length = options.length(given.length == nil and apart or given.length, meter)
  end
  local angle, other_angle
  def.x, def.y, angle = anchor_on(body, x, y)
  def.other_x, def.other_y, other_angle = anchor_on(other, other_x, other_y)
  if options.TAKES[def.type].axis then
    local cos, sin, axis_x, axis_y = math.cos(other_angle), math.sin(other_angle), options.axis(given.axis, def.type)
    def.axis_x, def.axis_y = cos * axis_x + sin * axis_y, cos * axis_y - sin * axis_x
  end
  return def, angle - other_angle
end

---@param world tileweld.World
---@param given any
---@return tileweld.Joint
function joints.add(world, given)
  given = options.copy(given)
  local meter, body = world._meter, bodies.check(world, given.body, "body")
  handles.driver(body, "body")
  local other, terrain = find_other(world, given.other)
  if body == other then
    check.fail("other: a joint needs two different bodies")
  elseif body._link and body._type == "static" then
    check.fail("body: give a static terrain as other")
  elseif body._type ~= "dynamic" and not (other and other._type == "dynamic") then
    check.fail('body: a joint needs a body with type = "dynamic"')
  end
  local joint = { body = body, other = given.other, data = given.data, _world = world, _body = body, _other = other }
  joint._def, joint._reference = definition(given, body, other)
  joint._lower, joint._upper = options.limits(given.type, given.lower, given.upper, meter)
  joint._speed, joint._force = options.motor(given.type, given.motor_speed, given.motor_force, meter)
  joint._force = joint._force or options.force(given.max_force, "max_force", meter)
  joint._break_force = options.force(given.break_force, "break_force", meter)
  local def, holds = joint._def, {}
  holds[1] = terrain and Hold.new(terrain, other, def.other_x, def.other_y, world)
  if terrain and not holds[1] and not other then
    check.fail(
      "other: the terrain has nothing solid at the anchor, %.14g, %.14g",
      def.other_x * meter,
      def.other_y * meter
    )
  end
  holds[#holds + 1] = body._link and Hold.new(body._link.terrain, body, def.x, def.y, world)
  joint._holds = holds
  joint._ends, joint._id, joint._installed, joint._waiting = { body, other }, handles.next_id(world), false, false
  joint._live = false -- until it is on every list, which takes memory
  setmetatable(joint, Joint)
  for _, joined in ipairs(joint._ends) do
    handles.driver(joined, "body") -- a finalizer may have run
    joined._joints = joined._joints or {}
    joined._joints[joint._id] = joint
    mass.invalidate(joined)
  end
  world._joints[joint._id], world._on_terrain[joint._id] = joint, holds[1] and joint
  linkage.renew(joint)
  joint._live = true
  return joint
end

---@param self tileweld.Joint
---@param option? string One that its type must take.
---@param what? string That option in words.
---@return number meter
local function live(self, option, what)
  check_joint(self)
  handles.driver(self, "joint")
  if option and not options.TAKES[self._def.type][option] then
    check.fail("a %s joint has no %s", self._def.type, what or option)
  end
  return self._world._meter
end

---@return tileweld.JointType
function Joint:type()
  check_joint(self)
  return self._def.type
end

---Where it holds `body`, and where it holds `other`, in the world. For a mouse joint the second is the target.
---@return number x
---@return number y
---@return number other_x
---@return number other_y
function Joint:anchors()
  local meter, def = live(self), self._def
  local x, y = linkage.place(self._body, def.x, def.y)
  local other_x, other_y = linkage.place(self._other, def.other_x, def.other_y)
  return x * meter, y * meter, other_x * meter, other_y * meter
end

---How far `body` has turned relative to `other` since they were joined.
---@return number radians Within half a turn of the middle of a hinge's limits, or of 0.
function Joint:angle()
  live(self)
  local _, _, angle = linkage.place(self._body, 0, 0)
  local _, _, other_angle = linkage.place(self._other, 0, 0)
  local least = (self._def.type == "revolute" and self._lower and (self._lower + self._upper) / 2 or 0) - math.pi
  return (angle - other_angle - self._reference - least) % (2 * math.pi) + least
end

---How far `body` has moved along the axis. For a joint without one, the distance between the anchors.
---@return number
function Joint:travel()
  local x, y, other_x, other_y = Joint.anchors(self)
  local def = self._def
  if not options.TAKES[def.type].axis then
    return math.sqrt((x - other_x) ^ 2 + (y - other_y) ^ 2)
  end
  local _, _, angle = linkage.place(self._other, 0, 0)
  local cos, sin = math.cos(angle), math.sin(angle)
  return (x - other_x) * (cos * def.axis_x - sin * def.axis_y) + (y - other_y) * (sin * def.axis_x + cos * def.axis_y)
end

---The force that it put on `body` in the last step.
---@return number fx
---@return number fy
function Joint:force()
  local meter = live(self)
  if not self._installed then
    return 0, 0
  end
  local x, y = self._world._driver:joint_force(self._id)
  return x * meter, y * meter
end

---@return number? speed Nil without a motor.
---@return number? force Nil if none was given.
function Joint:motor()
  local meter = live(self, "motor_speed", "motor")
  local _, speed_unit, force_unit = options.units(self._def.type, meter)
  return self._speed and self._speed * speed_unit, self._force and self._force * force_unit
end

---@param speed? number Nil, with no force, turns the motor off.
---@param force? number As before by default.
function Joint:set_motor(speed, force)
  local meter = live(self, "motor_speed", "motor")
  speed, force = options.motor(self._def.type, speed, force, meter)
  force = speed and (force or self._force)
  if speed ~= self._speed or force ~= self._force then
    self._speed, self._force = speed, force
    if self._installed then
      self._world._driver:set_motor(self._id, speed or 0, linkage.strength(self))
    end
    linkage.wake(self)
  end
end

---@return number? lower Nil without limits.
---@return number? upper
function Joint:limits()
  local meter = live(self, "lower", "limits")
  local unit = options.units(self._def.type, meter)
  return self._lower and self._lower * unit, self._upper and self._upper * unit
end

---@param lower? number Nil for both takes the limits away.
---@param upper? number
function Joint:set_limits(lower, upper)
  local meter = live(self, "lower", "limits")
  self._lower, self._upper = options.limits(self._def.type, lower, upper, meter)
  linkage.renew(self)
end

---@return number hertz 0 without a spring.
---@return number damping_ratio
function Joint:spring()
  live(self, "hertz", "spring")
  return self._def.hertz, self._def.damping_ratio
end

---@param hertz number
---@param damping_ratio? number As before by default.
function Joint:set_spring(hertz, damping_ratio)
  live(self, "hertz", "spring")
  if damping_ratio == nil and hertz ~= 0 then
    damping_ratio = self._def.damping_ratio
  end
  self._def.hertz, self._def.damping_ratio = options.spring(self._def, check.number(hertz, "hertz"), damping_ratio)
  linkage.renew(self)
end

---@return number
function Joint:length()
  return live(self, "length") * self._def.length
end

---@param length number
function Joint:set_length(length)
  local meter = live(self, "length")
  self._def.length = options.length(length, meter)
  linkage.renew(self)
end

---Where a mouse joint pulls its anchor to.
---@param x number
---@param y number
function Joint:set_target(x, y)
  x, y = point(x, y, "", live(self, "max_force", "target"))
  self._def.other_x, self._def.other_y = x, y
  if self._installed then
    self._world._driver:set_target(self._id, x, y)
  end
  linkage.wake(self)
end

---@return number?
function Joint:break_force()
  local meter = live(self)
  return self._break_force and self._break_force * meter
end

---@param force? number Nil for a joint that no force breaks.
function Joint:set_break_force(force)
  self._break_force = options.force(force, "break_force", live(self))
end

---@return boolean
function Joint:is_destroyed()
  check_joint(self)
  return not handles.is_live(self)
end

---Destroying twice is harmless.
function Joint:destroy()
  if not Joint.is_destroyed(self) and not self._world._lock:postpones(self) then
    linkage.remove(self)
  end
end

return joints
