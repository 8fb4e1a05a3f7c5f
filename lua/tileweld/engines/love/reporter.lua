-- Steps a driver's love.physics World and tells the core's tracker what touched. Lengths are metres.
--
-- Each callback costs about as much as the engine's own work on that contact. So the World has none until a contact
-- needs a ruling (see `watch`) or the game asks for events (see `listen`).
local Pairing = require("tileweld.engines.love.pairing")
local Pieces = require("tileweld.engines.love.pieces")
local core = require("tileweld.core")
local crushes = require("tileweld.engines.love.crushing")
local geometry = require("tileweld.engines.love.geometry")
local poses = require("tileweld.engines.love.poses")
local versions = require("tileweld.engines.love.versions")

---A touching contact between `shape`, which is the game's, and another shape or a terrain's surface.
---@class tileweld.love.Meeting
---@field contact table
---@field shape tileweld.love.Shape
---@field other? tileweld.love.Shape
---@field surface? tileweld.love.Surface
---@field fixture table Of `other` or `surface`.
---@field child? integer If that is a chain.
---@field sign number What makes LÖVE's normal point towards `shape`.
---@field own_surface? tileweld.love.Surface Of `shape`, where two dynamic hulls meet and each visits the other.
---@field turned? tileweld.love.Meeting With a hull as the visitor, where `shape` is a chain or one-way and meets one.
---@field sensor boolean
---@field kinematic boolean Whether either body is.
---@field slipped boolean Whether it should not have been made.
---@field holds boolean Whether it counted as a touch in the last pre-solve.
---@field step integer Of the last pre-solve.
---@field [integer] number A terrain's segment, or the bounding box of its polygon.

---@class tileweld.love.Reporter
---@field world table
---@field shape_of table<table, tileweld.love.Shape>
---@field surface_of table<table, tileweld.love.Surface>
---@field meetings tileweld.love.Meeting[]
---@field meeting_of table<table, tileweld.love.Meeting>
---@field callbacks function[] For begin and pre-solve.
---@field active boolean Whether the World has them.
---@field watching boolean Whether every contact is ruled on from now on.
---@field strict boolean Whether contacts with the back of a chain are disabled in this step.
---@field listening boolean Whether the tracker is told of contacts.
---@field hull_of table<table, tileweld.love.Shape> What stands for a tile body's polygon where that is the visitor.
---@field pairing? tileweld.love.Pairing Once there has been a tile body.
---@field steps integer
---@field dt number Of the last one.
---@field sensing boolean Whether the running step is one of no length.
---@field scale number LÖVE's meter, during a step.
---@field touches tileweld.Touches
---@field natives table<integer, any>
local Reporter = {}
Reporter.__index = Reporter

---@param meeting tileweld.love.Meeting
---@param scale number
local function measure_piece(meeting, scale)
  local x1, y1, x2, y2
  if meeting.child then
    x1, y1, x2, y2 = geometry.segment(meeting.fixture, meeting.child)
  else
    x1, y1, x2, y2 = geometry.bounds(meeting.fixture)
  end
  meeting[1], meeting[2], meeting[3], meeting[4] = x1 / scale, y1 / scale, x2 / scale, y2 / scale
end

---@private
---@param fixture table Of a terrain.
---@return tileweld.love.Shape? shape Nil unless it can visit other terrain.
function Reporter:visitor(fixture)
  local surface = self.surface_of[fixture]
  if
    not self.hull_of[fixture]
    and surface.moves == "dynamic"
    and fixture:getType() ~= "chain"
    and not fixture:isSensor()
  then
    local def = { points = Pieces.scaled(geometry.points(fixture), 1 / self.scale), radius = 0, sensor = false }
    self.hull_of[fixture] = { id = surface.owner.id, body = surface.owner.body, def = def, fixtures = {} }
  end
  return self.hull_of[fixture]
end

---A conveyor's speed as Box2D takes it, in metres.
---@param shape? tileweld.love.Shape
---@param surface? tileweld.love.Surface
---@return number
local function belt_speed(shape, surface)
  local speed = surface and surface.material.surface_speed / surface.owner.meter
    or shape and shape.def.surface_speed
    or 0
  return speed ~= 0 and core.belt_speed(speed, (surface and surface.owner or shape and shape.def).y_up) or 0
end

---Box2D puts a chain first in its contacts, and so does this with any piece of terrain. Of two terrains, the second is
---the visitor if it can be.
---@return tileweld.love.Meeting
function Reporter:begin(a, b, contact)
  local sign = 1
  if self.surface_of[b] and not (self.surface_of[a] and self:visitor(b)) then
    a, b, sign = b, a, -1
  end
  local meeting = {
    contact = contact,
    shape = self.shape_of[b] or self:visitor(b),
    other = self.shape_of[a],
    surface = self.surface_of[a],
    fixture = a,
    child = a:getType() == "chain" and contact:getChildren() or nil,
    sign = sign,
    own_surface = self.surface_of[b] and self.surface_of[a] and self:visitor(a) and self.surface_of[b],
    sensor = a:isSensor() or b:isSensor(),
    kinematic = a:getBody():getType() == "kinematic" or b:getBody():getType() == "kinematic",
    slipped = self.pairing ~= nil and self.pairing:slipped(a, b),
    holds = false,
    step = 0,
  }
  if meeting.surface then
    measure_piece(meeting, self.scale)
  end
  local own = meeting.surface and self.shape_of[b]
  if own and (own.convex or own.def.kind == "chain") and self:visitor(a) then
    local child = not own.convex and contact:getChildren() or nil
    meeting.turned = { shape = self:visitor(a), other = own, fixture = b, child = child } --[[@as any]]
  end
  local belt = belt_speed(meeting.other, meeting.surface) + belt_speed(self.shape_of[b], self.surface_of[b])
  if belt ~= 0 then
    contact:setTangentSpeed(belt)
  end
  self.meetings[#self.meetings + 1], self.meeting_of[contact] = meeting, meeting
  return meeting
end

---LÖVE 11's chains collide on both sides. Later engines let a shape pass when its centre is behind the segment.
---Beside an inner corner it can also choose the far face of a long polygon, whose normal pulls that into the rock.
---@private
---@param meeting tileweld.love.Meeting
function Reporter:is_behind(meeting, nx, ny)
  local out_x, out_y = meeting[4] - meeting[2], meeting[1] - meeting[3]
  if nx * out_x + ny * out_y > 0 then
    return false
  end
  local shape, scale = meeting.shape, self.scale
  local x1, y1, x2, y2 = geometry.box(shape.body.body, shape.def.points, 0, scale)
  local x, y = (x1 + x2) / 2, (y1 + y2) / 2
  return (x - meeting[1]) * out_x + (y - meeting[2]) * out_y < 0
    or (x - meeting[1]) * nx + (y - meeting[2]) * ny < 0
    or (x - meeting[3]) * nx + (y - meeting[4]) * ny < 0
end

---@param body tileweld.love.Body
---@param scale number
---@return number x, number y, number angle
local function pose_of(body, scale)
  local x, y, angle = body.body:getTransform()
  return x / scale, y / scale, angle
end

---@param a tileweld.love.Shape
---@param b tileweld.love.Shape
---@param scale number
---@return boolean
local function convex_pair_holds(a, b, nx, ny, scale)
  local x, y, angle = pose_of(a.body, scale)
  -- stylua: ignore
  return core.convex_pair_holds(nx, ny, poses.rule(a.body), a.convex, a.body.type == "dynamic", a.def.y_up, x, y, angle,
    poses.rule(b.body), b.convex, b.body.type == "dynamic", b.def.y_up, pose_of(b.body, scale))
end

---@private
---@param meeting tileweld.love.Meeting
---@return number metres A second.
function Reporter:closing_speed(meeting, x, y, nx, ny)
  local vx, vy = meeting.shape.body.body:getLinearVelocityFromWorldPoint(x, y)
  local other_x, other_y = meeting.fixture:getBody():getLinearVelocityFromWorldPoint(x, y)
  return ((other_x - vx) * nx + (other_y - vy) * ny) / self.scale
end

---@private
---@param meeting tileweld.love.Meeting
function Reporter:holds(meeting, nx, ny)
  local surface = meeting.surface
  if meeting.slipped then
    return false
  elseif meeting.turned then
    return self:holds(meeting.turned, -nx, -ny)
  elseif meeting.child and (meeting.other or surface and surface.moves) then
    measure_piece(meeting, self.scale)
  end
  local shape, other = meeting.shape, meeting.other
  if not meeting.child then
    return not (other and (other.convex or shape.convex)) or convex_pair_holds(other, shape, nx, ny, self.scale)
  elseif other and other.def.one_way or surface and surface.material.role == "one_way" then
    local platform, y_up =
      other and other.body or surface and surface.owner.body, (other and other.def or surface and surface.owner).y_up
    local x1, y1, x2, y2 = meeting[1], meeting[2], meeting[3], meeting[4]
    if platform then
      local x, y, angle = pose_of(platform, self.scale)
      return poses.rule(shape.body):accepts_on(poses.rule(platform), x, y, angle, nx, ny, y_up, x1, y1, x2, y2)
    end
    return poses.rule(shape.body):accepts(x1, y1, x2, y2, nx, ny, y_up)
  end
  return not self:is_behind(meeting, nx, ny)
end

---@private
---@param owner table A terrain's.
---@return any native With the frame that its body has now.
function Reporter:native_of(owner)
  local native = self.natives[owner.id]
  if owner.body then
    local x, y, angle = owner.body.body:getTransform()
    native:set_frame(x / self.scale * owner.meter, y / self.scale * owner.meter, angle)
  end
  return native
end

---@private
---@param id integer Of what touches the surface.
---@param surface tileweld.love.Surface
---@param speed? number
function Reporter:report_on(id, surface, x1, y1, x2, y2, nx, ny, speed)
  self.touches:contact(id, surface.owner.id, self:native_of(surface.owner), surface.id, x1, y1, x2, y2, nx, ny, speed)
end

---@private
---@param meeting tileweld.love.Meeting
---@param speed? number
function Reporter:report_solid(meeting, x1, y1, x2, y2, nx, ny, speed)
  local surface, scale = meeting.surface, self.scale
  x1, y1, x2, y2 = x1 / scale, y1 / scale, x2 / scale, y2 / scale
  if not surface then
    return self.touches:pair(meeting.shape.id, meeting.other.id, (x1 + x2) / 2, (y1 + y2) / 2, nx, ny, speed)
  end
  self:report_on(meeting.shape.id, surface, x1, y1, x2, y2, nx, ny, speed)
  if meeting.own_surface then
    self:report_on(surface.owner.id, meeting.own_surface, x1, y1, x2, y2, -nx, -ny, speed)
  end
end

function Reporter:pre_solve(contact)
  local meeting = self.meeting_of[contact]
  if self.sensing then
    return contact:setEnabled(meeting.holds or meeting.step == 0 or not self.strict)
  end
  local nx, ny = contact:getNormal()
  nx, ny = nx * meeting.sign, ny * meeting.sign
  local held = meeting.holds
  meeting.step, meeting.holds = self.steps, self:holds(meeting, nx, ny)
  if not meeting.holds then
    contact:setEnabled(not self.strict) -- a handler alone must not change how bodies move
    return
  elseif meeting.kinematic and crushes(contact, self.dt) then
    contact:setEnabled(false)
  end
  if self.listening then
    local x1, y1, x2, y2 = contact:getPositions()
    x2, y2 = x2 or x1, y2 or y1
    local speed = not held and self:closing_speed(meeting, (x1 + x2) / 2, (y1 + y2) / 2, nx, ny) or 0
    self:report_solid(meeting, x1, y1, x2, y2, nx, ny, speed)
  end
end

---@param shape tileweld.love.Shape
---@param scale number
local function box_of(shape, scale)
  return geometry.box(shape.body.body, shape.def.points, shape.def.radius, scale)
end

---@private
---@param meeting tileweld.love.Meeting
function Reporter:report_overlap(meeting)
  local shape, other, surface = meeting.shape, meeting.other, meeting.surface
  local x1, y1, x2, y2 = box_of(shape, self.scale)
  if surface then
    local terrain = surface.owner.id
    if surface.owner.body then
      measure_piece(meeting, self.scale)
    end
    -- stylua: ignore
    self.touches:overlap(shape.id, terrain, self:native_of(surface.owner), surface.id,
      meeting[1], meeting[2], meeting[3], meeting[4], meeting.child ~= nil,
      shape.body.id, shape.def.sensor, x1, y1, x2, y2)
  elseif other and not (shape.def.sensor and other.def.sensor) then
    local left, top, right, bottom = box_of(other, self.scale)
    local x, y = math.max(x1, left) + math.min(x2, right), math.max(y1, top) + math.min(y2, bottom)
    self.touches:pair(shape.id, other.id, x / 2, y / 2, 0, 0)
  end
end

---Drops the contacts that no longer touch, which LÖVE calls destroyed.
---@private
---@param spared? integer A step. Those that it has reported already are not asked, and wait for the next time.
function Reporter:prune(spared)
  local meetings, kept = self.meetings, 0
  for i = 1, #meetings do
    local meeting = meetings[i]
    meetings[i] = nil
    if meeting.step ~= spared and meeting.contact:isDestroyed() then
      self.meeting_of[meeting.contact] = nil
    else
      kept = kept + 1
      meetings[kept] = meeting
    end
  end
end

---Gives the World its callbacks, and takes on the contacts that began without them; or takes them away.
---@private
---@param active boolean
function Reporter:activate(active)
  if active == self.active then
    return
  end
  self.active, self.meetings, self.meeting_of, self.scale = active, {}, {}, love.physics.getMeter()
  self.world:setCallbacks(active and self.callbacks[1] or nil, nil, active and self.callbacks[2] or nil)
  if not active then
    return
  end
  for _, contact in ipairs(geometry.touching(self.world)) do
    local a, b = versions.fixtures(contact)
    local meeting = self:begin(a, b, contact)
    meeting.holds = not meeting.sensor
  end
end

---From now on every contact passes through `begin` and `pre_solve`, as one-way rules, conveyors and crushers need.
function Reporter:watch()
  self.watching = true
  self:activate(true)
end

---@private
function Reporter:report_overlaps()
  for _, meeting in ipairs(self.meetings) do
    if meeting.sensor and meeting.shape and not meeting.slipped then
      self:report_overlap(meeting)
    end
  end
end

---Reports the solid contacts that the last step has not, which are those of sleepers.
---@private
---@param spared? integer That step.
function Reporter:report_rest(spared)
  for _, meeting in ipairs(self.meetings) do
    if meeting.holds and meeting.step ~= spared then
      self:report_solid(meeting, geometry.manifold(meeting.contact, meeting.sign))
    end
  end
end

---From now on the tracker is told of every contact. It starts from those that there are, as if it had seen them begin.
---@param touches tileweld.Touches
---@param natives table<integer, any>
function Reporter:listen(touches, natives)
  if not self.listening then
    self:activate(true)
    self.listening, self.touches, self.natives, self.scale = true, touches, natives, love.physics.getMeter()
    self:prune()
    touches:start()
    self:report_rest()
    self:report_overlaps()
    touches:finish()
  end
end

---Steps the world and reports the solid contacts: from pre-solve, and afterwards those of sleepers.
---@param dt number
---@param any_buried boolean Whether a body is inside rock.
function Reporter:step(dt, any_buried)
  self.strict = self.watching or any_buried
  self:activate(self.strict or self.listening)
  self.steps, self.dt, self.scale, self.sensing = self.steps + 1, dt, love.physics.getMeter(), false
  if self.pairing then
    self.pairing:install()
  end
  self.world:update(dt, 8, 3)
  self:prune(self.steps)
  if self.listening then
    self:report_rest(self.steps)
  end
end

---Reports the overlaps with sensors. A step tests them where it starts, so one of no length follows it.
function Reporter:sense()
  self.sensing = true
  self.world:update(0)
  self:prune(self.steps)
  if self.listening then
    self:report_overlaps()
  end
end

---Called once there is a tile body. Its hull pushes a sunken body out, which the back of its chains must allow.
function Reporter:admit_tile_bodies()
  self:watch()
  self.pairing = self.pairing or Pairing.new(self.world, self.surface_of)
end

---@param world table
---@param shape_of table
---@param surface_of table
---@return tileweld.love.Reporter
function Reporter.new(world, shape_of, surface_of)
  local reporter = { shape_of = shape_of, surface_of = surface_of, meetings = {}, meeting_of = {}, steps = 0 }
  reporter.world, reporter.active, reporter.watching, reporter.listening = world, false, false, false
  reporter.hull_of = setmetatable({}, { __mode = "k" })
  -- LÖVE keeps callbacks in the registry, from where a strong reference would keep the world alive for good.
  local weak = setmetatable({ reporter }, { __mode = "v" })
  local function begin(a, b, contact)
    weak[1]:begin(a, b, contact)
  end
  local function pre_solve(_, _, contact)
    weak[1]:pre_solve(contact)
  end
  reporter.callbacks = { begin, pre_solve }
  return setmetatable(reporter, Reporter)
end

return Reporter
