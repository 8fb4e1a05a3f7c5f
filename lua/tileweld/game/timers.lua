-- Timers on a level's clock. Those due on the same step fire in the order they were set.

-- A time that is a whole number of steps must not slip to the next one through rounding.
local SLACK = 1e-9

---@class tileweld.Timer
---@field due number
---@field period? number
---@field fn? function Nil once cancelled or spent.

---@class tileweld.Timers
---@field package _call fun(fn: function, ...)
---@field package _list tileweld.Timer[]
---@field package _now number
local Timers = {}
Timers.__index = Timers

---@param call fun(fn: function, ...) Runs a timer's function.
---@return tileweld.Timers
function Timers.new(call)
  return setmetatable({ _call = call, _list = {}, _now = 0 }, Timers)
end

---@param seconds number
---@param fn function
---@param repeats? boolean
---@return fun() cancel
function Timers:set(seconds, fn, repeats)
  local timer = { due = self._now + seconds, period = repeats and seconds or nil, fn = fn }
  self._list[#self._list + 1] = timer
  return function()
    timer.fn = nil
  end
end

---Moves the clock, so that timers set from here on count from `now`.
---@param now number
function Timers:set_clock(now)
  self._now = now
end

---Fires what is due, each timer at most once. Timers set meanwhile wait for the next call.
function Timers:fire()
  local list = self._list
  for index = 1, #list do
    local timer = list[index]
    local fn = timer.fn
    if fn and timer.due <= self._now + SLACK then
      timer.due = timer.due + (timer.period or 0)
      timer.fn = timer.period and fn
      self._call(fn)
    end
  end
  local kept = 0
  for index = 1, #list do
    local timer = list[index]
    list[index] = nil
    if timer.fn then
      kept = kept + 1
      list[kept] = timer
    end
  end
end

function Timers:clear()
  self._list = {}
end

return Timers
