-- Plain data as Lua source or JSON, with keys in order and one record to a line.
local each = require("tileweld.base.each")
local text = require("tileweld.cli.text")

local serialize = {}

local LIST = {}
local MAX_DEPTH = 150

-- LuaJIT allows a function 65,536 constants, and each table is one. Longer lists are built by several functions.
local ITEMS_A_FUNCTION = 1000
local JOIN = [[
local function join(parts)
  local list = {}
  for index = 1, #parts do
    local part = parts[index]()
    for position = 1, #part do
      list[#list + 1] = part[position]
    end
  end
  return list
end
]]

local KEYWORDS = {}
local RESERVED = "and break do else elseif end false for function global goto if in local nil not or repeat return then"
for word in (RESERVED .. " true until while"):gmatch("%a+") do
  KEYWORDS[word] = true
end

---@class tileweld.cli.Syntax
---@field string fun(value: string): string
---@field key fun(key: string|number): string
---@field not_finite fun(value: number): string
---@field list string[] Its opening and closing brackets.

---@type tileweld.cli.Syntax
local LUA = {
  string = text.lua,
  list = { "{", "}" },
  key = function(key)
    if type(key) == "number" then
      return ("[%s] = "):format(text.number(key))
    end
    return (key:find("^[A-Za-z_][A-Za-z0-9_]*$") and not KEYWORDS[key] and key or "[" .. text.lua(key) .. "]") .. " = "
  end,
  not_finite = function(value)
    return value ~= value and "0 / 0" or value > 0 and "1 / 0" or "-1 / 0"
  end,
}

---@type tileweld.cli.Syntax
local JSON = {
  string = text.json,
  list = { "[", "]" },
  key = function(key)
    return text.json(type(key) == "number" and text.number(key) or key --[[@as string]]) .. ": "
  end,
  not_finite = function()
    return "null"
  end,
}

---Marks a table as a list, so that JSON gets [] for it when it is empty.
---@generic T: table
---@param items T
---@return T
function serialize.list(items)
  return setmetatable(items, LIST)
end

---@param a string|number
---@param b string|number
---@return boolean
local function comes_first(a, b)
  if type(a) ~= type(b) then
    return type(a) == "number"
  end
  return a < b
end

---@param value any
---@param syntax tileweld.cli.Syntax
---@param depth integer
---@return string
local function inline(value, syntax, depth)
  if type(value) == "number" then
    return value - value == 0 and text.number(value) or syntax.not_finite(value)
  elseif type(value) == "string" then
    return syntax.string(value)
  elseif type(value) ~= "table" then
    return tostring(value)
  elseif depth > MAX_DEPTH then
    error("a property is nested too deeply to bake", 0)
  end
  local keys, parts, is_list = {}, {}, next(value) ~= nil or getmetatable(value) == LIST
  for key in each(value) do
    keys[#keys + 1] = (type(key) == "number" or type(key) == "string") and key or nil
    is_list = is_list and value[#keys] ~= nil
  end
  table.sort(keys, comes_first)
  for index, key in ipairs(keys) do
    parts[index] = (is_list and "" or syntax.key(key)) .. inline(value[key], syntax, depth + 1)
  end
  return (is_list and syntax.list[1] or "{") .. table.concat(parts, ", ") .. (is_list and syntax.list[2] or "}")
end

---@param items any[]
---@param syntax tileweld.cli.Syntax
---@param first integer
---@param last integer
---@return string
local function rows(items, syntax, first, last)
  local lines = {}
  for index = first, last do
    lines[#lines + 1] = inline(items[index], syntax, 1)
  end
  return syntax.list[1] .. "\n    " .. table.concat(lines, ",\n    ") .. "\n  " .. syntax.list[2]
end

---@param items any[]
---@return string
local function in_parts(items)
  local parts = {}
  for first = 1, #items, ITEMS_A_FUNCTION do
    parts[#parts + 1] = "function() return "
      .. rows(items, LUA, first, math.min(first + ITEMS_A_FUNCTION - 1, #items))
      .. " end"
  end
  return "join({" .. table.concat(parts, ", ") .. "})"
end

---@param fields { [1]: string, [2]: any }[]
---@param syntax tileweld.cli.Syntax
---@return string document
---@return boolean needs_join Whether it calls `join`.
local function document(fields, syntax)
  local lines, needs_join = {}, false
  for index, field in ipairs(fields) do
    local value = field[2]
    local length = getmetatable(value) == LIST and #value or 0
    if length > ITEMS_A_FUNCTION and syntax == LUA then
      value, needs_join = in_parts(value), true
    else
      value = length > 0 and rows(value, syntax, 1, length) or inline(value, syntax, 0)
    end
    lines[index] = syntax.key(field[1]) .. value
  end
  return "{\n  " .. table.concat(lines, ",\n  ") .. "\n}\n", needs_join
end

---@param fields { [1]: string, [2]: any }[] Names and values, in the order to write them.
---@return string
function serialize.lua(fields)
  local source, needs_join = document(fields, LUA)
  return (needs_join and JOIN or "") .. "return " .. source
end

---@param fields { [1]: string, [2]: any }[]
---@return string
function serialize.json(fields)
  return (document(fields, JSON))
end

return serialize
