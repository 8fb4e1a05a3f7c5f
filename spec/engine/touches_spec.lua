local engine = require("spec.support.engine")
local scene = require("spec.support.scene")

local run, walk = scene.run, scene.walk

local WATER = { tiles = { ["~"] = { sensor = true, properties = { wet = true } } } }

local function cells(contacts)
  local list = {}
  for i, contact in ipairs(contacts) do
    list[i] = ("%s %d,%d"):format(string.char(contact.tile), contact.col, contact.row)
  end
  table.sort(list)
  return list
end

describe("events on terrain", function()
  local world, log
  before_each(function()
    world = scene.world()
    log = scene.record(world)
  end)
  after_each(scene.clear)

  it("name the cell, with the game's body first", function()
    local terrain = scene.terrain(world, "... / ###")
    local crate, shape = scene.crate(world, 1.5, -1)
    run(world, 120)
    assert.same({ "begin" }, log.order)
    local contact = log.begin[1]
    assert.is_true(contact.body == crate and contact.shape == shape and contact.terrain == terrain)
    assert.equal(world:raycast(0.5, 0, 0.5, 2).body, contact.other)
    assert.equal("35 1 1", ("%s %s %s"):format(contact.tile, contact.col, contact.row))
    assert.near(-1, contact.normal[2], 1e-4)
  end)

  it("are in the game's units", function()
    world = scene.world({ gravity = { 0, 600 }, meter = 30 })
    log = scene.record(world)
    scene.terrain(world, "... / ###", { tile_size = 16 })
    scene.ball(world, 40, 0, { radius = 6 })
    run(world, 60)
    assert.same({ "# 2,1" }, cells(log.begin))
    assert.near(40, log.begin[1].x, 0.01)
    assert.near(16, log.begin[1].y, 1.5)
  end)

  it("report both cells under a body that straddles two different tiles", function()
    scene.terrain(world, "aabb")
    scene.crate(world, 2, -0.6)
    run(world, 30)
    assert.same({ "a 1,0", "b 2,0" }, cells(log.begin))
  end)

  it("report a tile between a wide body's corners, and none that the body is only flush with", function()
    scene.terrain(world, "x#####o##x")
    scene.crate(world, 5, -0.6, { width = 8 })
    run(world, 30)
    assert.equal(2, #log.begin)
    assert.equal("o 6,0", cells(log.begin)[2])
  end)

  it("give the one cell that a bullet hit in a floor merged from 100 tiles", function()
    scene.terrain(world, ("#"):rep(100))
    local shot = world:body({ type = "dynamic", x = 53.5, y = -10.05, bullet = true, gravity_scale = 0 })
    shot:circle({ radius = 0.05, restitution = 1, friction = 0 })
    shot:set_velocity(70, 70)
    run(world, 15)
    assert.same({ "# 63,0" }, cells(log.begin))
    assert.same({ "begin", "end" }, log.order)
  end)

  it("do not come and go across chunks and rooms", function()
    local terrain = scene.terrain(world, ("#"):rep(100))
    terrain:add_room(100, 0, require("tileweld").Grid.from_text(("#"):rep(50)))
    local crate = scene.crate(world, 1, -0.51)
    walk(world, crate, 14.9, 570)
    assert.is_true(scene.x(crate) > 130)
    assert.same({ "begin" }, log.order)
  end)

  it("begin on the next tile before they end on the last", function()
    scene.terrain(world, "aaabbb")
    walk(world, scene.ball(world, 1, -0.255), 6, 35)
    assert.same({ "begin", "begin", "end" }, log.order)
    assert.equal(97, log["end"][1].tile)
  end)

  it("tell a wall from the floor of the same tile", function()
    scene.terrain(world, "...# / ####")
    walk(world, scene.crate(world, 1, 0.49), 3, 60)
    assert.same({ "begin", "begin" }, log.order)
    assert.same({ 3, 0 }, { log.begin[2].col, log.begin[2].row })
    assert.near(-1, log.begin[2].normal[1], 1e-4)
  end)

  it("stay quiet, and leave a player still, when a tile is dug ten cells away", function()
    for _, settling in ipairs({ 20, 120 }) do -- awake, and asleep
      world = scene.world()
      log = scene.record(world)
      local terrain = scene.terrain(world, ("#"):rep(14))
      local player = scene.crate(world, 1.5, -0.51)
      run(world, settling)
      local y = scene.y(player)
      terrain:set(11, 0, 0)
      run(world, 60, function()
        assert.near(y, scene.y(player), 1e-3)
      end)
      assert.is_nil(world:raycast(11.5, -1, 11.5, 2))
      assert.same({ "begin" }, log.order)
    end
  end)

  it("may dig the tile that they report, which is gone by the next step", function()
    local terrain = scene.terrain(world, "### / ... / ###")
    world:on("begin", function(contact)
      if contact.row == 0 then
        terrain:set(contact.col, contact.row, 0)
      end
    end)
    local ball = scene.ball(world, 1.5, -1)
    run(world, 90)
    assert.near(1.75, scene.y(ball), 0.02)
    assert.same({ "begin", "end", "begin" }, log.order)
    assert.same({ "# 1,0" }, cells(log["end"]))
  end)

  it("end when the terrain is destroyed, and the sleeper on it falls", function()
    local terrain = scene.terrain(world, "###")
    local crate = scene.crate(world, 1.5, -0.51)
    run(world, 90)
    terrain:destroy()
    run(world, 30)
    assert.same({ "# 1,0" }, cells(log["end"]))
    assert.is_true(scene.y(crate) > 1)
  end)

  -- LÖVE makes a Lua value for each contact that it hands out.
  if engine.name ~= "love" then
    it("allocate nothing while nothing changes", function()
      scene.terrain(world, "~~~~ / #--#", { tiles = { ["~"] = { sensor = true }, ["-"] = { one_way = true } } })
      local crate = scene.crate(world, 1, 0.49)
      run(world, 10)
      collectgarbage()
      collectgarbage("stop")
      run(world, 2, function() -- a collection shrinks the stack
        crate:wake()
      end)
      local before = collectgarbage("count")
      for _ = 1, 200 do
        crate:wake()
        world:step(1 / 60)
      end
      local after = collectgarbage("count")
      collectgarbage("restart")
      assert.equal(3, #log.order)
      assert.equal(before, after)
    end)
  end

  describe("with sensor tiles", function()
    it("enter and leave once, however many rectangles the region has", function()
      local pool = "~~~~~~~~~~.~" .. ("~"):rep(70) .. " / " .. ("~"):rep(82) .. " / .~.~~.~~~"
      assert.is_true(scene.terrain(world, pool, WATER):report().polygons > 4)
      local fish = scene.crate(world, -2, 1.5, { height = 1.6 })
      fish:circle({ radius = 0.2, x = -0.7 })
      fish:set_gravity_scale(0)
      walk(world, fish, 14.9, 360)
      assert.same({ "enter", "leave" }, log.order)
      assert.is_true(log.enter[1].body == fish and log.enter[1].properties.wet)
    end)

    it("stay entered for a small, fast body wholly inside", function()
      scene.terrain(world, ("~"):rep(150), WATER)
      local fish = scene.ball(world, 0.5, 0.5, { radius = 0.1 })
      fish:set_gravity_scale(0)
      walk(world, fish, 60, 140)
      assert.same({ "enter" }, log.order)
    end)

    it("count two pools as two, even for a body that is in both", function()
      scene.terrain(world, "~~.~~", WATER)
      local raft = scene.crate(world, -2, 0.5, { width = 2 })
      raft:set_gravity_scale(0)
      walk(world, raft, 5, 120)
      assert.same({ "enter", "enter", "leave", "leave" }, log.order)
    end)

    it("stay entered through sleep and through edits of the region", function()
      local terrain = scene.terrain(world, "~~~~~~~~ / ~~~~~~~~ / ########", WATER)
      local crate = scene.crate(world, 2.5, 1.49, { width = 2.5 })
      run(world, 90)
      assert.is_false(crate:is_awake())
      terrain:set(7, 0, 0)
      run(world, 90)
      terrain:set(2, 1, 0)
      run(world, 90)
      assert.same({ 1, 0 }, { #log.enter, #log.leave })
      terrain:fill(0, 0, 8, 2, 0)
      run(world, 1)
      assert.equal(1, #log.leave)
    end)

    it("are entered when they are put on a sleeper", function()
      local terrain = scene.terrain(world, "... / ###", WATER)
      scene.crate(world, 1.5, 0.49)
      run(world, 90)
      terrain:set(1, 0, "~")
      run(world, 2)
      assert.same({ "begin", "enter" }, log.order)
    end)

    it("are not entered by a body that only rests against them", function()
      scene.terrain(world, "#~#", WATER)
      scene.crate(world, 1.5, -0.51, { width = 2 })
      run(world, 60)
      assert.same({ "begin" }, log.order)
    end)
  end)

  for _, geometry in ipairs({ "chains", "rectangles" }) do
    it("let a foot sensor see a floor of " .. geometry, function()
      scene.terrain(world, ("#"):rep(80), { geometry = geometry })
      local player = scene.ball(world, 2.5, -1.5, { radius = 0.5, friction = 0 })
      local foot = player:circle({ radius = 0.15, y = 0.5, sensor = true })
      run(world, 120)
      assert.same({ "# 2,0" }, cells(log.enter))
      assert.is_true(log.enter[1].body == player and log.enter[1].shape == foot)
      if geometry == "chains" then
        walk(world, player, 14.9, 280)
      end
      assert.same({ 1, 0 }, { #log.enter, #log.leave })
      player:set_velocity(0, -8)
      run(world, 10)
      assert.equal(1, #log.leave)
    end)
  end
end)
