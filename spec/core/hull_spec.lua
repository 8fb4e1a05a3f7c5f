-- The hull of a moving terrain, against its outline, on seeded random terrain.
local maps = require("spec.support.maps")
local read = require("tileweld.terrain.read")
local tileweld = require("tileweld")

local SKIN, GAP = 0.0125, 0.05
local TILES = {
  ["/"] = { polygon = { 0, 1, 1, 0, 1, 1 } },
  ["h"] = { polygon = { 0, 0.5, 1, 0.5, 1, 1, 0, 1 } },
  ["s"] = { polygon = { 0, 1, 0, 0.5, 1, 0, 1, 1 } },
  ["i"] = { friction = 0 },
}

local function random_grid(seed, tiles)
  local function random(count)
    seed = seed * 16807 % 2147483647
    return math.floor(seed / 2147483647 * count) + 1
  end
  local grid = tileweld.Grid.new(9, 9, { col = 12, row = -4 })
  for i = 0, 80 do
    local at = random(#tiles)
    grid:set(12 + i % 9, -4 + math.floor(i / 9), tiles:sub(at, at), ({ "", "h", "v", "d", "hv" })[random(5)])
  end
  return grid
end

local function hull_of(terrain)
  local native, polygons, points = read.native(terrain):new_like(0, 0, 0, 0), {}, {}
  native:scatter(1, terrain:grid())
  assert.same({ 0, 0 }, { native:set_moving(true, false, SKIN, 1000) })
  local sink = { wake = function() end, add_chunk = function() end }
  function sink.add_piece(_, _, _, _, ghost)
    polygons[#polygons + 1] = not ghost and { (table.unpack or unpack)(points) } or nil
  end
  native:drain(sink, points)
  return polygons
end

local function each_edge(points, visit)
  for i = 1, #points, 2 do
    visit(points[i], points[i + 1], points[i + 2] or points[1], points[i + 3] or points[2])
  end
end

local function holds(polygon, x, y)
  local inside = true
  each_edge(polygon, function(x1, y1, x2, y2)
    inside = inside and (x2 - x1) * (y - y1) - (y2 - y1) * (x - x1) >= -1e-6
  end)
  return inside
end

local function covered(polygons, x, y)
  local count = 0
  for _, polygon in ipairs(polygons) do
    count = count + (holds(polygon, x, y) and 1 or 0)
  end
  return count
end

local function check_inside(terrain, polygons)
  for _, polygon in ipairs(polygons) do
    assert.is_true(#polygon >= 6 and #polygon <= 16)
    each_edge(polygon, function(x1, y1, x2, y2)
      assert(holds(polygon, x1, y1), "a polygon is not convex")
      for part = 0, 0.9, 0.25 do
        local x, y = x1 + (x2 - x1) * part, y1 + (y2 - y1) * part
        local inside = terrain:contains(x + 1e-4, y + 1e-4) or terrain:contains(x - 1e-4, y - 1e-4)
        assert(inside or terrain:contains(x + 1e-4, y - 1e-4) or terrain:contains(x - 1e-4, y + 1e-4), "outside solid")
      end
    end)
  end
end

local function check_filled(terrain, polygons)
  local x1, y1, x2, y2 = terrain:bounds()
  for y = y1 + 0.23, y2, 0.5 do
    for x = x1 + 0.27, x2, 0.5 do
      local deep = true
      for i = 0, 3 do
        deep = deep and terrain:contains(x + (i % 2 - 0.5) * 0.2, y + (math.floor(i / 2) - 0.5) * 0.2)
      end
      assert(not deep or covered(polygons, x, y) > 0, ("a hole at %g, %g"):format(x, y))
    end
  end
end

local function is_at_a_corner(chains, x, y)
  for _, chain in ipairs(chains) do
    for i = 1, #chain.points, 2 do
      if (chain.points[i] - x) ^ 2 + (chain.points[i + 1] - y) ^ 2 < (4 * GAP) ^ 2 then
        return true
      end
    end
  end
  return false
end

---Just under each face lies one polygon from end to end, and no other. A corner that touches a face also ends it.
local function check_faces(terrain, polygons)
  local faces, chains = 0, terrain:chains()
  for _, chain in ipairs(chains) do
    each_edge(chain.points, function(x1, y1, x2, y2)
      local length = math.sqrt((x2 - x1) ^ 2 + (y2 - y1) ^ 2)
      local dx, dy, depth, owner = (x2 - x1) / length, (y2 - y1) / length, SKIN + 0.012, nil
      local place = ("the face from %g, %g to %g, %g"):format(x1, y1, x2, y2)
      for along = 0, length, 0.11 do
        local x, y = x1 + dx * along - dy * depth, y1 + dy * along + dx * depth
        if is_at_a_corner(chains, x, y) then
          owner = nil
        else
          for _, polygon in ipairs(owner and {} or polygons) do
            owner = holds(polygon, x, y) and polygon or owner
          end
          assert(owner and holds(owner, x, y), place .. " has a seam")
          assert(covered(polygons, x, y) == 1, place .. " has two polygons")
        end
      end
      faces = faces + 1
    end)
  end
  return faces
end

describe("the hull of a moving terrain", function()
  for name, tiles in pairs({ squares = "###i..", slopes = "####i//hs..." }) do
    it("lies inside the solid, fills it, and has one polygon on each face of " .. name, function()
      local faces = 0
      for seed = 1, tonumber(os.getenv("TILEWELD_SEEDS") or 4) do
        local grid = random_grid(seed * 7919, tiles)
        local terrain = tileweld.terrain(false, grid, { tiles = TILES, y_up = seed % 2 == 0 })
        local polygons = hull_of(terrain)
        local ok, problem = pcall(function()
          check_inside(terrain, polygons)
          check_filled(terrain, polygons)
          faces = faces + check_faces(terrain, polygons)
        end)
        assert(ok, ("seed %d: %s\n%s"):format(seed, tostring(problem), grid:to_text()))
      end
      assert.is_true(faces > 100)
    end)
  end

  it("is one polygon for a rectangle, across chunks and materials that feel alike", function()
    local grid = tileweld.Grid.from_text((("#x"):rep(20) .. "\n" .. ("x#"):rep(20) .. "\n"):rep(20))
    local terrain = tileweld.terrain(false, grid, { tiles = { x = { density = 5 } } })
    assert.equal(1, #hull_of(terrain))
  end)

  it("does the same for hexagons", function()
    local attributes = { orientation = "hexagonal", hexsidelength = 8, staggeraxis = "y", staggerindex = "odd" }
    local map = maps.tiled(maps.TILESET .. maps.layer("Collision", "1,1,0/1,1,1"), attributes)
    local terrain = tileweld.terrain(false, map, { tile_size = 2 })
    local polygons = hull_of(terrain)
    check_inside(terrain, polygons)
    check_filled(terrain, polygons)
    assert.is_true(check_faces(terrain, polygons) > 12)
  end)
end)
