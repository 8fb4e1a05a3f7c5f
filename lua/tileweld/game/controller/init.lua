-- A controller as the game and the level see it: its settings, its input, and its record. platformer.lua moves it.
local Probe = require("tileweld.game.controller.probe")
local check = require("tileweld.base.check")
local crush = require("tileweld.game.controller.crush")
local merge_tuning = require("tileweld.game.controller.tuning")
local platformer = require("tileweld.game.controller.platformer")
local state = require("tileweld.game.controller.state")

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
---@field _shown table The fields that the game may only read.
---@field _state tileweld.ControllerState
---@field _held { x: number, y: number, down: boolean, jump: boolean? } The input of this step; x and y are signed.
---@field _probe tileweld.Probe This and the rest are caches.
---@field _pull number Gravity's size, times the tuning's scale.
---@field _supports any[] All that is under the feet, with `stand`.
---@field _coast_left number Seconds for which the body may be left alone.
---@field _weightless boolean Whether the body has been left without gravity for this step.
---@field _put_down number|false How far the body may be lowered after this step.
---@field [string] any
local Controller = {}

local OWNED = { grounded = true, ground = true, wall = true, sliding = true, climbing = true }
local INHERITS = { __index = Controller }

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

---@param level tileweld.GameLevel
---@param entity tileweld.Entity
---@param changes? tileweld.Tuning
---@return tileweld.Controller
function Controller._new(level, entity, changes)
  local gx, gy = level.world:gravity()
  if gx ~= 0 or gy == 0 then
    check.fail("control: expected gravity along the y axis, got %.14g, %.14g", gx, gy)
  end
  local self = { enabled = true, facing = 1, _level = level, _entity = entity, _held = { x = 0, y = 0, down = false } }
  self._probe, self._shown = Probe.new(level.world, entity), setmetatable({ tune = Controller.tune }, INHERITS)
  self._tuning, self._pull, self._weightless = false, 0, false
  Controller._reset(self)
  setmetatable(self, { __index = self._shown, __newindex = set_field }):tune(changes)
  entity.shape:set_friction(0)
  return self
end

---Changes the given settings and keeps the others.
---@param changes? tileweld.Tuning
function Controller:tune(changes)
  if type(self) ~= "table" or not rawget(self, "_shown") then
    check.refuse("tune", "a controller (call it with a colon)", self)
  end
  self._tuning, self._coast_left = merge_tuning(self._tuning, changes, self._probe.meter), 0
  platformer.tune(self)
end

Controller._reset = state.clear

---@return table record Plain data, and the entities, places and bodies that it stands on.
function Controller:_record()
  return {
    tuning = self._tuning,
    state = state.copy(self._state),
    enabled = self.enabled and true or false,
    facing = self.facing,
    grounded = self.grounded,
    wall = self.wall,
    sliding = self.sliding,
    climbing = self.climbing,
    ground = self.ground,
    supports = self._supports,
    input = self.input,
    jump_held = self._held.jump,
  }
end

---Makes it what a record says, once its body and the level are back in place.
---@param record table
function Controller:_restore(record)
  local remembered = state.copy(check.type(record.state, "a controller's state", "table"))
  self:tune(record.tuning)
  self:_reset()
  self._state, self._held.jump, self.facing = remembered, record.jump_held, check.number(record.facing, "facing")
  self.enabled, self.input = record.enabled, record.input and check.type(record.input, "input", "table")
  self._shown.wall = check.integer(record.wall, "wall", -1, 1)
  for _, name in ipairs({ "grounded", "sliding", "climbing" }) do
    self._shown[name] = check.type(record[name], name, "boolean")
  end
  self._shown.ground = record.ground and check.type(record.ground, "ground", "table")
  for index, support in ipairs(check.type(record.supports, "supports", "table")) do
    self._supports[index] = check.type(support, "a support", "table")
  end
end

---@param value any
---@return number
local function strength(value)
  return value ~= true and type(value) == "number" and math.max(0, math.min(value, 1)) or 1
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
  self._state.buffer = jump and not held.jump and self._tuning.jump_buffer + dt / 2 or self._state.buffer - dt
  held.x = (right and strength(right) or 0) - (left and strength(left) or 0)
  held.y, held.down, held.jump = up and down - strength(up) or down, down > 0.5, jump
end

---Before each step of the physics.
---@param dt number
function Controller:_step(dt)
  if not (self._tuning.crush and crush.step(self)) then
    read_input(self, dt)
    platformer.step(self, dt)
  end
end

---After each step of the physics, before any handler runs.
function Controller:_observe()
  if self._state.crushed then
    crush.hold(self)
  end
  platformer.observe(self)
end

return Controller
