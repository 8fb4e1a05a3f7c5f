local scene = require("spec.support.scene")

local STILL = { still = true }

describe("what stands still", function()
  local world, ground, revision
  before_each(function()
    world = scene.world()
    ground = scene.terrain(world, ("#"):rep(40), { origin = { 0, 5 } })
    revision = world:changes()
  end)
  after_each(scene.clear)

  local function top_at(x)
    return world:raycast(x, -9, x, 9, STILL).y
  end

  ---The box around the changes since the last call, or nothing.
  local function changed()
    local boxes, around
    revision, boxes = world:changes(revision)
    for i = 1, #boxes, 4 do
      around = around or { math.huge, math.huge, -math.huge, -math.huge }
      for k, pick in ipairs({ math.min, math.min, math.max, math.max }) do
        around[k] = pick(around[k], boxes[i + k - 1])
      end
    end
    return around
  end

  local function assert_changed(x1, x2)
    local box = assert(changed())
    assert.is_true(box[1] <= x1 and box[1] > x1 - 2.1 and box[3] >= x2 and box[3] < x2 + 2.1, table.concat(box, " "))
    assert.is_nil(changed())
  end

  it("is terrain and static bodies, and no other plain body even asleep", function()
    for x, kind in ipairs({ "static", "kinematic", "dynamic" }) do
      world:body({ type = kind, x = 2 * x, y = 4.5 }):box({ width = 1, height = 1 })
    end
    scene.run(world, 90)
    assert.same({ 4, 5, 5 }, { top_at(2), top_at(4), top_at(6) })
    assert.equal(1, #world:query(0, 4, 9, 4.5, STILL))
    assert.equal(1, #world:overlap({ x = 4, y = 4.2, width = 8, height = 0.2 }, STILL))
    assert.equal(ground, world:cast({ x = 4, radius = 0.2 }, 0, 9, STILL).terrain)
    assert.equal(ground, world:raycast_all(4, 0, 4, 9, STILL)[1].terrain)
  end)

  it("is a tile body from when it rests until it leaves its place", function()
    local rock = scene.terrain(world, "##", { type = "dynamic", origin = { 10, 3 } }):body()
    scene.run(world, 10)
    assert.same({ 5 }, { top_at(11), changed() })
    scene.run(world, 90)
    assert.near(4, top_at(11), 0.03)
    assert_changed(10.1, 11.9)
    scene.run(world, 5)
    assert.is_nil(changed())
    rock:set_velocity(0, -5)
    scene.run(world, 1)
    assert.equal(5, top_at(11))
    assert_changed(10.1, 11.9)
  end)

  it("is a tile body that a walker keeps awake, whose trembling changes nothing", function()
    local rock = scene.terrain(world, "########", { type = "dynamic", origin = { 10, 3 } }):body()
    local walker = scene.crate(world, 11, 2.4, { friction = 0 })
    scene.walk(world, walker, 1, 90)
    assert.near(4, top_at(17), 0.03)
    assert_changed(10.1, 17.9)
    for _ = 1, 6 do
      walker:set_velocity(0, -4)
      scene.walk(world, walker, 1, 30)
      assert.is_true(rock:is_awake())
      assert.is_nil(changed())
    end
    rock:set_position(20, 4)
    assert.same({ 5, 5 }, { top_at(17), top_at(21) })
  end)

  it("tells where an edit or a static body has changed it, at once", function()
    ground:set(20, 0, 0)
    assert_changed(20, 21)
    local door = world:body({ x = 30, shapes = { { type = "box", width = 1, height = 2 } } })
    assert_changed(29.5, 30.5)
    door:set_position(32, 0)
    assert_changed(29.5, 32.5)
    for _, change in ipairs({
      { door:shapes()[1], "set_category", 2 },
      { door, "set_enabled", false },
      { door, "set_enabled", true },
      { door, "set_type", "kinematic" },
      { door, "set_type", "static" },
      { door, "destroy" },
    }) do
      change[1][change[2]](change[1], change[3])
      assert_changed(31.5, 32.5)
    end
    ground:destroy()
    assert.is_true(changed()[3] >= 40)
  end)

  for _, sensor in ipairs({ false, true }) do
    it("is no static body while it is tweened" .. (sensor and ", nor a sensor" or ""), function()
      local coin = world:body({ x = 3, shapes = { { type = "circle", radius = 0.2, sensor = sensor } } })
      local function tween(steps, way)
        scene.run(world, steps, function()
          coin:set_position(scene.x(coin) + way, 0)
        end)
        return #world:query(0, -1, 9, 1, STILL)
      end
      assert.equal(0, tween(3, 0.05))
      assert(changed())
      assert.same({ 0, 0, 0 }, { tween(20, 0.05), tween(2, 0), tween(1, 0.05), changed() })
      assert.near(3, coin:velocity_at(0, 0), 1e-3)
      assert.same({ 1, 0, 0 }, { tween(10, 0), coin:velocity_at(0, 0) })
      assert_changed(4.1, 4.3)
      assert.equal(0, tween(3, 0.05))
      scene.run(world, 1)
      assert.equal(1, #world:query(0, -1, 9, 1, STILL))
    end)
  end

  it("gives no boxes for a revision that is missing or too old", function()
    local door = world:body({ shapes = { { type = "box", width = 1, height = 2 } } })
    for x = 1, 600 do
      door:set_position(x, 0)
    end
    assert.is_nil((select(2, world:changes(revision))))
    assert.is_nil((select(2, world:changes())))
  end)
end)
