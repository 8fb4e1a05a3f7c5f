-- The objects of a Tiled object layer, with their templates and tiles.
local Gids = require("tileweld.map.tiled.gids")
local Tileset = require("tileweld.map.tiled.tileset")
local cells = require("tileweld.map.read.cells")
local content = require("tileweld.scene.content")
local flips = require("tileweld.scene.flips")
local points = require("tileweld.scene.points")
local properties = require("tileweld.map.tiled.properties")
local read_fields = require("tileweld.map.tiled.template")
local shape = require("tileweld.map.tiled.shape")

local tidy = points.tidy

---@class tileweld.map.ObjectTile
---@field tileset tileweld.map.Tileset
---@field id integer
---@field tile tileweld.map.Tile
---@field flip string

---@param node tileweld.map.Node
---@param fields tileweld.map.Fields
---@param gids tileweld.map.Gids The map's.
---@return tileweld.map.ObjectTile
local function find_tile(node, fields, gids)
  local gid, flip = flips.split(fields.cell)
  local source = fields.source
  if source then
    local cache = node.files.cache
    cache[source] = cache[source] or Gids.of({ source:child("tileset") })
    gids = cache[source]
  end
  local tileset, id = gids:find(gid)
  tileset = gid == 0 and Tileset.unknown(node) or tileset
  if not tileset then
    node:fail("gid %d is in no tileset", gid)
  end
  ---@cast tileset tileweld.map.Tileset
  return { tileset = tileset, id = id, tile = tileset:tile(id), flip = flip }
end

---@param alignment string
---@param low string
---@param high string
---@return number
local function anchor(alignment, low, high)
  return alignment:find(low) and 0 or alignment:find(high) and 1 or 0.5
end

---A tile object stands upright on any map, hung from its position by its alignment.
---@param node tileweld.map.Node
---@param figure tileweld.map.Figure
---@param found tileweld.map.ObjectTile
---@param layer tileweld.map.TiledLayer
---@return number[] outline
---@return tileweld.map.Drawn[]? shapes
local function place_tile(node, figure, found, layer)
  local tileset, tile = found.tileset, found.tile
  local width = figure.width ~= 0 and figure.width or tile.width
  local height = figure.height ~= 0 and figure.height or tile.height
  local alignment = tileset.alignment
  if alignment == "unspecified" then
    alignment = layer.map.orientation == "isometric" and "bottom" or "bottomleft"
  end
  local left, top = -width * anchor(alignment, "left", "right"), -height * anchor(alignment, "top", "bottom")
  local frame, shapes = tileset:draw(tile, { left, top, width, height }, found.flip)
  local x, y = shape.position(node, layer.view)
  for _, drawn in ipairs(shapes or {}) do
    node:spend("items", #drawn.points / 2)
    drawn.points = points.place(drawn.points, figure.rotation or 0, x, y)
  end
  return points.place(points.rectangle(frame[1], frame[2], width, height), figure.rotation or 0, x, y), shapes
end

---@param node tileweld.map.Node
---@param layer tileweld.map.TiledLayer
---@param part tileweld.map.Part
---@return tileweld.map.Thing
local function read_any(node, layer, part)
  local gids, fields = layer.map.gids, read_fields(node)
  local figure, found = fields.figure, fields.cell and find_tile(node, fields, gids)
  local tile = found and found.tile
  local outline, shapes
  if found then
    outline, shapes = place_tile(node, figure, found, layer)
  else
    outline = shape.outline(node, figure, layer.view)
  end
  local x, y, width, height = points.box(outline)
  local object = {
    id = node:integer("id", 0, cells.MAX_CELL, 0),
    name = fields.name or "",
    class = fields.class or tile and tile.class or "",
    layer = part.name,
    level = part.level and part.level.name,
    shape = tile and "tile" or figure.shape,
    x = x,
    y = y,
    width = width,
    height = height,
    angle = math.rad(figure.rotation or 0),
    points = points.copy(outline),
    visible = fields.visible,
    text = figure.shape == "text" and figure.text or nil,
    properties = fields.properties,
  }
  local defaults = properties.defaults(node, object.class, "object")
  if tile or defaults then
    object.properties = node:inherit(tile and tile.properties, defaults, tile and tile.own, fields.properties)
  end
  if found then
    local first = gids.firsts[found.tileset]
    object.tile = first and first + found.id
    object.flip, object.image = found.flip, found.tile.image and content.merge(found.tile.image)
  end
  local own = (tile or shape.can_collide(figure)) and { points = outline, open = object.shape == "polyline" } or nil
  local art = found
    and { tileset = found.tileset, id = found.id, depth = node:number("y", 0), opacity = fields.opacity or 1 }
  return { object = object, outline = own, shapes = shapes, art = art }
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
