-- Tiled's tilesets, and which tile of which one a gid means.
local art = require("tileweld.map.art.tiled")
local cells = require("tileweld.map.read.cells")
local check = require("tileweld.base.check")
local content = require("tileweld.scene.content")
local limits = require("tileweld.map.limits")
local look = require("tileweld.map.art.look")
local points = require("tileweld.scene.points")
local problem = require("tileweld.map.read.problem")
local properties = require("tileweld.map.tiled.properties")
local shape = require("tileweld.map.tiled.shape")
local wang = require("tileweld.map.art.wang")

---A tile as its tileset has it. Its shapes are measured from the top left of its picture.
---@class tileweld.map.Tile: tileweld.map.TileInfo
---@field width number
---@field height number
---@field animation? { id: integer, duration: number }[]
---@field probability? number Of being picked from a Wang set.
---@field is_whole_file? boolean Whether its image is all of a file, and not a rectangle in one.
---@field own? tileweld.Properties Without the defaults of its class.

---@class tileweld.map.Tileset
---@field name string
---@field width number
---@field height number
---@field offset_x number
---@field offset_y number
---@field alignment string
---@field fits_grid boolean
---@field keeps_aspect boolean
---@field sheet? tileweld.map.Sheet
---@field tiles table<integer, tileweld.map.Tile>
---@field wang_sets tileweld.map.WangSet[]
---@field weight number Grows with the number of its definitions, points and properties.
local Tileset = {}
Tileset.__index = Tileset

-- stylua: ignore
local ALIGNMENTS = {
  "unspecified", "topleft", "top", "topright", "left", "center", "right", "bottomleft", "bottom", "bottomright",
}

---@param node tileweld.map.Node
---@param key string
---@param default? number
---@return integer
local function size(node, key, default)
  return node:integer(key, 0, limits.map_pixels, default)
end

---A tileset with an isometric grid has its shapes drawn on a diamond at the foot of the picture.
---@param group tileweld.map.Node
---@param grid tileweld.map.Node
---@param height number Of the picture.
---@return tileweld.map.Drawn[]?
function Tileset:read_shapes(group, grid, height)
  local shapes, view = {}, { x = 0, y = 0 }
  if grid:string("orientation", "") == "isometric" then
    local grid_height = math.max(size(grid, "height", self.height), 1)
    view = shape.isometric_view(size(grid, "width", self.width), grid_height, 1)
    view.y = height - grid_height
  end
  for object in group:each("objects") do
    local fields = shape.read(object)
    local drawn = not fields.cell and select(2, shape.outline(object, fields, view))
    if drawn then
      drawn.properties = object:inherit(properties.defaults(object, fields.class, "object"), fields.properties)
      drawn.class, shapes[#shapes + 1] = fields.class, drawn
    end
  end
  return shapes[1] and shapes or nil
end

---@param node tileweld.map.Node The tileset's.
---@param entry tileweld.map.Node
---@param id integer
function Tileset:read_tile(node, entry, id)
  local tile, path = self:tile(id), entry:path("image")
  if entry:get("image") then
    local width, height = size(entry, "width", 0), size(entry, "height", 0)
    tile.width = width > 0 and width or size(entry, "imagewidth", self.width)
    tile.height = height > 0 and height or size(entry, "imageheight", self.height)
    local x, y = entry:number("x", 0), entry:number("y", 0)
    local key = look.color(entry, "transparentcolor")
    tile.image = path and { path = path, x = x, y = y, width = tile.width, height = tile.height, transparent = key }
    tile.is_whole_file = not (entry:get("x") or entry:get("y") or (entry:get("width") and entry:get("imagewidth")))
  end
  local group = entry:child(entry:get("objectGroup") and "objectGroup" or "objectgroup")
  tile.class, tile.probability = properties.class(entry), look.number(entry, "probability")
  tile.own = content.merge(properties.read(group), properties.read(entry))
  local defaults = properties.defaults(entry, tile.class, "tile")
  tile.properties = defaults and entry:inherit(defaults, tile.own) or tile.own
  tile.shapes = self:read_shapes(group, node:child("grid"), tile.height)
  self.tiles[id], tile.animation = tile, entry:get("animation") and art.animation(entry)
end

---Iterates over a table whose keys are tile ids written as text, which is how JSON before Tiled 1.2 keeps tiles.
---@param node tileweld.map.Node
---@param key string
---@return fun(): integer?, tileweld.map.Node
local function each_by_id(node, key)
  local source, name = node:table(key), nil
  return function()
    local data
    name, data = next(source, name)
    if name == nil then
      return nil, node
    elseif type(name) ~= "string" or not name:find("^%d+$") or #name > 8 then
      node:fail("%s: expected a tile's id, got %s", key, check.show(name))
    end
    node:spend("items", 1)
    return tonumber(name, 10), node:wrap(data, key .. "." .. name)
  end
end

---@param node tileweld.map.Node
function Tileset:read_tiles(node)
  if rawget(node:table("tiles"), 1) ~= nil then
    for entry in node:each("tiles") do
      self:read_tile(node, entry, entry:integer("id", 0, cells.MAX_TILE))
    end
  else
    for id, entry in each_by_id(node, "tiles") do
      self:read_tile(node, entry, id)
    end
  end
  for id, entry in each_by_id(node, "tileproperties") do
    self.tiles[id] = self:tile(id)
    local types = node:child("tilepropertytypes"):table(tostring(id))
    self.tiles[id].properties = properties.from_table(entry, entry.data, types)
  end
end

---@param node tileweld.map.Node
---@return tileweld.map.Tileset
local function read(node)
  if node:string("type", "tileset") ~= "tileset" or node:get("layers") then
    node:fail("expected a tileset, got a %s", node:string("type", "map"))
  elseif node:get("source") then
    node:fail("circular or nested reference: a tileset file may not name another")
  end
  local offset = node:child("tileoffset")
  local tileset = setmetatable({
    name = node:string("name", ""),
    width = size(node, "tilewidth"),
    height = size(node, "tileheight"),
    offset_x = offset:number("x", 0),
    offset_y = offset:number("y", 0),
    alignment = node:choice("objectalignment", ALIGNMENTS),
    fits_grid = node:choice("tilerendersize", { "tile", "grid" }) == "grid",
    keeps_aspect = node:choice("fillmode", { "stretch", "preserve-aspect-fit" }) ~= "stretch",
    tiles = {},
  }, Tileset)
  local path, margin, spacing = node:path("image"), size(node, "margin", 0), size(node, "spacing", 0)
  local fitting = (node:number("imagewidth", 0) - margin + spacing) / math.max(tileset.width + spacing, 1)
  local columns = math.floor(node:number("columns", 0) >= 1 and node:number("columns") or fitting)
  if path then
    tileset.sheet = { path = path, width = tileset.width, height = tileset.height, margin = margin, spacing = spacing }
    tileset.sheet.columns, tileset.sheet.transparent =
      columns > 0 and columns or nil, look.color(node, "transparentcolor")
  end
  local before = node.files.spent.items
  tileset:read_tiles(node)
  tileset.weight = (node.files.spent.items - before) / 4
  tileset.wang_sets = wang.read(node)
  return tileset
end

---Stands for a tileset that the files do not hold.
---@param node tileweld.map.Node
---@return tileweld.map.Tileset
function Tileset.unknown(node)
  return read(node:wrap({ tilewidth = 0, tileheight = 0 }, "source"))
end

---The tileset that an entry of a map's or a template's list holds or names.
---@param entry tileweld.map.Node
---@return tileweld.map.Tileset
function Tileset.open(entry)
  local files = entry.files
  if entry:string("source", ""):find("^q?r?c?:/") then -- built into Tiled, and without shapes
    return Tileset.unknown(entry)
  elseif entry:get("source") then
    return files:share(entry, "source", read)
  elseif entry:get("tilewidth") or not entry:get("filename") then
    return read(entry)
  end
  -- A Lua export names the tileset's own file, which a game may not ship, and perhaps an export of it.
  local exported = entry:get("exportfilename")
  local tileset = exported and problem.catch(files.share, files, entry, "filename", read)
  return tileset or files:share(entry, exported and "exportfilename" or "filename", read)
end

---@param id integer
---@return tileweld.map.Tile
function Tileset:tile(id)
  local sheet = self.sheet
  return self.tiles[id]
    or { width = self.width, height = self.height, image = sheet and sheet.columns and art.cut(sheet, id) }
end

---Draws a tile into a box, as Tiled does: scaled about the box's centre, and moved by the scaled offset.
---@param tile tileweld.map.Tile
---@param box number[] x, y, width, height
---@param flip string Only "h" and "v" count.
---@return number[] frame The moved box.
---@return tileweld.map.Drawn[]? shapes
function Tileset:draw(tile, box, flip)
  local width, height = box[3], box[4]
  local scale_x, scale_y = tile.width > 0 and width / tile.width or 1, tile.height > 0 and height / tile.height or 1
  if self.keeps_aspect then
    scale_x = math.min(scale_x, scale_y)
    scale_y = scale_x
  end
  local left, top = box[1] + self.offset_x * scale_x, box[2] + self.offset_y * scale_y
  scale_x, scale_y = flip:find("h") and -scale_x or scale_x, flip:find("v") and -scale_y or scale_y
  local origin_x, origin_y = left + (width - tile.width * scale_x) / 2, top + (height - tile.height * scale_y) / 2
  local function move(x, y)
    return origin_x + x * scale_x, origin_y + y * scale_y
  end
  local shapes = tile.shapes and {}
  for index, drawn in ipairs(tile.shapes or {}) do
    shapes[index] = content.merge(drawn, { points = points.map(drawn.points, move) })
  end
  return { points.tidy(left), points.tidy(top), width, height }, shapes
end

return Tileset
