-- Chooses one body's next link. It uses the plans that all bodies of its build share, until a link has failed it twice;
-- from then on it keeps plans of its own, without that link.
local Decks = require("tileweld.game.route.decks")
local Search = require("tileweld.game.route.search")
local goals = require("tileweld.game.route.goals")
local links = require("tileweld.game.route.links")

---@class tileweld.route.Planner
---@field package _knowledge tileweld.route.Knowledge
---@field package _graph tileweld.route.Graph
---@field package _search? tileweld.route.Search
---@field package _failed table<tileweld.route.Link, true>
---@field package _banned table<tileweld.route.Link, true>
---@field package _own? { shared: table, [any]: tileweld.route.Plan } Good while the graph's plans are `shared`.
---@field package _hopes_until? number
---@field package _ridden table<tileweld.route.Deck, number> When the body first stood on each, to see where it goes.
local Planner = {}
Planner.__index = Planner

local NONE = {}
local LONGEST_HOPE = 45 -- Seconds. New decks may keep coming, as a turret's shots do.

---@param knowledge tileweld.route.Knowledge
---@param graph tileweld.route.Graph
---@param ridden? table From an earlier planner of the same body.
---@return tileweld.route.Planner
function Planner.new(knowledge, graph, ridden)
  ridden = ridden or setmetatable({}, { __mode = "k" })
  local self = { _knowledge = knowledge, _graph = graph, _failed = {}, _banned = {}, _ridden = ridden }
  return setmetatable(self, Planner)
end

---@return tileweld.route.Planner planner One that has forgotten all failures.
function Planner:afresh()
  return Planner.new(self._knowledge, self._graph, self._ridden)
end

---@param link tileweld.route.Link
function Planner:note_failure(link)
  if self._failed[link] then
    self._banned[link], self._own, self._search = true, {}, nil
  end
  self._failed[link] = true
end

---The plan for a goal, once it says how to go on from a node. Until then, it searches for as long as it may.
---@param from tileweld.route.Place
---@param goal tileweld.route.Goal
---@param haste? tileweld.route.Haste
---@return tileweld.route.Plan?
function Planner:plan(from, goal, haste)
  local graph, node = self._graph, from.node
  if self._own and self._own.shared ~= graph.plans then
    self._own = { shared = graph.plans }
  end
  local plans = self._own or graph.plans
  if not plans[goal.key] then
    plans[goal.key], plans.count = {}, (plans.count or 0) + 1
  end
  local plan, search = plans[goal.key], self._search
  self._search = nil
  if plan[node] == nil then
    -- A search goes on though the goal or the level has changed since, or it might never end. What it has found out
    -- makes the next one short.
    search = search or Search.new(graph, from, goal, plan, self._banned)
    if not self._knowledge:spend(search, haste) then
      self._search = search
    elseif search.goal.key == goal.key then
      plan = search.plan
    end
  end
  return plan[node] ~= nil and plan or nil
end

---The first link of a plan that takes more than going on along a surface.
---@param plan tileweld.route.Plan
---@param node any
---@param goal tileweld.route.Goal
---@return tileweld.route.Link
local function first_link(plan, node, goal)
  local link, grip = plan[node].link, node.grip
  while link.is_straight do
    node = links.node_of(link.to)
    link, grip = plan[node].link, grip and math.min(grip, node.grip)
  end
  if link.kind == "end" then
    local x, y = goal.place_in(node)
    link = { kind = "end", x = x, y = y, to = node, seconds = 0, offset = goal.offset }
  end
  link.grip = grip and math.min(grip, link.grip or 1)
  return link
end

---Where there is no way, a deck may yet lead there: one that has not been ridden, or that is still showing new places.
---@param plan tileweld.route.Plan
---@param node any
---@return tileweld.route.Deck|boolean hope A deck to go to, or whether it is worth waiting.
function Planner:_hope(plan, node)
  local time, ridden = self._graph.probe.level.time, self._ridden
  self._hopes_until = self._hopes_until or time + LONGEST_HOPE
  if time > self._hopes_until then
    return false
  elseif node.kind == "deck" then
    ridden[node] = ridden[node] or time
    if time < math.max(ridden[node], node.learned) + Decks.PATIENCE then
      return true
    end
  end
  for _, deck in ipairs(plan.decks or NONE) do
    if not ridden[deck] and not deck.is_gone then
      return deck
    end
  end
  for _, deck in ipairs(self._graph.decks) do
    if time < deck.learned + Decks.PATIENCE then
      return true
    end
  end
  return false
end

---@param from tileweld.route.Place
---@param goal tileweld.route.Goal
---@param haste? tileweld.route.Haste
---@return tileweld.route.Link|"searching"|"watching"|"unreachable"|"too far" link Or why there is none.
---@return number? seconds What is left to the goal; nil if the link only leads to a deck that may help.
function Planner:next_link(from, goal, haste)
  local node, plan = from.node, self:plan(from, goal, haste)
  if not plan then
    return "searching"
  elseif plan[node] then
    self._hopes_until = nil
    return first_link(plan, node, goal), plan[node].seconds
  end
  local deck = self:_hope(plan, node)
  if type(deck) == "boolean" then
    return deck and "watching" or plan.why
  end
  goal = goals.in_node(deck, deck.x1, deck.y1 * self._graph.probe.down)
  plan = self:plan(from, goal, haste)
  if plan and not plan[node] then
    self._ridden[deck] = -math.huge
  end
  return plan and plan[node] and first_link(plan, node, goal) or "searching"
end

return Planner
