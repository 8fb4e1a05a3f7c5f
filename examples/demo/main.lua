-- Drives a box and a ball along one level twice: on a box per tile, and on tileweld's terrain.
-- Usage: main.lua [picture.svg]
local folder = arg[0]:match("^.*[/\\]") or ""
package.path = folder .. "?.lua;" .. package.path

local box2d = require("tileweld.box2d")
local picture = require("picture")
local tileweld = require("tileweld")

local FLOOR, START, FINISH, DT = 6, 2.137, 45, 1 / 60

local grid = assert(tileweld.load(folder .. "level.txt")):grid()
local tiles = grid:find("#")

local function box_per_tile(world)
  local ground = world:body({ type = "static" })
  for _, cell in ipairs(tiles) do
    ground:box({ x = cell.col + 0.5, y = cell.row + 0.5, width = 1, height = 1 })
  end
end

local function terrain(world)
  tileweld.terrain(world, grid)
end

-- The speeds are odd on purpose: at a round one a body can step over every seam by luck.
local BOX = {
  speed = 5.17,
  add = function(body)
    body:box({ width = 0.8, height = 0.8, friction = 0 })
  end,
  is_upset = function(speed, vx, _)
    return vx < 0.9 * speed
  end,
}

local BALL = {
  speed = 8.39,
  add = function(body)
    body:circle({ radius = 0.4 })
  end,
  is_upset = function(_, _, vy)
    return vy < -0.1
  end,
}

---Pushes one body to the right until it arrives or time is up. Returns its path, and where it snagged or hopped.
local function drive(build_ground, mover)
  local world = box2d.world({ gravity = { 0, 10 } })
  build_ground(world)
  local body = world:body({ type = "dynamic", x = START, y = FLOOR - 0.4, fixed_rotation = mover == BOX })
  mover.add(body)
  for _ = 1, 40 do
    world:step(DT)
  end

  local run, was_upset = { path = {}, upsets = {} }, false
  for _ = 1, 15 / DT do
    body:set_velocity(mover.speed, (select(2, body:velocity())))
    world:step(DT)
    run.x, run.y = body:position()
    table.insert(run.path, { x = run.x, y = run.y })
    local upset = mover.is_upset(mover.speed, body:velocity())
    if upset and not was_upset then
      table.insert(run.upsets, run.path[#run.path])
    end
    was_upset = upset
    if run.x >= FINISH then
      break
    end
  end
  world:destroy()
  return run
end

local segments = 0
for _, chain in ipairs(grid:chains()) do
  segments = segments + #chain.points / 2
end
print(grid:to_text():match("^(.-)\n?$"))
print(
  ("\n%d tiles, %d groups, %d rectangles, %d chain segments\n"):format(
    #tiles,
    #grid:groups(),
    #grid:rectangles(),
    segments
  )
)

local trials = {
  { name = "A box per tile", build = box_per_tile, seams = true },
  { name = "tileweld terrain", build = terrain },
}
print(("%-18s %9s %9s   %s"):format("Ground", "Box snags", "Ball hops", "The box"))
for _, trial in ipairs(trials) do
  trial.box, trial.ball = drive(trial.build, BOX), drive(trial.build, BALL)
  local fate = trial.box.x >= FINISH and "reached the far end" or ("stuck at x = %.1f"):format(trial.box.x)
  print(("%-18s %9d %9d   %s"):format(trial.name, #trial.box.upsets, #trial.ball.upsets, fate))
end

local path = arg[1] or "demo.svg"
local file = assert(io.open(path, "w"))
assert(file:write(picture(grid, trials)))
assert(file:close())
print("\nBoth paths are drawn in " .. path)
