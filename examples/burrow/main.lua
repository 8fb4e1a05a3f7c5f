-- A digging game: `make play EXAMPLE=burrow`. burrow.lua has the rules; this file, the keys and the picture.
-- luacheck: globals love
---@diagnostic disable: duplicate-set-field
local HELP = "Arrows run, space jumps, and X digs ahead or down. Take the gem to the door. R starts again."

local graphics, held = love.graphics, love.keyboard.isDown
local game = require("burrow").new("level.tmx")
local sheet, quad = graphics.newImage("tiles.png"), graphics.newQuad(0, 0, 1, 1, 1, 1)
local shown, view
sheet:setFilter("nearest")

function love.update(dt)
  local input = { left = held("left"), right = held("right"), down = held("down") }
  input.jump, input.dig = held("space"), held("x")
  game:update(dt, input)
end

function love.keypressed(key)
  if key == "r" then
    game = require("burrow").new("level.tmx")
  end
end

function love.draw()
  local level = game.level
  graphics.printf(level and HELP or "You got out with the gem! R starts again.", 0, 709, 1280, "center")
  if not level then
    return
  elseif level ~= shown then -- A restore makes a new level.
    shown, view = level, require("tileweld.love").view(level.map, { terrain = level.terrain })
  end
  graphics.scale(2)
  view:draw()
  for _, entity in ipairs(level:entities()) do
    local x, y = entity:draw_position()
    local legs = entity.controller
    local is_still = legs and math.abs((entity.body:velocity())) < 5
    local frame = (entity.frame or 0) + (is_still and 0 or math.floor(level.time * 6) % 2)
    quad:setViewport(entity.image.x + 16 * frame, entity.image.y, 16, 16, sheet:getDimensions())
    graphics.draw(sheet, quad, math.floor(x), math.floor(y), 0, legs and legs.facing or 1, 1, 8, legs and 10 or 8)
  end
end
