-- Timers on a level's clock. Those due on the same step fire in the order they were set.

-- A time that is a whole number of steps must not slip to the next one through rounding.
local SLACK = 1e-9

---@class tileweld.Timer
---@field due number
---@field seconds number
---@field repeats? boolean
---@field fn function|false False once it has ended.
---@field cancel fun()
---@field origin? tileweld.ThingOrigin|false
---@field script? tileweld.Script That it wakes.

---@class tileweld.Timers
---@field now number The clock, from which new timers count.
---@field list tileweld.Timer[] Oldest first. Some may have ended.
---@field package _level tileweld.GameLevel
---@field package _next_look number When `fire` next has anything to do.
local Timers = {}
Timers.__index = Timers

---@param level tileweld.GameLevel
---@return tileweld.Timers
function Timers.new(level)
  return setmetatable({ now = 0, list = {}, _level = level, _next_look = math.huge }, Timers)
end

---@param seconds number
---@param fn function
---@param repeats? boolean
---@return tileweld.Timer
function Timers:set(seconds, fn, repeats)
  local timer = { due = self.now + seconds, seconds = seconds, repeats = repeats, fn = fn }
  self.list[#self.list + 1], self._next_look = timer, math.min(self._next_look, timer.due)
  function timer.cancel()
    if timer.fn then
      timer.fn, self._next_look = false, math.min(self._next_look, self.now + 1) -- To take it off the list.
    end
  end
  return timer
end

---@param timer tileweld.Timer
---@param due number
function Timers:move(timer, due)
  timer.due, self._next_look = due, math.min(self._next_look, due)
end

---Fires what is due, each timer at most once. Timers set meanwhile wait for the next call.
function Timers:fire()
  local list, now = self.list, self.now + SLACK
  if self._next_look > now then
    return
  end
  for index = 1, #list do
    local timer = list[index]
    local fn = timer.fn
    if fn and timer.due <= now then
      timer.due, timer.fn = timer.due + timer.seconds, timer.repeats and fn or false
      self._level:_call(timer.origin, nil, fn)
    end
  end
  self.list, self._next_look = {}, math.huge
  for _, timer in ipairs(list) do
    if timer.fn then
      self.list[#self.list + 1], self._next_look = timer, math.min(self._next_look, timer.due)
    end
  end
end

return Timers
