-- Fails each allocation of the calls that take something out of the engine and make it anew. The call must blame
-- memory, and the world can still be destroyed. terrain.lua runs this, and terrain.c looks for leaks.
local starve = ...

local box2d = require("tileweld.box2d")
local tileweld = require("tileweld")

local FLOOR, SHIP = tileweld.Grid.from_text("###"), tileweld.Grid.from_text("###")

local function setting()
  local s = { world = box2d.world({ gravity = { 0, 10 } }) }
  tileweld.terrain(s.world, FLOOR)
  s.ship = tileweld.terrain(s.world, SHIP, { type = "dynamic", origin = { 9, 0 } })
  s.crate = s.world:body({ type = "dynamic", x = 1.5, y = -0.5 })
  s.shape = s.crate:box({ width = 1, height = 1 })
  s.world:step(1 / 60)
  s.world:raycast(0, 0, 1, 1)
  return s
end

local ACTIONS = {
  set_mask = function(s)
    s.shape:set_mask(3)
  end,
  set_type = function(s)
    s.crate:set_type("kinematic")
    s.crate:set_type("dynamic")
  end,
  set_enabled = function(s)
    s.crate:set_enabled(false)
    s.crate:set_enabled(true)
  end,
  joint = function(s)
    s.world:joint({ type = "distance", body = s.crate, x = 1.7, y = -0.5, other = s.ship, length = 50, rope = true })
    s.world:step(1 / 60)
  end,
  split = function(s)
    s.ship:set(1, 0, 0)
    s.world:step(1 / 60)
  end,
}

for name, action in pairs(ACTIONS) do
  for nth = 1, math.huge do
    local s = setting()
    local reached, problem = starve(nth, function()
      action(s)
    end)
    assert(not problem or problem:find("not enough memory"), ("%s, allocation %d: %s"):format(name, nth, problem))
    s.world:destroy()
    assert(s.crate:is_destroyed() and s.ship:is_destroyed(), ("%s, allocation %d: still alive"):format(name, nth))
    collectgarbage()
    collectgarbage("stop")
    if not reached then
      assert(nth > 1, name .. " allocates nothing")
      break
    end
  end
end
