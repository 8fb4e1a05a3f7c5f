local limits = require("tileweld.map.limits")
local maps = require("spec.support.maps")
local tileweld = require("tileweld")

local function refusal(path, content, others)
  local files = others or {}
  files[path] = content
  local map, message = maps.try(files, path)
  assert.is_nil(map)
  return message
end

local function refused(expected, ...)
  assert.matches(expected, refusal(...), 1, true)
end

local function json(rest)
  return '{"width":1,"height":1,"tilewidth":16,"tileheight":16,' .. rest .. "}"
end

local function packed(compression, data, size)
  local format = '<layer name="a" width="%d" height="%d"><data encoding="base64" compression="%s">%s</data></layer>'
  return maps.tmx(format:format(size, size, compression, data))
end

describe("a missing or wrong file", function()
  it("is named, with the cause", function()
    assert.same({ nil, "no/such.tmx: cannot read it: No such file or directory" }, { tileweld.load("no/such.tmx") })
    assert.matches("^spec: cannot read it: ", select(2, tileweld.load("spec")))
    assert.matches("zero byte", select(2, tileweld.load("Makefile\0.tmx")))
    refused(
      "a.tmx:3: tileset: cannot read t.tsx: no such file",
      "a.tmx",
      maps.tmx('<tileset firstgid="1" source="t.tsx"/>')
    )
    refused("object: cannot read t.tx", "a.tmx", maps.tmx('<objectgroup><object template="t.tx"/></objectgroup>'))
  end)

  it("is told from a map", function()
    refused("a.tsx:1: expected a map, got a tileset", "a.tsx", '<tileset tilewidth="1" tileheight="1"/>')
    refused('a.tmx:2: not a Tiled file: its root element is "html"', "a.tmx", "<!DOCTYPE html>\n<html/>")
    refused("a.json: not a Tiled or LDtk map", "a.json", '{"name":"package"}')
    refused("a.json: not a Tiled or LDtk map", "a.json", '{"layers":[{"name":"of another editor"}]}')
    refused("a.json: not a Tiled or LDtk map", "a.json", "[1,2]")
    refused("a.ldtk:1: not valid JSON", "a.ldtk", "version of a large file pointer")
    refused("a.lua: not a map: it holds binary data", "a.lua", "\27LuaT\0\25")
    local names_a_map = maps.tmx('<tileset firstgid="1" source="a.tmx"/>')
    refused("a.tmx:2: expected a tileset, got a map", "a.tmx", names_a_map)
  end)

  it("has the place of a bad value named", function()
    refused(
      'a.tmx:3: layer "a": cell (1, 1): expected an integer from 0 to 4294967295, got "x"',
      "a.tmx",
      maps.tmx(maps.layer("a", "1,1/1,x"))
    )
    refused(
      'a.tmx:3: layer "a": its data has 3 cells, but its size is 2 x 2',
      "a.tmx",
      maps.tmx(maps.layer("a", "1,1/1"))
    )
    refused("a.tmx:2: tilewidth: expected an integer from 1", "a.tmx", maps.tmx("", { tilewidth = 0 }))
    refused('a.tmx:2: orientation: expected one of "orthogonal"', "a.tmx", maps.tmx("", { orientation = "round" }))
    refused(
      'a.tmj: layers[1] "a", objects[2]: x: expected a number',
      "a.tmj",
      json('"layers":[{"type":"objectgroup","name":"a","objects":[{},{"x":1e99}]}]')
    )
    refused(
      'expected a point as x,y, got "nan,1"',
      "a.tmx",
      maps.tmx('<objectgroup><object><polygon points="0,0 nan,1"/></object></objectgroup>')
    )
    refused(
      'property "n": value: expected a value of type int, got "x"',
      "a.tmx",
      maps.tmx(maps.properties("n", "int", "x"))
    )
  end)

  for path, content in pairs({
    ["a.tmx"] = maps.tmx(maps.layer("é", "1,2")):gsub("\n$", ""),
    ["a.tmj"] = json('"layers":[\n{"type":"tilelayer","name":"é","visible":true,"data":[1]}]'),
    ["a.lua"] = "return {\n tilewidth = 16, tileheight = 1e1, "
      .. 'layers = { { type = "group", visible = true, ["n"] = "\\n" } } }',
  }) do
    it("is refused when cut off anywhere: " .. path, function()
      assert(maps.load(path, content))
      for length = 1, #content - 1 do
        assert.matches("^a%.%a+:%d: ", refusal(path, content:sub(1, length)))
      end
      refused("cut off", path, content:sub(1, -2))
      refused("cut off", path, content:match('^.*[:=] ?"'))
    end)
  end
end)

describe("a hostile file", function()
  it("is refused when memory runs out, while other errors of `read` travel on", function()
    local function load_with(failure)
      return tileweld.load("a.tmx", {
        read = function()
          error(failure, 0)
        end,
      })
    end
    assert.same({ nil, "a.tmx: there is not enough memory to load it" }, { load_with("not enough memory") })
    assert.error(function()
      load_with("a bug")
    end, "a bug")
  end)

  it("cannot ask for more cells than the limit, in one layer or in many", function()
    local message = ("more than %d cells, which is the limit"):format(limits.map_cells)
    refused(message, "a.tmx", packed("zlib", "", 100000))
    refused(message, "a.txt", ("#"):rep(100000) .. ("\n#"):rep(1000))
    refused(message, "a.csv", ("1,"):rep(100000) .. ("\n1"):rep(1000))
    local layer = '{"__identifier":"a","__type":"Tiles","__gridSize":1,"__cWid":99999,"__cHei":99999}'
    refused(message, "a.ldtk", '{"levels":[{"identifier":"a","pxWid":1,"pxHei":1,"layerInstances":[' .. layer .. "]}]}")
    local thin = '<layer width="0" height="3000000"><data encoding="csv"/></layer>'
    refused(message, "a.tmx", maps.tmx(thin .. thin))
    refused("from the origin", "a.tmx", maps.tmx(maps.layer("a", "1,1", "", 'x="16777215"')))
  end)

  it("cannot decompress past its layer's size", function()
    local zeros = "eNrtwTEBAAAAwqD1T20ND6AAAAAAAAAAAAAAAAAAAAAAAAAAeDBOIAAB" -- 20,000 of them
    refused("it holds more cells than the layer's size allows", "a.tmx", packed("zlib", zeros, 2))
    -- A zstd header, and then blocks that each repeat one byte 128 KiB times: 4 GB in all.
    local endless = "KLUv/QBY" .. ("AgAQAAIAEAACABAA"):rep(10000) .. "AwAQAA=="
    refused("it holds more cells than the layer's size allows", "a.tmx", packed("zstd", endless, 2))
  end)

  it("cannot nest deeply", function()
    local message = ("nested more than %d deep"):format(limits.map_depth)
    refused("a.tmx:3: " .. message, "a.tmx", maps.tmx(("<group>"):rep(100000)))
    refused("a.json:1: " .. message, "a.json", ("["):rep(100000))
    refused("a.lua:1: " .. message, "a.lua", "return " .. ("{"):rep(100000))
  end)

  it("cannot hold more layers or tables than the limit", function()
    refused("more than 16384 layers", "a.tmx", maps.tmx(("<group/>"):rep(limits.map_layers + 1)))
    refused("elements or tables, which is the limit", "a.json", "[" .. ("[],"):rep(limits.map_tables))
  end)

  it("cannot multiply a large tileset by many layers", function()
    local tileset = maps.tileset({ ('<object width="1" height="1"/>'):rep(2000) })
    refused(
      "tile definitions, objects, points and properties",
      "a.tmx",
      maps.tmx(tileset .. maps.layer("a", "1"):rep(4000))
    )
  end)

  it("cannot pass off a table with holes as a layer", function()
    refused(
      "not a plain list",
      "a.lua",
      "return { width = 1, height = 1, tilewidth = 1, tileheight = 1, layers = { { data = { [0] = 1, 1 } } } }"
    )
  end)

  it("cannot declare entities", function()
    for _, declarations in ipairs({ '<!ENTITY a "aa"><!ENTITY b "&a;&a;">', '<!ENTITY b SYSTEM "other.tmx">' }) do
      refused("declarations are not allowed", "a.tmx", "<!DOCTYPE map [" .. declarations .. "]><map>&b;</map>")
    end
  end)

  it("cannot refer to itself", function()
    local set = '<tileset firstgid="1" source="t.tsx"/>'
    refused("t.tsx:1: circular or nested reference", "a.tmx", maps.tmx(set), { ["t.tsx"] = set })
    local object = '<object template="t.tx"/>'
    local template = { ["t.tx"] = "<template>" .. object .. "</template>" }
    refused("circular or nested reference", "a.tmx", maps.tmx("<objectgroup>" .. object .. "</objectgroup>"), template)
    refused("circular or nested reference", "a.world", '{"maps":[{"fileName":"a.world"}]}')
    refused(
      "expected an LDtk level",
      "a.ldtk",
      '{"levels":[{"identifier":"a","pxWid":1,"pxHei":1,"externalRelPath":"a.ldtk"}]}'
    )
    local group = { type = "group", tilewidth = 1, tileheight = 1 }
    group.layers = { group }
    assert.matches("nested more than", select(2, tileweld.load(group)))
    group.layers, group.properties = {}, { me = group }
    assert.matches("nested more than", select(2, tileweld.load(group)))
  end)

  it("cannot make a world's pattern slow", function()
    local _, message = maps.try({ ["a.world"] = '{"patterns":[{"regexp":"(.*.*.*)(.*.*.*)x"}]}' }, "a.world", {
      list = function()
        return { ("a"):rep(255) }
      end,
    })
    assert.equal("a.world: the world has no maps: no file in its folder fits a pattern", message)
    refused("is not supported", "a.world", '{"patterns":[{"regexp":"((a+)+)x"}]}')
  end)

  for _, code in ipairs({
    "while true do end return {}",
    "return { a = (function() while true do end end)() }",
    'return { a = ("x"):rep(2^30) }',
    'return { a = "x" .. "y" }',
    "return { a = os.exit() }",
    "return { [print] = 1 }",
    "return setmetatable({}, {})",
    "return {}, os.exit()",
    "return { a = 1/0 }",
  }) do
    it("cannot hold code: " .. code, function()
      assert.matches("^a.lua:1: .*may hold only data", refusal("a.lua", code))
    end)
  end
end)
