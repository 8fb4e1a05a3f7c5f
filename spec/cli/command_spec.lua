local Folder = require("spec.support.folder")
local json = require("dkjson")
local lfs = require("lfs")
local tileweld = require("tileweld")

local RING = "###\n#.#\n###\n"

local TILESET = [[<tileset name="t" tilewidth="16" tileheight="16" tilecount="3" columns="3">
  <tile id="1"><properties><property name="one_way" type="bool" value="true"/></properties></tile>
  <tile id="2"><objectgroup><object id="1" x="0" y="0"><polygon points="0,16 16,0 16,16"/></object></objectgroup></tile>
</tileset>]]

local LEVEL = [[<map orientation="orthogonal" width="4" height="3" tilewidth="16" tileheight="16">
  <tileset firstgid="1" source="tiles.tsx"/>
  <layer name="Sky" width="4" height="3"><data encoding="csv">1,1,1,1,0,0,0,0,0,0,0,0</data></layer>
  <layer name="Collision" width="4" height="3"><data encoding="csv">2,2,0,0,0,0,0,3,1,1,1,1</data></layer>
  <objectgroup name="Things"><object id="7" name="start" x="8" y="24"><point/></object></objectgroup>
</map>]]

describe("the tileweld command", function()
  local folder
  before_each(function()
    folder = Folder.new({ ["ring.txt"] = RING, ["level.tmx"] = LEVEL, ["tiles.tsx"] = TILESET })
  end)
  after_each(function()
    folder:remove()
  end)

  local function succeed(...)
    local result = folder:run(Folder.command(...))
    assert.same({ 0, "" }, { result.status, result.err })
    return result.out
  end

  local function refuse(status, message, ...)
    local before = folder:names()
    local result = folder:run(Folder.command(...))
    assert.same({ status, "" }, { result.status, result.out })
    assert.matches("^tileweld: " .. message, result.err)
    assert.same(before, folder:names())
  end

  local function baked(map, ...)
    return json.decode(succeed(map, "--json", "-", ...))
  end

  it("prints its help and its version", function()
    assert.matches("^Usage: tileweld MAP.*%-%-svg FILE", succeed("--help"))
    assert.equal(succeed("--help"), succeed("-h"))
    assert.equal("tileweld " .. tileweld.version .. "\n", succeed("--version"))
  end)

  it("reports tiles against groups, rectangles and segments", function()
    assert.matches("\nTiles +8\nGroups +1\nRectangles +4\nSegments +8 +in 2 chains, with 1 hole", succeed("ring.txt"))
  end)

  it("reports each layer, and whether it is solid", function()
    local report = succeed("level.tmx")
    assert.matches("\nSky +tiles +4 +no\nCollision +tiles +7 +[^\n]+%)\nThings +objects +1 +no\n", report)
    assert.matches("\nTiles +7\n", report)
    assert.matches("Material: one%-way", report)
    assert.matches("\nSky +tiles +4 +[^\n]+%)\nCollision +tiles +7 +no\n", succeed("level.tmx", "--layer", "Sky"))
  end)

  it("counts and bakes only the tiles that collide", function()
    folder:write("marked.txt", "P.$\n###\n")
    folder:write("tiles.lua", 'return { P = false, ["$"] = { sensor = true, properties = { coins = 2 } } }')
    assert.matches("\nTiles +3\n", succeed("marked.txt", "--only", "#"))
    assert.matches("\nTiles +4\n", succeed("marked.txt", "--tiles", "tiles.lua"))
    local data = baked("marked.txt", "--tiles=tiles.lua")
    local coin = data.rectangles[2]
    assert.same({ x = 2, y = 0, width = 1, height = 1, material = 2 }, coin)
    assert.same({ true, { coins = 2 } }, { data.materials[2].sensor, data.materials[2].properties })
  end)

  it("merges rectangles across chunks, as the grid does", function()
    local rows = { ("#"):rep(200), "#" .. ("."):rep(150) .. "##", ("#"):rep(170) }
    folder:write("wide.txt", table.concat(rows, "\n"))
    for _, strategy in ipairs({ "horizontal", "greedy", "minimal" }) do
      local expected = {}
      for index, box in ipairs(tileweld.Grid.from_text(table.concat(rows, "\n")):rectangles({ strategy = strategy })) do
        expected[index] =
          { x = box.col * 8, y = box.row * 8, width = box.width * 8, height = box.height * 8, material = 1 }
      end
      assert.same(expected, baked("wide.txt", "--tile-size", "8", "--strategy", strategy).rectangles)
    end
  end)

  it("bakes the same data to Lua and to JSON", function()
    succeed("level.tmx", "--lua", "baked.lua", "--json", "baked.json")
    local data = dofile(folder.path .. "/baked.lua")
    assert.same(data, (json.decode(folder:read("baked.json"))))
    assert.same({ "tileweld", 1, 16, 16 }, { data.format, data.version, data.tile_width, data.meter })
    assert.same({ { points = { 64, 16, 64, 48, 0, 48, 0, 32, 48, 32 }, hole = false, group = 1 } }, data.chains)
    assert.equal(1, #data.polygons)
    assert.same({ "start", 8, 24 }, { data.objects[1].name, data.objects[1].x, data.objects[1].y })
    local platforms = {}
    for _, edge in ipairs(data.edges) do
      platforms[#platforms + 1] = data.materials[edge.material].one_way and edge.points or nil
    end
    assert.same({ { 0, 0, 32, 0 } }, platforms)
  end)

  it("writes empty lists as lists", function()
    assert.matches('"polygons": %[%],\n  "objects": %[%]\n', succeed("ring.txt", "--json", "-"))
  end)

  it("draws well-formed SVG with every view", function()
    local svg = succeed("level.tmx", "--svg", "-")
    local parser = require("lxp").new({})
    assert(parser:parse(svg))
    assert(parser:parse())
    assert.matches(">Tiles<.*>Collision<.*>Groups and rectangles<.*>Chains<.*>one%-way", svg)
  end)

  it("needs no Box2D", function()
    folder:write("run.lua", 'package.preload["tileweld.engine"] = error; os.exit(require("tileweld.cli")(arg))')
    assert.equal(succeed("level.tmx"), folder:run({ Folder.LUA, "run.lua", "level.tmx" }).out)
  end)

  it("takes a map whose name begins with a dash", function()
    folder:write("-ring.txt", RING)
    assert.matches("^%-ring.txt", succeed("--", "-ring.txt"))
  end)

  it("exits with 2 on wrong arguments", function()
    refuse(2, "no map was given")
    refuse(2, "expected one map", "ring.txt", "level.tmx")
    refuse(2, "unknown option %-%-sgv", "ring.txt", "--sgv", "a.svg")
    refuse(2, "%-%-svg needs a value", "ring.txt", "--svg")
    refuse(2, "%-%-svg needs a value", "ring.txt", "--svg", "--json", "a.json")
    refuse(2, "%-%-svg was given twice", "ring.txt", "--svg", "a", "--svg", "b")
    refuse(2, "%-%-svg and %-%-lua both write", "ring.txt", "--svg", "a", "--lua", "./a")
    refuse(2, "%-%-solid: expected one of mixed, cells, shapes", "ring.txt", "--solid", "all")
    refuse(2, "%-%-weld: expected a number", "ring.txt", "--weld", "nan")
    refuse(2, "%-%-tile%-size: expected a number from 1e%-06 to 1000000", "ring.txt", "--tile-size", "0")
    refuse(2, "%-%-meter: expected a number from", "ring.txt", "--meter", "1e9")
    refuse(2, "%-%-help takes no value", "--help=yes")
  end)

  it("refuses two outputs that are one file under different paths", function()
    refuse(1, "a and .*/a are the same file", "ring.txt", "--svg", "a", "--lua", folder.path .. "/a")
  end)

  it("warns when nothing collides", function()
    assert.matches("Warning: nothing collides", succeed("ring.txt", "--only", "@"))
  end)

  it("exits with 1 on a bad map, and names the cause", function()
    folder:write("cut.tmx", LEVEL:sub(1, 200))
    folder:write("code.lua", "return { P = os.exit(0) }")
    refuse(1, "none.tmx: .*No such file", "none.tmx", "--svg", "a.svg")
    refuse(1, "cut.tmx:%d+", "cut.tmx", "--svg", "a.svg")
    refuse(1, "code.lua:1: .*no code", "ring.txt", "--tiles", "code.lua")
    refuse(1, "[^/]*Walls.*Collision", "level.tmx", "--layer", "Walls")
  end)

  it("never overwrites a file that it has read, by whatever name", function()
    assert(lfs.link("level.tmx", folder.path .. "/link.svg", true))
    for _, name in ipairs({ "level.tmx", "./level.tmx", folder.path .. "/level.tmx", "tiles.tsx", "link.svg" }) do
      refuse(1, "refusing to overwrite", "level.tmx", "--json", "first.json", "--svg", name)
    end
    assert.same({ LEVEL, TILESET }, { folder:read("level.tmx"), folder:read("tiles.tsx") })
  end)

  it("replaces an older output", function()
    folder:write("out.json", "old")
    succeed("ring.txt", "--json", "out.json")
    assert.equal(1, json.decode(folder:read("out.json")).version)
  end)

  it("writes no file if one of them cannot be written", function()
    folder:write("folder/file", "")
    refuse(1, "cannot write none/b.json: No such file", "ring.txt", "--svg", "a.svg", "--json", "none/b.json")
    refuse(1, "cannot write folder: Is a directory", "ring.txt", "--svg", "a.svg", "--json", "folder")
  end)

  it("keeps the older output when the disk fills up", function()
    folder:write("out.svg", "old")
    local before = folder:names()
    local result = folder:run(Folder.command("ring.txt", "--svg", "out.svg"), "trap '' XFSZ; ulimit -f 1; %s")
    assert.same({ 1, "tileweld: cannot write out.svg: File too large\n" }, { result.status, result.err })
    assert.same({ "old", before }, { folder:read("out.svg"), folder:names() })
  end)

  it("fails when its standard output is closed", function()
    local result = folder:run(Folder.command("ring.txt"), "%s >&-")
    assert.equal(1, result.status)
    assert.matches("cannot write the standard output", result.err)
  end)

  describe("keeps a name as text", function()
    local NAME = '</text><script>&amp;]]>"\\ \27[31m\n\0\127 é 壁 \226\128\174 %s'
    local SHOWN = '</text><script>&amp;]]>"\\ \\x1B[31m\\x0A\\x00\\x7F é 壁 \\xE2\\x80\\xAE %s'

    before_each(function()
      local map = [[return { orientation = "orthogonal", width = 1, height = 1, tilewidth = 8, tileheight = 8,
        tilesets = { { firstgid = 1, name = "t", tilewidth = 8, tileheight = 8, tilecount = 1 } },
        layers = {
          { type = "tilelayer", name = NAME, width = 1, height = 1, data = { 1 }, properties = { collidable = true } },
          { type = "objectgroup", name = "o", objects = {
            { id = 1, name = NAME, x = 0, y = 0, properties = { [NAME] = 1, ["end"] = 2 } },
          } },
        } }]]
      folder:write(
        "named.lua",
        (map:gsub("NAME", { NAME = '"' .. ("\\%03d"):rep(#NAME):format(NAME:byte(1, -1)) .. '"' }))
      )
    end)

    it("in the report", function()
      assert.truthy(succeed("named.lua"):find("\n" .. SHOWN .. "  tiles", 1, true))
    end)

    it("in the SVG", function()
      local words = {}
      local parser = require("lxp").new({
        CharacterData = function(_, data)
          words[#words + 1] = data
        end,
      })
      assert(parser:parse(succeed("named.lua", "--svg", "-")))
      assert.truthy(table.concat(words):find(SHOWN:sub(1, 45), 1, true))
    end)

    it("in Lua and JSON", function()
      succeed("named.lua", "--lua", "out.lua")
      for _, data in ipairs({ dofile(folder.path .. "/out.lua"), (baked("named.lua")) }) do
        assert.same({ NAME, { [NAME] = 1, ["end"] = 2 } }, { data.objects[1].name, data.objects[1].properties })
      end
    end)

    it("in an error", function()
      refuse(1, "a\\x1B%[2J\\xFF.txt", "a\27[2J\255.txt")
    end)
  end)
end)
