local maps = require("spec.support.maps")
local tileweld = require("tileweld")

describe("the option markers", function()
  it("empties their cells in a grid or a text map, which stay as they were", function()
    local grid, options = tileweld.Grid.from_text("#oé#"), { markers = { "o", "é", "coin", ".", "", "x" } }
    for _, source in ipairs({ grid, maps.load("a.txt", "#oé#") }) do
      local terrain = tileweld.terrain(false, source, options)
      assert.same({ "35,0,0,35", {} }, { maps.rows(terrain:grid()), terrain:report().warnings })
      terrain:set(1, 0, "o")
      assert.is_true(terrain:contains(1.5, 0.5))
    end
    assert.equal("35,111,233,35", maps.rows(grid))
    assert.equal(0, tileweld.terrain(false, maps.load("a.txt", "o"), options):get(0, 0))
  end)

  it("lets a text map with no solid layer say so", function()
    assert.error_matches(function()
      tileweld.terrain(false, maps.load("a.txt", "#o#"), { markers = { "o" }, layers = { tiles = false } })
    end, "nothing is solid")
  end)

  it("leaves objects out by class or name, unless they are marked collidable", function()
    local box = '<object x="%d" width="1" height="%d" %s>%s</object>'
    local objects = box:format(0, 1, "", "")
      .. box:format(2, 2, 'type="coin"', "")
      .. box:format(4, 4, 'name="P"', "")
      .. box:format(6, 8, 'type="coin"', maps.properties("collidable", "bool", true))
    local map = maps.tiled('<objectgroup name="Walls">' .. objects .. "</objectgroup>")
    assert.equal(1 + 8, maps.extent(map, { markers = { "coin", "P", "" } })[1])
  end)

  it("takes only strings", function()
    assert.error_matches(function()
      tileweld.terrain(false, tileweld.Grid.new(1, 1), { markers = { "a", 2 } })
    end, "markers[2]: expected a string, got 2", 1, true)
  end)
end)

describe("map:objects_in", function()
  local function layer(name, id)
    return ('<objectgroup name="%s"><object id="%d"/></objectgroup>'):format(name, id)
  end
  local map = maps.tiled(
    maps.layer("t", "1") .. layer("a", 1) .. '<group name="g">' .. layer("a", 2) .. layer("b", 3) .. "</group>"
  )

  it("gives the objects of a layer's name or path, or of a group", function()
    local all = map.objects
    assert.same({ { all[1], all[2] }, { all[2], all[3] } }, { map:objects_in("a"), map:objects_in("g") })
    assert.equal(all[2], map:objects_in("g/a")[1])
  end)

  it("names the object layers when it is asked for another", function()
    assert.error_matches(function()
      map:objects_in("t")
    end, 'there is no object layer "t" (object layers: "a", "g/a", "g/b")', 1, true)
  end)
end)
