-- What an LDtk project defines for its levels: layers, entities and tilesets.
local cells = require("tileweld.map.read.cells")
local each = require("tileweld.base.each")

---@class tileweld.map.Definitions
---@field root tileweld.map.Node
---@field by_uid table<string, table<any, tileweld.map.Node>>
---@field none tileweld.map.Node
---@field palettes table<string, table<tileweld.map.Node, tileweld.map.Palette>>
local Definitions = {}
Definitions.__index = Definitions

---@param root tileweld.map.Node
---@return tileweld.map.Definitions
function Definitions.read(root)
  local by_uid = { layers = {}, entities = {}, tilesets = {} }
  for _, kind in ipairs({ "layers", "entities", "tilesets" }) do
    for def in root:child("defs"):each(kind) do
      by_uid[kind][def:number("uid")] = def
    end
  end
  local self = { root = root, by_uid = by_uid, none = root:wrap({}, "defs"), palettes = { values = {}, tiles = {} } }
  return setmetatable(self, Definitions)
end

---@param kind string
---@param uid any
---@return tileweld.map.Node def An empty one if there is none.
function Definitions:find(kind, uid)
  return self.by_uid[kind][uid] or self.none
end

---@param infos table<integer, tileweld.map.TileInfo>
---@param word string
---@param image? fun(tile: integer): tileweld.Image?
---@return tileweld.map.Palette
local function new_palette(infos, word, image)
  local defined = {}
  for tile in each(infos) do
    defined[#defined + 1] = tile
  end
  table.sort(defined)
  return {
    defined = defined,
    get = function(tile)
      local info = infos[tile] or {}
      infos[tile], info.image = info, info.image or image and image(tile)
      return info
    end,
    label = function(tile)
      return ("%s %d"):format(word, tile)
    end,
  }
end

---The values of an IntGrid layer. Before LDtk 0.8 they were numbered by their order.
---@param layer tileweld.map.Node
---@return tileweld.map.Palette
function Definitions:values(layer)
  if not self.palettes.values[layer] then
    local infos = {}
    for value in layer:each("intGridValues") do
      local name = value:string("identifier", "")
      infos[value:integer("value", 0, cells.MAX_TILE, value.index)] = { class = name ~= "" and name or nil }
    end
    infos[0] = nil
    self.palettes.values[layer] = new_palette(infos, "value")
  end
  return self.palettes.values[layer]
end

---A tile's first enum tag is its class. Every tag is also a property that is true.
---@param tileset tileweld.map.Node
---@return table<integer, tileweld.map.TileInfo>
local function read_tags(tileset)
  local infos = {}
  local function info_of(node)
    local tile = node:integer("tileId", 0, cells.MAX_TILE - 1) + 1
    infos[tile] = infos[tile] or { properties = {} }
    return infos[tile]
  end
  for tag in tileset:each("enumTags") do
    local name = tag:string("enumValueId")
    for _, id in ipairs(tag:table("tileIds")) do
      tag:spend("items", 1)
      local info = info_of(tag:wrap({ tileId = id }, "tileIds"))
      info.class, info.properties[name] = info.class or name, true
    end
  end
  for custom in tileset:each("customData") do
    info_of(custom).properties.data = custom:string("data", "")
  end
  return infos
end

---The tiles of a tileset, each numbered one above LDtk's id since 0 is empty.
---@param tileset tileweld.map.Node
---@return tileweld.map.Palette
function Definitions:tiles(tileset)
  if not self.palettes.tiles[tileset] then
    local path, size = tileset:path("relPath"), tileset:number("tileGridSize", 1)
    local padding, step = tileset:number("padding", 0), math.max(size + tileset:number("spacing", 0), 1)
    local columns = math.max(tileset:number("__cWid", math.ceil((tileset:number("pxWid", 0) - 2 * padding) / step)), 1)
    self.palettes.tiles[tileset] = new_palette(read_tags(tileset), "tile", function(tile)
      local x, y = padding + (tile - 1) % columns * step, padding + math.floor((tile - 1) / columns) * step
      return path and { path = path, x = x, y = y, width = size, height = size }
    end)
    self.palettes.tiles[tileset].columns = columns
  end
  return self.palettes.tiles[tileset]
end

---@param node tileweld.map.Node A rectangle of a tileset.
---@return tileweld.Image?
function Definitions:rectangle(node)
  local path = node:get("w") and self:find("tilesets", node:get("tilesetUid")):path("relPath")
  return path
    and { path = path, x = node:number("x"), y = node:number("y"), width = node:number("w"), height = node:number("h") }
end

return Definitions
