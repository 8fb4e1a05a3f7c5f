-- Edge art from Tiled's Wang sets, coloured shapes, and what the view leaves to the game.
local window = require("spec.support.window")

if not window.enter("spec/love/view_edges_spec.lua", it, pending) then
  return
end

local art = require("spec.support.art")
local backend = require("tileweld.love")
local json = require("dkjson")
local maps = require("spec.support.maps")
local tileweld = require("tileweld")

local BLACK, SHEET = "000000", art.sheet(8, 8)

local TILE_OF = { [BLACK] = "." }
for id = 0, 15 do
  for letter, corner in pairs({ [""] = { 0, 0 }, h = { 7, 0 }, v = { 0, 7 }, x = { 7, 7 } }) do
    TILE_OF[art.color(id, corner[1], corner[2])] = ("%x"):format(id) .. letter
  end
end

---The id of each cell's tile, and a letter if another of its corners is at the top left.
local function seen(view, col, row, cols, rows)
  local pixels, lines = window.shot(view, col * 8, row * 8, cols * 8, rows * 8), {}
  for y = 0, rows - 1 do
    lines[y + 1] = ""
    for x = 0, cols - 1 do
      lines[y + 1] = lines[y + 1] .. (TILE_OF[window.color(pixels, x * 8, y * 8)] or "?")
    end
  end
  return table.concat(lines, "/")
end

---The Wang ids of a complete set. A tile's id is the sum of 1, 2, 4 and 8 for its sides or corners that are inside,
---clockwise from the top or the top right.
local function wang_ids(kind, outside)
  local ids = {}
  for id = 1, 15 do
    ids[id] = { 0, 0, 0, 0, 0, 0, 0, 0 }
    for bit = 0, 3 do
      ids[id][2 * bit + (kind == "edge" and 1 or 2)] = math.floor(id / 2 ^ bit) % 2 == 1 and 1 or outside or 0
    end
  end
  return ids
end

local function wang_set(kind, ids)
  local tiles = {}
  for id = 0, 15 do
    tiles[#tiles + 1] = ids[id] and ('<wangtile tileid="%d" wangid="%s"/>'):format(id, table.concat(ids[id], ","))
  end
  return ('<wangsets><wangset type="%s"><wangcolor/>%s</wangset></wangsets>'):format(kind, table.concat(tiles))
end

local function full(cols, rows)
  return art.rows(cols, rows, function()
    return 16
  end)
end

local world

local function open(path, text, options, view_options)
  local map = art.load({ [path] = text, ["t.png"] = SHEET }, path)
  view_options = view_options or {}
  view_options.terrain = tileweld.terrain(world, map, options)
  return backend.view(map, view_options), view_options.terrain, map
end

local function level(inside, rows, attributes, more, options)
  attributes = attributes or {}
  attributes.tilewidth, attributes.tileheight = 8, 8
  local body = art.tileset("t.png", 8, 8, inside) .. maps.layer("Ground", rows) .. (more or "")
  return open("a.tmx", maps.tmx(body, attributes), options)
end

describe("the view", function()
  before_each(function()
    world = backend.world({ meter = 8 })
  end)

  after_each(function()
    world:destroy()
  end)

  describe("with a Wang set", function()
    local EDGES, CORNERS = wang_set("edge", wang_ids("edge")), wang_set("corner", wang_ids("corner"))

    it("gives a hole its edges across chunks, while the terrain keeps its tiles, and takes them back", function()
      for set, expected in pairs({ [EDGES] = "fffff/ffbff/fd.7f/ffeff", [CORNERS] = "fffff/fd9bf/fc.3f/fe67f" }) do
        local view, terrain = level(set, full(20, 4))
        terrain:set(16, 2, 0)
        assert.equal(expected, seen(view, 14, 0, 5, 4))
        assert.same({ 16, 16 }, { terrain:get(15, 2), terrain:get(16, 1) })
        terrain:set(16, 2, 16)
        assert.equal("fffff/fffff/fffff/fffff", seen(view, 14, 0, 5, 4))
      end
    end)

    it("joins new blocks to the ground and to each other, and leaves other tiles as they are", function()
      local view, terrain = level(EDGES, "0,0,0,0,0/0,0,0,0,0/3,11,11,9,0")
      terrain:fill(1, 0, 1, 2, 16)
      terrain:set(2, 0, 16)
      terrain:set(3, 1, 1)
      terrain:set(4, 0, 16)
      assert.equal(".68.f/.5.0./2ba8.", seen(view, 0, 0, 5, 3))
    end)

    it("gives edges to a piece, and to the place that it has left", function()
      local view, terrain = level(EDGES, "3,11,11,11,11,9")
      terrain:set(2, 0, 0)
      terrain:detach(3, 0):body():set_position(-24, 8)
      assert.equal("28..../2a8...", seen(view, 0, 0, 6, 2))
    end)

    it("takes the colour on top of the ground for the outside, where every place has one", function()
      local view, terrain = level(wang_set("corner", wang_ids("corner", 2)), "0,0,0/7,7,7/" .. full(3, 3))
      terrain:set(1, 3, 0)
      assert.equal("666/d9b/c.3/e67", seen(view, 0, 1, 3, 4))
    end)

    it("otherwise leaves holes bare, and blends a new colour into the old", function()
      local ids = wang_ids("corner", 2)
      ids[0] = { 0, 2, 0, 2, 0, 2, 0, 2 }
      local view, terrain = level(wang_set("corner", ids), full(6, 3))
      terrain:set(1, 1, 1)
      terrain:set(4, 1, 0)
      assert.equal("d9bfff/c03f.f/e67fff", seen(view, 0, 0, 6, 3))
    end)

    it("flips tiles only if the tileset allows it, and never picks one of probability 0", function()
      local ids = wang_ids("edge")
      local set = wang_set("edge", { [15] = ids[15], [13] = ids[13], [3] = ids[13], [11] = ids[11] })
      for allowed, expected in pairs({ hflip = "fbf/d.dh/fff", vflip = "fbf/d.f/fbvf" }) do
        local inside = ('<transformations %s="1" preferuntransformed="1"/>'):format(allowed)
        local view, terrain = level(inside .. '<tile id="3" probability="0"/>' .. set, full(3, 3))
        terrain:set(1, 1, 0)
        assert.equal(expected, seen(view, 0, 0, 3, 3))
      end
    end)

    it("reads a flipped tile's colours as they are shown", function()
      local view, terrain = level(EDGES, ("16,%d,16"):format(4 + 2 ^ 29)) -- the top and right, now the left and bottom
      terrain:set(0, 0, 0)
      assert.equal(".4f", seen(view, 0, 0, 3, 1))
    end)

    it("knows the neighbours on a staggered map", function()
      for axis, cells in pairs({ y = { 2, 1, 2, 3, 1, 3, 1, 1 }, x = { 3, 1, 3, 2, 1, 2, 1, 1 } }) do
        local attributes = { orientation = "staggered", staggeraxis = axis, staggerindex = "odd" }
        local view, terrain = level(EDGES, full(5, 5), attributes)
        local expected = level("", full(5, 5), attributes)
        terrain:set(2, 2, 0)
        expected:set(2, 2, 0)
        for index, id in ipairs({ 11, 7, 14, 13 }) do -- at its upper right, and then clockwise
          expected:set(cells[2 * index - 1], cells[2 * index], id + 1)
        end
        assert.equal(0, (window.differences(window.shot(view, 0, 0, 48, 48), window.shot(expected, 0, 0, 48, 48))))
      end
    end)

    it("reads it from JSON too, and passes over the form from before Tiled 1.5", function()
      local tiles = { { tileid = 0, wangid = "0x10101010" } }
      for id, colors in ipairs(wang_ids("edge")) do
        tiles[id + 1] = { tileid = id, wangid = colors }
      end
      local tileset = { firstgid = 1, tilewidth = 8, tileheight = 8, columns = 4, image = "t.png" }
      tileset.wangsets = { { type = "edge", wangtiles = tiles } }
      local layer = { type = "tilelayer", name = "Ground", data = { 16, 16, 16 } }
      local file = { width = 3, height = 1, tilewidth = 8, tileheight = 8, tilesets = { tileset }, layers = { layer } }
      local view, terrain, map = open("a.tmj", json.encode(file))
      terrain:set(1, 0, 0)
      assert.same({ "d.7", {} }, { seen(view, 0, 0, 3, 1), map.warnings })
    end)
  end)

  describe("fills a tile's polygons with its colour", function()
    local SLOPE = { polygon = { 0, 1, 1, 0, 1, 1 } }

    ---For each of the first cells, whether its top left, top right, bottom left and bottom right are drawn.
    local function corners(view, count)
      local pixels, found = window.shot(view, 0, 0, 8 * count, 8), {}
      for cell = 0, count - 1 do
        found[cell + 1] = ""
        for _, at in ipairs({ { 1, 0 }, { 7, 1 }, { 0, 6 }, { 6, 7 } }) do
          found[cell + 1] = found[cell + 1]
            .. (window.color(pixels, cell * 8 + at[1], at[2]) == "00ff00" and "#" or ".")
        end
      end
      return table.concat(found, " ")
    end

    it("in a text map, with its flips and through edits", function()
      local colors = { tiles = { ["/"] = { 0, 1, 0 }, ["#"] = { 0, 1, 0 } } }
      local view, terrain = open("a.txt", "/#/", { tile_size = 8, tiles = { ["/"] = SLOPE } }, colors)
      assert.equal(".#.# #### .#.#", corners(view, 3))
      terrain:set(0, 0, "/", nil, "hv")
      terrain:set(2, 0, 0)
      assert.equal("#.#. #### ....", corners(view, 3))
      terrain:set(0, 0, "#")
      assert.equal("#### #### ....", corners(view, 3))
    end)

    it("in an IntGrid", function()
      local values = { { value = 1, color = "#00ff00" }, { value = 2, color = "#00ff00" } }
      local layer = art.layer("Walls", "IntGrid", "12", { __tilesetDefUid = 0 })
      local project = art.project({ art.level("A", { layer }) }, { { intGridValues = values } })
      assert.equal("#### .#.#", corners(open("a.ldtk", project, { tiles = { [2] = SLOPE } }), 2))
    end)
  end)

  it("follows the edits of an LDtk layer whose tiles erase those of rules", function()
    local walls = art.layer("Walls", "IntGrid", "11", { autoLayerTiles = { { px = { 8, 0 }, t = 3, d = { 1, 1 } } } })
    local over =
      art.layer("Over", "Tiles", "00", { layerDefUid = 2, visible = false, gridTiles = { { px = { 0, 0 }, t = 5 } } })
    local definitions = { { rules = { art.rule(1, "#", 3) }, autoTilesKilledByOtherLayerUid = 2 }, {} }
    local view = open("a.ldtk", art.project({ art.level("A", { over, walls }) }, definitions))
    assert.equal(".3", seen(view, 0, 0, 2, 1))
    view:set(0, 0, 0, "Over")
    view:set(1, 0, 6, "Over")
    assert.equal("3.", seen(view, 0, 0, 2, 1))
  end)

  it("shows a chest that was opened on a layer of decoration, and a coin that was taken, after a restore", function()
    local more = maps.layer("Decor", "0,5,5,0") .. '<objectgroup><object id="1" gid="3" x="24" y="8"/></objectgroup>'
    local view, terrain, map = level("", "1,0,0,0", nil, more)
    view:set(1, 0, 6, "Decor")
    terrain:set(2, 0, 7, "Decor")
    terrain:remove_object(map.objects[1])
    local later, restored = level("", "1,0,0,0", nil, more)
    assert.same({ "056.", "0442" }, { seen(view, 0, 0, 4, 1), seen(later, 0, 0, 4, 1) })
    assert(restored:restore(terrain:save()))
    assert.equal("056.", seen(later, 0, 0, 4, 1))
  end)

  it("shows an edit of a layer that only `pick` has put in the terrain", function()
    local view, terrain = level("", "1,0", nil, maps.layer("Decor", "0,5"), { pick = function() end })
    assert.equal("04", seen(view, 0, 0, 2, 1))
    terrain:set(1, 0, 6, "Decor")
    assert.equal("05", seen(view, 0, 0, 2, 1))
  end)

  it("leaves out the objects that are the terrain's markers", function()
    local objects = '<objectgroup><object gid="3" type="coin" x="8" y="8"/><object gid="4" x="16" y="8"/></objectgroup>'
    assert.equal("023", seen(level("", "1", nil, objects), 0, 0, 3, 1))
    assert.equal("0.3", seen(level("", "1", nil, objects, { markers = { "coin" } }), 0, 0, 3, 1))
  end)
end)

describe("the debug draw", function()
  local function level_of(text)
    return tileweld
      .terrain(false, tileweld.Grid.from_text(text), { tile_size = 32, origin = { -32, -32 } })
      :navigator({ radius = 8 })
  end

  local function drawn(subject)
    return window.capture(160, 96, function()
      backend.draw(subject)
    end)
  end

  ---How many pixels of a box are not black.
  local function lit(pixels, left, top, width, height)
    local count = 0
    for index = 0, width * height - 1 do
      count = count + (window.color(pixels, left + index % width, top + math.floor(index / width)) ~= BLACK and 1 or 0)
    end
    return count
  end

  it("shows a path going round a wall", function()
    local pixels = drawn(assert(level_of("#####\n#.#.#\n#...#\n#####"):path(16, 16, 80, 16)))
    assert.same(
      { 0, 1, "ffffff" },
      { lit(pixels, 48, 0, 1, 32), lit(pixels, 48, 32, 1, 32), window.color(pixels, 80, 16) }
    )
  end)

  it("shows a field's arrows where it reaches, with their heads towards the goal", function()
    local pixels = drawn(level_of("####\n#..#\n####"):field(56, 8))
    assert.same({ 0, 0 }, { lit(pixels, 96, 0, 64, 96), lit(pixels, 0, 64, 160, 32) })
    assert.is_true(lit(pixels, 24, 0, 8, 16) > lit(pixels, 16, 0, 8, 16) + 2)
  end)

  it("refuses a path that is not pairs of numbers", function()
    assert.error_matches(function()
      backend.draw({ points = { 1, 2, 3 } })
    end, "a path's point: expected a finite number")
  end)
end)
