local scene = require("spec.support.scene")

describe("a capsule", function()
  after_each(scene.clear)

  for _, lying in ipairs({ false, true }) do
    it((lying and "lying" or "standing") .. " has its mass and size, and slides as one shape", function()
      local world = scene.world()
      local log = scene.record(world)
      scene.terrain(world, ("#"):rep(40))
      local body = world:body({ type = "dynamic", x = 2, y = -1.5, fixed_rotation = true })
      local shape = body:capsule({ width = lying and 1.8 or 0.8, height = lying and 0.8 or 1.8, friction = 0 })
      assert.near(0.8 + math.pi * 0.16, body:mass(), 1e-6)
      scene.run(world, 40)
      scene.walk(world, body, 8.39, 180)
      assert.near(2 + 3 * 8.39, scene.x(body), 0.01)
      assert.near(0, select(4, body:bounds()), 0.02)
      assert.same({ "begin" }, log.order)
      assert.equal(shape, world:raycast(scene.x(body), -9, scene.x(body), 0).shape)
      shape:destroy()
      scene.run(world, 30)
      assert.is_true(scene.y(body) > 1)
    end)
  end

  it("has the inertia of its parts", function()
    local body = scene.world():body({ type = "dynamic" })
    body:capsule({ width = 4, height = 2, x = 3, y = 1, angle = 0.7 })
    assert.near(4 * 8 / 12 + math.pi * (0.5 + 1 + 8 / (3 * math.pi)), body:inertia(), 1e-6)
  end)
end)

describe("a one-way shape", function()
  after_each(scene.clear)

  local FORMS = {
    box = { width = 4, height = 0.2, y = 0.1 },
    capsule = { width = 4, height = 0.4, y = 0.2 },
    chain = { points = { -2, 0, 2, 0 } },
  }

  for form, geometry in pairs(FORMS) do
    for _, rise in ipairs({ 0, 3, -3 }) do
      for _, up in ipairs({ -1, 1 }) do
        it(("%s rising at %d m/s, with up at %d, passes, holds and drops a jump"):format(form, rise, up), function()
          local world = scene.world({ gravity = { 0, -20 * up } })
          local lift = world:body({ type = rise == 0 and "static" or "kinematic", angle = up > 0 and math.pi or 0 })
          geometry.one_way = true
          lift[form](lift, geometry)
          lift:set_velocity(0, up * rise)
          local crate, log = scene.crate(world, 0, -1.5 * up), scene.record(world)
          crate:set_velocity(0, up * (11 + rise))
          scene.run(world, 100)
          assert.near(0.5, (scene.y(crate) - scene.y(lift)) * up, 0.03)
          assert.same({ "begin" }, log.order)
          crate:drop_through()
          scene.run(world, 40)
          assert.is_true((scene.y(crate) - scene.y(lift)) * up < -1)
        end)
      end
    end
  end

  it("holds fast falls, and drops a jump that falls short", function()
    local world = scene.world()
    world:body({ y = 0.1 }):box({ width = 99, height = 0.2, one_way = true })
    local short = scene.crate(world, -5, 2)
    short:set_velocity(0, -math.sqrt(40 * 2.4))
    for i = 1, 20 do
      scene.crate(world, i, -2 - i * 0.037):set_velocity(0, 4 * i)
    end
    scene.run(world, 70)
    for _, body in ipairs(world:bodies()) do
      assert.equal(body == short, scene.y(body) > 0.2)
    end
  end)
end)

describe("a conveyor", function()
  after_each(scene.clear)

  for _, up in ipairs({ -1, 1 }) do
    it("carries what stands on a shape or a tile towards +x, with up at " .. up, function()
      local world = scene.world({ gravity = { 0, -320 * up }, meter = 16 })
      local belt = world:body({ x = -500, y = -8 * up }):box({ width = 800, height = 16, surface_speed = 32 })
      scene.terrain(world, (">"):rep(20), { tile_size = 16, y_up = up > 0, tiles = { [">"] = { surface_speed = 32 } } })
      local size = { width = 12, height = 16 }
      local on_shape, on_tile = scene.crate(world, -500, 8 * up, size), scene.crate(world, 20, 8 * up, size)
      scene.run(world, 60)
      assert.near(32, on_shape:velocity(), 0.3)
      assert.near(32, on_tile:velocity(), 0.3)
      belt:set_surface_speed(-16)
      scene.run(world, 60)
      assert.near(-16, on_shape:velocity(), 0.3)
    end)
  end
end)

describe("contact.speed", function()
  after_each(scene.clear)

  it("is how fast a fall met terrain, in the game's units", function()
    local world = scene.world({ gravity = { 0, 16 }, meter = 16 })
    local log = scene.record(world)
    scene.terrain(world, "########", { tile_size = 16 })
    scene.crate(world, 20, -100, { width = 16, height = 16 }):set_velocity(48, 35 * 16)
    scene.run(world, 30)
    assert.near(35.2, log.begin[1].speed / 16, 0.15)
  end)

  it("counts both bodies, and is the whole speed at a sensor", function()
    local world = scene.world({})
    local log = scene.record(world)
    scene.ball(world, -1, 0, { restitution = 1 }):set_velocity(3, 0)
    local paddle = world:body({ type = "kinematic", x = 1 })
    paddle:box({ width = 0.2, height = 2 })
    paddle:set_velocity(-2, 1)
    world:body({ y = 9 }):circle({ radius = 1, sensor = true })
    scene.ball(world, -1.5, 7):set_velocity(3, 4)
    scene.run(world, 30)
    assert.near(5, log.begin[1].speed, 0.01)
    assert.near(5, log.enter[1].speed, 0.01)
  end)
end)

describe("a bullet's search for sensors", function()
  after_each(scene.clear)

  it("ends before a finalizer destroys the world", function()
    local world = scene.world({})
    scene.record(world)
    local bullet = scene.ball(world, 0, 0)
    bullet:set_bullet(true)
    bullet:set_velocity(100, 0)
    world:step(1 / 60)
    local driver, stepped = world._driver, false
    world._driver = setmetatable({}, {
      __index = function(_, name)
        return type(driver[name]) == "function"
            and function(_, ...)
              local a, b, c = driver[name](driver, ...)
              stepped = stepped or name == "step"
              if stepped and name == "pose" then
                world:destroy()
              end
              return a, b, c
            end
          or driver[name]
      end,
    })
    world:step(1 / 60)
    assert.is_false(world:is_destroyed())
    world:step(1 / 60)
    assert.is_true(world:is_destroyed())
  end)
end)

describe("a shape that is changed", function()
  after_each(scene.clear)

  it("leaves the engine if a finalizer destroys it meanwhile", function()
    local world = scene.world()
    local _, floor = scene.floor(world)
    local driver = world._driver
    world._driver = setmetatable({}, {
      __index = function(_, name)
        return type(driver[name]) == "function"
            and function(_, ...)
              if name == "add_shape" then
                floor:destroy()
              end
              return driver[name](driver, ...)
            end
          or driver[name]
      end,
    })
    floor:set_restitution(0.5)
    world._driver = driver
    local crate = scene.crate(world, 0, -1)
    scene.run(world, 40)
    assert.is_true(scene.y(crate) > 1)
  end)

  it("bounces as it is told, and keeps touching what it touched", function()
    local world = scene.world()
    local log, _, floor = scene.record(world), scene.floor(world)
    local crate, shape = scene.crate(world, 0, -0.5)
    scene.run(world, 30)
    floor:set_restitution(0.5)
    shape:set_density(3)
    scene.run(world, 10)
    assert.same({ "begin" }, log.order)
    assert.near(2.4, crate:mass(), 1e-9)
    crate:set_position(0, -3)
    crate:set_velocity(0, 20)
    scene.run(world, 12)
    assert.is_true(select(2, crate:velocity()) < -8)
  end)
end)
