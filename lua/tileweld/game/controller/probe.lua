-- How a controller looks at the world: its size, its shape's senses for every step, and the queries that only some
-- steps need. Gaps are measured from the feet, in the direction of gravity.

---@class tileweld.Probe
---@field senses tileweld.Senses
---@field meter number
---@field skin number Engines keep resting shapes a little apart; anything nearer than this is touched.
---@field inset number How far inside its corners the box is looked at.
---@field half_width number
---@field half_height number
---@field radius number Of a capsule's ends; 0 for a box.
---@field down integer 1 when y points down, else -1.
---@field flattest number The upward part of the normal of the steepest ground.
---@field steepest number The rise of that ground over its run.
---@field package _world tileweld.World
---@field package _shape tileweld.Shape
---@field package _options table
---@field package _into table
---@field package _point table
---@field across number How far the senses have last looked.
---@field upright number
---@field dx number
---@field package _fixed? tileweld.Body The last terrain that was found to be static.
local Probe = {}
Probe.__index = Probe

-- In metres. A one-way platform holds a body whose feet are no more than SUNK below its top.
local SKIN, INSET, SUNK = 0.035, 0.006, 0.02
local HEAVY = 10 -- Times the entity's mass. A lighter body sinks in as it lands, but the engine pushes it out again.

---@param world tileweld.World
---@param entity tileweld.Entity
---@return tileweld.Probe
function Probe.new(world, entity)
  local meter = world:meter()
  return setmetatable({
    senses = entity.shape:senses(),
    meter = meter,
    skin = SKIN * meter,
    inset = INSET * meter,
    half_width = entity.width / 2,
    half_height = entity.height / 2,
    radius = entity._form ~= "box" and math.min(entity.width, entity.height) / 2 or 0,
    down = 1,
    _world = world,
    _shape = entity.shape,
    _options = { ignore = entity.body, category = entity.shape:category(), mask = entity.shape:mask() },
    _into = {},
    _point = { radius = INSET * meter / 10 },
  }, Probe)
end

---How far the ground can rise or fall under the box while it travels `distance`. A crest can hold the box up for a
---step, so this allows for two.
---@param distance number
---@return number
function Probe:reach(distance)
  return (distance < 0 and -2 or 2) * distance * self.steepest + self.skin
end

---Brings the senses up to date.
---@param across number How far to look for walls.
---@param reach number How far to look for ground.
---@param dx number How far the box is expected to travel.
---@return number? x Nil if the game has disabled the body, or given it another type.
---@return number? y
function Probe:look(across, reach, dx)
  self.across, self.upright, self.dx = across, reach, dx
  return self.senses:update(across, reach + self.skin, dx)
end

---@param ground? tileweld.Sensed
---@param reach number
---@return tileweld.Sensed? ground If it is within reach, and not too steep to stand on.
function Probe:standable(ground, reach)
  return ground and ground.gap <= reach and -ground.normal[2] * self.down >= self.flattest and ground or nil
end

---The ground that the box would stand on after travelling `dx`.
---@param dx number
---@param reach number
---@return tileweld.Sensed?
function Probe:ahead(dx, reach)
  if dx ~= self.dx or reach > self.upright then
    self:look(self.across, math.max(reach, self.upright), dx)
  end
  return self:standable(self.senses.ahead, reach)
end

---Whether the box rests on level terrain that is no conveyor and goes on ahead, with no wall near.
---@return boolean?
function Probe:is_plain_floor()
  local senses = self.senses
  local ground, ahead = senses.ground, senses.ahead
  return ground
    and ahead
    and ground.body == self._fixed
    and ground.gap <= self.skin
    and ground.gap == ahead.gap
    and ground.normal[1] == 0
    and ahead.normal[1] == 0
    and not (ground.surface_speed or senses.left or senses.right)
end

---@param hit tileweld.Hit
---@return boolean
function Probe:is_light(hit)
  local mass = hit.body:mass()
  return mass > 0 and mass < HEAVY * self._shape.body:mass()
end

---What is within `reach` of one side, if it can neither be walked up nor pushed.
---@param side integer -1 or 1.
---@param reach number
---@return tileweld.Sensed?
---@return boolean? upright Whether it is a wall, and not a steep slope.
function Probe:obstacle(side, reach)
  if reach > self.across then
    self:look(reach, self.upright, self.dx)
  end
  local hit = self.senses[side < 0 and "left" or "right"]
  if hit and hit.gap <= reach and (hit.terrain or hit.body:mass() == 0) then
    return hit, -hit.normal[2] * self.down < 0.1
  end
  return nil
end

---The shape's, or those that it last had.
---@return integer category
---@return integer mask
function Probe:filter()
  local options, shape = self._options, self._shape
  if not shape:is_destroyed() then
    options.category, options.mask = shape:category(), shape:mask()
  end
  return options.category, options.mask
end

---Options that make a query meet what the shape meets.
---@param sensors boolean
---@param into? table
---@return tileweld.RayOptions
function Probe:_query(sensors, into)
  self:filter()
  self._options.sensors, self._options.into = sensors, into
  return self._options
end

---The next call uses the hit's table again.
---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@return tileweld.Hit?
function Probe:ray(x1, y1, x2, y2)
  return self._world:raycast(x1, y1, x2, y2, self:_query(false, self._into))
end

---What is at a point, sensors included.
---@param x number
---@param y number
---@return tileweld.Hit[]
function Probe:at(x, y)
  self._point.x, self._point.y = x, y
  return self._world:overlap(self._point, self:_query(true))
end

---The first thing under a point that would hold the entity, however steep it is. The next call uses the table again.
---@param x number
---@param y number The entity's centre.
---@param from number Where to begin and end, measured down from the feet.
---@param to number
---@return tileweld.Sensed?
function Probe:below(x, y, from, to)
  local down = self.down
  local feet = y + self.half_height * down
  while to - from > self.inset do
    local hit = self:ray(x, feet + from * down, x, feet + to * down) --[[@as tileweld.Sensed?]]
    if not hit then
      break
    end
    hit.gap = (hit.y - feet) * down
    if not hit.one_way or (hit.gap >= -SUNK * self.meter and not self.senses.dropping) then
      return hit
    end
    from = math.max(hit.gap, from) + self.inset
  end
  return nil
end

---The entity's own shape at x, y, made smaller all round.
---@param x number
---@param y number
---@param shrink number
---@return table area
function Probe:_outline(x, y, shrink)
  shrink = math.min(shrink, self.half_width / 2, self.half_height / 2)
  local width, height = 2 * (self.half_width - shrink), 2 * (self.half_height - shrink)
  return {
    x = x,
    y = y,
    width = width,
    height = height,
    radius = self.radius > 0 and math.min(width, height) / 2 or nil,
  }
end

---What the entity would come within `margin` of anywhere in the box from x, y to x + dx, y + dy, sensors included.
---@param x number
---@param y number
---@param dx number
---@param dy number
---@param margin number
---@return tileweld.Hit[]
function Probe:touched(x, y, dx, dy, margin)
  local area = self:_outline(x + dx / 2, y + dy / 2, -margin)
  area.width, area.height = area.width + math.abs(dx), area.height + math.abs(dy)
  return self._world:overlap(area, self:_query(true))
end

---What the entity cannot push aside, and would be more than `depth` inside at x, y.
---@param x number
---@param y number
---@param depth number
---@param taller? number Stretches it upwards, as if it rose by this much.
---@return tileweld.Hit[]
function Probe:blockers(x, y, depth, taller)
  local area, found = self:_outline(x, y - (taller or 0) / 2 * self.down, depth), {}
  area.height = area.height + (taller or 0)
  for _, hit in ipairs(self._world:overlap(area, self:_query(false))) do
    found[#found + 1] = not hit.one_way and (hit.terrain or hit.body:mass() == 0) and hit or nil
  end
  return found
end

---What overlaps an upright strip, sensors included.
---@param x number
---@param y number The entity's centre.
---@param width number
---@param from number Its ends, measured down from the feet.
---@param to number
---@return tileweld.Hit[]
function Probe:strip(x, y, width, from, to)
  local area = { x = x, y = y + (self.half_height + (from + to) / 2) * self.down, width = width, height = to - from }
  return self._world:overlap(area, self:_query(true))
end

---The velocity of what was hit, at a point. Its y points as gravity does.
---@param hit tileweld.Hit
---@param x number
---@param y number
---@return number vx
---@return number vy
function Probe:velocity_of(hit, x, y)
  local body = hit.body
  if body == self._fixed or hit.terrain and body:type() == "static" then
    self._fixed = body
    return 0, 0
  end
  local vx, vy = body:velocity_at(x, y)
  return vx, vy * self.down
end

return Probe
