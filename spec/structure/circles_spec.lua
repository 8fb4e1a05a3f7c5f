local sources = require("spec.support.sources")

---For each C file of the core and the binding, the other files whose functions it calls.
local function calls_by_file()
  local paths, texts, homes, calls = {}, {}, {}, {}
  for _, folder in ipairs({ "csrc/core", "csrc/lua" }) do
    for _, path in ipairs(sources.list(folder, "%.c$")) do
      paths[#paths + 1], texts[path] = path, sources.read(path):gsub("/%*.-%*/", "")
      for start, name in texts[path]:gmatch("\n([%a_][%w_ *]-)(twl?_[%w_]+)%(") do
        homes[name] = not start:find("^static") and path or homes[name]
      end
    end
  end
  for _, path in ipairs(paths) do
    calls[path] = {}
    for name in texts[path]:gmatch("twl?_[%w_]+") do
      table.insert(calls[path], homes[name] ~= path and homes[name] or false)
    end
  end
  return paths, calls
end

describe("the C files", function()
  it("never call each other in a circle", function()
    local paths, calls = calls_by_file()
    local state, trail = {}, {}
    local function visit(path)
      trail[#trail + 1] = path
      assert(state[path] ~= "open", table.concat(trail, " -> "))
      if not state[path] then
        state[path] = "open"
        for _, called in ipairs(calls[path]) do
          if called then
            visit(called)
          end
        end
        state[path] = "done"
      end
      trail[#trail] = nil
    end
    for _, path in ipairs(paths) do
      visit(path)
    end
    assert.is_true(#paths > 50)
  end)
end)
