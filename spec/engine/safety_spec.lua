-- Each of these brings down Box2D itself, in one version or another.
local engine = require("spec.support.engine")
local on_collection = require("spec.support.on_collection")
local scene = require("spec.support.scene")

local NAN, INF = 0 / 0, math.huge

local function is_finite(x, y)
  return x - x == 0 and y - y == 0
end

describe("a world refuses", function()
  local world, floor, crate, shape
  before_each(function()
    world = scene.world()
    floor = scene.floor(world)
    crate, shape = scene.crate(world, 0, -1)
  end)
  after_each(scene.clear)

  local function refuses(message, object, method, a, b, c, d, e)
    local ok, raised = pcall(function()
      object[method](object, a, b, c, d, e)
    end)
    assert.is_false(ok, message)
    assert.matches(message, raised, 1, true)
    assert.matches("^[^:]*safety_spec.lua:%d+: ", raised)
  end

  local function is_as_it_was()
    scene.run(world, 60)
    assert.near(-0.5, scene.y(crate), 0.02)
    assert.near(0.8, crate:mass(), 1e-9)
    assert.same({ 2, 2 }, { #world:bodies(), #world:query(-1e5, -1e5, 1e5, 1e5) })
  end

  it("bad chains", function()
    refuses("expected 3 to", floor, "chain", { points = { 0, 0, 1, 0 }, loop = true })
    refuses("expected 2 to", floor, "chain", { points = { 0, 0 } })
    refuses("got 5 numbers", floor, "chain", { points = { 0, 0, 1, 0, 2 } })
    refuses("points 2 and 3 are less than 0.0055 apart", floor, "chain", { points = { 0, 0, 1, 0, 1.005, 0 } })
    refuses("do not repeat the first point", floor, "chain", { points = { 0, 0, 1, 0, 1, 1, 0, 0 }, loop = true })
    refuses("points[3]: expected a finite number, got NaN", floor, "chain", { points = { 0, 0, NAN, 0 } })
    refuses("points[4]: expected a number from", floor, "chain", { points = { 0, 0, 1, 1e30 } })
    refuses('points[2]: expected a finite number, got "0"', floor, "chain", { points = { 0, "0", 1, 1 } })
    refuses("points[3]: expected a finite number, got nil", floor, "chain", { points = { 0, 0, nil, 1, 2, 2 } })
    refuses("apart", floor, "chain", { points = { 40000, 0, 40000.006, 0 } })
    refuses("on a dynamic body", crate, "chain", { points = { 0, 0, 1, 0 } })
    refuses("a sensor", floor, "chain", { points = { 0, 0, 1, 0 }, sensor = true })
    is_as_it_was()
  end)

  it("bad polygons", function()
    local nine, star = {}, {}
    for i = 1, 9 do
      nine[2 * i - 1], nine[2 * i] = math.cos(i * 2 * math.pi / 9), math.sin(i * 2 * math.pi / 9)
    end
    for i = 1, 5 do
      star[2 * i - 1], star[2 * i] = math.cos(i * 4 * math.pi / 5), math.sin(i * 4 * math.pi / 5)
    end
    refuses("expected 3 to 8 pairs", crate, "polygon", { points = nine })
    refuses("not convex", crate, "polygon", { points = star })
    refuses("not convex", crate, "polygon", { points = { 0, 0, 2, 0, 0.5, 0.5, 0, 2 } })
    refuses("comes back", crate, "polygon", { points = { 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1 } })
    refuses("flat", crate, "polygon", { points = { 0, 0, 1, 1, 2, 2 } })
    refuses("apart", crate, "polygon", { points = { 0, 0, 0.001, 0, 0, 0.001 } })
    is_as_it_was()
  end)

  it("shapes that are too small, too large or too far out", function()
    for _, width in ipairs({ 0, -1, 0.0002, NAN, INF }) do
      refuses("width: expected", crate, "box", { width = width, height = 1 })
      refuses("radius: expected", crate, "circle", { radius = width })
    end
    refuses("reaches more than 1000", crate, "box", { width = 0.1, height = 0.1, x = 1000, y = 1000 })
    refuses("too small to lie so far", floor, "box", { width = 0.01, height = 1, x = 40000 })
    refuses("would reach more than 99000", floor, "set_position", 98990, 0)
    is_as_it_was()
  end)

  it("bad materials, numbers and options", function()
    refuses("friction: expected", crate, "circle", { radius = 1, friction = -1 })
    refuses("density: expected", crate, "circle", { radius = 1, density = -1 })
    refuses("restitution: expected", crate, "circle", { radius = 1, restitution = 1e9 })
    refuses("category: expected an integer", crate, "circle", { radius = 1, category = 0x10000 })
    refuses('unknown option "radios"', crate, "circle", { radios = 1 })
    refuses("friction: expected", shape, "set_friction", NAN)
    refuses("x: expected a finite number, got NaN", world, "body", { x = NAN })
    refuses("y: expected a number from", world, "body", { y = 2e5 })
    refuses('type: expected one of "static"', world, "body", { type = "Dynamic" })
    refuses("velocity y: expected a finite number", crate, "set_velocity", 0, NAN)
    refuses("force x: expected a finite number", crate, "apply_force", INF, INF)
    refuses("a static body cannot move", floor, "set_velocity", 1, 0)
    refuses("x2: expected a finite number", world, "raycast", 0, 0, NAN, 0)
    refuses("y1: expected a finite number", world, "query", 0, -INF, 1, 1)
    refuses("event: expected one of", world, "on", "start", print)
    for _, dt in ipairs({ NAN, INF, -1, 2, "1" }) do
      refuses("dt: expected", world, "step", dt)
    end
    is_as_it_was()
  end)

  it("bad options of its own", function()
    for message, options in pairs({
      ["gravity%[2%]: expected a finite number"] = { gravity = { 0, NAN } },
      ["gravity: expected a list"] = { gravity = 10 },
      ["meter: expected a number from"] = { meter = 0 },
    }) do
      assert.matches(message, select(2, pcall(engine.world, options)))
    end
  end)

  it("what is not its own, and calls with a dot", function()
    refuses("belongs to another world", world, "raycast", 0, 0, 1, 1, { ignore = scene.world():body() })
    refuses("ignore: expected a body", world, "raycast", 0, 0, 1, 1, { ignore = shape })
    assert.matches("with a colon", select(2, pcall(world.step, 1 / 60)))
    assert.matches("with a colon", select(2, pcall(crate.position, world)))
  end)

  it("dead handles, even once others have taken their place, but lets them be destroyed again", function()
    shape:destroy()
    shape:destroy()
    refuses("the shape has been destroyed", shape, "set_friction", 1)
    crate:destroy()
    local heir = scene.crate(world, 0, -1)
    crate:destroy()
    refuses("the body has been destroyed", crate, "position")
    assert.equal(-1, scene.y(heir))
    local terrain = scene.terrain(world, "#")
    world:destroy()
    scene.crate(scene.world(), 0, 0)
    world:destroy()
    heir:destroy()
    terrain:destroy()
    refuses("the world has been destroyed", heir, "box", { width = 1, height = 1 })
    refuses("the world has been destroyed", world, "step", 0)
    refuses("destroyed", terrain, "set", 0, 0, 0)
  end)
end)

describe("a world survives", function()
  after_each(scene.clear)

  it("the largest speeds, forces and spins, which it caps", function()
    local world = scene.world({ gravity = { 1e5, 1e5 } })
    scene.floor(world)
    local body = scene.ball(world, 0, -1, { restitution = 10, friction = 1e6 })
    body:set_velocity(1.7e308, 0)
    assert.near(400, body:velocity(), 1e-3)
    scene.run(world, 60, function()
      body:apply_force(-1e308, 1e308, 9e4, -9e4)
      body:apply_impulse(1e308, 1e308, -9e4, 9e4)
      body:set_angular_velocity(-1e308)
    end)
    assert.is_true(is_finite(body:velocity()) and is_finite(body:position()))
  end)

  it("a body that falls out of it, which stops at the border", function()
    local world = scene.world({ gravity = { 0, 1000 } })
    local body = scene.ball(world, 0, 98000)
    for _ = 1, 2000 do
      world:step(1)
    end
    assert.near(99000, scene.y(body), 900)
    body:set_position(0, 0)
    assert.equal(0, scene.y(body))
  end)

  it("the lightest body under the heaviest, at the shortest and longest steps", function()
    local world = scene.world()
    scene.floor(world)
    local mote = scene.ball(world, 0, -0.005, { radius = 0.005, density = 1e-30 })
    local mountain = scene.crate(world, 0, -450, { width = 900, height = 900, density = 1e6 })
    assert.same({ 1e-6, 1e9 }, { mote:mass(), mountain:mass() })
    for _ = 1, 20 do
      for _, dt in ipairs({ 1e-300, 1e-6, 1, 1 / 60 }) do
        world:step(dt)
      end
    end
    assert.is_true(is_finite(mote:position()) and is_finite(mountain:position()))
  end)

  it("a tiny shape far from its body's origin", function()
    local world = scene.world()
    local body = world:body({ type = "dynamic", x = -700, y = -701 })
    body:box({ width = 0.01, height = 0.01, x = 700, y = 700 })
    scene.floor(world)
    scene.run(world, 60)
    assert.near(0, select(4, body:bounds()), 0.03)
  end)

  it("more worlds than Box2D 3 has room for", function()
    for _ = 1, 300 do
      engine.world():body()
    end
    local made, message = 0, nil
    while made < 140 and not message do
      local ok, result = pcall(scene.world)
      made, message = made + (ok and 1 or 0), not ok and result
    end
    assert.is_true(made == 140 or (made > 100 and message:find("no room for another world") ~= nil))
    scene.clear()
    assert.is_false(scene.world():is_destroyed())
  end)

  it("a finalizer that uses it after it was collected", function()
    local outcome
    local function abandon()
      local world
      on_collection(function()
        outcome = { pcall(scene.run, world, 1) }
      end)
      world = engine.world()
      scene.terrain(world, "##")
      scene.crate(world, 1, -0.5)
    end
    collectgarbage("stop")
    abandon()
    collectgarbage("restart")
    collectgarbage()
    collectgarbage()
    assert.is_true(outcome[1] or type(outcome[2]) == "string")
  end)

  it("a body wedged between walls that give back ten times its speed, which stays within the limit", function()
    local world = scene.world({ gravity = { 0, 0 } })
    for _, x in ipairs({ -50.4, 50.4 }) do
      world:body({ x = x }):box({ width = 100, height = 100, restitution = 10 })
    end
    local body = scene.crate(world, 0, 0, { width = 1 })
    body:set_velocity(5, 0)
    scene.run(world, 200, function()
      assert.is_true(math.abs((body:velocity())) <= 400.1)
    end)
  end)
end)
