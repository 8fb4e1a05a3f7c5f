-- The private native modules are within any script's reach, so they too must take anything.
local Chaos = require("spec.support.chaos")
local core = require("tileweld.core")
local read = require("tileweld.terrain.read")

local unpack = rawget(table, "unpack") or rawget(_G, "unpack")

---Calls random methods of `calls`, { subject, name, arguments... }, with some arguments spoiled.
local function hammer(chaos, count, calls)
  local succeeded, failed = {}, 0
  for _ = 1, count do
    local call = chaos:pick(calls())
    local subject, name = call[1], table.remove(call, 2)
    chaos:spoil(call, chaos:chance(0.3) and 0.2 or 0, function()
      return chaos:junk()
    end)
    local ok = pcall(subject[name], unpack(call, 1, 16))
    succeeded[name], failed = succeeded[name] or ok, failed + (ok and 0 or 1)
  end
  for name, ok in pairs(succeeded) do
    assert.is_true(ok, name .. " never succeeded")
  end
  assert.is_true(failed > 0)
end

---A native terrain whose changes nobody has drained.
local function undrained(rows)
  local tiles = { ["-"] = { one_way = true }, ["~"] = { sensor = true } }
  local grid = require("tileweld").Grid.from_text((rows:gsub(" / ", "\n")))
  return require("tileweld.terrain").new(function()
    return setmetatable({ meter = 1 }, require("tileweld.terrain.link"))
  end, grid, { tiles = tiles })
end

describe("the one-way rule and the touch tracker", function()
  it("take junk", function()
    local chaos, rule, touches, terrain = Chaos.new(), core.one_way(1), core.touches(1), undrained("#-~ / ~~#")
    local function n()
      return chaos:chance(0.1) and chaos:signed(1e-300, 1e15) or chaos:real(-1, 4)
    end
    hammer(chaos, Chaos.calls(3000), function()
      local id, material, native = chaos:integer(1, 4), chaos:integer(0, 4), read.native(terrain)
      return {
        { rule, "outline", { n(), n(), n() } },
        { rule, chaos:pick({ "step", "reset", "drop", "accepts" }), n(), n(), n(), n(), n(), n() },
        { touches, chaos:pick({ "start", "finish", "event", "pair" }), id, 5, n(), n(), n(), n() },
        { touches, "contact", id, 9, native, material, n(), n(), n(), n(), n(), n() },
        { touches, "overlap", id, 9, native, material, n(), n(), n(), n(), id > 2, id, id % 2 == 0, 0, 0, n(), n() },
      }
    end)
  end)

  it("refuse use after their finalizers", function()
    for method, object in pairs({ drop = core.one_way(1), start = core.touches(1) }) do
      assert.is_false(getmetatable(object))
      debug.getmetatable(object).__gc(object)
      debug.getmetatable(object).__gc(object)
      assert.matches("expected a live", select(2, pcall(object[method], object)))
    end
  end)
end)

if love then
  return
end

describe("the native driver", function()
  local native = require("tileweld.engine")

  local function body_def(kind, x, y, angle)
    return { type = kind, x = x, y = y, angle = angle }
  end

  local function shape_def(kind, points, radius)
    return {
      kind = kind,
      points = points,
      radius = radius,
      surface_speed = 0,
      friction = 1,
      restitution = 0,
      category = 1,
      mask = 1,
    }
  end

  it("takes junk, dead ids and calls in any order", function()
    local chaos, touches = Chaos.new(), core.touches(1)
    local drivers, terrain = {}, nil
    local function n()
      return chaos:chance(0.1) and chaos:signed(1e-9, 1e17) or chaos:real(-1, 4)
    end
    local function size()
      return chaos:magnitude(1e-4, 3000)
    end
    hammer(chaos, Chaos.calls(6000), function()
      if not terrain or chaos:chance(0.002) then
        drivers[1], drivers[2] = native.new(0, size(), 1), native.new(0, 10, chaos:magnitude(1e-5, 1e3))
        terrain = undrained("#-~# / ~~#. / ####")
        collectgarbage()
      end
      terrain:set(chaos:integer(-1, 3), 1, chaos:pick({ "#", "-", "~", 0 }))
      touches:start()
      local driver, id = drivers[chaos:chance(0.9) and 1 or 2], chaos:integer(1, 8)
      local kind, count = chaos:pick({ "circle", "polygon", "chain" }), chaos:integer(2, 9)
      local shape = shape_def(kind, chaos:ring(kind == "circle" and 1 or count, size(), size(), n(), n()), size())
      shape.sensor = chaos:chance(0.2)
      local simple = { "pose", "velocity", "is_awake", "wake", "drop_through", "remove_body", "remove_shape" }
      local numeric = { "set_pose", "set_velocity", "apply_force" }
      return {
        {
          driver,
          "add_body",
          id,
          body_def(chaos:pick({ "static", "kinematic", "dynamic", "dynamic" }), n(), n(), n()),
        },
        { driver, "add_shape", chaos:integer(1, 20), id, shape },
        { driver, "set_mass", id, chaos:magnitude(1e-8, 1e11), n(), n(), chaos:magnitude(1e-14, 1e14), { 0, 0, n() } },
        { driver, chaos:pick(simple), id },
        { driver, "set_property", id, chaos:pick({ "gravity_scale", "linear_damping", "bullet", "can_sleep" }), n() },
        { driver, chaos:pick(numeric), id, n(), n(), n() },
        { driver, "wake_box", n(), n(), n(), n() },
        { driver, "place_moving", require("tileweld.core").space(1) },
        { driver, chaos:chance(0.9) and "apply" or "remove_terrain", id % 2, read.native(terrain), false },
        { driver, "step", chaos:magnitude(1e-6, 1), touches, { [0] = read.native(terrain), read.native(terrain) } },
      }
    end)
  end)

  it("notices being destroyed while it reads a definition", function()
    local driver = native.new(0, 0, 1)
    driver:add_body(1, body_def("static", 0, 0, 0))
    local def = setmetatable(shape_def("circle", { 0, 0 }, 1), {
      __index = function()
        driver:destroy()
      end,
    })
    assert.matches("expected a live engine", select(2, pcall(driver.add_shape, driver, 2, 1, def)))
  end)
end)
