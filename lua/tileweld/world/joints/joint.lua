-- Joints, as the game sees them.
local check = require("tileweld.base.check")
local geometry = require("tileweld.world.joints.geometry")
local handles = require("tileweld.world.handles")
local making = require("tileweld.world.joints.making")
local options = require("tileweld.world.joints.options")

---@class tileweld.Joint
---@field body tileweld.Body
---@field other? tileweld.Body|tileweld.Terrain As it was given, or the piece that has taken its place.
---@field data any The game's own.
---@field _world tileweld.World
---@field _id integer
---@field _live boolean
---@field _record tileweld.JointRecord
---@field _body tileweld.Body
---@field _other? tileweld.Body Nil where it holds on to the world or to static terrain.
---@field _ends tileweld.Body[] Those two.
---@field _on_terrain { body?: tileweld.TerrainAnchor, other?: tileweld.TerrainAnchor }
---@field _solver tileweld.JointSolver
local Joint = {}
local check_joint = handles.class(Joint, "Joint")

---@param self tileweld.Joint
---@param option? string One that its type must take.
---@param what? string That option in words.
---@return tileweld.JointRecord
---@return number meter
local function live(self, option, what)
  check_joint(self)
  handles.driver(self, "joint")
  if option and not options.TAKES[self._record.type][option] then
    check.fail("a %s joint has no %s", self._record.type, what or option)
  end
  return self._record, self._world._meter
end

---Passes a change on to the world's joints.
---@param self tileweld.Joint
---@param method "touch"|"remake"|"set"|"remove"
---@param ... any
local function pass_on(self, method, ...)
  local joints = self._world._joints
  live(self) -- checking the arguments may have run code of the game's
  self._world._lock:hold(joints[method], joints, self, ...)
end

---@return tileweld.JointType
function Joint:type()
  check_joint(self)
  return self._record.type
end

---A plain copy of all that has been set on it, for `restore` and for the option `record` of `world:joint`.
---@return tileweld.JointRecord
function Joint:record()
  return (options.record(live(self)))
end

---@param given tileweld.JointRecord Of a joint of the same type.
function Joint:restore(given)
  local present, meter = live(self)
  local record, other = options.record(given, meter), self._on_terrain.other
  if record.type ~= present.type then
    check.fail("record: it is of a %s joint, and this is a %s joint", record.type, present.type)
  end
  local on_terrain = making.terrain_anchors(record, self._body, self._other, other and other.terrain)
  pass_on(self, "set", record, self._body, self._other, on_terrain)
end

---Where it holds `body`, and where it holds `other`, in the world. For a mouse joint the second is the target.
---@return number x
---@return number y
---@return number other_x
---@return number other_y
function Joint:anchors()
  local _, meter = live(self)
  local x, y, other_x, other_y = geometry.anchors(self)
  return x * meter, y * meter, other_x * meter, other_y * meter
end

---How far `body` has turned relative to `other` since they were joined.
---@return number radians Within half a turn of the middle of a hinge's limits, or of 0.
function Joint:angle()
  live(self)
  return geometry.angle(self)
end

---How far `body` has moved along the axis. For a joint without one, the distance between the anchors.
---@return number
function Joint:travel()
  local _, meter = live(self)
  return geometry.travel(self) * meter
end

---The force that it put on `body` in the last step.
---@return number fx
---@return number fy
function Joint:force()
  local _, meter = live(self)
  local solver = self._solver
  return solver.impulse_x / solver.dt * meter, solver.impulse_y / solver.dt * meter
end

---@return number? speed Nil without a motor.
---@return number? force Nil if none was given.
function Joint:motor()
  local record = live(self, "motor_speed", "motor")
  return record.motor_speed, record.motor_force
end

---@param speed? number Nil, with no force, turns the motor off.
---@param force? number As before by default.
function Joint:set_motor(speed, force)
  local record, meter = live(self, "motor_speed", "motor")
  speed, force = options.motor(record.type, speed, force, meter)
  force = speed and (force or record.motor_force)
  if speed ~= record.motor_speed or force ~= record.motor_force then
    record.motor_speed, record.motor_force = speed, force
    pass_on(self, "touch")
  end
end

---@return number? lower Nil without limits.
---@return number? upper
function Joint:limits()
  local record = live(self, "lower", "limits")
  return record.lower, record.upper
end

---@param lower? number Nil for both takes the limits away.
---@param upper? number
function Joint:set_limits(lower, upper)
  local record, meter = live(self, "lower", "limits")
  record.lower, record.upper = options.limits(record.type, lower, upper, meter)
  pass_on(self, "remake")
end

---@return number hertz 0 without a spring.
---@return number damping_ratio
function Joint:spring()
  local record = live(self, "hertz", "spring")
  return record.hertz, record.damping_ratio
end

---@param hertz number
---@param damping_ratio? number As before by default.
function Joint:set_spring(hertz, damping_ratio)
  local record = live(self, "hertz", "spring")
  if damping_ratio == nil and hertz ~= 0 then
    damping_ratio = record.damping_ratio
  end
  record.hertz, record.damping_ratio = options.spring(record, check.number(hertz, "hertz"), damping_ratio)
  pass_on(self, "remake")
end

---@return number
function Joint:length()
  return live(self, "length").length
end

---@param length number
function Joint:set_length(length)
  local record, meter = live(self, "length")
  record.length = options.length(length, meter)
  pass_on(self, "remake")
end

---Where a mouse joint pulls its anchor to.
---@param x number
---@param y number
function Joint:set_target(x, y)
  local record, meter = live(self, "max_force", "target")
  record.other_x, record.other_y = options.point(x, y, "", meter)
  pass_on(self, "touch")
end

---@return number?
function Joint:break_force()
  return live(self).break_force
end

---@param force? number Nil for a joint that no force breaks.
function Joint:set_break_force(force)
  local record, meter = live(self)
  record.break_force = options.force(force, "break_force", meter)
  pass_on(self, "touch")
end

---@return boolean
function Joint:is_destroyed()
  check_joint(self)
  return not handles.is_live(self)
end

---Destroying twice is harmless.
function Joint:destroy()
  if not Joint.is_destroyed(self) and not self._world._lock:postpones(self) then
    pass_on(self, "remove")
  end
end

return Joint
