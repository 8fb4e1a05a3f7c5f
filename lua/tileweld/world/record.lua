-- A body and its shapes as plain data, which is the options of `world:body`, and the way back.
local bodies = require("tileweld.world.body")
local bullets = require("tileweld.world.bullets")
local check = require("tileweld.base.check")
local each = require("tileweld.base.each")
local handles = require("tileweld.world.handles")
local install = require("tileweld.world.install")
local limits = require("tileweld.base.limits")
local mass = require("tileweld.world.mass")
local numbers = require("tileweld.world.numbers")
local properties = require("tileweld.world.properties")
local shapes = require("tileweld.world.shape")

---@class tileweld.BodyOptions
---@field type? tileweld.BodyType Static by default.
---@field x? number
---@field y? number
---@field angle? number
---@field vx? number
---@field vy? number
---@field spin? number
---@field asleep? boolean
---@field enabled? boolean
---@field mass? number
---@field fixed_rotation? boolean
---@field bullet? boolean Never passes through other dynamic bodies, or misses a sensor.
---@field gravity_scale? number
---@field linear_damping? number
---@field angular_damping? number
---@field shapes? table[] Each has a `type`, such as "box", and the options of that call.
---@field one_way? tileweld.OneWayPast Only `body:record` makes this.
---@field data? any

---What the one-way rule remembers of a body's last step.
---@class tileweld.OneWayPast
---@field descent? number How much its y grew.
---@field depth? number How deep in the ground it began.
---@field dropping? boolean

---Checked options, in metres.
---@class tileweld.BodyPlan: tileweld.Motion
---@field record tileweld.BodyRecord
---@field shapes { record: table, form: tileweld.Form, data: any }[]
---@field asleep boolean
---@field one_way? tileweld.OneWayPast
---@field data any

---@class tileweld.Body
local Body = bodies.Body

local records = {}

local RESTING = 0.1 -- metres or radians a second
local MOTION = { "x", "y", "angle", "vx", "vy", "spin", "asleep", "one_way" }
local NO_PAST = { descent = 0, depth = 0, dropping = false }

-- stylua: ignore
local OPTIONS = {
  "type", "x", "y", "angle", "vx", "vy", "spin", "asleep", "enabled", "mass", "fixed_rotation", "shapes", "one_way",
}
for _, property in ipairs(properties.list) do
  table.insert(OPTIONS, property.name)
end
table.insert(OPTIONS, "data")
local check_options = check.options("body", OPTIONS)
local check_past = check.options("one_way", { "descent", "depth", "dropping" })

---@param options table
---@return tileweld.BodyRecord
local function read_settings(options)
  local record = bodies.new_record(check.choice(options.type, "type", bodies.TYPES))
  record.enabled = check.flag(options.enabled, "enabled", true)
  record.fixed_rotation = check.flag(options.fixed_rotation, "fixed_rotation")
  record.mass = options.mass ~= nil and check.number(options.mass, "mass", limits.min_mass, limits.max_mass) or nil
  for i = 1, #properties.list do
    local property = properties.list[i]
    if options[property.name] ~= nil then
      record[property.name] = properties.check(property, options[property.name])
    end
  end
  return record
end

---@param given any
---@param meter number
---@return tileweld.OneWayPast
local function read_past(given, meter)
  if type(given) ~= "table" then
    check.fail("one_way: this is an option of a shape, and a body's comes only from body:record()")
  end
  local past = check_past(given)
  past.descent, past.depth = numbers.offset(past.descent, "descent", meter), numbers.offset(past.depth, "depth", meter)
  past.dropping = check.flag(past.dropping, "dropping")
  return past
end

---@param world tileweld.World
---@param given any
---@param body? tileweld.Body The one that they are for, if it exists.
---@param keeps_shapes? boolean Whether it has these shapes already, so that the plan needs none.
---@return tileweld.BodyPlan
local function read(world, given, body, keeps_shapes)
  local options, meter = check_options(given), world._meter
  local record = read_settings(options)
  local vx, vy = numbers.optional(options.vx, "vx", 0), numbers.optional(options.vy, "vy", 0)
  vx, vy = numbers.shortened(vx, vy, limits.speed * meter)
  local plan = {
    record = record,
    x = numbers.offset(options.x, "x", meter),
    y = numbers.offset(options.y, "y", meter),
    angle = options.angle == nil and 0 or numbers.angle(options.angle),
    vx = vx / meter,
    vy = vy / meter,
    spin = numbers.optional(options.spin, "spin", 0),
    asleep = check.flag(options.asleep, "asleep"),
    one_way = options.one_way ~= nil and read_past(options.one_way, meter) or nil,
    shapes = keeps_shapes and {} or shapes.read_list(world, body and body._origin, record.type, options.shapes),
    data = options.data,
  }
  install.check_velocity(record.type, plan.vx, plan.vy, plan.spin)
  local reach = body and body._reach or 0
  for _, shape in ipairs(plan.shapes) do
    reach = math.max(reach, shape.form.reach)
  end
  if body then
    plan.x, plan.y = bodies.engine_position(body, plan.x, plan.y, plan.angle)
  end
  install.check_placement(world, plan.x, plan.y, reach)
  return plan
end

---What is left once a body has its settings, shapes, pose and velocity.
---@param body tileweld.Body
---@param plan tileweld.BodyPlan
local function finish(body, plan)
  local driver, past = body._world._driver, plan.one_way
  bullets.note(body)
  if body._type == "dynamic" and past then
    driver:set_one_way_past(body._id, past.descent, past.depth, past.dropping)
  end
  if body._type == "dynamic" and plan.asleep then
    driver:put_to_sleep(body._id)
    table.insert(body._world._put_to_sleep, body)
  end
end

---@param world tileweld.World
---@param plan tileweld.BodyPlan
---@return tileweld.Body
local function make(world, plan)
  local body = bodies.new(world, plan.record, plan.data)
  for _, shape in ipairs(plan.shapes) do
    shapes.new(body, shape.record, shape.form, shape.data)
  end
  install.body(body, plan)
  finish(body, plan)
  return body
end

---@param world tileweld.World
---@param given any
---@return tileweld.Body
function records.make(world, given)
  local plan = read(world, given)
  handles.driver(world, "world")
  return world._lock:hold(make, world, plan)
end

---@param value number
---@return number?
local function unless_zero(value)
  return value ~= 0 and value or nil
end

---The options of `world:body` that make it as it is now, without `data` and without those that have their defaults.
---@return tileweld.BodyOptions
function Body:record()
  local driver, meter = bodies.live(self)
  local own, x, y, angle = self._record, bodies.frame(self)
  local vx, vy, spin = 0, 0, 0
  if own.type ~= "static" or self._type ~= "static" then
    spin, vx, vy = self:angular_velocity(), self:velocity()
  end
  local record = {
    type = own.type,
    x = x ~= 0 and x * meter or nil,
    y = y ~= 0 and y * meter or nil,
    angle = angle ~= 0 and self:angle() or nil,
    vx = vx ~= 0 and vx or nil,
    vy = vy ~= 0 and vy or nil,
    spin = spin ~= 0 and spin or nil,
    mass = own.mass,
    fixed_rotation = own.fixed_rotation or nil,
  }
  if not own.enabled then
    record.enabled = false
  elseif own.type == "dynamic" and not driver:is_awake(self._id) then
    record.asleep = true
  elseif own.type == "dynamic" then
    local descent, depth, dropping = driver:one_way_past(self._id)
    local past = { descent = unless_zero(descent * meter), depth = unless_zero(depth * meter) }
    past.dropping = dropping or nil
    record.one_way = next(past) and past
  end
  for i = 1, #properties.list do
    local property = properties.list[i]
    if own[property.name] ~= property.default then
      record[property.name] = own[property.name] --[[@as any]]
    end
  end
  if self._shapes[1] then
    local list = self._shapes[2] and self:shapes() or { self._shapes[1] } ---@type table[]
    for i = 1, #list do
      list[i] = shapes.options_of(list[i])
    end
    record.shapes = list
  end
  return record
end

---@param known any Plain data.
---@param other any
---@return boolean
local function is_same(known, other)
  if type(known) ~= "table" or type(other) ~= "table" then
    return rawequal(known, other)
  end
  for key, value in each(known) do
    if value ~= other[key] and not is_same(value, other[key]) then
      return false
    end
  end
  for key in each(other) do
    if known[key] == nil then
      return false
    end
  end
  return true
end

---@param a tileweld.Form
---@param b tileweld.Form
---@return boolean
local function is_same_geometry(a, b)
  return a.kind == b.kind and a.radius == b.radius and a.sensor == b.sensor and is_same(a.points, b.points)
end

---A shape stays if the plan has its geometry, as far as that leaves all in the plan's order.
---@param body tileweld.Body
---@param wanted { record: table, form: tileweld.Form, data: any }[]
local function match_shapes(body, wanted)
  local kept = 0
  for _, shape in ipairs(handles.by_age(body._shapes)) do
    local next_wanted = wanted[kept + 1]
    if next_wanted and is_same_geometry(shape._form, next_wanted.form) then
      kept = kept + 1
      install.remove_shape(shape)
      shape._record, shape._form = next_wanted.record, next_wanted.form
    else
      shapes.remove(shape)
    end
  end
  for i = kept + 1, #wanted do
    shapes.new(body, wanted[i].record, wanted[i].form, wanted[i].data)
  end
end

---@param body tileweld.Body
---@param plan tileweld.BodyPlan
local function restore(body, plan)
  install.wake_around(body)
  match_shapes(body, plan.shapes)
  body._record = plan.record
  if body._glide then
    body._glide.moves = 0
  end
  install.pose(body, plan.x, plan.y, plan.angle)
  install.body(body, plan)
  finish(body, plan)
end

---What is left to do when a body differs from a plan only in its motion.
---@param body tileweld.Body
---@param plan tileweld.BodyPlan
local function move(body, plan)
  install.pose(body, plan.x, plan.y, plan.angle)
  if body._unweighed then
    mass.install(body)
  end
  install.velocity(body, plan.vx, plan.vy, plan.spin)
  plan.one_way = plan.one_way or NO_PAST
  finish(body, plan)
end

---Makes the body match a record. It keeps its `data`, its joints, and the shapes whose geometry is the same.
---@param record tileweld.BodyOptions
function Body:restore(record)
  local now, has_moved = Body.record(self), false
  check.type(record, "record", "table")
  for i = 1, #MOTION do
    local name = MOTION[i]
    if now[name] ~= record[name] then
      has_moved, now[name] = has_moved or not is_same(now[name], record[name]), record[name]
    end
  end
  local is_alike = is_same(now, record)
  if is_alike and not has_moved then
    return
  end
  bodies.editable(self)
  local only_moves = is_alike and self._type == "dynamic"
  local plan = read(self._world, record, self, only_moves)
  if self._link and not (plan.record.enabled and plan.record.type == self._record.type) then
    check.fail("record: this body belongs to a terrain, and cannot change its type or be disabled")
  end
  bodies.live(self)
  if self._link then
    self._link:flush()
  end
  self._world._lock:hold(only_moves and move or restore, self, plan)
end

---An engine finds no contacts for a body that has always slept, and so would not wake it when its ground goes. So one
---that a record has put to sleep takes its first step awake, without gravity.
---@param world tileweld.World
function records.before_step(world)
  local sleepers = {}
  for _, body in ipairs(world._put_to_sleep) do
    sleepers[#sleepers + 1] = body._live and body._type == "dynamic" and not body:is_awake() and body or nil
  end
  for _, body in ipairs(sleepers) do
    world._driver:set_property(body._id, "gravity_scale", 0)
    world._driver:wake(body._id)
  end
  world._put_to_sleep = sleepers
end

---Those go back to sleep, unless something has set them moving.
---@param world tileweld.World
function records.after_step(world)
  local driver = world._driver
  for _, body in ipairs(world._put_to_sleep) do
    local vx, vy, spin = driver:velocity(body._id)
    driver:set_property(body._id, "gravity_scale", body._record.gravity_scale)
    if math.abs(vx) + math.abs(vy) + math.abs(spin) < RESTING then
      driver:put_to_sleep(body._id)
    end
  end
  world._put_to_sleep = {}
end

return records
