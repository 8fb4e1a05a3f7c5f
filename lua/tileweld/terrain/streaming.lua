-- Which chunks of a static terrain are in the engine: those in the game's boxes, and those around the terrain's own
-- pieces while they move. Bodies that sleep elsewhere are kept asleep, since engines wake a body when what it touches
-- is removed, and it would fall into the rock.
local Family = require("tileweld.terrain.family")
local scene = require("tileweld.scene")

---@class tileweld.Streaming
---@field private link tileweld.SleepLink Or a link that cannot handle bodies, and so has no pieces either.
---@field private native tileweld.NativeTerrain
---@field boxes? number[][] A copy of the game's.
---@field private extra number[][] Around the pieces.
---@field private awake integer How many pieces those were made for.
---@field private moved boolean Whether other chunks are wanted than at the last `apply`.
---@field private parked table<any, boolean> Asleep, and not wholly in the game's boxes.
---@field private fringe any[] Those of them that an edit to a present chunk can wake.
---@field private watched { body: any, x: number, y: number }[] Of those, the ones that slept at the last `apply`.
---@field private updates integer How many more will look at them. The step may come after the first or the second.
local Streaming = {}
Streaming.__index = Streaming

local MOST_BOXES = 1024
local TOUCHING = 0.05 -- metres
-- A piece has ground for this many metres around it, and for as far as it goes in this many seconds.
local AROUND, AHEAD = 2, 0.1

---@param link tileweld.SleepLink
---@param native tileweld.NativeTerrain
---@return tileweld.Streaming
function Streaming.new(link, native)
  local self = { link = link, native = native, extra = {}, awake = 0, moved = false }
  self.parked, self.fringe, self.watched, self.updates = {}, {}, {}, 0
  return setmetatable(self, Streaming)
end

---@param a number[]
---@param b number[]
---@return number[] box Around both. The game's corners may come in any order.
local function box_around(a, b)
  local x1, y1 = math.min(a[1], a[3], b[1], b[3]), math.min(a[2], a[4], b[2], b[4])
  return { x1, y1, math.max(a[1], a[3], b[1], b[3]), math.max(a[2], a[4], b[2], b[4]) }
end

---Gives the native terrain the game's boxes and the pieces'. Those past its limit become one.
---@private
---@param boxes? number[][]
function Streaming:send(boxes)
  if boxes and self.extra[1] and #boxes <= MOST_BOXES then
    boxes = scene.copy(boxes)
    for _, box in ipairs(self.extra) do
      if #boxes < MOST_BOXES then
        boxes[#boxes + 1] = box
      else
        boxes[#boxes] = box_around(boxes[#boxes], box)
      end
    end
  end
  self.native:stream(boxes)
  self.moved = self.moved or self.native:pending()
end

---Makes no garbage, since a game may call it every frame.
---@param boxes? number[][]
function Streaming:set_boxes(boxes)
  self:send(boxes)
  if not boxes then
    self.boxes = nil
    return
  end
  local copy = self.boxes or {}
  for i, given in ipairs(boxes) do
    local box = copy[i] or {}
    copy[i], box[1], box[2], box[3], box[4] = box, given[1], given[2], given[3], given[4]
  end
  for i = #copy, #boxes + 1, -1 do
    copy[i] = nil
  end
  self.boxes = copy
end

---@param mount tileweld.Mount A tile body's.
---@return number[] box All that it can reach before the next update.
local function reach_of(mount)
  local vx, vy = mount.link:velocity()
  local around, x1, y1, x2, y2 = AROUND * mount.link.meter, mount:bounds()
  local wide, tall = around + math.abs(vx) * AHEAD, around + math.abs(vy) * AHEAD
  return { x1 - wide, y1 - tall, x2 + wide, y2 + tall }
end

---Keeps the ground in the engine around each of the terrain's tile bodies that can fall and is awake.
---@param terrain tileweld.Terrain
function Streaming:follow(terrain)
  if not (self.boxes and terrain._family.is_parent) then
    return
  end
  local extra, awake, is_covered = {}, 0, true
  for _, member in ipairs(Family.members(terrain)) do
    if member._mount.moves and self.link:is_asleep(member._mount.link:body()) == false then
      local box, last = reach_of(member._mount), extra[#extra]
      awake, is_covered = awake + 1, is_covered and self.native:coverage(box[1], box[2], box[3], box[4])
      if last and box[1] <= last[3] and box[3] >= last[1] and box[2] <= last[4] and box[4] >= last[2] then
        extra[#extra] = box_around(last, box)
      else
        extra[#extra + 1] = box
      end
    end
  end
  if not is_covered or awake < self.awake then
    self.extra, self.awake = extra, awake
    self:send(self.boxes)
  end
end

---Sorts the sleeping bodies by the game's boxes.
---@private
---@param sleepers any[]
---@return any[] parked
---@return any[] released
function Streaming:survey(sleepers)
  local link, native, was_parked = self.link, self.native, self.parked
  local parked, released, margin = {}, {}, TOUCHING * link.meter
  self.parked, self.fringe = setmetatable({}, { __mode = "k" }), {}
  native:stream(self.boxes)
  for _, body in ipairs(sleepers) do
    local x1, y1, x2, y2 = link:bounds(body)
    if not native:coverage(x1 - margin, y1 - margin, x2 + margin, y2 + margin) then
      parked[#parked + 1], self.parked[body] = body, true
    elseif was_parked[body] then
      released[#released + 1] = body -- its ground may have been dug meanwhile
    end
  end
  self:send(self.boxes)
  for _, body in ipairs(parked) do
    local x1, y1, x2, y2 = link:bounds(body)
    local _, is_near = native:coverage(x1 - margin, y1 - margin, x2 + margin, y2 + margin)
    self.fringe[#self.fringe + 1] = is_near and body or nil
  end
  self.moved = false
  return parked, released
end

---Brings the engine up to date with the terrain.
function Streaming:apply()
  local link = self.link
  if not (self.moved or self.fringe[1]) or not link.sleepers then
    return link:apply()
  end
  local parked, released, sleepers = {}, {}, self.moved and link:sleepers()
  if sleepers then
    parked, released = self:survey(sleepers)
  else
    for _, body in ipairs(self.fringe) do
      parked[#parked + 1] = link:is_asleep(body) and body or nil
    end
  end
  link:apply()
  for _, body in ipairs(parked) do
    link:set_asleep(body, true)
  end
  for _, body in ipairs(released) do
    link:set_asleep(body, false)
  end
  self.watched, self.updates = {}, 2
  for _, body in ipairs(self.fringe) do
    if link:is_asleep(body) then
      local x, y = link:bounds(body)
      self.watched[#self.watched + 1] = { body = body, x = x, y = y }
    end
  end
end

---A new chain beside a sleeper can wake it in the step after `apply`. This takes back that one step's fall.
function Streaming:calm()
  if self.updates == 0 then
    return
  end
  local link = self.link
  self.updates = self.updates - 1
  for _, was in ipairs(self.watched) do
    if link:is_asleep(was.body) == false then
      local x, y = link:bounds(was.body)
      link:move(was.body, was.x - x, was.y - y)
    end
  end
  for _, was in ipairs(self.watched) do
    link:set_asleep(was.body, true)
  end
end

return Streaming
