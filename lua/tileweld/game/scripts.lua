-- Coroutine scripts. A waiting script is held only by the timer or handler that will resume it.
local Guard = require("tileweld.game.guard")
local check = require("tileweld.base.check")
local each = require("tileweld.base.each")

local close = coroutine.close -- luacheck: ignore 143

---@class tileweld.Script
---@field thread thread
---@field stopped? boolean
---@field cancel fun()
---@field waits? number|string Seconds or an event. Nil while it runs.
---@field waker? tileweld.Timer|tileweld.Listener
---@field origin? tileweld.ThingOrigin|false
---@field last? tileweld.Call|false Its latest resume that was recorded; false once there have been too many.
---@field idle integer How many resumes since then were only counted.
---@field moves table<number, table<number, true>> Which timed waits have followed which.

---@class tileweld.Scripts
---@field package _level tileweld.GameLevel
---@field package _alive table<tileweld.Script, integer> The order they were started in.
---@field package _started integer
---@field current? tileweld.Script The script that may wait now; nil inside a handler, even one that a script set off.
local Scripts = {}
Scripts.__index = Scripts

local WAIT = {}

---@param level tileweld.GameLevel
---@return tileweld.Scripts
function Scripts.new(level)
  return setmetatable({ _level = level, _alive = setmetatable({}, { __mode = "k" }), _started = 0 }, Scripts)
end

---@param script tileweld.Script
function Scripts:_stop(script)
  script.stopped, self._alive[script] = true, nil
  if script.waker then
    script.waker.cancel()
  end
  if close and coroutine.status(script.thread) == "suspended" then
    local ok, problem = close(script.thread)
    if not ok then
      self._level._guard:report(Guard.explain(problem, script.thread))
    end
  end
end

---@param script tileweld.Script
---@param what number|string
---@param filters any[]
function Scripts:_suspend(script, what, filters)
  local function wake(...)
    self:wake(script, ...)
  end
  local level = self._level
  script.waits = what
  if type(what) == "number" then
    script.waker = level._timers:set(what, wake)
  else
    script.waker = level._events:on(what, filters, wake)
  end
  script.waker.script = script
end

---@param script tileweld.Script
---@param ... any
function Scripts:_resume(script, ...)
  local outer = self.current
  self.current, script.waits = script, nil
  local ok, result, what, filters = coroutine.resume(script.thread, ...)
  self.current = outer
  if not ok then
    self._level._guard:report(Guard.explain(result, script.thread))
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

---Whether a resume only went from one timed wait to another as it has before. A loop of those is kept as a count.
---@param script tileweld.Script
---@param from number|string
---@param call tileweld.Call
---@return boolean
local function is_routine(script, from, call)
  local to = script.waits
  if type(from) ~= "number" or type(to) ~= "number" or next(call.counts) then
    return false
  end
  script.moves[from] = script.moves[from] or {}
  local is_known = script.moves[from][to]
  script.moves[from][to] = true
  return is_known == true
end

---Ends a script's wait, and keeps its history.
---@param script tileweld.Script
---@param ... any
function Scripts:wake(script, ...)
  local history, from = self._level._history, script.waits --[[@as number|string]]
  local values = type(from) == "string" and { n = select("#", ...), ... } or nil
  local outer_source, outer_values, outer_call = history:enter(script.last ~= false and script.origin, values)
  local call = not history.call and history:begin(script.last or nil)
  if call then
    call.idle, script.last, script.idle = script.idle, call, 0
  elseif not history.call then
    script.last = false
    history:give_up()
  end
  script.waker.cancel()
  self:_resume(script, ...)
  history:leave(outer_source, outer_values, outer_call)
  if call and is_routine(script, from, call) then
    script.last, script.idle = call.previous, call.idle + 1
  elseif call then
    call.waits = script.waits or false
    history:keep(call)
  end
end

---@param fn function
---@param ... any
---@return tileweld.Script
function Scripts:start(fn, ...)
  -- Lua 5.1 makes coroutines of Lua functions only.
  local thread = coroutine.create(function(...)
    fn(...)
  end)
  local script = { thread = thread, idle = 0, moves = {} }
  function script.cancel()
    self:_stop(script)
  end
  self._started = self._started + 1
  self._alive[script], script.origin = self._started, self._level._history:note("script", script, fn)
  self._level._guard:call(self._resume, self, script, ...)
  return script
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

---@return tileweld.Script[] scripts Those that have not ended, oldest first.
function Scripts:list()
  local alive, list = self._alive, {}
  for script in each(alive) do
    list[#list + 1] = script
  end
  table.sort(list, function(a, b)
    return alive[a] < alive[b]
  end)
  return list
end

return Scripts
