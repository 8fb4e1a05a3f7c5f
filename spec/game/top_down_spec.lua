local stage = require("spec.game.support.stage")
local above = require("spec.game.support.above")
local run, start = stage.run, above.start

local OPEN = "P"

local function speed_of(entity)
  local vx, vy = entity.body:velocity()
  return math.sqrt(vx * vx + vy * vy)
end

describe("a top-down controller", function()
  after_each(stage.clear)

  for name, form in pairs(above.FORMS) do
    it("as a " .. name .. " is no faster on a diagonal, stops, and slides along a wall", function()
      local game, _, player, legs = start("P\n.\n.\n.\n" .. ("#"):rep(20), nil, form)
      run(game, 0.3, { right = true, down = true })
      assert.near(6, speed_of(player), 1e-3)
      run(game, 1, { right = true, down = true })
      local vx, vy = player.body:velocity()
      assert.near(6 / math.sqrt(2), vx, 0.02)
      assert.near(0, vy, 0.02)
      run(game, 0.1, { left = true })
      run(game, 0.2)
      assert.is_true(speed_of(player) < 1e-3 and legs.facing == -1)
    end)
  end

  it("takes strengths and signed axes, and goes up the screen with y up too, whatever the gravity", function()
    for _, y_up in ipairs({ false, true }) do
      for _, input in ipairs({ { left = 0.5, up = 0.25 }, { move_x = -0.5, move_y = -0.25 } }) do
        local game = stage.game({ { terrain = { y_up = y_up } } })
        local player = game.level:spawn("player", { x = 0, y = 0, radius = 0.4 })
        player:control({ top_down = true }).input = input
        run(game, 0.5)
        local vx, vy = player.body:velocity()
        assert.near(-4, vx, 1e-3)
        assert.near(y_up and 2 or -2, vy, 1e-3)
      end
    end
  end)

  it("skids on ice, and is knocked back", function()
    for floor, distance in pairs({ ["."] = 0.7, i = 7.1 }) do
      local game, level, player = start(OPEN)
      level.terrain:fill(0, 0, 20, 1, floor)
      player.body:set_velocity(10, 0)
      run(game, 2)
      assert.near(0.5 + distance, player.body:position(), 0.15)
    end
  end)

  it("is carried by a conveyor along its direction, its flips, or its body's angle", function()
    for _, case in ipairs({ { ">", "", 2, 0 }, { "v", "", 0, 2 }, { ">", "h", -2, 0 }, { ">", "dv", 0, -2 } }) do
      local game, level, player, legs = start(OPEN)
      local grid = stage.grid(".")
      grid:set(0, 0, case[1], case[2])
      level.terrain:add_room(5, 0, grid)
      player:teleport(5.5, 0.5)
      run(game, 0.1)
      assert.near(case[3], player.body:velocity(), 1e-3)
      assert.near(case[4], select(2, player.body:velocity()), 1e-3)
      assert.equal(5, legs.ground.col)
    end
    local game, level, player, legs = start(OPEN)
    local options = { x = 0, y = 0, width = 9, height = 3, angle = math.pi / 2, sensor = true, surface_speed = 3 }
    local belt = level:spawn("belt", options)
    run(game, 0.3, { up = true })
    assert.near(-3, select(2, player.body:velocity()), 1e-3)
    assert.equal(belt, legs.ground)
  end)

  it("sends stand for each cell of floor, is crushed, and leaves a body that is not enabled to the game", function()
    local game, level, player, legs = start("Piii....", { stand = true, crush = true })
    local cols, crushed = {}, 0
    level:on("stand", function(_, place)
      cols[#cols + 1] = place.col
    end)
    level:on("crush", function()
      crushed = crushed + 1
    end)
    run(game, 1.2, { right = true })
    assert.same({ 1, 2, 3 }, cols)
    legs.enabled = false
    player.body:set_velocity(0, 20)
    run(game, 0.1, { left = true })
    assert.same({ 0, 20 }, { player.body:velocity() })
    legs.enabled = true
    level.terrain:fill(0, -5, 20, 20, "#")
    run(game, 0.5, { left = true })
    assert.is_true(crushed == 1 and speed_of(player) == 0)
  end)

  it("refuses what only the platformer has, and a change of kind", function()
    local _, _, _, legs = start(OPEN)
    for message, tuning in pairs({
      ["jump_height is a setting of the platformer"] = { jump_height = 2 },
      ["top_down cannot be changed"] = { top_down = false },
      ["avoid: expected a table"] = { avoid = "lava" },
    }) do
      assert.error_matches(function()
        legs:tune(tuning)
      end, message, 1, true)
    end
  end)
end)
