-- A light body between something heavy and the ground.
local scene = require("spec.support.scene")
local tileweld = require("tileweld")

local function block(width, height)
  return tileweld.Grid.from_bytes(width, height, ("#"):rep(width * height))
end

---Each has its top at y = 0, around x = 20.
local GROUNDS = {
  chains = function(world)
    tileweld.terrain(world, block(400, 4), { origin = { -180, 0 } })
  end,
  rectangles = function(world)
    tileweld.terrain(world, block(400, 1), { origin = { -180, 0 }, geometry = "rectangles" })
  end,
  ["a thin box"] = function(world)
    world:body({ x = 20, y = 0.1 }):box({ width = 400, height = 0.2 })
  end,
}

local WEIGHTS = {
  ["a slab"] = function(world, x, y)
    tileweld.terrain(world, block(8, 8), { type = "dynamic", origin = { x - 4, y - 8 } })
  end,
  ["a heavy box"] = function(world, x, y)
    world:body({ type = "dynamic", x = x, y = y - 1.5 }):box({ width = 3, height = 3, density = 10 })
  end,
}

local VICTIMS = {
  { "box", { width = 0.7, height = 0.7 } },
  { "circle", { radius = 0.35 } },
  { "capsule", { width = 0.9, height = 0.7 } },
  { "polygon", { points = { -0.5, 0.35, -0.1, -0.35, 0, -0.4, 0.1, -0.35, 0.5, 0.35 } } },
}

describe("a light body stays above", function()
  after_each(scene.clear)

  for ground_name, ground in pairs(GROUNDS) do
    for weight_name, weight in pairs(WEIGHTS) do
      it(ground_name .. " under " .. weight_name, function()
        for try = 0, tonumber(os.getenv("SQUEEZES") or 12) - 1 do
          local world, victim = scene.world({ gravity = { 0, 30 } }), VICTIMS[try % #VICTIMS + 1]
          ground(world)
          local body = world:body({ type = "dynamic", x = 20, y = -0.36 })
          body[victim[1]](body, victim[2])
          weight(world, 20 + try % 10 * 0.03, -10 - try % 37 * 0.11)
          scene.run(world, 110)
          local x, y = body:center_of_mass()
          assert.is_true(y < 0 or math.abs(x - 20) > 190, ("%s %d is at y = %.2f"):format(victim[1], try, y))
          scene.clear()
        end
      end)
    end
  end
end)

describe("a ball that flies in where a one-way platform joins solid ground", function()
  after_each(scene.clear)

  for _, side in ipairs({ 1, -1 }) do
    it("never gets into the rock from the " .. (side == 1 and "left" or "right"), function()
      local world, rock = scene.world(), ("#"):rep(20)
      local rows = "----" .. rock .. "---- / ...." .. rock .. ".... / ...." .. rock .. "...."
      local terrain = scene.terrain(world, rows, { origin = { -14, 0 }, tiles = { ["-"] = { one_way = true } } })
      for y = -0.23, 0.35, 0.0173 do
        for _, velocity in ipairs({ { 8, -2 }, { 8, 3 }, { 15, 0 }, { 15, 3 }, { 15, 8 } }) do
          local ball = scene.ball(world, -10.8 * side, y, { radius = 0.3 })
          ball:set_velocity(velocity[1] * side, velocity[2])
          scene.run(world, 20, function()
            assert.is_false(terrain:contains(ball:position()))
          end)
          ball:destroy()
        end
      end
    end)
  end
end)
