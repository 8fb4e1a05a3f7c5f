-- What tells one level from another: the cells and objects that collide. Art, decoration, materials, the shapes of
-- tiles and the file's format play no part.
local bytes = require("tileweld.terrain.saves.bytes")
local core = require("tileweld.core")
local each = require("tileweld.base.each")

local Writer = bytes.Writer

---One layer, through all levels. It counts as unchanged while either digest is the same.
---@class tileweld.saves.LayerIdentity
---@field name string
---@field is_props boolean Whether it collides only by its tiles' drawn shapes, which an artist may add or take away.
---@field all string Of all that it holds, which stays when a tile gains or loses a shape.
---@field solid string Of what collides, which stays when decoration changes.

local identity = {}

local EMPTY = ("\0"):rep(8)

---@param parts string[]
---@param sheet tileweld.SceneSheet
---@param digest string Of one of its grids.
local function add_grid(parts, sheet, digest)
  if digest ~= EMPTY then
    parts[#parts + 1] = digest
      .. bytes.write(function(writer)
        writer:list({ sheet.cols or 0, sheet.rows or 0 }, Writer.integer)
      end)
  end
end

---@param layer table
---@param sheet tileweld.SceneSheet
local function add_sheet(layer, sheet)
  for _, grid in ipairs(sheet.grids) do
    local decoration, all = {}, core.digest(grid)
    for number in each(core.grid_census(grid)) do
      local tile = sheet.tiles[number] or sheet.default
      decoration[number] = tile.solid == false or nil
      layer.is_props = layer.is_props and (tile.solid == false or tile.shapes ~= nil)
    end
    add_grid(layer.all, sheet, all)
    add_grid(layer.solid, sheet, next(decoration) and core.digest(grid, decoration) or all)
  end
end

---@param layer table
---@param object tileweld.Object
local function add_object(layer, object)
  local box = bytes.write(function(writer)
    for _, length in ipairs({ object.x, object.y, object.width, object.height }) do
      writer:number(math.floor(length * 16 + 0.25) + 0.5) -- the last digits of a turned object can differ
    end
  end)
  layer.is_props = layer.is_props and object.tile ~= nil
  table.insert(layer.all, box)
  table.insert(layer.solid, box)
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
      named[name] = { name = name, is_props = true, all = {}, solid = {} }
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
  known[described] = bytes.write(function(writer)
    writer:list(layers, function(_, layer)
      writer:string(layer.name)
      writer:flag(layer.is_props)
      writer:string(core.digest(table.concat(layer.all)))
      writer:string(core.digest(table.concat(layer.solid)))
    end)
  end)
  return known[described]
end

---@param text string
---@return table<string, tileweld.saves.LayerIdentity>
local function layers_in(text)
  local named = {}
  local layers = bytes.read(function(reader)
    return reader:list(function()
      local name, is_props, all = reader:string(), reader:flag(), reader:string()
      return { name = name, is_props = is_props, all = all, solid = reader:string() }
    end)
  end, text)
  for _, layer in ipairs(layers or error(bytes.DAMAGED, 0)) do
    named[layer.name] = layer
  end
  return named
end

---Whether a scene is the level that had this identity. Layers of props may come and go, as long as another stays.
---@param saved string
---@param described tileweld.Scene
---@return boolean
function identity.matches(saved, described)
  if saved == identity.of(described) then
    return true
  end
  local sides, shared = { layers_in(saved), layers_in(identity.of(described)) }, false
  for side = 1, 2 do
    for name, layer in each(sides[side]) do
      local other = sides[3 - side][name]
      if not (other or layer.is_props) or other and other.all ~= layer.all and other.solid ~= layer.solid then
        return false
      end
      shared = shared or other ~= nil
    end
  end
  return shared
end

return identity
