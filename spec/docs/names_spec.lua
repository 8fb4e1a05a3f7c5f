local api = require("spec.support.api")

local function read(path)
  local file = assert(io.open(path))
  local text = file:read("*a")
  file:close()
  return text
end

---The names that the page's prose and tables never show as code.
local function undocumented(names)
  local shown, missing = {}, {}
  for code in read(names.page):gsub("```.-```", ""):gmatch("`(.-)`") do
    for word in code:gmatch("[%w_]+") do
      shown[word] = true
    end
  end
  for _, name in ipairs(names) do
    missing[#missing + 1] = not shown[name] and name or nil
  end
  return missing
end

describe("every public name", function()
  for kind, names in pairs(api.lua) do
    it(("of %s is in %s"):format(kind, names.page), function()
      assert.same({}, undocumented(names))
    end)
  end

  it("of the C header is listed, and in " .. api.c.page, function()
    local declared = {}
    for name in read("csrc/core/tileweld.h"):gsub("/%*.-%*/", ""):gmatch("(tw_[%w_]+)%(") do
      declared[#declared + 1] = name
    end
    table.sort(declared)
    assert.equal(table.concat(api.c, " "), table.concat(declared, " "))
    assert.same({}, undocumented(api.c))
  end)
end)
