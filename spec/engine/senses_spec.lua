local Chaos = require("spec.support.chaos")
local scene = require("spec.support.scene")
local tileweld = require("tileweld")

local TILES = {
  ["/"] = { polygon = { 0, 1, 1, 0, 1, 1 } },
  ["\\"] = { polygon = { 0, 0, 1, 1, 0, 1 } },
  ["^"] = { polygon = { 0, 1, 0.5, 0.6, 1, 1 } },
  ["-"] = { one_way = true },
  i = { friction = 0 },
}

local function start(text, x, y, form)
  local world = scene.world()
  local terrain = tileweld.terrain(world, tileweld.Grid.from_text(text), { tiles = TILES })
  local body = world:body({ type = "dynamic", x = x, y = y, fixed_rotation = true })
  local shape = body[form or "box"](body, { width = 0.6, height = 0.8 })
  return shape:senses(), body, terrain, world, shape
end

describe("a shape's senses", function()
  after_each(scene.clear)

  it("find the floor, the walls and the ceiling, and name their cells", function()
    local senses = start("###\n#.#\n#i#", 1.45, 1.55)
    local x, y = senses:update(0.3, 0.3)
    assert.near(0, math.abs(x - 1.45) + math.abs(y - 1.55), 1e-6)
    for name, expected in pairs({
      ground = { 0.05, 1, 2, 0, -1 },
      middle = { 0.05, 1, 2, 0, -1 },
      left = { 0.15, 0, 1, 1, 0 },
      right = { 0.25, 2, 1, -1, 0 },
      head = { 0.15, 1, 0, 0, 1 },
    }) do
      local hit = senses[name]
      assert.near(expected[1], hit.gap, 1e-6)
      assert.same(expected, { expected[1], hit.col, hit.row, hit.normal[1], hit.normal[2] })
    end
    assert.equal(0, senses.ground.friction)
    senses:update(0.2, 0.1)
    assert.is_true(senses.left ~= nil and senses.ground ~= nil and not senses.right and not senses.head)
  end)

  it("see an edit at once, and follow the shape's mask and `down`", function()
    local senses, _, terrain, _, shape = start("#\n.\n#", 0.5, 1.55)
    senses:update(0, 0.3)
    terrain:set(0, 2, "i")
    senses:update(0, 0.3)
    assert.equal(0, senses.ground.friction)
    terrain:set(0, 2, 0)
    senses:update(0, 0.3)
    assert.is_nil(senses.ground)
    senses.down = -1
    senses:update(0, 0.3)
    assert.equal(0, senses.ground.row)
    shape:set_mask(2)
    senses:update(0, 0.3)
    assert.is_nil(senses.ground)
  end)

  it("take a slope for ground or for a wall, by max_slope", function()
    local senses = start("./\n##", 0.65, 0.59)
    senses:update(0.3, 0.3, 0.2)
    assert.is_nil(senses.right)
    assert.near(-0.134, senses.ahead.gap, 1e-3)
    senses.max_slope = 0.5
    senses:update(0.3, 0.3, 0.2)
    assert.equal(1, senses.right.col)
    assert.near(0.01, senses.ahead.gap, 1e-6)
  end)

  it("stand on a one-way platform only from above, and not while dropping", function()
    local senses, body = start(".\n-", 0.5, 0.59)
    senses:update(0, 0.3)
    assert.is_true(senses.ground.one_way)
    senses.dropping = true
    senses:update(0, 0.3)
    assert.is_nil(senses.ground)
    senses.dropping = false
    body:set_position(0.5, 0.7)
    senses:update(0, 0.3)
    assert.is_nil(senses.ground)
  end)

  it("find the ground where a cast does, among slopes, peaks and bodies that are round or turned", function()
    local chaos, found = Chaos.new(7), 0
    for _, form in ipairs({ "box", "capsule" }) do
      local senses, body, _, world = start("............\n./#\\^^./\\...\n############", 0, 0, form)
      world:body({ x = 9.6, y = 2 }):circle({ radius = 0.7 })
      world:body({ type = "kinematic", x = 11, y = 2, angle = 0.3 }):box({ width = 1, height = 1 })
      senses.max_slope = 1.57
      for _ = 1, 300 do
        local x, y = chaos:real(0, 12), chaos:real(0, 0.55)
        body:set_position(x, y)
        x, y = senses:update(0, 2)
        local area =
          { x = x, y = y + 0.006, width = 0.588, height = 0.788, radius = form == "capsule" and 0.294 or nil }
        local hit = world:cast(area, 0, 2, { ignore = body })
        assert.near(2 * hit.fraction, senses.ground.gap, 1e-5)
        assert.equal(hit.body, senses.ground.body)
        assert.near(hit.normal[1], senses.ground.normal[1], 1e-4)
        found = found + (hit.shape and 1 or 0)
      end
    end
    assert.is_true(found > 50)
  end)

  it("give nothing for a body that cannot move, and refuse bad arguments and a destroyed body", function()
    local senses, body, _, _, shape = start("#", 0.5, -0.5)
    assert.error_matches(function()
      senses:update(-1, 0)
    end, "across: expected a number from 0")
    assert.error_matches(function()
      senses.update(1, 1)
    end, "with a colon")
    body:set_enabled(false)
    assert.is_nil(senses:update(0, 1))
    body:set_enabled(true)
    shape:destroy()
    assert.is_true(senses:update(0, 1) and senses.ground.row == 0)
    body:destroy()
    assert.error_matches(function()
      senses:update(0, 1)
    end, "body has been destroyed")
  end)
end)
