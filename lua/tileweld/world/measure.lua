-- Mass and bounds of shapes. Computed here, they are exact and the same on every engine.
local limits = require("tileweld.base.limits")
local rotation = require("tileweld.base.rotation")

local measure = {}

---Area, its first moments, and its second moment about the body's origin.
---@param form tileweld.Form
---@return number area
---@return number x
---@return number y
---@return number moment
local function moments(form)
  local points = form.points
  if form.kind == "circle" then
    local x, y, area = points[1], points[2], math.pi * form.radius ^ 2
    return area, area * x, area * y, area * (form.radius ^ 2 / 2 + x * x + y * y)
  elseif form.kind == "capsule" then
    local x, y, radius = (points[1] + points[3]) / 2, (points[2] + points[4]) / 2, form.radius
    local half = math.sqrt((points[1] - x) ^ 2 + (points[2] - y) ^ 2)
    local box, caps = 4 * half * radius, math.pi * radius ^ 2
    local own = box * (half ^ 2 + radius ^ 2) / 3
      + caps * (radius ^ 2 / 2 + half ^ 2 + 8 * half * radius / (3 * math.pi))
    return box + caps, (box + caps) * x, (box + caps) * y, own + (box + caps) * (x * x + y * y)
  end
  local area, x, y, moment = 0, 0, 0, 0
  for i = 1, #points, 2 do
    local j = (i + 1) % #points + 1
    local ax, ay, bx, by = points[i], points[i + 1], points[j], points[j + 1]
    local part = (ax * by - bx * ay) / 2
    area, x, y = area + part, x + part * (ax + bx) / 3, y + part * (ay + by) / 3
    moment = moment + part * (ax * ax + ax * bx + bx * bx + ay * ay + ay * by + by * by) / 6
  end
  return area, x, y, moment
end

---A body with nothing that weighs has 1 kg and does not turn.
---@param mass number
---@return number mass Within the limits.
---@return boolean weighs
function measure.bounded(mass)
  local weighs = mass > 1e-100
  return weighs and math.min(math.max(mass, limits.min_mass), limits.max_mass) or 1, weighs
end

---@param shapes tileweld.Shape[]
---@param tiles? tileweld.Tiles
---@return number mass
---@return number x The centre of mass.
---@return number y
---@return number inertia About it.
function measure.mass(shapes, tiles)
  local mass, x, y, moment, reach = 0, 0, 0, 0, 0
  if tiles then
    mass, x, y, moment, reach = tiles.mass, tiles.x, tiles.y, tiles.moment, tiles._form.reach
  end
  for _, shape in ipairs(shapes) do
    local density, area, area_x, area_y, area_moment = shape._record.density, moments(shape._form)
    mass, x, y = mass + density * area, x + density * area_x, y + density * area_y
    moment = moment + density * area_moment
    reach = shape._form.sensor and reach or math.max(reach, shape._form.reach)
  end
  local bounded, weighs = measure.bounded(mass)
  if not weighs then
    return bounded, 0, 0, 0
  end
  x, y = x / mass, y / mass
  local offset = x * x + y * y
  -- Much less than this is lost in single precision, or lets a knock at the far end spin the body without bound.
  local spread = math.max(moment / mass - offset, 2e-6 + 2e-5 * offset + 1e-6 * reach * reach)
  return bounded, x, y, bounded * spread
end

---A body's shapes, and a tile body's cells as one more.
---@param body tileweld.Body
---@return tileweld.Shape[]
function measure.all_shapes(body)
  local all = {}
  for i, shape in ipairs(body._shapes) do
    all[i] = shape
  end
  all[#all + 1] = body._tiles --[[@as tileweld.Shape]]
  return all
end

---The same without the sensors.
---@param body tileweld.Body
---@param tiles? tileweld.Tiles In place of the body's.
---@return tileweld.Shape[]
function measure.solid_shapes(body, tiles)
  ---@type table[]
  local solid = { tiles or body._tiles }
  for _, shape in ipairs(body._shapes) do
    solid[#solid + 1] = not shape._form.sensor and shape or nil
  end
  return solid
end

---Adds a form to an outline as the one-way rule takes it.
---@param outline number[]
---@param form tileweld.Form|tileweld.DriverShape
---@return number[] outline
function measure.discs(outline, form)
  local n, points, radius = #outline, form.points, form.radius - (form.skin or 0)
  for i = 1, #points, 2 do
    outline[n + 1], outline[n + 2], outline[n + 3], n = points[i], points[i + 1], radius, n + 3
  end
  return outline
end

---Moves a form within its body's frame.
---@param form tileweld.Form
---@param dx number
---@param dy number
function measure.shift(form, dx, dy)
  local points, reach = form.points, 0
  for i = 1, #points, 2 do
    points[i], points[i + 1] = points[i] + dx, points[i + 1] + dy
    reach = math.max(reach, math.sqrt(points[i] ^ 2 + points[i + 1] ^ 2))
  end
  form.reach = reach + form.radius
  if form.box then
    form.box.x, form.box.y = form.box.x + dx, form.box.y + dy
  end
end

---The box around some shapes of a body in this pose; the body's position if there are none.
---@param shapes tileweld.Shape[]
---@param x number
---@param y number
---@param angle number
---@return number x1
---@return number y1
---@return number x2
---@return number y2
function measure.bounds(shapes, x, y, angle)
  if #shapes == 0 then
    return x, y, x, y
  end
  local x1, y1, x2, y2 = math.huge, math.huge, -math.huge, -math.huge
  for _, shape in ipairs(shapes) do
    local points, radius, ghost = shape._form.points, shape._form.radius, shape._form.kind == "chain" and 2 or 0
    for i = 1 + ghost, #points - ghost, 2 do
      local at_x, at_y = rotation.to_world(x, y, angle, points[i], points[i + 1])
      x1, x2 = math.min(x1, at_x - radius), math.max(x2, at_x + radius)
      y1, y2 = math.min(y1, at_y - radius), math.max(y2, at_y + radius)
    end
  end
  return x1, y1, x2, y2
end

return measure
