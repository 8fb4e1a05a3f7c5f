-- Keeps a world's space, the native copy of its shapes that answers queries, true to the world. A world has no space
-- until its first query, and moving bodies are brought up to date only by the first query after a step.
local core = require("tileweld.core")
local handles = require("tileweld.world.handles")
local read = require("tileweld.terrain.read")

local space = {}

---@param native tileweld.Space
---@param shape tileweld.Shape
local function copy_shape(native, shape)
  local form = shape._form
  -- stylua: ignore
  native:shape(
    shape._id, shape._body._id, form.points, form.radius, form.kind == "chain", form.sensor, form.category, form.mask,
    0, not form.one_way and 0 or form.y_up and 1 or -1
  )
end

---Where a tile body has kept, and for how long.
---@class tileweld.Rest
---@field x number
---@field y number
---@field angle number
---@field seconds number

local PLAY = 0.02 -- metres that any point of a resting tile body may stray
local SETTLING = 0.5 -- seconds

---A static body is still unless it is being tweened. A dynamic tile body is still once it sleeps or has kept its place
---for a while. Sleep alone would not do: whatever walks on a body keeps it awake.
---@param body tileweld.Body
---@param dt number Since it was last asked.
---@return boolean
local function is_still(body, dt)
  if not (body._link and body._type == "dynamic") then
    return body._record.type == "static" and not (body._glide and body._glide.unsettled > 0)
  end
  local driver, rest = body._world._driver, body._rest or { x = math.huge, y = 0, angle = 0, seconds = 0 }
  local is_awake = driver:is_awake(body._id)
  if is_awake or rest.seconds < SETTLING then
    local x, y, angle = driver:pose(body._id)
    local swing = 2 * math.abs(math.sin((angle - rest.angle) / 2)) * body._reach
    if math.abs(x - rest.x) + math.abs(y - rest.y) + swing > PLAY then
      rest.x, rest.y, rest.angle, rest.seconds = x, y, angle, 0
    end
    body._rest, rest.seconds = rest, is_awake and rest.seconds + dt or SETTLING
  end
  return rest.seconds >= SETTLING
end

---Call this after a body is made, put elsewhere, enabled or disabled, and after one of its shapes is added or changed.
---@param body tileweld.Body
---@param shape? tileweld.Shape
function space.follow(body, shape)
  local world = body._world
  if world._space then
    world._space:body(body._id, body._record.enabled, world._driver:pose(body._id))
    world._space:fix(body._id, is_still(body, 0))
    if shape then
      copy_shape(world._space, shape)
    end
  end
end

---@param world tileweld.World
---@param dt number
function space.after_step(world, dt)
  world._current = false
  if world._space then
    for _, link in ipairs(world._links) do
      local body = link._body
      if link._live and body._type == "dynamic" then
        local was_still = body._rest ~= nil and body._rest.seconds >= SETTLING
        if is_still(body, dt) ~= was_still then
          space.follow(body)
        end
      end
    end
  end
end

---@param handle tileweld.Shape|tileweld.Body A body takes its shapes and its terrain along.
function space.remove(handle)
  if handle._world._space then
    handle._world._space:remove(handle._id)
  end
end

---@param world tileweld.World
local function refresh(world)
  if not world._space then
    world._space = core.space(world._meter)
    for _, part in ipairs(handles.by_age(world._parts)) do
      if part._live and part._form then
        space.follow(part._body, part)
      end
    end
  end
  local complete = true
  for _, link in ipairs(world._links) do
    if link._live and not link._in_space and not link.terrain:is_destroyed() then -- as one is until it is built
      space.follow(link._body)
      world._space:terrain(link._id, link._body._id, read.native(link.terrain))
      link._in_space = true
    end
    complete = complete and (link._in_space or not link._live)
  end
  world._driver:place_moving(world._space, world._moving)
  world._current = complete and world._space or false
end

---The world's space, with every body where it is now. It stays current until the next step or new terrain.
---@param world tileweld.World
---@return tileweld.Space
function space.of(world)
  if not world._current then
    world._lock:hold(refresh, world)
  end
  return world._space
end

return space
