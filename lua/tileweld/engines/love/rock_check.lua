-- Finds out whether any body is inside rock. LÖVE 11's chains collide on both sides, and it takes the reporter's
-- callbacks to let such a body fall out; while there is none, a step can do without them.
local each = require("tileweld.base.each")
local geometry = require("tileweld.engines.love.geometry")
local versions = require("tileweld.engines.love.versions")

local ROUND = 64 -- steps in which every body is looked at once, since one can also be crushed into rock

---@class tileweld.love.RockCheck
---@field suspects table<tileweld.love.Body, true> To look at before the next step. One that is buried stays here.
---@field all tileweld.love.Body[] The bodies, and destroyed ones until their turn comes.
---@field turn integer Where in `all` the round has got to.
---@field everyone boolean Whether the terrain has changed.
local RockCheck = {}
RockCheck.__index = RockCheck

---@return tileweld.love.RockCheck
function RockCheck.new()
  return setmetatable({ suspects = {}, all = {}, turn = 0, everyone = false }, RockCheck)
end

---@param record tileweld.love.Body
function RockCheck:add(record)
  self.all[#self.all + 1] = record
end

---@param record tileweld.love.Body One that has been put somewhere, or given a shape.
function RockCheck:suspect(record)
  self.suspects[record] = true
end

---@param record tileweld.love.Body
---@param natives table<integer, any>
---@param meter number The terrains' units per metre.
---@return boolean
local function is_buried(record, natives, meter)
  for _, shape in each(record.shapes) do
    local x1, y1, x2, y2 = geometry.box(record.body, shape.def.points, 0, love.physics.getMeter())
    for _, native in each(natives) do
      if native:contains((x1 + x2) / 2 * meter, (y1 + y2) / 2 * meter) then
        return true
      end
    end
  end
  return false
end

---@private
---@param record tileweld.love.Body
---@param natives? table<integer, any> Nil if the answer does not matter.
---@param meter number
function RockCheck:look_at(record, natives, meter)
  local buried = natives and record.type == "dynamic" and is_buried(record, natives, meter)
  if buried and not self.suspects[record] then
    record.body:setAwake(true) -- it may have come to rest on the inside of the rock
  end
  if buried or self.suspects[record] then
    self.suspects[record] = buried or nil
  end
end

---Call it once before each step.
---@param natives table<integer, any>
---@param meter number
---@param moot boolean Whether the back faces are being ruled on anyway.
---@return boolean
function RockCheck:any(natives, meter, moot)
  local all, rock = self.all, versions.TWO_SIDED_CHAINS and not moot and natives or nil
  for record in each(self.suspects) do
    self:look_at(record, rock, meter)
  end
  for _ = 1, rock and self.everyone and #all or math.ceil(#all / ROUND) do
    self.turn = self.turn > 1 and self.turn - 1 or #all
    self:look_at(all[self.turn], rock, meter)
    if not all[self.turn].type then
      all[self.turn] = all[#all]
      all[#all] = nil
    end
  end
  self.everyone = false
  return next(self.suspects) ~= nil
end

return RockCheck
