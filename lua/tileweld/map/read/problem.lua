-- A bad file unwinds the loaders as a problem, which `load` turns into nil and a message.
local limits = require("tileweld.map.limits")

local problem = {}

local Problem = {}

---@param file string
---@param line integer?
---@param format string
---@param ... any
---@return any never
function problem.raise(file, line, format, ...)
  local place = line and file .. ":" .. line or file
  error(setmetatable({ message = place .. ": " .. format:format(...) }, Problem), 0)
end

---Calls the function. Any error other than a problem travels on.
---@generic T
---@param action fun(...): T
---@param ... any
---@return T? result
---@return string? message
function problem.catch(action, ...)
  local ok, result = pcall(action, ...)
  if ok then
    return result
  elseif getmetatable(result) == Problem then
    return nil, result.message
  end
  error(result, 0)
end

---The line that holds the byte at `position`.
---@param text string
---@param position integer
---@return integer
function problem.line_at(text, position)
  return select(2, text:sub(1, position - 1):gsub("\n", "")) + 1
end

local EXCESS = {
  bytes = "more than %d bytes of map files",
  cells = "more than %d cells",
  items = "more than %d tile definitions, objects, points and properties",
  layers = "more than %d layers",
  depth = "nested more than %d deep",
  tables = "more than %d elements or tables",
  values = "more than %d values",
}

---Says that a limit was passed.
---@param limit string
---@return string? message nil if there is no such limit.
function problem.excess(limit)
  local format = EXCESS[limit]
  return format and format:format(limits["map_" .. limit]) .. ", which is the limit"
end

return problem
