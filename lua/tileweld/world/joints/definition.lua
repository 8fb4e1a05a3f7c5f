-- What an engine is told of a joint: its record in metres, for the masses and poses that its bodies have now.
local geometry = require("tileweld.world.joints.geometry")
local handles = require("tileweld.world.handles")
local limits = require("tileweld.base.limits")
local options = require("tileweld.world.joints.options")
local rotation = require("tileweld.base.rotation")

local definition = {}

local STRONG = 1000 -- m/s^2, for a motor or a mouse joint with no force of its own
local AT_LIMIT = 1e-3 -- metres or radians
local RETURN = 0.2 -- the share of the way back to its limit that a motor makes in a step
local NO_AXIS = { 0, 1 }

---How readily a body gives way at a point of the world: to a push along a line, and to a torque.
---@param body? tileweld.Body
---@param x number
---@param y number
---@param along_x number
---@param along_y number
---@return number linear
---@return number angular
local function give(body, x, y, along_x, along_y)
  if not body or body._type ~= "dynamic" then
    return 0, 0
  end
  local turn = body._inertia > 0 and 1 / body._inertia or 0
  local centre_x, centre_y = handles.place(body, body._centre_x, body._centre_y)
  return 1 / body._mass + turn * ((x - centre_x) * along_y - (y - centre_y) * along_x) ^ 2, turn
end

---The mass that a joint's spring moves. With it, engines that want a stiffness get the same frequency.
---@param joint tileweld.Joint
---@return number
local function sprung_mass(joint)
  local record, along_x, along_y = joint._record, 0, 0
  local x, y, other_x, other_y, _, other_angle = geometry.anchors(joint)
  if record.axis then
    along_x, along_y = rotation.to_world(0, 0, other_angle, record.axis[1], record.axis[2])
  elseif record.length then
    local length = math.max(geometry.gap(joint), 1e-6)
    along_x, along_y = (x - other_x) / length, (y - other_y) / length
  end
  local linear, angular = give(joint._body, x, y, along_x, along_y)
  local other_linear, other_angular = give(joint._other, other_x, other_y, along_x, along_y)
  local total = record.type == "weld" and angular + other_angular or linear + other_linear
  return total > 0 and 1 / total or 0
end

---The force of a joint's motor, or of a mouse joint. A torque on those that turn.
---@param joint tileweld.Joint
---@return number
local function strength(joint)
  local record, meter, load = joint._record, joint._world._meter, 0
  if not record.motor_speed and record.type ~= "mouse" then
    return 0
  end
  for _, body in ipairs(joint._ends) do
    load = math.max(load, body._mass * math.max(1, body._reach))
  end
  local _, _, unit = options.units(record.type, meter)
  local given = record.max_force and record.max_force / meter or record.motor_force and record.motor_force / unit
  return math.min(given or STRONG * load, limits.acceleration * load, limits.joint_force)
end

---What a motor is to do in the next step. It stops at a limit by itself: one that pushes against the limit builds up
---forces that take Box2D 2 seconds to undo, and gets past it on 3.1.
---@param joint tileweld.Joint
---@param dt number
---@return number speed
---@return number force
---@return boolean drives Whether it has further to go.
function definition.motor(joint, dt)
  local record, force = joint._record, strength(joint)
  local unit, speed_unit = options.units(record.type, joint._world._meter)
  local speed = (record.motor_speed or 0) / speed_unit
  if record.lower and record.type ~= "wheel" then
    local at = record.type == "revolute" and geometry.angle(joint) or geometry.travel(joint)
    local ahead, behind = record.upper / unit - at, at - record.lower / unit
    local most = (ahead > AT_LIMIT and ahead or RETURN * math.min(0, ahead + AT_LIMIT)) / dt
    local least = -(behind > AT_LIMIT and behind or RETURN * math.min(0, behind + AT_LIMIT)) / dt
    speed = math.max(least, math.min(speed, most))
    speed = math.max(-limits.speed, math.min(speed, limits.speed))
  end
  return speed, force, force > 0 and speed * (record.motor_speed or 0) > 0
end

---Its motor stands still until it is given `definition.motor`.
---@param joint tileweld.Joint
---@return tileweld.DriverJoint
function definition.of(joint)
  local record, meter = joint._record, joint._world._meter
  local axis, hertz, ratio = record.axis or NO_AXIS, record.hertz or 0, record.damping_ratio or 0
  local mass, rate = hertz > 0 and sprung_mass(joint) or 0, 2 * math.pi * hertz
  -- A hinge's limits are centred on its reference, since Box2D 3.1 measures angles within half a turn of that.
  local middle, unit = geometry.middle_angle(record), options.units(record.type, meter)
  local def = {
    type = record.type,
    axis_x = axis[1],
    axis_y = axis[2],
    reference = (record.angle + middle + math.pi) % (2 * math.pi) - math.pi,
    length = (record.length or meter) / meter,
    rope = record.rope == true,
    limited = record.lower ~= nil,
    lower = (record.lower or 0) / unit - middle,
    upper = (record.upper or 0) / unit - middle,
    max_force = strength(joint),
    hertz = hertz,
    damping_ratio = ratio,
    stiffness = mass * rate * rate,
    damping = 2 * mass * ratio * rate,
    collide = record.collide == true,
  }
  def.x, def.y, def.other_x, def.other_y = geometry.local_anchors(joint)
  return def
end

return definition
