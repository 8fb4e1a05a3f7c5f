-- The way of a top-down controller; trip.lua says what a way does. It walks a path to a place or to something that
-- stands still, and shares fields with the other followers of something that moves.
local Caution = require("tileweld.game.controller.top_down.caution")
local Chart = require("tileweld.game.controller.top_down.chart")
local obstacles = require("tileweld.game.controller.top_down.obstacles")
local plans = require("tileweld.game.controller.top_down.plan")

---@class tileweld.TopDownWay: tileweld.Way
---@field package controller tileweld.Controller
---@field package avoid any[]
---@field package chart tileweld.Chart
---@field package obstacles any[] What the chart goes round because the body could not get past it.
---@field package detours integer How many it has taken since it last arrived.
---@field package looked_at number When it last looked for one.
---@field package caution? tileweld.Caution
---@field package goal tileweld.Destination
---@field package extent tileweld.Extent The goal's, in this step.
---@field package plan tileweld.TopDownPlan|false|nil False while there is no way, and nil if it follows fields.
---@field package planned_at number
---@field package lead? table The field that it last followed.
---@field package arrived boolean
---@field package nearest number The least distance that has been left to go.
---@field package stalled number Seconds since that fell.
local Way = {}
Way.__index = Way

local abs, max, min, sqrt = math.abs, math.max, math.min, math.sqrt

-- In metres and seconds.
local TOUCHING, MARGIN = 0.02, 0.025 -- What the engines keep between two shapes, and a little more.
local NEAR, AWAY = 0.04, 0.1 -- It arrives within the first, and sets off again beyond the second.
local LOOK_AHEAD = 0.25
local PLAN_TIME = 0.25 -- The least between two plans.
local PATIENCE, DETOUR_TIME = 2, 0.5 -- With no progress, until it is stuck and until it looks for a way round.

local BRAKING = 0.8 -- The part of its acceleration that it counts on.
local MOST_DETOURS = 32
local NONE = {}
local SURVEY_CELLS = 256
local SIDES = { { -1, 0 }, { 1, 0 }, { 0, -1 }, { 0, 1 } }

---@param controller tileweld.Controller
---@param avoid any[]
---@return tileweld.TopDownWay
function Way.new(controller, avoid)
  return setmetatable({ controller = controller, avoid = avoid }, Way)
end

---A box plans as the disc that is as wide as its longer side, and slides round the corners that it then catches.
---@param around? any[] Obstacles.
---@return tileweld.Chart
function Way:find_chart(around)
  local probe = self.controller._probe
  local category, mask = probe:filter()
  local radius = max(probe.half_width, probe.half_height) + MARGIN * probe.meter
  return Chart.of(self.controller._level, radius, category, mask, self.avoid, around or NONE)
end

---@param goal tileweld.Destination
---@return tileweld.Extent
local function extent_of(goal)
  local entity, x, y = goal.entity, goal.x, goal.y
  local half_width, half_height = ((entity or goal).width or 0) / 2, ((entity or goal).height or 0) / 2
  if entity then
    x, y = entity.body:position()
  end
  local radius = entity and entity._form ~= "box" and min(half_width, half_height) or 0
  return { x = x, y = y, half_width = half_width, half_height = half_height, radius = radius }
end

---Sets off for a goal, if there is a way to it round some obstacles.
---@param goal tileweld.Destination
---@param around any[]
---@return true?
---@return string? why
function Way:set_off(goal, around)
  local chart, extent, x, y = self:find_chart(around), extent_of(goal), self.controller._entity.body:position()
  local moves, plan, why = goal.entity and goal.entity.body:type() ~= "static", nil, nil
  if
    chart:is_too_far(extent.x - x, extent.y - y)
    or not (moves and chart:navigator():reachable(x, y, extent.x, extent.y))
  then
    plan, why = plans.new(chart, x, y, extent)
  end
  if why then
    return nil, why
  end
  self.goal, self.extent, self.plan, self.planned_at = goal, extent, plan, self.controller._level.time
  self.chart, self.obstacles, self.nearest, self.stalled = chart, around, math.huge, 0
  return true
end

---@param goal tileweld.Destination
---@param arrived? boolean
---@return true?
---@return string? why
function Way:aim(goal, arrived)
  local accepted, why = self:set_off(goal, NONE)
  if accepted then
    self.caution = self.avoid[1] and Caution.new(self.controller, self.chart)
    self.arrived, self.detours, self.looked_at = arrived or false, 0, -math.huge
  end
  return accepted, why
end

---Goes round what holds the body up. With no way round, it pushes on.
function Way:look_for_detour()
  local time = self.controller._level.time
  if self.stalled > DETOUR_TIME and self.detours < MOST_DETOURS and time - self.looked_at >= PLAN_TIME then
    local around = obstacles.add(self.controller, self.obstacles, self.goal.entity)
    self.looked_at = time
    if around and self:set_off(self.goal, around) then
      self.detours = self.detours + 1
    end
  end
end

---Goes back to the chart that all share.
function Way:forget_obstacles()
  if self.obstacles[1] then
    self.chart, self.obstacles, self.planned_at = self:find_chart(), NONE, -math.huge
  end
end

---Follows the fields, or else the plan, which is made again if the level or the goal changes or the body strays.
---@param x number
---@param y number
---@return number? dx Nil if there is no way.
---@return number? dy
---@return number? distance
function Way:heading(x, y)
  local chart, plan, to, time = self.chart, self.plan, self.extent, self.controller._level.time
  if plan == nil then
    local distance, lead = chart:lead(self.goal.entity, to.x, to.y, x, y)
    if not lead then
      return nil
    end
    self.lead, self.nearest = lead, lead == self.lead and self.nearest or math.huge
    local dx, dy = lead.field:direction(x, y)
    return dx, dy, distance
  end
  local ahead = max(chart.radius, LOOK_AHEAD * self.controller._probe.meter)
  local is_stale = not plan or plan.version ~= chart:version() or plan.has_strayed or plan.x ~= to.x or plan.y ~= to.y
  if is_stale and time - self.planned_at >= PLAN_TIME then
    local left = plan and select(3, plans.pursue(plan, x, y, ahead)) or 0
    plan = plans.new(chart, x, y, to) or false
    self.plan, self.planned_at = plan, time
    if plan then -- A longer way is no failure to get on.
      plan.version, self.nearest = chart:version(), plan.left > left + 2 * ahead and math.huge or self.nearest
    end
  end
  if plan then
    return plans.pursue(plan, x, y, ahead)
  end
  return nil
end

---Presses what gives a velocity in the world, as nearly as a conveyor allows.
---@param input tileweld.Input
---@param vx number
---@param vy number
function Way:press(input, vx, vy)
  local state, speed = self.controller._state, self.controller._tuning.run_speed
  local x, y, wanted = vx - state.carry_x, vy - state.carry_y, vx * vx + vy * vy
  if x * x + y * y > speed * speed and wanted > 0 then -- Going slower keeps the direction.
    local with = (vx * state.carry_x + vy * state.carry_y) / wanted
    local room = with * with - (state.carry_x ^ 2 + state.carry_y ^ 2 - speed * speed) / wanted
    local share = max(with + sqrt(max(room, 0)), 0)
    x, y = vx * share - state.carry_x, vy * share - state.carry_y
  end
  local scale = max(sqrt(x * x + y * y), speed, 1e-9)
  x, y = max(-1, min(x / scale, 1)), max(-1, min(y / scale, 1)) * self.controller._probe.down
  input.left, input.right, input.up, input.down = x < 0 and -x, x > 0 and x, y < 0 and -y, y > 0 and y
end

---The room between the body and the thing that it is to touch.
---@param x number
---@param y number
---@return number? gap Nil if the goal is a place.
function Way:gap(x, y)
  local probe, to = self.controller._probe, self.extent
  local radius = to.radius + probe.radius
  local dx = max(abs(to.x - x) - probe.half_width - to.half_width + radius, 0)
  local dy = max(abs(to.y - y) - probe.half_height - to.half_height + radius, 0)
  return to.half_width + to.half_height > 0 and sqrt(dx * dx + dy * dy) - radius or nil
end

---Slows down for a place, and notes whether the body is at rest there.
---@param distance number
---@param vx number
---@param vy number
---@return number speed The most from which it can stop there.
function Way:brake(distance, vx, vy)
  local controller, half = self.controller, self.chart.radius / 2
  local near, dt = NEAR * controller._probe.meter, controller._level.game.step
  local rate = BRAKING * controller._tuning.acceleration * controller._state.grip
  self.arrived = (distance <= near and vx * vx + vy * vy <= 2 * rate * near)
    or (distance <= half and self.stalled > PLAN_TIME) -- A box may not fit where its disc does.
    or (self.arrived and distance <= max(AWAY * controller._probe.meter, half))
  return min(sqrt(2 * rate * distance + (rate * dt) ^ 2) - rate * dt, distance / dt / 2)
end

---@param input tileweld.Input
---@return "arrive"|"stuck"|nil
function Way:step(input)
  local controller, to = self.controller, self.extent
  local meter, speed, body = controller._probe.meter, controller._tuning.run_speed, controller._entity.body
  if self.goal.entity then
    to.x, to.y = self.goal.entity.body:position()
  end
  if self.arrived then
    self.detours = 0
    self:forget_obstacles()
  end
  self:look_for_detour()
  local x, y = body:position()
  local gap, dx, dy, distance = self:gap(x, y), self:heading(x, y)
  if gap and self.arrived and gap <= AWAY * meter then
    self:press(input, 0, 0)
    return "arrive"
  elseif gap and (gap <= TOUCHING * meter or (distance and distance <= self.chart.radius)) then
    dx, dy = plans.nearest(to, x, y, -to.radius)
    dx, dy, distance = dx - x, dy - y, gap
  elseif not (dx and dy and distance) then
    local said = not self.obstacles[1] and "stuck" or nil -- Pushing may still do.
    self.arrived = false
    self:forget_obstacles()
    self:press(input, 0, 0)
    return said
  end
  self.stalled = self.stalled + controller._level.game.step
  if self.arrived or distance < self.nearest - min(NEAR * meter, speed * PATIENCE / 8) then
    self.nearest, self.stalled = self.arrived and math.huge or distance, 0
  end
  speed = speed / min(1 + 4 * max(self.stalled - PLAN_TIME, 0), 4) -- It may be running to and fro past an opening.
  local vx, vy = body:velocity()
  if gap then
    self.arrived = gap <= TOUCHING * meter -- It pushes for one step more, so that the two touch.
  else
    speed = min(speed, self:brake(distance, vx, vy))
  end
  local scale = speed / max(sqrt(dx * dx + dy * dy), 1e-9)
  dx, dy = dx * scale, dy * scale
  if self.caution then
    dx, dy = self.caution:allow(x, y, vx, vy, dx, dy)
  end
  self:press(input, dx, dy)
  return self.arrived and "arrive" or self.stalled > PATIENCE and "stuck" or nil
end

---@param x number
---@param y number
---@return tileweld.PlannedRoute?
---@return string? why
function Way:route(x, y)
  local tuning, from_x, from_y = self.controller._tuning, self.controller._entity.body:position()
  local plan, why = plans.new(self:find_chart(), from_x, from_y, extent_of({ x = x, y = y }))
  if not plan then
    return nil, why
  end
  local fastest = min(tuning.run_speed, sqrt(plan.left * tuning.acceleration))
  local seconds = plan.left > 0 and plan.left / fastest + fastest / max(tuning.acceleration, 1e-9) or 0
  return { points = plan.points, seconds = seconds }
end

---@return table[] places
function Way:survey()
  local terrain, places, x, y = self.controller._level.terrain, {}, self.controller._entity.body:position()
  local width, height = terrain:tile_size()
  local field, x1, y1, x2, y2 =
    self:find_chart():navigator():field(x, y, { within = SURVEY_CELLS * width }), terrain:bounds()
  local function is_open(at_x, at_y)
    return field and field:distance(at_x, at_y) and not terrain:contains(at_x, at_y)
  end
  local col, row = math.floor((x - x1) / width), math.floor((y - y1) / height)
  for down = max(row - SURVEY_CELLS, 0) + 0.5, min(row + SURVEY_CELLS, (y2 - y1) / height) do
    for across = max(col - SURVEY_CELLS, 0) + 0.5, min(col + SURVEY_CELLS, (x2 - x1) / width) do
      local at_x, at_y, count = x1 + across * width, y1 + down * height, #places
      if is_open(at_x, at_y) then
        for _, side in ipairs(SIDES) do
          if not is_open(at_x + side[1] * width, at_y + side[2] * height) then
            places[#places + 1] = { x = at_x, y = at_y, dx = side[1], dy = side[2] }
          end
        end
        places[count + 1] = places[count + 1] or { x = at_x, y = at_y }
      end
    end
  end
  return places
end

return Way
