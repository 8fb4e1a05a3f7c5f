-- A terrain on a moving body. Its native terrain knows nothing of motion: it lies in "native space", the frame of the
-- engine's body, and this file converts. For precision, that frame's origin may be in the middle of the cells, away
-- from cell (0, 0), where the game sees the body's origin.
local check = require("tileweld.base.check")
local limits = require("tileweld.base.limits")

---In native space, with masses in kilograms.
---@class tileweld.Weight
---@field mass number
---@field x number The centre of mass.
---@field y number
---@field inertia number About it.
---@field box number[] Around all shapes.
---@field rim number[] The outermost vertices that collide, as x, y pairs.
---@field skin number How far inside those it touches the ground.

---@class tileweld.Terrain
local Terrain = require("tileweld.terrain.class")

local moving = {}

-- How far the hull lies inside the chains, in metres: enough that a body on a chain does not touch the hull, and that
-- a piece fits the shaft that it was cut from.
moving.SKIN = 0.0125

---@param terrain tileweld.Terrain
---@return tileweld.BodyLink
local function link_of(terrain)
  return terrain._link --[[@as tileweld.BodyLink]]
end

---Puts a terrain whose model is complete on its link's body.
---@param terrain tileweld.Terrain
---@param x number Where the top left corner of cell (0, 0) goes.
---@param y number
---@param angle number
---@param like? tileweld.Terrain A tile body whose damping, gravity and the like it takes.
---@return boolean fits False if it has too many cells, or they lie too far apart.
function moving.begin(terrain, x, y, angle, like)
  local link, dynamic = link_of(terrain), terrain._type == "dynamic"
  local origin_x, origin_y = terrain._native:set_moving(
    dynamic,
    dynamic and link.steps,
    moving.SKIN * link.meter,
    limits.moving_reach * link.meter
  )
  if not origin_x then
    return false
  end
  terrain._model.settings.origin = { origin_x, origin_y }
  link:attach(origin_x, origin_y, like and link_of(like))
  moving.place(terrain, x, y, angle)
  return true
end

---@param terrain tileweld.Terrain
---@param x number Of the top left corner of cell (0, 0).
---@param y number
---@param angle number
function moving.place(terrain, x, y, angle)
  local link, origin = link_of(terrain), terrain._model.settings.origin
  local cos, sin = math.cos(angle), math.sin(angle)
  link:set_pose(x - cos * origin[1] + sin * origin[2], y - sin * origin[1] - cos * origin[2], angle)
end

---@param terrain tileweld.Terrain
---@return tileweld.Weight
function moving.weigh(terrain)
  local densities, area = {}, terrain._link.meter ^ 2
  for id = 0, #terrain._materials do
    densities[id + 1] = terrain._materials[id] and terrain._materials[id].density / area
  end
  local mass, x, y, inertia, x1, y1, x2, y2, skin, rim = terrain._native:weigh(densities)
  return { mass = mass, x = x, y = y, inertia = inertia, box = { x1, y1, x2, y2 }, rim = rim, skin = skin }
end

---@class tileweld.Flow How every point of a body moves.
---@field x number A point in the world.
---@field y number
---@field vx number Its velocity.
---@field vy number
---@field spin number

---@param terrain tileweld.Terrain
---@return tileweld.Flow
function moving.flow(terrain)
  if terrain._type == "static" then
    return { x = 0, y = 0, vx = 0, vy = 0, spin = 0 }
  end
  local link = link_of(terrain)
  local vx, vy, spin, x, y = link:velocity()
  x, y = terrain:_to_world(x, y)
  return { x = x, y = y, vx = vx, vy = vy, spin = spin }
end

---Makes every point of a tile body move as the flow does there, wherever its centre of mass is.
---@param terrain tileweld.Terrain
---@param flow tileweld.Flow
function moving.follow(terrain, flow)
  local link, own = link_of(terrain), moving.flow(terrain)
  link:set_velocity(flow.vx - flow.spin * (own.y - flow.y), flow.vy + flow.spin * (own.x - flow.x), flow.spin)
end

---Sends pending edits to the engine, and gives the body its new mass.
---@param terrain tileweld.Terrain
function moving.apply(terrain)
  local link, flow = link_of(terrain), moving.flow(terrain)
  terrain._native:set_frame(link:pose())
  local ok, message = pcall(link.apply, link)
  if terrain._alive and not (link.is_busy and link:is_busy()) then -- also after a failure, which may have been halfway
    link:weigh(moving.weigh(terrain))
    moving.follow(terrain, flow)
  end
  if not ok then
    error(message, 0)
  end
end

---The body that the terrain is on. Its origin is the top left corner of cell (0, 0).
---@return any body One of our worlds' bodies, or a love.physics Body. A static terrain has one only in our worlds.
function Terrain:body()
  Terrain._check(self)
  local link = link_of(self)
  if self._type ~= "static" then
    self:_flush()
  end
  return link.body and link:body()
end

---@return number? x Where native space lies in the world; nothing on static terrain, whose native space is the world.
---@return number y
---@return number cos
---@return number sin
function Terrain:_pose()
  if self._type == "static" then
    return nil, 0, 1, 0
  end
  local x, y, angle = link_of(self):pose()
  return x, y, math.cos(angle), math.sin(angle)
end

---@param x number
---@param y number
---@return number x
---@return number y
function Terrain:_to_world(x, y)
  local at_x, at_y, cos, sin = self:_pose()
  if not at_x then
    return x, y
  end
  return at_x + cos * x - sin * y, at_y + sin * x + cos * y
end

---@param x number
---@param y number
---@return number x
---@return number y
function Terrain:_to_native(x, y)
  local at_x, at_y, cos, sin = self:_pose()
  if not at_x then
    return x, y
  end
  return cos * (x - at_x) + sin * (y - at_y), cos * (y - at_y) - sin * (x - at_x)
end

---The box in native space around a box of the world.
---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@return number x1, number y1, number x2, number y2
function Terrain:_box_to_native(x1, y1, x2, y2)
  local moves, _, cos, sin = self:_pose()
  if not moves then
    return x1, y1, x2, y2
  end
  local x, y = self:_to_native((x1 + x2) / 2, (y1 + y2) / 2)
  local wide, tall = math.abs(x2 - x1) / 2, math.abs(y2 - y1) / 2
  wide, tall = math.abs(cos) * wide + math.abs(sin) * tall, math.abs(sin) * wide + math.abs(cos) * tall
  return x - wide, y - tall, x + wide, y + tall
end

---@return number x Of the top left corner of cell (0, 0), in the world.
---@return number y
---@return number angle
function Terrain:_frame()
  local origin = self._model.settings.origin
  if self._type == "static" then
    return origin[1], origin[2], 0
  end
  local x, y, angle = link_of(self):pose()
  local cos, sin = math.cos(angle), math.sin(angle)
  return x + cos * origin[1] - sin * origin[2], y + sin * origin[1] + cos * origin[2], angle
end

---@return number? x The frame, and then the velocity of the centre of mass and the spin; nothing on static terrain.
---@return number ...
function Terrain:_motion()
  if self._type == "static" then
    return nil
  end
  self:_flush()
  local x, y, angle = self:_frame()
  local vx, vy, spin = link_of(self):velocity()
  return x, y, angle, vx, vy, spin
end

---@param value number
---@param most number
---@return number
local function within(value, most)
  return math.max(-most, math.min(value, most))
end

---Takes any finite numbers, since they come out of a save.
---@param x number
---@param y number
---@param angle number
---@param vx number
---@param vy number
---@param spin number
function Terrain:_set_motion(x, y, angle, vx, vy, spin)
  self:_flush()
  local link = link_of(self)
  angle = math.abs(angle) < 1e6 and angle or 0
  if not pcall(moving.place, self, x, y, angle) then -- it had fallen out of the world, so it goes to the rim
    local most = (limits.extent - 2 * limits.moving_reach) * link.meter
    link:set_pose(within(x, most), within(y, most), angle)
  end
  local speed = limits.speed * link.meter
  link:set_velocity(within(vx, speed), within(vy, speed), within(spin, limits.spin))
end

---Raises that some cells do not fit one body.
---@param what string
function moving.refuse_size(what)
  check.fail("%s is past the limit of a tile body: 65536 cells, within 512 cells and 1000 m of its middle", what)
end

return moving
