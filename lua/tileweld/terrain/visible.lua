-- terrain:visible.
local Terrain = require("tileweld.terrain.class")
local check = require("tileweld.base.check")
local core = require("tileweld.core")
local hits = require("tileweld.terrain.hits")

local check_keys = hits.keys("visible", { "mask", "category" })

---The polygon that can be seen from a point, as { x1, y1, x2, y2, ... }.
---@param terrain tileweld.Terrain
---@param x number
---@param y number
---@param radius number
---@param options? { mask?: tileweld.Category, category?: tileweld.Category } As for a ray.
---@return number[]
return function(terrain, x, y, radius, options)
  local cells = Terrain._check(terrain)
  check.number(radius, "radius", 0)
  local link, mask, category = terrain._mount.link, 0xFFFF, nil
  if options ~= nil then
    check_keys(options)
    mask, category = hits.filter(cells.settings.categories, options, false)
  end
  local space = link.space and link:space()
  return (core.visible(cells.native, space, x, y, radius, mask, category, terrain._mount:pose()))
end
