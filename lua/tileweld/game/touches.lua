-- Turns the world's contacts into a level's "touch", "enter" and "leave".
local each = require("tileweld.base.each")

local NO_ONE = {}

---An entity inside a sensor, or a sensor entity in terrain.
---@class tileweld.Overlap
---@field entity tileweld.Entity
---@field region any What "enter" gave.
---@field key string|tileweld.Body
---@field serial integer
---@field is_stale? boolean It comes from a save, and the engine has not found it again yet.

---@class tileweld.LevelTouches
---@field package _level tileweld.GameLevel
---@field package _queue? { name: string, contact: tileweld.Contact }[] Of the step that is running.
---@field package _delivered integer How many of those.
---@field package _overlaps table<tileweld.Entity, table<tileweld.Overlap, true>> Under the entity at each end.
---@field package _begun integer
---@field package _known? table<tileweld.Body, table<any, integer>> The touches in a save, which are not to begin again.
local Touches = {}
Touches.__index = Touches

---@param level tileweld.GameLevel
---@return tileweld.LevelTouches
function Touches.new(level)
  return setmetatable({ _level = level, _overlaps = {}, _delivered = 0, _begun = 0 }, Touches)
end

---@param world tileweld.World
function Touches:listen(world)
  for _, name in ipairs({ "begin", "enter", "leave" }) do
    world:on(name, function(contact)
      if self._queue then
        self._queue[#self._queue + 1] = { name = name, contact = contact }
      end
    end)
  end
end

---Starts to gather the contacts of a step.
function Touches:gather()
  self._queue, self._delivered = {}, 0
end

---Tells a touch from the others of its body, in a way that outlasts the engine's contact.
---@param contact tileweld.Contact
---@param is_sensed boolean
---@return string|tileweld.Body
local function key_of(contact, is_sensed)
  if not contact.terrain then
    return contact.other
  end
  local nx, ny, class = contact.normal[1], contact.normal[2], contact.class
  local side = is_sensed and "in"
    or math.abs(nx) > math.abs(ny) and (nx > 0 and "+x" or "-x")
    or ny > 0 and "+y"
    or "-y"
  local what = contact.object and contact.object.id or is_sensed and class ~= "" and class or contact.tile
  return ("%s %s %s"):format(side, tostring(what), contact.layer)
end

---@param entity tileweld.Entity
---@param region any
---@param key string|tileweld.Body
---@return tileweld.Overlap
function Touches:add_overlap(entity, region, key)
  self._begun = self._begun + 1
  local overlap = { entity = entity, region = region, key = key, serial = self._begun }
  for _, owner in ipairs({ entity, self._level._roster.by_body[key] }) do
    self._overlaps[owner] = self._overlaps[owner] or {}
    self._overlaps[owner][overlap] = true
  end
  return overlap
end

---@param a tileweld.Overlap
---@param b tileweld.Overlap
---@return boolean
local function older(a, b)
  return a.serial < b.serial
end

---@param entity tileweld.Entity
---@return tileweld.Overlap[] overlaps With the entity at either end, oldest first.
function Touches:overlaps(entity)
  local list = {}
  for overlap in each(self._overlaps[entity] or NO_ONE) do
    list[#list + 1] = overlap
  end
  table.sort(list, older)
  return list
end

---@return tileweld.Overlap[] overlaps Oldest first.
function Touches:all_overlaps()
  local list = {}
  for entity, overlaps in each(self._overlaps) do
    for overlap in each(overlaps) do
      list[#list + 1] = overlap.entity == entity and overlap or nil
    end
  end
  table.sort(list, older)
  return list
end

---@param overlap tileweld.Overlap
---@param region any
function Touches:_leave(overlap, region)
  local own = self._overlaps[overlap.entity]
  if own and own[overlap] then
    own[overlap] = nil
    if self._overlaps[overlap.region] then
      self._overlaps[overlap.region][overlap] = nil
    end
    self._level._events:emit("leave", overlap.entity, region)
  end
end

---Ends the overlaps of an entity that has been removed.
---@param entity tileweld.Entity
function Touches:forget(entity)
  if self._overlaps[entity] then
    for _, overlap in ipairs(self:overlaps(entity)) do
      self:_leave(overlap, overlap.region)
    end
    self._overlaps[entity] = nil
  end
end

---@param entity tileweld.Entity
---@param key string|tileweld.Body
---@return tileweld.Overlap? overlap On terrain, where a room or a reload may have renamed the region, the likeliest.
function Touches:_find(entity, key)
  local found
  for _, overlap in ipairs(self:overlaps(entity)) do
    if overlap.entity == entity and overlap.key == key then
      return overlap
    elseif overlap.entity == entity and type(key) == "string" and type(overlap.key) == "string" then
      found = found or overlap
    end
  end
  return found
end

---@param known? table<any, integer>
---@param key any
---@return boolean
local function take(known, key)
  local count = known and known[key] or 0
  if known and count > 0 then
    known[key] = count - 1
  end
  return count > 0
end

---Whether a touch that begins for the engine had begun before the save.
---@param contact tileweld.Contact
---@param is_sensed boolean
---@return boolean
function Touches:_is_known(contact, is_sensed)
  local key, entity = key_of(contact, is_sensed), self._level._roster.by_body[contact.body]
  local by_body, by_other = take(self._known[contact.body], key), take(self._known[contact.other], contact.body)
  for _, overlap in ipairs(self:overlaps(entity)) do
    if is_sensed and overlap.is_stale and overlap.entity == entity and overlap.key == key then
      overlap.is_stale = nil
      return true
    end
  end
  return by_body or by_other
end

---@param name "begin"|"enter"|"leave"
---@param contact tileweld.Contact
function Touches:_deliver(name, contact)
  local by_body, events = self._level._roster.by_body, self._level._events
  local first, second = by_body[contact.body], by_body[contact.other]
  local other = second or (contact.terrain and contact) or contact.other
  if (first and first.removed) or (second and second.removed) then
    return
  elseif name == "leave" then
    local overlap = first and self:_find(first, key_of(contact, true))
    if overlap then
      self:_leave(overlap, other)
    end
    return
  elseif self._known and self:_is_known(contact, name == "enter") then
    return
  end
  if contact.terrain then
    self._level._mistakes:met(contact)
  end
  local normal, speed = contact.normal, contact.speed
  if first and name == "enter" then
    self:add_overlap(first, other, key_of(contact, true))
    events:emit("enter", first, other)
  end
  if first then
    events:emit("touch", first, other, normal, speed)
  end
  if second then
    events:emit("touch", second, first or contact.body, { -normal[1], -normal[2] }, speed)
  end
end

---After the first step that follows a restore, the touches of the save that the engine has not found have ended.
function Touches:_end_stale()
  self._known = nil
  for _, overlap in ipairs(self:all_overlaps()) do
    if overlap.is_stale then
      self:_leave(overlap, overlap.region)
    end
  end
end

---Runs the handlers for what was gathered.
function Touches:deliver()
  local queue = self._queue --[[@as table]]
  for index = 1, #queue do
    self._delivered = index
    self:_deliver(queue[index].name, queue[index].contact)
  end
  self._queue = nil
  if self._known then
    self:_end_stale()
  end
end

---@param bodies tileweld.Body[]
---@return table<tileweld.Body, table<any, integer>> known How many touches of each key the handlers have heard of.
function Touches:known(bodies)
  local known = {}
  for _, body in ipairs(bodies) do
    local counts = self._known and self._known[body]
    if not counts then
      for _, contact in ipairs(body:contacts()) do
        local key = key_of(contact, contact.sensor == true)
        counts = counts or {}
        counts[key] = (counts[key] or 0) + 1
      end
    end
    known[body] = counts
  end
  for index = self._delivered + 1, self._queue and #self._queue or 0 do
    local name, contact = self._queue[index].name, self._queue[index].contact
    if name ~= "leave" then
      take(known[contact.body], key_of(contact, name == "enter"))
      take(known[contact.other], contact.body)
    end
  end
  return known
end

---@param known table<tileweld.Body, table<any, integer>> As `known` gave it.
function Touches:resume(known)
  self._known = known
end

return Touches
