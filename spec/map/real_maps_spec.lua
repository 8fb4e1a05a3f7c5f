local maps = require("spec.support.maps")
local tileweld = require("tileweld")

describe("real maps", function()
  if not maps.folder then
    pending("need TILEWELD_DATA")
    return
  end

  local function load(row)
    return assert(tileweld.load(maps.folder .. row.file, { level = row.level ~= "-" and row.level or nil }))
  end

  it("come with their answers", function()
    assert.is_true(#maps.answers("cells.tsv") > 0 and #maps.answers("shapes.tsv") > 0)
  end)

  for _, row in ipairs(maps.answers("cells.tsv")) do
    it(("have the right cells: %s %s %s"):format(row.file, row.level, row.layer), function()
      local grid = load(row):grid(row.layer)
      local chains = grid:chains()
      local area, perimeter = maps.measure(chains)
      local expected = { tonumber(row.cells), tonumber(row.groups), tonumber(row.loops), tonumber(row.perimeter) }
      assert.same(expected, { area, #grid:groups(), #chains, perimeter })
    end)

    if row.orientation ~= "orthogonal" then
      it(("have whole %s cells: %s %s"):format(row.orientation, row.file, row.layer), function()
        local map = load(row)
        local share = row.orientation == "hexagonal" and 3 / 4 or 1 / 2
        local area = maps.measure(map:chains({ layers = { row.layer }, solid = "cells" }))
        assert.near(1, area / (tonumber(row.cells) * map.tile_width * map.tile_height * share), 1e-6)
      end)
    end
  end

  for _, row in ipairs(maps.answers("shapes.tsv")) do
    it(("have the right shapes: %s %s"):format(row.file, row.layer), function()
      local area, _, box = maps.measure(load(row):chains({ layers = { row.layer }, solid = "shapes", weld = 0 }))
      assert.near(tonumber(row.area), area, tonumber(row.area) / 1000)
      for index, column in ipairs({ "minx", "miny", "maxx", "maxy" }) do
        assert.near(tonumber(row[column]), box[index], 0.05, column)
      end
    end)
  end

  it("lose their hairline cracks to the default weld", function()
    local checked = 0
    for _, row in ipairs(maps.answers("shapes-detail.tsv")) do
      if row.file:find("demo.tmx", 1, true) then
        local _, perimeter = maps.measure(load(row):chains({ layers = { row.layer }, solid = "shapes" }))
        local closed = tonumber(row.perimeter_gap1)
        assert.is_true(perimeter <= closed * 1.001 and perimeter > closed * 0.9, perimeter .. " against " .. closed)
        checked = checked + 1
      end
    end
    assert.equal(1, checked)
  end)
end)
