-- How time and memory grow from 1024 to 4096 cells a side.
local maps = require("bench.maps")
local measure = require("bench.measure")
local native = require("bench.native")
local report = require("bench.report")

-- Room for the larger map falling out of the caches, and for arrays that grow by doubling. A work whose cost
-- grew with a side times the area would show 4.
local ALLOWED = 2

local function footprint(work, map)
  local _, peak, output = native.footprint(work, map.width, map.height, map.bytes)
  return { job = native.ours(work, map.width, map.height, map.bytes), peak = peak, size = #map.bytes + output }
end

local function compare(work, kind)
  local small, large = footprint(work, maps.square(kind, 1024)), footprint(work, maps.square(kind, 4096))
  large.job:run() -- so that the heap has its pages
  local times, growth = measure.least({ small.job, large.job }), large.size / small.size
  local time, memory = times[2] / times[1] / growth, large.peak / small.peak / growth
  report.row(
    work,
    kind,
    report.time(times[1]) .. ", " .. report.time(times[2]),
    report.megabytes(small.peak) .. ", " .. report.megabytes(large.peak),
    report.number(time),
    report.number(memory),
    work == "minimal" and "" or report.target("at most " .. ALLOWED, math.max(time, memory) <= ALLOWED)
  )
end

return function()
  report.start("From 1024 to 4096", "Work", "Map", "Times", "Peak memory", "Time growth", "Memory growth", "Target")
  for _, work in ipairs({ "groups", "simple", "chains", "horizontal", "greedy", "minimal" }) do
    for _, kind in ipairs({ "cave", "platforms", "noise", "checker", "solid", "spiral" }) do
      compare(work, kind)
      collectgarbage()
    end
  end
end
