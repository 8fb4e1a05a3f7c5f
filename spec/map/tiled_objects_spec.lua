local maps = require("spec.support.maps")

local function on_layer(objects, before, attributes)
  return maps.tiled((before or "") .. '<objectgroup name="Collision">' .. objects .. "</objectgroup>", attributes)
end

local function box_of(object)
  return { object.x, object.y, object.width, object.height }
end

describe("a Tiled object", function()
  it("is plain data", function()
    local map = on_layer('<object id="3" name="gate" class="door" x="8" y="4" width="6" height="2" visible="0"/>')
    assert.same({
      id = 3,
      name = "gate",
      class = "door",
      layer = "Collision",
      shape = "rectangle",
      x = 8,
      y = 4,
      width = 6,
      height = 2,
      angle = 0,
      points = { 8, 4, 14, 4, 14, 6, 8, 6 },
      visible = false,
      properties = {},
    }, map.objects[1])
  end)

  it("has typed properties", function()
    local simple = maps.properties("n", "int", -3, "f", "float", 0.5, "b", "bool", false, "s", "string", "007")
    local more = '<property name="o" type="object" value="12"/><property name="c" type="color" value="#ff102030"/>'
      .. '<property name="file" type="file" value="../a.ogg"/><property name="lines">one\n&lt;two&gt;</property>'
      .. '<property name="class" type="class">'
      .. '<properties><property name="hp" type="int" value="5"/></properties></property>'
      .. '<property name="list" type="list"><item type="int" value="1"/><item type="bool" value="true"/></property>'
    local object = "<objectgroup><object>" .. simple:gsub("</properties>", more .. "%0") .. "</object></objectgroup>"
    local expected = { n = -3, f = 0.5, b = false, s = "007", o = 12, c = "#ff102030", file = "game/a.ogg" }
    expected.lines, expected.class, expected.list = "one\n<two>", { hp = 5 }, { 1, true }
    assert.same(expected, maps.load("game/maps/a.tmx", maps.tmx(object)).objects[1].properties)
  end)

  it("reads the same from XML, JSON and Lua", function()
    local xml = on_layer(
      '<object id="1" type="ramp" x="8" y="4" rotation="90">'
        .. maps.properties("on", "bool", false)
        .. '<polygon points="0,0 4,0 4,-2.5"/></object>'
        .. '<object id="2" x="1" y="2" width="3" height="4"><text>hi</text></object>'
    )
    local json = [[{"tilewidth":16,"tileheight":16,"layers":[{"type":"objectgroup","name":"Collision","objects":[
      {"id":1,"class":"ramp","x":8,"y":4,"rotation":90,"properties":[{"name":"on","type":"bool","value":false}],
       "polygon":[{"x":0,"y":0},{"x":4,"y":0},{"x":4,"y":-2.5}]},
      {"id":2,"x":1,"y":2,"width":3,"height":4,"ellipse":false,"text":{"text":"hi"}}]}]}]]
    local lua =
      [[return { tilewidth = 16, tileheight = 16, layers = { { type = "objectgroup", name = "Collision", objects = {
      { id = 1, type = "ramp", shape = "polygon", x = 8, y = 4, rotation = 90, properties = { ["on"] = false },
        polygon = { { x = 0, y = 0 }, { x = 4, y = 0 }, { x = 4, y = -2.5 } } },
      { id = 2, shape = "text", x = 1, y = 2, width = 3, height = 4, text = "hi" } } } } }]]
    assert.same({ 8, 4, 8, 8, 10.5, 8 }, xml.objects[1].points)
    assert.equal("hi", xml.objects[2].text)
    assert.same(xml.objects, maps.load("a.tmj", json).objects)
    assert.same(xml.objects, maps.load("a.lua", lua).objects)
  end)

  it("joins the terrain only if it has an area", function()
    local map = on_layer(
      '<object x="0" y="0" width="16" height="8"/><object x="40" y="0"><point/></object><object id="9" x="50" y="0"/>'
        .. '<object x="60" y="0" width="9" height="9"><text>sign</text></object>'
    )
    assert.same({ 128, 0, 0, 16, 8 }, maps.extent(map))
    assert.matches('layer "Collision", object 9: a shape is left out', select(2, map:solid())[1], 1, true)
  end)

  it("is projected on an isometric map", function()
    local map =
      on_layer('<object x="16" y="0" width="16" height="16"/>', "", { orientation = "isometric", tilewidth = 32 })
    assert.same({ 48, 8, 64, 16, 48, 24, 32, 16 }, map.objects[1].points)
  end)

  it("moves with its layer", function()
    local map = maps.tiled('<group offsetx="3"><objectgroup offsety="0.5"><object x="1" y="1"/></objectgroup></group>')
    assert.same({ 4, 1.5, 0, 0 }, box_of(map.objects[1]))
  end)
end)

describe("a tile object", function()
  local TILE = maps.properties("a", "int", 1, "b", "int", 1) .. '<object x="0" y="0" width="4" height="8"/>'
  local TILESET = maps.tileset({ TILE }):gsub('id="0"', '%0 type="crate"')

  it("hangs from its bottom left, and inherits from its tile", function()
    local object =
      on_layer('<object gid="1" x="10" y="20">' .. maps.properties("b", "int", 2) .. "</object>", TILESET).objects[1]
    assert.same({ 10, 4, 16, 16 }, box_of(object))
    assert.same(
      { "tile", 1, "", "crate", { a = 1, b = 2 } },
      { object.shape, object.tile, object.flip, object.class, object.properties }
    )
  end)

  it("hangs from its bottom centre on an isometric map", function()
    local map = on_layer('<object gid="1" x="16" y="16"/>', TILESET, { orientation = "isometric", tilewidth = 32 })
    assert.same({ 24, 0, 16, 16 }, box_of(map.objects[1]))
  end)

  for alignment, corner in pairs({ topleft = { 0, 0 }, top = { -8, 0 }, center = { -8, -8 }, right = { -16, -8 } }) do
    it("follows the alignment " .. alignment, function()
      local tileset = TILESET:gsub("<tileset", '%0 objectalignment="' .. alignment .. '"')
      local object = on_layer('<object gid="1" x="0" y="0"/>', tileset).objects[1]
      assert.same(corner, { object.x, object.y })
    end)
  end

  it("scales, flips and turns its tile's shapes", function()
    local object = '<object gid="2147483649" x="0" y="0" width="32" height="8" rotation="%d"/>'
    assert.same({ 32, 24, -8, 32, -4 }, maps.extent(on_layer(object:format(0), TILESET)))
    assert.same({ 32, 4, 24, 8, 32 }, maps.extent(on_layer(object:format(90), TILESET)))
    assert.same({ 256, 0, -8, 32, 0 }, maps.extent(on_layer(object:format(0), TILESET), { solid = "cells" }))
  end)

  it("is its whole picture if its tile has no shapes", function()
    local map = on_layer('<object gid="2" x="0" y="16"/>', TILESET)
    assert.same({ 256, 0, 0, 16, 16 }, maps.extent(map))
    assert.same({}, map:chains({ solid = "shapes" }))
  end)
end)

describe("a template", function()
  local function instances(objects)
    return assert(maps.try({
      ["a.tmx"] = maps.tmx(
        maps.TILESET .. '<tileset firstgid="101" source="t.tsx"/><objectgroup>' .. objects .. "</objectgroup>"
      ),
      ["t.tsx"] = '<tileset tilewidth="8" tileheight="8"><tile id="2" type="key"/></tileset>',
      ["kit/key.tx"] = '<template><tileset firstgid="1" source="../t.tsx"/><object gid="3"/></template>',
      ["kit/ramp.tj"] = [[{"type":"template","object":{"name":"ramp","type":"slope","rotation":90,"visible":false,
        "polygon":[{"x":0,"y":0},{"x":4,"y":0},{"x":4,"y":2}],
        "properties":[{"name":"a","type":"int","value":1},{"name":"b","type":"int","value":1}]}}]],
    }, "a.tmx")).objects
  end

  it("gives what its instance leaves out", function()
    local objects = instances(
      '<object template="kit/ramp.tj" x="10" y="0"/>'
        .. '<object template="kit/ramp.tj" name="mine" rotation="0" visible="1">'
        .. maps.properties("b", "int", 2)
        .. "</object>"
    )
    local function summary(object)
      return { object.name, object.class, object.visible, object.points, object.properties }
    end
    assert.same({ "ramp", "slope", false, { 10, 0, 10, 4, 8, 4 }, { a = 1, b = 1 } }, summary(objects[1]))
    assert.same({ "mine", "slope", true, { 0, 0, 4, 0, 4, 2 }, { a = 1, b = 2 } }, summary(objects[2]))
  end)

  it("may be a tile's collision shape, even of the tileset that it names", function()
    local files = {
      ["a.tmx"] = maps.tmx('<tileset firstgid="1" source="sets/t.tsx"/>' .. maps.layer("a", "1")),
      ["sets/t.tsx"] = maps.tileset({ '<object template="edge.tx" x="2" y="3"/>' }),
      ["sets/edge.tx"] = '<template><tileset firstgid="1" source="t.tsx"/><object width="4" height="5"/></template>',
    }
    assert.same({ 20, 2, 3, 6, 8 }, maps.extent(assert(maps.try(files, "a.tmx"))))
  end)

  it("has a gid of its own tileset, and its instance one of the map's", function()
    local objects = instances('<object template="kit/key.tx"/><object template="kit/key.tx" gid="3"/>')
    assert.same({ 103, "key", 3, "" }, { objects[1].tile, objects[1].class, objects[2].tile, objects[2].class })
  end)
end)

describe("a tile object whose tileset a Lua export lacks", function()
  it("still hangs from its bottom left", function()
    local object = { shape = "rectangle", gid = 0, x = 10, y = 50, width = 32, height = 32 }
    local export = { tilewidth = 16, tileheight = 16, layers = { { type = "objectgroup", objects = { object } } } }
    object = assert(require("tileweld").load(export)).objects[1]
    assert.same({ "tile", 10, 18, 32, 32 }, { object.shape, object.x, object.y, object.width, object.height })
  end)
end)
