local maps = require("spec.support.maps")
local tileweld = require("tileweld")

local function flag(name, value)
  return maps.properties(name, "bool", value == nil or value)
end

---A box that fills the cell at `col` of the top row.
local function box(col, attributes, inside)
  return ('<object id="%d" x="%d" width="16" height="16" %s>%s</object>'):format(
    col + 1,
    col * 16,
    attributes or "",
    inside or ""
  )
end

local function objects(name, ...)
  return ('<objectgroup name="%s">%s</objectgroup>'):format(name, table.concat({ ... }))
end

local function classes(...)
  local written = {}
  for index, class in ipairs({ ... }) do
    written[index] = ('<tile id="%d" type="%s"/>'):format(index - 1, class)
  end
  return maps.TILESET:gsub("/>", ">" .. table.concat(written) .. "</tileset>")
end

local function build(source, options)
  return tileweld.terrain(false, type(source) == "string" and maps.tiled(source) or source, options)
end

---The first four cells of the top row: "#" is solid, "-" stops only what comes from above, and "." is free.
local function row(terrain)
  local cells = {}
  for col = 0, 3 do
    local x = col * 16 + 8
    cells[col + 1] = terrain:raycast(x, 24, x, 8) and "#" or terrain:raycast(x, -8, x, 8) and "-" or "."
  end
  return table.concat(cells)
end

---The top row, and the warnings as one text.
local function outcome(source, options)
  local terrain = build(source, options)
  local cells, warnings = row(terrain), table.concat(terrain:report().warnings, "\n")
  return cells, warnings
end

local function quietly(expected, source, options)
  assert.same({ expected, "" }, { outcome(source, options) })
end

local function doubting(expected, warning, source, options)
  local cells, warnings = outcome(source, options)
  assert.equal(expected, cells)
  assert.matches(warning, warnings, 1, true)
  return warnings
end

local function pasted(source)
  return assert((loadstring or load)("return { " .. source .. " }"))()
end

local WALLS = maps.layer("Walls", "1,0,0,0")

describe("pick", function()
  it("takes a range of tiles where the rule finds nothing", function()
    quietly("#.#.", maps.layer("main", "1,60,59,0"), {
      pick = function(what)
        return what.tile <= 59
      end,
    })
  end)

  it("follows a game's own property, on tiles and on layers", function()
    quietly(".#..", maps.tileset({ "", flag("blocked") }) .. maps.layer("a", "1,2,1,0"), {
      pick = function(what)
        return what.properties.blocked
      end,
    })
    quietly(".#..", maps.layer("Ground", "1,0,0,0", flag("ghost")) .. maps.layer("b", "0,1,0,0"), {
      pick = function(what)
        return not what.layer_properties.ghost
      end,
    })
  end)

  it("takes objects by name, and passes over those with no area", function()
    quietly(
      "#...",
      objects("a", box(0, 'name="barrier"'), box(1, 'name="exit"'), box(2, 'name="barrier"', "<point/>")),
      {
        pick = function(what)
          return what.name == "barrier"
        end,
      }
    )
  end)

  it("gives a whole layer a material, and leaves the rest to the rule", function()
    quietly("#.-.", WALLS .. maps.layer("Sky", "0,1,0,0") .. maps.layer("Platforms", "0,0,1,0"), {
      pick = function(what)
        return what.layer == "Platforms" and { one_way = true } or nil
      end,
    })
  end)

  it("has the last word over the map and the other options", function()
    local body = maps.tileset({ "", flag("collidable", false) })
      .. maps.layer("Walls", "1,2,3,0")
      .. maps.layer("b", "0,0,0,4")
    local options = { layers = { "Walls" }, only = { 1, 2, 3 }, tiles = { [3] = false } }
    options.pick = function(what)
      return what.tile > 1
    end
    quietly(".###", body, options)
  end)

  it("keeps a tile's drawn shape, and what `tiles` says of it", function()
    local body = maps.tileset({ '<object y="8" width="16" height="8"/>' }) .. maps.layer("Background", "1")
    local terrain = build(body, {
      tiles = { [1] = { friction = 0.25, properties = { a = 1 } } },
      pick = function()
        return { properties = { b = 2 } }
      end,
    })
    local hit = assert(terrain:raycast(8, -8, 8, 24))
    assert.near(8, hit.y, 1e-3)
    assert.same({ 0.25, { a = 1, b = 2 } }, { hit.friction, hit.properties })
  end)

  it("is asked once for each kind of tile in each layer, and once for each object", function()
    local asked = {}
    local map = maps.tiled(
      classes("rock", "unused")
        .. maps.layer("a", "1,1,3,1")
        .. maps.layer("Walls", "1")
        .. objects("b", box(0, 'name="n" type="c"'))
    )
    build(map, {
      pick = function(what)
        assert.same({ {}, {} }, { what.properties, what.layer_properties })
        asked[#asked + 1] = table.concat({ what.layer, what.class, what.tile or what.name }, " ")
        assert.equal(not what.tile and map.objects[1] or nil, what.object)
      end,
    })
    assert.same({ "a rock 1", "a  3", "Walls rock 1", "b c n" }, asked)
  end)

  describe("on a tile that an edit first brings", function()
    local asked
    local options = {
      pick = function(what)
        asked[#asked + 1] = what.tile
        assert(what.tile ~= 13, "unlucky")
        return what.tile == 9 and { polygon = { -1, 0, 1, 0, 1, 1, -1, 1 } } or what.tile % 2 == 1
      end,
    }
    before_each(function()
      asked = {}
    end)

    it("is asked once, whatever the edit, and on any layer", function()
      local terrain = build(WALLS .. maps.layer("Sky", "2") .. maps.layer("Empty", "0"), options)
      terrain:set(0, 0, 4)
      terrain:fill(1, 0, 1, 1, 3, "Sky")
      terrain:stamp(2, 0, tileweld.Grid.from_rows({ { 4, 5 } }))
      assert.same({ ".#.#", { 1, 2, 4, 3, 5 } }, { row(terrain), asked })
      terrain:fill(0, 0, 4, 1, 0)
      terrain:set(3, 0, 9, "Empty")
      assert.equal(".###", row(terrain))
    end)

    it("decides for rooms too", function()
      local terrain = build(WALLS, options)
      terrain:set(0, 0, 6)
      terrain:add_room(0, 0, tileweld.Grid.from_rows({ { 0, 7, 8, 8 } }))
      assert.equal(".#..", row(terrain))
      terrain:set(1, 0, 6)
      terrain:set(3, 0, 9)
      assert.same({ "..##", { 1, 6, 7, 8, 9 } }, { row(terrain), asked })
    end)

    it("leaves the cell as it was if it raises", function()
      local terrain = build(WALLS, options)
      assert.error_matches(function()
        terrain:set(0, 0, 13)
      end, "unlucky")
      assert.equal(1, terrain:get(0, 0))
    end)
  end)

  it("works on a grid", function()
    quietly("#.#.", tileweld.Grid.from_text("a1z"), {
      tile_size = 16,
      pick = function(what)
        return what.tile >= tileweld.tile("a")
      end,
    })
  end)

  it("raises on a result that means nothing, naming the tile", function()
    for result, message in pairs({ yes = "expected true, false, nil or a table", [{ x = 0 }] = "unknown option" }) do
      assert.error_matches(function()
        build(WALLS, {
          pick = function()
            return result
          end,
        })
      end, 'pick\'s result for tile 1 of layer "Walls": ' .. message, 1, true)
    end
    assert.error_matches(function()
      build(WALLS, { pick = true })
    end, "pick: expected a function")
  end)

  it("warns if it chooses nothing", function()
    doubting("....", "pick: nothing collides", maps.layer("a", "1"), { pick = function() end })
  end)
end)

describe("`only` and `tiles`", function()
  local THINGS = objects("Things", box(0, 'type="wall"'), box(1, 'name="barrier"'), box(2, 'type="door"'))

  it("match an object's class or name", function()
    quietly("#...", THINGS, { layers = { "Things" }, only = { "wall" } })
    quietly(".#..", THINGS, { layers = { "Things" }, only = "barrier" })
    quietly("#-..", THINGS, { layers = { "Things" }, tiles = { barrier = { one_way = true }, door = false } })
  end)

  it("keep the objects when `only` lists tiles alone", function()
    quietly("####", THINGS .. maps.layer("a", "0,0,0,1"), { layers = { "Things", "a" }, only = { 1 } })
  end)

  it("are enough where the rule finds nothing, except on a background", function()
    quietly("#.#.", maps.layer("main", "1,9,2,0") .. maps.layer("Background", "0,0,0,1"), { only = { 1, 2 } })
    quietly(".#..", THINGS, { only = "barrier" })
    quietly("-...", classes("ledge") .. maps.layer("main", "1,2"), { tiles = { ledge = { one_way = true } } })
    assert.error_matches(function()
      build(maps.layer("main", "1"), { tiles = { [1] = false } })
    end, "nothing is solid")
  end)

  it("warn of a key that is only on a layer which does not collide", function()
    local body = classes("brick") .. maps.layer("Stuff", "1,2,0") .. maps.layer("Walls", "0,0,3")
    doubting("..#.", 'tiles: "brick" is on layer "Stuff"', body, { tiles = { brick = { friction = 0 } } })
    doubting("..#.", 'only: 2 is on layer "Stuff"', body, { only = { 2, 3 } })
    quietly("..#.", body, { tiles = { brick = false } })
  end)

  it("warn of a key that matches nothing, but not of a class or character that this level lacks", function()
    doubting("#...", "only: no layer holds the tile 7, 8", WALLS, { only = { 1, 7, 8 } })
    doubting("#...", "tiles: no layer holds the tile 7", WALLS, { tiles = { [7] = {} } })
    doubting("#...", 'tiles["ice"]: no colliding layer has', WALLS, { tiles = { ice = {} } })
    quietly("#...", classes("rock", "ice") .. WALLS, { tiles = { ice = {} } })
    quietly("#...", maps.load("a.txt", "#"), { tile_size = 16, tiles = { ["~"] = { sensor = true } } })
  end)
end)

describe("the rule", function()
  it("does not let a layer of points hide the ground", function()
    quietly("###.", maps.layer("Ground", "1,1,1") .. objects("Obstacle Spawns", box(0, "", "<point/>")))
  end)

  it("makes a layer or a class that is called one-way so", function()
    quietly("#.-.", WALLS .. maps.layer("OneWayPlatforms", "0,0,1"))
    quietly("#.-.", maps.layer("Collision", "1") .. maps.layer("one-way", "0,0,1"))
    quietly("-#..", classes("one_way") .. maps.layer("Ground", "1,2"))
    quietly("-#..", objects("Collision", box(0, 'type="OneWay"'), box(1)))
    quietly("..-.", maps.layer("OneWayPlatforms", "0,0,1"), { layers = { "OneWayPlatforms" } })
  end)

  it("does not see one-way in other words, or against a property", function()
    quietly("#...", WALLS .. objects("Things", box(1, 'type="OneWayDoor"')))
    quietly("#...", maps.layer("Stone Wayside Walls", "1"))
    quietly("#...", maps.layer("OneWayPlatforms", "1", flag("one_way", false)))
  end)

  it("takes a tile object whose drawn shape is marked", function()
    local tileset = maps.tileset({ box(0, "", flag("collidable")) })
    local tree = '<object gid="1" x="32" y="16" width="16" height="16"/>'
    quietly("#.#.", tileset .. maps.layer("Walls", "2") .. objects("Trees", tree))
    quietly("#...", tileset .. maps.layer("Walls", "2") .. objects("Background", tree))
  end)

  it("finds the solid tile under another in an LDtk cell", function()
    -- Long enough for the parser to pack, and with a fraction, which it leaves to Lua.
    for _, x in ipairs({ "16", "16.5" }) do
      local map = maps.load(
        "a.ldtk",
        ([[{"defs":{"tilesets":[{"uid":2,"enumTags":[{"enumValueId":"Solid","tileIds":[0]}]}]},
        "levels":[{"identifier":"A","pxWid":48,"pxHei":16,"layerInstances":[{"__identifier":"Tiles","__type":"Tiles",
        "__cWid":3,"__cHei":1,"__gridSize":16,"__tilesetDefUid":2,"gridTiles":[{"px":[0,0],"t":2},
        {"px":[16,0],"t":0,"f":1},{"px":[%s,0],"t":2},{"px":[16,0],"t":3},{"px":[32,0],"t":2}]}]}]}]]):format(x)
      )
      quietly(".#..", map)
      quietly("###.", map, { only = { 3 }, layers = { "Tiles" } })
      assert.same({ "1h", "3,4,3" }, { maps.rows(build(map):grid()):match(",(.*),"), maps.rows(map:grid()) })
    end
  end)
end)

describe("a warning", function()
  it("names a likely layer that is left out, with the option that takes it", function()
    local body = WALLS .. maps.layer("Obstacles", "0,0,1")
    local warning = doubting("..#.", 'layer "Walls": it is left out', body)
    quietly("#.#.", body, pasted(warning:match("layers = %b{}")))
    doubting("#...", 'layer "Pipes": it is left out', WALLS .. objects("Pipes", box(2)))
  end)

  it("changes one layer alone where naming the layers would make more of another one solid", function()
    local body = maps.tileset({ flag("collides") }) .. maps.layer("World", "1,2") .. maps.layer("Coins", "0,0,1")
    quietly("#...", body, pasted(doubting("#.#.", 'layer "Coins": it is solid', body):match("layers = %b{}")))
  end)

  it("is not given for art that the collision covers", function()
    quietly("##..", maps.layer("Walls", "1,1") .. maps.layer("Collision", "2,2"))
    quietly("##..", maps.layer("Ground", "1,1") .. objects("Collision", box(0), box(1)))
  end)

  it("names a game's own mark, with a hint that follows it", function()
    local body = maps.tileset({ "", flag("walkable", false) }) .. WALLS .. maps.layer("b", "0,1,2")
    local warning = doubting("#...", 'layer "b": it seems to mark', body)
    quietly("#.#.", body, pasted(warning:match("layers = %b{}")))
  end)

  it("names a floor that lies under the walls", function()
    local ring = "2,2,2,2,2,2,2,2/" .. ("2,0,0,0,0,0,0,2/"):rep(6) .. "2,2,2,2,2,2,2,2"
    local function warning(ground, walls)
      return select(2, maps.tiled(maps.layer("Ground", ground) .. maps.layer("Walls", walls)):solid())[1]
    end
    local full = ("1,1,1,1,1,1,1,1/"):rep(8):sub(1, -2)
    assert.matches('"Ground": .* looks like the floor .* layers = { "Walls" }', warning(full:gsub("1$", "0"), ring))
    local empty = ("/0,0,0,0,0,0,0,0"):rep(8)
    assert.matches("looks like the floor", warning(full .. empty, ring .. empty))
    assert.is_nil(warning(empty:sub(2) .. "/" .. full, ring .. empty))
  end)

  it("names a ladder, a coin or a spawn that is solid, until an option or a mark settles it", function()
    local body = classes("ladder", "coin_block") .. maps.layer("Ground", "1,2")
    local warning = doubting("##..", 'layer "Ground": "ladder" is solid', body)
    quietly(".#..", body, pasted(warning:match("tiles = %b{}")))
    doubting("#...", '"PlayerSpawn" is solid', objects("Collision", box(0, 'name="PlayerSpawn"')))
    quietly("#...", objects("Collision", box(0, 'name="coin"', flag("collidable"))))
    doubting("##..", 'layer "Coins": it is solid', maps.tileset({ "", box(0) }) .. WALLS .. maps.layer("Coins", "0,2"))
  end)

  it("names what seems meant to be one-way", function()
    local body = maps.tileset({ flag("one_way_platform") }) .. maps.layer("Ground", "1")
    local warning = doubting("#...", "tile 1 has the property one_way_platform", body)
    quietly("-...", body, pasted(warning:match("tiles = %b{}")))
    body = maps.layer("JumpThroughPlatforms", "1")
    quietly("-...", body, pasted(doubting("#...", "solid from every side", body):match("layers = %b{}")))
  end)

  it("says that a tile's unmarked shape is solid beside a marked one", function()
    local tileset = maps.tileset({ box(0, "", flag("collidable")) .. box(1) })
    doubting("##..", "only some of its shapes are marked", tileset .. maps.layer("Tiles", "1"))
  end)

  it("says that a CSV map makes many kinds of tile solid", function()
    local map = maps.load("a.csv", "1,2,3,4,5,6,7,8,9")
    doubting("####", "all 9 kinds of tile", map, { tile_size = 16 })
    quietly("#...", map, { tile_size = 16, only = { 1 } })
    quietly("####", maps.load("a.csv", "1,2,3,1"), { tile_size = 16 })
  end)

  it("says that a text map looks like something else, unless it is known to be text", function()
    for content, warning in pairs({
      ["2 2 2 2\n2 1 1 2\n2 2 12 2"] = "a grid of numbers",
      ["[1,2,3],\n[4,5,6]"] = "a grid of numbers",
      ["pico-8 cartridge\nversion 41\n__map__\n000001"] = "it holds words",
    }) do
      assert.matches(warning, maps.load("game.p8", content).warnings[1])
      assert.same({}, maps.load("game.p8", content, { format = "text" }).warnings)
    end
    assert.same({}, maps.load("a.txt", "############\n#shop  exit#\n#aaaa  abab\n############").warnings)
  end)
end)

describe("the error that nothing is solid", function()
  for expected, body in pairs({
    [".#.."] = maps.layer("Background", "1") .. maps.layer("a &quot;b\\", "0,1"),
    ["#..."] = maps.layer("a", "0,1") .. objects("b", box(0, 'name="blocker"'), box(2, 'name="portal"')),
    ["..#."] = maps.tileset({ "", maps.properties("isBlocked", "string", "true") }) .. maps.layer("a", "1,1,2"),
  }) do
    it("holds options that can be pasted: " .. expected, function()
      local _, message = maps.tiled(body):solid()
      quietly(expected, body, pasted(message:match("the option (.*), or in the editor")))
    end)
  end
end)

describe("a layer marked as a moving platform", function()
  local function platforms(map)
    local scene = require("tileweld.scene").of(map, require("tileweld.scene.options").check())
    local found = {}
    for index, platform in ipairs(scene.platforms) do
      found[index] = ("%s %s %s"):format(platform.layer, platform.type, maps.rows(platform.scene.sheets[1].grids[1]))
    end
    return found
  end

  it("is described apart from the static ground in Tiled", function()
    local raft = maps.layer("Raft", "2", maps.properties("moving_platform", "string", "dynamic"))
    local map = maps.tiled(WALLS .. maps.layer("Lift", "0,0,1", flag("moving_platform")) .. raft)
    assert.same({ "Lift kinematic 0,0,1", "Raft dynamic 2" }, platforms(map))
    assert.same({ 256, 0, 0, 16, 16 }, maps.extent(map))
  end)

  it("is marked by a tag in LDtk", function()
    local map = maps.load(
      "a.ldtk",
      [[{"defs":{"layers":[{"uid":1,"uiFilterTags":["other","moving_platform"]}]},"levels":[{"identifier":"A",
      "pxWid":1,"pxHei":1,"layerInstances":[{"__identifier":"Lift","__type":"IntGrid","layerDefUid":1,"__cWid":2,
      "__cHei":1,"__gridSize":16,"intGridCsv":[0,1]}]}]}]]
    )
    assert.same({ "Lift kinematic 0,1" }, platforms(map))
  end)
end)
