-- The objects of a Tiled object layer, with their templates and tiles.
local Gids = require("tileweld.map.tiled.gids")
local Tileset = require("tileweld.map.tiled.tileset")
local cells = require("tileweld.map.read.cells")
local content = require("tileweld.scene.content")
local flips = require("tileweld.scene.flips")
local points = require("tileweld.scene.points")
local properties = require("tileweld.map.tiled.properties")
local shape = require("tileweld.map.tiled.shape")

local tidy = points.tidy

---@param node tileweld.map.Node
---@param gid integer
---@param template? tileweld.map.Node If the gid is its own.
---@param gids tileweld.map.Gids The map's.
---@return tileweld.map.Tileset tileset
---@return integer id
local function find_tile(node, gid, template, gids)
  if template then
    gids = node.files.cache[template] or Gids.of({ template:child("tileset") })
    node.files.cache[template] = gids
  end
  local tileset, id = gids:find(gid)
  return gid == 0 and Tileset.unknown(node) or tileset or node:fail("gid %d is in no tileset", gid), id
end

---A tile object stands upright on any map, hung from its position by its alignment.
---@param node tileweld.map.Node
---@param fields tileweld.map.Fields
---@param layer tileweld.map.TiledLayer
---@param thing tileweld.map.Thing Gets its outline, its shapes, and what its tile adds to its object.
---@return tileweld.map.Tile
local function place_tile(node, fields, layer, thing)
  local gid, flip = flips.split(fields.cell)
  local tileset, id = find_tile(node, gid, fields.source, layer.map.gids)
  local tile, alignment, first = tileset:tile(id), tileset.alignment, layer.map.gids.firsts[tileset]
  local width, height =
    fields.width ~= 0 and fields.width or tile.width, fields.height ~= 0 and fields.height or tile.height
  if alignment == "unspecified" then
    alignment = layer.map.orientation == "isometric" and "bottom" or "bottomleft"
  end
  local left = -width * (alignment:find("left") and 0 or alignment:find("right") and 1 or 0.5)
  local top = -height * (alignment:find("top") and 0 or alignment:find("bottom") and 1 or 0.5)
  local frame, shapes = tileset:draw(tile, { left, top, width, height }, flip)
  local object, x, y = thing.object, shape.position(node, layer.view)
  for _, drawn in ipairs(shapes or {}) do
    node:spend("items", #drawn.points / 2)
    drawn.points = points.place(drawn.points, fields.rotation, x, y)
  end
  thing.outline = { points = points.place(points.rectangle(frame[1], frame[2], width, height), fields.rotation, x, y) }
  thing.shapes, thing.art =
    shapes, { tileset = tileset, id = id, depth = node:number("y", 0), opacity = fields.opacity }
  object.shape, object.class, object.flip = "tile", fields.class or tile.class or "", flip
  object.tile, object.image = first and first + id, tile.image and content.merge(tile.image)
  return tile
end

---@param node tileweld.map.Node
---@param layer tileweld.map.TiledLayer
---@param part tileweld.map.Part
---@return tileweld.map.Thing
local function read_any(node, layer, part)
  local fields = shape.read(node)
  local object = {
    id = node:integer("id", 0, cells.MAX_CELL, 0),
    name = fields.name,
    class = fields.class or "",
    layer = part.name,
    level = part.level and part.level.name,
    shape = fields.shape,
    angle = math.rad(fields.rotation),
    visible = fields.visible,
    text = fields.shape == "text" and fields.text or nil,
    properties = fields.properties,
  }
  local thing, outline = { object = object }, nil
  local tile = fields.cell and place_tile(node, fields, layer, thing)
  if not tile then
    outline, thing.outline = shape.outline(node, fields, layer.view)
  end
  object.points = content.merge(outline or thing.outline.points)
  object.x, object.y, object.width, object.height = points.box(object.points)
  local defaults = properties.defaults(node, object.class, "object")
  if tile or defaults then
    object.properties = node:inherit(tile and tile.properties, defaults, tile and tile.own, fields.properties)
  end
  return thing
end

---Whether it is an upright rectangle with no tile and no template.
---@param data table
---@return boolean
local function is_box(data)
  return not (data.gid or data.template or data.polygon or data.polyline or data.text)
    and not (data.ellipse or data.capsule or data.point or data.rectangle)
    and (data.rotation or 0) == 0
    and (data.shape or "rectangle") == "rectangle"
end

---Nearly all the objects of a large map are boxes. This gives what `read_any` would, in a third of the time.
---@param node tileweld.map.Node
---@param layer tileweld.map.TiledLayer
---@param part tileweld.map.Part
---@return tileweld.map.Thing
return function(node, layer, part)
  local view, data = layer.view, node.data
  local width = not (view.slant or getmetatable(data)) and is_box(data) and node:number("width", 0) or 0
  local height = width > 0 and node:number("height", 0) or 0
  if height <= 0 then
    return read_any(node, layer, part)
  end
  node:spend("items", 4)
  local left, top = tidy(view.x + node:number("x", 0)), tidy(view.y + node:number("y", 0))
  local right, bottom = tidy(left + width), tidy(top + height)
  local class, own = (data.type or data.class) and properties.class(node), properties.read(node)
  local defaults = class and properties.defaults(node, class, "object")
  local object = {
    id = node:integer("id", 0, cells.MAX_CELL, 0),
    name = data.name ~= nil and node:string("name") or "",
    class = class or "",
    layer = part.name,
    level = part.level and part.level.name,
    shape = "rectangle",
    x = left,
    y = top,
    width = tidy(right - left),
    height = tidy(bottom - top),
    angle = 0.0,
    points = { left, top, right, top, right, bottom, left, bottom },
    visible = data.visible == nil or node:flag("visible", true),
    properties = defaults and node:inherit(defaults, own) or own,
  }
  local is_simple = width > 0.01 and height > 0.01 and width < 1e5 * height and height < 1e5 * width
  local outline = { points = { left, top, right, top, right, bottom, left, bottom }, is_simple = is_simple }
  return { object = object, outline = outline }
end
