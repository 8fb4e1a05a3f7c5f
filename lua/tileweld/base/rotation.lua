-- Points between the world and a frame that lies in it at x, y, turned by an angle. A direction is a point of a frame
-- at 0, 0.
local cos, sin = math.cos, math.sin

local rotation = {}

---@param frame_x number
---@param frame_y number
---@param angle number
---@param x number In the frame.
---@param y number
---@return number x In the world.
---@return number y
function rotation.to_world(frame_x, frame_y, angle, x, y)
  local c, s = cos(angle), sin(angle)
  return frame_x + c * x - s * y, frame_y + s * x + c * y
end

---@param frame_x number
---@param frame_y number
---@param angle number
---@param x number In the world.
---@param y number
---@return number x In the frame.
---@return number y
function rotation.to_local(frame_x, frame_y, angle, x, y)
  local c, s, dx, dy = cos(angle), sin(angle), x - frame_x, y - frame_y
  return c * dx + s * dy, c * dy - s * dx
end

return rotation
