-- Draws what the engine collides with.
local check = require("tileweld.base.check")
local contents = require("tileweld.engines.love.contents")
local geometry = require("tileweld.engines.love.geometry")
local read = require("tileweld.terrain.read")
local screen = require("tileweld.view.screen")
local versions = require("tileweld.engines.love.versions")

local COLORS = {
  solid = { 0.35, 0.9, 0.45 },
  one_way = { 1, 0.8, 0.25 },
  sensor = { 0.3, 0.7, 1 },
  awake = { 1, 0.45, 0.55 },
  joint = { 0.55, 0.95, 0.95 },
  path = { 1, 1, 1 },
  field = { 1, 0.65, 0.25 },
  asleep = { 0.65, 0.65, 0.7 },
}
local TICK, ARROW = 4, 16 -- pixels on the screen

---Each segment has a tick on its solid side.
---@param points number[]
---@param pixel number
local function draw_chain(points, pixel)
  for i = 1, #points - 2, 2 do
    local x1, y1, x2, y2 = points[i], points[i + 1], points[i + 2], points[i + 3]
    local nx, ny = geometry.normal(x1, y1, x2, y2)
    local x, y = (x1 + x2) / 2, (y1 + y2) / 2
    love.graphics.line(x1, y1, x2, y2)
    love.graphics.line(x, y, x - nx * TICK * pixel, y - ny * TICK * pixel)
  end
end

---@param fixture table
---@param color number[]
---@param pixel number
local function draw_fixture(fixture, color, pixel)
  local graphics, points, radius = love.graphics, geometry.points(fixture)
  local kind = fixture:getType()
  for _, mode in ipairs({ "fill", "line" }) do
    graphics.setColor(color[1], color[2], color[3], mode == "fill" and 0.2 or 1)
    if kind == "circle" then
      graphics.circle(mode, points[1], points[2], radius, 32)
    elseif kind == "polygon" then
      graphics.polygon(mode, points)
    end
  end
  if kind == "circle" then
    graphics.line(points[1], points[2], points[1] + radius, points[2])
  elseif kind == "chain" then
    draw_chain(points, pixel)
  end
end

---@param body table
---@param surface_of table<table, tileweld.love.Surface>
---@param pixel number
local function draw_body(body, surface_of, pixel)
  local state = body:getType() == "static" and "solid" or body:isAwake() and "awake" or "asleep"
  love.graphics.push()
  love.graphics.translate(body:getPosition())
  love.graphics.rotate(body:getAngle())
  for _, fixture in ipairs(versions.fixtures(body)) do
    local surface = surface_of[fixture]
    draw_fixture(fixture, COLORS[surface and surface.material.role or fixture:isSensor() and "sensor" or state], pixel)
  end
  love.graphics.pop()
end

---A line from each anchor to the other, and from each to its body's centre.
---@param joint tileweld.Joint
---@param scale number
---@param pixel number
local function draw_joint(joint, scale, pixel)
  local graphics, points = love.graphics, { joint:anchors() }
  graphics.setColor(COLORS.joint[1], COLORS.joint[2], COLORS.joint[3], 1)
  for i, body in ipairs({ joint.body, joint.other or false }) do
    local x, y = points[2 * i - 1] / scale, points[2 * i] / scale
    graphics.circle("fill", x, y, TICK * pixel, 12)
    if body and not read.is_terrain(body) then
      local centre_x, centre_y = body:center_of_mass()
      graphics.line(x, y, centre_x / scale, centre_y / scale)
    end
  end
  graphics.line(points[1] / scale, points[2] / scale, points[3] / scale, points[4] / scale)
end

---@param points number[]
---@param pixel number
local function draw_path(points, pixel)
  love.graphics.setColor(COLORS.path[1], COLORS.path[2], COLORS.path[3], 1)
  for i = 1, #points - 1, 2 do
    love.graphics.circle(i + 1 == #points and "fill" or "line", points[i], points[i + 1], TICK * pixel, 12)
    if i > 1 then
      love.graphics.line(points[i - 2], points[i - 1], points[i], points[i + 1])
    end
  end
end

---Arrows all over the screen. Their spacing is a power of two, so that they stay in place as the camera moves.
---@param field table
---@param pixel number
local function draw_field(field, pixel)
  local box, step = {}, 2 ^ math.ceil(math.log(ARROW * pixel) / math.log(2))
  screen.box(0, 0, 0, box)
  love.graphics.setColor(COLORS.field[1], COLORS.field[2], COLORS.field[3], 1)
  for row = math.floor(box[2] / step), math.floor(box[4] / step) do
    for col = math.floor(box[1] / step), math.floor(box[3] / step) do
      local x, y = (col + 0.5) * step, (row + 0.5) * step
      if field:distance(x, y) then
        local dx, dy = field:direction(x, y)
        dx, dy = (dx or 0) * step / 6, (dy or 0) * step / 6
        love.graphics.line(x - 2 * dx, y - 2 * dy, x + 2 * dx, y + 2 * dy)
        love.graphics.line(x + dx - dy, y + dy + dx, x + 2 * dx, y + 2 * dy, x + dx + dy, y + dy - dx)
      end
    end
  end
end

---@param subject any
---@return table[] bodies
---@return table surface_of
---@return number scale The game's units in one of LÖVE's.
local function contents_of(subject)
  local link
  if read.is_terrain(subject) then
    read.check(subject)
    link = read.link(subject) --[[@as any]]
  end
  if link and link.relay then
    return link.pieces:bodies(), link.relay.surface_of, 1
  end
  local bodies, surface_of, scale = contents(link or subject)
  if not bodies then
    check.refuse("draw", "a world of tileweld.love, a terrain on love.physics, a path or a field", subject)
  end
  return bodies or {}, surface_of or {}, scale or 1
end

---@param subject any
---@return "path"|"field"|"bodies"
local function kind_of(subject)
  if type(subject) ~= "table" and type(subject) ~= "userdata" then
    return "bodies"
  elseif type(subject) == "table" and type(subject.points) == "table" then
    for i = 1, #subject.points + #subject.points % 2 do
      check.number(subject.points[i], "draw: a path's point")
    end
    return "path"
  end
  return getmetatable(subject) and subject.direction and subject.distance and "field" or "bodies"
end

---Draws a world of `tileweld.love`, a terrain on any love.physics world, a path or a field, with the current transform.
---@param subject any
return function(subject)
  local kind, bodies, surface_of, scale = kind_of(subject), {}, {}, 1
  if kind == "bodies" then
    bodies, surface_of, scale = contents_of(subject)
  end
  if not love.graphics then
    check.fail("draw needs love.graphics")
  end
  local graphics = love.graphics
  graphics.push("all")
  graphics.scale(scale)
  local x0, y0 = graphics.transformPoint(0, 0)
  local x1, y1 = graphics.transformPoint(100, 0)
  local pixel = 100 / math.sqrt((x1 - x0) ^ 2 + (y1 - y0) ^ 2)
  graphics.setLineWidth(pixel)
  graphics.setLineStyle("rough")
  graphics.setLineJoin("none")
  for _, body in ipairs(bodies) do
    draw_body(body, surface_of, pixel)
  end
  if kind == "path" then
    draw_path(subject.points, pixel)
  elseif kind == "field" and screen.find() then
    draw_field(subject, pixel)
  elseif kind == "bodies" and not read.is_terrain(subject) then
    for _, joint in ipairs(subject:joints()) do
      draw_joint(joint, scale, pixel)
    end
  end
  graphics.pop()
end
