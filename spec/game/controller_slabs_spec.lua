local stage = require("spec.game.support.stage")
local tileweld = require("tileweld")
local walker = require("spec.game.support.walker")
local run, start, x_of, feet_of = stage.run, walker.start, walker.x_of, walker.feet_of

describe("a controller", function()
  after_each(stage.clear)

  ---Calls `trial` with a game in which a slab is about to land on the player at 24 m/s, a little off its middle.
  local function under_slabs(tuning, trial)
    for _, size in ipairs({ 6, 8 }) do
      for shift = 0, 9, 3 do
        local game, level, player = start("P", tuning)
        level.terrain:fill(-60, 1, 120, 10, "#")
        player:teleport(0, 0.5)
        local slab = tileweld.Grid.from_bytes(size, size, ("#"):rep(size * size))
        local origin = { shift * 0.03 - size / 2, -9 - size - shift * 0.11 }
        tileweld.terrain(level.world, slab, { type = "dynamic", origin = origin })
        trial(game, level, player)
      end
    end
  end

  it("is neither shot out from under a slab nor driven into the rock", function()
    under_slabs(nil, function(game, _, player)
      run(game, 2.5, nil, function()
        assert.is_true(math.abs((player.body:velocity())) < 24)
      end)
      assert.near(1, feet_of(player), 0.05)
    end)
  end)

  it("with crush gets one event from a slab that bounces on it, and stays where it was", function()
    under_slabs({ crush = true }, function(game, level, player)
      local crushed = walker.record(level, "crush")
      assert(run(game, 1.5, nil, function()
        return crushed[1]
      end))
      local x, feet = x_of(player), feet_of(player)
      run(game, 0.25, { right = true }, function()
        assert.same({ x, feet, 0, 0 }, { x_of(player), feet_of(player), player.body:velocity() })
      end)
      run(game, 2)
      assert.equal(1, #crushed)
    end)
  end)

  it("keeps all the speed of a ram that pushes it", function()
    local game, level, player = start("P\n" .. ("#"):rep(40))
    level:spawn("ram", { type = "kinematic", x = -1, y = 0, width = 1, height = 1.9 }).body:set_velocity(15, 0)
    run(game, 0.5)
    assert.near(15, player.body:velocity(), 0.5)
  end)

  it("jumps with the speed of a lift that rises, but not with that of one that sinks", function()
    for lift_vy, added in pairs({ [-4] = -4, [0] = 0, [3] = 0 }) do
      local game, level, player = start("P")
      local lift = level:spawn("lift", { type = "kinematic", x = 0.5, y = 3, width = 3, height = 0.5 })
      run(game, 0.5)
      lift.body:set_velocity(2, lift_vy)
      run(game, 0.3)
      run(game, stage.STEP, { jump = true })
      local vx, vy = player.body:velocity()
      assert.near(2, vx, 0.05)
      assert.near(added - math.sqrt(2 * 30 * 3.3) + 30 * stage.STEP, vy, 0.05)
    end
  end)
end)
