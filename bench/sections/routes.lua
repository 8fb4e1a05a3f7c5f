-- The platformer's routes, chasers and proofs.
local adventure = require("examples.platformer.adventure")
local measure = require("bench.measure")
local new_game = require("tileweld.game").new
local proof = require("examples.platformer.proof")
local report = require("bench.report")
local testing = require("tileweld.game.testing")
local tileweld = require("tileweld")

local STEP, FRAMES, CROWD = 1 / 60, 600, 50
local STRETCH = {
  "....................",
  "............---.....",
  "....................",
  ".......###..........",
  "................##..",
  "..../#\\.........##..",
  "##########..########",
  "####################",
  "####################",
}
local REPEATS, WIDTH = 4, 82

---Hills, pits, planks and steps, 80 cells long. Those in the category "crowd" pass through each other and the prey.
local function new_level()
  local rows = {}
  for index, row in ipairs(STRETCH) do
    rows[index] = "#" .. row:rep(REPEATS) .. "#"
  end
  local tiles = {
    ["/"] = { polygon = { 0, 1, 1, 0, 1, 1 } },
    ["\\"] = { polygon = { 0, 0, 1, 1, 0, 1 } },
    ["-"] = { one_way = true },
  }
  local definition = { map = tileweld.Grid.from_text(table.concat(rows, "\n")), terrain = { tiles = tiles } }
  definition.world = { categories = { "default", "crowd" } }
  return new_game({ levels = { definition } }).level
end

local function add_walker(level, x)
  local walker =
    level:spawn("walker", { x = x, y = 2.5, width = 0.7, height = 0.9, category = "crowd", mask = "default" })
  walker:control()
  return walker
end

local function settle(level)
  for _ = 1, 60 do
    level.game:update(STEP)
  end
end

local function route_rows(row)
  local level = new_level()
  local legs, terrain, dug = add_walker(level, 2.5).controller, level.terrain, 0
  settle(level)
  local function route()
    assert(legs:route(WIDTH - 2.5, 5.5))
  end
  local ray = {
    run = function()
      assert(level.world:raycast(41.5, 0.5, 45.5, 7.5))
    end,
  }
  -- Each sample digs every fourth cell of the ground in turn, on the route, and then fills it again.
  local after_edits = {
    prepare = function()
      dug = 0
    end,
    run = function()
      for col = 3, WIDTH - 4, 4 do
        local tile = terrain:get(col, 6)
        for _, put in ipairs(tile ~= 0 and { 0, tile } or {}) do
          terrain:set(col, 6, put)
          route()
          dug = dug + 1
        end
      end
    end,
  }
  route()
  local times = measure.least({ { run = route }, after_edits, ray })
  row("A known route, 77 cells long", "A ray of 7 cells", times[1], times[3], 50)
  row("The first route after a dig on it", "A ray of 7 cells", times[2] / dug, times[3], 1000)
  level.game:destroy()
end

---A crowd that walks to and fro, or that hunts a prey which runs from end to end.
local function crowd(is_hunting)
  local function turn(entity)
    local legs = entity.controller
    if legs.wall == legs.facing then
      legs.input.left, legs.input.right = legs.facing > 0, legs.facing < 0
    end
  end
  local job = {}
  function job:prepare()
    local level = new_level()
    local prey, goal = add_walker(level, 40.5), 2.5
    level:on("arrive", prey, function()
      goal = WIDTH - goal
      assert(prey.controller:go_to(goal, 5.5))
    end)
    assert(prey.controller:go_to(goal, 5.5))
    for index = 1, CROWD do
      local walker = add_walker(level, 1.5 + index * 1.55)
      walker.controller:tune({ run_speed = 6 })
      if is_hunting then
        assert(walker.controller:go_to(prey))
      else
        walker.controller.input, walker.update = { right = true }, turn
      end
    end
    self.level = level
    settle(level)
  end
  function job:run()
    for _ = 1, FRAMES do
      self.level.game:update(STEP)
    end
  end
  function job:finish()
    self.level.game:destroy()
  end
  return job
end

local function proof_row(row, start)
  local function new_adventure()
    return adventure({ folder = "examples/platformer/", seed = 1, start = start })
  end
  local route, name
  local solving = {
    run = function()
      route = assert(testing.solve(new_adventure, proof))
    end,
  }
  local playing = {
    run = function()
      local game = new_adventure()
      name = game.level.name
      assert(testing.play(game, { input = route }))
      game:destroy()
    end,
  }
  local times = measure.least({ solving, playing })
  row("Proving " .. name, "A play of its route", times[1], times[2], 100)
end

return function()
  report.start_comparisons("Routes and proofs")
  local function row(work, against, ours, theirs, at_most)
    report.compare({ work = work, against = against, at_most = at_most }, "", ours, theirs)
  end
  route_rows(row)
  local times = measure.least({ crowd(true), crowd(false) })
  row("A frame with 50 chasers", "One with 50 walkers", times[1] / FRAMES, times[2] / FRAMES, 2)
  for start = 1, 4 do
    proof_row(row, start)
  end
end
