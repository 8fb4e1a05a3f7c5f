-- What joints cost, on native Box2D or inside LÖVE.
local engine = require(love and "tileweld.love" or "tileweld.box2d")
local measure = require("bench.measure")
local tileweld = require("tileweld")

local DT, COUNT = 1 / 60, 1000

---A row of lamps under a ceiling. Given options, each hangs on a rope; without, they float.
local function lamps(count, options)
  local world, list = engine.world({ gravity = { 0, options and 10 or 0 } }), {}
  local ceiling = tileweld.terrain(world, tileweld.Grid.from_text(("#"):rep(count)))
  for i = 1, count do
    list[i] = world:body({ type = "dynamic", x = i - 0.5, y = 3 })
    list[i]:box({ width = 0.4, height = 0.4 })
    if options then
      local rope = { type = "distance", body = list[i], other = ceiling, other_x = i - 0.5, other_y = 1, rope = true }
      rope.break_force = options.break_force
      world:joint(rope)
    end
  end
  world:step(DT)
  return world, list
end

local function asleep(count, options)
  local world, list = lamps(count, options)
  for _ = 1, 60 do
    world:step(DT)
  end
  assert(not list[1]:is_awake() and not list[count]:is_awake())
  return {
    run = function()
      world:step(DT)
    end,
  }
end

local function swinging(count, options)
  local world, list = lamps(count, options)
  return {
    prepare = function()
      for _, lamp in ipairs(list) do
        lamp:set_velocity(0.3, 0)
      end
    end,
    run = function()
      world:step(DT)
    end,
  }
end

---One lamp, and a crowd on a floor beside it.
local function sliding(options)
  local world, boxes = lamps(1, options), {}
  tileweld.terrain(world, tileweld.Grid.from_text(("#"):rep(300)), { origin = { 5, 0 } })
  for i = 1, 200 do
    boxes[i] = world:body({ type = "dynamic", x = 50 + i, y = -0.2 })
    boxes[i]:box({ width = 0.4, height = 0.4 })
  end
  local speed = 1
  return {
    prepare = function()
      speed = -speed
      for _, box in ipairs(boxes) do
        box:set_velocity(speed, 0)
      end
    end,
    run = function()
      world:step(DT)
    end,
  }
end

local function making(count)
  return {
    run = function()
      local world = lamps(count, {})
      for _, joint in ipairs(world:joints()) do
        joint:destroy()
      end
      world:destroy()
    end,
  }
end

---@param row fun(work: string, against: string, ours: number, theirs: number, at_most?: number)
return function(row)
  local function compare(work, against, ours, theirs, at_most)
    local times = measure.least({ ours, theirs })
    row(work, against, times[1], times[2], at_most)
  end
  local BREAKABLE, BARE = { break_force = 100 }, "the same bodies without"
  compare("A step with 1,000 sleeping joints", BARE, asleep(COUNT, {}), asleep(COUNT), 3)
  compare("The same with `break_force`", BARE, asleep(COUNT, BREAKABLE), asleep(COUNT), 3)
  compare("A step with 2,000 swinging joints", "200", swinging(2000, {}), swinging(200, {}), 12)
  compare("Making and destroying 2,000 joints", "200", making(2000), making(200), 12)
  compare("A step with 200 sliding boxes and a `break_force`", "the same without", sliding(BREAKABLE), sliding({}))
end
