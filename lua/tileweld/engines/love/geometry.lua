-- Measurements of love.physics fixtures, in the world and in LÖVE's units.
local rotation = require("tileweld.base.rotation")
local versions = require("tileweld.engines.love.versions")

local geometry = {}

---@param fixture table A chain.
---@param child integer
---@return number x1, number y1, number x2, number y2 In its body's frame.
function geometry.local_segment(fixture, child)
  local shape = versions.shape(fixture)
  local x1, y1 = shape:getPoint(child)
  return x1, y1, shape:getPoint(child + 1)
end

---@param fixture table A chain.
---@param child integer
---@return number x1, number y1, number x2, number y2
function geometry.segment(fixture, child)
  return fixture:getBody():getWorldPoints(geometry.local_segment(fixture, child))
end

---A shape's vertices in its body's frame, or a circle's centre.
---@param fixture table
---@return number[] points
---@return number radius 0 unless a circle.
function geometry.points(fixture)
  local shape = versions.shape(fixture)
  local kind = shape:getType()
  if kind == "circle" then
    return { shape:getPoint() }, shape:getRadius()
  elseif kind ~= "chain" then
    return { shape:getPoints() }, 0
  end
  local points = {}
  for i = 1, shape:getVertexCount() do -- getPoints overflows the stack on a long chain
    points[2 * i - 1], points[2 * i] = shape:getPoint(i)
  end
  return points, 0
end

---The tight box around points in a body's frame. LÖVE's own boxes have a skin, and cover the last step's sweep.
---@param body table
---@param points number[]
---@param radius number
---@param scale number LÖVE's units in one of the points' and the result's.
---@return number x1, number y1, number x2, number y2
function geometry.box(body, points, radius, scale)
  local x1, y1, x2, y2 = math.huge, math.huge, -math.huge, -math.huge
  local x0, y0, angle = body:getTransform()
  for i = 1, #points, 2 do
    local x, y = rotation.to_world(x0 / scale, y0 / scale, angle, points[i], points[i + 1])
    x1, y1, x2, y2 = math.min(x1, x), math.min(y1, y), math.max(x2, x), math.max(y2, y)
  end
  return x1 - radius, y1 - radius, x2 + radius, y2 + radius
end

---@param fixture table
---@return number x1, number y1, number x2, number y2
function geometry.bounds(fixture)
  local points, radius = geometry.points(fixture)
  return geometry.box(fixture:getBody(), points, radius, 1)
end

---The point of a segment that is nearest to (x, y), and the square of its distance.
---@return number x, number y, number distance
function geometry.nearest(x, y, x1, y1, x2, y2)
  local dx, dy = x2 - x1, y2 - y1
  local along = math.max(0, math.min(1, ((x - x1) * dx + (y - y1) * dy) / (dx * dx + dy * dy)))
  local px, py = x1 + along * dx, y1 + along * dy
  return px, py, (px - x) ^ 2 + (py - y) ^ 2
end

---The unit normal on a segment's open side.
---@return number nx, number ny
function geometry.normal(x1, y1, x2, y2)
  local length = math.sqrt((x2 - x1) ^ 2 + (y2 - y1) ^ 2)
  return (y2 - y1) / length, (x1 - x2) / length
end

---@param owner table A World or a Body.
---@return table[] contacts Those that touch.
function geometry.touching(owner)
  local touching = {}
  for _, contact in ipairs(owner:getContacts()) do
    if contact:isTouching() then
      touching[#touching + 1] = contact
    else
      contact:release() -- LÖVE never invalidates these, and they must not outlive their world
    end
  end
  return touching
end

---A touching contact's two points (one, twice, if it has one) and its normal, from the first fixture to the second.
---@param contact table
---@param sign number -1 turns the normal round.
---@return number x1, number y1, number x2, number y2, number nx, number ny
function geometry.manifold(contact, sign)
  local x1, y1, x2, y2 = contact:getPositions()
  local nx, ny = contact:getNormal()
  return x1, y1, x2 or x1, y2 or y1, nx * sign, ny * sign
end

return geometry
