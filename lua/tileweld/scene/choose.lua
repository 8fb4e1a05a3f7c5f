-- Applies the options `only`, `tiles` and `pick` to a scene, in that order.
local check = require("tileweld.base.check")
local content = require("tileweld.scene.content")
local core = require("tileweld.core")
local each = require("tileweld.base.each")
local flips = require("tileweld.scene.flips")
local keys = require("tileweld.scene.keys")
local options = require("tileweld.scene.options")
local parts = require("tileweld.scene.parts")
local points = require("tileweld.scene.points")

local NONE = {}

---@class tileweld.Chooser
---@field backdrops? table<tileweld.map.Part, boolean> The scene's.
---@field settings tileweld.Settings
---@field keys tileweld.SceneKeys
---@field answers table<any, table<integer, any>> What `pick` has said of each layer's tiles.
---@field picked table<string, true> The layers that `pick` has said anything of.
local Chooser = {}
Chooser.__index = Chooser

---@param entry tileweld.SceneTile
---@param value? table|boolean An entry of `tiles`.
---@param label? string
---@param sheet? tileweld.SceneSheet Nil for an object, which keeps its shapes.
local function override(entry, value, label, sheet)
  if type(value) ~= "table" then
    entry.solid = value ~= false and entry.solid
    return
  elseif value.shapes and sheet then
    entry.shapes, entry.label = {}, label
    for i, fractions in ipairs(value.shapes) do
      entry.shapes[i] = { points = points.scaled(fractions, 0, 0, sheet.width, sheet.height) }
    end
    entry.frame, entry.stretch = { 0, 0, sheet.width, sheet.height }, true
  end
  local earlier = entry.override
  entry.override = earlier and content.merge(earlier, value) or value
  if earlier and earlier.properties and value.properties then
    entry.override.properties = content.merge(earlier.properties, value.properties)
  end
end

---@param by_key? table<integer|string, tileweld.SceneKey>
---@param number? integer
---@param name? string
---@param class? string
---@param is_used boolean Whether a match counts as an effect.
---@return tileweld.SceneKey? first
local function match(by_key, number, name, class, is_used)
  local by_number, by_name, by_class = (by_key or NONE)[number], (by_key or NONE)[name], (by_key or NONE)[class]
  if is_used and by_key then
    for _, key in each({ by_number, by_name, by_class }) do
      key.has_effect = true
    end
  end
  return by_number or by_name or by_class
end

---When the rule finds nothing solid, what `only` lists collides on any layer, or else what `tiles` describes.
---@param part tileweld.map.Part
---@param number? integer
---@param name? string
---@param class? string
---@return boolean
function Chooser:turns_on(part, number, name, class)
  if not self.backdrops or self.backdrops[part] then
    return false
  end
  local key = match(self.keys.only or self.keys.tiles, number, name, class, false)
  return key ~= nil and key.value ~= false
end

---@param part tileweld.map.Part
---@param info tileweld.map.TileInfo|tileweld.Object
---@param tile? integer
---@return { value: table|boolean|nil, label: string? }
function Chooser:ask(part, info, tile)
  local what = { layer = part.name, layer_properties = part.properties, tile = tile, object = not tile and info or nil }
  what.class, what.properties, what.name = info.class or "", info.properties or {}, info["name"]
  local value = self.settings.pick(what)
  self.picked[part.name] = self.picked[part.name] or value ~= nil or nil
  if value == nil or type(value) == "boolean" then
    return { value = value }
  end
  local subject = tile and ("tile %d"):format(tile) or "object " .. check.show(info["id"])
  local label = ("pick's result for %s of layer %s"):format(subject, check.show(part.name))
  if type(value) ~= "table" then
    check.refuse(label, "true, false, nil or a table", value)
  end
  return { value = options.check_override(value, label), label = label }
end

---@param sheet tileweld.SceneSheet As the map describes it.
---@param number integer
---@param is_used boolean
---@return tileweld.SceneTile
function Chooser:tile(sheet, number, is_used)
  local part, info, answer = sheet.part, sheet.part.palette.get(number), NONE
  if self.settings.pick then
    -- The levels of an LDtk project share their layers, while each Tiled map numbers its tiles in its own way.
    local layer = part.kind == "tiled" and part or part.path
    self.answers[layer] = self.answers[layer] or {}
    answer = self.answers[layer][number] or self:ask(part, info, number)
    self.answers[layer][number] = answer
  end
  local tile, is_on = content.merge(sheet.tiles[number] or sheet.default), self:turns_on(part, number, nil, info.class)
  local is_live = answer.value or is_on or not sheet.idle
  local key = is_live and match(self.keys.tiles, number, nil, info.class, is_used) or NONE
  if is_on or (answer.value and tile.solid == false) then
    tile = sheet.as_solid(number)
  end
  local listed = match(self.keys.only, number, nil, info.class, is_used and (tile.solid ~= false or key ~= NONE))
  override(tile, key.value, key.label, sheet)
  if answer.value or key.value then
    tile.solid = answer.value ~= nil or tile.shapes ~= nil or self.settings.solid ~= "shapes"
  end
  if self.keys.only and not (listed or answer.value) then
    tile.solid = false
  end
  override(tile, answer.value, answer.label, sheet)
  tile.is_settled = (answer.value or key.key or listed) ~= nil
  return tile
end

---Puts in each stacked cell the topmost tile that collides, with solid ones before sensors.
---@param sheet tileweld.SceneSheet
local function uncover(sheet)
  local covered, grid, original = assert(sheet.part.covered), sheet.grids[1], sheet.grids[1]
  local function strength(number)
    local tile = sheet.tiles[number] or sheet.default
    local sensor = tile.override and tile.override.sensor
    return tile.solid == false and 0 or (sensor or (sensor == nil and tile.sensor)) and 1 or 2
  end
  for at = #covered - 2, 1, -3 do
    local col, row, number, flip = covered[at], covered[at + 1], flips.split(covered[at + 2])
    if strength(number) > strength(grid:get(col, row)) then
      grid = grid == original and core.grid_snapshot(original) or grid
      grid:set(col, row, number, flip)
    end
  end
  sheet.grids = { grid }
end

---With `pick`, only the tiles in use are decided now, and the others when an edit first brings them.
---@param sheet tileweld.SceneSheet
function Chooser:sheet(sheet)
  local original, tiles, pick = content.merge(sheet), {}, self.settings.pick
  local function decide(numbers, is_used)
    for _, number in ipairs(numbers) do
      tiles[number] = tiles[number] or self:tile(original, number, is_used)
      sheet.idle = sheet.idle and not (is_used and tiles[number].solid ~= false) or nil
    end
  end
  if sheet.idle and not (pick or self.backdrops) then
    return
  elseif pick or (sheet.part ~= parts.GRID and (self.keys.list[1] or sheet.part.palette.defined[1])) then
    decide(keys.tiles_in(sheet), true)
  end
  if pick then
    original.grids = nil
    sheet.late = function(number)
      return self:tile(original, number, false)
    end
  elseif not sheet.idle then
    local numbers = {}
    for _, key in ipairs(self.keys.list) do
      numbers[#numbers + 1] = type(key.key) == "number" and key.key or nil
    end
    decide(sheet.part.palette.defined, false)
    decide(numbers, false)
  end
  sheet.tiles, sheet.default = tiles, self.keys.only and { solid = false } or sheet.default
  if sheet.part.covered and not sheet.idle then
    uncover(sheet)
  end
end

---@param entry tileweld.SceneObject
---@param is_filtered boolean Whether `only` speaks of objects.
function Chooser:object(entry, is_filtered)
  local name, class = entry.name, entry.class
  local answer = self.settings.pick and self:ask(entry.part, entry.object) or NONE
  if not entry.solid and (answer.value or self:turns_on(entry.part, nil, name, class)) then
    entry:make_solid()
  end
  local key = match(self.keys.tiles, nil, name, class, entry.solid == true) or NONE
  local listed = match(self.keys.only, entry.object.tile, name, class, entry.solid == true)
  if not answer.value and (key.value == false or (is_filtered and not listed)) then
    entry.solid = false
  end
  override(entry, key.value or nil, key.label)
  override(entry, answer.value, answer.label)
  entry.is_settled = (answer.value or key.key or listed) ~= nil
end

---@param described tileweld.Scene
---@param settings tileweld.Settings
---@return boolean usable False if neither the rule nor an option finds anything solid.
return function(described, settings)
  local resolved = keys.resolve(described, settings)
  local self = setmetatable({ backdrops = described.backdrops, settings = settings, keys = resolved }, Chooser)
  self.answers, self.picked = {}, described.settled or {}
  for _, sheet in ipairs(described.sheets) do
    self:sheet(sheet)
  end
  if settings.pick or resolved.list[1] then
    -- `only` leaves objects alone unless it names one, so that a list of tiles keeps the walls.
    local is_filtered = false
    for _, entry in ipairs(described.objects) do
      is_filtered = is_filtered
        or (entry.solid == true and match(resolved.only, nil, entry.name, entry.class, false) ~= nil)
    end
    for _, entry in ipairs(described.objects) do
      self:object(entry, is_filtered)
    end
  end
  if described.choices then
    keys.warn_of_unused(described, resolved)
  end
  local live, objects = {}, {}
  for _, sheet in ipairs(described.sheets) do
    live[#live + 1] = not sheet.idle and sheet or nil
  end
  for _, entry in ipairs(described.objects) do
    objects[#objects + 1] = entry.solid and entry or nil
  end
  described.sheets, described.objects = settings.pick and described.sheets or live, objects
  local is_empty = described.nothing_solid and not (live[1] or described.objects[1])
  if is_empty then
    table.insert(described.warnings, "pick: nothing collides, since it has chosen no tile or object")
  end
  return not is_empty or settings.pick ~= nil
end
