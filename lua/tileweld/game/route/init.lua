-- The platformer's way to a goal; controller/trip.lua says what a way does. The planner chooses each link, the pilot
-- follows it, and both start again when a move fails or the level changes.
--
--     probe, surfaces, graph                    where a body can rest: found lazily, kept until something changes there
--     moves, flight, repertoire, links          how it gets from one such place to another
--     decks, goals, search, knowledge, planner  the whole way, within each step's allowance of work
--     movers, pilot                             doing it
local Knowledge = require("tileweld.game.route.knowledge")
local Pilot = require("tileweld.game.route.pilot")
local Planner = require("tileweld.game.route.planner")
local goals = require("tileweld.game.route.goals")
local moves = require("tileweld.game.route.moves")
local reports = require("tileweld.game.route.reports")

---@class tileweld.route.Way: tileweld.Way
---@field is_guessing boolean Whether `aim` accepted its goal before a way was known.
---@field package _controller tileweld.Controller
---@field package _avoid any[]
---@field package _knowledge tileweld.route.Knowledge
---@field package _graph tileweld.route.Graph
---@field package _pull number Along the world's y, when the pilot was made.
---@field package _pilot tileweld.route.Pilot
---@field package _planner tileweld.route.Planner
---@field package _aim tileweld.Destination
---@field package _goal? tileweld.route.Goal
---@field package _goal_plans? table The graph's plans when a goal at a place was found,
---@field package _link_plans? table and when the pilot got its link.
---@field package _touched? tileweld.route.Goal The goal whose box has been touched.
---@field package _is_detour boolean Whether the link only leads to a deck that may help.
---@field package _least number The fewest seconds that have been left to go,
---@field package _setbacks number and how often things have gone wrong since.
---@field package _falling integer Steps with nothing to land on.
---@field package _rest_until number After "stuck".
local Way = {}
Way.__index = Way

local MOST_SETBACKS = 8
local REST = 1 -- Seconds after "stuck", before it tries again.
local LONGEST_FALL = 10 -- Seconds.
local WAITS = { searching = true, watching = true }

---@param controller tileweld.Controller
---@param avoid any[] Filters.
---@return tileweld.route.Way
function Way.new(controller, avoid)
  return setmetatable({ _controller = controller, _avoid = avoid, _knowledge = Knowledge.of(controller._level) }, Way)
end

---A pilot on an up-to-date graph.
---@param is_asked boolean
---@return tileweld.route.Pilot
function Way:_new_pilot(is_asked)
  local graph = self._knowledge:graph(self._controller, self._avoid, is_asked)
  self._knowledge:refresh(graph)
  return Pilot.new(self._controller, graph)
end

function Way:_start_afresh()
  self._planner, self._least, self._setbacks, self._falling = self._planner:afresh(), math.huge, 0, 0
end

---@param aim tileweld.Destination
---@param flight? table As `record` gave it.
---@return true? accepted
---@return string? why
function Way:aim(aim, _, flight)
  local knowledge = self._knowledge
  knowledge.decks:watch()
  if not self._pilot then
    self._pull = self._controller._pull * self._controller._probe.down
    self._pilot = self:_new_pilot(false)
    self._graph, self._planner = self._pilot.graph, Planner.new(knowledge, self._pilot.graph)
    self._link_plans = nil
  end
  knowledge:refresh(self._graph)
  if flight then
    self._pilot:resume(flight)
  end
  local goal, from = goals.of(self._graph, aim), self._pilot:start()
  if not (goal or aim.entity) or (not from and self._pilot.state.grounded) then
    return nil, "blocked"
  end
  local haste = self.is_unhurried and "none" or not aim.entity and "saved" or nil
  local why, seconds
  if goal and from and not flight then
    why, seconds = self._planner:afresh():next_link(from, goal, haste)
  end
  if type(why) == "string" and not WAITS[why] then
    return nil, why
  end
  self._aim, self._goal, self._goal_plans, self._link_plans = aim, goal, self._graph.plans, nil
  self._rest_until, self._pilot.coast, self.is_guessing = -math.huge, 0, not seconds
  self:_start_afresh()
  return true
end

---@param input tileweld.Input
---@return "stuck"
function Way:_give_up(input)
  self._rest_until = self._controller._level.time + REST
  self:_start_afresh()
  self._pilot:hold(input)
  return "stuck"
end

---Keeps the goal where it should be, as an entity moves and the level changes.
---@return boolean is_touching Whether the body is at an entity, or has touched a box.
function Way:_follow_goal()
  local graph, aim, before, box = self._graph, self._aim, self._goal, nil
  if aim.entity then
    self._goal, box = goals.following(graph, aim.entity)
    if self._goal ~= before and not (self._goal and before and self._goal.key == before.key) then
      self._link_plans, self._least = nil, math.huge
    end
  elseif self._goal_plans ~= graph.plans and not (before and before.box) then
    self._goal, self._goal_plans = goals.of(graph, aim), graph.plans
  end
  local goal, link, state = self._goal, self._pilot.link, self._pilot.state
  if box and link and link.kind == "end" and link.to.kind == "floor" and not self._is_detour then
    link.x = goals.towards(link.to, (box.x1 + box.x2) / 2)
  end
  box = box or (goal and goal.box)
  if box and moves.touches(graph.probe, box, state.x, state.y, graph.probe.skin / 2) then
    self._touched = goal and goal.box and goal
    return true
  end
  return goal ~= nil and self._touched == goal
end

---Gives the pilot something to do, if there is anything.
---@param node? any Where the body is known to be.
---@return boolean has_given_up
function Way:_choose(node)
  local pilot, goal = self._pilot, self._goal
  local state = pilot.state
  node = node or pilot:locate() or (pilot.link and pilot.node)
  if not node then
    self._falling = self._falling + 1
    if self._falling % 8 == 1 then
      pilot:recover(goal and goal.x < state.x and -1 or 1)
    end
    return state.grounded or self._falling * self._graph.probe.dt > LONGEST_FALL
  elseif not goal then
    return true
  end
  local from = { node = node, x = state.x, y = state.y }
  local link, seconds = self._planner:next_link(from, goal, self.is_unhurried and "none" or nil)
  self._falling = 0
  if type(link) == "table" then
    self._link_plans, self._is_detour = self._graph.plans, not seconds
    if seconds and seconds < self._least then
      self._least, self._setbacks = seconds, 0
    end
    pilot:take(node, link)
  elseif link ~= "searching" then
    pilot:take()
  end
  return type(link) == "string" and not WAITS[link]
end

---At the end of its route, the body has arrived at a place. An entity or a box it has still to touch.
---@param input tileweld.Input
---@return "arrive"|"stuck"|nil
function Way:_wait_there(input)
  if self._is_detour or self._link_plans ~= self._graph.plans then -- It may be the end of an earlier goal's route.
    self._link_plans = nil
    return nil
  elseif not (self._aim.entity or self._goal.box) then
    return "arrive"
  end
  self._setbacks = self._setbacks + self._graph.probe.dt * MOST_SETBACKS / REST
  return self._setbacks > MOST_SETBACKS and self:_give_up(input) or nil
end

---Has the pilot go on until it has pressed the inputs for this step.
---@param input tileweld.Input
---@return "arrive"|"stuck"|nil
function Way:_go_on(input)
  local pilot, node = self._pilot, nil
  for _ = 1, 4 do
    if not pilot.move and not (pilot.link and self._link_plans == self._graph.plans) and self:_choose(node) then
      return self:_give_up(input)
    elseif not (pilot.move or pilot.link) then
      pilot:hold(input)
      return nil
    end
    local link = pilot.link --[[@as tileweld.route.Link]]
    local outcome = pilot:drive(input)
    if not outcome then
      return nil
    elseif outcome == "there" then
      return self:_wait_there(input)
    elseif outcome ~= "done" or (link.move and (link.move.deck or link.move.touch)) then
      -- Even a flight that went as planned may have to come again, if it was to a deck or has not touched its box.
      self._setbacks = self._setbacks + 1
    end
    if outcome == "failed" and link then
      self._planner:note_failure(link)
    end
    if self._setbacks > MOST_SETBACKS then
      return self:_give_up(input)
    end
    node = outcome == "done" and pilot.node or nil
    pilot:take()
  end
  return nil
end

---@param input tileweld.Input
---@return "arrive"|"stuck"|nil
function Way:step(input)
  if self._pull ~= self._controller._pull * self._controller._probe.down then
    self._pilot = nil -- Gravity has changed, so this is another build.
    self._goal = self:aim(self._aim) and self._goal
  end
  local graph, pilot = self._graph, self._pilot
  input.up, input.down, input.jump = false, false, false
  self._knowledge:begin_step(graph)
  if self._link_plans == graph.plans and pilot:coasts(input) then
    return nil
  end
  pilot:read()
  input.left, input.right = false, false
  local has_arrived = self:_follow_goal()
  self._setbacks = has_arrived and 0 or self._setbacks
  local is_resting = has_arrived or self._controller._level.time < self._rest_until
  if is_resting and not pilot.move and (pilot.state.grounded or pilot.state.climbing) then
    pilot:hold(input)
    return has_arrived and "arrive" or "stuck"
  end
  local said = self:_go_on(input)
  return has_arrived and "arrive" or said
end

---@return table? flight
function Way:record()
  return self._pilot and self._pilot:record()
end

---Notes where the moving platforms are, in a step in which the way does not steer.
function Way:watch()
  self._knowledge.decks:watch()
end

---@param x number
---@param y number
---@return tileweld.PlannedRoute? route
---@return string? why
function Way:route(x, y)
  return reports.route(self._knowledge, self:_new_pilot(not self.is_unhurried), x, y)
end

---@return { x: number, y: number, dx: integer?, dy: integer? }[]
function Way:survey()
  return reports.survey(self:_new_pilot(not self.is_unhurried))
end

return Way
