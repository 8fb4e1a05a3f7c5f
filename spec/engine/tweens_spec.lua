local scene = require("spec.support.scene")

---Each is 4 wide, with its top left corner at the origin.
local PLATFORMS = {
  ["kinematic body"] = function(world)
    return world:body({ type = "kinematic", shapes = { { type = "box", width = 4, height = 1, x = 2, y = 0.5 } } })
  end,
  ["static body"] = function(world)
    return world:body({ shapes = { { type = "box", width = 4, height = 1, x = 2, y = 0.5 } } })
  end,
  ["one-way chain"] = function(world)
    return world:body({ type = "kinematic", shapes = { { type = "chain", points = { 0, 0, 4, 0 }, one_way = true } } })
  end,
  ["tile body"] = function(world)
    return scene.terrain(world, "####", { type = "kinematic" }):body()
  end,
}

local function path(step)
  local swing = 1 - math.cos(step / 40)
  return 3 * swing, -2 * swing
end

for name, make in pairs(PLATFORMS) do
  describe("a " .. name .. " that is put a little further on every step", function()
    local world, platform, crate
    before_each(function()
      world = scene.world()
      platform, crate = make(world), scene.crate(world, 2, -0.52)
      scene.run(world, 90)
    end)
    after_each(scene.clear)

    it("carries a crate, in one touch, and is always where it was put", function()
      local log = scene.record(world)
      for step = 1, 250 do
        local x, y = path(step)
        platform:set_position(x, y)
        local put = { platform:position() }
        world:step(1 / 60)
        assert.same(put, { platform:position() })
        assert.near(x + 2, scene.x(crate), 0.05)
        assert.near(y - 0.5, scene.y(crate), 0.03)
      end
      assert.same({}, log.order)
    end)

    it("shows that speed at its points but not as its own, until it stops", function()
      local kind = platform:type()
      scene.run(world, 10, function(step)
        platform:set_position(step / 30, 0)
      end)
      assert.near(2, platform:velocity_at(1, 0), 1e-3)
      assert.same({ kind, 0 }, { platform:type(), (platform:velocity()) })
      scene.run(world, 90)
      assert.same({ 0, false }, { platform:velocity_at(1, 0), crate:is_awake() })
      assert.near(1 / 3, scene.x(platform), 1e-6)
    end)

    it("leaves the crate behind in a single move, or in long ones", function()
      platform:set_position(0.25, 0)
      scene.run(world, 2)
      scene.run(world, 2, function(step)
        platform:set_position(0.25 + step * 0.6, 0)
      end)
      assert.near(2, scene.x(crate), 1e-3)
    end)
  end)
end

describe("a player", function()
  for _, kind in ipairs({ "static", "kinematic" }) do
    it("rides a " .. kind .. " platform that a tween moves", function()
      local game = require("tileweld.game").new({ levels = { { map = require("tileweld").Grid.new(30, 30) } } })
      local lift = game.level:spawn("lift", { type = kind, x = 10, y = 20.25, width = 2, height = 0.5 })
      local player = game.level:spawn("player", { x = 10, y = 19.5, width = 0.7, height = 0.9 })
      local legs = player:control()
      for step = -20, 250 do
        local x, y = path(math.max(step, 0))
        lift.body:set_position(10 + x, 20.25 + y)
        game:update(1 / 60, {})
        assert.is_true(step < 0 or legs.grounded)
        assert.near(10 + x, scene.x(player.body), 0.15)
      end
      game:destroy()
    end)
  end
end)
