-- Checks the options of tileweld.terrain and map:chains, and copies them so that later changes have no effect.
local categories = require("tileweld.base.categories")
local check = require("tileweld.base.check")
local content = require("tileweld.scene.content")
local core = require("tileweld.core")
local each = require("tileweld.base.each")
local flips = require("tileweld.scene.flips")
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

---A check takes a value that is not nil and its name, and returns what is kept of it.
---@alias tileweld.OptionCheck fun(value: any, name: string): any

---@param method function One of `check`'s.
---@param first any Its arguments after the name.
---@param second? any
---@return tileweld.OptionCheck
local function checked(method, first, second)
  return function(value, name)
    return (method(value, name, first, second))
  end
end

---@type tileweld.OptionCheck
local function check_list(list, name)
  if type(list) ~= "table" then
    return { list }
  end
  list_length(list, name)
  return content.merge(list)
end

---@type tileweld.OptionCheck
local function check_pair(value, name)
  if list_length(value, name) ~= 2 then
    check.fail("%s: expected a list of two numbers", name)
  end
  return { check.number(value[1], name .. "[1]"), check.number(value[2], name .. "[2]") }
end

---Names are looked up once the terrain's world is known.
---@type tileweld.OptionCheck
local function check_category(value, name)
  return type(value) == "table" and content.merge(value)
    or type(value) == "string" and value
    or check.integer(value, name, 0, 0xFFFF)
end

local SURFACE = {
  { "friction", checked(check.number, 0, limits.friction) },
  { "restitution", checked(check.number, 0, limits.restitution) },
  { "density", checked(check.number, 0, limits.density) },
  { "category", check_category },
  { "mask", check_category },
  { "surface_speed", checked(check.number, -1e6, 1e6) },
}

---Makes the check of a table that has the fields of a surface, and these.
---@param label string
---@param fields { [1]: string, [2]?: tileweld.OptionCheck, default?: any }[]
---@return fun(given: any, name?: string): table
local function with_surface(label, fields)
  local names = {}
  for index, field in ipairs(SURFACE) do
    table.insert(fields, index, field)
  end
  for index, field in ipairs(fields) do
    names[index] = field[1]
  end
  local copy = check.options(label, names)
  return function(given, name)
    local result = copy(given, name)
    for _, field in ipairs(fields) do
      local value = result[field[1]]
      if value == nil then
        value = field.default
      end
      if value ~= nil and field[2] then
        result[field[1]] = field[2](value, name and name .. "." .. field[1] or field[1])
      end
    end
    return result
  end
end

---@param surface tileweld.Surface
---@param prefix string
function options.check_surface(surface, prefix)
  for _, field in ipairs(SURFACE) do
    local name = field[1]
    surface[name] = surface[name] ~= nil and field[2](surface[name], prefix .. name) or nil
  end
end

---Raises unless it is a list of { x1, y1, x2, y2 }. Allocates nothing, since a game may pass one every frame.
---@param boxes any
---@return number[][] boxes
function options.check_boxes(boxes)
  for i = 1, list_length(boxes, "stream") do
    if type(boxes[i]) ~= "table" or list_length(boxes[i], "stream box") ~= 4 then
      check.refuse("stream", "a list of boxes { x1, y1, x2, y2 }", boxes[i])
    end
    for j = 1, 4 do
      check.number(boxes[i][j], "stream box")
    end
  end
  return boxes
end

---@param list any
---@param name string
---@param flip string
---@return number[]
local function check_polygon(list, name, flip)
  local length, most = list_length(list, name), core.limits.vertices
  if type(list[1]) == "table" then
    check.fail("%s: expected a flat list { x1, y1, x2, y2, ... }, got a list of tables", name)
  elseif length % 2 ~= 0 or length > 2 * most then
    check.fail("%s: expected x, y pairs for at most %d vertices, got %d numbers", name, most, length)
  end
  local points = {}
  for i = 1, length, 2 do
    points[i], points[i + 1] = flips.apply(flip, check.number(list[i], name), check.number(list[i + 1], name))
  end
  local valid, problem = core.check_shape(points, false)
  if not valid then
    check.fail("%s: %s", name, problem)
  end
  return points
end

---@param tile tileweld.TileOptions
---@param name string
---@return number[][]?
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

local check_tile = with_surface("tile", {
  { "polygon" },
  { "polygons" },
  { "flip" },
  { "one_way", check.flag },
  { "sensor", check.flag },
  { "properties", checked(check.type, "table") },
})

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
  if tile.one_way or tile.sensor then
    tile.one_way, tile.sensor = tile.one_way == true, tile.sensor == true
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

local collapse_options = check.options("collapse", { "anchors", "max_cells" })

---@type tileweld.OptionCheck
local function check_collapse(value)
  if not value then
    return nil
  end
  local given = collapse_options(value ~= true and value or nil)
  local most = given.max_cells == nil and 1024
    or check.integer(given.max_cells, "collapse.max_cells", 1, limits.body_cells)
  return { anchors = check_list(given.anchors, "collapse.anchors"), max_cells = most }
end

---@type tileweld.OptionCheck
local function check_size(size, name)
  size = type(size) == "table" and check_pair(size, name) or { check.number(size, name), size }
  if math.min(size[1], size[2]) <= 0 then
    check.refuse(name, "a number above 0", math.min(size[1], size[2]))
  end
  return size
end

---@type tileweld.OptionCheck
local function check_markers(value, name)
  local list = check_list(value, name)
  for i, marker in ipairs(list) do
    check.type(marker, ("%s[%d]"):format(name, i), "string")
  end
  return list
end

local check_terrain = with_surface("terrain options", {
  { "tile_size", check_size },
  { "origin", check_pair, default = { 0, 0 } },
  { "y_up", check.flag, default = false },
  { "geometry", checked(check.choice, { "chains", "rectangles" }), default = "chains" },
  { "weld", checked(check.number, 0) },
  { "categories", categories.new, default = {} },
  { "only", check_list },
  { "tiles", check_overrides, default = {} },
  { "pick", checked(check.type, "function") },
  { "markers", check_markers, default = {} },
  { "layers" },
  { "solid", checked(check.choice, { "mixed", "shapes", "cells" }) },
  { "stream", options.check_boxes },
  { "fixture", checked(check.type, "function") },
  { "type", checked(check.choice, { "static", "kinematic", "dynamic" }), default = "static" },
  { "collapse", check_collapse },
})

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
  if settings.type ~= "static" and settings.stream then
    check.fail("stream: a %s terrain is one body, and cannot be streamed", settings.type)
  end
  settings.layers, settings.layer_changes = check_layers(settings.layers)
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
