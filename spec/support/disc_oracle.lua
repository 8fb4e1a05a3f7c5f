-- Where a disc can go, by brute force: a scene is a list of polygons and lines, and every question tries every edge.
local oracle = {}

function oracle.random(seed)
  return function(low, high)
    seed = seed * 16807 % 2147483647
    seed = seed * 16807 % 2147483647
    return low and low + seed % (high - low + 1) or seed / 2147483647
  end
end

local function to_segment(x, y, ax, ay, bx, by)
  local dx, dy = bx - ax, by - ay
  local along = dx == 0 and dy == 0 and 0 or ((x - ax) * dx + (y - ay) * dy) / (dx * dx + dy * dy)
  along = along < 0 and 0 or along > 1 and 1 or along
  return math.sqrt((ax + along * dx - x) ^ 2 + (ay + along * dy - y) ^ 2)
end

local function side(x, y, ax, ay, bx, by)
  return (bx - ax) * (y - ay) - (by - ay) * (x - ax)
end

---The edges of closed chains, each as { ax, ay, bx, by }.
function oracle.edges(chains)
  local edges = {}
  for _, chain in ipairs(chains) do
    local points = chain.points
    for i = 1, #points, 2 do
      local j = (i + 1) % #points + 1
      edges[#edges + 1] = { points[i], points[i + 1], points[j], points[j + 1] }
    end
  end
  return edges
end

function oracle.is_inside(edges, x, y)
  local inside = false
  for _, edge in ipairs(edges) do
    if
      (edge[2] <= y) ~= (edge[4] <= y) and (side(x, y, edge[1], edge[2], edge[3], edge[4]) > 0) == (edge[4] > edge[2])
    then
      inside = not inside
    end
  end
  return inside
end

---How near a segment comes to any edge, or `most` if that is less.
function oracle.clearance(edges, most, x1, y1, x2, y2)
  local left, right, top, bottom = math.min(x1, x2), math.max(x1, x2), math.min(y1, y2), math.max(y1, y2)
  for _, edge in ipairs(edges) do
    local ax, ay, bx, by = edge[1], edge[2], edge[3], edge[4]
    local is_across = (ax > left - most or bx > left - most) and (ax < right + most or bx < right + most)
    if is_across and (ay > top - most or by > top - most) and (ay < bottom + most or by < bottom + most) then
      local parts = side(x1, y1, ax, ay, bx, by) * side(x2, y2, ax, ay, bx, by) < 0
      if parts and side(ax, ay, x1, y1, x2, y2) * side(bx, by, x1, y1, x2, y2) < 0 then
        return 0
      end
      most = math.min(most, to_segment(x1, y1, ax, ay, bx, by), to_segment(x2, y2, ax, ay, bx, by))
      most = math.min(most, to_segment(ax, ay, x1, y1, x2, y2), to_segment(bx, by, x1, y1, x2, y2))
    end
  end
  return most
end

---The least cost from one node to each that it reaches. `each_step(node, visit)` calls `visit(next, cost)`.
function oracle.flood(start, each_step)
  local costs, queue, waiting, at = { [start] = 0 }, { start }, {}, 1
  while queue[at] do
    local node = queue[at]
    at, waiting[node] = at + 1, nil
    each_step(node, function(other, cost)
      if costs[node] + cost < (costs[other] or math.huge) - 1e-12 then
        costs[other] = costs[node] + cost
        queue[#queue + 1], waiting[other] = not waiting[other] and other or nil, true
      end
    end)
  end
  return costs
end

---The least cost of eight-way or four-way steps to each cell, by row * width + col. No step cuts a corner.
function oracle.steps(width, height, is_free, col, row, diagonal)
  local function has(x, y)
    return x >= 0 and y >= 0 and x < width and y < height and is_free(x, y)
  end
  return oracle.flood(row * width + col, function(node, visit)
    local x, y = node % width, math.floor(node / width)
    for dy = -1, 1 do
      for dx = -1, 1 do
        if (diagonal or dx * dy == 0) and has(x + dx, y + dy) and has(x + dx, y) and has(x, y + dy) then
          visit(node + dy * width + dx, math.sqrt(dx * dx + dy * dy))
        end
      end
    end
  end)
end

---Raises unless a disc can follow the path, and its length is right.
function oracle.check_path(edges, path, radius)
  local points, length = path.points, 0
  assert(not oracle.is_inside(edges, points[1], points[2]), "the path starts in solid")
  for i = 3, #points, 2 do
    local x1, y1, x2, y2 = points[i - 2], points[i - 1], points[i], points[i + 1]
    local clearance = oracle.clearance(edges, radius, x1, y1, x2, y2)
    assert(clearance > radius * 0.9999, ("%g, %g to %g, %g comes within %g"):format(x1, y1, x2, y2, clearance))
    length = length + math.sqrt((x2 - x1) ^ 2 + (y2 - y1) ^ 2)
  end
  assert(math.abs(length - path.length) < 1e-9 * (1 + length), "the length is not that of the points")
end

return oracle
