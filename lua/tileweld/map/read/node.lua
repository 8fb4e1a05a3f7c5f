-- A table from a map file, with typed access to its fields and messages that say where it is.
local check = require("tileweld.base.check")
local content = require("tileweld.scene.content")
local disk = require("tileweld.map.read.disk")
local each = require("tileweld.base.each")
local limits = require("tileweld.map.limits")
local problem = require("tileweld.map.read.problem")

---@class tileweld.map.Node
---@field data table
---@field file string
---@field files tileweld.map.Files
---@field parent? tileweld.map.Node
---@field key? string The field of the parent that holds it.
---@field index? integer Its position, if that field is a list.
---@field depth integer
local Node = {}
Node.__index = Node

local NONE = {}
local MOST =
  { bytes = limits.map_bytes, cells = limits.map_cells, items = limits.map_items, layers = limits.map_layers }
local MOST_PIXELS = limits.map_pixels
local find, rawget, tonumber, type = string.find, rawget, tonumber, type

---@param files tileweld.map.Files
---@param file string
---@param data table
---@return tileweld.map.Node
function Node.root(files, file, data)
  return setmetatable({ files = files, file = file, data = data, depth = 0 }, Node)
end

---A finite number from a number or from decimal text.
---@param value any
---@return number?
function Node.to_number(value)
  if type(value) == "string" then
    value = #value <= 64 and not find(value, "[^%d%s.eE+-]") and tonumber(value)
  end
  return type(value) == "number" and value - value == 0 and value or nil
end

local FLAGS = { [true] = true, [false] = false, [1] = true, [0] = false }
FLAGS["true"], FLAGS["false"], FLAGS["1"], FLAGS["0"] = true, false, true, false

---@param value any
---@return boolean?
function Node.to_flag(value)
  return FLAGS[type(value) == "string" and value:lower() or value]
end

---@param node tileweld.map.Node
---@return integer? line
---@return string steps The way to the node from the top of its file.
local function place_of(node)
  local steps, line = {}, nil
  while node do
    line = line or Node.to_number(rawget(node.data, "#line"))
    if node.parent and #steps < 6 then
      local data = node.data
      local name = rawget(data, "name") or rawget(data, "identifier") or rawget(data, "__identifier")
      local step = type(rawget(data, "#tag")) == "string" and data["#tag"]
        or node.key .. (node.index and "[" .. node.index .. "]" or "")
      table.insert(steps, 1, type(name) == "string" and name ~= "" and step .. " " .. check.show(name) or step)
    end
    node = node.parent
  end
  return line, #steps > 0 and table.concat(steps, ", ") .. ": " or ""
end

---Gives the file up, saying where this node is.
---@param format string
---@param ... any
---@return any never
function Node:fail(format, ...)
  local line, steps = place_of(self)
  return problem.raise(self.file, line, "%s%s", steps, format:format(...))
end

---Warns, once a file for each key, if a number is missing because JSON has null for it. Scripts write that for NaN.
---@param key string
---@param default number
---@return number default
function Node:assume(key, default)
  local nulls = getmetatable(self.data)
  if type(nulls) == "table" and rawget(nulls, key) == true and not self.files.cache["null " .. key .. self.file] then
    self.files.cache["null " .. key .. self.file] = true
    self.files:warn(
      ("%s: %s%s is null, and is taken as %.14g"):format(self.file, select(2, place_of(self)), key, default)
    )
  end
  return default
end

---Counts towards one of the limits on a whole load.
---@param limit string
---@param amount number
function Node:spend(limit, amount)
  local spent = self.files.spent
  spent[limit] = spent[limit] + amount
  if spent[limit] > MOST[limit] then
    self:fail("%s", problem.excess(limit))
  end
end

---@param key string
---@return any
function Node:get(key)
  return rawget(self.data, key)
end

---@param key string
---@param expected string
function Node:refuse(key, expected)
  if self:get(key) == nil then
    self:fail("%s is missing", key)
  end
  self:fail("%s: expected %s, got %s", key, expected, check.show(self:get(key)))
end

---A length or a position. Like the other fields, it is required unless it has a default.
---@param key string
---@param default? number
---@return number
function Node:number(key, default)
  local value = rawget(self.data, key)
  if value == nil and default then
    return getmetatable(self.data) and self:assume(key, default) or default
  end
  local number = tonumber(value)
  if not (number and number <= MOST_PIXELS and number >= -MOST_PIXELS) or (number ~= value and find(value, "[xX]")) then
    self:refuse(key, ("a number from -%d to %d"):format(MOST_PIXELS, MOST_PIXELS))
  end
  return number --[[@as number]]
end

---@param key string
---@param low number
---@param high number
---@param default? integer
---@return integer
function Node:integer(key, low, high, default)
  local value = rawget(self.data, key)
  local number = value == nil and default and self:assume(key, default) or Node.to_number(value)
  if not number or number < low or number > high or number % 1 ~= 0 then
    self:refuse(key, ("an integer from %.14g to %.14g"):format(low, high))
  end
  return math.floor(number or 0)
end

---A position, given as a list of two numbers.
---@param key string
---@param default? number[]
---@return number x
---@return number y
function Node:pair(key, default)
  local pair = self:get(key) == nil and default or self:table(key)
  local x, y = Node.to_number(rawget(pair, 1)), Node.to_number(rawget(pair, 2))
  if not (x and y) or math.max(x, y, -x, -y) > limits.map_pixels then
    self:refuse(key, "two numbers")
  end
  return x or 0, y or 0
end

---@param key string
---@param default? string
---@return string
function Node:string(key, default)
  local value = rawget(self.data, key)
  value = value == nil and default or value
  if type(value) ~= "string" then
    self:refuse(key, "a string")
  end
  return value
end

---The file that a field names, unless it is missing or empty.
---@param key string
---@return string?
function Node:path(key)
  local path = self:string(key, "")
  return path ~= "" and disk.resolve(self.file, path) or nil
end

---One of the strings; a missing or empty field means the first.
---@param key string
---@param choices string[]
---@return string
function Node:choice(key, choices)
  local value = self:string(key, "")
  for _, choice in ipairs(choices) do
    if value == choice or value == "" then
      return choice
    end
  end
  self:refuse(key, 'one of "' .. table.concat(choices, '", "') .. '"')
  return value
end

---@param key string
---@param default boolean
---@return boolean
function Node:flag(key, default)
  if rawget(self.data, key) == nil then
    return default
  end
  local flag = Node.to_flag(self:get(key))
  if flag == nil then
    self:refuse(key, "true or false")
  end
  return flag == true
end

---The table under the key, or an empty one that must not be changed.
---@param key string
---@return table
function Node:table(key)
  local value = rawget(self.data, key)
  if value ~= nil and type(value) ~= "table" then
    self:refuse(key, "a table")
  end
  return value or NONE
end

---A node for a table that lies inside this one.
---@param data any
---@param key string
---@param index? integer
---@return tileweld.map.Node
function Node:wrap(data, key, index)
  if type(data) ~= "table" then
    self:fail("%s%s: expected a table, got %s", key, index and "[" .. index .. "]" or "", check.show(data))
  elseif self.depth >= limits.map_depth then
    self:fail("%s", problem.excess("depth"))
  end
  local node = {
    files = self.files,
    file = self.file,
    data = data,
    parent = self,
    key = key,
    index = index,
    depth = self.depth + 1,
  }
  return setmetatable(node, Node)
end

---The node under the key; an empty one if it is missing.
---@param key string
---@return tileweld.map.Node
function Node:child(key)
  return self:wrap(self:table(key), key)
end

---Iterates over the list under the key.
---@param key string
---@return fun(): tileweld.map.Node?
function Node:each(key)
  local list, index = self:table(key), 0
  if rawget(list, limits.map_items + 1) ~= nil then
    self:fail("%s", problem.excess("items"))
  end
  return function()
    index = index + 1
    local data = rawget(list, index)
    if data ~= nil then
      self:spend("items", 1)
      return self:wrap(data, key, index)
    end
  end
end

---A copy of a value that lies inside this node, as plain data.
---@param value any
---@param key string
---@return any
function Node:copy(value, key)
  self:spend("items", 1)
  if type(value) ~= "table" then
    return value
  end
  local node, copy = self:wrap(value, key), {}
  if type(rawget(value, "#cells")) == "string" then -- a property that the parser took for a layer's data
    for digits in value["#cells"]:gmatch("%d+") do
      copy[#copy + 1] = node:copy(tonumber(digits), key)
    end
    return copy
  end
  for name, item in each(value) do
    copy[name] = node:copy(item, key)
  end
  return copy
end

---Merges properties, later ones winning. Each value is copied and counted, since a table may be inherited many times.
---@param ... tileweld.Properties?
---@return tileweld.Properties
function Node:inherit(...)
  return self:copy(content.merge(...), "properties")
end

---The named one of a file's levels or worlds.
---@generic T
---@param what string
---@param wanted string
---@param names string[]
---@param items T[]
---@return T
function Node:named(what, wanted, names, items)
  for index, name in ipairs(names) do
    if name == wanted then
      return items[index]
    end
  end
  return self:fail("there is no %s %s (%ss: %s)", what, check.show(wanted), what, content.listing(names))
end

return Node
