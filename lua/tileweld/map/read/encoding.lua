-- The bytes of a text file, however it was saved, as UTF-8.
local core = require("tileweld.core")
local problem = require("tileweld.map.read.problem")

local encoding = {}

---@param code integer
---@return string
function encoding.character(code)
  local tail, room = "", 0x80 -- how many codes fit in the first byte
  while code >= room do
    tail, code, room = string.char(0x80 + code % 64) .. tail, math.floor(code / 64), math.min(room / 2, 0x20)
  end
  return string.char(tail == "" and code or 0x100 - 2 * room + code) .. tail
end

-- Where Windows-1252 differs from Latin-1: the bytes from 0x80 to 0x9F.
-- stylua: ignore
local WINDOWS = {
  0x20AC, 0x81, 0x201A, 0x192, 0x201E, 0x2026, 0x2020, 0x2021, 0x2C6, 0x2030, 0x160, 0x2039, 0x152, 0x8D, 0x17D, 0x8F,
  0x90, 0x2018, 0x2019, 0x201C, 0x201D, 0x2022, 0x2013, 0x2014, 0x2DC, 0x2122, 0x161, 0x203A, 0x153, 0x9D, 0x17E, 0x178,
}

---A table for gsub, which calls Lua only for the first of each unit.
---@param code_of fun(first: integer, second: integer): integer
---@return table<string, string>
local function characters(code_of)
  local function convert(known, unit)
    known[unit] = encoding.character(code_of(unit:byte(1, 2)))
    return known[unit]
  end
  return setmetatable({}, { __index = convert })
end

---@param file string
---@param bytes string With its byte order mark.
---@return string
local function from_utf16(file, bytes)
  local big_endian = bytes:byte() == 0xFE
  local units = characters(function(first, second)
    return big_endian and first * 256 + second or second * 256 + first
  end)
  local text = bytes:sub(3):gsub("..", units)
  if #bytes % 2 == 1 or text:find("^\237[\160-\175]", -3) then
    problem.raise(file, nil, "the file is cut off in the middle of a character")
  end
  text = text:gsub("\237[\160-\175].\237[\176-\191].", function(surrogates)
    local _, a, b, _, c, d = surrogates:byte(1, 6)
    return encoding.character(0x10000 + ((a % 16 * 64 + b % 64) * 16 + c % 16) * 64 + d % 64)
  end)
  if core.valid_utf8(text) < #text then
    problem.raise(file, nil, "its UTF-16 text is damaged")
  end
  return text
end

---@param file string
---@param bytes string
---@return string text
---@return string? warning
function encoding.to_utf8(file, bytes)
  local is_utf16 = bytes:find("^\255\254") or bytes:find("^\254\255")
  local text = is_utf16 and from_utf16(file, bytes) or bytes:find("^\239\187\191") and bytes:sub(4) or bytes
  local invalid = core.valid_utf8(text) + 1
  if text:find("\0", 1, true) then
    problem.raise(file, nil, "not a map: it holds binary data")
  elseif invalid > #text then
    return text
  elseif text:match("^[\1-\127]*()") < invalid or #text ~= #bytes then
    problem.raise(file, problem.line_at(text, invalid), "its UTF-8 text is damaged or cut off")
  end
  local letters = characters(function(byte)
    return WINDOWS[byte - 0x7F] or byte
  end)
  return (text:gsub("[\128-\255]", letters)), file .. ": not UTF-8, so it was read as Windows-1252"
end

return encoding
