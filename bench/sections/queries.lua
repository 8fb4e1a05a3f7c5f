-- Rays and casts. bench/rays/main.lua does the timing, in a process for each Lua.
local maps = require("bench.maps")
local report = require("bench.report")

local RUNS = 3 -- processes take turns, as jobs do

local HERE = '"$LUA" bench/rays/main.lua'
local IN_LOVE = '! command -v love >/dev/null || LUA_CPATH="$LOVE_CPATH" love bench/rays'

---Lowers each { seconds, hits } in `results` to what the command prints.
local function run(command, path, results)
  local process = assert(io.popen(('export BENCH_MAP="%s"; %s'):format(path, command)))
  for name, seconds, hits in process:read("*a"):gmatch("(%S+)\t(%S+)\t(%S+)\n") do
    results[name] = { math.min(tonumber(seconds), results[name] and results[name][1] or math.huge), hits }
  end
  assert(process:close(), "the benchmark of rays failed")
end

return function()
  local map, path = maps.square("cave", 256), os.tmpname()
  local file = assert(io.open(path, "wb"))
  assert(file:write(map.bytes) and file:close())
  local here, in_love = {}, {}
  for _ = 1, RUNS do
    run(HERE, path, here)
    run(IN_LOVE, path, in_love)
  end
  os.remove(path)

  local function compare(row, ours, theirs)
    if ours and theirs then
      report.compare(row, map.name, ours[1], theirs[1])
    else
      report.row(row.work, map.name, row.against, "", "", "", report.target("LÖVE is missing", false))
    end
  end
  for _, other in pairs({ in_love.world, in_love.love }) do
    assert(other[2] == here.world[2], "the two sides hit different numbers of things")
  end
  report.start_comparisons("Queries")
  local theirs = "`World:rayCast`"
  compare({ work = "`terrain:raycast`, Lua 5.4", against = "`world:raycast`" }, here.terrain, here.world)
  compare({ work = "`world:raycast`, LÖVE", against = theirs, at_most = 2 }, in_love.world, in_love.love)
  compare({ work = "`terrain:raycast`, LÖVE", against = theirs, at_most = 1 }, in_love.terrain, in_love.love)
  for _, side in ipairs({ { "Lua 5.4", here }, { "LÖVE", in_love } }) do
    for _, area in ipairs({ "box", "circle" }) do
      local work = ("`world:cast` of a %s, %s"):format(area, side[1])
      compare({ work = work, against = "`world:raycast`", at_most = 3 }, side[2][area], side[2].world)
    end
  end
end
