-- Failures that people meet with other tile tools: of geometry, materials, filters, edits, rooms and streaming.
local engine = require("spec.support.engine")
local scene = require("spec.support.scene")
local sweep = require("spec.support.sweep")
local tileweld = require("tileweld")

local Grid = tileweld.Grid

local RAMPS = { u = { polygon = { 0, 1, 1, 0, 1, 1 } }, d = { polygon = { 0, 1, 1, 0, 1, 1 }, flip = "h" } }
local RESTING = 0.03 -- engines leave up to 15 mm under a body

local function assert_rests_on(top, body)
  assert.near(top, select(4, body:bounds()), RESTING)
end

describe("on " .. engine.name, function()
  after_each(scene.clear)

  describe("a surface", function()
    local function from_rooms(kind)
      return function(world)
        local terrain = tileweld.terrain(world, Grid.new(0, 0))
        for start = 0, sweep.LENGTH - 1, 5 do
          local room = Grid.from_text(kind == "wall" and ("#\n"):rep(5) or "#####")
          terrain:add_room(kind == "wall" and 0 or start, kind == "wall" and start or 0, room)
        end
      end
    end

    for _, kind in ipairs({ "floor", "wall", "ball" }) do
      it(kind .. ": is smooth across the borders of rooms and chunks", function()
        assert.equal(0, sweep.count(engine.world, kind, from_rooms(kind)))
      end)
    end

    for _, kind in ipairs({ "floor", "ball" }) do
      it(kind .. ": is smooth across ice, and shapes 31.7 wide on tiles of 32", function()
        local tiles = { i = { friction = 0 }, n = { polygon = { 0, 0, 31.7 / 32, 0, 31.7 / 32, 1, 0, 1 } } }
        assert.equal(
          0,
          sweep.count(engine.world, kind, function(world)
            assert.matches(
              'tiles%["n"%]',
              scene.terrain(world, ("##iinnn#"):rep(5), { tiles = tiles }):report().warnings[1]
            )
          end)
        )
      end)
    end

    it("changes its friction at the border of the ice", function()
      local world = scene.world()
      scene.terrain(world, ("i"):rep(10) .. ("#"):rep(10), { tiles = { i = { friction = 0 } } })
      local body = scene.crate(world, 2, -0.5)
      scene.walk(world, body, 3.31, 10)
      while scene.x(body) + 0.4 < 9.9 do
        assert.near(3.31, body:velocity(), 1e-3)
        scene.run(world, 1)
      end
      scene.run(world, 120)
      assert.near(0, body:velocity(), 1e-3)
      assert.is_true(scene.x(body) + 0.4 > 10 and scene.x(body) < 12)
    end)

    it("bounces by its tile's restitution", function()
      local world = scene.world()
      scene.terrain(world, "##bb", { tiles = { b = { restitution = 1 } } })
      local dull, lively = scene.ball(world, 1, -3), scene.ball(world, 3, -3)
      scene.run(world, 60)
      assert.is_true(scene.y(dull) > -0.3 and scene.y(lively) < -2)
    end)

    for _, add in ipairs({ "crate", "ball" }) do
      it("carries a " .. add .. " over two ramps within 1 mm of its path on one uncut loop", function()
        local cut, whole = scene.world(), scene.world()
        local rows = ("."):rep(16) .. "u" .. ("#"):rep(14) .. "d / " .. ("."):rep(15) .. "u" .. ("#"):rep(16)
        scene.terrain(cut, rows .. "d / " .. ("#"):rep(60), { tiles = RAMPS })
        whole:body():chain({ points = { 17, 0, 31, 0, 33, 2, 60, 2, 60, 3, 0, 3, 0, 2, 15, 2 }, loop = true })
        local a, b = scene[add](cut, 12.137, 1.4, { friction = 0 }), scene[add](whole, 12.137, 1.4, { friction = 0 })
        for _ = 1, 600 do
          scene.walk(cut, a, 3.31, 1)
          scene.walk(whole, b, 3.31, 1)
          assert.near(scene.x(b), scene.x(a), 1e-3)
          assert.near(scene.y(b), scene.y(a), 1e-3)
        end
        assert.is_true(scene.x(a) > 36)
      end)
    end
  end)

  describe("solid", function()
    local SIDES = { { 0, -1 }, { 1, 0 }, { 0, 1 }, { -1, 0 } }

    for _, rows in ipairs({ "#. / .#", "##### / #...# / #.#.# / #...# / #####" }) do
      it("has each boundary edge of " .. rows .. " once, facing out", function()
        local world = scene.world()
        local terrain = scene.terrain(world, rows)
        for _, cell in ipairs(terrain:grid():find("#")) do
          for _, side in ipairs(SIDES) do
            local x, y = cell.col + 0.5, cell.row + 0.5
            local hit = world:raycast(x + 0.9 * side[1], y + 0.9 * side[2], x, y)
            local open = terrain:get(cell.col + side[1], cell.row + side[2]) == 0
            assert.same(open and { cell.col, cell.row } or nil, hit and { hit.col, hit.row })
          end
        end
        assert.equal(#rows < 10 and 8 or 12, terrain:report().segments)
      end)
    end

    for _, tile in ipairs({ "#", "u" }) do
      it("stops a ball from every side of a lone " .. tile, function()
        for _, side in ipairs(SIDES) do
          local world = scene.world({ gravity = { 0, 0 } })
          local terrain = scene.terrain(world, tile, { tiles = RAMPS })
          local ball = scene.ball(world, 0.6 + 2 * side[1], 0.6 + 2 * side[2], { radius = 0.1 })
          ball:set_velocity(-5 * side[1], -5 * side[2])
          scene.run(world, 60, function()
            assert.is_false(terrain:contains(ball:position()))
          end)
          local vx, vy = ball:velocity()
          assert.is_true(vx * side[1] + vy * side[2] > -3)
        end
      end)
    end

    -- Where the slope's right angle, its long tip and its short tip end up.
    local FLIPPED = {
      [""] = { 1, 1, 0, 1, 1, 0.5 },
      h = { 0, 1, 1, 1, 0, 0.5 },
      v = { 1, 0, 0, 0, 1, 0.5 },
      hv = { 0, 0, 1, 0, 0, 0.5 },
      d = { 1, 1, 1, 0, 0.5, 1 },
      hd = { 0, 1, 0, 0, 0.5, 1 },
      vd = { 1, 0, 1, 1, 0.5, 0 },
      hvd = { 0, 0, 0, 1, 0.5, 0 },
    }
    for _, flip in ipairs({ "", "h", "v", "hv", "d", "hd", "vd", "hvd" }) do
      it("mirrors an uneven slope by '" .. flip .. "', on a cell and on a tile", function()
        local p, polygon = FLIPPED[flip], FLIPPED[""]
        local x, y = (p[3] + p[5]) / 2, (p[4] + p[6]) / 2
        local nx, ny = 1 / (2 * (x - p[1])), 1 / (2 * (y - p[2]))
        local length = math.sqrt(nx * nx + ny * ny)
        nx, ny = nx / length, ny / length
        for _, on_cell in ipairs({ true, false }) do
          local world = scene.world({ gravity = { -10 * nx, -10 * ny } })
          local terrain =
            scene.terrain(world, "s", { tiles = { s = { polygon = polygon, flip = not on_cell and flip or nil } } })
          terrain:set(0, 0, "s", nil, on_cell and flip or nil)
          local hit = world:raycast(x + nx, y + ny, x - nx, y - ny)
          assert.near(0.5, hit.fraction, 1e-4)
          assert.equal(on_cell and flip or "", hit.flip)
          local ball = scene.ball(world, x + nx, y + ny, { radius = 0.1 })
          scene.run(world, 60)
          assert.near(0.1, (scene.x(ball) - x) * nx + (scene.y(ball) - y) * ny, RESTING)
        end
      end)
    end

    it("lets a body that ignores one kind drop into it, and holds it between the rock's walls", function()
      local world = scene.world()
      scene.terrain(world, "###ff### / ###ff### / ########", { tiles = { f = { category = 2 } } })
      local ghost, plain =
        scene.crate(world, 4, -1, { mask = 1, friction = 0, category = 4 }), scene.crate(world, 4, -3)
      scene.run(world, 90)
      assert_rests_on(2, ghost)
      assert_rests_on(0, plain)
      scene.walk(world, ghost, 5.17, 60)
      assert.near(4.6, scene.x(ghost), RESTING)
      scene.walk(world, ghost, -5.17, 60)
      assert.near(3.4, scene.x(ghost), RESTING)
    end)

    it("holds a body with y up, in pixels, as chains and as rectangles", function()
      for _, geometry in ipairs({ "chains", "rectangles" }) do
        local world = scene.world({ gravity = { 0, -640 }, meter = 32 })
        scene.terrain(world, "... / ###", { y_up = true, tile_size = 16, origin = { -8, 100 }, geometry = geometry })
        local body = scene.crate(world, 10, 120, { width = 10, height = 10 })
        scene.run(world, 90)
        assert.near(89, scene.y(body), 1)
      end
    end)
  end)

  describe("an edit", function()
    local function sleeper(world, x, y)
      local body = scene.crate(world, x, y)
      scene.run(world, 180)
      assert.is_false(body:is_awake())
      return body
    end

    it("under a sleeping crate drops it", function()
      local world = scene.world()
      local terrain = scene.terrain(world, "### / ###")
      local crate = sleeper(world, 1.5, -0.5)
      terrain:set(1, 0, 0)
      scene.run(world, 60)
      assert_rests_on(1, crate)
    end)

    it("makes an empty cell solid, inside the first bounds and far outside them", function()
      local world = scene.world()
      local terrain = scene.terrain(world, "#..")
      for _, cell in ipairs({ { 2, 0 }, { -500, -300 } }) do
        terrain:set(cell[1], cell[2], "#")
        local crate = scene.crate(world, cell[1] + 0.5, cell[2] - 2)
        scene.run(world, 60)
        assert_rests_on(cell[2], crate)
      end
    end)

    for _, asleep in ipairs({ true, false }) do
      it("that buries a body shows at once, and one call frees it: " .. (asleep and "asleep" or "awake"), function()
        local world = scene.world()
        local terrain = scene.terrain(world, "##########")
        local crate = asleep and sleeper(world, 4.7, -0.5) or scene.crate(world, 4.7, -0.51)
        terrain:fill(2, -3, 3, 3, "#")
        assert.is_true(terrain:contains(crate:position()))
        assert.is_true(terrain:push_out(crate))
        assert.near(5.4, scene.x(crate), RESTING)
        scene.run(world, 60)
        assert_rests_on(0, crate)
      end)
    end

    it("is not needed to bury a body: one that spawns in rock is freed into the nearest space that fits it", function()
      local world = scene.world()
      local terrain =
        scene.terrain(world, (("######### / "):rep(4) .. "###.##..# / ######..# / " .. ("######### / "):rep(4)))
      local crate = scene.crate(world, 4.2, 4.9, { width = 1.2 })
      assert.is_true(terrain:contains(crate:position()) and terrain:push_out(crate))
      assert.near(6.6, scene.x(crate), 1e-4)
      assert.near(4.9, scene.y(crate), 1e-4)
      scene.run(world, 60)
      assert_rests_on(6, crate)
    end)

    it("frees a body from a slope, leaves a free one alone, and says when there is no room", function()
      local world = scene.world()
      local terrain = scene.terrain(world, "...u / ..u# / .u## / u###", { tiles = RAMPS })
      local buried, free = scene.crate(world, 2, 2, { width = 1 }), scene.crate(world, 0, 0)
      assert.is_true(terrain:push_out(buried) and terrain:push_out(free))
      assert.near(1.5, scene.x(buried), 1e-4)
      assert.near(1.5, scene.y(buried), 1e-4)
      assert.same({ 0, 0 }, { free:position() })
      terrain:fill(-150, -150, 300, 300, "#")
      assert.is_false(terrain:push_out(free))
    end)

    it("survives being streamed out and back", function()
      local world = scene.world()
      local terrain = scene.terrain(world, ("#"):rep(100) .. " / " .. ("#"):rep(100), { stream = { { 0, 0, 9, 2 } } })
      terrain:set(5, 0, 0)
      scene.run(world, 1)
      terrain:stream({ { 80, 0, 90, 2 } })
      assert.is_nil(world:raycast(5.5, -1, 5.5, 3))
      terrain:stream({ { 0, 0, 9, 2 } })
      local crate = scene.crate(world, 5.5, -1)
      scene.run(world, 60)
      assert_rests_on(1, crate)
    end)

    it("among 10,000 in one frame rebuilds each chunk once", function()
      local world = scene.world()
      local terrain = scene.terrain(world, "#")
      local before = terrain:report().rebuilds
      for i = 0, 9999 do
        terrain:set(i % 100, math.floor(i / 100), i % 3 == 1 and 0 or 1)
      end
      scene.run(world, 1)
      assert.same({ 49, 49 }, { terrain:report().chunks, terrain:report().rebuilds - before })
    end)

    it("that removes a room drops what slept on it", function()
      local world = scene.world()
      local terrain = scene.terrain(world, "... / ... / ###")
      local room = terrain:add_room(0, 0, Grid.from_text("###"))
      local crate = sleeper(world, 1.5, -0.5)
      terrain:remove_room(room)
      scene.run(world, 60)
      assert_rests_on(2, crate)
    end)
  end)
end)
