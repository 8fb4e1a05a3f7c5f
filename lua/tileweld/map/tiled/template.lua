-- The fields of a Tiled object, each either its own or its template's.
local cells = require("tileweld.map.read.cells")
local look = require("tileweld.map.art.look")
local properties = require("tileweld.map.tiled.properties")
local shape = require("tileweld.map.tiled.shape")

local NO_TEMPLATE = { figure = {} }

---@class tileweld.map.Fields
---@field figure tileweld.map.Figure
---@field name? string
---@field class? string
---@field visible boolean
---@field opacity? number
---@field properties tileweld.Properties
---@field cell? integer Its gid, with flips.
---@field source? tileweld.map.Node The template that the gid belongs to; nil if it is the map's.

---@param node tileweld.map.Node
---@param base tileweld.map.Fields|{}
---@return tileweld.map.Fields
local function read_fields(node, base)
  local name = node:string("name", "")
  local gid, own = node:get("gid"), properties.read(node)
  local cell = gid == nil and 0 or node:integer("gid", cells.LEAST_SIGNED, cells.MAX_CELL, 0) % (cells.MAX_CELL + 1)
  -- A Lua export gives gid 0 to a template's tile whose tileset the map lacks. It still hangs as a tile does.
  local is_lost_tile = gid == 0 and node:get("shape") == "rectangle"
  return {
    figure = shape.read(node, base.figure),
    name = name ~= "" and name or base.name,
    class = properties.class(node) or base.class,
    visible = node:flag("visible", base.visible ~= false),
    opacity = node:get("opacity") and look.opacity(node, "opacity") or base.opacity,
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
  end
  local object = root:child("object")
  if object:get("template") then
    object:fail("circular or nested reference: a template may not use a template")
  end
  local fields = read_fields(object, NO_TEMPLATE)
  fields.source = root
  return fields
end

---@param node tileweld.map.Node
---@return tileweld.map.Fields
return function(node)
  return read_fields(node, node:get("template") and node.files:share(node, "template", read_template) or NO_TEMPLATE)
end
