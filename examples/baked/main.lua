-- A level with no native code, as for phones. The arrow keys walk, jump and drop.
-- Run it with `make play EXAMPLE=baked`. After a change to the level, run:
--
--   tileweld level.txt --tiles tiles.lua --tile-size 32 --lua level.lua
--
-- luacheck: globals love
---@diagnostic disable: duplicate-set-field
local baked = require("tileweld.baked")
local level = require("level")
local snags = require("snags")

local world, ground, player
local verdict, news = "", ""

local function tell_of(_, _, contact)
  local place = ground:locate(contact)
  if place then
    local what = place.properties.water and "water" or place.one_way and "a platform" or "rock"
    news = ("Touched %s at column %d, row %d."):format(what, place.col, place.row)
    print(news)
  end
end

function love.load()
  love.physics.setMeter(32)
  local on_baked = snags.count(function(trial)
    return baked.terrain(trial, level)
  end)
  local text = "Snags in %d runs: %d on baked ground, %d on a box per tile."
  verdict = text:format(snags.RUNS, on_baked, snags.count(snags.box_per_tile))
  print(verdict)

  world = love.physics.newWorld(0, 960)
  ground = baked.terrain(world, level)
  world:setCallbacks(tell_of)
  player = love.physics.newBody(world, 16.5 * 32, 8.5 * 32, "dynamic")
  player:setFixedRotation(true)
  love.physics.newFixture(player, love.physics.newRectangleShape(24, 28)):setFriction(0)
  player:setLinearVelocity(0, -660) -- up through the water and the platform
end

function love.update(dt)
  local held = love.keyboard.isDown
  local _, fall = player:getLinearVelocity()
  local jumps = held("up") and math.abs(fall) < 1
  player:setLinearVelocity((held("right") and 170 or 0) - (held("left") and 170 or 0), jumps and -520 or fall)
  if held("down") then
    ground:drop_through(player)
  end
  ground:update()
  world:update(math.min(dt, 1 / 30))
end

local function color_of(piece)
  local material = level.materials[piece.material]
  return material.sensor and { 0.2, 0.4, 0.8 } or material.one_way and { 1, 0.8, 0.25 } or { 0.45, 0.35, 0.3 }
end

function love.draw()
  local graphics = love.graphics
  for _, box in ipairs(level.rectangles) do
    graphics.setColor(color_of(box))
    graphics.rectangle("fill", box.x, box.y, box.width, box.height)
  end
  for _, polygon in ipairs(level.polygons) do
    graphics.setColor(color_of(polygon))
    graphics.polygon("fill", polygon.points)
  end
  for _, edge in ipairs(level.edges) do
    graphics.setColor(color_of(edge))
    graphics.line(edge.points)
  end
  graphics.setColor(1, 1, 1)
  graphics.rectangle("fill", player:getX() - 12, player:getY() - 14, 24, 28)
  graphics.print(verdict .. "\n" .. news, 8, 360)
end
