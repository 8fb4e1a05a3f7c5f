-- Builds the SVG <path> elements that draw outlines and cells, in the map's own coordinates.
local layout = require("tileweld.scene.layout")
local scaled = require("tileweld.scene.points").scaled

---@class tileweld.cli.SvgPath
---@field commands string[] The pieces of its `d` attribute.
---@field box number[] x1, y1, x2, y2 around all that was drawn. The paths of a page share it, which gives its size.
local Path = {}
Path.__index = Path

---@param box number[]
---@return tileweld.cli.SvgPath
function Path.new(box)
  return setmetatable({ commands = {}, box = box }, Path)
end

---@param points number[]
---@param closed? boolean
function Path:line(points, closed)
  local commands, box = self.commands, self.box
  for index = 1, #points, 2 do
    local x, y = points[index], points[index + 1]
    box[1], box[2], box[3], box[4] = math.min(box[1], x), math.min(box[2], y), math.max(box[3], x), math.max(box[4], y)
    commands[#commands + 1] = ("%s%.9g %.9g"):format(index == 1 and "M" or " ", x, y)
  end
  commands[#commands + 1] = closed and "z" or nil
end

---A shape in a path that is filled. An open one goes a segment at a time, so that it encloses nothing.
---@param points number[]
---@param open? boolean
function Path:shape(points, open)
  if not open then
    return self:line(points, true)
  end
  for index = 1, #points - 2, 2 do
    self:line({ points[index], points[index + 1], points[index + 2], points[index + 3] })
  end
end

---@param x number
---@param y number
---@param width number
---@param height number
function Path:rectangle(x, y, width, height)
  self:line({ x, y, x + width, y, x + width, y + height, x, y + height }, true)
end

---Short strokes along a chain, on its solid side.
---@param points number[]
---@param spacing number
---@param length number
function Path:ticks(points, spacing, length)
  for index = 1, #points - 2, 2 do
    local x, y = points[index], points[index + 1]
    local dx, dy = points[index + 2] - x, points[index + 3] - y
    local span = math.sqrt(dx * dx + dy * dy)
    local count = math.floor(span / spacing + 0.5)
    for tick = 1, count do
      local along = (tick - 0.5) / count
      local from_x, from_y = x + dx * along, y + dy * along
      self:line({ from_x, from_y, from_x - dy / span * length, from_y + dx / span * length })
    end
  end
end

---The full cells of a rectangle of a layer.
---@param part table
---@param cells { col: integer, row: integer, width: integer, height: integer }
---@param scale number
function Path:cells(part, cells, scale)
  local sheet, first_col, first_row = part.plane, cells.col + part.cols, cells.row + part.rows
  if not sheet.cell then -- the outline and the lines across it, which takes far less than a square for each
    local x, y = layout.corner(sheet, first_col, first_row)
    local width, height = sheet.width * cells.width, sheet.height * cells.height
    self:rectangle(x * scale, y * scale, width * scale, height * scale)
    for col = 1, cells.width - 1 do
      self:line(scaled({ 0, 0, 0, height }, x + col * sheet.width, y, scale, scale))
    end
    for row = 1, cells.height - 1 do
      self:line(scaled({ 0, 0, width, 0 }, x, y + row * sheet.height, scale, scale))
    end
    return
  end
  for row = first_row, first_row + cells.height - 1 do
    for col = first_col, first_col + cells.width - 1 do
      local x, y = layout.corner(sheet, col, row)
      self:line(scaled(sheet.cell, x, y, scale, scale), true)
    end
  end
end

---XML readers limit the length of one attribute, so a long path becomes several elements.
---@param attributes string
---@param has_holes? boolean Holes are cut out only within one element, so such a path is never split.
---@return string
function Path:to_svg(attributes, has_holes)
  local elements, first = {}, 1
  for index = 1, #self.commands do
    local following = self.commands[index + 1]
    if not following or (not has_holes and index - first > 20000 and following:sub(1, 1) == "M") then
      elements[#elements + 1] = ('<path %s d="%s"/>\n'):format(
        attributes,
        table.concat(self.commands, "", first, index)
      )
      first = index + 1
    end
  end
  return table.concat(elements)
end

return Path
