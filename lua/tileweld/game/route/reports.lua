-- Answers about where a body could go, in the world's own coordinates.
local Planner = require("tileweld.game.route.planner")
local Search = require("tileweld.game.route.search")
local goals = require("tileweld.game.route.goals")
local links = require("tileweld.game.route.links")

local reports = {}

---The way to a place, with a point at each takeoff, top of a jump and landing.
---@param knowledge tileweld.route.Knowledge
---@param pilot tileweld.route.Pilot
---@param x number
---@param y number
---@return tileweld.PlannedRoute? route
---@return string? why
function reports.route(knowledge, pilot, x, y)
  local graph, from = pilot.graph, pilot:start()
  local goal = from and goals.of(graph, { x = x, y = y })
  if not (from and goal) then
    return nil, "blocked"
  end
  local plan, node = assert(Planner.new(knowledge, graph):plan(from, goal, "none")), from.node
  if not plan[node] then
    return nil, plan.why
  end
  local tuning, down = graph.probe.tuning, graph.probe.down
  local points, count, seconds = { from.x, from.y * down }, 2, 0
  x, y = from.x, from.y
  while true do
    local link = plan[node].link
    local to_x, to_y, landing = link.x, link.y, link.landing
    if link.kind == "end" then
      to_x, to_y = goal.place_in(node)
    end
    seconds = seconds + Search.travel(tuning, node, to_x - x, to_y - y) + link.seconds
    x, y = to_x, to_y
    points[count + 1], points[count + 2], count = x, y * down, count + 2
    if landing then
      x, y = landing.x, landing.y
      points[count + 1], points[count + 2] = landing.top_x, landing.top_y * down
      points[count + 3], points[count + 4], count = x, y * down, count + 4
    end
    if link.kind == "end" or (goal.box and link.target == goal.box) then
      return { points = points, seconds = seconds }
    end
    node = links.node_of(link.to)
  end
end

---The places that the body can reach, about one a cell. Those at the end of a floor point outwards.
---@param pilot tileweld.route.Pilot
---@return { x: number, y: number, dx: integer?, dy: integer?, is_ledge: boolean? }[]
function reports.survey(pilot)
  local graph, from, places = pilot.graph, pilot:start(), {}
  if not from then
    return places
  end
  local search, down = Search.new(graph, from, goals.in_node({}, from.x, from.y), {}, {}), graph.probe.down
  search:run(math.huge)
  for _, node in ipairs(search.order) do
    for index = 1, #node, 2 do
      places[#places + 1] = { x = node[index].x, y = node[index].y * down }
    end
    for side = -1, 1, 2 do
      if node.kind == "floor" and not graph:beyond(node, side) then
        local last = node.ends[side].kind == "wall" and node.ends[side] or node[side < 0 and 1 or #node]
        places[#places + 1] = { x = last.x, y = last.y * down, dx = side, dy = 0, is_ledge = not last.kind }
      end
    end
  end
  return places
end

return reports
