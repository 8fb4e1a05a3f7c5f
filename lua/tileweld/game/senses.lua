-- The rays by which a controller feels the ground and the walls. Everything that they return has y pointing the way
-- that gravity does.
--
--     <--+-----+-->
--     <--|     |-->     three rays ahead, for walls and for ground that is too steep
--     <--+--+--+-->
--        v  v  v        three rays down; a box stands on whichever meets the highest ground

---@class tileweld.Ground
---@field gap number From the feet down to it; negative when it is higher.
---@field nx number
---@field ny number
---@field hit table

---@class tileweld.Senses
---@field skin number Engines keep resting shapes a little apart; anything nearer than this is touched.
---@field down integer 1 when y points down, else -1.
---@field flattest number The upward part of the normal of the steepest ground.
---@field dropping boolean Whether one-way platforms are ignored.
---@field package _world tileweld.World
---@field package _filter table
---@field package _half_width number
---@field package _half_height number
---@field package _inset number
---@field package _sunk number
local Senses = {}
Senses.__index = Senses

-- In metres. A one-way platform holds a body whose feet are no more than SUNK below its top.
local SKIN, INSET, SUNK = 0.035, 0.006, 0.02

---@param world tileweld.World
---@param entity tileweld.Entity
---@param down integer
---@return tileweld.Senses
function Senses.new(world, entity, down)
  local meter, options = world:meter(), entity._options
  return setmetatable({
    skin = SKIN * meter,
    down = down,
    flattest = 1,
    dropping = false,
    _world = world,
    _filter = { ignore = entity.body, mask = options.mask, category = options.category or 1 },
    _half_width = entity.width / 2,
    _half_height = entity.height / 2,
    _inset = INSET * meter,
    _sunk = SUNK * meter,
  }, Senses)
end

---@param x number
---@param feet number
---@param from number The ray's ends, measured down from the feet.
---@param to number
---@param climbing? boolean Whether a one-way slope above the feet counts.
---@return table? hit
---@return number gap
function Senses:_below(x, feet, from, to, climbing)
  while to - from > self._inset do
    local hit = self._world:raycast(x, feet + from * self.down, x, feet + to * self.down, self._filter)
    if not hit then
      break
    end
    local gap = (hit.y - feet) * self.down
    local holds = gap >= -self._sunk or (climbing and hit.normal[1] ~= 0)
    if not hit.one_way or (holds and not self.dropping) then
      return hit, gap
    end
    from = math.max(gap, from) + self._inset
  end
  return nil, 0
end

---@param x number
---@param y number The box's centre.
---@param reach number
---@param climbing? boolean
---@return tileweld.Ground?
function Senses:_ground_at(x, y, reach, climbing)
  local feet, from = y + self._half_height * self.down, -math.min(reach + self.skin, self._half_height * 2)
  -- A peak can be within reach while the slopes beside it, which the rays meet, are not.
  local flank = self._half_width * math.tan(math.acos(self.flattest))
  local hit, gap = self:_below(x, feet, from, reach + flank, climbing)
  if hit and -hit.normal[2] * self.down >= self.flattest then
    return { gap = gap, nx = hit.normal[1], ny = hit.normal[2] * self.down, hit = hit }
  end
end

---Where a rising and a falling slope meet, if that is between the two rays that found them.
---@param left tileweld.Ground
---@param right tileweld.Ground
---@return number? x
local function peak_between(left, right)
  local left_slope, right_slope = -left.nx / left.ny, -right.nx / right.ny
  if left_slope < 0 and right_slope > 0 then
    local span = right.hit.x - left.hit.x
    local along = (right.gap - left.gap - right_slope * span) / (left_slope - right_slope)
    return along > 0 and along < span and left.hit.x + along or nil
  end
end

---@param a? tileweld.Ground
---@param b? tileweld.Ground
---@return tileweld.Ground?
local function higher(a, b)
  return a and (not b or a.gap <= b.gap) and a or b
end

---The highest ground that a box at x, y could stand on, within `reach` of its feet.
---@param x number
---@param y number
---@param reach number
---@param climbing? boolean
---@return tileweld.Ground?
function Senses:ground(x, y, reach, climbing)
  local best, left
  for side = -1, 1 do
    local ground = self:_ground_at(x + side * (self._half_width - self._inset), y, reach, climbing)
    local peak_x = left and ground and peak_between(left, ground)
    local peak = peak_x and self:_ground_at(peak_x, y, reach, climbing)
    if peak then
      peak.nx, peak.ny = 0, -1 -- It meets the box's flat bottom.
    end
    best, left = higher(higher(best, ground), peak), ground
  end
  return best and best.gap <= reach and best or nil
end

---Whether nothing crosses the bottom of a box at x, y. This finds a tip between the rays that point down.
---@param x number
---@param y number
---@return boolean
function Senses:is_clear_under(x, y)
  local left, right, feet = x - self._half_width, x + self._half_width, y + self._half_height * self.down
  return not self._world:raycast(left, feet, right, feet, self._filter)
    and not self._world:raycast(right, feet, left, feet, self._filter)
end

---The nearest thing within `reach` of one side that can neither be walked up nor pushed.
---@param x number
---@param y number
---@param side integer -1 or 1.
---@param reach number
---@return number? gap
---@return boolean upright Whether it is a wall, and not a steep slope.
function Senses:obstacle(x, y, side, reach)
  local nearest, upright = nil, false
  for height = -1, 1 do
    local ray_y = y + height * (self._half_height - self._inset)
    local hit = self._world:raycast(x, ray_y, x + side * (self._half_width + reach), ray_y, self._filter)
    local up = hit and -hit.normal[2] * self.down
    if hit and not hit.one_way and up < self.flattest and up > -0.2 and hit.body:mass() == 0 then
      local gap = (hit.x - x) * side - self._half_width
      if not nearest or gap < nearest then
        nearest, upright = gap, up < 0.1
      end
    end
  end
  return nearest, upright
end

return Senses
