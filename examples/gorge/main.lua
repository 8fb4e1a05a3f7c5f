-- Joints and casts: `make play EXAMPLE=gorge`. course.lua has the physics, and this file the controls and the picture.
-- luacheck: globals love
---@diagnostic disable: duplicate-set-field
local Course = require("course")
local art = require("art") --[[@as table]]
local backend = require("tileweld.love")

local SCALE, STEP = 28, 1 / 60
local HELP = "Arrows drive. Hold the mouse button to hang from the hook. R starts again, and Tab shows the physics."

local graphics = love.graphics
local course, view
local owed, debugging = 0, false

local function start()
  course = Course.new(backend.world)
  view = backend.view(course.terrain:grid(), { terrain = course.terrain, sheet = art.sheet, tiles = art.tiles })
end

start()

---@return number x Of the window's left edge, in metres.
local function camera()
  local width, _, _, right = graphics.getWidth() / SCALE, course.terrain:bounds()
  return math.max(0, math.min(course.car:position() - width * 0.4, right - width))
end

---@return number x
---@return number y
local function pointer()
  local x, y = love.mouse.getPosition()
  return camera() + x / SCALE, y / SCALE
end

function love.mousepressed()
  course:throw(pointer())
end

function love.mousereleased()
  course:let_go()
end

function love.keypressed(key)
  if key == "r" then
    course.world:destroy()
    start()
  elseif key == "tab" then
    debugging = not debugging
  end
end

function love.update(dt)
  owed = math.min(owed + dt, 0.1)
  while owed >= STEP do
    course:step((love.keyboard.isDown("right") and 1 or 0) - (love.keyboard.isDown("left") and 1 or 0))
    owed = owed - STEP
  end
end

---@param body tileweld.Body
---@param draw function Draws in the body's frame.
local function on(body, draw)
  graphics.push()
  graphics.translate(body:position())
  graphics.rotate(body:angle())
  draw()
  graphics.pop()
end

local function draw_ground()
  graphics.setColor(1, 1, 1)
  view:draw()
  local x, y = Course.FLAG_X, Course.FLAG_Y
  graphics.setColor(0.2, 0.2, 0.25)
  graphics.line(x, y, x, y - 3)
  graphics.setColor(0.2, 0.65, 0.3)
  graphics.polygon("fill", x, y - 3, x + 1.3, y - 2.6, x, y - 2.2)
end

local function draw_plank()
  graphics.setColor(0.3, 0.2, 0.1)
  graphics.line(-Course.PLANK / 2, 0, Course.PLANK / 2, 0)
  graphics.setColor(0.8, 0.6, 0.3)
  graphics.rectangle("fill", -Course.PLANK * 0.42, -0.1, Course.PLANK * 0.84, 0.2)
end

local function draw_bodywork()
  graphics.setColor(0.85, 0.2, 0.2)
  graphics.polygon("fill", Course.BODYWORK)
end

local function draw_wheel()
  graphics.setColor(0.15, 0.15, 0.18)
  graphics.circle("fill", 0, 0, Course.WHEEL, 24)
  graphics.setColor(0.8, 0.8, 0.85)
  graphics.line(-Course.WHEEL * 0.6, 0, Course.WHEEL * 0.6, 0)
end

local function draw_hook()
  local target = course.hook or course:aim(pointer())
  graphics.setColor(0.2, 0.2, 0.25)
  if target then
    graphics.circle(course.hook and "fill" or "line", target.x, target.y, 0.2, 16)
  end
  if course.hook then
    graphics.line(course.hook.joint:anchors())
  end
end

function love.draw()
  graphics.clear(0.72, 0.86, 0.95)
  graphics.push("all")
  graphics.scale(SCALE)
  graphics.translate(-camera(), 0)
  graphics.setLineStyle("rough")
  graphics.setLineWidth(0.08)
  draw_ground()
  draw_hook()
  for _, plank in ipairs(course.planks) do
    on(plank, draw_plank)
  end
  on(course.car, draw_bodywork)
  for _, wheel in ipairs(course.wheels) do
    on(wheel, draw_wheel)
  end
  if debugging then
    backend.draw(course.world)
  end
  graphics.pop()
  graphics.print(course:is_won() and "You made it! R starts again." or HELP, 40, graphics.getHeight() - 22)
end
