-- Lays the panels out on a page, each under its title and legend.
local panels_of = require("tileweld.cli.svg.panels")
local text = require("tileweld.cli.text")

-- In pixels.
local PAGE_WIDTH, PAGE_HEIGHT, MARGIN = 1500, 1900, 20
local MIN_PANEL_WIDTH, MAX_CELL = 440, 36
local LINE, LETTER, SWATCH = 20, 7.4, 26
local MAX_LEGEND = 16

local PAGE = [[
<?xml version="1.0" encoding="UTF-8"?>
<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %d %d"
  font-family="sans-serif" font-size="13" fill="#1b2430" stroke-linejoin="round" stroke-linecap="round">
<title>%s</title>
<rect width="100%%" height="100%%" fill="#fff"/>
<text x="%d" y="32" font-size="20">%s</text>
%s</svg>
]]
local PANEL = [[
<g transform="translate(%d %d)">
%s
<rect y="%d" width="%g" height="%g" fill="none" stroke="#d5d9df"/>
<g transform="translate(0 %d) scale(%.9g) translate(%.9g %.9g)">
]]

---@param label string
---@param width number
---@return string
local function shorten(label, width)
  local shown, room = {}, width / LETTER
  for character in text.plain(label):gmatch("[^\128-\191][\128-\191]*") do
    room = room - text.width(character)
    if room < 0 then
      return table.concat(shown, "", 1, #shown - 3) .. "..."
    end
    shown[#shown + 1] = character
  end
  return table.concat(shown)
end

---@param panel tileweld.cli.Panel
---@param width number
---@return string elements
---@return number height
local function heading(panel, width)
  local title = '<text y="16"><tspan font-size="16" font-weight="bold">%s</tspan><tspan dx="10">%s</tspan></text>'
  local elements, x, y = { title:format(panel.title, panel.note) }, 0, 18 + LINE
  for index = 1, math.min(#panel.legend, MAX_LEGEND + 1) do
    local item = panel.legend[index]
    if index > MAX_LEGEND then
      item = { label = ("and %d more"):format(#panel.legend - MAX_LEGEND), style = 'fill="none"' }
    end
    local label = shorten(item.label, width - SWATCH)
    local span = SWATCH + text.width(label) * LETTER
    if x > 0 and x + span > width then
      x, y = 0, y + LINE
    end
    local swatch = item.line and ('<path d="M%g %gh20" stroke-width="2.5" %s/>'):format(x, y - 4, item.style)
      or ('<rect x="%g" y="%g" width="20" height="12" %s/>'):format(x, y - 10, item.style)
    elements[index + 1] = swatch .. ('<text x="%g" y="%g">%s</text>'):format(x + SWATCH, y, text.xml(label))
    x = x + span + 12
  end
  return table.concat(elements, "\n"), y + 12
end

---@param name string
---@param layers tileweld.cli.Layers
---@param geometry tileweld.cli.Geometry
---@return string
return function(name, layers, geometry)
  local panels, box = panels_of(layers, geometry)
  local border = geometry.cell / 2
  local left, top = box[1] - border, box[2] - border
  local map_width, map_height = box[3] + border - left, box[4] + border - top
  -- Side by side or one above the other, whichever shows the map larger. The zoom is in pixels for each unit.
  local across = math.min((PAGE_WIDTH - 4 * MARGIN) / 3 / map_width, PAGE_HEIGHT / map_height, MAX_CELL / geometry.cell)
  local down = math.min((PAGE_WIDTH - 2 * MARGIN) / map_width, PAGE_HEIGHT / 3 / map_height, MAX_CELL / geometry.cell)
  local side_by_side, zoom = across >= down, math.max(across, down)
  local width, height = math.max(math.ceil(map_width * zoom), MIN_PANEL_WIDTH), math.ceil(map_height * zoom)

  local headings, heights, tallest = {}, {}, 0
  for index, panel in ipairs(panels) do
    headings[index], heights[index] = heading(panel, width)
    tallest = math.max(tallest, heights[index])
  end

  local parts, x, y, right, bottom = {}, MARGIN, MARGIN + 30, 0, 0
  for index, panel in ipairs(panels) do
    local map_top = side_by_side and tallest or heights[index]
    local shown_width, shown_height = map_width * zoom, map_height * zoom
    local opening =
      PANEL:format(x, y, headings[index], map_top, shown_width, shown_height, map_top, zoom, 0 - left, 0 - top)
    parts[index] = opening .. panel.draw(1 / zoom) .. "</g>\n</g>\n"
    right, bottom = x + width + MARGIN, y + map_top + height + MARGIN
    x, y = side_by_side and right or x, side_by_side and y or bottom
  end

  local title = text.xml(shorten(name, (right - 2 * MARGIN) * 13 / 20))
  return PAGE:format(right, bottom, right, bottom, text.xml(name), MARGIN, title, table.concat(parts))
end
