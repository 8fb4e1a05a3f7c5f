-- From the options of `world:joint` to a joint's ends and its record. Nothing here changes the world.
local TerrainAnchor = require("tileweld.world.joints.terrain_anchor")
local bodies = require("tileweld.world.body")
local check = require("tileweld.base.check")
local geometry = require("tileweld.world.joints.geometry")
local handles = require("tileweld.world.handles")
local limits = require("tileweld.base.limits")
local options = require("tileweld.world.joints.options")
local read = require("tileweld.terrain.read")
local rotation = require("tileweld.base.rotation")

local making = {}

local STATIC_REACH = 2.9 * limits.extent -- from one corner of the world to the other

---@param world tileweld.World
---@param given any
---@return tileweld.Body? body That of a static terrain stands for the terrain.
local function body_of_other(world, given)
  if read.is_terrain(given) then
    read.check(given)
    local body = read.link(given).hit_body
    if not body or body._world ~= world then
      check.fail("other: the terrain belongs to another world")
    end
    return body
  end
  return given ~= nil and bodies.check(world, given, "other") or nil
end

---@param world tileweld.World
---@param given table
---@return tileweld.Body body
---@return tileweld.Body? other Nil for the world and for static terrain.
---@return tileweld.Terrain? other_terrain
function making.ends(world, given)
  local body = bodies.check(world, given.body, "body")
  handles.driver(body, "body")
  local other = body_of_other(world, given.other)
  if other then
    handles.driver(other, "other body")
  end
  if body == other then
    check.fail("other: a joint needs two different bodies")
  elseif body._link and body._type == "static" then
    check.fail("body: give a static terrain as other")
  end
  local terrain = other and other._link and other._link.terrain
  return body, other and (not terrain or other._type ~= "static") and other or nil, terrain
end

---@param body? tileweld.Body Nil for the world.
---@return number x
---@return number y
---@return number angle
local function frame_of(body)
  if not body then
    return 0, 0, 0
  end
  local x, y = body:position()
  return x, y, body:angle()
end

---Turns the options, whose points and axis are in the world, into a record that has yet to be checked.
---@param given table It is changed.
---@param body tileweld.Body
---@param other? tileweld.Body
---@return table record
function making.record(given, body, other)
  if body:type() ~= "dynamic" and not (other and other:type() == "dynamic") then
    check.fail('body: a joint needs a body with type = "dynamic"')
  end
  local meter, x, y, other_x, other_y = body._world._meter, given.x, given.y, given.other_x, given.other_y
  local body_x, body_y, angle = frame_of(body)
  local frame_x, frame_y, other_angle = frame_of(other)
  if x == nil and y == nil then
    x, y = body_x, body_y
  end
  x, y = options.point(x, y, "", meter)
  if given.type ~= "distance" then
    other_x, other_y = x, y
  elseif other_x == nil and other_y == nil and other then
    other_x, other_y = frame_x, frame_y
  end
  other_x, other_y = options.point(other_x, other_y, "other_", meter)
  if given.type == "distance" and given.length == nil then
    given.length = math.sqrt((x - other_x + 0.0) ^ 2 + (y - other_y + 0.0) ^ 2)
  elseif options.TAKES[given.type].axis then
    given.axis = { rotation.to_local(0, 0, other_angle, options.axis(given.axis, given.type)) }
  end
  given.x, given.y = rotation.to_local(body_x, body_y, angle, x, y)
  given.other_x, given.other_y = rotation.to_local(frame_x, frame_y, other_angle, other_x, other_y)
  given.angle, given.body, given.other, given.data = angle - other_angle, nil, nil, nil
  return given
end

---@param world tileweld.World
---@param body? tileweld.Body
---@param terrain? tileweld.Terrain
---@param x number Of a record.
---@param y number
---@return tileweld.TerrainAnchor?
local function check_anchor(world, body, terrain, x, y)
  local meter = world._meter
  local local_x, local_y = geometry.engine_point(body, x, y, meter)
  local most = body and body:type() ~= "static" and limits.moving_reach or STATIC_REACH
  if not body then
    options.point(x, y, "other_", meter)
  elseif local_x * local_x + local_y * local_y > most * most then
    check.fail("joint: its anchor is more than %.14g from a body's origin", most * meter)
  end
  local anchor = terrain and TerrainAnchor.new(world, terrain, body, local_x, local_y)
  if anchor and not anchor.place and not body then
    check.fail("other: the terrain has nothing solid at the anchor, %.14g, %.14g", x, y)
  end
  return anchor
end

---Raises unless a checked record suits these ends.
---@param record tileweld.JointRecord
---@param body tileweld.Body
---@param other? tileweld.Body
---@param other_terrain? tileweld.Terrain
---@return { body?: tileweld.TerrainAnchor, other?: tileweld.TerrainAnchor }
function making.terrain_anchors(record, body, other, other_terrain)
  if record.type == "mouse" and (other or other_terrain) then
    check.fail("other: a mouse joint has none")
  end
  return {
    body = check_anchor(body._world, body, body._link and body._link.terrain, record.x, record.y),
    other = check_anchor(body._world, other, other_terrain, record.other_x, record.other_y),
  }
end

return making
