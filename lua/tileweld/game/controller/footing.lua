-- What a controller stands on: `controller.ground`, and the news for "stand".
local footing = {}

local NONE = {}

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
function footing.support_at(controller, hit)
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
---@param ground? tileweld.Sensed What holds the entity up.
---@return any[] supports Those that were not under it in the step before, from left to right.
local function take_new(controller, ground)
  local probe, state, before, now, new = controller._probe, controller._state, controller._supports, {}, {}
  local function add(hit)
    if hit and not find(now, hit) then
      local known = find(before, hit)
      now[#now + 1] = known or footing.support_at(controller, hit)
      new[#new + 1] = not known and now[#now] or nil
    end
  end
  if ground then
    local half = math.max(probe.half_width - math.max(probe.radius, probe.inset), 0)
    local spaces = math.ceil(2 * half / controller._level.terrain:tile_size())
    if half > 0 then
      for index = 0, spaces do
        local x = state.x + half * (2 * index / spaces - 1)
        add(probe:below(x, state.y, ground.gap - probe.skin, ground.gap + probe.skin))
      end
    end
    add(ground)
  end
  controller._supports = now
  return new
end

---Sets `controller.ground`, which stays the same table while the entity stays on one cell.
---@param controller tileweld.Controller
---@param ground? tileweld.Sensed
---@return any[] supports What has come under the feet, with `stand`.
function footing.step(controller, ground)
  local probe = controller._probe
  local middle, steep = probe.senses.middle, probe.senses.ground
  if not ground then
    ground = controller.grounded and steep and steep.gap <= probe.skin and steep or nil
  elseif middle and middle.gap <= ground.gap + probe.skin and probe.radius == 0 then
    ground = middle
  end
  controller._shown.ground = ground and footing.support_at(controller, ground)
  return controller._tuning.stand and take_new(controller, ground) or NONE
end

return footing
