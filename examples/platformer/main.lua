-- Mole's Way Home. Arrows or WASD run and climb, space jumps, X digs, C dashes in the bonus level, R restarts, Tab
-- shows the physics, and Escape quits. On a gamepad: stick or pad, A, X, Y, Start and Back.
-- `love examples/platformer 2` starts at the second level, and 4 at the bonus level, which follows the ending.
-- Save a file in maps/ while its level runs, and the game takes the change.
-- luacheck: globals love
---@diagnostic disable: duplicate-set-field
local Scene = require("view.scene")
local adventure = require("adventure")
local ending = require("view.ending")
local overlay = require("view.overlay")
local read_input = require("input")
local screen = require("view.screen")
local watch = require("watch")

local BONUS_LEVEL = 4

local game, scene, show_physics, was_saved
local tapped, ending_time = {}, 0

---@param start? integer
local function new_game(start)
  game, ending_time = adventure({ folder = "", seed = os.time(), start = start }), 0
end

local function restart()
  if game.finished then
    game:destroy()
    new_game()
  else
    game:restart()
  end
end

function love.load(arguments)
  new_game(tonumber(arguments[1]) --[[@as integer?]])
end

function love.update(dt)
  local input = read_input(tapped)
  tapped = {}
  if game.finished and input.dash > 0 then
    game:destroy()
    new_game(BONUS_LEVEL)
  end
  game:update(dt, input)
  if game.finished then
    ending_time = ending_time + dt
    return
  end
  if not scene or scene.level ~= game.level then
    local path = not game.level.rooms and game.level.map.path -- The mine is made of rooms, and has no file.
    scene, was_saved = Scene.new(game.level), path and watch(path)
  end
  if was_saved and was_saved(dt) then
    local reloaded, message = game:reload()
    print(reloaded and "Reloaded " .. game.level.map.path or message)
    scene:survey()
  end
  scene:update(math.min(dt, 0.1))
end

function love.draw()
  if game.finished then
    screen.draw(ending, game.data, ending_time)
  else
    screen.draw(scene.draw, scene)
    if show_physics then
      screen.draw_over(overlay, scene)
    end
  end
end

function love.keypressed(key)
  tapped[key] = true
  if key == "escape" then
    love.event.quit()
  elseif key == "tab" then
    show_physics = not show_physics
  elseif key == "r" then
    restart()
  end
end

function love.gamepadpressed(_, button)
  if button == "back" then
    show_physics = not show_physics
  elseif button == "start" then
    restart()
  end
end
