local stage = require("spec.game.support.stage")
local walker = require("spec.game.support.walker")
local run, start = stage.run, walker.start

describe("a controller's state", function()
  after_each(stage.clear)

  it("has the ground of this step, however it was edited", function()
    for _, input in ipairs({ {}, { right = true } }) do
      for phase = 0, 7 do
        local game, level, _, legs = start("P\n" .. ("#"):rep(40))
        run(game, 0.5 + phase * stage.STEP, input)
        level.terrain:fill(0, 1, 40, 1, "i")
        run(game, stage.STEP, input)
        assert.equal(0, legs.ground.friction)
        level.terrain:fill(0, 1, 40, 1, 0)
        run(game, stage.STEP, input)
        assert.is_true(legs.ground == nil and not legs.grounded)
      end
    end
  end)

  it("lets go of a crushed body once crush is turned off", function()
    local game, level, player, legs = start("...P....\n########", { crush = true })
    level.terrain:fill(1, -3, 5, 4, "#")
    run(game, 0.25)
    legs:tune({ crush = false })
    level.terrain:fill(1, -3, 5, 4, 0)
    run(game, 0.4, { right = true })
    assert.is_true(walker.x_of(player) > 5)
  end)

  it("takes the body back, whatever became of it while the game had it", function()
    for name, meanwhile in pairs({
      teleported = function(_, player)
        player:teleport(3.5, 0.5)
      end,
      frozen = function(game, player)
        player.body:set_type("kinematic")
        run(game, 0.1)
        player.body:set_type("dynamic")
      end,
      crushed = function(game)
        game.level.terrain:fill(1, -3, 5, 4, "#")
        run(game, 0.1)
        game.level.terrain:fill(1, -3, 5, 4, 0)
      end,
    }) do
      for _, top_down in ipairs({ false, true }) do
        local game, _, player, legs = start("...P....\n########", { crush = true, top_down = top_down })
        legs.enabled = false
        player.shape:set_friction(0.8)
        player.body:set_gravity_scale(2)
        run(game, 0.1)
        meanwhile(game, player)
        legs.enabled = true
        run(game, 0.1)
        assert.same({ 0, top_down and 0 or 1 }, { player.shape:friction(), player.body:gravity_scale() }, name)
      end
    end
  end)

  it("refuses a value for a field that the controller owns, and keeps the game's own", function()
    local _, _, _, legs = start("P\n#")
    for name, message in pairs({ grounded = "can only be read", ground = "can only be read", run_speed = "tune" }) do
      assert.error_matches(function()
        legs[name] = 1
      end, message)
    end
    legs.stamina = 3
    assert.is_true(legs.grounded and legs.stamina == 3)
  end)

  it("goes on from its record as it would have, at any step of a run, a climb and a jump", function()
    local TEXT = "......T#....\n......H.....\nP../#\\H..iii\n############"
    local TUNING = { climb_speed = 4, stand = true, air_jumps = 1 }
    local function input_at(step)
      return { right = step < 48 or step > 90, up = step > 50 and step < 80, jump = step > 78 and step % 24 < 15 }
    end
    local function play(restored_at)
      local game, level, player = start(TEXT, TUNING)
      local log, climbed = {}, false
      for _, event in ipairs({ "land", "jump", "stand" }) do
        level:on(event, function()
          log[#log + 1] = ("%s %.2f"):format(event, level.time)
        end)
      end
      for step = 1, 150 do
        if step == restored_at then
          local record = player.controller:_record()
          player.controller = nil
          player:control(record.tuning):_restore(record)
        end
        game:update(stage.STEP, input_at(step))
        climbed = climbed or player.controller.climbing
      end
      assert.is_true(climbed)
      return table.concat(log, " "), player.body:position()
    end
    local log, x, y = play()
    for step = 5, 140, 9 do
      local other_log, other_x, other_y = play(step)
      assert.equal(log, other_log)
      assert.near(0, math.abs(x - other_x) + math.abs(y - other_y), 0.01)
    end
  end)
end)
