local scene = require("spec.support.scene")

local run, x_of, y_of = scene.run, scene.x, scene.y

local function near(expected, actual, tolerance)
  for i, value in ipairs(expected) do
    assert.near(value, actual[i], tolerance or 1e-4)
  end
end

describe("a world", function()
  after_each(scene.clear)

  it("has no gravity and one unit a metre by default", function()
    local world = scene.world({})
    assert.same({ 0, 0 }, { world:gravity() })
    assert.equal(1, world:meter())
  end)

  it("accelerates a body by its gravity, times the body's scale", function()
    local world = scene.world({ gravity = { 3, 20 } })
    local plain, light = scene.ball(world, 0, 0), world:body({ type = "dynamic", x = 50, gravity_scale = 0.5 })
    run(world, 60)
    near({ 3, 20 }, { plain:velocity() }, 0.01)
    near({ 1.5, 10 }, { light:velocity() }, 0.01)
    plain:set_gravity_scale(-1)
    run(world, 60)
    near({ 0, 0 }, { plain:velocity() }, 0.01)
  end)

  it("runs the same in any unit", function()
    local function outcome(meter)
      local world = scene.world({ gravity = { 0, 20 * meter }, meter = meter })
      world:body({ y = 2 * meter }):box({ width = 40 * meter, height = meter })
      local ball = scene.ball(world, 0, 0, { radius = 0.5 * meter })
      ball:apply_impulse(2 * meter, 0)
      run(world, 90)
      local hit = world:raycast(-3 * meter, 0, -3 * meter, 9 * meter)
      return { x_of(ball) / meter, y_of(ball) / meter, ball:velocity() / meter, ball:mass(), hit.y / meter }
    end
    near(outcome(1), outcome(64), 1e-3)
  end)

  it("lists its bodies oldest first", function()
    local world = scene.world()
    for i = 1, 5 do
      world:body({ data = i })
    end
    world:bodies()[2]:destroy()
    local data = {}
    for i, body in ipairs(world:bodies()) do
      data[i] = body.data
    end
    assert.same({ 1, 3, 4, 5 }, data)
  end)

  it("moves nothing in a step of no time", function()
    local world = scene.world()
    local ball = scene.ball(world, 1, 2)
    ball:set_velocity(5, 0)
    world:step(0)
    assert.same({ 1, 2 }, { ball:position() })
  end)

  it("is kept alive by a body", function()
    local body = require("spec.support.engine").world():body({ x = 3 })
    collectgarbage()
    collectgarbage()
    assert.equal(3, x_of(body))
  end)
end)

describe("a body", function()
  after_each(scene.clear)

  it("keeps the pose that it is given, with angles from -pi to pi", function()
    local body = scene.world():body({ type = "kinematic", x = 1, y = 2, angle = 0.5 })
    near({ 0.5, 1, 2 }, { body:angle(), body:position() })
    body:set_position(-4, 8)
    near({ 0.5, -4, 8 }, { body:angle(), body:position() })
    body:set_angle(4 + 20 * math.pi)
    near({ 4 - 2 * math.pi, -4, 8 }, { body:angle(), body:position() })
  end)

  it("weighs its shapes, at density 1 and with sensors weightless by default", function()
    local body = scene.world():body({ type = "dynamic" })
    assert.equal(1, body:mass())
    body:box({ width = 2, height = 3 })
    local disc = body:circle({ radius = 1, density = 2 })
    body:polygon({ points = { 0, 0, 0, 2, 2, 0 } })
    body:circle({ radius = 5, sensor = true })
    assert.near(8 + 2 * math.pi, body:mass(), 1e-9)
    disc:destroy()
    assert.near(8, body:mass(), 1e-9)
  end)

  it("takes forces for one step and impulses at once", function()
    local world = scene.world({})
    local body = scene.crate(world, 0, 0, { width = 2, height = 2 })
    body:apply_impulse(8, -4)
    near({ 2, -1 }, { body:velocity() })
    body:apply_force(120, 0)
    body:apply_force(120, 240)
    run(world, 2)
    near({ 3, 0 }, { body:velocity() })
  end)

  it("turns about its centre of mass when pushed at a point", function()
    local world = scene.world({})
    local body = world:body({ type = "dynamic", x = 10 })
    body:box({ width = 2, height = 2, x = 3 }) -- 4 kg, and 8/3 kg m^2
    body:apply_impulse(0, 4, 14, 0)
    near({ 1.5, 0, 1 }, { body:angular_velocity(), body:velocity() })
    body:apply_force(0, -240, 14, 0)
    run(world, 1)
    near({ 0, 0, 0 }, { body:angular_velocity(), body:velocity() }, 1e-3)
  end)

  it("never turns with fixed rotation", function()
    local world = scene.world({})
    local body = scene.crate(world, 0, 0)
    body:set_angular_velocity(3)
    body:apply_impulse(1, 0, 0, 5)
    run(world, 10)
    near({ 0, 0 }, { body:angle(), body:angular_velocity() })
  end)

  it("keeps its velocity when a shape moves its centre of mass", function()
    local body = scene.ball(scene.world({}), 0, 0)
    body:set_velocity(1, 2)
    body:set_angular_velocity(3)
    body:circle({ radius = 1, x = 4 })
    near({ 3, 1, 2 }, { body:angular_velocity(), body:velocity() })
  end)

  it("is slowed by damping", function()
    local world = scene.world({})
    local body = world:body({ type = "dynamic", linear_damping = 1, angular_damping = 2 })
    body:circle({ radius = 1 })
    body:set_velocity(10, 0)
    body:set_angular_velocity(10)
    run(world, 60)
    near({ 10 * math.exp(-2), 10 * math.exp(-1) }, { body:angular_velocity(), body:velocity() }, 0.06)
  end)

  it("carries a crate when kinematic, and ignores gravity and pushes", function()
    local world = scene.world()
    local lift = world:body({ type = "kinematic" })
    lift:box({ width = 4, height = 1 })
    local crate = scene.crate(world, 0, -1)
    lift:set_velocity(0, -1)
    lift:apply_impulse(50, 0)
    run(world, 120)
    near({ 0, -2 }, { lift:position() }, 1e-3)
    assert.near(-3, y_of(crate), 0.03)
  end)

  it("stops at a thin moving plate only as a bullet", function()
    local function passes(bullet)
      local world = scene.world({})
      scene.crate(world, 5.3, 0, { width = 0.1, height = 4, density = 1000 })
      local shot = world:body({ type = "dynamic", bullet = bullet })
      shot:circle({ radius = 0.05 })
      shot:set_velocity(100, 0)
      run(world, 10)
      return x_of(shot) > 6
    end
    assert.same({ true, false }, { passes(false), passes(true) })
  end)

  it("sleeps at rest, and wakes when asked or when its floor moves, goes or grows", function()
    for _, disturb in ipairs({
      function(crate)
        crate:wake()
      end,
      function(_, floor)
        floor:set_position(0, 5)
      end,
      function(_, floor)
        floor:destroy()
      end,
      function(_, floor)
        floor:box({ width = 1, height = 1, y = -0.8 })
      end,
    }) do
      local world = scene.world()
      local floor, crate = scene.floor(world), scene.crate(world, 0, -0.5)
      run(world, 90)
      assert.is_false(crate:is_awake())
      disturb(crate, floor)
      assert.is_true(crate:is_awake())
    end
  end)

  it("gives the exact bounds of its solid shapes", function()
    local body = scene.world():body({ x = 10, y = 20, angle = math.pi / 2 })
    near({ 10, 20, 10, 20 }, { body:bounds() })
    body:box({ width = 4, height = 2 })
    body:circle({ radius = 0.5, x = 3 })
    body:circle({ radius = 9, sensor = true })
    near({ 9, 18, 11, 23.5 }, { body:bounds() })
  end)
end)

describe("a shape", function()
  after_each(scene.clear)

  local function slide(floor_friction, crate_friction, change)
    local world = scene.world()
    local _, floor = scene.floor(world, floor_friction)
    local crate = scene.crate(world, 0, -0.51, { friction = crate_friction })
    run(world, 20)
    if change then
      floor:set_friction(change)
    end
    crate:set_velocity(10, 0)
    run(world, 30)
    return (10 - crate:velocity()) / 10 -- the friction, since gravity times time is 10
  end

  local function holds_a_crate(name, options)
    local world = scene.world()
    local body, crate = world:body(), scene.crate(world, 0, -2)
    body[name](body, options)
    run(world, 60)
    assert.near(-0.5, y_of(crate), 0.02)
  end

  it("has friction 0.6 by default, and mixes two by their geometric mean", function()
    assert.near(0.6, slide(), 0.02)
    assert.near(0.3, slide(0.9, 0.1), 0.02)
    assert.near(0, slide(0, 5), 1e-4)
  end)

  it("changes friction under a body that is already on it", function()
    assert.near(0.2, slide(1, 1, 0.04), 0.02)
  end)

  it("bounces by the greater restitution", function()
    local world = scene.world({})
    scene.floor(world)
    local ball = scene.ball(world, 0, -1, { restitution = 0.5 })
    ball:set_velocity(0, 6)
    run(world, 30)
    near({ 0, -3 }, { ball:velocity() }, 0.05)
  end)

  it("collides only when each mask has the other's category", function()
    local world = scene.world()
    world:body({ y = 0.5 }):box({ width = 100, height = 1, category = 0x8000, mask = 3 })
    local held = scene.crate(world, 0, -1, { category = 2 })
    local unwanted = scene.crate(world, 2, -1, { category = 4 })
    local unwilling = scene.crate(world, 4, -1, { mask = 0x7FFF })
    run(world, 60)
    assert.same({ false, true, true }, { y_of(held) > 0, y_of(unwanted) > 0, y_of(unwilling) > 0 })
  end)

  it("is a polygon in either winding, and with a point on an edge", function()
    holds_a_crate("polygon", { points = { -2, 0, 2, 0, 0, 2 } })
    holds_a_crate("polygon", { points = { 0, 2, 2, 0, -2, 0 } })
    holds_a_crate("polygon", { points = { -2, 0, 0, 0, 2, 0, 0, 2 } })
  end)

  it("is a chain: open, a loop, or a loop of three points", function()
    holds_a_crate("chain", { points = { -2, 0, 2, 0 } })
    holds_a_crate("chain", { points = { -2, 0, 2, 0, 2, 2, -2, 2 }, loop = true })
    holds_a_crate("chain", { points = { 2, 0, 0, 2, -2, 0 }, loop = true })
  end)

  it("builds a level from a grid's rectangles or chains in a few lines", function()
    local grid = require("tileweld").Grid.from_text("#...#\n#####")
    local by_rectangle, by_chain = scene.world(), scene.world()
    for _, r in ipairs(grid:rectangles()) do
      local body = by_rectangle:body({ x = r.col + r.width / 2, y = r.row + r.height / 2 })
      body:box({ width = r.width, height = r.height })
    end
    for _, chain in ipairs(grid:chains()) do
      by_chain:body():chain({ points = chain.points, loop = true })
    end
    for _, world in ipairs({ by_rectangle, by_chain }) do
      local crate = scene.crate(world, 2, 0, { friction = 0 })
      scene.walk(world, crate, 3, 90)
      near({ 3.6, 0.5 }, { crate:position() }, 0.03)
    end
  end)

  it("knows its body and the game's data, and goes with the body", function()
    local body, shape = scene.ball(scene.world(), 0, 0, { data = "head" })
    assert.equal(body, shape.body)
    assert.equal("head", shape.data)
    body:destroy()
    assert.is_true(shape:is_destroyed())
  end)
end)
