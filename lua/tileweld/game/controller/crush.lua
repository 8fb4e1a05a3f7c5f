-- Keeps an entity out of solid things. An engine only pushes softly, and terrain is hollow, so a box that is squeezed
-- or buried would otherwise sink through the floor.
local clear = require("tileweld.game.controller.state").clear

local crush = {}

local DEPTH = 3 -- Skins. The engines mend shallower overlaps by themselves.
local STRIDE = 2 -- Skins between the places that are tried.
local BOUNCE = 5 -- Metres.
-- Up, the sides, down, and then the diagonals.
local DIRECTIONS = { { { 0, -1 }, { -1, 0 }, { 1, 0 }, { 0, 1 } }, { { -1, -1 }, { 1, -1 }, { -1, 1 }, { 1, 1 } } }

---What the entity would be more than `depth` inside at x, y, apart from light pieces of terrain.
---@param self tileweld.Controller
---@param x number
---@param y number
---@param depth number
---@return tileweld.Hit[]
local function crushers(self, x, y, depth)
  local found = self._probe:blockers(x, y, depth)
  for index = #found, 1, -1 do
    if self._probe:is_light(found[index]) then
      table.remove(found, index)
    end
  end
  return found
end

---The nearest free place. From a block that has appeared the entity may go a whole cell. While it touches something
---that moves it may only slip off an edge, since it would otherwise always escape.
---@param self tileweld.Controller
---@param x number
---@param y number
---@return number? x
---@return number? y
local function free_place(self, x, y)
  local probe, width, height = self._probe, self._level.terrain:tile_size()
  local across = math.max(width, probe.meter) + STRIDE * probe.skin
  local upright = math.max(height, probe.meter) + STRIDE * probe.skin
  for _, hit in ipairs(crushers(self, x, y, -probe.skin)) do
    local vx, vy = probe:velocity_of(hit, x, y)
    if vx ~= 0 or vy ~= 0 then
      across, upright = probe.half_width, probe.half_height
    end
  end
  local furthest = math.max(across, upright)
  local stride = math.max(STRIDE * probe.skin, furthest / 32)
  for _, directions in ipairs(DIRECTIONS) do
    for distance = stride, furthest, stride do
      for _, direction in ipairs(directions) do
        local dx, dy = direction[1] * distance, direction[2] * distance * probe.down
        if math.abs(dx) <= across and math.abs(dy) <= upright and not crushers(self, x + dx, y + dy, probe.skin)[1] then
          return x + dx, y + dy
        end
      end
    end
  end
  return nil
end

---The engine throws a slab out of the entity again. That frees it only if the slab does not come back down on it.
---@param self tileweld.Controller
---@return boolean
local function is_under_slab(self)
  local probe = self._probe
  local head = self._pull > 0 and probe:look(0, BOUNCE * probe.meter, 0) and probe.senses.head
  if not (head and head.terrain and head.body:mass() > 0) or probe:is_light(head) then
    return false
  end
  return head.gap <= probe.skin or head.body:is_awake()
end

---Moves the entity out of what it is in, or else holds it still, so that it does not fall through hollow rock.
---@param self tileweld.Controller
---@return boolean crushed
function crush.step(self)
  local body, was_crushed = self._entity.body, self._state.crushed
  local x, y = body:position()
  local depth = (was_crushed and 1 or DEPTH) * self._probe.skin
  local has_body = body:type() == "dynamic" and body:enabled()
  if not (has_body and (crushers(self, x, y, depth)[1] or (was_crushed and is_under_slab(self)))) then
    self._state.crushed = false
    return false
  elseif not was_crushed then
    local free_x, free_y = free_place(self, x, y)
    if free_x and free_y then
      body:set_position(free_x, free_y)
      return false
    end
  end
  clear(self)
  self._state.crushed, self._state.x, self._state.y = true, x, y
  crush.hold(self)
  if not was_crushed then
    self._level:emit("crush", self._entity)
  end
  return true
end

---Undoes what the engine has done to a crushed body.
---@param self tileweld.Controller
function crush.hold(self)
  if self.enabled then
    self._entity.body:set_position(self._state.x, self._state.y)
    self._entity.body:set_velocity(0, 0)
  end
end

return crush
