-- Controllers together with saves, other units, tweens and large levels.
local above = require("spec.game.support.above")
local stage = require("spec.game.support.stage")
local walker = require("spec.game.support.walker")
local run = stage.run

local MAZE = "##########\n#P..#...G#\n#.~.#.##.#\n#......~.#\n##########"

local function chase(unit, y_up)
  local function spawner(kind)
    return function(level, at)
      level[kind] = level:spawn(kind, { x = at.x, y = at.y, width = 0.7 * unit, height = 0.7 * unit })
      level[kind]:control({ top_down = true, avoid = { "lava" }, corner_slip = 0.3 * unit }).input = {}
    end
  end
  local function script(level)
    level.events = {}
    for _, event in ipairs({ "arrive", "stuck", "enter" }) do
      level:on(event, function()
        table.insert(level.events, event)
      end)
    end
    assert(level.goblin.controller:go_to(level.player))
  end
  return stage.game({
    {
      map = stage.grid(MAZE),
      world = { meter = unit },
      terrain = { tiles = above.TILES, tile_size = unit, y_up = y_up },
      spawn = { P = spawner("player"), G = spawner("goblin") },
      script = script,
    },
  })
end

describe("a controller", function()
  after_each(stage.clear)

  it("follows alike in metres, and in pixels with y up", function()
    local times = {}
    for index, game in ipairs({ chase(1, false), chase(32, true) }) do
      run(game, 5, nil, function()
        return game.level.events[1]
      end)
      assert.same({ "arrive" }, game.level.events)
      times[index] = game.level.time
    end
    assert.near(times[1], times[2], 0.15)
  end)

  it("follows on after any save, keeps the game's fields, and sends each event once", function()
    local game = chase(1, false)
    game.level.goblin.controller.mood = "cross"
    for turn = 1, 14 do
      run(game, 0.3)
      if turn == 12 then
        game.level.player:remove()
      end
      local saved = game:save()
      game = chase(1, false)
      assert(game:restore(saved))
    end
    assert.same({ "arrive", "stuck" }, game.level.events)
    assert.equal("cross", game.level.goblin.controller.mood)
  end)

  it("stays stopped after a restore, though the level's script had sent it off", function()
    local game = chase(1, false)
    game.level.goblin.controller:stop()
    assert(game:restore(game:save()))
    run(game, 1)
    assert.near(8.5, game.level.goblin.body:position(), 1e-3)
  end)

  it("runs the same whether or not routes are asked for", function()
    local ends = {}
    for index = 1, 2 do
      local game = chase(1, false)
      run(game, 1.5, nil, function()
        if index == 2 then
          assert(game.level.goblin.controller:route(1.5, 3.5))
          collectgarbage("step")
        end
      end)
      ends[index] = { game.level.goblin.body:position() }
    end
    assert.same(ends[1], ends[2])
  end)

  it("catches a target that runs, from far across a level with long walls", function()
    local game, level, player =
      above.start("P" .. ("."):rep(149) .. ("\n" .. ("."):rep(150)):rep(19), { run_speed = 3 })
    for col = 20, 140, 20 do
      level.terrain:fill(col, col % 40 == 0 and -5 or 5, 1, 20, "#")
    end
    local _, legs = above.spawn(level, "goblin", 148, 10, { run_speed = 14 })
    local event
    for _, name in ipairs({ "arrive", "stuck" }) do
      level:on(name, "goblin", function()
        event = event or name
      end)
    end
    assert(legs:go_to(player))
    run(game, 25, nil, function()
      player.controller.input = { move_y = math.sin(level.time) }
      return event
    end)
    assert.equal("arrive", event)
  end)

  it("rides a platform that a tween moves up, down and round", function()
    local game, level, player, legs = walker.start("P")
    local lift = level:spawn("lift", { type = "kinematic", x = 0.5, y = 3, width = 2, height = 0.5 })
    run(game, 0.5)
    local began = level.time
    function lift.update()
      local angle = 2 * (level.time - began)
      lift.body:set_position(2.5 - 2 * math.cos(angle), 5 - 2 * math.cos(angle * 1.3))
    end
    run(game, 5, nil, function()
      local x, y = lift.body:position()
      assert.equal(lift, legs.ground)
      assert.near(x, walker.x_of(player), 0.1)
      assert.near(y - 0.25, walker.feet_of(player), 0.05)
    end)
  end)

  it("with corner_slip crosses hills, one-way tiles and a ladder as it does without", function()
    local ends = {}
    for index, slip in ipairs({ false, 0.3 }) do
      local text = "..........T...\n...---....H...\nP../\\.....H...\n##############"
      local game, _, player = walker.start(text, { corner_slip = slip, climb_speed = 4 })
      run(game, 0.5, { right = true })
      run(game, 0.9, { jump = true })
      run(game, 0.5, { down = true, jump = false })
      run(game, 0.8, { right = true })
      run(game, 1, { up = true })
      ends[index] = { player.body:position() }
    end
    assert.same(ends[1], ends[2])
  end)
end)
