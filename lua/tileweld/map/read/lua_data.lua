-- Reads `return { ... }` as data. Nothing is compiled or run, so a file can neither loop nor reach a function.
local check = require("tileweld.base.check")
local core = require("tileweld.core")
local encoding = require("tileweld.map.read.encoding")
local limits = require("tileweld.map.limits")
local problem = require("tileweld.map.read.problem")

---@class tileweld.map.LuaParser
---@field file string
---@field text string
---@field tables integer
---@field values integer
local Parser = {}
Parser.__index = Parser

-- Tiled writes { id = 5 } for a reference to an object, and { ["id"] = 5 } for a class that has a member of that name.
local CLASS_WITH_ID = { is_class = true }
local SHORTEST_CELLS = 64

local OPEN, CLOSE, DASH, SEMICOLON, BRACKET = ("{}-;["):byte(1, 5)
local ESCAPES = { a = "\a", b = "\b", f = "\f", n = "\n", r = "\r", t = "\t", v = "\v" }
ESCAPES["\\"], ESCAPES['"'], ESCAPES["'"], ESCAPES["\n"] = "\\", '"', "'", "\n"

---@param at integer
---@param message string?
function Parser:fail(at, message)
  problem.raise(self.file, problem.line_at(self.text, at), "%s", at > #self.text and "the file is cut off" or message)
end

---@param at integer
---@param expected string
---@return any never
function Parser:unexpected(at, expected)
  local found = check.show(self.text:sub(at, at + 20):match("^[^\r\n]*"))
  return self:fail(at, ("expected %s, got %s (a Lua map may hold only data, and no code)"):format(expected, found))
end

---@param at integer
---@return string? content nil if no long bracket opens here
---@return integer after
function Parser:long_bracket(at)
  local level, first = self.text:match("^%[(=*)%[\r?\n?()", at)
  if not level then
    return nil, at
  elseif #level > 16 then
    self:unexpected(at, "a shorter bracket")
  end
  local close = self.text:find("]" .. level .. "]", first, true)
  if not close then
    self:fail(#self.text + 1)
  end
  return self.text:sub(first, close - 1), close + #level + 2
end

---Skips spaces and comments.
---@param at integer
---@return integer
function Parser:skip(at)
  local text = self.text
  at = text:match("^%s*()", at)
  while text:find("^%-%-", at) do
    local comment, after = self:long_bracket(at + 2)
    at = text:match(comment and "^%s*()" or "^[^\r\n]*%s*()", after)
  end
  return at
end

---@param at integer
---@param token string
---@return integer after
function Parser:expect(at, token)
  if self.text:sub(at, at + #token - 1) ~= token then
    self:unexpected(at, token)
  end
  return self:skip(at + #token)
end

---@param at integer
---@return string
---@return integer after
function Parser:quoted(at)
  local text, quote, pieces = self.text, self.text:sub(at, at), {}
  local pattern = "^([^\\\n" .. quote .. "]*)(.?)()"
  local plain, stop, after = text:match(pattern, at + 1)
  while stop == "\\" do
    local decimal, hex = text:match("^%d%d?%d?", after), text:match("^x(%x%x)", after)
    local byte, code =
      decimal and tonumber(decimal) or hex and tonumber(hex, 16), text:match("^u{(%x%x?%x?%x?%x?)}", after)
    local character = ESCAPES[text:sub(after, after)]
      or byte and byte < 256 and string.char(byte)
      or code and encoding.character(tonumber(code, 16))
    pieces[#pieces + 1] = plain .. (character or self:unexpected(after, "an escape sequence"))
    plain, stop, after = text:match(pattern, after + (decimal and #decimal or hex and 3 or code and #code + 3 or 1))
  end
  if stop ~= quote then
    self:fail(after - #stop, "a string is not closed")
  end
  return table.concat(pieces) .. plain, after
end

---@param at integer
---@return any key nil for an item of the list
---@return integer after
function Parser:key(at)
  local name, after = self.text:match("^([%a_][%w_]*)()", at)
  if name then
    after = self:skip(after)
    if self.text:sub(after, after) == "=" then
      return name, self:skip(after + 1)
    end
  elseif self.text:find("^%[[^%[=]", at) then
    name, after = self:scalar(self:skip(at + 1))
    if name == nil then
      self:unexpected(at, "a key")
    end
    return name, self:expect(self:expect(self:skip(after), "]"), "=")
  end
  return nil, at
end

---@param at integer
---@return any
---@return integer after
function Parser:scalar(at)
  local text = self.text
  if text:find("^[\"']", at) then
    return self:quoted(at)
  end
  local long, after = self:long_bracket(at)
  if long then
    return long, after
  end
  local word = text:match("^%-?[%d.]+[eE][+-]%d+", at) or text:match("^%-?[%w_.]*", at)
  if word == "true" or word == "false" then
    return word == "true", at + #word
  end
  local number = word:find("^%-?[%d.]") and tonumber(word) or nil
  if not number and word ~= "nil" then
    self:unexpected(at + #word > #text and at + #word or at, "a value")
  end
  return number, at + #word
end

---@param at integer
---@param depth integer
---@return any
---@return integer after
function Parser:value(at, depth)
  if self.text:byte(at) ~= OPEN then
    return self:scalar(at)
  end
  self.tables = self.tables + 1
  if depth >= limits.map_depth or self.tables > limits.map_tables then
    self:fail(at, problem.excess(depth >= limits.map_depth and "depth" or "tables"))
  end
  return self:fields(self:skip(at + 1), depth + 1)
end

---@param at integer
---@param depth integer
---@return table
---@return integer after
function Parser:fields(at, depth)
  local text, result, count = self.text, {}, 0
  while text:byte(at) ~= CLOSE do
    -- Most fields are a plain name and a number or a simple string, and take one match.
    local key, value, after = text:match("^([%a_][%w_]*) = (%-?[%d.]+),%s*()", at)
    value = key and tonumber(value)
    if not value then
      key, value, after = text:match('^([%a_][%w_]*) = "([^\\\n"]*)",%s*()', at)
    end
    if value then
      at = text:byte(after) == DASH and self:skip(after) or after
    else
      local is_bracketed = text:byte(at) == BRACKET
      key, at = self:key(at)
      if key == "data" and text:byte(at) == OPEN then
        -- A layer's cells are left as text, which goes into a grid without becoming Lua values.
        local last, commas = core.skip_cells(text, at + 1)
        if last - at > SHORTEST_CELLS and text:byte(last) == CLOSE then
          value, at, self.values = { ["#cells"] = text:sub(at + 1, last - 1) }, last + 1, self.values + commas
        end
      elseif key == "id" and is_bracketed then
        setmetatable(result, CLASS_WITH_ID)
      end
      if not value then
        value, at = self:value(at, depth)
      end
      at = self:skip(at)
      at = text:byte(at) == CLOSE and at or self:expect(at, text:byte(at) == SEMICOLON and ";" or ",")
    end
    if key == nil then
      count = count + 1
      key, value = count, value or false
    end
    result[key] = value
    self.values = self.values + 1
    if self.values > limits.map_values then
      self:fail(at, problem.excess("values"))
    end
  end
  return result, at + 1
end

---@param file string
---@param text string
---@return table
return function(file, text)
  local parser = setmetatable({ file = file, text = text, tables = 0, values = 0 }, Parser)
  local at = parser:expect(parser:skip(1), "return")
  parser:expect(at, "{")
  local result, after = parser:value(at, 0)
  after = parser:skip(after)
  after = text:sub(after, after) == ";" and parser:skip(after + 1) or after
  if after <= #text then
    parser:unexpected(after, "the end of the file")
  end
  return result
end
