-- The rules of examples/burrow, played without a window.
local burrow = require("examples.burrow.burrow")
local testing = require("tileweld.game.testing")

local function new_game()
  return burrow.new("examples/burrow/level.tmx")
end

describe("the burrow", function()
  local route, game
  setup(function()
    route = assert(burrow.solve(new_game, { "gem", "flag" }))
  end)
  before_each(function()
    game = new_game()
  end)
  after_each(function()
    game:destroy()
  end)

  local function play_to(kind)
    assert(testing.play(game, { input = route, goal = { "enter", "player", kind } }))
  end

  it("is won, with the chasers following down the fresh shaft", function()
    local level, lowest = game.level, {}
    level:every(0.1, function()
      for _, entity in ipairs(level:entities()) do
        lowest[entity.kind] = math.max(lowest[entity.kind] or 0, (select(2, entity:position())))
      end
    end)
    play_to("exit")
    assert.is_true(math.min(lowest.mole, lowest.bat) > 16 * 16)
  end)

  it("sends a player who is caught back to the flag, with the rock fallen and the gem taken", function()
    play_to("flag")
    local level = game.level
    for _ = 1, 600 do
      game:update(game.step)
      if game.level ~= level then
        break
      end
    end
    assert.are_not.equal(level, game.level)
    assert.near(game.level.flag:position(), game.level.player:position(), 16)
    assert.same({ 1, 0 }, { #game.level.terrain:pieces(), #game.level:entities("gem") })
  end)

  it("can be won from its checkpoint", function()
    play_to("flag")
    game:update(game.step)
    assert(burrow.solve(function()
      local restored = new_game()
      assert(restored:restore(game.checkpoint))
      assert.equal(2, restored.level.flag.frame)
      return restored
    end))
  end)
end)
