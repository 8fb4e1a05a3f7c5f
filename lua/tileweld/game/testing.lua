-- tileweld.game.testing: plays a game with scripted input, and sweeps a level's surfaces for snags. Both return a value
-- or nil and a message, so they go straight into `assert` under busted or any other runner.
if ... and ... ~= "tileweld.game.testing" then
  return require((...):match("^(.*)game.testing") .. "base.prefix")("tileweld.game.testing")
end

local check = require("tileweld.base.check")
local play = require("tileweld.game.play")
local solve = require("tileweld.game.solve")
local sweep = require("tileweld.game.sweep")

local testing = {}

local check_sweep = check.options("sweep", { "width", "height", "lip", "speeds", "surfaces" })

---@param game any
---@param name string
---@return tileweld.GameLevel
local function running_level(game, name)
  if type(game) ~= "table" or not game._guard then
    check.refuse(name, "a game", game)
  elseif not game.level then
    check.fail("%s: the game has no level running", name)
  end
  return game.level
end

---Plays the running level, a step at a time and as fast as it will go, until the goal is reached. It fails when the
---time is up, or when the level is restarted or left first.
---@param game tileweld.Game
---@param options? tileweld.PlayOptions
---@return number? seconds
---@return string? message
function testing.play(game, options)
  local seconds, message = play.run(running_level(game, "play"), options, play.place_of(2))
  if not seconds then
    return nil, message
  end
  return seconds
end

---@class tileweld.SweepOptions
---@field width? number Of the box; 0.7 m unless given. The ball is as wide.
---@field height? number 0.9 m unless given.
---@field lip? number A rise up to this high is a flaw in a floor, and not a step between two; 0.15 m unless given.
---@field speeds? number[] Odd values are best: round ones can step over a seam.
---@field surfaces? "floors"|"all" With "all", slopes, walls and ceilings too.

---Drives a box and a ball both ways along the surfaces of the running level, as it is now, and then restarts it.
---@param game tileweld.Game
---@param options? tileweld.SweepOptions
---@return integer? floors How many were swept, when all are smooth.
---@return string? message
---@return tileweld.Snag[]? snags
function testing.sweep(game, options)
  local level = running_level(game, "sweep")
  local floors, snags, all = sweep(level, check_sweep(options))
  game:restart()
  if floors == 0 then
    return nil, check.show(level.name) .. (all and " has no surface to sweep" or " has no floor to sweep"), snags
  elseif #snags == 0 then
    return floors
  end
  local rough = all and "surfaces" or "floor"
  local lines = { ("%s has rough %s (snags: %d):"):format(check.show(level.name), rough, #snags) }
  for index = 1, math.min(#snags, 10) do
    local snag = snags[index]
    local what = snag.shape == "box" and "a box snagged" or "a ball hopped"
    lines[#lines + 1] = ("  at %.2f, %.2f %s at speed %.2f, on a %s"):format(
      snag.x,
      snag.y,
      what,
      snag.speed,
      snag.surface
    )
  end
  return nil, table.concat(lines, "\n"), snags
end

---Finds inputs that win the level that `new_game` starts in, and returns them once they have won a fresh game.
---@param new_game fun(): tileweld.Game
---@param options? tileweld.SolveOptions
---@return tileweld.Route? route
---@return string? message
function testing.solve(new_game, options)
  local route, message = solve(new_game, options)
  if not route then
    return nil, message
  end
  return route
end

return testing
