-- The benchmark. `make bench` builds what it needs and sets its environment.
local geometry = require("bench.sections.geometry")
local native = require("bench.native")
local report = require("bench.report")
local terrain = require("bench.sections.terrain")

local SECTIONS = {
  { name = "geometry", run = geometry.targets, quick = true },
  { name = "terrain", run = terrain.targets, quick = true },
  { name = "memory", run = terrain.memory, quick = true },
  { name = "edits", run = require("bench.sections.edits") },
  { name = "loading", run = require("bench.sections.loading") },
  { name = "steps", run = terrain.steps },
  { name = "love_steps", run = require("bench.sections.love_steps") },
  { name = "queries", run = require("bench.sections.queries") },
  { name = "view", run = require("bench.sections.view") },
  { name = "game", run = require("bench.sections.game") },
  { name = "joints", run = require("bench.sections.joints") },
  { name = "breaking", run = require("bench.sections.breaking") },
  { name = "paths", run = require("bench.sections.paths") },
  { name = "routes", run = require("bench.sections.routes") },
  { name = "saved_games", run = require("bench.sections.saved_games") },
  { name = "bodies", run = require("bench.sections.bodies"), quick = true },
  { name = "tiles", run = terrain.per_tile },
  { name = "strategies", run = geometry.strategies },
  { name = "peers", run = geometry.other_peers },
  { name = "maps", run = geometry.other_maps },
  { name = "levels", run = geometry.real_levels },
  { name = "scaling", run = require("bench.sections.scaling") },
}

local function setting(name)
  local value = os.getenv(name)
  return value ~= "" and value ~= "0" and value or nil
end

local function stop(message)
  io.stderr:write(message, "\n")
  os.exit(2)
end

local function chosen_sections()
  local only, chosen, names = setting("ONLY"), {}, {}
  for i, section in ipairs(SECTIONS) do
    names[i] = section.name
    if only == section.name or (not only and (section.quick or not setting("QUICK"))) then
      chosen[#chosen + 1] = section
    end
  end
  if #chosen == 0 then
    stop("ONLY: expected one of " .. table.concat(names, ", "))
  end
  return chosen
end

local function processor()
  local file = io.open("/proc/cpuinfo")
  if not file then
    return "an unknown CPU"
  end
  local text = file:read("*a")
  file:close()
  local family, model = text:match("cpu family%s*: (%d+)\nmodel%s*: (%d+)")
  return (text:match("model name%s*: ([^\n]+)") or "an unknown CPU")
    .. (family and (" (family %s, model %s)"):format(family, model) or "")
end

local sections = chosen_sections()
native.reuse_blocks()
report.say(("Measured on one core of %s, with %s."):format(processor(), setting("COMPILER")))
report.say(("%s, Box2D %s, %s."):format(_VERSION, setting("BOX2D_VERSION"), native.peer_versions()))
for _, section in ipairs(sections) do
  section.run()
  collectgarbage()
end
report.say("")
report.say(("%d of %d targets met."):format(report.met, report.met + report.missed))
report.say(("The run's peak resident memory, peers included, was %s."):format(report.megabytes(native.peak_resident())))
