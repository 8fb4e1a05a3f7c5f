local stage = require("spec.game.support.stage")
local testing = require("tileweld.game.testing")

local RUN = { { input = { right = true }, steps = 90 } }

local function course(text)
  local definition = stage.definition(text or ".P~~...E.\n#########")
  function definition.spawn.E(level, at)
    level:spawn("exit", { x = at.x, y = at.y, radius = 0.5, sensor = true })
  end
  return stage.game({ definition })
end

local function top_down(text, tiles)
  return stage.game({ { map = stage.grid(text), world = { gravity = { 0, 0 } }, terrain = { tiles = tiles } } })
end

describe("testing.play", function()
  after_each(stage.clear)

  it("reaches a goal with filters only at what they name", function()
    local goal = { "enter", "player", "exit" }
    assert.near(0.7, assert(testing.play(course(), { input = RUN, goal = goal })), 0.1)
    assert.is_nil((testing.play(course(".P~~.#.E.\n#########"), { input = RUN, goal = goal, within = 2 })))
  end)

  it("holds each entry of a route for its steps, then nothing", function()
    local held = {}
    local route =
      { { input = { left = true }, steps = 1 }, { input = {}, steps = 0 }, { input = { left = 0.5 }, steps = 2 } }
    testing.play(course(), {
      input = route,
      goal = function(game)
        held[#held + 1] = game.level.input.left or false
        return #held == 4
      end,
    })
    assert.same({ true, 0.5, 0.5, false }, held)
  end)

  it("has time for a route of over a minute", function()
    local game = stage.game({ {} }, { step = 0.1 })
    game.level:after(65, function()
      game:next()
    end)
    assert.near(65, assert(testing.play(game, { input = { { input = {}, steps = 640 } } })), 0.01)
  end)

  it("refuses a bad route or goal before the first step", function()
    local game = course()
    for expected, options in pairs({
      ["a function, or a list of"] = { input = { right = true } },
      ["entry 2 of the route: steps"] = { input = { RUN[1], { input = {}, steps = 0.5 } } },
      ["entry 1 of the route: input"] = { input = { { steps = 1 } } },
      ['unknown option "seconds"'] = { input = { { input = {}, seconds = 1 } } },
      ["goal: expected an event's name"] = { goal = { 1, "player" } },
      ["goal: filter"] = { goal = { "enter", print } },
    }) do
      assert.matches(expected, select(2, pcall(testing.play, game, options)), 1, true)
    end
    assert.equal(0, game.level.time)
  end)

  it("names the line that played a route, and how far the route had got", function()
    local place = stage.place(1):sub(1, -2)
    local _, message = testing.play(course(), { input = RUN, within = 0.5 })
    assert.equal("the input was at entry 1 of 1; played at " .. place, message:match("the input.*"))
  end)

  it("names the input's own line when a helper holds, also once it has ended", function()
    local helper, own = stage.place(2):sub(1, -2), stage.place(5):sub(1, -2)
    local function rest(hold)
      hold({}, 0.1)
    end
    local function input(hold)
      rest(hold)
    end
    local _, message = testing.play(course(), { input = input, within = 0.5 })
    assert.matches(("had ended at %s, called from %s; played at"):format(helper, own), message, 1, true)
  end)

  it("says where a player without a controller is, or was last", function()
    local game = top_down(".....")
    local player = game.level:spawn("player", { x = 2.25, y = 0.5, radius = 0.3 })
    assert.matches("player is at 2.25, 0.50", select(2, testing.play(game, { within = 0.1 })), 1, true)
    game.level:after(0.05, function()
      player:remove()
    end)
    assert.matches("player was last at 2.25, 0.50", select(2, testing.play(game, { within = 0.1 })), 1, true)
  end)
end)

describe("testing.sweep without gravity", function()
  after_each(stage.clear)

  local ROOM, SPEEDS = "###cccc#\n#......#\n#......#\n########", { speeds = { 3.31, 8.39 } }

  it("takes every surface for a wall", function()
    assert.equal(8, assert(testing.sweep(top_down(ROOM), SPEEDS)))
    local lip = { c = { polygon = { 0, 0, 1, 0, 1, 15 / 16, 0, 15 / 16 } } }
    local _, message, snags = testing.sweep(top_down(ROOM, lip), SPEEDS)
    assert.matches("rough surfaces.*on a wall", message)
    assert.near(3, snags[1].x, 0.2)
  end)
end)

describe("an error that is not text", function()
  after_each(stage.clear)

  local mine = { code = 7 }
  local function fail()
    error(mine)
  end

  it("comes out of a timer, a script, a spawner or play's input as it is", function()
    local game = stage.game({ {}, { map = stage.grid("x"), spawn = { x = fail } } })
    game.level:after(0, fail)
    assert.equal(mine, select(2, pcall(game.update, game, stage.STEP)))
    assert.equal(mine, select(2, pcall(game.level.start, game.level, fail)))
    assert.equal(mine, select(2, pcall(game.load, game, 2)))
    assert.equal(mine, select(2, pcall(testing.play, game, { input = fail })))
  end)

  it("leaves the others of its step to the warnings", function()
    local game = stage.game({ {} })
    game.level:after(0, function()
      error("the other")
    end)
    game.level:after(0, fail)
    assert.equal(mine, select(2, pcall(game.update, game, stage.STEP)))
    assert.matches("the other", game.warnings[1])
  end)

  it("is the test runner's own failure, when an assertion fails in a handler", function()
    local function assertion()
      assert.equal(1, 2)
    end
    local game, _, direct = stage.game({ {} }), pcall(assertion)
    game.level:after(0, assertion)
    local _, passed_on = pcall(testing.play, game)
    assert.equal(type(direct), type(passed_on))
    assert.equal(getmetatable(direct), getmetatable(passed_on))
  end)
end)

describe("an entity whose body has changed type", function()
  after_each(stage.clear)

  it("is teleported to rest, and can be controlled", function()
    local options = { x = 1, y = 0, width = 0.5, height = 0.5, type = "static", fixed_rotation = false }
    local crate = stage.game({ {} }).level:spawn("crate", options)
    crate.body:set_type("dynamic")
    crate.body:set_velocity(0, 15)
    crate.body:set_angular_velocity(9)
    crate:teleport(1, 0)
    assert.same({ 0, 0, 0 }, { crate.body:angular_velocity(), crate.body:velocity() })
    crate.body:set_fixed_rotation(true)
    assert.is_table(crate:control())
  end)

  it("can be teleported once it is static, and not controlled", function()
    local crate = stage.game({ {} }).level:spawn("crate", { x = 1, y = 0, width = 0.5, height = 0.5 })
    crate.body:set_type("static")
    crate:teleport(4, 0)
    assert.equal(4, (crate.body:position()))
    assert.matches("dynamic", select(2, pcall(crate.control, crate)))
  end)
end)

describe("a spawn table that many games share", function()
  after_each(stage.clear)

  it("is warned of once in all", function()
    local spawn, warnings = { a = type, b = type, c = type }, {}
    for text in ("a a b c"):gmatch("%S") do
      stage.game({ { map = stage.grid(text), spawn = spawn } }, {
        warn = function(message)
          warnings[#warnings + 1] = message
        end,
      })
    end
    assert.same({ 'level "level 1": the spawn keys "b", "c" match nothing in the map' }, warnings)
  end)
end)
