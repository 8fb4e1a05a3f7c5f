-- The order of the layers in docs/architecture.md: a folder uses only those in the rows before its own.
local lfs = require("lfs")
local sources = require("spec.support.sources")

local function ranks(rows)
  local rank = {}
  for index, row in ipairs(rows) do
    for name in row:gmatch("%S+") do
      rank[name] = index
    end
  end
  return rank
end

-- `core`, `formats` and `engine` are the native modules, and `grid` only names the core's constructors.
-- stylua: ignore
local LUA = ranks({
  "core", "base", "grid", "scene", "terrain", "formats", "map", "nav", "world", "engine", "engines", "view",
  "public", "game cli",
})
-- stylua: ignore
local C = ranks({
  "core", "core/base", "core/grid", "core/lattice", "core/model", "core/trace", "core/moving", "core/terrain",
  "core/contact", "core/query", "core/nav", "lua", "formats box2d",
})

local function may_use(rank, user, used)
  assert(rank[user], user .. " has no place in the order")
  assert(rank[used], used .. " has no place in the order")
  return user == used or rank[used] < rank[user]
end

---Calls `visit(place, line)` for each line of a Lua file that is not a comment.
local function each_line(path, visit)
  local number = 0
  for line in io.lines(path) do
    number = number + 1
    if not line:find("^%s*%-%-") then
      visit(path .. ":" .. number, line)
    end
  end
end

---Any other file directly under tileweld/ puts the layers together.
local function lua_layer(name)
  local first = name:match("^[%w_]+") or ""
  return (LUA[first] or lfs.attributes("lua/tileweld/" .. first .. "/.") and first ~= "") and first or "public"
end

local function each_import(visit)
  for _, path in ipairs(sources.list("lua/tileweld", "%.lua$")) do
    local layer = lua_layer(path:match("^lua/tileweld/(.*)"))
    each_line(path, function(place, line)
      local imports = layer ~= "meta" and line:find("%f[%w_]require%f[^%w_]") and line or ""
      for module in imports:gmatch("[\"']tileweld%.?([%w_.]*)[\"']") do
        visit(place, layer, lua_layer(module))
      end
    end)
  end
end

describe("a Lua folder", function()
  it("imports only from the layers before it", function()
    local wrong, count = {}, 0
    each_import(function(place, user, used)
      count = count + 1
      wrong[#wrong + 1] = user ~= "public" and not may_use(LUA, user, used) and place .. " imports " .. used or nil
    end)
    assert.same({}, wrong)
    assert.is_true(count > 100)
  end)
end)

describe("the game layer", function()
  it("imports only base/ and the public modules", function()
    local wrong, allowed = {}, ranks({ "base public game" })
    each_import(function(place, user, used)
      wrong[#wrong + 1] = user == "game" and not allowed[used] and place .. " imports " .. used or nil
    end)
    assert.same({}, wrong)
  end)
end)

describe("a private field", function()
  -- Two folders may each have a `_destroyed`, so a field is also told by the name of what it is read from.
  local HOMES = {}
  for folder, names in pairs({
    terrain = "terrain Terrain piece room",
    world = "world World body shape joint",
    map = "map",
    view = "view",
    game = "game entity controller",
  }) do
    for name in names:gmatch("%S+") do
      HOMES[name] = folder
    end
  end

  local function folder_of(path)
    return path:match("^lua/tileweld/(engines/[^/]+)/") or path:match("^lua/tileweld/([^/]+)")
  end

  ---The lines that use a private name which their folder never defines, or read one from another folder's object.
  local function trespasses(lines)
    local defined, wrong = {}, {}
    for _, line in ipairs(lines) do
      local targets = line.text:match("^%s*function [%w_.:]+") or line.text:match("^(.-) = ") or ""
      for name in targets:gsub("%b()", ""):gmatch("%f[%w_](_%a[%w_]*)%f[^%w_.:[]") do
        defined[line.folder .. name] = true
      end
      for name in line.text:gmatch("[{,] (_%a[%w_]*) = ") do
        defined[line.folder .. name] = true
      end
    end
    for _, line in ipairs(lines) do
      local text = line.text:gsub('%["(_%a[%w_]*)"%]', ".%1"):gsub('raw[gs]et%(([%w_.]+), "(_%a[%w_]*)"', "%1.%2")
      for holder, name in text:gsub("%.%.", " "):gmatch("([%w_]*)[.:](_%l[%w_]*)") do
        if not defined[line.folder .. name] or (HOMES[holder] or line.folder) ~= line.folder then
          wrong[#wrong + 1] = ("%s uses %s"):format(line.place, name)
        end
      end
    end
    return wrong
  end

  it("is seen when another folder reads it, sets it, or has one of the same name", function()
    local lines = {}
    for index, text in ipairs({
      "self._cache, self._alive = {}, true",
      "return self._cache, other._model",
      "terrain._alive = false",
      'return rawget(value, "_world")',
    }) do
      lines[index] = { folder = "view", place = index, text = text }
    end
    assert.same({ "2 uses _model", "3 uses _alive", "4 uses _world" }, trespasses(lines))
  end)

  it("is touched only by the folder that defines it", function()
    local lines = {}
    for _, path in ipairs(sources.list("lua/tileweld", "%.lua$")) do
      local stands_alone = path == "lua/tileweld/baked.lua" -- It has a terrain of its own, and requires nothing.
      each_line(path, function(place, text)
        lines[#lines + 1] = not stands_alone and { folder = folder_of(path), place = place, text = text } or nil
      end)
    end
    assert.equal("", table.concat(trespasses(lines), "\n"))
    assert.is_true(#lines > 10000)
  end)
end)

describe("a C folder", function()
  local paths = sources.list("csrc", "%.[ch]p?p?$")

  local function layer_of(path)
    return path:match("^csrc/(core/[^/]+)/") or path:match("^csrc/([^/]+)/")
  end

  local function resolve(path, included)
    for _, folder in ipairs({ path:match("^.*/"), "csrc/core/" }) do
      local full, changes = folder .. included, 1
      while changes > 0 do
        full, changes = full:gsub("[^/.]+/%.%./", "", 1)
      end
      if lfs.attributes(full) then
        return full
      end
    end
  end

  it("includes only from the layers before it, and the core neither Lua nor Box2D", function()
    local wrong, count = {}, 0
    for _, path in ipairs(paths) do
      for included in sources.read(path):gmatch('#%s*include%s*["<](.-)[">]') do
        local found = resolve(path, included)
        local is_host = included:find("^lua") or included:find("^lauxlib") or included:find("^box2d")
        count = count + (found and 1 or 0)
        if found and not may_use(C, layer_of(path), layer_of(found)) or (is_host and path:find("^csrc/core/")) then
          wrong[#wrong + 1] = path .. " includes " .. included
        end
      end
    end
    assert.same({}, wrong)
    assert.is_true(count > 50)
  end)

  -- The one public header declares the functions of every layer, so includes do not tell all.
  it("calls only the core's functions of the layers before it", function()
    local homes, wrong = {}, {}
    for _, path in ipairs(sources.list("csrc/core", "%.c$")) do
      for start, name in sources.read(path):gmatch("\n(%a[%w_ *]-)(tw_[%w_]+)%(") do
        homes[name] = not start:find("^static") and layer_of(path) or homes[name]
      end
    end
    for _, path in ipairs(sources.list("csrc/core", "%.[ch]$")) do
      for name in sources.read(path):gsub("/%*.-%*/", ""):gmatch("(tw_[%w_]+)%(") do
        if homes[name] and layer_of(path) ~= "core" and not may_use(C, layer_of(path), homes[name]) then
          wrong[#wrong + 1] = path .. " calls " .. name
        end
      end
    end
    assert.same({}, wrong)
    assert.equal("core/grid", homes.tw_grid_new)
  end)
end)
