-- Paints a layer of tile objects. Each picture is filed under the chunk that holds its centre.
local Cells = require("tileweld.view.cells")
local Chunk = require("tileweld.view.chunk")
local key_of = require("tileweld.terrain.decoration").key
local plane = require("tileweld.scene.plane")

local CELL = 32 -- pixels

---@class tileweld.view.ObjectPainter: tileweld.view.Painter
---@field private pictures tileweld.Picture[]
---@field private filed table<number, integer[]> By the first cell of a chunk.
---@field private radius number Of the largest picture.
local Objects = {}
Objects.__index = Objects

---@param pictures tileweld.Picture[] In the order of drawing.
---@param is_gone fun(object: tileweld.Object): boolean
---@param x number Added to their positions.
---@param y number
---@return tileweld.view.ObjectPainter painter
---@return integer[]? room Around its cells, if it has any.
function Objects.new(pictures, is_gone, x, y)
  local filed, range, radius, span = {}, {}, 0, CELL * Chunk.SIDE
  for index, picture in ipairs(pictures) do
    if not is_gone(picture.object) then
      local col = math.floor((picture.x + picture.width / 2) / span) * Chunk.SIDE
      local row = math.floor((picture.y + picture.height / 2) / span) * Chunk.SIDE
      local key = key_of(col, row)
      filed[key] = filed[key] or {}
      table.insert(filed[key], index)
      Cells.include(range, col, row, Chunk.SIDE, Chunk.SIDE)
      radius = math.max(radius, math.sqrt(picture.width ^ 2 + picture.height ^ 2) / 2)
    end
  end
  local self = { pictures = pictures, filed = filed, radius = radius, inputs = {}, margin = 0 }
  self.plane = plane.moved(plane.orthogonal(CELL, CELL), x, y)
  local room = range[1] and { range[1], range[2], range[3] - range[1] + 1, range[4] - range[2] + 1 }
  return setmetatable(self, Objects), room
end

function Objects:reach()
  return self.radius
end

---Tiled moves a picture that lies halfway between two pixels to the later one, and a graphics card may pick either.
---@param position number
---@return number
local function nudge(position)
  return position % 1 == 0.5 and 1 / 64 or 0
end

function Objects:paint(chunk, col, row)
  chunk.spills = true
  for _, index in ipairs(self.filed[key_of(col, row)] or {}) do
    local picture = self.pictures[index]
    Chunk.add(index, 0, picture, self.plane.x + nudge(picture.x), self.plane.y + nudge(picture.y), 1)
  end
end

return Objects
