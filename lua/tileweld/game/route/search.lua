-- A* over a graph's nodes, which can be left and taken up again. A flight waits in the queue at a guess of its cost,
-- and is only tried if its turn comes, so a body that can walk to its goal tries hardly any.
local links = require("tileweld.game.route.links")
local repertoire = require("tileweld.game.route.repertoire")

---For each node, how to go on towards one goal; false where there is no way. `decks` lists the decks that such nodes
---lead to.
---@alias tileweld.route.Plan table<any, { link: tileweld.route.Link, seconds: number }|false|any>

---@alias tileweld.route.Place { node: any, x: number, y: number }

---@class tileweld.route.Search
---@field reached table<tileweld.route.Node, table>
---@field order tileweld.route.Node[] The same, as they were reached.
---@field result? "found"|"unreachable"|"too far"
---@field graph tileweld.route.Graph
---@field goal tileweld.route.Goal
---@field plan tileweld.route.Plan Filled at the end.
---@field package _banned table<tileweld.route.Link, any>
---@field package _queue table[] A binary heap.
---@field package _highest table<tileweld.route.Run, number> The y of each wall's highest stop that has been reached.
---@field package _pace number Seconds for a unit of distance.
local Search = {}
Search.__index = Search

local abs, floor, max, min, sqrt = math.abs, math.floor, math.max, math.min, math.sqrt

-- In seconds: what a flight costs beyond its time in the air, the guess for one that is untried, the further guess for
-- one that has proved hard, the reluctance to use a wall, and the wait for a deck.
local TAKEOFF, UNTRIED, HARD, WALL, DECK = 0.25, 0.7, 6, 2.5, 3
local FIRST_TRIES = 2 -- The moves that a flight gets before it counts as hard.
local GREED = 1.6 -- Weighs the distance that is left. Routes get a little longer, and searches far shorter.
local WIDEST, DEEPEST = 64, 128 -- The most pitches that one move goes across, and up or down.
local SHALLOWEST = 12 -- Pitches under any node in which its flights may end.
local MOST_NODES = 20000
local NODE_WORK = 30

---@param queue table[]
---@param item table
local function push(queue, item)
  local index, cost = #queue + 1, item.cost
  while index > 1 and queue[floor(index / 2)].cost > cost do
    queue[index], index = queue[floor(index / 2)], floor(index / 2)
  end
  queue[index] = item
end

---@param queue table[]
---@return table?
local function pop(queue)
  local count = #queue - 1
  local first, last, index = queue[1], queue[count + 1], 1
  queue[max(count + 1, 1)] = nil
  while 2 * index <= count do
    local child = 2 * index
    child = child < count and queue[child + 1].cost < queue[child].cost and child + 1 or child
    if queue[child].cost >= last.cost then
      break
    end
    queue[index], index = queue[child], child
  end
  queue[index] = count > 0 and last or nil
  return first
end

---@param graph tileweld.route.Graph
---@param from tileweld.route.Place
---@param goal tileweld.route.Goal
---@param plan tileweld.route.Plan What is known already.
---@param banned table<tileweld.route.Link, any>
---@return tileweld.route.Search
function Search.new(graph, from, goal, plan, banned)
  local probe = graph.probe
  local self = { graph = graph, goal = goal, plan = plan, reached = {}, order = {}, _banned = banned }
  self._queue, self._highest = { { cost = 0, seconds = 0, node = from.node, x = from.x, y = from.y } }, {}
  self._pace = 1 / max(probe.tuning.run_speed, probe.meter / 100)
  return setmetatable(self, Search)
end

---@param x number
---@param y number
---@return number seconds
function Search:_left(x, y)
  local dx, dy = x - self.goal.x, y - self.goal.y
  return sqrt(dx * dx + dy * dy) * self._pace * GREED
end

---The seconds that it takes to go so far within a node.
---@param tuning table
---@param node any
---@param dx number
---@param dy number
---@return number
function Search.travel(tuning, node, dx, dy)
  local kind, speed = node.kind, tuning.wall_slide_speed or tuning.fall_speed
  speed = kind == "ladder" and tuning.climb_speed or kind and tuning.run_speed or speed
  return abs((kind == "floor" or kind == "deck") and dx or dy) / max(speed, 1e-6)
end

---@param item table
---@param link tileweld.route.Link
function Search:_follow(item, link)
  local node, to = links.node_of(link.to), link.landing or link.to
  if not self._banned[link] and (not self.reached[node] or link.target == self.goal.box and link.target) then
    local seconds = item.seconds
      + Search.travel(self.graph.probe.tuning, item.node, link.x - item.x, link.y - item.y)
      + link.seconds
    seconds = seconds + (link.move and TAKEOFF or 0) + (node.kind == "deck" and DECK or 0)
    local is_last = link.target ~= nil and link.target == self.goal.box
    local cost = seconds + (is_last and 0 or self:_left(to.x, to.y))
    push(
      self._queue,
      { cost = cost, seconds = seconds, node = node, x = to.x, y = to.y, link = link, before = item, is_last = is_last }
    )
  end
end

---Whether a flight to this target could lead anywhere new. `y` is the highest that it might get.
---@param target any
---@param y number
---@return boolean
function Search:_is_new(target, y)
  if target.kind == "wall" then
    return (self._highest[target] or math.huge)
      > max(y + self.graph.probe.pitch, target.y1 + self.graph.probe.pitch / 2)
  end
  return not self.reached[target]
end

---Queues the flight from an item's node to a target, unless that is plainly out of reach.
---@param item table
---@param target any
function Search:_consider(item, target)
  local graph, node, height = self.graph, item.node, item.height
  local probe, x1, y1, x2, y2 = graph.probe, links.extent(graph.probe, target)
  local gap, from_wall = max(x1 - item.x2, item.x1 - x2, 0), node.run ~= nil
  local top = item.y1 - (target.kind == "wall" and repertoire.rise(probe, gap, from_wall) or height)
  if target == node or y2 < top - (target.kind and 0 or probe.height) or not self:_is_new(target, top) then
    return
  elseif gap > repertoire.reach(probe, height, item.y1 - y2, from_wall) then
    return
  elseif
    target.side
    and (x1 - (target.side > 0 and item.x1 or item.x2)) * target.side < -(from_wall and probe.skin or probe.width)
  then
    return
  end
  local link, otherwise = links.known(graph, node, target)
  if link then
    self:_follow(item, link)
  elseif otherwise ~= "none" and not (otherwise == "hard" and target.side) then
    local x, y = max(x1, min(x2, item.x)), max(y1, min(y2, target.kind == "wall" and top or item.y))
    local is_hard, seconds = otherwise == "hard", gap * self._pace
    local guess = abs(x - item.x) * self._pace + UNTRIED + 2 * seconds * seconds + (is_hard and HARD or 0)
    push(
      self._queue,
      { cost = item.seconds + guess + self:_left(x, y), before = item, target = target, top = top, is_hard = is_hard }
    )
  end
end

---Considers the runs of one kind that lie round an item's node.
---@param item table
---@param kind "floor"|"ladder"|"wall"
function Search:_consider_all(item, kind)
  local probe, bottom = self.graph.probe, item.y2 + item.depth
  local across = min(repertoire.reach(probe, item.height, item.y1 - bottom, item.node.run ~= nil), WIDEST * probe.pitch)
  self.graph:each_run(kind, item.x1 - across, item.y1 - item.height, item.x2 + across, bottom, function(run)
    self:_consider(item, run)
  end)
end

---Goes on along a run into the next.
---@param item table
---@param run tileweld.route.Run
---@param side integer
function Search:_go_beyond(item, run, side)
  local to = self.graph:beyond(run, side)
  if to then
    local is_straight = to == to.run[side < 0 and #to.run or 1]
    self:_follow(item, { kind = "join", x = to.x, y = to.y, to = to, seconds = 0, is_straight = is_straight })
  end
end

---How far under a floor its flights may end: as deep as the falls from its ends.
---@param run tileweld.route.Run
---@return number
function Search:_depth(run)
  local probe, pitches = self.graph.probe, SHALLOWEST
  for side = -1, 1, 2 do
    if self.graph:is_open(run, side) or run[1].one_way then
      local x, y = run.ends[side].x + side * (probe.half_width + probe.pitch), run.y2 + probe.half_height + probe.skin
      local fraction = probe:ray(x, y, x, y + DEEPEST * probe.pitch)
      pitches = max(pitches, fraction < 1 and fraction * DEEPEST + 4 or WIDEST / 2)
    end
  end
  return pitches * probe.pitch
end

---Steps between a floor and a ladder, where the one passes through the other or right beside it.
---@param item table
---@param kind "floor"|"ladder" What to step onto.
function Search:_step_across(item, kind)
  local graph, probe = self.graph, self.graph.probe
  local across, down = probe.pitch * (kind == "floor" and 1.1 or 0.6), probe.pitch * 0.6
  graph:each_run(kind, item.x1 - across, item.y1 - down, item.x2 + across, item.y2 + down, function(run)
    local ladder = kind == "ladder" and run or item.node
    local x, foot = ladder.x1, graph:stop_of(kind == "floor" and run or item.node, ladder.x1, 0)
    local y = foot.y - probe.skin / 2
    if abs(foot.x - x) > across or foot.y < ladder.y1 - down or foot.y > ladder.y2 + down then
      return
    elseif kind == "ladder" then
      self:_follow(item, { kind = "grab", x = x, y = foot.y, to = graph:stop_of(run, x, foot.y), seconds = 0.1 })
    elseif not probe:cast(x, y, foot.x - x, 0) then
      self:_follow(item, { kind = "leave", x = x, y = foot.y, to = foot, seconds = 0.1 })
    end
  end)
end

---@param item table
function Search:_expand(item)
  local graph, node = self.graph, item.node
  local tuning = graph.probe.tuning
  item.x1, item.y1, item.x2, item.y2 = links.extent(graph.probe, node)
  if node.kind == "floor" or node.kind == "ladder" then
    self:_go_beyond(item, node, -1)
    self:_go_beyond(item, node, 1)
    if tuning.climb_speed then
      self:_step_across(item, node.kind == "floor" and "ladder" or "floor")
    end
  elseif node.run then
    self._highest[node.run] = min(self._highest[node.run] or node.y, node.y)
    local to = node.run[node.index + 2] or node.run[node.index + 1] or graph:beyond(node.run, 1)
    if to and tuning.wall_slide_speed then
      self:_follow(item, { kind = "join", x = to.x, y = to.y, to = to, seconds = 0, is_straight = true })
    end
  end
  push(self._queue, { cost = item.cost + TAKEOFF, before = item, queues = self._queue_flights })
end

---@param item table
function Search:_queue_walls(item)
  self:_consider_all(item, "wall")
end

---@param item table
function Search:_queue_flights(item)
  local probe, node = self.graph.probe, item.node
  local tuning = probe.tuning
  item.height = min(repertoire.height(probe, node.run ~= nil), DEEPEST * probe.pitch)
  item.depth, probe.work =
    node.kind == "floor" and self:_depth(node) or SHALLOWEST * probe.pitch, probe.work + NODE_WORK
  self:_consider_all(item, "floor")
  if tuning.climb_speed then
    self:_consider_all(item, "ladder")
  end
  for _, deck in ipairs(self.graph.decks) do
    self:_consider(item, deck)
  end
  if self.goal.box then
    self:_consider(item, self.goal.box)
  end
  if tuning.wall_jump_speed and item.height > 0 then
    push(self._queue, { cost = item.cost + (node.run and 0 or WALL), before = item, queues = self._queue_walls })
  end
end

---Writes the way that has been found into the plan.
---@param item table
---@param seconds number In all.
function Search:_succeed(item, seconds)
  while item.before do
    -- Another search may have been here meanwhile. Its way stands, or the two might lead round in a circle.
    local node = item.before.node
    self.plan[node] = self.plan[node] or { link = item.link, seconds = seconds - item.before.seconds }
    item = item.before
  end
  self.result = "found"
end

---@param result "unreachable"|"too far"
function Search:_fail(result)
  local plan = self.plan
  plan.decks, plan.why = plan.decks or {}, result
  for index = 1, result == "too far" and 1 or #self.order do
    plan[self.order[index]] = plan[self.order[index]] or false
  end
  for _, deck in ipairs(self.graph.decks) do
    plan.decks[#plan.decks + 1] = self.reached[deck] and deck or nil
  end
  self.result = result
end

---@param item table
function Search:_visit(item)
  local node = item.node
  self.reached[node], self.order[#self.order + 1] = item, node
  local known = self.plan[node]
  local x, y = self.goal.place_in(node)
  if x then
    self.plan[node] = { link = { kind = "end", x = x, y = y, to = node, seconds = 0 }, seconds = 0 }
    self:_succeed(item, item.seconds)
  elseif known then
    local seconds = item.seconds + known.seconds
    push(self._queue, { cost = seconds, seconds = seconds, joins = item })
  elseif known == nil then
    self:_expand(item)
  end
end

---@param item table A flight whose turn has come.
function Search:_try(item)
  local target = item.target
  if self:_is_new(target, item.top) then
    local find = target.kind and links.find or links.plan
    local link = find(self.graph, item.before.node, target, item.is_hard and math.huge or FIRST_TRIES)
    if link.kind then
      self:_follow(item.before, link)
    elseif link.is_unfinished and not target.side then
      item.cost, item.is_hard = item.cost + HARD, true
      push(self._queue, item)
    end
  end
end

---Searches until there is a result, or the probe's work has reached `until_work`.
---@param until_work number
---@return string? result
function Search:run(until_work)
  local graph, queue = self.graph, self._queue
  while not self.result and graph.probe.work < until_work do
    local item = pop(queue)
    if not item or #self.order > MOST_NODES then
      self:_fail(item and "too far" or "unreachable")
    elseif item.joins or item.is_last then
      self:_succeed(item.joins or item, item.seconds)
    elseif item.queues then
      item.queues(self, item.before)
    elseif item.target then
      self:_try(item)
    elseif not self.reached[item.node] then
      self:_visit(item)
    end
  end
  return self.result
end

return Search
