local oracle = require("spec.support.disc_oracle")
local problems = require("spec.support.path_problems")
local tileweld = require("tileweld")

local Grid = tileweld.Grid

---Walks the path cell by cell, and gives its length.
local function walk(grid, path, diagonal)
  local points, length, last = path.points, 0, nil
  for i = 3, #points, 2 do
    local col, row, dx, dy = points[i - 2], points[i - 1], points[i] - points[i - 2], points[i + 1] - points[i - 1]
    local steps = math.max(math.abs(dx), math.abs(dy))
    dx, dy = dx / steps, dy / steps
    assert(dx % 1 == 0 and dy % 1 == 0 and (diagonal or dx * dy == 0), "a stretch is not in one of the directions")
    assert(last ~= dx + 3 * dy, "a point is no turn")
    for _ = 1, steps do
      assert(grid:get(col + dx, row + dy) + grid:get(col + dx, row) + grid:get(col, row + dy) == 0, "a wall is met")
      col, row = col + dx, row + dy
    end
    length, last = length + steps * math.sqrt(dx * dx + dy * dy), dx + 3 * dy
  end
  return length
end

describe("grid:path", function()
  local grid = Grid.from_text("..#..\n..#~.\n..~..\n####.\n.#...")

  it("has a point at each turn, and cuts no corner", function()
    local path = grid:path(0, 0, 3, 0, { only = { ".", "~" } })
    assert.same({ 0, 0, 1, 1, 1, 2, 3, 2, 3, 0 }, path.points)
    assert.near(5 + math.sqrt(2), path.length, 1e-12)
    assert.equal("0 0 1 0", table.concat(grid:path(0, 0, 1, 0).points, " "))
    assert.same({ points = { 1, 1 }, length = 0 }, grid:path(1, 1, 1, 1))
  end)

  it("says why there is none", function()
    assert.same({ nil, "unreachable" }, { grid:path(0, 0, 3, 0) })
    assert.same({ nil, "unreachable" }, { Grid.from_text(".#\n#."):path(0, 0, 1, 1) })
    for _, cell in ipairs({ { 2, 0 }, { -1, 0 }, { 0, 5 }, { 2 ^ 40, 0 } }) do
      assert.same({ nil, "blocked" }, { grid:path(0, 0, cell[1], cell[2]) })
      assert.same({ nil, "blocked" }, { grid:path(cell[1], cell[2], 0, 0) })
    end
    assert.same({ nil, "blocked" }, { Grid.new(0, 0):path(0, 0, 0, 0) })
  end)

  it("refuses bad arguments", function()
    local function refuses(message, ...)
      local ok, problem = pcall(grid.path, ...)
      assert.is_false(ok)
      assert.matches(message, problem, 1, true)
    end
    refuses("row1: expected an integer, got 0.5", grid, 0, 0.5, 1, 1)
    refuses("row2: expected an integer, got nil", grid, 0, 0, 1)
    refuses("diagonal: expected a boolean, got 1", grid, 0, 0, 1, 1, { diagonal = 1 })
    refuses('unknown option "by_tile"', grid, 0, 0, 1, 1, { by_tile = true })
    refuses("only[2]: expected", grid, 0, 0, 1, 1, { only = { 1, "ab" } })
    refuses("call methods with a colon", 0, 0, 1, 1)
  end)

  it("crosses the largest grid", function()
    local path = Grid.new(16384, 16384):path(0, 0, 16383, 8000)
    assert.near(8383 + 8000 * math.sqrt(2), path.length, 1e-6)
  end)

  it("is as short as brute force finds, on seeded grids that lie across pages", function()
    local random, found, missed = oracle.random(5), 0, 0
    for round = 1, tonumber(os.getenv("TILEWELD_ROUNDS")) or 40 do
      local width, height, diagonal = random(1, 40), random(1, 40), round % 2 == 0
      if round % 8 < 2 then
        width, height = round % 16 < 8 and 330 or 9, round % 16 < 8 and 9 or 330
      end
      local left, top, walls = random(-70, 0), random(-70, 0), random() ^ 2 * 0.4
      local made = Grid.new(width, height, { col = left, row = top })
      for _ = 1, walls * width * height do
        made:set(left + random(0, width - 1), top + random(0, height - 1), 1)
      end
      local col, row = random(0, width - 1), random(0, height - 1)
      made:set(left + col, top + row, 0)
      local costs = oracle.steps(width, height, function(x, y)
        return made:get(left + x, top + y) == 0
      end, col, row, diagonal)
      for _ = 1, 40 do
        local x, y = random(0, width - 1), random(0, height - 1)
        local path, best =
          made:path(left + col, top + row, left + x, top + y, { diagonal = diagonal }), costs[y * width + x]
        assert(not path == not best, "round " .. round)
        found, missed = found + (path and 1 or 0), missed + (path and 0 or 1)
        if path then
          local points = path.points
          assert(math.abs(path.length - best) + math.abs(walk(made, path, diagonal) - best) < 1e-6, "round " .. round)
          assert.same(
            { left + col, top + row, left + x, top + y },
            { points[1], points[2], points[#points - 1], points[#points] }
          )
        end
      end
    end
    assert.is_true(found > 100 and missed > 100)
  end)

  for _, name in ipairs(problems.NAMES) do
    local text, list = problems.load(name)
    local run = text and it or pending
    run("gives each problem of " .. name .. " its optimal length", function()
      local map = Grid.from_text(text)
      for _, problem in ipairs(list) do
        local path = assert(map:path(problem[1], problem[2], problem[3], problem[4]))
        assert.near(problem[5], path.length, problem[5] * 1e-5)
      end
      assert.is_true(#list > 100)
    end)
  end
end)
