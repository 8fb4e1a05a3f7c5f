-- Argument checks, and errors that point at the caller's line however deep inside tileweld they arise.
local core = require("tileweld.core")
local each = require("tileweld.base.each")

local check = {}

---Lua names a chunk by its file, and on Windows finds tileweld/init.lua but tileweld\base\check.lua. A host's own
---loader may name it by its module, as "=tileweld.base.check" or just "=tileweld".
---@param source string
---@param root? string What comes before "base" in this chunk's name, with forward slashes.
---@return boolean
local function is_ours(source, root)
  local is_inside = root and (source:sub(1, #root):gsub("\\", "/") == root or source == root:sub(1, -2))
  return is_inside or source == "=[C]" or source == "=(tail call)"
end

---Raises at the nearest line outside tileweld.
---@param format string
---@param ... any
function check.fail(format, ...)
  local root = (core.source(1) or ""):gsub("\\", "/"):match("^(.*)base[./]check")
  local level, source = 2, core.source(2)
  while source and is_ours(source, root) do
    level, source = level + 1, core.source(level + 1)
  end
  error(format:format(...), source and level or 0)
end

---A value as a message shows it. Runs none of its metamethods.
---@param value any
---@return string
function check.show(value)
  local kind = type(value)
  if kind == "string" then
    return '"' .. (#value > 60 and value:sub(1, 60) .. "..." or value) .. '"'
  elseif kind == "number" then
    return value ~= value and "NaN" or ("%.14g"):format(value)
  elseif kind == "nil" or kind == "boolean" then
    return tostring(value)
  end
  return "a " .. kind
end

---@param name string
---@param expected string
---@param value any
function check.refuse(name, expected, value)
  check.fail("%s: expected %s, got %s", name, expected, check.show(value))
end

---@param value any
---@param name string
---@param kind type
---@return any value
function check.type(value, name, kind)
  if type(value) ~= kind then
    check.refuse(name, "a " .. kind, value)
  end
  return value
end

---A finite number, from `low` to `high` if they are given.
---@param value any
---@param name string
---@param low? number
---@param high? number
---@return number
function check.number(value, name, low, high)
  if type(value) ~= "number" or value - value ~= 0 then
    check.refuse(name, "a finite number", value)
  elseif low and (value < low or value > (high or value)) then
    local range = high and ("from %.14g to %.14g"):format(low, high) or ("of at least %.14g"):format(low)
    check.refuse(name, "a number " .. range, value)
  end
  return value
end

---@param value any
---@param name string
---@param low integer
---@param high integer
---@return integer
function check.integer(value, name, low, high)
  if type(value) ~= "number" or not (value >= low and value <= high) or value % 1 ~= 0 then
    check.refuse(name, ("an integer from %.14g to %.14g"):format(low, high), value)
  end
  return math.floor(value)
end

---A boolean, or `default` for nil.
---@param value any
---@param name string
---@param default? boolean
---@return boolean
function check.flag(value, name, default)
  if value == nil then
    return default or false
  end
  check.type(value, name, "boolean")
  return value
end

---One of the strings; nil means the first.
---@param value any
---@param name string
---@param choices string[]
---@return string
function check.choice(value, name, choices)
  for _, choice in ipairs(choices) do
    if value == choice or value == nil then
      return choice
    end
  end
  check.refuse(name, 'one of "' .. table.concat(choices, '", "') .. '"', value)
  return choices[1]
end

---Makes a check for an options table. It returns a plain copy, empty for nil, and raises on an unknown key.
---@param name string
---@param keys string[]
---@return fun(options: any, label?: string): table
function check.options(name, keys)
  local known = {}
  for _, key in ipairs(keys) do
    known[key] = true
  end
  return function(options, label)
    local copy, unknown = {}, nil
    if options ~= nil then
      for key, value in each(check.type(options, label or name, "table")) do
        if known[key] then
          copy[key] = value
        elseif not unknown or check.show(key) < unknown then
          unknown = check.show(key)
        end
      end
    end
    if options and getmetatable(options) ~= nil then -- it may inherit some
      for _, key in ipairs(keys) do
        copy[key] = options[key]
      end
    end
    if unknown then
      check.fail("%s: unknown option %s (known: %s)", label or name, unknown, table.concat(keys, ", "))
    end
    return copy
  end
end

return check
