-- Turns the options of a box, circle, polygon or chain into geometry that every engine takes, or raises.
local check = require("tileweld.base.check")
local core = require("tileweld.core")
local each = require("tileweld.base.each")
local limits = require("tileweld.base.limits")
local numbers = require("tileweld.world.numbers")

local forms = {}

---Geometry in metres, in its body's frame.
---@class tileweld.Form: tileweld.DriverShape
---@field skin? number On a tile body's cells: how far inside these points they meet the ground.
---@field thinned? { points: number[], radius: number, width: number } What a bullet casts.
---@field reach number The distance of its furthest point from the body's origin.

local POLYGON_FAULTS = {
  concave = "points: the polygon is not convex",
  repeats = "points: the polygon comes back to one of its points",
  flat = "points: the polygon is flat, or less than %.4g thick",
}

---@param value any
---@param name string
---@param least number
---@param meter number
---@return number metres
local function size(value, name, least, meter)
  return check.number(value, name, least * meter, limits.extent * meter) / meter
end

---@param x number
---@param y number
---@return number
local function length(x, y)
  return math.sqrt(x * x + y * y)
end

---@param points number[]
---@return number
local function reach_of(points)
  local furthest = 0
  for i = 1, #points, 2 do
    local squared = points[i] * points[i] + points[i + 1] * points[i + 1]
    if squared > furthest then
      furthest = squared
    end
  end
  return math.sqrt(furthest)
end

---It has a place for its material from the start, since growing a table costs more than filling it.
---@param kind string
---@param points number[]
---@param radius number
---@param reach number
---@param box? table
---@return table
local function new_form(kind, points, radius, reach, box)
  -- stylua: ignore
  return {
    kind = kind, points = points, radius = radius, reach = reach, box = box, friction = 0, restitution = 0,
    category = 0, mask = 0, sensor = false, one_way = false, y_up = false, surface_speed = 0,
  }
end

---Single precision is coarser far from the body's origin.
---@param reach number
---@return number
local function least_edge(reach)
  return math.max(limits.min_edge, limits.min_edge - 0.0004 + reach * limits.precision)
end

---@param name string
---@param measure number
---@param reach number
local function check_resolvable(name, measure, reach)
  if measure < reach * limits.precision then
    check.fail("%s: too small to lie so far from its body's origin", name)
  end
end

---@param list any
---@param least integer
---@param most integer
---@param meter number
---@return number[]
local function read_points(list, least, most, meter)
  check.type(list, "points", "table")
  local count = 0
  for _ in each(list) do
    count = count + 1
  end
  local points = {}
  for i = 1, math.min(count, 2 * most) do
    local value = rawget(list, i)
    if type(value) ~= "number" or value ~= value or math.abs(value / meter) > limits.extent then
      check.number(value, "points[" .. i .. "]", -limits.extent * meter, limits.extent * meter)
    end
    points[i] = value / meter
  end
  if count % 2 == 1 or count < 2 * least or count > 2 * most then
    check.fail("points: expected %d to %d pairs of x, y, got %d numbers", least, most, count)
  end
  return points
end

---@param points number[]
---@param closed boolean
---@param least number
---@param meter number
local function check_spacing(points, closed, least, meter)
  for i = 1, #points - (closed and 0 or 2), 2 do
    local j = (i + 1) % #points + 1
    if length(points[j] - points[i], points[j + 1] - points[i + 1]) < least then
      local hint = j == 1 and " (do not repeat the first point)" or ""
      check.fail("points: points %d and %d are less than %.4g apart%s", (i + 1) / 2, (j + 1) / 2, least * meter, hint)
    end
  end
end

---@param options table
---@param meter number
---@return table
function forms.circle(options, meter)
  local radius = size(options.radius, "radius", limits.min_size / 2, meter)
  local centre = { numbers.offset(options.x, "x", meter), numbers.offset(options.y, "y", meter) }
  local reach = reach_of(centre) + radius
  check_resolvable("circle", radius, reach)
  return new_form("circle", centre, radius, reach)
end

---@param options table
---@param meter number
---@return table
function forms.box(options, meter)
  local box = {
    width = size(options.width, "width", limits.min_size, meter),
    height = size(options.height, "height", limits.min_size, meter),
    x = numbers.offset(options.x, "x", meter),
    y = numbers.offset(options.y, "y", meter),
    angle = options.angle == nil and 0 or numbers.angle(options.angle),
  }
  local x, y, cos, sin = box.x, box.y, math.cos(box.angle), math.sin(box.angle)
  local ax, ay = cos * box.width / 2, sin * box.width / 2
  local bx, by = -sin * box.height / 2, cos * box.height / 2
  local points =
    { x - ax - bx, y - ay - by, x + ax - bx, y + ay - by, x + ax + bx, y + ay + by, x - ax + bx, y - ay + by }
  local reach = reach_of(points)
  check_resolvable("box", math.min(box.width, box.height), reach)
  return new_form("polygon", points, 0, reach, box)
end

---It fills the box of the same options, with its shorter sides rounded.
---@param options table
---@param meter number
---@return table
function forms.capsule(options, meter)
  local form = forms.box(options, meter)
  local box = form.box
  local radius, half = math.min(box.width, box.height) / 2, math.abs(box.width - box.height) / 2
  local angle = box.angle + (box.width < box.height and math.pi / 2 or 0)
  local dx, dy = math.cos(angle) * half, math.sin(angle) * half
  local is_circle = 2 * half < 2 * least_edge(form.reach)
  local points = is_circle and { box.x, box.y } or { box.x - dx, box.y - dy, box.x + dx, box.y + dy }
  return new_form(is_circle and "circle" or "capsule", points, radius, reach_of(points) + radius)
end

---@param options table
---@param meter number
---@return table
function forms.polygon(options, meter)
  local points = read_points(options.points, 3, limits.polygon_points, meter)
  local reach = reach_of(points)
  check_spacing(points, true, least_edge(reach), meter)
  local corners, fault = core.fit_polygon(points, least_edge(reach))
  if fault then
    check.fail(POLYGON_FAULTS[fault], least_edge(reach) * meter)
  end
  return new_form("polygon", corners, 0, reach)
end

---A loop becomes an open chain that ends where it began, since Box2D 3 has no loop of three points. An open
---chain's ghosts carry straight on.
---@param options table
---@param meter number
---@return table
function forms.chain(options, meter)
  local loop = check.flag(options.loop, "loop")
  local given = read_points(options.points, loop and 3 or 2, limits.chain_points, meter)
  local reach, n = reach_of(given), #given
  check_spacing(given, loop, least_edge(reach), meter)
  local points = loop and { given[n - 1], given[n] } or { 2 * given[1] - given[3], 2 * given[2] - given[4] }
  for i = 1, loop and n + 4 or n do
    points[i + 2] = given[(i - 1) % n + 1]
  end
  if not loop then
    points[n + 3], points[n + 4] = 2 * given[n - 1] - given[n - 3], 2 * given[n] - given[n - 2]
  end
  return new_form("chain", points, 0, reach)
end

return forms
