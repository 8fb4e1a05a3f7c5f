-- Paints a layer that has one picture for each cell: Tiled's, and those of text, CSV and grids.
local Chunk = require("tileweld.view.chunk")
local art = require("tileweld.map.art")
local layout = require("tileweld.scene.layout")
local tiled = require("tileweld.map.art.tiled")

local SIDE = Chunk.SIDE

---@class tileweld.view.TilePainter: tileweld.view.Painter
---@field part tileweld.map.Part
---@field measure tileweld.map.Measure
---@field legend? tileweld.view.Legend For a layer whose file has no art.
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
    self.legend, self.margin = legend, legend.looks_around and 1 or 0
  end
  return setmetatable(self, Tiles)
end

function Tiles:reach()
  return self.legend and 0 or tiled.reach(self.part)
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

function Tiles:paint(chunk, left, top)
  local list, margin, known = chunk.cells, self.margin, self.known
  local side = SIDE + 2 * margin
  for row = top, top + SIDE - 1 do
    for col = left, left + SIDE - 1 do
      local at = (row - top + margin) * side + col - left + margin + 1
      local cell, picture = list[at], nil
      if cell ~= 0 and self.legend then
        picture = self.legend:picture(list, at, side, col, row)
      elseif cell ~= 0 then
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
