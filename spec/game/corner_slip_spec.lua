local above = require("spec.game.support.above")
local stage = require("spec.game.support.stage")
local walker = require("spec.game.support.walker")
local run, start, x_of, feet_of = stage.run, walker.start, walker.x_of, walker.feet_of

describe("corner_slip", function()
  after_each(stage.clear)

  ---How many of 20 tries succeed without the setting, and with it.
  local function successes(trial)
    local counts = { 0, 0 }
    for index, slip in ipairs({ false, 0.3 }) do
      for try = 0, 19 do
        counts[index] = counts[index] + (trial(slip, try / 20) and 1 or 0)
        stage.clear()
      end
    end
    return counts
  end

  it("gets a jump into a tunnel that is one cell high", function()
    local counts = successes(function(slip, phase)
      local text = "...###\n...###\n...###\n......\n...###\n.P.###\n######"
      local game, _, player = start(text, { corner_slip = slip, wall_slide_speed = false })
      player:teleport(1.6 + phase, 5.53)
      run(game, 0.05)
      run(game, 1, { right = true, jump = true })
      return x_of(player) > 3.5
    end)
    assert.is_true(counts[1] < 10)
    assert.equal(20, counts[2])
  end)

  it("gets a jump into a shaft that it has just missed, and no further off", function()
    for off, expected in pairs({ [0.2] = { 0, 20 }, [0.47] = { 0, 0 } }) do
      local counts = successes(function(slip, phase)
        local game, _, player = start("#.#\n#.#\n#.#\n...\n.P.\n###", { corner_slip = slip })
        player:teleport(1.5 + (off + phase * 0.2) * (phase * 20 % 2 < 1 and 1 or -1), 4.53)
        run(game, 0.05)
        run(game, 0.4, { jump = true })
        return feet_of(player) < 3
      end)
      assert.same(expected, counts)
    end
  end)

  it("drops into a shaft only while down is held", function()
    local game, _, player = start(".P.\n#.#\n#.#\n###", { corner_slip = 0.3 })
    player:teleport(1.8, 0.5)
    run(game, 0.5)
    assert.near(1, feet_of(player), 0.03)
    run(game, 0.6, { down = true })
    assert.near(3, feet_of(player), 0.03)
  end)

  it("does not pull a jump under the block that it rises along", function()
    local game, _, player = start("..#\n..#\n...\n...\n.P.\n###", { corner_slip = 0.3 })
    player:teleport(1.6, 4.53)
    run(game, 0.05)
    assert(run(game, 0.5, nil, function()
      player.controller.input = { jump = true, right = feet_of(player) < 3 }
      return feet_of(player) < 2
    end))
  end)

  it("slides a top-down box into a doorway that it has just missed", function()
    for off, expected in pairs({ [0.15] = { 0, 20 }, [0.45] = { 0, 0 } }) do
      local counts = successes(function(slip, phase)
        local game, _, player = above.start("..#..\nP....\n..#..", { corner_slip = slip }, above.FORMS.box)
        player:teleport(0.5, 1.5 + (off + phase * 0.2) * (phase * 20 % 2 < 1 and 1 or -1))
        run(game, 0.8, { right = true })
        return x_of(player) > 3
      end)
      assert.same(expected, counts)
    end
  end)
end)
