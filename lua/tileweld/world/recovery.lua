-- Box2D 2 corrects a joint by moving its bodies, with no bound. Joints that contradict each other can so throw a body
-- thousands of kilometres in one step, and to infinity in the next. Such a body goes back to where the step found it.
local bodies = require("tileweld.world.body")
local each = require("tileweld.base.each")
local handles = require("tileweld.world.handles")
local limits = require("tileweld.base.limits")

---@class tileweld.Body
---@field _start? [number, number, number] Its pose before the step, once it has had a joint.

local recovery = {}

local NONE = {}
local MOST_WAY = 4 * limits.joint_stretch -- metres
local MOST_TURN = 4 * limits.spin * limits.max_step

---@param world tileweld.World
function recovery.before_step(world)
  for _, joint in each(world._joints) do
    for _, body in ipairs(joint._installed and joint._ends or NONE) do
      local start = body._start or {}
      body._start, start[1], start[2], start[3] = start, world._driver:pose(body._id)
    end
  end
end

---@param body tileweld.Body
---@return boolean
local function was_thrown(body)
  local start, x, y, angle = body._start, body._world._driver:pose(body._id)
  local is_sane = not start
    or math.abs(x - start[1]) + math.abs(y - start[2]) < MOST_WAY and math.abs(angle - start[3]) < MOST_TURN
  return not is_sane -- which NaN is not
end

---@param world tileweld.World
function recovery.after_step(world)
  local thrown
  for _, joint in each(world._joints) do
    for _, body in ipairs(joint._installed and joint._ends or NONE) do
      if body._type == "dynamic" and body._live and was_thrown(body) then
        thrown = thrown or {}
        thrown[#thrown + 1] = body
      end
    end
  end
  if thrown then
    table.sort(thrown, handles.older)
    for _, body in ipairs(thrown) do
      local start = assert(body._start)
      bodies.stop_at(body, start[1], start[2], start[3])
    end
  end
end

return recovery
