-- The Terrain class. Its state is three parts, and its methods come from the other files of this folder.
--
--   cells    what is where: layers, tiles, rooms and objects, over a native terrain. It knows no engine.
--   mount    where those lie in the world, and the link that takes them to an engine
--   family   what it broke from, and its platforms and pieces
local check = require("tileweld.base.check")

---A grid or a map as collision geometry that can be edited while the world runs.
---@class tileweld.Terrain
---@field layer? string Of a platform: the map's layer that it was made of.
---@field level? string And in a world of levels, that layer's level.
---@field _settings tileweld.Settings
---@field _alive boolean
---@field _cells tileweld.Cells
---@field _mount tileweld.Mount
---@field _family tileweld.Family
---@field _journal tileweld.Journal
local Terrain = {}
Terrain.__index = Terrain

---Raises unless the value is a terrain, destroyed or not.
---@param value any
function Terrain._check_class(value)
  if getmetatable(value) ~= Terrain then
    check.refuse("self", "a terrain (call its methods with a colon)", value)
  end
end

---Raises unless the value is a terrain that has not been destroyed.
---@param value any
---@return tileweld.Cells
function Terrain._check(value)
  if getmetatable(value) ~= Terrain or not value._alive then
    Terrain._check_class(value)
    check.fail("the terrain has been destroyed")
  end
  return value._cells
end

---As `_check`, before a change to the cells.
---@param value any
---@return tileweld.Cells
function Terrain._begin_edit(value)
  if getmetatable(value) ~= Terrain or not value._alive then
    Terrain._check(value)
  end
  local link = value._mount.link
  link:before_edit()
  link.resting = false
  return value._cells
end

return Terrain
