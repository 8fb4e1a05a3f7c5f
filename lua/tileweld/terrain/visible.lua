-- terrain:visible.
local check = require("tileweld.base.check")
local core = require("tileweld.core")
local hits = require("tileweld.terrain.hits")
local read = require("tileweld.terrain.read")

local check_keys = hits.keys("visible", { "mask", "category" })

---The polygon that can be seen from a point, as { x1, y1, x2, y2, ... }.
---@param terrain tileweld.Terrain
---@param x number
---@param y number
---@param radius number
---@param options? { mask?: tileweld.Category, category?: tileweld.Category } As for a ray.
---@return number[]
return function(terrain, x, y, radius, options)
  read.check(terrain)
  check.number(radius, "radius", 0)
  local link, mask, category = read.link(terrain), 0xFFFF, nil
  if options ~= nil then
    check_keys(options)
    mask, category = hits.filter(read.settings(terrain).categories, options, false)
  end
  local space = link.space and link:space()
  return (core.visible(read.native(terrain), space, x, y, radius, mask, category, read.pose(terrain)))
end
