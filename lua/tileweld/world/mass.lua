-- A dynamic body's mass. Adding or removing a shape only marks it as stale, so that many cost one weighing.
local each = require("tileweld.base.each")
local handles = require("tileweld.world.handles")
local linkage = require("tileweld.world.linkage")
local measure = require("tileweld.world.measure")
local numbers = require("tileweld.world.numbers")

local mass = {}

-- A small body on a long arm makes a joint's equations too lopsided for single precision. So its inertia is at least
-- this share of what its mass would have at that distance, which slows a pendulum by less than a thousandth.
local LEAST_SPREAD = 1e-3
local NONE = {}

---As `measure.mass`, with what the game has set.
---@param body tileweld.Body
---@return number mass
---@return number x
---@return number y
---@return number inertia
function mass.measure(body)
  local total, x, y, inertia = measure.mass(body._shapes, body._tiles)
  for _, joint in each(body._joints or NONE) do
    local def = joint._def
    local own = joint._body == body
    local arm_x, arm_y = (own and def.x or def.other_x) - x, (own and def.y or def.other_y) - y
    inertia = inertia > 0 and math.max(inertia, total * LEAST_SPREAD * (arm_x * arm_x + arm_y * arm_y)) or 0
  end
  local given = body._given_mass or total
  return given, x, y, body._fixed_rotation and 0 or body._given_mass and inertia / total * given or inertia
end

---Gives a dynamic body its mass now.
---@param body tileweld.Body
function mass.weigh(body)
  local total, x, y, inertia = mass.measure(body)
  local outline = measure.outline(body._tiles and handles.with(body._shapes, body._tiles) or body._shapes)
  body._world._driver:set_mass(body._id, total, x, y, inertia, outline)
  body._mass, body._centre_x, body._centre_y, body._inertia, body._stale = total, x, y, inertia, false
  linkage.renew_all(body) -- their springs depend on it
end

---@param body tileweld.Body
function mass.invalidate(body)
  local stale = body._world._stale
  if body._type == "dynamic" and not body._stale then
    stale[#stale + 1], body._stale = body, true
  end
end

---Call this before reading a body's mass, centre or inertia. Engines differ on what a new centre does to the
---velocity, so the one from before is put back.
---@param body tileweld.Body
function mass.refresh(body)
  if body._stale and body._live then
    local driver = body._world._driver
    local vx, vy, spin = driver:velocity(body._id)
    mass.weigh(body)
    driver:wake(body._id)
    driver:set_velocity(body._id, numbers.bounded_motion(vx, vy, spin))
  end
end

---@param world tileweld.World
function mass.before_step(world)
  if world._stale[1] then
    for _, body in ipairs(world._stale) do
      mass.refresh(body)
    end
    world._stale = {}
  end
end

return mass
