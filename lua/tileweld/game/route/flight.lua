-- Tries a move without moving anything: the controller's own rules give each step, and casts stand in for the engine.
local goals = require("tileweld.game.route.goals")
local motion = require("tileweld.game.controller.motion")
local moves = require("tileweld.game.route.moves")

---Something that moves, and is taken to keep its velocity.
---@class tileweld.route.Mover: tileweld.route.Box
---@field vx number
---@field vy number
---@field is_hazard? boolean
---@field one_way? boolean
---@field deck? tileweld.route.Deck

---@class tileweld.route.Landing
---@field to tileweld.route.Stop|tileweld.route.Deck
---@field x number
---@field y number
---@field steps integer
---@field top_x number The highest point on the way.
---@field top_y number

local abs, max, min = math.abs, math.max, math.min

local STRIDE = 0.07 -- Seconds that one cast covers while nothing is near.
local SAFE_STRETCH = 12 -- The most steps that one look for hazards covers.
local LONGEST = 5 -- Seconds.
local STEP_WORK = 1.5
local HAZARD_GAP = 0.25 -- Cells that are kept from a hazard that moves.

---@param to table
---@param from tileweld.route.State
---@return tileweld.route.State
local function copy(to, from)
  to.x, to.y, to.speed, to.carry, to.vy, to.grip = from.x, from.y, from.speed, from.carry, from.vy, from.grip
  to.grounded, to.climbing, to.wall, to.held = from.grounded, from.climbing, from.wall, from.held
  to.rising, to.no_steering, to.lift = from.rising, from.no_steering, from.lift
  to.steps, to.air_jumps, to.passed = from.steps, from.air_jumps, from.passed
  return to
end

---@param probe tileweld.route.Probe
---@param move tileweld.route.Move
---@param state tileweld.route.State
---@param strength number Of the jump.
---@return boolean as_meant False if it is too late, or a wall or a ladder makes something else of it.
local function jump(probe, move, state, strength)
  local tuning, is_first = probe.tuning, not state.air_jumps
  if move.drop and is_first then
    state.y, state.grounded = state.y + 2 * probe.skin, false
    state.vy = math.sqrt(2 * probe.pull * probe.skin)
    return not (tuning.climb_speed and select(2, probe:fits(state.x, state.y + probe.skin))) -- It would grab that.
  end
  local is_late = move.jump_x and not state.grounded and state.vy > probe.pull * (tuning.coyote_time - 2 * probe.dt)
  state.vy, state.rising = -motion.jump_speed(tuning, probe.pull) * strength, true
  if is_first and is_late then
    return false
  elseif is_first and (state.grounded or state.climbing or move.jump_x) then
    state.vy = state.vy - (state.lift or 0)
  elseif state.wall ~= 0 and tuning.wall_jump_speed then
    state.speed, state.no_steering = -state.wall * tuning.wall_jump_speed, tuning.wall_jump_time
    return is_first
  elseif tuning.wall_jump_speed then
    local near = 2 * probe.skin
    return not (probe:cast(state.x, state.y, near, 0) or probe:cast(state.x, state.y, -near, 0))
  end
  state.grounded, state.climbing = false, false
  return true
end

---One step with nothing in the way.
---@param probe tileweld.route.Probe
---@param move tileweld.route.Move
---@param state tileweld.route.State
---@param strength number
---@return boolean? grabs Nil if the move has gone wrong.
local function advance(probe, move, state, strength)
  local tuning, dt = probe.tuning, probe.dt
  local steer, held, grabs = moves.press(probe, move, state)
  state.no_steering = state.no_steering - dt
  if state.wall ~= 0 and not state.grounded then
    state.speed, state.carry = state.speed + state.carry, 0
  end
  if state.no_steering <= 0 then
    local rate = state.grounded and tuning.acceleration * state.grip or tuning.air_acceleration
    state.speed = motion.approach(state.speed, steer * tuning.run_speed, rate * dt)
  end
  if held and not state.held and not jump(probe, move, state, strength) then
    return nil
  end
  state.held, state.x = held, state.x + (state.speed + state.carry) * dt
  if not state.grounded then
    local vy, rising, terminal =
      motion.fall(tuning, probe.pull, state.vy, state.rising, held, state.wall * steer > 0, dt)
    local gain = terminal and 0 or probe.pull * dt
    state.y, state.vy, state.rising = state.y + (vy + probe.lead * gain) * dt, vy + gain, rising
  end
  state.wall = 0
  return grabs
end

---Whether a body that lands at this speed is on the floor proper, and can stop before that ends.
---@param graph tileweld.route.Graph
---@param stop tileweld.route.Stop
---@param x number
---@param vx number
---@return boolean
local function can_stop(graph, stop, x, vx)
  local side, run, left = vx < 0 and -1 or 1, stop.run, vx * vx / (2 * graph.probe.tuning.acceleration)
  local behind = run.ends[-side]
  if behind.kind == "hazard" and (behind.x - x) * side > graph.probe.skin then
    return false
  end
  left = left + abs(vx) * graph.probe.dt * run.grip
  while true do
    local last = run.ends[side]
    local room = (last.x - x) * side + (last.kind == "hazard" and 0 or graph.probe.half_width / 2)
    local beyond = left > room * run.grip and graph:beyond(run, side)
    if not beyond then
      return left <= max(room, 0) * run.grip + graph.probe.skin / 4 or last.kind == "wall"
    end
    left, x, run = left - (last.x - x) * side * run.grip, last.x, beyond.run
  end
end

---Takes a step that has run into something on from there, along it.
---@param probe tileweld.route.Probe
---@param state tileweld.route.State At the end of the step, as if nothing were in the way.
---@param x number Where the step began.
---@param y number
---@return "floor"|"air"|nil outcome Nil on ground that is too steep.
local function collide(probe, state, x, y)
  local dx, dy = state.x - x, state.y - y
  for _ = 1, 3 do
    local fraction, nx, ny = probe:cast(x, y, dx, dy)
    x, y = x + dx * (fraction or 1), y + dy * (fraction or 1)
    state.x, state.y = x, y
    local vx = state.speed + state.carry
    if not fraction then
      break
    elseif -ny >= probe.flattest and state.vy >= 0 then
      return "floor"
    elseif ny < -0.1 and probe.radius == 0 then
      return nil
    end
    local into, left = min(vx * nx + state.vy * ny, 0), (dx * nx + dy * ny) * (1 - fraction)
    state.speed, state.vy = state.speed - into * nx, state.vy - into * ny
    dx, dy = dx * (1 - fraction) - left * nx, dy * (1 - fraction) - left * ny
    state.wall = abs(nx) > 0.99 and (nx < 0 and 1 or -1) or state.wall
  end
  return "air"
end

---Keeps a body that has yet to jump or fall on its floor, while there is one.
---@param probe tileweld.route.Probe
---@param state tileweld.route.State
---@param distance number That it has just gone.
local function follow_floor(probe, state, distance)
  local slope = abs(distance) * probe.steepest + probe.skin / 2
  local y, hit = probe:stand(state.x, state.y, slope, slope)
  if y then
    state.y, state.vy, state.grip = y, max(y - state.y, 0) / probe.dt, motion.grip(probe.tuning, hit)
    state.carry = probe:belt(hit)
  else
    state.grounded = false
  end
end

---@param probe tileweld.route.Probe
---@param state tileweld.route.State
---@param before tileweld.route.State
---@param movers tileweld.route.Mover[]
---@param time number
---@return tileweld.route.Mover|boolean met One that it has landed on, or true if it has run into one.
local function meet(probe, state, before, movers, time)
  for _, mover in ipairs(movers) do
    local x, y = state.x - mover.vx * time, state.y - mover.vy * time
    if moves.touches(probe, mover, x, y, mover.is_hazard and HAZARD_GAP * probe.cell or -probe.skin / 4) then
      local feet = before.y - mover.vy * (time - probe.dt) + probe.height / 2
      local is_over = x > mover.x1 - probe.width / 4 and x < mover.x2 + probe.width / 4
      if not mover.is_hazard and feet <= mover.y1 + probe.skin then
        return is_over and mover or true
      elseif mover.is_hazard or not mover.one_way then
        return true
      end
    end
  end
  return false
end

---Whether the body keeps clear of what it avoids, from one step of a flight to another. Halves what is in doubt.
---@param probe tileweld.route.Probe
---@param trail number[] x and y after each step, from index 0.
---@param first integer
---@param last integer
---@return boolean
local function is_safe(probe, trail, first, last)
  local x1, y1, x2, y2 = math.huge, math.huge, -math.huge, -math.huge
  for index = 2 * first, 2 * last, 2 do
    x1, y1, x2, y2 = min(x1, trail[index]), min(y1, trail[index + 1]), max(x2, trail[index]), max(y2, trail[index + 1])
  end
  local middle = math.floor((first + last) / 2)
  return last - first <= SAFE_STRETCH and probe:is_safe(x1, y1, x2, y2)
    or last - first > 1 and is_safe(probe, trail, first, middle) and is_safe(probe, trail, middle, last)
end

---Where a move ends, or nil if it goes wrong or comes near what the body avoids.
---@param graph tileweld.route.Graph
---@param start tileweld.route.State
---@param move tileweld.route.Move
---@param movers tileweld.route.Mover[]
---@param strength? number A little under or over 1, to see whether the move has room for error.
---@return tileweld.route.Landing?
return function(graph, start, move, movers, strength)
  local probe, state, before = move.probe or graph.probe, copy({}, start), {}
  local longest = max(math.floor(STRIDE / probe.dt), 1)
  local dt, steps, careful, top_x, top_y = probe.dt, 0, 0, start.x, start.y
  local trail, lowest = { [0] = start.x, start.y }, move.lowest or math.huge
  local function land(to)
    if to and (state.passed or not move.touch) and (not probe.avoid[1] or is_safe(probe, trail, 0, steps)) then
      return { to = to, x = state.x, y = state.y, steps = steps, top_x = top_x, top_y = top_y }
    end
  end
  local deck ---@type tileweld.route.Mover?
  for _, mover in ipairs(movers) do
    deck = move.deck and mover.deck == move.deck and mover or deck
  end
  while steps * dt < LONGEST do
    local stride = (careful > 0 or state.grounded or movers[1] or move.ladder) and 1 or longest
    local grabs
    if deck then
      state.deck_x, state.deck_vx = (deck.x1 + deck.x2) / 2 + deck.vx * steps * dt, deck.vx
    end
    copy(before, state)
    for step = steps + 1, steps + stride do
      grabs = advance(probe, move, state, strength or 1)
      trail[2 * step], trail[2 * step + 1] = state.x, state.y
      if grabs == nil then
        return nil
      end
    end
    probe.work = probe.work + stride * STEP_WORK
    local x, y = before.x, before.y + (move.drop and before.grounded and 2 * probe.skin or 0)
    local outcome = "air" ---@type string?
    if grabs then
      state.x, state.y = x, y
      return land(graph:stop_of(move.ladder, x, y))
    elseif state.grounded then
      follow_floor(probe, state, state.x - x)
    elseif stride == 1 then
      outcome = collide(probe, state, x, y)
    end
    if stride > 1 and probe:cast(x, y, state.x - x, state.y - y) then
      careful = longest
      copy(state, before)
    else
      steps, careful = steps + stride, state.wall ~= 0 and max(careful, 1) or careful - 1
      trail[2 * steps], trail[2 * steps + 1] = state.x, state.y
      if state.y < top_y then
        top_x, top_y = state.x, state.y
      end
      local met = movers[1] and meet(probe, state, before, movers, steps * dt)
      local is_stalled = state.grounded and steps > 1 and state.x == x
      local has_jumped = (state.steps or move.hold == 0) and (state.air_jumps or 0) == (move.air_jumps or 0)
      local has_missed = has_jumped and state.y > lowest and state.vy > 0
      if not outcome or met == true or is_stalled or (has_missed and not (move.touch and state.passed)) then
        return nil
      elseif met then
        return land(met.deck)
      elseif outcome == "floor" then
        local stop = graph:floor_under(state.x, state.y)
        local is_on_body = not stop and probe.is_live
        stop = is_on_body and goals.beneath(graph, state.x, state.y) or stop
        return land(stop and (is_on_body or can_stop(graph, stop, state.x, state.speed + state.carry)) and stop)
      elseif
        move.wall
        and state.wall == move.wall.side
        and state.vy >= 0
        and abs(state.x - move.wall.x1) < probe.skin
      then
        local stop = graph:stop_near("wall", state.x, state.y + probe.pitch / 2, probe.skin, probe.pitch / 2)
        if stop then
          return land(stop)
        end
      end
    end
  end
  return nil
end
