-- What the game layer adds to a frame. It runs on native Box2D, or inside LÖVE on love.physics.
local measure = require("bench.measure")
local new_game = require("tileweld.game").new
local tileweld = require("tileweld")

local STEP, FRAMES = 1 / 60, 120
local FLOORS, EACH, LENGTH = 20, 10, 400
local SLOPES = { ["/"] = { polygon = { 0, 1, 1, 0, 1, 1 } }, ["\\"] = { polygon = { 0, 0, 1, 1, 0, 1 } } }

---Long floors, each with `pattern` repeated along its top.
local function grid_of(pattern)
  local storey = ("%s\n%s\n%s\n"):format(("."):rep(LENGTH), pattern:rep(LENGTH / #pattern), ("#"):rep(LENGTH))
  return tileweld.Grid.from_text(storey:rep(FLOORS))
end

local function floors(pattern)
  return new_game({ levels = { { map = grid_of(pattern), terrain = { tiles = SLOPES } } } })
end

local function each_place(place, count)
  for index = 0, (count or FLOORS * EACH) - 1 do
    place(2.5 + index % EACH * 20, math.floor(index / EACH) * 3 + 1.53)
  end
end

---A job that plays FRAMES frames of a new game. `build` returns the game and a function that does one frame.
local function frames_of(build)
  local job = {}
  function job:prepare()
    self.game, self.frame = build()
    for _ = 1, 30 do
      self.frame()
    end
    collectgarbage()
  end
  function job:run()
    for _ = 1, FRAMES do
      self.frame()
    end
  end
  function job:finish()
    self.game:destroy()
  end
  return job
end

local function sliders()
  local world = require(love and "tileweld.love" or "tileweld.box2d").world({ gravity = { 0, 30 } })
  tileweld.terrain(world, grid_of("."))
  each_place(function(x, y)
    local body = world:body({ type = "dynamic", x = x, y = y, fixed_rotation = true })
    body:box({ width = 0.7, height = 0.9, friction = 0 })
    body:set_velocity(8, 0)
  end)
  return world, function()
    world:step(STEP)
  end
end

---Walkers at full speed, each with an `update` that turns it at a wall.
local function walkers(pattern, count)
  local function turn(entity)
    local legs = entity.controller
    if legs.wall == legs.facing then
      legs.input.left, legs.input.right = legs.facing > 0, legs.facing < 0
    end
  end
  return function()
    local game = floors(pattern)
    each_place(function(x, y)
      local walker = game.level:spawn("walker", { x = x, y = y, width = 0.7, height = 0.9, update = turn })
      walker:control().input = { right = true }
    end, count)
    return game, function()
      game:update(STEP)
    end
  end
end

---Goblins that are seen from above, among pillars. They follow a player who walks, or else walk straight on.
local function crowd(count, follows)
  return function()
    local rows = (("."):rep(120) .. "\n"):rep(5) .. (".....#"):rep(20) .. "\n"
    local game = new_game({ levels = { { map = tileweld.Grid.from_text(rows:rep(20)) } } })
    local player = game.level:spawn("player", { x = 0.5, y = 0.5, radius = 0.3 })
    player:control({ top_down = true }).input = { down = true }
    for index = 0, count - 1 do
      local goblin =
        game.level:spawn("goblin", { x = 20 + index % 50 * 2, y = 2.5 + math.floor(index / 50) * 6, radius = 0.3 })
      local legs = goblin:control({ top_down = true, run_speed = 3 })
      legs.input = { left = true }
      assert(not follows or legs:go_to(player))
    end
    return game, function()
      game:update(STEP)
    end
  end
end

local function with_coins(count)
  local game = floors(".")
  for index = 1, count do
    local coin =
      game.level:spawn("coin", { x = index % LENGTH, y = math.floor(index / LENGTH), radius = 0.3, sensor = true })
    game.level:on("touch", "player", coin, error)
  end
  return game
end

local function idle(count, whole_frame)
  return function()
    local game = with_coins(count)
    local world = game.level.world
    return game,
      function()
        if whole_frame then
          game:update(STEP)
        else
          world:step(STEP)
        end
      end
  end
end

local function removal(count)
  return {
    prepare = function(self)
      self.game = with_coins(count)
      self.game:update(STEP)
      collectgarbage()
    end,
    run = function(self)
      for _, coin in ipairs(self.game.level:entities()) do
        coin:remove()
      end
    end,
    finish = function(self)
      self.game:destroy()
    end,
  }
end

local function garbage_of(job)
  job:prepare()
  collectgarbage("stop")
  local before = collectgarbage("count")
  job:run()
  local bytes = (collectgarbage("count") - before) * 1024
  collectgarbage("restart")
  job:finish()
  return bytes / FRAMES / (FLOORS * EACH)
end

local GROUNDS = {
  { name = "level floors", pattern = ".", at_most = 6 },
  { name = "a wall every 20 cells", pattern = ("."):rep(19) .. "#", at_most = 6 },
  { name = "a hill every 10 cells", pattern = "......./#\\", at_most = 8 },
}

---Calls `row(work, against, ours, theirs, at_most, garbage)` for each row. The last two may be nil.
return function(row)
  local jobs = { frames_of(sliders) }
  for index, ground in ipairs(GROUNDS) do
    jobs[index + 1] = frames_of(walkers(ground.pattern))
  end
  local times = measure.least(jobs)
  for index, ground in ipairs(GROUNDS) do
    local work, garbage = "A frame with 200 walkers: " .. ground.name, garbage_of(jobs[index + 1])
    row(work, "A step of 200 sliding boxes", times[index + 1] / FRAMES, times[1] / FRAMES, ground.at_most, garbage)
  end
  times = measure.least({ jobs[4], frames_of(walkers(GROUNDS[3].pattern, 20)) })
  row("A frame with 200 walkers on hills", "With 20", times[1] / FRAMES, times[2] / FRAMES, 12)
  times = measure.least({ frames_of(crowd(200, true)), frames_of(crowd(200, false)) })
  row("A frame with 200 top-down followers", "200 that walk straight", times[1] / FRAMES, times[2] / FRAMES, 3)
  times = measure.least({ frames_of(idle(1000, true)), frames_of(idle(1000, false)), frames_of(idle(0, true)) })
  row(
    "A frame with 1,000 idle coins",
    "Their step and an empty frame",
    times[1] / FRAMES,
    (times[2] + times[3]) / FRAMES,
    1.2
  )
  times = measure.least({ removal(4000), removal(1000) })
  row("Removing 4,000 entities with handlers", "Removing 1,000", times[1], times[2], 8) -- Quadratic is 16.
end
