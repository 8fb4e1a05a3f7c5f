-- Engines look for overlaps with sensors only where a step ends, so a bullet can pass one unseen. This casts each
-- bullet's shapes along the way that it went, and tells the tracker what they crossed.
local each = require("tileweld.base.each")
local read = require("tileweld.terrain.read")
local space = require("tileweld.world.space")

local bullets = {}

---What is known of a bullet's last step. Lengths are metres.
---@class tileweld.Flight
---@field x? number Where the step began, and once it is over, where it ended.
---@field y? number
---@field vx number
---@field vy number
---@field placed boolean Whether the game has put it at x, y since the step before.

local FIRST_HIT, EVERY_HIT, OVERLAPS = 0, 1, 2

-- In metres. Shapes are cast this much thinner, so that one which rests against a sensor does not count as inside.
local MARGIN = 0.005
-- In metres. A bullet that ends this far from where its velocity led may have bounced.
local OFF_COURSE = 0.05

---The least distance from a point to the lines of a polygon's edges.
---@param points number[]
---@param x number
---@param y number
---@return number
local function clearance(points, x, y)
  local least = math.huge
  for i = 1, #points, 2 do
    local j = (i + 1) % #points + 1
    local dx, dy = points[j] - points[i], points[j + 1] - points[i + 1]
    least = math.min(least, (dx * (y - points[i + 1]) - dy * (x - points[i])) / math.sqrt(dx * dx + dy * dy))
  end
  return least
end

---A form less the margin, in the game's units. `width` is how far it can move and still overlap where it was.
---@param form tileweld.Form
---@param meter number
---@return { points: number[], radius: number, width: number }
local function thin(form, meter)
  local given, points, x, y = form.points, {}, 0, 0
  for i = 1, #given, 2 do
    x, y = x + given[i] * 2 / #given, y + given[i + 1] * 2 / #given
  end
  local half = form.radius > 0 and form.radius or clearance(given, x, y)
  local kept = math.max(0.5, 1 - MARGIN / half)
  local scale = form.radius > 0 and 1 or kept
  for i = 1, #given, 2 do
    points[i], points[i + 1] = (x + (given[i] - x) * scale) * meter, (y + (given[i + 1] - y) * scale) * meter
  end
  form.thinned = { points = points, radius = form.radius * kept * meter, width = half * meter }
  return form.thinned
end

---Asks about a shape that starts at x, y and moves by dx, dy, in the game's units.
---@param quest integer
---@param shape tileweld.Shape
---@param ... number dx, dy, x, y, angle
---@return any ...
local function ask(quest, shape, ...)
  local world, form = shape._world, shape._form
  local outline, dx, dy, x, y, angle = form.thinned or thin(form, world._meter), ...
  -- stylua: ignore
  return space.of(world):area(
    quest, form.mask, form.category, quest ~= FIRST_HIT, shape._body._id, dx, dy, x, y, angle, 0, 0, outline.radius,
    outline.points
  )
end

---Tells the tracker of a hit, if just one of the two is a sensor and one is on a dynamic body.
---@type fun(shape: tileweld.Shape, id?: integer, ...: any): integer?
local report = function(shape, id, _, x, y, nx, ny, _, _, _, _, _, material)
  local world, senses = shape._world, shape._form.sensor
  local part, meter = id and world._parts[id], world._meter
  if not part or shape._body._type ~= "dynamic" and part._body._type ~= "dynamic" then
    return id
  elseif material then
    local native = read.native(part.terrain)
    if part._body._type ~= "static" then
      local at_x, at_y, angle = world._driver:pose(part._body._id)
      native:set_frame(at_x * meter, at_y * meter, angle)
    end
    -- A speck just inside the surface stands for both the piece and the shape.
    x, y = x / meter - nx * MARGIN, y / meter - ny * MARGIN
    local x1, y1, x2, y2 = x - MARGIN / 2, y - MARGIN / 2, x + MARGIN / 2, y + MARGIN / 2
    -- stylua: ignore
    world._events.touches:overlap(
      shape._id, id, native, material, x1, y1, x2, y2, false, shape._body._id, senses, x1, y1, x2, y2
    )
  elseif part._form.sensor ~= senses then
    world._events.touches:pair(shape._id, id, x / meter, y / meter, 0, 0)
  end
  return id
end

---@param quest integer
---@param shape tileweld.Shape
---@param ... number As for `ask`.
local function report_all(quest, shape, ...)
  local finds, index = ask(quest, shape, ...), 1
  while finds and report(shape, finds:get(index)) do
    index = index + 1
  end
end

---The share of a move after which a body first meets something solid, or 0 if it meets nothing.
---@param body tileweld.Body
---@param ... number As for `ask`.
---@return number
local function free_share(body, ...)
  local least
  for _, shape in ipairs(body._shapes) do
    if not shape._form.sensor and shape._form.kind ~= "chain" then
      local _, fraction = ask(FIRST_HIT, shape, ...)
      least = fraction and math.min(fraction, least or 1) or least
    end
  end
  return least or 0
end

---The way is taken as two straight legs: along the first velocity as far as a bounce, and from there to the end.
---@param body tileweld.Body
---@param flight tileweld.Flight
---@param dt number
local function retrace(body, flight, dt)
  local meter, end_x, end_y, angle = body._world._meter, body._world._driver:pose(body._id)
  local x, y, dx, dy = flight.x * meter, flight.y * meter, flight.vx * dt * meter, flight.vy * dt * meter
  local gone_x, gone_y = end_x * meter - x, end_y * meter - y
  flight.x, flight.y = end_x, end_y
  local bounced = body._type == "dynamic" and math.abs(gone_x - dx) + math.abs(gone_y - dy) > OFF_COURSE * meter
  local share = bounced and free_share(body, dx, dy, x, y, angle) or 0
  dx, dy = dx * share, dy * share
  local length = math.abs(dx) + math.abs(dy) + math.abs(gone_x - dx) + math.abs(gone_y - dy)
  for _, shape in ipairs(body._shapes) do
    if shape._form.kind ~= "chain" and length > (shape._form.thinned or thin(shape._form, meter)).width then
      if flight.placed then
        report_all(OVERLAPS, shape, 0, 0, x, y, angle)
      end
      if share > 0 then
        report_all(EVERY_HIT, shape, dx, dy, x, y, angle)
      end
      report_all(EVERY_HIT, shape, gone_x - dx, gone_y - dy, x + dx, y + dy, angle)
    end
  end
end

---Call this when a body is made or removed, and when its `bullet` changes.
---@param body tileweld.Body
function bullets.note(body)
  local flights = body._world._flights
  flights[body] = body._live and body._record.bullet and (flights[body] or { vx = 0, vy = 0, placed = true }) or nil
end

---Notes where the bullets start.
---@param world tileweld.World
---@return boolean needed Whether `after_step` has anything to do.
function bullets.before_step(world)
  local handlers = world._events.handlers
  if handlers.enter.count + handlers.leave.count == 0 then
    return false
  end
  for body, flight in each(world._flights) do
    local x, y = world._driver:pose(body._id)
    flight.placed, flight.x, flight.y = x ~= flight.x or y ~= flight.y, x, y
    flight.vx, flight.vy = world._driver:velocity(body._id)
  end
  return true
end

---@param world tileweld.World
---@param dt number
function bullets.after_step(world, dt)
  for body, flight in each(world._flights) do
    if body._type ~= "static" then
      retrace(body, flight, dt)
    end
  end
end

return bullets
