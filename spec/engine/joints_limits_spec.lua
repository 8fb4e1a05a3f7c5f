-- Joints where the engines fall short: forces, motors at their limits, and joints that contradict each other.
local Chaos = require("spec.support.chaos")
local engine = require("spec.support.engine")
local scene = require("spec.support.scene")

local DT = 1 / 60

local function block(world, x, y, width, height)
  local body = world:body({ type = "dynamic", x = x, y = y })
  body:box({ width = width or 1, height = height or width or 1 })
  return body
end

local function pull(joint)
  local x, y = joint:force()
  return math.sqrt(x * x + y * y)
end

local world

before_each(function()
  world = scene.world({ gravity = { 0, 10 } })
end)

after_each(scene.clear)

describe("a joint's force", function()
  for _, state in ipairs({ "asleep", "awake" }) do
    it("is the weight of a lamp that is " .. state .. ", however the steps vary", function()
      local lamp = block(world, 0, 2)
      local rope = world:joint({ type = "distance", body = lamp, other_x = 0, other_y = 0, rope = true })
      scene.run(world, 120)
      assert.is_false(lamp:is_awake())
      rope:set_break_force(25)
      scene.run(world, state == "asleep" and 60 or 0)
      for _, dt in ipairs({ 1 / 240, 1 / 30, 1 / 240, DT, 1 / 20, 1 / 144, 1 / 144 }) do
        world:step(dt)
        assert.equal(state == "awake", lamp:is_awake())
        assert.near(10, pull(rope), state == "asleep" and 0.1 or 5)
      end
    end)
  end

  it("is the weight of a swaying chain, however the steps vary", function()
    local top, link
    for i = 1, 10 do
      local above = link
      link = block(world, 0, i - 0.5, 0.5, 1)
      local joint = world:joint({ type = "revolute", body = link, other = above, x = 0, y = i - 1, break_force = 1e4 })
      top = top or joint
    end
    for step = 1, 200 do
      link:apply_impulse(step % 2 == 0 and 0.05 or -0.05, 0)
      world:step(({ 1 / 240, 1 / 30, DT, 1 / 144 })[step * 7 % 11 % 4 + 1])
      assert.near(50, step > 100 and pull(top) or 50, 8)
    end
  end)

  it("stays when something passes a sleeper in a short step", function()
    local lamp = block(world, 0, 2)
    local rope = world:joint({ type = "distance", body = lamp, other_x = 0, other_y = 0, break_force = 25 })
    scene.run(world, 120)
    local ball = scene.ball(world, -2, 2.85)
    ball:set_gravity_scale(0)
    ball:set_velocity(20, 0)
    for _ = 1, 50 do
      world:step(1 / 240)
      assert.near(10, pull(rope), 5)
    end
  end)

  it("is known after one step that is long enough to fall asleep in", function()
    local rod = world:joint({ type = "weld", body = block(world, 0, 0) })
    world:step(0.6)
    assert.near(10, pull(rod), 1)
  end)

  it("is nothing while the joint rests", function()
    local lamp = block(world, 0, 2)
    local weld = world:joint({ type = "weld", body = lamp })
    scene.run(world, 5)
    lamp:set_enabled(false)
    world:step(DT)
    assert.equal(0, pull(weld))
  end)

  it("counts a push on the body once", function()
    local crate = block(world, 0, 0)
    local slider = world:joint({ type = "prismatic", body = crate, axis = { 1, 0 }, break_force = 100 })
    scene.run(world, 30, function()
      crate:apply_force(4, 20)
    end)
    assert.near(30, pull(slider), 0.5)
    assert.near(2, crate:velocity(), 0.001)
  end)
end)

describe("a jerk breaks a joint wherever in a step it comes:", function()
  ---Whether the joint that `build` makes for each of many phases breaks at once under 100 N, and never under 2,000.
  local function check(build)
    for _, break_force in ipairs({ 100, 2000 }) do
      for phase = 0, 15 do
        world = scene.world({ gravity = { 0, 10 } })
        local joint = build(phase * 0.0113, break_force)
        scene.run(world, 70)
        assert.same({ phase, break_force == 100 }, { phase, joint:is_destroyed() })
        world:destroy()
      end
    end
  end

  local function rope(body, break_force)
    local options = { type = "distance", body = body, other_x = 0, other_y = 0, length = 5, rope = true }
    options.break_force = break_force
    return world:joint(options)
  end

  it("a fall", function()
    check(function(offset, break_force)
      return rope(block(world, 0, 1 + offset), break_force)
    end)
  end)

  it("a slide along the ground", function()
    check(function(offset, break_force)
      scene.floor(world, 0)
      local crate = scene.crate(world, 1 + offset, -0.5, { width = 1 })
      crate:set_velocity(9, 0)
      return rope(crate, break_force)
    end)
  end)

  it("a blow on a sleeper", function()
    check(function(offset, break_force)
      local plank = block(world, 0, 5)
      local weld = world:joint({ type = "weld", body = plank, break_force = break_force })
      scene.run(world, 40)
      assert.is_false(plank:is_awake())
      block(world, 0, offset)
      return weld
    end)
  end)
end)

describe("a joint that can break", function()
  before_each(function()
    world:joint({ type = "weld", body = block(world, 50, 0), break_force = 1e4 })
  end)

  it("does not keep another body from dropping through a rising lift", function()
    local lift, crate = world:body({ type = "kinematic" }), scene.crate(world, 0, -0.6)
    lift:box({ width = 3, height = 0.2, one_way = true })
    lift:set_velocity(0, -8)
    scene.run(world, 30)
    crate:drop_through()
    scene.run(world, 60)
    assert.is_true(scene.y(crate) > scene.y(lift) + 1)
  end)

  it("does not change where a bullet enters a sensor", function()
    world:body({ x = 3.5 }):box({ width = 0.2, height = 4, sensor = true })
    local log, bullet = scene.record(world), world:body({ type = "dynamic", bullet = true, x = 2.1 })
    bullet:circle({ radius = 0.05 })
    bullet:set_velocity(112, 0)
    world:step(DT)
    assert.near(3.4, log.enter[1].x, 0.01)
  end)
end)

describe("a motor of the default strength", function()
  for _, case in ipairs({
    { "revolute", 1, 0.5 },
    { "revolute", 0.4, 3 },
    { "revolute", 0.1, 20 },
    { "revolute", 6, 1 },
    { "prismatic", 1, 0.5 },
    { "prismatic", 0.2, 10 },
  }) do
    local kind, size, speed = case[1], case[2], case[3]
    it(("stops a %s joint of size %g at each limit, sleeps there, and leaves it"):format(kind, size), function()
      local flap = block(world, size / 2, 0, size, size / 5)
      local options = { type = kind, body = flap, x = 0, y = 0, lower = 0, upper = 1, motor_speed = speed }
      options.axis = kind == "prismatic" and { 1, 1 } or nil
      local joint = world:joint(options)
      local read = kind == "revolute" and joint.angle or joint.travel
      for _, limit in ipairs({ 1, 0, 1 }) do
        scene.run(world, 240, function()
          assert.near(0.5, read(joint), 0.54)
        end)
        assert.near(limit, read(joint), 0.02)
        assert.is_false(flap:is_awake())
        joint:set_motor(limit == 1 and -speed or speed)
        scene.run(world, 30)
        assert.near(math.min(1, speed / 2), math.abs(read(joint) - limit), 0.05)
      end
    end)
  end

  it("does not hold a body outside new limits", function()
    local hinge = world:joint({ type = "revolute", body = block(world, 0, 0), motor_speed = 0 })
    hinge:set_limits(0.5, 1)
    scene.run(world, 60)
    assert.near(0.5, hinge:angle(), 0.04)
  end)

  for _, kind in ipairs({ "revolute", "wheel", "prismatic" }) do
    it("keeps a slow " .. kind .. " joint going, and lets it sleep once it is stopped", function()
      local wheel = scene.ball(world, 0, 0, { radius = 0.5 })
      local speed = kind == "prismatic" and 0.008 or 0.03
      local axis = kind ~= "revolute" and { 1, 0 } or nil
      local joint = world:joint({ type = kind, body = wheel, axis = axis, motor_speed = speed })
      scene.run(world, 150)
      wheel:set_enabled(false)
      wheel:set_enabled(true)
      scene.run(world, 150)
      assert.near(5 * speed, kind == "prismatic" and joint:travel() or joint:angle(), speed / 10)
      joint:set_motor(0)
      scene.run(world, 60)
      assert.is_false(wheel:is_awake())
    end)
  end

  it("keeps its body awake while another motor on it comes and goes", function()
    local wheel = scene.ball(world, 0, 0, { radius = 0.5 })
    local hinge = world:joint({ type = "revolute", body = wheel, motor_speed = 0.02 })
    local second = world:joint({ type = "revolute", body = wheel, motor_speed = 0.02 })
    scene.run(world, 60)
    second:destroy()
    scene.run(world, 240)
    assert.near(0.1, hinge:angle(), 0.005)
  end)
end)

describe("a fast body", function()
  it("flies on when a joint is made on it", function()
    world = scene.world({})
    local harpoon = block(world, 0, 0)
    harpoon:set_velocity(300, 0)
    for step = 1, 140 do
      if step == 130 then
        world:joint({ type = "distance", body = harpoon, other_x = 160, other_y = 0, length = 900, rope = true })
      end
      world:step(1 / 240)
    end
    assert.near(175, scene.x(harpoon), 0.1)
  end)
end)

describe("joints that contradict each other", function()
  it("do not pile up force", function()
    local crate, lift = block(world, 0, 0), world:body({ type = "kinematic" })
    local weld = world:joint({ type = "weld", body = crate })
    world:joint({ type = "weld", body = crate, other = lift })
    lift:set_velocity(50, 0)
    local most = 0
    scene.run(world, 300, function()
      most = math.max(most, pull(weld))
    end)
    -- On Box2D 3.1 a joint is a stiff spring, whose force comes from the 250 m that it is stretched.
    assert.is_true(most > 1e5 and most < (engine.name == "box2d 3.1" and 2e7 or 1.2e6), most)
    assert.near(50, lift:velocity(), 1e-3)
  end)

  ---Joins three bodies that lie on the ground at random, to each other and to a holder.
  local function tangle(chaos, holder)
    local parts = {}
    for i = 1, 3 do
      parts[i] = block(world, chaos:real(2, 8), chaos:real(0.5, 1.8), chaos:real(0.1, 1))
      parts[i]:set_mass(chaos:magnitude(0.01, 10))
    end
    for _ = 1, 8 do
      local kind, first = chaos:pick({ "wheel", "wheel", "prismatic", "weld" }), chaos:integer(1, 3)
      local options = { type = kind, body = parts[first], x = chaos:real(0, 8), y = chaos:real(0, 2) }
      options.other = chaos:chance(0.7) and parts[first % 3 + 1] or holder
      if kind ~= "weld" then
        options.axis, options.motor_speed = { chaos:real(-1, 1), chaos:real(-1, 1) }, chaos:real(-30, 30)
      end
      pcall(world.joint, world, options) -- a part may have been thrown out of the anchor's reach
      scene.run(world, 4)
    end
    return parts
  end

  for _, holder_type in ipairs({ "static", "kinematic", "the world" }) do
    it("leave the ground, other joints and a holder that is " .. holder_type .. " as they were", function()
      for seed = 30, os.getenv("TILEWELD_THOROUGH") and 600 or 85 do -- a few of these overflow on Box2D 2
        world = scene.world({ gravity = { 0, 10 } })
        scene.terrain(world, ("#"):rep(15), { origin = { 0, 2 } })
        local holder = holder_type ~= "the world" and world:body({ type = holder_type, x = 1, y = -3 }) or nil
        local crate, lamp = scene.crate(world, 14, 1.5), block(world, 52, 0)
        local rod = world:joint({ type = "distance", body = lamp, other = holder, other_x = 50, other_y = 0 })
        for _, part in ipairs(tangle(Chaos.new(seed), holder)) do
          assert.is_true(math.abs(scene.x(part)) + math.abs(scene.y(part)) < 99000)
          part:destroy()
        end
        crate:set_position(5, 1)
        crate:set_velocity(0, 0)
        scene.run(world, 30)
        assert.near(1.5, scene.y(crate), 0.03)
        assert.near(2, rod:travel(), 0.02)
        assert.is_true(scene.y(lamp) > 0.5)
        assert.same({ 1, -3 }, holder and { holder:position() } or { 1, -3 })
        world:destroy()
      end
    end)
  end

  if love then -- where an overflow can be brought about at will
    it("leave the terrain and the bodies that an overflow touches as they were", function()
      scene.terrain(world, "########")
      local crate, neighbour = block(world, 2, -0.5), block(world, 3, -0.5)
      world:joint({ type = "distance", body = crate, other_x = 2, other_y = -3, length = 9, rope = true })
      scene.run(world, 10)
      crate:love_body():setAngularVelocity(0 / 0)
      scene.run(world, 5)
      local late = block(world, 6, -1)
      scene.run(world, 40)
      for x, body in pairs({ [2] = crate, [3] = neighbour, [6] = late }) do
        assert.near(x, scene.x(body), 0.05)
        assert.near(-0.5, scene.y(body), 0.03)
      end
    end)
  end
end)
