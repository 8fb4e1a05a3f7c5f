-- What a controller stands on: `controller.ground`, and the news for "stand".
local each = require("tileweld.base.each")

local footing = {}

---@param support any An entity, a place or a body.
---@param hit tileweld.Hit
---@return boolean
local function is_at(support, hit)
  if not hit.terrain then
    return support == hit.body or support.body == hit.body
  end
  return support.terrain == hit.terrain
    and support.col == hit.col
    and support.row == hit.row
    and support.layer == hit.layer
    and support.tile == hit.tile
    and support.object == hit.object
end

---@param controller tileweld.Controller
---@param hit tileweld.Hit
---@return any support The entity, or else the place on terrain, or else the body.
local function support_at(controller, hit)
  if controller.ground and is_at(controller.ground, hit) then
    return controller.ground
  elseif not hit.terrain then
    return controller._level._roster.by_body[hit.body] or hit.body
  end
  return {
    terrain = hit.terrain,
    other = hit.body,
    layer = hit.layer,
    col = hit.col,
    row = hit.row,
    tile = hit.tile,
    flip = hit.flip,
    object = hit.object,
    class = hit.class,
    properties = hit.properties,
    friction = hit.friction,
    one_way = hit.one_way,
  }
end

---Sets `controller.ground`, which stays the same table while the entity stays on one cell.
---@param controller tileweld.Controller
---@param ground? tileweld.Ground
function footing.set(controller, ground)
  controller.ground = ground and support_at(controller, ground.hit)
end

---@param supports any[]
---@param hit tileweld.Hit
---@return any?
local function find(supports, hit)
  for _, support in ipairs(supports) do
    if is_at(support, hit) then
      return support
    end
  end
  return nil
end

---Looks under the whole width of the feet, once for every cell.
---@param controller tileweld.Controller
---@param ground? tileweld.Ground What holds the entity up.
---@return any[] supports Those that were not under it in the step before, from left to right.
function footing.take_new(controller, ground)
  local senses, before, now, new = controller._senses, controller._supports, {}, {}
  local function add(hit)
    if not find(now, hit) then
      local known = find(before, hit)
      now[#now + 1] = known or support_at(controller, hit)
      new[#new + 1] = not known and now[#now] or nil
    end
  end
  if ground then
    local gap, held_by = ground.gap, {}
    for name, value in each(ground.hit) do
      held_by[name] = value -- The rays below may use its hit again.
    end
    local half = math.max(senses.half_width - math.max(senses.radius, senses.inset), 0)
    local spaces = math.ceil(2 * half / controller._cell_width)
    for index = 0, half > 0 and spaces or -1 do
      local x = controller._x + half * (2 * index / spaces - 1)
      local under = senses:below(x, controller._y, gap - senses.skin, gap + senses.skin)
      if under then
        add(under.hit)
      end
    end
    add(held_by)
  end
  controller._supports = now
  return new
end

return footing
