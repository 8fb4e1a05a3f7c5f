-- A navigator's option `costs`: which tiles and objects its keys name.
local check = require("tileweld.base.check")
local core = require("tileweld.core")
local each = require("tileweld.base.each")
local layout = require("tileweld.scene.layout")
local parts = require("tileweld.scene.parts")
local read = require("tileweld.terrain.read")

---Factors by tile, and by class, kind or name. 0 stands for never.
---@alias tileweld.Costs table<integer|string, number>

local costs = {}

local LEAST, MOST = 0.1, 10000
local RECORD = 20 -- numbers, as tileweld.NativeNavigator takes them
local NONE = {}

---@param tile tileweld.SceneTile
---@return any
local function kind_of(tile)
  local own = tile.override and tile.override.properties
  return own and own.kind or (tile.properties or NONE).kind
end

---@param sheet tileweld.SceneSheet|{ part: tileweld.map.Part, tiles: table }
---@param number integer
---@param wanted table<integer|string, any>
---@return integer|string|nil key The first of the tile's number, class and kind that is wanted.
local function key_of(sheet, number, wanted)
  local about = sheet.part.palette.get(number)
  local class, kind = about.class, kind_of(sheet.tiles[number] or NONE) or (about.properties or NONE).kind
  return wanted[number] and number or wanted[class] and class or type(kind) == "string" and wanted[kind] and kind or nil
end

---@param sheet tileweld.SceneSheet
---@param wanted table<integer|string, any>
---@return table<integer, integer|string> keys By tile, for those that the sheet could hold.
local function keys_in(sheet, wanted)
  local found = {}
  for _, number in ipairs(sheet.part.palette.defined) do
    found[number] = key_of(sheet, number, wanted)
  end
  for _, numbers in ipairs({ sheet.tiles, wanted }) do
    for number in each(numbers) do
      if type(number) == "number" then
        found[number] = key_of(sheet, number, wanted)
      end
    end
  end
  return found
end

---A cost would do nothing if its tiles lay only on layers that the terrain has left out, such as a map's floor.
---@param terrain tileweld.Terrain
---@param wanted tileweld.Costs
local function refuse_other_layers(terrain, wanted)
  local is_held, outside, layers = {}, {}, {}
  for _, placed in ipairs(read.sheets(terrain)) do
    layers[placed.sheet.part.path] = true
  end
  for _, part in ipairs(parts.of_type(read.placed(terrain)[1].scene.parts or NONE, "tiles")) do
    for _, number in ipairs(parts.tiles_in(part)) do
      local key = key_of({ part = part, tiles = NONE }, number, wanted)
      if key and layers[part.path] then
        is_held[key] = true
      elseif key then
        outside[#outside + 1] = { key = key, layer = part.path }
      end
    end
  end
  for _, found in ipairs(outside) do
    if not is_held[found.key] then
      local advice = "Add it to the option layers, and keep its tiles from colliding with only or tiles"
      local message = "costs[%s]: those tiles are on layer %s, which is not part of this terrain. %s"
      check.fail(message, check.show(found.key), check.show(found.layer), advice)
    end
  end
end

---@param terrain tileweld.Terrain
---@param name string
---@return boolean
local function is_kind(terrain, name)
  for _, placed in ipairs(read.sheets(terrain)) do
    if next(keys_in(placed.sheet, { [name] = true })) then
      return true
    end
  end
  return false
end

---@param terrain tileweld.Terrain
---@param given any
---@return tileweld.Costs?
function costs.check(terrain, given)
  local entries, checked, labels, characters = {}, {}, {}, terrain._cells.placements[1].scene.characters
  for key, factor in each(check.type(given, "costs", "table")) do
    entries[#entries + 1] = { key = key, factor = factor, label = ("costs[%s]"):format(check.show(key)) }
  end
  table.sort(entries, function(a, b)
    return a.label < b.label
  end)
  for _, entry in ipairs(entries) do
    local key, factor, label = entry.key, entry.factor, entry.label
    if type(key) ~= "string" or (characters and not is_kind(terrain, key)) then
      key = core.tile(key, label)
    end
    if key == 0 then
      check.fail('%s: 0, "." and " " are the empty cell, which always costs 1', label)
    elseif labels[key] then
      check.fail("%s and %s are the same tile", labels[key], label)
    elseif factor ~= false and not (type(factor) == "number" and factor >= LEAST and factor <= MOST) then
      check.refuse(label, ("a factor from %g to %d, or false for never"):format(LEAST, MOST), factor)
    end
    checked[key], labels[key] = factor or 0, label
  end
  if not entries[1] then
    return nil
  end
  refuse_other_layers(terrain, checked)
  return checked
end

---@param terrain tileweld.Terrain
---@param wanted tileweld.Costs
---@return number[] records For the core, of the sheets and objects that the terrain has now.
function costs.records(terrain, wanted)
  local records = {}
  local function add(id, tile, factor, points, scale)
    local first = #records
    records[first + 1], records[first + 2], records[first + 3], records[first + 4] = id, tile, factor, #points / 2
    for i = 1, RECORD - 4 do
      records[first + 4 + i] = points[i] and points[i] * scale[2 - i % 2] or 0
    end
  end
  for _, placed in ipairs(read.sheets(terrain)) do
    for number, key in each(keys_in(placed.sheet, wanted)) do
      add(placed.id, number, wanted[key], layout.polygon(placed.sheet), placed.scale)
    end
  end
  for id, placed in each(terrain._cells.objects) do
    local object, kind = placed.object, kind_of(placed.object)
    local factor = wanted[object.name] or wanted[object.class] or type(kind) == "string" and wanted[kind]
    if factor and not placed.removed then
      add(id, 0, factor, NONE, NONE)
    end
  end
  return records
end

return costs
