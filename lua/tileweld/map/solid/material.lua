-- The properties, set in an editor, that tileweld gives a meaning.
local Node = require("tileweld.map.read.node")
local check = require("tileweld.base.check")
local each = require("tileweld.base.each")
local words = require("tileweld.map.solid.words")

local material = {}

---@class tileweld.map.Material
---@field collidable? boolean
---@field friction? number
---@field restitution? number
---@field one_way? boolean
---@field sensor? boolean
---@field category? integer|{ in_map: string[] }
---@field mask? integer|{ in_map: string[] }
---@field surface_speed? number
---@field density? number
---@field body? "kinematic"|"dynamic"|false Of a layer that moves.

---@param least number
---@return table kind
local function number_from(least)
  local function read(value)
    local number = Node.to_number(value)
    return number and number >= least and number <= 1e6 and number or nil
  end
  return { read = read, expected = ("a number from %d to 1000000"):format(least) }
end

---Names are a list, or text with commas, which is also how Tiled saves an enum with several values.
---@param value any
---@return integer|{ in_map: string[] }|nil
local function to_bits(value)
  local number, names = Node.to_number(value), {}
  if number then
    return number >= 0 and number <= 0xFFFF and number % 1 == 0 and math.floor(number) or nil
  end
  for _, item in ipairs(type(value) == "table" and value or { value }) do
    if type(item) ~= "string" or #item > 1000 then
      return nil
    end
    for name in item:gmatch("[^,%s][^,]*") do
      names[#names + 1] = name:match("^.*%S")
    end
  end
  return names[1] and { in_map = names } or nil
end

---@param value any
---@return string|false|nil
local function to_body(value)
  return (value == "kinematic" or value == "dynamic") and value
    or Node.to_flag(value) and "kinematic"
    or Node.to_flag(value)
end

local BODY = { read = to_body, expected = 'true, false or "dynamic"' }
local FLAG = { read = Node.to_flag, expected = "true or false" }
local AMOUNT, SPEED = number_from(0), number_from(-1000000)
local BITS = { read = to_bits, expected = "names of categories, or an integer from 0 to 65535" }

-- Name, field, type. Of two names for one field, the later wins.
local KNOWN = {
  { "solid", "collidable", FLAG },
  { "collision", "collidable", FLAG },
  { "collide", "collidable", FLAG },
  { "collides", "collidable", FLAG },
  { "collidable", "collidable", FLAG },
  { "friction", "friction", AMOUNT },
  { "restitution", "restitution", AMOUNT },
  { "oneway", "one_way", FLAG },
  { "unity:istrigger", "sensor", FLAG },
  { "sensor", "sensor", FLAG },
  { "category", "category", BITS },
  { "mask", "mask", BITS },
  { "surfacespeed", "surface_speed", SPEED },
  { "density", "density", AMOUNT },
  { "movingplatform", "body", BODY },
}

local NONE = {}

---@type fun(name: any): string|false
local known_spelling = words.remembering(function(name)
  local plain = #name < 20 and name:lower():gsub("[ _-]", "")
  for _, known in ipairs(KNOWN) do
    if known[1] == plain then
      return plain
    end
  end
  return false
end)

local SENSORS = words.set("ladder water lava acid spike hazard trigger sensor")

---Reads the known properties, whatever their case and whether written one_way, one-way or oneWay.
---@param properties? tileweld.Properties
---@param warn? fun(message: string) Hears of values that make no sense.
---@return tileweld.map.Material fields Must not be changed.
function material.read(properties, warn)
  local names
  for name in each(properties or NONE) do
    local plain = known_spelling(name)
    if plain then
      names = names or {}
      names[plain] = names[plain] and names[plain] > name and names[plain] or name
    end
  end
  if not (names and properties) then
    return NONE
  end
  local result = {}
  for _, known in ipairs(KNOWN) do
    local name, field, kind = names[known[1]], known[2], known[3]
    local value = name and properties[name]
    if name and kind.read(value) ~= nil then
      result[field] = kind.read(value)
    elseif name and warn then
      warn(("property %s is ignored: expected %s, got %s"):format(name, kind.expected, check.show(value)))
    end
  end
  return result
end

local ONE_WAY = { one_way = true }

---What being called one-way says about a layer, a tile, an object or a shape. Its properties come after that.
---@param class? string
---@param name? string
---@return tileweld.map.Material
function material.of_names(class, name)
  return ((class and words.says_one_way(class)) or (name and words.says_one_way(name))) and ONE_WAY or NONE
end

---What the name of an LDtk IntGrid value says about it.
---@param name? string
---@return tileweld.map.Material
function material.of_value(name)
  if name and name:lower():find("one[ _-]?way") then
    return ONE_WAY
  elseif words.find(name, words.NOT_SOLID) then
    return { collidable = false }
  end
  return { sensor = words.find(name, SENSORS) and not words.find(name, words.COLLISION) or nil }
end

---Whether it asks to be part of the terrain.
---@param fields tileweld.map.Material
---@return boolean
function material.is_marked(fields)
  return fields.collidable ~= false and (fields.collidable or fields.one_way or fields.sensor) or false
end

---Lays materials over a scene entry's, in order. It is both a sensor and one-way only if one material says both.
---@param target table
---@param fields? tileweld.map.Material
---@param ... tileweld.map.Material
---@return table target
function material.apply(target, fields, ...)
  if fields and fields ~= NONE then
    for field, value in each(fields) do
      target[field] = value
    end
    if fields.sensor and target.one_way and not fields.one_way then
      target.one_way = false
    elseif fields.one_way and target.sensor and not fields.sensor then
      target.sensor = false
    end
    target.collidable, target.body = nil, nil
  end
  return fields and material.apply(target, ...) or target
end

return material
