-- From the tracker's events to the game's handlers.
local Handlers = require("tileweld.base.handlers")
local check = require("tileweld.base.check")
local core = require("tileweld.core")
local each = require("tileweld.base.each")
local handles = require("tileweld.world.handles")
local motion = require("tileweld.world.motion")
local read = require("tileweld.terrain.read")

---@class tileweld.WorldEvents
---@field world tileweld.World
---@field touches tileweld.Touches
---@field natives table<integer, tileweld.NativeTerrain> By their links' ids, for the tracker to find cells in.
---@field handlers table<tileweld.Event, tileweld.Handlers>
---@field stepped_id integer The world's last id at its last step.
---@field failure? [any] The first error of a handler in this step.
---@field private retired integer[] Destroyed shapes and links whose touches have yet to end.
---@field private pending tileweld.QueuedEvent[]
---@field private delivered integer How many of those.
---@field private skipped table<integer, boolean> Touches whose beginning the game never saw.
---@field private by_body? table<tileweld.Body, integer[]> See `index_touches`.
local Events = {}
Events.__index = Events

local NAMES = { "begin", "end", "enter", "leave", "break", "destroy" }

---What a hit or a contact also has on terrain.
---@class tileweld.OnTerrain
---@field terrain? any
---@field layer? string
---@field col? integer
---@field row? integer
---@field tile? integer
---@field flip? string
---@field class? string
---@field object? table
---@field properties? table
---@field friction? number
---@field one_way? boolean

---@class tileweld.Contact: tileweld.OnTerrain
---@field body tileweld.Body On terrain the game's body; with a sensor the visitor; otherwise the dynamic one.
---@field shape? tileweld.Shape Nil where `body` is a tile body, and its cells touch other terrain.
---@field other tileweld.Body
---@field other_shape? tileweld.Shape Nil on terrain.
---@field x number
---@field y number
---@field normal [number, number] From `other` towards `body`.
---@field speed? number At a beginning, how fast the two were closing.
---@field sensor? true In `body:contacts()`, on an overlap with a sensor.

---@alias tileweld.Event "begin"|"end"|"enter"|"leave"|"break"|"destroy"

---@class tileweld.QueuedEvent
---@field name tileweld.Event
---@field contact tileweld.Contact|tileweld.Joint
---@field shape? tileweld.Shape This and the rest are for contacts.
---@field other? tileweld.Shape|tileweld.WorldLink
---@field serial integer|false Of a touch that begins.

---@param world tileweld.World
---@return tileweld.WorldEvents
function Events.new(world)
  local handlers = {}
  for _, name in ipairs(NAMES) do
    handlers[name] = Handlers.new()
  end
  return setmetatable({
    world = world,
    touches = core.touches(world._meter),
    natives = {},
    handlers = handlers,
    stepped_id = 0,
    retired = {},
    pending = {},
    delivered = 0,
    skipped = {},
  }, Events)
end

---@param name any
---@param handler any
---@return fun() remove
function Events:on(name, handler)
  local remove = self.handlers[check.choice(name or false, "event", NAMES)]:add(handler)
  if name ~= "break" and name ~= "destroy" then
    self.world._driver:listen(self.touches, self.natives)
  end
  return remove
end

---Lets go of a destroyed shape or link. One that was there in the last step stays until the next has reported the end
---of its touches.
---@param part tileweld.Shape|tileweld.WorldLink
function Events:retire(part)
  if part._id <= self.stepped_id then
    table.insert(self.retired, part._id)
  else
    self.world._parts[part._id] = nil
  end
end

---Queues an event that is not about a touch.
---@param name tileweld.Event
---@param subject tileweld.Joint
function Events:queue(name, subject)
  table.insert(self.pending, { name = name, contact = subject, serial = false })
end

---@param shape tileweld.Shape
---@param other tileweld.Shape
---@return boolean
local function comes_first(shape, other)
  if shape._form.sensor or other._form.sensor then
    return other._form.sensor
  end
  local body, other_body = shape._body, other._body
  return other_body._type ~= "dynamic" or (body._type == "dynamic" and handles.older(body, other_body))
end

---Whether either side of a touch is a sensor; nil if both are.
---@param shape any A shape, or a tile body's link.
---@param other any A shape or a link.
---@param material? integer
---@return boolean?
local function is_sensed(shape, other, material)
  local terrain = other.terrain
  local other_senses = terrain and read.materials(terrain)[material].role == "sensor"
    or not terrain and other._form.sensor
  local senses = not shape.terrain and shape._form.sensor
  if senses and other_senses then
    return nil
  end
  return senses or other_senses
end

---@param shape any
---@param other any
---@param x number
---@param y number
---@param nx number
---@param ny number
---@param ... any The owner, if either is terrain.
---@return tileweld.Contact
local function contact_of(shape, other, x, y, nx, ny, ...)
  local meter, link = shape._world._meter, other.terrain and other or shape.terrain and shape
  local contact = {
    body = shape._body,
    shape = not shape.terrain and shape or nil,
    other = other._body,
    other_shape = not other.terrain and other or nil,
    x = x * meter,
    y = y * meter,
    normal = { nx + 0.0, ny + 0.0 }, -- never -0
  }
  if link then
    link:describe(contact, (select(6, ...)), ...)
  end
  return contact
end

---A sensor has no normal, and slows nothing, so there it is the whole speed between the two after the step.
---@param contact tileweld.Contact
---@param x number
---@param y number
---@return number
local function passing_speed(contact, x, y)
  local vx, vy = motion.at(contact.body, x, y)
  local other_x, other_y = motion.at(contact.other, x, y)
  return math.sqrt((vx - other_x) ^ 2 + (vy - other_y) ^ 2)
end

---Takes the results of the tracker's `event`.
---@private
---@param began boolean
---@param serial integer
---@param shape_id integer
---@param other_id integer
---@param speed number
---@param x number
---@param y number
---@param nx number
---@param ny number
---@param ... any The owner, on terrain.
function Events:add_touch(began, serial, shape_id, other_id, speed, x, y, nx, ny, ...)
  local shape, other = self.world._parts[shape_id], self.world._parts[other_id]
  if self.skipped[serial] then
    self.skipped[serial] = nil
    return
  elseif not other.terrain and not comes_first(shape, other) then
    shape, other, nx, ny = other, shape, -nx, -ny
  end
  local sensed = is_sensed(shape, other, (select(6, ...)))
  local name = sensed and (began and "enter" or "leave") or began and "begin" or "end"
  if self.handlers[name].count == 0 or sensed == nil then
    return
  end
  local contact, queue = contact_of(shape, other, x, y, nx, ny, ...), self.pending
  if began then
    contact.speed = (sensed and passing_speed(contact, x, y) or math.max(speed, 0)) * self.world._meter
  end
  queue[#queue + 1] = { name = name, contact = contact, shape = shape, other = other, serial = began and serial }
end

---For each body, the places of its touches in the tracker. It is made once after each step, if anyone asks.
---@param world tileweld.World
---@return table<tileweld.Body, integer[]>
local function index_touches(world)
  local index, touches = {}, world._events.touches
  for i = 1, touches:count() do
    local _, _, shape_id, other_id = touches:touch(i)
    local shape, other = world._parts[shape_id], world._parts[other_id]
    if shape and other then
      for _, part in ipairs({ shape, other }) do
        index[part._body] = index[part._body] or {}
        table.insert(index[part._body], i)
      end
    end
  end
  return index
end

---@param body tileweld.Body
---@return tileweld.Contact?
local function present_contact(body, _, _, shape_id, other_id, _, x, y, nx, ny, ...)
  local shape, other = body._world._parts[shape_id], body._world._parts[other_id]
  if not (shape and other and shape._live and other._live) then
    return nil
  elseif not (shape._body._record.enabled and other._body._record.enabled) then
    return nil
  end
  local sensed = is_sensed(shape, other, (select(6, ...)))
  if sensed == nil or shape._body ~= body and shape.terrain and shape._body._type == other._body._type then
    return nil -- two dynamic tile bodies have a touch each
  end
  local contact = shape._body == body and contact_of(shape, other, x, y, nx, ny, ...)
    or contact_of(other, shape, x, y, -nx, -ny, ...)
  contact.sensor = sensed or nil
  return contact
end

---@param body tileweld.Body
---@return tileweld.Contact[]
function Events:contacts_of(body)
  self.world._driver:listen(self.touches, self.natives)
  self.by_body = self.by_body or index_touches(self.world)
  local contacts, places = {}, self.by_body[body]
  for i = 1, places and #places or 0 do
    contacts[#contacts + 1] = present_contact(body, self.touches:touch(places[i]))
  end
  return contacts
end

---Queues the events of the step that has just run.
function Events:collect()
  self.by_body, self.stepped_id = nil, self.world._last_id
  for index = 1, self.touches:finish() do
    self:add_touch(self.touches:event(index))
  end
  while self.retired[1] do
    self.world._parts[table.remove(self.retired)] = nil
  end
end

---Runs the handlers, and keeps the first error. The place in the queue is kept too, in case a handler yields and is
---never resumed.
function Events:deliver()
  while self.pending[self.delivered + 1] do
    self.delivered = self.delivered + 1
    local event = self.pending[self.delivered]
    if event.serial and not (event.shape._live and event.other._live) then
      self.skipped[event.serial] = true
    else
      local ok, message = self.handlers[event.name]:call(event.contact)
      self.failure = self.failure or not ok and { message } or nil
    end
  end
  if self.delivered > 0 then
    self.pending, self.delivered = {}, 0
  end
end

---No handler is called again.
function Events:silence()
  for _, handlers in each(self.handlers) do
    handlers:clear()
  end
  self.natives = {}
end

return Events
