-- Turns shapes as people draw them into ones that the core accepts.
local core = require("tileweld.core")

local MAX_VERTICES = core.limits.vertices
-- A polygon that needs more cuts than this is a scribble.
local MAX_CUTS = 32

---How many more pairs of edges may be compared, for a whole map.
---@alias tileweld.map.Budget { pairs: number }

---@param points number[]
---@param closed boolean
---@return number[] points Without repeats.
local function distinct(points, closed)
  local result = {}
  for index = 1, #points, 2 do
    local x, y = points[index], points[index + 1]
    if x ~= result[#result - 1] or y ~= result[#result] then
      result[#result + 1], result[#result + 2] = x, y
    end
  end
  if closed and #result > 2 and result[1] == result[#result - 1] and result[2] == result[#result] then
    table.remove(result)
    table.remove(result)
  end
  return result
end

---@param points number[]
---@param first integer
---@param last integer
---@param target number[]
---@return number[] target
local function append(points, first, last, target)
  for index = first, last do
    target[#target + 1] = points[index]
  end
  return target
end

---Cuts a polygon in two where edges that are not neighbours first meet.
---@param p number[]
---@param budget tileweld.map.Budget
---@return number[]? one
---@return number[]? other
local function cut(p, budget)
  local size = #p
  for i = 1, size - 5, 2 do
    budget.pairs = budget.pairs - (size - i) / 2
    if budget.pairs < 0 then
      return
    end
    local ax, ay = p[i + 2] - p[i], p[i + 3] - p[i + 1]
    for j = i + 4, i == 1 and size - 3 or size - 1, 2 do
      local bx, by = p[(j + 1) % size + 1] - p[j], p[(j + 2) % size + 1] - p[j + 1]
      local dx, dy, area = p[j] - p[i], p[j + 1] - p[i + 1], ax * by - ay * bx
      local along_a = area ~= 0 and (dx * by - dy * bx) / area or -1
      local along_b = area ~= 0 and (dx * ay - dy * ax) / area or -1
      if along_a >= 0 and along_a <= 1 and along_b >= 0 and along_b <= 1 then
        local x, y = p[i] + along_a * ax, p[i + 1] + along_a * ay
        return append(p, i + 2, j + 1, { x, y }), append(p, 1, i + 1, append(p, j + 2, size, { x, y }))
      end
    end
  end
end

---@param points number[]
---@param budget tileweld.map.Budget
---@return number[][] loops The simple polygons that a crossed one is made of.
local function untangle(points, budget)
  local waiting, loops = { points }, {}
  for _ = 0, 2 * MAX_CUTS do
    local loop = distinct(table.remove(waiting), true)
    if core.check_shape(loop, false) then
      loops[#loops + 1] = loop
    else
      waiting[#waiting + 1], waiting[#waiting + 2] = cut(loop, budget)
    end
    if budget.pairs < 0 then
      break
    elseif not waiting[1] then
      return loops
    end
  end
  return {}
end

---@param drawn tileweld.map.Drawn
---@param budget tileweld.map.Budget
---@param warn tileweld.map.Warn
---@return number[][] pieces None if it cannot be used.
return function(drawn, budget, warn)
  local points = distinct(drawn.points, not drawn.open)
  local ok, message = core.check_shape(points, drawn.open or false)
  if ok then
    return { points }
  end
  local pieces, step =
    not drawn.open and #points <= 2 * MAX_VERTICES and untangle(points, budget) or {}, 2 * MAX_VERTICES - 2
  if drawn.open then -- a long line is divided
    for first = 1, #points - 2, step do
      local piece = append(points, first, math.min(first + step + 1, #points), {})
      pieces[#pieces + 1] = core.check_shape(piece, true) and piece or nil
    end
  end
  if not pieces[1] then
    warn(("a shape is left out (%s)"):format(message))
  elseif not drawn.open then
    warn("a polygon crosses or touches itself, so it was cut into simple ones")
  end
  return pieces
end
