local levels = require("spec.support.levels")
local maps = require("spec.support.maps")
local scene = require("spec.support.scene")
local tileweld = require("tileweld")

local BEDROCK = '<tileset firstgid="1" name="t" tilewidth="16" tileheight="16"><tile id="1" class="bedrock"/></tileset>'

local function listed(dug)
  local list = {}
  for i, place in ipairs(dug) do
    list[i] = ("%s %d,%d=%d"):format(place.layer, place.col, place.row, place.tile)
  end
  return list
end

describe("terrain:dig", function()
  after_each(scene.clear)

  it("empties the cells that fill_circle would, on every orientation", function()
    for _, shape in ipairs({
      { orientation = "orthogonal" },
      { orientation = "isometric" },
      { orientation = "hexagonal", staggeraxis = "y", staggerindex = "even", hexsidelength = 8 },
    }) do
      local map, options =
        maps.tiled(maps.TILESET .. maps.layer("Collision", "1,1,1/1,1,1"), shape), { tile_size = 0.1 }
      options.y_up, options.origin = true, { 1, 1 }
      local dug, filled = tileweld.terrain(false, map, options), tileweld.terrain(false, map, options)
      for _, radius in ipairs({ 0, 0.2, 0.37 }) do
        dug:fill(-9, -9, 18, 18, 1)
        filled:fill(-9, -9, 18, 18, 1)
        local x, y = dug:position(1, 1)
        filled:fill_circle(x, y, radius, 0)
        assert.equal(18 * 18 - #dug:dig(x, y, radius), #filled:grid():find(1))
        assert.same(levels.cells(filled), levels.cells(dug))
      end
    end
  end)

  it("takes what is solid wherever its shape lies, and leaves sensors, one-way tiles and decoration", function()
    local tiles = { ["~"] = { sensor = true }, ["-"] = { one_way = true }, f = false }
    tiles._ = { polygon = { 0, 0.9, 1, 0.9, 1, 1, 0, 1 }, properties = { thin = true } }
    local terrain = scene.terrain(scene.world(), "_~-f#", { tiles = tiles })
    assert.is_true(terrain:dig(0.5, 0.5, 0.1)[1].properties.thin)
    assert.same({ "tiles 4,0=35" }, listed(terrain:dig(2, 0, 1e9)))
    assert.same({ {}, ".~-f." }, { terrain:dig(2, 0, 9), terrain:grid():to_text() })
  end)

  it("goes through layers, platforms and turned pieces, or through one layer", function()
    local map = levels.map({ { "Ground", "11.4" }, { "Ice", ".2.." }, { "Lift", "..3.", moving = true } })
    local terrain = tileweld.terrain(scene.world({}), map)
    local piece = terrain:detach(3, 0, "Ground")
    piece:body():set_angle(math.pi / 2)
    piece:body():set_position(1.5, -3)
    assert.same({ "Lift 2,0=3" }, listed(terrain:dig(2, 0.5, 9, { layer = "Lift" })))
    local dug = terrain:dig(1.25, 0.5, 0.3)
    assert.same({ "Ground 1,0=1", "Ice 1,0=2", "Ground 3,0=4" }, listed(dug))
    assert.is_true(dug[1].terrain == terrain and dug[3].terrain == piece)
  end)

  it("keeps to `only` and `except`, also under a room", function()
    local map = maps.tiled(BEDROCK .. maps.layer("Collision", "1,2,3/0,2,0"))
    local terrain = tileweld.terrain(false, map, { tile_size = 1 })
    terrain:add_room(1, 1, tileweld.Grid.from_text("##"))
    assert.same({ "Collision 2,0=3" }, listed(terrain:dig(1, 1, 9, { only = 3 })))
    assert.same({ "Collision 0,0=1", "Collision 2,1=35" }, listed(terrain:dig(1, 1, 9, { except = { "bedrock" } })))
    assert.same({ "Collision 1,0=2", "Collision 1,1=35" }, listed(terrain:dig(1, 1, 9)))
    assert.same({ "tiles 1,0=35" }, listed(scene.terrain(scene.world(), "B#"):dig(1, 0, 9, { except = "B" })))
  end)

  it("sets off a collapse and tells the handlers, as any edit", function()
    local world, heard = scene.world({}), 0
    local cave = scene.terrain(world, "B##", { collapse = { anchors = "B" } })
    cave:on("change", function(changes)
      heard = heard + #changes
    end)
    cave:dig(1.5, 0.5, 0.4)
    scene.run(world, 1)
    assert.same({ 1, 2 }, { #cave:pieces(), heard })
  end)

  it("finds nothing in a terrain of objects, and says when its options cannot be meant", function()
    assert.same({}, tileweld.terrain(false, levels.map({ { "Walls", objects = { { 1, 0, 0, 2, 2 } } } })):dig(1, 1, 5))
    local terrain = tileweld.terrain(false, maps.tiled(BEDROCK .. maps.layer("Collision", "1,2,3/0,2,0")))
    for message, arguments in pairs({
      ["radius: expected a number from 0"] = { -1 },
      ['layer: expected one of "Collision"'] = { 99, { layer = "Ground" } },
      ["except: this map's tiles are not characters"] = { 99, { except = "#" } },
      ["only: expected a tile or a list of tiles"] = { 99, { only = { bedrock = true } } },
      ["unknown option"] = { 99, { layers = {} } },
    }) do
      assert.error_matches(function()
        terrain:dig(0, 0, arguments[1], arguments[2])
      end, message)
    end
    assert.same({ 1, {} }, { terrain:get(0, 0), terrain:dig(0, 0, 99, { only = "bedrok" }) })
    assert.matches('only: .* "bedrok"', table.concat(terrain:report().warnings))
  end)
end)
