-- Brings back the timers, handlers and scripts of a save, by repeating the calls that made them (see history.lua).
-- A repeated call sends no events, and all that it does to the level is overwritten afterwards.
local check = require("tileweld.base.check")
local each = require("tileweld.base.each")
local pair = require("tileweld.game.saves.pairing")

local unpack = rawget(table, "unpack") or rawget(_G, "unpack")

local NONE = { n = 0 } ---@type table
local MOST_TRIES = 600 -- An update or a repeating timer may count down before it makes anything.
local MOST_CALLS, CALLS_A_BYTE = 1e6, 50 -- What a forged save can cost.
local MOST_VALUES = 250

-- A loop of up to eight waits is in the same place after any multiple of this many.
local WHOLE_LOOPS = 840

---@class tileweld.Replay
---@field is_changed boolean Whether the level's markers are not those of the save.
---@field loads table<tileweld.Call|false, integer> For each part of the fresh load, its number in the save.
---@field waiting table[] The saved calls that have not been repeated yet, oldest first.
---@field package _level tileweld.GameLevel
---@field package _save table
---@field package _values tileweld.Values
---@field package _calls table<integer, tileweld.Call|false> By their serials in the save; false for one that failed.
---@field package _saved table<integer, table>
---@field package _errors integer How many the guard had before any call was repeated.
---@field package _budget number
---@field package _say fun(format: string, ...: any)
local Replay = {}
Replay.__index = Replay

---A character has no identity but its place, so one may have moved. An object has an id, so only the sole one of its
---kind is taken to have been drawn again.
---@param kinds string[]
---@param are_cells boolean
---@return (string|false)[] groups
local function groups_of(kinds, are_cells)
  local counts, groups = {}, {}
  for _, kind in ipairs(kinds) do
    counts[kind] = (counts[kind] or 0) + 1
  end
  for index, kind in ipairs(kinds) do
    groups[index] = (are_cells or counts[kind] == 1) and kind
  end
  return groups
end

---@param saved { keys: string[], kinds: string[] }
---@param loads tileweld.Call[]
---@param are_cells boolean
local function pair_loads(saved, loads, are_cells)
  local keys, kinds = {}, {}
  for index, call in ipairs(loads) do
    keys[index], kinds[index] = call.key, call.marker and call.marker.kind
  end
  return pair(saved.keys, keys, groups_of(saved.kinds, are_cells), groups_of(kinds, are_cells))
end

---@param level tileweld.GameLevel Freshly loaded.
---@param job tileweld.RestoreJob
---@param values tileweld.Values
---@param say fun(format: string, ...: any)
---@return tileweld.Replay
function Replay.new(level, job, values, say)
  local self = { loads = {}, waiting = {}, _level = level, _save = job.save, _values = values, _say = say }
  self._calls, self._saved, self._budget = {}, {}, math.min(MOST_CALLS, CALLS_A_BYTE * #job.text)
  local loads, saved = level._history.loads, job.save.loads ---@type tileweld.Call[], table
  local partners, is_same = pair_loads(saved, loads, level._has_characters)
  self.is_changed = not is_same
  for serial = 1, #saved.keys do
    local call = loads[partners[serial]] or false
    self._calls[serial], self.loads[call] = call, serial
  end
  for node in each(job.is_reference) do
    if node.type == "call" then
      self.waiting[#self.waiting + 1], self._saved[node.serial] = node, node
    end
  end
  table.sort(self.waiting, function(a, b)
    return a.serial < b.serial
  end)
  return setmetatable(self, Replay)
end

---@param node table With an origin in the save; for a call, that of the thing whose function it was.
---@return tileweld.ThingOrigin? origin The same in this level, if it has been made.
---@return "waiting"|"deleted"|nil why_not Its call may yet be repeated, or its marker is no longer in the map.
function Replay:find(node)
  local serial = node.made_by
  local call = self._calls[serial]
  if call then
    return call.made[node.made_as]
  end
  if self._saved[serial] then
    return nil, call == nil and "waiting" or nil
  end
  return nil, call == false and "deleted" or nil
end

---Whether the fresh load made a thing that the saved level's load did not.
---@param origin? tileweld.ThingOrigin|false
---@return boolean
function Replay:is_new(origin)
  if not (origin and origin.call.key) then
    return false
  end
  local saved = self.loads[origin.call]
  return not saved or origin.nth > (self._save.loads.counts[saved][origin.label] or 0)
end

---@return boolean is_allowed
function Replay:_spend()
  self._budget = self._budget - 1
  return self._budget >= 0
end

---Sets the clock, the input and the entities at hand as the call found them.
---@param node table
---@return table values Its arguments.
function Replay:_set_scene(node)
  local level, values = self._level, self._values
  level:_set_clock(check.number(node.time, "time"), values:whole(node.input), values:whole(node.previous_input))
  for _, pose in
    ipairs(node.poses or NONE --[[@as table[] ]])
  do
    local entity = values:whole(pose.entity)
    if entity and not entity.body:is_destroyed() then
      entity.body:set_position(pose.x, pose.y)
      if entity.controller and pose.facing then
        entity.controller.facing = pose.facing
      end
    end
  end
  level._history.pauses_at_save = node.serial == self._save.made_in
  local arguments = values:whole(node.values) or NONE
  check.integer(arguments.n, "a call's arguments", 0, MOST_VALUES)
  return arguments
end

---Repeats the resumes that were only counted, or stops at one that turns out to do more.
---@param script tileweld.Script
---@param node table Has their number as `idle`.
function Replay:_run_idle(script, node)
  local level, last, count = self._level, script.last, check.number(node.idle, "idle", 0)
  if count > 2 * WHOLE_LOOPS then
    count = WHOLE_LOOPS + count % WHOLE_LOOPS
    self._say("a script has been through too long a loop to repeat; if it counts its rounds, keep the count in a field")
  end
  node.idle, level._history.pauses_at_save = 0, false
  while count > 0 and script.last == last and type(script.waits) == "number" and self:_spend() do
    level:_set_clock(script.waker.due, {}, {})
    level._scripts:wake(script)
    count = count - 1
  end
end

---Whether a script has come to the wait that it had. The seconds may differ, if they are drawn at random.
---@param script tileweld.Script
---@param wanted? number|string|false Nil if it was running.
---@param before? number|string What it has just waited for.
---@return boolean
local function waits_as(script, wanted, before)
  local waits = not script.stopped and script.waits
  return wanted == nil or waits == wanted or (type(waits) == "number" and type(wanted) == "number" and waits ~= before)
end

---@param script tileweld.Script
---@param node table
---@return tileweld.Call|false|nil call False if it has gone another way, and nil if it is where it was.
function Replay:_resume(script, node)
  local last = script.last
  self:_run_idle(script, node)
  local before = script.waits
  if script.last == last and not script.stopped and self:_spend() then
    local arguments = self:_set_scene(node)
    self._level._scripts:wake(script, unpack(arguments, 1, arguments.n))
  end
  local call = script.last ~= last and script.last or { made = {}, counts = {} }
  local makes = next(call.counts) ~= nil
  if waits_as(script, node.waits, before) and (makes or not node.makes) then
    return call
  elseif makes or script.stopped or script.waits ~= before then
    return waits_as(script, node.waits) and script.waits ~= before and call
  end
  return nil
end

---@param source tileweld.ThingOrigin
---@param node table
---@return tileweld.Call? call Nil if it makes nothing.
function Replay:_call(source, node)
  local level, arguments = self._level, self:_set_scene(node)
  if source.label == "update" then
    arguments = { n = 2, source.thing, level.game.step }
  end
  for _ = 1, (source.label == "update" or source.label == "every") and MOST_TRIES or 1 do
    local values = source.label ~= "update" and arguments or nil
    local call = self:_spend() and level:_call(source, values, source.fn, unpack(arguments, 1, arguments.n))
    if call or self._budget < 0 or level._guard:count() > self._errors then
      return call or nil
    end
  end
  return nil
end

---Repeats the calls that are waiting. One that does not do what it did stays waiting: it may depend on something that
---has happened since the load, such as the last coin being taken, and work once the level has been set to the save.
---@return boolean progressed
function Replay:run()
  local level, before, waiting = self._level, #self.waiting, {}
  self._errors = level._guard:count()
  for _, node in ipairs(self.waiting) do
    local source, why_not = self:find(node)
    local previous, call = not node.previous or self._calls[node.previous.serial], nil
    if previous == false or not (source or why_not == "waiting") then
      call = false
    elseif source and previous and source.label == "script" then
      call = self:_resume(source.thing, node)
    elseif source and previous then
      call = self:_call(source, node)
    end
    level._guard:take(self._errors)
    self._calls[node.serial], waiting[#waiting + 1] = call, call == nil and node or nil
  end
  for _, node in ipairs(self._save.pending) do
    local origin = node.what == "script" and node.last ~= false and self:find(node)
    if origin and origin.label == "script" and (not node.last or self._calls[node.last.serial]) then
      local last = origin.thing.last
      self:_run_idle(origin.thing, node)
      node.has_gone_on = node.has_gone_on or origin.thing.last ~= last
      level._guard:take(self._errors)
    end
  end
  self.waiting = waiting
  return #waiting < before
end

---@param node table
---@param origin tileweld.ThingOrigin
---@param kept table<table, true>
---@return table? thing
---@return boolean? is_astray For a script that is not at the wait where it was.
function Replay:_adopt(node, origin, kept)
  local thing, timers = origin.thing, self._level._timers
  if node.what == "timer" and (origin.label == "after" or origin.label == "every") then
    if not thing.fn or kept[thing] then
      thing = timers:set(0, origin.fn --[[@as function]], origin.label == "every")
      thing.origin = origin
    end
    thing.seconds = check.number(node.seconds, "seconds", 0)
    timers:move(thing, check.number(node.due, "due"))
    return thing
  elseif node.what == "script" and origin.label == "script" and not thing.stopped then
    local is_there = not (node.last == false or node.has_gone_on)
      and (not node.last or self._calls[node.last.serial])
      and waits_as(thing, node.waits)
    if type(thing.waits) == "number" then
      timers:move(thing.waker, is_there and node.due and check.number(node.due, "due") or timers.now + thing.waits)
    end
    return thing, not is_there
  end
  return node.what == "handler" and thing.event == node.event and thing.fn and thing or nil
end

---Keeps the timers, handlers and scripts that the save has, and those that the level has gained; ends the others.
function Replay:finish()
  local level, kept = self._level, {}
  for _, node in ipairs(self._save.pending) do
    local origin = self:find(node)
    local thing, is_astray = nil, nil
    if origin then
      thing, is_astray = self:_adopt(node, origin, kept)
    end
    local what = node.what == "handler" and "a handler of " .. check.show(node.event)
      or node.what == "timer" and ("a timer of %s s"):format(check.show(node.seconds))
      or "a script that waited for " .. (node.waits and check.show(node.waits) or "nothing")
    if is_astray then
      self._say("%s did not take the same way again, and goes on from another wait", what)
    elseif not thing and not (node.made_by and not node.call and self.is_changed) then -- Else the update took it out.
      local cause = node.made_by and "the function that made it did not do so again"
        or "none of the level's functions made it"
      self._say('%s has not come back, as %s. Make it in a handler of "restore"', what, cause)
    end
    kept[thing or false] = true
  end
  for _, list in ipairs({ level._scripts:list(), level._events:listeners(), level._timers.list }) do
    for _, thing in ipairs(list) do
      local timer, is_spare = thing.waker or thing, not (kept[thing] or thing.script)
      if is_spare and not self:is_new(thing.origin) then
        thing.cancel()
      elseif is_spare and timer.due then
        level._timers:move(timer, level._timers.now + timer.seconds)
      end
    end
  end
end

return Replay
