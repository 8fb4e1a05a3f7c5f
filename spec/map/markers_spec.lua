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
