-- How breaking, restoring and reloading grow with the pieces and rooms, and what the largest answers take.
local box2d = require("tileweld.box2d")
local measure = require("bench.measure")
local report = require("bench.report")
local tileweld = require("tileweld")

local Grid = tileweld.Grid

local STEP, FEW, MANY = 1 / 60, 100, 1000

---A job that makes a terrain in a new world, and times one piece of work on it with the step that follows.
local function job(make, work)
  return {
    prepare = function(self)
      self.world = box2d.world()
      self.terrain, self.input = make(self.world)
      self.world:step(STEP)
      collectgarbage() -- or the run would pay for the garbage of its own preparation
    end,
    run = function(self)
      work(self.terrain, self.input)
      self.world:step(STEP)
    end,
    finish = function(self)
      self.world:destroy()
    end,
  }
end

local function comb(world, teeth)
  local grid = Grid.from_text(("#."):rep(teeth) .. "\n" .. ("B"):rep(2 * teeth))
  return tileweld.terrain(world, grid, { collapse = { anchors = "B" } })
end

local function splitting(count)
  return job(function(world)
    return comb(world, count)
  end, function(terrain)
    terrain:fill(0, 1, 2 * count, 1, 0)
  end)
end

local function restoring(count)
  return job(function(world)
    local terrain = comb(world, count)
    terrain:fill(0, 1, 2 * count, 1, 0)
    terrain:update()
    return terrain, terrain:save()
  end, function(terrain, saved)
    assert(#terrain:restore(saved).pieces == count)
  end)
end

local function reloading(count)
  local level, room = Grid.from_text("####"), Grid.from_text("#......#\n#..##..#\n########")
  return job(function(world)
    local terrain = tileweld.terrain(world, level)
    terrain:on("change", function() end)
    for n = 0, count - 1 do
      terrain:add_room(n % 20 * 8, math.floor(n / 20) * 4 + 2, room)
    end
    return terrain
  end, function(terrain)
    assert(terrain:reload(level))
  end)
end

local function growth(work, things, new_job)
  local times = measure.least({ new_job(MANY), new_job(FEW) })
  local row = { work = work:format("1,000 " .. things), against = "100 " .. things, at_most = 12 }
  report.compare(row, "", times[1], times[2])
end

---Lua's heap, at its largest while `work` calls the function that it is given.
local function largest(name, work)
  local terrain, peak = tileweld.terrain(false, Grid.new(1, 1)), 0
  collectgarbage()
  local start = os.clock()
  work(terrain, function()
    peak = math.max(peak, collectgarbage("count") * 1024)
  end)
  report.row(name, report.time(os.clock() - start), report.megabytes(peak))
  terrain:destroy()
end

return function()
  report.start_comparisons("Many pieces and rooms")
  growth("Breaking off %s", "pieces", splitting)
  growth("Restoring %s", "pieces", restoring)
  growth("Reloading a level with %s", "rooms", reloading)
  report.start("The largest edits and answers", "Work", "Time", "Lua's heap")
  largest("`terrain:cells` with 2^20 solid cells", function(terrain, look)
    terrain:fill(0, 0, 1024, 1024, 1)
    look(terrain:cells(0, 0, 1024, 1024))
  end)
  largest("A fill of 2^24 cells with a change handler", function(terrain, look)
    terrain:on("change", look)
    terrain:fill(0, 0, 4096, 4096, 1)
    terrain:update()
  end)
end
