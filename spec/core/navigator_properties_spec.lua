-- Paths, reachability, fields and sight against brute force, on seeded terrain between edits.
-- TILEWELD_ROUNDS sets how many terrains there are.
local oracle = require("spec.support.disc_oracle")
local tileweld = require("tileweld")

local ROUNDS = tonumber(os.getenv("TILEWELD_ROUNDS")) or 12
local SIDE = 12
local FIRST = 58 -- so that the cells lie across chunks and areas

local TILES = {
  [2] = { polygon = { 0, 0, 1, 1, 0, 1 } },
  [3] = { polygon = { 1, 0, 1, 1, 0, 1 } },
  [4] = { polygon = { 0, 0, 1, 0, 1, 0.5 } },
  [5] = { polygon = { 0.4, 0, 0.6, 0, 0.6, 1, 0.4, 1 } },
  [6] = { polygon = { 0, 0, 1, 0, 1, 0.25, 0, 0.25 } },
}

local function random_tile(random, shaped)
  return random(1, 6) > 1 and 0 or shaped and random(1, 6) or 1
end

local function random_map(random, round)
  local orientation = ({ "orthogonal", "isometric", "orthogonal", "hexagonal", "orthogonal" })[round % 5 + 1]
  local shaped, data, objects = round % 3 > 0, {}, {}
  for i = 1, SIDE * SIDE do
    data[i] = random_tile(random, shaped and orientation == "orthogonal")
  end
  for id = 1, shaped and orientation == "orthogonal" and 2 or 0 do
    local x, y = random(0, SIDE * 16), random(0, SIDE * 16)
    objects[id] = { id = id, x = x, y = y, width = random(4, 50), height = random(4, 30), rotation = random(0, 90) }
  end
  local map = { orientation = orientation, width = SIDE, height = SIDE, tilewidth = 16, tileheight = 16, tilesets = {} }
  map.tileheight = round % 4 == 0 and 12 or 16
  map.staggeraxis, map.staggerindex, map.hexsidelength = "y", "odd", 8
  map.layers = {
    { type = "tilelayer", name = "Rock", width = SIDE, height = SIDE, data = data, offsetx = round % 2 * FIRST * 16 },
    { type = "objectgroup", name = "Collision", objects = objects, offsetx = round % 2 * FIRST * 16 },
  }
  map.tilesets = { { firstgid = 1, name = "tiles", tilewidth = 16, tileheight = map.tileheight, tilecount = 6 } }
  local options = { tiles = TILES, y_up = round % 7 < 2, origin = { 100, -30 }, layers = { "Rock", "Collision" } }
  return tileweld.terrain(false, assert(tileweld.load(map)), options), shaped
end

---Calls `visit(terrain, scene)` for each terrain, before and after edits. A scene has `edges`, `random` and `place`.
local function each_terrain(seed, prepare, visit)
  for round = 1, ROUNDS do
    local random = oracle.random(seed * 1000 + round)
    local terrain, shaped = random_map(random, round)
    local x1, y1, x2, y2 = terrain:bounds()
    local scene = { random = random, round = round, box = { x1, y1, x2, y2 } }
    scene.weld = shaped and 16 / 32 / 2 or 0 -- chains close small steps between shapes, and queries do not
    function scene.place()
      return x1 + random() * (x2 - x1), y1 + random() * (y2 - y1)
    end
    prepare(terrain, scene)
    for edit = 1, 2 do
      scene.edges = oracle.edges(terrain:chains())
      local ok, message = pcall(visit, terrain, scene)
      assert(ok, ("round %d, edit %d: %s"):format(round, edit, tostring(message)))
      for _ = 1, 12 do
        terrain:set(random(0, SIDE - 1), random(0, SIDE - 1), random(0, 1) * (shaped and random(1, 6) or 1))
      end
    end
  end
end

local function with_navigator(terrain, scene)
  scene.radius = ({ 1, 4.8, 8, 9.6, 6, 14 })[scene.random(1, 6)]
  scene.nav = terrain:navigator({ radius = scene.radius })
end

local function fits(scene, radius, x, y)
  return oracle.clearance(scene.edges, radius, x, y, x, y) >= radius and not oracle.is_inside(scene.edges, x, y)
end

local function free_place(scene, radius)
  local x, y
  repeat
    x, y = scene.place()
  until fits(scene, radius, x, y)
  return x, y
end

---The costs from a place to the points of a lattice of its own, for a disc that is wider by the stated margin.
local function roomy_ways(scene, x, y)
  local STEP, ACROSS, radius, box, known = 7, 1000, scene.radius + 0.2 * 16, scene.box, {}
  local function place(node)
    return x + (node % ACROSS - ACROSS / 2) * STEP, y + (math.floor(node / ACROSS) - ACROSS / 2) * STEP
  end
  local function has(node)
    if known[node] == nil then
      local px, py = place(node)
      local is_near = px > box[1] - 30 and px < box[3] + 30 and py > box[2] - 30 and py < box[4] + 30
      known[node] = is_near and oracle.clearance(scene.edges, radius + STEP, px, py, px, py)
    end
    return known[node] and known[node] >= radius
  end
  return oracle.flood((ACROSS + 1) * ACROSS / 2, function(node, visit)
    for _, step in ipairs({ 1, -1, ACROSS, -ACROSS }) do
      if has(node) and has(node + step) then
        local x1, y1 = place(node)
        if
          known[node] >= radius + STEP or oracle.clearance(scene.edges, radius, x1, y1, place(node + step)) >= radius
        then
          visit(node + step, STEP)
        end
      end
    end
  end),
    place
end

describe("on seeded squares", function()
  it("a field is nowhere longer than the best steps, nor much shorter", function()
    for round = 1, math.ceil(ROUNDS / 6) do
      local random, size, grid = oracle.random(round), 80, tileweld.Grid.new(80, 80)
      for _ = 1, round % 2 == 0 and 900 or 40 do
        local col, row, length, across =
          random(0, size - 1), random(0, size - 1), random(0, round % 2 * 20), random(0, 1)
        for i = 0, length do
          grid:set(math.min(size - 1, col + i * across), math.min(size - 1, row + i * (1 - across)), 1)
        end
      end
      local col, row = random(0, size - 1), random(0, size - 1)
      grid:set(col, row, 0)
      local terrain = tileweld.terrain(false, tileweld.Grid.from_text("#"))
      terrain:fill(-1, -1, size + 2, size + 2, 1)
      terrain:stamp(0, 0, grid)
      local field = terrain:navigator({ radius = 0.3 }):field(col + 0.5, row + 0.5)
      local costs = oracle.steps(size, size, function(x, y)
        return grid:get(x, y) == 0
      end, col, row, true)
      for node, cost in pairs(costs) do
        local distance = field:distance(node % size + 0.5, math.floor(node / size) + 0.5)
        assert(distance <= cost + 1e-6 and distance >= cost - 3, ("round %d, cell %d"):format(round, node))
      end
    end
  end)
end)

describe("on seeded terrain, between edits,", function()
  it("paths are clear, agree with reachable, and are those of a new navigator", function()
    local counts = { found = 0, moved = 0 }
    each_terrain(1, with_navigator, function(terrain, scene)
      local fresh = terrain:navigator({ radius = scene.radius })
      for _ = 1, 25 do
        local x1, y1 = scene.place()
        local x2, y2 = scene.place()
        local path, why = scene.nav:path(x1, y1, x2, y2)
        assert.same({ fresh:path(x1, y1, x2, y2) }, { path, why })
        assert.equal(path ~= nil, scene.nav:reachable(x1, y1, x2, y2))
        counts[why or "found"] = (counts[why or "found"] or 0) + 1
        local roomy = scene.radius + 0.2 * 16
        assert(why ~= "blocked" or not (fits(scene, roomy, x1, y1) and fits(scene, roomy, x2, y2)), "there is room")
        if path then
          oracle.check_path(scene.edges, path, scene.radius - scene.weld)
          local moved = math.sqrt((path.points[1] - x1) ^ 2 + (path.points[2] - y1) ^ 2)
          assert(moved <= 16.001 and (moved == 0 or not fits(scene, roomy, x1, y1)), "the start has moved")
          counts.moved = counts.moved + (moved > 0 and 1 or 0)
        end
      end
    end)
    assert.is_true(counts.found > 100 and counts.moved > 20 and counts.blocked > 0 and counts.unreachable > 0)
  end)

  it("no way is missed that has a fifth of a cell to spare on each side, and none is much longer", function()
    local count = 0
    each_terrain(2, with_navigator, function(_, scene)
      local x, y = free_place(scene, scene.radius + 0.2 * 16)
      local costs, place = roomy_ways(scene, x, y)
      for node, cost in pairs(costs) do
        if node % 37 == 0 then
          local path = assert(scene.nav:path(x, y, place(node)))
          assert(path.length <= cost + 16, ("%g is longer than %g"):format(path.length, cost))
          count = count + 1
        end
      end
    end)
    assert.is_true(count > 100)
  end)

  it("a field reaches what a path does, and leads a disc to its goal clear of every wall", function()
    local count = 0
    each_terrain(3, with_navigator, function(_, scene)
      local goal_x, goal_y = free_place(scene, scene.radius + 0.2 * 16)
      local field = assert(scene.nav:field(goal_x, goal_y))
      for _ = 1, 6 do
        local x, y = free_place(scene, scene.radius)
        local path, distance = scene.nav:path(x, y, goal_x, goal_y), field:distance(x, y)
        assert.equal(path ~= nil, distance ~= nil)
        if path and path.points[1] == x and path.points[2] == y then
          assert(distance > path.length * 0.85 - 16 and distance < path.length * 1.2 + 16, "the distance is off")
          local walked, stride = 0, 1.5
          while field:distance(x, y) > stride do
            local dx, dy = field:direction(x, y)
            assert(math.abs(dx * dx + dy * dy - 1) < 1e-9)
            x, y, walked = x + dx * stride, y + dy * stride, walked + stride
            assert(walked < distance * 1.1 + 16, ("it is lost at %g, %g"):format(x, y))
            assert(oracle.clearance(scene.edges, scene.radius, x, y, x, y) > scene.radius - stride, "it is in a wall")
          end
          count = count + 1
        end
      end
    end)
    assert.is_true(count > 50)
  end)

  it("a point is in the visible polygon just if no edge lies between it and the eye", function()
    local counts = { [true] = 0, [false] = 0 }
    each_terrain(4, function() end, function(terrain, scene)
      for _ = 1, 4 do
        local radius, x, y = 20 + scene.random() * 120, free_place(scene, 0.01)
        local polygon = oracle.edges({ { points = terrain:visible(x, y, radius) } })
        for _ = 1, 40 do
          local px, py = x + (2 * scene.random() - 1) * radius, y + (2 * scene.random() - 1) * radius
          local distance = math.sqrt((px - x) ^ 2 + (py - y) ^ 2)
          local seen = distance < radius and oracle.clearance(scene.edges, 1, x, y, px, py) > 0
          if math.abs(distance - radius) > radius / 400 and oracle.clearance(polygon, 1, px, py, px, py) > 0.01 then
            assert(seen == oracle.is_inside(polygon, px, py), ("%g, %g from %g, %g"):format(px, py, x, y))
            counts[seen] = counts[seen] + 1
          end
        end
      end
    end)
    assert.is_true(counts[true] > 300 and counts[false] > 300)
  end)
end)
