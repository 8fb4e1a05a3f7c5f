-- The pictures of 16 x 16 cells, as sprite batches. A painter adds them in any order, each with a line and a place in
-- that line, and they are drawn in that order.
local each = require("tileweld.base.each")

---Sprites that follow each other in one batch and one line. Where pictures overlap across chunks, the runs of all the
---chunks on the screen are drawn line by line.
---@class tileweld.view.Run
---@field line number
---@field place number Of its first sprite.
---@field batch table A SpriteBatch, or the Mesh of the chunk's triangles.
---@field first integer
---@field count integer
---@field turn? integer Its position among the runs on the screen, which settles ties.

---@class tileweld.view.Chunk
---@field cells number[] What it was painted from.
---@field revision? number Of those cells.
---@field compared_at? number The revision of all its section's cells, when its own was last looked at.
---@field version integer Counts its paintings.
---@field seen integer The last draw that it was near the screen in.
---@field spills boolean Whether its pictures may overlap those of another chunk.
---@field expires number The time at which an animation in it shows another frame.
---@field box number[] Around its pictures.
---@field runs tileweld.view.Run[]
---@field run_count integer
---@field private batches table<table|"mesh", table> By texture.
local Chunk = { SIDE = 16 }
Chunk.__index = Chunk

-- The pictures of the chunk that is being painted, and their order.
local count, lines, places, pictures, xs, ys, alphas, order = 0, {}, {}, {}, {}, {}, {}, {}

local WHITE = { 1, 1, 1, 1 }

---@return tileweld.view.Chunk
function Chunk.new()
  local self = { cells = {}, version = 0, seen = 0, spills = false, expires = 0, runs = {}, run_count = 0 }
  self.box, self.batches = {}, {}
  return setmetatable(self, Chunk)
end

function Chunk:begin()
  count, self.spills = 0, false
end

---@param line number
---@param place number
---@param picture tileweld.Picture
---@param x number Added to its position.
---@param y number
---@param alpha number
function Chunk.add(line, place, picture, x, y, alpha)
  count = count + 1
  lines[count], places[count], pictures[count] = line, place, picture
  xs[count], ys[count], alphas[count] = x, y, alpha
end

---@param a integer
---@param b integer
---@return boolean
local function comes_first(a, b)
  if lines[a] ~= lines[b] then
    return lines[a] < lines[b]
  end
  return places[a] < places[b] or (places[a] == places[b] and a < b)
end

local function sort()
  local is_sorted = true
  for index = 1, math.max(count, #order) do
    order[index] = index <= count and index or nil
    is_sorted = is_sorted and (index >= count or comes_first(index, index + 1))
  end
  if not is_sorted then
    table.sort(order, comes_first)
  end
end

---@param frames { image: tileweld.Image, duration: number }[]
---@param time number
---@return tileweld.Image image
---@return number expires
local function frame_at(frames, time)
  local length = 0
  for _, frame in ipairs(frames) do
    length = length + frame.duration
  end
  time = time + 1e-9 -- so that a frame is on time after steps that add up to a little less
  local ends = time < length and 0 or time - time % length
  for index = 1, #frames - 1 do
    ends = ends + frames[index].duration
    if time < ends then
      return frames[index].image, ends - 1e-9
    end
  end
  return frames[#frames].image, ends + frames[#frames].duration - 1e-9
end

-- How a flip is drawn: a quarter turn or none, after mirroring in x and y.
local TURNS = { [""] = { 0, 1, 1 }, h = { 0, -1, 1 }, v = { 0, 1, -1 }, hv = { 0, -1, -1 } }
TURNS.d, TURNS.hd, TURNS.vd, TURNS.hvd = { 1, 1, -1 }, { 1, 1, 1 }, { 1, -1, -1 }, { 1, -1, 1 }

---@private
---@param index integer Of the picture.
---@param scale number[]
---@return number x Of its centre.
---@return number y
---@return number width
---@return number height
function Chunk:place(index, scale)
  local picture, box = pictures[index], self.box
  local width, height = picture.width * scale[1], picture.height * scale[2]
  local x, y = (picture.x + xs[index]) * scale[1] + width / 2, (picture.y + ys[index]) * scale[2] + height / 2
  local across, down = math.abs(width / 2), math.abs(height / 2)
  if picture.angle ~= 0 then
    across, down = across + down, across + down
  end
  box[1], box[2] = math.min(box[1], x - across), math.min(box[2], y - down)
  box[3], box[4] = math.max(box[3], x + across), math.max(box[4], y + down)
  return x, y, width, height
end

---@private
---@param index integer Of the picture that was put into a batch.
---@param batch table
---@param first integer Where it starts in there.
---@param length integer
function Chunk:add_to_run(index, batch, first, length)
  local run = self.runs[self.run_count]
  if not run or run.batch ~= batch or run.line ~= lines[index] then
    self.run_count = self.run_count + 1
    run = self.runs[self.run_count] or {}
    self.runs[self.run_count] = run
    run.line, run.place, run.batch, run.first, run.count = lines[index], places[index], batch, first, 0
  end
  run.count = run.count + length
end

---@private
---@param index integer
---@param sprite tileweld.view.Sprite
---@param scale number[]
function Chunk:put_sprite(index, sprite, scale)
  local batch = self.batches[sprite.texture] or love.graphics.newSpriteBatch(sprite.texture, count, "static")
  self.batches[sprite.texture] = batch
  local picture, x, y, width, height = pictures[index], self:place(index, scale)
  local color, turn = picture.color or WHITE, TURNS[picture.flip]
  if turn[1] == 1 then
    width, height = height, width
  end
  batch:setColor(color[1], color[2], color[3], color[4] * alphas[index])
  local angle = picture.angle + turn[1] * math.pi / 2
  self:add_to_run(index, batch, batch:add(sprite.quad, x, y, angle, width * turn[2], height * turn[3], 0.5, 0.5), 1)
end

---Gives the chunk a mesh for the pictures that are triangles. They are drawn under the others, in one run.
---@private
---@param scale number[]
function Chunk:put_triangles(scale)
  local vertices, first = {}, nil
  for index = 1, count do
    local corners, color = pictures[index].triangles, pictures[index].color or WHITE
    if corners then
      first = first or index
      self:place(index, scale)
      for at = 1, #corners, 2 do
        local x, y = (corners[at] + xs[index]) * scale[1], (corners[at + 1] + ys[index]) * scale[2]
        vertices[#vertices + 1] = { x, y, 0, 0, color[1], color[2], color[3], color[4] }
      end
    end
  end
  if first then
    self.batches.mesh = love.graphics.newMesh(vertices, "triangles", "static")
    self:add_to_run(first, self.batches.mesh, 1, #vertices)
  end
end

---Makes the batches from the pictures that were added.
---@param section tileweld.view.Section
---@param time number
function Chunk:finish(section, time)
  local box, scale = self.box, section.at.scale
  box[1], box[2], box[3], box[4] = math.huge, math.huge, -math.huge, -math.huge
  self.version, self.run_count, self.expires = self.version + 1, 0, -math.huge -- until nothing can fail any more
  if self.batches.mesh then
    self.batches.mesh:release()
    self.batches.mesh = nil
  end
  for _, batch in each(self.batches) do
    batch:clear()
  end
  sort()
  self:put_triangles(scale)
  local expires = math.huge
  for at = 1, count do
    local index = order[at]
    local image, ends = pictures[index].image, math.huge
    if pictures[index].frames then
      image, ends = frame_at(pictures[index].frames, time)
    end
    local sprite = not pictures[index].triangles and section.atlas:sprite(image, section.part.read)
    if sprite then
      self:put_sprite(index, sprite, scale)
    end
    expires, pictures[index] = math.min(expires, ends), false
  end
  self.expires = expires
end

function Chunk:release()
  for _, batch in each(self.batches) do
    batch:release()
  end
end

return Chunk
