-- map:chains: the solid of a map as whole chains, with no engine involved.
local Cells = require("tileweld.terrain.cells")
local options = require("tileweld.scene.options")
local scene = require("tileweld.scene")

---@param source tileweld.Map|tileweld.Grid
---@param given? tileweld.TerrainOptions
---@return tileweld.Chain[]
return function(source, given)
  local settings = options.check(given)
  local described = scene.of(source, settings)
  settings.type, settings.stream = "static", {}
  local native = Cells.new(source, described, settings).native
  local chains = native:outlines()
  native:free()
  return chains
end
