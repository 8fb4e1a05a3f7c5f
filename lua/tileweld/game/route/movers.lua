-- What moves near a body, which the graph knows nothing of: decks, and hazards.
local Decks = require("tileweld.game.route.decks")
local goals = require("tileweld.game.route.goals")
local moves = require("tileweld.game.route.moves")

local movers = {}

local abs, max, min = math.abs, math.max, math.min

local NEAR = 12 -- Cells.
local LOOK_AHEAD = 0.5 -- Seconds.
local RECEDING = 0.5 -- Of a deck's top speed: how fast it might draw away during a jump.

---The bodies within `range` that the body avoids, or else those that it would only bump into.
---@param probe tileweld.route.Probe
---@param entity tileweld.Entity The body's own.
---@param state tileweld.route.State
---@param range number
---@param hazards boolean
---@return tileweld.route.Mover[]
local function bodies(probe, entity, state, range, hazards)
  local level, list, x, y = probe.level, {}, state.x, state.y * probe.down
  if not probe.avoid[1] then
    return list
  end
  local filter = { category = probe.category, mask = probe.mask, ignore = entity.body }
  for _, shape in ipairs(level.world:query(x - range, y - range, x + range, y + range, filter)) do
    local other = Decks.can_move(shape.body) and level._roster.by_body[shape.body]
    local is_loose = other and shape.body:type() == "dynamic" and not shape:is_sensor()
    if other and not other.removed and probe:avoids(other) == hazards and (hazards or is_loose) then
      local vx, vy = shape.body:velocity_at(shape.body:position())
      list[#list + 1] = goals.box_of(probe, other, { vx = vx, vy = vy * probe.down, is_hazard = true })
    end
  end
  return list
end

---The nearest hazard that would soon meet the body on its way to x.
---@param probe tileweld.route.Probe
---@param entity tileweld.Entity
---@param state tileweld.route.State
---@param x number
---@return tileweld.route.Mover? threat
---@return boolean is_any_near
function movers.threat(probe, entity, state, x)
  local tuning, nearest, least = probe.tuning, nil, math.huge
  local stride = tuning.run_speed * LOOK_AHEAD / 2
  local braking = state.speed * abs(state.speed) / (2 * tuning.acceleration * state.grip)
  local ahead = max(-stride, min(stride, x - state.x)) + braking
  local hazards = bodies(probe, entity, state, abs(ahead) + NEAR / 2 * probe.cell, true)
  for _, mover in ipairs(hazards) do
    local dx, dy = mover.vx * LOOK_AHEAD, mover.vy * LOOK_AHEAD
    local swept = { x1 = mover.x1 + min(dx, 0) - max(ahead, 0), x2 = mover.x2 + max(dx, 0) - min(ahead, 0) }
    swept.y1, swept.y2 = mover.y1 + min(dy, 0), mover.y2 + max(dy, 0)
    local distance = abs((mover.x1 + mover.x2) / 2 - state.x)
    if distance < least and moves.touches(probe, swept, state.x, state.y, probe.cell / 3) then
      nearest, least = mover, distance
    end
  end
  return nearest, hazards[1] ~= nil
end

---Ways in which what is near may move during a flight: as it does now, and less kindly.
---@param graph tileweld.route.Graph
---@param entity tileweld.Entity
---@param state tileweld.route.State
---@return tileweld.route.Mover[][] futures
function movers.futures(graph, entity, state)
  local probe = graph.probe
  local range, unkind = NEAR * probe.cell, {}
  local now = bodies(probe, entity, state, range, true)
  for _, deck in ipairs(graph.decks) do
    local is_near = state.x > deck.x1 - deck.half_width - range and state.x < deck.x2 + deck.half_width + range
    now[#now + 1] = is_near and Decks.mover(deck, probe.down) or nil
  end
  for index, mover in ipairs(now) do
    local away = (mover.x1 + mover.x2) / 2 > state.x and 1 or -1
    unkind[index] = setmetatable(
      { vx = mover.deck and away * mover.deck.fastest * RECEDING or 0, vy = 0 },
      { __index = mover }
    )
    if mover.deck and state.x > mover.x1 - probe.half_width and state.x < mover.x2 + probe.half_width then
      unkind[index] = mover
    end
  end
  return { now, now[1] and unkind or nil }
end

---The bodies that could knock a flight short, if that would drop it into something that it avoids.
---@param probe tileweld.route.Probe
---@param entity tileweld.Entity
---@param state tileweld.route.State
---@param landing tileweld.route.Landing
---@return tileweld.route.Mover[]
function movers.jostlers(probe, entity, state, landing)
  local range, others = NEAR * probe.cell, {}
  for _, other in ipairs(bodies(probe, entity, state, range, false)) do
    local is_in_queue = (other.x1 + other.x2 - 2 * state.x) * (landing.x - state.x) < 0 and other.y2 > state.y
    others[#others + 1] = not is_in_queue and other or nil
  end
  return others[1] and not probe:is_safe(state.x, landing.top_y, landing.x, landing.y + range / 2) and others or {}
end

return movers
