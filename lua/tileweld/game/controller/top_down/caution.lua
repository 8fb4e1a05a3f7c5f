-- Keeps a top-down body out of what it avoids. A path only just clears that, and a body cannot turn at once. So near
-- danger it slows or swerves as much as it takes to be able to stop in time.
local motion = require("tileweld.game.controller.motion")
local rotation = require("tileweld.base.rotation")

---@class tileweld.Caution
---@field package controller tileweld.Controller
---@field package chart tileweld.Chart
---@field package side integer To which it last swerved.
---@field package look? { x: number, y: number, speed: number, version: table, found: boolean }
local Caution = {}
Caution.__index = Caution

local abs, max, min, sqrt = math.abs, math.max, math.min, math.sqrt

-- In metres.
local MARGIN = 0.02 -- What the engines keep between two shapes.
local STRETCH, FURTHEST = 0.5, 20 -- One look serves for a stretch of the way, and goes no further than this.

local BRAKING = 0.8 -- The part of its acceleration that it counts on.
local DRIFT = 0.4 -- The furthest that a wall can turn it aside while it brakes, as a part of the way.
local SWERVES = { 0, 0, 0.4, -0.4, 0.8, -0.8, 1.2, -1.2, 1.7, -1.7 } -- Radians. All but the first are slower.

---@param controller tileweld.Controller
---@param chart tileweld.Chart
---@return tileweld.Caution
function Caution.new(controller, chart)
  return setmetatable({ controller = controller, chart = chart, side = 1 }, Caution)
end

---Whether there is ice, or something to avoid, within reach of a stop.
---@param x number
---@param y number
---@param speed number
---@return boolean
function Caution:is_needed(x, y, speed)
  local look, version, probe, tuning = self.look, self.chart:version(), self.controller._probe, self.controller._tuning
  local stretch = STRETCH * probe.meter
  local is_near = look and abs(x - look.x) <= stretch and abs(y - look.y) <= stretch
  if look and is_near and (look.found or (look.version == version and speed <= look.speed)) then
    return look.found
  end
  speed = 1.1 * max(speed, tuning.run_speed)
  local reach = speed * (2 * self.controller._level.game.step + speed / max(tuning.acceleration, 1e-9))
  local found = false
  for _, hit in ipairs(probe:touched(x, y, 0, 0, min(reach, FURTHEST * probe.meter) + stretch)) do
    found = found or self.chart:avoids(hit) or (hit.sensor == true and motion.grip(tuning, hit) < 1)
  end
  self.look = { x = x, y = y, speed = speed, version = version, found = found }
  return found
end

---Whether the body keeps `margin` from all that it avoids on a straight move. This tries the box around the move, which
---is too large on a diagonal, and then each half.
---@param x number
---@param y number
---@param dx number
---@param dy number
---@param margin number
---@return boolean
function Caution:is_safe(x, y, dx, dy, margin)
  local probe = self.controller._probe
  for _, hit in ipairs(probe:touched(x, y, dx, dy, margin)) do
    if self.chart:avoids(hit) then
      return min(abs(dx), abs(dy)) > MARGIN * probe.meter
        and self:is_safe(x, y, dx / 2, dy / 2, margin)
        and self:is_safe(x + dx / 2, y + dy / 2, dx / 2, dy / 2, margin)
    end
  end
  return true
end

---The velocity nearest to the wanted one after which the body could still stop, also on ice that lies ahead.
---@param x number
---@param y number
---@param vx number
---@param vy number
---@param wanted_x number
---@param wanted_y number
---@return number wanted_x
---@return number wanted_y
function Caution:allow(x, y, vx, vy, wanted_x, wanted_y)
  local controller, speed = self.controller, sqrt(vx * vx + vy * vy)
  local probe, tuning, dt = controller._probe, controller._tuning, controller._level.game.step
  local grip, margin = controller._state.grip, MARGIN * probe.meter
  local change = tuning.acceleration * grip * dt
  if change == 0 or not self:is_needed(x, y, speed) then
    return wanted_x, wanted_y
  elseif not self:is_safe(x, y, 0, 0, margin) then -- It has been pushed too near, or right in.
    margin = 0
    if not self:is_safe(x, y, 0, 0, 0) then
      return wanted_x, wanted_y
    end
  end
  local longest = FURTHEST * probe.meter / max(speed, change) -- In seconds.
  local ahead = min((2 + speed / change) * dt, longest)
  for _, hit in ipairs(probe:touched(x, y, vx * ahead, vy * ahead, 0)) do
    grip = hit.sensor and min(grip, motion.grip(tuning, hit)) or grip
  end
  local slower = min(max(speed - change / 2, change) / max(sqrt(wanted_x ^ 2 + wanted_y ^ 2), 1e-9), 1)
  for index, angle in ipairs(SWERVES) do
    local scale = index > 1 and slower or 1
    local to_x, to_y = rotation.to_world(0, 0, angle * self.side, wanted_x * scale, wanted_y * scale)
    local next_x, next_y = motion.approach_vector(vx, vy, to_x, to_y, change)
    local next_speed = sqrt(next_x * next_x + next_y * next_y)
    local braking = min(max(next_speed - change, 0) / max(2 * BRAKING * tuning.acceleration * grip, 1e-9), longest)
    if self:is_safe(x, y, next_x * (dt + braking), next_y * (dt + braking), margin + DRIFT * next_speed * braking) then
      self.side = angle < 0 and -self.side or self.side
      return to_x, to_y
    end
  end
  return 0, 0
end

return Caution
