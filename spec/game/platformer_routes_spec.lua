local levels = require("spec.game.support.random_levels")
local stage = require("spec.game.support.stage")

local NO_WALLS = { wall_jump_speed = false, wall_slide_speed = false }

local function with(tuning, more)
  local all = {}
  for _, part in ipairs({ tuning, more }) do
    for name, value in pairs(part) do
      all[name] = value
    end
  end
  return all
end

---A level in which P is the walker and G the goal.
local function start(text, tuning, step)
  local definition, scene = stage.definition(text, tuning), { events = {}, hurt = 0 }
  definition.terrain = { tiles = levels.tiles(1) }
  function definition.spawn.G(_, marker)
    scene.x, scene.y = marker.x, marker.y
  end
  scene.game = stage.game({ definition }, { step = step })
  scene.level, scene.walker = scene.game.level, scene.game.level.player
  scene.legs = scene.walker.controller
  for _, name in ipairs({ "arrive", "stuck", "jump" }) do
    scene.level:on(name, "player", function()
      scene.events[name] = (scene.events[name] or 0) + 1
    end)
  end
  scene.level:on("touch", "player", "spikes", function()
    scene.hurt = scene.hurt + 1
  end)
  stage.run(scene.game, 0.25)
  return scene
end

local function finish(scene, seconds, each)
  stage.run(scene.game, seconds or 30, nil, function()
    return (each and each()) or scene.events.arrive or scene.events.stuck
  end)
  return scene.events.arrive and "arrive" or scene.events.stuck and "stuck"
end

local function assert_arrives(scene, seconds)
  assert.is_true(scene.legs:go_to(scene.x, scene.y))
  assert.equal("arrive", finish(scene, seconds))
  local x, y = scene.walker.body:position()
  assert.near(scene.x, x, 0.1)
  assert.near(scene.y, y, 0.3)
  assert.equal(0, scene.hurt)
end

describe("the platformer's go_to", function()
  after_each(stage.clear)

  -- Each level needs the setting beside it: with the other value, there is no route.
  for _, case in ipairs({
    { "walks up slopes", "max_slope", 0.9, 0.5, { jump_height = 0 }, "......G.\n..../###\n.P./####\n########" },
    { "jumps up", "jump_height", 2.3, 1.9, {}, ".....G.\n....###\n.P..###\n#######" },
    { "takes a run-up", "acceleration", 70, 0.5, { air_acceleration = 3 }, ".P..............G.\n#######......#####" },
    { "drops through", "drop_through", true, false, {}, "#.P.#\n#---#\n#...#\n#.G.#\n#####" },
    { "climbs", "climb_speed", 4, false, { jump_height = 1.2 }, "...G.\n#T###\n.H...\n.H...\n.HP..\n#####" },
    { "climbs down", "climb_speed", 4, false, { drop_through = false }, "#..P#\n#T###\n#H..#\n#H.G#\n#####" },
    { "jumps again in the air", "air_jumps", 1, 0, {}, "....G.\n" .. ("...###\n"):rep(4) .. ".P.###\n######" },
    { "walks up steps", "step_height", 1.05, false, { jump_height = 0 }, ".....G\n....##\n.P.###\n######" },
    {
      "jumps from wall to wall",
      "wall_jump_speed",
      8,
      false,
      {},
      "#....G\n" .. ("#...##\n"):rep(9) .. "#.P.##\n######",
    },
  }) do
    it(case[1] .. ", if its tuning lets it", function()
      assert_arrives(start(case[6], with(NO_WALLS, with(case[5], { [case[2]] = case[3] }))))
      local unable = start(case[6], with(NO_WALLS, with(case[5], { [case[2]] = case[4] })))
      assert.same({ nil, "unreachable" }, { unable.legs:go_to(unable.x, unable.y) })
    end)
  end

  it("jumps round an overhang, and falls back under one", function()
    local scene = start("#..G.....#\n#####....#\n#........#\n#.P......#\n##########", NO_WALLS)
    local x, y = scene.walker.body:position()
    assert_arrives(scene)
    scene.x, scene.y, scene.events = x, y, {}
    assert_arrives(scene)
  end)

  it("jumps low under a roof of spikes, and over those on the floor", function()
    local scene = start(
      "^^^^^^^^^^^^\n............\n............\n.P........G.\n#####^^#####\n############",
      { avoid = { "spikes" } }
    )
    assert_arrives(scene)
    assert.equal(1, scene.events.jump)
  end)

  it("stops in time on ice, and holds its place on a conveyor", function()
    assert_arrives(start(".P...........G^\niiiiiiiiiiiiiii", { avoid = { "spikes" } }))
    local scene = start(".P....G...\n##>>>>>>>#")
    assert_arrives(scene)
    stage.run(scene.game, 2)
    assert.near(scene.x, scene.walker.body:position(), 0.1)
    assert.equal(1, scene.events.arrive)
  end)

  it("refuses a place in rock, and one beyond what it avoids", function()
    local scene = start("#########\n#P..^..G#\n#########\n#########\n#########\n#########", { avoid = { "spikes" } })
    assert.same({ nil, "unreachable" }, { scene.legs:go_to(scene.x, scene.y) })
    assert.same({ nil, "blocked" }, { scene.legs:go_to(4.5, 4.5) })
  end)

  it("only presses inputs: a twin that is given them moves just the same", function()
    local text = "........G.\n...---.###\n..........\n.P........\n###^^#####"
    local scene, twin = start(text, { avoid = { "spikes" } }), start(text)
    assert(scene.legs:go_to(scene.x, scene.y))
    assert.equal(
      "arrive",
      finish(scene, 10, function()
        twin.game:update(stage.STEP, scene.legs.input)
        assert.same({ scene.walker.body:position() }, { twin.walker.body:position() })
      end)
    )
  end)

  it("takes a tunnel as soon as it is dug, and another way when that is filled", function()
    local scene = start("#.........#\n#....#....#\n#P...#...G#\n###########", NO_WALLS)
    local over = assert(scene.legs:route(scene.x, scene.y))
    scene.level.terrain:set(5, 2, 0)
    assert.is_true(assert(scene.legs:route(scene.x, scene.y)).seconds < over.seconds)
    assert(scene.legs:go_to(scene.x, scene.y))
    stage.run(scene.game, 0.1)
    scene.level.terrain:set(5, 2, "#")
    assert.equal("arrive", finish(scene))
    assert.is_true(scene.events.jump > 0)
  end)

  it("is stuck once, when the only way closes", function()
    local scene = start("###########\n#P.......G#\n###########")
    assert(scene.legs:go_to(scene.x, scene.y))
    stage.run(scene.game, 0.1)
    scene.level:spawn("door", { type = "static", x = 6.5, y = 1.5, width = 1, height = 1 })
    stage.run(scene.game, 3)
    assert.same({ stuck = 1 }, scene.events)
  end)

  it("hops over what is in its way and too heavy to push, or crosses on top of it", function()
    for _, block in ipairs({ { type = "kinematic", width = 1 }, { density = 1000, width = 8 } }) do
      local scene = start("#" .. ("."):rep(16) .. "#\n#P" .. ("."):rep(14) .. "G#\n" .. ("#"):rep(18), NO_WALLS)
      block.x, block.y, block.height = 8.5, 1.5, 0.95
      scene.level:spawn("block", block)
      assert_arrives(scene)
    end
  end)

  it("is stuck when something keeps sending it back", function()
    local scene = start(".P......G.\n##########")
    scene.level:spawn("trap", { x = 5, y = 0.5, radius = 0.4, sensor = true })
    scene.level:on("enter", "player", "trap", function(player)
      player:teleport(1.5, 0.5)
    end)
    assert(scene.legs:go_to(scene.x, scene.y))
    assert.equal("stuck", finish(scene))
  end)

  it("brakes in time for ice at 20 steps a second, and lands on no belt that is faster than it runs", function()
    assert_arrives(start(".P............G.\n#########iii^^##", { avoid = { "spikes" } }, 1 / 20))
    local slow = start(".P.......G\n###^<<<###", { avoid = { "spikes" }, run_speed = 1.9 })
    assert.same({ nil, "unreachable" }, { slow.legs:go_to(slow.x, slow.y) })
  end)

  it("goes on through changes of its tuning, in a jump and on a ladder", function()
    local scene = start(".P..........G.\n####^^^^######", { avoid = { "spikes" } })
    assert(scene.legs:go_to(scene.x, scene.y))
    assert.equal(
      "arrive",
      finish(scene, 5, function()
        scene.legs:tune({ run_speed = 8 + math.floor(scene.level.time * 5) / 50 })
      end)
    )
    assert.equal(0, scene.hurt)
    scene = start("...G.\n#T###\n" .. (".H...\n"):rep(5) .. ".HP..\n#####", with(NO_WALLS, { climb_speed = 3 }))
    assert(scene.legs:go_to(scene.x, scene.y))
    assert.equal(
      "stuck",
      finish(scene, 10, function()
        if scene.legs.climbing then
          scene.legs:tune({ climb_speed = false })
        end
      end)
    )
  end)

  it("goes on when what it avoids changes from an entity to a tile", function()
    local scene = start(".P..........G.\n##############")
    scene.legs:tune({ avoid = { scene.level:spawn("trap", { x = -5, y = 0, radius = 0.2, sensor = true }) } })
    assert(scene.legs:go_to(scene.x, scene.y))
    stage.run(scene.game, 0.2)
    scene.legs:tune({ avoid = { 7 } })
    assert.equal("arrive", finish(scene))
  end)

  it("takes neither a shot nor what it avoids for a lift", function()
    local scene = start(".P" .. ("."):rep(12) .. "G.\n###..........###", { avoid = { "spikes" } })
    scene.level:spawn("spikes", { x = 8, y = 1.5, width = 2, height = 1, type = "kinematic" })
    scene.level:spawn("shot", { x = 8, y = 0, radius = 0.2, type = "kinematic" }).body:set_velocity(0, -1)
    assert.same({ nil, "unreachable" }, { scene.legs:go_to(scene.x, scene.y) })
  end)

  it("plans afresh when gravity changes", function()
    local scene = start("........G.\n.......###\n.......###\n.P.....###\n##########", NO_WALLS)
    assert(scene.legs:go_to(scene.x, scene.y))
    stage.run(scene.game, 0.1)
    scene.level.world:set_gravity(0, 8)
    assert.equal("arrive", finish(scene))
    assert.equal(1, scene.events.jump)
  end)

  it("is stuck, and does not hang, behind something that it cannot pass", function()
    local scene = start("###########\n#P.......G#\n###########")
    scene.level:spawn("block", { type = "kinematic", x = 6.5, y = 1.5, width = 1, height = 1 })
    assert(scene.legs:go_to(scene.x, scene.y))
    assert.equal("stuck", finish(scene))
  end)

  it("goes on after a knock-back, and after its floor is dug away", function()
    local scene = start("#..........#\n#P........G#\n############\n#..........#\n############", NO_WALLS)
    assert(scene.legs:go_to(scene.x, scene.y))
    stage.run(scene.game, 0.3)
    scene.walker.body:set_velocity(-6, -8)
    stage.run(scene.game, 0.9)
    scene.level.terrain:fill(2, 2, 7, 1, 0)
    assert.equal("arrive", finish(scene))
  end)

  it("gets into a tunnel one cell high, with corner_slip or a wall to slide on", function()
    for _, tuning in ipairs({ with(NO_WALLS, { corner_slip = 0.3 }), {} }) do
      assert_arrives(start("#########\n#...#####\n#...#####\n#......G#\n#...#####\n#.P.#####\n#########", tuning))
    end
  end)

  it("jumps over a hazard that walks towards it", function()
    local scene =
      start("#" .. ("."):rep(20) .. "#\n#P" .. ("."):rep(18) .. "G#\n" .. ("#"):rep(22), { avoid = { "spikes" } })
    scene.level:spawn("spikes", { x = 14, y = 1.6, width = 0.8, height = 0.7 }):control({ run_speed = 2 }).input =
      { left = true }
    assert_arrives(scene)
  end)

  it("lets a body that would knock it into a hazard pass before it jumps", function()
    local sky = (("."):rep(30) .. "\n"):rep(5)
    for from = 11, 16 do
      local scene = start(sky .. "....P.........G...\n#######^^^^#######\n" .. ("#"):rep(18), { avoid = { "spikes" } })
      local bat = scene.level:spawn("bat", { x = from, y = 4.2, width = 1, height = 1, density = 20 })
      bat:control({ top_down = true, run_speed = 5 }).input = { left = true }
      assert_arrives(scene)
    end
  end)

  local function add_lift(scene, x, y, dx, dy, width)
    local function update(lift, dt)
      local out = (1 - math.cos((scene.level.time + dt) / 6 * 2 * math.pi)) / 2
      local at_x, at_y = lift.body:position()
      lift.body:set_velocity((x + out * dx - at_x) / dt, (y + out * dy - at_y) / dt)
    end
    scene.level:spawn("lift", { type = "kinematic", x = x, y = y, width = width or 3, height = 0.5, update = update })
  end

  it("waits for a lift, and rides it over a pit", function()
    local text = ".P" .. ("."):rep(22) .. "G.\n###" .. ("."):rep(20) .. "###\n###" .. ("^"):rep(20) .. "###"
    local scene = start(text, { avoid = { "spikes" } })
    add_lift(scene, 21, 1.25, -16, 0)
    assert_arrives(scene)
    scene.x, scene.events = 1.5, {}
    assert_arrives(scene)
  end)

  it("lands on a lift after being saved on its way there", function()
    local definition = stage.definition(".P" .. ("."):rep(24) .. "\n####" .. ("."):rep(17) .. "#####", NO_WALLS)
    function definition.script(level)
      level:spawn("lift", { type = "kinematic", x = 5.5, y = 1.25, width = 2.8, height = 0.5 }).update = function(lift)
        lift.body:set_velocity(level.time % 8 < 4 and 3.5 or -3.5, 0)
      end
    end
    local game = stage.game({ definition })
    assert(game.level.player.controller:go_to(24.5, 0.5))
    stage.run(game, 10, nil, function()
      return game.level.player:position() > 4.5
    end)
    assert.is_false(game.level.player.controller.grounded)
    assert(game:restore(game:save()))
    stage.run(game, 10)
    assert.near(24.5, game.level.player:position(), 0.1)
  end)

  it("rides a lift up", function()
    local scene = start("........G.\n" .. (".......###\n"):rep(9) .. ".P.....###\n##########", NO_WALLS)
    add_lift(scene, 5, 10.5, 0, -9)
    assert_arrives(scene)
  end)

  it("does not wait for a lift where the lift would take it", function()
    local scene = start(
      "#.........G.#\n#.......#####\n" .. ("#...........#\n"):rep(6) .. "#.P.........#\n#####...#####\n#############",
      NO_WALLS
    )
    add_lift(scene, 6.5, 9.25, 0, -8, 2.8)
    assert_arrives(scene)
  end)

  it("is stuck in the end if no lift leads there", function()
    local scene = start("........G.\n" .. (".......###\n"):rep(9) .. ".P.....###\n##########", NO_WALLS)
    add_lift(scene, 4.5, 10.5, 0, -2)
    assert(scene.legs:go_to(scene.x, scene.y))
    assert.equal("stuck", finish(scene))
  end)

  it("follows an entity, is stuck while it is walled in, and goes on through a fresh tunnel", function()
    local scene = start("############\n#P...###..G#\n#....###...#\n############")
    local prey = scene.level:spawn("prey", { x = 10.5, y = 2.5, width = 0.7, height = 0.9 })
    scene.level.terrain:fill(5, 2, 3, 1, 0)
    assert(scene.legs:go_to(prey))
    scene.level.terrain:set(6, 2, "#")
    assert.equal("stuck", finish(scene))
    scene.events = {}
    scene.level.terrain:set(6, 2, 0)
    assert.equal("arrive", finish(scene))
    assert.near(prey.body:position() - 0.7, scene.walker.body:position(), 0.1)
  end)

  it("is stuck, and does not wait in silence, under an entity that flies out of reach", function()
    local scene = start(".P......\n########")
    local bat = scene.level:spawn("bat", { x = 5, y = -8, radius = 0.3, type = "kinematic" })
    bat.body:set_velocity(0, -0.1)
    assert(scene.legs:go_to(bat))
    assert.equal("stuck", finish(scene, 10))
  end)

  it("is stuck when a lift that it waits for is removed", function()
    local scene = start(".P" .. ("."):rep(22) .. "G.\n###" .. ("."):rep(20) .. "###")
    add_lift(scene, 21, 1.25, -16, 0)
    assert(scene.legs:go_to(scene.x, scene.y))
    stage.run(scene.game, 1)
    scene.level:entities("lift")[1]:remove()
    assert.equal("stuck", finish(scene, 60))
  end)

  it("jumps for an entity that hangs in the air", function()
    local scene, touched = start("......\n......\n......\n.P....\n######"), false
    local coin = scene.level:spawn("coin", { x = 4.5, y = 0.8, radius = 0.2, sensor = true })
    scene.level:on("touch", "player", coin, function()
      touched = true
    end)
    assert(scene.legs:go_to(coin))
    assert.equal("arrive", finish(scene))
    stage.run(scene.game, 0.1)
    assert.is_true(touched)
  end)

  it("gives a route that takes about as long as it says", function()
    local scene =
      start("..............G.\n.......---...###\n................\n.P..............\n################", NO_WALLS)
    local route, began = assert(scene.legs:route(scene.x, scene.y)), scene.level.time
    assert.near(1.5, route.points[1], 0.01)
    assert.near(scene.x, route.points[#route.points - 1], 0.01)
    assert_arrives(scene)
    assert.near(route.seconds, scene.level.time - began, route.seconds / 3)
  end)

  it("does not take the end of its last route for an arrival, while it searches for the next", function()
    local scene = start(".P" .. ("."):rep(997) .. "G\n" .. ("###.."):rep(199) .. "#####")
    assert(scene.legs:go_to(scene.walker:position()))
    assert.equal("arrive", finish(scene))
    assert(scene.legs:go_to(scene.x, scene.y))
    stage.run(scene.game, 0.1)
    assert.equal(1, scene.events.arrive)
  end)

  it("spreads a long search over many steps, and shares it between bodies that are alike", function()
    local scene, casts, most = levels.new(1, 120, 14), 0, 0
    local world = scene.level.world
    local cast = world.cast
    function world.cast(...)
      casts = casts + 1
      return cast(...)
    end
    local prey = scene.level:spawn(
      "prey",
      { x = 60 * scene.meter, y = -5 * scene.meter * scene.down, radius = 1, type = "static" }
    )
    local event
    scene.level:on("stuck", function()
      event = "stuck"
    end)
    assert(scene.legs:go_to(prey))
    stage.run(scene.game, 20, nil, function()
      most, casts = math.max(most, casts), 0
      return event
    end)
    assert.equal("stuck", event)
    assert.is_true(scene.level.time > 0.3 and most > 100 and most < 1500)
    assert.same({ nil, "unreachable" }, { scene.level:spawn("twin", scene.size):control(scene.tuning):go_to(prey) })
    assert.is_true(casts < 10)
    scene.game:destroy()
  end)

  it("runs the same whether or not routes are asked for", function()
    local function trace(asks)
      local scene, places = levels.new(13, 40, 16), {}
      local prey = scene.level:spawn(
        "prey",
        { x = 38.5 * scene.meter, y = 1.5 * scene.meter * scene.down, radius = scene.meter / 3 }
      )
      assert(scene.legs:go_to(prey))
      for step = 1, 200 do
        if asks and step % 20 == 1 then
          scene.legs:route(prey.body:position())
        end
        scene.game:update(1 / 60)
        places[step] = { scene.walker.body:position() }
      end
      scene.game:destroy()
      return places
    end
    local plain = trace(false)
    assert.is_not.same(plain[20], plain[200])
    assert.same(plain, trace(true))
  end)
end)
