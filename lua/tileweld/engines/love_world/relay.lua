-- Passes the contacts of one love.physics World on to the game, for all the terrains on it.
local Touches = require("tileweld.engines.love_world.touches")
local Lock = require("tileweld.base.lock")
local Pairing = require("tileweld.engines.love.pairing")
local OneWayBody = require("tileweld.engines.love_world.one_way_body")
local Wrappers = require("tileweld.engines.love_world.wrappers")
local core = require("tileweld.core")
local geometry = require("tileweld.engines.love.geometry")
local stand_ins = require("tileweld.engines.love_world.stand_ins")
local still_touches = require("tileweld.engines.love_world.still_touches")
local versions = require("tileweld.engines.love.versions")

---@class tileweld.love.Relay
---@field world table
---@field links table<tileweld.love.Link, boolean>
---@field destroyed_links tileweld.love.Link[] Destroyed from inside a callback, and still in the world.
---@field surface_of table<table, tileweld.love.Surface>
---@field named table<table, boolean> The terrain fixtures that the game has been told of.
---@field places table<table, table|false> Where the touch began, by the contact of its end.
---@field touches tileweld.love.Touches
---@field one_way_bodies table<table, tileweld.love.OneWayBody>
---@field wrappers tileweld.love.Wrappers
---@field pairing tileweld.love.Pairing
---@field unsupported table Touches whose contacts an edit has taken, as a list and as a set.
---@field late_ends tileweld.love.Touch[] Ends that are still to be delivered.
---@field has_one_way? boolean
---@field has_conveyors? boolean
---@field listening? boolean From when the game, a one-way platform or a conveyor first needs the callbacks.
---@field editing tileweld.Lock Held while a terrain changes the World, or calls the option `fixture`.
---@field in_end tileweld.Lock Held while the game's end callback is running outside a step.
local Relay = {}
Relay.__index = Relay

local KEY, WEAK = "tileweld.relay", { __mode = "k" }
local get_environment, set_environment = rawget(debug, "getfenv"), rawget(debug, "setfenv") -- LÖVE is Lua 5.1

-- LÖVE's methods that can call the game back. Each class has a copy of its own of those that it inherits.
local CALLS_LUA = {}
for class in ("World Body Fixture CircleShape PolygonShape EdgeShape ChainShape"):gmatch("%S+") do
  for method in ("update rayCast queryBoundingBox destroy setActive setType " .. versions.QUERY):gmatch("%S+") do
    CALLS_LUA[(debug.getregistry()[class] or {})[method] or false] = true
  end
end

---A world's relay lives in the environment of its userdata, so the two are collected together.
---@return tileweld.love.Relay
function Relay.of(world)
  local environment = get_environment(world)
  local relay = rawget(environment, KEY)
  if not relay then
    relay = { world = world, links = {}, destroyed_links = {}, surface_of = {}, unsupported = {}, late_ends = {} }
    relay.named, relay.places = setmetatable({}, WEAK), setmetatable({}, WEAK)
    relay.editing, relay.in_end = Lock.new(), Lock.new()
    relay.touches, relay.one_way_bodies = Touches.new(relay.surface_of), OneWayBody.by_body()
    relay.wrappers = Wrappers.new(world, setmetatable(relay, Relay))
    relay.pairing = Pairing.new(world, relay.surface_of)
    function relay.pairing.on_overrun()
      relay.has_one_way = true -- which is what asks for pre-solve
      relay:install()
    end
    set_environment(world, setmetatable({ [KEY] = relay }, { __index = environment }))
  end
  return relay
end

---Whether Box2D is in the middle of something. It only locks the world for a step, but queries and the removal of
---a body call Lua too, and changing the world from there crashes it. Only the call stack shows those.
---@return boolean
function Relay:is_busy()
  local level, frame = 2, debug.getinfo(2, "f")
  while frame and not CALLS_LUA[frame.func] do
    level, frame = level + 1, debug.getinfo(level + 1, "f")
  end
  return frame ~= nil or self.in_end.held or self.world:isLocked()
end

-- ---- Telling the game ----

---A terrain destroyed inside a callback may have been the last, with no update to come. While the world is locked
---LÖVE puts off whatever the game destroys, so that is a safe time for its ends too.
function Relay:catch_up()
  if self.destroyed_links[1] and self.world:isLocked() then
    self:remove_destroyed()
    self:deliver_late_ends()
  end
end

function Relay:tell(slot, ...)
  if self.wrappers.game[slot] then
    self.wrappers.game[slot](...)
  end
  self:catch_up()
end

function Relay:tell_end(a, b, contact)
  if self.world:isLocked() then
    return self:tell("finish", a, b, contact)
  end
  self.in_end:hold(self.tell, self, "finish", a, b, contact)
end

---@param touch tileweld.love.Touch
function Relay:end_now(touch, contact)
  self.touches:close(touch)
  self.places[contact] = touch.place or false
  self:tell_end(touch.first.a, touch.first.b, contact)
end

---If the game's callback raises, the rest wait for the next call.
function Relay:deliver_late_ends()
  while self.late_ends[1] and not self.world:isDestroyed() do
    local touch = table.remove(self.late_ends, 1)
    local contact = stand_ins.contact(touch)
    self.places[contact] = touch.place or false
    if touch.keep_answering then
      touch.keep_answering()
    end
    if self.wrappers.game.finish then
      self.wrappers.game.finish(touch.first.a, touch.first.b, contact)
    end
  end
end

---@param touch tileweld.love.Touch
function Relay:keep_unsupported(touch)
  if not self.unsupported[touch] then
    self.unsupported[touch], self.unsupported[#self.unsupported + 1] = true, touch
  end
end

---Ends the unsupported touches that meet nothing now. The others will be taken over by new contacts in the next step.
function Relay:review_unsupported()
  local unsupported = self.unsupported
  self.unsupported = {}
  for _, touch in ipairs(unsupported) do
    if touch.count == 0 and still_touches(self.world, self.surface_of, touch) then
      touch.first.fixture:getBody():setAwake(true)
      self:keep_unsupported(touch)
    elseif touch.count == 0 then
      self.touches:close(touch)
      table.insert(self.late_ends, touch)
    end
  end
end

-- ---- The engine's callbacks ----

---@param entry tileweld.love.Entry
---@return boolean began
function Relay:join(entry, contact)
  local touch = self.touches:join(entry, contact)
  if touch then
    touch.place = self.wrappers.game.finish and entry.surface.owner:place_of(contact)
    self.named[entry.piece] = true
  end
  return touch ~= nil
end

---@param entry tileweld.love.Entry
---@return number[] segment In the world.
local function segment_of(entry)
  return { geometry.segment(entry.piece, entry.sign > 0 and entry.child_a or entry.child_b) }
end

---@param known? boolean Whether it began while the game's own callbacks were set, so that the game has heard of it.
---@return tileweld.love.Entry
function Relay:enter(a, b, contact, known)
  local entry = self.touches:enter(a, b, contact)
  if entry.surface.material.role == "one_way" and not entry.fixture:isSensor() and entry.piece:getType() == "chain" then
    entry.segment = segment_of(entry)
    entry.body = entry.fixture:getBody()
    entry.one_way = self.one_way_bodies[entry.body]
    entry.one_way:arrive(entry.body, entry.surface.moves == "dynamic" and entry.piece:getBody() or nil)
  end
  local speed = entry.surface.material.surface_speed / love.physics.getMeter() -- LÖVE takes this one in metres
  if speed ~= 0 then
    contact:setTangentSpeed(core.belt_speed(speed, entry.surface.owner.settings.y_up))
  end
  if known then
    self:join(entry, contact)
  end
  return entry
end

function Relay:begin(a, b, contact)
  if self.pairing:slipped(a, b) then
    return
  end
  local surface = self.surface_of[a] or self.surface_of[b]
  local entry = surface and not surface.owner.closed and self:enter(a, b, contact)
  if not surface or entry and not entry.segment and self:join(entry, contact) then -- one-way waits for pre-solve
    self:tell("begin", a, b, contact)
  end
end

function Relay:finish(a, b, contact)
  local surface = self.surface_of[a] or self.surface_of[b]
  if surface and (surface.owner.closed or self.pairing:slipped(a, b)) then
    return self:catch_up()
  end
  local entry = surface and self.touches:find(a, b, contact)
  if surface and not entry and self.editing.held then
    entry = self:enter(a, b, contact, true)
  end
  if not entry then
    return self:tell_end(a, b, contact)
  end
  -- A fixture may leave one rectangle of a region for another, whose contact comes later in this step.
  local touch, in_region =
    self.touches:exit(entry, self.editing.held), surface.material.role == "sensor" and self.world:isLocked()
  if touch and (self.editing.held or in_region and still_touches(self.world, self.surface_of, touch)) then
    touch.keep_answering = stand_ins.save(entry.fixture)
    self:keep_unsupported(touch)
  elseif touch then
    self:end_now(touch, contact)
  end
end

---Applies the one-way rule, and tells the game when that begins or ends a touch.
---@param entry tileweld.love.Entry
function Relay:rule_on(entry, contact)
  local sign, nx, ny = entry.sign, contact:getNormal()
  entry.segment = entry.surface.moves and segment_of(entry) or entry.segment
  if not entry.one_way:accepts(entry.body, entry.segment, nx * sign, ny * sign, entry.surface.owner.settings.y_up) then
    contact:setEnabled(false)
    local touch = Touches.leave(entry)
    return touch and self:end_now(touch, stand_ins.contact(touch))
  elseif not entry.touch and self:join(entry, contact) then
    self:tell("begin", entry.a, entry.b, contact)
  end
end

function Relay:pre_solve(a, b, contact)
  if self.pairing.overrun and self.pairing:slipped(a, b) then
    return contact:setEnabled(false)
  end
  local entry = self.touches.entry_of[contact]
  local surface = entry and entry.surface or self.surface_of[a] or self.surface_of[b]
  if surface and surface.material.role == "one_way" and not surface.owner.closed then
    entry = entry or self.touches:find(a, b, contact) or self:enter(a, b, contact, true)
    if entry.segment then
      self:rule_on(entry, contact)
    end
    if not entry.touch then
      return
    end
  end
  if surface and surface.owner.closed then
    contact:setEnabled(false)
    self:catch_up()
  elseif self.wrappers.game.pre_solve or self.destroyed_links[1] then
    self:tell("pre_solve", a, b, contact)
  end
end

function Relay:post_solve(a, b, ...)
  local surface = self.surface_of[a] or self.surface_of[b]
  if not (surface and surface.owner.closed) then
    self:tell("post_solve", a, b, ...)
  end
end

-- ---- For links ----

---Takes on the contacts that began before anyone listened.
function Relay:enter_touching()
  for _, contact in ipairs(self.world:getContacts()) do
    local a, b = versions.fixtures(contact)
    local surface = self.surface_of[a] or self.surface_of[b]
    if not contact:isTouching() then
      contact:release() -- LÖVE never invalidates these, and they must not outlive their world
    elseif surface and not surface.owner.closed then
      self:enter(a, b, contact, true)
    end
  end
end

---Forgets the contacts that ended while the game's own callbacks were set, and finds the cells of the touches that
---began while it had none for their ends.
function Relay:review_entries()
  for _, entry in ipairs(self.touches:all("entries")) do
    local usable, destroyed = pcall(entry.contact.isDestroyed, entry.contact) -- the game may have released it
    local ended = usable and destroyed and self.touches:exit(entry)
    if ended then
      self.touches:close(ended)
    elseif usable and entry.touch and not entry.touch.place then
      entry.touch.place = entry.surface.owner:place_of(entry.contact)
    end
  end
end

---Wraps the game's callbacks if it has replaced ours. A World without any is left alone, and steps at LÖVE's own speed.
function Relay:install()
  local begin, finish, pre_solve, post_solve = self.world:getCallbacks()
  if not (self.listening or self.has_one_way or self.has_conveyors or begin or finish or pre_solve or post_solve) then
    return
  elseif
    self.wrappers:install(self.has_one_way, begin, finish, pre_solve, post_solve) and not self.world:isLocked()
  then
    if not self.listening and next(self.surface_of) and not self:is_busy() then
      self:enter_touching()
    end
    self:review_entries()
  end
  self.listening = true
end

---The last terrain to leave gives the game its callbacks back.
function Relay:remove_destroyed()
  for i = #self.destroyed_links, 1, -1 do
    if self.destroyed_links[i].pieces:destroy() then
      table.remove(self.destroyed_links, i)
    end
  end
  if not self.destroyed_links[1] and not next(self.links) then
    self.wrappers:set(nil)
    self.listening = false
    self.pairing:remove()
  end
end

---Does what had to wait until the engine was idle.
function Relay:update()
  self:install()
  if (self.unsupported[1] or self.late_ends[1] or self.destroyed_links[1]) and not self:is_busy() then
    self:remove_destroyed()
    self:review_unsupported()
    self:deliver_late_ends()
  end
end

---Lets a piece that is about to be destroyed go on answering, if the game has been told of it.
function Relay:keep_piece_answering(piece)
  if self.named[piece] and not piece:isDestroyed() then
    stand_ins.save(piece)(true)
  end
end

---Ends a link's touches and takes its pieces out of the world, as soon as that is safe.
---@param link tileweld.love.Link
function Relay:close(link)
  self:install()
  self.links[link], self.destroyed_links[#self.destroyed_links + 1] = nil, link
  for _, entry in ipairs(self.touches:all("entries")) do
    if entry.surface.owner == link then
      self.touches:exit(entry)
    end
  end
  for _, touch in ipairs(self.touches:all("open")) do
    if touch.first.surface.owner == link then
      self:keep_piece_answering(touch.first.piece)
      touch.keep_answering = not touch.first.fixture:isDestroyed() and stand_ins.save(touch.first.fixture)
        or touch.keep_answering
      self.touches:close(touch)
      table.insert(self.late_ends, touch)
    end
  end
  if self.world:isLocked() then
    link.pieces:destroy()
  elseif self:is_busy() then
    link.pieces:disarm()
  else
    self:update()
  end
end

return Relay
