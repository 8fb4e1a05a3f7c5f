-- The map object that `load` returns.
local art = require("tileweld.map.art")
local cells = require("tileweld.map.read.cells")
local check = require("tileweld.base.check")
local content = require("tileweld.scene.content")
local describe = require("tileweld.map.solid.describe")
local layout = require("tileweld.scene.layout")
local parts = require("tileweld.scene.parts")
local points = require("tileweld.scene.points")
local scene = require("tileweld.scene")
local scene_options = require("tileweld.scene.options")

---@class tileweld.Map
---@field path string
---@field format "tiled"|"ldtk"|"text"|"csv"
---@field orientation "orthogonal"|"isometric"|"staggered"|"hexagonal"|"oblique"
---@field tile_width number
---@field tile_height number
---@field properties tileweld.Properties
---@field layers tileweld.Layer[] Bottom first, without groups, and once for all the levels of a world.
---@field objects tileweld.Object[] Tiled's objects or LDtk's entities, layer by layer.
---@field levels tileweld.Level[]
---@field warnings string[]
---@field _parts tileweld.map.Part[]
---@field _drawn_parts tileweld.map.Part[] The same, after the images behind LDtk's levels.
local Map = {}
Map.__index = Map
scene.classes[Map] = describe

local solid_options = check.options("map:solid", { "layers", "solid", "only", "tiles", "pick", "markers" })

local module = {}

---@param value any
---@return boolean
function module.is_map(value)
  return type(value) == "table" and getmetatable(value) == Map
end

---@param map any
---@param method string
---@return tileweld.map.Part[]
local function parts_of(map, method)
  if not module.is_map(map) then
    check.fail("map:%s: expected a map before the colon, got %s", method, check.show(map))
  end
  return map._parts
end

---A new grid with a tile layer's cells. Layers that share the name are laid over each other.
---@param layer? string May be left out if there is only one.
---@return tileweld.Grid
function Map:grid(layer)
  local grid = cells.unite(parts.tile_layer(parts_of(self, "grid"), layer))
  if not grid then
    check.fail("map:grid: the layer's cells lie too far apart for one grid; a terrain can still hold them")
  end
  return grid --[[@as tileweld.Grid]]
end

---@param part tileweld.map.Part
---@param col integer
---@param row integer
---@param tile integer
---@param flip string
---@return tileweld.PlacedTile
local function place(part, col, row, tile, flip)
  local info, own = part.palette.get(tile), assert(part.plane)
  local x, y = layout.corner(own, col, row)
  local frame = info.frame or { 0, 0, own.width, own.height }
  local width, height = frame[3], frame[4]
  if info.frame and not own.hexagonal and flip:find("d") then
    width, height = height, width
  end
  local placed = { col = col, row = row, tile = tile, flip = flip, width = width, height = height }
  placed.x, placed.y = points.tidy(x + frame[1]), points.tidy(y + frame[2] + frame[4] - height)
  info.properties = info.properties or {}
  placed.class, placed.properties, placed.image = info.class, info.properties, info.image
  return placed
end

---Every tile of a layer, where the editor shows it.
---@param layer? string May be left out if there is only one.
---@return tileweld.PlacedTile[]
function Map:tiles(layer)
  local result = {}
  for _, part in ipairs(parts.tile_layer(parts_of(self, "tiles"), layer)) do
    if part.art and part.kind ~= "IntGrid" then
      part.art:each(function(x, y, tile, flip) -- LDtk's rules can move a tile off its cell, and partly out of the level
        local size = part.plane.width
        local placed = place(part, math.floor(x / size) + part.cols, math.floor(y / size) + part.rows, tile, flip)
        placed.x, placed.y = points.tidy(placed.x + x % size), points.tidy(placed.y + y % size)
        result[#result + 1] = placed
      end)
    else
      parts.each_cell(part, function(...)
        result[#result + 1] = place(part, ...)
      end)
    end
  end
  return result
end

---The entries of `objects` that lie on a layer, or in a group.
---@param layer string Its name or path.
---@return tileweld.Object[]
function Map:objects_in(layer)
  local list, result = parts.of_type(parts_of(self, "objects_in"), "objects"), {}
  for _, part in ipairs(parts.find(list, check.type(layer, "layer", "string"), "object layer")) do
    for _, thing in ipairs(part.things) do
      result[#result + 1] = thing.object
    end
  end
  return result
end

---What the view draws of a layer, in the order of drawing.
---@param layer? string The name or path of a layer or a group. Without it, all that is visible.
---@return tileweld.Picture[]
function Map:pictures(layer)
  parts_of(self, "pictures")
  return (art.pictures(self, layer ~= nil and check.type(layer, "layer", "string") or nil))
end

---@param described tileweld.Scene A map's.
---@return tileweld.SolidLayer[]
function module.solid_layers(described)
  local verdicts, collides, layers, seen = assert(described.choices), {}, {}, {}
  for _, entry in ipairs(described.objects) do
    collides[entry.part] = true
  end
  for _, sheet in ipairs(described.sheets) do
    for _, tile in ipairs(parts.tiles_in(sheet.part)) do
      collides[sheet.part] = collides[sheet.part] or (sheet.tiles[tile] or sheet.default).solid ~= false
    end
  end
  for _, platform in ipairs(described.platforms) do
    collides[platform.scene.sheets[1].part] = true
  end
  for _, part in ipairs(described.parts) do
    local verdict = verdicts[part] or { solid = part.type, reason = "the options choose some of its " .. part.type }
    local key, is_blank = part.path .. "\n" .. verdict.solid, not (parts.tiles_in(part)[1] or (part.things or {})[1])
    if (collides[part] or (is_blank and verdicts[part])) and not seen[key] then
      layers[#layers + 1], seen[key] = { layer = part.path, solid = verdict.solid, reason = verdict.reason }, true
    end
  end
  return layers
end

---Which layers a terrain takes as solid with these options, and why.
---@param options? tileweld.TerrainOptions Of them, `layers`, `solid`, `only`, `tiles`, `pick` and `markers`.
---@return tileweld.SolidLayer[]? layers nil if nothing is solid
---@return string[]|string warnings The map's own and those about what is solid; or the message.
function Map:solid(options)
  parts_of(self, "solid")
  local described, message = scene.try(self, scene_options.check(solid_options(options)))
  if not described then
    return nil, message --[[@as string]]
  end
  return module.solid_layers(described), described.warnings
end

---The outlines of what is solid, in the map's pixels.
---@param options? table As for a terrain.
---@return tileweld.Chain[]
function Map:chains(options)
  parts_of(self, "chains")
  local chains = require("tileweld.terrain.outline")(self, options)
  return chains
end

---@param path string
---@param loaded tileweld.map.Content
---@param warnings string[]
---@param read function
---@return tileweld.Map
function module.new(path, loaded, warnings, read)
  local layers, objects, drawn, counts, first_level = {}, {}, loaded.backgrounds, {}, {}
  for _, part in ipairs(loaded.parts) do
    local key, level = part.type .. " " .. part.path, part.level or loaded
    drawn[#drawn + 1], first_level[key] = part, first_level[key] or level
    if first_level[key] == level then -- the same layer in several levels is listed once
      local layer = { name = part.name, path = part.path, type = part.type, class = part.class }
      layers[#layers + 1], layer.visible, layer.properties = layer, part.visible, content.merge(part.properties)
    end
  end
  for _, part in ipairs(drawn) do
    local level = part.level or loaded
    counts[level] = counts[level] or {}
    local earlier = counts[level][part.path]
    counts[level][part.path] = (earlier or 0) + 1
    part.key, part.read = earlier and part.path .. "\0" .. earlier or part.path, read
    for _, thing in ipairs(part.things or {}) do
      objects[#objects + 1] = thing.object
    end
  end
  return setmetatable({
    path = path,
    format = loaded.format,
    orientation = loaded.orientation,
    tile_width = loaded.tile_width,
    tile_height = loaded.tile_height,
    properties = loaded.properties,
    layers = layers,
    objects = objects,
    levels = loaded.levels,
    warnings = warnings,
    _parts = loaded.parts,
    _drawn_parts = drawn,
  }, Map)
end

return module
