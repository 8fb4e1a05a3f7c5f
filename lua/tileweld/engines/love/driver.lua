-- The world API's driver on love.physics. LÖVE divides every length by its global meter, which belongs to the
-- game and may change at any time, so each call multiplies by it first.
local Pieces = require("tileweld.engines.love.pieces")
local Reporter = require("tileweld.engines.love.reporter")
local RockCheck = require("tileweld.engines.love.rock_check")
local check = require("tileweld.base.check")
local core = require("tileweld.core")
local each = require("tileweld.base.each")
local measure = require("tileweld.world.measure")
local poses = require("tileweld.engines.love.poses")
local versions = require("tileweld.engines.love.versions")

local physics, atan2 = love.physics, rawget(math, "atan2")

local CAN_ASK_COLLECTOR = pcall(collectgarbage, "isrunning") -- plain Lua 5.1 lacks this option
local SKIN = 0.01 -- around a polygon, in metres

---@class tileweld.love.Body: tileweld.love.Poses
---@field id integer
---@field body table
---@field shapes table<integer, tileweld.love.Shape>
---@field type? string Nil once it is destroyed.

---@class tileweld.love.Shape
---@field id integer
---@field body tileweld.love.Body
---@field fixtures table[] A capsule has three.
---@field def tileweld.DriverShape
---@field convex? tileweld.OneWay Holds the outline of a one-way shape that is not a chain.

---@class tileweld.love.Driver: tileweld.Driver
---@field world table
---@field meter number
---@field bodies table<integer, tileweld.love.Body>
---@field shapes table<integer, tileweld.love.Shape>
---@field joints table<integer, tileweld.love.Joint>
---@field joint_list tileweld.love.Joint[]
---@field springs integer How many joints need `pull_springs`.
---@field terrains table<integer, tileweld.love.Pieces>
---@field shape_of table<table, tileweld.love.Shape>
---@field surface_of table<table, tileweld.love.Surface>
---@field has_one_way boolean
---@field has_sensors boolean
---@field teleported boolean Whether a body has been put elsewhere since the last step.
---@field reporter tileweld.love.Reporter
---@field rock_check tileweld.love.RockCheck
local Driver = require("tileweld.engines.love.joints")
Driver.__index = Driver

---Records by id. A finalizer can destroy one after the world has found it alive.
---@param name string
---@return table
local function records(name)
  return setmetatable({}, {
    __index = function()
      check.fail("the %s has been destroyed", name)
    end,
  })
end

---@param gravity_x number
---@param gravity_y number
---@param meter number
---@return tileweld.love.Driver
function Driver.new(gravity_x, gravity_y, meter)
  local scale = physics.getMeter()
  local world, shape_of, surface_of = physics.newWorld(gravity_x * scale, gravity_y * scale, true), {}, {}
  return setmetatable({
    world = world,
    meter = meter,
    bodies = records("body"),
    shapes = records("shape"),
    joints = {},
    joint_list = {},
    springs = 0,
    terrains = {},
    shape_of = shape_of,
    surface_of = surface_of,
    has_one_way = false,
    has_sensors = false,
    teleported = false,
    reporter = Reporter.new(world, shape_of, surface_of),
    rock_check = RockCheck.new(),
  }, Driver)
end

function Driver:set_gravity(x, y)
  self.world:setGravity(x * physics.getMeter(), y * physics.getMeter())
end

function Driver:love_body(id)
  return self.bodies[id].body
end

function Driver:set_type(id, kind)
  local record = self.bodies[id]
  record.body:setType(kind)
  record.body:setMassData(0, 0, 1, 0) -- or LÖVE 12 weighs each new shape, and asserts on a small one far out
  record.type = kind
  poses.rule(record):reset()
end

function Driver:add_body(id, def)
  local scale = physics.getMeter()
  local body = physics.newBody(self.world, def.x * scale, def.y * scale, def.type)
  body:setAngle(def.angle)
  self.bodies[id] = { id = id, body = body, shapes = {}, rule = core.one_way(1), waiting = 0, dropping = false }
  self:set_type(id, def.type)
  self.rock_check:add(self.bodies[id])
end

function Driver:remove_body(id)
  local record = self.bodies[id]
  record.body:destroy()
  record.type = nil
  for shape_id, shape in each(record.shapes) do
    self.shapes[shape_id] = nil
    for _, fixture in ipairs(shape.fixtures) do
      self.shape_of[fixture] = nil
    end
  end
  self.bodies[id] = nil
end

---@param body table
---@param def tileweld.DriverShape
---@param scale number
---@return table fixture
local function attach(body, def, scale)
  local points, box, last = def.points, def.box, #def.points
  if def.kind == "circle" then
    return versions.attach(body, "newCircleShape", points[1] * scale, points[2] * scale, def.radius * scale)
  elseif box then
    local width, height = box.width * scale, box.height * scale
    return versions.attach(body, "newRectangleShape", box.x * scale, box.y * scale, width, height, box.angle)
  end
  local ghosts, copy = def.kind == "chain" and 2 or 0, {}
  for i = 1, last - 2 * ghosts do
    copy[i] = points[i + ghosts] * scale
  end
  if def.kind == "polygon" then
    return versions.attach(body, "newPolygonShape", copy)
  end
  local after_x, after_y = points[last - 1] * scale, points[last] * scale
  return versions.attach_chain(body, copy, points[1] * scale, points[2] * scale, after_x, after_y)
end

---Two circles and a box, which leaves room for its skin so that its sides are flush.
---@param body table
---@param def tileweld.DriverShape
---@param scale number
---@return table[] fixtures
local function attach_capsule(body, def, scale)
  local points, radius = def.points, def.radius * scale
  local x1, y1, x2, y2 = points[1] * scale, points[2] * scale, points[3] * scale, points[4] * scale
  local length, width = math.sqrt((x2 - x1) ^ 2 + (y2 - y1) ^ 2), 2 * math.max(radius - SKIN * scale, radius / 2)
  return {
    versions.attach(body, "newCircleShape", x1, y1, radius),
    versions.attach(body, "newCircleShape", x2, y2, radius),
    versions.attach(body, "newRectangleShape", (x1 + x2) / 2, (y1 + y2) / 2, length, width, atan2(y2 - y1, x2 - x1)),
  }
end

function Driver:add_shape(id, body, def)
  local record, scale = self.bodies[body], physics.getMeter()
  local fixtures = def.kind == "capsule" and attach_capsule(record.body, def, scale)
    or { attach(record.body, def, scale) }
  local shape = { id = id, body = record, fixtures = fixtures, def = def }
  for _, fixture in ipairs(fixtures) do
    self.shape_of[Pieces.dress(fixture, def, def.sensor)] = shape
  end
  if def.one_way and def.kind ~= "chain" then
    shape.convex = core.one_way(1)
    shape.convex:outline(measure.discs({}, def))
  end
  self.shapes[id], record.shapes[id] = shape, shape
  self.has_sensors, self.has_one_way = self.has_sensors or def.sensor, self.has_one_way or def.one_way
  self.rock_check:suspect(record)
  if def.sensor or def.kind == "chain" or def.one_way or def.surface_speed ~= 0 or record.type == "kinematic" then
    self.reporter:watch()
  end
end

function Driver:remove_shape(id)
  local shape = self.shapes[id]
  self.shapes[id], shape.body.shapes[id] = nil, nil
  for _, fixture in ipairs(shape.fixtures) do
    fixture:destroy()
    self.shape_of[fixture] = nil
  end
end

function Driver:set_mass(id, mass, x, y, inertia, outline)
  local record, scale = self.bodies[id], physics.getMeter()
  local about_origin = inertia > 0 and inertia + mass * (x * x + y * y) or 0
  record.body:setMassData(x * scale, y * scale, mass, about_origin * scale * scale)
  record.rule:outline(outline)
end

function Driver:pose(id)
  local body, scale = self.bodies[id].body, physics.getMeter()
  local x, y = body:getPosition()
  return x / scale, y / scale, body:getAngle()
end

function Driver:place_moving(space, moving)
  local bodies, scale, move = self.bodies, physics.getMeter(), space.move
  for id in each(moving) do
    local x, y, angle = bodies[id].body:getTransform()
    move(space, id, x / scale, y / scale, angle)
  end
end

function Driver:set_pose(id, x, y, angle)
  local record, scale = self.bodies[id], physics.getMeter()
  record.body:setTransform(x * scale, y * scale, angle)
  self.teleported = true
  self.rock_check:suspect(record)
  poses.rule(record):reset()
end

function Driver:velocity(id)
  local body, scale = self.bodies[id].body, physics.getMeter()
  local vx, vy = body:getLinearVelocity()
  return vx / scale, vy / scale, body:getAngularVelocity()
end

function Driver:set_velocity(id, vx, vy, spin)
  local body, scale = self.bodies[id].body, physics.getMeter()
  body:setLinearVelocity(vx * scale, vy * scale)
  body:setAngularVelocity(spin)
end

function Driver:apply_force(id, fx, fy, torque)
  local body, scale = self.bodies[id].body, physics.getMeter()
  body:applyForce(fx * scale, fy * scale)
  body:applyTorque(torque * scale * scale)
end

local SETTERS = {
  gravity_scale = "setGravityScale",
  linear_damping = "setLinearDamping",
  angular_damping = "setAngularDamping",
  bullet = "setBullet",
  can_sleep = "setSleepingAllowed",
}

function Driver:set_property(id, name, value)
  local body = self.bodies[id].body
  body[SETTERS[name]](body, value)
end

function Driver:is_awake(id)
  return self.bodies[id].body:isAwake()
end

function Driver:wake(id)
  self.bodies[id].body:setAwake(true)
end

function Driver:put_to_sleep(id)
  self.bodies[id].body:setAwake(false)
end

function Driver:drop_through(id)
  poses.rule(self.bodies[id]):drop()
  self.bodies[id].dropping = true
end

function Driver:one_way_past(id)
  return poses.rule(self.bodies[id]):past(self:pose(id))
end

function Driver:set_one_way_past(id, ...)
  local x, y, angle = self:pose(id)
  poses.rule(self.bodies[id]):set_past(x, y, angle, ...)
  self.bodies[id].dropping = true -- until the next step shows otherwise
end

function Driver:apply(id, native, y_up, materials, body)
  local record = body and self.bodies[body]
  local pieces = self.terrains[id]
    or Pieces.new(self.world, { id = id, y_up = y_up, body = record, meter = self.meter }, self.surface_of)
  self.terrains[id] = pieces
  if record and not pieces.body then
    pieces:mount(record.body)
    self.reporter:admit_tile_bodies()
  end
  pieces:apply(native, materials, physics.getMeter() / self.meter)
  self.has_one_way = self.has_one_way or pieces.roles.one_way or false
  self.has_sensors = self.has_sensors or pieces.roles.sensor or false
  self.rock_check.everyone = true
  if self.has_one_way or self.has_sensors or pieces.roles.belt then
    self.reporter:watch()
  end
end

function Driver:remove_terrain(id)
  local pieces = self.terrains[id]
  if pieces then
    pieces:destroy()
    self.terrains[id] = nil
  end
end

---LÖVE 11 finds a teleported body's contacts a step late, unless a fixture has been made since the last one.
---@private
function Driver:find_new_contacts()
  local body = physics.newBody(self.world, 0, 0, "static")
  body:setActive(false)
  versions.attach(body, "newCircleShape", 1)
  body:destroy()
  self.teleported = false
end

function Driver:listen(touches, natives)
  self.reporter:listen(touches, natives)
end

function Driver:step(dt, _, natives)
  self:pull_springs(dt)
  if self.teleported then
    self:find_new_contacts()
  end
  if self.has_one_way then
    local scale = physics.getMeter()
    for _, record in ipairs(self.rock_check.all) do -- in order, which suits the cache far better than by id
      if record.type and record.type ~= "static" then
        local x, y, angle = record.body:getTransform()
        poses.note(record, x / scale, y / scale, angle)
      end
    end
  end
  self.reporter:step(dt, self.rock_check:any(natives, self.meter, self.reporter.watching))
  if self.has_sensors then
    self.reporter:sense()
  end
end

function Driver:wake_box(x1, y1, x2, y2)
  Pieces.wake_box(self.world, physics.getMeter(), x1, y1, x2, y2)
end

function Driver:destroy()
  self.world:destroy()
end

-- These run Lua inside Box2D. A finalizer of the game's could change the world from there, so the collector waits.
-- LuaJIT may still run one as it leaves compiled code, and `busy` keeps that one out.
for _, name in ipairs({ "apply", "step", "wake_box" }) do
  local method = Driver[name]
  Driver[name] = function(self, ...)
    local collecting = not CAN_ASK_COLLECTOR or collectgarbage("isrunning")
    collectgarbage("stop")
    self.busy = true
    local ok, message = pcall(method, self, ...)
    self.busy = false
    if collecting then
      collectgarbage("restart")
    end
    if not ok then
      error(message, 0)
    end
  end
end

return Driver
