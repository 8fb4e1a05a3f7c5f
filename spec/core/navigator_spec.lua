local maps = require("spec.support.maps")
local oracle = require("spec.support.disc_oracle")
local tileweld = require("tileweld")

local Grid = tileweld.Grid

local function level(text, options)
  return tileweld.terrain(false, Grid.from_text((text:gsub(" / ", "\n"))), options)
end

local function refuses(message, ...)
  local ok, problem = pcall(...)
  assert.is_false(ok)
  assert.matches(message, problem, 1, true)
end

local TWO_ROOMS = "######### / #...#...# / #.......# / #...#...# / #########"

describe("a navigator", function()
  it("goes straight where it can, and keeps the ends that it was given", function()
    local nav = level(TWO_ROOMS):navigator({ radius = 0.4 })
    assert.same({ points = { 1.7, 2.5, 7.1, 2.5 }, length = 7.1 - 1.7 }, nav:path(1.7, 2.5, 7.1, 2.5))
    assert.same({ points = { 2.1, 2.2 }, length = 0 }, nav:path(2.1, 2.2, 2.1, 2.2))
  end)

  it("fits a gap that is as wide as the disc, and no narrower one", function()
    for width = 1, 4 do
      local terrain = level("#")
      terrain:fill(0, 0, 30, 12, "#")
      terrain:fill(1, 1, 28, 10, ".")
      terrain:fill(14, 1 + width, 2, 11 - width, "#")
      assert.is_true(terrain:navigator({ radius = width / 2 }):reachable(6, 6, 24, 6))
      assert.same({ nil, "unreachable" }, { terrain:navigator({ radius = width / 2 + 0.01 }):path(6, 6, 24, 6) })
    end
  end)

  it("does not slip a point between cells that meet at a corner", function()
    assert.is_false(level("#### / #.## / ##.# / ####"):navigator():reachable(1.5, 1.5, 2.5, 2.5))
  end)

  it("moves an end to the nearest place within a cell where the disc fits", function()
    local nav = level(TWO_ROOMS):navigator({ radius = 0.4 })
    local function start(x, y)
      local points = assert(nav:path(x, y, 2.5, 2.5)).points
      return ("%.4f %.4f"):format(points[1], points[2])
    end
    assert.equal("1.4000 2.2000", start(1.39, 2.2))
    assert.equal("1.4000 1.4000", start(1.1, 1))
    assert.equal("1.4000 2.2000", start(0.6, 2.2))
    assert.equal("3.7600 2.3200", start(3.94, 2.08))
    assert.same({ nil, "blocked" }, { level("### / ### / ###"):navigator({ radius = 0.4 }):path(1.5, 1.5, 9, 9) })
  end)

  it("keeps a disc that leans on a thin wall on its own side", function()
    local tiles = { ["|"] = { polygon = { 0.3, 0, 0.35, 0, 0.35, 1, 0.3, 1 } } }
    local nav = level("##### / #.|.# / #####", { tiles = tiles }):navigator({ radius = 0.05 })
    assert.is_true(nav:reachable(2.29, 1.5, 1.5, 1.5))
    assert.is_false(nav:reachable(2.36, 1.5, 1.5, 1.5))
  end)

  it("follows edits, rooms and restores, where nothing is streamed in", function()
    local terrain = level(TWO_ROOMS, { stream = {} })
    local nav, saved = terrain:navigator({ radius = 0.4 }), terrain:save()
    local function is_open()
      assert.equal(nav:path(1.5, 1.5, 7.5, 1.5) ~= nil, nav:reachable(1.5, 1.5, 7.5, 1.5))
      return nav:reachable(1.5, 1.5, 7.5, 1.5)
    end
    assert.is_true(is_open())
    local revision = nav:revision()
    assert.equal(revision, nav:revision())
    terrain:set(4, 2, "#")
    assert.is_true(nav:revision() > revision)
    assert.is_false(is_open())
    assert(terrain:restore(saved))
    assert.is_true(is_open())
    local room = terrain:add_room(4, 2, Grid.from_text("#"))
    assert.is_false(is_open())
    terrain:remove_room(room)
    assert.is_true(is_open())
    for col = 100, 300 do
      terrain:set(col, 0, "#")
      terrain:set(4, 2, col < 200 and "." or "#")
    end
    assert.is_false(is_open())
  end)

  it("goes round the outside, and looks only where it searches", function()
    local terrain = level("### / #.# / ###")
    terrain:add_room(90000, 90000, Grid.from_text("#"))
    local nav = terrain:navigator({ radius = 0.4 })
    assert.is_true(nav:path(-1, 1.5, 4, 1.5).length < 8.2)
    assert.same({ nil, "unreachable" }, { nav:path(40, 40, 1.5, 1.5) })
    assert.equal(20000, nav:path(0, 9, 20000, 9).length)
    assert.equal(3, nav:field(10, 9, { within = 5 }):distance(13, 9))
    if os.getenv("TILEWELD_THOROUGH") then
      refuses("field: the search is past the limit of 16777216 cells", nav.field, nav, 10, 9)
    end
    assert.is_false(nav:reachable(40, 40, 1.5, 1.5))
  end)

  it("meets only its mask and category, and no sensors", function()
    local tiles = { g = { category = "gate", mask = "player" }, ["~"] = { sensor = true } }
    local terrain = level("###### / #.g~.# / ######", { tiles = tiles, categories = { "default", "gate", "player" } })
    local function passes(options)
      return terrain:navigator(options):reachable(1.5, 1.5, 4.5, 1.5)
    end
    assert.is_false(passes({ category = "player" }))
    assert.is_true(passes({ mask = { "default" } }))
    assert.is_true(passes({ category = "default" }))
  end)

  it("refuses bad arguments", function()
    local terrain = level(TWO_ROOMS)
    local nav = terrain:navigator()
    for message, options in pairs({
      ["radius: expected a number of at least 0, got -1"] = { radius = -1 },
      ["is past the limit of 16 cells"] = { radius = 16.5 },
      ['unknown option "size"'] = { size = 1 },
      ["costs: expected a table"] = { costs = 4 },
      ['costs["~"]: expected a factor from 0.1 to 10000, or false for never, got 0'] = { costs = { ["~"] = 0 } },
      ['costs["lava"]: expected an integer'] = { costs = { lava = false } },
      ["are the same tile"] = { costs = { ["~"] = 2, [126] = 3 } },
      ["which always costs 1"] = { costs = { ["."] = 2 } },
      ["avoid[1]: expected a body of this terrain's world"] = { avoid = { {} } },
    }) do
      refuses(message, terrain.navigator, terrain, options)
    end
    refuses("y2: expected a finite number, got NaN", nav.path, nav, 1, 1, 1, 0 / 0)
    refuses('x1: expected a finite number, got "1"', nav.reachable, nav, "1", 1, 1, 1)
    refuses("within: expected a number of at least 0", nav.field, nav, 1, 1, { within = -1 })
    refuses("call its methods with a colon", nav.path, 1, 1, 1, 1)
    refuses("call methods with a colon", nav:field(2, 2).distance, 1, 1)
    assert.same({ nil, "blocked" }, { nav:path(1e14, 0, 2, 2) })
    terrain:destroy()
    refuses("the terrain has been destroyed", nav.path, nav, 1, 1, 1, 1)
  end)
end)

describe("a navigator's costs", function()
  local POND = "######### / #.......# / #..~~~..# / #..~~~..# / #########"

  for name, tile in pairs({ ["a sensor"] = { sensor = true }, ["a tile without shapes"] = false }) do
    it("weigh " .. name, function()
      local terrain = level(POND, { tiles = { ["~"] = tile } })
      local function length(cost)
        return terrain:navigator({ radius = 0.3, costs = { ["~"] = cost } }):path(1.5, 3.5, 7.5, 3.5).length
      end
      assert.equal(6, length(1.2))
      assert.is_true(length(4) > 7 and length(false) > length(4))
      local field = terrain:navigator({ costs = { ["~"] = 0.5 } }):field(7.5, 3.5)
      assert.near(4.5, field:distance(1.5, 3.5), 1e-6)
      terrain:set(4, 1, "~")
      assert.is_false(terrain:navigator({ costs = { ["~"] = false } }):reachable(1.5, 3.5, 7.5, 3.5))
    end)
  end

  it("do not send a search far over the open ground around a map", function()
    local nav = level("~~~ / ~~~ / ~~~", { tiles = { ["~"] = false } }):navigator({ costs = { ["~"] = 10000 } })
    assert.equal(5, nav:path(-3.5, 1.5, 1.5, 1.5).length)
  end)

  it("name tiles by their kind, in rooms that come later too", function()
    local terrain = level(TWO_ROOMS, { tiles = { L = { sensor = true, properties = { kind = "lava" } } } })
    local nav = terrain:navigator({ costs = { lava = false } })
    assert.is_true(nav:reachable(1.5, 1.5, 7.5, 1.5))
    terrain:add_room(4, 2, Grid.from_text("L"))
    assert.is_false(nav:reachable(1.5, 1.5, 7.5, 1.5))
  end)

  it("give a field the least cost that brute force finds", function()
    local random, factors, size = oracle.random(8), { [0] = 1, [2] = 0.5, [3] = 3, [4] = 500 }, 24
    local grid = Grid.new(size, size)
    for col = 0, size - 1 do
      for row = 0, size - 1 do
        grid:set(
          col,
          row,
          (col % (size - 1) == 0 or row % (size - 1) == 0) and 1 or random(0, 2) == 0 and random(1, 4) or 0
        )
      end
    end
    grid:set(9, 9, 0)
    local costs = oracle.flood(9 * size + 9, function(node, visit)
      local x, y = node % size, math.floor(node / size)
      for i = 0, 8 do
        local dx, dy = i % 3 - 1, math.floor(i / 3) - 1
        local factor = factors[grid:get(x + dx, y + dy)]
        if factor and grid:get(x + dx, y) ~= 1 and grid:get(x, y + dy) ~= 1 then
          visit(node + dy * size + dx, (factor + factors[grid:get(x, y)]) / 2 * math.sqrt(dx * dx + dy * dy))
        end
      end
    end)
    local nav = tileweld
      .terrain(false, grid, { only = { 1 } })
      :navigator({ radius = 0.3, costs = { [2] = 0.5, [3] = 3, [4] = 500 } })
    local field, count = nav:field(9.5, 9.5), 0
    for node, cost in pairs(costs) do
      local x, y = node % size + 0.5, math.floor(node / size) + 0.5
      assert(field:distance(x, y) <= cost + 1e-6 and field:distance(x, y) >= cost * 0.85, node)
      local points, paid = nav:path(x, y, 9.5, 9.5).points, 0
      for i = 3, #points, 2 do
        local dx, dy = (points[i] - points[i - 2]) / 200, (points[i + 1] - points[i - 1]) / 200
        for step = 0.5, 200 do
          local tile = grid:get(math.floor(points[i - 2] + dx * step), math.floor(points[i - 1] + dy * step))
          paid = paid + math.min(factors[tile], 3) * math.sqrt(dx * dx + dy * dy)
        end
      end
      assert(paid <= cost * 1.03, node)
      count = count + 1
    end
    assert.is_true(count > 300)
  end)

  describe("on a map", function()
    local function map(floor, objects)
      local tileset =
        '<tileset firstgid="1" name="a" tilewidth="16" tileheight="16"><tile id="1" class="mud"/></tileset>'
      local walls = maps.layer("Collision", "1,1,1,1,1/1,0,0,0,1/1,1,1,1,1")
      local things = ('<objectgroup name="Collision objects">%s</objectgroup>'):format(objects or "")
      return maps.tiled(tileset .. maps.layer("Floor", floor) .. walls .. things, { width = 5, height = 3 })
    end
    local MUDDY = "0,0,0,0,0/0,0,2,0,0/0,0,0,0,0"

    it("name tiles by class, on a layer where nothing collides", function()
      local terrain =
        tileweld.terrain(false, map(MUDDY), { layers = { "Collision", "Floor" }, tiles = { mud = false } })
      assert.near(64, terrain:navigator({ costs = { mud = 3 } }):field(24, 24):distance(56, 24), 1e-6)
    end)

    it("follow a layer that has no shape at all", function()
      local terrain = tileweld.terrain(false, map(MUDDY), { layers = { "Collision" }, pick = function() end })
      local nav = terrain:navigator({ costs = { mud = false } })
      assert.is_false(nav:reachable(24, 24, 56, 24))
      terrain:set(2, 1, 0, "Floor")
      assert.is_true(nav:reachable(24, 24, 56, 24))
    end)

    it("are refused for tiles that the terrain leaves out", function()
      local terrain = tileweld.terrain(false, map(MUDDY), { layers = { "Collision" } })
      refuses(
        'are on layer "Floor", which is not part of this terrain',
        terrain.navigator,
        terrain,
        { costs = { mud = 3 } }
      )
    end)

    it("name objects", function()
      local pit = '<object id="1" name="pit" x="38" y="10" width="3" height="30"/>'
      local options = { layers = { "Collision", "Collision objects" }, tiles = { pit = { sensor = true } } }
      local terrain = tileweld.terrain(false, map(MUDDY, pit), options)
      assert.is_true(terrain:navigator():reachable(24, 24, 56, 24))
      assert.is_false(terrain:navigator({ costs = { pit = false } }):reachable(24, 24, 56, 24))
    end)
  end)
end)

describe("a field", function()
  it("stays as it was made, whatever becomes of its terrain", function()
    local terrain = level(TWO_ROOMS, { tile_size = 16, y_up = true })
    local nav = terrain:navigator({ radius = 9 })
    terrain:set(4, 1, ".")
    local field = nav:field(32, -32)
    terrain:set(4, 1, "#")
    assert.is_nil(nav:field(32, -32):distance(112, -32))
    terrain:destroy()
    collectgarbage()
    assert.near(80, field:distance(112, -32), 1)
    assert.near(-1, field:direction(112, -32), 0.1)
    assert.same({ 0, 1 }, { field:direction(32, -48) })
    assert.same({ 0, 0 }, { field:direction(32, -32) })
  end)

  it("reaches as far as it is asked to", function()
    local nav = level(TWO_ROOMS):navigator({ radius = 0.4 })
    local field = nav:field(1.5, 2.5, { within = 4 })
    assert.equal(4, field:distance(5.5, 2.5))
    assert.same({ n = 1 }, { n = select("#", field:direction(5.6, 2.5)), field:direction(5.6, 2.5) })
    assert.is_nil(field:distance(1e9, 0))
    assert.same({ nil, "blocked" }, { level("### / ### / ###"):navigator():field(1.5, 1.5) })
  end)
end)

describe("terrain:visible", function()
  local function area(points)
    local sum = 0
    for _, edge in ipairs(oracle.edges({ { points = points } })) do
      sum = sum + (edge[1] * edge[4] - edge[3] * edge[2]) / 2
    end
    return sum
  end

  it("is a room's own corners, or a circle in the open", function()
    local terrain = level("##### / #...# / #...# / #####")
    local points = terrain:visible(2.2, 1.7, 10)
    assert.equal(8, #points)
    assert.near(6, area(points), 1e-9)
    assert.near(math.pi * 9, area(terrain:visible(50, 50, 3)), 0.06)
  end)

  it("lets no light through a wall that the eye lies on, nor between cells that meet at a corner", function()
    local terrain = level("##### / #..## / #..## / ###.# / #####")
    for _, eye in ipairs({ { 1, 1.5 }, { 1, 1 }, { 3, 3 }, { 2, 2 }, { 2, 3 } }) do
      local seen = area(terrain:visible(eye[1], eye[2], 10))
      assert(math.abs(seen - 4) < 1e-4 or (eye[1] == 3 and math.abs(seen - 1) < 1e-4), eye[1] .. " " .. seen)
    end
  end)

  it("meets only its mask", function()
    local options = { tiles = { g = { category = "glass" } }, categories = { "default", "glass" } }
    local terrain = level("##### / #.g.# / #####", options)
    assert.near(1, area(terrain:visible(1.5, 1.5, 9)), 1e-9)
    assert.near(3, area(terrain:visible(1.5, 1.5, 9, { mask = "default" })), 1e-9)
  end)

  it("refuses bad arguments", function()
    local terrain = level("#")
    refuses("radius: expected a finite number, got nil", terrain.visible, terrain, 0, 0)
    refuses("is past the limit of 512 cells", terrain.visible, terrain, 0, 0, 513)
    refuses("x: expected a finite number", terrain.visible, terrain, {}, 0, 1)
    refuses('unknown option "into"', terrain.visible, terrain, 0, 0, 1, { into = {} })
  end)
end)
