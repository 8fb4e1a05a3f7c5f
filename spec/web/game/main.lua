-- A game for pages.js, which puts a copy of the library into lib/tw. It prints what it gets, and saves when told to.
-- luacheck: globals love
require("lib.tw")
local saves = require("saves")

function love.load()
  print("stored " .. tostring((love.filesystem.read("slot"))))
  print("continued " .. saves.continue((love.filesystem.read("terrain.txt"))))
  print("played " .. saves.play_on((love.filesystem.read("game.txt"))))
end

function love.keypressed(key)
  love.filesystem.write("slot", key)
  print("key " .. key)
  assert(key ~= "e", "a mistake")
end

function love.textinput(text)
  print(("text [%s]"):format(text))
end

function love.mousepressed(x, y, button)
  print(("mouse %d %d %d"):format(x, y, button))
end
