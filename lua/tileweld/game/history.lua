-- A function cannot be saved, but it can be made again by repeating the call that made it. So a level notes the
-- origin of each entity, timer, handler and script: which call of the game's own functions made it.
--
--   load -> handler for "touch" -> its call with (player, spikes) -> timer
--
-- Only things point to origins, so a call is forgotten with the last thing that descends from it.
local each = require("tileweld.base.each")
local fields = require("tileweld.game.fields")
local filters = require("tileweld.game.filters")

local MAX_DEPTH = 10000 -- Of calls that each led to the next.
local MAX_POSES = 8
local UNLISTED = fields.of(fields.OF_ENTITY) -- What a restore finds again by other means.
UNLISTED.level, UNLISTED.room, UNLISTED.update = true, true, true

---The nth thing with this label that a call made. False in its place marks what a "restore" handler will make again.
---@class tileweld.ThingOrigin
---@field call? tileweld.Call
---@field serial integer The call's.
---@field label string
---@field nth integer
---@field thing? any
---@field fn? function What the thing runs.
---@field values? table<string, any> The tables and functions in its fields when the call ended, by their paths.

---@class tileweld.Call
---@field serial integer
---@field depth integer
---@field counts table<string, integer> How many things it made, by label.
---@field made? table<string, tileweld.ThingOrigin> Those things by `History.key`, while a save is being restored.
---@field spawned? tileweld.ThingOrigin[] Its entities, until it ends.
---@field key? string Names a part of the load: a marker, or the script. The fields below are for other calls.
---@field marker? tileweld.Marker
---@field entity? tileweld.Entity The first that the marker spawned.
---@field source? tileweld.ThingOrigin Of the thing whose function was called.
---@field values? table Its arguments, and their number as `n`.
---@field time? number
---@field input? tileweld.Input
---@field previous_input? tileweld.Input
---@field poses? { entity: tileweld.Entity, x: number, y: number, facing: integer? }[] Of the entities it could reach.
---@field previous? tileweld.Call For a script: the resume before this one.
---@field idle? integer How many resumes between those two were only counted.
---@field waits? number|string|false What the script waited for next; false if it ended.

---@class tileweld.CallHistory
---@field loads tileweld.Call[] The parts of the load.
---@field origin tileweld.ThingOrigin Holds the values in the level's fields and the game's data after the load.
---@field call? tileweld.Call The running call, once it has made something.
---@field is_restoring? boolean
---@field is_replaying? boolean While calls are repeated, and no event is sent.
---@field pauses_at_save? boolean While the call is repeated in which the save was made.
---@field is_repeated? boolean While the handlers of "restore" run.
---@field borrowed tileweld.ThingOrigin[] Those whose values a restore has put in other places.
---@field package _level tileweld.GameLevel
---@field package _source? tileweld.ThingOrigin|false
---@field package _values? table
---@field package _calls integer
local History = {}
History.__index = History

---The metatable of calls, by which a save knows them.
History.Call = {}

---@param level tileweld.GameLevel
---@return tileweld.CallHistory
function History.new(level)
  return setmetatable({ loads = {}, borrowed = {}, _level = level, _calls = 0 }, History)
end

---@param origin tileweld.ThingOrigin
---@return string key Its name among the things of its call.
function History.key(origin)
  return origin.nth == 1 and origin.label or origin.nth .. " " .. origin.label
end

---@param call table
---@return tileweld.Call
function History:_number(call)
  self._calls = self._calls + 1
  call.serial, call.counts, call.made = self._calls, {}, self.is_restoring and {} or nil
  return setmetatable(call, History.Call)
end

---All that is made from now on comes from this part of the load.
---@param key string
---@param marker? tileweld.Marker
function History:begin_load(key, marker)
  self.call = self:_number({ key = key, marker = marker, depth = 0 })
  self.loads[#self.loads + 1] = self.call
end

---@param call tileweld.Call
local function list_values(call)
  if call.spawned then
    for _, origin in ipairs(call.spawned) do
      origin.values = fields.within(origin.thing, UNLISTED, origin.thing.controller)
    end
    call.spawned = nil
  end
end

function History:end_load()
  local level = self._level
  self.origin = self:note("level", level) --[[@as tileweld.ThingOrigin]]
  self.origin.values = fields.within({ level = fields.of(level, fields.OF_LEVEL), data = level.game.data })
  for _, call in ipairs(self.loads) do
    list_values(call)
  end
  self.call = nil
end

---Starts the record of the running call, if it can be repeated.
---@param previous? tileweld.Call
---@return tileweld.Call?
function History:begin(previous)
  local source, level = self._source, self._level
  local depth = source and math.max(source.call.depth, previous and previous.depth or 0) + 1
  if depth and depth <= MAX_DEPTH then
    self.call = self:_number({
      depth = depth,
      source = source,
      previous = previous,
      values = self._values,
      time = level.time,
      input = level.input,
      previous_input = level._previous_input,
    })
  end
  return self.call
end

---Notes a thing that the running call has made.
---@param label string
---@param thing any
---@param fn? function
---@return tileweld.ThingOrigin|false|nil origin Nil if the call cannot be repeated.
function History:note(label, thing, fn)
  local source = self._source
  if self.is_repeated then
    return false
  elseif label == "after" and source and source.label == label and source.fn == fn then
    source.thing = thing -- A timer that sets itself again needs no longer history each time.
    return source
  end
  local call = self.call or self:begin()
  if not call then
    return nil
  end
  call.counts[label] = (call.counts[label] or 0) + 1
  local origin = { call = call, serial = call.serial, label = label, nth = call.counts[label], thing = thing, fn = fn }
  if call.made then
    call.made[History.key(origin)] = origin
  end
  if not fn and filters.is_entity(thing) then
    call.spawned, call.entity = call.spawned or {}, call.entity or call.marker and thing
    call.spawned[#call.spawned + 1] = origin
  end
  return origin
end

---Begins a call of one of the game's functions. What runs inside the load counts as part of it.
---@param source? tileweld.ThingOrigin|false Nil if the call cannot be repeated.
---@param values? table
---@return tileweld.ThingOrigin|false|nil outer_source These three go to `leave`.
---@return table? outer_values
---@return tileweld.Call? outer_call
function History:enter(source, values)
  local outer_source, outer_values, outer_call = self._source, self._values, self.call
  if not (outer_call and outer_call.key) then
    self._source, self._values, self.call = source, values, nil
  end
  return outer_source, outer_values, outer_call
end

---Ends the running call and begins another, where neither is inside a third.
---@param source? tileweld.ThingOrigin|false
function History:switch_to(source)
  if self.call then
    self:keep(self.call)
  end
  self._source, self.call = source, nil
end

---@return boolean
function History:is_in_call()
  return self.call ~= nil or self._source ~= nil
end

---Makes the rest of the running call one that cannot be repeated.
function History:give_up()
  self._source = nil
end

---@param outer_source? tileweld.ThingOrigin|false
---@param outer_values? table
---@param outer_call? tileweld.Call
---@return tileweld.Call? call The one that has ended, if it was recorded.
function History:leave(outer_source, outer_values, outer_call)
  local call = self.call ~= outer_call and self.call or nil
  self._source, self._values, self.call = outer_source, outer_values, outer_call
  return call
end

---Keeps a call that has ended. A function that it made may have been told where some entity was, so it notes the
---poses of those that it had at hand: its arguments, its own entity, its maker's, and those in the level's fields.
---@param call tileweld.Call
function History:keep(call)
  local poses, seen = {}, {}
  local function add(value)
    if filters.is_entity(value) and not seen[value] and #poses < MAX_POSES and not value.body:is_destroyed() then
      local x, y = value.body:position()
      seen[value], poses[#poses + 1] = true, { entity = value, x = x, y = y }
      poses[#poses].facing = value.controller and value.controller.facing
    end
  end
  for index = 1, call.values and call.values.n or 0 do
    add(call.values[index])
  end
  add(call.source.thing)
  local maker = call.source.call --[[@as tileweld.Call]]
  add(maker.entity)
  for index = 1, maker.poses and #maker.poses or 0 do
    add(maker.poses[index].entity)
  end
  local named = {}
  for _, value in each(self._level) do
    named[#named + 1] = filters.is_entity(value) and value or nil
  end
  table.sort(named, filters.older)
  for _, entity in ipairs(named) do
    add(entity)
  end
  call.poses = poses
  list_values(call)
end

---Lets the calls behind a removed entity be forgotten. Its origin keeps only its name.
---@param entity tileweld.Entity
function History.let_go(entity)
  local origin = entity._origin
  entity._origin = origin and { serial = origin.serial, label = origin.label, nth = origin.nth }
  entity._update_origin = nil
end

return History
