-- The controller's settings: their defaults, units and checks.
local check = require("tileweld.base.check")
local filters = require("tileweld.game.filters")
local limits = require("tileweld.base.limits")

---Lengths are in the game's units. The defaults are in metres, and are scaled by the world's meter.
---@class tileweld.Tuning
---@field top_down? boolean Whether it is seen from above. This cannot be changed.
---@field run_speed? number
---@field acceleration? number On ground with ordinary friction; also brakes.
---@field air_acceleration? number
---@field jump_height? number With jump held all the way up.
---@field jump_cut? number The part of the upward speed that is kept when jump is let go.
---@field fall_speed? number The fastest fall.
---@field gravity_scale? number
---@field coyote_time? number Seconds after leaving the ground in which a jump still works.
---@field jump_buffer? number Seconds before landing in which a jump is remembered.
---@field wall_slide_speed? number|false The fastest fall while pushing against a wall.
---@field wall_jump_speed? number|false The speed away from the wall.
---@field wall_jump_time? number Seconds without steering after a wall jump.
---@field max_slope? number The steepest ground, in radians.
---@field follow_slopes? boolean
---@field ice_grip? number The part of `acceleration` that is left on ground without friction.
---@field drop_through? boolean
---@field ride_platforms? boolean
---@field air_jumps? integer Jumps that need no ground, between one landing and the next.
---@field climb_speed? number|false On ladders.
---@field step_height? number|false The highest ledge that it walks up.
---@field stand? boolean Whether it sends "stand".
---@field crush? boolean Whether it is moved out of solid things, and sends "crush" when it cannot be.
---@field corner_slip? number|false How far it is nudged round a corner or into a gap.
---@field avoid? any[] Filters of what `go_to` keeps out of.

local MOST_AIR_JUMPS = 1e9

-- Those marked `both` also hold for a controller that is seen from above.
local SETTINGS = {
  { "top_down", false, both = true },
  { "run_speed", 8, length = true, both = true },
  { "acceleration", 70, length = true, both = true },
  { "air_acceleration", 45, length = true },
  { "jump_height", 3.3, length = true },
  { "jump_cut", 0.45, high = 1 },
  { "fall_speed", 22, length = true },
  { "gravity_scale", 1, high = limits.gravity_scale },
  { "coyote_time", 0.1 },
  { "jump_buffer", 0.12 },
  { "wall_slide_speed", 3, length = true, optional = true },
  { "wall_jump_speed", 8, length = true, optional = true },
  { "wall_jump_time", 0.18 },
  { "max_slope", math.rad(50), high = math.rad(80) },
  { "follow_slopes", true },
  { "ice_grip", 0.1, high = 1, both = true },
  { "drop_through", true },
  { "ride_platforms", true, both = true },
  { "air_jumps", 0, whole = true },
  { "climb_speed", false, optional = true },
  { "step_height", false, optional = true },
  { "stand", false, both = true },
  { "crush", false, both = true },
  { "corner_slip", false, optional = true, both = true },
  { "avoid", {}, both = true },
}

local NAMES = {}
for index, setting in ipairs(SETTINGS) do
  NAMES[index] = setting[1]
end
local check_tuning = check.options("tuning", NAMES)

---A new full set of values: `base`, or else the defaults, with the checked `changes`.
---@param base? table
---@param changes? tileweld.Tuning
---@param meter number
---@return table
return function(base, changes, meter)
  local merged = check_tuning(changes)
  if base and merged.top_down ~= nil and merged.top_down ~= base.top_down then
    check.fail("tuning: top_down cannot be changed")
  end
  for _, setting in ipairs(SETTINGS) do
    local name = setting[1]
    if merged.top_down and not setting.both then
      if merged[name] ~= nil then
        check.fail("tuning: %s is a setting of the platformer, and means nothing with top_down", name)
      end
    elseif merged[name] == nil and base then
      merged[name] = base[name]
    elseif merged[name] == nil then
      merged[name] = setting.length and setting[2] * meter or setting[2]
    elseif name == "avoid" then
      merged.avoid = filters.check("tuning: avoid", merged.avoid)
    elseif setting.whole then
      check.integer(merged[name], "tuning: " .. name, 0, MOST_AIR_JUMPS)
    elseif type(setting[2]) == "boolean" and not setting.optional then
      check.type(merged[name], "tuning: " .. name, "boolean")
    elseif merged[name] ~= false or not setting.optional then
      check.number(merged[name], "tuning: " .. name, 0, setting.high)
    end
  end
  return merged
end
