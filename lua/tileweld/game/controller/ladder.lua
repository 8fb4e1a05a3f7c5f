-- Climbing. A ladder is any sensor called "ladder": a tile, a map's object or an entity. It is felt with upright
-- strips through the middle of the climber, so its size and shape need not be known.
local ladder = {}

local REGRAB_TIME = 0.25 -- After a jump or a knock, so that "up" can still be held.
local TOP_GAP = 0.75 -- The part of the skin that is left under the feet at the top.
local HALVINGS = 6
-- LDtk gives each IntGrid value a name of its own, so a top cannot be called "ladder" too.
local NAMES = { ladder = true, ladders = true, laddertop = true }

---@param name any
---@return boolean
local function is_named(name)
  return type(name) == "string" and NAMES[name:lower():gsub("[ _-]", "")] ~= nil
end

---@param level tileweld.GameLevel
---@param hit tileweld.Hit
---@return boolean
function ladder.is_ladder(level, hit)
  local entity = level._roster.by_body[hit.body]
  local named = is_named(hit.class) or is_named(hit.properties and hit.properties.kind)
  return hit.sensor == true and (named or is_named(entity and entity.kind))
end

---@param self tileweld.Controller
---@param x number
---@param width number
---@param from number Measured down from the feet.
---@param to number
---@return tileweld.Hit?
local function find(self, x, width, from, to)
  for _, hit in ipairs(self._probe:strip(x, self._state.y, width, from, to)) do
    if ladder.is_ladder(self._level, hit) then
      return hit
    end
  end
  return nil
end

---The ladder that is between the climber's head and a depth under its feet.
---@param self tileweld.Controller
---@param depth number
---@param rise? number Supposes that the climber is this much higher.
---@return tileweld.Hit?
local function within(self, depth, rise)
  local probe = self._probe
  depth = math.max(depth, -probe.half_height)
  return find(self, self._state.x, probe.half_width, -2 * probe.half_height - (rise or 0), depth - (rise or 0))
end

---How much of a rise the ladder allows: the feet stop just above its top.
---@param self tileweld.Controller
---@param rise number
---@return number
local function allowed_rise(self, rise)
  local depth, low = self._probe.skin * TOP_GAP, 0
  if within(self, depth, rise) then
    return rise
  end
  for _ = 1, HALVINGS do
    rise = rise / 2
    low = within(self, depth, low + rise) and low + rise or low
  end
  return low
end

---Which way to shift so that both of the climber's sides are on the ladder, as a narrow shaft needs.
---@param self tileweld.Controller
---@return integer
local function towards_middle(self)
  local probe, shift = self._probe, 0
  for side = -1, 1, 2 do
    local x = self._state.x + side * (probe.half_width + 1.5 * probe.skin)
    shift = shift + (find(self, x, probe.skin, -2 * probe.half_height, 2 * probe.skin) and side or 0)
  end
  return shift
end

---The ladder that the climber is on in this step.
---@param self tileweld.Controller
---@param ground? tileweld.Sensed
---@param climb number
---@return tileweld.Hit?
local function held_ladder(self, ground, climb)
  local skin = self._probe.skin
  if not ground then
    return within(self, skin)
  elseif climb < 0 then
    return within(self, -skin)
  end
  -- The ground beside a shaft may hold up one end of the feet, so only what is under their middle bars the way down.
  local middle = self._probe.senses.middle
  local is_open = climb > 0 and (not middle or middle.gap > skin or middle.one_way)
  local below = is_open and find(self, self._state.x, self._probe.half_width, 2 * skin, 3 * skin) or nil
  if below then
    self._entity.body:drop_through()
  end
  return below
end

---Grabs, climbs and lets go.
---@param self tileweld.Controller
---@param ground? tileweld.Sensed
---@param thrown boolean Whether the game has changed the velocity.
---@param dt number
---@return number? vx Nil unless it is climbing.
---@return number? vy
function ladder.step(self, ground, thrown, dt)
  local state, probe, held, speed = self._state, self._probe, self._held, self._tuning.climb_speed
  local climb = math.abs(held.y) > 0.5 and held.y or 0
  if self.climbing and (thrown or state.buffer > 0) then
    self._shown.climbing, state.no_climbing = false, REGRAB_TIME - dt / 2
    if thrown or held.down then
      state.buffer, state.coyote = 0, 0
    end
  end
  local wants = speed and speed > 0 and (self.climbing or climb ~= 0) and state.no_climbing <= 0
  local hit = wants and held_ladder(self, ground, climb)
  self._shown.climbing = hit and true or false
  if not hit then
    return nil
  end
  local vy = climb * speed
  vy = vy < 0 and -allowed_rise(self, -vy * dt) / dt or vy
  local vx = vy ~= 0 and towards_middle(self) * math.min(speed, probe.skin / dt) or held.x * speed
  state.speed, state.buffer, state.coyote = vx, 0, self._tuning.coyote_time + 3 * dt / 2
  state.carry_x, state.carry_y = probe:velocity_of(hit, state.x, state.y)
  self._shown.grounded, state.rising, state.no_steering, state.air_jumps_made = false, false, 0, 0
  return vx + state.carry_x, vy + state.carry_y
end

return ladder
