local engine = require("spec.support.engine")
local sweep = require("spec.support.sweep")
local tileweld = require("tileweld")

-- Cells -20 to 19, so that a chunk border lies in the middle of every run.
local function terrain(kind)
  local half = sweep.LENGTH / 2
  local wall = kind == "wall"
  local text = (wall and "#\n" or "#"):rep(sweep.LENGTH)
  local grid = tileweld.Grid.from_text(text, wall and { row = -half } or { col = -half })
  return function(world)
    local made = tileweld.terrain(world, grid, { origin = wall and { 0, half } or { half, 0 } })
    assert.is_true(made:report().chunks > 1)
  end
end

describe("the ghost collision sweep on " .. engine.name, function()
  for _, kind in ipairs({ "floor", "wall", "ball" }) do
    it(kind .. ": affects none of its runs on terrain", function()
      assert.equal(0, sweep.count(engine.world, kind, terrain(kind)))
    end)

    it(kind .. ": affects most of its runs on a box per tile", function()
      assert.is_true(sweep.count(engine.world, kind, sweep.box_per_tile(kind)) > sweep.RUNS / 2)
    end)
  end
end)
