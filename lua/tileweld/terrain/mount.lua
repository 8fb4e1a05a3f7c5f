-- Where a terrain's cells lie in the world, and the link that takes them to an engine. The native terrain knows nothing
-- of motion. On a tile body it lies in the frame of the engine's body, which alone holds the pose.
local Streaming = require("tileweld.terrain.streaming")
local core = require("tileweld.core")
local limits = require("tileweld.base.limits")
local rotation = require("tileweld.base.rotation")

---How every point of a body moves.
---@class tileweld.Flow
---@field x number A point in the world.
---@field y number
---@field vx number Its velocity.
---@field vy number
---@field spin number

---@class tileweld.Mount
---@field link tileweld.BodyLink Unless it moves, any tileweld.Link.
---@field cells tileweld.Cells
---@field moves boolean
---@field streaming? tileweld.Streaming Once a static terrain has been streamed.
---@field box? number[] Around a tile body's shapes, as the native terrain had them when it was last weighed.
---@field is_solid? boolean Whether any of those collides.
---@field was_solid? boolean Whether any ever has.
---@field package early? { revision: number, before: tileweld.Flow, after: tileweld.Flow } See `weigh_early`.
local Mount = {}
Mount.__index = Mount

---@param link tileweld.Link
---@param settings tileweld.Settings
---@return tileweld.Mount
function Mount.new(link, settings)
  return setmetatable({ link = link, moves = settings.type ~= "static" }, Mount)
end

---@param cells tileweld.Cells For a tile body, they have been set moving.
---@param like? tileweld.Mount A tile body's, whose damping, gravity and the like it takes.
function Mount:load(cells, like)
  self.cells, self.link.cells = cells, cells
  cells.materials:report_to(self.link)
  if self.moves then
    self.link:attach(cells.origin[1], cells.origin[2], like and like.link)
  elseif cells.settings.stream then
    self:stream(cells.settings.stream)
  end
end

---@param boxes? number[][]
function Mount:stream(boxes)
  self.streaming = self.streaming or Streaming.new(self.link --[[@as tileweld.SleepLink]], self.cells.native)
  self.streaming:set_boxes(boxes)
end

-- Between the world and the native terrain.

---@return number? x Where the native terrain's origin lies in the world. Nil if it is static: the two are one then.
---@return number y
---@return number cos
---@return number sin
function Mount:pose()
  if not self.moves then
    return nil, 0, 1, 0
  end
  local x, y, angle = self.link:pose()
  return x, y, math.cos(angle), math.sin(angle)
end

---@return number
function Mount:angle()
  return self.moves and select(3, self.link:pose()) or 0
end

---@param x number
---@param y number
---@return number x
---@return number y
function Mount:to_world(x, y)
  if not self.moves then
    return x, y
  end
  local at_x, at_y, angle = self.link:pose()
  return rotation.to_world(at_x, at_y, angle, x, y)
end

---@param x number
---@param y number
---@return number x
---@return number y
function Mount:to_native(x, y)
  if not self.moves then
    return x, y
  end
  local at_x, at_y, angle = self.link:pose()
  return rotation.to_local(at_x, at_y, angle, x, y)
end

---@param x number In map space, in the game's units.
---@param y number
---@return number x In the world.
---@return number y
function Mount:from_map(x, y)
  local origin = self.cells.origin
  return self:to_world(origin[1] + x, origin[2] + (self.cells.settings.y_up and -y or y))
end

---@return number x Of the top left corner of cell (0, 0), in the world.
---@return number y
---@return number angle
function Mount:frame()
  local x, y = self:from_map(0, 0)
  return x, y, self:angle()
end

---The upright box around a box, once that has gone through `to_world` or `to_native`.
---@param self tileweld.Mount
---@param convert function
---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@return number x1, number y1, number x2, number y2
local function convert_box(self, convert, x1, y1, x2, y2)
  local moves, _, cos, sin = self:pose()
  if not moves then
    return x1, y1, x2, y2
  end
  local x, y = convert(self, (x1 + x2) / 2, (y1 + y2) / 2)
  local wide, tall = math.abs(x2 - x1) / 2, math.abs(y2 - y1) / 2
  wide, tall = math.abs(cos) * wide + math.abs(sin) * tall, math.abs(sin) * wide + math.abs(cos) * tall
  return x - wide, y - tall, x + wide, y + tall
end

---@param ... number x1, y1, x2, y2 in the world.
---@return number x1, number y1, number x2, number y2
function Mount:box_to_native(...)
  return convert_box(self, self.to_native, ...)
end

---@return number x1, number y1, number x2, number y2 Around a tile body's shapes, in the world.
function Mount:bounds()
  local box = self.box or { 0, 0, 0, 0 }
  return convert_box(self, self.to_world, box[1], box[2], box[3], box[4])
end

-- A tile body's motion.

---@param x number Where the top left corner of cell (0, 0) goes.
---@param y number
---@param angle number
function Mount:place(x, y, angle)
  local origin = self.cells.origin
  x, y = rotation.to_world(x, y, angle, -origin[1], -origin[2])
  self.link:set_pose(x, y, angle)
end

---@return tileweld.Flow
function Mount:flow()
  if not self.moves then
    return { x = 0, y = 0, vx = 0, vy = 0, spin = 0 }
  end
  local vx, vy, spin, x, y = self.link:velocity()
  x, y = self:to_world(x, y)
  return { x = x, y = y, vx = vx, vy = vy, spin = spin }
end

---@param value number
---@param most number
---@return number
local function within(value, most)
  return math.max(-most, math.min(value, most))
end

---Makes every point of the body move as the flow does there, wherever its centre of mass is.
---@param flow tileweld.Flow
function Mount:follow(flow)
  local _, _, _, centre_x, centre_y = self.link:velocity()
  local speed, x, y = limits.speed * self.link.meter, self:to_world(centre_x, centre_y)
  local vx, vy = flow.vx - flow.spin * (y - flow.y), flow.vy + flow.spin * (x - flow.x)
  self.link:set_velocity(within(vx, speed), within(vy, speed), within(flow.spin, limits.spin))
end

---@return number[] motion The frame, and then the flow's vx, vy, spin, x and y. Empty on static terrain.
function Mount:motion()
  if not self.moves then
    return {}
  end
  local flow, x, y, angle = self:flow(), self:frame()
  return { x, y, angle, flow.vx, flow.vy, flow.spin, flow.x, flow.y }
end

---@param motion number[] Any finite numbers, as they come out of a save.
function Mount:restore_pose(motion)
  local x, y, angle = motion[1], motion[2], math.abs(motion[3]) < 1e6 and motion[3] or 0
  if not pcall(self.place, self, x, y, angle) then -- it had fallen out of the world, so it goes to the rim
    local most = (limits.extent - 2 * limits.moving_reach) * self.link.meter
    self.link:set_pose(within(x, most), within(y, most), angle)
  end
end

---@param motion number[] Without the flow's point, that is the centre of mass.
function Mount:restore_flow(motion)
  local now = self:flow()
  self:follow({ vx = motion[4], vy = motion[5], spin = motion[6], x = motion[7] or now.x, y = motion[8] or now.y })
end

-- Keeping the engine up to date.

---@param self tileweld.Mount
---@return tileweld.Flow flow As it would be without `weigh_early`, unless the game has moved the body since.
local function undisturbed_flow(self)
  local flow, early = self:flow(), self.early
  if not early then
    return flow
  end
  local after = early.after
  local is_same = after.x == flow.x and after.y == flow.y and after.vx == flow.vx and after.vy == flow.vy
  return is_same and after.spin == flow.spin and early.before or flow
end

---Gives the body the mass of its cells, which go on moving as the flow says.
---@param flow tileweld.Flow
function Mount:weigh(flow)
  local weight = self.cells:weigh(self.link.meter --[[@as number]])
  self.box, self.is_solid = weight.box, weight.rim[3] ~= nil
  self.link:weigh(weight)
  self:follow(flow)
end

---A Body of the game's own World cannot ask what its cells weigh, so it is told before the update. That update then
---starts from the same motion as it would have, so asking for the Body does not change the run.
function Mount:weigh_early()
  local native, link = self.cells.native, self.link
  if self.moves and not link.hit_body and native:pending() and not link:is_busy() then
    local revision = core.revision(native)
    if not self.early or self.early.revision ~= revision then
      local before = undisturbed_flow(self)
      self:weigh(before)
      self.early = { revision = revision, before = before, after = self:flow() }
    end
  end
end

---Sends pending edits to the engine.
---@param terrain tileweld.Terrain Its own, which the game's code that an engine calls may destroy.
function Mount:apply(terrain)
  local link = self.link
  if self.streaming then
    return self.streaming:apply()
  elseif not self.moves then
    return link:apply()
  end
  local flow = undisturbed_flow(self)
  self.cells.native:set_frame(link:pose())
  local ok, message = pcall(link.apply, link)
  if terrain._alive and not link:is_busy() then -- also after a failure, which may have been halfway
    self:weigh(flow)
    self.early, self.was_solid = nil, self.was_solid or self.is_solid
  end
  if not ok then
    error(message, 0)
  end
end

return Mount
