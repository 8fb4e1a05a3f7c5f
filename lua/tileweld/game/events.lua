-- A level's handlers. Each has filters, which are matched against the first values of an event. A handler with an
-- entity among its filters is filed under that entity, so an event does not visit the handlers of all the others.
local Entity = require("tileweld.game.entity")
local Handlers = require("tileweld.base.handlers")
local check = require("tileweld.base.check")
local each = require("tileweld.base.each")
local markers = require("tileweld.game.markers")

local MAX_DEPTH = 32
local ANYONE = {} -- What the handlers without an entity are filed under.

---@class tileweld.Listener
---@field serial integer
---@field filters any[]
---@field fn function|false False once cancelled.

---@class tileweld.Events
---@field package _call fun(fn: function, ...)
---@field package _handlers table<table, table<string, tileweld.Handlers>> By entity and event. Each adds its
---tileweld.Listener to the list that it is called with.
---@field package _counts table<string, integer>
---@field package _added integer
---@field package _cancels table<tileweld.Entity, table<function, true>> Of the handlers that an entity is a filter of.
---@field package _depth integer How many handlers are running, one inside another.
---@field package _runaway boolean Whether they were nested too deep, so that none may start until all have returned.
---@field characters boolean Whether a one-character filter stands for a tile.
local Events = {}
Events.__index = Events

---@param call fun(fn: function, ...) Runs a handler.
---@return tileweld.Events
function Events.new(call)
  local self = setmetatable({ _call = call, _added = 0, _depth = 0, _runaway = false }, Events)
  self:clear()
  return self
end

---@param filter any
---@param value any
---@return boolean
function Events:_matches(filter, value)
  if filter == value then
    return true
  elseif Entity._is(value) then
    return filter == value.kind
  elseif type(value) ~= "table" or not (value.terrain and value.other) then
    return false
  elseif type(filter) ~= "string" then
    return filter == value.tile
  end
  return filter == value.class
    or filter == (value.properties and value.properties.kind)
    or (self.characters and value.tile ~= nil and markers.tile_of(filter) == value.tile)
end

---@param filters any[]
---@param ... any
---@return boolean
function Events:_match_all(filters, ...)
  for index = 1, #filters do
    if not self:_matches(filters[index], (select(index, ...))) then
      return false
    end
  end
  return true
end

---@param name string
---@param filters any[]
---@param fn function
---@return fun() cancel
function Events:on(name, filters, fn)
  local listener, watched, owner = { serial = self._added, filters = filters, fn = fn }, {}, ANYONE
  local counts = self._counts
  local by_name, remove ---@type table, function
  local function cancel()
    if not listener.fn then
      return
    end
    remove()
    counts[name], listener.fn = counts[name] > 1 and counts[name] - 1 or nil, false
    by_name[name] = by_name[name].count > 0 and by_name[name] or nil
    for _, cancels in ipairs(watched) do
      cancels[cancel] = nil
    end
  end
  for _, filter in ipairs(filters) do
    if Entity._is(filter) then
      local cancels = self._cancels[filter] or {}
      owner, self._cancels[filter], watched[#watched + 1], cancels[cancel] = filter, cancels, cancels, true
    end
  end
  by_name = self._handlers[owner] or {}
  self._handlers[owner], by_name[name] = by_name, by_name[name] or Handlers.new()
  self._added, counts[name] = self._added + 1, (counts[name] or 0) + 1
  remove = by_name[name]:add(function(listeners)
    listeners[#listeners + 1] = listener
  end)
  return cancel
end

---@param name string
---@return boolean
function Events:is_awaited(name)
  return self._counts[name] ~= nil
end

---@param a tileweld.Listener
---@param b tileweld.Listener
---@return boolean
local function older(a, b)
  return a.serial < b.serial
end

---Handlers added during a delivery wait for the next event.
---@param name string
---@param ... any
function Events:emit(name, ...)
  if not self:is_awaited(name) then
    return
  elseif self._depth == MAX_DEPTH then
    self._runaway = true
    check.fail("emit: events are nested %d deep; does a handler of %s emit it again?", MAX_DEPTH, check.show(name))
  end
  local listeners = {}
  for index = 0, select("#", ...) do
    local by_name = self._handlers[index == 0 and ANYONE or (select(index, ...)) or false]
    if by_name and by_name[name] then
      by_name[name]:call(listeners)
    end
  end
  table.sort(listeners, older)
  for index, listener in ipairs(listeners) do
    local is_repeat = listener == listeners[index - 1] -- Its entity is twice among the values.
    if listener.fn and not is_repeat and not self._runaway and self:_match_all(listener.filters, ...) then
      self._depth = self._depth + 1
      self._call(listener.fn, ...)
      self._depth = self._depth - 1
    end
  end
  self._runaway = self._runaway and self._depth > 0
end

---Drops the handlers that wait for an entity which is gone.
---@param entity tileweld.Entity
function Events:forget(entity)
  for cancel in each(self._cancels[entity] or {}) do
    cancel()
  end
  self._cancels[entity], self._handlers[entity] = nil, nil
end

function Events:clear()
  self._handlers, self._cancels, self._counts = {}, {}, {}
end

return Events
