-- The level's moving platforms. A script can move one in any way, so all that is known is where each has been seen.
local each = require("tileweld.base.each")

---@class tileweld.route.Deck: tileweld.route.Box The box is around its places.
---@field kind "deck"
---@field body tileweld.Body
---@field places { x: number, y: number }[] Of its middle, with y as the world has it.
---@field known table<number, true> The same, rounded.
---@field half_width number
---@field half_height number
---@field is_gone? boolean
---@field fastest number Across.
---@field learned number The time of its newest place.

---@class tileweld.route.Decks
---@field list tileweld.route.Deck[]
---@field by_body table<tileweld.Body, tileweld.route.Deck>
---@field revision integer Grows with each new place.
---@field package _level tileweld.GameLevel
---@field package _looked number The time at which they were last looked at, and last listed.
---@field package _listed number
local Decks = {}
Decks.__index = Decks

local LOOK_EVERY, LIST_EVERY = 0.04, 1 -- Seconds.
local SPACING = 0.25 -- Metres between the places that are kept.
local MOST_PLACES = 1024

Decks.PATIENCE = 4 -- Seconds without a new place, after which a deck is taken to have shown all of them.

---@param level tileweld.GameLevel
---@return tileweld.route.Decks
function Decks.new(level)
  local self = { list = {}, by_body = {}, revision = 0, _level = level, _looked = -math.huge, _listed = -math.huge }
  return setmetatable(self, Decks)
end

---@param body tileweld.Body
---@return boolean
local function is_solid(body)
  if body:is_destroyed() or body:type() == "dynamic" or not body:enabled() then
    return false
  end
  local x1, _, x2 = body:bounds()
  return x1 < x2
end

---A static body moves too, if the game sets its position in every step.
---@param body tileweld.Body
---@return boolean
function Decks.can_move(body)
  if body:type() ~= "static" then
    return true
  end
  local vx, vy = body:velocity_at(body:position())
  return vx ~= 0 or vy ~= 0
end

function Decks:_list()
  local level, list, by_body = self._level, {}, {}
  local bodies = level.world:bodies()
  for _, platform in
    ipairs(level.terrain:platforms() --[[@as table]])
  do
    bodies[#bodies + 1] = platform:body()
  end
  for _, body in ipairs(bodies) do
    if
      not by_body[body]
      and not body:is_destroyed()
      and (self.by_body[body] or Decks.can_move(body))
      and is_solid(body)
    then
      local deck = self.by_body[body] or { kind = "deck", body = body, places = {}, known = {}, fastest = 0 }
      list[#list + 1], by_body[body] = deck, deck
    end
  end
  for body, deck in each(self.by_body) do
    deck.is_gone = not by_body[body]
    self.revision = self.revision + (by_body[body] and 0 or 1)
  end
  self.list, self.by_body, self._listed = list, by_body, level.time
end

---Notes where the decks are now.
function Decks:watch()
  local level = self._level
  local time = level.time
  if time < self._looked + LOOK_EVERY then
    return
  elseif time >= self._listed + LIST_EVERY then
    self:_list()
  end
  self._looked = time
  for _, deck in ipairs(self.list) do
    if is_solid(deck.body) then
      local x1, y1, x2, y2 = deck.body:bounds()
      local x, y, spacing = (x1 + x2) / 2, (y1 + y2) / 2, SPACING * level.world:meter()
      local key = math.floor(x / spacing) * 2 ^ 24 + math.floor(y / spacing)
      deck.fastest = math.max(deck.fastest, math.abs((deck.body:velocity_at(x, y))))
      deck.half_width, deck.half_height = (x2 - x1) / 2, (y2 - y1) / 2
      if not deck.known[key] and #deck.places < MOST_PLACES then
        deck.known[key], deck.places[#deck.places + 1], deck.learned = true, { x = x, y = y }, time
        deck.x1, deck.y1 = math.min(deck.x1 or x, x), math.min(deck.y1 or y, y)
        deck.x2, deck.y2 = math.max(deck.x2 or x, x), math.max(deck.y2 or y, y)
        self.revision = self.revision + 1
      end
    end
  end
end

---A deck at one of its places, or else as it is now.
---@param deck tileweld.route.Deck
---@param down integer
---@param place? { x: number, y: number }
---@return tileweld.route.Mover
function Decks.mover(deck, down, place)
  local is_there, last = is_solid(deck.body), place or deck.places[#deck.places]
  local x, y, vx, vy = last.x, last.y, 0, 0
  if is_there and not place then
    local x1, y1, x2, y2 = deck.body:bounds()
    x, y = (x1 + x2) / 2, (y1 + y2) / 2
    vx, vy = deck.body:velocity_at(x, y)
  end
  local shape = is_there and deck.body:shapes()[1]
  return {
    x1 = x - deck.half_width,
    y1 = y * down - deck.half_height,
    x2 = x + deck.half_width,
    y2 = y * down + deck.half_height,
    vx = vx,
    vy = vy * down,
    one_way = shape and shape:one_way() or false,
    deck = deck,
  }
end

---Whether a deck has been seen where a body at x, y would be, so that this is no place to wait for it.
---@param deck tileweld.route.Deck
---@param probe tileweld.route.Probe
---@param x number
---@param y number
---@return boolean
function Decks.sweeps(deck, probe, x, y)
  local across, down = deck.half_width + probe.half_width, deck.half_height + probe.height / 2 - probe.skin
  for _, place in ipairs(deck.places) do
    if math.abs(place.x - x) < across and math.abs(place.y * probe.down - y) < down then
      return true
    end
  end
  return false
end

return Decks
