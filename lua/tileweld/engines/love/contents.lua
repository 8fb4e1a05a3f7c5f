-- What a world of tileweld.love has in its engine, for drawing it.
local Driver = require("tileweld.engines.love.driver")
local access = require("tileweld.world.access")
local check = require("tileweld.base.check")

---@param subject any A world, or a terrain's link to one.
---@return table[]? bodies Nil if the subject is neither.
---@return table<table, tileweld.love.Surface>? surface_of
---@return number? scale The game's units in one of LÖVE's.
return function(subject)
  local world, id = access.world_of(subject)
  local driver = access.driver(world or subject) --[[@as tileweld.love.Driver]]
  if getmetatable(driver) ~= Driver then
    return nil
  elseif (world or subject):is_destroyed() then
    check.fail("the world has been destroyed")
  end
  local pieces = driver.terrains[id]
  local bodies = pieces and pieces:bodies() or id and {} or driver.world:getBodies()
  return bodies, driver.surface_of, driver.meter / love.physics.getMeter()
end
