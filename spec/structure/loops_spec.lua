-- See lua/tileweld/base/each.lua. LuaJIT goes by the first name after `in`, and by nothing else.
local sources = require("spec.support.sources")

local function hanging_loops(text)
  local found = {}
  for name in text:gsub("%-%-[^\n]*", ""):gmatch("%f[%w_]for%s[%w_,%s]-%sin%s+([%w_]+)") do
    found[#found + 1] = (name == "pairs" or name == "next") and name or nil
  end
  return found
end

describe("a loop that can hang LÖVE 11.4", function()
  it("is known by its name", function()
    local text = "for k in pairs(t) do end for k, v in\n next, t do end for _ in ipairs(t) do end"
    assert.same({ "pairs", "next" }, hanging_loops(text))
  end)

  it("is in no file that a game loads", function()
    for _, folder in ipairs({ "lua", "packaging/folder" }) do
      for _, path in ipairs(sources.list(folder, "%.lua$")) do
        assert.same({}, hanging_loops(sources.read(path)), path)
      end
    end
  end)
end)
