-- A terrain's way into a world.
local bodies = require("tileweld.world.body")
local each = require("tileweld.base.each")
local handles = require("tileweld.world.handles")
local numbers = require("tileweld.world.numbers")

---@class tileweld.WorldLink
---@field meter number
---@field _world tileweld.World
---@field _id integer
---@field _live boolean
---@field _mirrored? tileweld.Space The space that has it.
---@field _terrain any
---@field _body tileweld.Body A tile body's own, or one that stands for a static terrain in hits and contacts.
local Link = require("tileweld.world.tile_body")
Link.__index, Link.steps = Link, true

---@param world tileweld.World
---@param terrain any
---@return tileweld.WorldLink
function Link.new(world, terrain)
  local body = bodies.add(world, { type = terrain._type })
  world._bodies[body._id] = nil -- until it has a link, by which it can be destroyed if memory runs out
  body:_restrain() -- a tile body cannot be rebuilt once it has cells
  local id = handles.next_id(world)
  body._terrain_id = id
  local link = { meter = world._meter, _world = world, _id = id, _live = true, _terrain = terrain, _body = body }
  world._parts[id] = setmetatable(link, Link)
  world._links = handles.with(world._links, link)
  world._bodies[body._id] = terrain._type ~= "static" and body or nil
  return link
end

function Link:apply()
  local driver, terrain = handles.driver(self, "terrain"), self._terrain
  self._world._natives[self._id] = terrain._native
  local body = terrain._type ~= "static" and self._body._id or nil
  driver:apply(self._id, terrain._native, terrain._y_up, terrain._materials, body)
end

---The last step's contacts must find their cells while those are as that step had them.
function Link:before_edit()
  local world = self._world
  local driver = world._driver
  if driver.catch_up and world._live then
    driver:catch_up(world._touches, world._natives)
  end
end

---Adds the terrain's fields to a hit or a contact.
---@param target tileweld.OnTerrain
---@param material integer
---@param is_object? boolean This and the rest are the owner, as the native terrain gives it.
---@param ... integer
function Link:describe(target, material, is_object, ...)
  local terrain = self._terrain
  if is_object ~= nil then
    terrain:_describe(target, is_object, ...)
  end
  local surface = terrain._materials[material]
  target.terrain, target.friction, target.one_way = terrain, surface.friction, surface.role == "one_way"
end

---@param body any
---@return number x1
---@return number y1
---@return number x2
---@return number y2
---@return integer category
---@return integer mask
function Link:bounds(body)
  local x1, y1, x2, y2 = bodies.check(self._world, body, "body"):bounds()
  local category, mask = 0, 0
  for _, shape in ipairs(bodies.solid_shapes(body)) do
    category, mask = numbers.union(category, shape._form.category), numbers.union(mask, shape._form.mask)
  end
  return x1, y1, x2, y2, category, mask
end

---@param body any
---@param dx number
---@param dy number
function Link:move(body, dx, dy)
  local x, y = bodies.check(self._world, body, "body"):position()
  body:set_position(x + dx, y + dy)
end

---@param body any
function Link:drop_through(body)
  bodies.check(self._world, body, "body"):drop_through()
end

---@return tileweld.Body[]
function Link:sleepers()
  local sleepers = {}
  for _, body in each(self._world._moving) do
    sleepers[#sleepers + 1] = self:is_asleep(body) and body or nil
  end
  table.sort(sleepers, handles.older)
  return sleepers
end

---@param body tileweld.Body
---@return boolean?
function Link:is_asleep(body)
  if body._live and body._type == "dynamic" then
    return not self._world._driver:is_awake(body._id)
  end
end

---@param body tileweld.Body
---@param asleep boolean
function Link:set_asleep(body, asleep)
  local driver = self._world._driver
  if self:is_asleep(body) ~= nil then
    driver[asleep and "put_to_sleep" or "wake"](driver, body._id)
  end
end

---@return boolean
function Link:postpone()
  return handles.postpone(self._world, self._terrain)
end

function Link:destroy()
  if not handles.is_live(self) then
    return
  end
  local world = self._world
  pcall(self.before_edit, self) -- a lack of memory must not keep the terrain alive
  if self._body._live then
    bodies.remove(self._body) -- first, since a body goes faster than its shapes one by one
  end
  world._driver:remove_terrain(self._id)
  self._live, world._natives[self._id] = false, nil
  world._links = handles.without(world._links, self)
  handles.bury(world, self._id)
end

return Link
