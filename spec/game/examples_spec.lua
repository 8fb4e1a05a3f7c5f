local adventure = require("examples.platformer.adventure")
local proof = require("examples.platformer.proof")
local stage = require("spec.game.support.stage")
local testing = require("tileweld.game.testing")

local function output_of(command)
  local pipe = assert(io.popen(command .. " 2>&1"))
  local text = pipe:read("*a")
  pipe:close()
  return text
end

describe("the platformer", function()
  local game

  local function start(level, seed)
    if game then
      game:destroy()
    end
    game = adventure({ folder = "examples/platformer/", seed = seed or 1, start = level })
  end

  teardown(function()
    game:destroy()
  end)

  local function prove(level, seed)
    return assert(testing.solve(function()
      return adventure({ folder = "examples/platformer/", seed = seed or 1, start = level })
    end, proof))
  end

  it("is proved level by level, and played to its ending with those inputs", function()
    start(1)
    for index, needed in ipairs({ "escaped", "opened", "dug" }) do
      local seen
      game.level:on(needed, function()
        seen = true
      end)
      assert.equal(index, game.level.index)
      assert(testing.play(game, { input = prove(index) }))
      assert(seen, needed)
    end
    assert.same({ true, 0 }, { game.finished, game.data.tumbles })
  end)

  it("has a way through the mine whatever the order of its rooms", function()
    local orders = {}
    for seed = 2, os.getenv("TILEWELD_THOROUGH") and 40 or 3 do
      start(3, seed)
      local order = ""
      for _, room in ipairs(game.level.rooms) do
        order = order .. " " .. room.name
      end
      orders[order] = true
      assert(testing.play(game, { input = prove(3, seed) }))
    end
    assert.is_not_nil(next(orders, (next(orders))))
  end)

  it("has a weasel that wakes at the digging, and hunts the player down through the tunnel", function()
    start(1)
    local level = game.level
    level.player:teleport(49.5 * 16, 184)
    for _ = 1, 3 do
      stage.run(game, 0.02, { right = true, dig = true })
      stage.run(game, 0.3, { right = true })
    end
    assert.is_true(level.player.body:position() > 52 * 16)
    assert.is_true(stage.run(game, 8, nil, function()
      return level.player.removed
    end))
    local x, y = level:entities("weasel")[1].body:position()
    assert.is_true(x > 51 * 16 and y > 11 * 16)
  end)

  it("repeats a run exactly, after a restart too", function()
    local route = prove(1)
    local function trace()
      local level, places = game.level, {}
      assert(testing.play(game, {
        input = route,
        goal = function()
          for _, beetle in ipairs(level:entities("beetle")) do
            places[#places + 1] = ("%.17g %.17g"):format(beetle.body:position())
          end
          places[#places + 1] = level.player.removed or ("%.17g %.17g"):format(level.player.body:position())
          return level.player.removed
        end,
      }))
      return places
    end
    start(1)
    local first = trace()
    game:restart()
    assert.same(first, trace())
  end)

  it("starts the level again after a beetle or spikes", function()
    for level, y in ipairs({ 184, 248 }) do
      start(level)
      stage.run(game, 2) -- The lift moves away from the pit's edge.
      game.level.player:teleport(22 * 16, y)
      assert.is_true(stage.run(game, 2.5, { right = true }, function()
        return game.data.tumbles == 1
      end))
      assert.equal(0, game.level.time)
    end
  end)

  it("keeps the gate shut until the switch is thrown", function()
    start(2)
    game.level.player:teleport(47 * 16, 248)
    stage.run(game, 2, { right = true })
    assert.is_true(game.level.player.body:position() < 50 * 16)
  end)

  it("has smooth floors", function()
    for level = 1, 3 do
      start(level)
      assert.is_true(assert(testing.sweep(game, { speeds = { 53, 134 } })) >= 5)
    end
  end)

  if not love then
    it("plays itself from the command line", function()
      local text = output_of((os.getenv("LUA") or "lua5.4") .. " examples/platformer/playthrough.lua")
      assert.matches("Clover Meadow.*Frost Peak.*The Old Mine.*The mole is home", text)
    end)
  elseif not output_of("command -v xvfb-run"):find("/") then
    pending("is drawn in a window (needs xvfb-run)")
  else
    it("is drawn in a window, and answers to the keyboard and a gamepad", function()
      local text = output_of([[(copy=$(mktemp -d) && cp -R examples/platformer/. "$copy" &&
        mv "$copy/main.lua" "$copy/platformer_main.lua" && cp spec/game/support/window.lua "$copy/main.lua" &&
        timeout 120 xvfb-run -a love "$copy"; rm -r "$copy")]])
      assert.matches("drew the ending", text)
    end)
  end
end)
