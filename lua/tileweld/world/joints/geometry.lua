-- Where a joint's ends are, from its record and its bodies' poses. Lengths are metres.
local handles = require("tileweld.world.handles")
local rotation = require("tileweld.base.rotation")

local geometry = {}

---A point of a record, in the frame that the engine has for its body.
---@param body? tileweld.Body Nil for the world.
---@param x number In the game's units.
---@param y number
---@param meter number
---@return number x
---@return number y
function geometry.engine_point(body, x, y, meter)
  local origin = body and body._origin
  return x / meter + (origin and origin[1] or 0), y / meter + (origin and origin[2] or 0)
end

---@param joint tileweld.Joint
---@return number x In the engine's frame for its body.
---@return number y
---@return number other_x In that for the other.
---@return number other_y
function geometry.local_anchors(joint)
  local record, meter = joint._record, joint._world._meter
  local x, y = geometry.engine_point(joint._body, record.x, record.y, meter)
  return x, y, geometry.engine_point(joint._other, record.other_x, record.other_y, meter)
end

---@param joint tileweld.Joint
---@return number x In the world.
---@return number y
---@return number other_x
---@return number other_y
---@return number angle The body's.
---@return number other_angle
function geometry.anchors(joint)
  local local_x, local_y, local_other_x, local_other_y = geometry.local_anchors(joint)
  local x, y, angle = handles.place(joint._body, local_x, local_y)
  local other_x, other_y, other_angle = handles.place(joint._other, local_other_x, local_other_y)
  return x, y, other_x, other_y, angle, other_angle
end

---@param record tileweld.JointRecord
---@return number radians The middle of a hinge's limits, or 0.
function geometry.middle_angle(record)
  return record.type == "revolute" and record.lower and (record.lower + record.upper) / 2 or 0
end

---@param joint tileweld.Joint
---@return number radians Within half a turn of `middle_angle`.
function geometry.angle(joint)
  local _, _, _, _, angle, other_angle = geometry.anchors(joint)
  local least = geometry.middle_angle(joint._record) - math.pi
  return (angle - other_angle - joint._record.angle - least) % (2 * math.pi) + least
end

---@param joint tileweld.Joint
---@return number distance Between its anchors.
function geometry.gap(joint)
  local x, y, other_x, other_y = geometry.anchors(joint)
  return math.sqrt((x - other_x) ^ 2 + (y - other_y) ^ 2)
end

---@param joint tileweld.Joint
---@return number distance Along its axis, or else the gap.
function geometry.travel(joint)
  local axis = joint._record.axis
  if not axis then
    return geometry.gap(joint)
  end
  local x, y, other_x, other_y, _, other_angle = geometry.anchors(joint)
  local along_x, along_y = rotation.to_world(0, 0, other_angle, axis[1], axis[2])
  return (x - other_x) * along_x + (y - other_y) * along_y
end

return geometry
