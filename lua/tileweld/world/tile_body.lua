-- The part of a world's link that puts a terrain on a moving body. terrain/moving.lua says what each method does.
local bodies = require("tileweld.world.body")
local each = require("tileweld.base.each")
local handles = require("tileweld.world.handles")
local masses = require("tileweld.world.mass")
local numbers = require("tileweld.world.numbers")

---A tile body's cells, in metres and in the engine's frame. To what measures shapes, it looks like a polygon.
---@class tileweld.Tiles
---@field mass number
---@field x number The first moments.
---@field y number
---@field moment number The second, about the origin.
---@field _form table

---@class tileweld.WorldLink
local Link = { centres = true }

---@param x number
---@param y number
---@param like? tileweld.WorldLink
function Link:attach(x, y, like)
  local body = self._body
  if x ~= 0 or y ~= 0 then
    body._origin = { x / self.meter, y / self.meter }
  end
  for name, value in each(like and like._body._values or {}) do
    body._world._driver:set_property(body._id, name, value)
    body._values[name] = value
  end
  body._fixed_rotation = like ~= nil and like._body._fixed_rotation
end

---@return tileweld.Body
function Link:body()
  return self._body
end

---@return number x, number y, number angle
function Link:pose()
  local x, y, angle = handles.driver(self, "terrain"):pose(self._body._id)
  return x * self.meter, y * self.meter, angle
end

---@param x number
---@param y number
---@param angle number
function Link:set_pose(x, y, angle)
  handles.driver(self, "terrain")
  bodies.teleport(self._body, x / self.meter, y / self.meter, numbers.angle(angle))
end

---@return number vx, number vy, number spin, number x, number y
function Link:velocity()
  local body, meter = self._body, self.meter
  local vx, vy, spin = handles.driver(self, "terrain"):velocity(body._id)
  masses.refresh(body)
  return vx * meter, vy * meter, spin, body._centre_x * meter, body._centre_y * meter
end

---@param vx number
---@param vy number
---@param spin number
function Link:set_velocity(vx, vy, spin)
  bodies.set_motion(self._body, vx / self.meter, vy / self.meter, spin)
end

---@param materials table<integer, tileweld.Material>
---@return integer category
---@return integer mask
local function filter_of(materials)
  local category, mask = 0, 0
  for _, material in each(materials) do
    if material.role ~= "sensor" then
      category, mask = numbers.union(category, material.category), numbers.union(mask, material.mask)
    end
  end
  return category, mask
end

---@param weight tileweld.Weight
function Link:weigh(weight)
  local body, meter, box, points = self._body, self.meter, weight.box, {}
  for i, value in ipairs(weight.rim) do
    points[i] = value / meter
  end
  local reach = math.sqrt(math.max(-box[1], box[3]) ^ 2 + math.max(-box[2], box[4]) ^ 2) / meter
  local form =
    { kind = "polygon", points = points, radius = 0, reach = reach, sensor = false, skin = weight.skin / meter }
  form.category, form.mask = filter_of(self._terrain._materials)
  local mass, x, y = weight.mass, weight.x / meter, weight.y / meter
  local moment = weight.inertia / meter ^ 2 + mass * (x * x + y * y)
  body._tiles = { mass = mass, x = mass * x, y = mass * y, moment = moment, _form = form }
  body._reach = math.max(body._reach, reach)
  if body._type == "dynamic" then
    masses.weigh(body)
    body:wake()
  end
end

return Link
