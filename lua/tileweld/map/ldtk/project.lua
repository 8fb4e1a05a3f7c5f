-- LDtk projects: worlds, levels, their layers and their entities.
local Node = require("tileweld.map.read.node")
local Tiles = require("tileweld.map.ldtk.tiles")
local art = require("tileweld.map.art.ldtk")
local cells = require("tileweld.map.read.cells")
local check = require("tileweld.base.check")
local content = require("tileweld.scene.content")
local definitions = require("tileweld.map.ldtk.definitions")
local disk = require("tileweld.map.read.disk")
local entities = require("tileweld.map.art.entities")
local limits = require("tileweld.map.limits")
local plane = require("tileweld.scene.plane")
local points = require("tileweld.scene.points")

local ldtk = {}

local LAYOUTS = { "Free", "GridVania", "LinearHorizontal", "LinearVertical" }

---Where the cells of a layer start in the map, their size, and the file that paths start from.
---@alias tileweld.map.LdtkGrid { x: number, y: number, size: number, project: string }

---A point also gets the centre of its cell, and a path is resolved like those of Tiled.
---@param field tileweld.map.Node
---@param value any
---@param grid tileweld.map.LdtkGrid
---@return any
local function finish_value(field, value, grid)
  local kind = field:string("__type", "")
  if type(value) == "table" and kind:find("Point>?$") then
    local point = field:wrap(value, "__value")
    value.x = points.tidy(grid.x + (point:number("cx") + 0.5) * grid.size)
    value.y = points.tidy(grid.y + (point:number("cy") + 0.5) * grid.size)
  elseif type(value) == "string" and kind:find("FilePath>?$") then
    return disk.resolve(grid.project, value)
  end
  return value
end

---@param node tileweld.map.Node
---@param grid tileweld.map.LdtkGrid
---@return tileweld.Properties
local function read_fields(node, grid)
  local properties = {}
  for field in node:each("fieldInstances") do
    local value = field:copy(field:get("__value"), "__value")
    if type(value) == "table" and field:string("__type", ""):find("^Array") then
      for index, item in ipairs(value) do
        value[index] = finish_value(field, item, grid)
      end
    else
      value = finish_value(field, value, grid)
    end
    properties[field:string("__identifier")] = value
  end
  return properties
end

---@param node tileweld.map.Node
---@param part tileweld.map.Part
---@param grid tileweld.map.LdtkGrid
---@param defs tileweld.map.Definitions
---@return tileweld.map.Thing
local function read_entity(node, part, grid, defs)
  local def = defs:find("entities", node:get("defUid"))
  local width, height = node:number("width", def:number("width", 0)), node:number("height", def:number("height", 0))
  local pivot_x, pivot_y = node:pair("__pivot", { def:number("pivotX", 0), def:number("pivotY", 0) })
  local x, y = node:pair("px", node:get("x") and { node:get("x"), node:get("y") }) -- x and y before LDtk 0.5
  local box = points.rectangle(-pivot_x * width, -pivot_y * height, width, height)
  local outline = points.place(box, 0, grid.x + x, grid.y + y)
  local object = { id = node:string("iid", ""), name = "", class = node:string("__identifier"), layer = part.name }
  object.level, object.shape, object.angle, object.visible = part.level.name, "rectangle", 0, true
  object.x, object.y, object.width, object.height = points.box(outline)
  object.points, object.properties = points.place(outline, 0, 0, 0), read_fields(node, grid)
  object.image = defs:rectangle(node:child("__tile"))
  return { object = object, outline = { points = outline }, fit = entities.fit(def, object, pivot_x, pivot_y) }
end

---Before LDtk 0.8 only the filled cells were listed, with values from 0.
---@param node tileweld.map.Node
---@param rect tileweld.map.Rect
---@return tileweld.Grid
local function read_values(node, rect)
  if node:get("intGridCsv") or not node:get("intGrid") then
    return cells.from_list(node, rect, node:table("intGridCsv"), cells.MAX_TILE)
  end
  local grid = cells.blank(rect)
  for cell in node:each("intGrid") do
    local index = cell:integer("coordId", 0, rect.width * rect.height - 1)
    grid:set(index % rect.width, math.floor(index / rect.width), cell:integer("v", -1, cells.MAX_TILE - 1) + 1)
  end
  return grid
end

---@param node tileweld.map.Node
---@param level tileweld.Level
---@param defs tileweld.map.Definitions
---@param in_world boolean
---@return tileweld.map.Part
local function read_layer(node, level, defs, in_world)
  node:spend("layers", 1)
  local name, kind = node:string("__identifier"), node:choice("__type", { "IntGrid", "Tiles", "AutoLayer", "Entities" })
  local part = { name = name, path = name, groups = {}, type = "tiles", kind = kind, class = "", level = level }
  part.visible, part.properties = node:flag("visible", true), {}
  local def = defs:find("layers", node:get("layerDefUid"))
  for _, tag in ipairs(def:table("uiFilterTags")) do
    part.properties.moving_platform = part.properties.moving_platform or (tag == "moving_platform" or nil)
  end
  local size = node:integer("__gridSize", 1, limits.map_pixels)
  local x = node:number("__pxTotalOffsetX", node:number("pxOffsetX", 0))
  local y = node:number("__pxTotalOffsetY", node:number("pxOffsetY", 0))
  if kind == "Entities" then
    local grid = { x = level.x + x, y = level.y + y, size = size, project = defs.root.file }
    part.type, part.things = "objects", {}
    for entity in node:each("entityInstances") do
      part.things[#part.things + 1] = read_entity(entity, part, grid, defs)
    end
    return part
  end
  local width, height = node:integer("__cWid", 0, cells.MAX_COORD), node:integer("__cHei", 0, cells.MAX_COORD)
  local rect = cells.reserve(node, { col = 0, row = 0, width = width, height = height })
  part.art = Tiles.read(node, kind == "Tiles" and "gridTiles" or "autoLayerTiles", rect, size)
  local grid
  if kind == "IntGrid" then
    grid, part.palette = read_values(node, rect), defs:values(def)
  else
    grid, part.covered = part.art:grid(rect, size)
    part.palette = defs:tiles(defs:find("tilesets", node:get("__tilesetDefUid")))
  end
  if kind == "AutoLayer" and node:table("autoTiles")[1] then
    local message = "layer %s of %s is left empty: save the project with LDtk 0.5 or later"
    node.files:warn(message:format(check.show(name), check.show(level.name)))
  end
  cells.place(node, part, { grid }, plane.moved(plane.orthogonal(size, size), x, y), in_world)
  return part
end

---@class tileweld.map.LdtkEntry
---@field level tileweld.Level
---@field node tileweld.map.Node
---@field distance number From depth 0. Of two that are as far, the upper one is nearer.

---A linear layout stores no positions, and its levels follow each other without a gap.
---@param world tileweld.map.Node
---@return tileweld.map.LdtkEntry[]
local function lay_out(world)
  local layout, entries, along = world:choice("worldLayout", LAYOUTS), {}, 0
  for node in world:each("levels") do
    node:spend("layers", 1)
    local width, height = node:number("pxWid"), node:number("pxHei")
    local x, y = node:number("worldX", 0), node:number("worldY", 0)
    if layout == "LinearHorizontal" or node:get("worldX") == nil and layout == "Free" then
      x, y, along = along, 0, along + width
    elseif layout == "LinearVertical" then
      x, y, along = 0, along, along + height
    end
    local level = { name = node:string("identifier"), x = x, y = y, width = width, height = height }
    local depth = node:number("worldDepth", 0)
    level.world_x, level.world_y = x, y
    entries[#entries + 1] = { level = level, node = node, distance = depth < 0 and 0.5 - depth or depth }
  end
  return entries
end

---@param entry tileweld.map.LdtkEntry
---@param entries tileweld.map.LdtkEntry[]
---@return tileweld.map.LdtkEntry? cover The first that overlaps it, and is nearer to depth 0.
local function find_cover(entry, entries)
  local a = entry.level
  entry.node:spend("items", #entries / 16)
  for _, other in ipairs(entries) do
    local b = other.level
    local overlaps = a.x < b.x + b.width and b.x < a.x + a.width and a.y < b.y + b.height and b.y < a.y + a.height
    if overlaps and other.distance < entry.distance then
      return other
    end
  end
end

---Levels at different depths can lie on top of each other, and a flat world has room only for the nearest to depth 0.
---@param entries tileweld.map.LdtkEntry[]
---@return tileweld.map.LdtkEntry[]
local function flatten(entries)
  local kept = {}
  for _, entry in ipairs(entries) do
    local cover = entry.distance > 0 and find_cover(entry, entries)
    if cover then
      local message = "level %s is left out, since it overlaps %s at another depth: load it with the option `level`"
      entry.node.files:warn(message:format(check.show(entry.level.name), check.show(cover.level.name)))
    else
      kept[#kept + 1] = entry
    end
  end
  return kept
end

---@param root tileweld.map.Node
---@param options tileweld.LoadOptions
---@return tileweld.map.LdtkEntry[]
local function choose_levels(root, options)
  local worlds, world_names = {}, { "World" }
  for world in root:each("worlds") do
    worlds[world.index], world_names[world.index] = world, world:string("identifier")
  end
  worlds[1] = worlds[1] or root
  if options.world then
    worlds = { root:named("world", options.world, world_names, worlds) }
  elseif worlds[2] and not options.level then
    local message = "only the first world is loaded: choose with the option `world` (%s)"
    root.files:warn(message:format(content.listing(world_names)))
    worlds = { worlds[1] }
  end
  local entries, names = {}, {}
  for _, world in ipairs(worlds) do
    for _, entry in ipairs(lay_out(world)) do
      entries[#entries + 1], names[#names + 1] = entry, entry.level.name
    end
  end
  if not options.level then
    return flatten(entries)
  end
  local entry = root:named("level", options.level, names, entries)
  entry.level.x, entry.level.y = 0, 0
  return { entry }
end

---@param root tileweld.map.Node
---@return boolean
function ldtk.is_ldtk(root)
  return (root:get("defs") or root:get("levels") or root:get("layerInstances")) ~= nil and not root:get("layers")
end

---@param root tileweld.map.Node
---@param options tileweld.LoadOptions
---@return tileweld.map.Content
function ldtk.read(root, options)
  if root:get("layerInstances") then -- a level's own file, without the project's definitions
    root = Node.root(root.files, root.file, { levels = { root.data } })
    options = { level = options.level or root:each("levels")():string("identifier"), world = options.world }
  elseif not (root:get("levels") or root:get("worlds")) then
    root:fail("not an LDtk project: it has no levels")
  end
  local result, defs = content.new("ldtk"), definitions.read(root)
  local size = root:integer("defaultGridSize", 1, limits.map_pixels, 16)
  result.tile_width, result.tile_height = size, size
  for index, entry in ipairs(choose_levels(root, options)) do
    local node, level = entry.node, entry.level
    if not node:get("layerInstances") then
      node = root.files:follow(node, node:get("externalRelPath") and "externalRelPath" or "layerInstances")
    end
    if not node:get("layerInstances") then
      node:fail("expected an LDtk level, but it has no layers")
    end
    level.properties = read_fields(node, { x = level.x, y = level.y, size = size, project = root.file })
    result.levels[index] = level
    local bottom = #result.parts + 1
    for layer in node:each("layerInstances") do -- LDtk lists the top layer first
      table.insert(result.parts, bottom, read_layer(layer, level, defs, not options.level))
    end
    art.level(node, level, result, defs)
  end
  result.properties = options.level and content.merge(result.levels[1].properties) or {}
  return result
end

return ldtk
