-- The snag sweep: drives a box and a ball along each straight surface, pressed to it as gravity presses to a floor.
local check = require("tileweld.base.check")
local find_surfaces = require("tileweld.game.surfaces")

---@class tileweld.Snag
---@field x number A point on the surface.
---@field y number
---@field surface "floor"|"slope"|"wall"|"ceiling"
---@field shape "box"|"ball"
---@field speed number Negative when going left, or on a wall towards lesser y.

---@class tileweld.Probe
---@field body tileweld.Body
---@field surface tileweld.StraightSurface
---@field shape "box"|"ball"
---@field speed number
---@field tx number The direction along the surface in which speeds are positive.
---@field ty number
---@field to number How far along that direction its run ends.
---@field half number From its centre to the surface.

-- In metres and seconds.
local WIDTH, HEIGHT, LIP, SPEEDS = 0.7, 0.9, 0.15, { 1.07, 3.31, 5.17, 8.39 }
local CLEARANCE, HOP_SPEED = 0.02, 0.1
local PRESSURE = 30 -- What presses a probe to a wall in a level without gravity.
local SETTLING_STEPS, WARM_UP_STEPS = 12, 3

local Sweep = {}
Sweep.__index = Sweep

---@param level tileweld.GameLevel
---@param options tileweld.SweepOptions
local function new_sweep(level, options)
  local meter = level.world:meter()
  local _, gravity = level.world:gravity()
  local self = setmetatable({ world = level.world, dt = level.game.step, meter = meter, snags = {} }, Sweep)
  self.terrain, self.down, self.has_floors = level.terrain, gravity < 0 and -1 or 1, gravity ~= 0
  self.pressure = self.has_floors and math.abs(gravity) or PRESSURE * meter
  local surfaces = options.surfaces or (self.has_floors and "floors" or "all")
  self.all = check.choice(surfaces, "sweep: surfaces", { "floors", "all" }) == "all"
  if not (self.all or self.has_floors) then
    check.fail('sweep: the level has no gravity, so no floors; use surfaces = "all"')
  end
  self.width = check.number(options.width or WIDTH * meter, "sweep: width", 0.05 * meter)
  self.height = math.max(check.number(options.height or HEIGHT * meter, "sweep: height", 0.05 * meter), self.width)
  self.lip = check.number(options.lip or LIP * meter, "sweep: lip", 0)
  self.speeds = {}
  for index, speed in ipairs(check.type(options.speeds or SPEEDS, "sweep: speeds", "table")) do
    self.speeds[index] = options.speeds and check.number(speed, "sweep: a speed", 0.01 * meter) or speed * meter
  end
  if not self.speeds[1] then
    check.fail("sweep: speeds: expected at least one")
  end
  return self
end

---Leaves only what is fixed in place, and returns the box around it.
---@param level tileweld.GameLevel
---@return number x1
---@return number y1
---@return number x2
---@return number y2
local function clear_level(level)
  local x1, y1, x2, y2 = level.terrain:bounds()
  level.terrain:stream(nil)
  for _, body in ipairs(level.world:bodies()) do
    local entity = level._roster.by_body[body]
    if body:type() == "dynamic" or entity and (body:type() == "kinematic" or not entity:_is_solid()) then
      body:destroy()
    else
      body:set_velocity(0, 0)
      local left, top, right, bottom = body:bounds()
      x1, y1, x2, y2 = math.min(x1, left), math.min(y1, top), math.max(x2, right), math.max(y2, bottom)
    end
  end
  return x1, y1, x2, y2
end

---@param surface tileweld.StraightSurface
---@param shape "box"|"ball"
---@param speed number
---@return tileweld.Probe
function Sweep:place(surface, shape, speed)
  local nx, ny, from, to = surface.nx, surface.ny, surface.first, surface.last
  local sign = (to.y - from.y) * nx - (to.x - from.x) * ny > 0 and 1 or -1
  local tx, ty = -ny * sign, nx * sign
  local inset, half = self.width * 0.6, (shape == "box" and self.height or self.width) / 2
  if speed < 0 then
    from, to, inset = to, from, -inset
  end
  local height = half + CLEARANCE * self.meter
  local body = self.world:body({
    type = "dynamic",
    x = from.x + tx * inset + nx * height,
    y = from.y + ty * inset + ny * height,
    angle = math.acos(math.max(-1, math.min(tx, 1))) * (ty < 0 and -1 or 1),
    fixed_rotation = shape == "box",
    gravity_scale = surface.kind == "floor" and 1 or 0,
  })
  if shape == "box" then
    body:box({ width = self.width, height = self.height, friction = 0 })
  else
    body:circle({ radius = half })
  end
  local probe = { body = body, surface = surface, shape = shape, speed = speed, tx = tx, ty = ty, half = half }
  probe.to = to.x * tx + to.y * ty - inset
  return probe
end

---Readies a probe for a step at a speed.
---@param probe tileweld.Probe
---@param speed number
function Sweep:push(probe, speed)
  local body, nx, ny = probe.body, probe.surface.nx, probe.surface.ny
  local vx, vy = body:velocity()
  local away = vx * nx + vy * ny
  body:set_velocity(probe.tx * speed + nx * away, probe.ty * speed + ny * away)
  body:set_angular_velocity(speed * (probe.ty * nx - probe.tx * ny) / probe.half)
  if probe.surface.kind ~= "floor" then
    body:apply_force(-nx * self.pressure * body:mass(), -ny * self.pressure * body:mass())
  end
end

---Keeps one snag for each place.
---@param probe tileweld.Probe
function Sweep:record(probe)
  local surface, x, y = probe.surface, probe.body:position()
  local ahead = (probe.shape == "box" and self.width / 2 or 0) * (probe.speed > 0 and 1 or -1)
  x, y = x + probe.tx * ahead - surface.nx * probe.half, y + probe.ty * ahead - surface.ny * probe.half
  for _, snag in ipairs(self.snags) do
    local dx, dy = snag.x - x, snag.y - y
    local along, above = dx * probe.tx + dy * probe.ty, dx * surface.nx + dy * surface.ny
    if snag.surface == surface.kind and math.abs(along) < self.width and math.abs(above) < self.height / 2 then
      return
    end
  end
  self.snags[#self.snags + 1] = { x = x, y = y, surface = surface.kind, shape = probe.shape, speed = probe.speed }
end

---Judges the step that a probe has just made.
---@param probe tileweld.Probe
---@param judged boolean
---@return boolean goes_on
function Sweep:inspect(probe, judged)
  local vx, vy = probe.body:velocity()
  local slowed = (vx * probe.tx + vy * probe.ty) / probe.speed < 0.9
  local hopped = vx * probe.surface.nx + vy * probe.surface.ny > HOP_SPEED * self.meter
  if judged and (probe.shape == "box" and slowed or probe.shape == "ball" and hopped) then
    self:record(probe)
    return false
  end
  local x, y = probe.body:position()
  return (probe.to - x * probe.tx - y * probe.ty) / probe.speed > self.dt
end

---Drives one probe along each surface, all at once. A probe stops at its first snag.
---@param surfaces tileweld.StraightSurface[] All parallel, so that their probes cannot meet.
---@param shape "box"|"ball"
---@param speed number
function Sweep:drive(surfaces, shape, speed)
  local probes, longest = {}, 0
  for index, surface in ipairs(surfaces) do
    probes[index] = self:place(surface, shape, speed)
    longest = math.max(longest, math.abs(surface.last.x - surface.first.x) + math.abs(surface.last.y - surface.first.y))
  end
  local step, last = -SETTLING_STEPS, 2 * longest / math.abs(speed) / self.dt
  while probes[1] do
    for _, probe in ipairs(probes) do
      self:push(probe, step < 0 and 0 or speed)
    end
    self.world:step(self.dt)
    step = step + 1
    for index = step > 0 and #probes or 0, 1, -1 do
      if not self:inspect(probes[index], step > WARM_UP_STEPS) or step > last then
        table.remove(probes, index).body:destroy()
      end
    end
  end
end

---@param surfaces tileweld.StraightSurface[]
---@return tileweld.StraightSurface[][]
local function by_direction(surfaces)
  local groups, group_of = {}, {}
  for _, surface in ipairs(surfaces) do
    local direction = ("%d %d"):format(math.floor(surface.nx * 20 + 0.5), math.floor(surface.ny * 20 + 0.5))
    if not group_of[direction] then
      group_of[direction] = {}
      groups[#groups + 1] = group_of[direction]
    end
    table.insert(group_of[direction], surface)
  end
  return groups
end

---Uses the level up: its moving bodies are gone afterwards.
---@param level tileweld.GameLevel
---@param options tileweld.SweepOptions
---@return integer surfaces
---@return tileweld.Snag[] snags From left to right.
---@return boolean all Whether it swept more than floors.
return function(level, options)
  local self = new_sweep(level, options)
  local surfaces = find_surfaces(self --[[@as tileweld.SurfaceSearch]], { clear_level(level) })
  for _, group in ipairs(by_direction(surfaces)) do
    for _, shape in ipairs({ "box", "ball" }) do
      for _, speed in ipairs(self.speeds) do
        self:drive(group, shape, speed)
        self:drive(group, shape, -speed)
      end
    end
  end
  table.sort(self.snags, function(a, b)
    return a.x < b.x or (a.x == b.x and a.y < b.y)
  end)
  return #surfaces, self.snags, self.all
end
