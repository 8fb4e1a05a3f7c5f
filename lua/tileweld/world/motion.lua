-- A body's velocity, the forces on it, and points between its frame and the world's.
local bodies = require("tileweld.world.body")
local check = require("tileweld.base.check")
local handles = require("tileweld.world.handles")
local install = require("tileweld.world.install")
local limits = require("tileweld.base.limits")
local mass = require("tileweld.world.mass")
local numbers = require("tileweld.world.numbers")
local rotation = require("tileweld.base.rotation")

---@class tileweld.Body
---@field to_world fun(self, x: number, y: number): number, number A point of the body's frame, in the world.
---@field to_local fun(self, x: number, y: number): number, number A point of the world, in the body's frame.
local Body = bodies.Body
local live = bodies.live

local motion = {}

local MAX_TORQUE = 1e15

---In metres, also of a disabled body.
---@param body tileweld.Body
---@return number vx
---@return number vy
---@return number spin
function motion.of(body)
  local kept = body._record.velocity
  if kept then
    return kept[1], kept[2], kept[3]
  end
  return body._world._driver:velocity(body._id)
end

---The velocity of a point of the world that moves with the body, all in metres.
---@param body tileweld.Body
---@param x number
---@param y number
---@return number vx
---@return number vy
function motion.at(body, x, y)
  mass.refresh(body)
  local vx, vy, spin = motion.of(body)
  local glide = body._glide
  if glide then
    vx, vy, spin = vx + glide.vx, vy + glide.vy, spin + glide.spin
  end
  local centre_x, centre_y = handles.place(body, body._centre_x, body._centre_y)
  return vx - spin * (y - centre_y), vy + spin * (x - centre_x)
end

---Of the centre of mass.
---@return number vx
---@return number vy
function Body:velocity()
  local driver, meter = live(self)
  local vx, vy = driver:velocity(self._id)
  if self._record.velocity then
    vx, vy = motion.of(self)
  elseif self._link and self._type == "dynamic" and self._link:is_edited() then
    local _, centre_x, centre_y = mass.of(self)
    vx, vy = motion.at(self, handles.place(self, centre_x, centre_y))
  end
  return vx * meter, vy * meter
end

---@return number
function Body:angular_velocity()
  live(self)
  local _, _, spin = motion.of(self)
  return spin
end

---As `live`. A tile body first takes its edits, so that it is moved as what it has become.
---@param self tileweld.Body
---@return number meter
local function movable(self)
  local _, meter = live(self)
  if self._link and self._link:is_edited() then
    self._link:flush()
  end
  return meter
end

---A finite vector in metres, shortened to `limit`.
---@param x any
---@param y any
---@param name string
---@param meter number
---@param limit number
---@return number x
---@return number y
local function vector(x, y, name, meter, limit)
  if type(x) ~= "number" or type(y) ~= "number" or x - x ~= y - y then
    check.number(x, name .. " x")
    check.number(y, name .. " y")
  end
  x, y = numbers.shortened(x, y, limit * meter)
  return x / meter, y / meter
end

---@param vx number
---@param vy number
function Body:set_velocity(vx, vy)
  vx, vy = vector(vx, vy, "velocity", movable(self), limits.speed)
  local spin = not self._record.fixed_rotation and select(3, motion.of(self)) or 0
  install.velocity(self, vx, vy, spin)
end

---@param spin number Radians a second.
function Body:set_angular_velocity(spin)
  movable(self)
  local vx, vy = motion.of(self)
  install.velocity(self, vx, vy, check.number(spin, "angular velocity"))
end

---@param self tileweld.Body
---@param torque number
---@return number
local function bounded_torque(self, torque)
  local most = math.min(self._inertia * limits.acceleration, MAX_TORQUE)
  return math.max(-most, math.min(torque, most))
end

---A push in metres, and its torque about the centre of mass if it acts at a point.
---@param self tileweld.Body
---@param name string
---@param push_x any
---@param push_y any
---@param x any
---@param y any
---@return number x
---@return number y
---@return number torque
local function push(self, name, push_x, push_y, x, y)
  local meter = movable(self)
  mass.refresh(self)
  push_x, push_y = vector(push_x, push_y, name, meter, self._mass * limits.acceleration)
  if x == nil and y == nil then
    return push_x, push_y, 0
  end
  x, y = numbers.coordinate(x, "x", meter, limits.extent), numbers.coordinate(y, "y", meter, limits.extent)
  local centre_x, centre_y = handles.place(self, self._centre_x, self._centre_y)
  return push_x, push_y, bounded_torque(self, (x - centre_x) * push_y - (y - centre_y) * push_x)
end

---Pushes a dynamic body throughout the next step, at its centre of mass or at a point in the world.
---@param fx number
---@param fy number
---@param x? number
---@param y? number
function Body:apply_force(fx, fy, x, y)
  local force_x, force_y, torque = push(self, "force", fx, fy, x, y)
  if self._type == "dynamic" then
    self._world._driver:apply_force(self._id, force_x, force_y, torque)
  end
end

---Changes a dynamic body's momentum at once, at its centre of mass or at a point in the world.
---@param ix number
---@param iy number
---@param x? number
---@param y? number
function Body:apply_impulse(ix, iy, x, y)
  local impulse_x, impulse_y, turn = push(self, "impulse", ix, iy, x, y)
  if self._type == "dynamic" then
    local vx, vy, spin = self._world._driver:velocity(self._id)
    spin = turn == 0 and spin or spin + turn / self._inertia
    install.velocity(self, vx + impulse_x / self._mass, vy + impulse_y / self._mass, spin)
  end
end

---@param self tileweld.Body
---@param value any
---@param name string
---@return number metres
local function twist(self, value, name)
  local meter = movable(self)
  mass.refresh(self)
  return bounded_torque(self, check.number(value, name) / meter / meter)
end

---Turns a dynamic body throughout the next step.
---@param torque number
function Body:apply_torque(torque)
  torque = twist(self, torque, "torque")
  if self._type == "dynamic" then
    self._world._driver:apply_force(self._id, 0, 0, torque)
  end
end

---Changes a dynamic body's spin at once, by the impulse over its inertia.
---@param impulse number
function Body:apply_angular_impulse(impulse)
  impulse = twist(self, impulse, "impulse")
  if impulse ~= 0 and self._type == "dynamic" then
    local vx, vy, spin = motion.of(self)
    install.velocity(self, vx, vy, spin + impulse / self._inertia)
  end
end

---@param self tileweld.Body
---@param x any
---@param y any
---@return number x In metres.
---@return number y
---@return number meter
local function point(self, x, y)
  local _, meter = live(self)
  local most = limits.query_extent
  return numbers.coordinate(x, "x", meter, most), numbers.coordinate(y, "y", meter, most), meter
end

for _, name in ipairs({ "to_world", "to_local" }) do
  Body[name] = function(self, given_x, given_y)
    local x, y, meter = point(self, given_x, given_y)
    local body_x, body_y, angle = bodies.frame(self)
    x, y = rotation[name](body_x, body_y, angle, x, y)
    return x * meter, y * meter
  end
end

---The velocity of a point of the world that moves with the body.
---@param x number
---@param y number
---@return number vx
---@return number vy
function Body:velocity_at(x, y)
  local world_x, world_y, meter = point(self, x, y)
  local vx, vy = motion.at(self, world_x, world_y)
  return vx * meter, vy * meter
end

return motion
