local scene = require("spec.support.scene")

describe("a piece", function()
  after_each(scene.clear)

  it("takes its parent's fixed rotation, gravity scale and damping, and does not tip over a ledge", function()
    local world = scene.world()
    scene.terrain(world, "....#", { origin = { 0, 2 } })
    local ship = scene.terrain(world, "#########", { type = "dynamic", origin = { -2, 0 } })
    ship:body():set_fixed_rotation(true)
    ship:body():set_gravity_scale(0.5)
    ship:body():set_linear_damping(0.25)
    ship:set(5, 0, 0)
    scene.run(world, 90)
    local piece = ship:pieces()[1]:body()
    assert.same({ true, 0.5, 0.25 }, { piece:fixed_rotation(), piece:gravity_scale(), piece:linear_damping() })
    assert.near(1, scene.y(piece), 0.05)
    assert.equal(0, piece:angle())
  end)
end)

describe("reading a body", function()
  after_each(scene.clear)

  local function read_all(body)
    for name in ("mass inertia center_of_mass bounds velocity position contacts shapes is_awake"):gmatch("%S+") do
      body[name](body)
    end
    body:velocity_at(1, 1)
  end

  local function run(spin, reads)
    local world = scene.world({ gravity = { 0, 10 } })
    scene.terrain(world, ("#"):rep(16), { origin = { 0, 6 } })
    local ship = scene.terrain(world, "######## / ######## / ########", { type = "dynamic", origin = { 2, 2 } })
    local hull, box, ball = ship:body(), scene.crate(world, 5, 0), scene.ball(world, 14, 5.7)
    hull:set_angular_velocity(spin)
    for _, change in ipairs({
      function()
        scene.run(world, 60)
        ship:set(3, 0, 0)
        ball:circle({ radius = 0.2, x = -0.3 })
      end,
      function()
        ship:set(5, 2, 0)
        box:set_fixed_rotation(false)
        hull:box({ width = 1, height = 1, y = -0.5 })
      end,
      function()
        ship:set(4, 0, 0)
        ball:set_mass(3)
      end,
    }) do
      change()
      if reads then
        read_all(ball)
        read_all(box)
        read_all(hull)
      end
    end
    scene.run(world, 120)
    return { hull:angle(), box:angle(), ball:angle(), scene.x(hull), scene.x(box), scene.x(ball) }
  end

  it("changes nothing that follows, even between edits", function()
    for try = 1, 6 do
      assert.same(run(try * 0.13, false), run(try * 0.13, true))
    end
  end)

  it("tells of a tile body's edits at once what it tells once the engine has them", function()
    local world = scene.world({})
    local ship = scene.terrain(world, "#### / ####", { type = "dynamic" })
    local hull = ship:body()
    local function facts()
      local x, y = hull:center_of_mass()
      local vx, vy = hull:velocity()
      return { hull:mass(), hull:inertia(), x, y, vx, vy, hull:bounds() }
    end
    hull:set_angular_velocity(2)
    ship:fill(0, 0, 1, 2, 0)
    local early = facts()
    ship:update()
    assert.near(6, early[1], 1e-6)
    for i, value in ipairs(facts()) do
      assert.near(value, early[i], 1e-4)
    end
  end)
end)

describe('"destroy"', function()
  after_each(scene.clear)

  it("tells of a body at once and only once, but not of the world's end", function()
    local world, heard = scene.world(), {}
    local crate = scene.crate(world, 0, 0)
    scene.crate(world, 2, 0)
    world:on("destroy", function(body)
      heard[#heard + 1] = { body == crate, body:is_destroyed() }
    end)
    crate:destroy()
    assert.same({ { true, true } }, heard)
    crate:destroy()
    world:destroy()
    assert.equal(1, #heard)
  end)
end)
