-- Decides which layers of a map are solid, and which of their contents. docs/maps.md states the rule.
local check = require("tileweld.base.check")
local each = require("tileweld.base.each")
local material = require("tileweld.map.solid.material")
local parts = require("tileweld.scene.parts")
local words = require("tileweld.map.solid.words")

local rule = {}

---@class tileweld.map.Choice
---@field part tileweld.map.Part
---@field solid "cells"|"shapes"|"mixed"|"tiles"|"objects"
---@field reason string
---@field marks? table If only what is marked collides: the game's own marks, which count too.
---@field one_way? boolean
---@field by_name? boolean Whether a tile's name can make it a sensor or one-way.

local COLLISION, SCENERY, NOT_SOLID, has_word = words.COLLISION, words.SCENERY, words.NOT_SOLID, words.find

-- A smaller layer may well be one solid block.
rule.SMALLEST_FLOOR = 8

---The share of a layer's cells that hold a tile; 0 for one that is in several pieces, or too small to be a floor.
---@param part tileweld.map.Part
---@return number
function rule.fullness(part)
  if part.type ~= "tiles" or #part.grids ~= 1 then
    return 0
  end
  local _, _, width, height = part.grids[1]:bounds()
  return math.min(width, height) >= rule.SMALLEST_FLOOR and parts.filled(part) / (width * height) or 0
end

---Whether an object has an area or a length. Points and text have none.
---@param thing tileweld.map.Thing
---@return boolean
function rule.has_extent(thing)
  return thing.outline ~= nil and (thing.object.width > 0 or thing.object.height > 0)
end

---@param part tileweld.map.Part
---@return boolean
function rule.can_collide(part)
  for _, thing in ipairs(part.things or {}) do
    if rule.has_extent(thing) then
      return true
    end
  end
  return part.kind == "IntGrid" or parts.tiles_in(part)[1] ~= nil
end

---@param part tileweld.map.Part
---@param test fun(info: tileweld.map.TileInfo): any
---@return boolean
local function any_tile(part, test)
  for _, tile in ipairs(parts.tiles_in(part)) do
    if test(part.palette.get(tile)) then
      return true
    end
  end
  return false
end

---Whether a tile or an object collides on a layer that does not as a whole.
---@param thing tileweld.map.TileInfo|tileweld.Object
---@return boolean
function rule.collides(thing)
  local fields, class = material.read(thing.properties), thing.class
  local by_class = (has_word(class, COLLISION) and not has_word(class, NOT_SOLID)) or words.is_one_way_ground(class)
  return material.is_marked(fields) or (fields.collidable == nil and (by_class or thing.shapes ~= nil))
end

---@param thing tileweld.map.TileInfo|tileweld.Object
---@param marks table Values of properties, or of `class` or `name`.
---@return boolean has_any
function rule.has_mark(thing, marks)
  for key, wanted in each(marks) do
    local value = (thing.properties or {})[key]
    if tostring(value == nil and (key == "class" or key == "name") and thing[key] or value) == tostring(wanted) then
      return true
    end
  end
  return false
end

---@param part tileweld.map.Part
---@return boolean is_backdrop Whether the map says that it is not solid.
function rule.is_backdrop(part)
  return material.read(part.properties).collidable == false
    or has_word(part.path .. " " .. part.class, NOT_SOLID) ~= nil
end

---As `rule.collides` for an object, which a mark on one of its tile's drawn shapes makes collide too.
---@param thing tileweld.map.Thing
---@param part tileweld.map.Part
---@return boolean
function rule.object_collides(thing, part)
  for _, drawn in ipairs(thing.shapes or {}) do
    if material.is_marked(material.read(drawn.properties)) and not has_word(part.path, NOT_SOLID) then
      return material.read(thing.object.properties).collidable ~= false
    end
  end
  return thing.outline ~= nil and rule.collides(thing.object)
end

---@param part tileweld.map.Part
---@return string? reason
---@return integer? rank
local function as_a_whole(part)
  local fields, names = material.read(part.properties), part.path .. " " .. part.class
  if fields.body and part.type == "tiles" then
    return "it has the property moving_platform"
  elseif material.is_marked(fields) then
    local property = fields.sensor and "sensor" or fields.one_way and "one_way" or "collidable"
    return "it has the property " .. property, property == "collidable" and 1 or nil
  elseif part.kind == "text" then
    return "it is the only layer"
  elseif part.kind == "AutoLayer" or has_word(names, NOT_SOLID) then
    return nil
  elseif
    (part.kind == "tiled" or part.kind == "IntGrid")
    and (words.is_one_way_ground(part.name) or words.is_one_way_ground(part.class))
  then
    return "its name says so"
  elseif has_word(names, COLLISION) then
    return "its name says so", 1
  end
  local picks_tiles = any_tile(part, function(info)
    return material.read(info.properties).collidable
  end)
  if has_word(names, SCENERY) and not picks_tiles then
    local is_floor = part.kind == "tiled" and rule.fullness(part) == 1
    return "its name says so", (part.kind == "Tiles" or part.kind == "Entities" or is_floor) and 4 or 2
  elseif part.kind ~= "IntGrid" then
    return nil
  end
  for _, tile in ipairs(part.palette.defined) do
    local name = part.palette.get(tile).class or ""
    if has_word(name, COLLISION) or has_word(name, SCENERY) then
      return "it has a value named " .. check.show(name), 2
    end
  end
  return "it is an IntGrid layer", 3
end

---@param part tileweld.map.Part
---@return tileweld.map.Choice?
local function in_part(part)
  for _, thing in ipairs(part.things or {}) do
    if rule.object_collides(thing, part) then
      return { part = part, solid = "objects", reason = "some of its objects are marked", marks = {} }
    end
  end
  if part.type == "tiles" and not has_word(part.path, NOT_SOLID) and any_tile(part, rule.collides) then
    return { part = part, solid = "tiles", reason = "some of its tiles have drawn shapes or are marked", marks = {} }
  end
end

---@param part tileweld.map.Part
---@param reason string
---@param by_name? boolean
---@return tileweld.map.Choice
local function whole(part, reason, by_name)
  local solid = part.type == "objects" and "objects" or part.kind == "tiled" and "mixed" or "cells"
  return { part = part, solid = solid, reason = reason, by_name = by_name and part.kind == "IntGrid" }
end

---@param list tileweld.map.Part[]
---@return table<tileweld.map.Part, tileweld.map.Choice>
local function by_default(list)
  local choices, ranks, best = {}, {}, {}
  local function scope(part) -- each map of a Tiled world is judged alone, while LDtk's levels share their layers
    return part.kind == "tiled" and part.level or list
  end
  for _, part in ipairs(list) do
    if material.read(part.properties).collidable ~= false then
      local reason, rank = as_a_whole(part)
      choices[part], ranks[part] = reason and whole(part, reason, true) or in_part(part), rank
      if rank and rule.can_collide(part) then
        best[scope(part)] = math.min(best[scope(part)] or rank, rank)
      end
    end
  end
  for part, rank in each(ranks) do
    if rank > (best[scope(part)] or rank) then
      choices[part] = in_part(part)
    end
  end
  return choices
end

---@param part tileweld.map.Part
---@param change boolean|string|table An entry of the option `layers`.
---@return tileweld.map.Choice?
local function changed(part, change)
  if type(change) == "table" then
    return {
      part = part,
      solid = part.type,
      reason = "layers names a mark of some of its " .. part.type,
      marks = change,
    }
  end
  local choice = whole(part, "it is named in layers", true)
  choice.one_way = change == "one_way"
  return change and choice or nil
end

---@param list tileweld.map.Part[]
---@param settings tileweld.Settings
---@return table<tileweld.map.Part, tileweld.map.Choice> choices
---@return table<tileweld.map.Part, true> changed The parts that `layers` has an entry for.
function rule.choose(list, settings)
  list = parts.of_type(list)
  local choices, named, solid = settings.layers and {} or by_default(list), {}, settings.solid or "mixed"
  for _, name in ipairs(settings.layers or {}) do
    for _, part in ipairs(parts.find(list, name)) do
      choices[part] = whole(part, "it is named in layers")
    end
  end
  if solid == "cells" and not next(choices) then
    for _, part in ipairs(parts.of_type(list, "tiles")) do
      choices[part] = whole(part, 'solid is "cells"')
    end
  end
  for _, change in ipairs(settings.layer_changes) do
    for _, part in ipairs(parts.find(list, change.name)) do
      choices[part], named[part] = changed(part, change.value), true
    end
  end
  for part, choice in each(choices) do
    if solid ~= "mixed" and part.type == "tiles" and not (named[part] and choice.marks) then
      choice.solid, choice.marks, choice.by_name = solid, nil, nil
    end
  end
  return choices, named
end

return rule
