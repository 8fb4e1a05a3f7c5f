-- Turns a graph of plain tables into a string and back. Neither direction recurses, and both take linear time.
--
--   "tileweld game" | format (1 byte) | words | "\n" | the strings' bytes | checksum (10 digits)
--
-- The words, which spaces separate, describe each table in the order in which it was first mentioned, the root first:
--
--   table  = layout, a value for each of its names, and if it has other keys: n, m, n values, m keys with values
--   layout = its number, and the first time: flags (1: other keys, 2: a reference), a count, that many names
--   value  = T | F | a number | s<length>, a new string | r<number>, an earlier string | t<number>, a table
--
-- A reference is a table that stands for something which is not plain data. capture.lua lists them.
local each = require("tileweld.base.each")

local format = {}

local MAGIC, VERSION, DIGITS = "tileweld game", 1, 10
local MAX_BYTES = 2 ^ 27
local OTHER_KEYS, REFERENCE = 1, 2
local PRIME, FACTOR = 4294967291, 65599 -- Their product is exact in a double.

local byte, integer_type = string.byte, rawget(math, "type")

---@param text string
---@return string digits
local function checksum(text)
  local sum, padded = #text, text .. ("\0"):rep(11)
  for at = 1, #text, 12 do
    local a, b, c, d, e, f, g, h, i, j, k, l = byte(padded, at, at + 11)
    sum = (sum * FACTOR + ((a * 256 + b) * 256 + c) * 256 + d) % PRIME
    sum = (sum * FACTOR + ((e * 256 + f) * 256 + g) * 256 + h) % PRIME
    sum = (sum * FACTOR + ((i * 256 + j) * 256 + k) * 256 + l) % PRIME
  end
  return ("%010.0f"):format(sum)
end

---@param number number
---@return string word Exact, and on Lua 5.3 and later it tells 2 from 2.0.
local function number_word(number)
  if number - number ~= 0 then
    return number > 0 and "inf" or number < 0 and "-inf" or "nan"
  elseif number % 1 == 0 and math.abs(number) < 2 ^ 53 then
    return (integer_type and "%.0f.0" or "%.0f"):format(number)
  end
  local word = ("%.17g"):format(number)
  return word:find(",", 1, true) and word:gsub(",", ".") or word -- Some locales write a comma.
end

---@param item table
---@param length integer
---@return any[] keys Those that are neither strings nor 1 to `length`. The numbers come first, in order.
local function keys_past(item, length)
  local keys = {}
  for key in each(item) do
    keys[#keys + 1] = type(key) == "number" and not (key >= 1 and key <= length and key % 1 == 0) and key or nil
  end
  table.sort(keys)
  for key in each(item) do
    if type(key) ~= "number" and type(key) ~= "string" then
      keys[#keys + 1] = key
    end
  end
  return keys
end

---@param root table
---@param refer fun(value: any): table? The reference for an object or function, or nil for a table that is plain data.
---@return string? saved Nil if it would be too long to read.
function format.encode(root, refer)
  local words, strings, tables, is_reference, count = {}, {}, { root }, {}, 0
  local word_of = { [true] = "T", [false] = "F", [root] = "t1" }

  local function write(value)
    local kind, word = type(value), word_of[value]
    if kind == "number" then
      word = integer_type and integer_type(value) == "integer" and value or number_word(value)
      if value % 1 > 0 then -- Whole numbers are not remembered: as keys, 2 and 2.0 are one.
        word_of[value] = word
      end
    elseif not word and kind == "string" then
      strings[#strings + 1] = value
      word, word_of[value] = "s" .. #value, "r" .. #strings
    elseif not word then
      local index, reference = #tables + 1, refer(value)
      word = "t" .. index
      tables[index], is_reference[index], word_of[value] = reference or value, reference, word
    end
    count = count + 1
    words[count] = word
  end

  -- Tables that list the same names in the same order end at the same node of this tree, and share its sorted list.
  local tree, layouts, layout_count = {}, {}, 0
  local function write_layout(item, node, flags)
    local layout = node[flags]
    if not layout then
      local names = {}
      for key in each(item) do
        names[#names + 1] = type(key) == "string" and key or nil
      end
      table.sort(names)
      local parts = { flags }
      for index, name in ipairs(names) do
        parts[index + 1] = #name .. ":" .. name
      end
      local signature = table.concat(parts, " ")
      layout = layouts[signature] or names
      node[flags], layouts[signature] = layout, layout
    end
    if layout.number then
      count = count + 1
      words[count] = layout.number
    else
      layout_count = layout_count + 1
      layout.number = layout_count
      write(layout_count)
      write(flags)
      write(#layout)
      for _, name in ipairs(layout) do
        write(name)
      end
    end
    return layout
  end

  local function write_other_keys(item, total)
    local length, keys = 0, {}
    while item[length + 1] ~= nil do
      length = length + 1
    end
    if length < total then
      keys = keys_past(item, length)
    end
    write(length)
    write(#keys)
    for index = 1, length do
      write(item[index])
    end
    for _, key in ipairs(keys) do
      write(key)
      write(item[key])
    end
  end

  for index, item in ipairs(tables) do
    local node, other_keys = tree, 0
    for key in each(item) do
      if type(key) == "string" then
        local child = node[key]
        if not child then
          child = {}
          node[key] = child
        end
        node = child
      else
        other_keys = other_keys + 1
      end
    end
    local names =
      write_layout(item, node, (other_keys > 0 and OTHER_KEYS or 0) + (is_reference[index] and REFERENCE or 0))
    for at = 1, #names do
      local value = item[names[at]]
      local word = word_of[value]
      if word then
        count = count + 1
        words[count] = word
      else
        write(value)
      end
    end
    if other_keys > 0 then
      write_other_keys(item, other_keys)
    end
  end
  local text = MAGIC .. string.char(VERSION) .. table.concat(words, " ") .. "\n" .. table.concat(strings)
  return #text + DIGITS <= MAX_BYTES and text .. checksum(text) or nil
end

---Raises if the words make no sense.
---@param words string
---@param bytes string
---@param is_shared table<table, true> Gets the tables that are named more than once.
---@return any[] values One for each word.
---@return table[] tables Still empty.
local function read_words(words, bytes, is_shared)
  local values, strings, tables, count, offset = {}, {}, { {} }, 0, 0
  ---@type table<string, any>
  local value_of = { T = true, inf = math.huge, ["-inf"] = -math.huge, nan = math.huge - math.huge }
  for word in words:gmatch("[^ ]+") do
    local value = value_of[word]
    if not value then
      local mark = word:sub(1, 1)
      if mark == "s" then
        local last = offset + assert(tonumber(word:match("^s(%d+)$")))
        value, offset = bytes:sub(offset + 1, last), last
        strings[#strings + 1] = value
      elseif mark == "t" then
        local number = tonumber(word:sub(2))
        if number == #tables + 1 then
          value = {}
          tables[number] = value
        else
          value = assert(tables[number])
          is_shared[value], value_of[word] = true, value
        end
      elseif word ~= "F" then
        value = mark == "r" and strings[tonumber(word:sub(2))] or tonumber(word) or tonumber((word:gsub("%.", ",")))
        value_of[word] = assert(value)
      end
    end
    count = count + 1
    values[count] = value or false
  end
  assert(offset == #bytes)
  return values, tables
end

---@param words string
---@param bytes string
---@param is_shared table<table, true>
---@return table root
---@return table[] references In the order of the string.
local function parse(words, bytes, is_shared)
  local values, tables = read_words(words, bytes, is_shared)
  local references, layouts, at, total = {}, {}, 0, #values
  local function take(item, count)
    assert(count % 1 == 0 and count >= 0 and at + count <= total)
    for index = 1, count do
      item[index] = values[at + index]
    end
    at = at + count
    return item
  end
  for _, item in ipairs(tables) do
    at = at + 1
    local layout = layouts[values[at]]
    if values[at] == #layouts + 1 then
      at = at + 2
      layout = take({ flags = values[at - 1] }, values[at])
      layouts[#layouts + 1] = layout
    end
    for index = 1, #layout do
      item[layout[index]] = values[at + index]
    end
    at, references[#references + 1] = at + #layout, layout.flags >= REFERENCE and item or nil
    if layout.flags % 2 == OTHER_KEYS then
      local length, others = values[at + 1], values[at + 2]
      at = at + 2
      take(item, length)
      local list = take({}, 2 * others)
      for index = 1, 2 * others, 2 do
        item[list[index]] = list[index + 1]
      end
    end
    assert(at <= total)
  end
  assert(at == total)
  return tables[1], references
end

---@param saved string
---@return table? root
---@return table[]|string references_or_message
---@return table<table, true>? is_shared The tables that are named more than once.
function format.decode(saved)
  local version, text = byte(saved, #MAGIC + 1), saved:sub(1, -DIGITS - 1)
  if saved:sub(1, #MAGIC) ~= MAGIC then
    local hint = saved:find("^tileweld.") and #saved > #MAGIC and "; a saved terrain goes to terrain:restore" or ""
    return nil, "this is not a saved game" .. hint
  elseif #saved > MAX_BYTES or not version or saved:sub(-DIGITS) ~= checksum(text) then
    return nil, "the save is damaged"
  elseif version ~= VERSION then
    return nil, ("the save has format %d, and this version of tileweld reads format %d"):format(version, VERSION)
  end
  local line_end, is_shared = text:find("\n", #MAGIC + 2, true) or 0, {}
  local ok, root, references = pcall(parse, text:sub(#MAGIC + 2, line_end - 1), text:sub(line_end + 1), is_shared)
  if not ok then
    return nil, "the save is damaged"
  end
  return root, references, is_shared
end

return format
