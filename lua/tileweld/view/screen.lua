-- Where the screen lies under LÖVE's current transform.
local rotation = require("tileweld.base.rotation")

local screen = {}

local xs, ys = {}, {}

---@return number x
---@return number y
---@return number width
---@return number height
local function target()
  local graphics = love.graphics
  local x, y, width, height = graphics.getScissor()
  local canvas = graphics.getCanvas()
  canvas = type(canvas) == "table" and canvas[1][1] or canvas -- as it is when there is a depth or stencil canvas
  local across, down = graphics.getDimensions()
  if canvas then
    across, down = canvas:getDimensions()
  end
  if not x then
    return 0, 0, across, down
  end
  return x, y, math.min(width, across - x), math.min(height, down - y)
end

---Finds the corners of the current canvas or the window, or of the scissor if there is one.
---@return boolean any False if the transform has shrunk everything to nothing.
function screen.find()
  local x, y, width, height = target()
  local sum = 0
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
