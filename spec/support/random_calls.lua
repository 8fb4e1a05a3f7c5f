-- Every public function of grids, worlds and terrains, with arguments that are valid but often extreme.
--
-- A call is { kind, name, arguments, weight =, makes = }. `kind` is the sort of object that it is a method of, or
-- a table of functions. `makes` is the kind of its result.
local engine = require("spec.support.engine")
local tileweld = require("tileweld")

---@param chaos table A Chaos.
---@param any fun(kind: string): any Gives an object of a kind.
---@param handler function For events.
---@param wildness number The chance that a number is extreme.
return function(chaos, any, handler, wildness)
  local function maybe(value)
    if chaos:chance(0.4) then
      return value
    end
    return nil
  end
  local function number(low, high, least, most)
    if chaos:chance(wildness) then
      return low < 0 and chaos:signed(least, most) or chaos:magnitude(least, most)
    end
    return chaos:real(low, high)
  end
  local function place()
    return chaos:chance(wildness / 4) and chaos:signed(1, 99000) or chaos:real(-2, 10)
  end
  local function near() -- a search across the whole world takes a second
    return number(-2, 10, 1, 200)
  end
  local function size()
    return number(0.2, 3, 0.01, 900)
  end
  local function offset()
    return number(-1, 1, 1e-3, 700)
  end
  local function push()
    return number(-20, 20, 1e-9, 1e15)
  end
  local function cell()
    return chaos:chance(0.02) and chaos:integer(-70, 70) or chaos:integer(-1, 8)
  end
  local function count()
    return chaos:integer(1, 9)
  end
  local function tile()
    return chaos:pick({ 0, 0, "#", "#", "-", "~", "r", "i", 7 })
  end
  local function flip()
    return maybe(chaos:pick({ "", "h", "vd", "hvd" }))
  end
  local function flag()
    return maybe(chaos:chance(0.7))
  end
  local function friction()
    return number(0, 1, 1e-9, 1e6)
  end
  local function bits()
    return chaos:chance(0.1) and chaos:integer(0, 0xFFFF) or nil
  end
  local function of(...)
    local generators = { ... }
    return function()
      local values = {}
      for i, generate in ipairs(generators) do
        values[i] = generate()
      end
      return values
    end
  end
  local function a(kind)
    return function()
      return any(kind)
    end
  end
  local function one_of(...)
    local list = { ... }
    return function()
      return chaos:pick(list)
    end
  end
  local function text()
    return (("xxxxxxxx\n"):rep(count()):gsub("x", one_of(".", ".", ".", "#", "#", "-", "~", "r", "i")))
  end
  local function shape(options)
    options.density, options.friction = maybe(number(0, 5, 1e-12, 1e6)), maybe(friction())
    options.restitution, options.sensor = maybe(number(0, 1, 0.1, 10)), chaos:chance(0.15)
    options.category, options.mask = bits(), bits()
    options.one_way, options.surface_speed = chaos:chance(0.15) or nil, chaos:chance(0.15) and offset() or nil
    return { options }
  end
  local function ring(most)
    return chaos:ring(chaos:integer(3, most), size(), size(), offset(), offset())
  end
  local function area()
    local outline = chaos:pick({ { radius = size() }, { width = size(), height = size() }, { points = ring(8) } })
    outline.x, outline.y, outline.angle = place(), place(), maybe(push())
    return outline
  end
  local function filter()
    local ignore = maybe(any("body")) or maybe({ any("body"), any("body") })
    return maybe({ mask = bits(), category = bits(), sensors = flag(), still = flag(), ignore = ignore })
  end
  local function boxes()
    return maybe({ of(place, place, place, place)() })
  end
  local function strategy(...)
    local names = one_of(...)
    return function()
      return { { strategy = names(), by_tile = flag(), only = maybe({ "#", "i" }) } }
    end
  end

  local function world_options()
    local gravity = { number(-1, 1, 1e-6, 1e5), number(-5, 30, 1e-6, 1e5) }
    return { gravity = gravity, meter = chaos:chance(wildness) and chaos:magnitude(1e-3, 1e6) or nil }
  end
  local function body_options()
    return {
      type = chaos:pick({ "static", "kinematic", "dynamic", "dynamic", "dynamic" }),
      x = place(),
      y = place(),
      angle = maybe(push()),
      fixed_rotation = flag(),
      bullet = flag(),
      gravity_scale = maybe(number(-1, 2, 1e-3, 1000)),
      linear_damping = maybe(number(0, 1, 1e-3, 1e6)),
      angular_damping = maybe(number(0, 1, 1e-3, 1e6)),
    }
  end
  local function terrain_options()
    return {
      tile_size = maybe(number(0.5, 2, 0.05, 1024)),
      origin = maybe({ place(), place() }),
      y_up = maybe(true),
      geometry = maybe("rectangles"),
      weld = maybe(chaos:real(0, 0.01)),
      stream = maybe(boxes()),
      tiles = {
        ["-"] = { one_way = true },
        ["~"] = { sensor = true },
        r = { polygon = chaos:ring(chaos:integer(3, 6), 0.7, 0.6, 0.5, 0.5), one_way = maybe(true) },
        i = { friction = friction(), restitution = maybe(number(0, 1, 0.1, 10)), category = bits() },
      },
    }
  end
  -- A large, ragged piece at these speeds takes an engine seconds a step. So only small grids break, and they lie
  -- where `detach` finds no others.
  local FAR = 100
  local function small_grid()
    local rows = chaos:pick({ "#i#-r\n#.~.#", "###\n#r#\n-i-", "#" })
    return tileweld.Grid.from_text(rows, { col = FAR, row = FAR })
  end
  local function breaking_options()
    local options = terrain_options()
    options.type, options.stream = chaos:pick({ "static", "kinematic", "dynamic", "dynamic" }), nil
    options.origin = chaos:chance(0.8) and { -FAR, options.y_up and FAR or -FAR } or options.origin
    options.tile_size = chaos:chance(0.2) and options.tile_size or nil
    options.density = maybe(number(0.5, 2, 1e-3, 1e6))
    options.collapse = maybe({ anchors = { "i" }, max_cells = chaos:integer(1, 30) })
    return options
  end
  local saves = { "" }
  local function saved()
    local terrain = any("terrain")
    local ok, result = pcall(terrain and terrain.save or error, terrain)
    saves[chaos:integer(1, math.min(#saves + 1, 4))] = ok and result or ""
    return chaos:pick(saves)
  end
  local function strength()
    return maybe(number(0, 200, 1e-9, 1e18))
  end
  local function hertz()
    return number(0, 8, 1e-3, 1000)
  end
  local function joint_options()
    local kind = chaos:pick({ "distance", "revolute", "prismatic", "weld", "wheel", "mouse" })
    local options = { type = kind, body = any("body"), x = place(), y = place(), break_force = strength() }
    if kind ~= "mouse" then
      options.other, options.collide = maybe(any(chaos:chance(0.8) and "body" or "terrain")), flag()
    end
    if kind == "distance" then
      options.other_x, options.other_y, options.length, options.rope = place(), place(), maybe(size()), flag()
    elseif kind ~= "weld" and kind ~= "mouse" then
      options.axis = kind ~= "revolute" and { push(), push() } or nil
      options.motor_speed, options.motor_force = maybe(push()), strength()
      options.lower = maybe(-size())
      options.upper = options.lower and options.lower + size()
    end
    if kind ~= "revolute" and kind ~= "prismatic" and not options.rope then
      options.hertz = maybe(hertz())
      options.damping_ratio = options.hertz and maybe(hertz())
    end
    return options
  end
  local function record_of(kind)
    return function()
      local object = any(kind)
      local ok, record = pcall(object and object.record or error, object)
      return ok and record or {}
    end
  end
  local joint_record = record_of("joint")
  local function tiles()
    return maybe({ tile(), tile() })
  end
  local function restore_options()
    return maybe({ changed = flag(), check = flag(), max_cells = maybe(chaos:integer(1, 1e5)) })
  end
  local function dt()
    return chaos:chance(wildness) and chaos:magnitude(1e-7, 1) or 1 / 60
  end

  local none, box, point, at = of(), of(place, place, place, place), of(place, place), of(cell, cell)
  local Grid = tileweld.Grid
  -- stylua: ignore
  return {
    { tileweld, "tile", of(tile) },
    { tileweld, "terrain", of(a("world"), a("grid"), terrain_options), weight = 2, makes = "terrain" },
    { tileweld, "terrain", of(a("world"), small_grid, breaking_options), makes = "terrain" },
    { tileweld, "terrain", of(one_of(false), a("grid"), terrain_options), weight = 0.2, makes = "terrain" },
    { engine, "world", of(world_options), weight = 0.2, makes = "world" },

    { Grid, "new", of(count, count), makes = "grid" },
    { Grid, "from_text", of(text), weight = 3, makes = "grid" },
    { Grid, "from_rows", function() return { { of(tile, tile)(), of(tile, tile)() } } end, makes = "grid" },
    { Grid, "from_bytes", function() return { 2, 2, "#\0~-", { col = cell(), row = cell() } } end, makes = "grid" },
    { "grid", "get", at }, { "grid", "flip", at }, { "grid", "set", of(cell, cell, tile, flip) },
    { "grid", "find", of(tile) }, { "grid", "bounds", none }, { "grid", "to_text", none },
    { "grid", "groups", strategy("connected", "simple") },
    { "grid", "rectangles", strategy("horizontal", "greedy", "minimal") },
    { "grid", "chains", strategy() },
    { "grid", "path", of(cell, cell, cell, cell, function() return maybe({ only = tiles(), diagonal = flag() }) end) },

    { "world", "body", of(body_options), weight = 8, makes = "body" },
    { "world", "step", of(dt), weight = 25 },
    { "world", "on", of(one_of("begin", "end", "enter", "leave", "break"), one_of(handler)), makes = "remover" },
    { "world", "raycast", of(place, place, place, place, filter), weight = 3 },
    { "world", "raycast_all", of(place, place, place, place, filter) },
    { "world", "cast", of(area, push, push, filter), weight = 2 }, { "world", "overlap", of(area, filter) },
    { "world", "query", of(place, place, place, place, filter) },
    { "world", "bodies", none }, { "world", "gravity", none }, { "world", "meter", none },
    { "world", "is_destroyed", none }, { "world", "destroy", none, weight = 0.05 },

    { "body", "box", function()
      return shape({ width = size(), height = size(), x = maybe(offset()), y = maybe(offset()), angle = maybe(push()) })
    end, weight = 5, makes = "shape" },
    { "body", "circle", function()
      return shape({ radius = size() / 2, x = maybe(offset()), y = maybe(offset()) })
    end, weight = 5, makes = "shape" },
    { "body", "polygon", function() return shape({ points = ring(8) }) end, weight = 4, makes = "shape" },
    { "body", "chain", function() return shape({ points = ring(12), loop = flag() }) end, weight = 3, makes = "shape" },
    { "body", "position", none }, { "body", "set_position", point, weight = 4 },
    { "body", "angle", none }, { "body", "set_angle", of(push) },
    { "body", "velocity", none }, { "body", "set_velocity", of(push, push), weight = 2 },
    { "body", "angular_velocity", none }, { "body", "set_angular_velocity", of(push) },
    { "body", "apply_force", of(push, push, place, place) }, { "body", "apply_impulse", of(push, push, place, place) },
    { "body", "set_gravity_scale", of(offset) }, { "body", "mass", none }, { "body", "bounds", none },
    { "body", "is_awake", none }, { "body", "wake", none }, { "body", "drop_through", none },
    { "body", "is_destroyed", none }, { "body", "destroy", none },
    { "body", "capsule", function()
      return shape({ width = size(), height = size(), x = maybe(offset()), y = maybe(offset()), angle = maybe(push()) })
    end, weight = 3, makes = "shape" },
    { "body", "set_type", of(one_of("static", "kinematic", "dynamic", "dynamic")) },
    { "body", "set_enabled", of(one_of(true, true, false)) }, { "body", "set_bullet", of(one_of(true, false)) },
    { "body", "set_fixed_rotation", of(one_of(true, false)) }, { "body", "set_mass", of(strength) },
    { "body", "set_linear_damping", of(friction) }, { "body", "set_angular_damping", of(friction) },
    { "body", "apply_torque", of(push) }, { "body", "apply_angular_impulse", of(push) },
    { "body", "to_world", point }, { "body", "to_local", point }, { "body", "velocity_at", point },
    { "body", "type", none }, { "body", "enabled", none }, { "body", "bullet", none },
    { "body", "fixed_rotation", none }, { "body", "gravity_scale", none }, { "body", "linear_damping", none },
    { "body", "angular_damping", none }, { "body", "inertia", none }, { "body", "center_of_mass", none },
    { "body", "shapes", none }, { "body", "joints", none }, { "body", "contacts", none }, { "body", "love_body", none },

    { "body", "record", none }, { "body", "restore", of(record_of("body")), weight = 2 },
    { "world", "body", of(record_of("body")), makes = "body" }, { "shape", "in_category", of(one_of(1, 6, { 1, 2 })) },
    { "world", "terrains", none }, { "world", "changes", function() return { maybe(chaos:integer(0, 40)) } end },

    { "world", "set_gravity", function() return world_options().gravity end, weight = 0.3 },
    { "world", "joint", of(joint_options), weight = 10, makes = "joint" }, { "world", "joints", none },
    { "joint", "set_motor", of(push, strength) }, { "joint", "set_limits", of(offset, size) },
    { "joint", "set_spring", of(hertz, hertz) }, { "joint", "set_length", of(size) }, { "joint", "set_target", point },
    { "joint", "set_break_force", of(strength) },
    { "joint", "type", none }, { "joint", "anchors", none }, { "joint", "angle", none }, { "joint", "travel", none },
    { "joint", "force", none }, { "joint", "motor", none }, { "joint", "limits", none }, { "joint", "spring", none },
    { "joint", "length", none }, { "joint", "break_force", none }, { "joint", "is_destroyed", none },
    { "joint", "destroy", none }, { "joint", "record", none }, { "joint", "restore", of(joint_record), weight = 2 },
    { "world", "joint", function()
      return { { record = joint_record(), body = any("body"), other = maybe(any("body")) } }
    end, makes = "joint" },

    { "shape", "set_restitution", of(one_of(0, 0.5, 10)) }, { "shape", "set_density", of(friction) },
    { "shape", "set_category", of(bits) }, { "shape", "set_mask", of(bits) },
    { "shape", "set_one_way", of(one_of(true, false)) }, { "shape", "set_surface_speed", of(offset) },
    { "shape", "friction", none }, { "shape", "restitution", none }, { "shape", "density", none },
    { "shape", "category", none }, { "shape", "mask", none }, { "shape", "one_way", none },
    { "shape", "surface_speed", none }, { "shape", "is_sensor", none },
    { "shape", "senses", none, makes = "senses" }, { "senses", "update", of(size, size, offset) },
    { "shape", "set_friction", of(friction) }, { "shape", "is_destroyed", none }, { "shape", "destroy", none },

    { "terrain", "get", at }, { "terrain", "flip", at },
    { "terrain", "set", function() return { cell(), cell(), tile(), nil, flip() } end, weight = 4 },
    { "terrain", "fill", of(cell, cell, count, count, tile) },
    { "terrain", "stamp", function() return { cell(), cell(), any("grid"), { transparent = flag() } } end },
    { "terrain", "grid", none, makes = "grid" },
    { "terrain", "add_room", of(cell, cell, a("grid")), makes = "room" },
    { "terrain", "save", none }, { "terrain", "restore", of(saved, restore_options), weight = 2 },
    { "terrain", "visible", of(place, place, size, function() return maybe({ mask = bits() }) end) },
    { "terrain", "navigator", function()
      local costs = maybe({ ["~"] = chaos:chance(0.7) and number(0.1, 5, 0.1, 1e4), i = maybe(2) })
      return { { radius = maybe(size() / 4), mask = bits(), costs = costs, avoid = maybe({ any("body") }) } }
    end, weight = 2, makes = "navigator" },
    { "navigator", "path", of(near, near, near, near) }, { "navigator", "reachable", of(near, near, near, near) },
    { "navigator", "revision", none },
    { "navigator", "field", of(place, place, function() return { within = number(1, 12, 0.01, 100) } end),
      makes = "field" },
    { "field", "distance", point }, { "field", "direction", point },
    { "terrain", "rooms", none }, { "terrain", "streamed", none },
    { "terrain", "dig", of(place, place, one_of(0.3, 0.6, 1), function()
      return maybe({ only = tiles(), except = tiles() })
    end), weight = 2 },
    { "terrain", "reload", of(a("grid")) }, { "terrain", "chains", none },
    { "terrain", "remove_object", of(a("room")), raises = true }, -- these terrains are grids, which have no objects
    { "terrain", "remove_room", of(a("room")), weight = 2 },
    { "terrain", "fill_circle", of(place, place, one_of(0.3, 0.6, 1), tile) }, -- a cell may be 5 cm
    { "terrain", "fill_circle", of(one_of(1.5, 2.5), one_of(0.5, 1.5), one_of(0.1, 1), one_of(0)), weight = 2 },
    { "terrain", "detach", of(one_of(FAR, FAR + 2), one_of(FAR, FAR + 1)), makes = "terrain" },
    { "terrain", "body", none, makes = "body" }, { "terrain", "pieces", none }, { "terrain", "platforms", none },
    { "terrain", "on", of(one_of("change", "split"), one_of(handler)), weight = 0.3, makes = "remover" },
    { "terrain", "stream", of(boxes) }, { "terrain", "update", none }, { "terrain", "report", none },
    { "terrain", "raycast", of(place, place, place, place, function()
      return maybe({ mask = bits(), category = bits(), sensors = flag(), into = maybe({}) })
    end) },
    { "terrain", "contains", point }, { "terrain", "cells", box }, { "terrain", "bounds", none },
    { "terrain", "cell_at", point }, { "terrain", "position", at },
    { "terrain", "is_destroyed", none }, { "terrain", "from_map", point }, { "terrain", "tile_size", none },
    { "terrain", "push_out", of(a("body")) }, { "terrain", "drop_through", of(a("body")) },
    { "terrain", "locate", of(a("shape")), raises = true }, -- for a game's own love.physics World
    { "terrain", "destroy", none, weight = 0.2 },
  }
end
