-- The ghost collision sweep: boxes and balls driven along a surface that should be flat.
--
-- The speeds are odd on purpose. A box snags only if it ends a step just short of a seam, which round speeds miss.
local sweep = {}

local SPEEDS = { 0.2, 1.07, 3.31, 5.17, 8.39, 14.9 }
local SIZES = { { 0.5, 0.5 }, { 0.8, 1.8 }, { 1, 1 }, { 1.5, 2 } }
local GRAVITIES = { 10, 30, 60 }
local PRESSES = { 1, 3, 6 }
local DROPS = { 0, 0.5 }
local DT, SETTLING_STEPS, IGNORED_STEPS = 1 / 60, 40, 3

---The surface runs from 0 to this.
sweep.LENGTH = 40

---The runs in one sweep.
sweep.RUNS = #SPEEDS * #SIZES * #GRAVITIES * #DROPS

-- Everything below is written for a floor. A wall is the same with x and y swapped.
local function turned(kind, along, across)
  if kind == "wall" then
    return across, along
  end
  return along, across
end

local function add_body(world, kind, run)
  local height = kind == "ball" and run.width or run.height
  local distance = math.min(34, 6 * run.speed)
  local x, y = turned(kind, sweep.LENGTH / 2 - run.width / 2 - distance / 2 + 0.137, -height / 2 - 0.015 - run.drop)
  local body = world:body({ type = "dynamic", x = x, y = y, fixed_rotation = kind ~= "ball" })
  if kind == "ball" then
    body:circle({ radius = run.width / 2, friction = 0.6 })
  else
    local width, tall = turned(kind, run.width, height)
    body:box({ width = width, height = tall, friction = 0 })
  end
  return body, math.floor(distance / run.speed / DT)
end

local function is_affected(world, kind, run)
  local body, steps = add_body(world, kind, run)
  for step = 1 - SETTLING_STEPS, steps do
    local _, into = turned(kind, body:velocity())
    body:wake()
    body:set_velocity(turned(kind, step > 0 and run.speed or 0, kind == "wall" and run.press or into))
    world:step(DT)
    local along, across = turned(kind, body:velocity())
    if step > IGNORED_STEPS and (kind == "ball" and across < -0.1 or kind ~= "ball" and along < 0.9 * run.speed) then
      return true
    end
  end
  return false
end

---Counts the runs in which a box snags or a ball hops.
---
---`build(world)` makes the surface in metres: solid from y = 0 down for "floor" and "ball", and from x = 0
---rightwards for "wall".
---@param new_world fun(options: table): table
---@param kind "floor"|"wall"|"ball"
---@param build fun(world: table)
---@return integer affected Out of RUNS.
function sweep.count(new_world, kind, build)
  local affected = 0
  for _, speed in ipairs(SPEEDS) do
    for _, size in ipairs(SIZES) do
      for i, gravity in ipairs(GRAVITIES) do
        for _, drop in ipairs(DROPS) do
          local world = new_world({ gravity = { 0, kind == "wall" and 0 or gravity } })
          build(world)
          local run = { speed = speed, width = size[1], height = size[2], press = PRESSES[i], drop = drop }
          affected = affected + (is_affected(world, kind, run) and 1 or 0)
          world:destroy()
        end
      end
    end
  end
  return affected
end

---The control, which is known to fail: a surface of one box for each tile.
---@param kind "floor"|"wall"|"ball"
---@return fun(world: table)
function sweep.box_per_tile(kind)
  return function(world)
    local body = world:body()
    for tile = 0, sweep.LENGTH - 1 do
      local x, y = turned(kind, tile + 0.5, 0.5)
      body:box({ width = 1, height = 1, x = x, y = y })
    end
  end
end

return sweep
