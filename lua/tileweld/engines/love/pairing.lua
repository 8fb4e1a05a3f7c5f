-- Which of a tile body's fixtures meet what, as a love.physics contact filter.
local core = require("tileweld.core")

---@class tileweld.love.Pairing
---@field world table
---@field surface_of table<table, tileweld.love.Surface>
---@field ours function
---@field game? function The filter that the World had before, which still runs.
---@field calls integer Since the last `install`.
---@field inside boolean Whether the game's filter is running.
---@field overrun boolean Whether some pairs have not been filtered, and must be asked about in pre-solve.
---@field on_overrun? function
local Pairing = {}
Pairing.__index = Pairing

-- LÖVE leaves each answer on the Lua stack until World:update returns, and the stack holds 65,500 values.
local MOST_CALLS = 30000

---@param surface? tileweld.love.Surface Of `fixture`.
---@param fixture table
---@param other_surface? tileweld.love.Surface
---@param other table
---@return boolean
local function stands_aside(surface, fixture, other_surface, other)
  if not (surface and surface.moves == "dynamic") then
    return false
  end
  local chain, one_way = fixture:getType() == "chain", surface.material.role == "one_way"
  return core.stands_aside(chain, one_way, other_surface ~= nil, other:getBody():getType() == "dynamic")
end

---@param a table
---@param b table
---@return boolean
function Pairing:may_meet(a, b)
  local first, second = self.surface_of[a], self.surface_of[b]
  return not (stands_aside(first, a, second, b) or stands_aside(second, b, first, a))
end

---@param a table
---@param b table
---@return boolean slipped Whether the filter would have kept a contact of these two from being made.
function Pairing:slipped(a, b)
  return self.overrun and not self:may_meet(a, b)
end

function Pairing:filter(a, b)
  if self.inside then -- the game's filter has called what getContactFilter gave it
    return true
  end
  self.calls = self.calls + 1
  if self.calls == MOST_CALLS then
    self:remove()
    self.overrun = true
    if self.on_overrun then
      self.on_overrun()
    end
  end
  local meets = self:may_meet(a, b)
  if not (meets and self.game) then
    return meets
  end
  self.inside = true
  local ok, result = pcall(self.game, a, b)
  self.inside = false
  return not ok and error(result, 0) or result
end

---@param world table
---@param surface_of table
---@return tileweld.love.Pairing
function Pairing.new(world, surface_of)
  local pairing = { world = world, surface_of = surface_of, calls = 0, inside = false, overrun = false }
  -- LÖVE keeps the function in the registry, from where a strong reference would keep the world alive for good.
  local weak = setmetatable({ setmetatable(pairing, Pairing) }, { __mode = "v" })
  function pairing.ours(a, b)
    return weak[1]:filter(a, b)
  end
  return pairing
end

---Call it before each step, while there is a dynamic tile body.
function Pairing:install()
  local current = self.world:getContactFilter()
  self.calls = 0
  if current ~= self.ours then
    self.game = current
    self.world:setContactFilter(self.ours)
  end
end

function Pairing:remove()
  if self.world:getContactFilter() == self.ours then
    self.world:setContactFilter(self.game)
  end
end

return Pairing
