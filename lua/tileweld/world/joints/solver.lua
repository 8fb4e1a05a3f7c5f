-- The engine's side of one joint. All of it can be made again from the joint's record.
local definition = require("tileweld.world.joints.definition")
local geometry = require("tileweld.world.joints.geometry")

---@class tileweld.JointSolver
---@field installed boolean Whether the engine has the joint.
---@field impulse_x number What it gave its body in the last step in which it was solved, in kilogram metres a second.
---@field impulse_y number
---@field dt number Of that step.
---@field private joint tileweld.Joint
---@field private motors table<tileweld.Body, integer> How many motors drive each body. All of a world's share it.
---@field private speed number As the engine's motor has it.
---@field private force number
---@field private drives boolean
local Solver = {}
Solver.__index = Solver

local CENTRED = 0.05 -- of a body's reach
local SAME = 1e-6 -- the share by which single precision can change an impulse

---@param joint tileweld.Joint
---@param motors table<tileweld.Body, integer>
---@return tileweld.JointSolver
function Solver.new(joint, motors)
  local self = { joint = joint, motors = motors, installed = false, drives = false }
  self.impulse_x, self.impulse_y, self.dt = 0, 0, 1
  return setmetatable(self, Solver)
end

---Engines would put a slowly driven body to sleep, which stops it.
---@private
---@param drives boolean
function Solver:set_drives(drives)
  if drives == self.drives then
    return
  end
  self.drives = drives
  for _, body in ipairs(self.joint._ends) do
    local count = (self.motors[body] or 0) + (drives and 1 or -1)
    self.motors[body] = count > 0 and count or nil
    if body._type == "dynamic" then
      body._world._driver:set_property(body._id, "can_sleep", count == 0)
    end
  end
end

---@param body tileweld.Body
---@param x number
---@param y number
---@return boolean
local function is_off_centre(body, x, y)
  return math.abs(x - body._centre_x) + math.abs(y - body._centre_y) > CENTRED * body._reach
end

---@param ground integer The engine's body that stands for the world.
function Solver:install(ground)
  local joint = self.joint
  local body, other, x, y, other_x, other_y = joint._body, joint._other, geometry.local_anchors(joint)
  if is_off_centre(body, x, y) then
    body:_restrain()
  end
  if other and (joint._record.axis or is_off_centre(other, other_x, other_y)) then
    other:_restrain()
  end
  joint._world._driver:add_joint(joint._id, body._id, other and other._id or ground, definition.of(joint))
  self.installed, self.impulse_x, self.impulse_y, self.speed, self.force = true, 0, 0, 0, 0
end

function Solver:take_out()
  if self.installed then
    self.installed = false
    self.joint._world._driver:remove_joint(self.joint._id)
    self:set_drives(false)
  end
end

---Tells the engine of all that can change while it has the joint.
---@param dt number Of the next step.
function Solver:steer(dt)
  local joint = self.joint
  local record, driver = joint._record, joint._world._driver
  if record.type == "mouse" then
    local _, _, x, y = geometry.local_anchors(joint)
    driver:set_target(joint._id, x, y)
  elseif record.type ~= "distance" and record.type ~= "weld" then
    local speed, force, drives = definition.motor(joint, dt)
    if speed ~= self.speed or force ~= self.force then -- LÖVE 11 wakes the bodies on every call
      self.speed, self.force = speed, force
      driver:set_motor(joint._id, speed, force)
    end
    self:set_drives(drives)
  end
end

---An engine can wake a joint too late in a step to solve it. It then still has the impulse of an earlier step.
---@param dt number Of the step that has just run.
---@return number newtons
function Solver:measure(dt)
  local x, y = self.joint._world._driver:joint_impulse(self.joint._id)
  local size = math.sqrt(x * x + y * y)
  local is_old = math.abs(x - self.impulse_x) + math.abs(y - self.impulse_y) <= SAME * size
  if not is_old and size < math.huge then
    self.impulse_x, self.impulse_y, self.dt = x, y, dt
  end
  return size / self.dt
end

return Solver
