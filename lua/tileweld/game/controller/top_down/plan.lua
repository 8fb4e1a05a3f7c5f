-- A navigator's path, and how far along it a body has got.

---A rounded box, by its centre. A place is one without a size.
---@alias tileweld.Extent { x: number, y: number, half_width: number, half_height: number, radius: number }

---@class tileweld.TopDownPlan
---@field points number[]
---@field leg integer Where in `points` the line that is being walked begins.
---@field left number The length from there on.
---@field x number Where the goal was.
---@field y number
---@field version? table The chart's, when it was made.
---@field has_strayed? boolean
local plan = {}

local max, min, sqrt = math.max, math.min, math.sqrt

---The point of an extent's box, grown by `margin`, that is nearest to x, y.
---@param extent tileweld.Extent
---@param x number
---@param y number
---@param margin number
---@return number x
---@return number y
function plan.nearest(extent, x, y, margin)
  local wide, tall = extent.half_width + margin, extent.half_height + margin
  return max(extent.x - wide, min(x, extent.x + wide)), max(extent.y - tall, min(y, extent.y + tall))
end

---A path to a place, or to a side of a thing from which the disc can walk straight at it.
---@param chart tileweld.Chart
---@param x number
---@param y number
---@param to tileweld.Extent
---@return tileweld.TopDownPlan?
---@return string? why
function plan.new(chart, x, y, to)
  if chart:is_too_far(to.x - x, to.y - y) then
    return nil, "too far"
  end
  local radius, is_place = chart.radius, to.half_width + to.half_height == 0
  local wide, tall = to.half_width + radius, to.half_height + radius
  local ends = is_place and { { to.x, to.y } }
    or {
      { plan.nearest(to, x, y, radius) },
      { to.x, to.y },
      { to.x - wide, to.y },
      { to.x + wide, to.y },
      { to.x, to.y - tall },
      { to.x, to.y + tall },
    }
  for _, place in ipairs(ends) do
    local path, why = chart:navigator():path(x, y, place[1], place[2])
    if path then
      local end_x, end_y = path.points[#path.points - 1], path.points[#path.points]
      local near_x, near_y = plan.nearest(to, end_x, end_y, 0)
      if is_place or sqrt((near_x - end_x) ^ 2 + (near_y - end_y) ^ 2) <= 1.1 * radius then
        return { points = path.points, leg = 1, left = path.length, x = to.x, y = to.y }
      end
    elseif is_place then
      return nil, why
    end
  end
  return nil, "unreachable"
end

---Where to head: `ahead` beyond the point of the path that is nearest.
---@param self tileweld.TopDownPlan
---@param x number
---@param y number
---@param ahead number
---@return number dx
---@return number dy
---@return number distance What is left to go.
function plan.pursue(self, x, y, ahead)
  local points, distance, along = self.points, nil, 0
  for leg = self.leg, #points - 3, 2 do
    local from_x, from_y = points[leg] - x, points[leg + 1] - y
    local dx, dy = points[leg + 2] - points[leg], points[leg + 3] - points[leg + 1]
    local length = max(sqrt(dx * dx + dy * dy), 1e-9)
    dx, dy = dx / length, dy / length
    local done = max(0, min(-from_x * dx - from_y * dy, length))
    if not distance and length - done < ahead / 2 and leg < #points - 3 then
      self.leg, self.left, along = leg + 2, self.left - length, length
    elseif not distance then
      local off = sqrt((from_x + dx * done) ^ 2 + (from_y + dy * done) ^ 2)
      distance, along, self.has_strayed = self.left - done + off, done + ahead, off > 2 * ahead
    end
    if along < length then
      return from_x + dx * along, from_y + dy * along, distance --[[@as number]]
    end
    along = along - length
  end
  local dx, dy = points[#points - 1] - x, points[#points] - y
  return dx, dy, sqrt(dx * dx + dy * dy)
end

return plan
