-- The objects of a Tiled object layer, with their templates and tiles.
local Gids = require("tileweld.map.tiled.gids")
local cells = require("tileweld.map.cells")
local content = require("tileweld.map.content")
local points = require("tileweld.map.points")
local properties = require("tileweld.map.tiled.properties")
local shape = require("tileweld.map.tiled.shape")

---What an object and a template have in common.
---@class tileweld.map.Template
---@field figure? tileweld.map.Figure
---@field name? string
---@field class? string
---@field visible? boolean
---@field properties? tileweld.Properties
---@field tileset? tileweld.map.Tileset
---@field id? integer Of its tile, in that tileset.
---@field flip? string

---@param node tileweld.map.Node
---@param gids tileweld.map.Gids
---@param base tileweld.map.Template
---@return tileweld.map.Template
local function read_fields(node, gids, base)
  local name = node:string("name", "")
  local fields = {
    figure = shape.read(node, base.figure),
    name = name ~= "" and name or base.name,
    class = properties.class(node) or base.class,
    visible = node:flag("visible", base.visible ~= false),
    properties = content.merge(base.properties, properties.read(node)),
    tileset = base.tileset,
    id = base.id,
    flip = base.flip,
  }
  -- Some versions write a flipped gid as a negative number.
  local gid, flip = cells.split(node:integer("gid", -cells.FLIP_H, cells.MAX_CELL, 0) % (cells.MAX_CELL + 1))
  if gid ~= 0 then
    fields.flip, fields.tileset, fields.id = flip, gids:find(gid)
    if not fields.tileset then
      node:fail("gid %d is in no tileset", gid)
    end
  end
  return fields
end

---@param root tileweld.map.Node
---@return tileweld.map.Template
local function read_template(root)
  if not root:get("object") then
    root:fail("expected a template, but it holds no object")
  end
  local object, entry = root:child("object"), root:get("tileset") and root:child("tileset") or nil
  if object:get("template") then
    object:fail("circular or nested reference: a template may not use a template")
  end
  local gids = Gids.read(function()
    local first = entry
    entry = nil
    return first
  end)
  return read_fields(object, gids, {})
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
---@param fields tileweld.map.Template
---@param tile tileweld.map.Tile
---@param layer tileweld.map.TiledLayer
---@return number[] outline
---@return tileweld.map.Drawn[]? shapes
local function place_tile(node, fields, tile, layer)
  local tileset, figure = assert(fields.tileset), assert(fields.figure)
  local width = figure.width ~= 0 and figure.width or tile.width
  local height = figure.height ~= 0 and figure.height or tile.height
  local alignment = tileset.alignment
  if alignment == "unspecified" then
    alignment = layer.map.orientation == "isometric" and "bottom" or "bottomleft"
  end
  local left, top = -width * anchor(alignment, "left", "right"), -height * anchor(alignment, "top", "bottom")
  local frame, shapes = tileset:draw(tile, { left, top, width, height }, fields.flip or "")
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
return function(node, layer, part)
  local gids = layer.map.gids
  local template = node:get("template") and node.files:share(node, "template", read_template) or {}
  local fields = read_fields(node, gids, template)
  local figure, tileset = assert(fields.figure), fields.tileset
  local tile = tileset and tileset:tile(fields.id or 0)
  local object = {
    id = node:integer("id", 0, cells.MAX_CELL, 0),
    name = fields.name or "",
    class = fields.class or tile and tile.class or "",
    layer = part.name,
    level = part.level and part.level.name,
    shape = tile and "tile" or figure.shape,
    angle = math.rad(figure.rotation or 0),
    visible = fields.visible,
    text = figure.shape == "text" and figure.text or nil,
    properties = content.inherit(node, tile and tile.properties, fields.properties),
  }
  local outline, shapes
  if tile then
    object.tile = gids.firsts[tileset] and gids.firsts[tileset] + fields.id
    object.flip, object.image = fields.flip, tile.image and content.merge(tile.image)
    outline, shapes = place_tile(node, fields, tile, layer)
  else
    outline = shape.outline(node, figure, layer.view)
  end
  object.points = points.place(outline, 0, 0, 0)
  object.x, object.y, object.width, object.height = points.box(outline)
  local own = (tile or shape.can_collide(figure)) and { points = outline, open = object.shape == "polyline" } or nil
  return { object = object, outline = own, shapes = shapes }
end
