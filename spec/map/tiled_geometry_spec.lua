local maps = require("spec.support.maps")

local H, V, D, R = 2147483648, 1073741824, 536870912, 268435456

local function gid(number)
  return ("%.0f"):format(number)
end

local function box(x, y, width, height, more)
  return ('<object x="%s" y="%s" width="%s" height="%s" %s/>'):format(x, y, width, height, more or "")
end

local function line(kind, points)
  return ('<object x="0" y="0"><%s points="%s"/></object>'):format(kind, points)
end

---The extent of one tile in cell (0, 0).
local function alone(tileset, cell, attributes)
  return maps.extent(maps.tiled(tileset .. maps.layer("a", gid(cell or 1)), attributes))
end

describe("a tile's drawn shape", function()
  for flips, expected in pairs({
    [0] = { 1, 2, 5, 4 },
    [H] = { 11, 2, 15, 4 },
    [V] = { 1, 12, 5, 14 },
    [H + V] = { 11, 12, 15, 14 },
    [D] = { 2, 1, 4, 5 },
    [D + H] = { 12, 1, 14, 5 },
    [D + V] = { 2, 11, 4, 15 },
    [D + H + V] = { 12, 11, 14, 15 },
    [R] = { 1, 2, 5, 4 },
  }) do
    it("flips diagonally first, with bits " .. gid(flips / R), function()
      table.insert(expected, 1, 8)
      assert.same(expected, alone(maps.tileset({ box(1, 2, 4, 2) }), 1 + flips))
    end)
  end

  it("turns on a hexagonal map", function()
    local tileset = maps.tileset({ box(12, 7, 4, 2) })
    local hexagonal = { orientation = "hexagonal", hexsidelength = 8 }
    assert.same({ 8, 0, 7, 4, 9 }, alone(tileset, 1 + D + R, hexagonal))
    assert.same({ 9.1, 11, 12.9, 15.4 }, { select(2, (table.unpack or unpack)(alone(tileset, 1 + D, hexagonal))) })
  end)

  it("stands on the cell's bottom left when oversized, and is offset after flipping", function()
    local tileset = maps.tileset({ box(0, 0, 4, 40) }, 'tilewidth="24" tileheight="40"', '<tileoffset x="3" y="-5"/>')
    assert.same({ 160, 3, -29, 7, 11 }, alone(tileset))
    assert.same({ 160, 23, -29, 27, 11 }, alone(tileset, 1 + H))
    assert.same({ 160, 3, -13, 43, -9 }, alone(tileset, 1 + D))
  end)

  it("follows the size or the sub-rectangle of a collection's image", function()
    local tileset = maps.tileset({ '<image source="a.png" width="8" height="32"/>' .. box(0, 0, 8, 2) })
    assert.same({ 16, 0, -16, 8, -14 }, alone(tileset))
    assert.same({ 16, 0, 12, 8, 14 }, alone((tileset:gsub('id="0"', 'id="0" x="0" y="9" width="8" height="4"'))))
  end)

  it("is scaled by tilerendersize and fillmode", function()
    local attributes = 'tilewidth="32" tileheight="64" tilerendersize="grid"'
    assert.same({ 128, 0, 8, 16, 16 }, alone(maps.tileset({ box(0, 32, 32, 32) }, attributes)))
    attributes = attributes .. ' fillmode="preserve-aspect-fit"'
    assert.same({ 64, 4, 8, 12, 16 }, alone(maps.tileset({ box(0, 32, 32, 32) }, attributes)))
  end)

  it("is projected when its tileset has an isometric grid", function()
    local grid = '<grid orientation="isometric" width="32" height="16"/>'
    local tileset = maps.tileset({ box(0, 0, 16, 16) }, 'tilewidth="32" tileheight="48"', grid)
    assert.same({ 256, 0, 0, 32, 16 }, alone(tileset, 1, { orientation = "isometric", tilewidth = 32, height = 1 }))
  end)

  it("turns clockwise about its position", function()
    assert.same({ 12, 6, 4, 8, 10 }, alone(maps.tileset({ box(8, 4, 6, 2, 'rotation="90"') })))
  end)

  it("may be an ellipse or a capsule", function()
    for shape, area in pairs({ ellipse = math.pi * 8 * 4, capsule = math.pi * 16 + 64 }) do
      local extent = alone(maps.tileset({ ('<object x="0" y="4" width="16" height="8"><%s/></object>'):format(shape) }))
      assert.near(area, table.remove(extent, 1), area * 0.025)
      assert.same({ 0, 4, 16, 12 }, extent)
    end
  end)

  it("stays open if it is a polyline", function()
    assert.equal(
      0,
      maps.measure(maps.tiled(maps.tileset({ line("polyline", "0,0 16,0 16,16") }) .. maps.layer("a", "1")):chains())
    )
  end)

  it("is reported with its tile when it has no area, and leaves no square", function()
    local tileset = maps.tileset({ box(3, 3, 0, 5), box(0, 0, 0, 0), box(0, 0, 16, 16) })
    local map = maps.tiled(tileset .. maps.layer("Walls", "1,0,3"))
    local _, warnings = map:solid()
    assert.equal(1, #warnings)
    assert.matches('tile 1 (id 0 in "shapes"): a shape is left out', warnings[1], 1, true)
    assert.same({ 256, 32, 0, 48, 16 }, maps.extent(map))
  end)

  it("is cut where it crosses itself, with a warning", function()
    local map = maps.tiled(maps.tileset({ line("polygon", "0,0 16,16 16,0 0,16") }) .. maps.layer("a", "1"))
    assert.same({ 128, 0, 0, 16, 16 }, maps.extent(map))
    assert.matches("tile 1 .*crosses", select(2, map:solid())[1])
  end)

  it("may be far too large for a layer, so long as only objects use it", function()
    local tileset = maps.tileset({ "", '<image source="a.png" width="4000" height="16"/>' .. box(0, 0, 4000, 16) })
    assert.equal(256, maps.extent(maps.tiled(tileset .. maps.layer("Walls", "1")))[1])
  end)

  it("may repeat points, or have a spike", function()
    assert.equal(128, alone(maps.tileset({ line("polygon", "0,0 16,0 16,0 16,16 0,0") }))[1])
    assert.equal(64, alone(maps.tileset({ line("polygon", "0,0 16,0 8,0 8,8 0,8") }))[1])
  end)
end)

describe("a Tiled layer", function()
  it("adds up the offsets of its groups", function()
    local layer = maps.layer("Walls", "1", "", 'offsetx="0.5" offsety="-3" visible="0"')
    local map = maps.tiled('<group name="a" offsetx="10"><group name="b" offsety="1.5">' .. layer .. "</group></group>")
    assert.same({ 256, 10.5, -1.5, 26.5, 14.5 }, maps.extent(map))
    assert.same(
      { name = "Walls", path = "a/b/Walls", type = "tiles", class = "", visible = false, properties = {} },
      map.layers[1]
    )
  end)

  it("is found by its name, its path or its group", function()
    local map = maps.tiled(
      '<group name="g">'
        .. maps.layer("a", "1,1,0")
        .. "</group>"
        .. '<group name="h">'
        .. maps.layer("a", "0,2,2")
        .. "</group>"
    )
    assert.equal("1,2,2", maps.rows(map:grid("a")))
    assert.equal("1,1,0", maps.rows(map:grid("g/a")))
    assert.same({ 512, 16, 0, 48, 16 }, maps.extent(map, { layers = { "h" } }))
  end)

  it("tells where each tile's picture goes", function()
    local tileset = maps.tileset({}, 'tilewidth="24" tileheight="40"', '<tileoffset x="3" y="-5"/>')
    assert.same({
      { col = 0, row = 0, tile = 1, flip = "", x = 3, y = -29, width = 24, height = 40, properties = {} },
      { col = 1, row = 0, tile = 2, flip = "d", x = 19, y = -13, width = 40, height = 24, properties = {} },
    }, maps.tiled(tileset .. maps.layer("a", "1," .. gid(2 + D))):tiles())
  end)
end)

describe("a map that is not orthogonal", function()
  local ROWS = { "1,1,1,0,1", "1,0,1,1,1", "1,1,1,0,0", "0,1,1,1,1", "1,0,0,1,1" }

  ---The area and perimeter of the cells' union, by cancelling the edges that two cells share.
  local function by_hand(corners_of)
    local edges, area, perimeter = {}, 0, 0
    for row = 0, #ROWS - 1 do
      for col = 0, 4 do
        local corners = ROWS[row + 1]:sub(2 * col + 1, 2 * col + 1) == "1" and corners_of(col, row) or {}
        for index, a in ipairs(corners) do
          local b = corners[index % #corners + 1]
          local length = math.sqrt((a[1] - b[1]) ^ 2 + (a[2] - b[2]) ^ 2)
          local shared = edges[("%g %g %g %g"):format(b[1], b[2], a[1], a[2])]
          edges[("%g %g %g %g"):format(a[1], a[2], b[1], b[2])] = true
          area, perimeter = area + (a[1] * b[2] - b[1] * a[2]) / 2, perimeter + (shared and -length or length)
        end
      end
    end
    return area, perimeter
  end

  local function check(attributes, corners_of)
    attributes.width, attributes.height = 5, #ROWS
    local map = maps.tiled(maps.layer("Walls", table.concat(ROWS, "/")), attributes)
    local area, perimeter = by_hand(corners_of)
    for _, options in ipairs({ {}, { weld = 0 } }) do
      local found_area, found_perimeter, bounds = maps.measure(map:chains(options))
      assert.near(area, found_area, area * 1e-4)
      assert.near(perimeter, found_perimeter, perimeter * 1e-4)
      local top = math.huge
      for col = 0, 2 do
        for _, corner in ipairs(corners_of(col, 0)) do
          top = math.min(top, corner[2])
        end
      end
      assert.near(top, bounds[2], 0.01)
    end
  end

  for _, size in ipairs({ { 64, 32 }, { 30, 14 }, { 33, 17 } }) do
    it(("has true isometric outlines at %d x %d"):format(size[1], size[2]), function()
      local w, h = size[1] / 2, size[2] / 2
      check({ orientation = "isometric", tilewidth = size[1], tileheight = size[2] }, function(col, row)
        local x, y = (col - row + 5) * w, (col + row) * h
        return { { x, y }, { x + w, y + h }, { x, y + 2 * h }, { x - w, y + h } }
      end)
    end)
  end

  for _, case in ipairs({ { 64, 32, 0 }, { 30, 14, 0 }, { 14, 12, 6 }, { 60, 52, 30 }, { 32, 32, 2 } }) do
    for _, axis in ipairs({ "x", "y" }) do
      for index, parity in pairs({ odd = 1, even = 0 }) do
        local w, h, side = case[1], case[2], case[3]
        local orientation = side > 0 and "hexagonal" or "staggered"
        it(("has true %s outlines at %d x %d, axis %s, index %s"):format(orientation, w, h, axis, index), function()
          local attributes = { orientation = orientation, tilewidth = w, tileheight = h, hexsidelength = side }
          attributes.staggeraxis, attributes.staggerindex = axis, index
          check(attributes, function(col, row)
            local s = side / 2
            if axis == "y" then
              local x, y = col * w + w / 2 + (row % 2 == parity and w / 2 or 0), row * (h + side) / 2 + h / 2
              return {
                { x, y - h / 2 },
                { x + w / 2, y - s },
                { x + w / 2, y + s },
                { x, y + h / 2 },
                { x - w / 2, y + s },
                { x - w / 2, y - s },
              }
            end
            local x, y = col * (w + side) / 2 + w / 2, row * h + h / 2 + (col % 2 == parity and h / 2 or 0)
            return {
              { x - s, y - h / 2 },
              { x + s, y - h / 2 },
              { x + w / 2, y },
              { x + s, y + h / 2 },
              { x - s, y + h / 2 },
              { x - w / 2, y },
            }
          end)
        end)
      end
    end
  end

  it("has true oblique outlines", function()
    check({ orientation = "oblique", skewx = -6, skewy = 2 }, function(col, row)
      local x, y = 16 * col - 6 * row, 16 * row + 2 * col
      return { { x, y }, { x + 16, y + 2 }, { x + 10, y + 18 }, { x - 6, y + 16 } }
    end)
  end)

  it("staggers negative rows like the others", function()
    local chunk = '<chunk x="0" y="-1" width="1" height="1">1</chunk>'
    local layer = '<layer name="Walls"><data encoding="csv">' .. chunk .. "</data></layer>"
    assert.same({ 128, 8, -8, 24, 8 }, maps.extent(maps.tiled(layer, { orientation = "staggered", infinite = 1 })))
  end)

  it("puts an isometric map's top corner where Tiled does", function()
    local map = maps.tiled(maps.layer("Walls", "1,0,0/0,0,0"), { orientation = "isometric", tilewidth = 32 })
    assert.same({ 256, 16, 0, 48, 16 }, maps.extent(map))
  end)
end)
