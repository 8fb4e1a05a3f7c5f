-- Saves the example games at random frames of random play. TILEWELD_SEEDS=50 makes a long run.
local Folder = require("spec.support.folder")
local picture = require("spec.game.support.picture")
local program = require("spec.game.support.program")
local stage = require("spec.game.support.stage")
local testing = require("tileweld.game.testing")

local SEEDS, SAVES = tonumber(os.getenv("TILEWELD_SEEDS")) or 1, 4
local INPUTS = { "left", "right", "right", "up", "down", "jump", "dig", "dash", "flare" }

local function generator(seed)
  seed = seed * 7919
  return function(count)
    seed = seed * 16807 % 2147483647
    return seed % count + 1
  end
end

---Drops the player beside some entity or over some cell, so that a short run meets all parts of the level.
local function wander(level, random)
  local player, cells = level:entities("player")[1], level.terrain:cells(level.terrain:bounds())
  local others, cell, size = level:entities(), cells[random(#cells)], level.terrain:tile_size()
  local x, y = others[random(#others)]:position()
  if random(2) == 1 and cell.col then
    x, y = level.terrain:position(cell.col, cell.row, cell.layer)
  end
  local left, top, right = level.terrain:bounds()
  while y > top and level.terrain:cells(x - size / 2, y - size / 2, x + size / 2, y + size / 2)[1] do
    y = y - size / 2
  end
  if player and y > top and x > left and x < right then
    player:teleport(x, y)
  end
end

local function random_input(random)
  return { [INPUTS[random(#INPUTS)]] = true, [INPUTS[random(#INPUTS)]] = true }
end

---@param is_crowd boolean A jostling crowd is dear, and soon takes another course than it would have.
local function check(new_game, seed, is_crowd)
  local random, game, twin = generator(seed), new_game(), new_game()
  local function both(fn)
    local state = random(2 ^ 30)
    fn(game, generator(state))
    fn(twin, generator(state))
  end
  for number = 1, is_crowd and 2 or SAVES do
    both(function(played, draw)
      if not played.level then
        played:load(1)
      end
      wander(played.level, draw)
      for _ = 1, 3 do
        stage.run(played, draw(20) * stage.STEP, random_input(draw))
      end
    end)
    local place, copy = ("seed %d, save %d: "):format(seed, number), new_game()
    assert(copy:restore(game:save()))
    assert.is_nil(picture.difference(picture.of(game), picture.of(copy), 0.001), place .. "restored")
    assert.same({}, copy.warnings, place)
    for _, played in ipairs({ game, twin, copy }) do
      stage.run(played, is_crowd and 2 * stage.STEP or 0.75)
    end
    local now = picture.of(game)
    assert.is_nil(picture.difference(now, picture.of(twin), 0), place .. "saving changed the run")
    if not is_crowd then
      assert.is_nil(picture.difference(now, picture.of(copy), 0.25), place .. "went on")
    end
    copy:destroy()
  end
  game:destroy()
  twin:destroy()
end

---Plays a part of a winning route, and has the rest found again from a checkpoint there.
local function check_proof(new_game, options, seed)
  local game, route = new_game(), assert(testing.solve(new_game, options))
  local seconds = assert(testing.play(game, { input = route, goal = options.goal }))
  game:destroy()
  game = new_game()
  testing.play(game, { input = route, goal = options.goal, within = seconds * (20 + generator(seed)(50)) / 100 })
  local saved = game:save()
  game:destroy()
  local function from_checkpoint()
    local restored = new_game()
    assert(restored:restore(saved))
    assert(restored.level.time > seconds / 6 and not restored.warnings[1])
    return restored
  end
  game = from_checkpoint()
  assert(testing.play(game, { input = assert(testing.solve(from_checkpoint, options)), goal = options.goal }))
  game:destroy()
end

describe("a save at a random frame restores", function()
  local folder
  local games = {}
  for index, name in ipairs({ "meadow", "peak", "mine", "keep" }) do
    games["the platformer's " .. name] = function()
      return require("examples.platformer.adventure")({ folder = "examples/platformer/", seed = 1, start = index })
    end
  end
  games["the dungeon"] = function()
    return require("tileweld.game").new({ levels = { dofile("examples/dungeon/dungeon.lua") } })
  end
  games["the tutorial's castle"] = function()
    local castle = program.compile(stage.read(folder.path .. "/castle.lua"))()
    castle.map = folder.path .. "/castle.tmx"
    return require("tileweld.game").new({ levels = { castle } })
  end

  setup(function()
    local files = {}
    for name, source in stage.read("docs/tutorial.md"):gmatch("```%w+ file=(%S+)\n(.-)```") do
      files[name] = source
    end
    folder = Folder.new(files)
  end)

  teardown(function()
    folder:remove()
  end)

  for name, new_game in pairs(games) do
    it(name, function()
      for seed = 1, SEEDS do
        check(new_game, seed, name == "the dungeon")
      end
    end)
    if name == "the tutorial's castle" or name == "the platformer's keep" or (SEEDS > 1 and name ~= "the dungeon") then
      it(name .. ", which is then still won", function()
        local is_castle = name == "the tutorial's castle"
        for seed = 1, SEEDS do
          check_proof(new_game, is_castle and { avoid = { "spikes" } } or require("examples.platformer.proof"), seed)
        end
      end)
    end
  end
end)
