local scene = require("spec.support.scene")

local run = scene.run

describe("events between bodies", function()
  local world, log
  before_each(function()
    world = scene.world()
    log = scene.record(world)
  end)
  after_each(scene.clear)

  it("begin once with a point and a normal, last through sleep, and end once", function()
    local floor, floor_shape = scene.floor(world)
    local ball, shape = scene.ball(world, 3, -2)
    run(world, 150)
    assert.is_false(ball:is_awake())
    assert.same({ "begin" }, log.order)
    local contact = log.begin[1]
    assert.is_true(contact.body == ball and contact.shape == shape)
    assert.is_true(contact.other == floor and contact.other_shape == floor_shape)
    assert.near(3, contact.x, 1e-3)
    assert.near(0, contact.y, 0.07)
    assert.near(-1, contact.normal[2], 1e-4)
    ball:set_velocity(0, -8)
    run(world, 10)
    assert.same({ "begin", "end" }, log.order)
  end)

  it("put the older of two dynamic bodies first", function()
    local older, newer = world:body({ type = "dynamic" }), scene.ball(world, 2, 0)
    older:circle({ radius = 0.25 })
    newer:set_velocity(-5, 0)
    run(world, 30)
    assert.is_true(log.begin[1].body == older and log.begin[1].other == newer)
    assert.near(-1, log.begin[1].normal[1], 1e-3)
  end)

  it("report a bounce that is over within a step", function()
    scene.floor(world)
    scene.ball(world, 0, -5, { restitution = 1 }):set_velocity(0, 70)
    run(world, 12)
    assert.same({ "begin", "end" }, log.order)
    assert.near(0, log.begin[1].y, 0.05)
  end)

  it("take a chain's segments as one shape", function()
    world:body():chain({ points = { 0, 0, 1, 0, 2, 0, 3, 0, 9, 0 } })
    scene.walk(world, scene.crate(world, 0.5, -0.51), 4, 60)
    assert.same({ "begin" }, log.order)
  end)

  it("end after the next step for a body that was destroyed", function()
    local floor = scene.floor(world)
    scene.crate(world, 0, -0.5)
    run(world, 90)
    floor:destroy()
    assert.same({ "begin" }, log.order)
    run(world, 1)
    assert.is_true(log["end"][1].other == floor and floor:is_destroyed())
  end)

  it("enter and leave a sensor, with the visitor first", function()
    local ball = scene.ball(world, 0, -3)
    local gate = world:body():box({ width = 4, height = 2, sensor = true })
    run(world, 60)
    assert.same({ "enter", "leave" }, log.order)
    assert.is_true(log.enter[1].body == ball and log.enter[1].other_shape == gate)
  end)

  it("enter a sensor that is put on a sleeper, and stay in it", function()
    scene.floor(world)
    scene.crate(world, 0, -0.5)
    run(world, 90)
    world:body():circle({ radius = 2, sensor = true })
    run(world, 120)
    assert.same({ "begin", "enter" }, log.order)
  end)

  it("need one solid shape, one dynamic body and filters that agree", function()
    world:body():circle({ radius = 3, sensor = true, mask = 1 })
    world:body({ type = "kinematic" }):circle({ radius = 1 })
    scene.ball(world, 2, 0, { sensor = true })
    scene.ball(world, -2, 0, { category = 2 })
    run(world, 5)
    assert.same({}, log.order)
  end)
end)

describe("handlers", function()
  local world
  before_each(function()
    world = scene.world()
    scene.floor(world)
    for x = 1, 3 do
      scene.crate(world, 2 * x, -0.5)
    end
  end)
  after_each(scene.clear)

  it("run in the order of adding until they are removed, also by one another", function()
    local calls, remove_second = {}, nil
    world:on("begin", function()
      calls[#calls + 1] = "first"
      if #calls > 1 then
        remove_second()
      end
    end)
    remove_second = world:on("begin", function()
      calls[#calls + 1] = "second"
    end)
    run(world, 1)
    assert.same({ "first", "second", "first", "first" }, calls)
  end)

  it("all get every event when one raises, and the step then raises the first error as it was", function()
    local errors = {}
    world:on("begin", function()
      errors[#errors + 1] = {}
      error(errors[#errors])
    end)
    local log = scene.record(world)
    local ok, raised = pcall(world.step, world, 1 / 60)
    assert.is_true(not ok and raised == errors[1])
    run(world, 5)
    assert.same({ "begin", "begin", "begin" }, log.order)
  end)

  it("may create and destroy, and then hear nothing of a touch that they never saw begin", function()
    local log = scene.record(world)
    world:on("begin", function(contact)
      contact.other:destroy()
      scene.ball(world, 0, -50)
    end)
    run(world, 3)
    assert.same({ "begin", "end" }, log.order)
    assert.equal(4, #world:bodies())
  end)

  it("may destroy the other body in an end that a removal caused", function()
    run(world, 5)
    world:on("end", function(contact)
      contact.body:destroy()
      contact.other:destroy()
    end)
    world:raycast(-9, -1, -9, 1).shape:destroy()
    run(world, 2)
    assert.same({}, world:bodies())
  end)

  it("may destroy the world, which ends the events", function()
    local log = scene.record(world)
    world:on("begin", function()
      world:destroy()
    end)
    run(world, 1)
    assert.is_true(world:is_destroyed())
    assert.same({ "begin" }, log.order)
  end)

  it("may not step the world, even from a coroutine", function()
    local messages = {}
    world:on("begin", function()
      messages[#messages + 1] = select(2, coroutine.resume(coroutine.create(world.step), world, 1 / 60))
    end)
    run(world, 1)
    assert.equal(3, #messages)
    assert.matches("already stepping", messages[1])
  end)

  it("lose nothing when one yields and is never resumed", function()
    local log, yielded = scene.record(world), false
    world:on("begin", function()
      if not yielded then
        yielded = true
        coroutine.yield()
      end
    end)
    coroutine.resume(coroutine.create(world.step), world, 1 / 60)
    run(world, 2)
    assert.same({ "begin", "begin", "begin" }, log.order)
  end)
end)
