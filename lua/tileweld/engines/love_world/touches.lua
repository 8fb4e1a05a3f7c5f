-- What the game has been told about its fixtures and the terrains of one love.physics World.
--
-- The engine has a contact for each segment, and those come and go with chunk borders and rebuilds. The game hears
-- of touches: one for each of its fixtures, surface and side, which lasts while any contact supports it. The core's
-- tracker says which side that is. It cannot do the counting, as it compares whole steps and the game's callbacks
-- have to run inside one.
local core = require("tileweld.core")
local each = require("tileweld.base.each")

---@class tileweld.love.Entry One of the engine's touching contacts.
---@field a table The fixtures, in the callback's order.
---@field b table
---@field child_a integer
---@field child_b integer
---@field fixture table Whichever of them is the game's.
---@field piece table The other one.
---@field surface tileweld.love.Surface The piece's.
---@field sign number What makes LÖVE's normal point out of the terrain.
---@field contact table Held, so that LÖVE need not make a new one for each callback.
---@field touch? tileweld.love.Touch The one that it supports.
---@field body? table On a one-way platform: the fixture's body, its one-way rule, and the platform's segment.
---@field one_way? tileweld.love.OneWayBody
---@field segment? number[]

---@class tileweld.love.Touch
---@field first tileweld.love.Entry It began with this contact, and its end names the same fixtures.
---@field side integer
---@field nx number The normal at its beginning.
---@field ny number
---@field count integer Of the contacts that support it; 0 after a rebuild, and -1 when it is over.
---@field place? table The cell that it began on.
---@field keep_answering? function Lets the game's fixture answer in the end, if it has been destroyed by then.

---@class tileweld.love.Touches
---@field entries table<table, table<tileweld.love.Entry, integer>> By the game's fixture, each with its serial number.
---@field open table<table, table<tileweld.love.Touch, integer>> The same.
---@field entry_of table<table, tileweld.love.Entry> By contact.
---@field serial integer
---@field surface_of table<table, tileweld.love.Surface>
local Touches = {}
Touches.__index = Touches

local SETS = { __mode = "k" }
function SETS.__index(sets, fixture)
  sets[fixture] = {}
  return sets[fixture]
end

---@return tileweld.love.Touches
function Touches.new(surface_of)
  local entries, open = setmetatable({}, SETS), setmetatable({}, SETS)
  return setmetatable({ entries = entries, open = open, entry_of = {}, serial = 0, surface_of = surface_of }, Touches)
end

---@param contact table A touching one.
---@param sign number What makes its normal point out of the terrain.
---@return integer side, number nx, number ny
function Touches.side(contact, sign)
  local nx, ny = 0, 0
  if contact:getPositions() then -- a sensor's normal is not even initialised
    nx, ny = contact:getNormal()
  end
  return core.touch_side(nx * sign, ny * sign), nx, ny
end

---One of the two fixtures is a terrain's.
---@return tileweld.love.Entry
function Touches:enter(a, b, contact)
  local surface_of = self.surface_of
  local is_first, child_a, child_b = surface_of[a] ~= nil, contact:getChildren()
  -- stylua: ignore
  local entry = {
    a = a, b = b, child_a = child_a, child_b = child_b, contact = contact, surface = surface_of[a] or surface_of[b],
    piece = is_first and a or b, fixture = is_first and b or a, sign = is_first and 1 or -1,
  }
  self.entries[entry.fixture][entry], self.entry_of[contact], self.serial = self.serial, entry, self.serial + 1
  return entry
end

---@return tileweld.love.Entry?
function Touches:find(a, b, contact)
  if self.entry_of[contact] then
    return self.entry_of[contact]
  end
  local child_a, child_b = contact:getChildren() -- LÖVE has made a new Contact if the game released ours
  for entry in each(self.entries[self.surface_of[a] and b or a]) do
    if entry.a == a and entry.b == b and entry.child_a == child_a and entry.child_b == child_b then
      return entry
    end
  end
end

---Lets the entry support a touch.
---@param entry tileweld.love.Entry
---@return tileweld.love.Touch? touch If it is a new one.
function Touches:join(entry, contact)
  local touches, side, nx, ny = self.open[entry.fixture], Touches.side(contact, entry.sign)
  for touch in each(touches) do
    if touch.first.surface == entry.surface and touch.side == side then
      entry.touch, touch.count = touch, touch.count + 1
      return nil
    end
  end
  entry.touch = { first = entry, side = side, nx = nx, ny = ny, count = 1 }
  touches[entry.touch], self.serial = self.serial, self.serial + 1
  return entry.touch
end

---@param entry tileweld.love.Entry
---@return tileweld.love.Touch? touch If the entry was its last support.
function Touches.leave(entry)
  local touch = entry.touch
  if touch then
    entry.touch, touch.count = nil, touch.count - 1
    return touch.count == 0 and touch or nil
  end
end

---Forgets a contact that has ended.
---@param entry tileweld.love.Entry
---@param rebuilt? boolean Whether its piece is being replaced.
---@return tileweld.love.Touch? touch If the entry was its last support.
function Touches:exit(entry, rebuilt)
  if entry.one_way then
    entry.one_way:leave(entry.body, rebuilt)
  end
  self.entries[entry.fixture][entry], self.entry_of[entry.contact] = nil, nil
  return Touches.leave(entry)
end

---@param touch tileweld.love.Touch
function Touches:close(touch)
  touch.count, self.open[touch.first.fixture][touch] = -1, nil
end

---@param kind "entries"|"open"
---@return table[] items Oldest first.
function Touches:all(kind)
  local items, serials = {}, {}
  for _, set in each(self[kind]) do
    for item, serial in each(set) do
      items[#items + 1], serials[item] = item, serial
    end
  end
  table.sort(items, function(a, b)
    return serials[a] < serials[b]
  end)
  return items
end

return Touches
