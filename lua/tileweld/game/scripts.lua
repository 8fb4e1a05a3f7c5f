-- Coroutine scripts. A waiting script is held only by the timer or handler that will resume it.
local Guard = require("tileweld.game.guard")
local check = require("tileweld.base.check")
local each = require("tileweld.base.each")

local close = coroutine.close -- luacheck: ignore 143

---@class tileweld.Script
---@field thread thread
---@field stopped? boolean
---@field cancel? fun() Withdraws what it waits for.

---@class tileweld.Scripts
---@field package _guard tileweld.Guard
---@field package _events tileweld.Events
---@field package _timers tileweld.Timers
---@field package _alive table<tileweld.Script, integer> The order they were started in.
---@field package _started integer
---@field current? tileweld.Script The script that may wait now; nil inside a handler, even one that a script set off.
local Scripts = {}
Scripts.__index = Scripts

local WAIT = {}

---@param guard tileweld.Guard
---@param events tileweld.Events
---@param timers tileweld.Timers
---@return tileweld.Scripts
function Scripts.new(guard, events, timers)
  local alive = setmetatable({}, { __mode = "k" })
  return setmetatable({ _guard = guard, _events = events, _timers = timers, _alive = alive, _started = 0 }, Scripts)
end

---@param script tileweld.Script
function Scripts:_stop(script)
  script.stopped, self._alive[script] = true, nil
  if script.cancel then
    script.cancel()
  end
  if close and coroutine.status(script.thread) == "suspended" then
    local ok, problem = close(script.thread)
    if not ok then
      self._guard:report(Guard.explain(problem, script.thread))
    end
  end
end

---@param script tileweld.Script
---@param what number|string
---@param filters any[]
function Scripts:_suspend(script, what, filters)
  local function resume(...)
    script.cancel()
    self:_resume(script, ...)
  end
  if type(what) == "number" then
    script.cancel = self._timers:set(what, resume).cancel
  else
    script.cancel = self._events:on(what, filters, resume).cancel
  end
end

---@param script tileweld.Script
---@param ... any
function Scripts:_resume(script, ...)
  local outer = self.current
  self.current = script
  local ok, result, what, filters = coroutine.resume(script.thread, ...)
  self.current = outer
  if not ok then
    self._guard:report(Guard.explain(result, script.thread))
    if close then
      close(script.thread)
    end
  end
  if script.stopped or coroutine.status(script.thread) == "dead" then
    self:_stop(script)
  else
    self:_suspend(script, result == WAIT and what or 0, filters)
  end
end

---@param fn function
---@param ... any
---@return fun() cancel
function Scripts:start(fn, ...)
  -- Lua 5.1 makes coroutines of Lua functions only.
  local thread = coroutine.create(function(...)
    fn(...)
  end)
  local script = { thread = thread }
  self._started = self._started + 1
  self._alive[script] = self._started
  self._guard:call(self._resume, self, script, ...)
  return function()
    self:_stop(script)
  end
end

---@param what number|string
---@param filters any[]
---@return any ...
function Scripts:wait(what, filters)
  if not self.current or self.current.thread ~= coroutine.running() then
    check.fail("wait: only a script can wait; start one with level:start(function() ... end)")
  end
  return coroutine.yield(WAIT, what, filters)
end

---Stops every script, oldest first.
function Scripts:clear()
  local alive, list = self._alive, {}
  for script in each(alive) do
    list[#list + 1] = script
  end
  table.sort(list, function(a, b)
    return alive[a] < alive[b]
  end)
  for _, script in ipairs(list) do
    self:_stop(script)
  end
end

return Scripts
