-- What holds a top-down body up though a navigator does not see it: a body that can move but will not be pushed, or a
-- conveyor that is too fast.
local obstacles = {}

local REACH = 0.15 -- Metres.

---@param controller tileweld.Controller
---@param hit tileweld.Hit
---@return tileweld.Body|integer|nil obstacle
local function obstacle_of(controller, hit)
  if hit.sensor then
    local speed = hit.shape and hit.shape:surface_speed() or hit.surface_speed or 0
    return speed ~= 0 and math.abs(speed) >= controller._tuning.run_speed and (hit.tile or hit.shape and hit.body)
      or nil
  end
  return hit.body:type() ~= "static" and hit.body or nil
end

---Adds what is right beside the body. Others that walk are left out, or each of a crowd would need a chart of its own.
---@param controller tileweld.Controller
---@param known any[] Bodies and tiles.
---@param goal? tileweld.Entity
---@return any[]? longer A new list, or nil if there is nothing to add.
function obstacles.add(controller, known, goal)
  local probe, list, seen, x, y = controller._probe, {}, {}, controller._entity.body:position()
  for index, obstacle in ipairs(known) do
    list[index], seen[obstacle] = obstacle, true
  end
  for _, hit in ipairs(probe:touched(x, y, 0, 0, REACH * probe.meter)) do
    local obstacle, entity = obstacle_of(controller, hit), controller._level._roster.by_body[hit.body]
    if obstacle and not seen[obstacle] and not (entity and (entity == goal or entity.controller)) then
      list[#list + 1], seen[obstacle] = obstacle, true
    end
  end
  return #list > #known and list or nil
end

return obstacles
