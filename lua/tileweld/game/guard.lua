-- Runs the game's own functions so that an error in one stops only that one. Errors are collected, and raised
-- together when the outermost call has finished its work. An error that is not text is raised as it is.
local unpack = rawget(table, "unpack") or rawget(_G, "unpack")

-- Lua 5.1's xpcall passes no arguments on. The others' does, which spares each call a closure.
local xpcall_with = select(2, xpcall(tostring, tostring, 1)) == "1" and xpcall
  or function(fn, handler, ...)
    local arguments, count = { ... }, select("#", ...)
    return xpcall(function()
      fn(unpack(arguments, 1, count))
    end, handler)
  end

---@class tileweld.Guard
---@field package _depth integer
---@field package _errors any[]
---@field package _warn fun(message: string)
local Guard = {}
Guard.__index = Guard

---@param warn fun(message: string) Hears of the errors that cannot be raised together with another.
---@return tileweld.Guard
function Guard.new(warn)
  return setmetatable({ _depth = 0, _errors = {}, _warn = warn }, Guard)
end

---@param problem any
---@return string
function Guard.text_of(problem)
  local ok, text = pcall(tostring, problem)
  return ok and type(text) == "string" and text or "an error that cannot be shown"
end

---A failure's message, led by its file and line even when it was raised without them, and its traceback.
---@param problem any
---@param thread? thread The coroutine that failed; nil when called as a message handler.
---@return any explained A table or userdata stays as it is: a test runner tells its failures by it.
function Guard.explain(problem, thread)
  if type(problem) == "table" or type(problem) == "userdata" then
    return problem
  end
  local text = Guard.text_of(problem)
  if not debug or text:find("\nstack traceback:", 1, true) then
    return text
  end
  local level = thread and 0 or 2
  while not text:find("^[^\n]-:%d+: ") do
    local info = thread and debug.getinfo(thread, level, "Sl") or not thread and debug.getinfo(level, "Sl")
    if not info then
      break
    elseif info.currentline > 0 then
      text = ("%s:%d: %s"):format(info.short_src, info.currentline, text)
    end
    level = level + 1
  end
  return thread and debug.traceback(thread, text) or debug.traceback(text, 2)
end

---@param message any
function Guard:report(message)
  if self._errors[#self._errors] ~= message then
    table.insert(self._errors, message)
  end
end

---@return integer count Errors collected and not yet raised.
function Guard:count()
  return #self._errors
end

---Takes back the errors that have been collected since there were `count`.
---@param count integer
---@return any first
function Guard:take(count)
  local first = self._errors[count + 1]
  for index = #self._errors, count + 1, -1 do
    self._errors[index] = nil
  end
  return first
end

---Whether one of the game's functions is running.
---@return boolean
function Guard:busy()
  return self._depth > 0
end

---@param fn function
---@param ... any
function Guard:call(fn, ...)
  self._depth = self._depth + 1
  local ok, message = xpcall_with(fn, Guard.explain, ...)
  self._depth = self._depth - 1
  if not ok then
    self:report(message)
  end
end

---Raises what has been collected, unless an enclosing call will.
function Guard:raise()
  local errors = self._errors
  if self._depth > 0 or not errors[1] then
    return
  end
  self._errors = {}
  local texts, value = {}, nil
  for _, problem in ipairs(errors) do
    if value or type(problem) == "string" then
      texts[#texts + 1] = Guard.text_of(problem)
    else
      value = problem
    end
  end
  if value and texts[1] then
    self._warn("besides the error that was raised: " .. table.concat(texts, "\n"))
  end
  error(value or table.concat(texts, "\n"), 0)
end

return Guard
