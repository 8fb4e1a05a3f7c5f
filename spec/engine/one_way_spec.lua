local scene = require("spec.support.scene")

local run, walk = scene.run, scene.walk

local TILES = {
  ["-"] = { one_way = true },
  r = { one_way = true, polygon = { 0, 1, 1, 0, 1, 1 } },
}

-- Each case is written with y down, gravity 20 and metres, and run again upside down and in pixels.
local FRAMES = { { name = "y down", sign = 1, meter = 1 }, { name = "y up, in pixels", sign = -1, meter = 32 } }

for _, frame in ipairs(FRAMES) do
  local meter, sign = frame.meter, frame.sign

  describe("a one-way platform, " .. frame.name, function()
    local world, terrain
    after_each(scene.clear)

    local function level(rows, gravity)
      world = scene.world({ gravity = { 0, (gravity or 20) * sign * meter }, meter = meter })
      terrain = scene.terrain(world, rows, { tiles = TILES, tile_size = meter, y_up = sign < 0 })
    end

    ---The player is 0.8 by 1, and is placed by its feet.
    local function player(x, feet, round)
      local y = (feet - 0.5) * sign * meter
      if round then
        return (scene.ball(world, x * meter, y, { radius = 0.5 * meter, friction = 0 }))
      end
      return (scene.crate(world, x * meter, y, { width = 0.8 * meter, height = meter, friction = 0 }))
    end

    local function feet(body)
      return scene.y(body) / meter * sign + 0.5
    end

    local function across(body)
      return scene.x(body) / meter
    end

    local function launch(body, vx, vy)
      body:set_velocity(vx * meter, vy * sign * meter)
    end

    ---The highest that the feet get in this many steps.
    local function peak(body, steps)
      local highest = feet(body)
      run(world, steps, function()
        highest = math.min(highest, feet(body))
      end)
      return highest
    end

    it("lets a full jump through undisturbed, and then holds", function()
      level("---")
      local body, free = player(1.5, 2), player(-5, 2)
      launch(body, 0, -11)
      launch(free, 0, -11)
      run(world, 35, function()
        assert.near(feet(free), feet(body), 0.04)
      end)
      run(world, 60)
      assert.near(0, feet(body), 0.02)
    end)

    it("lets a jump that falls short fall back, with no events", function()
      for _, short in ipairs({ 0.1, 0.2, 0.4 }) do
        level("---")
        local body, log = player(1.5, 2), scene.record(world)
        launch(body, 0, -math.sqrt(2 * 20 * (2 - short)))
        assert.near(short + 0.04, peak(body, 70), 0.05)
        assert.is_true(feet(body) > 3)
        assert.same({}, log.order)
      end
    end)

    it("lets a body in from the side", function()
      level("---", 0)
      for _, round in ipairs({ false, true }) do
        local body = player(-1, 0.3, round)
        launch(body, 3, 0)
        run(world, 100)
        assert.near(0.3, feet(body), 1e-3)
        assert.near(4, across(body), 1e-2)
        body:destroy()
      end
    end)

    it("holds all of 150 landings from 2 to 60 m/s, of a box and of a ball", function()
      level("---")
      local missed = {}
      for i = 0, 149 do
        local speed = 2 + 58 * i / 149
        for _, round in ipairs({ false, true }) do
          local body = player(1.5, -1 - i * 0.0137, round)
          launch(body, 0, speed)
          run(world, 45)
          missed[#missed + 1] = math.abs(feet(body)) > 0.03 and speed or nil
          body:destroy()
        end
      end
      assert.same({}, missed)
    end)

    it("holds a body on each of two stacked platforms, and drops it one at a time while asleep", function()
      level("-- / --")
      local body = player(1, -1)
      for row = 0, 1 do
        run(world, 120)
        assert.near(row, feet(body), 0.02)
        assert.is_false(body:is_awake())
        terrain:drop_through(body)
      end
      run(world, 60)
      assert.is_true(feet(body) > 3)
    end)

    it("drops only the body that asked, also with short steps or weak gravity", function()
      for _, case in ipairs({ { 20, 1 / 480 }, { 1, 1 / 60 } }) do
        level("-----", case[1])
        local leaving, staying = player(1, -0.015), player(4, -0.015)
        run(world, 30)
        leaving:drop_through()
        for _ = 1, 200 do
          world:step(case[2])
        end
        assert.is_true(feet(leaving) > 1)
        assert.near(0, feet(staying), 0.02)
      end
    end)

    it("forgets a drop that was asked for on solid ground", function()
      level("##---")
      local body = player(2, -0.015)
      body:drop_through()
      run(world, 20)
      walk(world, body, 3 * meter, 40)
      assert.near(0, feet(body), 0.02)
    end)

    it("is walked both ways between solid blocks with no snag or hop", function()
      for _, speed in ipairs({ 1.07, 3.31, 8.39, -1.07, -3.31, -8.39 }) do
        for _, round in ipairs({ false, true }) do
          level("##--##")
          local body = player(speed > 0 and 0.637 or 5.363, -0.015, round)
          run(world, 20)
          for _ = 1, math.floor(4.6 / math.abs(speed) * 60) do
            walk(world, body, speed * meter, 1)
            assert.near(speed, body:velocity() / meter, 0.01)
            assert.near(0, feet(body), 0.02)
          end
        end
      end
    end)

    it("reports no landing while a jump rises through it", function()
      level("---")
      local log = scene.record(world)
      for i = 0, 59 do
        local body = player(1.5, 2, i % 2 == 0)
        launch(body, 0, -9.3 - i * 0.07)
        repeat
          assert.same({}, log.order)
          run(world, 1)
        until select(2, body:velocity()) * sign >= 0
        assert.is_true(feet(body) < 0)
        body:destroy()
      end
    end)

    it("neither stops nor loses a body that lands at a run just before a join with solid", function()
      for _, rows in ipairs({ "-----#####", "#####-----" }) do
        level(rows)
        for i = 0, 119 do
          local speed = 3 + i * 0.618 % 1 * 7
          local body = player(3.7 + i * 0.414 % 1, -0.05 - i * 0.732 % 1 * 0.3, i % 2 == 0)
          launch(body, speed, i * 0.236 % 1 * 10)
          run(world, 25)
          assert.near(speed, body:velocity() / meter, 0.01)
          assert.near(0, feet(body), 0.03)
          body:destroy()
        end
      end
    end)

    it("is reached across a gap that is narrower than the body, and so is solid", function()
      for _, rows in ipairs({ "###.###", "---.###", "###.---" }) do
        level(rows)
        for _, speed in ipairs({ 1.07, 3.31, 8.39 }) do
          local body = scene.crate(world, 1.137 * meter, -0.515 * sign * meter, {
            width = 1.5 * meter,
            height = meter,
            friction = 0,
          })
          run(world, 20)
          launch(body, speed, 0)
          run(world, math.floor(4 / speed * 60))
          assert.near(speed, body:velocity() / meter, 0.01)
          body:destroy()
        end
      end
    end)

    it("leaves the wall beside it standing for a body that comes along underneath", function()
      level("---# / ...#", 0)
      for _, depth in ipairs({ 0.1, 0.3, 0.9 }) do
        local body = player(1, depth)
        launch(body, 5, 0)
        run(world, 60)
        assert.near(2.6, across(body), 0.02)
        body:destroy()
      end
    end)

    it("holds across chunks while it is rebuilt under the body", function()
      level(("-"):rep(140))
      local body, log = player(1, -0.015), scene.record(world)
      for _ = 1, 500 do
        terrain:set(math.floor(across(body)) - 2, 0, 0)
        walk(world, body, 14.9 * meter, 1)
      end
      assert.near(0, feet(body), 0.02)
      assert.same({ "begin" }, log.order)
    end)

    it("holds a light body under a heavy one", function()
      level("---")
      local body = player(1.5, -0.015)
      scene.crate(world, 1.5 * meter, -4 * sign * meter, { width = meter, height = meter, density = 20 })
      run(world, 180)
      assert.near(0, feet(body), 0.1)
    end)

    it("goes by the whole body, so that a head does not catch when the feet fall short", function()
      level("---")
      local body = player(1.5, 2)
      body:circle({ radius = 0.2 * meter, y = -1 * sign * meter })
      body:circle({ radius = 0.2 * meter, y = 3 * sign * meter, sensor = true })
      launch(body, 0, -8)
      run(world, 70)
      assert.is_true(feet(body) > 3)
      body:set_position(1.5 * meter, -1 * sign * meter)
      run(world, 60)
      assert.near(0, feet(body), 0.02)
    end)

    it("lets go of a body that is moved into it", function()
      level("---")
      local body = player(1.5, -0.015)
      run(world, 10)
      body:set_position(1.5 * meter, -0.3 * sign * meter)
      run(world, 60)
      assert.is_true(feet(body) > 3)
    end)

    it("carries a box and a ball up and down a slope of 45 degrees", function()
      for _, round in ipairs({ false, true }) do
        level("......r---- / .....r..... / ....r...... / ...r....... / ---------..")
        local body = player(1, 3.985, round)
        for _, goal in ipairs({ { x = 9, feet = 0, speed = 3 }, { x = 1.5, feet = 4, speed = -2 } }) do
          for _ = 1, 600 do
            walk(world, body, (goal.x - across(body)) * goal.speed > 0 and goal.speed * meter or 0, 1)
            assert.is_true(feet(body) < math.max(0, 7 - across(body)) + 0.03)
          end
          assert.near(goal.x, across(body), 0.1)
          assert.near(goal.feet, feet(body), 0.03)
        end
      end
    end)

    it("holds landings on a slope, and lets a jump through it", function()
      level("....r / ...r. / ..r.. / .r... / r....")
      local log = scene.record(world)
      for speed = 2, 60, 2 do
        local body, landed = player(2.5, -speed * 0.031, speed % 4 == 0), #log.begin
        launch(body, 0, speed)
        while #log.begin == landed and feet(body) < 6 do
          run(world, 1)
        end
        run(world, 2)
        assert.is_true(#log.begin > landed and feet(body) < 5 - across(body))
        body:destroy()
      end
      local jumper = player(2.5, 5)
      launch(jumper, 0, -14)
      assert.is_true(peak(jumper, 40) < 0.3)
      assert.near(2.5, across(jumper), 1e-3)
    end)
  end)
end
