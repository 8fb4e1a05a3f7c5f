local Recorder = require("spec.support.recorder")
local outline = require("tileweld.terrain.outline")
local tileweld = require("tileweld")

local Grid = tileweld.Grid

local SLOPE = { 0, 1, 1, 0, 1, 1 }

local function box(x1, y1, x2, y2)
  return { x1, y1, x2, y1, x2, y2, x1, y2 }
end

local function chains_of(rows, options)
  local result = {}
  for i, chain in ipairs(outline(Grid.from_text((rows:gsub(" / ", "\n"))), options)) do
    local words = {}
    for j = 1, #chain.points, 2 do
      words[#words + 1] = Recorder.name({ chain.points[j], chain.points[j + 1] })
    end
    result[i] = table.concat(words, " ")
  end
  return result
end

describe("tiles of any shape", function()
  it("weld into one outline with no inner edges", function()
    local tiles = { s = { polygon = SLOPE }, h = { polygon = box(0, 0.5, 1, 1) } }
    assert.same({ "2,0 3,0 3,0.5 5,0.5 5,2 0,2" }, chains_of(".s#hh / s####", { tiles = tiles }))
  end)

  it("may be concave, and wound either way", function()
    local cup, reversed = { 0, 0, 0.25, 0, 0.5, 0.5, 0.75, 0, 1, 0, 1, 1, 0, 1 }, {}
    for i = #cup - 1, 1, -2 do
      reversed[#reversed + 1], reversed[#reversed + 2] = cup[i], cup[i + 1]
    end
    assert.same(
      { "0,0 0.25,0 0.5,0.5 0.75,0 1.25,0 1.5,0.5 1.75,0 2,0 2,1 0,1" },
      chains_of("ab", { tiles = { a = { polygon = cup }, b = { polygon = reversed } } })
    )
  end)

  it("unite where they overlap within a tile", function()
    local cross = { polygons = { box(0, 0.4, 1, 0.6), box(0.4, 0, 0.6, 1) } }
    local area, length = Recorder.new("x", { tiles = { x = cross } }):measure()
    assert.near(0.36, area, 1e-9)
    assert.near(4, length, 1e-9)
  end)

  it("may overhang their cell, across a chunk border", function()
    local grid = Grid.from_text("t.#", { col = 15 })
    local recorder = Recorder.new(grid, { tiles = { t = { polygon = box(-1.5, -0.5, 2.5, 0.5) } } })
    local area, length = recorder:measure()
    assert.near(4.75, area, 1e-9)
    assert.near(12, length, 1e-9)
    assert.is_true(recorder.terrain:contains(13.6, -0.4))
  end)

  it("keep a long slope straight through the cells that it crosses", function()
    assert.same({ "0,0 7,3 0,3" }, chains_of("t", { tiles = { t = { polygon = { 0, 0, 7, 3, 0, 3 } } } }))
  end)

  it("may be far larger than a chunk", function()
    local arrow = { -60, -60, 60, -59, 0, 0, 60, 60, -60, 60 }
    for _, geometry in ipairs({ "chains", "rectangles" }) do
      local recorder = Recorder.new("a", { geometry = geometry, tiles = { a = { polygon = arrow } } })
      assert.near(10770, recorder:measure(), 0.1)
    end
  end)

  it("leave holes in the group of the outline around them", function()
    local rows = "#####..s## / #...#..#.# / #.#.#..### / #...# / #####"
    local found = {}
    local grid = Grid.from_text((rows:gsub(" / ", "\n")))
    for i, chain in ipairs(outline(grid, { tiles = { s = { polygon = SLOPE } } })) do
      found[i] = (chain.hole and "hole " or "outer ") .. chain.group
    end
    assert.same({ "outer 1", "outer 2", "hole 1", "hole 2", "outer 3" }, found)
  end)

  it("give the grid's own chains when they are all squares", function()
    local state = 7
    for _, size in ipairs({ 5, 61, 130 }) do
      local grid = Grid.new(size, size, { col = -3, row = -70 })
      for i = 0, size * size - 1 do
        state = state * 16807 % 2147483647
        grid:set(i % size - 3, math.floor(i / size) - 70, state % 10 < 7 and 1 or 0)
      end
      assert.same(grid:chains(), outline(grid))
    end
  end)

  it("turn over with y_up, and keep their solid side", function()
    local recorder =
      Recorder.new("s", { tiles = { s = { polygon = SLOPE } }, y_up = true, origin = { 10, 5 }, tile_size = 2 })
    assert.same({ "10,3>12,3", "12,3>12,5", "12,5>10,3" }, recorder:edges())
    assert.is_true(recorder.terrain:contains(11.9, 3.1))
  end)

  it("are covered exactly by rectangles and trapezoids", function()
    local recorder = Recorder.new("s###. / #####", { geometry = "rectangles", tiles = { s = { polygon = SLOPE } } })
    assert.equal(3, #recorder:pieces("polygon"))
    assert.equal(0, #recorder:pieces("chain"))
    assert.near(8.5, recorder:measure(), 1e-9)
  end)
end)

describe("the weld", function()
  it("closes the gaps between shapes 31.7 wide on tiles of 32, and names the tile", function()
    local options = { tile_size = 32, tiles = { n = { polygon = box(0, 0, 31.7 / 32, 1) } } }
    assert.same({ "0,0 96,0 96,32 0,32" }, chains_of("nnn", options))
    local warnings = Recorder.new("nnn", options, 32).terrain:report().warnings
    assert.same({ 'tiles["n"]: its shape misses a cell border by 0.3, and was welded to it' }, warnings)
    options.weld = 0
    assert.equal(3, #chains_of("nnn", options))
  end)

  it("levels a step between neighbours, and bends the slope and not the flat", function()
    local tiles = { a = { polygon = box(0, 0.5, 1, 1) }, b = { polygon = box(0, 0.52, 1, 1) } }
    tiles.s = { polygon = { 0, 0.52, 1, 0, 1, 1, 0, 1 } }
    assert.same({ "0,0.5 1,0.5 3,0.52 4,0.52 4,1 0,1" }, chains_of("aabb", { tiles = tiles }))
    assert.same({ "3,0 3,1 0,1 0,0.5 2,0.5" }, chains_of("aas", { tiles = tiles }))
  end)

  it("closes a gap between two shapes of one tile", function()
    local split = { polygons = { box(0, 0, 0.49, 1), box(0.51, 0, 1, 1) } }
    assert.same({ "0,0 1,0 1,2 0,2" }, chains_of("g / g", { tiles = { g = split } }))
    assert.equal(2, #chains_of("g / g", { tiles = { g = split }, weld = 0.01 }))
  end)

  it("does not swallow a shape thinner than itself", function()
    assert.is_true(
      Recorder.new("ttt", { tiles = { t = { polygon = box(0, 0, 1, 0.02) } } }).terrain:contains(1.5, 0.01)
    )
  end)

  it("leaves no segment under 5.5 mm at any size, even at 0", function()
    local ragged = { 0, 0.5, 0.001, 0.499, 0.3, 0.5, 0.3, 0.503, 0.302, 0.503, 0.9999, 0.4, 1, 1, 0, 1 }
    for _, size in ipairs({ 0.025, 0.3, 1, 32, 1024 }) do
      local segments = Recorder.new("rrr", { tile_size = size, weld = 0, tiles = { r = { polygon = ragged } } })
        :segments()
      assert.is_true(#segments > 4)
      for _, s in ipairs(segments) do
        assert.is_true(math.sqrt((s.a[1] - s.b[1]) ^ 2 + (s.a[2] - s.b[2]) ^ 2) >= 0.0055)
      end
    end
  end)
end)

describe("outlines", function()
  it("are cut where the material changes, with each other's points as ghosts", function()
    local recorder = Recorder.new("#i#", { tiles = { i = { friction = 0 } } })
    assert.same(
      { "1,0>2,0", "2,1>1,1" },
      recorder:edges(function(piece)
        return piece.friction == 0
      end)
    )
    assert.equal(8, #recorder:segments())
  end)

  it("are not cut between tiles that behave alike", function()
    local tiles = { a = { properties = { kind = "rock" } }, b = { properties = { kind = "rock" } } }
    assert.equal(4, #Recorder.new("abab", { tiles = tiles }):segments())
  end)

  it("are separate and closed for each filter", function()
    local area, length = Recorder.new("#f#", { tiles = { f = { category = 2 } } }):measure()
    assert.same({ 3, 12 }, { area, length })
  end)

  it("run on into a one-way top, over a wall that starts 2 cm lower", function()
    local recorder = Recorder.new("#-#", { tiles = { ["-"] = { one_way = true } } })
    local edges = table.concat(recorder:edges(), " ")
    assert.truthy(edges:find("1,0.02>1,1", 1, true) and edges:find("2,1>2,0.02", 1, true))
    for _, segment in ipairs(recorder:segments()) do
      if segment.piece.one_way then
        assert.same({ { 0, 0 }, { 1, 0 }, { 2, 0 }, { 3, 0 } }, { segment.before, segment.a, segment.b, segment.after })
      end
    end
  end)

  it("lose no more than 4 cm of a shallow face that starts at a one-way top", function()
    local tiles = { ["-"] = { one_way = true }, w = { polygon = { 0, 0, 1, 0, 1, 0.015 } } }
    local edges = Recorder.new("-w", { tiles = tiles, weld = 0 }):edges()
    assert.same({ "0,0>1,0", "1,0>2,0", "2,0.015>1.04,0.0006002", "2,0>2,0.015" }, edges)
  end)

  it("have no one-way top under solid, and one for each of a stack", function()
    local recorder = Recorder.new("#. / -- / .-", { tiles = { ["-"] = { one_way = true } } })
    assert.same(
      { "1,1>2,1", "1,2>2,2" },
      recorder:edges(function(piece)
        return piece.one_way
      end)
    )
  end)
end)

describe("a shape is refused by name", function()
  local cases = {
    { "degenerate", { 0, 0, 1, 1 } },
    { "degenerate", { 0, 0, 0.1, 0.3, 0.2, 0.6 } },
    { "degenerate", {} },
    { "self%-crossing", { 0, 0, 1, 1, 1, 0, 0, 0.5 } },
    { "self%-crossing", { 0, 0, 0.5, 0.5, 1, 1, 1, 0, 0.5, 0.5, 0, 0.8 } },
    { "NaN", { 0, 0, 1, 0, 0 / 0, 1 } },
    { "x, y pairs", { 0, 0, 1, 0, 1 } },
    { "past the limit", { 0, 0, 100, 0, 0, 1 } },
    { "past the limit", { 0, 0, 1e300, 0, 0, 1e300 } },
  }
  for _, case in ipairs(cases) do
    it(("as %s: %s"):format(case[1], table.concat(case[2], " ")), function()
      assert.error_matches(function()
        Recorder.new("#", { tiles = { x = { polygon = case[2] } } })
      end, 'tiles%["x"%].*' .. case[1])
    end)
  end

  it("as a list of points", function()
    assert.error_matches(function()
      Recorder.new("#", { tiles = { x = { polygon = { { 0, 0 }, { 1, 0 }, { 1, 1 } } } } })
    end, "expected a flat list")
  end)

  it("but not for a corner that rests on its own edge, at any size", function()
    for _, size in ipairs({ 0.1, 0.3, 0.7, 1, 17 }) do
      local tiles = { p = { polygon = { 0, 0.1, 1, 0.4, 1, 1, 0.3, 0.19, 0, 1 } } }
      assert.near(0.345, Recorder.new("p", { tiles = tiles, tile_size = size, weld = 0 }):measure() / size ^ 2, 1e-5)
    end
  end)

  it("but not for touching itself", function()
    local keyhole = { 0, 0, 1, 0, 1, 1, 0, 1, 0, 0, 0.25, 0.25, 0.25, 0.75, 0.75, 0.75, 0.75, 0.25, 0.25, 0.25 }
    assert.near(0.75, Recorder.new("k", { tiles = { k = { polygon = keyhole } } }):measure(), 1e-9)
  end)
end)
