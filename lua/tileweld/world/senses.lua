-- A shape's senses: what is under its feet, at its sides and over its head, from one call into the core.
local check = require("tileweld.base.check")
local core = require("tileweld.core")
local handles = require("tileweld.world.handles")
local measure = require("tileweld.world.measure")
local queries = require("tileweld.world.queries")
local shapes = require("tileweld.world.shape")
local space = require("tileweld.world.space")

---A hit that has a gap in place of a point. Its table is used again by the next update.
---@class tileweld.Sensed: tileweld.Hit
---@field gap number

---@class tileweld.Senses
---@field down integer 1 if the feet point along y, or else -1.
---@field max_slope number
---@field dropping boolean Whether one-way platforms are ignored.
---@field ground? tileweld.Sensed
---@field middle? tileweld.Sensed
---@field ahead? tileweld.Sensed Only its gap and its normal.
---@field left? tileweld.Sensed
---@field right? tileweld.Sensed
---@field head? tileweld.Sensed
---@field package _world tileweld.World
---@field package _shape tileweld.Shape
---@field package _native tileweld.NativeSenses
---@field package _hits tileweld.Sensed[]
local Senses = {}
local check_senses = handles.class(Senses, "Senses")

local NAMES = { "ground", "middle", "ahead", "left", "right", "head" }

---@class tileweld.Shape
local Shape = shapes.Shape

---They keep the shape's size and filter if it is destroyed.
---@return tileweld.Senses
function Shape:senses()
  if Shape.is_destroyed(self) then
    check.fail("the shape has been destroyed")
  end
  local world, hits = self._world, {}
  local meter, x1, y1, x2, y2 = world._meter, measure.bounds({ self }, 0, 0, 0)
  local native = core.senses(self._body._id, x1 * meter, y1 * meter, x2 * meter, y2 * meter, self._form.radius * meter)
  for index = 1, #NAMES do
    hits[index] = { normal = {} }
  end
  local senses = { down = 1, max_slope = math.rad(50), dropping = false }
  senses._world, senses._shape, senses._native, senses._hits = world, self, native, hits
  return setmetatable(senses, Senses)
end

---Takes in one change, as the native senses give it.
---@type fun(self: tileweld.Senses, more: boolean, index: integer, ...: any): boolean
local take = function(self, more, index, gap, nx, ny, id, ...)
  local hit = gap and self._hits[index] --[[@as tileweld.Sensed?]]
  if id then
    hit = queries.hit(self._world, hit, id, nil, nil, nil, nx, ny, ...) --[[@as tileweld.Sensed?]]
  end
  if hit then
    local normal = hit.normal
    hit.gap, normal[1], normal[2] = gap, nx, ny
  end
  self[NAMES[index]] = hit
  return more
end

---@param across number How far to look beyond the sides.
---@param upright number How far to look beyond the feet and the head.
---@param dx? number How far along `ahead` is.
---@return number? x The middle of the shape, or nil unless its body is dynamic and enabled.
---@return number? y
---@return boolean? changed Whether any sense differs from the last update.
function Senses:update(across, upright, dx)
  check_senses(self)
  local world, shape, native = self._world, self._shape, self._native
  local body, form = shape._body, shape._form
  handles.driver(body, "body")
  if body._type ~= "dynamic" then
    return nil
  end
  local current = world._current or space.of(world)
  local x, y, changed =
    native:update(current, form.mask, form.category, self.down, across, upright, dx or 0, self.max_slope, self.dropping)
  local more = changed
  while more do
    more = take(self, native:take())
  end
  return x, y, changed
end
