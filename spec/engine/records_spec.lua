local scene = require("spec.support.scene")

local OPTIONS = { gravity = { 0, 320 }, meter = 16, categories = { "default", "player", "enemy" } }

---A body on which everything has been set.
local function laden(world)
  local body = world:body({ type = "dynamic", x = 32, y = -64, angle = 0.5, linear_damping = 0.25 })
  body:box({ width = 16, height = 8, x = 4, angle = 0.25, friction = 0.1, category = "enemy" })
  body:circle({ radius = 3 }):destroy()
  body:capsule({ width = 8, height = 24, one_way = true, surface_speed = 32 }):set_density(3)
  body:polygon({ points = { 0, 0, 8, 0, 0, 8 }, restitution = 0.5 }):set_mask({ "default", "player" })
  body:circle({ radius = 20, sensor = true })
  body:set_gravity_scale(0.5)
  body:set_angular_damping(2)
  body:set_bullet(true)
  body:set_mass(7)
  body:set_velocity(16, -32)
  body:set_angular_velocity(2)
  return body
end

local function assert_near(expected, actual, path)
  path = path or "record"
  if type(expected) == "number" then
    assert.near(expected, actual or 0, 1e-5, path)
  elseif type(expected) == "table" then
    for key, value in pairs(expected) do
      assert_near(value, actual[key], path .. "." .. key)
    end
    for key in pairs(actual) do
      assert.is_not_nil(expected[key], path .. "." .. key)
    end
  else
    assert.equal(expected, actual, path)
  end
end

local WAYS = {
  ["made from it"] = function(world, record)
    return world:body(record)
  end,
  ["restored from it"] = function(world, record)
    local body = world:body({ type = "kinematic", x = 100 })
    body:chain({ points = { 0, 0, 10, 0 } })
    body:restore(record)
    return body
  end,
}

describe("a body's record", function()
  after_each(scene.clear)

  it("is the options that make it, less the defaults and its data", function()
    local world = scene.world(OPTIONS)
    local body = world:body({ x = 16, data = print })
    body:box({ width = 4, height = 2, category = "enemy", data = print })
    body:chain({ points = { 0, 0, 8, 0, 0, 8 }, loop = true }):set_friction(0)
    local box = { type = "box", width = 4, height = 2, category = 4 }
    local chain = { type = "chain", points = { 0, 0, 8, 0, 0, 8 }, loop = true, friction = 0 }
    assert.same({ type = "static", x = 16, shapes = { box, chain } }, body:record())
  end)

  it("shares no table with the game", function()
    local points = { 0, 0, 1, 0, 0, 1 }
    local body = scene.world():body()
    body:polygon({ points = points })
    points[3], body:record().shapes[1].points[6] = 9, 9
    assert.same({ 0, 0, 1, 0, 0, 1 }, body:record().shapes[1].points)
  end)

  for way, revive in pairs(WAYS) do
    describe("gives a body " .. way, function()
      it("the same record, weight and flight", function()
        local first, second = scene.world(OPTIONS), scene.world(OPTIONS)
        local original = laden(first)
        scene.run(first, 5)
        local copy = revive(second, original:record())
        assert_near(original:record(), copy:record())
        scene.run(first, 30)
        scene.run(second, 30)
        for _, name in ipairs({ "position", "angle", "velocity", "mass", "inertia", "center_of_mass", "bounds" }) do
          for i, value in ipairs({ original[name](original) }) do
            assert.near(value, select(i, copy[name](copy)), 1e-3, name)
          end
        end
        local x, y = copy:position()
        assert.equal(4, #second:query(x - 50, y - 50, x + 50, y + 50))
      end)

      it("the velocity that it had when it was disabled", function()
        local world = scene.world(OPTIONS)
        local original = laden(world)
        original:set_enabled(false)
        local copy = revive(world, original:record())
        scene.run(world, 5)
        assert.same({ false, 32, 0 }, { copy:enabled(), scene.x(copy), #world:query(-500, -500, 500, 500) })
        copy:set_enabled(true)
        assert.same({ 16, -32 }, { copy:velocity() })
      end)

      it("the top that a platform had before gravity turned", function()
        local world = scene.world({ gravity = { 0, -20 } })
        local ledge = world:body()
        ledge:box({ width = 4, height = 0.2, one_way = true })
        local other = scene.world()
        revive(other, ledge:record())
        other:set_gravity(0, -20)
        local ball = scene.ball(other, 0, 1)
        scene.run(other, 60)
        assert.near(0.35, scene.y(ball), 0.02)
      end)

      it("its sleep, with no ground under it, until what it lies on goes", function()
        local first, second, stack = scene.world(), scene.world(), {}
        scene.floor(first)
        local crates = { scene.crate(first, 0, -0.5), (scene.crate(first, 0, -1.5)) }
        scene.run(first, 120)
        for i, crate in ipairs(crates) do
          stack[i] = revive(second, crate:record())
        end
        scene.run(second, 30)
        assert.same({ false, false }, { stack[1]:is_awake(), stack[2]:is_awake() })
        assert.near(scene.y(crates[2]), scene.y(stack[2]), 1e-3)
        stack[1]:destroy()
        scene.run(second, 30)
        assert.is_true(scene.y(stack[2]) > 0)
      end)

      it("its hold on a one-way platform at each step of a hard landing, and its drop through one", function()
        local function level()
          local world = scene.world()
          scene.terrain(world, "----", { tiles = { ["-"] = { one_way = true } } })
          return world
        end
        local function end_of(record)
          local world = level()
          local copy = revive(world, record)
          scene.run(world, 40)
          return scene.y(copy)
        end
        local world = level()
        local crate = scene.crate(world, 2, -1.43)
        crate:set_velocity(0, 9)
        scene.run(world, 14, function()
          assert.near(-0.5, end_of(crate:record()), 0.02)
        end)
        crate:drop_through()
        scene.run(world, 6, function()
          assert.is_true(end_of(crate:record()) > 1)
        end)
      end)
    end)
  end

  it("leaves a restored body its data, its joints and the shapes whose geometry is the same", function()
    local world = scene.world()
    local body, tall = scene.crate(world, 0, 0)
    local foot = body:circle({ radius = 0.1, sensor = true, data = "foot" })
    local rope = world:joint({ type = "distance", body = body, other_x = 0, other_y = -2 })
    body.data = "player"
    local record = body:record()
    record.shapes = { record.shapes[2], { type = "box", width = 0.8, height = 0.5 } }
    record.shapes[1].mask = 2
    body:restore(record)
    scene.run(world, 30)
    assert.same({ true, "foot", 2, "player" }, { tall:is_destroyed(), body:shapes()[1].data, foot:mask(), body.data })
    assert.near(0.4, body:mass(), 1e-9)
    assert.equal(rope, body:joints()[1])
    assert.near(0, scene.y(body), 0.02)
  end)

  it("restores a tile body's settings, motion and added shapes", function()
    local function ship(world)
      return scene.terrain(world, "#### / ####", { type = "dynamic", origin = { 3, 4 } }):body()
    end
    local first, second = scene.world(), scene.world()
    local original, copy = ship(first), ship(second)
    original:circle({ radius = 1, x = 5 })
    original:set_gravity_scale(0.25)
    original:set_angular_velocity(1)
    scene.run(first, 20)
    copy:restore(original:record())
    scene.run(first, 20)
    scene.run(second, 20)
    assert.near(original:mass(), copy:mass(), 1e-9)
    assert.near(scene.y(original), scene.y(copy), 1e-3)
    assert.near(original:angle(), copy:angle(), 1e-3)
    assert.error_matches(function()
      copy:restore({ type = "static" })
    end, "belongs to a terrain")
  end)

  it("is checked whole before anything changes", function()
    local world = scene.world(OPTIONS)
    local body = laden(world)
    local before, ball = body:record(), { type = "circle", radius = 1 }
    for message, record in pairs({
      ["shapes[2].type: expected one of"] = { shapes = { ball, { radius = 1 } } },
      ["shapes[2]: expected a table, got nil"] = { shapes = { ball, [3] = ball } },
      ["shapes[1]: expected a table, got nil"] = { shapes = ball },
      ["radius: expected"] = { shapes = { ball, { type = "circle", radius = -1 } } },
      ["on a dynamic body"] = { type = "dynamic", shapes = { { type = "chain", points = { 0, 0, 9, 9 } } } },
      ["would reach more than"] = { x = 98999.9 * 16, shapes = { { type = "circle", radius = 160 } } },
      ["a static body cannot move"] = { vx = 1 },
      ["vy: expected a finite number"] = { type = "dynamic", vy = 0 / 0 },
      ["mass: expected"] = { type = "dynamic", mass = 0 },
      ["an option of a shape"] = { type = "dynamic", one_way = true },
      ['unknown option "speed"'] = { speed = 1 },
    }) do
      assert.matches(message, select(2, pcall(body.restore, body, record)), 1, true)
      assert.matches(message, select(2, pcall(world.body, world, record)), 1, true)
      assert.same(before, body:record())
      assert.equal(1, #world:bodies())
    end
  end)
end)

describe("a world", function()
  after_each(scene.clear)

  it("lists the terrains that the game has made, and not their pieces", function()
    local world = scene.world()
    local ground, gone = scene.terrain(world, "#"), scene.terrain(world, "#")
    local ship = scene.terrain(world, "###", { type = "dynamic", origin = { 5, 0 } })
    ship:set(1, 0, 0)
    gone:destroy()
    scene.run(world, 1)
    local terrains = world:terrains()
    assert.same({ 1, 2, true, true }, { #ship:pieces(), #terrains, terrains[1] == ground, terrains[2] == ship })
  end)

  it("tells whether a shape is in a category", function()
    local shape = scene.world(OPTIONS):body():circle({ radius = 1, category = { "default", "enemy" } })
    assert.same({ true, false }, { shape:in_category("enemy"), shape:in_category("player") })
    assert.same({ true, false }, { shape:in_category({ "player", "enemy" }), shape:in_category(2) })
    assert.error_matches(function()
      shape:in_category("enemi")
    end, "unknown category")
  end)
end)
