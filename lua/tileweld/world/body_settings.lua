-- What can be set on a body and read back: its plain properties, its mass, its type, and whether it takes part.
local bodies = require("tileweld.world.body")
local bullets = require("tileweld.world.bullets")
local check = require("tileweld.base.check")
local handles = require("tileweld.world.handles")
local install = require("tileweld.world.install")
local limits = require("tileweld.base.limits")
local mass = require("tileweld.world.mass")
local motion = require("tileweld.world.motion")
local properties = require("tileweld.world.properties")
local shapes = require("tileweld.world.shape")

---@class tileweld.Body: tileweld.BodyProperties
local Body = bodies.Body
local live = bodies.live

for _, property in ipairs(properties.list) do
  local name = property.name
  Body[name] = function(self)
    live(self)
    return self._record[name]
  end
  Body["set_" .. name] = function(self, value)
    local driver = live(self)
    driver:set_property(self._id, name, properties.check(property, value))
    self._record[name] = value
    if name == "bullet" then
      bullets.note(self)
    end
    if self._type ~= "static" then
      driver:wake(self._id)
    end
  end
end

---@return tileweld.BodyType
function Body:type()
  live(self)
  return self._record.type
end

---In kilograms; 0 unless the body is dynamic.
---@return number
function Body:mass()
  live(self)
  return (mass.of(self))
end

---@param kilograms? number Spread as its shapes' mass is. Nil goes back to theirs.
function Body:set_mass(kilograms)
  bodies.editable(self)
  self._record.mass = kilograms ~= nil and check.number(kilograms, "mass", limits.min_mass, limits.max_mass) or nil
  mass.invalidate(self)
  self:wake()
end

---About the centre of mass, in kilograms times the game's units squared.
---@return number
function Body:inertia()
  local _, meter = live(self)
  return select(4, mass.of(self)) * meter ^ 2
end

---In the world.
---@return number x
---@return number y
function Body:center_of_mass()
  local _, meter = live(self)
  local _, centre_x, centre_y = mass.of(self)
  local x, y = handles.place(self, centre_x, centre_y)
  return x * meter, y * meter
end

---@return boolean
function Body:fixed_rotation()
  live(self)
  return self._record.fixed_rotation
end

---@param fixed boolean True also stops it turning.
function Body:set_fixed_rotation(fixed)
  bodies.editable(self)
  self._record.fixed_rotation = check.type(fixed, "fixed_rotation", "boolean")
  mass.invalidate(self)
  self:wake()
  install.velocity(self, motion.of(self))
end

---Installs the body's record again, and keeps its motion.
---@param self tileweld.Body
local function rebuild(self)
  local vx, vy, spin = motion.of(self)
  install.body(self, { x = 0, y = 0, angle = 0, vx = vx, vy = vy, spin = spin })
end

---Holds its spin to what the engine's joints can follow. With a joint off its centre, a body that may turn many times
---in a step makes Box2D 3.1's numbers overflow.
function Body:_restrain()
  if self._type == "dynamic" and not self._restrained then
    self._restrained = true
    rebuild(self)
  end
end

---@param self tileweld.Body
---@param what string
local function check_plain(self, what)
  live(self)
  if self._link then
    check.fail("%s: this body belongs to a terrain, and cannot change it", what)
  end
  local x, y = self._world._driver:pose(self._id)
  install.check_placement(self._world, x, y, self._reach)
end

---Its shapes, joints and velocity stay, except that a static body has no velocity.
---@param kind tileweld.BodyType
function Body:set_type(kind)
  check_plain(self, "type")
  check.choice(kind or false, "type", bodies.TYPES)
  for _, shape in ipairs(self._shapes) do
    shapes.check_fit(kind, "type", shape._form, #self._shapes, self._world._meter)
  end
  if kind ~= self._record.type then
    self._record.type = kind
    rebuild(self)
  end
end

---@return boolean
function Body:enabled()
  live(self)
  return self._record.enabled
end

---A disabled body does not move, collide or show in queries, and keeps its velocity for its return.
---@param enabled boolean
function Body:set_enabled(enabled)
  check_plain(self, "enabled")
  if check.type(enabled, "enabled", "boolean") ~= self._record.enabled then
    self._record.enabled = enabled
    rebuild(self)
  end
end
