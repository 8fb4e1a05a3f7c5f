-- Maps typed as text, one character a cell.
local Grid = require("tileweld.grid")
local cells = require("tileweld.map.read.cells")
local content = require("tileweld.scene.content")
local limits = require("tileweld.map.limits")
local parts = require("tileweld.scene.parts")
local problem = require("tileweld.map.read.problem")

local text = {}

local SAMPLED_LINES = 100

-- Any line ending counts, and so does the "\r\r\n" of a file converted twice. What looks like a space is one, and what
-- cannot be seen takes no cell.
-- stylua: ignore
local REPLACEMENTS = {
  { "\r\r\n", "\n" }, { "\r\n", "\n" }, { "\r", "\n" },
  { "\226\128\168", "\n" }, -- line separator
  { "\194\160", " " }, -- no-break space
  { "\227\128\128", " " }, -- ideographic space
  { "\226\128\139", "" }, -- zero width space
  { "\239\187\191", "" }, -- the byte order mark of a file that was appended
  { "\239\184\142", "" }, { "\239\184\143", "" }, -- these only choose how the character before them is drawn
}

local JOINED = "this emoji is made of several characters: use a single one for a tile"
local APART = "an accent is stored apart from its letter: save the file in Unicode form NFC"

-- Characters that would shift the rest of their line. A plain search for `start` is much faster than the pattern.
local MISLEADING = {
  { start = "\t", rest = "", message = 'a tab has no fixed width: use spaces or ".", or pass format = "csv"' },
  { start = "\204", rest = "[\128-\191]", message = APART },
  { start = "\205", rest = "[\128-\175]", message = APART },
  { start = "\226\128\141", rest = "", message = JOINED },
  { start = "\240\159\143", rest = "[\187-\191]", message = JOINED },
}

---@param root tileweld.map.Node
---@param source string
---@return string[] lines Without spaces at their ends, or blank ones at the end.
function text.lines(root, source)
  for _, pair in ipairs(REPLACEMENTS) do
    source = source:find(pair[1], 1, true) and source:gsub(pair[1], pair[2]) or source
  end
  source = source:match("^.*[^%s\26]") or ""
  if source == "" then
    root:fail("the file is empty")
  end
  local control = source:match("^[ -~\n\t\128-\255]*()")
  if control <= #source then
    local message = "not a map: it holds the control code %d"
    problem.raise(root.file, problem.line_at(source, control), message, source:byte(control))
  end
  local lines, first = {}, 1
  while first <= #source do
    if #lines >= limits.map_items then
      root:fail("more than %d lines, which is the limit", limits.map_items)
    end
    local newline = source:find("\n", first, true) or #source + 1
    lines[#lines + 1], first = source:sub(first, newline - 1):match("^.*[^ \t]") or "", newline + 1
  end
  return lines
end

---@param root tileweld.map.Node
---@param format string
---@param grid tileweld.Grid
---@return tileweld.map.Content
function text.single_layer(root, format, grid)
  local part = parts.plain()
  cells.place(root, part, { grid }, part.plane)
  local result = content.new(format)
  result.parts[1] = part
  return result
end

---Whether every line has the same number of numbers with spaces between them, or a line has a list of numbers.
---@param lines string[]
---@return boolean
local function looks_like_numbers(lines)
  local fields
  for index = 1, math.min(#lines, SAMPLED_LINES) do
    local line = lines[index]:sub(1, 10000)
    if line:find("%d[,;|] *%-?%d+[,;|] *%-?%d") then
      return true
    end
    local count = not line:find("[^%d -]") and select(2, line:gsub("%f[%d]%d+", "")) or 0
    fields = (fields == nil or fields == count) and count
  end
  return fields and fields > 1 and #lines > 1 or false
end

---Whether its first lines are of uneven length and largely words, as a title or the source of another editor's file is.
---@param lines string[]
---@return boolean
local function looks_like_prose(lines)
  local start, letters, count, is_even = table.concat(lines, "\n", 1, math.min(#lines, 5)):sub(1, 1000), 0, 0, true
  for word in start:gmatch("%a%l%l%l+") do
    if word:find("[aeiou]") and not word:find("(.)%1%1") and not word:find("^(..)%1") then
      letters, count = letters + #word, count + 1
    end
  end
  for index = 2, math.min(#lines, SAMPLED_LINES) do
    is_even = is_even and #lines[index] == #lines[1]
  end
  return count >= 2 and not is_even and letters >= select(2, start:gsub("%S", "")) / 5
end

---@param root tileweld.map.Node
---@param source string
---@return tileweld.map.Content
function text.read(root, source)
  local lines, width = text.lines(root, source), 0
  for _, line in ipairs(lines) do
    if #line > width then
      local is_ascii = line:match("^[\1-\127]*()") > #line
      width = math.max(width, is_ascii and #line or #line - select(2, line:gsub("[\128-\191]", "")))
    end
  end
  cells.reserve(root, { col = 0, row = 0, width = width, height = #lines })
  source = table.concat(lines, "\n")
  for _, case in ipairs(MISLEADING) do
    local position = source:find(case.start, 1, true)
    position = position and source:find(case.start .. case.rest, position)
    if position then
      problem.raise(root.file, problem.line_at(source, position), "%s", case.message)
    end
  end
  local is_asked, doubt = root.files.options.format == "text", nil
  if not is_asked and looks_like_numbers(lines) then
    doubt = 'it looks like a grid of numbers, but each character is read as a tile: pass format = "csv" or "text"'
  elseif not is_asked and looks_like_prose(lines) then
    doubt = 'it holds words, but each character is read as a tile: if it is a text map, pass format = "text"'
  elseif source:find("0", 1, true) and source:match("^[%d \n]*()") > #source then
    doubt = 'in a text map "0" is a tile like any other character, and only "." and space are empty'
  end
  root.files:warn(doubt and root.file .. ": " .. doubt)
  return text.single_layer(root, "text", Grid.from_text(source))
end

return text
