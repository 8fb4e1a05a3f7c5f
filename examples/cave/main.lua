-- A cave to blow up: make play EXAMPLE=cave. sandbox.lua has its rules, and this file its controls and picture.
-- luacheck: globals love
---@diagnostic disable: duplicate-set-field
local Sandbox = require("sandbox")
local art = require("art")
local backend = require("tileweld.love")
local level = require("level")

local HELP = "Left click: bomb     Right click: cannon     Arrows: fly     S: save     R: restore     Tab: physics"
local BURSTS = {
  bomb = { count = 60, speed = 260, flash = 48, color = { 1, 0.7, 0.25 } },
  shell = { count = 24, speed = 200, flash = 26, color = { 1, 0.9, 0.5 } },
  crack = { count = 16, speed = 110, flash = 0, color = { 0.66, 0.56, 0.66 } },
}

local graphics = love.graphics
local sandbox = Sandbox.new(backend)
local view = backend.view(level.grid, art(sandbox.terrain))
local sparks, lag, notice, show_physics = {}, 0, { life = 0 }, false

function sandbox.on_burst(kind, x, y)
  local burst = BURSTS[kind]
  for _ = 1, burst.count do
    local angle, speed = love.math.random() * 2 * math.pi, burst.speed * (0.2 + love.math.random())
    local vx, vy = math.cos(angle) * speed, math.sin(angle) * speed
    table.insert(sparks, { x = x, y = y, vx = vx, vy = vy, size = 2.5, color = burst.color, life = speed / 500 })
  end
  table.insert(sparks, { x = x, y = y, vx = 0, vy = 0, size = burst.flash, color = { 1, 0.95, 0.8 }, life = 0.14 })
end

local function axis(less, more)
  return (love.keyboard.isDown(more) and 1 or 0) - (love.keyboard.isDown(less) and 1 or 0)
end

function love.update(dt)
  lag, notice.life = math.min(lag + dt, 0.1), notice.life - dt
  while lag >= 1 / 60 do
    sandbox:step(axis("left", "right"), axis("up", "down"))
    lag = lag - 1 / 60
  end
  for index = #sparks, 1, -1 do
    local spark = sparks[index]
    spark.x, spark.y, spark.vy, spark.life =
      spark.x + spark.vx * dt, spark.y + spark.vy * dt, spark.vy + 400 * dt, spark.life - dt
    if spark.life < 0 then
      table.remove(sparks, index)
    end
  end
end

function love.mousepressed(x, y, button)
  if button == 1 then
    sandbox:launch("bomb", x, y, 0, 0)
  else
    sandbox:shoot(x, y)
  end
end

function love.keypressed(key)
  if key == "s" then
    sandbox:save()
    notice = { text = "Saved", life = 1 }
  elseif key == "r" then
    sandbox:restore()
    notice = { text = "Restored", life = 1 }
  elseif key == "tab" then
    show_physics = not show_physics
  elseif key == "escape" then
    love.event.quit()
  end
end

local function draw_cannon()
  local x, y, dx, dy = level.cannon.x, level.cannon.y, Sandbox.aim(love.mouse.getPosition())
  graphics.setColor(0.62, 0.66, 0.76)
  graphics.setLineWidth(7)
  graphics.line(x, y + 72, x, y) -- down to the bedrock
  graphics.line(x, y, x + dx * 22, y + dy * 22)
  graphics.circle("fill", x, y, 10)
end

local function draw_things()
  graphics.setColor(0.5, 0.85, 1)
  for _, flame in ipairs(sandbox.flames) do
    local x, y = flame[1], flame[2]
    graphics.polygon("fill", x - 4, y + 6, x + 4, y + 6, x, y + 14 + love.math.random() * 8)
  end
  for _, shot in ipairs(sandbox.shots) do
    local x, y = shot.body:position()
    graphics.setColor(1, shot.kind == "bomb" and 0.35 or 0.9, 0.3)
    graphics.circle("fill", x, y, shot.kind == "bomb" and 6 or 3)
  end
  draw_cannon()
end

function love.draw()
  graphics.clear(0.09, 0.07, 0.15)
  draw_things()
  graphics.setColor(1, 1, 1)
  view:draw() -- the rock, each piece of it, and the ship
  for _, spark in ipairs(sparks) do
    graphics.setColor(spark.color)
    graphics.circle("fill", spark.x, spark.y, spark.size * math.min(spark.life / 0.14, 1))
  end
  if show_physics then
    backend.draw(sandbox.world)
  end
  graphics.setColor(1, 1, 1)
  graphics.printf(HELP, 0, 545, 960, "center")
  if notice.life > 0 then
    graphics.printf(notice.text, 0, 60, 480, "center", 0, 2)
  end
end
