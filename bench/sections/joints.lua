-- What joints cost, natively and in LÖVE. bench/joints/rows.lua does the measuring.
local report = require("bench.report")

local IN_LOVE = 'if command -v love >/dev/null; then LUA_CPATH="$LOVE_CPATH" love bench/joints; fi'

local function reporter(engine)
  return function(work, against, ours, theirs, at_most)
    report.compare({ work = work, against = against, at_most = at_most }, engine, ours, theirs)
  end
end

return function()
  report.start("Joints", "Work", "Engine", "Against", "Ours", "Theirs", "Ratio", "Target")
  require("bench.joints.rows")(reporter("Box2D"))
  local pipe = assert(io.popen(IN_LOVE))
  for line in pipe:lines() do
    local work, against, ours, theirs, at_most = line:match("^(.-)\t(.-)\t(.-)\t(.-)\t(.*)$")
    assert(work, line)
    reporter("LÖVE")(work, against, tonumber(ours), tonumber(theirs), tonumber(at_most))
  end
  pipe:close()
end
