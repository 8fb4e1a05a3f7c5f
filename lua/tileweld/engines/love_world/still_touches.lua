-- Tells whether a touch has outlived a rebuild, before the step that would show it.
--
-- A step of no length on the game's world would clear its forces. So copies of the fixture and of the pieces near
-- it meet in a world of their own, and the engine's own collision code gives the answer.
local Touches = require("tileweld.engines.love_world.touches")
local each = require("tileweld.base.each")
local geometry = require("tileweld.engines.love.geometry")
local versions = require("tileweld.engines.love.versions")

local SKIN = 0.05 -- metres; more than the distance at which Box2D counts two shapes as touching

local function copy(world, fixture, kind)
  local body = love.physics.newBody(world, 0, 0, kind)
  body:setTransform(fixture:getBody():getTransform())
  local made = versions.attach_copy(body, fixture, geometry.points)
  made:setSensor(fixture:isSensor())
  made:setFilterData(fixture:getFilterData())
  return made
end

---@param surface_of table<table, tileweld.love.Surface>
---@param touch tileweld.love.Touch
---@return boolean
return function(world, surface_of, touch)
  local fixture, near, skin = touch.first.fixture, {}, SKIN * love.physics.getMeter()
  local body = not fixture:isDestroyed() and fixture:getBody()
  if body and body:isActive() and body:getType() == "dynamic" then
    local x1, y1, x2, y2 = geometry.bounds(fixture)
    versions.query(world, x1 - skin, y1 - skin, x2 + skin, y2 + skin, function(piece)
      near[piece] = surface_of[piece] == touch.first.surface or nil
      return true
    end)
  end
  if not next(near) then
    return false
  end
  local trial, found = love.physics.newWorld(0, 0), false
  local visitor = copy(trial, fixture, "dynamic")
  for piece in each(near) do
    copy(trial, piece, "static")
  end
  trial:setCallbacks(function(a, _, contact)
    found = found or Touches.side(contact, a == visitor and -1 or 1) == touch.side
  end)
  trial:update(0)
  trial:destroy()
  return found
end
