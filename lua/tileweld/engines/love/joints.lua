-- The driver's joints on love.physics. LÖVE takes anchors in the world, and lacks two things that are made up here:
-- limits on a wheel joint, and in LÖVE 12 a distance joint that can stretch.
local each = require("tileweld.base.each")
local versions = require("tileweld.engines.love.versions")

local physics = love.physics

---@class tileweld.love.Joint
---@field id integer
---@field slot integer Its place in the list of all.
---@field awake boolean After the last step, or new.
---@field def tileweld.DriverJoint
---@field body table
---@field other table
---@field first table An end that is not static.
---@field second? table The other end, if that can be awake without the first.
---@field [integer] table LÖVE's joints, the main one first.
---@field pull? [number, number] The last impulse of a spring that is worked by `pull`.

---@class tileweld.love.Driver
local Driver = {}

local MASS_FREE_SPRINGS = love.getVersion() < 12
local LEAST_STIFFNESS = 1e-6 -- N/m. LÖVE 12 refuses a mouse joint with much less.
local LEAST_DAMPING = 1e-6 -- kg/s. LÖVE 11 aborts on a mouse joint with a tenth of that.

---@param joint table
---@param def tileweld.DriverJoint
local function set_spring(joint, def)
  if not MASS_FREE_SPRINGS then
    joint:setStiffness(def.type == "mouse" and math.max(def.stiffness, LEAST_STIFFNESS) or def.stiffness)
    joint:setDamping(def.damping)
  elseif def.type == "wheel" then
    joint:setSpringFrequency(def.hertz)
    joint:setSpringDampingRatio(def.damping_ratio)
  else
    joint:setFrequency(def.hertz)
    joint:setDampingRatio(def.damping_ratio)
  end
end

---@param record tileweld.love.Joint
---@param scale number
---@return number other_x, number other_y, number x, number y
local function anchors(record, scale)
  local def = record.def
  local x, y = record.other:getWorldPoint(def.other_x * scale, def.other_y * scale)
  return x, y, record.body:getWorldPoint(def.x * scale, def.y * scale)
end

---A rope from a point of `other`, in the world, to the joint's anchor on `body`.
---@param record tileweld.love.Joint
---@param x number
---@param y number
---@param length number
---@param scale number
local function add_rope(record, x, y, length, scale)
  local _, _, body_x, body_y = anchors(record, scale)
  record[#record + 1] =
    physics.newRopeJoint(record.other, record.body, x, y, body_x, body_y, length, record.def.collide)
end

---LÖVE 12 fixes a rod's length as it makes it, so the body is put at that distance meanwhile.
---@param record tileweld.love.Joint
---@param scale number
local function add_distance(record, scale)
  local def, body = record.def, record.body
  local other_x, other_y, x, y = anchors(record, scale)
  if def.rope or def.hertz > 0 and not MASS_FREE_SPRINGS then
    record.pull = not def.rope and { 0, 0 } or nil
    return add_rope(record, other_x, other_y, (def.rope and def.length or 1e6) * scale, scale)
  end
  local body_x, body_y = body:getPosition()
  if not MASS_FREE_SPRINGS then
    body:setPosition(body_x + other_x + def.length * scale - x, body_y + other_y - y)
    other_x, other_y, x, y = anchors(record, scale)
  end
  record[1] = physics.newDistanceJoint(record.other, body, other_x, other_y, x, y, def.collide)
  body:setPosition(body_x, body_y)
  record[1]:setLength(def.length * scale)
  set_spring(record[1], def)
end

---A wheel stays on its axis, so a rope along it from either side is a limit.
---@param record tileweld.love.Joint
---@param scale number
local function add_wheel(record, scale)
  local def = record.def
  local other_x, other_y, x, y = anchors(record, scale)
  local axis_x, axis_y = record.other:getWorldVector(def.axis_x, def.axis_y)
  record[1] = physics.newWheelJoint(record.other, record.body, other_x, other_y, x, y, axis_x, axis_y, def.collide)
  set_spring(record[1], def)
  if def.limited then
    for _, at in ipairs({ (def.lower - 1) * scale, (def.upper + 1) * scale }) do
      add_rope(record, other_x + axis_x * at, other_y + axis_y * at, (def.upper - def.lower + 1) * scale, scale)
    end
  end
end

function Driver:set_motor(id, speed, force)
  local record = self.joints[id]
  local joint, scale = record[1], physics.getMeter()
  joint:setMotorEnabled(force > 0)
  if record.def.type == "prismatic" then
    joint:setMotorSpeed(speed * scale)
    joint:setMaxMotorForce(force * scale)
  else
    joint:setMotorSpeed(speed)
    joint:setMaxMotorTorque(force * scale * scale)
  end
end

function Driver:set_target(id, x, y)
  self.joints[id][1]:setTarget(x * physics.getMeter(), y * physics.getMeter())
end

function Driver:add_joint(id, body_id, other_id, def)
  local body, other = self.bodies[body_id].body, self.bodies[other_id].body
  local record = { id = id, slot = #self.joint_list + 1, awake = true, def = def, body = body, other = other }
  local kind, scale = def.type, physics.getMeter()
  local other_x, other_y, x, y = anchors(record, scale)
  -- Box2D 2 counts whole turns.
  local turns = math.floor((body:getAngle() - other:getAngle() - def.reference) / (2 * math.pi) + 0.5)
  local reference = def.reference + 2 * math.pi * turns
  if kind == "distance" then
    add_distance(record, scale)
  elseif kind == "wheel" then
    add_wheel(record, scale)
  elseif kind == "revolute" then
    record[1] = physics.newRevoluteJoint(other, body, other_x, other_y, x, y, def.collide, reference)
  elseif kind == "prismatic" then
    local axis_x, axis_y = other:getWorldVector(def.axis_x, def.axis_y)
    record[1] = physics.newPrismaticJoint(other, body, other_x, other_y, x, y, axis_x, axis_y, def.collide, reference)
  elseif kind == "weld" then
    record[1] = physics.newWeldJoint(other, body, other_x, other_y, x, y, def.collide, reference)
    set_spring(record[1], def)
  else
    record[1] = physics.newMouseJoint(body, x, y)
    record[1]:setTarget(other_x, other_y)
    record[1]:setMaxForce(def.max_force * scale)
    set_spring(record[1], def)
    if MASS_FREE_SPRINGS and def.damping < LEAST_DAMPING then
      record[1]:setDampingRatio(LEAST_DAMPING / (4 * math.pi * def.hertz * body:getMass()))
    end
  end
  if kind == "revolute" or kind == "prismatic" then
    local unit = kind == "prismatic" and scale or 1
    record[1]:setLimits(def.lower * unit, def.upper * unit)
    record[1]:setLimitsEnabled(def.limited)
  end
  record.first = body:getType() == "static" and other or body
  record.second = record.first ~= other and other:getType() ~= "static" and other or nil
  self.joints[id], self.joint_list[record.slot], self.springs = record, record, self.springs + (record.pull and 1 or 0)
end

function Driver:remove_joint(id)
  local record, all = self.joints[id], self.joint_list
  all[record.slot], all[#all].slot = all[#all], record.slot
  all[#all], self.joints[id], self.springs = nil, nil, self.springs - (record.pull and 1 or 0)
  for _, part in ipairs(record) do
    part:destroy()
  end
  -- Box2D 2 looks for the contacts that a joint has kept away only once a fixture moves or is filtered again.
  for _, fixture in ipairs(versions.fixtures(record.body)) do
    fixture:setFilterData(fixture:getFilterData())
  end
end

---@param record tileweld.love.Joint
---@return boolean
local function is_awake(record)
  return record.first:isAwake() or record.second ~= nil and record.second:isAwake()
end

function Driver:awake_joints(list)
  local all, count = self.joint_list, 0
  for i = 1, #all do
    local record = all[i]
    local awake = is_awake(record)
    if awake or record.awake then
      count = count + 1
      list[count], record.awake = record.id, awake
    end
  end
  list[count + 1] = nil
end

---A body's velocity at a point along a line, once this step's gravity has acted.
---@param body table
---@param dt number
---@return number
local function speed_along(body, dt, x, y, along_x, along_y)
  local vx, vy = body:getLinearVelocityFromWorldPoint(x, y)
  local gravity_x, gravity_y = body:getWorld():getGravity()
  local fall = body:getType() == "dynamic" and body:getGravityScale() * dt or 0
  return (vx + gravity_x * fall) * along_x + (vy + gravity_y * fall) * along_y
end

---Works a spring for one step, by the same implicit rule as Box2D's own.
---@param record tileweld.love.Joint
---@param dt number
local function pull(record, dt)
  local def, body, other, scale = record.def, record.body, record.other, physics.getMeter()
  local other_x, other_y, x, y = anchors(record, scale)
  local length = math.sqrt((x - other_x) ^ 2 + (y - other_y) ^ 2)
  if length < 1e-6 * scale then
    return
  end
  local along_x, along_y = (x - other_x) / length, (y - other_y) / length
  local speed = speed_along(body, dt, x, y, along_x, along_y)
    - speed_along(other, dt, other_x, other_y, along_x, along_y)
  local resistance, mass = def.damping + dt * def.stiffness, def.stiffness / (2 * math.pi * def.hertz) ^ 2
  local force = -(def.stiffness * (length - def.length * scale) + resistance * speed) / (1 + dt * resistance / mass)
  record.pull[1], record.pull[2] = force * along_x * dt, force * along_y * dt
  body:applyForce(force * along_x, force * along_y, x, y, false)
  other:applyForce(-force * along_x, -force * along_y, other_x, other_y, false)
end

---@param dt number
function Driver:pull_springs(dt)
  if self.springs > 0 then
    for _, record in ipairs(self.joint_list) do
      if record.pull and is_awake(record) then
        pull(record, dt)
      end
    end
  end
end

function Driver:joint_impulse(id)
  local record, scale = self.joints[id], physics.getMeter()
  local x, y = record.pull and record.pull[1] or 0, record.pull and record.pull[2] or 0
  for _, joint in ipairs(record) do
    local part_x, part_y = joint:getReactionForce(1)
    x, y = x + part_x, y + part_y
  end
  return x / scale, y / scale
end

---Puts a body that joints have thrown at rest. Only a change of type clears a static body's velocity. Making it
---inactive drops its contacts, with their impulses.
---@param body table
---@param x number
---@param y number
---@param angle number
local function put_back(body, x, y, angle)
  body:setActive(false)
  body:setTransform(x, y, angle)
  if body:getType() == "static" then
    body:setType("kinematic")
    body:setType("static")
  end
  body:setLinearVelocity(0, 0)
  body:setAngularVelocity(0)
  body:setActive(true)
  body:setAwake(true)
end

function Driver.watch_forces() end

function Driver:put_back(id, x, y, angle)
  put_back(self.bodies[id].body, x * physics.getMeter(), y * physics.getMeter(), angle)
  self:set_pose(id, x, y, angle)
end

function Driver:put_back_terrains()
  local scale = physics.getMeter() / self.meter
  for _, pieces in each(self.terrains) do
    for _, chunk in each(pieces.chunks) do
      local body = chunk.body ~= pieces.body and chunk.body
      if body and (body:getX() + body:getY() + body:getAngle()) * 0 ~= 0 then
        put_back(body, chunk.x * scale, chunk.y * scale, 0)
      end
    end
  end
end

return Driver
