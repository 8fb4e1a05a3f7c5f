-- Box2D 2 shares an overlap out among all who take part in it, so a kinematic body would press what it crushes through
-- the ground. It passes over such a body instead. csrc/box2d/v2_4/crushing.cpp is the same rule for the native engine.
local geometry = require("tileweld.engines.love.geometry")
local versions = require("tileweld.engines.love.versions")

local DEEPEST = 0.03 -- metres
local SQUARE_ON, WEDGED = 0.9, 0.5 -- cosines between a push and what stands against it
local LONGEST_ROW = 4 -- of other bodies between the crushed one and the ground

---Whether something static stands against a push on a body, directly or behind a row of others.
---@param body table
---@param least number A cosine.
---@param row integer
---@return boolean
local function is_blocked(body, push_x, push_y, least, row)
  for _, contact in ipairs(geometry.touching(body)) do
    local a, b = versions.fixtures(contact)
    local sign, nx, ny = a:getBody() == body and 1 or -1, contact:getNormal()
    if sign * (nx * push_x + ny * push_y) > least and contact:isEnabled() and not (a:isSensor() or b:isSensor()) then
      local other = (sign == 1 and b or a):getBody()
      local kind = other:getType()
      if kind == "static" or kind == "dynamic" and row > 0 and is_blocked(other, push_x, push_y, least, row - 1) then
        return true
      end
    end
  end
  return false
end

---How far a fixture reaches along a direction, from the world's origin.
---@param fixture table
---@param child integer
---@return number
local function reach_along(fixture, child, nx, ny)
  local shape, body, furthest = versions.shape(fixture), fixture:getBody(), -math.huge
  local points = shape:getType() == "chain" and { geometry.local_segment(fixture, child) } or geometry.points(fixture)
  for i = 1, #points, 2 do
    local x, y = body:getWorldPoint(points[i], points[i + 1])
    furthest = math.max(furthest, x * nx + y * ny)
  end
  return furthest + shape:getRadius()
end

---Whether a contact of a kinematic body must be disabled in this step.
---@param contact table
---@param dt number
---@return boolean
return function(contact, dt)
  local a, b = versions.fixtures(contact)
  local sign, nx, ny = a:getBody():getType() == "kinematic" and 1 or -1, contact:getNormal()
  local crusher, body = (sign == 1 and a or b):getBody(), (sign == 1 and b or a):getBody()
  if not is_blocked(body, sign * nx, sign * ny, WEDGED, LONGEST_ROW) then
    return false
  end
  local depth = reach_along(a, (contact:getChildren()), nx, ny) + reach_along(b, 1, -nx, -ny)
  local vx, vy = crusher:getLinearVelocityFromWorldPoint(contact:getPositions())
  local room = DEEPEST * love.physics.getMeter() - depth
  local is_closing = sign * (vx * nx + vy * ny) * dt > room
  return room < 0 or is_closing and is_blocked(body, sign * nx, sign * ny, SQUARE_ON, LONGEST_ROW)
end
