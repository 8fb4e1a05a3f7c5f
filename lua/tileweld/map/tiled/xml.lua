-- Reshapes the elements of Tiled's XML files into its JSON layout, so that one reader serves both.
local check = require("tileweld.base.check")
local problem = require("tileweld.map.read.problem")

local LAYER_TYPES = { layer = "tilelayer", objectgroup = "objectgroup", imagelayer = "imagelayer", group = "group" }

---@param parent table
---@param key string
---@param element table
local function append(parent, key, element)
  local list = type(parent[key]) == "table" and parent[key] or {}
  parent[key], list[#list + 1] = list, element
end

---The content of <data> or <chunk>: its text, or the gids of its <tile> elements.
---@param element table
---@return string|any[]
local function cells_of(element)
  local gids = {}
  for _, child in ipairs(element) do
    local gid = child.gid or "0"
    gids[#gids + 1] = child["#tag"] == "tile" and (not gid:find("%D") and tonumber(gid) or gid) or nil
  end
  return element["#text"] or gids
end

-- The list of its parent that an element goes into.
local LISTS = { tileset = "tilesets", tile = "tiles", object = "objects", item = "value", frame = "animation" }
LISTS.property, LISTS.wangset, LISTS.wangtile = "properties", "wangsets", "wangtiles"

---How other elements join their parent, unless they become its field of their own name.
---@type table<string, fun(parent: table, element: table)>
local JOIN = {}

function JOIN.polygon(parent, element)
  parent[element["#tag"]] = element.points or ""
end
JOIN.polyline = JOIN.polygon

function JOIN.text(parent, element)
  parent.text = element["#text"] or ""
end

function JOIN.image(parent, element)
  parent.image, parent.imagewidth, parent.imageheight = element.source or "", element.width, element.height
  parent.transparentcolor = element.trans
end

---An element that only wraps a list.
function JOIN.properties(parent, element)
  parent[element["#tag"]] = element[element["#tag"]]
end
JOIN.animation, JOIN.wangsets = JOIN.properties, JOIN.properties

function JOIN.data(parent, element)
  parent.encoding, parent.compression, parent.data = element.encoding, element.compression, cells_of(element)
  for _, chunk in ipairs(element) do
    if chunk["#tag"] == "chunk" then
      chunk.data = cells_of(chunk)
      append(parent, "chunks", chunk)
    end
  end
end

---@param element table
local function reshape(element)
  for _, child in ipairs(element) do
    local tag = child["#tag"]
    if child[1] and tag ~= "data" then
      reshape(child)
    end
    if LAYER_TYPES[tag] and element["#tag"] ~= "tile" then
      child.type = LAYER_TYPES[tag]
      append(element, "layers", child)
    elseif LISTS[tag] then
      append(element, LISTS[tag], child)
    elseif JOIN[tag] then
      JOIN[tag](element, child)
    elseif element[tag] == nil then
      element[tag] = child
    end
  end
end

---@param file string
---@param root table
---@return table
return function(file, root)
  local tag = root["#tag"]
  if tag ~= "map" and tag ~= "tileset" and tag ~= "template" then
    problem.raise(file, root["#line"], "not a Tiled file: its root element is %s", check.show(tag))
  end
  reshape(root)
  root.type = tag
  if tag == "template" then
    root.tileset = type(root.tilesets) == "table" and root.tilesets[1] or nil
    root.object = type(root.objects) == "table" and root.objects[1] or nil
  end
  return root
end
