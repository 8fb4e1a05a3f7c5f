-- The regular expressions by which a Tiled world finds its maps. A match tries each step at most once at each
-- position, where Lua's own patterns can take hours over a long name.
local regexp = {}

local MAX_STEPS = 256
local CLASSES = { d = "%d", D = "%D", w = "[%w_]", s = "%s", S = "%S" }

---@class tileweld.map.RegexpStep
---@field mark? string One of ^ $ ( ), which take no character.
---@field pattern? string Matches one character.
---@field optional? boolean
---@field repeats? boolean
---@field lazy? boolean

---One character, escape or set, as a Lua pattern.
---@param source string
---@param at integer
---@return string? item nil if Lua has no such thing
---@return integer after
local function read_item(source, at)
  local character, set = source:sub(at, at), source:match("^%[%^?[^%]%[%%^][^%]%[%%]*%]", at)
  if set then
    local inner = set:gsub("\\w", "%%w_"):gsub("\\([ds%p])", "%%%1")
    return not inner:find("\\") and not inner:find("%%%]$") and inner or nil, at + #set
  elseif character == "\\" then
    local escaped = source:sub(at + 1, at + 1)
    return CLASSES[escaped] or escaped:find("%p") and "%" .. escaped or nil, at + 2
  elseif character:find("[%[%]|{}*+?]") then
    return nil, at
  end
  return character ~= "." and character:find("%p") and "%" .. character or character, at + 1
end

---@param source string
---@param at integer
---@return number least
---@return number most
---@return integer after
local function read_count(source, at)
  local sign = source:match("^[*+?]", at)
  if sign then
    return sign == "+" and 1 or 0, sign == "?" and 1 or math.huge, at + 1
  end
  local digits, comma, most, after = source:match("^{(%d%d?)(,?)(%d?%d?)}()", at)
  if not digits or (comma == "" and most ~= "") then
    return 1, 1, at
  end
  local least = tonumber(digits, 10)
  return least, comma == "" and least or tonumber(most) or math.huge, after
end

---@param source string
---@param at integer
---@param steps tileweld.map.RegexpStep[]
---@return integer? after
local function add_item(source, at, steps)
  local item, counted = read_item(source, at)
  if not item then
    return nil
  end
  local least, most, after = read_count(source, counted)
  local lazy, repeats = after > counted and source:sub(after, after) == "?", most == math.huge
  for count = 1, repeats and least + 1 or most do
    local optional = count > least
    steps[#steps + 1] = { pattern = "^" .. item, optional = optional, repeats = optional and repeats, lazy = lazy }
  end
  return lazy and after + 1 or after
end

---@param source string
---@return tileweld.map.RegexpStep[]? steps nil unless it is simple, and has two groups side by side
function regexp.compile(source)
  local steps, groups, at = {}, "", 1 ---@type table, string, integer?
  while at and at <= #source and #steps <= MAX_STEPS do
    local mark = source:match("^[()^$]", at)
    if mark then
      steps[#steps + 1], groups, at = { mark = mark }, groups .. mark:match("[()]?"), at + 1
    else
      at = add_item(source, at, steps)
    end
  end
  return at and #steps <= MAX_STEPS and groups == "()()" and not source:find("\0", 1, true) and steps or nil
end

---@param steps tileweld.map.RegexpStep[]
---@param name string
---@return string? first The text of the two groups, if it matches.
---@return string? second
function regexp.match(steps, name)
  local tried, edges = {}, {}
  local function from(index, at)
    local step, key = steps[index], at * (MAX_STEPS + 2) + index
    if not step or tried[key] then
      return not step
    end
    tried[key] = true
    if step.mark == "^" or step.mark == "$" then
      return at == (step.mark == "^" and 1 or #name + 1) and from(index + 1, at)
    elseif step.mark then
      local matches = from(index + 1, at)
      edges[#edges + 1] = matches and at or nil -- from the last to the first
      return matches
    end
    return (step.optional and step.lazy and from(index + 1, at))
      or (name:find(step.pattern, at) and from(step.repeats and index or index + 1, at + 1))
      or (step.optional and from(index + 1, at))
  end
  for start = 1, #name do
    if from(1, start) then
      return name:sub(edges[4], edges[3] - 1), name:sub(edges[2], edges[1] - 1)
    end
  end
end

return regexp
