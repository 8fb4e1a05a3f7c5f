local core = require("tileweld.core")

local function new_terrain()
  local native = core.terrain(0, 0, false, false, 0, 0, 1, 1, 1 / 32, 0.01, 0.02, 0)
  local material = native:material("solid", 1, 1, 0.5, 0)
  local sheet = native:sheet(0, 0, 0, 1, 0, 0, 1, "none", 0, 0, false, 0, 0, 0, 0)
  native:define(sheet, 0, { { { 0, 0, 1, 0, 1, 1, 0, 1 }, material } }, 0, 0, 0, 0)
  return native, sheet
end

describe("a chunk's revision", function()
  it("grows with an edit there, and with no other", function()
    local native, sheet = new_terrain()
    local near, far = core.revision(native, 4, 4, 6, 6), core.revision(native, -40, 4, -38, 6)
    local cells = core.cells_revision(native, sheet, 16, 0, 16, 16)
    native:fill(0, 5, 5, 1, 1, 1)
    assert.is_true(core.revision(native, 4, 4, 6, 6) > near)
    assert.equal(far, core.revision(native, -40, 4, -38, 6))
    assert.equal(cells, core.cells_revision(native, sheet, 16, 0, 16, 16))
    assert.equal(core.revision(native), core.revision(native, -1e6, -1e6, 1e6, 1e6))
    native:fill(0, 31, 15, 1, 1, 1)
    assert.is_true(core.cells_revision(native, sheet, 16, 0, 16, 16) > cells)
  end)

  it("grows with an edit of a sheet whose tiles have no shapes", function()
    local native = new_terrain()
    local sheet = native:sheet(1, 0, 0, 1, 0, 0, 1, "none", 0, 0, false, 0, 0, 0, 0)
    local before = core.cells_revision(native, sheet, 32, 0, 16, 16)
    native:fill(1, 40, 5, 1, 1, 1)
    assert.is_true(core.cells_revision(native, sheet, 32, 0, 16, 16) > before)
    assert.is_false(native:pending())
  end)

  it("misses no edit when there are too many chunks to remember", function()
    local native = new_terrain()
    for col = 0, 1500 * 64, 64 do
      local before = core.revision(native, col, 0, col + 1, 1)
      native:fill(0, col, 0, 1, 1, 1)
      assert.is_true(core.revision(native, col, 0, col + 1, 1) > before)
    end
  end)
end)
