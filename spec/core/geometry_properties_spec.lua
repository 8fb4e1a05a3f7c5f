local Grid = require("tileweld.grid")
local oracle = require("spec.support.geometry_oracle")

local ROUNDS = os.getenv("TILEWELD_THOROUGH") and 20 or 1

---The same numbers on every Lua: each call gives one from 0 to n - 1.
local function seeded(seed)
  return function(n)
    seed = seed * 16807 % 2147483647
    return math.floor(seed / 2147483647 * n)
  end
end

local function picture_of(grid, options)
  local col, row, width, height = grid:bounds()
  local only = {}
  for _, tile in ipairs(options.only or {}) do
    only[tile] = true
  end
  return oracle.picture(col, row, width, height, function(x, y)
    local tile = grid:get(col + x, row + y)
    return (only[tile] or (not options.only and tile ~= 0)) and (options.by_tile and tile or true)
  end)
end

---Shows the grid if the check raises.
local function holds(check, grid, options)
  local ok, message = pcall(check, grid, picture_of(grid, options), options)
  if not ok then
    error(("%s\n%s\n%s"):format(tostring(message), tostring(grid), grid:to_text({ fallback = "?" })), 2)
  end
end

local function with(options, key, value)
  return { only = options.only, by_tile = options.by_tile, [key] = value }
end

local function check_everything(grid, picture, options)
  oracle.check_groups(grid:groups(options), oracle.connected(picture))
  oracle.check_groups(grid:groups(with(options, "diagonal", true)), oracle.connected(picture, true))
  oracle.check_groups(grid:groups(with(options, "strategy", "simple")), oracle.simple(picture))
  oracle.check_chains(grid:chains(options), picture)
  local minimal = grid:rectangles(with(options, "strategy", "minimal"))
  oracle.check_cover(minimal, picture)
  for _, strategy in ipairs({ "horizontal", "greedy" }) do
    local found, expected = grid:rectangles(with(options, "strategy", strategy)), oracle.rectangles(picture, strategy)
    oracle.check_cover(found, picture)
    assert(#found == #expected and #minimal <= #found, "wrong number of rectangles")
    for i, rect in ipairs(expected) do
      assert(found[i].width == rect.width and found[i].height == rect.height, "wrong " .. strategy .. " rectangle")
    end
  end
end

---Noise, with blocks over it so that there are long runs and chords too.
local function random_grid(random, width, height, tiles)
  local col, row = random(2) * (random(200) - 100), random(2) * (random(200) - 100)
  local grid, density = Grid.new(width, height, { col = col, row = row }), 30 + random(65)
  local function paint(x, y, w, h)
    local tile = random(100) < density and tiles[random(#tiles) + 1] or 0
    for j = y, math.min(y + h, height) - 1 do
      for i = x, math.min(x + w, width) - 1 do
        grid:set(col + i, row + j, tile)
      end
    end
  end
  for i = 0, width * height - 1 do
    paint(i % width, math.floor(i / width), 1, 1)
  end
  for _ = 1, random(6) do
    paint(random(2) * random(width), random(height), 1 + random(2 * width), 1 + random(4))
  end
  return grid
end

-- The oracle is slow, and the core is the same under every Lua, so one Lua checks every grid and the rest a sample.
local ORACLE_EVERY = (_VERSION == "Lua 5.4" or ROUNDS > 1) and 1 or 17

describe("every grid of 4 x 4 #nosan", function()
  local function each_grid(visit)
    local lines = {}
    for bits = 0, 15 do
      lines[bits] = ("1248"):gsub(".", function(bit)
        return math.floor(bits / tonumber(bit)) % 2 == 1 and "#" or "."
      end)
    end
    for bits = 0, 65535 do
      local rows = {}
      for i = 1, 4 do
        rows[i] = lines[math.floor(bits / 16 ^ (i - 1)) % 16]
      end
      -- The origin puts a corner of four pages in the middle.
      visit(Grid.from_text(table.concat(rows, "\n"), { col = -2, row = -2 }), bits)
    end
  end

  it("has exact covers and outlines, and the known totals", function()
    local totals = { horizontal = 0, greedy = 0, minimal = 0, simple = 0 }
    each_grid(function(grid, number)
      local covers = {}
      for i, strategy in ipairs({ "horizontal", "greedy", "minimal" }) do
        covers[i] = grid:rectangles({ strategy = strategy })
        totals[strategy] = totals[strategy] + #covers[i]
      end
      totals.simple = totals.simple + #grid:groups({ strategy = "simple" })
      if number % ORACLE_EVERY == 0 then
        holds(function(_, picture)
          for _, rectangles in ipairs(covers) do
            oracle.check_cover(rectangles, picture)
          end
          oracle.check_chains(grid:chains(), picture)
        end, grid, {})
      end
    end)
    assert.same({ horizontal = 287744, greedy = 278964, minimal = 275208, simple = 278473 }, totals)
  end)
end)

describe("seeded grids", function()
  local many = {}
  for i = 1, 600 do
    many[i] = i * 1000
  end
  local cases = {
    { "one tile", { 35 }, {} },
    { "tiles that merge", { 35, 36, 70000 }, {} },
    { "tiles kept apart", { 35, 35, 35, 36 }, { by_tile = true } },
    { "one chosen tile", { 35, 35, 35, 36 }, { only = { 35 } } },
    { "chosen tiles from a palette", { 35, 300, 300, 70000 }, { only = { 70000, 300 }, by_tile = true } },
    { "chosen empty cells", { 35, 36 }, { only = { 0, 36 } } },
    { "too many tiles for a palette", many, { only = { 0, 5000, 77000 }, by_tile = true } },
  }
  for seed, case in ipairs(cases) do
    it("agree with plain algorithms: " .. case[1], function()
      local random = seeded(seed * 7919)
      for _ = 1, ROUNDS do
        for _, width in ipairs({ 1, 7, 62, 63, 64, 65, 127, 128, 129, 200 }) do
          holds(check_everything, random_grid(random, width, width < 10 and 130 or 12, case[2]), case[3])
        end
      end
    end)
  end

  it("agree with plain algorithms in rows of more than 64 words, both busy and sparse", function()
    local random = seeded(13)
    local grid = random_grid(random, 4300, 3, { 35 })
    holds(check_everything, grid, {})
    local col, row = grid:bounds()
    for i = 0, 3 * 4300 - 1 do
      grid:set(col + i % 4300, row + math.floor(i / 4300), i % 1100 < 1000 and 35 or random(2) * 35)
    end
    holds(check_everything, grid, {})
  end)

  it("have as few minimal rectangles as a search of every partition finds", function()
    local random = seeded(11)
    for _ = 1, 150 * ROUNDS do
      holds(function(grid, picture, options)
        local count = #grid:rectangles(with(options, "strategy", "minimal"))
        assert(count == oracle.fewest_rectangles(picture), "not the fewest rectangles")
      end, random_grid(random, 5, 5, { 35, 35, 35, 35, 36 }), { by_tile = random(2) == 1 })
    end
  end)

  it("keep their numbers of groups, chains and minimal rectangles when turned", function()
    local function counts(grid)
      return { #grid:groups(), #grid:chains(), #grid:rectangles({ strategy = "minimal" }) }
    end
    local random = seeded(12)
    for _ = 1, 5 * ROUNDS do
      local grid, turned = random_grid(random, 130, 70, { 35 }), Grid.new(70, 130)
      local col, row = grid:bounds()
      for _, cell in ipairs(grid:find("#")) do
        turned:set(69 - (cell.row - row), cell.col - col, "#")
      end
      assert.same(counts(grid), counts(turned))
    end
  end)
end)

describe("the oracle", function()
  local picture = picture_of(Grid.from_text("#.\n##"), {})

  it("rejects an outline that only has the right area", function()
    assert.error_matches(function()
      oracle.check_chains(Grid.from_text(".#\n##"):chains(), picture)
    end, "off the boundary")
  end)

  it("rejects rectangles that overlap or leave a cell out", function()
    local pillar, floor = { col = 0, row = 0, width = 1, height = 2 }, { col = 0, row = 1, width = 2, height = 1 }
    assert.error_matches(function()
      oracle.check_cover({ pillar, floor }, picture)
    end, "covered cell")
    assert.error_matches(function()
      oracle.check_cover({ pillar }, picture)
    end, "not covered")
  end)
end)
