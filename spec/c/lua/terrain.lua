-- Fails each allocation of each call on a terrain in a native world. The call must blame memory, and the world can
-- still be destroyed. terrain.c looks for leaks.
local open_core, starve = ...
package.preload["tileweld.core"] = open_core

local box2d = require("tileweld.box2d")
local tileweld = require("tileweld")

local LEVEL = tileweld.Grid.from_text("..--...\n./#~~i#\n#######", { col = 12 })
local PATCH = tileweld.Grid.from_text("/#\n.i")
local OPTIONS = {
  tiles = {
    ["/"] = { polygon = { 0, 1, 1.2, 0, 1, 1 } },
    ["-"] = { one_way = true },
    ["~"] = { sensor = true },
    i = { friction = 0, properties = { ice = true } },
  },
}

local function setting()
  local s = { world = box2d.world({ gravity = { 0, 10 } }) }
  s.terrain = tileweld.terrain(s.world, LEVEL, OPTIONS)
  s.terrain:on("change", function() end)
  s.room = s.terrain:add_room(20, 1, PATCH)
  s.body = s.world:body({ type = "dynamic", x = 14.5, y = 2.5, fixed_rotation = true })
  s.body:box({ width = 0.5, height = 0.5 })
  s.terrain:update()
  return s
end

local function call(name, ...)
  local arguments = { ... }
  return function(s)
    s.terrain[name](s.terrain, arguments[1], arguments[2], arguments[3], arguments[4], arguments[5])
  end
end

local ACTIONS = {
  set = call("set", 16, -1, 70000),
  fill = call("fill", 9, -1, 12, 3, "i"),
  stamp = call("stamp", 15, -1, PATCH),
  add_room = call("add_room", 10, 0, PATCH),
  stream = call("stream", { { 17, 0, 18, 1 } }),
  grid = call("grid"),
  cells = call("cells", 0, 0, 30, 3),
  contains = call("contains", 13.9, 1.9),
  remove_room = function(s)
    s.terrain:remove_room(s.room)
  end,
  push_out = function(s)
    s.terrain:push_out(s.body)
  end,
  update = function(s)
    s.terrain:fill(9, -1, 12, 3, "/")
    s.terrain:update()
  end,
  fill_circle = call("fill_circle", 16, 0, 2, "i"),
  detach = call("detach", 14, 0),
  restore = function(s)
    s.terrain:detach(14, 0)
    assert(s.terrain:restore(s.terrain:save()))
  end,
  reload = function(s)
    s.terrain:set(13, 2, 0)
    assert(s.terrain:reload(PATCH))
  end,
  moving = function(s)
    local options = { type = "dynamic", tiles = OPTIONS.tiles, origin = { 24, 0 } }
    tileweld.terrain(s.world, tileweld.Grid.from_text("/-~\n#i#"), options)
  end,
  new = function(s)
    tileweld.terrain(s.world, tileweld.Grid.from_text("/-~\n#i#", { col = 24 }), OPTIONS)
  end,
}

-- Lua drops a finalizer that it has no memory to call, which no binding can help.
collectgarbage("stop")
local failures = 0
for name, action in pairs(ACTIONS) do
  for nth = 1, math.huge do
    local s = setting()
    local reached, problem = starve(nth, function()
      action(s)
    end)
    assert(not problem or problem:find("not enough memory"), ("%s, allocation %d: %s"):format(name, nth, problem))
    s.world:destroy()
    collectgarbage()
    collectgarbage("stop")
    if not reached then
      assert(nth > 1, name .. " allocates nothing")
      break
    end
    failures = failures + 1
  end
end
print(("survived %d failed allocations"):format(failures))

assert(loadfile("spec/c/lua/rebuilding.lua"))(starve)
