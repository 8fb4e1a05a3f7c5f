local picture = require("spec.game.support.picture")
local stage = require("spec.game.support.stage")
local tileweld = require("tileweld")
local run = stage.run

local FLOOR = ".P..................\n####################"

local function pickup(level, at)
  level:spawn("coin", { x = at.x, y = at.y, radius = 0.3, sensor = true })
end

---A function that makes a new game of one level.
local function maker(text, script, tuning)
  return function()
    local definition = stage.definition(text, tuning)
    definition.spawn.o, definition.script = text:find("o") and pickup or nil, script
    definition.terrain = { tiles = { H = { sensor = true, properties = { kind = "ladder" } } } }
    for key, tile in pairs(stage.TILES) do
      definition.terrain.tiles[key] = tile
    end
    return stage.game({ definition }, { events = { "go", "taken" } })
  end
end

local function copy_of(game, new_game)
  local copy = new_game()
  assert(copy:restore(game:save()))
  picture.assert_same(game, copy)
  return copy
end

---Restores a game in a new one, and checks that both go on alike.
local function goes_on(game, new_game, seconds, input)
  local copy = copy_of(game, new_game)
  run(game, seconds, input)
  run(copy, seconds, input)
  picture.assert_same(game, copy, 0.02)
  assert.same({}, copy.warnings)
  return copy
end

local function count(level, ...)
  local arguments = { ... }
  local name = table.concat(arguments, " ")
  level[name] = 0
  table.insert(arguments, function()
    level[name] = level[name] + 1
  end)
  level:on((table.unpack or unpack)(arguments)) -- luacheck: ignore 113 143
end

describe("a restored game", function()
  after_each(stage.clear)

  it("goes on in mid-jump, on a ladder and on a lift, and neither jumps nor lands twice", function()
    local new_game = maker("....H.......\n....H.......\n.P..H.......\n############", function(level)
      count(level, "jump")
      count(level, "land")
      count(level, "stand")
      level.lift = level:spawn("lift", { type = "kinematic", x = 8, y = 2.5, width = 2, height = 0.2 })
      level:wait("stand", "player", "lift")
      level.lift.body:set_velocity(0, -1)
      level:wait(1)
      level.lift.body:set_velocity(0, 0)
    end, { climb_speed = 2, stand = true })
    local game = new_game()
    local player = game.level.player
    run(game, 0.2)
    run(game, 0.1, { jump = true })
    assert.equal(1, goes_on(game, new_game, 1.2, { jump = true }).level.jump)
    player:teleport(4.5, 2.5)
    run(game, 0.4, { up = true })
    assert.is_true(goes_on(game, new_game, 0.3).level.player.controller.climbing)
    player:teleport(8, 1.9)
    run(game, 0.5)
    assert.near(1.5, select(2, goes_on(game, new_game, 1.5).level.lift:position()), 0.02)
  end)

  it("has its hunters on their way, with the game's fields on their controllers", function()
    local function new_game()
      local function script(level)
        local prey = level:spawn("prey", { type = "static", x = 1.5, y = 3.5, radius = 0.2, sensor = true })
        level.hunter = level:spawn("hunter", { x = 1.5, y = 1.5, radius = 0.3 })
        level.hunter:control({ top_down = true, run_speed = 4 }).cry = print
        count(level, "arrive")
        level:wait(0.1)
        assert(level.hunter.controller:go_to(prey))
      end
      local map = stage.grid("######\n#....#\n####.#\n#....#\n######")
      return stage.game({ { map = map, world = { gravity = { 0, 0 } }, script = script } })
    end
    local game = new_game()
    for _ = 1, 7 do
      run(game, 0.5)
      game = copy_of(game, new_game)
    end
    assert.same({ 1, print, {} }, { game.level.arrive, game.level.hunter.controller.cry, game.warnings })
    assert.near(3.5, select(2, game.level.hunter:position()), 0.3)
  end)

  it("has a chaser finish its jumps over pits, whenever it is saved", function()
    local function new_game()
      local function script(level)
        level.chaser = level:spawn("chaser", { x = 0.5, y = 2.53, width = 0.7, height = 0.9 })
        level.chaser:control().input = {}
        count(level, "arrive")
        count(level, "stuck")
        level:wait(0.1)
        assert(level.chaser.controller:go_to(16.5, 0.5))
      end
      return stage.game({ { map = stage.grid(".\n..............####\n.\n###.....##"), script = script } })
    end
    for _, interval in ipairs({ 13, 29 }) do
      local game, in_air = new_game(), 0
      for _ = 1, 300 / interval do
        run(game, interval * stage.STEP)
        in_air = in_air + (game.level.chaser.controller.grounded and 0 or 1)
        game = copy_of(game, new_game)
      end
      assert.is_true(in_air >= 2)
      assert.same({ 1, 0 }, { game.level.arrive, game.level.stuck })
      assert.near(16.5, game.level.chaser:position(), 0.5)
    end
  end)

  it("does not begin a touch again, and does not miss one, on whichever step it is saved", function()
    local new_game = maker(".P.~~.o.i#\n##########", function(level)
      count(level, "touch")
      count(level, "enter", "player", "water")
      count(level, "leave", "player", "water")
      count(level, "leave", "player", "coin")
    end)
    local game, hopping = new_game(), new_game()
    for _ = 1, 70 do
      game:update(stage.STEP, { right = true })
      hopping:update(stage.STEP, { right = true })
      assert(hopping:restore(hopping:save()))
    end
    assert.equal(1, game.level["leave player water"])
    picture.assert_same(game, hopping, 0.02)
  end)

  it("keeps sleeping bodies asleep, and their touches quiet when they wake", function()
    local new_game = maker("~~.P\n####", function(level)
      level.crate = level:spawn("crate", { x = 1, y = 0.7, width = 0.5, height = 0.5 })
      count(level, "touch", "crate")
      count(level, "leave", "crate")
    end)
    local game = new_game()
    run(game, 2)
    local copy = goes_on(game, new_game, 0.1)
    assert.is_false(copy.level.crate.body:is_awake())
    copy.level.crate.body:wake()
    run(copy, 0.1)
    assert.same({ 2, 0 }, { copy.level["touch crate"], copy.level["leave crate"] })
  end)

  it("has the same ids, and gives no later entity one of them", function()
    local new_game = maker(".Poo\n####")
    local game = new_game()
    pickup(game.level, { x = 9, y = 0 })
    pickup(game.level, { x = 8, y = 0 })
    game.level:entities()[4]:remove()
    local level, ids = copy_of(game, new_game).level, {}
    pickup(level, { x = 7, y = 0 })
    for index, entity in ipairs(level:entities()) do
      ids[index] = entity.id
    end
    assert.same({ "P@1,0", "o@2,0", "o@3,0", "coin#2", "coin#3" }, ids)
  end)

  it("has its fields, with their cycles, shared tables and references", function()
    local new_game = maker(".Po\n###", function(level)
      level.cleared = "at the load"
    end)
    local game = new_game()
    local level, coin = game.level, game.level:entities("coin")[1]
    local ring = { "\0\n\255 text", 2 ^ 53, -0.1, math.huge, false, [-1.5] = true, [coin] = level.player }
    level.a, level.player.b, game.data.c, level.cleared = ring, ring, ring, nil
    level.a.ring = ring
    level.parts = { level, game, level.world, level.terrain, level.player.body, coin.shape, level.player.controller }
    coin.worth = 3
    coin:remove()
    local copy = copy_of(game, new_game)
    level, ring = copy.level, copy.level.a
    assert.is_true(ring == ring.ring and ring == level.player.b and ring == copy.data.c)
    assert.same(
      { "\0\n\255 text", 2 ^ 53, -0.1, math.huge, false, true },
      { ring[1], ring[2], ring[3], ring[4], ring[5], ring[-1.5] }
    )
    for key, value in pairs(ring) do
      coin = value == level.player and key or coin
    end
    assert.same({ true, 3 }, { coin.level == level and coin.removed, coin.worth })
    for index, part in ipairs({
      level,
      copy,
      level.world,
      level.terrain,
      level.player.body,
      false,
      level.player.controller,
    }) do
      assert.is_true(level.parts[index] == part or not part and level.parts[index]:is_destroyed())
    end
    assert.same({}, copy.warnings)
  end)

  it("fills the tables that its functions hold, and leaves a constant alone that a field no longer names", function()
    local SWORD, BOW = { reach = 1, use = print }, { reach = 9 }
    local new_game = maker(FLOOR, function(level)
      local score = { points = 0 }
      level.score, level.weapon = score, SWORD
      level:every(0.1, function()
        score.points = score.points + 1
      end)
    end)
    local game = new_game()
    run(game, 0.35)
    assert.equal(SWORD, copy_of(game, new_game).level.weapon)
    game.level.weapon = BOW
    assert.equal(5, goes_on(game, new_game, 0.2).level.score.points)
    assert.same({ reach = 1, use = print }, SWORD)
  end)

  it("says aloud which objects with a metatable are not as they were", function()
    local new_game = maker(FLOOR, function(level)
      level.health, level.bag = setmetatable({ points = 3 }, {}), setmetatable({ items = {} }, {})
      level.style = setmetatable({ name = "plain", sizes = { 0.1, 0.2 } }, {})
    end)
    local game, copy = new_game(), new_game()
    game.level.health.points, game.level.bag.items[1] = 2, "key"
    assert(copy:restore(game:save()))
    assert.equal(2, #copy.warnings)
    assert.matches('contents of "level.bag" have not come back', copy.warnings[1])
    assert.matches('contents of "level.health" have not come back', copy.warnings[2])
  end)

  it("loads with the data that the level was loaded with, and keeps the game's own table", function()
    local function new_game()
      local function script(level)
        level.game.data.visits = level.game.data.visits + 1
        level.was_armed = level.game.data.armed
        level:every(0.1, function()
          level.ticks = level.was_armed and "armed" or "not"
        end)
      end
      return stage.game({ { script = script } }, { data = { visits = 0, log = print } })
    end
    local game, copy = new_game(), new_game()
    local data = copy.data
    game:restart()
    game.data.armed, data.extra = true, 1
    assert(copy:restore(game:save()))
    assert.equal(data, copy.data)
    assert.same({ visits = 2, armed = true, log = print }, data)
  end)

  it("has the game's own bodies, joints, ships and pieces, in the objects that its script holds", function()
    local function new_game()
      local function script(level)
        local world = level.world
        local wheel = world:body({ type = "dynamic", x = 9, y = 1, data = "wheel" })
        wheel:circle({ radius = 0.5 })
        local axle = world:joint({ type = "revolute", body = wheel, motor_speed = 1 })
        level.ship = tileweld.terrain(world, stage.grid("###"), { type = "kinematic", origin = { 20, 0 } })
        level.spare = world:body({ x = 30 })
        level:every(0.25, function()
          axle:set_motor(axle:motor() + 1)
          level.spin = wheel:angular_velocity()
        end)
      end
      local map = stage.grid("B####\nB....\nB....\nB....\nB....\nB....\nB....\nBBBBB")
      return stage.game({ { map = map, terrain = { collapse = { anchors = { "B" } } }, script = script } })
    end
    local game = new_game()
    local level = game.level
    level.terrain:set(1, 0, 0)
    level.ship:set(1, 0, 0)
    level.ship:body():set_velocity(1, 0)
    level.spare:destroy()
    game:update(stage.STEP)
    level.piece = level.terrain:pieces()[1]
    level.piece:body():set_gravity_scale(0.1)
    local lamp = level:spawn("lamp", { x = 3.5, y = 2, radius = 0.2 })
    level.rope =
      level.world:joint({ type = "distance", body = lamp.body, other = level.piece, other_x = 3.5, other_y = 1 })
    run(game, 0.3)
    level = goes_on(game, new_game, 0.25).level
    assert.near(2, level.spin, 0.01)
    assert.is_true(level.rope.other == level.piece and level.piece == level.terrain:pieces()[1])
    assert.same({ 0, true }, { level.ship:get(1, 0), level.spare:is_destroyed() })
  end)

  for _, kind in ipairs({ "static", "dynamic" }) do
    it("drops what had just been cut loose from " .. kind .. " terrain, with its joints and event", function()
      local function new_game()
        local terrain = { type = kind, origin = { 3, 7 }, collapse = kind == "static" and { anchors = { "B" } } or nil }
        local function script(level)
          level.splits = 0
          level.terrain:on("split", function()
            level.splits = level.splits + 1
          end)
        end
        local map, world = stage.grid("BBBB###"), { gravity = { 0, 1 } }
        return stage.game({ { map = map, terrain = terrain, world = world, script = script } })
      end
      local game = new_game()
      local level = game.level
      for name, x in pairs({ stays = 4.5, goes = 9.5 }) do
        local body = level:spawn(name, { x = x, y = 9, radius = 0.2 }).body
        level[name] =
          level.world:joint({ type = "distance", body = body, other = level.terrain, other_x = x, other_y = 8 })
      end
      if kind == "dynamic" then
        level.terrain:body():set_angular_velocity(0.5)
      end
      level.terrain:set(4, 0, 0)
      local copy = new_game()
      assert(copy:restore(game:save()))
      run(game, 0.5)
      run(copy, 0.5)
      picture.assert_same(game, copy, 0.01)
      level = copy.level
      assert.same({ 1, {} }, { level.splits, copy.warnings })
      assert.equal(level.terrain, level.stays.other)
      assert.is_true(kind == "static" and level.goes:is_destroyed() or level.goes.other == level.terrain:pieces()[1])
    end)
  end

  it("does not count its edits again in a handler of the terrain", function()
    local new_game = maker(FLOOR, function(level)
      level.dug = 0
      level.terrain:on("change", function(changes)
        level.dug = level.dug + #changes
      end)
    end)
    local game = new_game()
    game.level.terrain:set(9, 1, 0)
    run(game, 0.1)
    assert.equal(1, goes_on(game, new_game, 0.1).level.dug)
  end)

  it("is drawn between its last two steps, as the saved one is", function()
    local new_game = maker(FLOOR)
    local game = new_game()
    run(game, 0.5, { right = true })
    local copy = copy_of(game, new_game)
    assert.near(game.level.player:draw_position(), copy.level.player:draw_position(), 0.001)
  end)

  it("has the wreck of a terrain that has lost its last cell", function()
    local function new_game()
      return stage.game({ { map = stage.grid("##.#"), terrain = { type = "dynamic" } } })
    end
    local game, copy = new_game(), new_game()
    game.level.wreck = game.level.terrain:detach(3, 0)
    game.level.terrain:fill(0, 0, 2, 1, 0)
    run(game, 0.1)
    assert(copy:restore(game:save()))
    assert.same({ true, 1 }, { copy.level.terrain:is_destroyed(), #copy.level.world:bodies() })
    assert.near(select(2, game.level.wreck:position(3, 0)), select(2, copy.level.wreck:position(3, 0)), 0.001)
    game.level.wreck:destroy()
    assert(copy:restore(game:save()))
    assert.same({ true, 0 }, { copy.level.terrain:is_destroyed(), #copy.level.world:bodies() })
  end)

  it("has its rooms with their entities, which go with them", function()
    local function new_game()
      local function ghost(level, at)
        level:spawn("ghost", { type = "kinematic", x = at.x, y = at.y, radius = 0.3 }).update = function(self)
          self.body:set_position(at.x + level.time, at.y)
        end
      end
      return stage.game({ { spawn = { g = ghost } } })
    end
    local game = new_game()
    game.level.hall = game.level:add_room(10, 0, stage.grid(".g\n##"))
    run(game, 0.1)
    local level = goes_on(game, new_game, 0.2).level
    level:remove_room(level.hall)
    assert.same({ {}, 0 }, { level:entities(), level.terrain:get(10, 1) })
  end)

  it("has the ground streamed in that the saved one had", function()
    local function new_game()
      local definition = stage.definition(".P\n" .. ("#"):rep(200))
      definition.terrain = { stream = { { 0, 0, 10, 10 } } }
      return stage.game({ definition })
    end
    local game = new_game()
    game.level.terrain:stream({ { 150, 0, 160, 10 } })
    game.level.player:teleport(155, 0.5)
    run(game, 0.1)
    assert.is_true(goes_on(game, new_game, 0.3).level.player.controller.grounded)
  end)

  it("is finished, or in a later level, if the saved one was or was about to be", function()
    local function new_game()
      return stage.game({ {}, { name = "two" } })
    end
    local game, saved = new_game(), nil
    game.level:after(0, function()
      game:next()
      saved = game:save()
    end)
    game:update(stage.STEP)
    assert.equal("two", copy_of(game, new_game).level.name)
    game:next()
    assert.is_true(copy_of(game, new_game).finished)
    assert(game:restore(saved))
    assert.same({ "two", false }, { game.level.name, game.finished })
  end)
end)

describe("what was pending in a save", function()
  after_each(stage.clear)

  it("fires when it was due, once, if it is a timer of the load", function()
    local new_game = maker(FLOOR, function(level)
      level.log = ""
      for _, seconds in ipairs({ 0.1, 0.5 }) do
        level:after(seconds, function()
          level.log = level.log .. " after " .. seconds
        end)
      end
      level.stop = level:every(0.3, function()
        level.log = level.log .. " every"
      end)
    end)
    local game = new_game()
    run(game, 0.4)
    local copy = goes_on(game, new_game, 0.25)
    assert.equal(" after 0.1 every after 0.5 every", copy.level.log)
    game.level.stop()
    goes_on(game, new_game, 0.5)
  end)

  it("comes back from a handler with the values and places that it was given", function()
    local new_game = maker(".P..xx....\n##########", function(level)
      level:on("touch", "player", "x", function(player, block)
        local x = player:position()
        level.hits = (level.hits or 0) + 1
        level:after(0.5, function()
          level.terrain:set(block.col, block.row, 0)
          level.hit_at = x
        end)
      end)
    end)
    local game = new_game()
    run(game, 0.5, { right = true })
    run(game, 0.1, { left = true })
    local level = goes_on(game, new_game, 0.4, { left = true }).level
    assert.same({ 1, 0 }, { level.hits, level.terrain:get(4, 0) })
    assert.near(3.65, level.hit_at, 0.05)
  end)

  it("comes back without the events that were sent on the way", function()
    local sounds = 0
    local new_game = maker(FLOOR, function(level)
      level:on("go", function()
        sounds = sounds + 1
      end)
      level:wait(0.1)
      level:emit("go")
      level:wait(5)
    end)
    local game = new_game()
    run(game, 0.2)
    goes_on(game, new_game, 0.2)
    assert.equal(1, sounds)
  end)

  it("comes back as the update of each shot in flight, through any number of restores", function()
    local new_game = maker(FLOOR, function(level)
      local turret = level:spawn("turret", { type = "static", x = 3, y = -2, radius = 0.3 })
      turret.reload, level.fired = 0.25, 0
      function turret.update(_, dt)
        turret.reload = turret.reload - dt
        if turret.reload <= 0 then
          turret.reload, level.fired = 0.25, level.fired + 1
          local shot = level:spawn("shot", { type = "kinematic", x = 4, y = -2, radius = 0.1 })
          function shot.update()
            shot.body:set_velocity(shot.body:velocity() + 0.1, 0)
          end
          level:after(0.9, function()
            level:emit("go", shot)
          end)
          level:on("go", shot, shot.remove)
        end
      end
    end)
    local game, hopping = new_game(), new_game()
    for _ = 1, 8 do
      run(game, 0.3)
      run(hopping, 0.3)
      hopping = copy_of(hopping, new_game)
      assert.same({}, hopping.warnings)
    end
    assert.is_true(#game.level:entities("shot") >= 3)
    picture.assert_same(game, hopping, 0.01)
  end)

  it("is where it was in a script that loops, with a save that does not grow", function()
    local new_game = maker(FLOOR, function(level)
      local function tick()
        level.ticks = (level.ticks or 0) + 1
        level:after(0.1, tick)
      end
      tick()
      for round = 1, math.huge do
        level.phase = "up " .. round
        level:wait(0.1)
        level.phase = "down " .. round
        level:wait(0.05)
      end
    end)
    local game = new_game()
    run(game, 1)
    local size = #game:save()
    run(game, 10.1)
    assert.is_true(#game:save() < size + 100)
    goes_on(game, new_game, 0.33)
  end)

  it("is past the waits of a script that depended on what has happened since", function()
    local new_game = maker(".P.o.o.......\n#############", function(level)
      level.coins = 0
      level:on("touch", "player", "coin", function(_, coin)
        level.coins = level.coins + 1
        coin:remove()
        level:emit("taken")
      end)
      while level.coins < 2 do
        level:wait("taken")
      end
      for wave = 1, 3 do
        level.wave, level.bat = wave, level:spawn("bat", { type = "kinematic", x = wave, y = -5, radius = 0.2 })
        while level:entities("bat")[1] do
          level:wait(0)
        end
      end
      level.won = true
    end)
    local game = new_game()
    run(game, 0.8, { right = true })
    for wave = 1, 3 do
      game = goes_on(game, new_game, 0.1)
      assert.equal(wave, game.level.wave)
      game.level.bat:remove()
      run(game, 0.1)
    end
    assert.is_true(game.level.won)
  end)

  it("goes on from the call of save, in a script that made a checkpoint", function()
    local saved, saves = nil, {}
    local new_game = maker(".P.o.~......\n############", function(level)
      level:on("enter", "player", "water", function()
        assert(level.game:restore(saved))
        assert.equal(level, level.game.level)
      end)
      level:wait("touch", "player", "coin")
      saved = level.game:save()
      saves[saved], level.flags = true, (level.flags or 0) + 1
    end)
    local game = new_game()
    local first = game.level
    assert.is_true(run(game, 2, { right = true }, function()
      return game.level ~= first
    end))
    run(game, 0.1, { left = true })
    assert.same({ 1, { [saved] = true }, {} }, { game.level.flags, saves, game.warnings })
    assert.near(3, game.level.player:position(), 0.5)
  end)

  it("is not lost if it is a contact of the step whose handler saves", function()
    local saved
    local new_game = maker(FLOOR, function(level)
      level.taken = 0
      pickup(level, { x = 3, y = 0.5 })
      pickup(level, { x = 3, y = 0.5 })
      level:on("touch", "player", "coin", function()
        level.taken = level.taken + 1
        saved = saved or level.game:save()
      end)
    end)
    local game = new_game()
    run(game, 0.5, { right = true })
    assert(game:restore(saved))
    assert.equal(1, game.level.taken)
    run(game, 0.1)
    assert.equal(2, game.level.taken)
  end)

  it("is said aloud if no function of the level made it", function()
    local new_game = maker(FLOOR)
    local game = new_game()
    game.level:after(2, print)
    game.level:on("go", print)
    game.level:start(game.level.wait, game.level, 3)
    game.level:spawn("shot", { x = 0, y = -9, radius = 0.1, update = type })
    assert(game:restore(game:save()))
    assert.equal(4, #game.warnings)
    assert.matches(
      'timer of 2 s.*handler of "go".*script that waited for 3.*"update" of an entity of the kind "shot"',
      table.concat(game.warnings)
    )
    assert.equal(1, #game.level:entities("shot"))
  end)

  it("is said aloud if a script takes another way than it did", function()
    local is_open = false
    local new_game = maker(FLOOR, function(level)
      level:wait(0)
      level:wait(0)
      while not is_open do
        level:wait(0)
      end
      level:wait(9)
    end)
    local game = new_game()
    run(game, 0.2)
    is_open = true
    assert(game:restore(game:save()))
    assert.matches("a script that waited for 0 did not take the same way again", game.warnings[1])
  end)

  it('can be made by a handler of "restore", and then neither doubles nor warns', function()
    local new_game = maker(FLOOR, function(level)
      level:on("restore", function()
        level:entities("shot")[1].update = function() end
        level:every(0, function()
          level.ticks = level.ticks + 1
        end)
      end)
    end)
    local game = new_game()
    game.level:spawn("shot", { x = 0, y = -9, radius = 0.1, update = type })
    for _ = 1, 3 do
      game.level.ticks = 0
      assert(game:restore(game:save()))
      game:update(stage.STEP)
      assert.same({ 1, {} }, { game.level.ticks, game.warnings })
    end
  end)
end)

describe("a save of a level that has been updated since", function()
  after_each(stage.clear)

  local function script(level)
    level.coins = 0
    level:on("touch", "player", "coin", function(_, coin)
      level.coins = level.coins + 1
      coin:remove()
    end)
  end

  local function coins_of(game)
    local places = {}
    for index, coin in ipairs(game.level:entities("coin")) do
      places[index] = coin:position()
    end
    return places
  end

  local function played()
    local game = maker(".P.o.....o..\n############", script)()
    game.level.terrain:set(11, 1, 0)
    run(game, 0.5, { right = true })
    run(game, 0.3)
    return game:save(), game.level.player:position()
  end

  it("has its edits over the new map, new markers, and none that were collected", function()
    local saved, x = played()
    local game = maker("oP.o.....o.#\n############", script)()
    assert(game:restore(saved))
    local level = game.level
    assert.same({ 9.5, 0.5 }, coins_of(game))
    assert.same({ 1, 0, tileweld.tile("#") }, { level.coins, level.terrain:get(11, 1), level.terrain:get(11, 0) })
    assert.near(x, level.player:position(), 0.001)
    assert.same({}, game.warnings)
  end)

  it("follows markers that have moved, and loses those that are gone", function()
    local saved, x = played()
    local game = maker("P.o.......o.\n############", script)()
    assert(game:restore(saved))
    assert.same({ 10.5 }, coins_of(game))
    assert.equal(1, #game.level:entities("player"))
    assert.near(x, game.level.player:position(), 0.001)
    game = maker(".P.o........\n############", script)()
    assert(game:restore(saved))
    assert.same({}, coins_of(game))
  end)

  it("knows the objects of an editor by their ids, and a lift follows its marker", function()
    local function game_of(objects)
      local map = { orientation = "orthogonal", width = 2, height = 1, tilewidth = 1, tileheight = 1 }
      map.tilesets = { { firstgid = 1, name = "tiles", tilewidth = 1, tileheight = 1, tilecount = 1, columns = 1 } }
      map.layers = {
        { type = "tilelayer", name = "ground", width = 2, height = 1, data = { 1, 1 } },
        { type = "objectgroup", name = "things", objects = objects },
      }
      local function lift(level, at)
        level.lift = level:spawn("lift", { type = "kinematic", x = at.x, y = at.y, width = at.width, height = 1 })
        level.lift.body:set_velocity(0, -1)
      end
      local function watch(level)
        for _, coin in ipairs(level:entities("coin")) do
          level:on("taken", coin, coin.remove)
        end
      end
      local spawn = { coin = pickup, lift = lift }
      return stage.game({ { map = assert(tileweld.load(map)), spawn = spawn, script = watch } })
    end
    local function object(id, class, x, width)
      return { id = id, type = class, x = x, y = -5, width = width or 0, height = 0 }
    end
    local old = game_of({ object(1, "coin", 1), object(2, "coin", 2), object(3, "coin", 3), object(4, "lift", 9, 2) })
    old.level:entities("coin")[1]:remove()
    run(old, 1)
    local new = game_of({ object(7, "coin", 1), object(2, "coin", 6), object(1, "coin", 5), object(4, "lift", 20, 4) })
    assert(new:restore(old:save()))
    assert.same({ 6, 1 }, coins_of(new))
    assert.is_nil(picture.difference({ 20, -6.5, 24, -5.5 }, { new.level.lift.body:bounds() }, 0.02))
    for _, coin in ipairs(new.level:entities("coin")) do
      new.level:emit("taken", coin)
    end
    assert.same({ {}, {} }, { coins_of(new), new.warnings })
  end)

  it("leaves nobody inside rock", function()
    local game = maker(".P.o####.o..\n############", script)()
    assert(game:restore((played())))
    run(game, 0.5)
    assert.is_false(game.level.terrain:contains(game.level.player:position()))
    assert.is_true(game.level.player.controller.grounded)
  end)

  it("keeps the fields and handlers that the script has gained", function()
    local game = maker(".P.o.....o..\n############", function(level)
      script(level)
      count(level, "jump")
    end)()
    assert(game:restore((played())))
    run(game, 0.1, { jump = true })
    assert.same({ 1, 1 }, { game.level.coins, game.level.jump })
  end)
end)
