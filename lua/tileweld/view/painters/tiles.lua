-- Paints a layer that has one picture for each cell: Tiled's, and those of text, CSV and grids.
local Chunk = require("tileweld.view.chunk")
local Wang = require("tileweld.view.painters.wang")
local art = require("tileweld.map.art")
local layout = require("tileweld.scene.layout")
local shapes = require("tileweld.view.shapes")
local tiled = require("tileweld.map.art.tiled")

local SIDE = Chunk.SIDE

---@class tileweld.view.TilePainter: tileweld.view.Painter
---@field part tileweld.map.Part
---@field measure tileweld.map.Measure
---@field legend? tileweld.view.Legend For a layer whose file has no art.
---@field private wang? tileweld.view.Wang
---@field private overhang? number Of the shapes of a layer with a legend.
---@field private order fun(col: integer, row: integer): integer, integer
---@field private known table<number, tileweld.Picture|false> By cell.
local Tiles = {}
Tiles.__index = Tiles

---@param part tileweld.map.Part
---@param plane tileweld.map.Plane
---@param cells tileweld.view.Cells
---@param measure tileweld.map.Measure
---@param legend tileweld.view.Legend
---@return tileweld.view.TilePainter
function Tiles.new(part, plane, cells, measure, legend)
  local self = { part = part, plane = plane, inputs = { cells }, margin = 0, measure = measure, known = {} }
  self.order = tiled.order(part, plane)
  if part.kind == "text" then
    self.legend, self.margin, self.overhang = legend, legend.looks_around and 1 or 0, shapes.reach(plane)
  else
    self.wang = Wang.new(part, plane)
    self.margin = self.wang and self.wang.margin or 0
  end
  return setmetatable(self, Tiles)
end

function Tiles:reach()
  return self.overhang or tiled.reach(self.part)
end

---Whether a picture can overlap one that a chunk further up or left draws after it.
---@param picture tileweld.Picture
---@param plane tileweld.map.Plane
---@return boolean
local function spills(picture, plane)
  local is_narrow = picture.angle == 0 and picture.x >= 0 and picture.x + picture.width <= plane.width
  if plane.cell then
    return not (is_narrow and tiled.is_isometric(plane))
  end
  return not (is_narrow and picture.y >= 0 and picture.y + picture.height <= plane.height)
end

local file = {}

---@private
---@return boolean is_edited Whether a square differs from the file, whose cells it leaves in `file`.
function Tiles:compare(list, col, row, side)
  self.inputs[1]:read_file(col, row, side, file, 0)
  for at = 1, side * side do
    if list[at] ~= file[at] then
      return true
    end
  end
  return false
end

function Tiles:paint(chunk, left, top)
  local list, margin, known = chunk.cells, self.margin, self.known
  local side = SIDE + 2 * margin
  local wang = self.wang and self:compare(list, left - margin, top - margin, side) and self.wang
  for row = top, top + SIDE - 1 do
    for col = left, left + SIDE - 1 do
      local at = (row - top + margin) * side + col - left + margin + 1
      local cell, picture = list[at], nil
      if cell ~= 0 and self.legend then
        picture = self.legend:picture(list, at, side, col, row)
        picture = picture and shapes.fill(picture, self.plane, cell)
      elseif cell ~= 0 then
        cell = wang and wang:choose(list, file, at, side, col, row) or cell
        known[cell] = known[cell] or art.in_cell(self.part, cell, self.measure) or false
        picture = known[cell]
      end
      if picture then
        local line, place = self.order(col, row)
        local x, y = layout.corner(self.plane, col, row)
        Chunk.add(line, place, picture, x, y, 1)
        chunk.spills = chunk.spills or spills(picture, self.plane)
      end
    end
  end
end

return Tiles
