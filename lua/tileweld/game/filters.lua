-- The filters of events, of a test's goal and of what a controller avoids.
local check = require("tileweld.base.check")
local markers = require("tileweld.game.markers")

local filters = {}

---@param value any
---@return boolean
function filters.is_entity(value)
  return type(value) == "table" and rawget(value, "_serial") ~= nil
end

---@param a tileweld.Entity
---@param b tileweld.Entity
---@return boolean
function filters.older(a, b)
  return a._serial < b._serial
end

---@param level tileweld.GameLevel
---@param filter any
---@param value any An entity, a place, contact or hit on terrain, or anything else.
---@return boolean
function filters.matches(level, filter, value)
  if filter == value then
    return true
  elseif filters.is_entity(value) then
    return filter == value.kind
  elseif type(value) ~= "table" or not (rawget(value, "terrain") and value.layer) then
    return false
  elseif type(filter) ~= "string" then
    return filter == value.tile
  end
  return filter == value.class
    or filter == (value.properties and value.properties.kind)
    or (level._has_characters and value.tile ~= nil and markers.tile_of(filter) == value.tile)
end

---@param level tileweld.GameLevel
---@param list any[]
---@param value any
---@return boolean
function filters.matches_any(level, list, value)
  for _, filter in ipairs(list) do
    if filters.matches(level, filter, value) then
      return true
    end
  end
  return false
end

---Whether the first filter matches the first value, and so on.
---@param level tileweld.GameLevel
---@param list any[]
---@param ... any
---@return boolean
function filters.match_all(level, list, ...)
  for index = 1, #list do
    if not filters.matches(level, list[index], (select(index, ...))) then
      return false
    end
  end
  return true
end

---@param name string
---@param list any
---@param count? integer How many of the list are filters; all unless given.
---@return any[] copy
function filters.check(name, list, count)
  local copy = {}
  for index = 1, count or #check.type(list, name, "table") do
    copy[index] = list[index]
    if copy[index] == nil or type(copy[index]) == "function" then
      check.refuse(("%s: filter %d"):format(name, index), "an entity, a kind, a tile or a value", copy[index])
    end
  end
  return copy
end

return filters
