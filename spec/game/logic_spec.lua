local stage = require("spec.game.support.stage")
local run, start = stage.run, stage.start

local PATH = [[
  .P...~~~.....#
  ##########x###]]

local function note(log, text)
  return function()
    log[#log + 1] = text
  end
end

describe("handlers", function()
  after_each(stage.clear)

  it("hear of touches by kind, by entity and in either order", function()
    local game, level, player = start(PATH)
    local log = {}
    local coin = level:spawn("coin", { x = 3, y = 0.5, radius = 0.3, sensor = true })
    level:on("touch", "player", "coin", function(first, second)
      assert.equal(player, first)
      second:remove()
    end)
    level:on("touch", player, coin, function()
      log[#log + 1] = coin.body:position()
    end)
    level:on("touch", "coin", "player", note(log, "reversed"))
    level:on("touch", "player", "beetle", note(log, "wrong kind"))
    run(game, 1, { right = true })
    assert.same({ 3, "reversed" }, log)
    assert.is_true(coin.body:is_destroyed())
    assert.same({ player }, level:entities())
  end)

  it("give the normal towards the first entity", function()
    local game, level, player = start(PATH)
    local normals = {}
    level:spawn("crate", { x = 3.5, y = 0.6, width = 1, height = 0.8 })
    player:teleport(3.5, -1)
    level:on("touch", "player", "crate", function(_, _, normal)
      normals.player = normal[2]
    end)
    level:on("touch", "crate", "player", function(_, _, normal)
      normals.crate = normal[2]
    end)
    run(game, 0.5)
    assert.near(-1, normals.player, 0.01)
    assert.near(1, normals.crate, 0.01)
  end)

  it("hear of a kind of tile, and may dig and spawn", function()
    local game, level = start(PATH)
    level:on("touch", "player", "x", function(_, tile)
      level.terrain:set(tile.col, tile.row, 0)
      level:spawn("rubble", { x = tile.col + 0.5, y = tile.row + 0.7, radius = 0.1 })
    end)
    run(game, 2, { right = true })
    assert.equal(0, level.terrain:get(10, 1))
    assert.equal(1, #level:entities("rubble"))
  end)

  it("hear of the next tile of a kind once the first is dug", function()
    local game, level, player = start("P...\n#xx#")
    level:on("touch", "player", "x", function(_, tile)
      level.terrain:set(tile.col, tile.row, 0)
    end)
    player:teleport(2, 0.5)
    run(game, 1)
    assert.is_true(select(2, player.body:position()) > 2)
  end)

  it("hear once of entering and leaving a region of tiles or an entity", function()
    local game, level = start(PATH)
    local log = {}
    level:spawn("zone", { x = 10, y = 0.5, width = 1, height = 1, sensor = true })
    for _, region in ipairs({ "water", "zone" }) do
      level:on("enter", "player", region, note(log, "into " .. region))
      level:on("leave", "player", region, note(log, "out of " .. region))
    end
    run(game, 2, { right = true })
    assert.same({ "into water", "out of water", "into zone", "out of zone" }, log)
  end)

  it("hear no more of an entity once it is removed", function()
    local game, level = start(PATH)
    local taken = 0
    level:spawn("coin", { x = 1.5, y = -3, width = 3, height = 0.2, sensor = true })
    level:spawn("thief", { x = 0.5, y = -3, radius = 0.3 })
    level:spawn("thief", { x = 2.5, y = -3, radius = 0.3 })
    level:on("touch", "thief", "coin", function(_, coin)
      taken = taken + 1
      coin:remove()
    end)
    run(game, 0.2)
    assert.equal(1, taken)
  end)

  it("count an entity whose body was destroyed as removed", function()
    local game, level, player = start(PATH)
    player.body:destroy()
    run(game, 0.1)
    assert.same({}, level:entities())
  end)

  it("can be cancelled and added during an event", function()
    local _, level = start(PATH)
    local log, cancel = {}, nil
    level:on("bell", 2, note(log, "filtered"))
    level:on("bell", function()
      cancel()
      level:on("bell", note(log, "added"))
    end)
    cancel = level:on("bell", note(log, "cancelled"))
    level:emit("bell", 1)
    assert.same({}, log)
    level:emit("bell", 2)
    assert.same({ "filtered", "added" }, log)
  end)

  it("are stopped when they emit their own event without end", function()
    local _, level = start(PATH)
    local function echo()
      level:emit("echo")
    end
    level:on("echo", echo)
    level:on("echo", echo)
    assert.error_matches(echo, "emit it again")
  end)
end)

describe("timers and scripts", function()
  after_each(stage.clear)

  it("fire on the step that is due, without drift", function()
    local game = stage.game({ {} })
    local level, steps, ticks = game.level, {}, 0
    level:after(0.1, function()
      steps[#steps + 1] = math.floor(level.time * 60 + 0.5)
    end)
    level:after(0.1, error)()
    local stop = level:every(0.025, function()
      ticks = ticks + 1
    end)
    run(game, 10)
    stop()
    run(game, 1)
    assert.same({ 6 }, steps)
    assert.equal(400, ticks)
  end)

  it("wait for time and for events", function()
    local game, level, player = start(PATH)
    local log = {}
    level:start(function(greeting)
      log[1] = greeting
      local from = level.time
      level:wait(0.25)
      log[2] = math.floor((level.time - from) * 60 + 0.5)
      local visitor, tile = level:wait("enter", player, "~")
      log[3] = visitor == player and tile.col
      log[4] = select(2, level:wait("door", "red"))
    end, "hello")
    run(game, 1, { right = true })
    level:emit("door", "blue", "no")
    level:emit("door", "red", "open")
    assert.same({ "hello", 15, 5, "open" }, log)
  end)

  it("can be cancelled while waiting, and by themselves", function()
    local game, level = start(PATH)
    local log, stop = {}, nil
    level:start(function()
      level:wait(0.1)
      log[#log + 1] = "cancelled"
    end)()
    stop = level:start(function()
      while true do
        level:wait(0)
        log[#log + 1] = "once"
        stop()
      end
    end)
    run(game, 0.5)
    assert.same({ "once" }, log)
  end)

  it("do not let a handler wait in place of the script that set it off", function()
    local _, level = start(PATH)
    level:on("bell", function()
      level:wait(1)
    end)
    assert.error_matches(function()
      level:start(level.emit, level, "bell")
    end, "only a script can wait")
  end)
end)

describe("an error", function()
  after_each(stage.clear)

  local FAULT_PLACE = stage.place(2)
  local function fault(problem)
    error(problem, 0)
  end

  local WAYS = {
    ["a script"] = function(level, fn)
      level:start(function()
        level:wait(0.1)
        fn()
      end)
    end,
    ["a timer"] = function(level, fn)
      level:after(0.1, fn)
    end,
    ["a handler"] = function(level, fn)
      level:on("enter", "player", "water", fn)
    end,
    ["an update"] = function(level, fn)
      function level.player.update(player)
        player.update = nil
        fn()
      end
    end,
  }

  for name, install in pairs(WAYS) do
    it("in " .. name .. " names its file and line, and the level goes on", function()
      for _, problem in ipairs({ "no position", false }) do
        local game, level, player = start(PATH)
        local ticks = 0
        install(level, function()
          fault(problem)
        end)
        level:every(0, function()
          ticks = ticks + 1
        end)
        local from = level.time
        local ok, message = pcall(run, game, 1, { right = true })
        assert.is_false(ok)
        assert.equal(FAULT_PLACE, message:sub(1, #FAULT_PLACE))
        assert.near((level.time - from) * 60, ticks, 1e-6)
        run(game, 2, { right = true })
        assert.near(12.65, player.body:position(), 0.03)
      end
    end)
  end

  it("does not hide another in the same step", function()
    local game, level = start(PATH)
    level:after(0, function()
      error("first")
    end)
    level:after(0, function()
      game:update(1)
    end)
    local _, message = pcall(game.update, game, stage.STEP)
    assert.matches("first.*called from inside a handler", message)
  end)
end)
