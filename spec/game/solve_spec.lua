local Folder = require("spec.support.folder")
local levels = require("spec.game.support.random_levels")
local program = require("spec.game.support.program")
local stage = require("spec.game.support.stage")
local testing = require("tileweld.game.testing")

local EXIT = { "enter", "player", "exit" }

local function pickup(kind)
  return function(level, at)
    level:spawn(kind, { x = at.x, y = at.y, width = 0.5, height = 0.5, sensor = true })
  end
end

---Spikes restart the level, a key opens one door, and the exit ends the level half a second after it is entered.
local function rules(level)
  level.keys = 0
  level:on("touch", "player", "spikes", function()
    level.game:restart()
  end)
  level:on("touch", "player", "coin", function(_, coin)
    coin:remove()
  end)
  level:on("touch", "player", "key", function(_, key)
    key:remove()
    level.keys = level.keys + 1
  end)
  level:on("touch", "player", "door", function(_, door)
    if level.keys > 0 then
      door:remove()
      level.keys = level.keys - 1
    end
  end)
  level:wait("enter", "player", "exit")
  level:wait(0.5)
  level.game:next()
end

local function maker(text, tuning, script)
  tuning = tuning or { wall_jump_speed = false }
  return function()
    local definition = stage.definition(text, tuning)
    definition.name, definition.terrain = "test", { tiles = levels.tiles(1) }
    definition.world = tuning.top_down and { gravity = { 0, 0 } } or nil
    definition.spawn.E, definition.spawn.k, definition.spawn.o = pickup("exit"), pickup("key"), pickup("coin")
    function definition.spawn.D(level, at)
      level:spawn("door", { x = at.x, y = at.y, width = 1, height = 1, type = "static" })
    end
    function definition.script(level)
      level:start(script or type, level)
      rules(level)
    end
    return stage.game({ definition })
  end
end

local function assert_proved(new_game, options)
  local route = assert(testing.solve(new_game, options))
  local game = new_game()
  local level = game.level
  assert(testing.play(game, { input = route }))
  return route, level
end

local function message_of(new_game, options)
  local route, message = testing.solve(new_game, options)
  assert.is_nil(route)
  return message
end

local function gap(width)
  return ".P." .. ("."):rep(width) .. ".E.\n###" .. ("."):rep(width) .. "###\n###" .. ("^"):rep(width) .. "###"
end

describe("testing.solve", function()
  after_each(stage.clear)

  it("returns plain data that wins a fresh game, and the same each time", function()
    local route = assert_proved(maker(gap(5)), { avoid = { "spikes" }, goal = EXIT })
    assert.same(route, testing.solve(maker(gap(5)), { avoid = { "spikes" }, goal = EXIT }))
    for _, entry in ipairs(route) do
      assert.is_true(entry.steps >= 1 and getmetatable(entry.input) == nil)
    end
  end)

  it("needs no options: it finds the exit, and learns what is deadly", function()
    assert_proved(maker(".P.......o....E.\n####^^#######^##\n################"))
  end)

  it("names the edge of a gap that is too wide", function()
    local message = message_of(maker(gap(12)), { avoid = { "spikes" }, goal = EXIT })
    assert.matches('^"test": the player did not reach "exit" at 16.5, 0.5 %(column 16, row 0%)', message)
    assert.matches("as near as 3.0, 0.5 %(column 3, row 0%), 13.5 cells away", message)
    assert.matches("No route was found within the budget of 100000 steps", message)
  end)

  for name, tuning in pairs({ platformer = { wall_jump_speed = false }, ["top-down"] = { top_down = true } }) do
    local corridor = "##############\n#k..P..D..k.D#\n#########.##E#\n##############"

    it("tries keys on doors, with the " .. name .. " controller", function()
      assert_proved(maker(corridor:gsub("%.##E", "###E"), tuning), { goal = EXIT })
    end)

    it("names the door for which there is no key, with the " .. name .. " controller", function()
      local message = message_of(maker(corridor:gsub("%.##E", "###E"):gsub("k", ".", 1), tuning), { goal = EXIT })
      assert.matches('did not reach "exit".* Touching "door" at 7.5, 1.5 %(column 7, row 1%) did not open', message)
    end)
  end

  it("touches everything in `via` first, also in the air", function()
    local new_game = maker("......o......\n.............\n.............\n.o..P..E...o.\n#############")
    local game, route = new_game(), assert(testing.solve(new_game, { via = { "coin" }, goal = EXIT }))
    assert(testing.play(game, {
      input = route,
      goal = function()
        return #game.level:entities("coin") == 0
      end,
    }))
    assert.matches('the level has no "key" to touch', message_of(new_game, { via = { "key" } }))
  end)

  it("goes back on a drop that cannot be undone", function()
    local text = "k.....P.....\n#####.######\n" .. ("#####.######\n"):rep(4) .. "####.o.D..E#\n############"
    assert_proved(maker(text), { goal = EXIT })
  end)

  it("goes back on a key that was spent on the wrong door", function()
    assert_proved(maker("###############\n#oD.k.P.....DE#\n###############", { top_down = true }), { goal = EXIT })
  end)

  it("finds a switch and an exit that are tiles", function()
    local new_game = maker("##########\n#%.P..#..#\n########=#", nil, function(level)
      level:wait("touch", "player", "%")
      level:wait(0.5)
      level.terrain:set(6, 1, 0)
    end)
    assert(testing.solve(new_game, { goal = { "touch", "player", "=" } }))
  end)

  it("waits for its moment under something deadly that it cannot see coming", function()
    local new_game = maker("##############\n#P..........E#\n##############", nil, function(level)
      level:every(0, function()
        local x = level.player.body:position()
        if x > 6 and x < 8 and level.time % 2.5 < 1.5 then
          level.game:restart()
        end
      end)
    end)
    assert_proved(new_game, { goal = EXIT })
  end)

  it("learns a trap that sends the player back, by a teleport or as a new entity", function()
    for _, is_new in ipairs({ false, true }) do
      assert_proved(
        maker(".P.........E.\n#############", nil, function(level)
          level:spawn("trap", { x = 6.5, y = 0.5, radius = 0.4, sensor = true })
          level:on("enter", "player", "trap", function(player)
            if is_new then
              player:remove()
              level:spawn("player", { x = 1.5, y = 0.5, width = 0.7, height = 0.9 }):control()
            else
              player:teleport(1.5, 0.5)
            end
          end)
        end),
        { goal = EXIT }
      )
    end
  end)

  it("tries a door again, and learns of spikes, where one handler hears of everything", function()
    assert(testing.solve(function()
      local game = maker("#...........#..\n#k..P.......D.E\n#######^^######")()
      for _, listener in ipairs(game.level._events:listeners("touch")) do
        listener.cancel()
      end
      game.level:on("touch", "player", function(player, other)
        if other.kind == "key" or (other.kind == "door" and player.has_key) then
          player.has_key = true
          other:remove()
        elseif other.properties and other.properties.kind == "spikes" then
          game:restart()
        end
      end)
      return game
    end, { goal = EXIT }))
  end)

  it("waits for a hazard to be switched off", function()
    assert_proved(
      maker("###########\n#P.......E#\n###########", nil, function(level)
        local beam = level:spawn("beam", { x = 4.5, y = 1.5, width = 1, height = 1, sensor = true }).body
        level:every(1.5, function()
          beam:set_enabled(not beam:enabled())
        end)
      end),
      { avoid = { "beam" } }
    )
  end)

  it("makes a move at a lever", function()
    local new_game = maker("###########\n#P.....#.E#\n###########", nil, function(level)
      local lever = level:spawn("lever", { x = 3.5, y = 1.5, radius = 0.4, sensor = true })
      level:every(0, function()
        if level:pressed("use") and math.abs(level.player:position() - lever:position()) < 1 then
          level.terrain:set(7, 1, 0)
        end
      end)
    end)
    assert_proved(new_game, { moves = { { { input = { use = true }, steps = 2 } } } })
  end)

  local moves = { { { input = { right = true, dig = true }, steps = 1 } } }
  local function digging(level)
    level:every(0, function()
      local input, x, y = level.input, level.player.body:position()
      local dx, dy = input.right and 1 or input.left and -1 or 0, input.down and 1 or input.up and -1 or 0
      if input.dig then
        level.terrain:dig(x + dx, y + dy, 0.6, { only = { "%" } })
      end
    end)
  end

  it("makes the game's own moves, in whichever direction they help", function()
    local sideways = maker("##########\n#E.%%%.P.#\n##########", nil, digging)
    assert.matches('"%%" in the way', message_of(sideways, { goal = EXIT }))
    assert_proved(sideways, { goal = EXIT, moves = moves })
    assert_proved(
      maker("###\n#E#\n#%#\n#%#\n#.#\n#P#\n###", { top_down = true }, digging),
      { goal = EXIT, moves = moves }
    )
  end)

  it("proves the dungeon, whose second key lies behind a wall that gives way", function()
    assert(testing.solve(function()
      return stage.game({ dofile("examples/dungeon/dungeon.lua") })
    end, { avoid = { "~" }, goal = { "enter", "player", "stairs" } }))
  end)

  it("wins from a checkpoint that has been restored", function()
    local game = maker("##########\n#k.P..D.E#\n##########")()
    stage.run(game, 0.5, { left = true })
    local saved = game:save()
    assert_proved(function()
      local restored = maker("##########\n#k.P..D.E#\n##########")()
      assert(restored:restore(saved))
      assert.equal(1, restored.level.keys)
      return restored
    end)
  end)

  it("leaves nothing of its own in a checkpoint that the game saves on the way", function()
    local saved
    local new_game = maker("##############\n#P....%%%%%.E#\n##############", nil, function(level)
      digging(level)
      level:spawn("flag", { x = 3.5, y = 1.5, width = 1, height = 1, sensor = true })
      level:on("enter", "player", "flag", function()
        saved = saved or level.game:save()
      end)
    end)
    assert_proved(new_game, { goal = EXIT, moves = moves })
    assert_proved(function()
      local game = new_game()
      assert(game:restore(saved))
      assert.not_matches("come back", table.concat(game.warnings))
      return game
    end, { goal = EXIT, moves = moves })
  end)

  it("proves, and sweeps, a level whose entities have had their shapes replaced", function()
    local new_game = maker("#########\n#.P...E.#\n#########", nil, function(level)
      local rock = level:spawn("rock", { x = 1.2, y = 1.5, width = 0.2, height = 0.2, type = "static" })
      for _, entity in ipairs({ rock, level.player }) do
        entity.body:box({ width = entity.width, height = entity.height })
        entity.shape:destroy()
      end
    end)
    assert_proved(new_game)
    assert(testing.sweep(new_game()))
  end)

  it("gives no route that only wins once", function()
    local games = 0
    local new_game = maker(gap(1), nil, function(level)
      games = games + 1
      if games > 1 then
        level.terrain:fill(4, -5, 1, 6, "#")
      end
    end)
    assert.matches("won once, but not in a fresh game", message_of(new_game, { goal = EXIT }))
  end)

  it("stops at its budget", function()
    assert.matches("within the budget of 20 steps%.$", message_of(maker(gap(5)), { goal = EXIT, budget = 20 }))
  end)

  it("draws the route, or what was reached and what was not", function()
    local folder = Folder.new()
    finally(function()
      folder:remove()
    end)
    local path = folder.path .. "/proof.svg"
    assert(testing.solve(maker(gap(5)), { avoid = { "spikes" }, picture = path }))
    assert.matches('class="avoided".*class="route".*is won in', stage.read(path))
    local message = message_of(
      maker(gap(12), nil, function(level)
        level:spawn("<b>&", { x = 1, y = 0.5, radius = 0.1, sensor = true })
      end),
      { avoid = { "spikes" }, picture = path }
    )
    assert.matches("See .*proof.svg", message)
    assert.matches('>&lt;b&gt;&amp;<.*class="reached".*class="missed"', stage.read(path))
  end)

  program.compile(stage.read("README.md"):match("```lua file=level_spec.lua\n(.-)```"), { it = it, assert = assert })()

  it("refuses what it cannot work with", function()
    local new_game = maker(gap(1))
    local game = new_game()
    for expected, arguments in pairs({
      ["new_game: expected a function"] = { game },
      ["new_game's result: expected a game"] = { os.clock },
      ["must make a new game"] = {
        function()
          return game
        end,
      },
      ['of the kind "hero", is not among its entities'] = { new_game, { player = "hero" } },
      ['of the kind "exit", has no controller'] = { new_game, { player = "exit" } },
      ["via: expected a list"] = { new_game, { via = "key" } },
      ["moves: expected a list"] = { new_game, { moves = { dash = print } } },
      ["budget: expected an integer"] = { new_game, { budget = 0 } },
      ['unknown option "within"'] = { new_game, { within = 3 } },
      ["cannot write the picture"] = { new_game, { picture = "no/such/folder.svg" } },
    }) do
      assert.error_matches(function()
        testing.solve(arguments[1], arguments[2])
      end, expected, 1, true)
    end
  end)
end)
