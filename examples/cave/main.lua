-- A diggable cave: love examples/cave. Arrows run, space jumps, the left mouse button digs and the right one builds.
-- luacheck: globals love
---@diagnostic disable: duplicate-set-field
local Grid = require("tileweld").Grid
local TILE, COLS, ROWS = 20, 40, 30

local rock = Grid.new(COLS, ROWS)
for row = 0, ROWS - 1 do
  for col = 0, COLS - 1 do
    local rim = col == 0 or row == 0 or col == COLS - 1 or row == ROWS - 1
    local hollow = math.sin(col * 0.3 + math.sin(row * 0.4)) + math.sin(row * 0.55 + math.sin(col * 0.25)) > 0.2
    rock:set(col, row, rim and "=" or hollow and "." or "#")
  end
end

local cave = { map = rock, world = { meter = TILE }, terrain = { tile_size = TILE } }
local game = require("tileweld.game").new({ levels = { cave } })
local level = assert(game.level)
local terrain = level.terrain
local miner = level:spawn("miner", { x = 90, y = 70, width = 14, height = 18 })
miner:control()

function love.update(dt)
  local col, row = terrain:cell_at(love.mouse.getPosition())
  if love.mouse.isDown(1, 2) and col > 0 and row > 0 and col < COLS - 1 and row < ROWS - 1 then
    terrain:set(col, row, love.mouse.isDown(1) and "." or "#") -- Only the outline near this cell is rebuilt.
    terrain:push_out(miner.body) -- In case the new rock is where the miner stands.
  end
  local down = love.keyboard.isDown
  game:update(dt, { left = down("left"), right = down("right"), jump = down("space") })
end

function love.draw()
  love.graphics.clear(0.1, 0.08, 0.16)
  for row = 0, ROWS - 1 do
    for col = 0, COLS - 1 do
      if terrain:get(col, row) ~= 0 then
        local light = terrain:get(col, row - 1) == 0 and 1.3 or 1 - (col * 7 + row * 13) % 5 * 0.03
        love.graphics.setColor(0.45 * light, 0.33 * light, 0.42 * light)
        love.graphics.rectangle("fill", col * TILE, row * TILE, TILE, TILE)
      end
    end
  end
  local x, y = miner:draw_position()
  love.graphics.setColor(1, 0.82, 0.25)
  love.graphics.rectangle("fill", x - 7, y - 9, 14, 18, 4)
end
