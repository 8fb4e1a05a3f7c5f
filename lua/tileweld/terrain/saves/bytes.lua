-- The few kinds of value that a save is made of, written and read the same on every system and Lua.
local core = require("tileweld.core")

---@class tileweld.saves.Writer
---@field [integer] string
---@field package numbers table<string, integer> Of the shared strings so far.
---@field package shared integer
local Writer = {}
Writer.__index = Writer

---Seven bits a byte, lowest first. All bytes but the last have their top bit set.
---@param count integer
function Writer:count(count)
  while count >= 128 do
    self[#self + 1] = string.char(count % 128 + 128)
    count = math.floor(count / 128)
  end
  self[#self + 1] = string.char(count)
end

---0, -1, 1, -2 and so on are written as the counts 0, 1, 2, 3.
---@param integer integer
function Writer:integer(integer)
  self:count(integer >= 0 and 2 * integer or -2 * integer - 1)
end

---@param number number
function Writer:number(number)
  self[#self + 1] = core.pack_number(number)
end

---@param text string
function Writer:string(text)
  self:count(#text)
  self[#self + 1] = text
end

---A string that may come again: 0 and the string the first time, and from then on its number.
---@param text string
function Writer:name(text)
  self:count(self.numbers[text] or 0)
  if not self.numbers[text] then
    self:string(text)
    self.shared = self.shared + 1
    self.numbers[text] = self.shared
  end
end

---@param flag any
function Writer:flag(flag)
  self:count(flag and 1 or 0)
end

---@generic T
---@param items T[]
---@param write fun(writer: tileweld.saves.Writer, item: T)
function Writer:list(items, write)
  self:count(#items)
  for _, item in ipairs(items) do
    write(self, item)
  end
end

---@class tileweld.saves.Reader
---@field package text string
---@field package at integer
---@field package names string[]
local Reader = {}
Reader.__index = Reader

local MALFORMED = {}

---Stops reading unless the condition holds.
---@param condition any
function Reader.expect(_, condition)
  if not condition then
    error(MALFORMED)
  end
end

---@param most? integer
---@return integer
function Reader:count(most)
  local count, weight = 0, 1
  repeat
    local byte = self.text:byte(self.at)
    self:expect(byte and weight < 2 ^ 35)
    count, weight, self.at = count + byte % 128 * weight, weight * 128, self.at + 1
  until byte < 128
  self:expect(count <= (most or count))
  return count
end

---@param most integer The largest size, of either sign.
---@return integer
function Reader:integer(most)
  local count = self:count(2 * most)
  return math.floor(count % 2 == 0 and count / 2 or -(count + 1) / 2)
end

---@param length integer
---@return string
function Reader:take(length)
  self:expect(length <= #self.text - self.at + 1)
  self.at = self.at + length
  return self.text:sub(self.at - length, self.at - 1)
end

---@return number finite
function Reader:number()
  local number = core.unpack_number(self:take(8))
  self:expect(number - number == 0)
  return number
end

---@return string
function Reader:string()
  return self:take(self:count())
end

---@return string
function Reader:name()
  local names, number = self.names, self:count(#self.names)
  if number == 0 then
    number = #names + 1
    names[number] = self:string()
  end
  return names[number]
end

---@return boolean
function Reader:flag()
  return self:count(1) == 1
end

---@return integer col_or_row
function Reader:coordinate()
  return self:integer(core.limits.coordinate)
end

---Every item takes at least a byte, so a false count soon runs out of them.
---@generic T
---@param read fun(reader: tileweld.saves.Reader): T
---@return T[]
function Reader:list(read)
  local items = {}
  for i = 1, self:count() do
    items[i] = read(self)
  end
  return items
end

local bytes = { Writer = Writer, Reader = Reader, DAMAGED = "the save is damaged: it was cut short or altered" }

---@generic T
---@param write fun(writer: tileweld.saves.Writer, value: T)
---@param value? T
---@return string
function bytes.write(write, value)
  local writer = setmetatable({ numbers = {}, shared = 0 }, Writer)
  write(writer, value)
  return table.concat(writer)
end

---@generic T
---@param read fun(reader: tileweld.saves.Reader): T
---@param text string
---@return T? value Nil unless the text is just one such value.
function bytes.read(read, text)
  local reader = setmetatable({ text = text, at = 1, names = {} }, Reader)
  local ok, value = pcall(read, reader)
  if not ok and value ~= MALFORMED then
    error(value, 0)
  end
  return ok and reader.at > #text and value or nil
end

return bytes
