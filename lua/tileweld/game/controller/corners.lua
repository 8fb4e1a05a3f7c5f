-- `corner_slip`: nudging a body round a corner that it has just caught, or into a gap that it has just missed.
local corners = {}

local CLEARANCE = 0.75 -- The part of the skin that is left between the body and the corner.

---The shortest sideways shift that lets the body go on along an axis. A ray runs across the body's front, a little
---inside what is in the way, from each end in turn: where it meets that thing is the corner.
---@param self tileweld.Controller
---@param dx integer The way that it is going, in the world.
---@param dy integer
---@param ahead number How far it must be able to go.
---@return number? shift Along y if it goes along x, and else along x.
function corners.shift(self, dx, dy, ahead)
  local probe, x, y = self._probe, self._state.x, self._state.y
  local across_x, across_y, best = dy * dy, dx * dx, nil
  local half = across_x * probe.half_width + across_y * probe.half_height
  local front_x, front_y = x + dx * (probe.half_width + ahead), y + dy * (probe.half_height + ahead)
  for side = -1, 1, 2 do
    local out_x, out_y = side * across_x * half, side * across_y * half
    local hit = probe:ray(front_x + out_x, front_y + out_y, front_x - 2 * out_x, front_y - 2 * out_y)
    local caught = hit and not hit.one_way and half * (2 - 3 * hit.fraction)
    local length = caught and caught <= self._tuning.corner_slip and caught + CLEARANCE * probe.skin
    if length and length > 0 and length < math.abs(best or math.huge) then
      local to_x, to_y = x + side * across_x * length, y + side * across_y * length
      local is_blocked = probe:blockers(to_x, to_y, 2 * probe.inset)[1]
        or probe:blockers(to_x + dx * ahead, to_y + dy * ahead, 2 * probe.inset)[1]
      best = not is_blocked and side * length or best
    end
  end
  return best
end

---Into a tunnel or onto a ledge. A jump that brushes the underside of a block is not pulled down beneath it.
---@param self tileweld.Controller
---@param vy number
---@param dt number
---@return number? dx
---@return number? dy
local function past_wall(self, vy, dt)
  local probe, state, side = self._probe, self._state, self._held.x > 0 and 1 or -1
  local wall, upright = probe:obstacle(side, math.max(state.speed * side, 0) * dt + probe.skin)
  local ahead = wall and upright and math.max(wall.gap, 0) + 2 * probe.skin
  local dy = ahead and corners.shift(self, side, 0, ahead)
  if not dy then
    return nil
  elseif vy < 0 and dy * probe.down > 0 then
    local lower = state.y + dy + (self._tuning.corner_slip + probe.skin) * probe.down
    return probe:blockers(state.x + side * ahead, lower, probe.inset)[1] and side * ahead, dy
  end
  return side * ahead, dy
end

---Past a corner over the head, or under the feet.
---@param self tileweld.Controller
---@param vy number
---@param dt number
---@return number? dx
local function past_edge(self, vy, dt)
  local probe, reach = self._probe, math.abs(vy) * dt + self._probe.skin
  probe:look(probe.across, math.max(reach, probe.upright), probe.dx)
  local edge = probe.senses[vy < 0 and "head" or "ground"]
  if not edge or edge.gap > reach or math.abs(edge.normal[1]) > 0.1 then
    return nil
  end
  local dx = corners.shift(self, 0, vy < 0 and -probe.down or probe.down, math.max(edge.gap, 0) + 2 * probe.skin)
  return dx and dx * self._held.x >= 0 and dx or nil
end

---Nudges a platformer's body. It slips down past an edge only while `down` is held, or it could never stand on one.
---@param self tileweld.Controller
---@param vy number As gravity points.
---@param dt number
---@return boolean moved
function corners.nudge(self, vy, dt)
  local state, held, dx, dy = self._state, self._held, nil, nil
  if held.x ~= 0 and not self.grounded and state.no_steering <= 0 then
    dx, dy = past_wall(self, vy, dt)
  end
  if not dx and ((vy < 0 and not self.grounded) or (held.down and held.x == 0)) then
    dx, dy = past_edge(self, self.grounded and 0 or vy, dt), 0
  end
  if not dx then
    return false
  end
  state.x, state.y, self._shown.wall = state.x + dx, state.y + dy, 0
  self._entity.body:set_position(state.x, state.y)
  self._probe:look(0, self._probe.skin, 0)
  return true
end

return corners
