-- Stands in for an example's main.lua, which is beside it as example_main.lua. It plays the same frames in LÖVE and in
-- the browser, and prints a small copy of the picture. Told to go on, it prints the CPU seconds of many updates.
-- luacheck: globals love os math
local PICTURE_FRAME, TIMED_FRAMES, BLOCK = 90, 3600, 8

local frame = 0
love.math.setRandomSeed(1)
math.random, math.randomseed = love.math.random, love.math.setRandomSeed
function os.time()
  return 1
end
function love.timer.getTime()
  return frame / 60
end
function love.keyboard.isDown(...)
  for _, key in ipairs({ ... }) do
    if key == (frame % 240 < 150 and "right" or "left") then
      return true
    end
  end
  return false
end
function love.mouse.getPosition()
  return 300 + frame * 7 % 400, 300
end

require("example_main")

local function print_picture(image)
  local blocks = {}
  for y = 0, image:getHeight() - BLOCK, BLOCK do
    for x = 0, image:getWidth() - BLOCK, BLOCK do
      local red, green, blue = 0, 0, 0
      for index = 0, BLOCK * BLOCK - 1 do
        local r, g, b = image:getPixel(x + index % BLOCK, y + math.floor(index / BLOCK))
        red, green, blue = red + r, green + g, blue + b
      end
      local scale = 255 / (BLOCK * BLOCK)
      blocks[#blocks + 1] = ("%02x%02x%02x"):format(red * scale, green * scale, blue * scale)
    end
  end
  print("picture " .. table.concat(blocks))
end

local function draw()
  love.graphics.clear(love.graphics.getBackgroundColor())
  love.draw()
  love.graphics.captureScreenshot(print_picture)
  love.graphics.present()
end

local function play(frames)
  for _ = 1, frames do
    frame = frame + 1
    if frame % 60 == 10 and love.mousepressed then
      local x, y = love.mouse.getPosition()
      love.mousepressed(x, y, 1)
    end
    love.update(1 / 60)
  end
end

function love.run()
  if love.load then
    love.load({})
  end
  play(PICTURE_FRAME)
  draw()
  local seconds, timing = 0, os.getenv("MEASURE")
  return function()
    love.event.pump()
    for name in love.event.poll() do
      timing = timing or name == "keypressed"
    end
    if timing then
      local began = os.clock()
      play(60) -- A browser optimises code only between frames.
      seconds = seconds + os.clock() - began
    end
    if frame == PICTURE_FRAME + TIMED_FRAMES or not (timing or love._os == "Web") then
      print(("updates %d %f"):format(TIMED_FRAMES, seconds))
      return 0
    end
  end
end

function love.errorhandler(message)
  print("Error: " .. debug.traceback(tostring(message), 2))
end
