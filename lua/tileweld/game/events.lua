-- A level's handlers. Each has filters, which are matched against the first values of an event. A handler is filed
-- under the youngest entity among its filters, or else under its event, so an event visits few that do not match.
local check = require("tileweld.base.check")
local each = require("tileweld.base.each")
local filters = require("tileweld.game.filters")

local MAX_DEPTH = 32

---@class tileweld.Listener
---@field serial integer
---@field event string
---@field filters any[]
---@field fn function|false False once cancelled.
---@field cancel fun()
---@field origin? tileweld.ThingOrigin|false
---@field script? tileweld.Script That it wakes.

---@class tileweld.LevelEvents
---@field package _level tileweld.GameLevel
---@field package _filed table<tileweld.Entity|string, table<tileweld.Listener, true>>
---@field package _added integer
---@field package _depth integer How many handlers are running, one inside another.
---@field package _runaway boolean Whether they were nested too deep, so that none may start until all have returned.
local Events = {}
Events.__index = Events

---@param level tileweld.GameLevel
---@return tileweld.LevelEvents
function Events.new(level)
  return setmetatable({ _level = level, _filed = {}, _added = 0, _depth = 0, _runaway = false }, Events)
end

---@param event string
---@param list any[] Filters.
---@param fn function
---@return tileweld.Listener
function Events:on(event, list, fn)
  local listener = { serial = self._added, event = event, filters = list, fn = fn }
  local youngest
  for _, filter in ipairs(list) do
    if filters.is_entity(filter) and not (youngest and youngest._serial > filter._serial) then
      youngest = filter
    end
  end
  local key = youngest or event
  local set = self._filed[key] or {}
  self._added, self._filed[key], set[listener] = self._added + 1, set, true
  function listener.cancel()
    listener.fn, set[listener] = false, nil
    if self._filed[key] == set and next(set) == nil then
      self._filed[key] = nil
    end
  end
  return listener
end

---@param a tileweld.Listener
---@param b tileweld.Listener
---@return boolean
local function older(a, b)
  return a.serial < b.serial
end

---The handlers and the waiting scripts, oldest first.
---@param event? string Only those of this event.
---@return tileweld.Listener[]
function Events:listeners(event)
  local list = {}
  for _, set in each(self._filed) do
    for listener in each(set) do
      list[#list + 1] = listener.event == (event or listener.event) and listener or nil
    end
  end
  table.sort(list, older)
  return list
end

---Handlers added during a delivery wait for the next event.
---@param event string
---@param ... any
function Events:emit(event, ...)
  local level, listeners = self._level, nil
  for index = 0, select("#", ...) do
    local set = self._filed[index == 0 and event or select(index, ...)]
    if set then
      listeners = listeners or {}
      for listener in each(set) do
        local matches = listener.event == event and filters.match_all(level, listener.filters, ...)
        listeners[#listeners + 1] = matches and listener or nil
      end
    end
  end
  if not (listeners and listeners[1]) or level._history.is_replaying then
    return
  elseif self._depth == MAX_DEPTH then
    self._runaway = true
    check.fail("emit: events are nested %d deep; does a handler of %s emit it again?", MAX_DEPTH, check.show(event))
  end
  table.sort(listeners, older)
  local values = { n = select("#", ...), ... }
  for index, listener in ipairs(listeners) do
    local is_repeat = listener == listeners[index - 1] -- What it is filed under is twice among the values.
    if listener.fn and not is_repeat and not self._runaway then
      self._depth = self._depth + 1
      level:_call(listener.origin, values, listener.fn, ...)
      self._depth = self._depth - 1
    end
  end
  self._runaway = self._runaway and self._depth > 0
end

---Drops the handlers that wait for an entity which is gone.
---@param entity tileweld.Entity
function Events:forget(entity)
  local set = self._filed[entity]
  if set then
    self._filed[entity] = nil
    for listener in each(set) do
      listener.cancel()
    end
  end
end

return Events
