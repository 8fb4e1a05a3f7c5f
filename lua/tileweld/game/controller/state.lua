-- What a controller remembers from one step to the next. Besides this, it has its tuning and its public fields.
local check = require("tileweld.base.check")
local each = require("tileweld.base.each")

local state = {}

---A platformer's speeds along y point as gravity does.
---@class tileweld.ControllerState
local AT_REST = {
  x = 0, -- Where the last step began.
  y = 0,
  speed = 0, -- Along x, over the ground.
  carry_x = 0, -- The velocity of the ground, which a jump keeps.
  carry_y = 0,
  grip = 1, -- Seen from above: the part of its acceleration that the floor allows.
  on_ground = false, -- Whether the last step kept to ground that the senses had found.
  on_slope = false,
  rising = false, -- In a jump that letting go would cut short.
  terminal = false, -- Falling as fast as it may.
  crushed = false,
  handed_over = false, -- Whether the game had the body in the last step.
  coyote = 0, -- Seconds left in which it may jump as if from the ground.
  buffer = 0, -- Seconds left in which a press of jump counts.
  no_steering = 0, -- Seconds left after a wall jump.
  no_climbing = 0, -- Seconds left after leaving a ladder.
  dropping = 0, -- Seconds left in which one-way platforms are ignored.
  air_jumps_made = 0,
  start_vy = 0, -- Before the last step.
  set_vy = false, ---@type number|false What the controller set for that step.
  seen_vx = false, ---@type number|false What the engine made of it. A later change is the game's doing.
  seen_vy = false, ---@type number|false
}
local MAY_BE_NUMBERS = { set_vy = true, seen_vx = true, seen_vy = true }

---A checked copy. What an older save lacks is as it is at rest.
---@param given any
---@return tileweld.ControllerState
function state.copy(given)
  local copy = {}
  for name, default in each(AT_REST) do
    local value = given[name] == nil and default or given[name] or false
    local is_number = type(default) == "number" or (value and MAY_BE_NUMBERS[name])
    copy[name] = is_number and check.number(value, name) or check.type(value, name, "boolean")
  end
  return copy
end

---Makes a controller forget whatever its body was doing, but not that the game has had the body.
---@param self tileweld.Controller
function state.clear(self)
  local shown, handed_over = self._shown, self._state ~= nil and self._state.handed_over
  shown.grounded, shown.ground, shown.wall, shown.sliding, shown.climbing = false, nil, 0, false, false
  self._state, self._supports, self._coast_left, self._put_down = state.copy(AT_REST), {}, 0, false
  self._state.handed_over = handed_over
end

return state
