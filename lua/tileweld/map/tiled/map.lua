-- One Tiled map: its orientation, and its layers through all their groups.
local Gids = require("tileweld.map.tiled.gids")
local art = require("tileweld.map.art.tiled")
local cells = require("tileweld.map.read.cells")
local content = require("tileweld.scene.content")
local limits = require("tileweld.map.limits")
local plane = require("tileweld.scene.plane")
local properties = require("tileweld.map.tiled.properties")
local read_object = require("tileweld.map.tiled.objects")
local shape = require("tileweld.map.tiled.shape")

---@class tileweld.map.TiledMap
---@field orientation string
---@field tile_width integer
---@field tile_height integer
---@field cols integer
---@field rows integer
---@field infinite boolean
---@field plane tileweld.map.Plane
---@field view tileweld.map.View
---@field gids tileweld.map.Gids
---@field palette tileweld.map.Palette
---@field level? tileweld.Level
---@field in_world? boolean
---@field parts tileweld.map.Part[]

---A layer or group, with what it inherits.
---@class tileweld.map.TiledLayer
---@field map tileweld.map.TiledMap
---@field x number
---@field y number
---@field view tileweld.map.View
---@field groups string[]
---@field visible boolean
---@field look tileweld.map.TiledLook
---@field properties tileweld.Properties

local ORIENTATIONS = { "orthogonal", "isometric", "staggered", "hexagonal", "oblique" }
local LAYER_TYPES = { tilelayer = "tiles", objectgroup = "objects", imagelayer = "image" }
local COMPRESSIONS = { "", "zlib", "gzip", "zstd" }

---@param node tileweld.map.Node
---@param map tileweld.map.TiledMap
local function read_orientation(node, map)
  local width, height = map.tile_width, map.tile_height
  map.plane, map.view = plane.orthogonal(width, height), { x = 0, y = 0 }
  if map.orientation == "isometric" then
    map.plane, map.view = plane.isometric(width, height, map.rows), shape.isometric_view(width, height, map.rows)
  elseif map.orientation == "oblique" then
    local skew_x, skew_y = node:number("skewx", 0), node:number("skewy", 0)
    map.plane = plane.oblique(width, height, skew_x, skew_y)
    map.view.slant = shape.slant(1, skew_y / width, skew_x / height, 1)
  elseif map.orientation ~= "orthogonal" then
    local axis = node:choice("staggeraxis", { "y", "x" }) == "y" and "rows" or "cols"
    local parity, hexagonal =
      node:choice("staggerindex", { "odd", "even" }) == "odd" and 1 or 0, map.orientation == "hexagonal"
    local side = hexagonal and node:integer("hexsidelength", 0, axis == "rows" and height or width, 0) or 0
    map.plane = plane.staggered(width, height, side, axis, parity)
    map.plane.hexagonal = hexagonal
  end
  local across, down = map.plane.col_step, map.plane.row_step
  if math.abs(across[1] * down[2] - across[2] * down[1]) < 1 then
    node:fail("its %s cells of %d x %d have no area", map.orientation, width, height)
  end
end

---@param layer tileweld.map.Node
---@param block tileweld.map.Node The layer itself, or one of its chunks.
---@param map tileweld.map.TiledMap
---@return tileweld.Grid
local function read_grid(layer, block, map)
  local most, is_chunk = cells.MAX_COORD, block ~= layer
  local col, row = block:integer("x", -most, most, 0), block:integer("y", -most, most, 0)
  if is_chunk then
    col, row = col + layer:integer("x", -most, most, 0), row + layer:integer("y", -most, most, 0)
  end
  local width = block:integer("width", 0, most, not is_chunk and map.cols or nil)
  local height = block:integer("height", 0, most, not is_chunk and map.rows or nil)
  local rect, data = cells.reserve(block, { col = col, row = row, width = width, height = height }), block:get("data")
  local encoding = layer:choice("encoding", { "csv", "base64", "lua" })
  if type(data) == "table" then
    return cells.from_list(block, rect, data, cells.MAX_CELL)
  elseif encoding == "base64" then
    return cells.from_base64(block, rect, block:string("data"), layer:choice("compression", COMPRESSIONS))
  end
  return cells.from_csv(block, rect, block:string("data"), cells.MAX_CELL)
end

---@param node tileweld.map.Node
---@param map tileweld.map.TiledMap
---@return tileweld.Grid[]
local function read_grids(node, map)
  local data, grids = node:get("data"), {}
  local is_blank = not data
    or (type(data) == "string" and not data:find("%S"))
    or (type(data) == "table" and next(data) == nil)
  if not node:get("chunks") and not (map.infinite and is_blank) then
    return { read_grid(node, node, map) }
  end
  for chunk in node:each("chunks") do
    grids[#grids + 1] = read_grid(node, chunk, map)
  end
  return grids
end

---@param node tileweld.map.Node
---@param layer tileweld.map.TiledLayer
---@param kind string
---@return tileweld.map.Part
local function read_part(node, layer, kind)
  local map, name = layer.map, node:string("name", "")
  local path = layer.groups[1] and table.concat(layer.groups, "/") .. "/" .. name or name
  node:spend("bytes", #path)
  local part = { name = name, path = path, groups = layer.groups, type = LAYER_TYPES[kind], kind = "tiled" }
  part.class, part.level, part.look = node:string("class", ""), map.level, layer.look
  part.visible, part.properties = layer.visible, layer.properties
  if part.type == "tiles" then
    part.palette = map.palette
    cells.place(node, part, read_grids(node, map), plane.moved(map.plane, layer.x, layer.y), map.in_world)
  elseif part.type == "objects" then
    part.things = {}
    for object in node:each("objects") do
      part.things[#part.things + 1] = read_object(object, layer, part)
    end
    cells.weigh(node, part, #part.things)
  else
    part.picture = art.image_layer(node, layer.view.x - map.view.x, layer.view.y - map.view.y)
  end
  return part
end

---@param parent tileweld.map.Node
---@param group tileweld.map.TiledLayer
local function read_layers(parent, group)
  for node in parent:each("layers") do
    node:spend("layers", 1)
    local x, y = node:number("offsetx", 0), node:number("offsety", 0)
    local layer = {
      map = group.map,
      x = group.x + x,
      y = group.y + y,
      view = { slant = group.view.slant, x = group.view.x + x, y = group.view.y + y },
      groups = group.groups,
      visible = node:flag("visible", true) and group.visible,
      look = art.layer_look(node, group.look),
      properties = node:inherit(group.properties, properties.with_defaults(node, "layer")),
    }
    local kind = node:choice("type", { "tilelayer", "objectgroup", "imagelayer", "group" })
    if kind == "group" then
      layer.groups = content.merge(group.groups)
      table.insert(layer.groups, node:string("name", ""))
      read_layers(node, layer)
    else
      table.insert(group.map.parts, read_part(node, layer, kind))
    end
  end
end

---@param node tileweld.map.Node
local function check_is_map(node)
  local kind = node:get("type")
  if kind == "tileset" or kind == "template" or kind == "world" then
    node:fail("expected a map, got a %s", kind)
  elseif node:get("tileInstances") then
    node:fail("this map has been loaded by STI, which rewrites its layers: pass the path of its file instead")
  elseif not (node:get("layers") or kind == "map") then
    local is_tileset = node:get("tilecount") or node:get("tiles")
    node:fail("%s", is_tileset and "expected a map, got a tileset" or "not a Tiled or LDtk map: it has no layers")
  elseif not (node:get("tilewidth") or node:get("orientation") or kind == "map") then
    node:fail("not a Tiled or LDtk map: it has neither an orientation nor a tile size")
  end
end

---Adds the map's layers to the content. The first map also gives it its orientation and tile size.
---@param node tileweld.map.Node
---@param result tileweld.map.Content
---@param level? tileweld.Level Its place in a world; its size and properties are filled in.
---@param in_world? boolean
return function(node, result, level, in_world)
  check_is_map(node)
  local map = {
    orientation = node:choice("orientation", ORIENTATIONS),
    tile_width = node:integer("tilewidth", 1, limits.map_pixels),
    tile_height = node:integer("tileheight", 1, limits.map_pixels),
    cols = node:integer("width", 0, cells.MAX_COORD, 0),
    rows = node:integer("height", 0, cells.MAX_COORD, 0),
    infinite = node:flag("infinite", false),
    level = level,
    in_world = in_world,
    parts = result.parts,
  }
  read_orientation(node, map)
  local tilesets = {}
  for entry in node:each("tilesets") do
    tilesets[#tilesets + 1] = entry
  end
  map.gids = Gids.of(tilesets)
  map.palette = map.gids:palette(node, map.plane.foot, map.tile_width, map.tile_height)
  if not in_world or not result.parts[1] then
    result.orientation, result.tile_width, result.tile_height = map.orientation, map.tile_width, map.tile_height
  end
  local own = properties.with_defaults(node, "map")
  result.properties = in_world and result.properties or content.merge(own)
  if level then
    level.properties = own
    level.width = level.width > 0 and level.width or map.cols * map.tile_width
    level.height = level.height > 0 and level.height or map.rows * map.tile_height
  end
  local top = { map = map, x = 0, y = 0, view = content.merge(map.view), groups = {}, visible = true, properties = {} }
  top.view.x, top.view.y = map.view.x + (level and level.x or 0), map.view.y + (level and level.y or 0)
  top.look = art.map_look(node, level)
  read_layers(node, top)
end
