local adventure = require("examples.platformer.adventure")
local proof = require("examples.platformer.proof")
local stage = require("spec.game.support.stage")
local testing = require("tileweld.game.testing")

describe("the platformer's LDtk level", function()
  local game

  before_each(function()
    game = adventure({ folder = "examples/platformer/", seed = 1, start = 4 })
  end)

  after_each(function()
    game:destroy()
  end)

  local function tumbles_within(seconds, input)
    return stage.run(game, seconds, input, function()
      return game.data.tumbles == 1
    end)
  end

  it("is played to its end with a player's inputs, and without a warning", function()
    local counts = { crumbled = 0, dashed = 0 }
    for event in pairs(counts) do
      game.level:on(event, function()
        counts[event] = counts[event] + 1
      end)
    end
    assert.same({}, game.level.terrain:report().warnings)
    local route = assert(testing.solve(function()
      return adventure({ folder = "examples/platformer/", seed = 1, start = 4 })
    end, proof))
    assert(testing.play(game, { input = route }))
    assert.same({ true, 1 }, { counts.crumbled > 0, counts.dashed })
    assert.same({ true, 0, {} }, { game.finished, game.data.tumbles, game.warnings })
  end)

  it("drops a player who stays on the bridge", function()
    game.level.player:teleport(16.5 * 16, 120)
    assert.is_true(tumbles_within(2.5))
  end)

  it("has a gap that is too wide without the dash", function()
    game.level.player:teleport(23 * 16, 120)
    assert(stage.run(game, 1, { right = true }, function()
      return game.level.player.body:position() > 26.5 * 16
    end))
    assert.is_true(tumbles_within(2.5, { right = true, jump = true }))
  end)

  it("crushes a player who waits under the crusher", function()
    game.level.player:teleport(42.5 * 16, 120)
    assert.is_true(tumbles_within(2.5))
  end)
end)
