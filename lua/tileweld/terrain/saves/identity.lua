-- What tells one level from another: the cells and objects that collide. Art, decoration, materials, the shapes of
-- tiles and the file's format play no part.
local bytes = require("tileweld.terrain.saves.bytes")
local core = require("tileweld.core")
local each = require("tileweld.base.each")

---One layer, through all levels. It counts as unchanged while either digest is the same.
---@class tileweld.saves.LayerIdentity
---@field name string
---@field is_props boolean Whether it collides only by its tiles' drawn shapes, which an artist may add or take away.
---@field all string Of all that it holds, which stays when a tile gains or loses a shape.
---@field solid string Of what collides, which stays when decoration changes.

local LAYER = bytes.record(
  { "name", bytes.string },
  { "is_props", bytes.flag },
  { "all", bytes.string },
  { "solid", bytes.string }
)
local LAYERS = bytes.list(LAYER)

local identity = {}

local EMPTY = ("\0"):rep(8)

---@param layer tileweld.saves.LayerIdentity
---@param field "all"|"solid"
---@param text string
local function add(layer, field, text)
  if text:sub(1, #EMPTY) ~= EMPTY then
    layer[field] = core.digest(layer[field] .. text)
  end
end

---@param layer tileweld.saves.LayerIdentity
---@param sheet tileweld.SceneSheet
local function add_sheet(layer, sheet)
  local place = ("%d %d"):format(sheet.cols or 0, sheet.rows or 0)
  for _, grid in ipairs(sheet.grids) do
    local decoration, all = {}, core.digest(grid)
    for number in each(core.grid_census(grid)) do
      local tile = sheet.tiles[number] or sheet.default
      decoration[number] = tile.solid == false or nil
      layer.is_props = layer.is_props and (tile.solid == false or tile.shapes ~= nil)
    end
    add(layer, "all", all .. place)
    add(layer, "solid", (next(decoration) and core.digest(grid, decoration) or all) .. place)
  end
end

---@param layer tileweld.saves.LayerIdentity
---@param object tileweld.Object
local function add_object(layer, object)
  layer.is_props = layer.is_props and object.tile ~= nil
  for _, length in ipairs({ object.x, object.y, object.width, object.height }) do
    local rounded = core.pack_number(math.floor(length * 16 + 0.25) + 0.5) -- a turned object's last digits can differ
    add(layer, "all", rounded)
    add(layer, "solid", rounded)
  end
end

local known = setmetatable({}, { __mode = "k" })

---@param described tileweld.Scene
---@return string identity A list of tileweld.saves.LayerIdentity.
function identity.of(described)
  if known[described] then
    return known[described]
  end
  local layers, named = {}, {}
  local function layer_named(name)
    if not named[name] then
      named[name] = { name = name, is_props = true, all = "", solid = "" }
      table.insert(layers, named[name])
    end
    return named[name]
  end
  for _, sheet in ipairs(described.sheets) do
    if not sheet.idle then
      add_sheet(layer_named(sheet.layer), sheet)
    end
  end
  for _, solid in ipairs(described.objects) do
    add_object(layer_named(solid.layer), solid.object)
  end
  known[described] = bytes.write(LAYERS, layers)
  return known[described]
end

---@param text string
---@return table<string, tileweld.saves.LayerIdentity>
local function layers_in(text)
  local named = {}
  for _, layer in ipairs(bytes.read(LAYERS, text)) do
    named[layer.name] = layer
  end
  return named
end

---@param layers table<string, tileweld.saves.LayerIdentity>
---@param others table<string, tileweld.saves.LayerIdentity>
---@return boolean found Whether one of the layers is among the others, and all that are not props, each unchanged.
local function are_among(layers, others)
  local found = false
  for name, layer in each(layers) do
    local other = others[name]
    if not (other or layer.is_props) or other and other.all ~= layer.all and other.solid ~= layer.solid then
      return false
    end
    found = found or other ~= nil
  end
  return found
end

---Whether a scene is the level that had this identity. Layers of props may come and go, as long as another stays.
---@param saved string
---@param described tileweld.Scene
---@return boolean
function identity.matches(saved, described)
  if saved == identity.of(described) then
    return true
  end
  local old, new = layers_in(saved), layers_in(identity.of(described))
  return are_among(old, new) and are_among(new, old)
end

return identity
