-- Collision categories, as bits or by the names that a world or a terrain was given.
local check = require("tileweld.base.check")
local each = require("tileweld.base.each")

---A name, a list of names, or the bits as an integer.
---@alias tileweld.Category integer|string|string[]

---The names in order, and each one's bit.
---@class tileweld.Categories
---@field names string[]
---@field bit table<string, integer>

local categories = {}

local MOST = 16

---@param list any
---@return integer? count Nil unless it is a plain list.
local function length(list)
  local count = 0
  for _ in each(list) do
    count = count + 1
  end
  return (count == 0 or rawget(list, count) ~= nil) and count or nil
end

---Checks a `categories` option. Nil gives no names.
---@param names any
---@return tileweld.Categories
function categories.new(names)
  local known, bit = { names = {}, bit = {} }, 1
  local count = names == nil and 0 or type(names) == "table" and length(names)
  if not count or count > MOST then
    check.refuse("categories", "a list of up to 16 names", names)
  end
  for i = 1, count do
    local name = check.type(rawget(names, i), "categories[" .. i .. "]", "string")
    if known.bit[name] then
      check.fail("categories: %s is listed twice", check.show(name))
    end
    known.names[i], known.bit[name], bit = name, bit, bit * 2
  end
  return known
end

---@param known tileweld.Categories
---@param name any
---@param label string
---@return integer
local function bit_of(known, name, label)
  if not known.bit[check.type(name, label, "string")] then
    local hint = known.names[1] and "known: " .. table.concat(known.names, ", ") or "name them in the option categories"
    check.fail("%s: unknown category %s (%s)", label, check.show(name), hint)
  end
  return known.bit[name]
end

---The 16 bits of a tileweld.Category, or nil for nil.
---@param known tileweld.Categories
---@param value any
---@param label string
---@return integer?
function categories.bits(known, value, label)
  if value == nil then
    return nil
  elseif type(value) == "string" and known.names[1] then
    return (bit_of(known, value, label))
  end
  local count = type(value) == "table" and known.names[1] and length(value)
  if not count then
    local named = type(value) == "string" or type(value) == "table"
    if named and not known.names[1] then
      local text = "%s: expected an integer from 0 to 65535, got %s; names need the option categories"
      check.fail(text, label, check.show(value))
    end
    return (check.integer(value, label, 0, 0xFFFF))
  end
  local bits = 0
  for i = 1, count do
    local bit = bit_of(known, rawget(value, i), label)
    bits = bits % (2 * bit) < bit and bits + bit or bits
  end
  return bits
end

---The bits of either filter.
---@param a integer
---@param b integer
---@return integer
function categories.union(a, b)
  if a == 0 or a == b then
    return b
  end
  local bit = 1
  while bit <= b do
    if b % (2 * bit) >= bit and a % (2 * bit) < bit then
      a = a + bit
    end
    bit = bit * 2
  end
  return a
end

return categories
