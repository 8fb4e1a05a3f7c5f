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

  -- A name that both have, such as `_destroyed`, is told apart by what it is read from.
  it("touches no private name but its own", function()
    local foreign = ranks({ "tileweld terrain piece room map grid world body shape joint contact hit place" })
    local paths, own, wrong = sources.list("lua/tileweld/game", "%.lua$"), {}, {}
    for _, path in ipairs(paths) do
      each_line(path, function(_, line)
        local defined = line:match("^function [%w_.:]+") or line:match("^(.-) = ") or ""
        for key in line:gmatch("[{,] (_[%w_]+) = ") do
          own[key] = true
        end
        for name in defined:gsub("%b()", ""):gmatch("%f[%w_](_[%w_]+)%f[^%w_.:[]") do
          own[name] = true
        end
      end)
    end
    for _, path in ipairs(paths) do
      each_line(path, function(place, line)
        for owner, name in line:gsub('%["(_[%w_]+)"%]', ".%1"):gmatch("([%w_]*)[.:](_%a[%w_]*)") do
          wrong[#wrong + 1] = (foreign[owner] or not own[name]) and ("%s uses %s"):format(place, name) or nil
        end
      end)
    end
    assert.same({}, wrong)
    assert.is_not_nil(next(own))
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
