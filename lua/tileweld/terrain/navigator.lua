-- terrain:navigator. The core does the work; this hands it the costs, and the bodies of the terrain's world.
local Terrain = require("tileweld.terrain.class")
local categories = require("tileweld.base.categories")
local check = require("tileweld.base.check")
local core = require("tileweld.core")
local costs = require("tileweld.terrain.navigator_costs")
local each = require("tileweld.base.each")

---@class tileweld.NavigatorOptions
---@field radius? number Of the disc. By default it is a point.
---@field mask? tileweld.Category The categories that are in its way; all by default.
---@field category? tileweld.Category If given, it passes shapes whose mask rejects this.
---@field costs? table<integer|string, number|false> By tile, class or name: a factor, or false for never.
---@field avoid? tileweld.Body[] Bodies to keep off, even if they move or are sensors.

---@class tileweld.Navigator
---@field package _terrain tileweld.Terrain
---@field package _native tileweld.NativeNavigator
---@field package _costs? tileweld.Costs
---@field package _priced? integer The terrain's revision when the core was given the costs.
---@field package _avoided integer[] The ids of those bodies.
---@field package _space? tileweld.Space The one that the core has seen.
local Navigator = {}
Navigator.__index = Navigator

local check_options = check.options("navigator", { "radius", "mask", "category", "costs", "avoid" })
local check_field_options = check.options("field", { "within" })

---@param self tileweld.Navigator
---@return tileweld.NativeTerrain
---@return tileweld.Space?
local function look(self)
  if getmetatable(self) ~= Navigator then
    check.refuse("self", "a navigator (call its methods with a colon)", self)
  end
  local cells, link = Terrain._check(self._terrain), self._terrain._mount.link
  local space = link.space and link:space()
  if space ~= self._space then
    self._native:avoid(cells.native, space, self._avoided)
    self._space = space
  end
  if self._costs and self._priced ~= cells.revision then
    self._native:costs(cells.native, space, costs.records(self._terrain, self._costs))
    self._priced = cells.revision
  end
  return cells.native, space
end

---A short way for the disc, at any angle.
---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@return tileweld.Path? path
---@return "blocked"|"unreachable"|nil why
function Navigator:path(x1, y1, x2, y2)
  local cells, space = look(self)
  local path, why = self._native:path(cells, space, x1, y1, x2, y2)
  if not path then
    return nil, why
  end
  return path
end

---Whether `path` would find one.
---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@return boolean
function Navigator:reachable(x1, y1, x2, y2)
  local cells, space = look(self)
  return (self._native:reachable(cells, space, x1, y1, x2, y2))
end

---The ways from everywhere to one goal. It stays as it was made.
---@param x number
---@param y number
---@param options? { within?: number } How long a way may be.
---@return tileweld.Field? field
---@return "blocked"? why
function Navigator:field(x, y, options)
  local within = check_field_options(options).within
  within = (within == nil or within == math.huge) and math.huge or check.number(within, "within", 0)
  local cells, space = look(self)
  local field, why = self._native:field(cells, space, x, y, within)
  if not field then
    return nil, why
  end
  return field
end

---A number that grows whenever what the navigator sees may have changed.
---@return integer
function Navigator:revision()
  local cells, space = look(self)
  return (self._native:revision(cells, space))
end

---@param link tileweld.Link
---@param avoid any
---@return integer[]
local function ids_of(link, avoid)
  local ids, count = {}, 0
  for _ in each(check.type(avoid, "avoid", "table")) do
    count = count + 1
    local body = rawget(avoid, count)
    local id = link.body_id and link:body_id(body)
    if body == nil then
      check.fail("avoid: expected a list of bodies, got a table with other keys")
    elseif id == nil then
      check.refuse(("avoid[%d]"):format(count), "a body of this terrain's world", body)
    end
    ids[#ids + 1] = id or nil
  end
  return ids
end

---Makes a finder of ways for a disc, which follows every change to the terrain.
---@param terrain tileweld.Terrain
---@param options? tileweld.NavigatorOptions
---@return tileweld.Navigator
return function(terrain, options)
  local cells = Terrain._check(terrain)
  local given, settings = check_options(options), cells.settings
  if settings.type ~= "static" then
    check.fail("navigator: a %s terrain moves, so it has no lasting ways. Use grid:path on its grid()", settings.type)
  end
  local radius = given.radius == nil and 0 or check.number(given.radius, "radius", 0)
  local mask = categories.bits(settings.categories, given.mask, "mask") or 0xFFFF
  local category = categories.bits(settings.categories, given.category, "category")
  local self = { _terrain = terrain }
  self._costs = given.costs ~= nil and costs.check(terrain, given.costs) or nil
  self._avoided = given.avoid == nil and {} or ids_of(terrain._mount.link, given.avoid)
  self._native = core.navigator(cells.native, radius, mask, category)
  return setmetatable(self, Navigator)
end
