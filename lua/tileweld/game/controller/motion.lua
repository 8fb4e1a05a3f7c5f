-- The velocity that takes a controller along the ground or through the air for one step. y points as gravity does.
local motion = {}

local FLAT = 0.01 -- The largest sideways part of a level floor's normal.
local RESTING_GAP = 0.75 -- The part of the skin that stays under a box that is put down.
local FULL_GRIP_FRICTION = 0.6

motion.FLAT = FLAT

---@param value number
---@param target number
---@param most number
---@return number
function motion.approach(value, target, most)
  return target > value + most and value + most or target < value - most and value - most or target
end

---@param x number
---@param y number
---@param to_x number
---@param to_y number
---@param most number
---@return number x
---@return number y
function motion.approach_vector(x, y, to_x, to_y, most)
  local length = math.sqrt((to_x - x) ^ 2 + (to_y - y) ^ 2)
  local share = length > most and most / length or 1
  return x + (to_x - x) * share, y + (to_y - y) * share
end

---The part of `acceleration` that the ground allows.
---@param tuning table
---@param ground tileweld.Hit
---@return number
function motion.grip(tuning, ground)
  local friction = ground.terrain and ground.friction or FULL_GRIP_FRICTION
  return math.max(tuning.ice_grip, math.min(friction / FULL_GRIP_FRICTION, 1))
end

---@param tuning table
---@param pull number
---@return number
function motion.jump_speed(tuning, pull)
  return math.sqrt(2 * pull * tuning.jump_height)
end

---The vertical velocity that a step in the air begins with.
---@param tuning table
---@param pull number
---@param vy number
---@param rising boolean
---@param jump_held boolean
---@param pushing_wall boolean
---@param dt number
---@return number vy
---@return boolean rising
---@return boolean terminal Whether it falls as fast as it may, and so gets no gravity in this step.
---@return boolean sliding
function motion.fall(tuning, pull, vy, rising, jump_held, pushing_wall, dt)
  if rising and (vy >= 0 or not jump_held) then
    vy, rising = vy < 0 and vy * tuning.jump_cut or vy, false
  end
  local sliding = pushing_wall and vy >= 0 and tuning.wall_slide_speed ~= false
  local fastest = sliding and math.min(tuning.wall_slide_speed, tuning.fall_speed) or tuning.fall_speed
  -- Box2D 3 adds gravity in sub-steps, so a speed that it tops up to the limit would cover too little ground.
  local terminal = vy + pull * dt > fastest
  return terminal and fastest or vy, rising, terminal, sliding
end

---The engine keeps a contact for a whole step, so a box that passes a crest goes straight on. This puts it back down.
---@param self tileweld.Controller
function motion.put_down(self)
  local probe, reach = self._probe, self._put_down --[[@as number]]
  local x, y = probe:look(0, reach, 0)
  local ground = y and probe:standable(probe.senses.ground, reach - math.max((y - self._state.y) * probe.down, 0))
  if x and ground and ground.gap > probe.skin then
    self._entity.body:set_position(x, y + (ground.gap - probe.skin * RESTING_GAP) * probe.down)
  end
  self._put_down = false
end

---How far the box can go this step. Without friction it would glide up a slope that is too steep, so it stops short.
---@param self tileweld.Controller
---@param dt number
---@param ground? tileweld.Sensed
---@return number distance
---@return number lean A speed into a wall, so that the engine reports the touch.
local function travel(self, dt, ground)
  local state, skin = self._state, self._probe.skin
  local distance = state.speed * dt
  local side = distance > 0 and 1 or -1
  local wall, upright = self._probe:obstacle(side, distance * side + skin)
  if distance == 0 or not wall then
    return distance, 0
  end
  -- The feet push on nothing, so leaning on the wall of a loose deck would drive the deck along from within.
  local is_aboard = ground and ground.body == wall.body and ground.body:type() == "dynamic"
  local free = side * math.max(wall.gap - skin * (is_aboard and RESTING_GAP or 1), 0)
  if is_aboard or not upright then
    state.speed = free / dt
  end
  return free, state.speed - free / dt
end

---The velocity that ends the step on the ground ahead, pressed to it about as gravity would.
---@param self tileweld.Controller
---@param ground tileweld.Sensed
---@param dt number
---@return number vx
---@return number vy
function motion.follow(self, ground, dt)
  local state, probe, gap, normal = self._state, self._probe, ground.gap, ground.normal
  local distance, lean = travel(self, dt, ground)
  local reach, ahead = probe:reach(distance), ground ---@type number, tileweld.Sensed?
  if distance ~= 0 then
    ahead = probe:ahead(distance, gap > 0 and reach + gap or reach)
  end
  local drop, nx, ny, press = 0, 0, -1, self._pull * dt
  if ahead then
    local here, there = normal[1], ahead.normal[1]
    drop = motion.approach(0, ahead.gap - (gap < probe.skin and gap or probe.skin), reach)
    if here > FLAT or here < -FLAT or there > FLAT or there < -FLAT then
      self._put_down = distance ~= 0 and reach
    elseif drop < 0 then
      drop = 0 -- A step, not a slope.
    end
    if gap <= probe.skin then
      -- Pressed any other way than into the slope that it is climbing, a slow box would stall under the crest.
      local surface = here * distance < 0 and normal or ahead.normal
      nx, ny = surface[1], surface[2] * probe.down
    end
  end
  return distance / dt + lean + state.carry_x - nx * press, drop / dt + state.carry_y - ny * press
end

---@param self tileweld.Controller
---@param vy number
---@param dt number
---@return number vx
---@return number vy
function motion.fly(self, vy, dt)
  local state, held = self._state, self._held
  local pushing_wall = not self.grounded and self.wall * held.x > 0
  vy, state.rising, state.terminal, self._shown.sliding =
    motion.fall(self._tuning, self._pull, vy, state.rising, held.jump == true, pushing_wall, dt)
  local distance, lean = travel(self, dt)
  return distance / dt + lean + state.carry_x, vy
end

return motion
