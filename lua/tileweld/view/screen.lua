-- Where the screen lies under LÖVE's current transform.
local rotation = require("tileweld.base.rotation")

local screen = {}

local xs, ys = {}, {}

---Finds the corners of the current canvas or the window, or of the scissor if there is one.
---@return boolean any False if the transform has shrunk everything to nothing.
function screen.find()
  local canvas, sum, x, y, width, height = love.graphics.getCanvas(), 0, love.graphics.getScissor()
  local across, down = love.graphics.getDimensions()
  if canvas then
    across, down = (type(canvas) == "table" and canvas[1][1] or canvas):getDimensions() -- a table with a stencil
  end
  x, y = x or 0, y or 0
  width, height = math.min(width or across, across - x), math.min(height or down, down - y)
  for corner = 0, 3 do
    xs[corner], ys[corner] = love.graphics.inverseTransformPoint(x + corner % 2 * width, corner < 2 and y or y + height)
    sum = sum + xs[corner] + ys[corner]
  end
  return sum - sum == 0 and width > 0 and height > 0
end

---Fills a list with the box around those corners, in a frame that has this origin and angle.
---@param x number
---@param y number
---@param angle number
---@param box number[]
function screen.box(x, y, angle, box)
  local x1, y1, x2, y2 = math.huge, math.huge, -math.huge, -math.huge
  for corner = 0, 3 do
    local u, v = rotation.to_local(x, y, angle, xs[corner], ys[corner])
    x1, y1, x2, y2 = math.min(x1, u), math.min(y1, v), math.max(x2, u), math.max(y2, v)
  end
  box[1], box[2], box[3], box[4] = x1, y1, x2, y2
end

return screen
