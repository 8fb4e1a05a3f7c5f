-- How a layer looks, whatever it holds. Looks never decide whether a map loads: a value that makes no sense is ignored,
-- with a warning.
local Node = require("tileweld.map.read.node")
local check = require("tileweld.base.check")
local limits = require("tileweld.map.limits")

---@class tileweld.map.Look
---@field color number[] Red, green, blue and opacity from 0 to 1, which multiply its pictures.
---@field parallax? tileweld.Parallax
---@field order? string Tiled's render order of tiles, or its draw order of objects.

local look = {}

---@type tileweld.map.Look
look.PLAIN = { color = { 1, 1, 1, 1 } }

---@param node tileweld.map.Node
---@param key string
---@param expected string
local function ignore(node, key, expected)
  node.files:warn(
    ("%s: %s is ignored: expected %s, got %s"):format(node.file, key, expected, check.show(node:get(key)))
  )
end

---@param node tileweld.map.Node
---@param key string
---@param default? number
---@return number
function look.number(node, key, default)
  local value = node:get(key)
  local number = Node.to_number(value)
  if number and math.abs(number) <= limits.map_pixels then
    return number
  elseif value then
    ignore(node, key, "a number")
  end
  return default --[[@as number]]
end

---@param node tileweld.map.Node
---@param key string
---@return number opacity From 0 to 1.
function look.opacity(node, key)
  return math.max(0, math.min(look.number(node, key, 1), 1))
end

---Reads "#AARRGGBB" or "#RRGGBB", with or without the "#", or a Lua export's list of red, green, blue and alpha.
---@param node tileweld.map.Node
---@param key string
---@return number[]? color Red, green, blue and alpha, from 0 to 1.
function look.color(node, key)
  local value = node:get(key)
  local alpha, red, green, blue
  if type(value) == "string" and (value:find("^#?%x%x%x%x%x%x$") or value:find("^#?%x%x%x%x%x%x%x%x$")) then
    local a, r, g, b = ("ff" .. value:gsub("#", "")):match("(..)(..)(..)(..)$")
    alpha, red, green, blue = tonumber(a, 16), tonumber(r, 16), tonumber(g, 16), tonumber(b, 16)
  elseif type(value) == "table" then
    red, green = Node.to_number(rawget(value, 1)), Node.to_number(rawget(value, 2))
    blue, alpha = Node.to_number(rawget(value, 3)), Node.to_number(rawget(value, 4) or 255)
  end
  if red and green and blue and alpha then
    return { red / 255, green / 255, blue / 255, alpha / 255 }
  elseif value and value ~= "" then
    ignore(node, key, 'a colour such as "#ff8000"')
  end
end

---The list under a key, without what is not a table.
---@param node tileweld.map.Node
---@param key string
---@return tileweld.map.Node[]
function look.list(node, key)
  local list, nodes = node:get(key) or {}, {}
  if type(list) ~= "table" then
    ignore(node, key, "a list")
    return nodes
  end
  for index, data in ipairs(list) do
    node:spend("items", 1 / 4)
    nodes[#nodes + 1] = type(data) == "table" and node:wrap(data, key, index) or nil
  end
  return nodes
end

return look
