-- A terrain's way into a world.
local TerrainLink = require("tileweld.terrain.link")
local bodies = require("tileweld.world.body")
local categories = require("tileweld.base.categories")
local each = require("tileweld.base.each")
local handles = require("tileweld.world.handles")
local install = require("tileweld.world.install")
local life = require("tileweld.terrain.life")
local measure = require("tileweld.world.measure")
local read = require("tileweld.terrain.read")
local space = require("tileweld.world.space")

---@class tileweld.WorldLink: tileweld.BodyLink, tileweld.SleepLink
---@field meter number
---@field terrain tileweld.Terrain
---@field _world tileweld.World
---@field _id integer
---@field _live boolean
---@field _body tileweld.Body A tile body's own, or one that stands for a static terrain in hits and contacts.
---@field _in_space boolean
local Link = setmetatable(require("tileweld.world.tile_body"), TerrainLink)
Link.__index = Link

---@param world tileweld.World
---@param terrain tileweld.Terrain
---@return tileweld.WorldLink
function Link.new(world, terrain)
  handles.driver(world, "world")
  local body = bodies.new(world, bodies.new_record(read.settings(terrain).type))
  body._restrained = true -- as a joint may ask later, when the engine's body can no longer be made anew
  install.body(body, install.AT_REST)
  local link = setmetatable({
    meter = world._meter,
    categories = world._categories,
    lock = world._lock,
    hit_body = body,
    terrain = terrain,
    resting = false,
    _world = world,
    _id = handles.next_id(world),
    _live = true,
    _body = body,
    _in_space = false,
  }, Link)
  body._link, world._parts[link._id], world._current = link, link, false
  world._bodies[body._id] = body._type ~= "static" and body or nil
  table.insert(world._links, link)
  return link
end

function Link:apply()
  local driver, cells, body = handles.driver(self, "terrain"), self.cells, self._body
  local native, moving = cells.native, body._type ~= "static" and body._id or nil
  self._world._events.natives[self._id] = native
  self.lock:hold(driver.apply, driver, self._id, native, cells.settings.y_up, cells.materials.list, moving)
end

---Sends the terrain's edits to the engine, and runs none of the game's handlers.
function Link:flush()
  life.flush(self.terrain)
end

---The last step's contacts must find their cells while those are as that step had them.
function Link:before_edit()
  local driver, events = self._world._driver, self._world._events
  if driver.catch_up and self._world._live then
    driver:catch_up(events.touches, events.natives)
  end
end

---Adds the terrain's fields to a hit or a contact.
---@param target tileweld.OnTerrain
---@param material integer
---@param is_object? boolean This and the rest are the owner, as the native terrain gives it.
---@param ... integer
function Link:describe(target, material, is_object, ...)
  local terrain = self.terrain
  if is_object ~= nil then
    read.describe(terrain, target, is_object, ...)
  end
  local surface = read.materials(terrain)[material]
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
  for _, shape in ipairs(measure.solid_shapes(body)) do
    category, mask = categories.union(category, shape._form.category), categories.union(mask, shape._form.mask)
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
  return handles.by_age(sleepers)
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
    space.follow(body)
  end
end

---@return tileweld.Space
function Link:space()
  handles.driver(self, "terrain")
  return space.of(self._world)
end

---@param value any
---@return integer|false|nil id In the space. False for a destroyed body, and nil for anything but a body of this world.
function Link:body_id(value)
  if getmetatable(value) == bodies.Body and rawget(value, "_world") == self._world then
    return value._live and value._id
  end
end

---Destroyed links stay in the world's list until they are half of it. It is replaced then, so a walk is safe.
---@param world tileweld.World
local function unlist(world)
  local links = world._links
  links.destroyed = links.destroyed + 1
  if 2 * links.destroyed > #links then
    local kept = { destroyed = 0 }
    for _, link in ipairs(links) do
      kept[#kept + 1] = link._live and link or nil
    end
    world._links = kept
  end
end

---@param link tileweld.WorldLink
local function remove(link)
  local world = link._world
  link:before_edit()
  bodies.remove(link._body) -- first, since a body goes faster than its shapes one by one
  world._driver:remove_terrain(link._id)
  link._live, world._events.natives[link._id] = false, nil
  world._events:retire(link)
  unlist(world)
end

function Link:destroy()
  if handles.is_live(self) then
    self.lock:hold(remove, self)
  end
end

return Link
