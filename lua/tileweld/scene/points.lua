-- Flat lists of points, x1, y1, x2, y2, ...: the outlines of drawn shapes.
local points = {}

-- How far a curve's chords may fall short of it, in pixels.
local CURVE_ERROR = 0.1
local QUARTER_TURNS = { [0] = { 1, 0 }, [90] = { 0, 1 }, [180] = { -1, 0 }, [270] = { 0, -1 } }

---@param degrees number
---@return number cos
---@return number sin
local function direction(degrees)
  local exact = QUARTER_TURNS[degrees % 360]
  if exact then
    return exact[1], exact[2]
  end
  return math.cos(math.rad(degrees)), math.sin(math.rad(degrees))
end

---A whole number as an integer, so that it prints alike on every Lua.
---@param number number
---@return number
function points.tidy(number)
  return number % 1 == 0 and math.floor(number) + 0 or number
end

---@param x number
---@param y number
---@param width number
---@param height number
---@return number[]
function points.rectangle(x, y, width, height)
  return { x, y, x + width, y, x + width, y + height, x, y + height }
end

---A box at the origin whose corners are quarters of an ellipse.
---@param width number
---@param height number
---@param radius_x number
---@param radius_y number
---@return number[]
function points.rounded(width, height, radius_x, radius_y)
  local radius = math.max(math.abs(radius_x), math.abs(radius_y))
  local steps = math.max(3, math.min(32, math.ceil(math.pi / 4 * math.sqrt(radius / 2 / CURVE_ERROR))))
  local result = {}
  for corner = 0, 3 do
    local centre_x = (corner == 0 or corner == 3) and width - radius_x or radius_x
    local centre_y = corner < 2 and height - radius_y or radius_y
    for step = 0, steps do
      local cos, sin = direction(90 * (corner + step / steps))
      local x, y = centre_x + radius_x * cos, centre_y + radius_y * sin
      if (x ~= result[#result - 1] or y ~= result[#result]) and (x ~= result[1] or y ~= result[2]) then
        result[#result + 1] = x
        result[#result + 1] = y
      end
    end
  end
  return result
end

---@param source number[]
---@param move fun(x: number, y: number): number, number
---@return number[]
function points.map(source, move)
  local result = {}
  for index = 1, #source, 2 do
    local x, y = move(source[index], source[index + 1])
    result[index] = points.tidy(x)
    result[index + 1] = points.tidy(y)
  end
  return result
end

---Moves points, and then scales them.
---@param source number[]
---@param x number
---@param y number
---@param across number
---@param down number
---@return number[]
function points.scaled(source, x, y, across, down)
  local result = {}
  for index = 1, #source, 2 do
    result[index], result[index + 1] = (source[index] + x) * across, (source[index + 1] + y) * down
  end
  return result
end

---Turns points clockwise about the origin, and then moves the origin to (x, y).
---@param source number[]
---@param degrees number
---@param x number
---@param y number
---@return number[]
function points.place(source, degrees, x, y)
  local result, cos, sin = {}, direction(degrees)
  for index = 1, #source, 2 do
    local px, py = source[index], source[index + 1]
    result[index], result[index + 1] = points.tidy(x + px * cos - py * sin), points.tidy(y + px * sin + py * cos)
  end
  return result
end

---@param source number[]
---@return number x
---@return number y
---@return number width
---@return number height
function points.box(source)
  local left, top = source[1], source[2]
  local right, bottom = left, top
  for index = 3, #source, 2 do
    local x, y = source[index], source[index + 1]
    left, right = x < left and x or left, x > right and x or right
    top, bottom = y < top and y or top, y > bottom and y or bottom
  end
  return left, top, points.tidy(right - left), points.tidy(bottom - top)
end

return points
