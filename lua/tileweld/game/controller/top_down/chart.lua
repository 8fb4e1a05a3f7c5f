-- What the top-down controllers of one size and filter share in a level: a navigator, and the fields that lead to each
-- entity that they follow. A target has several fields, each four times as wide as the last, and a wider one may lag
-- further behind. So a crowd nearby is led exactly, and a straggler far away costs little.
local each = require("tileweld.base.each")
local filters = require("tileweld.game.filters")

---@class tileweld.Chart
---@field radius number
---@field package _level tileweld.GameLevel
---@field package _options table For the navigator.
---@field package _avoid any[]
---@field package _obstacles any[] Bodies and tiles that have proved to be in the way.
---@field package _navigator? tileweld.Navigator
---@field package _newest? tileweld.Entity The level's, when the bodies to avoid were listed.
---@field package _cell number
---@field package _version? table
---@field package _time? number When that was last looked at.
---@field package _fields table<tileweld.Entity, table[]>
local Chart = {}
Chart.__index = Chart

local UNUSED_TIME = 10
local NARROWEST = 8 -- Cells.
local FURTHEST = 1024 -- Cells in a straight line. Across open ground, a navigator can search about twice as far.
local GROWTH, WIDTHS = 4, 8
local LAG = 1 / 16 -- The part of a field's width by which its target may have moved.
local LAG_TIME = 1 / 128 -- Seconds, for each cell of its width, for which a wider field may miss an edit.

---@param a any[]
---@param b any[]
---@return boolean
local function is_same_list(a, b)
  for index = 1, math.max(#a, #b) do
    if a[index] ~= b[index] then
      return false
    end
  end
  return true
end

---@param level tileweld.GameLevel
---@param radius number
---@param category integer
---@param mask integer
---@param avoid any[]
---@param obstacles any[]
---@return tileweld.Chart
function Chart.of(level, radius, category, mask, avoid, obstacles)
  local key, charts = ("%.9g %d %d"):format(radius, category, mask), level._charts or { kept = {} }
  level._charts, charts[key] = charts, charts[key] or setmetatable({}, { __mode = "k" })
  for chart in each(charts[key]) do
    if is_same_list(chart._avoid, avoid) and is_same_list(chart._obstacles, obstacles) then
      return chart
    end
  end
  local options = { radius = radius, category = category, mask = mask, costs = {}, avoid = {} }
  for _, filter in ipairs(avoid) do
    -- A navigator refuses a filter that can name no tile, such as the kind of an entity.
    options.costs[filter] = false
    if not pcall(level.terrain.navigator, level.terrain, options) then
      options.costs[filter] = nil
    end
  end
  for _, obstacle in ipairs(obstacles) do
    if type(obstacle) == "number" then
      options.costs[obstacle] = false
    end
  end
  local chart = setmetatable({ radius = radius, _level = level, _options = options, _fields = {} }, Chart)
  chart._avoid, chart._obstacles = avoid, obstacles
  chart._cell, charts[key][chart] = math.max(level.terrain:tile_size(), level.world:meter() / 2), true
  return chart
end

---Whether a hit is on something to avoid.
---@param hit tileweld.Hit|tileweld.Entity
---@return boolean
function Chart:avoids(hit)
  local value = hit.terrain and hit or self._level._roster.by_body[hit.body] or hit.body
  return filters.matches_any(self._level, self._avoid, value)
end

---The navigator, which is made again when there is a new entity to avoid.
---@return tileweld.Navigator
function Chart:navigator()
  local all, options = self._level._roster.all, self._options
  if not self._navigator or (self._avoid[1] and all[#all] ~= self._newest) then
    local bodies = {}
    for _, obstacle in ipairs(self._obstacles) do
      bodies[#bodies + 1] = type(obstacle) == "table" and obstacle or nil
    end
    for _, entity in ipairs(all) do
      bodies[#bodies + 1] = not entity.removed and self:avoids(entity) and entity.body or nil
    end
    self._navigator = is_same_list(bodies, options.avoid) and self._navigator or nil
    self._newest, options.avoid = all[#all], bodies
  end
  self._navigator = self._navigator or self._level.terrain:navigator(options)
  return self._navigator
end

---A value that changes when the ways through the level may have. It is read once a step.
---@return table
function Chart:version()
  if self._time ~= self._level.time then
    local navigator, version = self:navigator(), self._version
    local revision = navigator:revision()
    if not version or version.navigator ~= navigator or version.revision ~= revision then
      self._version = { navigator = navigator, revision = revision }
    end
    self._time = self._level.time
  end
  return self._version
end

---Fields steer their followers, so they are dropped by the level's clock, and never when the collector chooses.
---@param target tileweld.Entity
---@return table[] fields
function Chart:_fields_of(target)
  if not self._fields[target] then
    local kept = self._level._charts.kept
    for chart in each(kept) do
      if self._level.time - chart._time > UNUSED_TIME then
        chart._fields, kept[chart] = {}, nil
      end
    end
    kept[self] = true
    for other in each(self._fields) do
      if other.removed then
        self._fields[other] = nil
      end
    end
    self._fields[target] = {}
  end
  return self._fields[target]
end

---@param dx number From a body to its goal.
---@param dy number
---@return boolean
function Chart:is_too_far(dx, dy)
  return dx * dx + dy * dy > (FURTHEST * self._cell) ^ 2
end

---The way from x, y to an entity that is at to_x, to_y.
---@param target tileweld.Entity
---@param to_x number
---@param to_y number
---@param x number
---@param y number
---@return number? distance Nil if there is no way.
---@return table? lead Its `field` gives the direction.
function Chart:lead(target, to_x, to_y, x, y)
  local version, fields, time, cell = self:version(), self:_fields_of(target), self._level.time, self._cell
  if self:is_too_far(to_x - x, to_y - y) then
    return nil
  end
  local cells = NARROWEST
  for index = 1, WIDTHS do
    local lead, within = fields[index], cells * cell
    if (to_x - x) ^ 2 + (to_y - y) ^ 2 <= within * within then
      local is_fresh = lead
        and (to_x - lead.x) ^ 2 + (to_y - lead.y) ^ 2 <= (LAG * within) ^ 2
        and (lead.version == version or (index > 1 and time - lead.time < LAG_TIME * cells))
      local distance = is_fresh and lead.field and lead.field:distance(x, y) or nil ---@type number?
      local is_current = is_fresh and lead.time == time
      -- A wide field that ends close by has led to where the target was, and that is not where it is.
      if distance and (index == 1 or is_current or distance > within / GROWTH / 2) then
        return distance, lead
      elseif not self:navigator():reachable(x, y, to_x, to_y) then
        return nil
      elseif not is_fresh or distance then
        local field = self:navigator():field(to_x, to_y, { within = within })
        lead = { field = field, x = to_x, y = to_y, time = time, version = version }
        fields[index], distance = lead, field and field:distance(x, y)
        if distance then
          return distance, lead
        end
      end
    end
    cells = cells * GROWTH
  end
  return nil
end

return Chart
