-- The kinds of value that a save is made of. Each is written and read the same on every system and Lua.
local core = require("tileweld.core")

---@class tileweld.saves.Kind
---@field write fun(out: tileweld.saves.Output, value: any)
---@field read fun(input: tileweld.saves.Input): any

---@alias tileweld.saves.Output { [integer]: string, numbers: table<string, integer>, names: integer }
---@alias tileweld.saves.Input { text: string, at: integer, names: string[], repeated: number }

local bytes = { DAMAGED = "the save is damaged: it was cut short or altered" }

-- The bytes that all uses of names may add up to. Each use costs a forger one byte, and its reader the whole length.
local MOST_REPEATED = 2 ^ 30

---@param condition any
local function expect(condition)
  if not condition then
    error(bytes.DAMAGED, 0)
  end
end

---@param input tileweld.saves.Input
---@param length integer
---@return string
local function take(input, length)
  expect(length <= #input.text - input.at + 1)
  input.at = input.at + length
  return input.text:sub(input.at - length, input.at - 1)
end

---Seven bits a byte, lowest first. All bytes but the last have their top bit set.
---@type tileweld.saves.Kind
local COUNT = {
  write = function(out, count)
    while count >= 128 do
      out[#out + 1] = string.char(count % 128 + 128)
      count = math.floor(count / 128)
    end
    out[#out + 1] = string.char(count)
  end,
  read = function(input)
    local count, weight = 0, 1
    repeat
      local byte = input.text:byte(input.at)
      expect(byte and weight < 2 ^ 35)
      count, weight, input.at = count + byte % 128 * weight, weight * 128, input.at + 1
    until byte < 128
    return count
  end,
}
bytes.count = COUNT

---A value that is stored as one of another kind.
---@param kind tileweld.saves.Kind
---@param from fun(stored: any): any Gives nil for one that stands for nothing.
---@param to? fun(value: any): any
---@return tileweld.saves.Kind
function bytes.as(kind, from, to)
  return {
    write = function(out, value)
      kind.write(out, to and to(value) or value)
    end,
    read = function(input)
      local value = from(kind.read(input))
      expect(value ~= nil)
      return value
    end,
  }
end

---0, -1, 1, -2 and so on are stored as the counts 0, 1, 2, 3.
---@param most integer The largest size, of either sign.
---@return tileweld.saves.Kind
function bytes.integer(most)
  return bytes.as(COUNT, function(count)
    return count <= 2 * most and math.floor(count % 2 == 0 and count / 2 or -(count + 1) / 2) or nil
  end, function(integer)
    return integer >= 0 and 2 * integer or -2 * integer - 1
  end)
end

bytes.coordinate = bytes.integer(core.limits.coordinate)

local FLAGS = { [0] = false, true }

bytes.flag = bytes.as(COUNT, function(count)
  return FLAGS[count]
end, function(flag)
  return flag and 1 or 0
end)

---A finite double.
---@type tileweld.saves.Kind
bytes.number = {
  write = function(out, number)
    out[#out + 1] = core.pack_number(number)
  end,
  read = function(input)
    local number = core.unpack_number(take(input, 8))
    expect(number - number == 0)
    return number
  end,
}

---@type tileweld.saves.Kind
bytes.string = {
  write = function(out, text)
    COUNT.write(out, #text)
    out[#out + 1] = text
  end,
  read = function(input)
    return take(input, COUNT.read(input))
  end,
}

---A string that may come again: 0 and the string the first time, and from then on its number.
---@type tileweld.saves.Kind
bytes.name = {
  write = function(out, text)
    COUNT.write(out, out.numbers[text] or 0)
    if not out.numbers[text] then
      bytes.string.write(out, text)
      out.numbers[text], out.names = out.names + 1, out.names + 1
    end
  end,
  read = function(input)
    local names, number = input.names, COUNT.read(input)
    if number == 0 then
      number = #names + 1
      names[number] = bytes.string.read(input)
    end
    expect(names[number])
    input.repeated = input.repeated + #names[number]
    expect(input.repeated <= MOST_REPEATED)
    return names[number]
  end,
}

---Every item takes at least a byte, so a false count soon runs out of them.
---@param item tileweld.saves.Kind
---@param length? integer If given, it has that many items or none.
---@return tileweld.saves.Kind
function bytes.list(item, length)
  return {
    write = function(out, items)
      COUNT.write(out, #items)
      for _, value in ipairs(items) do
        item.write(out, value)
      end
    end,
    read = function(input)
      local items, count = {}, COUNT.read(input)
      expect(count == 0 or count == (length or count))
      for i = 1, count do
        items[i] = item.read(input)
      end
      return items
    end,
  }
end

---@param ... [string|integer, tileweld.saves.Kind] Each field's name and kind, in the order that they are stored.
---@return tileweld.saves.Kind
function bytes.record(...)
  local fields = { ... }
  return {
    write = function(out, record)
      for _, field in ipairs(fields) do
        field[2].write(out, record[field[1]])
      end
    end,
    read = function(input)
      local record = {}
      for _, field in ipairs(fields) do
        record[field[1]] = field[2].read(input)
      end
      return record
    end,
  }
end

---@param kind tileweld.saves.Kind
---@param value any
---@return string
function bytes.write(kind, value)
  local out = { numbers = {}, names = 0 }
  kind.write(out, value)
  return table.concat(out)
end

---Raises `bytes.DAMAGED` unless the text is just one such value.
---@param kind tileweld.saves.Kind
---@param text string
---@return any value
function bytes.read(kind, text)
  local input = { text = text, at = 1, names = {}, repeated = 0 }
  local value = kind.read(input)
  expect(input.at > #text)
  return value
end

return bytes
