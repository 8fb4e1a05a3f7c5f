-- Pictures as the editors' own sources draw them.
local art = require("spec.support.art")
local json = require("dkjson")
local maps = require("spec.support.maps")

describe("Tiled's pictures", function()
  it("take the opacity of a template, unless the instance has its own", function()
    local objects = '<object template="a.tx"/><object template="a.tx" opacity="0.5"/>'
    local pictures = art
      .load({
        ["a.tmx"] = maps.tmx('<objectgroup name="o">' .. objects .. "</objectgroup>"),
        ["a.tx"] = '<template><tileset firstgid="1" source="t.tsx"/><object gid="1" opacity="0.25"/></template>',
        ["t.tsx"] = art.tileset("t.png", 8, 8),
      }, "a.tmx")
      :pictures()
    assert.same({ 0.25, 0.5 }, { pictures[1].color[4], pictures[2].color[4] })
  end)

  it("stay on a frame of 0 ms", function()
    local frames = '<frame tileid="1" duration="100"/><frame tileid="2" duration="0"/><frame tileid="3" duration="9"/>'
    local tileset = art.tileset("t.png", 8, 8, '<tile id="0"><animation>' .. frames .. "</animation></tile>")
    local shown = maps.tiled(tileset .. maps.layer("a", "1")):pictures()[1].frames
    assert.same({ 2, 16, math.huge }, { #shown, shown[2].image.x, shown[2].duration })
  end)
end)

describe("an LDtk entity of 8 x 20 with a tile of 16 x 8, pivoted at its foot,", function()
  local function load(mode, height)
    local entity = { __identifier = "E", defUid = 3, px = { 4, 20 }, width = 8, height = height or 20 }
    entity.__tile = { tilesetUid = 9, x = 0, y = 0, w = 16, h = 8 }
    local layer = art.layer("Things", "Entities", "0", { entityInstances = { entity } })
    local project = json.decode(art.project({ art.level("A", { layer }) }, { {} }))
    project.defs.entities = {
      {
        uid = 3,
        pivotX = 0.5,
        pivotY = 1,
        tileRenderMode = mode,
        tileOpacity = 0.5,
        nineSliceBorders = { 1, 0, 1, 0 },
      },
    }
    return maps.try({ ["a.ldtk"] = json.encode(project) }, "a.ldtk")
  end

  -- Each picture's box, and then the rectangle of the image.
  for mode, expected in pairs({
    Stretch = "0 0 8 20 < 0 0 16 8",
    FitInside = "0 16 8 4 < 0 0 16 8",
    Cover = "0 0 8 20 < 6.4 0 3.2 8",
    FullSizeCropped = "0 12 8 8 < 4 0 8 8",
    FullSizeUncropped = "-4 12 16 8 < 0 0 16 8",
    Repeat = "0 0 8 8 < 0 0 8 8, 0 8 8 8 < 0 0 8 8, 0 16 8 4 < 0 0 8 4",
    NineSlice = "0 1 8 6 < 0 1 8 6, 0 7 8 6 < 0 1 8 6, 0 13 8 6 < 0 1 8 6, 0 0 8 1 < 0 0 8 1, 0 19 8 1 < 0 7 8 1",
  }) do
    it("is drawn in the mode " .. mode, function()
      local found = {}
      for index, p in ipairs(assert(load(mode)):pictures("Things")) do
        local image = ("%g %g %g %g"):format(p.image.x, p.image.y, p.image.width, p.image.height)
        found[index] = ("%g %g %g %g < %s"):format(p.x, p.y, p.width, p.height, image)
        assert.equal(0.5, p.color[4])
      end
      assert.equal(expected, table.concat(found, ", "))
    end)
  end

  it("is refused if it repeats past the limit", function()
    assert.matches("which is the limit", select(2, load("Repeat", 9e8)))
  end)
end)
