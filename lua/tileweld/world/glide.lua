-- A static or kinematic body that the game puts a little further on every step, as a tween does, is a moving platform.
-- For the step it goes back to where it was and travels, so that it carries and pushes what it touches.
local install = require("tileweld.world.install")
local limits = require("tileweld.base.limits")
local measure = require("tileweld.world.measure")
local space = require("tileweld.world.space")

---Lengths are metres, in the engine's frame.
---@class tileweld.Glide
---@field body tileweld.Body
---@field x number Where the last step left it, and during a step where it is to end.
---@field y number
---@field angle number
---@field moves integer For how many steps in a row the game has moved it, if it has since the last.
---@field moved boolean Whether it has.
---@field unsettled integer For how many more steps it counts as moving, and so not as still.
---@field vx number What the last step added to its own velocity.
---@field vy number
---@field spin number
---@field is_kinematic? boolean Whether the engine has a static body as that meanwhile.
---@field own? [number, number, number] That velocity, during a step in which it travels.

local glide = {}

local TOP_SPEED, TOP_SPIN = 30, 15 -- a second. Anything faster is a teleport.
local SETTLING_STEPS = 8 -- since a tween that keeps to whole pixels pauses between them

---Call this before the game moves a body.
---@param body tileweld.Body
function glide.note(body)
  if body._record.type == "dynamic" then
    return
  elseif not body._glide then
    body._glide =
      { body = body, x = 0, y = 0, angle = 0, moves = 0, moved = false, unsettled = 0, vx = 0, vy = 0, spin = 0 }
    table.insert(body._world._glides, body._glide)
  end
  local state = body._glide --[[@as tileweld.Glide]]
  if not state.moved then
    state.moved, state.moves = true, state.moves + 1
    state.x, state.y, state.angle = body._world._driver:pose(body._id)
  end
end

---@param body tileweld.Body
---@return boolean
local function can_travel(body)
  local fits = body._reach <= limits.moving_reach and #body._shapes <= limits.moving_shapes
  return fits and body._record.enabled and measure.solid_shapes(body)[1] ~= nil
end

---@param state tileweld.Glide
---@param dt number
---@param last_vy number
local function set_off(state, dt, last_vy)
  local body, driver = state.body, state.body._world._driver
  local x, y, angle = driver:pose(body._id)
  local vx, vy = (x - state.x) / dt, (y - state.y) / dt
  local spin = ((angle - state.angle + math.pi) % (2 * math.pi) - math.pi) / dt
  local is_slow = vx * vx + vy * vy <= TOP_SPEED ^ 2 and math.abs(spin) <= TOP_SPIN
  if not (is_slow and (vx ~= 0 or vy ~= 0 or spin ~= 0) and state.moves > 1 and body._record.type ~= "dynamic") then
    return
  end
  state.vx, state.vy, state.spin, state.unsettled = vx, vy, spin, SETTLING_STEPS
  if not can_travel(body) then
    return
  elseif body._type == "static" then -- which no engine moves
    state.is_kinematic = true
    install.body(body, install.AT_REST)
  end
  local own_x, own_y, own_spin = driver:velocity(body._id)
  driver:set_pose(body._id, state.x, state.y, state.angle % (2 * math.pi))
  driver:set_one_way_past(body._id, (own_y + last_vy) * dt, 0, false) -- which the new pose has wiped
  driver:set_velocity(body._id, own_x + vx, own_y + vy, own_spin + spin)
  state.x, state.y, state.angle = x + own_x * dt, y + own_y * dt, angle + own_spin * dt
  state.own = { own_x, own_y, own_spin }
end

---@param world tileweld.World
---@param dt number
function glide.before_step(world, dt)
  local list, kept = world._glides, 0
  for i = 1, #list do
    local state, last_vy = list[i], list[i].vy
    list[i], state.vx, state.vy, state.spin = nil, 0, 0, 0
    if state.moved and state.body._live then
      kept = kept + 1
      list[kept], state.moved, state.unsettled = state, false, math.max(state.unsettled - 1, 0)
      set_off(state, dt, last_vy)
    else
      state.body._glide = nil
      if state.body._live and state.body._type == "kinematic" and state.body._record.type == "static" then
        install.body(state.body, install.AT_REST)
      elseif state.body._live then
        space.follow(state.body)
      end
    end
  end
end

---Puts each exactly where the game did.
---@param world tileweld.World
function glide.after_step(world)
  for _, state in ipairs(world._glides) do
    local own, body = state.own, state.body
    if own then
      local most = limits.extent - body._reach
      if math.max(math.abs(state.x), math.abs(state.y)) <= most then
        world._driver:set_pose(body._id, state.x, state.y, math.fmod(state.angle, 2 * math.pi))
      end
      world._driver:set_velocity(body._id, own[1], own[2], own[3])
      state.own = nil
    end
    space.follow(body)
  end
end

return glide
