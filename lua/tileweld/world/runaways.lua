-- The one rule for what runs away: a body that is found where it cannot be goes back, at rest, to the nearest place
-- where it can, and its joints start again from nothing. That place is the world's border, if it has crossed it, or
-- where it was last seen, if it is further from there than it could have gone.
--
-- Only joints throw bodies. Engines correct a joint by moving its bodies, with no bound, so joints that contradict each
-- other can throw one kilometres in a step, or overflow. So the ends of the joints that are awake are looked at after
-- every step, and other bodies just often enough to be stopped before the engine's own border.
local each = require("tileweld.base.each")
local geometry = require("tileweld.world.joints.geometry")
local handles = require("tileweld.world.handles")
local limits = require("tileweld.base.limits")

---@class tileweld.Runaways
---@field private world tileweld.World
---@field private seen table<tileweld.Body, [number, number, number]> The last sound pose of each, in the engine.
---@field private found table<tileweld.Body, [number, number, number]> Where those that have run away are to go.
---@field private overflowed boolean Whether one of those has no finite pose.
---@field private travel number How far a body can have gone since all were looked at.
local Runaways = {}
Runaways.__index = Runaways

local MOST_TRAVEL = 400 -- metres between two looks at every body
local STEP_TRAVEL = 2 -- what Box2D 2 allows in a step, however short
local SLACK = 100 -- metres
local MOST_TURN = 4 * limits.spin * limits.max_step

---@param world tileweld.World
---@return tileweld.Runaways
function Runaways.new(world)
  return setmetatable({ world = world, seen = {}, found = {}, overflowed = false, travel = 0 }, Runaways)
end

---Call it whenever a body is put somewhere.
---@param body tileweld.Body
---@param x number Of its frame in the engine.
---@param y number
---@param angle number
function Runaways:note(body, x, y, angle)
  local seen = self.seen[body] or { 0, 0, 0 }
  self.seen[body], seen[1], seen[2], seen[3] = seen, x, y, angle
end

---@param body tileweld.Body
function Runaways:forget(body)
  self.seen[body] = nil
end

---@private
---@param body tileweld.Body
---@param way number How far it can have gone.
function Runaways:check(body, way)
  if self.found[body] then
    return
  end
  local seen, x, y, angle = self.seen[body], self.world._driver:pose(body._id)
  local could_be = math.abs(x - seen[1]) + math.abs(y - seen[2]) < way and math.abs(angle - seen[3]) < MOST_TURN
  if not could_be then -- nor can NaN
    self.found[body], self.overflowed = seen, self.overflowed or (x + y + angle) * 0 ~= 0
  elseif math.max(math.abs(x), math.abs(y)) + body._reach > limits.extent and body._type ~= "static" then
    local most = limits.extent - body._reach - 1
    self.found[body] = { math.max(-most, math.min(x, most)), math.max(-most, math.min(y, most)), angle }
  else
    seen[1], seen[2], seen[3] = x, y, angle
  end
end

---@param joint tileweld.Joint One that was awake in the last step.
---@param dt number
---@param stretch number The widest gap that the engine had to close in that step.
function Runaways:check_ends(joint, dt, stretch)
  for _, body in ipairs(joint._ends) do
    self:check(body, SLACK + 4 * (limits.speed * dt + body._reach + stretch))
  end
end

---@private
---@param body tileweld.Body
---@param pose [number, number, number]
function Runaways:place(body, pose)
  local driver, id = self.world._driver, body._id
  local vx, vy, spin = driver:velocity(id)
  local goes_on = body._type == "kinematic" and pose == self.seen[body] and (vx + vy + spin) * 0 == 0
  self.world._joints:renew(body)
  driver:put_back(id, pose[1], pose[2], pose[3] % (2 * math.pi))
  self:note(body, driver:pose(id))
  if goes_on then -- a lift is not to blame for what hangs from it
    driver:set_velocity(id, vx, vy, spin)
  end
end

---Puts back those that have been found. Box2D 2 spreads an overflow to all that they touch, static bodies included.
---@param ground? integer The engine's body that stands for the world.
---@return boolean any
function Runaways:put_back(ground)
  if not next(self.found) then
    return false
  elseif self.overflowed and ground then
    for body in each(self.seen) do
      self:check(body, math.huge)
    end
    self.world._driver:put_back(ground, 0, 0, 0)
    self.world._driver:put_back_terrains()
  end
  local found, list = self.found, {}
  self.found, self.overflowed = {}, false
  for body in each(found) do
    list[#list + 1] = body
  end
  table.sort(list, handles.older)
  for _, body in ipairs(list) do
    self:place(body, found[body])
  end
  return true
end

---@param dt number
---@return number metres The most that a body can go in a step.
local function step_travel(dt)
  return math.max(limits.speed * dt, STEP_TRAVEL)
end

---@param dt number
---@return boolean is_due Whether this step ends with a look at everything.
function Runaways:is_due(dt)
  return self.travel + step_travel(dt) >= MOST_TRAVEL
end

---@param dt number
---@return boolean moved Whether it has moved a body.
function Runaways:after_step(dt)
  self.travel = self.travel + step_travel(dt)
  if self.travel < MOST_TRAVEL then
    return false
  end
  self.travel = 0
  for _, body in each(self.world._moving) do
    self:check(body, math.huge)
  end
  return self:put_back()
end

---Whether a joint's anchors are so far apart that it must break: closing the gap would throw its bodies every time.
---@param joint tileweld.Joint
---@return boolean
function Runaways.is_torn(joint)
  return joint._record.type ~= "mouse" and geometry.gap(joint) > limits.joint_stretch
end

---Whether a joint must start again from nothing, before it throws its bodies. Engines start each step from the last
---one's forces, which grow without bound in a joint that cannot be satisfied.
---@param joint tileweld.Joint
---@param force number
---@return boolean
function Runaways.is_overloaded(joint, force)
  local heavier = math.max(joint._body._mass, joint._other and joint._other._mass or 0)
  return force ~= force or force > heavier * limits.acceleration
end

return Runaways
