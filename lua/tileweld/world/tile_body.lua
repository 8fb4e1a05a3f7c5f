-- The part of a world's link that puts a terrain on a moving body. terrain/link.lua says what each method does.
local categories = require("tileweld.base.categories")
local each = require("tileweld.base.each")
local handles = require("tileweld.world.handles")
local install = require("tileweld.world.install")
local mass = require("tileweld.world.mass")
local numbers = require("tileweld.world.numbers")
local properties = require("tileweld.world.properties")
local read = require("tileweld.terrain.read")

---A tile body's cells, in metres and in the engine's frame. To what measures shapes, it looks like a polygon.
---@class tileweld.Tiles
---@field mass number
---@field x number The first moments.
---@field y number
---@field moment number The second, about the origin.
---@field _form table

---@class tileweld.WorldLink
local Link = {}

---@param x number
---@param y number
---@param like? tileweld.WorldLink
function Link:attach(x, y, like)
  local body = self._body
  if x ~= 0 or y ~= 0 then
    body._origin = { x / self.meter, y / self.meter }
  end
  if like then
    local record = like._body._record
    body._record.fixed_rotation = record.fixed_rotation
    for _, property in ipairs(properties.list) do
      body._record[property.name] = record[property.name]
      body._world._driver:set_property(body._id, property.name, record[property.name])
    end
  end
end

---@param piece tileweld.WorldLink Of a piece that has just left this terrain.
function Link:split(piece)
  local joints = self._world._joints
  self.lock:hold(joints.follow_split, joints, self.terrain, piece.terrain)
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
  install.pose(self._body, x / self.meter, y / self.meter, numbers.angle(angle))
end

---@return number vx, number vy, number spin, number x, number y
function Link:velocity()
  local body, meter = self._body, self.meter
  local vx, vy, spin = handles.driver(self, "terrain"):velocity(body._id)
  mass.refresh(body)
  return vx * meter, vy * meter, spin, body._centre_x * meter, body._centre_y * meter
end

---@param vx number
---@param vy number
---@param spin number
function Link:set_velocity(vx, vy, spin)
  install.velocity(self._body, vx / self.meter, vy / self.meter, spin)
end

---@param materials table<integer, tileweld.Material>
---@return integer category
---@return integer mask
local function filter_of(materials)
  local category, mask = 0, 0
  for _, material in each(materials) do
    if material.role ~= "sensor" then
      category, mask = categories.union(category, material.category), categories.union(mask, material.mask)
    end
  end
  return category, mask
end

---@param link tileweld.WorldLink
---@param weight tileweld.Weight
---@return tileweld.Tiles
local function tiles_of(link, weight)
  local meter, box, points = link.meter, weight.box, {}
  for i, value in ipairs(weight.rim) do
    points[i] = value / meter
  end
  local reach = math.sqrt(math.max(-box[1], box[3]) ^ 2 + math.max(-box[2], box[4]) ^ 2) / meter
  local form =
    { kind = "polygon", points = points, radius = 0, reach = reach, sensor = false, skin = weight.skin / meter }
  form.category, form.mask = filter_of(read.materials(link.terrain))
  local total, x, y = weight.mass, weight.x / meter, weight.y / meter
  local moment = weight.inertia / meter ^ 2 + total * (x * x + y * y)
  return { mass = total, x = total * x, y = total * y, moment = moment, _form = form }
end

---@param weight tileweld.Weight
function Link:weigh(weight)
  local body = self._body
  body._tiles = tiles_of(self, weight)
  body._reach = math.max(body._reach, body._tiles._form.reach)
  if body._type == "dynamic" then
    mass.install(body)
    body:wake()
  end
end

---@return boolean edited Whether it is a tile body with edits that the engine has not had.
function Link:is_edited()
  return self._body._tiles ~= nil and read.native(self.terrain):pending()
end

---@return tileweld.Tiles? tiles As those edits will leave them.
function Link:edited_tiles()
  return self:is_edited() and tiles_of(self, read.weight(self.terrain)) or nil
end

return Link
