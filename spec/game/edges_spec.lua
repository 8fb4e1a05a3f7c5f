local stage = require("spec.game.support.stage")
local run = stage.run

local function nothing() end

local function sensor(level, kind, x)
  return level:spawn(kind, { x = x, y = 0.5, width = 1, height = 1, sensor = true })
end

describe("an entity", function()
  after_each(stage.clear)

  it("has its data, its position and its level", function()
    local level, data = stage.game({ {} }).level, {}
    local crate = level:spawn("crate", { x = 1, y = 2, radius = 0.5, data = data })
    assert.is_true(crate.data == data and crate.level == level and crate.body.data == crate)
    assert.same({ 1, 2 }, { crate:position() })
  end)

  it("hears how fast it touched another", function()
    local game, speeds = stage.game({ { world = { gravity = { 0, 0 } } } }), {}
    game.level:spawn("ball", { x = 0, y = 0, radius = 0.5 }).body:set_velocity(3, 0)
    game.level:spawn("wall", { type = "static", x = 2, y = 0, width = 1, height = 1 })
    game.level:on("touch", function(entity, _, _, speed)
      speeds[entity.kind] = math.floor(speed * 100 + 0.5)
    end)
    run(game, 0.5)
    assert.same({ ball = 300, wall = 300 }, speeds)
  end)

  for way, remove in pairs({
    removed = function(_, player)
      player:remove()
    end,
    ["removed by a handler"] = function(level, player)
      level:after(0, function()
        player:remove()
      end)
    end,
    ["left without its body"] = function(_, player)
      player.body:destroy()
    end,
  }) do
    it("that is " .. way .. " leaves the sensors that it is in, once", function()
      local game, level, player = stage.start("P~~\n###")
      local zone, log = sensor(level, "zone", 1.5), {}
      level:on("leave", player, function(_, region)
        log[#log + 1] = region == zone and "zone" or region.properties.kind
      end)
      player:teleport(1.5, 0.5)
      run(game, 0.1)
      remove(level, player)
      run(game, 0.1)
      table.sort(log)
      assert.same({ "water", "zone" }, log)
    end)
  end

  it("leaves a sensor that is removed around it", function()
    local game, level = stage.start("P\n#")
    local zone, left = sensor(level, "zone", 0.5), 0
    level:on("leave", "player", zone, function()
      left = left + 1
    end)
    run(game, 0.1)
    zone:remove()
    run(game, 0.1)
    assert.equal(1, left)
  end)
end)

describe("a level", function()
  after_each(stage.clear)

  it("removes a room with its entities, but not the player or one that was let go", function()
    local definition = stage.definition("o\n#")
    function definition.spawn.o(level, at)
      sensor(level, "coin", at.x)
    end
    local level = stage.game({ definition }).level
    local first, second = level:add_room(5, 0, stage.grid("Poo\n###")), level:add_room(9, 0, stage.grid("o\n#"))
    level:entities("coin")[3].room = nil
    level:remove_room(first)
    level:remove_room(first)
    local places = {}
    for index, entity in ipairs(level:entities()) do
      places[index] = entity:position()
    end
    assert.same({ 0.5, 5.5, 7.5, 9.5 }, places)
    assert.same({ 0, second }, { level.terrain:get(5, 1), level:entities()[4].room })
    assert.matches("a room of this terrain", select(2, pcall(level.remove_room, level, nil)))
    assert.equal(4, #level:entities())
  end)

  it("raises at the line that sets its time or its input", function()
    local level = stage.game({ {} }).level
    for _, name in ipairs({ "time", "input" }) do
      local place = stage.place(2)
      local _, message = pcall(function()
        level[name] = 5
      end)
      assert.matches(place .. " level." .. name .. " is set by the game", message, 1, true)
    end
    assert.same({ 0, {} }, { level.time, level.input })
  end)

  it("and its game ask for a colon in every call", function()
    local game = stage.game({ {} })
    local names = {
      [game] = "destroy load next reload restart restore save update",
      [game.level] = "add_room after emit entities every on pressed remove_room spawn start wait",
    }
    for owner, list in pairs(names) do
      for name in list:gmatch("%S+") do
        assert.matches("call it with a colon", select(2, pcall(owner[name], 5)))
      end
    end
  end)

  it("passes on signed axes and the game's own values as input", function()
    local game, aim = stage.game({ {} }), { 3, 4 }
    game:update(stage.STEP, { x = -0.5, mouse_x = 640, tool = "pick", aim = aim, fire = 0 })
    assert.same({ x = -0.5, mouse_x = 640, tool = "pick", aim = aim }, game.level.input)
    assert.matches('input "x": expected a finite', select(2, pcall(game.update, game, 0, { x = 0 / 0 })))
  end)
end)

describe("a filter that can never match is said aloud:", function()
  after_each(stage.clear)

  local function warnings_of(...)
    local game = stage.game({ stage.definition("P~\n##") })
    local level, arguments = game.level, { ... }
    sensor(level, "exit", 5)
    level:spawn("door", { type = "static", x = 9, y = 0, radius = 1 })
    arguments[#arguments + 1] = nothing
    level:on((table.unpack or unpack)(arguments)) -- luacheck: ignore 113 143
    run(game, 0.1)
    return table.concat(game.warnings, "\n")
  end

  for expected, filters in pairs({
    ["the event has 1 values"] = { "jump", "player", "exit" },
    ["the first value is an entity"] = { "touch", 35 },
    ["add a handler for each"] = { "touch", "player", { "exit", "door" } },
    ["that value is not an entity or terrain"] = { "land", "player", "water" },
    ['"water" is terrain, which comes second'] = { "touch", "water", "player" },
    ['the sensor "exit" comes second'] = { "enter", "exit", "player" },
    ["while neither is dynamic"] = { "touch", "door", "exit" },
    ['did you mean "exit"'] = { "enter", "player", "exti" },
    ['did you mean "water"'] = { "enter", "player", "watter" },
  }) do
    it(expected, function()
      assert.matches(expected, warnings_of((table.unpack or unpack)(filters)), 1, true) -- luacheck: ignore 113 143
    end)
  end

  it("an entity that has been removed", function()
    local game, level, player = stage.start("P\n#")
    player:remove()
    level:on("touch", player, nothing)
    assert.matches("that entity has been removed", game.warnings[1])
  end)

  it("but not one that may match later", function()
    assert.equal("", warnings_of("touch", "exit", "player"))
    assert.equal("", warnings_of("touch", "bullet", "floor"))
    assert.equal("", warnings_of("stand", "player", 35):gsub("level .* is off.*", ""))
  end)
end)
