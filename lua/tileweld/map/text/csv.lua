-- Maps saved as CSV, by Tiled, a spreadsheet or a script.
local Node = require("tileweld.map.read.node")
local cells = require("tileweld.map.read.cells")
local check = require("tileweld.base.check")
local core = require("tileweld.core")
local flips = require("tileweld.scene.flips")
local limits = require("tileweld.map.limits")
local problem = require("tileweld.map.read.problem")
local text = require("tileweld.map.text.characters")

local csv = {}

-- In Tiled's export a flipped tile can be negative. No tileset is this large, so the rest are mistakes.
local MAX_FLIPPED_ID = 16777215

---Whether a file with no telling name is numbers with separators between them. Spaces could also be the gaps of a
---text map, so they count only between numbers of which one is 0 or -1.
---@param source string
---@return boolean
function csv.recognise(source)
  if source:match('^[%d%s,;"-]*()') <= #source then
    return false
  elseif source:find('%d"? ?[,;\t] ?"?%-?%d') then
    return true
  end
  local padded = " " .. source .. " "
  return source:find("%d +%-?%d") ~= nil and (padded:find("%s0%s") or padded:find("%s%-1%s")) ~= nil
end

---A spreadsheet may name the separator on a line of its own.
---@param lines string[]
---@return string separator
---@return integer first The first line with cells.
local function find_separator(lines)
  local named = lines[1]:match('^"?sep=(%p?)"?$')
  if named then
    return named ~= "" and named or "\t", 2
  end
  local sample = table.concat(lines, "\n", 1, math.min(#lines, 1000)):sub(1, 100000):gsub('"[^"\n]*"', "")
  local between = sample:match("%d *([;\t]) *%-?%d") -- beside these, a comma is a decimal one
  if between and not sample:find(",%s") then
    return between, 1
  end
  local best, most = sample:find("%d +%-?%d") and " " or ",", 0
  for _, separator in ipairs({ ",", ";", "\t" }) do
    local count = select(2, sample:gsub(separator, ""))
    if count > most then
      best, most = separator, count
    end
  end
  return most == 0 and sample:find("|", 1, true) and "|" or best, 1
end

---@param line string
---@param separator string
---@return fun(): string? fields A separator inside quotes comes out as "\1", which no map holds.
local function each_field(line, separator)
  if separator == " " then
    return line:gmatch("%S+")
  end
  local stop = separator:gsub("%p", "%%%0")
  line = (separator .. line .. separator):gsub(
    "(" .. stop .. ')( *"[^"]*" *)%f[' .. stop .. "]",
    function(before, quoted)
      return before .. quoted:gsub(stop, "\1")
    end
  )
  return line:sub(2):gmatch("([^" .. stop .. "]*)" .. stop)
end

---@param padded string
---@return string
local function trim(padded)
  return padded:match("^.*%S", padded:match("^%s*()")) or ""
end

---Scripts write 1.0 or 1.00e+00, and some keyboards type wide digits or a true minus sign.
---@param field string
---@return integer|string|false|nil value A number, a character, false if empty, or nil if it is none of them.
local function parse(field)
  field = trim(field) == '""""' and '"' or trim(trim(field):match('^"(.*)"$') or field)
  local digits = field:gsub("^\226\136\146", "-"):gsub(",", "."):gsub("\239\188([\141\144-\153])", function(last)
    return string.char(last:byte() - 96)
  end)
  local might_be_thousands = digits:find("^%-?[1-9]%d?%d?%.%d%d%d$")
  local number = not might_be_thousands and Node.to_number(digits)
  if number and number % 1 == 0 then
    local is_flipped = number < -1 and number >= cells.LEAST_SIGNED and number % (cells.MAX_TILE + 1) <= MAX_FLIPPED_ID
    return (is_flipped or (number >= -1 and number <= cells.MAX_CELL)) and math.floor(number) or nil
  end
  return field ~= "" and field ~= "." and (field:match("^[^\128-\191][\128-\191]*$") or nil)
end

---@param root tileweld.map.Node
---@param source string
---@return table rows Lists of values, with `width`, `height`, the first `blank` line, whether a number is `negative`,
---and `header` if the first row has only letters and the others have none.
local function read_rows(root, source)
  local lines = text.lines(root, source)
  local separator, first = find_separator(lines)
  local widest = limits.map_cells / math.max(#lines, cells.THINNEST)
  local rows, known, count = { width = 0, height = 0, header = true }, {}, 0
  for number = first, #lines do
    local row = {}
    rows[#rows + 1], rows.blank = row, rows.blank or (lines[number] == "" and number or nil)
    for field in each_field(lines[number], separator) do
      if known[field] == nil then
        local typed = field:gsub("\1", { ["\1"] = separator })
        local value = parse(typed)
        if value == nil then
          local message = "column %d: expected a tile's number or one character, got %s (a map has no title or header)"
          problem.raise(root.file, number, message, #row + 1, check.show(typed))
        end
        known[field], rows.negative = value, rows.negative or (type(value) == "number" and value < 0)
      end
      if known[field] then
        rows.width, rows.height = math.max(rows.width, #row + 1), #rows
        local is_letter = type(known[field]) == "string" and known[field]:find("^%a") ~= nil
        rows.header = rows.header and is_letter == (#rows == 1)
      end
      row[#row + 1], count = known[field], count + 1
      if count > limits.map_values or rows.width > widest then
        problem.raise(root.file, number, "%s", problem.excess(rows.width > widest and "cells" or "values"))
      end
    end
  end
  return rows
end

---@param root tileweld.map.Node
---@param source string
---@param empty? integer The number that marks an empty cell.
---@return tileweld.map.Content
function csv.read(root, source, empty)
  local rows = read_rows(root, source)
  if rows.negative and empty == 0 then
    root:fail("it has negative numbers, as Tiled's export does, but the option `empty` is 0")
  elseif rows.header and rows.height > 1 and rows[1][2] and rows[1][1] ~= rows[1][2] then
    problem.raise(root.file, 1, "this line of letters looks like a header, and a map has none")
  elseif rows.blank then
    root.files:warn(("%s:%d: a blank line is taken as a row of empty cells"):format(root.file, rows.blank))
  end
  local grid = cells.blank(cells.reserve(root, { col = 0, row = 0, width = rows.width, height = rows.height }))
  local shift = (rows.negative or empty == -1) and 1 or 0
  for row, values in ipairs(rows) do
    for col, value in ipairs(values) do
      if value then
        local cell = type(value) == "number" and (value + shift) % (cells.MAX_CELL + 1) or core.tile(value)
        grid:set(col - 1, row - 1, flips.split(cell))
      end
    end
  end
  return text.single_layer(root, "csv", grid)
end

return csv
