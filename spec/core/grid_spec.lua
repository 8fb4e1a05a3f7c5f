local Grid = require("tileweld.grid")
local core = require("tileweld.core")
local on_collection = require("spec.support.on_collection")

local function bounds(grid)
  return { grid:bounds() }
end

describe("a grid", function()
  it("starts empty, at any origin", function()
    local grid = Grid.new(3, 2, { col = -1, row = 70 })
    assert.same({ -1, 70, 3, 2 }, bounds(grid))
    assert.equal("...\n...", grid:to_text())
    assert.equal("Grid: 3 x 2 at -1, 70", tostring(grid))
  end)

  it("stores tiles and flips, and is empty outside", function()
    local grid = Grid.new(2, 1)
    grid:set(0, 0, 2 ^ 28 - 1, "rdvh")
    grid:set(1, 0, "$")
    assert.same({ 268435455, "hvdr", 36, "" }, { grid:get(0, 0), grid:flip(0, 0), grid:get(1, 0), grid:flip(1, 0) })
    assert.same({ 0, 0, 0, "" }, { grid:get(-1, 0), grid:get(2, 0), grid:get(2 ^ 32, 0), grid:flip(0, 9) })
    grid:set(0, 0, ".", "h")
    assert.same({ 0, "" }, { grid:get(0, 0), grid:flip(0, 0) })
  end)

  it("finds a tile's cells in row-major order", function()
    local grid = Grid.from_text(".$$\n$.#", { col = 62 })
    assert.same({ { col = 63, row = 0 }, { col = 64, row = 0 }, { col = 62, row = 1 } }, grid:find("$"))
    assert.same({ { col = 62, row = 0 }, { col = 63, row = 1 } }, grid:find(0))
  end)

  it("is built from rows of any length", function()
    assert.equal("#a\n..\n$.", Grid.from_rows({ { 35, "a" }, {}, { "$" } }):to_text())
    assert.same({ 4, 5, 0, 0 }, bounds(Grid.from_rows({}, { col = 4, row = 5 })))
  end)

  it("is built from bytes, of which only 0 is empty", function()
    local grid = Grid.from_bytes(2, 2, "\0.\255 ", { col = -1, row = -1 })
    assert.same({ 0, 46, 255, 32 }, { grid:get(-1, -1), grid:get(0, -1), grid:get(-1, 0), grid:get(0, 0) })
    local line = ("abcdefg"):rep(29)
    local wide = Grid.from_bytes(#line, 131, line:rep(131), { col = -70, row = -1 })
    assert.equal((line .. "\n"):rep(131), wide:to_text() .. "\n")
  end)

  it("converts characters to tiles", function()
    assert.same({ 36, 0, 0, 233, 0x1F9F1, 7 }, {
      core.tile("$"),
      core.tile("."),
      core.tile(" "),
      core.tile("é"),
      core.tile("🧱"),
      core.tile(7.0),
    })
    assert.equal("7", tostring(core.tile(7.0)))
  end)
end)

describe("a grid's text", function()
  local function reads(expected, text, options)
    assert.equal(expected, Grid.from_text(text, options):to_text())
  end

  it("pads short lines, and keeps blank ones above and between", function()
    reads("...\n#..\n...\n#.#", "\n#\n\n# #")
  end)

  it("reads the same however it was saved", function()
    for _, text in ipairs({ "#.\r\n.#\r\n", "#.\r.#", "\239\187\191#.\n.#", "#.\n.#\n\n \t\r\n", "#.\t \n.#" }) do
      reads("#.\n.#", text)
    end
  end)

  it("is an empty grid when blank", function()
    for _, text in ipairs({ "", "\n", "\239\187\191", " \r\n\t" }) do
      assert.same({ 0, 0, 0, 0 }, bounds(Grid.from_text(text)))
      assert.same({ 0, 0, 0, 0 }, bounds(Grid.from_text(text, { dedent = true })))
    end
  end)

  it("has a cell for each character, not each byte", function()
    assert.same({ 0, 0, 4, 2 }, bounds(Grid.from_text("é█🧱#\n#")))
    reads(("é█🧱#"):rep(40), ("é█🧱#"):rep(40))
  end)

  it("loses the indentation that all lines share", function()
    reads(".#\n..\n#.", "\n     #\n\n    #\n  ", { dedent = true })
    reads("#.\n.#", "\t\t#\n\t\t #", { dedent = true })
  end)

  it("is refused with the place of what cannot be a cell", function()
    local broken = { "\128", "\255", "\195", "\192\163", "\226\150#", "\237\160\128", "\244\144\128\128" }
    for _, bytes in ipairs(broken) do
      assert.error_matches(function()
        Grid.from_text("#\r\né" .. bytes)
      end, "invalid UTF%-8 at line 2, column 2")
    end
    assert.error_matches(function()
      Grid.from_text("\t#")
    end, "a tab.* line 1, column 1")
    assert.error_matches(function()
      Grid.from_text("#\0#\0")
    end, "NUL.* line 1, column 2")
  end)

  it("reads back as the same tiles, or is not written", function()
    assert.equal(2, Grid.from_text(Grid.from_rows({ { 1, 2 } }):to_text()):get(1, 0))
    for _, tile in ipairs({ 9, 10, 13, 32, 46, 0xD800, 0xFEFF, 0x110000 }) do
      local grid = Grid.from_rows({ { 0, tile, 1, "a" } })
      assert.error_matches(function()
        grid:to_text()
      end, "tile " .. tile .. " at col 1, row 0 has no character")
      assert.equal(".##a", grid:to_text({ fallback = "#" }))
    end
  end)
end)

describe("the loaders' grids", function()
  it("keep flips, from words and from numbers", function()
    for _, grid in ipairs({
      core.grid_from_words(3, 1, "\1\1\0\160\0\0\0\128\2\0\0\0", 5, -5),
      core.grid_from_cells(3, 1, { 0xA0000101, 0x80000000, 2 }, 5, -5),
    }) do
      assert.same({ 257, "hd", 0, "" }, { grid:get(5, -5), grid:flip(5, -5), grid:get(6, -5), grid:flip(6, -5) })
      assert.same({ [257] = 1, [2] = 1 }, core.grid_census(grid))
    end
  end)

  it("paste their tiles, moved and clipped", function()
    local target = Grid.from_text("aaa\naaa")
    core.grid_paste(target, Grid.from_text("b.b\n.bb\nbbb"), 1, 0)
    assert.equal("aba\naab", target:to_text())
    assert.same({ true, false }, { core.is_grid(target), core.is_grid(io.stdout) })
  end)
end)

describe("misusing a grid", function()
  local grid = Grid.from_text("##")
  local cases = {
    { 'width: expected an integer from 0 to 268435456, got "3"', Grid.new, "3", 1 },
    { "height: expected an integer from 0 to 268435456, got -1", Grid.new, 1, -1 },
    { "height: expected an integer from 0 to 268435456, got nil", Grid.new, 1 },
    { "col: expected an integer from -16777216 to 16777216, got NaN", Grid.new, 1, 1, { col = 0 / 0 } },
    { "Grid.new: the grid is too large", Grid.new, 2 ^ 28, 2 ^ 28 },
    { "Grid.new: a col or row is past the limit", Grid.new, 2, 1, { col = 2 ^ 24 } },
    { 'Grid.new: unknown option "x" (known: col, row)', Grid.new, 1, 1, { y = 1, x = 1 } },
    { "Grid.new: expected a table of options, got 5", Grid.new, 1, 1, 5 },
    { "text: expected a string, got 12", Grid.from_text, 12 },
    { "dedent: expected a boolean, got 1", Grid.from_text, "", { dedent = 1 } },
    { "rows: expected a list of rows from index 1, got nil", Grid.from_rows },
    { "rows: expected a list of rows from index 1", Grid.from_rows, { [0] = { 1 }, { 1 } } },
    { 'rows[2]: expected a list of tiles from index 1, got "##"', Grid.from_rows, { {}, "##" } },
    { "rows[1][2]: expected an integer from 0 to 268435455 or a", Grid.from_rows, { { 1, 1.5 } } },
    { "bytes: expected 4 bytes for 2 x 2 cells, got 3", Grid.from_bytes, 2, 2, "abc" },
    { "bytes: expected a string, got a table", Grid.from_bytes, 2, 2, {} },
    { "grid: expected a Grid (call methods with a colon), got 0", grid.get, 0, 0 },
    { "grid: expected a Grid", grid.chains, io.stdout },
    { "col: expected an integer, got 0.5", grid.get, grid, 0.5, 0 },
    { "row: expected an integer, got inf", grid.get, grid, 0, math.huge },
    { "grid:set: col 2, row 0 is outside the grid", grid.set, grid, 2, 0, 1 },
    { 'or a one-character string, got "ab"', grid.set, grid, 0, 0, "ab" },
    { "tile: expected an integer from 0 to 268435455", grid.set, grid, 0, 0, 2 ^ 28 },
    { 'flip: expected the letters h, v, d and r, each at most once, got "hx"', grid.set, grid, 0, 0, 1, "hx" },
    { "tile: expected", grid.find, grid },
    { "fallback: expected a tile that has a character", grid.to_text, grid, { fallback = 10 } },
    { 'strategy: expected one of "connected", "simple", got "x"', grid.groups, grid, { strategy = "x" } },
    { 'diagonal: the "simple" strategy', grid.groups, grid, { strategy = "simple", diagonal = true } },
    { 'grid:chains: unknown option "diagonal"', grid.chains, grid, { diagonal = true } },
    { "only: expected an integer", grid.rectangles, grid, { only = false } },
    { "only[2]: expected an integer", grid.rectangles, grid, { only = { 1, -1 } } },
    { "only: expected a tile or a list of tiles", grid.rectangles, grid, { only = { ["#"] = true } } },
    { 'by_tile: expected a boolean, got "yes"', grid.chains, grid, { by_tile = "yes" } },
    { "group: expected a group", grid:groups()[1].cells },
    { "cells[2]: expected an integer", core.grid_from_cells, 2, 1, { 1, -1 } },
    { "cells: expected 2 x 2 cells, got 1", core.grid_from_cells, 2, 2, { 1 } },
    { "grid_paste: invalid argument", core.grid_paste, grid, grid, 1, 1 },
  }
  for _, case in ipairs(cases) do
    it("says, at the caller's line: " .. case[1], function()
      local line
      local _, message = pcall(function()
        line = debug.getinfo(1, "l").currentline + 1
        case[2](case[3], case[4], case[5], case[6], case[7])
      end)
      assert.matches("grid_spec.lua:" .. line .. ": ", message, 1, true)
      assert.matches(case[1], message, 1, true)
      assert.equal("##", grid:to_text())
    end)
  end
end)

describe("a grid's memory", function()
  it("can be freed twice, and then raises", function()
    local grid = Grid.from_text("#")
    local free = debug.getmetatable(grid).__gc
    free(grid)
    free(grid)
    for _, method in ipairs({ "get", "set", "flip", "find", "bounds", "to_text", "groups", "rectangles", "chains" }) do
      assert.error_matches(function()
        grid[method](grid, 0, 0, 1)
      end, "the grid has been freed")
    end
  end)

  it("may be freed by a finalizer while a result is being made", function()
    for _, call in ipairs({ "groups", "rectangles", "chains" }) do
      local grid = Grid.from_text((("ab"):rep(50) .. "\n" .. ("ba"):rep(50) .. "\n"):rep(50))
      on_collection(function()
        debug.getmetatable(grid).__gc(grid)
      end)
      assert.error_matches(function()
        for _ = 1, 1000 do
          grid[call](grid, { by_tile = true })
        end
      end, "the grid has been freed")
    end
  end)

  local function most_alive(make)
    local alive, most = setmetatable({}, { __mode = "v" }), 0
    local recent = {} -- long enough for a generational collector to call them old
    collectgarbage()
    for i = 1, 200 do
      recent[i % 4] = make()
      alive[i] = recent[i % 4]
      local count = 0
      for _ in pairs(alive) do
        count = count + 1
      end
      most = math.max(most, count)
    end
    return most
  end

  local megabyte = ("#"):rep(1024):rep(1024)
  local function big_grid()
    return Grid.from_bytes(1024, 1024, megabyte)
  end

  it("makes the collector run", function()
    collectgarbage()
    local allowed = 30 + 4 * collectgarbage("count") / 1024
    assert.is_true(most_alive(big_grid) < allowed)
    assert.is_true(most_alive(function()
      local grid = Grid.new(64, 64 * 256)
      for row = 0, 64 * 255, 64 do
        grid:set(0, row, 1)
      end
      return grid
    end) < allowed)
  end)

  it("leaves a stopped collector stopped", function()
    local collected = false
    collectgarbage()
    collectgarbage("stop")
    finally(function()
      collectgarbage("restart")
    end)
    on_collection(function()
      collected = true
    end)
    for _ = 1, 60 do
      big_grid()
    end
    assert.is_false(collected)
  end)
end)
