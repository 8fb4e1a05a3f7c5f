-- The link between a terrain and the game's own love.physics World.
local Materials = require("tileweld.terrain.materials")
local Pieces = require("tileweld.engines.love.pieces")
local Relay = require("tileweld.engines.love_world.relay")
local check = require("tileweld.base.check")
local geometry = require("tileweld.engines.love.geometry")
local read = require("tileweld.terrain.read")
local union = require("tileweld.base.categories").union
local versions = require("tileweld.engines.love.versions")

---@class tileweld.love.Link: tileweld.BodyLink, tileweld.SleepLink
---@field meter number
---@field world table
---@field terrain table
---@field relay tileweld.love.Relay
---@field pieces tileweld.love.Pieces
---@field settings tileweld.Settings
---@field closed boolean
---@field new_fixtures table[] For the option `fixture`, oldest first.
---@field announced integer How many of those it has been called with.
---@field watched? { body: table, x: number, y: number } One of its bodies, and where it was put.
local Link = require("tileweld.engines.love_world.tile_body")
Link.__index = Link

local MOVED = "the terrain's bodies have been moved by %.6g, %.6g, as by World:translateOrigin, which a terrain cannot "
  .. "follow: destroy it, and make it again with that added to its origin"

---@param value any
---@param kind string
---@return boolean
local function is_a(value, kind)
  local ok, result = pcall(function()
    return type(value) == "userdata" and value:typeOf(kind)
  end)
  return ok and result == true
end

---@private
function Link:check_world()
  if Pieces.is_gone(self.world) then
    check.fail("the terrain's love.physics World has been destroyed")
  elseif love.physics.getMeter() ~= self.meter then
    local text = "love.physics.setMeter changed the meter from %.14g to %.14g: call it before making the terrain"
    check.fail(text, self.meter, love.physics.getMeter())
  end
  self:check_origin()
end

---LÖVE does not report World:translateOrigin, but it moves every body, so watching one is enough.
---@private
function Link:check_origin()
  local watched = self.watched
  if watched and not Pieces.is_gone(watched.body) then
    local x, y = watched.body:getPosition()
    if x ~= watched.x or y ~= watched.y then
      check.fail(MOVED, x - watched.x, y - watched.y)
    end
  end
end

---@private
function Link:check_body(body)
  self:check_world()
  if not is_a(body, "Body") then
    check.refuse("body", "a love.physics Body", body)
  elseif body:isDestroyed() then
    check.fail("the body has been destroyed")
  elseif body:getWorld() ~= self.world then
    check.fail("the body belongs to another world")
  end
end

function Link:material(_, material)
  self.relay.has_one_way = self.relay.has_one_way or material.role == "one_way"
  self.relay.has_conveyors = self.relay.has_conveyors or material.surface_speed ~= 0
end

---If the game's function raises, the rest wait for the next time.
---@param self tileweld.love.Link
local function call_fixture_option(self)
  while self.new_fixtures[self.announced + 1] do
    self.announced = self.announced + 1
    local fixture = self.new_fixtures[self.announced]
    local surface = self.relay.surface_of[fixture]
    if surface and not self.closed and not Pieces.is_gone(fixture) then
      self.settings.fixture(fixture, Materials.describe(surface.material))
    end
  end
  self.new_fixtures, self.announced = {}, 0
end

---This waits until the World is up to date, so that an error in the game's function leaves no piece half made.
---@private
function Link:announce_fixtures()
  if self.new_fixtures[1] and not self:is_busy() then
    self.relay.editing:hold(call_fixture_option, self)
  end
end

---Inside a callback the changes stay pending, for the next call from outside.
function Link:apply()
  self:check_world()
  local relay, terrain = self.relay, self.terrain
  if not self:is_busy() then
    relay.links[self] = true
    relay:install()
    relay.editing:hold(self.pieces.apply, self.pieces, read.native(terrain), read.materials(terrain), 1)
    if not self.pieces.body and (not self.watched or Pieces.is_gone(self.watched.body)) then
      local body = self.pieces:bodies()[1]
      self.watched = body and { body = body, x = body:getX(), y = body:getY() }
    end
    self:announce_fixtures()
  end
end

function Link:update()
  self:check_world()
  self.relay.links[self] = true
  if self.pieces.moves == "dynamic" then
    self.relay.pairing:install()
    self:keep_mass()
  end
  self:announce_fixtures()
  self.relay:update()
end

---@return table[]?
function Link:sleepers()
  self:check_world()
  if self:is_busy() then
    return nil
  end
  local sleepers = {}
  for _, body in ipairs(self.world:getBodies()) do
    sleepers[#sleepers + 1] = self:is_asleep(body) and body or nil
  end
  return sleepers
end

---@param body table
---@return boolean?
function Link:is_asleep(body)
  if not Pieces.is_gone(body) and body:getType() == "dynamic" and not self.world:isLocked() then
    return not body:isAwake()
  end
end

---@param body table
---@param asleep boolean
function Link:set_asleep(body, asleep)
  if self:is_asleep(body) ~= nil then
    body:setAwake(not asleep)
  end
end

function Link:is_gone()
  return Pieces.is_gone(self.world) or (self.pieces.body ~= nil and Pieces.is_gone(self.pieces.body))
end

function Link:destroy()
  if not self.closed and not Pieces.is_gone(self.world) then
    self.closed = true
    self.relay:close(self)
  end
end

---@param body table
---@return number x1, number y1, number x2, number y2, integer category, integer mask
function Link:bounds(body)
  self:check_body(body)
  local x1, y1, x2, y2, categories, masks = math.huge, math.huge, -math.huge, -math.huge, 0, 0
  for _, fixture in ipairs(versions.fixtures(body)) do
    if not fixture:isSensor() then
      local left, top, right, bottom = geometry.bounds(fixture)
      local category, mask = fixture:getFilterData()
      x1, y1, x2, y2 = math.min(x1, left), math.min(y1, top), math.max(x2, right), math.max(y2, bottom)
      categories, masks = union(categories, category), union(masks, mask)
    end
  end
  if x1 > x2 then
    local x, y = body:getPosition()
    return x, y, x, y, 1, 0xFFFF
  end
  return x1, y1, x2, y2, categories, masks
end

function Link:move(body, dx, dy)
  self:check_body(body)
  if self.world:isLocked() then
    check.fail("a body cannot be moved from inside world:update")
  end
  body:setPosition(body:getX() + dx, body:getY() + dy)
  body:setAwake(true)
  self.relay.one_way_bodies[body]:reset()
end

function Link:drop_through(body)
  self:check_body(body)
  self.relay.one_way_bodies[body]:drop(body)
  body:setAwake(true)
end

---Sensors and parted contacts have no points: take the point of the piece that is nearest to the fixture's centre.
---@return number x, number y, number nx, number ny
local function nearest_point(piece, child, fixture)
  local left, top, right, bottom = geometry.bounds(fixture)
  local x, y = (left + right) / 2, (top + bottom) / 2
  local is_chain = piece:getType() == "chain"
  if not is_chain and piece:testPoint(x, y) then
    return x, y, 0, 0
  end
  local points = is_chain and { geometry.segment(piece, child) }
    or { piece:getBody():getWorldPoints(versions.shape(piece):getPoints()) }
  local best, best_x, best_y, nx, ny = math.huge, x, y, 0, 0
  for i = 1, is_chain and 1 or #points, 2 do
    local x1, y1, x2, y2 = points[i], points[i + 1], points[i + 2] or points[1], points[i + 3] or points[2]
    local px, py, distance = geometry.nearest(x, y, x1, y1, x2, y2)
    if distance < best then
      best, best_x, best_y, nx, ny = distance, px, py, geometry.normal(x1, y1, x2, y2)
    end
  end
  return best_x, best_y, nx, ny
end

---@param contact table One of LÖVE's, not destroyed.
---@return table?
function Link:place_of(contact)
  local a, b = versions.fixtures(contact)
  local child_a, child_b = contact:getChildren()
  local first = self.relay.surface_of[a]
  local sign = first and first.owner == self and 1 or -1
  local piece, child, fixture = sign > 0 and a or b, sign > 0 and child_a or child_b, sign > 0 and b or a
  local surface = self.relay.surface_of[piece]
  if not surface or surface.owner ~= self then
    return nil
  elseif not contact:getPositions() then
    return read.place_at(self.terrain, surface.id, nearest_point(piece, child, fixture))
  end
  local x1, y1, x2, y2, nx, ny = geometry.manifold(contact, sign)
  return read.place_at(self.terrain, surface.id, (x1 + x2) / 2, (y1 + y2) / 2, nx, ny)
end

---@param subject table A Contact, or a Fixture followed by the rest of a ray callback's arguments.
---@return table?
function Link:locate(subject, x, y, nx, ny)
  self:check_origin()
  local began = self.relay.places[subject]
  if began ~= nil then
    return began and began.terrain == self.terrain and began or nil
  elseif is_a(subject, "Contact") then
    return not subject:isDestroyed() and self:place_of(subject) or nil
  elseif not is_a(subject, "Fixture") and not is_a(subject, "Shape") then
    check.refuse("locate", "a love.physics Contact, or a Fixture with a point and a normal", subject)
  end
  x, y, nx, ny = check.number(x, "x"), check.number(y, "y"), check.number(nx, "nx"), check.number(ny, "ny")
  local surface = self.relay.surface_of[subject]
  return surface and surface.owner == self and read.place_at(self.terrain, surface.id, x, y, nx, ny) or nil
end

---@param world any
---@param terrain table
---@return tileweld.love.Link
return function(world, terrain)
  if not is_a(world, "World") then
    check.refuse("world", "a love.physics World", world)
  elseif world:isDestroyed() then
    check.fail("the love.physics World has been destroyed")
  end
  local relay = Relay.of(world)
  if relay:is_busy() then
    check.fail("a terrain cannot be made inside one of its world's callbacks")
  end
  local link = { meter = love.physics.getMeter(), world = world, terrain = terrain, relay = relay, closed = false }
  link.pieces = Pieces.new(world, link, relay.surface_of)
  link.settings, link.new_fixtures, link.announced = read.settings(terrain), {}, 0
  function link.pieces.after_creation(fixture)
    if link.settings.fixture then
      table.insert(link.new_fixtures, fixture)
    end
  end
  function link.pieces.before_removal(fixture)
    relay:keep_piece_answering(fixture)
  end
  return setmetatable(link, Link)
end
