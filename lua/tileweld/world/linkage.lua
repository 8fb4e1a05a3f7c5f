-- Keeps the engine's joints true to the world's. Engines differ on what can change under a joint, so whenever
-- more than its motor or its target changes, it is taken out, and made anew before the next step.
local each = require("tileweld.base.each")
local handles = require("tileweld.world.handles")
local limits = require("tileweld.base.limits")

local linkage = {}

local STRONG = 1000 -- m/s^2, for a motor or a mouse joint with no force of its own
local RUNAWAY = 1e6 -- m/s^2
local CENTRED = 0.05 -- of a body's reach
local NONE = {}

linkage.place = handles.place

---@param joint tileweld.Joint
function linkage.wake(joint)
  local driver = joint._world._driver
  for _, body in ipairs(joint._ends) do
    if body._live and body._record.enabled and body._type == "dynamic" then
      driver:wake(body._id)
    end
  end
end

---@param joint tileweld.Joint
local function take_out(joint)
  if joint._installed then
    joint._installed = false
    joint._world._driver:remove_joint(joint._id)
  end
  linkage.wake(joint)
end

---Has the joint made anew before the next step.
---@param joint tileweld.Joint
function linkage.renew(joint)
  local waiting = joint._world._waiting_joints
  if not joint._waiting then
    waiting[#waiting + 1], joint._waiting = joint, true
  end
  take_out(joint)
end

---A body's joints or a world's, oldest first.
---@param set? table<integer, tileweld.Joint>
---@return tileweld.Joint[]
function linkage.list(set)
  local list = {}
  for _, joint in each(set or NONE) do
    list[#list + 1] = joint._live and joint or nil
  end
  table.sort(list, handles.older)
  return list
end

---@param body tileweld.Body
function linkage.renew_all(body)
  if body._joints then
    for _, joint in ipairs(linkage.list(body._joints)) do
      linkage.renew(joint)
    end
  end
end

---@param joint tileweld.Joint
function linkage.remove(joint)
  local world = joint._world
  joint._live, world._joints[joint._id], world._on_terrain[joint._id] = false, nil, nil
  for _, body in ipairs(joint._ends) do
    body._joints[joint._id] = nil
  end
  take_out(joint)
end

---@param body tileweld.Body
function linkage.remove_all(body)
  if body._joints then
    for _, joint in ipairs(linkage.list(body._joints)) do
      linkage.remove(joint)
    end
  end
end

---How readily a body gives way at a point of its frame: to a push along a line of the world, and to a torque.
---@param body? tileweld.Body
---@param x number
---@param y number
---@param along_x number
---@param along_y number
---@return number linear
---@return number angular
local function give(body, x, y, along_x, along_y)
  if not body or body._type ~= "dynamic" then
    return 0, 0
  end
  local turn = body._inertia > 0 and 1 / body._inertia or 0
  local at_x, at_y = linkage.place(body, x, y)
  local centre_x, centre_y = linkage.place(body, body._centre_x, body._centre_y)
  return 1 / body._mass + turn * ((at_x - centre_x) * along_y - (at_y - centre_y) * along_x) ^ 2, turn
end

---The mass that a joint's spring moves. With it, engines that want a stiffness get the same frequency.
---@param joint tileweld.Joint
---@return number
local function sprung_mass(joint)
  local def, body, other = joint._def, joint._body, joint._other
  local x, y = linkage.place(body, def.x, def.y)
  local other_x, other_y, angle = linkage.place(other, def.other_x, def.other_y)
  local along_x, along_y = 0, 0
  if def.type == "wheel" then
    local cos, sin = math.cos(angle), math.sin(angle)
    along_x, along_y = cos * def.axis_x - sin * def.axis_y, sin * def.axis_x + cos * def.axis_y
  elseif def.type == "distance" then
    local length = math.max(math.sqrt((x - other_x) ^ 2 + (y - other_y) ^ 2), 1e-6)
    along_x, along_y = (x - other_x) / length, (y - other_y) / length
  end
  local linear, angular = give(body, def.x, def.y, along_x, along_y)
  local other_linear, other_angular = give(other, def.other_x, def.other_y, along_x, along_y)
  local total = def.type == "weld" and angular + other_angular or linear + other_linear
  return total > 0 and 1 / total or 0
end

---The force of a joint's motor, or of a mouse joint. A torque on those that turn.
---@param joint tileweld.Joint
---@return number
function linkage.strength(joint)
  local strong = 0
  for _, body in ipairs(joint._ends) do
    strong = math.max(strong, STRONG * body._mass * math.max(1, body._reach))
  end
  local is_on = joint._speed or joint._def.type == "mouse"
  return is_on and math.min(joint._force or strong, strong * RUNAWAY / STRONG) or 0
end

---A joint rests while one of its bodies is disabled, or neither is dynamic.
---@param joint tileweld.Joint
---@return boolean
local function is_working(joint)
  local body, other = joint._body, joint._other
  return body._record.enabled
      and (not other or other._record.enabled)
      and (body._type == "dynamic" or other and other._type == "dynamic")
    or false
end

---@param body tileweld.Body
---@param x number
---@param y number
---@return boolean
local function is_off_centre(body, x, y)
  return math.abs(x - body._centre_x) + math.abs(y - body._centre_y) > CENTRED * body._reach
end

---@param joint tileweld.Joint
local function install(joint)
  local world, def, other = joint._world, joint._def, joint._other
  if is_off_centre(joint._body, def.x, def.y) then
    joint._body:_restrain()
  end
  if other and (def.type == "prismatic" or def.type == "wheel" or is_off_centre(other, def.other_x, def.other_y)) then
    other:_restrain()
  end
  if not world._anchor then
    local id = handles.next_id(world)
    world._driver:add_body(id, { type = "static", x = 0, y = 0, angle = 0 })
    world._anchor = id
  end
  local mass, rate = def.hertz > 0 and sprung_mass(joint) or 0, 2 * math.pi * def.hertz
  def.stiffness, def.damping = mass * rate * rate, 2 * mass * def.damping_ratio * rate
  def.motor_speed, def.motor_force = joint._speed or 0, linkage.strength(joint)
  -- A hinge's limits are centred on its reference, since Box2D 3.1 measures angles within half a turn of that.
  local middle = def.type == "revolute" and joint._lower and (joint._lower + joint._upper) / 2 or 0
  def.limited, def.lower, def.upper = joint._lower ~= nil, (joint._lower or 0) - middle, (joint._upper or 0) - middle
  def.reference = (joint._reference + middle + math.pi) % (2 * math.pi) - math.pi
  world._driver:add_joint(joint._id, joint._body._id, other and other._id or assert(world._anchor), def)
  joint._installed = true
  if not joint._live then -- a finalizer has destroyed it meanwhile
    take_out(joint)
  end
end

---The distance between its anchors.
---@param joint tileweld.Joint
---@return number
local function apart(joint)
  local def = joint._def
  local x, y = linkage.place(joint._body, def.x, def.y)
  local other_x, other_y = linkage.place(joint._other, def.other_x, def.other_y)
  return math.sqrt((x - other_x) ^ 2 + (y - other_y) ^ 2)
end

---Whether its anchors are so far apart that pulling them together would overflow the engine's numbers.
---@param joint tileweld.Joint
---@return boolean
local function is_torn(joint)
  return joint._def.type ~= "mouse" and apart(joint) > limits.joint_stretch
end

---Engines start each step from the last one's forces, which grow without bound in a joint that cannot be satisfied.
---Making such a joint anew starts them from nothing.
---@param joint tileweld.Joint
---@return boolean breaks
---@return boolean runs_away
local function inspect(joint)
  local x, y = joint._world._driver:joint_force(joint._id)
  local force = math.sqrt(x * x + y * y)
  local heavier = math.max(joint._body._mass, joint._other and joint._other._mass or 0)
  return force > (joint._break_force or math.huge) or is_torn(joint), force ~= force or force > heavier * RUNAWAY
end

---@param world tileweld.World
---@param joints? table<integer, tileweld.Joint>
local function break_all(world, joints)
  for _, joint in ipairs(joints and linkage.list(joints) or NONE) do
    linkage.remove(joint)
    world._events:queue("break", joint)
  end
end

---@param set? table<integer, tileweld.Joint>
---@param joint tileweld.Joint
---@return table<integer, tileweld.Joint>
local function including(set, joint)
  set = set or {}
  set[joint._id] = joint
  return set
end

---@param world tileweld.World
function linkage.before_step(world)
  local broken, waiting = nil, world._waiting_joints
  for _, joint in each(world._on_terrain) do
    for _, hold in ipairs(joint._holds) do
      broken = hold:is_lost() and including(broken, joint) or broken
    end
  end
  for _, joint in ipairs(waiting) do
    if joint._live and not joint._installed and is_working(joint) then
      broken = is_torn(joint) and including(broken, joint) or broken
      install(joint)
    end
    joint._waiting = false
  end
  if waiting[1] then
    world._waiting_joints = {}
  end
  break_all(world, broken)
end

---@param world tileweld.World
function linkage.after_step(world)
  local broken, wild
  for _, joint in each(world._joints) do
    if joint._installed then
      local breaks, runs_away = inspect(joint)
      broken, wild = breaks and including(broken, joint) or broken, runs_away and including(wild, joint) or wild
    end
  end
  for _, joint in ipairs(wild and linkage.list(wild) or NONE) do
    linkage.renew(joint)
  end
  break_all(world, broken)
end

return linkage
