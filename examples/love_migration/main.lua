-- A LÖVE game that had a fixture for each tile. It moves to tileweld with the three lines marked "added".
-- Run it with `love examples/love_migration`. The arrow keys walk and jump.
-- luacheck: globals love
---@diagnostic disable: duplicate-set-field
local tileweld = require("tileweld") -- added

local SIZE = 32
local ROWS = {
  "#.......................#",
  "#.......................#",
  "#.........####..........#",
  "#.......................#",
  "#########################",
}
local world, player, terrain
local contacts = 0

local function count(change)
  return function()
    contacts = contacts + change
  end
end

function love.load()
  love.physics.setMeter(SIZE)
  world = love.physics.newWorld(0, 30 * SIZE)
  -- Removed: a loop over ROWS that called newBody, newRectangleShape and newFixture for each "#".
  terrain = tileweld.terrain(world, tileweld.Grid.from_text(table.concat(ROWS, "\n")), { tile_size = SIZE }) -- added
  player = love.physics.newBody(world, 2.5 * SIZE, 3 * SIZE, "dynamic")
  player:setFixedRotation(true)
  love.physics.newFixture(player, love.physics.newRectangleShape(24, 28)):setFriction(0)
  world:setCallbacks(count(1), count(-1))
end

function love.update(dt)
  local held = love.keyboard.isDown
  local _, fall = player:getLinearVelocity()
  local jumps = held("up") and contacts > 0 and math.abs(fall) < 1
  player:setLinearVelocity((held("right") and 170 or 0) - (held("left") and 170 or 0), jumps and -380 or fall)
  terrain:update() -- added
  world:update(math.min(dt, 1 / 30))
end

function love.draw()
  love.graphics.setColor(0.45, 0.35, 0.3)
  for row, line in ipairs(ROWS) do
    for col in line:gmatch("()#") do
      love.graphics.rectangle("fill", (col - 1) * SIZE, (row - 1) * SIZE, SIZE, SIZE)
    end
  end
  love.graphics.setColor(1, 0.8, 0.3)
  love.graphics.rectangle("fill", player:getX() - 12, player:getY() - 14, 24, 28)
end
