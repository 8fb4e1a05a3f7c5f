-- The game is drawn small, and enlarged to the window by a whole factor.
local graphics = love.graphics
graphics.setDefaultFilter("nearest", "nearest")

local screen = { width = 400, height = 224 }
local canvas = graphics.newCanvas(screen.width, screen.height)

---Draws in the picture's coordinates at the window's full resolution.
---@param draw function
---@param ... any
function screen.draw_over(draw, ...)
  local width, height = graphics.getDimensions()
  local scale = math.max(1, math.floor(math.min(width / screen.width, height / screen.height)))
  local x, y = math.floor((width - screen.width * scale) / 2), math.floor((height - screen.height * scale) / 2)
  graphics.push("all")
  graphics.setScissor(x, y, screen.width * scale, screen.height * scale)
  graphics.translate(x, y)
  graphics.scale(scale)
  draw(...)
  graphics.pop()
end

---@param draw function
---@param ... any
function screen.draw(draw, ...)
  graphics.push("all")
  graphics.setCanvas(canvas)
  graphics.setLineStyle("rough")
  draw(...)
  graphics.pop()
  screen.draw_over(graphics.draw, canvas)
end

return screen
