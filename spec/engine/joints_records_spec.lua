-- A joint as a plain record, and a joint on terrain that changes under it.
local scene = require("spec.support.scene")

local world

before_each(function()
  world = scene.world({ gravity = { 0, 10 } })
end)

after_each(scene.clear)

local function is_plain(value)
  for key, item in pairs(value) do
    local kind = type(item)
    if type(key) == "table" or not (kind == "number" or kind == "string" or kind == "boolean" or is_plain(item)) then
      return false
    end
  end
  return getmetatable(value) == nil
end

describe("a joint's record", function()
  local M = 16
  local OPTIONS = {
    { type = "distance", other_x = 3 * M, other_y = 0, length = 4 * M, rope = true, collide = true },
    { type = "distance", other_x = 3 * M, other_y = 0, hertz = 2, damping_ratio = 0.3, break_force = 1e6 },
    { type = "revolute", lower = -0.3, upper = 2, motor_speed = 1, motor_force = 40 * M * M },
    { type = "prismatic", axis = { 1, 2 }, lower = -M, motor_speed = M },
    { type = "weld", hertz = 3 },
    { type = "wheel", axis = { 3, -1 }, lower = -M, upper = M, motor_speed = 2 },
    { type = "mouse", max_force = 90 * M },
  }

  local function two_bodies(x, angle)
    local in_world = scene.world({ gravity = { 0, 10 * M }, meter = M })
    local body = in_world:body({ type = "dynamic", x = x, y = M, angle = angle })
    body:box({ width = M, height = M })
    return in_world, body, in_world:body({ type = "kinematic", x = 2 * x, y = -M, angle = -2 * angle })
  end

  for i, options in ipairs(OPTIONS) do
    it(("makes the same %s joint (%d) between bodies that lie elsewhere meanwhile"):format(options.type, i), function()
      local first, body, other = two_bodies(M, 0.4)
      other = options.type ~= "mouse" and other or nil
      options.body, options.other, options.x, options.y = body, other, 1.3 * M, 0.8 * M
      local joint = first:joint(options)
      if options.type == "mouse" then
        joint:set_target(3 * M, -M)
      end
      local record = joint:record()
      assert.is_true(is_plain(record))

      local second, twin, other_twin = two_bodies(-5 * M, 2)
      local copy = second:joint({ record = record, body = twin, other = other and other_twin, data = i })
      twin:set_position(M, M)
      twin:set_angle(0.4)
      other_twin:set_position(2 * M, -M)
      other_twin:set_angle(-0.8)
      assert.same({ record, i }, { copy:record(), copy.data })
      scene.run(first, 60)
      scene.run(second, 60)
      assert.is_true(math.abs(scene.x(body) - M) + math.abs(body:angle() - 0.4) > 1e-3)
      for _, read in ipairs({ scene.x, scene.y, body.angle }) do
        assert.near(read(body), read(twin), 1e-3)
      end
    end)
  end

  it("is a copy, and puts a joint back as it was", function()
    local lamp = scene.crate(world, 0, 2)
    local rope = world:joint({ type = "distance", body = lamp, other_x = 0, other_y = 0, rope = true })
    local record = rope:record()
    rope:set_length(3)
    rope:set_break_force(1e4)
    scene.run(world, 60)
    rope:restore(record)
    record.length = 9
    scene.run(world, 120)
    assert.near(2, scene.y(lamp), 0.02)
    assert.same({ { rope }, { rope }, nil }, { world:joints(), lamp:joints(), rope:break_force() })
  end)

  it("makes a joint that rests, between bodies that are not dynamic now", function()
    local lamp = scene.crate(world, 0, 2)
    local weld = world:joint({ type = "weld", body = lamp })
    lamp:set_type("static")
    world:joint({ record = weld:record(), body = lamp })
    weld:destroy()
    scene.run(world, 2)
    lamp:set_type("dynamic")
    scene.run(world, 30)
    assert.near(2, scene.y(lamp), 0.02)
  end)

  it("is checked, and a bad one changes nothing", function()
    local terrain, lamp = scene.terrain(world, "#"), scene.crate(world, 0.5, 2)
    local joint = world:joint({ type = "weld", body = lamp, other = terrain, x = 0.5, y = 1 })
    for pattern, change in pairs({
      ["x: expected a finite number"] = { x = "1" },
      ["angle: expected a finite number"] = { angle = 0 / 0 },
      ['record: unknown option "length"'] = { length = 1 },
      ["more than 1000 from"] = { y = 1e300 },
      ["nothing solid at the anchor"] = { other_x = 7 },
      ["mouse joint"] = { type = "mouse", hertz = 1 },
    }) do
      local before, record = joint:record(), joint:record()
      for key, value in pairs(change) do
        record[key] = value
      end
      assert.error_matches(function()
        joint:restore(record)
      end, pattern, 1, true)
      assert.error_matches(function()
        world:joint({ record = record, body = lamp, other = terrain })
      end, pattern, 1, true)
      assert.same({ before, 1 }, { joint:record(), #world:joints() })
    end
  end)
end)

describe("a joint on a disabled body", function()
  it("is made, and works once the body is back", function()
    local lamp = scene.crate(world, 0, 2)
    lamp:set_enabled(false)
    world:joint({ type = "distance", body = lamp, other_x = 0, other_y = 0 })
    scene.run(world, 2)
    lamp:set_enabled(true)
    scene.run(world, 30)
    assert.near(2, scene.y(lamp), 0.02)
  end)
end)

describe("a joint on a cell", function()
  local HALF = { h = { polygon = { 0, 0, 1, 0, 1, 0.5, 0, 0.5 } } }

  for _, kind in ipairs({ "static", "kinematic" }) do
    it("of " .. kind .. " terrain breaks when the shape is flipped away, also in its sleep", function()
      local terrain, lamp = scene.terrain(world, "h", { tiles = HALF, type = kind }), scene.crate(world, 0.5, 3)
      local rope = world:joint({ type = "distance", body = lamp, other = terrain, other_x = 0.5, other_y = 0.1 })
      terrain:set(0, 0, "h", nil, "h")
      scene.run(world, 60)
      assert.is_false(rope:is_destroyed() or lamp:is_awake())
      terrain:set(0, 0, "h", nil, "v")
      scene.run(world, 2)
      assert.is_true(rope:is_destroyed() and lamp:is_awake())
    end)
  end

  it("holds while its ground is streamed out, and breaks when that is dug meanwhile", function()
    local terrain, lamp = scene.terrain(world, "#"), scene.crate(world, 0.5, 3)
    local rope = world:joint({ type = "distance", body = lamp, other = terrain, other_x = 0.5, other_y = 1 })
    terrain:stream({})
    scene.run(world, 5)
    assert.is_false(rope:is_destroyed())
    terrain:set(0, 0, 0)
    scene.run(world, 1)
    assert.is_true(rope:is_destroyed())
  end)
end)

describe("when a tile body splits, a joint goes with its part", function()
  for name, y in pairs({ ["in a cell"] = 0.5, ["beside the cells"] = -0.7 }) do
    for _, row in ipairs({ "########", "--------" }) do
      it(("if its anchor is %s of %s"):format(name, row), function()
        local beam = scene.terrain(world, row, { type = "dynamic", tiles = { ["-"] = { one_way = true } } })
        local pins = {}
        for i, x in ipairs({ 0.5, 2.5, 6.5 }) do
          pins[i] = world:joint({ type = "weld", body = beam:body(), x = x, y = y })
        end
        scene.run(world, 10)
        beam:set(1, 0, 0)
        beam:set(3, 0, 0)
        scene.run(world, 60)
        assert.same({ 2, pins }, { #beam:pieces(), world:joints() })
        assert.same({ pins[3] }, beam:body():joints())
        for _, piece in ipairs(beam:pieces()) do
          local col = piece:get(0, 0) ~= 0 and 0 or 2
          assert.equal(piece:body(), pins[col / 2 + 1].body)
          assert.near(0.5, select(2, piece:position(col, 0)), 0.02)
        end
      end)
    end
  end

  it("as its other end, and then breaks with the piece's cell", function()
    local crane, lamp = scene.terrain(world, "####.#", { type = "kinematic" }), scene.crate(world, 5.5, 3)
    local rope = world:joint({ type = "distance", body = lamp, other = crane, other_x = 5.5, other_y = 1 })
    local piece = crane:detach(5, 0)
    piece:set(6, 0, "#")
    crane:destroy()
    scene.run(world, 10)
    assert.equal(piece, rope.other)
    assert.near(2, rope:travel(), 0.05)
    piece:set(5, 0, 0)
    scene.run(world, 1)
    assert.is_true(rope:is_destroyed())
  end)

  it("unless its own cell was the one dug, or it is on a shape of the game's", function()
    local beam = scene.terrain(world, "########", { type = "dynamic" })
    beam:body():box({ x = 0.5, y = -2, width = 1, height = 1 })
    local dug = world:joint({ type = "revolute", body = beam:body(), x = 2.1, y = 0.5 })
    local on_shape = world:joint({ type = "weld", body = beam:body(), x = 0.5, y = -2 })
    beam:set(2, 0, 0)
    scene.run(world, 1)
    assert.is_true(dug:is_destroyed())
    assert.equal(beam:body(), on_shape.body)
  end)
end)
