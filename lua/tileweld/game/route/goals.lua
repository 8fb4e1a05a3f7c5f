-- Turns a place, an entity or a box into what a search looks for.
local Decks = require("tileweld.game.route.decks")
local Graph = require("tileweld.game.route.graph")
local moves = require("tileweld.game.route.moves")

---@class tileweld.route.Goal
---@field x number
---@field y number
---@field key any Goals with one key share a plan.
---@field place_in fun(node: any): any, any Where to go in a node, if the goal is reached there.
---@field box? tileweld.route.Box To touch, in the air if need be.
---@field offset? number From the middle of a deck.

local goals = {}

local abs, max = math.abs, math.max

local FURTHEST_DOWN = 128 -- Pitches, from a body in the air to the floor under it.
local LOOK_EVERY = 0.15 -- Seconds between two looks at an entity that is followed.

---@param node any
---@param x number
---@param y number
---@return tileweld.route.Goal
function goals.in_node(node, x, y)
  x = node.kind == "floor" and Graph.within(node, x) or node.kind == "ladder" and node.x1 or x
  local function place_in(other)
    if other == node then
      return x, y
    end
  end
  return { x = x, y = y, key = node, place_in = place_in }
end

---Where to walk on a floor so as to touch something at x. It is safe to walk into a wall.
---@param run tileweld.route.Run
---@param x number
---@return number
function goals.towards(run, x)
  return run.ends[x < run.x1 and -1 or 1].kind == "wall" and x or Graph.within(run, x)
end

---@param graph tileweld.route.Graph
---@param box tileweld.route.Box
---@return tileweld.route.Goal
local function touching(graph, box)
  local probe, middle_x, middle_y = graph.probe, (box.x1 + box.x2) / 2, (box.y1 + box.y2) / 2
  local function place_in(node)
    if node.kind == "floor" or node.kind == "ladder" then
      local x = node.kind == "floor" and Graph.within(node, middle_x) or node.x1
      local y = graph:stop_of(node, x, middle_y).y
      if moves.touches(probe, box, x, y, probe.skin / 2) then
        return x, y
      end
    end
  end
  return { x = middle_x, y = middle_y, key = box, place_in = place_in, box = box }
end

---The stop on the floor that lies under a place, however far.
---@param graph tileweld.route.Graph
---@param x number
---@param y number
---@return tileweld.route.Stop?
function goals.beneath(graph, x, y)
  local probe = graph.probe
  local depth = FURTHEST_DOWN * probe.pitch
  local fraction = probe:cast(x, y, 0, depth)
  return fraction and graph:floor_under(x, y + fraction * depth)
end

---@param graph tileweld.route.Graph
---@param x number
---@param y number
---@param above number How far over a deck's top the place may be.
---@return tileweld.route.Goal?
local function on_deck(graph, x, y, above)
  local probe = graph.probe
  for _, deck in ipairs(graph.decks) do
    local mover = x > deck.x1 - 2 * deck.half_width
      and x < deck.x2 + 2 * deck.half_width
      and Decks.mover(deck, probe.down)
    if mover and x > mover.x1 and x < mover.x2 and y <= mover.y1 + probe.skin and y > mover.y1 - above then
      local goal, room = goals.in_node(deck, x, y), max(deck.half_width - probe.half_width, 0)
      goal.offset = max(-room, math.min(room, x - (mover.x1 + mover.x2) / 2))
      return goal
    end
  end
  return nil
end

---The nearest place to stand or hang within a cell of a point. A point that has none is touched in a jump.
---@param graph tileweld.route.Graph
---@param x number
---@param y number
---@return tileweld.route.Goal? goal Nil if the point is inside something solid.
local function at_place(graph, x, y)
  local probe = graph.probe
  local across = max(2 * probe.pitch, probe.half_width) + probe.skin
  local down = probe.half_height + across * 0.75
  local goal = on_deck(graph, x, y, probe.height + across / 2)
  local stop = not goal and graph:stop_near("floor", x, y, across, down)
  local rung = not goal and probe.tuning.climb_speed and graph:stop_near("ladder", x, y, across, down)
  if rung and (not stop or abs(rung.x - x) + abs(rung.y - y) + probe.pitch < abs(stop.x - x) + abs(stop.y - y)) then
    return goals.in_node(rung.run, x, rung.y)
  elseif stop then
    return goals.in_node(stop.run, x, stop.y)
  elseif goal then
    return goal
  end
  for _, hit in ipairs(probe:overlap(x, y, probe.skin, probe.skin)) do
    if not hit.sensor and not hit.one_way then
      return nil
    end
  end
  return touching(graph, { x1 = x, y1 = y, x2 = x, y2 = y })
end

---@param probe tileweld.route.Probe
---@param entity tileweld.Entity
---@param box? table To fill.
---@return any box
function goals.box_of(probe, entity, box)
  local x, y = entity.body:position()
  box = box or {}
  box.x1, box.x2 = x - entity.width / 2, x + entity.width / 2
  box.y1, box.y2 = y * probe.down - entity.height / 2, y * probe.down + entity.height / 2
  return box
end

---@param graph tileweld.route.Graph
---@param entity tileweld.Entity
---@param box tileweld.route.Box The entity's.
---@return tileweld.route.Goal?
local function near_entity(graph, entity, box)
  local probe, legs = graph.probe, entity.controller
  local x, y = (box.x1 + box.x2) / 2, box.y2 - probe.half_height
  local vx, vy = entity.body:velocity()
  local goal = on_deck(graph, x, box.y2, probe.pitch)
  local is_climbing = legs and legs.climbing and probe.tuning.climb_speed
  local stop = is_climbing and graph:stop_near("ladder", x, y, probe.cell, probe.cell) or graph:floor_under(x, y)
  if goal or (not stop and vx == 0 and vy == 0) then
    return goal or touching(graph, box)
  end
  stop = stop or goals.beneath(graph, x, y - probe.skin) or graph:stop_near("floor", x, y, 2 * probe.meter, probe.meter)
  return stop and goals.in_node(stop.run, x, stop.y)
end

---The goal at an entity: where it stands or will land. All who follow it share this.
---@param graph tileweld.route.Graph
---@param entity tileweld.Entity
---@return tileweld.route.Goal? goal The last one that it had, while it is over a pit.
---@return tileweld.route.Box box Where it is now.
function goals.following(graph, entity)
  local seen, probe = graph.followed[entity] or { looked = -math.huge, box = {} }, graph.probe
  local time = probe.level.time
  if seen.time ~= time then
    graph.followed[entity], seen.time = seen, time
    local box = goals.box_of(probe, entity, seen.box)
    local has_moved = box.x1 ~= seen.x or box.y1 ~= seen.y or seen.was_moving
    if (has_moved and abs(time - seen.looked) >= LOOK_EVERY) or seen.plans ~= graph.plans then
      seen.goal = near_entity(graph, entity, goals.box_of(probe, entity)) or seen.goal
      seen.was_moving = box.x1 ~= seen.x or box.y1 ~= seen.y
      seen.looked, seen.x, seen.y, seen.plans = time, box.x1, box.y1, graph.plans
    end
  end
  return seen.goal, seen.box
end

---@param graph tileweld.route.Graph
---@param aim tileweld.Destination
---@return tileweld.route.Goal?
function goals.of(graph, aim)
  if aim.entity then
    return (goals.following(graph, aim.entity))
  end
  local x, y = aim.x or 0, aim.y * graph.probe.down
  if aim.width then
    return touching(
      graph,
      { x1 = x - aim.width / 2, y1 = y - aim.height / 2, x2 = x + aim.width / 2, y2 = y + aim.height / 2 }
    )
  end
  return at_place(graph, x, y)
end

return goals
