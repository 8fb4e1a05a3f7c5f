-- One layer of one level, drawn from the chunks that meet the screen.
--
-- Nothing tells a section what was edited. A chunk near the screen whose revision has changed reads its cells again,
-- and is repainted if they differ. So the picture is true whoever changed the cells, and however.
local Cells = require("tileweld.view.cells")
local Chunk = require("tileweld.view.chunk")
local key_of = require("tileweld.terrain.decoration").key
local check = require("tileweld.base.check")
local layout = require("tileweld.scene.layout")

local SIDE = Chunk.SIDE
local MOST_CHUNKS = 65536 -- of one layer on the screen at once; full ones would take over a gigabyte

---Says which pictures a chunk has. Cells are the terrain's, and lengths are those of the layer's own map.
---@class tileweld.view.Painter
---@field plane tileweld.map.Plane Where its cells lie.
---@field inputs tileweld.view.Cells[] What a chunk depends on: a square of each, one after the other in `chunk.cells`.
---@field margin integer How many cells those squares reach beyond the chunk.
---@field prepare? fun(self) Sets what is dear to work out, before it is first used.
---@field reach fun(self): number How far a picture can lie outside its cell.
---@field paint fun(self, chunk: tileweld.view.Chunk, col: integer, row: integer) Adds its pictures.

---@class tileweld.view.Section
---@field painter tileweld.view.Painter
---@field part tileweld.map.Part
---@field atlas tileweld.view.Atlas
---@field at tileweld.view.Location
---@field room? integer[] The cells that it keeps within.
---@field box? number[] Around all that it can draw, if that is known.
---@field private chunks table<number, tileweld.view.Chunk>
---@field private revision? number
---@field private range integer[] Its bounds in chunks; empty if it has no cells.
---@field private shown tileweld.view.Chunk[] Those on the screen at the last draw,
---@field private versions integer[] as they were then.
---@field private shown_count integer
---@field private plan any[] Batch, first and count of each draw call.
---@field private plan_length integer
local Section = {}
Section.__index = Section

---@param part tileweld.map.Part
---@param at tileweld.view.Location
---@param atlas tileweld.view.Atlas
---@param painter tileweld.view.Painter
---@param room? integer[]
---@return tileweld.view.Section
function Section.new(part, at, atlas, painter, room)
  local self = { part = part, at = at, atlas = atlas, painter = painter, room = room, shown_count = 0, plan_length = 0 }
  self.chunks, self.range, self.shown, self.versions, self.plan = {}, {}, {}, {}, {}
  return setmetatable(self, Section)
end

local fresh, runs = {}, {}

---@private
---@param chunk tileweld.view.Chunk
---@param col integer Of its first cell.
---@param row integer
function Section:compare(chunk, col, row)
  local inputs, margin, cells = self.painter.inputs, self.painter.margin, chunk.cells
  local side, revision = SIDE + 2 * margin, 0
  for _, input in ipairs(inputs) do
    revision = revision + input:revision_at(col - margin, row - margin, side)
  end
  if revision ~= chunk.revision then
    for index, input in ipairs(inputs) do
      input:read(col - margin, row - margin, side, fresh, (index - 1) * side * side)
    end
    for index = 1, #inputs * side * side do
      if cells[index] ~= fresh[index] then
        cells[index], chunk.expires = fresh[index], -math.huge
      end
    end
  end
  chunk.revision, chunk.compared_at = revision, self.revision
end

---The chunks whose pictures can reach into a box of the view.
---@private
---@return integer first_col
---@return integer first_row
---@return integer last_col
---@return integer last_row
function Section:chunks_in(x1, y1, x2, y2)
  local plane, reach, range = self.painter.plane, self.painter:reach(), self.range
  local before, scale = reach + (plane.stagger and plane.stagger.shift or 0), self.at.scale
  x1, y1 = x1 / scale[1] - plane.x - plane.width - before, y1 / scale[2] - plane.y - plane.height - before
  x2, y2 = x2 / scale[1] - plane.x + reach, y2 / scale[2] - plane.y + reach
  local col, row = layout.in_cells(plane, (x1 + x2) / 2, (y1 + y2) / 2)
  local cols_x, rows_x = layout.in_cells(plane, (x2 - x1) / 2, 0)
  local cols_y, rows_y = layout.in_cells(plane, 0, (y2 - y1) / 2)
  local cols, rows = math.abs(cols_x) + math.abs(cols_y), math.abs(rows_x) + math.abs(rows_y)
  return math.max(math.floor((col - cols + 1) / SIDE), range[1]),
    math.max(math.floor((row - rows + 1) / SIDE), range[2]),
    math.min(math.ceil((col + cols) / SIDE) - 1, range[3]),
    math.min(math.ceil((row + rows) / SIDE) - 1, range[4])
end

---@param a tileweld.view.Run
---@param b tileweld.view.Run
---@return boolean
local function comes_first(a, b)
  if a.line ~= b.line then
    return a.line < b.line
  end
  return a.place < b.place or (a.place == b.place and a.turn < b.turn)
end

---Chunks that keep to themselves take one draw call each, and the others one for each line.
---@private
function Section:make_plan()
  local count, spills, plan, length = 0, false, self.plan, 0
  for index = 1, self.shown_count do
    local chunk = self.shown[index]
    spills = spills or chunk.spills
    for at = 1, chunk.run_count do
      count = count + 1
      runs[count], chunk.runs[at].turn = chunk.runs[at], count
    end
  end
  if spills and self.shown_count > 1 then
    table.sort(runs, comes_first)
  end
  for index = 1, count do
    local run = runs[index]
    if length > 0 and plan[length - 2] == run.batch and plan[length - 1] + plan[length] == run.first then
      plan[length] = plan[length] + run.count
    else
      plan[length + 1], plan[length + 2], plan[length + 3], length = run.batch, run.first, run.count, length + 3
    end
    runs[index] = nil
  end
  self.plan_length = length
end

---@private
function Section:measure()
  local range, room, painter = self.range, self.room, self.painter
  if painter.prepare then
    painter:prepare()
  end
  range[1], range[2], range[3], range[4] = nil, nil, nil, nil
  if room then
    Cells.include(range, room[1], room[2], room[3], room[4])
  else
    for _, input in ipairs(painter.inputs) do
      input:add_bounds(range)
    end
  end
  for index, edge in ipairs(range) do
    range[index] = math.floor((edge + (index < 3 and -painter.margin or painter.margin)) / SIDE)
  end
end

---Brings the chunks that meet a box of the view up to date.
---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@param cache tileweld.view.Cache
---@param time number
---@return boolean any Whether there is something to draw.
function Section:prepare(x1, y1, x2, y2, cache, time)
  local revision = 0
  for _, input in ipairs(self.painter.inputs) do
    revision = revision + input:revision()
  end
  if revision ~= self.revision then
    self:measure()
    self.revision = revision
  end
  if not self.range[1] then
    return false
  end
  local left, top, right, bottom = self:chunks_in(x1, y1, x2, y2)
  if right >= left and (right - left + 1) * (bottom - top + 1) > MOST_CHUNKS then
    local message = "view: layer %s has more than 4096 x 4096 cells on the screen, which is the limit; zoom in"
    check.fail(message, check.show(self.part.path))
  end
  local count, shown, versions, before = 0, self.shown, self.versions, self.shown_count
  self.shown_count = -1 -- if a chunk raises, the next draw makes a new plan
  for row = top, bottom do
    for col = left, right do
      local chunk = cache:get(self.chunks, key_of(col, row))
      if chunk.compared_at ~= revision then
        self:compare(chunk, col * SIDE, row * SIDE)
      end
      if time >= chunk.expires then
        chunk:begin()
        self.painter:paint(chunk, col * SIDE, row * SIDE)
        chunk:finish(self, time)
      end
      local box = chunk.box
      if box[1] < x2 and box[3] > x1 and box[2] < y2 and box[4] > y1 then
        count = count + 1
        if shown[count] ~= chunk or versions[count] ~= chunk.version then
          shown[count], versions[count], before = chunk, chunk.version, -1
        end
      end
    end
  end
  self.shown_count = count
  if count ~= before then
    self:make_plan()
  end
  return count > 0
end

---Draws what was prepared.
---@param x number
---@param y number
---@param angle number
---@param scale number
function Section:draw(x, y, angle, scale)
  local plan = self.plan
  for at = 1, self.plan_length, 3 do
    plan[at]:setDrawRange(plan[at + 1], plan[at + 2])
    love.graphics.draw(plan[at], x, y, angle, scale)
  end
end

return Section
