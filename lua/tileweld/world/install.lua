-- The one way from the records of bodies and shapes into the engine. Making a body, changing its type, enabling and
-- restoring it all come through `install.body`.
-- The engine owns a body's pose and, unless it is disabled, its velocity.
local check = require("tileweld.base.check")
local limits = require("tileweld.base.limits")
local mass = require("tileweld.world.mass")
local measure = require("tileweld.world.measure")
local numbers = require("tileweld.world.numbers")
local properties = require("tileweld.world.properties")
local space = require("tileweld.world.space")

local install = {}

---A pose in the engine's frame and a velocity, in metres.
---@class tileweld.Motion
---@field x number
---@field y number
---@field angle number
---@field vx number
---@field vy number
---@field spin number

---@type tileweld.Motion
install.AT_REST = { x = 0, y = 0, angle = 0, vx = 0, vy = 0, spin = 0 }

local NEAR = 0.05 -- metres

---Engines do not wake a sleeper when something still is put on it, moved or changed under it.
---@param body tileweld.Body
---@param shapes? tileweld.Shape[] By default all that the body has.
function install.wake_around(body, shapes)
  local world, driver = body._world, body._world._driver
  if world._events.stepped_id > 0 and next(world._moving) ~= nil then
    local x1, y1, x2, y2 = measure.bounds(shapes or measure.all_shapes(body), driver:pose(body._id))
    world._lock:hold(driver.wake_box, driver, x1 - NEAR, y1 - NEAR, x2 + NEAR, y2 + NEAR)
  end
end

---Raises unless a body with shapes out to `reach` fits in the world at this position, all in metres.
---@param world tileweld.World
---@param x number
---@param y number
---@param reach number
function install.check_placement(world, x, y, reach)
  local most = limits.extent - reach
  if x > most or x < -most or y > most or y < -most then
    check.fail("position: the body would reach more than %.14g from the origin", limits.extent * world._meter)
  end
end

---Moves a body at once.
---@param body tileweld.Body
---@param x number Of the engine's frame.
---@param y number
---@param angle number
function install.pose(body, x, y, angle)
  local driver = body._world._driver
  install.check_placement(body._world, x, y, body._reach)
  if body._type ~= "dynamic" then
    install.wake_around(body)
  end
  driver:set_pose(body._id, x, y, angle)
  body._world._runaways:note(body, x, y, angle)
  body._world._joints:renew(body)
  if body._type ~= "dynamic" then
    install.wake_around(body)
  end
  if body._type ~= "static" then
    driver:wake(body._id)
  end
  space.follow(body)
end

---@param kind tileweld.BodyType
---@param vx number
---@param vy number
---@param spin number
function install.check_velocity(kind, vx, vy, spin)
  if kind == "static" and (vx ~= 0 or vy ~= 0 or spin ~= 0) then
    check.fail('a static body cannot move: make it with type = "dynamic" or "kinematic"')
  end
end

---@param body tileweld.Body
---@param vx number
---@param vy number
---@param spin number
function install.velocity(body, vx, vy, spin)
  local driver, record = body._world._driver, body._record
  if record.type == "static" then
    install.check_velocity(record.type, vx, vy, spin)
    return
  end
  vx, vy, spin = numbers.bounded_motion(vx, vy, record.fixed_rotation and 0 or spin)
  if not record.enabled then
    record.velocity = { vx, vy, spin }
    return
  end
  driver:set_velocity(body._id, vx, vy, spin)
  if record.type == "kinematic" then -- engines put a slow one to sleep, which stops it
    driver:set_property(body._id, "can_sleep", vx == 0 and vy == 0 and spin == 0)
  end
end

---Gives a shape to the engine, unless its body is disabled.
---@param shape tileweld.Shape
function install.shape(shape)
  local body = shape._body
  if body._record.enabled then
    shape._world._driver:add_shape(shape._id, body._id, shape._form)
    shape._installed = true
  end
  body._reach = math.max(body._reach, shape._form.reach)
  space.follow(body, shape)
end

---Takes a shape out of the engine. Box2D 2 then resets the body's mass, which changes its velocity.
---@param shape tileweld.Shape
function install.remove_shape(shape)
  local body, driver = shape._body, shape._world._driver
  mass.invalidate(body)
  if shape._installed then
    local vx, vy, spin = driver:velocity(body._id)
    driver:remove_shape(shape._id)
    shape._installed = false
    if body._type == "dynamic" then
      driver:set_velocity(body._id, numbers.bounded_motion(vx, vy, spin))
    end
  end
end

---Leaves the engine with a bare body of this type. Only a bare body changes alike on all engines.
---@param body tileweld.Body
---@param kind tileweld.BodyType
local function strip(body, kind)
  install.wake_around(body)
  body._world._joints:renew(body)
  for _, shape in ipairs(body._shapes) do
    install.remove_shape(shape)
  end
  body._world._driver:set_type(body._id, kind, body._restrained)
  body._world._driver:set_property(body._id, "can_sleep", true)
end

---@param body tileweld.Body
---@param motion tileweld.Motion
local function build(body, motion)
  local world, record, id, is_new = body._world, body._record, body._id, not body._live
  local driver, kind = world._driver, record.enabled and record.type or "static"
  if record.enabled and kind == "static" and body._glide and body._glide.is_kinematic then
    kind = "kinematic"
  end
  if is_new then
    local def = { type = kind, x = motion.x, y = motion.y, angle = motion.angle, restrained = body._restrained }
    driver:add_body(id, def)
    world._runaways:note(body, motion.x, motion.y, motion.angle)
  elseif not body._link then -- whose cells stay in the engine, and whose type never changes
    strip(body, kind)
    body._reach = 0
  end
  body._live, body._type, record.velocity = true, kind, nil
  world._moving[id] = kind ~= "static" and body or nil
  for i = 1, #properties.list do
    local property = properties.list[i]
    if not is_new or record[property.name] ~= property.default then
      driver:set_property(id, property.name, record[property.name])
    end
  end
  for _, shape in ipairs(body._shapes) do
    install.shape(shape)
  end
  if is_new then -- more shapes may follow
    mass.invalidate(body)
  else
    mass.install(body)
  end
  if record.type ~= "static" and not (is_new and motion.vx == 0 and motion.vy == 0 and motion.spin == 0) then
    install.velocity(body, motion.vx, motion.vy, motion.spin)
  end
  if kind ~= "static" and not is_new then
    driver:wake(id)
  end
  space.follow(body)
end

---Makes the engine's body, or builds it up again, from the records of the body and its shapes.
---@param body tileweld.Body
---@param motion tileweld.Motion Only a new body takes the pose.
function install.body(body, motion)
  body._world._lock:hold(build, body, motion)
end

return install
