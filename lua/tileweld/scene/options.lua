-- Checks the options of tileweld.terrain and map:chains, and copies them so that later changes have no effect.
local categories = require("tileweld.base.categories")
local check = require("tileweld.base.check")
local content = require("tileweld.scene.content")
local core = require("tileweld.core")
local each = require("tileweld.base.each")
local limits = require("tileweld.base.limits")

---@class tileweld.Surface
---@field friction? number 0.6 by default.
---@field restitution? number 0 by default.
---@field category? tileweld.Category Those that it has; the first by default.
---@field mask? tileweld.Category Those that it collides with; all by default.
---@field surface_speed? number Carries what stands on it towards +x; 0 by default.
---@field density? number In kilograms a square metre, on a dynamic terrain; 1 by default, or 0 for a sensor.

---@class tileweld.TileOptions: tileweld.Surface
---@field polygon? number[] x1, y1, x2, y2, ... in fractions of the cell.
---@field polygons? number[][] Several of those, which may overlap.
---@field flip? string Mirrors the polygons: "d" about the diagonal, then "h" and "v".
---@field one_way? boolean Only the upward faces collide, and only from above.
---@field sensor? boolean A filled region that reports bodies instead of stopping them.
---@field properties? table Handed back on contacts and hits.

---A kind of tile in a layer, or an object.
---@class tileweld.Candidate
---@field layer string
---@field layer_properties tileweld.Properties
---@field class string Empty if it has none.
---@field properties tileweld.Properties
---@field tile? integer
---@field object? tileweld.Object
---@field name? string An object's.

---@class tileweld.Collapse
---@field anchors? integer|string|(integer|string)[] The tiles that hold their group in place.
---@field max_cells? integer A larger group stays; 1024 by default.

---@class tileweld.TerrainOptions: tileweld.Surface
---@field tile_size? number|number[] A cell's size, or { width, height }. 1 for a grid; a map brings its own.
---@field origin? number[] Where the top left corner of cell (0, 0) lies, as { x, y }.
---@field y_up? boolean Rows run towards lower y.
---@field geometry? "chains"|"rectangles"
---@field weld? number Gaps and steps up to this close; 1/32 of a cell by default.
---@field categories? string[] Names for the category bits, outside a world that has its own.
---@field only? integer|string|(integer|string)[] The tiles that collide.
---@field tiles? table<integer|string, tileweld.TileOptions|false> Overrides by tile, or on a map by class or name.
---@field pick? fun(what: tileweld.Candidate): boolean|tileweld.TileOptions|nil Has the last word on what collides.
---@field markers? string[] Characters, and classes or names of objects, that are left out: the game spawns them.
---@field type? "static"|"kinematic"|"dynamic" The last two make a tile body.
---@field collapse? boolean|tileweld.Collapse Groups that an edit cuts loose fall.
---@field layers? table The layers of a map that collide. An entry by name changes the choice for that layer alone.
---@field solid? "cells"|"shapes" How the tiles of a map collide.
---@field stream? number[][] Only the chunks that meet these boxes are built, as with terrain:stream.
---@field fixture? fun(fixture: table, material: table) On a game's own love.physics World, gets each new fixture.

local options = {}

local MOST_BITS, FASTEST_SURFACE = 0xFFFF, 1e6

local check_terrain = check.options("terrain options", {
  "tile_size",
  "origin",
  "y_up",
  "geometry",
  "weld",
  "friction",
  "restitution",
  "category",
  "mask",
  "categories",
  "surface_speed",
  "only",
  "tiles",
  "pick",
  "markers",
  "layers",
  "solid",
  "stream",
  "fixture",
  "type",
  "density",
  "collapse",
})
local check_tile = check.options("tile", {
  "polygon",
  "polygons",
  "flip",
  "friction",
  "restitution",
  "density",
  "one_way",
  "sensor",
  "category",
  "mask",
  "surface_speed",
  "properties",
})

---@param surface tileweld.Surface
---@param prefix string
function options.check_surface(surface, prefix)
  for _, name in ipairs({ "friction", "restitution", "density" }) do
    if surface[name] ~= nil then
      check.number(surface[name], prefix .. name, 0, limits[name])
    end
  end
  for _, name in ipairs({ "category", "mask" }) do
    local value = surface[name]
    if type(value) == "table" then -- names are looked up once the terrain's world is known
      surface[name] = content.merge(value)
    elseif value ~= nil and type(value) ~= "string" then
      check.integer(value, prefix .. name, 0, MOST_BITS)
    end
  end
  if surface.surface_speed ~= nil then
    check.number(surface.surface_speed, prefix .. "surface_speed", -FASTEST_SURFACE, FASTEST_SURFACE)
  end
end

---The length of a table that has to be a list and nothing else.
---@param list any
---@param name string
---@return integer
local function list_length(list, name)
  check.type(list, name, "table")
  local count = 0
  for _ in each(list) do
    count = count + 1
    if rawget(list, count) == nil then
      check.fail("%s: expected a list, got a table with gaps or named keys", name)
    end
  end
  return count
end

---@param value any
---@param name string
---@return number[]
local function check_pair(value, name)
  if list_length(value, name) ~= 2 then
    check.fail("%s: expected a list of two numbers", name)
  end
  return { check.number(value[1], name .. "[1]"), check.number(value[2], name .. "[2]") }
end

---Raises unless it is a list of { x1, y1, x2, y2 }. Allocates nothing, since a game may pass one every frame.
---@param boxes any
function options.check_boxes(boxes)
  for i = 1, list_length(boxes, "stream") do
    if type(boxes[i]) ~= "table" or list_length(boxes[i], "stream box") ~= 4 then
      check.refuse("stream", "a list of boxes { x1, y1, x2, y2 }", boxes[i])
    end
    for j = 1, 4 do
      check.number(boxes[i][j], "stream box")
    end
  end
end

---@param list any
---@param name string
---@param flip string
---@return { points: number[] }
local function check_polygon(list, name, flip)
  local length, most = list_length(list, name), core.limits.vertices
  if type(list[1]) == "table" then
    check.fail("%s: expected a flat list { x1, y1, x2, y2, ... }, got a list of tables", name)
  elseif length % 2 ~= 0 or length > 2 * most then
    check.fail("%s: expected x, y pairs for at most %d vertices, got %d numbers", name, most, length)
  end
  local points = {}
  for i = 1, length, 2 do
    local x, y = check.number(list[i], name), check.number(list[i + 1], name)
    if flip:find("d") then
      x, y = y, x
    end
    points[i], points[i + 1] = flip:find("h") and 1 - x or x, flip:find("v") and 1 - y or y
  end
  local valid, problem = core.check_shape(points, false)
  if not valid then
    check.fail("%s: %s", name, problem)
  end
  return { points = points }
end

---@param tile tileweld.TileOptions
---@param name string
---@return { points: number[] }[]?
local function check_shapes(tile, name)
  local flip = tile.flip == nil and "" or tile.flip --[[@as string]]
  if type(flip) ~= "string" or flip:find("[^hvd]") then
    check.refuse(name .. ".flip", 'a string of the letters "h", "v" and "d"', flip)
  elseif tile.polygon ~= nil and tile.polygons ~= nil then
    check.fail("%s: give either polygon or polygons", name)
  elseif tile.polygon ~= nil then
    return { check_polygon(tile.polygon, name .. ".polygon", flip) }
  elseif tile.polygons ~= nil then
    local shapes = {}
    for i = 1, list_length(tile.polygons, name .. ".polygons") do
      shapes[i] = check_polygon(tile.polygons[i], ("%s.polygons[%d]"):format(name, i), flip)
    end
    return shapes
  elseif flip ~= "" then
    check.fail("%s: flip needs a polygon", name)
  end
  return nil
end

---@param value any
---@param name string
---@return table|false
function options.check_override(value, name)
  if value == false then
    return false
  elseif type(value) ~= "table" then
    check.refuse(name, "a table or false", value)
  end
  local tile = check_tile(value, name)
  options.check_surface(tile, name .. ".")
  local one_way, sensor = check.flag(tile.one_way, name .. ".one_way"), check.flag(tile.sensor, name .. ".sensor")
  if one_way or sensor then
    tile.one_way, tile.sensor = one_way, sensor
  end
  if tile.properties ~= nil then
    check.type(tile.properties, name .. ".properties", "table")
  end
  tile.shapes = check_shapes(tile, name)
  return tile
end

---@class tileweld.Override
---@field key integer|string As the user wrote it.
---@field label string
---@field value table|false

---@param tiles any
---@return tileweld.Override[] overrides In a fixed order.
local function check_overrides(tiles)
  local overrides = {}
  for key, value in each(check.type(tiles, "tiles", "table")) do
    overrides[#overrides + 1] = { key = key, label = ("tiles[%s]"):format(check.show(key)), value = value }
  end
  table.sort(overrides, function(a, b)
    return a.label < b.label
  end)
  for _, override in ipairs(overrides) do
    override.value = options.check_override(override.value, override.label)
  end
  return overrides
end

---@param list any A value, or a list of them.
---@param name string
---@return any[]
local function copy_list(list, name)
  if type(list) ~= "table" then
    return { list }
  end
  local copy = {}
  for i = 1, list_length(list, name) do
    copy[i] = list[i]
  end
  return copy
end

---@param given any
---@return string[]? names
---@return table[] changes
local function check_layers(given)
  local names, changes = {}, {}
  if given ~= nil and (type(given) ~= "table" or next(given) == nil) then
    check.refuse("layers", "a list of layer names", given)
  end
  for key, value in each(given or {}) do
    local label = ("layers[%s]"):format(check.show(key))
    if type(key) ~= "string" then
      names[key] = check.type(value, label, "string")
    elseif
      type(value) == "boolean"
      or value == "one_way"
      or (type(value) == "table" and type(next(value)) == "string")
    then
      changes[#changes + 1] = { name = key, value = type(value) == "table" and content.merge(value) or value }
    else
      check.refuse(label, 'true, false, "one_way", or marks such as { blocked = true }', value)
    end
  end
  table.sort(changes, function(a, b)
    return a.name < b.name
  end)
  return list_length(names, "layers") > 0 and names or nil, changes
end

local check_collapse = check.options("collapse", { "anchors", "max_cells" })

---@param settings table
local function check_motion(settings)
  settings.type = check.choice(settings.type, "type", { "static", "kinematic", "dynamic" })
  if settings.type ~= "static" and settings.stream ~= nil then
    check.fail("stream: a %s terrain is one body, and cannot be streamed", settings.type)
  end
  local collapse = settings.collapse and check_collapse(settings.collapse ~= true and settings.collapse or nil) or nil
  if collapse then
    local most = collapse.max_cells
    collapse.anchors = collapse.anchors == nil and {} or copy_list(collapse.anchors, "collapse.anchors")
    collapse.max_cells = most == nil and 1024 or check.integer(most, "collapse.max_cells", 1, limits.body_cells)
  end
  settings.collapse = collapse
end

---@class tileweld.Settings: tileweld.Surface
---@field type "static"|"kinematic"|"dynamic"
---@field collapse? { anchors: any[], max_cells: integer }
---@field tile_size? number[]
---@field origin number[]
---@field y_up boolean
---@field geometry string
---@field weld? number
---@field only? any[]
---@field tiles tileweld.Override[]
---@field pick? function
---@field markers string[]
---@field platform? string The key of a platform, which its pieces inherit. Not an option.
---@field categories tileweld.Categories
---@field layers? string[]
---@field layer_changes { name: string, value: boolean|string|table }[] In the order of their names.
---@field solid? any
---@field stream? number[][]
---@field fixture? function

---@param given any
---@return tileweld.Settings
function options.check(given)
  local settings = check_terrain(given)
  options.check_surface(settings, "")
  check_motion(settings)
  local size = settings.tile_size
  if size ~= nil then
    size = type(size) == "table" and check_pair(size, "tile_size") or { check.number(size, "tile_size"), size }
    if math.min(size[1], size[2]) <= 0 then
      check.refuse("tile_size", "a number above 0", math.min(size[1], size[2]))
    end
  end
  settings.tile_size, settings.categories = size, categories.new(settings.categories)
  settings.origin = settings.origin == nil and { 0, 0 } or check_pair(settings.origin, "origin")
  settings.y_up = check.flag(settings.y_up, "y_up")
  settings.geometry = check.choice(settings.geometry, "geometry", { "chains", "rectangles" })
  settings.tiles = settings.tiles == nil and {} or check_overrides(settings.tiles)
  if settings.only ~= nil then
    settings.only = copy_list(settings.only, "only")
  end
  settings.markers = settings.markers == nil and {} or copy_list(settings.markers, "markers")
  for i, name in ipairs(settings.markers) do
    check.type(name, ("markers[%d]"):format(i), "string")
  end
  if settings.pick ~= nil then
    check.type(settings.pick, "pick", "function")
  end
  settings.layers, settings.layer_changes = check_layers(settings.layers)
  if settings.weld ~= nil then
    check.number(settings.weld, "weld", 0)
  end
  if settings.fixture ~= nil then
    check.type(settings.fixture, "fixture", "function")
  end
  if settings.stream ~= nil then
    options.check_boxes(settings.stream)
  end
  return settings
end

---Takes the names of categories from the terrain's world, and raises on any in the options that is unknown.
---@param settings tileweld.Settings
---@param of_world? tileweld.Categories
function options.adopt_categories(settings, of_world)
  local own = settings.categories
  if of_world and of_world.names[1] then
    if own.names[1] and table.concat(own.names, "\0") ~= table.concat(of_world.names, "\0") then
      check.fail(
        "categories: the world has other names (%s); leave this option out",
        table.concat(of_world.names, ", ")
      )
    end
    settings.categories = of_world
  end
  for _, name in ipairs({ "category", "mask" }) do
    categories.bits(settings.categories, settings[name], name)
    for _, override in ipairs(settings.tiles) do
      categories.bits(settings.categories, (override.value or {})[name], override.label .. "." .. name)
    end
  end
end

return options
