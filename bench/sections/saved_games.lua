-- game:save against a frame of the same game, game:restore against a load of its level, and how both grow.
local measure = require("bench.measure")
local new_game = require("tileweld.game").new
local report = require("bench.report")
local tileweld = require("tileweld")

local STEP, FRAMES = 1 / 60, 20

local function played(game, input)
  for _ = 1, 60 do
    game:update(STEP, input)
  end
  return game
end

local function example(index)
  local adventure = require("examples.platformer.adventure")
  return played(adventure({ folder = "examples/platformer/", seed = 1, start = index }), { right = true })
end

---Every other entity is a coin, and the rest are crates that slide.
local function crowd(count)
  local function spawn(level, at)
    local is_coin = at.kind == "o"
    local entity = level:spawn(at.kind, { x = at.x, y = at.y, radius = 0.3, sensor = is_coin, friction = 0 })
    entity.worth = at.col
    entity.body:set_velocity(is_coin and 0 or 0.5, 0)
  end
  local storey = ("o"):rep(100) .. "\n" .. ("c."):rep(100) .. "\n" .. ("#"):rep(210) .. "\n"
  local map = tileweld.Grid.from_text(storey:rep(count / 200))
  return played(new_game({ levels = { { map = map, spawn = { o = spawn, c = spawn } } } }))
end

---Blocks of two cells, cut from their anchors and falling.
local function rubble(count)
  local map = tileweld.Grid.from_text((("B###."):rep(20) .. "\n\n"):rep(count / 20))
  local level = { map = map, world = { gravity = { 0, 0.2 } }, terrain = { collapse = { anchors = { "B" } } } }
  local game = new_game({ levels = { level } })
  for _, cell in ipairs(map:find("B")) do
    game.level.terrain:set(cell.col + 1, cell.row, 0)
  end
  assert(#played(game).level.terrain:pieces() == count)
  return game
end

---@return { save: number, frame: number, restore: number, load: number } seconds
local function times_of(game)
  local saved = game:save()
  local function job(run, from_save)
    return {
      run = run,
      prepare = function()
        if from_save then
          assert(game:restore(saved))
          game:update(STEP)
        end
        collectgarbage()
      end,
    }
  end
  local times = measure.least({
    job(function()
      game:save()
    end, true),
    job(function()
      for _ = 1, FRAMES do
        game:update(STEP, { right = true })
      end
    end, true),
    job(function()
      assert(game:restore(saved))
    end),
    job(function()
      game:restart()
    end),
  })
  game:destroy()
  return { save = times[1], frame = times[2] / FRAMES, restore = times[3], load = times[4] }
end

local function row(work, against, ours, theirs, at_most)
  local target = at_most and report.target(("at most %gx"):format(at_most), ours / theirs <= at_most) or ""
  report.row(work, against, report.time(ours), report.time(theirs), report.number(ours / theirs) .. "x", target)
end

local function rows(name, times, loads_all)
  row("Saving " .. name, "A frame of it", times.save, times.frame, 3)
  row("Restoring " .. name, "Loading its level", times.restore, times.load, loads_all and 1.5)
end

return function()
  report.start("Saved games", "Work", "Against", "Ours", "Theirs", "Ratio", "Target")
  for index, name in ipairs({ "meadow", "peak", "mine", "keep" }) do
    rows("the platformer's " .. name, times_of(example(index)), true)
  end
  for _, case in ipairs({
    { crowd, 1000, "10,000 entities", "1,000" },
    { rubble, 100, "1,000 pieces", "100" }, -- The load makes none, so it is no measure for the restore.
  }) do
    local few, many = times_of(case[1](case[2])), times_of(case[1](case[2] * 10))
    rows(case[3], many, case[1] == crowd)
    row("Saving " .. case[3], case[4], many.save, few.save, 12)
    row("Restoring " .. case[3], case[4], many.restore, few.restore, 12)
  end
end
