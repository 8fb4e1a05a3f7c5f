-- What the folders above may know of a world, beyond its public methods.
local access = {}

---@param value any
---@return tileweld.Driver? driver Nil unless the value is one of our worlds.
function access.driver(value)
  return type(value) == "table" and rawget(value, "_world") == value and value._driver or nil
end

return access
