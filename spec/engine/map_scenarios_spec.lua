local engine = require("spec.support.engine")
local maps = require("spec.support.maps")
local tileweld = require("tileweld")

describe("a map's terrain on " .. engine.name, function()
  local SLAB = '<object x="0" y="10" width="16" height="6"/>'
  local world

  before_each(function()
    world = engine.world({ gravity = { 0, 480 }, meter = 16 })
  end)

  after_each(function()
    world:destroy()
  end)

  local function run(steps)
    for _ = 1, steps do
      world:step(1 / 60)
    end
  end

  local function crate(x, y)
    local body = world:body({ type = "dynamic", x = x, y = y, fixed_rotation = true })
    body:box({ width = 8, height = 8 })
    return body
  end

  local function bottom_of(body)
    return select(2, body:position()) + 4
  end

  local function ray(x1, y1, x2, y2)
    return world:raycast(x1, y1, x2, y2) or error("the ray hit nothing", 2)
  end

  it("lies under the picture of an infinite map with a chunk at (-16, -16) and a layer offset", function()
    local chunk = '<chunk x="-16" y="-16" width="16" height="16">0,1,1' .. (",0"):rep(253) .. "</chunk>"
    local layer = '<layer name="Ground" offsetx="5.5" offsety="-3"><data encoding="csv">' .. chunk .. "</data></layer>"
    local map = maps.tiled(maps.TILESET .. layer, { infinite = 1 })
    tileweld.terrain(world, map)
    local left, top = -240 + 5.5, -256 - 3
    assert.same({ left, top }, { map:tiles()[1].x, map:tiles()[1].y })
    local hit = ray(left + 8, -400, left + 8, 0)
    assert.same({ "Ground", -15, -16, 1 }, { hit.layer, hit.col, hit.row, hit.tile })
    assert.near(top, hit.y, 0.01)
    assert.near(top + 16, ray(left + 8, 0, left + 8, -400).y, 0.01)
    assert.near(left, ray(-400, top + 8, 0, top + 8).x, 0.01)
    assert.near(left + 32, ray(0, top + 8, -400, top + 8).x, 0.01)
    local body = crate(left + 16, top - 20)
    run(60)
    assert.near(top, bottom_of(body), 0.4)
  end)

  for _, name in ipairs({ "Ground", "Tile Layer 1" }) do
    it("uses a drawn shape with no custom property, and adds no square, on " .. name, function()
      local terrain = tileweld.terrain(world, maps.tiled(maps.tileset({ SLAB }) .. maps.layer(name, "1,1")))
      local body = crate(16, -20)
      run(60)
      assert.near(10, bottom_of(body), 0.4)
      assert.same({ false, true }, { terrain:contains(4, 5), (terrain:contains(4, 12)) })
    end)
  end

  it("gives a tile placed later the shape that its tileset has for it", function()
    local terrain = tileweld.terrain(world, maps.tiled(maps.tileset({ "", SLAB }) .. maps.layer("Ground", "1,0")))
    terrain:set(1, 0, 2)
    assert.near(10, ray(24, -20, 24, 30).y, 0.01)
  end)

  it("has the friction and restitution set in the editor", function()
    local ice, rubber = maps.properties("friction", "float", 0), maps.properties("Restitution", "string", "0.9")
    local floors = maps.layer("Ground", "1,1,1,1,0,2,2,2,2,0,3", maps.properties("friction", "float", 1))
    tileweld.terrain(world, maps.tiled(maps.tileset({ "", ice, rubber }) .. floors))
    local on_rock, on_ice, bouncer = crate(8, -4.2), crate(88, -4.2), crate(168, -40)
    on_rock:set_velocity(40, 0)
    on_ice:set_velocity(40, 0)
    run(30)
    assert.near(0, (on_rock:velocity()), 0.1)
    assert.near(40, (on_ice:velocity()), 0.1)
    assert.is_true(select(2, bouncer:velocity()) < -50)
    assert.same({ friction = 0 }, ray(84, -2, 84, 8).properties)
  end)

  local ONE_WAY = maps.properties("one_way", "bool", true)
  for name, body in pairs({
    tile = maps.tileset({ ONE_WAY }) .. maps.layer("a", "1"),
    layer = maps.layer("a", "1", maps.properties("oneWay", "bool", true)),
    shape = maps.tileset({ '<object width="16" height="4">' .. ONE_WAY .. "</object>" }) .. maps.layer("a", "1"),
    polyline = '<objectgroup><object x="16">' .. ONE_WAY .. '<polyline points="0,0 -16,0"/></object></objectgroup>',
  }) do
    it("lets a body jump through a " .. name .. " marked one-way, and land on it", function()
      tileweld.terrain(world, maps.tiled(body))
      local jumper = crate(8, 30)
      jumper:set_velocity(0, -240)
      run(90)
      assert.near(0, bottom_of(jumper), 0.4)
    end)
  end

  it("reports a sensor and a solid object as the objects that they are", function()
    local pool = '<object name="pool" width="32" height="16">' .. maps.properties("sensor", "bool", true) .. "</object>"
    local bed = '<object name="bed" y="48" width="32" height="8"/>'
    tileweld.terrain(world, maps.tiled('<objectgroup name="Collision">' .. pool .. bed .. "</objectgroup>"))
    local events = {}
    for _, event in ipairs({ "enter", "leave", "begin" }) do
      world:on(event, function(contact)
        events[#events + 1] = event .. " " .. contact.object.name
      end)
    end
    crate(16, -10)
    run(60)
    assert.same({ "enter pool", "leave pool", "begin bed" }, events)
  end)

  it("holds a body on a polyline", function()
    local line = '<object><polyline points="0,20 40,20 40,0"/></object>'
    tileweld.terrain(world, maps.tiled('<objectgroup name="Collision">' .. line .. "</objectgroup>"))
    local body = crate(16, 0)
    run(60)
    assert.near(20, bottom_of(body), 0.4)
  end)

  ---Drives a box along a flat floor, and says whether it kept its speed and its height.
  local function crosses(from, to, floor, size, speed)
    local direction = to > from and 1 or -1
    local body = world:body({ type = "dynamic", x = from, y = floor - size * 0.52, fixed_rotation = true })
    body:box({ width = size, height = size, friction = 0 })
    run(30)
    local smooth = true
    while smooth and (to - body:position()) * direction > speed / 60 do
      body:set_velocity(speed * direction, select(2, body:velocity()))
      run(1)
      local vx, vy = body:velocity()
      smooth = vx * direction > speed * 0.99 and math.abs(vy) < speed * 0.01
    end
    body:destroy()
    return smooth
  end

  it("has no seam between the maps of a world", function()
    local files = { ["a.tmx"] = maps.tmx(maps.layer("Walls", "0,0,0/1,1,1")) }
    files["a.world"] = '{"maps":[{"fileName":"a.tmx","x":-48},{"fileName":"a.tmx"},{"fileName":"a.tmx","x":48}]}'
    local terrain = tileweld.terrain(world, assert(maps.try(files, "a.world")))
    assert.equal(1, (terrain:get(-3, 1)))
    for _, speed in ipairs({ 11.3, 37.7, 83.1 }) do
      assert.is_true(crosses(-40, 88, 16, 12, speed))
    end
    assert.is_nil(world:raycast(-40, 24, 88, 24))
  end)

  it("welds a step that a hand left between two shapes, which stops a box without the weld", function()
    local tileset =
      maps.tileset({ '<object y="0.45" width="15.8" height="15.55"/>', '<object width="16" height="16"/>' })
    local map = maps.tiled(tileset .. maps.layer("Ground", "1,1,2,2,1,2,2"))
    local exact = tileweld.terrain(world, map, { weld = 0 })
    assert.is_false(crosses(8, 104, 0, 12, 37.7))
    exact:destroy()
    tileweld.terrain(world, map)
    assert.is_true(crosses(8, 104, 0, 12, 37.7))
  end)

  if not maps.folder then
    pending("real maps need TILEWELD_DATA")
    return
  end

  for _, row in ipairs(maps.answers("maps.tsv")) do
    it("builds and steps for " .. row.file, function()
      local map = assert(tileweld.load(maps.folder .. row.file))
      local options = not map:solid() and { solid = "cells" } or nil
      local terrain = tileweld.terrain(world, map, options)
      local _, _, box = maps.measure(map:chains(options))
      local body = crate((box[1] + box[3]) / 2, box[2] - 10)
      run(30)
      assert.is_true(terrain:report().segments > 0)
      assert.is_true(bottom_of(body) > box[2] - 1)
    end)
  end

  it("carries a box over each flat floor of demo.tmx, both ways", function()
    world:destroy()
    world = engine.world({ gravity = { 0, 3840 }, meter = 128 })
    local map = assert(tileweld.load(maps.folder .. "bevy_ecs_tiled/assets/demo_platformer/demo.tmx"))
    tileweld.terrain(world, map, { layers = { "Terrain" } })
    -- The first column, the one after the last, and the row. The last floor starts at the crest of the slope.
    for _, floor in ipairs({ { -9, 9, 8 }, { -7, -3, 4 }, { -2, 1, 6 }, { 12, 13, 5 } }) do
      local left, right, top = floor[1] * 128 + 24, floor[2] * 128 - 24, floor[3] * 128
      for _, speed in ipairs({ 173.3, 419.7, 911.9 }) do
        assert.is_true(crosses(left, right, top, 40, speed))
        assert.is_true(crosses(right, left, top, 40, speed))
      end
    end
  end)
end)
