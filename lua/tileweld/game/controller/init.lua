-- A controller as the game and the level see it: its settings, its input, and its record. platformer.lua or
-- top_down/ moves it.
local Probe = require("tileweld.game.controller.probe")
local check = require("tileweld.base.check")
local crush = require("tileweld.game.controller.crush")
local each = require("tileweld.base.each")
local fields = require("tileweld.game.fields")
local merge_tuning = require("tileweld.game.controller.tuning")
local platformer = require("tileweld.game.controller.platformer")
local state = require("tileweld.game.controller.state")
local top_down = require("tileweld.game.controller.top_down")
local trip = require("tileweld.game.controller.trip")

---@class tileweld.Controller
---@field input? tileweld.Input Read in place of the level's input when set, as for an enemy or a second player.
---@field enabled boolean While false, the body is the game's to move.
---@field facing integer -1 or 1.
---@field grounded boolean
---@field ground? any The entity, the place on terrain, or else the body that it stands on.
---@field climbing boolean
---@field wall integer The side that touches a wall: -1, 1 or 0.
---@field sliding boolean Whether a wall is slowing its fall.
---@field _level tileweld.GameLevel
---@field _entity tileweld.Entity
---@field _tuning table
---@field _shown table The methods, and the fields that the game may only read.
---@field _state tileweld.ControllerState
---@field _held { x: number, y: number, down: boolean, jump: boolean? } The input of this step; x and y are signed.
---@field _trip tileweld.Trip|false
---@field _probe tileweld.Probe This and the rest are caches.
---@field _way tileweld.Way|false
---@field _pull number Gravity's size, times the tuning's scale.
---@field _supports any[] All that is under the feet, with `stand`.
---@field _coast_left number Seconds for which the body may be left alone.
---@field _weightless boolean Whether the body has been left without gravity for this step.
---@field _is_watched boolean Whether what the engine makes of this step matters.
---@field _put_down number|false How far the body may be lowered after this step.
---@field [string] any
local Controller = {}

local OWNED = { grounded = true, ground = true, wall = true, sliding = true, climbing = true }

---@param self tileweld.Controller
---@param key any
---@param value any
local function set_field(self, key, value)
  if OWNED[key] then
    check.fail("controller.%s can only be read: the controller sets it in every step", key)
  elseif self._tuning[key] ~= nil then
    check.fail("controller.%s is a setting: use controller:tune({ %s = ... })", key, key)
  end
  rawset(self, key, value)
end

---@param self any
---@param name string
local function check_controller(self, name)
  if type(self) ~= "table" or not rawget(self, "_shown") then
    check.refuse(name, "a controller (call it with a colon)", self)
  end
end

---@param self any
---@param name string
local function check_live(self, name)
  check_controller(self, name)
  if self._entity.body:is_destroyed() then
    check.fail("%s: this %s has been removed", name, check.show(self._entity.kind))
  end
end

---The controller owns these of its body.
---@param self tileweld.Controller
local function take_body(self)
  local body = self._entity.body
  self._state.handed_over, self._state.seen_vx = false, false
  for _, shape in ipairs(body:shapes()) do
    shape:set_friction(0)
  end
  body:set_gravity_scale(self._tuning.top_down and 0 or self._tuning.gravity_scale)
end

---@param self tileweld.Controller
---@param tuning table
local function set_tuning(self, tuning)
  self._tuning, self._coast_left, self._way = tuning, 0, false
  self._state.crushed = self._state.crushed and tuning.crush
  if not tuning.top_down then
    platformer.tune(self)
  end
end

---@param level tileweld.GameLevel
---@param entity tileweld.Entity
---@param changes? tileweld.Tuning
---@param restoring? boolean Whether it was made before, so that the body and the world are as the game has made them.
---@return tileweld.Controller
function Controller._new(level, entity, changes, restoring)
  local tuning, gx, gy = merge_tuning(nil, changes, level.world:meter()), level.world:gravity()
  if (gx ~= 0 or gy == 0) and not (tuning.top_down or restoring) then
    check.fail("control: expected gravity along the y axis, got %.14g, %.14g; or give top_down = true", gx, gy)
  end
  local self = { enabled = true, facing = 1, _level = level, _entity = entity, _held = { x = 0, y = 0, down = false } }
  self._probe, self._shown = Probe.new(level.world, entity), fields.of(Controller)
  self._probe.down = (level._definition.terrain or {}).y_up and -1 or 1
  self._pull, self._weightless, self._is_watched, self._trip = 0, false, true, false
  state.clear(self)
  set_tuning(self, tuning)
  if not restoring then
    entity.shape:set_friction(0)
    if tuning.top_down then
      entity.body:set_gravity_scale(0)
    end
  end
  return setmetatable(self, { __index = self._shown, __newindex = set_field })
end

---Changes the given settings and keeps the others.
---@param changes? tileweld.Tuning
function Controller:tune(changes)
  check_controller(self, "tune")
  set_tuning(self, merge_tuning(self._tuning, changes, self._probe.meter))
end

---Walks to a place, or follows an entity, by pressing `self.input`.
---@param x number|tileweld.Entity
---@param y? number
---@return true? accepted If not, it goes on as before.
---@return string? why "blocked", "unreachable" or "too far".
function Controller:go_to(x, y)
  check_live(self, "go_to")
  local accepted, why = trip.start(self, x, y)
  return accepted, why
end

---Ends what `go_to` began, and lets go of the inputs.
function Controller:stop()
  check_controller(self, "stop")
  trip.stop(self)
end

---The way that `go_to` would take.
---@param x number
---@param y number
---@return tileweld.PlannedRoute?
---@return string? why
function Controller:route(x, y)
  check_live(self, "route")
  trip.check_place(self, "route", x, y)
  local route, why = self:_new_way(self._tuning.avoid):route(x, y)
  return route, why
end

---@param avoid any[]
---@return tileweld.Way
function Controller:_new_way(avoid)
  local name = self._tuning.top_down and "tileweld.game.controller.top_down.way" or "tileweld.game.route"
  return require(name).new(self, avoid) -- Loaded only by a game that asks for a way.
end

---After a teleport.
function Controller:_reset()
  state.clear(self)
  self._way = false
end

---@return table record Plain data, and the entities, places and bodies that it stands on.
function Controller:_record()
  return {
    tuning = self._tuning,
    state = state.copy(self._state),
    fields = fields.of(self, {}), -- `enabled`, `facing`, `input`, and the game's own.
    grounded = self.grounded,
    wall = self.wall,
    sliding = self.sliding,
    climbing = self.climbing,
    ground = self.ground,
    supports = self._supports,
    trip = trip.record(self),
    jump_held = self._held.jump,
  }
end

---Makes it what a record says, once its body and the level are back in place.
---@param record table
function Controller:_restore(record)
  local remembered = state.copy(check.type(record.state, "a controller's state", "table"))
  self:tune(record.tuning)
  self:_reset()
  self._state, self._held.jump = remembered, record.jump_held
  for name in each(fields.of(self, {})) do
    self[name] = nil
  end
  for name, value in each(fields.of(check.type(record.fields, "a controller's fields", "table"), {})) do
    self[name] = value
  end
  check.number(self.facing, "facing")
  check.type(self.input or {}, "input", "table")
  self._shown.wall = check.integer(record.wall, "wall", -1, 1)
  for _, name in ipairs({ "grounded", "sliding", "climbing" }) do
    self._shown[name] = check.type(record[name], name, "boolean")
  end
  self._shown.ground = record.ground and check.type(record.ground, "ground", "table")
  for index, support in ipairs(check.type(record.supports, "supports", "table")) do
    self._supports[index] = check.type(support, "a support", "table")
  end
  trip.restore(self, record.trip)
end

---@param value any
---@return number
local function strength(value)
  return type(value) == "number" and math.max(0, math.min(value, 1)) or 1
end

---@param held number
---@param axis any
---@param name string
---@return number
local function add_axis(held, axis, name)
  return math.max(-1, math.min(held + check.number(axis or 0, "input " .. name), 1))
end

---@param self tileweld.Controller
---@param dt number
local function read_input(self, dt)
  local held, own = self._held, self.input
  local input = own or self._level.input
  local left, right, up, down, jump = input.left, input.right, input.up, input.down, input.jump
  down, jump = down and strength(down) or 0, jump and strength(jump) > 0 or false
  if held.jump == nil and not own then
    held.jump = self._level._previous_input.jump ~= nil -- Held since before this entity was made.
  end
  local buffer = jump and not held.jump and self._tuning.jump_buffer
  self._state.buffer = buffer and buffer + dt / 2 or self._state.buffer - dt
  held.x = (right == true and 1 or right and strength(right) or 0)
    - (left == true and 1 or left and strength(left) or 0)
  held.y, held.down, held.jump = up and down - strength(up) or down, down > 0.5, jump
  if input.move_x or input.move_y then
    held.x, held.y = add_axis(held.x, input.move_x, "move_x"), add_axis(held.y, input.move_y, "move_y")
    held.down = held.down or held.y > 0.5
  end
end

---Before each step of the physics.
---@param dt number
function Controller:_step(dt)
  local tuning = self._tuning
  self._is_watched = true
  if not self.enabled then
    self._state.handed_over = true
  elseif self._state.handed_over then
    take_body(self)
  end
  if tuning.crush and crush.step(self) then
    return
  end
  local event = self._trip and trip.step(self, dt)
  read_input(self, dt)
  if not (tuning.top_down and top_down or platformer).step(self, dt) then
    state.clear(self)
  end
  if event and not self._entity.removed then
    self._level:emit(event, self._entity)
  end
end

---After each step of the physics, before any handler runs.
function Controller:_observe()
  if self._state.crushed then
    crush.hold(self)
  end
  if self._is_watched and not self._tuning.top_down then
    platformer.observe(self)
  end
end

return Controller
