-- Times rays and casts of ten cells, from empty places of the square map in the file BENCH_MAP, among some bodies.
-- It runs in Lua or in LÖVE, and prints a line of name, seconds and hits for each.
local measure = require("bench.measure")
local tileweld = require("tileweld")

local RAYS, BODIES, LENGTH = 2000, 200, 10

local file = assert(io.open(assert(os.getenv("BENCH_MAP")), "rb"))
local bytes = file:read("*a")
file:close()
local size = math.floor(math.sqrt(#bytes))
local world = require(love and "tileweld.love" or "tileweld.box2d").world()
local terrain = tileweld.terrain(world, tileweld.Grid.from_bytes(size, size, bytes))

local seed = 1
local function random(most)
  seed = seed * 16807 % 2147483647
  return seed / 2147483647 * most
end

local function empty_place()
  while true do
    local x, y = random(size), random(size)
    if not terrain:contains(x, y) then
      return x, y
    end
  end
end

for _ = 1, BODIES do
  local x, y = empty_place()
  world:body({ type = "dynamic", x = x, y = y }):circle({ radius = 0.3 })
end
world:step(1 / 60)

local rays = {}
for i = 1, RAYS do
  local angle, x, y = random(2 * math.pi), empty_place()
  rays[i] = { x, y, x + LENGTH * math.cos(angle), y + LENGTH * math.sin(angle) }
end

local jobs = {}
local function add(name, query)
  jobs[#jobs + 1] = {
    name = name,
    run = function(self)
      self.hits = 0
      for _, ray in ipairs(rays) do
        self.hits = self.hits + (query(ray[1], ray[2], ray[3], ray[4]) and 1 or 0)
      end
    end,
  }
end

add("world", function(x1, y1, x2, y2)
  return world:raycast(x1, y1, x2, y2)
end)

add("terrain", function(x1, y1, x2, y2)
  return terrain:raycast(x1, y1, x2, y2)
end)
for name, area in pairs({ box = { width = 0.8, height = 0.8 }, circle = { radius = 0.4 } }) do
  add(name, function(x1, y1, x2, y2)
    area.x, area.y = x1, y1
    return world:cast(area, x2 - x1, y2 - y1)
  end)
end

if love then
  local physics, scale, nearest = world._driver.world, love.physics.getMeter(), nil
  local function clip(fixture, _, _, _, _, fraction)
    nearest = fixture
    return fraction
  end
  add("love", function(x1, y1, x2, y2)
    nearest = nil
    physics:rayCast(x1 * scale, y1 * scale, x2 * scale, y2 * scale, clip)
    return nearest
  end)
end

for i, seconds in ipairs(measure.least(jobs)) do
  print(jobs[i].name, seconds / RAYS, jobs[i].hits)
end
os.exit(0)
