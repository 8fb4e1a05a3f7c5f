-- What a controller remembers from one step to the next. Besides this, it has its tuning and its public fields.
local check = require("tileweld.base.check")
local each = require("tileweld.base.each")

---Speeds along y point as gravity does.
---@class tileweld.ControllerState
---@field x number Where the last step began.
---@field y number
---@field speed number Along x, over the ground.
---@field carry_x number The velocity of the ground, which a jump keeps.
---@field carry_y number
---@field on_ground boolean Whether the last step kept to ground that the senses had found.
---@field on_slope boolean
---@field rising boolean In a jump that letting go would cut short.
---@field terminal boolean Falling as fast as it may.
---@field crushed boolean
---@field handed_over boolean Whether the game had the body in the last step.
---@field coyote number Seconds left in which it may jump as if from the ground.
---@field buffer number Seconds left in which a press of jump counts.
---@field no_steering number Seconds left after a wall jump.
---@field no_climbing number Seconds left after leaving a ladder.
---@field dropping number Seconds left in which one-way platforms are ignored.
---@field air_jumps_made integer
---@field start_vy number Before the last step.
---@field set_vy number|false What the controller set for that step.
---@field seen_vx number|false What the engine made of it. A later change is the game's doing.
---@field seen_vy number|false

local state = {}

-- stylua: ignore
local AT_REST = {
  x = 0, y = 0, speed = 0, carry_x = 0, carry_y = 0,
  on_ground = false, on_slope = false, rising = false, terminal = false, crushed = false, handed_over = false,
  coyote = 0, buffer = 0, no_steering = 0, no_climbing = 0, dropping = 0, air_jumps_made = 0,
  start_vy = 0, set_vy = false, seen_vx = false, seen_vy = false,
}
local MAY_BE_NUMBERS = { set_vy = true, seen_vx = true, seen_vy = true }

---A checked copy of a state, or else that of a body which has just been put somewhere.
---@param given? any
---@return tileweld.ControllerState
function state.new(given)
  local copy = {}
  for name, default in each(AT_REST) do
    local value = (given or AT_REST)[name]
    if type(default) == "number" or (value and MAY_BE_NUMBERS[name]) then
      copy[name] = check.number(value, name)
    else
      copy[name] = check.type(value, name, "boolean")
    end
  end
  return copy
end

return state
