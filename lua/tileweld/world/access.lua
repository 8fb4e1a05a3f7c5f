-- What the folders above may know of a world, beyond its public methods.
local access = {}

---@param value any
---@return tileweld.Driver? driver Nil unless the value is one of our worlds.
function access.driver(value)
  return type(value) == "table" and rawget(value, "_world") == value and value._driver or nil
end

---@param value any
---@return tileweld.World? world Nil unless the value is a terrain's link to one of our worlds.
---@return integer? id By which the world's driver knows the terrain.
function access.world_of(value)
  local world = type(value) == "table" and rawget(value, "hit_body") and rawget(value, "_world")
  return world or nil, world and value._id or nil
end

return access
