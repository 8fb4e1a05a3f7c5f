-- The step of a controller that is seen from above. The body has no friction, so the engine slides it along walls.
local corners = require("tileweld.game.controller.corners")
local footing = require("tileweld.game.controller.footing")
local motion = require("tileweld.game.controller.motion")
local rotation = require("tileweld.base.rotation")

local top_down = {}

local abs, sqrt = math.abs, math.sqrt

local DIRECTIONS = { right = { 1, 0 }, left = { -1, 0 }, down = { 0, 1 }, up = { 0, -1 } }
local STRAIGHT = 0.3 -- Input with less than this share across an axis is meant to be along it.

---The velocity of a conveyor. A tile's runs along its `direction`, flipped as the tile is; a shape's turns with it.
---@param hit tileweld.Hit
---@param down integer
---@return number vx
---@return number vy
local function belt_of(hit, down)
  local speed, x, y = hit.shape and hit.shape:surface_speed() or hit.surface_speed or 0, 1, 0
  if speed == 0 then
    return 0, 0
  elseif hit.terrain then
    local direction, flip = DIRECTIONS[hit.properties and hit.properties.direction] or DIRECTIONS.right, hit.flip or ""
    x, y = direction[flip:find("d") and 2 or 1], direction[flip:find("d") and 1 or 2] * down
    x, y = flip:find("h") and -x or x, flip:find("v") and -y or y
  end
  return rotation.to_world(0, 0, hit.body:angle(), speed * x, speed * y)
end

---Takes in the floor, which is the sensors under the body's centre: those of terrain, and any that is a conveyor.
---@param self tileweld.Controller
---@return tileweld.Hit? floor The uppermost.
local function find_floor(self)
  local state, probe, tuning, floor = self._state, self._probe, self._tuning, nil
  state.carry_x, state.carry_y, state.grip = 0, 0, 1
  for _, hit in ipairs(probe:at(state.x, state.y)) do
    local vx, vy = belt_of(hit, probe.down)
    if hit.sensor and (hit.terrain or vx ~= 0 or vy ~= 0) then
      if hit.terrain and tuning.ride_platforms then
        local deck_x, deck_y = probe:velocity_of(hit, state.x, state.y)
        vx, vy = vx + deck_x, vy + deck_y * probe.down
      end
      if vx ~= 0 or vy ~= 0 then
        state.carry_x, state.carry_y = vx, vy
      end
      floor, state.grip = hit, math.min(state.grip, motion.grip(tuning, hit))
    end
  end
  return floor
end

---Turns a push straight at a corner into a slide round it.
---@param self tileweld.Controller
---@param x number The input, in the world.
---@param y number
---@param dt number
---@return number x
---@return number y
local function round_corner(self, x, y, dt)
  local push, along_x = math.max(abs(x), abs(y)), abs(x) > abs(y)
  if push == 0 or math.min(abs(x), abs(y)) > STRAIGHT * push then
    return x, y
  end
  local speed, side = push * self._tuning.run_speed, (along_x and x or y) > 0 and 1 or -1
  local shift = corners.shift(self, along_x and side or 0, along_x and 0 or side, speed * dt + 2 * self._probe.skin)
  if not shift or speed == 0 then
    return x, y
  end
  local aside = math.min(sqrt(self._tuning.acceleration * abs(shift)) / speed, sqrt(0.5))
  local forward = side * push * sqrt(1 - aside * aside)
  aside = aside * (shift > 0 and push or -push)
  return along_x and forward or aside, along_x and aside or forward
end

---@param self tileweld.Controller
---@param dt number
local function steer(self, dt)
  local state, tuning, body = self._state, self._tuning, self._entity.body
  local x, y = self._held.x, self._held.y * self._probe.down
  local length = sqrt(x * x + y * y)
  if length > 1 then
    x, y = x / length, y / length
  end
  if x ~= 0 then
    self.facing = x > 0 and 1 or -1
  end
  if tuning.corner_slip then
    x, y = round_corner(self, x, y, dt)
  end
  local vx, vy = body:velocity()
  x, y = x * tuning.run_speed + state.carry_x, y * tuning.run_speed + state.carry_y
  if x ~= vx or y ~= vy then
    body:set_velocity(motion.approach_vector(vx, vy, x, y, tuning.acceleration * state.grip * dt))
  end
end

---@param self tileweld.Controller Its input has been read.
---@param dt number
---@return boolean moved False if the body is disabled or not dynamic.
function top_down.step(self, dt)
  local state, body = self._state, self._entity.body
  if body:type() ~= "dynamic" or not body:enabled() then
    return false
  end
  state.x, state.y = body:position()
  local before, floor = self.ground, find_floor(self)
  self._shown.grounded, self._shown.ground = true, floor and footing.support_at(self, floor)
  if self.enabled then
    steer(self, dt)
  end
  if self._tuning.stand and floor and self.ground ~= before then
    self._level:emit("stand", self._entity, self.ground)
  end
  return true
end

return top_down
