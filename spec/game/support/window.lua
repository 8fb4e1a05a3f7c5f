-- Stands in for the platformer's main.lua, which is beside it as platformer_main.lua. It works the keyboard and a
-- gamepad, then plays to the ending, drawing as it goes.
-- luacheck: globals love
local testing = require("tileweld.game.testing")

local game
local adventure = require("adventure")
package.loaded.adventure = function(options)
  options.seed = 1
  game = adventure(options)
  return game
end
require("platformer_main")

local function frames(count)
  for _ = 1, count do
    love.update(1 / 60)
  end
  love.draw()
end

local function try_controls()
  local tilt, pressed = 0, nil
  local pad = {
    isGamepad = function()
      return true
    end,
    getGamepadAxis = function(_, axis)
      return axis == "leftx" and tilt or 0
    end,
    isGamepadDown = function(_, buttons)
      return buttons[1] == pressed
    end,
  }
  love.joystick.getJoysticks = function()
    return { pad }
  end
  local body = game.level.player.body
  frames(10)
  love.keypressed("space")
  frames(1)
  assert(select(2, body:velocity()) < 0, "a tap on space did not jump")
  tilt = 0.5
  frames(40)
  assert(math.abs(body:velocity() - 60) < 1, "half a tilt did not give half the speed")
  tilt, pressed = 0, "a"
  frames(2)
  assert(select(2, body:velocity()) < 0, "the A button did not jump")
  pressed = nil
  love.gamepadpressed(pad, "start")
  assert(body:is_destroyed(), "Start did not restart")
end

local function play_level()
  local level, steps = game.level, 0
  local route = assert(testing.solve(function()
    return adventure({ folder = "", seed = 1, start = level.index })
  end, require("proof")))
  love.update(0)
  love.draw()
  local function draw_sometimes()
    steps = steps + 1
    if steps % 60 == 0 then
      love.keypressed("tab")
      love.update(0)
      love.draw()
    end
    return game.level ~= level
  end
  assert(testing.play(game, { input = route, goal = draw_sometimes }))
end

function love.run()
  love.load({})
  try_controls()
  for _ = 1, 3 do
    play_level()
  end
  frames(200)
  print(game.finished and "drew the ending" or "did not finish")
  os.exit(0)
end

function love.errorhandler(message)
  print(debug.traceback(tostring(message), 2))
  os.exit(1)
end
