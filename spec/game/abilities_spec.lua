local stage = require("spec.game.support.stage")
local walker = require("spec.game.support.walker")
local run, start, record, x_of, feet_of = stage.run, walker.start, walker.record, walker.x_of, walker.feet_of

describe("a controller", function()
  after_each(stage.clear)

  describe("on a ladder", function()
    local SHAFT = [[
      .......
      ###T###
      ###H###
      ...H...
      .P.H...
      #######]]
    local CLIMB = { climb_speed = 4 }

    local function at_ladder(text, tuning)
      local game, level, player, legs = start(text or SHAFT, tuning or CLIMB)
      player:teleport(3.2, 4.53)
      run(game, 0.1)
      return game, player, legs, level
    end

    it("does nothing without climb_speed", function()
      local game, player, legs = at_ladder(SHAFT, {})
      run(game, 0.5, { up = true })
      assert.is_false(legs.climbing)
      assert.near(5, feet_of(player), 0.03)
    end)

    it("walks past it, climbs at its speed, and hangs without sliding", function()
      local game, _, player, legs = start(SHAFT, CLIMB)
      run(game, 0.6, { right = true })
      assert.is_true(x_of(player) > 5 and not legs.climbing)
      game, player, legs = at_ladder()
      run(game, 0.5, { up = true })
      assert.near(3, feet_of(player), 0.05)
      local feet = feet_of(player)
      run(game, 2)
      assert.near(feet, feet_of(player), 1e-4)
      assert.is_true(legs.climbing and not legs.grounded)
    end)

    it("climbs through a shaft, stands on the top, walks across it, and climbs down from it", function()
      local game, player, legs = at_ladder()
      run(game, 1.5, { up = true })
      assert.is_true(legs.grounded and not legs.climbing)
      assert.near(1, feet_of(player), 0.03)
      for _, input in ipairs({ { left = true }, { right = true }, { right = true }, { left = true } }) do
        assert.is_false(run(game, 0.25, input, function()
          return not legs.grounded or math.abs(feet_of(player) - 1) > 0.03
        end))
      end
      player:teleport(3.7, 0.53)
      run(game, 0.1)
      run(game, 0.5, { down = true })
      assert.is_true(legs.climbing and feet_of(player) > 2.5)
      run(game, 1, { down = true })
      assert.is_true(legs.grounded and not legs.climbing)
      assert.near(5, feet_of(player), 0.03)
    end)

    it("climbs down from either edge of a shaft, with or without a platform on top", function()
      for _, text in ipairs({ SHAFT, (SHAFT:gsub("T", "H")) }) do
        for _, x in ipairs({ 3.05, 3.95 }) do
          local game, player = at_ladder(text)
          player:teleport(x, 0.53)
          run(game, 0.1)
          run(game, 1.5, { down = true })
          assert.near(5, feet_of(player), 0.03)
        end
      end
    end)

    it("climbs up and down one whose every tile is one-way", function()
      local game, player, legs = at_ladder((SHAFT:gsub("H", "T")))
      for _, leg in ipairs({ { up = true, feet = 1 }, { down = true, feet = 5 } }) do
        run(game, 1.2, { up = leg.up, down = leg.down })
        assert.is_true(legs.grounded)
        assert.near(leg.feet, feet_of(player), 0.03)
      end
    end)

    it("stops at a top that is no platform, and steps off sideways", function()
      local game, player, legs = at_ladder((SHAFT:gsub("T", "H")))
      run(game, 2, { up = true })
      assert.near(1, feet_of(player), 0.04)
      run(game, 0.3, { up = true, right = true })
      assert.is_true(legs.grounded and x_of(player) > 4.5)
    end)

    it("jumps off with up still held, and lets go with down and jump", function()
      local OPEN = "...H......\n...H......\n...H......\n...H......\n.P.H......\n##########"
      local game, player, legs, level = at_ladder(OPEN)
      local jumps = record(level, "jump")
      run(game, 0.3, { up = true })
      run(game, 0.4, { up = true, right = true, jump = true })
      assert.is_true(#jumps == 1 and not legs.climbing and feet_of(player) < 1.5 and x_of(player) > 4.5)
      game, player, legs = at_ladder(OPEN)
      run(game, 0.5, { up = true })
      run(game, 0.05, { down = true, jump = true })
      run(game, 0.5)
      assert.is_true(legs.grounded and feet_of(player) > 4.9)
    end)

    it("grabs an entity of that kind in a fall, and is knocked off it", function()
      local game, level, player, legs = start("P", CLIMB)
      level:spawn("ladder", { x = 0.5, y = 8, width = 0.4, height = 6, sensor = true })
      assert(run(game, 1, { up = true }, function()
        return legs.climbing
      end))
      assert.near(5, feet_of(player), 0.35)
      player.body:set_velocity(0.5, 1)
      run(game, 0.1)
      assert.is_false(legs.climbing)
    end)

    it("is reported as a sensor at a top that it stands on", function()
      local game, _, _, level = at_ladder()
      local entered = {}
      level:on("enter", "player", "T", function(_, place)
        entered[#entered + 1] = place.row
      end)
      run(game, 1.5, { up = true })
      assert.same({ 1 }, entered)
    end)
  end)

  describe("that is not enabled", function()
    it("leaves the body to the game, and takes it back", function()
      local game, _, player, legs = start("P....\n##...\n.....\n" .. ("#"):rep(30))
      local feet = feet_of(player)
      player.body:set_gravity_scale(0)
      legs.enabled = false
      player.body:set_velocity(20, 0)
      run(game, 0.25, { left = true, jump = true })
      assert.near(5.5, x_of(player), 0.01)
      assert.near(feet, feet_of(player), 0.02)
      assert.is_false(legs.grounded)
      legs.enabled = true
      run(game, 1, { jump = true })
      assert.is_true(legs.grounded)
      assert.near(0, player.body:velocity(), 0.01)
    end)

    it("has a body that falls, even if it was taken from a slope", function()
      local game, _, player, legs = start("P.\n\\.\n#\\")
      run(game, 0.3)
      legs.enabled = false
      run(game, 1)
      assert.is_true(feet_of(player) > 5)
    end)
  end)

  it("makes its air jumps, and has them again after landing", function()
    for _, air_jumps in ipairs({ 0, 2 }) do
      local game, level = start("P\n#", { air_jumps = air_jumps })
      local jumps = record(level, "jump")
      for round = 1, 2 do
        for _ = 1, 4 do
          run(game, 0.1, { jump = true })
          run(game, 0.02)
        end
        run(game, 1.5)
        assert.equal(round * (1 + air_jumps), #jumps)
      end
    end
  end)

  describe("with step_height", function()
    local STAIRS = [[
      ...........#
      ...........#
      .....#######
      ....########
      .P.#########
      ############]]

    for _, capsule in ipairs({ false, true }) do
      it("walks up ledges at any pace, but not a wall, as a " .. (capsule and "capsule" or "box"), function()
        for _, speed in ipairs({ 1.3, 8, 13 }) do
          local game, _, player, legs = start(STAIRS, { step_height = 1, run_speed = speed }, { capsule = capsule })
          run(game, 9.2 / speed + 0.25, { right = true })
          assert.near(10.65, x_of(player), 0.05)
          assert.near(2, feet_of(player), 0.03)
          assert.is_true(legs.grounded and legs.wall == 1)
        end
      end)
    end

    it("stops at a ledge that is too high, or has no room over it or over the walker", function()
      for text, height in pairs({ [STAIRS] = 0.9, ["...#\n.P..\n...#\n####"] = 1, ["..#.\n.P.#\n####"] = 1 }) do
        local game, _, player = start(text, { step_height = height }, { height = 1.2, y = 0.4 })
        run(game, 0.5)
        local feet = feet_of(player)
        run(game, 1, { right = true })
        assert.near(feet, feet_of(player), 0.02)
      end
    end)
  end)

  describe("knows its ground", function()
    it("as the cell under its middle, an entity, or nothing", function()
      local game, level, player, legs = start("P\n####i" .. ("#"):rep(20))
      local crate = level:spawn("crate", { type = "static", x = -3, y = 1.5, width = 2, height = 1 })
      local seen = {}
      run(game, 2, { right = true }, function()
        assert.near(x_of(player) - 0.5, legs.ground.col, 0.65)
        seen[#seen + 1] = seen[#seen] ~= legs.ground and legs.ground or nil
      end)
      assert.equal(seen[#seen].col + 1, #seen)
      assert.same({ level.terrain, 4, 1, 0 }, { seen[5].terrain, seen[5].col, seen[5].row, seen[5].friction })
      run(game, 0.1, { jump = true })
      assert.is_nil(legs.ground)
      player:teleport(-3, 0.5)
      run(game, 0.2)
      assert.equal(crate, legs.ground)
    end)

    it("and sends stand once for each block that it runs over, so that all crumble", function()
      for _, stand in ipairs({ true, false }) do
        local game, level = start("P..........\n##%%%%%####", { stand = stand })
        local cols = {}
        level:after(0, function()
          level:on("stand", "player", "%", function(_, place)
            cols[#cols + 1] = place.col
            level:after(0.4, function()
              level.terrain:set(place.col, place.row, 0)
            end)
          end)
        end)
        run(game, 1.1, { right = true })
        run(game, 0.5)
        assert.same(stand and { 2, 3, 4, 5, 6 } or {}, cols)
        assert.equal(stand and "##.....####" or "##%%%%%####", level.terrain:grid():to_text():match("\n(%S+)"))
      end
    end)

    it("and sends stand for every cell under wide feet, and again after a jump", function()
      local game, level = start("...P...\n#######", { stand = true }, { width = 4.5 })
      local stood = record(level, "stand")
      run(game, 0.5)
      assert.equal(0, #stood)
      run(game, 1.2, { jump = true })
      assert.equal(5, #stood)
      assert.same({ 1, 5 }, { stood[1].col, stood[5].col })
    end)

    it("on a post that its rays miss", function()
      local game, _, player, legs = start("P\n|")
      player:teleport(0.68, 0.5)
      run(game, 0.5)
      assert.equal(1, legs.ground.row)
    end)
  end)

  describe("with crush", function()
    local ROOM = ".........\n....P....\n#########\n#########"

    it("is crushed once by a lift that presses it into the floor or a wall, at any speed", function()
      for _, speed in ipairs({ 0.5, 3, 15 }) do
        local game, level = start(ROOM, { crush = true })
        local crushed = record(level, "crush")
        level:spawn("lift", { type = "kinematic", x = 4.5, y = 0.5, width = 3, height = 1 }).body:set_velocity(0, speed)
        run(game, 0.8 / speed)
        assert.equal(1, #crushed)
        game, level = start("....P#\n######", { crush = true })
        crushed = record(level, "crush")
        level:spawn("ram", { type = "kinematic", x = 3.5, y = 0, width = 1, height = 1.9 }).body:set_velocity(speed, 0)
        run(game, 0.9 / speed)
        assert.equal(1, #crushed)
      end
    end)

    it("is not crushed by a lift that pushes it along, or that it lands on at full speed", function()
      local game, level, player, legs = start(ROOM, { crush = true })
      local crushed = record(level, "crush")
      local ram = level:spawn("ram", { type = "kinematic", x = 3, y = 1, width = 1, height = 1.9 })
      ram.body:set_velocity(6, 0)
      run(game, 0.5)
      assert.is_true(x_of(player) > 6.5)
      for phase = 0, 5 do
        ram:teleport(50, 20)
        ram.body:set_velocity(0, -2)
        player:teleport(50, phase * 0.07)
        run(game, 1.5)
        assert.equal(ram, legs.ground)
      end
      assert.equal(0, #crushed)
    end)

    it("is moved out of a block that appears on it", function()
      local game, level, player, legs = start(ROOM, { crush = true })
      local crushed = record(level, "crush")
      level.terrain:set(4, 1, "#")
      run(game, 0.5)
      local x, y = player.body:position()
      assert.same({}, level.terrain:cells(x - 0.3, y - 0.4, x + 0.3, y + 0.4))
      assert.is_true(legs.grounded and #crushed == 0 and math.abs(x - 4.5) < 1)
    end)

    it("is crushed when buried, stays there, and walks on when dug out", function()
      local game, level, player = start(ROOM, { crush = true })
      local crushed = record(level, "crush")
      level.terrain:fill(2, -2, 5, 4, "#")
      run(game, 1, { right = true })
      assert.equal(1, #crushed)
      assert.near(2, feet_of(player), 0.03)
      level.terrain:fill(2, -2, 5, 4, 0)
      run(game, 0.3, { right = true })
      assert.is_true(x_of(player) > 6)
    end)
  end)

  it("steps up, climbs, jumps twice and leaves a block alike in pixels with y up", function()
    local function play(unit, up)
      local terrain = { tiles = walker.TILES, tile_size = unit, y_up = up }
      local map = stage.grid("....T#\n....H.\n....H.\n..####\n######")
      local game = stage.game({ { map = map, world = { meter = unit }, terrain = terrain } })
      local x, y = game.level.terrain:position(0, 3)
      local player = game.level:spawn("player", { x = x, y = y, width = 0.7 * unit, height = 0.9 * unit })
      player:control({ step_height = unit, climb_speed = 4 * unit, air_jumps = 1, crush = true, stand = true })
      local places = {}
      local function go(seconds, input)
        run(game, seconds, input)
        x, y = player.body:position()
        places[#places + 1] = { x / unit, y / unit * (up and -1 or 1) }
      end
      go(0.25)
      go(0.55, { right = true })
      go(1.2, { up = true })
      go(0.2, { jump = true })
      go(0.05)
      go(0.2, { jump = true })
      go(2)
      game.level.terrain:set(4, -1, "#")
      go(0.05)
      return places
    end
    local metres, pixels = play(1, false), play(32, true)
    assert.near(-0.45, metres[3][2], 0.03)
    assert.is_true(metres[6][2] < -4)
    for index, place in ipairs(metres) do
      assert.near(place[1], pixels[index][1], 0.08)
      assert.near(place[2], pixels[index][2], 0.08)
    end
  end)

  describe("in a run on level ground", function()
    local function running()
      local game, level, player, legs = start("P\n" .. ("#"):rep(40))
      run(game, 1, { right = true })
      return game, level, player, legs, math.floor(x_of(player))
    end

    it("casts no rays", function()
      local game, level = running()
      local rays, raycast = 0, level.world.raycast
      level.world.raycast = function(...)
        rays = rays + 1
        return raycast(...)
      end
      run(game, 2, { right = true })
      assert.equal(0, rays)
    end)

    it("meets a wall, a hole and ice that are made just ahead", function()
      local game, level, player, legs, col = running()
      level.terrain:set(col + 2, 0, "#")
      run(game, 0.3, { right = true })
      assert.near(col + 1.65, x_of(player), 0.04)
      assert.equal(1, legs.wall)
      game, level, player, legs, col = running()
      level.terrain:fill(col + 1, 1, 5, 1, 0)
      run(game, 0.3, { right = true })
      assert.is_true(not legs.grounded and feet_of(player) > 1.05)
      game, level, player, legs, col = running()
      level.terrain:fill(col + 1, 1, 20, 1, "i")
      run(game, 0.2, { right = true })
      run(game, 0.3)
      assert.is_true(legs.grounded and player.body:velocity() > 5)
    end)
  end)
end)
