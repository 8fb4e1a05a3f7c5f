-- Names from a map, written so that they stay text in a terminal, in XML, in JSON and in Lua.
local core = require("tileweld.core")

local text = {}

---Controls, line and direction marks, and the two code points that XML forbids.
---@param code integer
---@return boolean
local function is_control(code)
  return code < 0x20
    or (code >= 0x7F and code <= 0x9F)
    or (code >= 0x2028 and code <= 0x202E)
    or (code >= 0x2066 and code <= 0x2069)
    or code == 0xFFFE
    or code == 0xFFFF
end

---Replaces the characters in `special` from that table, and controls and stray bytes through the formats.
---@param value string
---@param special table<string, string>
---@param byte_format string
---@param code_format? string For a whole control character, in place of its bytes.
---@return string
local function escape(value, special, byte_format, code_format)
  local parts, index = {}, 1
  while index <= #value do
    local valid = value:sub(index, index - 1 + core.valid_utf8(value:sub(index, index + 3)))
    local wide = valid:match("^[\194-\244][\128-\191]+")
    local character, code = wide or value:sub(index, index), wide and core.tile(wide) or valid:byte()
    parts[#parts + 1] = special[character]
      or code and not is_control(code) and character
      or code and code_format and code_format:format(code)
      or byte_format:rep(#character):format(character:byte(1, -1))
    index = index + #character
  end
  return table.concat(parts)
end

local QUOTED = { ['"'] = '\\"', ["\\"] = "\\\\", ["\n"] = "\\n", ["\t"] = "\\t" }
local MARKUP = { ["&"] = "&amp;", ["<"] = "&lt;", [">"] = "&gt;", ['"'] = "&quot;", ["'"] = "&apos;" }

---One line that cannot steer a terminal.
---@param value string
---@return string
function text.plain(value)
  return escape(value, {}, "\\x%02X")
end

---For an element's content or a quoted attribute.
---@param value string
---@return string
function text.xml(value)
  return escape(value, MARKUP, "\\x%02X")
end

---A literal with exactly these bytes.
---@param value string
---@return string
function text.lua(value)
  return '"' .. escape(value, QUOTED, "\\%03d") .. '"'
end

---JSON has no way to say a stray byte, so one becomes the Latin-1 character of that number.
---@param value string
---@return string
function text.json(value)
  return '"' .. escape(value, QUOTED, "\\u%04x", "\\u%04x") .. '"'
end

---The columns that valid UTF-8 takes, with East Asian scripts and emoji counted as two.
---@param value string
---@return integer
function text.width(value)
  return select(2, value:gsub("[^\128-\191]", "")) + select(2, value:gsub("[\227-\237\240]", ""))
end

---The shortest of the usual spellings that reads back as this finite number, the same on every Lua.
---@param value number
---@return string
function text.number(value)
  if value == 0 then
    return "0"
  end
  local short = ("%.15g"):format(value)
  return tonumber(short) == value and short or ("%.17g"):format(value)
end

---"1 tile", "2 tiles".
---@param count integer
---@param noun string
---@return string
function text.count(count, noun)
  return ("%d %s%s"):format(count, noun, count == 1 and "" or "s")
end

---"and 2 objects", or nothing for none.
---@param count integer
---@param noun string
---@return string?
function text.also(count, noun)
  return count > 0 and "and " .. text.count(count, noun) or nil
end

return text
