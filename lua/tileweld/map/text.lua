-- Maps typed as text, one character a cell.
local Grid = require("tileweld.grid")
local cells = require("tileweld.map.cells")
local content = require("tileweld.map.content")
local limits = require("tileweld.map.limits")
local plane = require("tileweld.map.plane")
local problem = require("tileweld.map.problem")

local text = {}

---@type tileweld.map.Palette
local PLAIN = {
  defined = {},
  get = function()
    return {}
  end,
  label = function(tile)
    return "tile " .. tile
  end,
}

---@param line string
---@return string
local function trim_end(line)
  return line:match("^.*[^ \t]") or ""
end

---Any line ending counts, and so does the "\r\r\n" of a file converted twice.
---@param root tileweld.map.Node
---@param source string
---@return string[] lines Without spaces at their ends, or blank ones at the end.
function text.lines(root, source)
  source = source:gsub("\26%s*$", ""):gsub("\r\r?\n", "\n"):gsub("\r", "\n"):gsub("\194\160", " ")
  source = source:sub(1, source:match("^.*%S()") or 0)
  if source == "" then
    root:fail("the file is empty")
  end
  local control = source:find("[\1-\8\11-\31\127]")
  if control then
    problem.raise(
      root.file,
      problem.line_at(source, control),
      "not a map: it holds the control code %d",
      source:byte(control)
    )
  end
  local lines = {}
  for line in (source .. "\n"):gmatch("([^\n]*)\n") do
    if #lines >= limits.map_items then
      root:fail("more than %d lines, which is the limit", limits.map_items)
    end
    lines[#lines + 1] = trim_end(line)
  end
  return lines
end

---@param root tileweld.map.Node
---@param format string
---@param grid tileweld.Grid
---@return tileweld.map.Content
function text.single_layer(root, format, grid)
  local part = { name = "tiles", path = "tiles", groups = {}, type = "tiles", kind = "text", class = "" }
  part.visible, part.properties, part.palette = true, {}, PLAIN
  content.place(root, part, { grid }, plane.orthogonal(1, 1))
  local result = content.new(format)
  result.parts[1] = part
  return result
end

---@param root tileweld.map.Node
---@param source string
---@return tileweld.map.Content
function text.read(root, source)
  -- A variation selector only chooses how the character before it is drawn.
  local lines, width = text.lines(root, (source:gsub("\239\184[\142\143]", ""))), 0
  for number, line in ipairs(lines) do
    if line:find("\t", 1, true) then
      problem.raise(root.file, number, 'a tab has no fixed width: use spaces or ".", or pass format = "csv"')
    elseif line:find("\204[\128-\191]") or line:find("\205[\128-\175]") then
      problem.raise(root.file, number, "an accent is stored apart from its letter: save the file in Unicode form NFC")
    end
    width = math.max(width, select(2, line:gsub("[^\128-\191]", "")))
  end
  cells.reserve(root, 0, 0, width, #lines)
  return text.single_layer(root, "text", Grid.from_text(table.concat(lines, "\n")))
end

return text
