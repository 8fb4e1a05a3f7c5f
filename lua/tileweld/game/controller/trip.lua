-- What `go_to` does for both kinds of controller: it keeps the goal, lets a way press the inputs, and sends "arrive"
-- and "stuck". A way finds the route and can be made again at any time; a save needs only its jump under way.
local check = require("tileweld.base.check")
local fields = require("tileweld.game.fields")
local filters = require("tileweld.game.filters")
local limits = require("tileweld.base.limits")

---A place to stand, an entity to follow, or with a width and a height, a box to touch.
---@class tileweld.Destination
---@field x? number
---@field y? number
---@field entity? tileweld.Entity
---@field width? number
---@field height? number

---@class tileweld.Way
---@field aim fun(self, goal: tileweld.Destination, arrived?: boolean, flight?: table): true?, string?
---A refusal changes nothing.
---@field record? fun(self): table? The flight that it is in the middle of.
---@field step fun(self, input: tileweld.Input): "arrive"|"stuck"|nil Fills the input, and only reads the world.
---@field route fun(self, x: number, y: number): tileweld.PlannedRoute?, string?
---@field survey fun(self): { x: number, y: number, dx: integer?, dy: integer? }[] What it can reach, and the rim.
---@field is_unhurried? boolean Set by `solve`, which has no frames to keep smooth.
---@field watch? fun(self) Called by `solve` in place of `step` while it waits.

---@class tileweld.PlannedRoute
---@field points number[] x1, y1, x2, y2 and so on.
---@field seconds number

---@class tileweld.Trip
---@field goal tileweld.Destination
---@field input tileweld.Input What it presses. The trip ends if the controller is given another.
---@field status "arrive"|"stuck"|false The last event, for as long as that holds.
---@field aimed? tileweld.Way The way that has its goal.
---@field flight? table From a save, until a way has taken it.
---@field tuning? table That that way was made with.
---@field returns? table<string, integer> How often it has had to start again from each place.
---@field retry_in? number Seconds until a way that refused the goal is asked again.

local trip = {}

local RETRY_TIME = 0.25
local MOST_RETURNS = 3

---@param self tileweld.Controller
---@return tileweld.Way
local function way_of(self)
  self._way = self._way or self:_new_way(self._tuning.avoid)
  return self._way --[[@as tileweld.Way]]
end

---@param self tileweld.Controller
---@param name string
---@param x any
---@param y any
---@return tileweld.Destination
function trip.check_place(self, name, x, y)
  local most = limits.extent * self._probe.meter
  return { x = check.number(x, name .. ": x", -most, most), y = check.number(y, name .. ": y", -most, most) }
end

---@param self tileweld.Controller
---@param x any A number, or an entity.
---@param y any
---@return tileweld.Destination
local function check_goal(self, x, y)
  if type(x) == "number" then
    return trip.check_place(self, "go_to", x, y)
  elseif not filters.is_entity(x) then
    check.refuse("go_to", "x and y, or an entity", x)
  elseif x == self._entity or x._level ~= self._level then
    check.fail("go_to: expected another entity of the same level")
  end
  return { entity = x }
end

---@param self tileweld.Controller
---@param x any
---@param y any
---@return true?
---@return string? why
function trip.start(self, x, y)
  local goal, way = check_goal(self, x, y), way_of(self)
  local accepted, why = nil, "unreachable" ---@type true?, string?
  if not (goal.entity and goal.entity.removed) then
    accepted, why = way:aim(goal)
  end
  if not accepted then
    self.input = self.input or {} -- Or an enemy would take the player's keys.
    return nil, why
  end
  self.input = self._trip and self._trip.input == self.input and self.input or {}
  self._trip = { goal = goal, input = self.input, status = false, aimed = way, tuning = self._tuning }
  return true
end

---@param input tileweld.Input
local function let_go(input)
  input.left, input.right, input.up, input.down, input.jump = nil, nil, nil, nil, nil
end

---@param self tileweld.Controller
function trip.stop(self)
  if self._trip then
    let_go(self._trip.input)
  end
  self._trip, self._way = false, false
end

---@param self tileweld.Controller
---@param current tileweld.Trip
---@param dt number
---@return "arrive"|"stuck"|nil
local function press(self, current, dt)
  local old, is_retuned = current.aimed, current.tuning ~= self._tuning
  if old and is_retuned and not self._way and fields.agree(current.tuning, self._tuning) then
    self._way, current.tuning = old, self._tuning
  end
  local way = way_of(self)
  if old ~= way then
    local flight = current.flight or (old and is_retuned and old.record and old:record()) or nil
    local x, y = self._entity.body:position()
    if old and not is_retuned and not current.goal.entity then
      -- Something has put the body elsewhere. If that is the same place time and again, it is being sent back.
      local place = ("%.0f %.0f"):format(x / self._probe.meter, y / self._probe.meter)
      current.returns = current.returns or {}
      current.returns[place] = current.status ~= "arrive" and (current.returns[place] or 0) + 1 or 0
      if current.returns[place] > MOST_RETURNS then
        return "stuck"
      end
    end
    current.retry_in, current.flight = (current.retry_in or 0) - dt, nil
    if current.retry_in > 0 or not way:aim(current.goal, current.status == "arrive", flight) then
      current.retry_in = current.retry_in > 0 and current.retry_in or RETRY_TIME
      let_go(current.input)
      return "stuck"
    end
    current.aimed, current.tuning, current.retry_in = way, self._tuning, nil
  end
  return way:step(current.input)
end

---Presses the inputs for this step.
---@param self tileweld.Controller
---@param dt number
---@return "arrive"|"stuck"|nil event One that has not been sent yet.
function trip.step(self, dt)
  local current = self._trip --[[@as tileweld.Trip]]
  local body = self._entity.body
  if self.input ~= current.input then
    trip.stop(self)
    return nil
  elseif not self.enabled or body:type() ~= "dynamic" or not body:enabled() then
    self._way = false
    return nil
  end
  local target, before = current.goal.entity, current.status
  local has_gone = target and target.removed
  local status = has_gone and "stuck" or press(self, current, dt)
  current.status = status or false
  if has_gone or (status == "stuck" and not target) then
    trip.stop(self)
  end
  return status ~= before and status or nil
end

---@param self tileweld.Controller
---@return table?
function trip.record(self)
  local current = self._trip
  if current and current.input == self.input then
    local goal, way = current.goal, current.aimed == self._way and current.aimed
    local flight = current.flight or way and way.record and way:record() or nil
    return { x = goal.x, y = goal.y, entity = goal.entity, status = current.status, flight = flight }
  end
  return nil
end

---@param flight any
---@return table flight
local function check_flight(flight)
  for _, name in ipairs({ "x", "hold", "left", "to_x", "to_y" }) do
    check.number(check.type(flight, "a trip's flight", "table")[name], "a flight's " .. name, -1e12, 1e12)
  end
  return flight
end

---@param self tileweld.Controller It has its input back.
---@param record any
function trip.restore(self, record)
  self._trip = false
  if record ~= nil then
    local status = check.type(record, "a trip", "table").status
    -- A save has no entity that has been removed, and the trip ends at its next step as it would have.
    local goal = (record.x or record.entity) and check_goal(self, record.entity or record.x, record.y)
    self._trip = {
      goal = goal or { entity = { removed = true } },
      input = check.type(self.input, "a trip's input", "table"),
      status = status and check.choice(status, "a trip's status", { "arrive", "stuck" }) or false,
      flight = record.flight and check_flight(record.flight),
    }
  end
end

return trip
