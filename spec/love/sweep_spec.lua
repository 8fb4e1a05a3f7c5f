-- Boxes and balls driven over seams at odd speeds, on a game's own World. Round speeds can step over a seam.
local Game = require("spec.support.raw_love")
local tileweld = require("tileweld")

local SIZE = Game.SIZE
local SEAM = 64 -- a chunk border, and where two rooms meet
local SPEEDS = { 0.2, 1.07, 3.31, 5.17, 8.39, 14.9 }
local SIZES = { { 0.5, 0.5 }, { 0.8, 1.8 }, { 1, 1 }, { 1.5, 2 } }
local PULLS = { { gravity = 10, press = 1 }, { gravity = 30, press = 3 }, { gravity = 60, press = 6 } }
local DROPS = os.getenv("TILEWELD_THOROUGH") and { 0, 0.5 } or { 0 }

---A wall is the floor with x and y exchanged.
local function turn(wall, along, across)
  if wall then
    return across, along
  end
  return along, across
end

local function strip(wall)
  return tileweld.Grid.from_text(("#"):rep(20, wall and "\n" or ""))
end

local function build_terrain(game, wall)
  local terrain = game:add_terrain(".")
  for _, start in ipairs({ SEAM - 20, SEAM }) do
    local col, row = turn(wall, start, 0)
    terrain:add_room(col, row, strip(wall))
  end
end

local function build_tiles(game, wall)
  local body = love.physics.newBody(game.world)
  for cell = SEAM - 20, SEAM + 19 do
    local x, y = turn(wall, (cell + 0.5) * SIZE, SIZE / 2)
    love.physics.newFixture(body, love.physics.newRectangleShape(x, y, SIZE, SIZE))
  end
end

---@return boolean disturbed Whether a box snagged or a ball hopped.
local function run(build, kind, speed, size, pull, drop)
  local wall, distance = kind == "wall", math.min(34, 6 * speed)
  local game = Game.new(nil, nil, wall and 0 or pull.gravity)
  build(game, wall)
  local width, height = size[1], kind == "ball" and size[1] or size[2]
  local x, y = turn(wall, SEAM - width / 2 - distance / 2 + 0.137, -height / 2 - drop)
  local body, fixture
  if kind == "ball" then
    body, fixture = game:ball(x, y, width / 2)
  else
    body, fixture = game:box(x, y, turn(wall, width, height))
  end
  fixture:setFriction(kind == "ball" and 0.6 or 0)
  local function step(along)
    body:setAwake(true)
    body:setLinearVelocity(turn(wall, along * SIZE, wall and pull.press * SIZE or select(2, body:getLinearVelocity())))
    game:step()
    return turn(wall, body:getLinearVelocity())
  end
  for _ = 1, 40 do
    step(0)
  end
  for i = 1, distance / speed * 60 do
    local along, across = step(speed)
    if i > 3 and (kind == "ball" and across < -0.1 * SIZE or kind ~= "ball" and along < 0.9 * speed * SIZE) then
      return true
    end
  end
  return false
end

local function sweep(build, kind)
  local disturbed, runs = 0, 0
  for _, speed in ipairs(SPEEDS) do
    for _, size in ipairs(SIZES) do
      for _, pull in ipairs(PULLS) do
        for _, drop in ipairs(DROPS) do
          disturbed, runs = disturbed + (run(build, kind, speed, size, pull, drop) and 1 or 0), runs + 1
          Game.clean_up()
        end
      end
    end
  end
  return disturbed, runs
end

describe("the snag sweep on a raw love.physics World", function()
  for _, kind in ipairs({ "floor", "wall", "ball" }) do
    it("disturbs no " .. kind .. " run on terrain, and most on a box per tile", function()
      assert.equal(0, (sweep(build_terrain, kind)))
      local disturbed, runs = sweep(build_tiles, kind)
      assert.is_true(disturbed > runs / 2, disturbed .. " of " .. runs)
    end)
  end
end)
