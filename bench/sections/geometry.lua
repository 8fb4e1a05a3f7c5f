-- Groups, chains and rectangles against OpenCV, Clipper and plain meshers.
local Grid = require("tileweld").Grid
local maps = require("bench.maps")
local measure = require("bench.measure")
local meshers = require("bench.meshers")
local native = require("bench.native")
local report = require("bench.report")

local function in_c(ours, peer)
  return function(map)
    local job = native.ours(ours, map.width, map.height, map.bytes)
    return measure.versus(job, native.peers(peer, map.width, map.height, map.bytes))
  end
end

local function rectangles(width, height, bytes)
  return Grid.from_bytes(width, height, bytes):rectangles()
end

local function lua_job(mesher, map)
  local function run()
    return mesher(map.width, map.height, map.bytes)
  end
  local function answer()
    local found, sum = run(), 0
    for _, rect in ipairs(found) do
      sum = ((((sum * 31 + rect.col) * 31 + rect.row) * 31 + rect.width) * 31 + rect.height) % 1000000007
    end
    return #found .. " rectangles, checksum " .. sum
  end
  local function prepare()
    collectgarbage()
  end
  -- A small map is timed over many runs, which cannot each start on a clean heap.
  return { run = run, answer = answer, prepare = #map.bytes >= 1e6 and prepare or nil }
end

local function in_lua(mesher)
  return function(map)
    return measure.versus(lua_job(rectangles, map), lua_job(mesher, map))
  end
end

local CHAINS, FROM_LUA = "Chains with groups, C", "`from_bytes`, `rectangles()`, " .. _VERSION

-- `limits` has the largest size at which a peer takes seconds, not minutes or gigabytes.
local ROWS = {
  { work = "Groups, C", against = "OpenCV `connectedComponents`", faster = 4, time = in_c("groups", "components 4") },
  {
    work = CHAINS,
    against = "OpenCV `findContours`, `RETR_CCOMP`",
    faster = 3,
    time = in_c("contours", "RETR_CCOMP"),
    limits = { noise = 1024, checker = 256 },
  },
  {
    work = CHAINS,
    against = "Clipper, union of row runs",
    faster = 50,
    time = in_c("chains", "Clipper"),
    limits = { noise = 1024, checker = 1024 },
  },
  { work = "Greedy rectangles, C", against = "C mesher, by byte", faster = 3, time = in_c("greedy", "mesher") },
  {
    work = FROM_LUA,
    against = "Lua mesher, by cell",
    faster = 4,
    time = in_lua(meshers.by_cell),
    limits = { noise = 1024, checker = 1024 },
  },
}

local SLOPES = {
  work = "Chains, a tenth sloped, C",
  against = "Clipper, same shapes",
  faster = 20,
  time = in_c("welded", "Clipper"),
}

local OTHER_ROWS = {
  { work = "Diagonal groups, C", against = "OpenCV `connectedComponents`", time = in_c("diagonal", "components 8") },
  { work = CHAINS, against = "OpenCV `findContours`, `RETR_LIST`", time = in_c("contours", "RETR_LIST") },
  { work = FROM_LUA, against = "Lua mesher, by `string.find`", time = in_lua(meshers.by_run) },
}

local function compare(row, kind, size, untargeted)
  if size <= (row.limits and row.limits[kind] or size) then
    local map = maps.square(kind, size)
    local ours, theirs = row.time(map)
    report.compare(row, map.name, ours, theirs, untargeted)
  end
end

local geometry = {}

function geometry.targets()
  report.start_comparisons("Geometry")
  for _, row in ipairs(ROWS) do
    compare(row, "cave", 1024)
    compare(row, "platforms", 1024)
  end
  compare(SLOPES, "sloped cave", 1024)
  compare(SLOPES, "sloped platforms", 1024)
end

function geometry.other_peers()
  report.start_comparisons("Other peers")
  for _, row in ipairs(OTHER_ROWS) do
    for _, kind in ipairs({ "cave", "platforms", "noise", "checker" }) do
      compare(row, kind, 1024)
    end
  end
end

function geometry.other_maps()
  report.start_comparisons("Other maps")
  for _, row in ipairs(ROWS) do
    for _, size in ipairs({ 256, 1024, 4096 }) do
      for _, kind in ipairs(size == 1024 and { "noise", "checker" } or { "cave", "platforms", "noise", "checker" }) do
        compare(row, kind, size, true)
      end
    end
  end
  for _, size in ipairs({ 256, 4096 }) do
    compare(SLOPES, "sloped cave", size, true)
    compare(SLOPES, "sloped platforms", size, true)
  end
end

function geometry.real_levels()
  local levels = maps.real()
  if #levels == 0 then
    return
  end
  report.start_comparisons("Real levels")
  for _, row in ipairs(ROWS) do
    local ours, theirs = 0, 0
    for _, map in ipairs(levels) do
      local our_time, their_time = row.time(map)
      ours, theirs = ours + our_time, theirs + their_time
    end
    report.compare(row, #levels .. " levels, summed", ours, theirs, true)
  end
end

function geometry.strategies()
  report.start("Storing a grid, and the rectangle strategies", "Map", "From bytes", "Horizontal", "Greedy", "Minimal")
  for _, kind in ipairs({ "cave", "platforms", "noise", "checker" }) do
    local map, jobs = maps.square(kind, 1024), {}
    for i, work in ipairs({ "store", "horizontal", "greedy", "minimal" }) do
      jobs[i] = native.ours(work, map.width, map.height, map.bytes)
    end
    local times = measure.least(jobs)
    local function cell(i)
      return jobs[i]:answer():match("^%d+") .. " in " .. report.time(times[i])
    end
    report.row(map.name, report.time(times[1]), cell(2), cell(3), cell(4))
  end
end

return geometry
