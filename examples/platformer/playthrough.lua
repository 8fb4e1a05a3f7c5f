-- Finds a way through each level, and plays the game to its ending without a window:
-- lua5.4 examples/platformer/playthrough.lua
local folder = arg[0]:match("^(.-)[^/\\]*$")
package.path = folder .. "?.lua;" .. package.path

local adventure = require("adventure")
local proof = require("proof")
local testing = require("tileweld.game.testing")

local game = adventure({ folder = folder, seed = 1, bonus = true })
while game.level do
  local level = game.level --[[@as tileweld.GameLevel]]
  local route = assert(testing.solve(function()
    return adventure({ folder = folder, seed = 1, start = level.index })
  end, proof))
  local seconds = assert(testing.play(game, { input = route }))
  print(("%-14s cleared in %4.1f s with %2d of %2d gems"):format(level.name, seconds, level.gems, level.gems_placed))
end
print(("The mole is home, after %.1f s and %d tumbles."):format(game.data.seconds, game.data.tumbles))
game:destroy()
