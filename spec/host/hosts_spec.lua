local Folder = require("spec.support.folder")

describe("a host", function()
  local folder
  before_each(function()
    folder = Folder.new()
  end)
  after_each(function()
    folder:remove()
  end)

  local function run(code)
    folder:write("main.lua", code)
    local result = folder:run({ Folder.LUA, "main.lua" })
    assert.same({ 0, "" }, { result.status, result.err })
    return result.out
  end

  -- The first is refused in tileweld/init.lua, the second deep inside, and the third in C.
  local MISUSE = [[local tileweld = require("tileweld")
    print(select(2, pcall(function() tileweld.terrain(1) end)))
    print(select(2, pcall(function() tileweld.terrain(false, tileweld.Grid.new(1, 1), { frcition = 1 }) end)))
    print(select(2, pcall(function() tileweld.Grid.new("wide", 1) end)))]]
  local AT_ITS_LINES = "^main.lua:2: source: [^\n]*\nmain.lua:3: [^\n]*frcition[^\n]*\nmain.lua:4: "

  it("without the debug library gets errors at its own lines", function()
    assert.matches(AT_ITS_LINES, run("debug, package.loaded.debug = nil " .. MISUSE))
  end)

  for _, name in ipairs({ '"=" .. name', "name", '"@pack:" .. name:gsub("%.", "/")', '"@" .. name .. ".lua"' }) do
    it("whose loader names chunks " .. name .. " gets errors at its own lines", function()
      local loader = [[table.insert(package.searchers or package.loaders, 2, function(name)
        local path = %q .. name:gsub("%%.", "/")
        local file = io.open(path .. ".lua") or io.open(path .. "/init.lua")
        return file and (loadstring or load)(file:read("*a"), (%s))
      end) ]]
      assert.matches(AT_ITS_LINES, run(loader:gsub("\n", " "):format(Folder.CHECKOUT .. "/lua/", name) .. MISUSE))
    end)
  end
end)

describe("make", function()
  local folder
  before_each(function()
    folder = Folder.new({
      ["include/box2d/id.h"] = "",
      ["include/box2d/collision.h"] = "b2MakeOffsetProxy",
      ["lib/libbox2d.a"] = "",
    })
  end)
  after_each(function()
    folder:remove()
  end)

  local function plan(variable)
    local words = { "make", "-n", "-C", Folder.CHECKOUT, "PKG_CONFIG=false", "BUILD=" .. folder.path, variable }
    return folder:run(words, "unset MAKEFLAGS BOX2D_DIR; %s").out
  end

  it("leaves out the system's Box2D 3.1.0, and says why", function()
    local commands = plan("BOX2D_PREFIXES=" .. folder.path)
    assert.matches("Left out: tileweld.box2d[^\n]*3%.1%.1[^\n]*this system has 3%.1%.0", commands)
    assert.not_matches("engine%.so", commands)
  end)

  it("refuses a Box2D 3.1.0 that it was told to use", function()
    assert.matches("Found Box2D 3%.1%.0[^\n]*3%.1%.1[^\n]*exit 1", plan("BOX2D_DIR=" .. folder.path))
  end)
end)
