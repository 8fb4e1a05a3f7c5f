-- A move is a rule for pressing the inputs, from leaving one surface to reaching the next. The planner's flights and
-- the real body follow the same rule, and it steers by where the body is, so small errors do not add up.

---@class tileweld.route.Move
---@field x number Where it steers to. With `deck`, measured from the deck's middle.
---@field hold integer The most steps for which jump is held. With 0 it only falls.
---@field drop? boolean Whether it starts by dropping through the floor.
---@field jump_x? number Makes it run first, and jump here.
---@field via_x? number Where it steers to first, until it passes the height `via_y`, or else has touched `touch`.
---@field via_y? number
---@field via_side? integer -1 if it passes that height going up, and 1 going down.
---@field air_jumps? integer
---@field air_vy? number Each of those comes once it falls this fast.
---@field ladder? tileweld.route.Run It ends by grabbing this,
---@field wall? tileweld.route.Run by sliding on this,
---@field deck? tileweld.route.Deck or by landing on this. Else it ends on a floor.
---@field touch? tileweld.route.Box
---@field probe? tileweld.route.Probe To fly it with, if not the graph's.
---@field lowest? number A body that falls below this has missed.

---A body, real or imagined, and how far it is with a move.
---@class tileweld.route.State
---@field x number
---@field y number
---@field speed number Across, over what carries it.
---@field carry number
---@field vy number
---@field lift? number The upward speed that a jump gains from what it stands on.
---@field grip number
---@field grounded boolean
---@field climbing boolean
---@field wall integer
---@field held boolean Whether jump was held in the last step.
---@field rising boolean
---@field no_steering number
---@field steps? integer Since the last jump of this move.
---@field air_jumps? integer Made in this move.
---@field passed? boolean Whether it is done with `via_x`.
---@field deck_x? number Where the move's deck is now, and its speed.
---@field deck_vx? number

local moves = {}

local abs, floor, sqrt = math.abs, math.floor, math.sqrt

local BRAKING = 0.92 -- The part of its acceleration that a body counts on for stopping.
local NEAR_ENOUGH = 0.004 -- Metres.
local REGRAB_TIME = 0.3

---The strength of right, or of left if negative, that brings a body to rest at a distance as soon as can be. It is 0,
---1 or -1 wherever that does the same as a fraction.
---@param probe tileweld.route.Probe
---@param distance number
---@param rate number The body's acceleration now,
---@param braking number and the least that it will have on the way.
---@param speed number
---@param carry number
---@return number
function moves.steer(probe, distance, rate, braking, speed, carry)
  local dt, run, far = probe.dt, probe.tuning.run_speed, distance < 0 and -distance or distance
  local change, wanted = rate * dt, 0
  if far > NEAR_ENOUGH * probe.meter then
    wanted = sqrt(2 * BRAKING * braking * far + (braking * dt) ^ 2 / 4) - braking * dt / 2
    wanted = wanted * dt > far and far / dt or wanted
  end
  wanted = (distance < 0 and -wanted or wanted) - carry
  if wanted >= run or wanted <= -run then
    return wanted > 0 and 1 or wanted < 0 and -1 or 0
  elseif wanted >= speed + change then
    return speed + change <= 0 and 0 or 1
  elseif wanted <= speed - change then
    return speed - change >= 0 and 0 or -1
  end
  return floor(wanted / run * 1024 + 0.5) / 1024
end

---@param probe tileweld.route.Probe
---@param move tileweld.route.Move
---@param state tileweld.route.State
---@return boolean
local function is_jump_held(probe, move, state)
  local steps = state.steps
  if not steps then
    local is_due = move.hold > 0 and (not move.jump_x or (state.x - move.jump_x) * (move.x - move.jump_x) >= 0)
    state.steps = is_due and not state.held and 0 or nil
    return state.steps == 0
  end
  state.steps = steps + 1
  local made, wanted = state.air_jumps or 0, move.air_jumps or 0
  if made < wanted and not state.held and state.vy >= move.air_vy then
    state.steps, state.air_jumps = 0, made + 1
    return true
  end
  return state.held and state.vy < 0 and (made < wanted or steps + 1 < move.hold) and probe.pull > 0
end

---The inputs for the next step.
---@param probe tileweld.route.Probe
---@param move tileweld.route.Move
---@param state tileweld.route.State Notes how far it is with the move.
---@return number steer
---@return boolean jump
---@return boolean grab
function moves.press(probe, move, state)
  local x, y, target, carry = state.x, state.y, move.x, state.carry
  if move.deck then
    target, carry = target + state.deck_x, carry - state.deck_vx
  end
  if move.via_x and not state.passed then
    if move.touch then
      state.passed = moves.touches(probe, move.touch, x, y, -2 * probe.skin)
    else
      state.passed = (y - move.via_y) * move.via_side >= 0
    end
    target = not state.passed and move.via_x or target
  end
  local tuning, ladder = probe.tuning, move.ladder
  local rate = state.grounded and tuning.acceleration * state.grip or tuning.air_acceleration
  if state.grounded and move.jump_x and not state.steps then
    target = x + (move.x - move.jump_x) * 1e3
  end
  local steer = moves.steer(probe, target - x, rate, math.min(rate, tuning.air_acceleration), state.speed, carry)
  local grab = false
  if ladder and not state.grounded and (state.steps or math.huge) * probe.dt > REGRAB_TIME then
    grab = abs(x - ladder.x1) < probe.pitch / 2 and y >= ladder.y1 + probe.pitch / 2 and y <= ladder.y2
  end
  return steer, is_jump_held(probe, move, state), grab
end

---Whether a body at x, y is nearer to a box than `gap`, which is negative for a depth.
---@param probe tileweld.route.Probe
---@param box tileweld.route.Box
---@param x number
---@param y number
---@param gap number
---@return boolean
function moves.touches(probe, box, x, y, gap)
  local across, down = probe.width / 2 + gap, probe.height / 2 + gap
  return x + across > box.x1 and x - across < box.x2 and y + down > box.y1 and y - down < box.y2
end

return moves
