-- What every loader fills in: a map's layers, objects and levels, before anything is decided to be solid.
local check = require("tileweld.base.check")
local each = require("tileweld.base.each")

---@class tileweld.map.Drawn
---@field points number[]
---@field open? boolean
---@field is_simple? boolean Known to need no repair.
---@field class? string
---@field properties? tileweld.Properties

---@class tileweld.map.TileInfo
---@field class? string
---@field properties? tileweld.Properties
---@field shapes? tileweld.map.Drawn[] From the cell's origin.
---@field frame? number[] The box of its picture, from the cell's origin.
---@field image? tileweld.Image

---The tiles that a layer can hold.
---@class tileweld.map.Palette
---@field defined integer[] Those that may have a class, properties or shapes.
---@field weight? number How many plain definitions they amount to.
---@field get fun(tile: integer): tileweld.map.TileInfo
---@field gids? tileweld.map.Gids Tiled's tilesets.
---@field reach? number How far their pictures can leave a cell, once that is known.
---@field growth? number How much larger than its tileset says an image file has been found to be.
---@field columns? integer Of LDtk's tileset.
---@field label fun(tile: integer): string Its name in a warning.

---@class tileweld.map.Thing
---@field object tileweld.Object
---@field outline? tileweld.map.Drawn Its own, if it can have an area or a length.
---@field shapes? tileweld.map.Drawn[] Its tile's, in the map.
---@field art? tileweld.map.ObjectArt
---@field fit? tileweld.map.EntityFit

---One layer of one level.
---@class tileweld.map.Part
---@field name string
---@field path string
---@field key? string The same for this layer in every level, and in each version of the file.
---@field read? fun(path: string): string?, string? Opens its images.
---@field groups string[] The names of the groups around it.
---@field type "tiles"|"objects"|"image"
---@field kind "tiled"|"text"|"IntGrid"|"Tiles"|"AutoLayer"|"Entities"
---@field class string
---@field visible boolean
---@field properties tileweld.Properties With those of its groups.
---@field level? tileweld.Level
---@field things? tileweld.map.Thing[]
---@field plane? tileweld.map.Plane
---@field palette? tileweld.map.Palette
---@field grids? tileweld.Grid[]
---@field cols? integer Added to the grids' coordinates.
---@field rows? integer
---@field room? tileweld.map.Rect
---@field art? tileweld.map.LdtkTiles
---@field covered? integer[] LDtk's tiles that lie under another in their cell, bottom first, as col, row, cell, ...
---@field look? tileweld.map.Look
---@field paint? tileweld.map.Paint
---@field followers? tileweld.map.Part[] The auto-layers whose rules look at it.
---@field picture? tileweld.Picture Of an image layer.
---@field census? integer[] The tiles that it holds, once they have been counted.
---@field filled? integer How many of its cells hold one.

---@class tileweld.map.Content
---@field format string
---@field orientation string
---@field tile_width number
---@field tile_height number
---@field properties tileweld.Properties
---@field parts tileweld.map.Part[]
---@field levels tileweld.Level[]
---@field backgrounds tileweld.map.Part[] The images behind LDtk's levels.

local content = {}

local MOST_WARNINGS = 200

---@param format string
---@return tileweld.map.Content
function content.new(format)
  local result = { format = format, orientation = "orthogonal", tile_width = 1, tile_height = 1 }
  result.properties, result.parts, result.levels, result.backgrounds = {}, {}, {}, {}
  return result
end

---Later tables win.
---@param ... tileweld.Properties?
---@return tileweld.Properties
function content.merge(...)
  local result = {}
  for index = 1, select("#", ...) do
    for key, value in each(select(index, ...) or {}) do
      result[key] = value
    end
  end
  return result
end

---Names for a message, quoted and cut short.
---@param names string[]
---@return string
function content.listing(names)
  local shown = {}
  for index = 1, math.min(#names, 40) do
    shown[index] = check.show(names[index])
  end
  return #names == 0 and "none" or table.concat(shown, ", ") .. (#names > #shown and ", ..." or "")
end

---Adds a warning, unless the scene has it already or has too many.
---@param described tileweld.Scene
---@param warning string
function content.warn(described, warning)
  local warnings = described.warnings
  if not described.warned[warning] and #warnings <= MOST_WARNINGS then
    warnings[#warnings + 1] = #warnings < MOST_WARNINGS and warning or "there are more warnings than these"
    described.warned[warning] = true
  end
end

return content
