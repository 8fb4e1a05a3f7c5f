-- A level's handlers. Each has filters, which are matched against the first values of an event. A handler with an
-- entity among its filters is filed under that entity, so an event does not visit the handlers of all the others.
local check = require("tileweld.base.check")
local each = require("tileweld.base.each")
local filters = require("tileweld.game.filters")

local MAX_DEPTH = 32
local ANYONE = {} -- What the handlers without an entity are filed under.

---@class tileweld.Listener
---@field serial integer
---@field event string
---@field filters any[]
---@field fn function|false False once cancelled.
---@field cancel fun()

---@class tileweld.Events
---@field package _level tileweld.GameLevel
---@field package _filed table<table, table<string, table<tileweld.Listener, true>>> By entity and event.
---@field package _counts table<string, integer>
---@field package _added integer
---@field package _depth integer How many handlers are running, one inside another.
---@field package _runaway boolean Whether they were nested too deep, so that none may start until all have returned.
local Events = {}
Events.__index = Events

---@param level tileweld.GameLevel
---@return tileweld.Events
function Events.new(level)
  return setmetatable({ _level = level, _filed = {}, _counts = {}, _added = 0, _depth = 0, _runaway = false }, Events)
end

---@param event string
---@param list any[] Filters.
---@param fn function
---@return tileweld.Listener
function Events:on(event, list, fn)
  local listener, owners, counts = { serial = self._added, event = event, filters = list, fn = fn }, {}, self._counts
  for _, filter in ipairs(list) do
    owners[#owners + 1] = filters.is_entity(filter) and filter or nil
  end
  owners[1] = owners[1] or ANYONE
  for _, owner in ipairs(owners) do
    local by_event = self._filed[owner] or {}
    self._filed[owner], by_event[event] = by_event, by_event[event] or {}
    by_event[event][listener] = true
  end
  self._added, counts[event] = self._added + 1, (counts[event] or 0) + 1
  function listener.cancel()
    if not listener.fn then
      return
    end
    listener.fn, counts[event] = false, counts[event] > 1 and counts[event] - 1 or nil
    for _, owner in ipairs(owners) do
      local by_event = self._filed[owner]
      if by_event and by_event[event] then
        by_event[event][listener] = nil
        by_event[event] = counts[event] and by_event[event]
      end
    end
  end
  return listener
end

---@param event string
---@return boolean
function Events:is_awaited(event)
  return self._counts[event] ~= nil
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
  local list, seen = {}, {}
  for _, by_event in each(self._filed) do
    for name, listeners in each(by_event) do
      for listener in each(listeners) do
        if not seen[listener] and name == (event or name) then
          list[#list + 1], seen[listener] = listener, true
        end
      end
    end
  end
  table.sort(list, older)
  return list
end

---Handlers added during a delivery wait for the next event.
---@param event string
---@param ... any
function Events:emit(event, ...)
  if not self:is_awaited(event) then
    return
  elseif self._depth == MAX_DEPTH then
    self._runaway = true
    check.fail("emit: events are nested %d deep; does a handler of %s emit it again?", MAX_DEPTH, check.show(event))
  end
  local level, listeners = self._level, {}
  for index = 0, select("#", ...) do
    local owner = index == 0 and ANYONE or select(index, ...)
    local by_event = self._filed[owner or false]
    if by_event and by_event[event] then
      for listener in each(by_event[event]) do
        listeners[#listeners + 1] = filters.match_all(level, listener.filters, ...) and listener or nil
      end
    end
  end
  table.sort(listeners, older)
  for index, listener in ipairs(listeners) do
    local is_repeat = listener == listeners[index - 1] -- It is filed under two of the values.
    if listener.fn and not is_repeat and not self._runaway then
      self._depth = self._depth + 1
      level:_call(listener.fn, ...)
      self._depth = self._depth - 1
    end
  end
  self._runaway = self._runaway and self._depth > 0
end

---Drops the handlers that wait for an entity which is gone.
---@param entity tileweld.Entity
function Events:forget(entity)
  local by_event = self._filed[entity]
  if by_event then
    self._filed[entity] = nil
    for _, listeners in each(by_event) do
      for listener in each(listeners) do
        listener.cancel()
      end
    end
  end
end

return Events
