-- The view against pixels that the specs work out themselves.
local window = require("spec.support.window")

if not window.enter("spec/love/view_spec.lua", it, pending) then
  return
end

local art = require("spec.support.art")
local backend = require("tileweld.love")
local maps = require("spec.support.maps")
local tileweld = require("tileweld")

local BLACK, SHEET = "000000", art.sheet(8, 8)

local function tiled(body, attributes, files)
  attributes, files = attributes or {}, files or {}
  attributes.tilewidth, attributes.tileheight, files["t.png"] = 8, 8, files["t.png"] or SHEET
  files["a.tmx"] = maps.tmx(body:find("<tileset") and body or art.tileset("t.png", 8, 8) .. body, attributes)
  return art.load(files, "a.tmx")
end

local function ldtk(levels, definitions, options, tileset)
  return art.load({ ["a.ldtk"] = art.project(levels, definitions, tileset), ["t.png"] = SHEET }, "a.ldtk", options)
end

local TILE_OF = { [BLACK] = "." }
for id = 0, 15 do
  TILE_OF[art.color(id, 0, 0)] = ("%x"):format(id)
  TILE_OF[art.color(id, 7, 0)] = ("%x"):format(id) .. "h"
end

---The id of the tile that shows at the top left of each cell, as in "0.a/1h..".
local function seen(view, col, row, cols, rows, options)
  local pixels, lines = window.shot(view, col * 8, row * 8, cols * 8, rows * 8, options), {}
  for y = 0, rows - 1 do
    lines[y + 1] = ""
    for x = 0, cols - 1 do
      lines[y + 1] = lines[y + 1] .. (TILE_OF[window.color(pixels, x * 8, y * 8)] or "?")
    end
  end
  return table.concat(lines, "/")
end

local function assert_same_pixels(a, b)
  local count, first = window.differences(a, b)
  assert(count == 0, first)
end

local world

local function with_terrain(map, options, view_options)
  options, view_options = options or {}, view_options or {}
  view_options.terrain = tileweld.terrain(world, map, options)
  return backend.view(map, view_options), view_options.terrain
end

---How many sprites a function puts into batches.
local function sprites_added(action)
  local methods, count = getmetatable(love.graphics.newSpriteBatch(love.graphics.newCanvas(1, 1))), 0
  local add = methods.add
  methods.add = function(...)
    count = count + 1
    return add(...)
  end
  local ok, message = pcall(action)
  methods.add = add
  assert(ok, message)
  return count
end

describe("the view", function()
  before_each(function()
    world = backend.world({ meter = 8 })
  end)

  after_each(function()
    world:destroy()
  end)

  describe("of a Tiled map", function()
    it("moves layers with parallax, from the centre of the screen", function()
      local layer = maps.layer("a", "2", nil, 'parallaxx="0.5" parallaxy="0"')
      local view = backend.view(tiled('<group parallaxx="0.5">' .. layer .. "</group>", { parallaxoriginx = 16 }))
      -- The centre is at 48, 116: 32 right of the origin, of which the layer follows three quarters.
      assert.equal(art.color(1, 0, 0), window.color(window.shot(view, 16, 100, 64, 32), 24 - 16, 16))
    end)

    it("draws what later versions of Tiled have added", function()
      local tileset = [[<tileset firstgid="1" name="c" tilewidth="16" tileheight="8" tilerendersize="grid"
        fillmode="preserve-aspect-fit">
        <tile id="0" x="8" y="8" width="4" height="2"><image source="t.png"/></tile></tileset>]]
      local object = '<objectgroup><object gid="1" x="16" y="2" opacity="0.5"/></objectgroup>'
      local map = tiled(tileset .. maps.layer("a", "0/1") .. object, { orientation = "oblique", skewx = 0 })
      local pixels = window.shot(backend.view(map), 0, 0, 24, 16)
      local column = { window.color(pixels, 7, 9), window.color(pixels, 7, 10), window.color(pixels, 7, 13) }
      assert.same({ BLACK, art.color(5, 3, 0), art.color(5, 3, 1) }, column)
      assert.near(art.pixel(5, 0, 0) / 2, pixels:getPixel(16, 0) * 255, 1)
      local skewed = backend.view(tiled(maps.layer("a", "1/2"), { orientation = "oblique", skewx = 8 }))
      assert.equal(".0./..1", seen(skewed, 0, 0, 3, 2))
    end)

    it("animates on time, and only what is animated", function()
      local frames = [[<tile id="0"><animation>
        <frame tileid="4" duration="100"/><frame tileid="5" duration="200"/></animation></tile>]]
      local view, shown = backend.view(tiled(art.tileset("t.png", 8, 8, frames) .. maps.layer("a", "1,2"))), {}
      for _ = 1, 5 do
        shown[#shown + 1] = seen(view, 0, 0, 2, 1)
        for _ = 1, 6 do
          view:update(1 / 60)
        end
      end
      assert.same({ "41", "51", "51", "41", "51" }, shown)
    end)

    it("draws the layers and groups that are named, in the map's order", function()
      local group = maps.layer("b", "0,2,2,0") .. maps.layer("c", "0,0,0,3", nil, 'visible="0"')
      local view = backend.view(tiled(maps.layer("a", "1,1,0,0") .. '<group name="g">' .. group .. "</group>"))
      for expected, layers in pairs({
        ["00.."] = { "a" },
        [".11."] = { "g" },
        ["0112"] = { "g/c", "b", "a" },
        ["...."] = {},
      }) do
        assert.equal(expected, seen(view, 0, 0, 4, 1, { layers = layers }))
      end
      assert.equal("011.", seen(view, 0, 0, 4, 1))
    end)

    it("shows art that does not collide", function()
      local view, terrain = with_terrain(tiled(maps.layer("Back", "1,0,0") .. maps.layer("Ground", "0,2,2")))
      assert.equal("011.", seen(view, 0, 0, 4, 1))
      view:set(3, 0, 5, "Back", "h")
      view:set(0, 0, 0, "Back")
      view:set(1, 0, 7, "Ground")
      view:set(2, 0, 0, "Ground")
      assert.equal(".6.4h", seen(view, 0, 0, 4, 1))
      assert.same({ true, false }, { terrain:contains(20, 4), terrain:contains(28, 4) })
      terrain:set(1, 0, 3)
      assert.equal(".2.4h", seen(view, 0, 0, 4, 1))
    end)
  end)

  describe("of a terrain", function()
    local function ground(rows, more)
      return tiled(maps.layer("Ground", rows) .. (more or ""))
    end

    it("shows each kind of edit at once, inside the map and far outside", function()
      local view, terrain = with_terrain(ground("1,1,1/1,1,1"))
      assert.equal("000/000", seen(view, 0, 0, 3, 2))
      terrain:set(1, 0, 0)
      terrain:fill(0, 1, 2, 1, 3, nil, "h")
      assert.equal("0.0/2h2h0", seen(view, 0, 0, 3, 2))
      terrain:stamp(-1001, 500, tileweld.Grid.from_rows({ { 4, 0, 5 } }))
      assert.equal("3.4", seen(view, -1001, 500, 3, 1))
    end)

    it("shows rooms come and go, a map's with its own sheet and its other layers", function()
      local view, terrain = with_terrain(ground("1,0,0,0,0"))
      local shifted = art.tileset("t.png", 8, 8):gsub('firstgid="1"', 'firstgid="11"')
      local map = terrain:add_room(2, 0, tiled(shifted .. maps.layer("Ground", "12,0") .. maps.layer("Decor", "0,13")))
      local grid = terrain:add_room(4, 0, tileweld.Grid.from_rows({ { 8 } }))
      assert.equal("0.127", seen(view, 0, 0, 5, 1))
      terrain:set(2, 0, 15)
      terrain:remove_room(grid)
      assert.equal("0.42.", seen(view, 0, 0, 5, 1))
      terrain:remove_room(map)
      assert.equal("0....", seen(view, 0, 0, 5, 1))
    end)

    it("shows a restore, a reload and a removed object", function()
      local wall = '<objectgroup name="Solid ground"><object id="1" gid="6" x="24" y="8"/></objectgroup>'
      local map = ground("1,1,1,0", wall)
      local view, terrain = with_terrain(map, { layers = { "Ground", "Solid ground" } })
      local saved = terrain:save()
      terrain:set(0, 0, 0)
      terrain:remove_object(map.objects[1])
      assert.equal(".00.", seen(view, 0, 0, 4, 1))
      assert(terrain:restore(saved))
      assert.equal("0005", seen(view, 0, 0, 4, 1))
      terrain:set(2, 0, 3)
      terrain:reload(ground("2,0,1,0", wall .. maps.layer("New", "0,9,0,0")))
      assert.equal("1825", seen(view, 0, 0, 4, 1))
    end)

    it("lies where the terrain does, in the map's pixels", function()
      local view, terrain = with_terrain(ground("1,2"), { tile_size = 2, origin = { 2, -4 }, y_up = true })
      assert.equal(".../.../.01", seen(view, 0, 0, 3, 3))
      terrain:destroy()
      assert.equal(".../.../...", seen(view, 0, 0, 3, 3))
    end)
  end)

  describe("of tile bodies", function()
    local function ground(rows, more)
      return tiled(maps.layer("Ground", rows) .. (more or ""))
    end

    it("follows the body with all the map's layers, whichever way y points", function()
      for _, up in ipairs({ 1, -1 }) do
        local map = ground("1,2", maps.layer("Paint", "0,0,3"))
        local view, ship = with_terrain(map, { type = "kinematic", tile_size = 2, y_up = up < 0 })
        ship:body():set_position(4, 2 * up)
        ship:body():set_angle(math.pi / 2 * up)
        local pixels = window.shot(view, 0, 0, 32, 32)
        for id = 0, 2 do -- A quarter turn clockwise takes each tile's top left pixel to its top right.
          assert.equal(art.color(id, 0, 0), window.color(pixels, 15, 8 + id * 8))
        end
      end
    end)

    it("draws pieces where they are and in their layer, and no longer those that are gone", function()
      local map = ground("1,0,2,0,3", maps.layer("Front", "0,0,0,0,0/0,0,0,0,9"))
      local view, terrain = with_terrain(map)
      local saved, first, second = terrain:save(), terrain:detach(2, 0), terrain:detach(4, 0)
      assert.equal("0.1.2/....8", seen(view, 0, 0, 5, 2))
      first:body():set_position(-8, 8)
      second:body():set_position(0, 8)
      first:set(3, 0, 6)
      assert.equal("0..../.15.8", seen(view, 0, 0, 5, 2))
      assert.equal("...../.15..", seen(backend.view(map, { terrain = first }), 0, 0, 5, 2))
      local later = terrain:save()
      first:destroy()
      assert.equal("0..../....8", seen(view, 0, 0, 5, 2))
      assert(terrain:restore(saved))
      assert.equal("0.1.2/....8", seen(view, 0, 0, 5, 2))
      assert(terrain:restore(later))
      terrain:destroy()
      assert.equal("...../.15.2", seen(view, 0, 0, 5, 2))
    end)

    it("follows one in a game's own World, until the game destroys its Body", function()
      local physics, map = love.physics.newWorld(), ground("1,2")
      local ship = tileweld.terrain(physics, map, { type = "dynamic" })
      local view = backend.view(map, { terrain = ship })
      ship:body():setPosition(8, 0)
      assert.equal(".01", seen(view, 0, 0, 3, 1))
      ship:body():destroy()
      assert.equal("...", seen(view, 0, 0, 3, 1))
      physics:destroy()
    end)

    it("draws a moving platform once, after a reload too, and not at all when it is gone", function()
      local lift = maps.layer("Lift", "0,2,0", maps.properties("moving_platform", "bool", true))
      local view, terrain = with_terrain(ground("1,0,0", lift))
      terrain:platforms("Lift"):body():set_position(8, 0)
      assert.equal("0.1", seen(view, 0, 0, 3, 1))
      terrain:reload(ground("4,0,0", lift))
      assert.equal("3.1", seen(view, 0, 0, 3, 1))
      terrain:platforms("Lift"):destroy()
      assert.equal("3..", seen(view, 0, 0, 3, 1))
    end)

    it("gives a piece of an LDtk level its own edges, and leaves the background behind", function()
      local walls = art.layer("Walls", "IntGrid", "000/000/000")
      local back = art.layer("Back", "AutoLayer", "000/000/000", { layerDefUid = 2 })
      local definitions =
        { { rules = { art.rule(1, ".x./.#./...", 1, { outOfBoundsValue = 1 }), art.rule(2, "#", 3) } } }
      definitions[2] = { autoSourceLayerDefUid = 1, rules = { art.rule(4, ".../.x./...", 9) } }
      local view, terrain = with_terrain(ldtk({ art.level("A", { walls, back }) }, definitions))
      terrain:fill(0, 0, 1, 2, 1)
      assert.equal("39.../39...", seen(view, 0, 0, 5, 2))
      terrain:detach(0, 0):body():set_position(32, 0)
      assert.equal("....1/....3", seen(view, 0, 0, 5, 2))
    end)
  end)

  describe("of an LDtk level", function()
    it("draws stacked tiles with their flips, offsets and alpha, and cuts them at the level's edge", function()
      local tiles = { { px = { 0, 0 }, t = 1 }, { px = { 0, 0 }, t = 2, f = 1 }, { px = { 12, 0 }, t = 3, f = 1 } }
      tiles[4] = { px = { 8, 8 }, t = 4, a = 0.5 }
      local layer = art.layer("Art", "AutoLayer", "00/00", { autoLayerTiles = tiles, __opacity = 1 })
      local pixels = window.shot(backend.view(ldtk({ art.level("A", { layer }) }, { {} })), 0, 0, 24, 16)
      for x, expected in pairs({ [0] = art.color(2, 7, 0), [11] = BLACK, [15] = art.color(3, 4, 0), [16] = BLACK }) do
        assert.equal(expected, window.color(pixels, x, 0))
      end
      assert.near(art.pixel(4, 0, 0) / 2, pixels:getPixel(8, 8) * 255, 1)
    end)

    it("draws its image, cropped and scaled or repeated, and plain values as colours", function()
      local function shot(place, mode)
        local layer = art.layer("Walls", "IntGrid", "0001", { __tilesetDefUid = 0 })
        local level = art.level("A", { layer }, { bgRelPath = "t.png", __bgPos = place, bgPos = mode, worldX = 8 })
        local map = ldtk({ level }, { { intGridValues = { { value = 1, color = "#FF8000" } } } })
        return window.shot(backend.view(map), 8, 0, 40, 8)
      end
      local pixels = shot({ topLeftPx = { 4, 0 }, scale = { 2, 2 }, cropRect = { 8, 0, 4, 4 } }, "Contain")
      for x, expected in pairs({ [3] = BLACK, [11] = art.color(1, 3, 0), [12] = BLACK, [24] = "ff8000" }) do
        assert.equal(expected, window.color(pixels, x, 0))
      end
      pixels = shot({ topLeftPx = { 16, 0 }, scale = { 1, 1 }, cropRect = { 0, 0, 32, 8 } }, "Repeat")
      assert.same({ art.color(2, 0, 0), BLACK }, { window.color(pixels, 0, 0), window.color(pixels, 32, 0) })
    end)

    it("moves and scales a layer with parallax", function()
      local layer = art.layer("Art", "Tiles", "0000", { gridTiles = { { px = { 16, 0 }, t = 1 } } })
      local view = backend.view(ldtk({ art.level("A", { layer }) }, { { parallaxFactorX = 0.5 } }))
      local pixels = window.shot(view, 0, 0, 40, 8) -- half the size, and half of the 20 px to the centre
      assert.same(
        { true, false },
        { window.color(pixels, 8 + 10, 0) ~= BLACK, window.color(pixels, 12 + 10, 0) ~= BLACK }
      )
    end)

    it("replaces a cell's whole stack when the terrain is edited", function()
      local tiles = { { px = { 0, 0 }, t = 1 }, { px = { 0, 0 }, t = 2 }, { px = { 8, 0 }, t = 3 } }
      local view, terrain =
        with_terrain(ldtk({ art.level("A", { art.layer("Walls", "Tiles", "000", { gridTiles = tiles }) }) }, { {} }))
      terrain:set(0, 0, 0)
      terrain:set(2, 0, 6, nil, "h")
      assert.equal(".35h", seen(view, 0, 0, 3, 1))
    end)

    describe("with rules", function()
      local function empty(cols, rows)
        return (("0"):rep(cols) .. "/"):rep(rows):sub(1, -2)
      end

      ---The picture of a level that was empty, once the game has built these rows of "#".
      local function built(rows, definition, extra, tileset)
        local grid = tileweld.Grid.from_text((rows:gsub("/", "\n"):gsub("#", "\1"):gsub("2", "\2")))
        local _, _, cols, height = grid:bounds()
        local level =
          art.level("A", { art.layer("Walls", "IntGrid", empty(cols, height), extra and extra.layer) }, extra)
        local view, terrain = with_terrain(ldtk({ level }, { definition }, nil, tileset))
        terrain:stamp(0, 0, grid)
        return seen(view, 0, 0, cols, height)
      end

      local TOP, SIDE, FILL =
        art.rule(1, ".x./.#./...", 1), art.rule(2, ".../x#./...", 2, { flipX = true }), art.rule(3, "#", 3)

      it("gives a hole its edges, across chunks and on every layer that follows the values", function()
        local tiles = {}
        for index = 0, 59 do
          tiles[index + 1] = { px = { index % 20 * 8, math.floor(index / 20) * 8 }, t = 15, d = { 3, index } }
        end
        local walls = art.layer("Walls", "IntGrid", empty(20, 3):gsub("0", "1"), { autoLayerTiles = tiles })
        local back = art.layer("Back", "AutoLayer", empty(20, 3), { layerDefUid = 2 })
        local definitions =
          { { rules = { TOP, SIDE, FILL } }, { autoSourceLayerDefUid = 1, rules = { art.rule(4, "x", 9) } } }
        local view, terrain = with_terrain(ldtk({ art.level("A", { walls, back }) }, definitions))
        assert.equal("fffff/fffff/fffff", seen(view, 14, 0, 5, 3))
        terrain:set(16, 1, 0)
        assert.equal("f333f/f2h92f/f313f", seen(view, 14, 0, 5, 3))
        terrain:set(16, 1, 1)
        assert.equal("fffff/fffff/fffff", seen(view, 14, 0, 5, 3))
      end)

      it("gives art to blocks outside the level, and to a fill across two levels", function()
        local function level(name, x)
          return art.level(name, { art.layer("Walls", "IntGrid", "00/00") }, { worldX = x })
        end
        local view, terrain = with_terrain(ldtk({ level("A", 0), level("B", 16) }, { { rules = { TOP, FILL } } }))
        terrain:fill(1, 1, 5, 2, 1)
        assert.equal("....../.11111/.11133", seen(view, 0, 0, 6, 3))
      end)

      it("knows modulos, checkers, stamps, offsets, groups of values and the value outside", function()
        local function one(...)
          return {
            rules = { art.rule(1, ...) },
            intGridValues = { { value = 1, groupUid = 0 }, { value = 2, groupUid = 1 } },
          }
        end
        assert.equal(".5.5", built("####", one("#", 5, { xModulo = 2, xOffset = 1 })))
        assert.equal("5.5./.5.5", built("####/####", one("#", 5, { xModulo = 2, checker = "Horizontal" })))
        assert.equal(
          "56./9a.",
          built(
            "..#/...",
            one("#", 0, { tileMode = "Stamp", tileRectsIds = { { 5, 6, 9, 10 } }, pivotX = 1, tileXOffset = -8 })
          )
        )
        assert.same({ ".5.", "55." }, { built("#2.", one("g", 5)), built("#2.", one("?", 5)) })
        assert.same(
          { ".5", "55" },
          { built("##", one(".../##./...", 5)), built("##", one(".../##./...", 5, { outOfBoundsValue = 1 })) }
        )
      end)

      it("lets a rule go on to the next unless it breaks or its tile is opaque", function()
        local definition =
          { rules = { art.rule(1, "#", 1, { breakOnMatch = false }), art.rule(2, "#", 2, { tileXOffset = 8 }) } }
        assert.equal("12", built("#.", definition))
        assert.equal("1.", built("#.", definition, nil, { cachedPixelData = { opaqueTiles = "01" } }))
      end)

      it("applies optional groups and biomes only to their levels", function()
        local groups = { { uid = 7, isOptional = true, rules = { art.rule(1, "#", 1) } } }
        groups[2], groups[3] =
          { uid = 8, requiredBiomeValues = { "Snow" }, rules = { art.rule(2, "#", 2) } }, { uid = 9, rules = { FILL } }
        local function level(biome, chosen)
          local field = { __identifier = "biome", __value = biome, defUid = 50 }
          return built(
            "#",
            { autoRuleGroups = groups, biomeFieldUid = 50 },
            { fieldInstances = { field }, layer = { optionalRules = chosen } }
          )
        end
        assert.same({ "1", "2", "3" }, { level("Snow", { 7 }), level("Snow"), level("Sand") })
      end)

      it("keeps the file's patches of noise around an edit", function()
        local moss = art.rule(1, "#", 5, { perlinActive = true, perlinSeed = 3, perlinScale = 0.3 })
        local wide, tiles = art.rule(2, ("."):rep(40) .. "#" .. ("."):rep(40), 3), {}
        for col = 0, 8 do
          tiles[col + 1] = { px = { col * 8, 0 }, t = col % 2 * 2 + 3, d = { 2 - col % 2, col } }
        end
        local walls = art.layer("Walls", "IntGrid", "111111111", { autoLayerTiles = tiles })
        local view, terrain = with_terrain(ldtk({ art.level("A", { walls }) }, { { rules = { moss, wide } } }))
        terrain:set(4, 0, 0)
        assert.equal("3535.5353", seen(view, 0, 0, 9, 1))
      end)
    end)

    local test = maps.folder and it or pending
    test("gives LDtk's samples their own tiles when the rules run again (needs TILEWELD_DATA)", function()
      local autotiles = require("tileweld.view.painters.ldtk_rules")
      local survey_of = require("tileweld.view.painters.ldtk_index")
      local count = 0
      local function check(part)
        local survey, grid, values = survey_of(part), part.paint.source.grids[1], {}
        local side, size, list = survey.width + 8, part.plane.width, survey.list
        for index = 0, side * (survey.height + 8) - 1 do
          local col, row = index % side - 4, math.floor(index / side) - 4
          values[index + 1] = math.min(col, row, survey.width - 1 - col, survey.height - 1 - row) < 0 and -1
            or grid:get(col, row)
        end
        for index = 0, survey.width * survey.height - 1 do
          local col, row, expected, found, painted = index % survey.width, math.floor(index / survey.width), {}, {}, {}
          for _, at in ipairs(survey:tiles_of(col, row)) do
            expected[#expected + 1], painted[list[at + 5]] = table.concat(list, " ", at, at + 5), true
          end
          local around = { values = values, side = side, at = (row + 4) * side + col + 5, col = col, row = row }
          autotiles.run(survey.rules, part.paint, around, function(rule)
            return painted[rule.uid] or false
          end, function(rule, x, y, id, flips)
            found[#found + 1] = table.concat({ col * size + x, row * size + y, id, flips, rule.alpha, rule.uid }, " ")
          end)
          table.sort(expected)
          table.sort(found)
          assert(
            table.concat(expected, ", ") == table.concat(found, ", "),
            ("%s at %d, %d"):format(part.name, col, row)
          )
          count = count + #found
        end
      end
      for path in window.shell("find " .. maps.folder .. "ldtk -name '*.ldtk'"):gmatch("[^\n]+") do
        for _, part in ipairs(assert(tileweld.load(path))._parts) do
          if part.paint and part.paint.source and survey_of(part).list[1] then
            check(part)
          end
        end
      end
      assert.is_true(count > 5000)
    end)
  end)

  describe("of text and CSV", function()
    local sheet = { image = "t.png", tile_size = 8 }

    it("draws colours and cells of a sheet by tile, at the terrain's size", function()
      local map = art.load({ ["a.txt"] = "#-P~", ["t.png"] = SHEET }, "a.txt")
      local view = with_terrain(
        map,
        { tile_size = 8 },
        { sheet = sheet, tiles = { ["#"] = 3, ["-"] = { 1, 0.2, 0 }, P = false } }
      )
      assert.equal("2?..", seen(view, 0, 0, 4, 1))
      assert.equal("ff3300", window.color(window.shot(view, 0, 0, 16, 8), 15, 7))
      local csv = art.load({ ["a.csv"] = "-1,0,15,16", ["t.png"] = SHEET }, "a.csv")
      assert.equal(".0f.", seen(backend.view(csv, { sheet = sheet, tile_size = 8 }), 0, 0, 4, 1))
    end)

    it("asks a function again when a cell next to its own changes, in another chunk too", function()
      local function rock(_, _, around)
        return around(-1, 0) == 0 and 2 or 1
      end
      local image = love.image.newImageData(love.filesystem.newFileData(SHEET, "t.png"))
      local options = { sheet = { image = image, tile_size = 8 }, tiles = { ["#"] = rock } }
      local view, terrain = with_terrain(tileweld.Grid.from_text(("#"):rep(18)), { tile_size = 8 }, options)
      assert.equal("0000", seen(view, 14, 0, 4, 1))
      terrain:set(15, 0, 0)
      assert.equal("0.10", seen(view, 14, 0, 4, 1))
    end)
  end)

  it("has no lines between tiles, chunks or rooms at any zoom, place or angle", function()
    local green = window.png(24, 24, function(x, y)
      return 0, x >= 8 and x < 16 and y >= 8 and y < 16 and 255 or 0, 0
    end)
    local rows = art.rows(20, 40, function(col, row)
      return 5 + (col + row) % 8 * 2 ^ 29
    end)
    local map = tiled(
      art.tileset("t.png", 8, 8):gsub('columns="4"', 'columns="3"') .. maps.layer("Ground", rows),
      nil,
      { ["t.png"] = green }
    )
    local expected = window.capture(96, 96, function()
      love.graphics.clear(0, 1, 0)
    end)
    for _, filter in ipairs({ "nearest", "linear" }) do
      local view, terrain = with_terrain(map, nil, { filter = filter })
      terrain:add_room(20, 0, map)
      for step = 1, 12 do
        assert_same_pixels(
          window.capture(96, 96, function()
            love.graphics.translate(48.5, 48.5)
            love.graphics.rotate(step % 3 == 0 and step or 0)
            love.graphics.scale(0.31 + step * 0.19)
            love.graphics.translate(-150 - step / 4, -150 - step / 7)
            view:draw()
          end),
          expected
        )
      end
    end
  end)

  describe("costs what is on the screen:", function()
    local function big(side)
      local grid = tileweld.Grid.from_bytes(side, side, ("#"):rep(side * side))
      return with_terrain(grid, { tile_size = 8, stream = {} }, { tiles = { ["#"] = { 1, 1, 1 } } })
    end

    it("it paints the chunks there, and an edit repaints one", function()
      local view, terrain = big(1024)
      local function draw()
        window.shot(view, 4096, 4096, 250, 120)
      end
      assert.same({ 2 * 256, 0 }, { sprites_added(draw), sprites_added(draw) })
      terrain:set(513, 513, 0)
      terrain:set(0, 0, 0)
      assert.equal(255, sprites_added(draw))
    end)

    it("it lets go of chunks that have long been off the screen", function()
      local view = big(1024)
      local function visit(from, to)
        window.capture(8, 8, function()
          for index = from, to do
            love.graphics.origin()
            love.graphics.translate(-(index % 64) * 128 - 8, -math.floor(index / 64) * 128 - 8)
            view:draw()
          end
        end)
      end
      visit(0, 600)
      assert.same({ 0, 256 }, {
        sprites_added(function()
          visit(590, 600)
        end),
        sprites_added(function()
          visit(0, 0)
        end),
      })
    end)

    it("it refuses to draw more than it can hold", function()
      local view, terrain = big(16)
      terrain:set(5000, 5000, "#")
      assert.error_matches(function()
        window.capture(64, 64, function()
          love.graphics.scale(0.001)
          view:draw()
        end)
      end, 'layer "tiles" has more than 4096 x 4096 cells on the screen', 1, true)
    end)

    it("it makes no garbage while nothing changes", function()
      local image = '<imagelayer repeatx="1" parallaxx="0.5"><image source="t.png"/></imagelayer>'
      local view = with_terrain(
        tiled(image .. maps.layer("Ground", "1,2") .. '<objectgroup><object gid="3" y="9"/></objectgroup>')
      )
      local options, grown = { layers = { "Ground" } }, nil
      jit.off()
      jit.flush()
      window.capture(32, 32, function()
        for round = 1, 2 do
          collectgarbage("stop")
          local before = collectgarbage("count")
          for _ = 1, 20 * round do
            view:update(0.1)
            view:draw()
            view:draw(options)
          end
          grown = collectgarbage("count") - before
        end
      end)
      collectgarbage("restart")
      jit.on()
      assert.equal(0, grown)
    end)
  end)

  it("is tinted by the current colour, which it leaves as it was, and survives a scale of 0", function()
    local view = backend.view(tiled(maps.layer("a", "1", nil, 'opacity="0.5"')))
    local pixels = window.capture(8, 8, function()
      love.graphics.setColor(0, 1, 1)
      view:draw()
      assert.same({ 0, 1, 1, 1 }, { love.graphics.getColor() })
      love.graphics.scale(0)
      view:draw()
    end)
    assert.equal("000a0a", window.color(pixels, 0, 0))
  end)

  it("names an image that is missing or unreadable, and opens none that it does not show", function()
    local function with(file, attributes)
      return function()
        return backend.view(
          tiled(art.tileset(file, 8, 8) .. maps.layer("a", "1", nil, attributes), nil, { ["bad.png"] = "PNG?" })
        )
      end
    end
    assert.error_matches(with("art/lost.png"), "cannot read the image art/lost.png: no such file", 1, true)
    assert.error_matches(with("bad.png"), "cannot decode the image bad.png", 1, true)
    local view = with("lost.png", 'visible="0"')()
    for _ = 1, 2 do
      assert.error_matches(function()
        view:draw({ layers = { "a" } })
      end, "cannot read the image lost.png", 1, true)
    end
  end)

  it("has the public names that are listed", function()
    local names = {}
    for name in pairs(getmetatable(backend.view(tileweld.Grid.new(1, 1)))) do
      names[#names + 1] = not name:find("^_") and name or nil
    end
    table.sort(names)
    assert.equal(table.concat(require("spec.support.api").lua.view, " "), table.concat(names, " "))
  end)

  it("refuses misuse", function()
    local map, grid = tiled(maps.layer("Ground", "1") .. maps.layer("b", "1")), tileweld.Grid.from_text("#")
    local view = backend.view(map)
    for _, case in ipairs({
      { "view: expected a map from tileweld.load, or a Grid", backend.view, "a.tmx" },
      { 'unknown option "terain"', backend.view, map, { terain = true } },
      { "terrain: expected a terrain", backend.view, map, { terrain = world } },
      {
        "the terrain was made from another source, a grid",
        backend.view,
        map,
        { terrain = tileweld.terrain(world, grid) },
      },
      { "a.tmx brings its own art", backend.view, map, { tiles = {} } },
      { 'tiles["#"]: expected a colour', backend.view, grid, { tiles = { ["#"] = 1 } } },
      {
        'tiles["#"], a colour: expected a number from 0 to 1, got 255',
        backend.view,
        grid,
        { tiles = { ["#"] = { 255, 0, 0 } } },
      },
      { "sheet.image: expected a path or an ImageData", backend.view, grid, { sheet = { tile_size = 8 } } },
      { 'there is no layer "c" (layers: "Ground", "b")', view.draw, view, { layers = { "c" } } },
      { "layers: expected a list of layer names", view.draw, view, { layers = "b" } },
      { 'unknown option "layer"', view.draw, view, { layer = "b" } },
      { "name one of the tile layers", view.set, view, 0, 0, 1 },
      { 'there is no tile layer "c"', view.set, view, 0, 0, 1, "c" },
      { "flip: expected", view.set, view, 0, 0, 1, "b", "x" },
      { "col: expected an integer", view.set, view, 0.5, 0, 1, "b" },
      { "dt: expected a finite number", view.update, view },
      { "call its methods with a colon", view.draw },
    }) do
      assert.error_matches(function()
        case[2](unpack(case, 3, 8))
      end, case[1], 1, true)
    end
  end)
end)
