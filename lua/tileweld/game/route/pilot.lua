-- Takes a real body along one link at a time, by its inputs alone: to the link's start, and then through its move.
local Decks = require("tileweld.game.route.decks")
local fly = require("tileweld.game.route.flight")
local goals = require("tileweld.game.route.goals")
local links = require("tileweld.game.route.links")
local motion = require("tileweld.game.controller.motion")
local movers = require("tileweld.game.route.movers")
local moves = require("tileweld.game.route.moves")
local repertoire = require("tileweld.game.route.repertoire")

---@class tileweld.route.Pilot
---@field state tileweld.route.State
---@field link? tileweld.route.Link
---@field node? any Where that link begins.
---@field move? tileweld.route.Move While it is being flown.
---@field package _controller tileweld.Controller
---@field graph tileweld.route.Graph
---@field package _steps integer Since the link or the move began.
---@field package _nearest number The least distance to the link's start so far,
---@field package _idle number and the seconds since that last shrank.
---@field package _x? number Where it last walked to.
---@field package _stalled_at? number
---@field package _off_node integer Steps for which it has been off the node.
---@field coast integer Steps for which it may run on towards `_side` without a look.
---@field package _side integer
---@field package _is_wary boolean Whether a hazard that moves is near.
---@field package _look_at integer The step at which it next looks for one.
---@field package _is_level boolean Whether it has climbed to the link's height.
---@field package _waited? integer Steps at the link's start.
---@field package _landing tileweld.route.Landing Of the move.
---@field package _ground any What `state.grip` is of.
---@field package _due integer The step by which the move should have ended.
---@field package _has_left boolean Whether the move has left the ground.
local Pilot = {}
Pilot.__index = Pilot

local abs, max, min = math.abs, math.max, math.min

local STALL, WAIT = 2, 30 -- Seconds for which it bears with no progress, and waits for a deck or a hazard.
local STILL = 0.25 -- Metres a second.
local COAST = 8 -- The most steps for which it runs on without a look.
local MOVE_NUMBERS = { "hold", "jump_x", "via_x", "via_y", "via_side", "air_jumps", "air_vy" }
local MOVE_PLACES = { "ladder", "wall", "touch" }

---@param controller tileweld.Controller
---@param graph tileweld.route.Graph
---@return tileweld.route.Pilot
function Pilot.new(controller, graph)
  return setmetatable({ state = { grip = 1 }, _controller = controller, graph = graph, _steps = 0, coast = 0 }, Pilot)
end

---Reads how the real body is.
function Pilot:read()
  local controller, state, down = self._controller, self.state, self.graph.probe.down
  local body, own, can_climb = controller._entity.body, controller._state, controller._tuning.climb_speed ~= false
  local x, y = body:position()
  local vx, vy = body:velocity()
  state.x, state.y, state.vy, state.carry = x, y * down, vy * down, own.carry_x
  state.grounded, state.climbing, state.wall = controller.grounded, can_climb and controller.climbing, controller.wall
  state.speed = own.on_slope and state.grounded and own.speed or vx - own.carry_x
  state.held, state.rising, state.no_steering = controller._held.jump, own.rising, own.no_steering
  local ground = controller.ground
  if ground ~= self._ground then
    self._ground, state.grip = ground, ground and motion.grip(controller._tuning, ground) or 1
  end
  state.lift = own.carry_y < 0 and -own.carry_y or 0
end

---@return tileweld.route.Deck? deck That the body stands on.
function Pilot:_deck()
  local ground = self._controller.ground
  return ground and self.graph.deck_of[ground.body or ground.other or ground]
end

---The node that the body is at; nil in the air.
---@return any?
function Pilot:locate()
  local graph, state = self.graph, self.state
  local probe, x, y, stop = graph.probe, state.x, state.y, nil
  if state.climbing then
    stop = graph:stop_near("ladder", x, y, probe.half_width + 2 * probe.pitch, probe.height + probe.pitch)
  elseif state.grounded then
    stop = self:_deck() or graph:floor_under(x, y) or goals.beneath(graph, x, y)
    stop = stop or graph:stop_near("floor", x, y, probe.width + 2 * probe.pitch, 2 * probe.pitch)
  elseif state.wall ~= 0 and state.vy >= 0 and probe.tuning.wall_jump_speed then
    stop = graph:stop_near("wall", x, y + probe.pitch / 2, 2 * probe.skin, probe.pitch / 2)
  end
  return stop and links.node_of(stop)
end

---Where a search begins: where the body is, or will come down.
---@return tileweld.route.Place?
function Pilot:start()
  self:read()
  local x, y, node = self.state.x, self.state.y, self:locate()
  if node then
    return { node = node, x = x, y = y }
  end
  local landing = self.move and self._landing
  local to = landing and landing.to or goals.beneath(self.graph, x, y)
  return to and { node = links.node_of(to), x = x, y = (landing or to).y }
end

---@param node? any
---@param link? tileweld.route.Link
function Pilot:take(node, link)
  if not (link and self.link and link.x == self.link.x and link.y == self.link.y and link.kind == self.link.kind) then
    self._steps, self._nearest, self._idle, self._off_node, self._is_level = 0, math.huge, 0, 0, false
    self._look_at, self._waited = 0, nil
  end
  self.node, self.link, self.move, self.coast = node, link, nil, 0
end

---@param input tileweld.Input
---@param steer number
local function press_across(input, steer)
  input.right = steer >= 1 or (steer > 0 and steer)
  input.left = steer <= -1 or (steer < 0 and -steer)
end

---Steers so as to stop at x.
---@param input tileweld.Input
---@param x number
---@param grip? number Of the floor there.
---@param vx? number Of the floor there.
function Pilot:_steer(input, x, grip, vx)
  local probe, state = self.graph.probe, self.state
  local tuning, distance = probe.tuning, x - state.x
  if state.climbing then
    press_across(input, abs(distance) < probe.skin / 4 and 0 or distance / (tuning.climb_speed * probe.dt))
  else
    local rate = state.grounded and tuning.acceleration * state.grip or tuning.air_acceleration
    local braking = min(rate, tuning.acceleration * (grip or 1))
    press_across(input, moves.steer(probe, distance, rate, braking, state.speed, state.carry - (vx or 0)))
  end
end

---Runs on without a look, while `coast` allows.
---@param input tileweld.Input
---@return boolean has_pressed
function Pilot:coasts(input)
  if self.coast == 0 or not self._controller.grounded then
    return false
  end
  self.coast, self._steps = self.coast - 1, self._steps + 1
  input.left, input.right = self._side < 0, self._side > 0
  return true
end

---Drops its link and stays where it is: against a conveyor, in the middle of a deck, or on a wall.
---@param input tileweld.Input
function Pilot:hold(input)
  self:take()
  local state, deck = self.state, self:_deck()
  if not state.grounded and state.wall ~= 0 then
    press_across(input, state.wall)
  elseif deck then
    local mover = Decks.mover(deck, self.graph.probe.down)
    self:_steer(input, (mover.x1 + mover.x2) / 2, 1, state.carry)
  else
    self:_steer(input, state.x)
  end
end

---@param move tileweld.route.Move
---@param landing tileweld.route.Landing
function Pilot:_begin(move, landing)
  self.move, self._steps, self._due = move, 0, landing.steps * 1.5 + 0.5 / self.graph.probe.dt
  self._has_left, self._landing = not self.state.grounded and not self.state.climbing, landing
end

---The move that it is in the middle of, as a save keeps it: a body in the air cannot wait for a new plan.
---@return table? flight
function Pilot:record()
  local move, state, landing = self.move, self.state, self._landing
  if not move then
    return nil
  end
  ---@type table
  local flight = { steps = state.steps, jumps = state.air_jumps, passed = state.passed, drop = move.drop }
  flight.left, flight.has_left, flight.to_x, flight.to_y = self._due - self._steps, self._has_left, landing.x, landing.y
  for _, name in ipairs(MOVE_NUMBERS) do
    flight[name] = move[name]
  end
  flight.x = move.deck and landing.x or move.x
  if move.deck and not move.deck.body:is_destroyed() then -- It is known by where it is.
    flight.offset, flight.deck_x, flight.deck_y = move.x, move.deck.body:position()
  end
  for _, name in ipairs(MOVE_PLACES) do
    local at = move[name]
    flight[name] = at and { x1 = at.x1, y1 = at.y1, x2 = at.x2, y2 = at.y2, side = at.side } --[[@as any]]
  end
  return flight
end

---Goes on with such a move, as one that it has improvised.
---@param flight table
function Pilot:resume(flight)
  local state, x, y = self.state, flight.to_x, flight.to_y
  local move = { x = flight.x, drop = flight.drop } ---@type table
  for _, name in ipairs(MOVE_NUMBERS) do
    move[name] = flight[name]
  end
  for _, name in ipairs(MOVE_PLACES) do
    move[name] = flight[name]
  end
  self.move, self._due, self._has_left = move, flight.left, flight.has_left
  self._landing = { x = x, y = y, to = goals.beneath(self.graph, x, y) } --[[@as any]]
  state.steps, state.air_jumps, state.passed = flight.steps, flight.jumps, flight.passed
  for _, deck in ipairs(self.graph.decks) do
    local deck_x, deck_y = deck.body:position()
    if flight.offset and abs(deck_x - flight.deck_x) + abs(deck_y - flight.deck_y) < self.graph.probe.cell then
      move.deck, move.x, self._landing.to = deck, flight.offset, deck
    end
  end
end

---Starts the first of some moves that ends safely, wherever that is.
---@param tries tileweld.route.Move[]
---@return boolean started
function Pilot:_improvise(tries)
  local graph, state = self.graph, self.state
  local futures = movers.futures(graph, self._controller._entity, state)
  for _, move in ipairs(tries) do
    local landing = fly(graph, state, move, futures[1])
    if landing and (not futures[2] or fly(graph, state, move, futures[2])) then
      self.link = nil
      self:_begin(move, landing)
      return true
    end
  end
  return false
end

---Picks somewhere to come down, for a body that is in the air with no move.
---@param side integer Which way to prefer.
function Pilot:recover(side)
  self.state.steps, self.state.air_jumps, self.state.passed = 0, nil, nil
  self:_improvise(repertoire.recoveries(self.graph.probe, self.state, side))
end

---Jumps over what is ahead, if that can be done safely.
---@param side integer
---@param live? tileweld.route.Probe
---@return boolean jumped
function Pilot:_hop(side, live)
  local state = self.state
  state.steps, state.air_jumps, state.passed = nil, nil, nil
  return state.grounded and not state.held and self:_improvise(repertoire.hops(self.graph.probe, state.x, side, live))
end

---Keeps out of the way of a hazard that moves: over it if it can, and else away from it.
---@param input tileweld.Input
---@param x number Where it is walking to.
---@return boolean is_dodging
function Pilot:_dodge(input, x)
  local probe, state, threat = self.graph.probe, self.state, nil
  if probe.avoid[1] and (self._is_wary or self._steps >= self._look_at) then
    threat, self._is_wary = movers.threat(probe, self._controller._entity, state, x)
    self._look_at = self._steps + COAST
  end
  if not threat then
    return false
  end
  local away = (threat.x1 + threat.x2) / 2 > state.x and -1 or 1
  if self._steps % 4 == 0 and self:_hop(-away) then
    self:_fly(input)
  else
    local here = self.graph:floor_under(state.x, state.y)
    self:_steer(input, here and self.graph.within(here.run, state.x + away * probe.cell / 8) or state.x)
  end
  return true
end

---Notes how far there is to go.
---@param distance number
---@param patience number
---@return boolean has_stalled
function Pilot:_is_stalled(distance, patience)
  local probe = self.graph.probe
  self._idle = self._idle + probe.dt
  if distance < self._nearest - probe.skin then
    self._nearest, self._idle = distance, 0
  end
  return self._idle > patience
end

---@param input tileweld.Input
---@param x number
---@param tolerance number
---@return "there"|"failed"|"lost"|nil
function Pilot:_walk(input, x, tolerance)
  local probe, state, node = self.graph.probe, self.state, self.node
  local distance, side, vx = abs(x - state.x), x < state.x and -1 or 1, 0
  self._off_node = (state.grounded or state.climbing) and 0 or self._off_node + 1
  if self._off_node * probe.dt > 0.1 then
    return "lost"
  elseif node.kind == "deck" then
    vx = state.carry
  end
  if self:_dodge(input, x) then
    return self._steps * probe.dt > 2 * WAIT and "failed" or nil
  elseif x ~= self._x and node.kind ~= "deck" then
    self._x, self._nearest = x, self._nearest + abs(x - (self._x or x)) -- What it follows has moved.
  end
  self:_steer(input, x, self.link.grip, vx)
  if distance <= tolerance and abs(state.speed + state.carry - vx) < STILL * probe.meter then
    self._nearest, self._idle = math.huge, 0
    return "there"
  end
  local is_stalled = self:_is_stalled(distance, STALL / 8)
  if
    self._idle == 0
    and input[side > 0 and "right" or "left"] == true
    and node.kind == "floor"
    and not self._is_wary
  then
    local top = probe.tuning.run_speed + abs(state.carry)
    local braking = top * top / (probe.tuning.acceleration * (self.link.grip or 1))
    self.coast, self._side = max(min(math.floor((distance - braking - probe.width) / (top * probe.dt)), COAST), 0), side
  elseif is_stalled and distance > probe.pitch and self._steps % 15 == 0 then
    local is_blocked = abs(state.x - (self._stalled_at or math.huge)) < probe.skin / 4 -- and not just turning on ice
    self._stalled_at = state.x
    if is_blocked and self:_hop(side, probe:live(self._controller._entity.body)) then
      self:_fly(input)
    end
  end
  local turning = min(2 * probe.tuning.run_speed / max(probe.tuning.acceleration * state.grip, 1e-9), WAIT / 3)
  return self._idle > STALL + turning and "failed" or nil
end

---@param input tileweld.Input
---@param y number
---@return "there"|"failed"|"lost"|nil
function Pilot:_climb(input, y)
  local probe, state = self.graph.probe, self.state
  local stride, distance = probe.tuning.climb_speed * probe.dt, y - state.y
  self._off_node = (state.grounded or state.climbing) and 0 or self._off_node + 1
  if self._off_node * probe.dt > 0.3 then
    return "lost"
  elseif
    distance > -probe.skin / 4 and distance < max(0.55 * stride, probe.skin)
    or (state.grounded and abs(distance) < 2 * probe.skin)
  then
    return "there"
  elseif self:_is_stalled(abs(distance), STALL / 4) then
    return abs(distance) < probe.pitch and "there" or "failed"
  end
  local strength = abs(distance) >= stride or max(abs(distance) / stride, 0.51)
  input.up, input.down = distance < 0 and strength, distance > 0 and strength
  return nil
end

---@param input tileweld.Input
---@param y number
---@return "there"|"failed"|"lost"|nil
function Pilot:_slide(input, y)
  local probe, state = self.graph.probe, self.state
  press_across(input, self.node.run.side)
  self._off_node = state.wall == self.node.run.side and 0 or self._off_node + 1
  if state.grounded or self._off_node > 3 then
    return "lost"
  end
  return state.y > y + 1.5 * probe.pitch and "failed"
    or state.y >= y - probe.pitch and self._off_node == 0 and "there"
    or nil
end

---@param input tileweld.Input
---@return "done"|"failed"|"lost"|nil
function Pilot:_fly(input)
  local probe, state, move = self.graph.probe, self.state, self.move --[[@as tileweld.route.Move]]
  local is_resting, wall = state.grounded or state.climbing, move.wall
  local is_on_wall = wall and state.wall == wall.side and state.vy >= 0 and abs(state.x - wall.x1) < 2 * probe.skin
  if
    (is_resting and self._has_left and (state.steps or move.hold == 0))
    or (wall and is_on_wall and self._steps > 1 and state.y >= wall.y1 - probe.pitch)
  then
    local node, link = self:locate(), self.link
    local has_hit = link and node and links.is_at(self.graph, link.target, node[1] or node)
    self:take(node)
    return not link and "lost" or has_hit and "done" or "failed"
  elseif self._steps > self._due then
    self:take()
    return "failed"
  elseif move.deck then
    local mover = Decks.mover(move.deck, probe.down)
    state.deck_x, state.deck_vx = (mover.x1 + mover.x2) / 2, mover.vx
  end
  self._has_left = self._has_left or not is_resting
  local steer, jump, grab = moves.press(probe, move, state)
  press_across(input, steer)
  input.jump, input.down, input.up = jump, jump and move.drop or false, grab
  return nil
end

---Starts the link's move once that can be done from where the body is.
---@param input tileweld.Input
---@return "done"|"failed"|"lost"|nil
function Pilot:_launch(input)
  local graph, state, link = self.graph, self.state, self.link --[[@as tileweld.route.Link]]
  local on_wall = self.node.run ~= nil
  self._waited = self._waited and self._waited + 1 or 0
  if state.held or (self._waited % 4 ~= 0 and not on_wall) then
    return nil
  end
  state.steps, state.air_jumps, state.passed = nil, nil, nil
  local futures = movers.futures(graph, self._controller._entity, state)
  local move, landing = links.launch(graph, link, state, futures)
  if move and landing then
    local is_patient = not (on_wall or move.deck) and self._waited * graph.probe.dt < STALL
    local others = is_patient and movers.jostlers(graph.probe, self._controller._entity, state, landing)
    if others and others[1] and not fly(graph, state, move, others) then
      return nil
    end
    self._waited = nil
    self:_begin(move, landing)
    return self:_fly(input)
  end
  local may_wait = futures[2] ~= nil or link.target.kind == "deck"
  for _, deck in ipairs(graph.decks) do
    may_wait = may_wait and (deck == self.node or not Decks.sweeps(deck, graph.probe, state.x, state.y))
  end
  if not on_wall and self._waited * graph.probe.dt > (may_wait and WAIT or 0.1) then
    self._waited = nil
    return "failed"
  end
  return nil
end

---Presses the inputs for one step. "there" is the end of a route, and "done" that of a link, which led to `node`.
---@param input tileweld.Input
---@return "there"|"done"|"failed"|"lost"|nil
function Pilot:drive(input)
  self._steps = self._steps + 1
  if self.move then
    return self:_fly(input)
  end
  local probe, node, link = self.graph.probe, self.node, self.link --[[@as tileweld.route.Link]]
  local tolerance = link.kind == "flight" and links.SLACK * probe.meter or 2 * probe.skin
  local outcome
  if node.kind == "floor" then
    outcome = self:_walk(input, link.x, tolerance)
  elseif node.kind == "deck" then
    local mover = Decks.mover(node, probe.down)
    outcome = self:_walk(input, (mover.x1 + mover.x2) / 2 + (link.offset or 0), 4 * probe.skin)
  elseif node.kind ~= "ladder" then
    outcome = self:_slide(input, link.y)
  elseif self._is_level then
    outcome = self:_walk(input, link.kind == "leave" and link.to.x or self.state.x, 2 * probe.skin)
  else
    outcome = self:_climb(input, link.kind == "leave" and link.y - probe.skin / 2 or link.y)
    if outcome == "there" then
      self._is_level, self._nearest, self._idle, outcome = true, math.huge, 0, nil
    end
  end
  if outcome ~= "there" or link.kind == "end" then
    return outcome
  elseif link.kind == "flight" then
    return self:_launch(input)
  end
  self:take(links.node_of(link.to))
  return "done"
end

return Pilot
