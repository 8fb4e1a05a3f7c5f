local stage = require("spec.game.support.stage")
local testing = require("tileweld.game.testing")

local function course()
  local definition = stage.definition(".P.......E\n####..####")
  definition.name = "gap"
  function definition.spawn.E(level, marker)
    level:spawn("exit", { x = marker.x, y = marker.y, radius = 0.5, sensor = true })
  end
  function definition.script(level)
    level:wait("touch", "player", "exit")
    level:emit("won")
    level.game:next()
  end
  return stage.game({ definition })
end

local function leap(hold, level)
  hold({ right = true }, function()
    return level.player.body:position() > 3.5
  end)
  hold({ right = true, jump = true }, 0.2)
  hold({ right = true }, 5)
end

describe("testing.play", function()
  after_each(stage.clear)

  it("returns the time taken to complete the level, or to reach an event", function()
    local seconds = assert(testing.play(course(), { input = leap, within = 10 }))
    assert.near(1, seconds, 0.15)
    assert.equal(seconds, testing.play(course(), { input = leap, goal = "won", within = seconds }))
    assert.is_nil((testing.play(course(), { input = leap, within = seconds - stage.STEP })))
  end)

  it("holds for a number of steps, then nothing", function()
    local held = {}
    testing.play(course(), {
      input = function(hold)
        hold({ left = true })
        hold({ left = 0.5 }, 2 / 60)
      end,
      goal = function(game)
        held[#held + 1] = game.level.input.left or false
        return #held == 4
      end,
    })
    assert.same({ true, 0.5, 0.5, false }, held)
  end)

  it("says where the player and the input were when time ran out", function()
    local place = stage.place(2):sub(1, -2)
    local function dawdle(hold)
      hold({}, 9)
    end
    local seconds, message = testing.play(course(), { input = dawdle, within = 2 })
    assert.is_nil(seconds)
    assert.matches('^"gap" did not reach the goal within 2.00 s; player is at 1.50, 0.5%d; the input was at ', message)
    assert.equal(place, message:sub(-#place))
  end)

  it("fails when the level restarts", function()
    local game = course()
    game.level:after(0.5, function()
      game:restart()
    end)
    assert.matches("was restarted or left after 0.50 s", (select(2, testing.play(game))))
  end)

  it("raises an error of the input with its line", function()
    local place = stage.place(2)
    local function wrong(hold)
      hold("right", 1)
    end
    local _, message = pcall(testing.play, course(), { input = wrong })
    assert.matches(place .. " hold: input: expected a table", message, 1, true)
  end)
end)

describe("testing.sweep", function()
  after_each(stage.clear)

  local FLOORS = [[
    #.....-----.......#
    #.P...........//..#
    ######ii###########
    ###################]]

  it("passes smooth floors, and leaves the level as new", function()
    local game = stage.start(FLOORS)
    assert.equal(3, assert(testing.sweep(game))) -- The platform, and the floor on each side of the ramps.
    assert.equal(0, game.level.time)
    assert.equal(1, #game.level:entities())
  end)

  it("finds a lip of one pixel in sixteen, and says where", function()
    local sunken = { polygon = { 0, 1 / 16, 1, 1 / 16, 1, 1, 0, 1 } }
    local game = stage.game({ { map = stage.grid("\n\n######ssssss"), terrain = { tiles = { s = sunken } } } })
    local floors, message, snags = testing.sweep(game)
    assert.is_nil(floors)
    assert.equal(1, #snags)
    assert.near(6, snags[1].x, 0.1)
    assert.matches("a box snagged at speed %-", message)
    assert.equal(2, testing.sweep(game, { lip = 0.03 }))
  end)

  it("finds the seams of a floor made of a box per tile", function()
    local function block(level, marker)
      level:spawn("block", { type = "static", x = marker.x, y = marker.y, width = 1, height = 1 })
    end
    local rows = ("B"):rep(20) .. "\n" .. ("B"):rep(20)
    local floors, message, snags = testing.sweep(stage.game({ { map = stage.grid(rows), spawn = { B = block } } }))
    assert.is_nil(floors)
    assert.matches("rough floor", message)
    for _, snag in ipairs(snags) do
      assert.near(0, snag.y, 0.1)
    end
    assert.equal(1, testing.sweep(stage.game({ { map = stage.grid(rows) } })))
  end)

  it("does not pass a level without a floor", function()
    assert.matches("no floor", (select(2, testing.sweep(stage.game({ {} })))))
  end)
end)
