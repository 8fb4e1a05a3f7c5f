-- Paints a tile layer of LDtk. A cell shows the file's own tiles, until a value that its rules look at is edited: then
-- the rules run again.
local Chunk = require("tileweld.view.chunk")
local art = require("tileweld.map.art")
local content = require("tileweld.scene.content")
local flips = require("tileweld.scene.flips")
local index_of = require("tileweld.view.painters.ldtk_index")
local layout = require("tileweld.scene.layout")
local ldtk = require("tileweld.map.art.ldtk")
local ldtk_rules = require("tileweld.view.painters.ldtk_rules")
local shapes = require("tileweld.view.shapes")

local SIDE, unpack = Chunk.SIDE, rawget(table, "unpack") or rawget(_G, "unpack")
local TOP = 2 ^ 60 -- the line of a tile that was set by the game

---@class tileweld.view.LdtkPainter: tileweld.view.Painter
---@field part tileweld.map.Part
---@field cells? tileweld.view.Cells Its own; none for an auto-layer that only follows a piece.
---@field source? tileweld.view.Cells The values that its rules look at.
---@field eraser? tileweld.view.Cells The tiles under which its rules paint nothing.
---@field is_outside boolean Whether its cells are outside their level, as those of a piece are.
---@field overhang? number Of the shapes of an IntGrid that is drawn in its colours.
---@field index tileweld.view.LdtkIndex
local Ldtk = {}
Ldtk.__index = Ldtk

---@param part tileweld.map.Part
---@param plane tileweld.map.Plane
---@param inputs tileweld.view.Inputs
---@return tileweld.view.LdtkPainter
function Ldtk.new(part, plane, inputs)
  local cells, source, eraser = inputs.own, inputs.source, inputs.source and inputs.eraser
  local self = { part = part, plane = plane, cells = cells, source = source, eraser = eraser }
  self.inputs, self.is_outside =
    { source or cells, source and cells ~= source and cells or nil }, inputs.is_outside == true
  self.inputs[#self.inputs + 1] = eraser
  return setmetatable(self, Ldtk)
end

---Making the index of a level waits until it is near the screen.
function Ldtk:prepare()
  self.index = index_of(self.part)
  self.margin, self.overhang = self.index.margin, self.overhang or self.part.paint.colors and shapes.reach(self.plane)
end

function Ldtk:reach()
  return self.overhang or self.index.reach
end

---The part of an upright picture that lies in a box.
---@param picture tileweld.Picture
---@param x1 number From where the picture's position is measured.
---@param y1 number
---@param x2 number
---@param y2 number
---@return tileweld.Picture?
local function cropped(picture, x1, y1, x2, y2)
  local left, right = math.max(x1 - picture.x, 0), math.max(picture.x + picture.width - x2, 0)
  local top, bottom = math.max(y1 - picture.y, 0), math.max(picture.y + picture.height - y2, 0)
  if left + right + top + bottom == 0 then
    return picture
  elseif left + right >= picture.width or top + bottom >= picture.height then
    return nil
  end
  local result, image = content.merge(picture), picture.image and content.merge(picture.image)
  result.x, result.y, result.image = picture.x + left, picture.y + top, image
  result.width, result.height = picture.width - left - right, picture.height - top - bottom
  if image then
    image.x, image.y =
      image.x + (picture.flip:find("h") and right or left), image.y + (picture.flip:find("v") and bottom or top)
    image.width, image.height = result.width, result.height
  end
  return result
end

---The painting of one chunk. Its squares of cells have a margin around the chunk, and its `col` and `row` are counted
---from the level's corner, as the file's are.
---@class tileweld.view.Painting
---@field painter tileweld.view.LdtkPainter
---@field index tileweld.view.LdtkIndex
---@field chunk tileweld.view.Chunk
---@field side integer
---@field col integer Of the first cell in the squares.
---@field row integer
---@field x number Of the level's cell (0, 0).
---@field y number
---@field edited table<integer, true> The cells where the game has replaced the layer's own tiles.
---@field stale table<integer, true> Those where the rules may now give other tiles.
---@field erased table<integer, boolean> Those where they give none.
---@field inside number[] The source's values, with -1 outside the level.
---@field before number[] The same in the file.
---@field plain number[] Its values inside and outside the level.
local Painting = {}
Painting.__index = Painting

---@param at integer
---@return integer col
---@return integer row
---@return boolean is_in_level
function Painting:cell(at)
  local col, row = self.col + (at - 1) % self.side, self.row + math.floor((at - 1) / self.side)
  local index = self.index
  return col, row, not self.painter.is_outside and col >= 0 and row >= 0 and col < index.width and row < index.height
end

---@param line number
---@param place number
---@param picture? tileweld.Picture
---@param x number From the level's cell (0, 0).
---@param y number
---@param alpha number
---@param is_clipped boolean
function Painting:add(line, place, picture, x, y, alpha, is_clipped)
  local clip = self.index.clip
  if picture and is_clipped and not picture.triangles then
    picture = cropped(picture, clip[1] - x, clip[2] - y, clip[3] - x, clip[4] - y)
  end
  if picture then
    Chunk.add(line, place, picture, self.x + x, self.y + y, alpha)
  end
end

---Adds a tile of the file or of a rule, unless the game has replaced the cell that it lies in.
---@param line number
---@param place number
---@param x number
---@param y number
---@param id integer
---@param bits integer LDtk's flips.
---@param alpha number
---@param is_clipped boolean
function Painting:add_tile(line, place, x, y, id, bits, alpha, is_clipped)
  local index, size = self.index, self.painter.plane.width
  local col, row = math.floor(x / size) - self.col, math.floor(y / size) - self.row
  if col < 0 or col >= self.side or not self.edited[row * self.side + col + 1] then
    local key = id * 4 + bits
    index.pictures[key] = index.pictures[key] or ldtk.tile(self.painter.part, id, flips.OF_LDTK[bits])
    self:add(line, place, index.pictures[key], x, y, alpha, is_clipped)
  end
end

local function ignore() end

---The file does not hold LDtk's noise, but it shows the outcome wherever a rule with noise was tried.
---@param window tileweld.view.Window On the file's values.
---@return table<tileweld.map.Rule, boolean>
function Painting:noise_in_file(window)
  local index, painted, outcomes = self.index, {}, {}
  for _, at in ipairs(index:tiles_of(window.col, window.row)) do
    painted[index.list[at + 5]] = true
  end
  ldtk_rules.run(index.rules, self.painter.part.paint, window, function(rule)
    outcomes[rule] = painted[rule.uid] or false
    return outcomes[rule]
  end, ignore)
  return outcomes
end

---Outside its level, a value gets only the art that belongs to it, and none of the backgrounds that rules put anywhere.
---@param at integer
function Painting:run_rules(at)
  local painter, index, size = self.painter, self.index, self.painter.plane.width
  local col, row, is_in_level = self:cell(at)
  local paint = assert(painter.part.paint)
  if is_in_level and self.erased[at] then
    return
  elseif not is_in_level and self.plain[at] == 0 and painter.cells ~= painter.source then
    return
  end
  local window = { values = self.before, side = self.side, at = at, col = col, row = row }
  local outcomes = is_in_level and index.has_noise and self:noise_in_file(window) or {}
  window.values = is_in_level and self.inside or self.plain
  ldtk_rules.run(is_in_level and index.rules or index.rules_of_values, paint, window, function(rule)
    return outcomes[rule]
  end, function(rule, x, y, id, bits)
    local line = assert(index:line(rule.uid, row))
    self:add_tile(line, col, col * size + x, row * size + y, id, bits, rule.alpha, is_in_level)
  end)
end

---@param source tileweld.view.Cells
---@param left integer The terrain's cell that the squares start at.
---@param top integer
function Painting:find_stale(source, left, top)
  local side, radius, cells = self.side, self.index.radius, self.chunk.cells
  source:read_file(left, top, side, self.before, 0)
  for at = 1, side * side do
    local _, _, is_in_level = self:cell(at)
    local value = flips.split(cells[at])
    if value ~= (is_in_level and self.before[at] or 0) then
      local col = (at - 1) % side
      for down = -radius, radius do
        for near = at + down * side - math.min(radius, col), at + down * side + math.min(radius, side - 1 - col) do
          self.stale[near] = self.stale[near] or select(3, self:cell(near)) == is_in_level
        end
      end
    end
    self.plain[at], self.inside[at] = value, is_in_level and value or -1
    self.before[at] = is_in_level and self.before[at] or -1
  end
end

---A terrain holds the topmost tile of a stack that collides, so a cell is unedited if it has any of the file's.
---@param cells tileweld.view.Cells
---@param left integer
---@param top integer
---@param skip integer Where the layer's own square starts in the chunk's cells.
function Painting:find_edited(cells, left, top, skip)
  local file = {}
  cells:read_file(left, top, self.side, file, 0)
  for at = 1, self.side * self.side do
    local cell = self.chunk.cells[skip + at]
    if cell ~= file[at] then
      local col, row = self:cell(at)
      self.edited[at] = not (cells.grids[1] and self.index:is_stacked(col, row, cell)) or nil
    end
  end
end

---@param eraser tileweld.view.Cells
---@param left integer
---@param top integer
function Painting:find_erased(eraser, left, top)
  local file, area = {}, self.side * self.side
  eraser:read_file(left, top, self.side, file, 0)
  for at = 1, area do
    self.erased[at] = self.chunk.cells[(#self.painter.inputs - 1) * area + at] ~= 0
    self.stale[at] = self.stale[at] or self.erased[at] ~= (file[at] ~= 0) or nil
  end
end

function Ldtk:paint(chunk, left, top)
  local index, cells, source, size = self.index, self.cells, self.source, self.plane.width
  local margin, any = index.margin, assert(cells or source)
  local side = SIDE + 2 * margin
  local painting = { painter = self, index = index, chunk = chunk, side = side, edited = {}, stale = {}, erased = {} }
  painting.col, painting.row, painting.inside, painting.before, painting.plain =
    left - margin - any.cols, top - margin - any.rows, {}, {}, {}
  painting.x, painting.y = layout.corner(self.plane, any.cols, any.rows)
  setmetatable(painting, Painting)
  local is_colored, skip = self.part.paint.colors ~= nil, source and source ~= cells and side * side or 0
  if source and not is_colored then
    painting:find_stale(source, left - margin, top - margin)
  end
  if self.eraser then
    painting:find_erased(self.eraser, left - margin, top - margin)
  end
  if cells and cells ~= source then
    painting:find_edited(cells, left - margin, top - margin, skip)
  end
  for count = 0, SIDE * SIDE - 1 do
    local at = (math.floor(count / SIDE) + margin) * side + count % SIDE + margin + 1
    local col, row, is_in_level = painting:cell(at)
    local own = cells and chunk.cells[skip + at] or 0
    if own ~= 0 and (is_colored or painting.edited[at]) then
      local picture = art.in_cell(self.part, own)
      picture = picture and shapes.fill(picture, self.plane, own)
      painting:add(TOP, 0, picture, col * size, row * size, 1, is_in_level)
    end
    if painting.stale[at] then
      painting:run_rules(at)
    elseif is_in_level or (self.is_outside and own ~= 0 and any.grids[1]) then
      for _, first in ipairs(index:tiles_of(col, row)) do
        local x, y, id, bits, alpha, rule = unpack(index.list, first, first + 5)
        painting:add_tile(index:line(rule, row) or first, col, x, y, id, bits, alpha, not self.is_outside)
      end
    end
  end
  chunk.spills = index.reach > 0
end

return Ldtk
