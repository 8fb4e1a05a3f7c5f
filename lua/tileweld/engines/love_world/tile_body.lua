-- The part of the link to a game's own World that puts a terrain on a moving Body. terrain/link.lua says what each
-- method does.
local Pieces = require("tileweld.engines.love.pieces")
local check = require("tileweld.base.check")
local limits = require("tileweld.base.limits")
local measure = require("tileweld.world.measure")
local versions = require("tileweld.engines.love.versions")

---@class tileweld.love.Link
---@field weight? tileweld.Weight
---@field mass? number What the Body was left with.
local Link = setmetatable({}, require("tileweld.terrain.link"))

local INHERITED = {
  { "getGravityScale", "setGravityScale" },
  { "getLinearDamping", "setLinearDamping" },
  { "getAngularDamping", "setAngularDamping" },
  { "isBullet", "setBullet" },
  { "isFixedRotation", "setFixedRotation" },
  { "isSleepingAllowed", "setSleepingAllowed" },
}

---@param like? tileweld.love.Link
function Link:attach(_, _, like)
  local body = love.physics.newBody(self.world, 0, 0, self.settings.type)
  self.pieces:mount(body)
  if self.settings.type == "kinematic" then
    body:setSleepingAllowed(false) -- Box2D puts a slow one to sleep, which stops it
  else
    self.relay.pairing:install()
  end
  local parent = like and like:body()
  if parent then
    for _, names in ipairs(INHERITED) do
      body[names[2]](body, parent[names[1]](parent))
    end
  end
end

---@return any body Nil on static terrain.
function Link:body()
  local body = self.pieces.body
  if body and Pieces.is_gone(body) then
    check.fail("the terrain's love.physics Body has been destroyed")
  end
  return body
end

---@return boolean
function Link:is_busy()
  return self.relay.editing.held or self.relay:is_busy()
end

---@return number x, number y, number angle
function Link:pose()
  return self:body():getTransform()
end

---@param x number
---@param y number
---@param angle number
function Link:set_pose(x, y, angle)
  local body, most = self:body(), limits.extent * self.meter
  body:setTransform(check.number(x, "origin", -most, most), check.number(y, "origin", -most, most), angle)
  body:setAwake(true)
  self.relay.one_way_bodies[body]:reset()
end

---@return number vx, number vy, number spin, number x, number y
function Link:velocity()
  local body = self:body()
  local vx, vy = body:getLinearVelocity()
  return vx, vy, body:getAngularVelocity(), body:getLocalCenter()
end

---@param vx number
---@param vy number
---@param spin number
function Link:set_velocity(vx, vy, spin)
  local body = self:body()
  body:setLinearVelocity(vx, vy)
  body:setAngularVelocity(spin)
end

---@param body table
---@return number mass Of the fixtures that the game has added; ours have no density.
local function mass_of_fixtures(body)
  local mass = 0
  for _, fixture in ipairs(versions.fixtures(body)) do
    mass = mass + (fixture:getDensity() > 0 and select(3, fixture:getMassData()) or 0)
  end
  return mass
end

---@param weight tileweld.Weight
function Link:weigh(weight)
  local body, mass, x, y = self:body(), weight.mass, weight.x, weight.y
  self.weight = weight
  if body:getType() == "dynamic" then
    local moment = weight.inertia + mass * (x * x + y * y)
    body:resetMassData()
    if mass_of_fixtures(body) > 0 then
      local own_x, own_y, own, own_moment = body:getMassData()
      x, y = (mass * x + own * own_x) / (mass + own), (mass * y + own * own_y) / (mass + own)
      mass, moment = mass + own, moment + own_moment
    end
    local offset, bounded, weighs = x * x + y * y, measure.bounded(mass)
    -- Box2D takes the centre's share off the moment in single precision, and asserts that something is left.
    local spread = weighs and math.max(moment / mass, offset * (1 + 1e-6) + 2e-6 * self.meter ^ 2) or 0
    body:setMassData(x, y, bounded, bounded * spread)
    body:setAwake(true)
  end
  self.mass = body:getMass()
end

---Box2D weighs a Body afresh by its fixtures alone when the game changes its type, rotation or fixtures. This puts
---the cells' mass back. A mass that the game has set itself stays until the next edit.
function Link:keep_mass()
  local body = self:body()
  local mass = body:getMass()
  if mass ~= self.mass and self.weight and not self:is_busy() then
    local own = mass_of_fixtures(body)
    if own > 0 and math.abs(mass - own) < 1e-4 * own or own == 0 and (mass == 0 or mass == 1) then
      self:weigh(self.weight)
    end
    self.mass = body:getMass()
  end
end

return Link
