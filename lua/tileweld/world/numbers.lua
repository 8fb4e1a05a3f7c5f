-- Numbers on their way from the game to an engine.
local check = require("tileweld.base.check")
local limits = require("tileweld.base.limits")

local numbers = {}

---A finite number, in a range if one is given, or `default` for nil.
---@param value any
---@param name string
---@param default number
---@param low? number
---@param high? number
---@return number
function numbers.optional(value, name, default, low, high)
  return value == nil and default or check.number(value, name, low, high)
end

---Shortens a vector of finite numbers to `limit`.
---@param x number
---@param y number
---@param limit number
---@return number x
---@return number y
function numbers.shortened(x, y, limit)
  x, y = x + 0.0, y + 0.0
  if x * x + y * y <= limit * limit then
    return x, y
  end
  local larger = math.max(math.abs(x), math.abs(y))
  x, y = x / larger, y / larger
  local scale = limit / math.sqrt(x * x + y * y)
  return x * scale, y * scale
end

---@param vx number
---@param vy number
---@param spin number
---@return number vx
---@return number vy
---@return number spin
function numbers.bounded_motion(vx, vy, spin)
  if vx * vx + vy * vy <= limits.speed * limits.speed and spin <= limits.spin and spin >= -limits.spin then
    return vx, vy, spin
  end
  vx, vy = numbers.shortened(vx, vy, limits.speed)
  return vx, vy, math.max(-limits.spin, math.min(spin, limits.spin))
end

---An angle within one turn, which single precision can hold.
---@param value any
---@return number
function numbers.angle(value)
  return math.fmod(check.number(value, "angle") + 0.0, 2 * math.pi)
end

---A coordinate within `limit` metres of 0, in metres.
---@param value any
---@param name string
---@param meter number
---@param limit number
---@return number
function numbers.coordinate(value, name, meter, limit)
  return check.number(value, name, -limit * meter, limit * meter) / meter
end

---An optional coordinate of a body or shape, in metres.
---@param value any
---@param name string
---@param meter number
---@return number
function numbers.offset(value, name, meter)
  return value == nil and 0 or numbers.coordinate(value, name, meter, limits.extent)
end

return numbers
