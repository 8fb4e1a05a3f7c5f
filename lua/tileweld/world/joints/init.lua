-- A world's joints. Engines differ on what can change under a joint, so whenever more than its motor or its target
-- changes, it is taken out, and made anew from its record before the next step. A step looks only at those joints that
-- have changed or are awake.
local Joint = require("tileweld.world.joints.joint")
local Runaways = require("tileweld.world.runaways")
local Solver = require("tileweld.world.joints.solver")
local core = require("tileweld.core")
local each = require("tileweld.base.each")
local geometry = require("tileweld.world.joints.geometry")
local handles = require("tileweld.world.handles")
local limits = require("tileweld.base.limits")
local making = require("tileweld.world.joints.making")
local mass = require("tileweld.world.mass")
local options = require("tileweld.world.joints.options")
local read = require("tileweld.terrain.read")

---@alias tileweld.JointsById table<integer, tileweld.Joint>

---@class tileweld.Joints
---@field private world tileweld.World
---@field private all tileweld.JointsById
---@field private joined table<tileweld.Body|tileweld.Terrain, tileweld.JointsById> Those on each body and terrain.
---@field private counts table<tileweld.Body|tileweld.Terrain, integer> Of those.
---@field private revisions table<tileweld.Terrain, integer> Of those terrains, when their joints were last checked.
---@field private changed tileweld.JointsById Since the last step.
---@field private breakable tileweld.JointsById
---@field private watching boolean Whether the driver has been told that there are any.
---@field private broken tileweld.JointsById Those that the game has yet to hear of.
---@field private awake integer[] The ids of those that moved in the last step.
---@field private motors table<tileweld.Body, integer> For the solvers.
---@field private ground? integer The engine's body for joints that hold on to the world.
---@field private stretch number The widest gap in a joint that the engine was given just before this step.
local Joints = {}
Joints.__index = Joints

local NONE = {}
local by_age = handles.by_age

---@param world tileweld.World
---@return tileweld.Joints
function Joints.new(world)
  local self = { world = world, all = {}, joined = {}, revisions = {}, changed = {}, breakable = {}, broken = {} }
  self.counts, self.awake, self.motors, self.stretch, self.watching = {}, {}, {}, 0, false
  return setmetatable(self, Joints)
end

---@param body? tileweld.Body
---@return tileweld.Joint[] list The body's joints or else the world's, oldest first.
function Joints:list(body)
  return by_age(body and (self.joined[body] or NONE) or self.all)
end

---@param body tileweld.Body
---@param x number In the engine's frame for the body.
---@param y number
---@return number metres From there to the furthest of its joints' anchors; 0 if it has none.
function Joints:longest_arm(body, x, y)
  local longest = 0
  for _, joint in each(self.joined[body] or NONE) do
    local arm_x, arm_y = select(joint._body == body and 1 or 3, geometry.local_anchors(joint))
    longest = math.max(longest, math.sqrt((arm_x - x) ^ 2 + (arm_y - y) ^ 2))
  end
  return math.min(longest, 2 * limits.moving_reach)
end

---Wakes its bodies, and has the next step look at it.
---@param joint tileweld.Joint
function Joints:touch(joint)
  self.changed[joint._id], self.breakable[joint._id] = joint, joint._record.break_force and joint
  for _, body in ipairs(joint._ends) do
    if body._type == "dynamic" then
      self.world._driver:wake(body._id)
    end
  end
end

---@param joint tileweld.Joint
function Joints:remake(joint)
  joint._solver:take_out()
  self:touch(joint)
end

---Call it when a body has been put elsewhere or given another mass, and before its type changes.
---@param body tileweld.Body
function Joints:renew(body)
  if self.joined[body] then
    for _, joint in ipairs(self:list(body)) do
      self:remake(joint)
    end
  end
end

---Enters a joint under its bodies and terrains, or strikes it out.
---@private
---@param joint tileweld.Joint
---@param entry? tileweld.Joint The joint, or nil.
function Joints:index(joint, entry)
  local function enter(owner)
    local set, count = self.joined[owner] or {}, (self.counts[owner] or 0) + (entry and 1 or -1)
    set[joint._id] = entry
    self.joined[owner], self.counts[owner] = count > 0 and set or nil, count > 0 and count or nil
    return self.joined[owner]
  end
  for _, body in ipairs(joint._ends) do
    enter(body)
    mass.invalidate(body) -- its inertia depends on its anchors
  end
  for _, anchor in each(joint._on_terrain) do
    self.revisions[anchor.terrain] = enter(anchor.terrain) and (self.revisions[anchor.terrain] or -1)
  end
  self.all[joint._id] = entry
end

---The one way in which a joint gets its record and its ends: when it is made, restored, or passed to a piece.
---@param joint tileweld.Joint
---@param record tileweld.JointRecord
---@param body tileweld.Body
---@param other? tileweld.Body
---@param on_terrain { body?: tileweld.TerrainAnchor, other?: tileweld.TerrainAnchor }
function Joints:set(joint, record, body, other, on_terrain)
  if joint._live then
    self:remove(joint)
  end
  joint._record, joint._body, joint._other, joint._ends = record, body, other, { body, other }
  joint._on_terrain, joint._live = on_terrain, true
  self:index(joint, joint)
  self:touch(joint)
end

---@param given any
---@return tileweld.Joint
function Joints:add(given)
  local world, copy = self.world, options.copy(given)
  local joint = { body = copy.body, other = copy.other, data = copy.data, _world = world, _live = false }
  local body, other, terrain = making.ends(world, copy)
  local record = options.record(copy.record == nil and making.record(copy, body, other) or copy.record, world._meter)
  local on_terrain = making.terrain_anchors(record, body, other, terrain)
  joint._id, joint._solver = handles.next_id(world), Solver.new(joint, self.motors)
  making.ends(world, joint) -- reading the options may have run code of the game's
  world._lock:hold(self.set, self, setmetatable(joint, Joint), record, body, other, on_terrain)
  return joint
end

---@param joint tileweld.Joint
function Joints:remove(joint)
  self:remake(joint)
  joint._live, self.changed[joint._id], self.breakable[joint._id] = false, nil, nil
  self:index(joint, nil)
end

---@param body tileweld.Body
function Joints:remove_all(body)
  if self.joined[body] then
    for _, joint in ipairs(self:list(body)) do
      self:remove(joint)
    end
  end
end

---Gives a piece the joints that were fixed to its cells. It lies where its parent does, so their records stay true.
---@param parent tileweld.Terrain
---@param piece tileweld.Terrain
function Joints:follow_split(parent, piece)
  for _, joint in ipairs(by_age(self.joined[parent] or NONE)) do
    local record, ends, old = joint._record, { body = joint._body, other = joint._other }, joint._on_terrain
    local side = ends.body == parent:body() and "body" or "other"
    if old[side]:belongs_to(piece) then
      local on_terrain = { body = old.body, other = old.other }
      ends[side], joint[side] = piece:body(), joint[side] == parent and piece or piece:body()
      local x, y = record[side == "body" and "x" or "other_x"], record[side == "body" and "y" or "other_y"]
      on_terrain[side] = old[side]:moved_to(piece, geometry.engine_point(ends[side], x, y, self.world._meter))
      self:set(joint, record, ends.body, ends.other, on_terrain)
    end
  end
end

---@private
function Joints:remove_broken()
  if next(self.broken) then
    for _, joint in ipairs(by_age(self.broken)) do
      if joint._live then
        self:remove(joint)
      end
    end
  end
end

---Queues a "break" event for each joint that has broken in this step.
function Joints:report_breaks()
  if next(self.broken) then
    for _, joint in ipairs(by_age(self.broken)) do
      self.world._events:queue("break", joint)
    end
    self.broken = {}
  end
end

---Finds the joints whose cells or objects have gone.
---@private
function Joints:check_terrains()
  for terrain, seen in each(self.revisions) do
    local revision = terrain:is_destroyed() and -1 or core.revision(read.native(terrain))
    if revision < 0 or revision ~= seen then
      self.revisions[terrain] = revision
      for id, joint in each(self.joined[terrain]) do
        for _, anchor in each(joint._on_terrain) do
          self.broken[id] = anchor:is_lost() and joint or self.broken[id]
        end
      end
    end
  end
end

---A joint rests while one of its bodies is disabled, or neither is dynamic.
---@param joint tileweld.Joint
---@return boolean
local function is_working(joint)
  local body, other = joint._body, joint._other
  local enabled = body._record.enabled and (not other or other._record.enabled)
  return enabled and (body._type == "dynamic" or other ~= nil and other._type == "dynamic")
end

---@private
---@param joint tileweld.Joint
function Joints:install(joint)
  local world = self.world
  if not self.ground then
    local id = handles.next_id(world)
    world._driver:add_body(id, { type = "static", x = 0, y = 0, angle = 0 })
    self.ground = id
  end
  joint._solver:install(self.ground)
  for _, body in ipairs(joint._ends) do
    world._runaways:note(body, world._driver:pose(body._id)) -- from now on it is looked at after every step
  end
  self.stretch = math.max(self.stretch, geometry.gap(joint))
end

---Gives the engine what has changed.
---@private
---@param joint tileweld.Joint
---@param dt number
function Joints:apply(joint, dt)
  local solver = joint._solver
  if not is_working(joint) then
    solver.impulse_x, solver.impulse_y = 0, 0
  elseif Runaways.is_torn(joint) then
    self.broken[joint._id] = joint
  else
    if not solver.installed then
      self:install(joint)
    end
    solver:steer(dt)
  end
end

---@param dt number
---@return boolean any Whether the step has any joints to look after.
function Joints:before_step(dt)
  if not (self.watching or next(self.all)) then
    return false
  end
  self:check_terrains()
  self.stretch = 0
  while next(self.changed) do -- installing a joint can rebuild a body, which takes its others out again
    local changed = by_age(self.changed)
    self.changed = {}
    for _, joint in ipairs(changed) do
      self:apply(joint, dt)
    end
  end
  self:remove_broken()
  if self.watching ~= (next(self.breakable) ~= nil) then
    self.watching = not self.watching
    self.world._driver:watch_forces(self.watching)
  end
  for _, id in ipairs(self.awake) do
    local joint = self.all[id]
    if joint and joint._solver.installed and joint._record.motor_speed and joint._record.lower then
      joint._solver:steer(dt)
    end
  end
  return true
end

---@param dt number
function Joints:after_step(dt)
  local world, all, awake = self.world, self.all, self.awake
  local is_due = world._runaways:is_due(dt)
  if not self.ground then
    return
  end
  world._driver:awake_joints(awake)
  for _, id in ipairs(awake) do
    world._runaways:check_ends(all[id], dt, self.stretch)
  end
  world._runaways:put_back(self.ground)
  local strained
  for _, id in ipairs(awake) do
    local joint = all[id]
    local force = joint._solver.installed and joint._solver:measure(dt) or 0
    if force * world._meter > (joint._record.break_force or math.huge) or is_due and Runaways.is_torn(joint) then
      self.broken[id] = joint
    elseif Runaways.is_overloaded(joint, force) then
      strained = strained or {}
      strained[id] = joint
    end
  end
  if strained then
    for _, joint in ipairs(by_age(strained)) do
      self:remake(joint)
    end
  end
  self:remove_broken()
end

return Joints
