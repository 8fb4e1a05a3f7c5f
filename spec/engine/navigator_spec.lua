local engine = require("spec.support.engine")
local oracle = require("spec.support.disc_oracle")
local problems = require("spec.support.path_problems")
local tileweld = require("tileweld")

local Grid = tileweld.Grid
local STILL = { still = true }

describe("a navigator in a world", function()
  local world
  before_each(function()
    world = engine.world({ gravity = { 0, 10 } })
  end)
  after_each(function()
    world:destroy()
  end)

  local function level(text, options)
    return tileweld.terrain(world, Grid.from_text((text:gsub(" / ", "\n"))), options)
  end

  local function check_casts(path, radius)
    local points = path.points
    for i = 3, #points, 2 do
      local x, y = points[i - 2], points[i - 1]
      local hit = world:cast({ x = x, y = y, radius = radius }, points[i] - x, points[i + 1] - y, STILL)
      assert(not hit, hit and ("from %g, %g it meets %g, %g at %g"):format(x, y, hit.x, hit.y, hit.fraction))
    end
  end

  local function sees(terrain, x, y)
    return oracle.is_inside(oracle.edges({ { points = terrain:visible(1.5, 1.5, 20) } }), x, y)
  end

  local HALL = "######### / #.......# / #########"

  it("is stopped by a door, as is sight, until that opens in any way", function()
    local terrain = level(HALL)
    local nav = terrain:navigator({ radius = 0.4 })
    local function is_open()
      assert.equal(sees(terrain, 7.5, 1.5), nav:reachable(1.5, 1.5, 7.5, 1.5))
      return nav:path(1.5, 1.5, 7.5, 1.5) ~= nil
    end
    assert.is_true(is_open())
    local door = world:body({ type = "static", x = 4.1, y = 1.5 })
    local shape = door:box({ width = 0.05, height = 1 })
    for _, change in ipairs({
      { door.set_enabled, door, false, true },
      { door.set_type, door, "kinematic", "static" },
      { shape.set_category, shape, 0, 1 },
    }) do
      assert.is_false(is_open())
      change[1](change[2], change[3])
      assert.is_true(is_open())
      change[1](change[2], change[4])
    end
    door:set_position(4.1, 9)
    assert.is_true(is_open())
    door:set_position(4.1, 1.5)
    assert.is_false(is_open())
    door:destroy()
    assert.is_true(is_open())
  end)

  it("goes round every kind of static shape, and another terrain", function()
    local terrain, random = level("#"), oracle.random(3)
    local nav, found = terrain:navigator({ radius = 0.3 }), 0
    for i = 1, 24 do
      local body = world:body({ type = "static", x = random() * 20, y = random() * 20, angle = random() * 6 })
      if i % 4 == 0 then
        body:circle({ radius = random() + 0.1 })
      elseif i % 4 == 1 then
        body:box({ width = 5 * random() + 0.1, height = 3 * random() + 0.1 })
      elseif i % 4 == 2 then
        body:capsule({ width = 0.6, height = 2 })
      else
        body:chain({ points = { 0, 0, 2, 0, 2, 2 } })
      end
    end
    level("#### / #...", { tile_size = 0.7, origin = { 8.2, 8.3 } })
    for _ = 1, 150 do
      local path = nav:path(random() * 20, random() * 20, random() * 20, random() * 20)
      if path then
        check_casts(path, 0.3)
        assert.same({}, world:overlap({ x = path.points[1], y = path.points[2], radius = 0.2999 }))
        found = found + 1
      end
    end
    assert.is_true(found > 100)
  end)

  it("goes round a piece once it has come to rest, and sees it dug", function()
    local terrain = level("BBBBBBBBB / B...#...B / B...#...B / B...#...B / B.......B / BBBBBBBBB", {
      collapse = { anchors = { "B" } },
    })
    local nav = terrain:navigator({ radius = 0.3 })
    terrain:set(4, 1, ".")
    world:step(1 / 60)
    assert.equal(6, nav:path(1.5, 4.5, 7.5, 4.5).length)
    for _ = 1, 240 do
      world:step(1 / 60)
    end
    local path = nav:path(1.5, 4.5, 7.5, 4.5)
    assert.is_true(path.length > 7)
    check_casts(path, 0.3)
    terrain:pieces()[1]:set(4, 3, ".")
    assert.equal(6, nav:path(1.5, 4.5, 7.5, 4.5).length)
  end)

  it("keeps off the bodies that it is told to avoid, and no other sensors", function()
    local terrain = level(HALL)
    local fire = world:body({ type = "kinematic", x = 4.5, y = 1.5 })
    fire:circle({ radius = 0.2, sensor = true })
    world:body({ type = "static", x = 3, y = 1.5 }):circle({ radius = 0.5, sensor = true })
    local nav = terrain:navigator({ radius = 0.4, avoid = { fire } })
    assert.is_true(terrain:navigator({ radius = 0.4 }):reachable(1.5, 1.5, 7.5, 1.5))
    assert.is_false(nav:reachable(1.5, 1.5, 7.5, 1.5))
    fire:set_velocity(0, 300)
    world:step(1 / 60)
    assert.is_true(nav:reachable(1.5, 1.5, 7.5, 1.5))
    fire:set_position(4.5, 1.5)
    assert.is_false(nav:reachable(1.5, 1.5, 7.5, 1.5))
    fire:destroy()
    assert.is_true(nav:reachable(1.5, 1.5, 7.5, 1.5))
  end)

  it("is refused on a tile body, where sight turns with it", function()
    local ship = level("##### / #...# / #####", { type = "kinematic" })
    assert.error_matches(function()
      ship:navigator()
    end, "a kinematic terrain moves")
    ship:body():set_angle(math.pi / 2)
    local x, y = ship:position(1, 1)
    local polygon = oracle.edges({ { points = ship:visible(x, y, 9) } })
    assert.is_true(oracle.is_inside(polygon, ship:position(3, 1)))
    assert.is_false(oracle.is_inside(polygon, ship:position(1, 3)))
  end)

  for _, name in ipairs(problems.NAMES) do
    local text, list = problems.load(name)
    local run = text and it or pending
    run("has a clear path for each problem of " .. name .. ", no longer than the grid's", function()
      local terrain = tileweld.terrain(world, Grid.from_text(text), { stream = {} })
      local nav = terrain:navigator({ radius = 0.3 })
      for _, problem in ipairs(list) do
        local path = assert(nav:path(problem[1] + 0.5, problem[2] + 0.5, problem[3] + 0.5, problem[4] + 0.5))
        assert(path.length <= problem[5] * (1 + 1e-5))
        check_casts(path, 0.3)
      end
    end)
  end
end)
