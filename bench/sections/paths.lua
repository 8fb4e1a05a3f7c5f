-- Paths and fields on the Moving AI maps in $TILEWELD_DATA/paths, against libtcod. Every tenth problem is timed.
--
-- libtcod cuts corners, which is its quickest way, so only that each side finds a way is compared. The terrain has a
-- wall around it, or a navigator would take short cuts outside the map.
local measure = require("bench.measure")
local problems = require("spec.support.path_problems")
local report = require("bench.report")
local tcod = require("bench.tcod")
local tileweld = require("tileweld")

local RADIUS, RAY = 0.3, 10

---A job that calls `solve` with each problem's ends.
local function for_each(list, solve, offset)
  return {
    run = function()
      for _, problem in ipairs(list) do
        assert(solve(problem[1] + offset, problem[2] + offset, problem[3] + offset, problem[4] + offset))
      end
    end,
  }
end

local function method(object, name)
  return function(...)
    return object[name](object, ...)
  end
end

---The nearest wall to the right of a cell.
local function wall_near(grid, col, row)
  while grid:get(col, row) == 0 and col < 510 do
    col = col + 1
  end
  return col, row
end

local function compare(name, text, all)
  local grid, list = tileweld.Grid.from_text(text), {}
  for i = 5, #all, 10 do
    list[#list + 1] = all[i]
  end
  local _, _, width, height = grid:bounds()
  local peer, terrain = tcod(width, height, (text:gsub("%s", ""))), tileweld.terrain(false, grid)
  for _, side in ipairs({
    { -1, -1, width + 2, 1 },
    { -1, height, width + 2, 1 },
    { -1, 0, 1, height },
    { width, 0, 1, height },
  }) do
    terrain:fill(side[1], side[2], side[3], side[4], "#")
  end
  local nav, share = terrain:navigator({ radius = RADIUS }), 0
  for _, problem in ipairs(all) do
    local length = nav:path(problem[1] + 0.5, problem[2] + 0.5, problem[3] + 0.5, problem[4] + 0.5).length
    share = share + length / problem[5] / #all
  end

  local digging = {}
  for i, problem in ipairs(list) do
    local col, row = wall_near(grid, problem[1], problem[2])
    digging[i] = { col, row, grid:get(col, row) }
  end
  local function dig_and_find()
    for i, problem in ipairs(list) do
      local cell, before = digging[i], digging[i - 1] or digging[#list]
      terrain:set(before[1], before[2], before[3])
      terrain:set(cell[1], cell[2], 0)
      assert(nav:path(problem[1] + 0.5, problem[2] + 0.5, problem[3] + 0.5, problem[4] + 0.5))
    end
  end

  local few = { list[#list] }
  local times = measure.least({
    for_each(list, method(grid, "path"), 0),
    for_each(list, method(peer, "path"), 0),
    for_each(list, method(nav, "path"), 0.5),
    for_each(list, method(nav, "reachable"), 0.5),
    for_each(list, function(x, y)
      return terrain:raycast(x, y, x + RAY, y + RAY / 3) or true
    end, 0.5),
    for_each(few, function(x1, y1, x2, y2)
      return nav:field(x1, y1):distance(x2, y2)
    end, 0.5),
    for_each(few, method(peer, "flood"), 0),
    { run = dig_and_find },
  })
  local function row(description, ours, theirs, count)
    report.compare(description, name, times[ours] / count, times[theirs] / count)
  end
  row({ work = "`grid:path`", against = "libtcod's A*", faster = 20 }, 1, 2, #list)
  row({ work = "A field", against = "libtcod's Dijkstra", faster = 3 }, 6, 7, 1)
  row({
    work = ("A navigator's path, %.1f%% of the grid's length"):format(100 * share),
    against = "`grid:path`",
    at_most = 3,
  }, 3, 1, #list)
  row(
    { work = "One cell dug and one filled, and then a path", against = "a navigator's path", at_most = 1.5 },
    8,
    3,
    #list
  )
  row({ work = "`reachable`", against = "a ray of 10 cells", at_most = 3 }, 4, 5, #list)
  terrain:destroy()
end

return function()
  report.start_comparisons("Paths")
  for _, name in ipairs(problems.NAMES) do
    local text, list = problems.load(name)
    if text then
      compare(name, text, list)
    else
      report.row("Paths", name, "", "", "", "", report.target("TILEWELD_DATA is not set", false))
    end
  end
end
