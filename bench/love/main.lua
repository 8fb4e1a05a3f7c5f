-- Builds the square map in the file BENCH_MAP on love.physics. Prints LÖVE's version, then the seconds taken by
-- tileweld, by LÖVE alone on the same pieces, and by LÖVE alone on a box per tile.
local measure = require("bench.measure")
local pieces = require("bench.pieces")
local tileweld = require("tileweld")

local TILE = 32
local physics = love.physics

local function create(world, chunks)
  for _, chunk in ipairs(chunks) do
    local body, tiles = physics.newBody(world, chunk.x, chunk.y, "static"), chunk.tiles
    for _, piece in ipairs(chunk.chains) do
      local shape = physics.newChainShape(false, piece.points)
      shape:setPreviousVertex(piece.before[1], piece.before[2])
      shape:setNextVertex(piece.after[1], piece.after[2])
      physics.newFixture(body, shape, 0):setFriction(piece.friction)
    end
    for i = 1, #tiles, 2 do
      physics.newFixture(body, physics.newRectangleShape(tiles[i], tiles[i + 1], TILE, TILE), 0)
    end
  end
end

local function count_shapes(world)
  local count = 0
  for _, body in ipairs(world:getBodies()) do
    for _, fixture in ipairs(body:getFixtures()) do
      count = count + fixture:getShape():getChildCount()
    end
  end
  return count
end

local function job(build, input)
  return {
    prepare = function(self)
      self.world = physics.newWorld(0, 0)
      collectgarbage()
    end,
    run = function(self)
      build(self.world, input)
    end,
    finish = function(self)
      self.shapes = self.shapes or count_shapes(self.world)
      self.world:destroy()
    end,
  }
end

local function terrain(world, grid)
  return tileweld.terrain(world, grid, { tile_size = TILE })
end

local file = assert(io.open(assert(os.getenv("BENCH_MAP")), "rb"))
local bytes = file:read("*a")
file:close()
local grid = tileweld.Grid.from_bytes(math.sqrt(#bytes), math.sqrt(#bytes), bytes)

local ours, alone = job(terrain, grid), job(create, pieces.of_terrain(grid, TILE, physics.getMeter()))
local times = measure.least({ ours, alone })
assert(ours.shapes == alone.shapes, "the two sides made different numbers of segments")
measure.rounds = 2
local per_tile = measure.least({ job(create, pieces.per_tile(grid, TILE)) })[1]
print(("%d.%d"):format(love.getVersion()), times[1], times[2], per_tile)
os.exit(0)
