-- Shapes. Each is a record of its options, in the game's units, and a form that is worked out from that.
local categories = require("tileweld.base.categories")
local check = require("tileweld.base.check")
local each = require("tileweld.base.each")
local forms = require("tileweld.world.forms")
local handles = require("tileweld.world.handles")
local install = require("tileweld.world.install")
local limits = require("tileweld.base.limits")
local mass = require("tileweld.world.mass")
local measure = require("tileweld.world.measure")
local space = require("tileweld.world.space")

---@class tileweld.ShapeOptions
---@field density? number In kilograms a square metre; 1, or 0 for a sensor.
---@field friction? number 0.6 by default.
---@field restitution? number 0 by default.
---@field sensor? boolean
---@field category? tileweld.Category 1 by default.
---@field mask? tileweld.Category All by default.
---@field one_way? boolean Holds only what comes from above.
---@field surface_speed? number Carries what stands on it towards +x.
---@field y_up? boolean Whether its top faces +y. By default that is the side away from gravity.
---@field data? any

---@class tileweld.BoxOptions: tileweld.ShapeOptions
---@field width number
---@field height number
---@field x? number The centre, in the body's frame.
---@field y? number
---@field angle? number

---@class tileweld.CircleOptions: tileweld.ShapeOptions
---@field radius number
---@field x? number The centre, in the body's frame.
---@field y? number

---@class tileweld.PolygonOptions: tileweld.ShapeOptions
---@field points number[] x1, y1, x2, y2, ...: 3 to 8 points, convex, in either winding.

---@class tileweld.ChainOptions: tileweld.ShapeOptions
---@field points number[] x1, y1, x2, y2, ..., with solid on the side of positive area.
---@field loop? boolean

---@alias tileweld.ShapeType "box"|"capsule"|"circle"|"polygon"|"chain"

---@class tileweld.Shape
---@field body tileweld.Body
---@field data any The game's own.
---@field _world tileweld.World
---@field _body tileweld.Body
---@field _id integer
---@field _live boolean
---@field _record table Its `type`, its geometry as it was given, and its material as it is now.
---@field _installed boolean Whether the engine has it.
---@field _slot integer In its body's list.
---@field _form tileweld.Form
---@field density fun(self): number
---@field set_density fun(self, density: number)
---@field friction fun(self): number
---@field set_friction fun(self, friction: number)
---@field restitution fun(self): number
---@field set_restitution fun(self, restitution: number)
---@field category fun(self): integer
---@field set_category fun(self, category: tileweld.Category)
---@field mask fun(self): integer
---@field set_mask fun(self, mask: tileweld.Category)
---@field one_way fun(self): boolean
---@field set_one_way fun(self, one_way: boolean)
---@field surface_speed fun(self): number
---@field set_surface_speed fun(self, surface_speed: number)
local Shape = {}
local check_shape = handles.class(Shape, "Shape")

local shapes = { Shape = Shape, TYPES = { "box", "capsule", "circle", "polygon", "chain" } }

---@param most number
---@return fun(value: any, key: string): number
local function up_to(most)
  return function(value, key)
    return (check.number(value, key, 0, most))
  end
end

---@param value any
---@param key string
---@param world tileweld.World
local function check_bits(value, key, world)
  return (categories.bits(world._categories, value, key))
end

---What a shape is made of. Each of these checks a value, and gives what to keep.
---@type table<string, fun(value: any, key: string, world: tileweld.World, record: table): any>
local MATERIAL = {
  density = up_to(limits.density),
  friction = up_to(limits.friction),
  restitution = up_to(limits.restitution),
  category = check_bits,
  mask = check_bits,
  one_way = function(value, key, _, record)
    if value == true and record.sensor then
      check.fail("one_way: a sensor stops nothing, so it cannot be one-way")
    end
    return (check.flag(value, key))
  end,
  surface_speed = function(value, key, world)
    return (check.number(value, key, -limits.speed * world._meter, limits.speed * world._meter))
  end,
}
local MATERIAL_KEYS = { "density", "friction", "restitution", "category", "mask", "one_way", "surface_speed" }

-- A record holds only what the game has given, and has one of these as its metatable.
local DEFAULTS =
  { density = 1, friction = 0.6, restitution = 0, category = 1, mask = 0xFFFF, one_way = false, surface_speed = 0 }
local SOLID = { __index = DEFAULTS }
local SENSOR = { __index = setmetatable({ density = 0 }, SOLID) }

---@param name string
---@param keys string[]
---@return fun(options: any): table
local function checker(name, keys)
  for _, key in ipairs(MATERIAL_KEYS) do
    keys[#keys + 1] = key
  end
  keys[#keys + 1], keys[#keys + 2], keys[#keys + 3] = "sensor", "y_up", "data"
  return check.options(name, keys)
end

local OPTIONS = {
  box = checker("box", { "width", "height", "x", "y", "angle" }),
  capsule = checker("capsule", { "width", "height", "x", "y", "angle" }),
  circle = checker("circle", { "radius", "x", "y" }),
  polygon = checker("polygon", { "points" }),
  chain = checker("chain", { "points", "loop" }),
}

---Copies to a form what the engine needs of its record's material.
---@param form tileweld.Form
---@param record table
---@param meter number
local function dress(form, record, meter)
  form.friction, form.restitution, form.category, form.mask =
    record.friction, record.restitution, record.category, record.mask
  form.one_way, form.surface_speed = record.one_way, record.surface_speed / meter
end

---@param items table
---@return table
local function copy_of(items)
  local copy = {}
  for key, value in each(items) do
    copy[key] = value
  end
  return copy
end

---Checks a shape's options.
---@param world tileweld.World
---@param origin? number[] Its body's.
---@param name tileweld.ShapeType
---@param given any
---@return table record
---@return tileweld.Form
---@return any data
local function read(world, origin, name, given)
  local record = OPTIONS[name](given)
  local form, data = forms[name](record, world._meter), record.data
  form.sensor, form.y_up = check.flag(record.sensor, "sensor"), check.flag(record.y_up, "y_up", world._gravity[2] < 0)
  record.type, record.data, record.points = name, nil, record.points and copy_of(record.points)
  for i = 1, #MATERIAL_KEYS do
    local key = MATERIAL_KEYS[i]
    if record[key] ~= nil then
      record[key] = MATERIAL[key](record[key], key, world, record)
    end
  end
  dress(form, setmetatable(record, form.sensor and SENSOR or SOLID), world._meter)
  if origin then
    measure.shift(form, origin[1], origin[2])
  end
  return record, form, data
end

---Raises unless a body of this type can have the form, as one of `count`.
---@param kind string
---@param name string
---@param form tileweld.Form
---@param count integer
---@param meter number
function shapes.check_fit(kind, name, form, count, meter)
  local reach = kind ~= "static" and limits.moving_reach or limits.static_reach
  if form.kind == "chain" and (form.sensor or kind == "dynamic") then
    check.fail("%s: a chain has no inside, so it cannot be %s", name, form.sensor and "a sensor" or "on a dynamic body")
  elseif form.reach > reach then
    check.fail("%s: it reaches more than %.14g from the origin of its %s body", name, reach * meter, kind)
  elseif kind ~= "static" and count > limits.moving_shapes then
    check.fail("%s: a %s body has at most %d shapes", name, kind, limits.moving_shapes)
  end
end

---Checks the option `shapes` of a body of this type.
---@param world tileweld.World
---@param origin? number[]
---@param kind tileweld.BodyType
---@param list any
---@return { record: table, form: tileweld.Form, data: any }[]
function shapes.read_list(world, origin, kind, list)
  local all = {}
  if list == nil then
    return all
  end
  for _ in each(check.type(list, "shapes", "table")) do
    local label = "shapes[" .. #all + 1 .. "]"
    local options = copy_of(check.type(rawget(list, #all + 1), label, "table"))
    local name = check.choice(options.type or false, label .. ".type", shapes.TYPES)
    options.type = nil
    local record, form, data = read(world, origin, name, options)
    shapes.check_fit(kind, name, form, #all + 1, world._meter)
    all[#all + 1] = { record = record, form = form, data = data }
  end
  return all
end

---An entry for that list, without `data` and without the options that have their defaults.
---@param shape tileweld.Shape
---@return table
function shapes.options_of(shape)
  local options, form, defaults = copy_of(shape._record), shape._form, getmetatable(shape._record).__index
  for _, key in ipairs(MATERIAL_KEYS) do
    if options[key] == defaults[key] then
      options[key] = nil
    end
  end
  options.sensor, options.points, options.y_up = form.sensor or nil, options.points and copy_of(options.points), nil
  -- The default depends on the gravity of the world that takes the options.
  if form.y_up or form.one_way or form.surface_speed ~= 0 or shape._world._gravity[2] < 0 then
    options.y_up = form.y_up
  end
  return options
end

---Wakes what a change to the shape may set moving.
---@param shape tileweld.Shape
local function disturb(shape)
  local body = shape._body
  if body._type == "dynamic" then
    shape._world._driver:wake(body._id)
  else
    install.wake_around(body, { shape })
  end
end

---A shape on its body's list, which is not in the engine until it is installed.
---@param body tileweld.Body
---@param record table
---@param form tileweld.Form
---@param data any
---@return tileweld.Shape
function shapes.new(body, record, form, data)
  local world = body._world
  local shape = setmetatable({
    body = body,
    data = data,
    _world = world,
    _body = body,
    _id = handles.next_id(world),
    _live = true,
    _record = record,
    _form = form,
    _installed = false,
    _slot = #body._shapes + 1,
  }, Shape)
  world._parts[shape._id], body._shapes[shape._slot] = shape, shape
  return shape
end

---@param body tileweld.Body
---@param record table
---@param form tileweld.Form
---@param data any
---@return tileweld.Shape
local function attach(body, record, form, data)
  handles.driver(body, "body")
  local shape = shapes.new(body, record, form, data)
  mass.invalidate(body)
  install.shape(shape)
  disturb(shape)
  return shape
end

---@param body tileweld.Body
---@param name tileweld.ShapeType
---@param given any
---@return tileweld.Shape
function shapes.add(body, name, given)
  local record, form, data = read(body._world, body._origin, name, given)
  local kind = body._type == "static" and body._record.type or body._type
  shapes.check_fit(kind, name, form, #body._shapes + 1, body._world._meter)
  local x, y = handles.driver(body, "body"):pose(body._id)
  install.check_placement(body._world, x, y, math.max(form.reach, body._reach))
  return (body._world._lock:hold(attach, body, record, form, data))
end

---@param self tileweld.Shape
---@return tileweld.Driver
local function live(self)
  check_shape(self)
  return (handles.driver(self, "shape"))
end

---Engines differ on what a change does to the contacts that there are, so the shape is made anew.
---@param shape tileweld.Shape
---@param key string
---@param value any
local function change(shape, key, value)
  live(shape)
  shape._record[key] = value
  if key == "density" then
    mass.invalidate(shape._body)
  else
    dress(shape._form, shape._record, shape._world._meter)
    install.remove_shape(shape)
    install.shape(shape)
  end
  disturb(shape)
end

for _, key in ipairs(MATERIAL_KEYS) do
  Shape[key] = function(self)
    live(self)
    return self._record[key]
  end
  Shape["set_" .. key] = function(self, given)
    live(self)
    if given == nil then
      check.refuse(key, "a value", given)
    end
    local value = MATERIAL[key](given, key, self._world, self._record)
    if value ~= self._record[key] then
      self._world._lock:hold(change, self, key, value)
    end
  end
end

---Whether it is in the category, or in any of them.
---@param category tileweld.Category
---@return boolean
function Shape:in_category(category)
  live(self)
  if category == nil then
    check.refuse("category", "a name, a list of names or bits", category)
  end
  local own, bits = self._record.category, check_bits(category, "category", self._world)
  return categories.union(own, bits) < own + bits
end

---@return boolean
function Shape:is_sensor()
  live(self)
  return self._form.sensor
end

---@return boolean
function Shape:is_destroyed()
  check_shape(self)
  return not handles.is_live(self)
end

---@param shape tileweld.Shape
function shapes.remove(shape)
  local list = shape._body._shapes
  install.remove_shape(shape)
  shape._live = false
  space.remove(shape)
  local last = table.remove(list)
  if last ~= shape then
    list[shape._slot], last._slot = last, shape._slot
  end
  shape._world._events:retire(shape)
  disturb(shape)
end

---Destroying twice is harmless.
function Shape:destroy()
  if not Shape.is_destroyed(self) and not self._world._lock:postpones(self) then
    self._world._lock:hold(shapes.remove, self)
  end
end

return shapes
