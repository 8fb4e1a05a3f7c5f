-- The keys of the option `tiles` and the entries of `only`: what each stands for, and a warning if it has no effect.
local check = require("tileweld.base.check")
local content = require("tileweld.scene.content")
local core = require("tileweld.core")
local parts = require("tileweld.scene.parts")

---@class tileweld.SceneKey
---@field key integer|string A tile, or a class or name.
---@field label string
---@field option "tiles"|"only"
---@field value? table|false Of `tiles`.
---@field given any As the user wrote it.
---@field has_effect? boolean

---@class tileweld.SceneKeys
---@field list tileweld.SceneKey[]
---@field tiles table<integer|string, tileweld.SceneKey>
---@field only? table<integer|string, tileweld.SceneKey>

local keys = {}

---The tiles that a grid holds, in order.
---@param grid tileweld.Grid
---@return integer[]
function keys.tiles_of(grid)
  return (parts.census({ grid }, {}))
end

---@param sheet tileweld.SceneSheet
---@return integer[]
function keys.tiles_in(sheet)
  return sheet.part.kind == "text" and keys.tiles_of(sheet.grids[1]) or parts.tiles_in(sheet.part)
end

---@param described tileweld.Scene
---@return table<integer|string, string|false> layers A layer that holds each tile, class and name; false for a class
---that only a tileset has.
local function find_layers(described)
  local layers = {}
  local function add(key, layer)
    layers[key or ""] = layers[key or ""] or layer
  end
  for _, sheet in ipairs(described.sheets) do
    for _, tile in ipairs(sheet.part.palette.defined) do
      add(sheet.part.palette.get(tile).class, false)
    end
    for _, tile in ipairs(keys.tiles_in(sheet)) do
      add(tile, sheet.layer)
      add(sheet.part.palette.get(tile).class, sheet.layer)
    end
  end
  for _, entry in ipairs(described.objects) do
    add(entry.class, entry.layer)
    add(entry.name, entry.layer)
  end
  layers[""] = nil
  return layers
end

---@param described tileweld.Scene
---@param settings tileweld.Settings
---@return tileweld.SceneKeys
function keys.resolve(described, settings)
  local resolved, layers = { list = {}, tiles = {}, only = settings.only and {} }, nil
  local function add(option, given, label, value)
    local key = given
    if described.characters or type(given) ~= "string" then
      key = core.tile(given, label)
      if key == 0 then
        check.fail('%s: 0, "." and " " are the empty cell, which never collides', label)
      end
    elseif pcall(core.tile, given) then
      layers = layers or find_layers(described)
      if layers[given] == nil then
        check.fail("%s: this map's tiles are not characters; use a tile's number, class or name", label)
      end
    end
    if option == "tiles" and resolved.tiles[key] then
      check.fail("%s and %s are the same tile", resolved.tiles[key].label, label)
    elseif not resolved[option][key] then
      resolved[option][key] = { key = key, given = given, label = label, option = option, value = value }
      table.insert(resolved.list, resolved[option][key])
    end
  end
  for _, override in ipairs(settings.tiles) do
    add("tiles", override.key, override.label, override.value)
  end
  for _, key in ipairs(settings.only or {}) do
    add("only", key, "only")
  end
  return resolved
end

---A level need not use every character of a game, nor every class of its tileset, so those draw no warning.
---@param described tileweld.Scene A map's, still with its idle layers and objects.
---@param resolved tileweld.SceneKeys
function keys.warn_of_unused(described, resolved)
  local layers, missing = nil, { tiles = {}, only = {} }
  for _, entry in ipairs(resolved.list) do
    local is_spare = entry.option == "tiles" and described.characters and type(entry.given) == "string"
    if not (entry.has_effect or is_spare) then
      layers = layers or find_layers(described)
      local layer, shown = layers[entry.key], check.show(entry.given)
      if layer and entry.value ~= false then
        local message =
          "%s: %s is on layer %s, where it does not collide. Add that layer to the option layers, or use pick"
        content.warn(described, message:format(entry.option, shown, check.show(layer)))
      elseif layer == nil and type(entry.key) == "string" then
        local label = entry.option == "only" and "only: " .. shown or entry.label
        content.warn(described, ("%s: no colliding layer has a tile of that class or name"):format(label))
      elseif layer == nil then
        table.insert(missing[entry.option], shown)
      end
    end
  end
  for _, option in ipairs({ "tiles", "only" }) do
    local list = missing[option]
    if list[1] then
      local shown = table.concat(list, ", ", 1, math.min(#list, 10)) .. (#list > 10 and ", ..." or "")
      local note = described.characters and "" or " (a tile's number is 1 or more above the id that the editor shows)"
      content.warn(described, ("%s: no layer holds the tile %s%s"):format(option, shown, note))
    end
  end
end

return keys
