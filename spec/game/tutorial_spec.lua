-- Runs the files that docs/tutorial.md has its reader save.
local program = require("spec.game.support.program")
local stage = require("spec.game.support.stage")

local files = {}
for name, source in assert(stage.read("docs/tutorial.md")):gmatch("```%w+ file=(%S+)\n(.-)```") do
  files[name] = source
end

local function require_saved(name)
  if name ~= "level" then
    return require(name)
  end
  local level = program.compile(files["level.lua"])()
  level.map = stage.grid(files[level.map])
  return level
end

describe("the tutorial", function()
  it("has a main.lua that moves the player", function()
    local main = program.start(files["main.lua"], require_saved)
    local before, after = main.run(0.2), main.run(0.3, { right = true })
    local moved = 0
    for index, rectangle in ipairs(after) do
      moved = math.max(moved, rectangle.x - before[index].x)
    end
    assert.is_true(moved > 32)
  end)

  program.compile(files["level_spec.lua"], { require = require_saved, describe = describe, it = it, assert = assert })()
end)
