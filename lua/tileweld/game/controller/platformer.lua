-- The platformer's step. It sets the velocity of a frictionless dynamic box, so the box still pushes, is pushed and
-- reports contacts like any other body. In this file y points the way that gravity does.
local corners = require("tileweld.game.controller.corners")
local footing = require("tileweld.game.controller.footing")
local ladder = require("tileweld.game.controller.ladder")
local motion = require("tileweld.game.controller.motion")
local step_up = require("tileweld.game.controller.ledge")

local platformer = {}

local abs = math.abs

local DROP_TIME = 0.15
local COAST_TIME = 0.25 -- Shorter than it takes a body to fall asleep.
local LEAVING_SPEED = 0.5 -- Metres a second away from the ground.
local KICK_SPEED = 0.5 -- Gained sideways in one step.
local HEAD_ROOM = 0.5 -- Metres: what a slab falls in a step, at 30 m/s.
local SAME_SPEED = 1e-4

---@param self tileweld.Controller
local function read_gravity(self)
  local probe, _, gravity = self._probe, self._level.world:gravity()
  local down = gravity > 0 and 1 or gravity < 0 and -1 or probe.down
  self._pull, probe.down, probe.senses.down = gravity * down * self._tuning.gravity_scale, down, down
end

---@param self tileweld.Controller
function platformer.tune(self)
  local probe, slope = self._probe, self._tuning.max_slope
  probe.senses.max_slope, probe.flattest, probe.steepest = slope, math.cos(slope) - 1e-6, math.tan(slope)
  read_gravity(self)
end

---The velocity of the ground under the box, a conveyor's included.
---@param self tileweld.Controller
---@param ground tileweld.Sensed
---@return number vx
---@return number vy
local function carry_of(self, ground)
  local probe, state, vx, vy = self._probe, self._state, 0, 0
  if self._tuning.ride_platforms then
    vx, vy = probe:velocity_of(ground, state.x, state.y + (probe.half_height + ground.gap) * probe.down)
  end
  local belt = ground.shape and ground.shape:surface_speed() or ground.surface_speed
  if belt then
    return vx - belt * ground.normal[2] * probe.down, vy + belt * ground.normal[1]
  end
  return vx, vy
end

---Whether the last step's fall was stopped, as by a wedge that is too steep to stand on, or by the very edge of a
---ledge. Ground that has gone since then does not count.
---@param self tileweld.Controller
---@param from_x number Where that step began.
---@param from_y number
---@param dt number
---@return boolean
local function has_stopped(self, from_x, from_y, dt)
  local state, probe = self._state, self._probe
  local free_fall = state.terminal and math.min(self._pull * dt, state.set_vy) or self._pull * dt
  if state.set_vy <= -free_fall / 4 or abs(state.y - from_y) / dt >= free_fall / 4 then
    return false
  end
  return not state.on_ground or probe:strip(from_x, from_y, 2 * probe.half_width, 0, probe.skin)[1] ~= nil
end

---Takes in the ground, and works out the speed over it. Once on it, the box stays until it jumps, is thrown or runs
---out of ground.
---@param self tileweld.Controller
---@param reach number
---@param vx number
---@param vy number
---@return tileweld.Sensed?
local function find_ground(self, reach, vx, vy)
  local state, probe, follows = self._state, self._probe, self._tuning.follow_slopes
  local clinging = state.on_ground and follows and vy >= (state.seen_vy or vy)
  local ground = probe:standable(probe.senses.ground, clinging and reach or probe.skin)
  local carry_x, carry_y, on_slope = state.carry_x, state.carry_y, false
  if ground then
    local nx, ground_vx, ground_vy = ground.normal[1], carry_of(self, ground)
    local away = (vx - ground_vx) * nx + (vy - ground_vy) * ground.normal[2] * probe.down
    if clinging or away <= LEAVING_SPEED * probe.meter then
      carry_x, carry_y, on_slope = ground_vx, ground_vy, nx > motion.FLAT or nx < -motion.FLAT
    else
      ground = nil
    end
  end
  if follows and (on_slope or (state.on_ground and state.on_slope)) and vx == state.seen_vx then
    vx = state.speed + state.carry_x -- A slope deflects the box. That must not count as a change of pace.
  end
  state.speed = vx - (state.on_ground and state.carry_x or carry_x)
  state.carry_x, state.carry_y, state.on_slope = carry_x, carry_y, on_slope
  return ground
end

---@param self tileweld.Controller
---@param ground? tileweld.Sensed
---@param dt number
local function steer(self, ground, dt)
  local state, tuning = self._state, self._tuning
  if not ground and self.wall ~= 0 then
    state.speed, state.carry_x = state.speed + state.carry_x, 0
  end
  local target = self._held.x * tuning.run_speed
  if state.no_steering <= 0 and state.speed ~= target then
    local rate = self.grounded and tuning.acceleration or tuning.air_acceleration
    state.speed = motion.approach(state.speed, target, rate * (ground and motion.grip(tuning, ground) or 1) * dt)
  end
end

---Acts on a press of jump.
---@param self tileweld.Controller
---@param ground? tileweld.Sensed
---@return number? vy The new vertical velocity, if it jumped.
local function jump(self, ground)
  local state, tuning = self._state, self._tuning
  if self._held.down and tuning.drop_through and ground and ground.one_way then
    self._entity.body:drop_through()
    state.dropping, state.buffer, state.coyote, self._shown.grounded = DROP_TIME, 0, 0, false
    return nil
  end
  local vy = -motion.jump_speed(tuning, self._pull)
  if vy == 0 then
    return nil
  elseif state.coyote > 0 then
    vy = vy + math.min(state.carry_y, 0)
  elseif self.wall ~= 0 and tuning.wall_jump_speed then
    state.speed, self.facing = -self.wall * tuning.wall_jump_speed, -self.wall
    state.no_steering = tuning.wall_jump_time
  elseif state.air_jumps_made < tuning.air_jumps then
    state.air_jumps_made = state.air_jumps_made + 1
  else
    return nil
  end
  state.buffer, state.coyote, self._shown.grounded, state.rising = 0, 0, false, true
  return vy
end

---Sets the body's velocity for the step.
---@param self tileweld.Controller
---@param vx number
---@param vy number
---@param weightless boolean
local function drive(self, vx, vy, weightless)
  local body = self._entity.body
  self._weightless = weightless
  body:set_gravity_scale(weightless and 0 or self._tuning.gravity_scale)
  body:set_velocity(vx, vy * self._probe.down)
end

---Climbs, runs, jumps or falls for a step.
---@param self tileweld.Controller
---@param ground? tileweld.Sensed
---@param vx number
---@param vy number
---@param dt number
---@return boolean jumped
local function move(self, ground, vx, vy, dt)
  local state, tuning = self._state, self._tuning
  if self.climbing or tuning.climb_speed then
    local climb_x, climb_y = ladder.step(self, ground, vx ~= state.seen_vx or vy ~= state.seen_vy, dt)
    if climb_x and climb_y then
      state.on_ground, state.set_vy = false, false
      drive(self, climb_x, climb_y, true)
      return false
    end
  end
  steer(self, ground, dt)
  local jump_vy, was_on_ground = state.buffer > 0 and jump(self, ground), state.on_ground
  if tuning.corner_slip and corners.nudge(self, jump_vy or vy, dt) then
    self._shown.grounded = false
  end
  state.on_ground = self.grounded and ground ~= nil
  if ground and state.on_ground and tuning.step_height then
    ground = step_up(self, ground, dt)
  end
  if ground and state.on_ground and tuning.follow_slopes then
    vx, state.set_vy = motion.follow(self, ground, dt)
    state.terminal = false
    drive(self, vx, state.set_vy, true)
  else
    -- Running off the top of a ramp, the box keeps none of its climb.
    local ran_off = was_on_ground and tuning.follow_slopes and vy == state.seen_vy
    vx, state.set_vy = motion.fly(self, jump_vy or (ran_off and math.max(vy, state.carry_y)) or vy, dt)
    drive(self, vx, state.set_vy, state.terminal)
  end
  return jump_vy and true or false
end

---Looks around, far enough for this step's travel if the pace stays as it is, and takes in the ground and the walls.
---@param self tileweld.Controller
---@param vx number
---@param vy number
---@param dt number
---@return tileweld.Sensed|false|nil ground False if the body is not the controller's to move.
local function sense(self, vx, vy, dt)
  local state, probe, shown = self._state, self._probe, self._shown
  local senses, dx, from_x, from_y = probe.senses, state.speed * dt, state.x, state.y
  local reach = state.on_ground and probe:reach(abs(dx) + probe.half_width / 8) or probe.skin
  senses.dropping = state.dropping > 0
  local x, y = probe:look(abs(dx) + 3 * probe.skin, reach, dx)
  if not (x and y) then
    return false
  end
  state.x, state.y = x, y
  local ground = find_ground(self, reach, vx, vy)
  shown.grounded = ground ~= nil or (state.set_vy and vy == state.seen_vy and has_stopped(self, from_x, from_y, dt))
  if shown.grounded then
    state.coyote, state.rising, state.no_steering, state.air_jumps_made = self._tuning.coyote_time + dt / 2, false, 0, 0
  end
  local left = senses.left and select(2, probe:obstacle(-1, probe.skin))
  local right = senses.right and select(2, probe:obstacle(1, probe.skin))
  shown.wall = left and right and self.facing or left and -1 or right and 1 or 0
  return ground
end

---On a level floor a box without friction keeps its pace, and gravity holds it down. So while the input is the same,
---nothing has disturbed it and the senses find no change, a step has nothing to do.
---@param self tileweld.Controller
---@param vx number
---@param vy number
---@param dt number
---@return boolean coasted
local function coast(self, vx, vy, dt)
  local state, held, probe = self._state, self._held, self._probe
  local speed = state.speed
  local change, same, slowest_fall = vx - speed, SAME_SPEED * probe.meter, self._pull * dt / 8
  local is_undisturbed = change * change < same * same and vy * vy < slowest_fall * slowest_fall
  if not (is_undisturbed and state.buffer <= 0 and held.y == 0 and speed == held.x * self._tuning.run_speed) then
    return false
  end
  local x, y, changed = probe.senses:update(probe.across, HEAD_ROOM * probe.meter, probe.dx)
  if not (x and y) or (changed and not probe:is_plain_floor()) then
    return false
  elseif changed then
    footing.step(self, probe.senses.ground)
  end
  state.x, state.y, self._coast_left = x, y, speed == 0 and self._coast_left - dt or COAST_TIME
  self._is_watched = probe.senses.head ~= nil -- Only a slab could make the step worth observing.
  return true
end

---@param self tileweld.Controller Its input has been read.
---@param dt number
---@return boolean moved False if the body is disabled or not dynamic.
function platformer.step(self, dt)
  local state, shown, tuning, steering, enabled = self._state, self._shown, self._tuning, self._held.x, self.enabled
  local vx, vy = self._entity.body:velocity()
  if enabled and steering ~= 0 and state.no_steering <= dt then
    self.facing = steering > 0 and 1 or -1
  end
  if enabled and self._coast_left > 0 and coast(self, vx, vy, dt) then
    return true
  end
  read_gravity(self)
  vy = vy * self._probe.down
  local could_land, impact = not shown.grounded and not shown.climbing, state.set_vy or state.start_vy
  state.coyote, state.dropping = state.coyote - dt, state.dropping - dt
  state.no_steering, state.no_climbing = state.no_steering - dt, state.no_climbing - dt
  shown.sliding, state.start_vy = false, vy
  if state.seen_vy and vy < state.seen_vy then
    state.rising, state.coyote = false, 0 -- Thrown by the game: neither cut short nor topped up by a jump.
  end
  local ground = sense(self, vx, vy, dt)
  if ground == false then
    return false
  end
  local landed, new_supports = could_land and shown.grounded, footing.step(self, ground)
  local jumped = enabled and move(self, ground, vx, vy, dt)
  if not enabled then -- Nothing that was going on carries over to when the body is given back.
    shown.climbing, state.on_ground, state.rising, state.terminal, state.set_vy = false, false, false, false, false
    state.speed, state.carry_x, state.carry_y = state.speed + state.carry_x, 0, 0
  elseif not shown.grounded then
    shown.ground = nil
  end
  local is_busy = tuning.stand or not tuning.follow_slopes or state.dropping > 0 or state.no_climbing > 0
  local may_coast = state.on_ground and not state.on_slope and not is_busy and self._probe:is_plain_floor()
  self._coast_left = may_coast and COAST_TIME or 0
  if landed and not shown.climbing then
    self._level:emit("land", self._entity, math.max(impact, 0))
  end
  for index = 1, #new_supports do
    if not self._entity.removed then
      self._level:emit("stand", self._entity, new_supports[index])
    end
  end
  if jumped then
    self._level:emit("jump", self._entity)
  end
  return true
end

---Without friction a box shoots out from under a slab like a pip, so it is not left faster than what is over it.
---@param self tileweld.Controller
---@param vx number
---@param vy number
---@return number vx
---@return number vy
local function without_kick(self, vx, vy)
  local probe, state, side, fastest = self._probe, self._state, vx < 0 and -1 or 1, nil
  local pace, kick, height = (state.speed + state.carry_x) * side, KICK_SPEED * probe.meter, 2 * probe.half_height
  local gain = vx * side - (pace > 0 and pace or 0)
  if gain <= kick then
    return vx, vy
  end
  local top = -height - gain * self._level.game.step
  for _, hit in ipairs(probe:strip(state.x, state.y, 2 * probe.half_width, top, -height / 2)) do
    if not hit.sensor and hit.body:type() ~= "static" and not probe:is_light(hit) then
      fastest = math.max(fastest or 0, abs((probe:velocity_of(hit, hit.x, hit.y))))
    end
  end
  if fastest and abs(vx) > fastest + kick then
    vx, vy = side * math.max(fastest, pace), 0
    self._entity.body:set_velocity(vx, vy)
  end
  return vx, vy
end

---Notes what the engine made of the step.
---@param self tileweld.Controller
function platformer.observe(self)
  local body, state = self._entity.body, self._state
  if self._put_down then
    motion.put_down(self)
  end
  if self._weightless then -- Only ever for the step, so a game that takes the body finds it with its gravity.
    self._weightless = false
    body:set_gravity_scale(self._tuning.gravity_scale)
  end
  local vx, vy = body:velocity()
  if vx ~= state.seen_vx and state.set_vy then
    vx, vy = without_kick(self, vx, vy)
  end
  state.seen_vx, state.seen_vy = vx, vy * self._probe.down
end

return platformer
