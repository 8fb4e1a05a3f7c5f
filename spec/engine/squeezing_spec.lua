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

---Each makes a body whose underside is at y = -1.2, and gives a function that lowers it by so much in the next step.
local CRUSHERS = {
  ["a kinematic box"] = function(world)
    local body =
      world:body({ type = "kinematic", x = 20.1, y = -2.7, shapes = { { type = "box", width = 6, height = 3 } } })
    return function(way)
      body:set_velocity(0, way * 60)
    end
  end,
  ["kinematic tiles"] = function(world)
    local body = tileweld.terrain(world, block(6, 3), { type = "kinematic", origin = { 17.1, -4.2 } }):body()
    return function(way)
      body:set_velocity(0, way * 60)
    end
  end,
  ["a tweened box"] = function(world)
    local body = world:body({ x = 20.1, y = -2.7, shapes = { { type = "box", width = 6, height = 3 } } })
    return function(way)
      body:set_position(20.1, scene.y(body) + way)
    end
  end,
}

---Lowers a crusher to 0.3 under the ground, holds it there, and raises it.
local function stamp(world, lower, speed)
  local steps = math.ceil(1.5 * 60 / speed)
  scene.run(world, steps + 60, function(step)
    lower(step <= steps and 1.5 / steps or step > steps + 10 and -0.08 or 0)
  end)
end

describe("a crushed body stays above", function()
  after_each(scene.clear)

  for ground_name, ground in pairs(GROUNDS) do
    for crusher_name, crusher in pairs(CRUSHERS) do
      it(ground_name .. " under " .. crusher_name, function()
        for _, victim in ipairs(VICTIMS) do
          for _, speed in ipairs({ 1, 6, 20 }) do
            local world = scene.world({ gravity = { 0, 30 } })
            ground(world)
            local body = world:body({ type = "dynamic", x = 20, y = -0.37 })
            body[victim[1]](body, victim[2])
            stamp(world, crusher(world), speed)
            assert.is_true(scene.y(body) < 0, ("a %s at %d m/s is at y = %.2f"):format(victim[1], speed, scene.y(body)))
            scene.clear()
          end
        end
      end)
    end
  end

  it("the ground with others on top of it", function()
    local world, crates = scene.world({ gravity = { 0, 30 } }), {}
    GROUNDS.chains(world)
    for i = 1, 3 do
      crates[i] = scene.crate(world, 20, 0.17 - 0.37 * i, { height = 0.35 })
    end
    stamp(world, CRUSHERS["a kinematic box"](world), 2)
    for _, crate in ipairs(crates) do
      assert.is_true(scene.y(crate) < 0)
    end
  end)
end)

describe("a kinematic body", function()
  after_each(scene.clear)

  it("begins to touch what it crushes once, and is its contact throughout", function()
    local world = scene.world()
    scene.floor(world)
    local crate, lower = scene.crate(world, 20, -0.52), CRUSHERS["a kinematic box"](world)
    scene.run(world, 10)
    local log = scene.record(world)
    lower(0.03)
    scene.run(world, 15)
    lower(0)
    scene.run(world, 90)
    assert.same({ "begin" }, log.order)
    assert.equal(2, #crate:contacts())
  end)

  it("still pushes a ball up a slope", function()
    local world = scene.world()
    world:body():chain({ points = { -10, 0, 0, 0, 8, -8 }, friction = 0 })
    local ball = scene.ball(world, -1, -0.3, { friction = 0 })
    world:body({ type = "kinematic", x = -2, y = -5, vx = 4 }):box({ width = 1, height = 12 })
    scene.run(world, 80)
    assert.is_true(scene.y(ball) < -3.5)
  end)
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
