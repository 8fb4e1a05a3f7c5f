local engine = require("spec.support.engine")
local stage = require("spec.game.support.stage")
local tileweld = require("tileweld")
local run = stage.run

local ROOM = ".P......\n########"

local function recorder(list)
  return function(_, marker)
    list[#list + 1] = { marker.kind, marker.x, marker.y, marker.width, marker.height }
  end
end

local function load_text(name, text)
  return assert(tileweld.load(name, {
    read = function()
      return text
    end,
  }))
end

describe("markers", function()
  after_each(stage.clear)

  it("spawn in reading order and leave their cells empty", function()
    local seen = {}
    local spawn = { o = recorder(seen), ["é"] = recorder(seen), unused = error }
    local game = stage.game({ { map = stage.grid(".é.o\no###"), terrain = { tile_size = 2 }, spawn = spawn } })
    assert.same({ { "é", 3, 1, 2, 2 }, { "o", 7, 1, 2, 2 }, { "o", 1, 3, 2, 2 } }, seen)
    assert.equal(0, game.level.terrain:get(0, 1))
    assert.is_false(game.level.terrain:contains(1, 3))
  end)

  it("come from Tiled objects, by class or else by name, and follow the terrain's placement", function()
    local map = load_text(
      "level.tmx",
      [[<map orientation="orthogonal" width="1" height="1" tilewidth="16" tileheight="16">
      <tileset firstgid="1" name="t" tilewidth="16" tileheight="16" tilecount="99" columns="9"/>
      <layer name="Ground" width="1" height="1"><data encoding="csv">80</data></layer>
      <objectgroup name="Things"><object id="1" type="coin" x="32" y="16" width="16" height="8"/>
      <object id="2" name="P" x="8" y="8"><point/></object><object id="3" type="other" x="0" y="0"/>
      </objectgroup></map>]]
    )
    local seen = {}
    local spawn = { coin = recorder(seen), P = recorder(seen) }
    local terrain = { tile_size = 2, origin = { 100, 50 }, y_up = true }
    local game = stage.game({ { map = map, terrain = terrain, spawn = spawn } })
    assert.same({ { "coin", 105, 47.5, 2, 1 }, { "P", 101, 49, 0, 0 } }, seen)
    assert.same({ 101, 49 }, { game.level.terrain:position(0, 0) })
    assert.equal(80, game.level.terrain:get(0, 0))
  end)

  it("come from LDtk entities", function()
    local map = load_text(
      "level.ldtk",
      [[{ "jsonVersion": "1.5.3", "worldLayout": "Free", "defs": { "tilesets": [], "layers": [
        { "uid": 1, "identifier": "Things", "type": "Entities" },
        { "uid": 2, "identifier": "Collisions", "type": "IntGrid", "intGridValues": [{ "value": 1 }] } ] },
      "levels": [{ "identifier": "One", "worldX": 0, "worldY": 0, "pxWid": 16, "pxHei": 16, "layerInstances": [
        { "__identifier": "Things", "__type": "Entities", "layerDefUid": 1, "__cWid": 1, "__cHei": 1, "__gridSize": 16,
          "entityInstances": [{ "__identifier": "Key", "iid": "a", "px": [8, 0], "__pivot": [0.5, 1],
            "width": 4, "height": 6, "fieldInstances": [] }] },
        { "__identifier": "Collisions", "__type": "IntGrid", "layerDefUid": 2, "__cWid": 1, "__cHei": 1,
          "__gridSize": 16, "intGridCsv": [1] } ] }] }]]
    )
    local seen = {}
    stage.game({ { map = map, world = { meter = 16 }, spawn = { Key = recorder(seen) } } })
    assert.same({ { "Key", 8, -3, 4, 6 } }, seen)
  end)

  it("come with a room, where the room is", function()
    local seen = {}
    local game = stage.game({ { spawn = { o = recorder(seen) } } })
    game.level:add_room(10, -4, stage.grid(".o\n##"))
    assert.same({ { "o", 11.5, -3.5, 1, 1 } }, seen)
    assert.equal(0, game.level.terrain:get(11, -4))
    assert.is_true(game.level.terrain:contains(11.5, -2.5))
  end)

  -- The object is both a marker and solid, so the terrain shows where the marker belongs.
  local function tiled_room(attributes)
    return load_text(
      "room.tmx",
      "<map "
        .. attributes
        .. [[ width="2" height="1" tilewidth="32" tileheight="16">
      <tileset firstgid="1" name="t" tilewidth="32" tileheight="16" tilecount="9" columns="9"/>
      <layer name="Ground" width="2" height="1"><data encoding="csv">1,1</data></layer>
      <objectgroup name="Things"><object id="1" type="box" x="200" y="120" width="16" height="16">
      <properties><property name="collidable" type="bool" value="true"/></properties></object></objectgroup></map>]]
    )
  end

  for _, attributes in ipairs({
    'orientation="orthogonal"',
    'orientation="isometric"',
    'orientation="staggered" staggeraxis="y" staggerindex="odd"',
    'orientation="hexagonal" staggeraxis="x" staggerindex="even" hexsidelength="16"',
  }) do
    it("lie on the objects of a room with " .. attributes, function()
      local map = tiled_room(attributes)
      for _, definition in ipairs({
        { map = map, world = { meter = 16 } },
        { map = map, terrain = { tile_size = { 2, 1 }, origin = { 7, 9 }, y_up = true } },
        { map = stage.grid("#") },
      }) do
        local last
        definition.spawn = {
          box = function(_, marker)
            last = marker
          end,
        }
        local level = stage.game({ definition }).level
        level:add_room(40, -6, map)
        for _, side in ipairs({ -1, 1 }) do
          local hit = assert(level.world:raycast(last.x + side * last.width, last.y, last.x, last.y))
          assert.near(last.x + side * last.width / 2, hit.x, last.width / 10)
        end
      end
    end)
  end

  it("come with a room of characters when the terrain has several layers", function()
    local seen = {}
    local level = stage.game({ { map = stage.grid("#"), spawn = { o = recorder(seen) } } }).level
    level:add_room(5, 0, tiled_room('orientation="orthogonal"'))
    level:add_room(10, 0, stage.grid("o#"), { layer = "tiles" })
    level:add_room(20, 0, load_text("room.txt", "o#"))
    assert.same({ { "o", 10.5, 0.5, 1, 1 }, { "o", 20.5, 0.5, 1, 1 } }, seen)
    assert.is_false(level.terrain:contains(10.5, 0.5) or level.terrain:contains(20.5, 0.5))
  end)
end)

describe("the clock", function()
  after_each(stage.clear)

  it("gives the same run at any frame rate", function()
    local ends = {}
    for index, rate in ipairs({ 60, 144, 25 }) do
      local game = stage.game({ stage.definition(ROOM) })
      for _ = 1, rate do
        game:update(1 / rate, { right = true })
      end
      ends[index] = { game.level.time, game.level.player.body:position() }
    end
    assert.near(1, ends[1][1], 1e-9)
    assert.same(ends[1], ends[2])
    assert.same(ends[1], ends[3])
  end)

  it("takes no new press from an input that is held through a change of level", function()
    local definition, restarts, jumps = stage.definition(ROOM), 0, 0
    function definition.script(level)
      level:on("jump", function()
        jumps = jumps + 1
      end)
      while not level:pressed("again") do
        level:wait(0)
      end
      restarts = restarts + 1
      level.game:restart()
    end
    local game = stage.game({ definition })
    run(game, 0.5, { jump = true })
    run(game, 0.5, { jump = true, again = true })
    assert.same({ 1, 1 }, { restarts, jumps })
    game:restart()
    run(game, 0.5, { jump = true })
    assert.equal(2, jumps)
  end)

  it("draws between steps, but not along a teleport", function()
    local game = stage.game({ {} })
    local cart = game.level:spawn("cart", { type = "kinematic", x = 0, y = 0, radius = 1 })
    cart.body:set_velocity(60, 0)
    game:update(2.25 * stage.STEP)
    assert.near(2, cart.body:position(), 1e-4)
    assert.near(1.25, cart:draw_position(), 1e-4)
    cart:teleport(50, 0)
    assert.near(50, cart:draw_position(), 1e-4)
  end)

  it("keeps a tap that falls between two steps, for one step", function()
    local game, presses = stage.game({ {} }), {}
    game.level:every(0, function()
      presses[#presses + 1] = game.level:pressed("dig")
    end)
    game:update(stage.STEP / 4, { dig = true })
    game:update(stage.STEP * 1.75, { dig = false })
    game:update(stage.STEP * 2, { dig = 0.5 })
    assert.same({ true, false, true, false }, presses)
  end)

  it("does not try to make up for a long stall", function()
    local game = stage.game({ {} })
    game:update(1e9)
    assert.near(0.25, game.level.time, stage.STEP)
  end)
end)

describe("a game", function()
  after_each(stage.clear)

  it("goes through its levels, keeps its data, and finishes", function()
    local function script(level)
      level:wait(0.1)
      table.insert(level.game.data, level.name)
      level.game:next()
      assert.equal(level, level.game.level)
    end
    local game = stage.game({ { name = "one", script = script }, { script = script } })
    run(game, 1)
    assert.same({ "one", "level 2" }, game.data)
    assert.is_true(game.finished)
    assert.is_nil(game.level)
    game:load("one")
    assert.is_false(game.finished)
    assert.equal(1, game.level.index)
  end)

  it("leaves nothing behind after a restart", function()
    local left, fired = setmetatable({}, { __mode = "v" }), 0
    local definition = stage.definition(ROOM)
    function definition.script(level)
      left[#left + 1], left[#left + 2], left[#left + 3] = level, level.player, level.world
      level:after(0.5, function()
        fired = fired + 1
      end)
      level:wait(0.5)
      fired = fired + 1
    end
    local game = stage.game({ definition })
    local function spoil_and_restart()
      local level = game.level
      level.terrain:set(3, 1, 0)
      level:spawn("crate", { x = 5, y = 0, width = 1, height = 1 })
      run(game, 0.4)
      game:restart()
      assert.is_true(level.world:is_destroyed())
      assert.is_true(level.player.removed)
    end
    for _ = 1, 200 do -- More worlds than Box2D 3 can have at once.
      game:restart()
    end
    spoil_and_restart()
    run(game, 0.4)
    assert.equal(0, fired)
    assert.equal(1, #game.level:entities())
    assert.equal(tileweld.tile("#"), game.level.terrain:get(3, 1))
    if jit then
      jit.flush() -- Compiled traces hold on to the closures that they call.
    end
    for _ = 1, 4 do
      collectgarbage()
    end
    local survivors = 0
    for _ in pairs(left) do
      survivors = survivors + 1
    end
    assert.equal(3, survivors)
  end)

  it("shares nothing with another game", function()
    local definition = stage.definition(ROOM)
    local first, second = stage.game({ definition }), stage.game({ definition })
    first.level.terrain:set(1, 1, 0)
    run(first, 0.5)
    run(second, 0.5)
    assert.is_false(first.level.player.controller.grounded)
    assert.is_true(second.level.player.controller.grounded)
  end)

  it("keeps the running level when the next fails to load", function()
    local worlds = {}
    local counting = {
      world = function(options)
        worlds[#worlds + 1] = engine.world(options)
        return worlds[#worlds]
      end,
    }
    local broken = { map = stage.grid("x#"), spawn = { x = error } }
    local game = stage.game({ stage.definition(ROOM), broken, { map = "no/such/map.txt" } }, { engine = counting })
    local level = game.level
    assert.has_error(function()
      game:next()
    end)
    assert.error_matches(function()
      game:load(3)
    end, "no/such/map.txt", 1, true)
    assert.is_true(worlds[2]:is_destroyed())
    run(game, 0.5)
    assert.equal(level, game.level)
    assert.is_true(level.player.controller.grounded)
  end)

  it("changes level at once for an event that is sent between updates", function()
    local game = stage.game({ {}, {} })
    game.level:on("skip", function()
      game:next()
    end)
    game.level:emit("skip")
    assert.equal(2, game.level.index)
  end)

  it("can be destroyed from a handler, and twice", function()
    local game = stage.game({ {} })
    local world = game.level.world
    game.level:after(0, function()
      game:destroy()
    end)
    game:update(0.1)
    assert.is_true(world:is_destroyed())
    game:destroy()
    assert.error_matches(function()
      game:update(0.1)
    end, "has been destroyed")
  end)

  it("refuses misuse at the caller's line, and changes nothing", function()
    local new = require("tileweld.game").new
    local game = stage.game({ stage.definition(ROOM) })
    local old = game.level
    game:restart()
    local level = game.level
    local bodies = #level.world:bodies()
    -- stylua: ignore
    local cases = {
      { "at least one level", new, { levels = {} } },
      { 'level 1: unknown option "tiles"', new, { levels = { { tiles = {} } } } },
      { 'level 1: spawn["P"]: expected a function', new, { levels = { { spawn = { P = 1 } } } } },
      { "engine: expected a module", new, { levels = { {} }, engine = "love" } },
      { "dt: expected a finite number, got NaN", game.update, game, 0 / 0 },
      { 'input "left": expected a finite number', game.update, game, 0.1, { left = "yes" } },
      { "call it with a colon", game.update, 0.1 },
      { 'expected one of "level 1", got "two"', game.load, game, "two" },
      { "width and height, or radius", level.spawn, level, "a", { x = 0, y = 0 } },
      { "radius", level.spawn, level, "a", { x = 0, y = 0, radius = -1 } },
      { "handler: expected a function", level.on, level, "touch", "player" },
      { "filter 1", level.on, level, "touch", nil, print },
      { "seconds: expected a number of at least 0", level.after, level, -1, print },
      { "only a script can wait", level.wait, level, "touch", "player", "coin" },
      { "has been unloaded", old.entities, old },
      { "has been removed", old.player.teleport, old.player, 0, 0 },
    }
    for _, case in ipairs(cases) do
      local place = stage.place(2)
      local ok, message = pcall(function()
        case[2](case[3], case[4], case[5], case[6])
      end)
      assert.is_false(ok)
      assert.matches(case[1], message, 1, true)
      assert.equal(place, message:sub(1, #place))
    end
    assert.equal(bodies, #level.world:bodies())
    assert.equal(0, level.time)
  end)
end)
