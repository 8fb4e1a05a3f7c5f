-- The debug overlay: the shapes that the engine really has, and a few numbers.
local draw_physics = require("tileweld.love").draw
local font = require("view.font")
local paint = require("view.paint")
local screen = require("view.screen")

local graphics = love.graphics

---@param scene platformer.Scene
return function(scene)
  local level = scene.level
  local report, legs = level.terrain:report(), level.player.controller
  paint.use(0x171328, 0.55)
  graphics.rectangle("fill", 0, 0, screen.width, screen.height)
  paint.use(0xffffff)
  local counts = "%d fps   %d chunks   %d segments   %d rebuilds   %d entities   %s"
  local state = legs.grounded and "on the ground" or legs.sliding and "on a wall" or "in the air"
  local fps = love.timer.getFPS()
  font.write(counts:format(fps, report.chunks, report.segments, report.rebuilds, #level:entities(), state), 8, 212)
  scene:apply_camera()
  graphics.setLineWidth(0.5)
  draw_physics(level.world)
end
