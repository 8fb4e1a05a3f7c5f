local scene = require("spec.support.scene")

describe("a ray", function()
  local world
  before_each(function()
    world = scene.world()
  end)
  after_each(scene.clear)

  local function wall(x, options)
    options = options or {}
    options.width, options.height = 2, 2
    return world:body({ x = x }):box(options)
  end

  it("gives the nearest hit, whatever the order of making", function()
    wall(9)
    local nearest = wall(5)
    wall(13)
    local hit = world:raycast(0, 0.5, 16, 0.5)
    assert.equal(nearest, hit.shape)
    assert.equal(nearest.body, hit.body)
    assert.near(4, hit.x, 1e-5)
    assert.near(0.25, hit.fraction, 1e-6)
    assert.same({ 0.5, { -1, 0 } }, { hit.y, hit.normal })
    assert.is_nil(hit.terrain)
  end)

  it("gives nil when it falls short or has no length", function()
    wall(5)
    assert.is_nil(world:raycast(0, 0, 3.9, 0))
    assert.is_nil(world:raycast(4, 0, 4, 0))
    assert.is_nil(world:raycast(90000, 0, 90000.002, 0))
  end)

  it("skips sensors and the shapes that it starts in", function()
    wall(0)
    scene.ball(world, 0, 0)
    wall(3, { sensor = true })
    assert.equal(wall(6), world:raycast(0, 0, 10, 0).shape)
  end)

  it("skips a chain's back faces", function()
    world:body():chain({ points = { 0, 0, 4, 0, 4, 4, 0, 4 }, loop = true })
    assert.is_nil(world:raycast(2, 2, 9, 2))
    assert.near(4, world:raycast(9, 2, -9, 2).x, 1e-5)
  end)

  it("goes by a mask, a category and a body to ignore", function()
    local first, second, third = wall(3, { category = 2, mask = 0 }), wall(6, { mask = 1 }), wall(9)
    assert.equal(first, world:raycast(0, 0, 20, 0, {}).shape)
    assert.equal(second, world:raycast(0, 0, 20, 0, { mask = 1 }).shape)
    assert.equal(second, world:raycast(0, 0, 20, 0, { ignore = first.body }).shape)
    assert.equal(third, world:raycast(0, 0, 20, 0, { category = 2 }).shape)
  end)

  describe("on terrain", function()
    it("names the one cell that it hit in a floor merged from 100 tiles", function()
      local terrain = scene.terrain(world, ("#"):rep(100), { tile_size = 2, origin = { -10, 6 } })
      for col = 0, 99 do
        local hit = world:raycast(2 * col - 12, 0, 2 * col - 6, 12)
        assert.same({ col, 0, 35 }, { hit.col, hit.row, hit.tile })
        assert.equal(terrain, hit.terrain)
      end
    end)

    it("names a cell that shows, when it hits the very point of an inner corner", function()
      scene.terrain(world, "#### / #..# / #..# / ####")
      for _, corner in ipairs({ { 1, 1 }, { 3, 1 }, { 1, 3 }, { 3, 3 } }) do
        local hit = world:raycast(2, 2, 2 * corner[1] - 2, 2 * corner[2] - 2)
        assert.is_true((hit.col % 3 == 0) ~= (hit.row % 3 == 0))
      end
    end)

    it("never slips between two segments at a corner or a chunk's border", function()
      world = scene.world({ meter = 30 })
      local rock = ("#"):rep(140)
      scene.terrain(world, rock .. (" / #" .. ("."):rep(138) .. "#"):rep(6) .. " / " .. rock, { tile_size = 16 })
      local function hits(x, y, to_x, to_y)
        return world:raycast(16 * x, 16 * y, 16 * (3 * to_x - 2 * x), 16 * (3 * to_y - 2 * y)) ~= nil
      end
      for y = 1.5, 6.5, 0.25 do
        for x = 1.5, 6.5, 0.25 do
          assert.is_true(hits(x, y, 1, 1) and hits(x, y, 1, 7) and hits(140 - x, y, 139, 7))
        end
        for col = 16, 128, 16 do
          assert.is_true(hits(col, y, col, 7) and hits(col - 1, y, col, 1))
        end
      end
    end)

    it("has the tile's material and properties", function()
      scene.terrain(world, "#i", { tiles = { i = { friction = 0.1, properties = { cold = true } } } })
      local hit = world:raycast(1.5, -1, 1.5, 1)
      assert.same({ 0.1, { cold = true } }, { hit.friction, hit.properties })
    end)

    it("sees an edit with no step in between", function()
      local terrain = scene.terrain(world, "# / #")
      terrain:set(0, 0, 0)
      assert.equal(1, world:raycast(0.5, -1, 0.5, 5).row)
    end)

    it("leaves rock, passes water, and meets a one-way platform only from above", function()
      scene.terrain(world, "- / ~ / # / . / #", { tiles = { ["-"] = { one_way = true }, ["~"] = { sensor = true } } })
      assert.is_true(world:raycast(0.5, -1, 0.5, 9).one_way)
      assert.is_nil(world:raycast(0.5, 1.5, 0.5, -1))
      assert.equal(2, world:raycast(0.5, 0.5, 0.5, 9).row)
      assert.equal(4, world:raycast(0.5, 2.5, 0.5, 9).row)
    end)

    it("gives one body for the terrain, which a ray can ignore and the game cannot change", function()
      scene.terrain(world, ("#"):rep(200))
      local body = world:raycast(0.5, -1, 0.5, 1).body
      assert.equal(body, world:raycast(199.5, -1, 199.5, 1).body)
      assert.is_nil(world:raycast(0.5, -1, 0.5, 1, { ignore = body }))
      assert.same({}, world:bodies())
      assert.matches("stands for a terrain", select(2, pcall(body.destroy, body)))
    end)
  end)
end)

describe("a box query", function()
  after_each(scene.clear)

  it("gives each shape once, oldest first, with sensors and without terrain", function()
    local world = scene.world({ meter = 10 })
    scene.terrain(world, "##", { tile_size = 10 })
    local body = world:body()
    local chain = body:chain({ points = { 0, 0, 5, 1, 10, 0, 15, 1 } })
    local sensor = body:circle({ radius = 5, sensor = true, mask = 0 })
    body:circle({ radius = 5, x = 50 })
    for _, found in ipairs({ world:query(-20, -20, 20, 20), world:query(20, 20, -20, -20) }) do
      assert.is_true(#found == 2 and found[1] == chain and found[2] == sensor)
    end
  end)

  it("goes by the shape and not by its bounding box", function()
    local world = scene.world()
    world:body():circle({ radius = 1 })
    world:body({ x = 10, angle = math.pi / 4 }):box({ width = 2 ^ 0.5, height = 2 ^ 0.5 })
    world:body({ x = 20 }):chain({ points = { 1, 0, 0, 1 } })
    for x = 0, 20, 10 do
      assert.equal(0, #world:query(x + 0.75, 0.75, x + 1, 1))
      assert.equal(1, #world:query(x + 0.45, 0.45, x + 1, 1))
    end
    assert.equal(0, #world:query(20, 0, 20.4, 0.4))
  end)

  it("finds a thousand shapes", function()
    local world = scene.world()
    for i = 1, 1000 do
      world:body({ x = i }):circle({ radius = 0.4 })
    end
    assert.equal(1000, #world:query(0, -1, 1001, 1))
  end)
end)
