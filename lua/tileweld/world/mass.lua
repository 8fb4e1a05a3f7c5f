-- A dynamic body's mass. A change only marks it as stale, so that many cost one weighing. Reading it does not touch the
-- engine, which is told before the next step.
local measure = require("tileweld.world.measure")
local numbers = require("tileweld.world.numbers")

local mass = {}

-- A small body on a long arm makes a joint's equations too lopsided for single precision. So its inertia is at least
-- this share of what its mass would have at that distance, which slows a pendulum by less than a thousandth.
local LEAST_SPREAD = 1e-3

---As `measure.mass`, with what the game has set.
---@param body tileweld.Body
---@param tiles? tileweld.Tiles
---@return number mass
---@return number x
---@return number y
---@return number inertia
local function weight(body, tiles)
  local record = body._record
  if record.type ~= "dynamic" then
    return 0, 0, 0, 0
  end
  local total, x, y, inertia = measure.mass(body._shapes, tiles)
  if inertia > 0 then
    inertia = math.max(inertia, total * LEAST_SPREAD * body._world._joints:longest_arm(body, x, y) ^ 2)
  end
  local given = record.mass or total
  return given, x, y, record.fixed_rotation and 0 or record.mass and inertia / total * given or inertia
end

---Call this before reading a body's mass, centre or inertia.
---@param body tileweld.Body
function mass.refresh(body)
  if body._stale then
    body._mass, body._centre_x, body._centre_y, body._inertia = weight(body, body._tiles)
    body._stale = false
  end
end

---What the game is told: a tile body's includes the edits that the engine has not had yet.
---@param body tileweld.Body
---@return number mass
---@return number x The centre.
---@return number y
---@return number inertia
function mass.of(body)
  local edited = body._link and body._link:edited_tiles()
  if edited then
    return weight(body, edited)
  end
  mass.refresh(body)
  return body._mass, body._centre_x, body._centre_y, body._inertia
end

---Weighs a body and tells the engine now. The caller then sets its velocity, since engines differ on what a new centre
---does to that.
---@param body tileweld.Body
function mass.install(body)
  body._stale, body._unweighed = true, false
  mass.refresh(body)
  if body._type == "dynamic" then
    local outline = {}
    for _, shape in ipairs(measure.solid_shapes(body)) do
      measure.discs(outline, shape._form)
    end
    body._world._driver:set_mass(body._id, body._mass, body._centre_x, body._centre_y, body._inertia, outline)
    body._world._joints:renew(body) -- their springs depend on it
  end
end

---@param body tileweld.Body
function mass.invalidate(body)
  body._stale = true
  if body._type == "dynamic" and not body._unweighed then
    local waiting = body._world._unweighed
    waiting[#waiting + 1], body._unweighed = body._id, true
  end
end

---@param world tileweld.World
function mass.before_step(world)
  local driver, waiting = world._driver, world._unweighed
  for i = 1, #waiting do
    local body = world._moving[waiting[i]]
    if body and body._unweighed then
      local vx, vy, spin = driver:velocity(body._id)
      mass.install(body)
      driver:set_velocity(body._id, numbers.bounded_motion(vx, vy, spin))
    end
  end
  if waiting[1] then
    world._unweighed = {}
  end
end

return mass
