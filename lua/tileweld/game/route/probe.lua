-- One kind of body, as the planner tries it against what stands still in a level: its size, its tuning and what it
-- avoids. In all of this folder a position is the body's centre, and y points the way that gravity does.
local filters = require("tileweld.game.filters")
local ladder = require("tileweld.game.controller.ladder")

---@class tileweld.route.Box
---@field x1 number
---@field y1 number
---@field x2 number
---@field y2 number

---@class tileweld.route.Build What two bodies must have in common to share their routes.
---@field width number
---@field height number
---@field radius number Of a capsule's ends; 0 for a box.
---@field category integer
---@field mask integer
---@field pull number
---@field down integer 1 when the world's y points down, else -1.
---@field tuning table
---@field avoid any[]

---@class tileweld.route.Probe: tileweld.route.Build
---@field level tileweld.GameLevel
---@field meter number
---@field dt number
---@field skin number
---@field half_width number With the gap that engines keep.
---@field half_height number
---@field flattest number The upward part of the normal of the steepest ground.
---@field steepest number Its rise over its run.
---@field pitch number The spacing of the places that are tried; half a cell unless the body is far larger or smaller.
---@field cell number Two of those.
---@field past_edge number How far beyond an edge the body steers, to be sure to clear it.
---@field origin_x number
---@field origin_y number
---@field lead number The part of a step's gravity that moves a body within that step. Engines differ in it.
---@field tops table<integer, number[]> The height and the seconds of a jump, by the steps for which it is held.
---@field is_live? boolean
---@field work number Grows by about one for each ray's worth of time.
---@field covered tileweld.route.Box Around all that it has looked at since `begin`.
---@field package _outline table These four are the arguments of its queries.
---@field package _box table
---@field package _first table
---@field package _all table
local Probe = {}
Probe.__index = Probe

local max, min = math.max, math.min

-- In metres: the gap that engines keep round a body, what counts as touching, and the distance kept from hazards.
local GAP, SKIN, CLEARANCE = 0.01, 0.035, 0.06
local PAST_EDGE = 0.08
local CAST_WORK, OVERLAP_WORK = 4, 8

local leads = setmetatable({}, { __mode = "k" })

---Drops a body for a step in a world of its own.
---@param engine table
---@return number
local function lead_of(engine)
  if not leads[engine] then
    local world = engine.world({ gravity = { 0, 16 } })
    local body = world:body({ type = "dynamic" })
    body:circle({ radius = 0.5 })
    world:step(1 / 16)
    leads[engine] = select(2, body:position()) * 16
    world:destroy()
  end
  return leads[engine]
end

---@param level tileweld.GameLevel
---@param build tileweld.route.Build Becomes the probe.
---@return tileweld.route.Probe
function Probe.new(level, build)
  local self, meter = setmetatable(build --[[@as tileweld.route.Probe]], Probe), level.world:meter()
  self.level, self.meter, self.dt, self.skin = level, meter, level.game.step, SKIN * meter
  self.half_width, self.half_height = self.width / 2 + GAP * meter, self.height / 2 + GAP * meter
  self.flattest, self.steepest = math.cos(self.tuning.max_slope) - 1e-6, math.tan(self.tuning.max_slope)
  self.pitch = level.terrain:tile_size() / 2
  while self.pitch > 1.25 * self.width do
    self.pitch = self.pitch / 2
  end
  while self.pitch < self.width / 4 do
    self.pitch = self.pitch * 2
  end
  local x, y = level.terrain:from_map(0, 0)
  self.origin_x, self.origin_y, self.lead, self.work = x, y * self.down, lead_of(level.game._engine), 0
  local radius = self.radius > 0 and min(self.half_width, self.half_height) or nil
  self._outline, self._box = { width = 2 * self.half_width, height = 2 * self.half_height, radius = radius }, {}
  self._first = { category = self.category, mask = self.mask, still = true, into = {} }
  self._all = { category = self.category, mask = self.mask, still = true }
  self.cell, self.past_edge, self.tops = 2 * self.pitch, PAST_EDGE * meter, {}
  self:begin()
  return self
end

---A probe that also meets the bodies that move, as they are now. What it finds is not for the graph.
---@param own tileweld.Body
---@return tileweld.route.Probe
function Probe:live(own)
  local first = { category = self.category, mask = self.mask, ignore = own, into = {} }
  local live = setmetatable({ _first = first, is_live = true }, { __index = self })
  live:begin()
  return live
end

---Starts a new `covered`.
---@return tileweld.route.Box before
function Probe:begin()
  local before = self.covered
  self.covered = { x1 = math.huge, y1 = math.huge, x2 = -math.huge, y2 = -math.huge }
  return before
end

---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@param work number
function Probe:_cover(x1, y1, x2, y2, work)
  local box = self.covered
  if x1 > x2 then
    x1, x2 = x2, x1
  end
  if y1 > y2 then
    y1, y2 = y2, y1
  end
  box.x1, box.y1 = x1 < box.x1 and x1 or box.x1, y1 < box.y1 and y1 or box.y1
  box.x2, box.y2 = x2 > box.x2 and x2 or box.x2, y2 > box.y2 and y2 or box.y2
  self.work = self.work + work
end

---Moves the body in a straight line.
---@param x number
---@param y number
---@param dx number
---@param dy number
---@return number? fraction Nil if nothing is in the way.
---@return number nx
---@return number ny
---@return tileweld.Hit hit Good until the next cast.
function Probe:cast(x, y, dx, dy)
  local outline, down = self._outline, self.down
  outline.x, outline.y = x, y * down
  self:_cover(x, y, x + dx, y + dy, CAST_WORK)
  local hit = self.level.world:cast(outline, dx, dy * down, self._first)
  if hit then
    return hit.fraction, hit.normal[1], hit.normal[2] * down, hit
  end
  return nil, 0, 0, self._first.into
end

---Where the body stands at x, if that is no further above and below y than given.
---@param x number
---@param y number
---@param above number
---@param below number
---@return number? y
---@return tileweld.Hit hit
function Probe:stand(x, y, above, below)
  local fraction, _, ny, hit = self:cast(x, y - above, 0, above + below)
  return fraction and -ny >= self.flattest and y - above + fraction * (above + below) or nil, hit
end

---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@return number fraction How far a ray gets; 1 if all the way.
function Probe:ray(x1, y1, x2, y2)
  self:_cover(x1, y1, x2, y2, 1)
  local hit = self.level.world:raycast(x1, y1 * self.down, x2, y2 * self.down, self._first)
  return hit and hit.fraction or 1
end

---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@return tileweld.Hit[] faces Each that a ray goes into, with y as the world has it.
function Probe:faces(x1, y1, x2, y2)
  self:_cover(x1, y1, x2, y2, CAST_WORK)
  return self.level.world:raycast_all(x1, y1 * self.down, x2, y2 * self.down, self._all)
end

---@param x number
---@param y number
---@param half_width number
---@param half_height number
---@param radius? number
---@return tileweld.Hit[]
function Probe:overlap(x, y, half_width, half_height, radius)
  local box = self._box
  box.x, box.y, box.width, box.height, box.radius = x, y * self.down, 2 * half_width, 2 * half_height, radius
  self:_cover(x - half_width, y - half_height, x + half_width, y + half_height, OVERLAP_WORK)
  return self.level.world:overlap(box, self._all)
end

---@param x number
---@param y number
---@return boolean fits
---@return boolean on_ladder
function Probe:fits(x, y)
  local half_width, half_height = self.width / 2 - GAP * self.meter / 2, self.height / 2 - GAP * self.meter / 2
  local on_ladder = false
  for _, hit in
    ipairs(self:overlap(x, y, half_width, half_height, self.radius > 0 and min(half_width, half_height) or nil))
  do
    if not hit.sensor and not hit.one_way then
      return false, false
    end
    on_ladder = on_ladder or self:is_ladder(hit)
  end
  return true, on_ladder
end

---@param hit tileweld.Hit
---@return boolean
function Probe:is_ladder(hit)
  return ladder.is_ladder(self.level, hit)
end

---@param hit tileweld.Hit On a floor.
---@return number speed Across, of a conveyor; else 0.
function Probe:belt(hit)
  return (hit.shape and hit.shape:surface_speed() or hit.surface_speed or 0) * -hit.normal[2] * self.down
end

---@param deck tileweld.route.Deck
---@return boolean
function Probe:can_ride(deck)
  local entity = self.level._roster.by_body[deck.body]
  if deck.body:is_destroyed() or deck.half_width < self.width / 2 or (entity and self:avoids(entity)) then
    return false
  end
  local x1, y1, x2, y2 = deck.body:bounds()
  local area = { x = (x1 + x2) / 2, y = (y1 + y2) / 2, width = x2 - x1 + self.skin, height = y2 - y1 + self.skin }
  for _, hit in ipairs(self.level.world:overlap(area, { category = self.category, mask = self.mask })) do
    if hit.body == deck.body then
      return true
    end
  end
  return false
end

---@param thing any An entity or a hit.
---@return boolean
function Probe:avoids(thing)
  return filters.matches_any(self.level, self.avoid, thing)
end

---Whether the body keeps clear of what it avoids, everywhere in the box between two places.
---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@return boolean
function Probe:is_safe(x1, y1, x2, y2)
  if not self.avoid[1] then
    return true
  end
  local margin, by_body = CLEARANCE * self.meter, self.level._roster.by_body
  local half_width, half_height = (self.width + max(x1 - x2, x2 - x1)) / 2, (self.height + max(y1 - y2, y2 - y1)) / 2
  for _, hit in ipairs(self:overlap((x1 + x2) / 2, (y1 + y2) / 2, half_width + margin, half_height + margin)) do
    if self:avoids(by_body[hit.body] or hit) then
      return false
    end
  end
  return true
end

return Probe
