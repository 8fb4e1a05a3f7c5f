-- One Tiled object, on a layer or in a tile's collision editor: its own or its template's fields, and its outline.
local Node = require("tileweld.map.read.node")
local cells = require("tileweld.map.read.cells")
local check = require("tileweld.base.check")
local limits = require("tileweld.map.limits")
local look = require("tileweld.map.art.look")
local points = require("tileweld.scene.points")
local properties = require("tileweld.map.tiled.properties")

local shape = {}

---@class tileweld.map.Fields
---@field shape string
---@field vertices? number[] Of a polygon or polyline, from the object's position.
---@field text? string
---@field width number
---@field height number
---@field rotation number
---@field name string
---@field class? string
---@field visible boolean
---@field opacity number
---@field properties? tileweld.Properties
---@field cell? integer Its gid, with flips.
---@field source? tileweld.map.Node The template that the gid belongs to; nil if it is the map's.

---@type tileweld.map.Fields
local NO_TEMPLATE = { shape = "rectangle", width = 0, height = 0, rotation = 0, name = "", visible = true, opacity = 1 }
local SHAPES = { "rectangle", "polygon", "polyline", "ellipse", "capsule", "point", "text" }

---@param node tileweld.map.Node
---@param key string
---@return number[]
local function read_vertices(node, key)
  local list, source = {}, node:get(key)
  if type(source) == "string" then
    for pair in source:gmatch("%S+") do
      local x, y = pair:match("^([^,]*),([^,]*)$")
      x, y = Node.to_number(x), Node.to_number(y)
      if not (x and y) or math.max(x, y, -x, -y) > limits.map_pixels then
        node:fail("%s: expected a point as x,y, got %s", key, check.show(pair))
      end
      node:spend("items", 1)
      list[#list + 1] = x
      list[#list + 1] = y
    end
  else
    for point in node:each(key) do
      list[#list + 1] = point:number("x")
      list[#list + 1] = point:number("y")
    end
  end
  return #list > 0 and list or { 0, 0 }
end

---@param node tileweld.map.Node
---@param base tileweld.map.Fields
---@return tileweld.map.Fields
local function read_fields(node, base)
  local data, name, own = node.data, node:string("name", ""), properties.read(node)
  local kind = rawget(data, "shape") and node:choice("shape", SHAPES)
  for index = 1, #SHAPES do
    kind = kind or rawget(data, SHAPES[index]) and SHAPES[index]
  end
  local gid = rawget(data, "gid")
  local cell = gid == nil and 0 or node:integer("gid", cells.LEAST_SIGNED, cells.MAX_CELL, 0) % (cells.MAX_CELL + 1)
  -- A Lua export gives gid 0 to a template's tile whose tileset the map lacks. It still hangs as a tile does.
  local is_lost_tile = gid == 0 and rawget(data, "shape") == "rectangle"
  local text_holder = kind == "text" and (type(node:get("text")) == "table" and node:child("text") or node)
  return {
    shape = kind or base.shape,
    vertices = (kind == "polygon" or kind == "polyline") and read_vertices(node, kind) or base.vertices,
    text = text_holder and text_holder:string("text", "") or base.text,
    width = node:number("width", base.width),
    height = node:number("height", base.height),
    rotation = node:number("rotation", base.rotation),
    name = name ~= "" and name or base.name,
    class = properties.class(node) or base.class,
    visible = node:flag("visible", base.visible),
    opacity = rawget(data, "opacity") and look.opacity(node, "opacity") or base.opacity,
    properties = base.properties and node:inherit(base.properties, own) or own,
    cell = (cell ~= 0 or is_lost_tile) and cell or base.cell,
    source = cell == 0 and base.source or nil,
  }
end

---Its tileset is left unopened, since that tileset's own shapes may use templates.
---@param root tileweld.map.Node
---@return tileweld.map.Fields
local function read_template(root)
  if not root:get("object") then
    root:fail("expected a template, but it holds no object")
  elseif root:child("object"):get("template") then
    root:child("object"):fail("circular or nested reference: a template may not use a template")
  end
  local fields = read_fields(root:child("object"), NO_TEMPLATE)
  fields.source = root
  return fields
end

---@param node tileweld.map.Node
---@return tileweld.map.Fields
function shape.read(node)
  return read_fields(node, node:get("template") and node.files:share(node, "template", read_template) or NO_TEMPLATE)
end

---How a map shows the coordinates of its objects.
---@class tileweld.map.View
---@field slant? fun(x: number, y: number): number, number Projects a distance, unless the map is shown square on.
---@field x number Where (0, 0) is shown.
---@field y number

---@param x_from_x number How far one unit of x moves a point to the right,
---@param y_from_x number and down.
---@param x_from_y number
---@param y_from_y number
---@return function slant
function shape.slant(x_from_x, y_from_x, x_from_y, y_from_y)
  return function(x, y)
    return x * x_from_x + y * x_from_y, x * y_from_x + y * y_from_y
  end
end

---Isometric objects measure both axes in tile heights.
---@param width number
---@param height number
---@param rows integer
---@return tileweld.map.View
function shape.isometric_view(width, height, rows)
  local half = width / height / 2
  return { slant = shape.slant(half, 0.5, -half, 0.5), x = math.floor(rows * width / 2), y = 0 }
end

---Where the view shows an object's position.
---@param node tileweld.map.Node
---@param view tileweld.map.View
---@return number x
---@return number y
function shape.position(node, view)
  local x, y = node:number("x", 0), node:number("y", 0)
  if view.slant then
    x, y = view.slant(x, y)
  end
  return view.x + x, view.y + y
end

---@param node tileweld.map.Node
---@param fields tileweld.map.Fields
---@param view tileweld.map.View
---@return number[] outline
---@return tileweld.map.Drawn? drawn The same as a shape that can collide. Points and text are only marks.
function shape.outline(node, fields, view)
  local kind, width, height = fields.shape, fields.width, fields.height
  local own = kind ~= "point" and fields.vertices or { 0, 0 }
  if kind == "ellipse" then
    own = points.rounded(width, height, width / 2, height / 2)
  elseif kind == "capsule" then
    local radius = math.min(math.abs(width), math.abs(height)) / 2
    own = points.rounded(width, height, width < 0 and -radius or radius, height < 0 and -radius or radius)
  elseif kind == "rectangle" or kind == "text" then
    own = points.rectangle(0, 0, width, height)
  end
  node:spend("items", #own / 2)
  local shown = (kind == "text" or not view.slant) and own or points.map(own, view.slant)
  local outline = points.place(shown, fields.rotation, shape.position(node, view))
  return outline, kind ~= "point" and kind ~= "text" and { points = outline, open = kind == "polyline" } or nil
end

return shape
