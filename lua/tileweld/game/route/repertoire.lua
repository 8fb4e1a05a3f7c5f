-- Which moves are worth a try between a takeoff and an aim, plainest first. The sums here only pick; flights decide.
local motion = require("tileweld.game.controller.motion")

---@class tileweld.route.Takeoff
---@field x number
---@field y number
---@field stop? tileweld.route.Stop
---@field side? integer At the open end of a floor: which way that faces, and the x at which the feet leave it.
---@field edge? number
---@field jump_x? number Makes it the start of a run-up.
---@field deck? tileweld.route.Mover

---@class tileweld.route.Aim
---@field x number Where to steer.
---@field y number The lowest that the body may be when it gets there.
---@field gap number The least distance across.
---@field around_x? number Just clear of the nearer open end of a floor.
---@field ending table The fields that say how the move ends.

local repertoire = {}

local max, min, sqrt = math.max, math.min, math.sqrt

local FULL = 1e6 -- As a move's `hold`.
local MOST_AIR_JUMPS = 4
local MOST_HOLDS = 1000 -- Steps; a jump that rises for longer is held all the way.
local LATE = 0.8 -- Of the jump's speed: an air jump that waits for this fall goes furthest.
local LANDINGS, HOPS = { 0, 1, -1, 2, -2, 3, -3, 4.5, -4.5, 6, -6, 8, -8 }, { 3, 4.5, 2, 1, 0 } -- Cells.

---@param probe tileweld.route.Probe
---@param depth number
---@return number seconds
local function fall_time(probe, depth)
  local pull, fastest = probe.pull, probe.tuning.fall_speed
  return 2 * pull * depth <= fastest * fastest and sqrt(2 * depth / pull) or depth / fastest + fastest / pull / 2
end

---@param probe tileweld.route.Probe
---@param hold integer
---@return number height
---@return number seconds To the top.
local function jump_top(probe, hold)
  local top = probe.tops[hold]
  if not top then
    local pull, speed = probe.pull, motion.jump_speed(probe.tuning, probe.pull)
    local held = min(hold * probe.dt, speed / pull)
    local left = (speed - pull * held) * probe.tuning.jump_cut
    local height = speed * held - pull * held * held / 2 + left * left / pull / 2
    top = { height - (probe.lead - 0.5) * speed * probe.dt, held + left / pull }
    probe.tops[hold] = top
  end
  return top[1], top[2]
end

---@param probe tileweld.route.Probe
---@return integer
local function air_jumps(probe)
  return min(probe.tuning.air_jumps, MOST_AIR_JUMPS)
end

---@param probe tileweld.route.Probe
---@param from_wall? boolean
---@return number height Of the highest move.
function repertoire.height(probe, from_wall)
  return max(jump_top(probe, FULL), 0) * (1 + (from_wall and 0 or air_jumps(probe)))
end

---About how much higher a move can be, at best, once it has gone `across`.
---@param probe tileweld.route.Probe
---@param across number
---@param from_wall boolean
---@return number
function repertoire.rise(probe, across, from_wall)
  local height, seconds = jump_top(probe, FULL)
  local jumps, tuning = from_wall and 1 or 1 + air_jumps(probe), probe.tuning
  local falling = max(across / max(tuning.run_speed, from_wall and tuning.wall_jump_speed or 0) - jumps * seconds, 0)
  return jumps * height - probe.pull * falling * falling / 2
end

---A bound on how far across any move gets by the time that it is `rise` higher.
---@param probe tileweld.route.Probe
---@param height number As `repertoire.height` gives it.
---@param rise number
---@param from_wall? boolean
---@return number
function repertoire.reach(probe, height, rise, from_wall)
  local tuning = probe.tuning
  local rising = sqrt(2 * tuning.jump_height / probe.pull) * (1 + 2 * (from_wall and 0 or air_jumps(probe)))
  local seconds = rising + fall_time(probe, max(height - rise, 0)) + tuning.coyote_time
  return max(tuning.run_speed, tuning.wall_jump_speed or 0) * seconds + probe.width + 2 * probe.pitch
end

---Calls `try` with one move after another, until it returns something.
---@param probe tileweld.route.Probe
---@param takeoff tileweld.route.Takeoff
---@param start tileweld.route.State
---@param aim tileweld.route.Aim
---@param try fun(move: tileweld.route.Move): any
---@return any
function repertoire.each(probe, takeoff, start, aim, try)
  local tuning, rise, cell, ending = probe.tuning, start.y - aim.y, probe.cell, aim.ending
  local speed = max(tuning.run_speed + math.abs(start.carry), start.wall ~= 0 and tuning.wall_jump_speed or 0)
  local gap = aim.gap - math.abs((takeoff.jump_x or start.x) - start.x)
  local found

  ---Whether a move that is at `height` after `seconds` can go on to the aim, with a part of its time to spare.
  local function suffices(height, seconds, spare)
    return height >= rise and (seconds + fall_time(probe, height - rise)) * (1 - spare) * speed >= gap
  end
  local function offer(move, via_x, via_y, via_side)
    move.x, move.jump_x, move.lowest = aim.x, takeoff.jump_x, ending.lowest
    move.ladder, move.wall, move.deck, move.touch = ending.ladder, ending.wall, ending.deck, ending.touch
    move.via_x, move.via_y, move.via_side = ending.via_x or via_x, via_y, via_side
    found = found or try(move)
  end

  if rise < probe.skin and not takeoff.jump_x and suffices(probe.skin, 0.15, 0) then
    local out = takeoff.edge and takeoff.edge + takeoff.side * probe.past_edge
    if takeoff.stop and takeoff.stop.one_way and tuning.drop_through then
      offer({ hold = 1, drop = true })
    elseif start.wall ~= 0 then
      offer({ hold = 0 })
    end
    if out and (ending.deck or ending.touch or (aim.x - out) * takeoff.side >= 0) then
      offer({ hold = 0 })
    elseif out then
      offer({ hold = 0 }, out, start.y + cell / 4, 1)
    end
    for _, above in ipairs({ 1, 2.5 }) do
      if out and not ending.touch and -rise > (above + 0.5) * cell then
        offer({ hold = 0 }, out, aim.y - above * cell, 1)
      end
    end
  end

  local height, seconds = jump_top(probe, FULL)
  if found or height <= 0 then
    return found
  end
  -- The lowest jump with room to spare, the highest, and one that only just does it, as under a low roof.
  local easy, tight = FULL, FULL
  for hold = 1, ending.wall and 0 or min(seconds / probe.dt, MOST_HOLDS) do
    local top, time = jump_top(probe, hold)
    tight = tight == FULL and top >= rise + probe.skin and suffices(top, time, 0.12) and hold or tight
    if top >= max(rise, 0) + 0.4 * cell and suffices(top, time, 0.35) then
      easy = hold
      break
    end
  end
  local around_y = aim.y + probe.height * 0.8
  local goes_around = aim.around_x and rise > probe.height and not ending.touch
  if suffices(height + probe.skin, seconds, 0) then
    for _, hold in ipairs({ easy, easy < FULL and FULL or 0, tight < easy and tight or 0 }) do
      if hold > 0 then
        offer({ hold = hold })
      end
    end
    if goes_around then
      offer({ hold = FULL }, aim.around_x, around_y, -1)
    end
  end
  -- A body on a wall may have used its air jumps to get there.
  for count = 1, start.wall == 0 and air_jumps(probe) or 0 do
    if suffices(height * (1 + count), seconds * (1 + count), 0) then
      offer({ hold = FULL, air_jumps = count, air_vy = 0 })
      if goes_around then
        offer({ hold = FULL, air_jumps = count, air_vy = 0 }, aim.around_x, around_y, -1)
      end
    end
    if suffices(height * (1 + count * (1 - LATE * LATE)), seconds * (1 + count * (1 + LATE)), 0) then
      offer({ hold = FULL, air_jumps = count, air_vy = LATE * motion.jump_speed(tuning, probe.pull) })
    end
  end
  return found
end

---Moves for a body that is in the air already: first to where it would come down, and then ever further off.
---@param probe tileweld.route.Probe
---@param state tileweld.route.State
---@param side integer Which way to prefer, unless it is moving across.
---@return tileweld.route.Move[]
function repertoire.recoveries(probe, state, side)
  local vx, list = state.speed + state.carry, {}
  local x = state.x + vx * math.abs(vx) / (2 * max(probe.tuning.air_acceleration, probe.meter))
  for index, cells in ipairs(LANDINGS) do
    list[index] = { x = x + cells * probe.cell * (vx == 0 and side or vx > 0 and 1 or -1), hold = FULL }
  end
  return list
end

---Jumps from x over something that is in the way, or onto it.
---@param probe tileweld.route.Probe
---@param x number
---@param side integer
---@param live? tileweld.route.Probe For something solid. A hazard may also pass beneath a jump straight up.
---@return tileweld.route.Move[]
function repertoire.hops(probe, x, side, live)
  local list = {}
  for _, cells in ipairs(HOPS) do
    for _, hold in ipairs({ FULL, math.ceil(0.15 / probe.dt) }) do
      list[#list + 1] = (cells > 0 or not live) and { x = x + side * cells * probe.cell, hold = hold, probe = live }
        or nil
    end
  end
  return list
end

return repertoire
