-- An entity: one body with one shape, a kind, and whatever fields the game adds.
local Controller = require("tileweld.game.controller")
local check = require("tileweld.base.check")

---@class tileweld.EntityOptions
---@field x number Its centre.
---@field y number
---@field width? number With `height`, a box.
---@field height? number
---@field capsule? boolean Rounds the shorter sides of the box into half circles.
---@field radius? number A circle.
---@field type? "dynamic"|"kinematic"|"static" Static for a sensor, else dynamic.
---@field sensor? boolean
---@field fixed_rotation? boolean True unless given.
---@field angle? number
---@field bullet? boolean
---@field gravity_scale? number
---@field linear_damping? number
---@field angular_damping? number
---@field density? number
---@field friction? number
---@field restitution? number
---@field category? integer|string|string[]
---@field mask? integer|string|string[]
---@field one_way? boolean
---@field surface_speed? number
---@field data? any The game's own.
---@field update? fun(entity: tileweld.Entity, dt: number) Called before each step.

---@class tileweld.Entity
---@field kind string
---@field id string The same in every load of the level, and after a restore.
---@field level tileweld.GameLevel
---@field room? tileweld.Room The one whose marker spawned it, and with which it is removed.
---@field data any
---@field body tileweld.Body
---@field shape tileweld.Shape
---@field width number
---@field height number
---@field removed boolean
---@field update? fun(entity: tileweld.Entity, dt: number)
---@field controller? tileweld.Controller
---@field [string] any
local Entity = {}
Entity.__index = Entity

---A game may give an entity its `update` at any time.
---@param entity tileweld.Entity
---@param key any
---@param value any
function Entity.__newindex(entity, key, value)
  rawset(entity, key, value)
  if key == "update" and value then
    local level = entity._level
    local origin = level._history:note("update", entity, value)
    if origin then
      origin.values = { update = value }
    end
    rawset(entity, "_update_origin", origin)
    level._roster:activate(entity)
  end
end

local BODY =
  { "x", "y", "type", "angle", "fixed_rotation", "bullet", "gravity_scale", "linear_damping", "angular_damping" }
-- stylua: ignore
local SHAPE = {
  "width", "height", "radius", "sensor", "density", "friction", "restitution", "category", "mask", "one_way",
  "surface_speed",
}

local ALL = { "update", "capsule", "data" }
for index = 1, #BODY + #SHAPE do
  ALL[#ALL + 1] = BODY[index] or SHAPE[index - #BODY]
end
local check_options = check.options("spawn", ALL)

---@param options table
---@param keys string[]
---@return table
local function pick(options, keys)
  local part = {}
  for _, key in ipairs(keys) do
    part[key] = options[key]
  end
  return part
end

---@param given any
---@return table
local function read_options(given)
  local options = check_options(given)
  check.number(options.x, "spawn: x")
  check.number(options.y, "spawn: y")
  if (options.radius ~= nil) == (options.width ~= nil or options.height ~= nil) then
    check.fail("spawn: give either width and height, or radius")
  elseif check.flag(options.capsule, "spawn: capsule") and options.radius then
    check.fail("spawn: a capsule takes width and height, not radius")
  end
  if options.update ~= nil then
    check.type(options.update, "spawn: update", "function")
  end
  options.type = options.type or (options.sensor and "static" or "dynamic")
  options.fixed_rotation = check.flag(options.fixed_rotation, "spawn: fixed_rotation", true)
  return options
end

---@param level tileweld.GameLevel
---@param entity table Its `kind`, `body`, `shape` and `_form`: "box", "capsule" or "circle".
---@return tileweld.Entity
function Entity._add(level, entity)
  entity.level, entity._level, entity.removed, entity.body.data = level, level, false, entity
  level._roster:add(entity)
  Entity._forget_motion(entity)
  return setmetatable(entity, Entity)
end

---@param level tileweld.GameLevel
---@param kind string
---@param given tileweld.EntityOptions
---@return tileweld.Entity
function Entity._new(level, kind, given)
  local options = read_options(given)
  local body = level.world:body(pick(options, BODY))
  local form = options.radius and "circle" or options.capsule and "capsule" or "box"
  local ok, shape = pcall(body[form], body, pick(options, SHAPE))
  if not ok then
    body:destroy()
    error(shape, 0)
  end
  local entity = Entity._add(level, {
    kind = kind,
    id = false,
    body = body,
    shape = shape,
    width = options.width or options.radius * 2,
    height = options.height or options.radius * 2,
    data = options.data,
    room = kind ~= "player" and level._spawning_room or nil,
    _form = form,
    _origin = false,
  })
  entity._origin = level._history:note("spawn " .. kind, entity)
  local call = level._history.call
  if call and call.marker then
    entity.id = call.entity == entity and call.key or call.key .. "/" .. #call.spawned
  else
    entity.id = level._roster:new_id(kind)
  end
  if options.update then
    entity.update = options.update
  end
  return entity
end

---@param entity any
---@param name string
local function check_entity(entity, name)
  if getmetatable(entity) ~= Entity then
    check.refuse(name, "an entity (call it with a colon)", entity)
  elseif entity.body:is_destroyed() then
    check.fail("%s: this %s has been removed", name, check.show(entity.kind))
  end
end

---The centre of its body.
---@return number x
---@return number y
function Entity:position()
  check_entity(self, "position")
  local x, y = self.body:position()
  return x, y
end

---Has it drawn where it is now, until the next step.
function Entity:_forget_motion()
  local x, y = self.body:position()
  local angle = self.body:angle()
  self._drawn = { step = self._level._steps, x = x, y = y, angle = angle, from_x = x, from_y = y, from_angle = angle }
end

---Where to draw it: between the last two steps, by the time left over from `game:update`.
---@return number x
---@return number y
---@return number angle
function Entity:draw_position()
  check_entity(self, "draw_position")
  local level, body, drawn = self._level, self.body, self._drawn
  local x, y = body:position()
  local angle = body:angle()
  -- The pose before the last step is the one that was last drawn. If steps have gone undrawn, the velocity tells it.
  if level._steps == drawn.step + 1 then
    drawn.from_x, drawn.from_y, drawn.from_angle = drawn.x, drawn.y, drawn.angle
  elseif level._steps ~= drawn.step then
    local dt, vx, vy = level.game.step, body:velocity()
    drawn.from_x, drawn.from_y, drawn.from_angle = x - vx * dt, y - vy * dt, angle - body:angular_velocity() * dt
  end
  drawn.step, drawn.x, drawn.y, drawn.angle = level._steps, x, y, angle
  local behind, turn = 1 - level.game.alpha, (angle - drawn.from_angle + math.pi) % (2 * math.pi) - math.pi
  return x - (x - drawn.from_x) * behind, y - (y - drawn.from_y) * behind, angle - turn * behind
end

---Puts it somewhere else, at rest, without drawing it on the way.
---@param x number
---@param y number
function Entity:teleport(x, y)
  check_entity(self, "teleport")
  self.body:set_position(x, y)
  self.body:set_velocity(0, 0)
  self.body:set_angular_velocity(0)
  self:_forget_motion()
  if self.controller then
    self.controller:_reset()
  end
end

---Hands the entity to a platformer controller.
---@param tuning? tileweld.Tuning
---@return tileweld.Controller
function Entity:control(tuning)
  check_entity(self, "control")
  local body = self.body
  if self.controller then
    check.fail("control: this %s has a controller already; use controller:tune", check.show(self.kind))
  elseif
    body:type() ~= "dynamic"
    or self._form == "circle" and not (type(tuning) == "table" and tuning.top_down)
    or self.shape:is_sensor()
    or body:angle() ~= 0
    or not body:fixed_rotation()
  then
    check.fail("control: expected a solid, dynamic, upright box or capsule with fixed rotation")
  end
  self.controller = Controller._new(self._level, self, tuning)
  self._level._roster:activate(self)
  return self.controller
end

---@param record? table As its controller gave it.
function Entity:_restore_controller(record)
  if record then
    self.controller = self.controller or Controller._new(self._level, self, record.tuning, true)
    self.controller:_restore(record)
  else
    self.controller = nil
  end
  self._drawn.step = -math.huge -- So its velocity tells where it was a step ago.
end

---Takes it out of the level. Its body lasts until the running handlers have finished. Removing twice is harmless.
function Entity:remove()
  if getmetatable(self) ~= Entity then
    check.refuse("remove", "an entity (call it with a colon)", self)
  elseif not self.removed then
    self._level:_remove(self)
  end
end

---An entity whose shape the game has replaced is taken to be solid.
---@return boolean
function Entity:_is_solid()
  return self.shape:is_destroyed() or not self.shape:is_sensor()
end

return Entity
