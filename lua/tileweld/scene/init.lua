-- A scene is the plain description of a grid or a map that terrain is built from. This module gets one, with
-- the user's choice of what is solid applied.
local check = require("tileweld.base.check")
local choose = require("tileweld.scene.choose")
local content = require("tileweld.scene.content")
local core = require("tileweld.core")
local markers = require("tileweld.scene.markers")
local parts = require("tileweld.scene.parts")

---@class tileweld.SceneSurface: tileweld.Surface
---@field one_way? boolean
---@field sensor? boolean
---@field properties? table

---@class tileweld.SceneShape: tileweld.SceneSurface
---@field points number[] From the cell's origin, or for an object from the map's.
---@field open? boolean

---@class tileweld.SceneTile: tileweld.SceneSurface
---@field solid? boolean False for no collision.
---@field shapes? tileweld.SceneShape[] Without them, the whole cell.
---@field frame? number[] The x, y, width and height of the picture that flips mirror the shapes in.
---@field stretch? boolean A diagonal flip keeps the frame's proportions.
---@field class? string
---@field name? string
---@field override? tileweld.SceneSurface What the user said, which comes before all else.
---@field label? string How messages name the user's polygons.
---@field is_settled? boolean Whether an option speaks of it, which leaves no room for doubt.

---@class tileweld.SceneObject: tileweld.SceneTile
---@field layer string
---@field object tileweld.Object
---@field thing tileweld.map.Thing
---@field part tileweld.map.Part
---@field make_solid fun(entry: tileweld.SceneObject) Whatever the map says.
---@field is_marked? boolean Whether its own properties ask for collision.

---@class tileweld.SceneSheet: tileweld.map.Plane
---@field layer string Sheets with one name are edited as one layer.
---@field grids tileweld.Grid[]
---@field with_markers? tileweld.Grid[] The same before the option `markers` emptied cells.
---@field cols? integer Added to the grids' coordinates.
---@field rows? integer
---@field room? integer[] The col, row, width and height of a level in a world.
---@field default tileweld.SceneTile For the tiles that `tiles` lacks.
---@field tiles table<integer, tileweld.SceneTile>
---@field part tileweld.map.Part
---@field as_solid fun(tile: integer): tileweld.SceneTile Whatever the map says.
---@field body? "kinematic"|"dynamic" Set on a layer that the map marks as moving.
---@field idle? boolean Nothing on it collides. It is kept only because `pick` may turn on a tile that an edit brings.
---@field late? fun(tile: integer): tileweld.SceneTile With `pick`, describes a tile that `tiles` lacks.

---@class tileweld.Scene
---@field characters? boolean Whether tiles are characters.
---@field sheets tileweld.SceneSheet[] Lowest first.
---@field objects tileweld.SceneObject[]
---@field warnings string[]
---@field warned? table<string, true>
---@field platforms? tileweld.ScenePlatform[] The layers that move, which `sheets` leaves out.
---@field review? fun(source: any, scene: tileweld.Scene, settings: tileweld.Settings) Adds warnings, after the options.
---@field settled? table<any, true> The parts, and the names of the layers, that an option speaks of.
---@field parts? tileweld.map.Part[] All of a map's.
---@field choices? table<tileweld.map.Part, tileweld.map.Choice> The layers that the rule or the option `layers` takes.
---@field nothing_solid? string The error, due unless another option makes something solid.
---@field backdrops? table<tileweld.map.Part, boolean> With that error, the layers that the map says are not solid.
---@field tile_size number[] In the scene's own lengths.

---@class tileweld.ScenePlatform
---@field layer string
---@field level? string
---@field properties tileweld.Properties
---@field type "kinematic"|"dynamic"
---@field scene tileweld.Scene That layer alone, where the map has it.

local scene = {}

---The classes of sources other than grids, each with the function that describes one. A map's adds itself.
---@type table<table|false, fun(source: any, settings: tileweld.Settings): tileweld.Scene>
scene.classes = {}

scene.copy = content.merge

---@param grid tileweld.Grid
---@param settings tileweld.Settings
---@return tileweld.Scene
local function describe_grid(grid, settings)
  if settings.layer_changes[1] then
    check.fail("layers: this option is for maps, and a grid has one layer")
  end
  local sheet = content.merge(parts.GRID.plane)
  sheet.layer, sheet.part, sheet.as_solid = "tiles", parts.GRID, parts.GRID.palette.get
  sheet.grids, sheet.default, sheet.tiles = { grid }, {}, {}
  return { characters = true, sheets = { sheet }, objects = {}, warnings = {}, tile_size = { 1, 1 } }
end

---@param described tileweld.Scene
---@param is_body boolean Whether the whole of it is to move, so that no layer needs a body of its own.
local function split_platforms(described, is_body)
  local fixed, platforms = {}, {}
  for _, sheet in ipairs(described.sheets) do
    local part = sheet.part
    if sheet.body and not (is_body or sheet.idle) then
      local alone = { sheets = { sheet }, objects = {}, warnings = {}, platforms = {}, tile_size = described.tile_size }
      local platform = { layer = sheet.layer, properties = part.properties, type = sheet.body, scene = alone }
      platform.level = part.level and part.level.name
      platforms[#platforms + 1] = platform
    else
      fixed[#fixed + 1] = sheet
    end
  end
  described.sheets, described.platforms = fixed, platforms
end

---As `scene.of`, but gives a message when nothing is solid.
---@param source any
---@param settings tileweld.Settings
---@return tileweld.Scene? scene
---@return string? message
function scene.try(source, settings)
  local describe = core.is_grid(source) and describe_grid or scene.classes[getmetatable(source) or false]
  if not describe then
    check.refuse("source", "a Grid, or a map from tileweld.load", source)
  end
  local described = describe(source, settings)
  if settings.markers[1] then
    markers.remove(described, settings)
  end
  if not choose(described, settings) then
    return nil, described.nothing_solid
  elseif described.review then
    described.review(source, described, settings)
  end
  split_platforms(described, settings.type ~= "static")
  return described
end

---The scene of a grid or a map, with the user's choice of tiles applied.
---@param source any
---@param settings tileweld.Settings
---@return tileweld.Scene
function scene.of(source, settings)
  local described, message = scene.try(source, settings)
  if not described then
    check.fail("%s", message)
  end
  return described --[[@as tileweld.Scene]]
end

return scene
