-- Walking up a ledge, as square cells that have been dug need.
local LIFT_GAP = 0.9 -- The part of the skin that is left under the feet.

---Lifts a walker onto the ledge that would stop it in this step, if it is low enough and there is room.
---@param self tileweld.Controller
---@param ground tileweld.Sensed
---@param dt number
---@return tileweld.Sensed ground What it stands on now.
return function(self, ground, dt)
  local state, probe, steering = self._state, self._probe, self._held.x
  local side, distance = steering > 0 and 1 or -1, math.abs(state.speed) * dt
  local wall = steering * state.speed > 0 and probe:obstacle(side, distance + probe.skin)
  if not wall then
    return ground
  end
  local onto = math.max(wall.gap, 0) + probe.skin + probe.radius / 2
  local x, y = state.x + side * onto, state.y
  local top = probe:below(x + side * probe.half_width, y, -self._tuning.step_height - probe.skin, 0)
  if not top or not probe:standable(top, 0) then
    return ground
  end
  local rise = probe.skin * LIFT_GAP - top.gap
  local top_y = y - rise * probe.down
  if probe:blockers(state.x, y, probe.skin, rise)[1] or probe:blockers(x, top_y, probe.inset)[1] then
    return ground
  end
  state.x, state.y, self._shown.wall = state.x + side * math.max(onto - distance, 0), top_y, 0
  self._entity.body:set_position(state.x, state.y)
  probe:look(0, probe.skin, 0)
  top.gap, top.normal = probe.skin * LIFT_GAP, { 0, -probe.down }
  return top
end
