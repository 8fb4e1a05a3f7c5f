local read = require("tileweld.terrain.read")
local tileweld = require("tileweld")

describe("the place of a point in an inner corner", function()
  it("is the cell whose face it is on, never the hidden one behind", function()
    local terrain = tileweld.terrain(false, tileweld.Grid.from_text("###\n#.#\n###"))
    for _, corner in ipairs({ { 1, 1 }, { 2, 1 }, { 1, 2 }, { 2, 2 } }) do
      local x, y = corner[1], corner[2]
      local across, down = read.place_at(terrain, 0, x, y, 3 - 2 * x, 0), read.place_at(terrain, 0, x, y, 0, 3 - 2 * y)
      assert.same({ 2 * x - 2, 1, 1, 2 * y - 2 }, { across.col, across.row, down.col, down.row })
    end
  end)
end)
