-- The core's one-way rule for one of the game's own bodies. It does not hold the body, so that both can be collected.
--
-- The rule wants a body's pose once a step, and nothing says when the game steps its world. So it gets the pose
-- at each one-way contact if the body has moved, and starts afresh when a body arrives from elsewhere.
local core = require("tileweld.core")
local geometry = require("tileweld.engines.love.geometry")
local versions = require("tileweld.engines.love.versions")

---@class tileweld.love.OneWayBody
---@field rule tileweld.OneWay
---@field contacts integer With one-way pieces, held or not.
---@field measured? boolean Whether the rule has the body's present shapes.
---@field x? number Where the body was last seen.
---@field y? number
---@field angle? number
---@field due? boolean Whether the rule has yet to be given that pose.
local OneWayBody = {}
OneWayBody.__index = OneWayBody

---@return table<table, tileweld.love.OneWayBody> one_way_bodies By body. Each is made when it is first asked for.
function OneWayBody.by_body()
  local function make(one_way_bodies, body)
    one_way_bodies[body] = setmetatable({ rule = core.one_way(love.physics.getMeter()), contacts = 0 }, OneWayBody)
    return one_way_bodies[body]
  end
  return setmetatable({}, { __mode = "k", __index = make })
end

---@return boolean moved Since the last look.
function OneWayBody:look_at(body)
  local x, y, angle = self.x, self.y, self.angle
  self.x, self.y, self.angle = body:getTransform()
  return x ~= self.x or y ~= self.y or angle ~= self.angle
end

local function outline_of(body)
  local outline = {}
  for _, fixture in ipairs(versions.fixtures(body)) do
    if not fixture:isSensor() then
      local points, radius = geometry.points(fixture)
      for i = 1, #points, 2 do
        local count = #outline
        outline[count + 1], outline[count + 2], outline[count + 3] = points[i], points[i + 1], radius
      end
    end
  end
  return outline
end

-- Box2D does not sweep one dynamic body against another, so a landing is first seen up to this many seconds late.
local LATE = 1 / 30

---@param platform? table The body of the one-way piece, if that is dynamic.
function OneWayBody:arrive(body, platform)
  if self.contacts == 0 and self:look_at(body) then
    self.rule:reset()
    if platform then
      local vx, vy = body:getLinearVelocity()
      local base_x, base_y = platform:getLinearVelocityFromWorldPoint(self.x, self.y)
      self.rule:step(self.x - (vx - base_x) * LATE, self.y - (vy - base_y) * LATE, self.angle)
    end
    self.due = true
  end
  self.contacts, self.measured = self.contacts + 1, false
end

---@param rebuilt? boolean Whether the piece is being replaced, so that the body may arrive again where it is now.
function OneWayBody:leave(body, rebuilt)
  self.contacts, self.measured = self.contacts - 1, false
  if rebuilt then
    self:look_at(body)
    self.due = true
  end
end

---@param segment number[]
---@param nx number From the platform towards the body.
---@return boolean
function OneWayBody:accepts(body, segment, nx, ny, y_up)
  if not self.measured then
    self.rule:outline(outline_of(body))
  end
  if self:look_at(body) or self.due then
    self.rule:step(self.x, self.y, self.angle)
  end
  self.measured, self.due = true, false
  return self.rule:accepts(segment[1], segment[2], segment[3], segment[4], nx, ny, y_up)
end

function OneWayBody:drop(body)
  if self.contacts == 0 then
    self.rule:reset()
  end
  self.rule:drop()
  self:look_at(body)
  self.rule:step(self.x, self.y, self.angle)
end

---For a body that has been put somewhere else.
function OneWayBody:reset()
  self.rule:reset()
  self.x = nil
end

return OneWayBody
