-- What a tile body keeps of a terrain, and how pieces break off, on our world and on a game's own.
local rigs = require("spec.support.rigs")
local tileweld = require("tileweld")

local SLOPE = { polygon = { 0, 1, 1, 0, 1, 1 } }

local function near(expected, actual, tolerance)
  for i, value in ipairs(expected) do
    assert.near(value, actual[i], tolerance or 1e-3)
  end
end

local function text_of(terrain)
  return (terrain:grid():to_text():gsub("\n$", ""):gsub("\n", " / "))
end

for _, Rig in ipairs(rigs) do
  local rig

  local function steps(count)
    for _ = 1, count do
      rig:step()
    end
  end

  local function start(gravity)
    rig = Rig.new(gravity)
  end

  ---The velocity of a cell's centre, measured over a step.
  local function drift(terrain, col, row)
    local x, y = terrain:position(col, row)
    rig:step()
    local later_x, later_y = terrain:position(col, row)
    return { (later_x - x) * 60, (later_y - y) * 60 }
  end

  describe("on " .. Rig.name .. ",", function()
    after_each(function()
      rig:destroy()
    end)

    describe("a tile body", function()
      it("has its origin at the corner of cell (0, 0), and its queries follow it", function()
        start(0)
        local ship = rig:terrain("### / #..", { type = "dynamic", origin = { 10, 5 } })
        near({ 10, 5 }, { rig.position(ship:body()) })
        rig.set_angle(ship:body(), math.pi / 2)
        near({ 10, 5 }, { rig.position(ship:body()) })
        near({ 9.5, 7.5 }, { ship:position(2, 0) })
        assert.same({ 0, 1 }, { ship:cell_at(8.5, 5.5) })
        assert.same({ true, false }, { ship:contains(9.5, 7.5), ship:contains(11.5, 5.5) })
        near({ 8, 5, 10, 8 }, { ship:bounds() })
        near({ 10, 5 }, ship:chains()[1].points)
        assert.equal(2, ship:cells(9.2, 7.2, 9.8, 7.8)[1].col)
        rig.set_angle(ship:body(), math.pi / 4)
        local x, y = ship:position(1, 0)
        assert.equal(1, #ship:cells(x - 0.3, y - 0.3, x + 0.3, y + 0.3))
      end)

      it("stands upright where y points up", function()
        start(-20)
        rig:terrain("######", { y_up = true })
        local piece = rig:terrain("#. / ##", { type = "dynamic", y_up = true, origin = { 2, 4 } })
        steps(90)
        near({ 2.5, 1.5 }, { piece:position(0, 0) }, 0.03)
        assert.near(3, rig.mass(piece:body()), 1e-4)
      end)

      it("weighs what its cells do, by area and density", function()
        start(0)
        local tiles = { ["/"] = SLOPE, L = { density = 10 }, ["~"] = { sensor = true }, P = false }
        local ship = rig:terrain("/#L~P", { type = "dynamic", tile_size = 2, density = 3, tiles = tiles })
        assert.near(4 * (1.5 + 3 + 10), rig.mass(ship:body()), 1e-3)
        ship:set(2, 0, 0)
        assert.near(4 * 4.5, rig.mass(ship:body()), 1e-3)
      end)

      it("turns about its centre of mass", function()
        start(0)
        local bar = rig:terrain("L##", { type = "dynamic", tiles = { L = { density = 3 } } })
        rig.set_velocity(bar:body(), 0, 0, math.pi)
        steps(60)
        near({ 1.1 + 0.6, 0.5 }, { bar:position(0, 0) }, 0.01)
      end)

      it("goes on without a jolt when an edit moves its centre of mass", function()
        start(0)
        local ship = rig:terrain("######", { type = "dynamic" })
        local twin = rig:terrain("###", { type = "dynamic", origin = { 0, 50 } })
        rig.set_velocity(ship:body(), 1, 0, 2)
        rig.set_velocity(twin:body(), 1, -3, 2)
        ship:fill(3, 0, 3, 1, 0)
        near({ 0.5, 0.5 }, { ship:position(0, 0) })
        near({ rig.velocity(twin:body()) }, { rig.velocity(ship:body()) })
        near(drift(twin, 0, 0), drift(ship, 0, 0), 0.1)
      end)

      it("slides on the material of the face that it lies on", function()
        start(20)
        rig:terrain(("#"):rep(60), { origin = { 0, 2 } })
        local options = { type = "dynamic", tiles = { i = { friction = 0 } } }
        local sledge = rig:terrain("### / iii", options)
        options.origin = { 30, 0 }
        local crate = rig:terrain("iii / ###", options)
        steps(20)
        rig.set_velocity(sledge:body(), 3, 0)
        rig.set_velocity(crate:body(), 3, 0)
        steps(40)
        near({ 3, 0 }, { (rig.velocity(sledge:body())), (rig.velocity(crate:body())) }, 0.05)
      end)

      for _, kind in ipairs({ "kinematic", "dynamic" }) do
        it("keeps its one-way tiles when it is " .. kind, function()
          start(20)
          rig:terrain(("#"):rep(20), { origin = { -5, 4 }, friction = 0 })
          local tiles = { ["-"] = { one_way = true } }
          local cart = rig:terrain("#---# / #...# / #...# / #...#", { type = kind, tiles = tiles, density = 20 })
          local jumper = rig:box(2.5, 3.5, 0.8, 1)
          steps(10)
          rig.set_velocity(cart:body(), 0.5, 0)
          rig.set_velocity(jumper, 0, -14)
          steps(90)
          assert.near(-0.5, select(2, rig.position(jumper)), 0.04)
        end)
      end

      it("lands on the ground when all of it is one-way, and lands on one-way ground", function()
        start(20)
        local tiles = { ["-"] = { one_way = true } }
        rig:terrain("####----", { origin = { 0, 4 }, tiles = tiles })
        local plank = rig:terrain("--", { type = "dynamic", origin = { 1, 0 }, tiles = tiles })
        local block = rig:terrain("##", { type = "dynamic", origin = { 5, 0 } })
        steps(90)
        near({ 1.5, 3.5 }, { plank:position(0, 0) }, 0.03)
        near({ 5.5, 3.5 }, { block:position(0, 0) }, 0.03)
      end)

      it("stops a fast ball that is no bullet", function()
        start(0)
        local wall = rig:terrain("## / ## / ##", { type = "dynamic", density = 100 })
        local ball = rig:ball(-3.1, 1.5, 0.1)
        rig.set_velocity(ball, 40, 0)
        steps(40)
        assert.is_true(rig.position(ball) < rig.position(wall:body()))
      end)

      it("is destroyed with its last cell, after that change is reported", function()
        start(0)
        local ship, reported = rig:terrain("##", { type = "dynamic" }), 0
        ship:on("change", function(changes)
          reported = reported + #changes
        end)
        ship:fill(0, 0, 2, 1, 0)
        rig:step()
        assert.same({ true, 2 }, { ship:is_destroyed(), reported })
      end)

      it("refuses what is past its limits, and stays as it was", function()
        start(0)
        local ship = rig:terrain("##", { type = "kinematic" })
        for _, rect in ipairs({ { 600, 0, 1, 1 }, { 0, 0, 300, 300 } }) do
          assert.error_matches(function()
            ship:fill(rect[1], rect[2], rect[3], rect[4], "#")
          end, "past the limit of a tile body: 65536 cells")
        end
        ship:fill_circle(5000, 0, 3, 0)
        assert.equal("##", text_of(ship))
        assert.error_matches(function()
          rig:terrain(("#"):rep(1100), { type = "dynamic" })
        end, "the source is past the limit of a tile body")
        assert.error_matches(function()
          ship:stream({})
        end, "cannot be streamed")
      end)
    end)

    describe("detach", function()
      it("gives a group its own body, and leaves the rest", function()
        start(20)
        local tiles = { i = { friction = 0, properties = { cold = true } }, P = false }
        local cave, left = rig:terrain(".P... / .#i.# / ..... / #####", { tiles = tiles, origin = { 3, 1 } }), {}
        cave:on("change", function(changes)
          for _, change in ipairs(changes) do
            left[#left + 1] = ("%d,%d:%d"):format(change.col, change.row, change.tile)
          end
        end)
        assert.is_nil(cave:detach(0, 0))
        local piece = cave:detach(2, 1)
        assert.same({ 1, 0, 2, 2 }, { piece:grid():bounds() })
        assert.same({ "P. / #i", "..... / ....# / ..... / #####" }, { text_of(piece), text_of(cave) })
        near({ 3, 1 }, { rig.position(piece:body()) })
        assert.is_true(piece:cells(5.2, 2.2, 5.8, 2.8)[1].properties.cold)
        steps(60)
        near({ 5.5, 3.5 }, { piece:position(2, 1) }, 0.03)
        assert.same({ "1,0:0", "1,1:0", "2,1:0" }, left)
        assert.same({ 1, true }, { #cave:pieces(), cave:pieces()[1] == piece })
        cave:destroy()
        piece:set(3, 1, "i")
        assert.near(3, rig.mass(piece:body()), 1e-4)
        piece:destroy()
      end)

      it("works far from the origin", function()
        start(20)
        local cave = rig:terrain("#")
        cave:fill(3000, 2005, 9, 1, "#")
        cave:set(3004, 2000, "#")
        local piece = cave:detach(3004, 2000)
        rig.set_velocity(piece:body(), 0, 0, math.pi / 2 / 0.63)
        steps(120)
        near({ 3004.5, 2004.5 }, { piece:position(3004, 2000) }, 0.3)
        assert.is_false(rig.is_awake(piece:body()))
      end)
    end)

    describe("collapse", function()
      local CAVE = "B##.#.. / B.#.... / B.#..#. / B...... / BBBBBBB"

      it("drops what an edit cuts loose, and leaves islands until they are touched", function()
        start(20)
        local cave, fallen = rig:terrain(CAVE, { collapse = { anchors = { "B" } } }), {}
        cave:on("split", function(piece)
          fallen[#fallen + 1] = text_of(piece)
        end)
        cave:set(2, 2, 0)
        rig:step()
        assert.same({}, fallen)
        cave:set(1, 0, 0)
        rig:step()
        assert.same({ "# / #" }, fallen)
        assert.equal("B...#.. / B...... / B....#. / B...... / BBBBBBB", text_of(cave))
        cave:set(5, 0, "#")
        rig:step()
        cave:set(4, 0, 0)
        rig:step()
        assert.same({ "# / #", "#" }, fallen)
      end)

      it("holds a group by an anchor or by its size, until it loses them", function()
        start(20)
        local cave = rig:terrain("B## / ... / ##### ", { collapse = { anchors = "B", max_cells = 3 } })
        cave:set(2, 0, 0)
        cave:set(4, 2, 0)
        rig:step()
        assert.equal(0, #cave:pieces())
        cave:set(0, 0, "#")
        cave:set(3, 2, 0)
        rig:step()
        assert.same({ "##", "###" }, { text_of(cave:pieces()[1]), text_of(cave:pieces()[2]) })
      end)

      it("takes down a body that sleeps on the piece", function()
        start(20)
        local cave = rig:terrain("B####" .. (" / B"):rep(5) .. " / BBBBBB", { collapse = { anchors = "B" } })
        local rider = rig:box(3.5, -0.5, 0.8, 1)
        steps(90)
        assert.is_false(rig.is_awake(rider))
        cave:set(1, 0, 0)
        for _ = 1, 40 do
          rig:step()
          local gap = select(2, cave:pieces()[1]:position(3, 0)) - select(2, rig.position(rider))
          assert.near(1, gap, 0.05)
        end
        steps(90)
        assert.near(4.5, select(2, rig.position(rider)), 0.05)
      end)

      it("lets a piece fall down a shaft of its own width", function()
        start(20)
        local cave = rig:terrain("B##.. / .... / .B.B / .B.B / .B.B / .BBB", { collapse = { anchors = "B" } })
        cave:set(1, 0, 0)
        steps(90)
        near({ 2.5, 4.5 }, { cave:pieces()[1]:position(2, 0) }, 0.03)
      end)

      it("runs every handler though one fails, and loses no piece", function()
        start(0)
        local cave, seen = rig:terrain("#.# / ###", { collapse = true }), 0
        cave:on("split", function()
          seen = seen + 1
          error("mine", 0)
        end)
        cave:set(1, 1, 0)
        assert.error_matches(function()
          rig:step()
        end, "^mine$")
        assert.same({ 2, 2 }, { seen, #cave:pieces() })
      end)

      it("tells a new change handler only of later edits, and still collapses", function()
        start(0)
        local cave, count = rig:terrain("B##", { collapse = { anchors = "B" } }), 0
        cave:set(1, 0, 0)
        cave:on("change", function(changes)
          count = count + #changes
        end)
        rig:step()
        assert.same({ 1, 1 }, { count, #cave:pieces() })
      end)
    end)

    describe("a dynamic terrain that is cut apart", function()
      it("keeps its body for the largest part, and each part moves on as it did", function()
        start(0)
        local ship, parts = rig:terrain("########", { type = "dynamic" }), {}
        local body = ship:body()
        ship:on("split", function(piece)
          parts[#parts + 1] = piece
        end)
        rig.set_velocity(body, 2, 0, 1)
        ship:set(2, 0, 0)
        ship:update()
        assert.same({ "...#####", "##", true }, { text_of(ship), text_of(parts[1]), ship:body() == body })
        near({ 2, 1.5, 1 }, { rig.velocity(body) })
        near({ 2, -3, 1 }, { rig.velocity(parts[1]:body()) })
      end)

      it("lists the pieces of its pieces, also once those are gone", function()
        start(0)
        local ship = rig:terrain(("#"):rep(12), { type = "dynamic" })
        ship:set(4, 0, 0)
        rig:step()
        local first = ship:pieces()[1]
        first:set(1, 0, 0)
        rig:step()
        first:destroy()
        assert.same({ 1, "#" }, { #ship:pieces(), text_of(ship:pieces()[1]) })
      end)
    end)
  end)
end

describe("a tile body in our world", function()
  local scene = require("spec.support.scene")
  after_each(scene.clear)

  it("has the inertia of its cells", function()
    local ship = scene.terrain(scene.world({ meter = 16 }), "#### / ####", { type = "dynamic", tile_size = 16 })
    ship:body():apply_impulse(0, 8 * 16, 64, 16)
    assert.near(8, ship:body():mass(), 1e-6)
    assert.near(8 * 2 / (8 * (16 + 4) / 12), ship:body():angular_velocity(), 1e-4)
  end)

  it("names the cell in contacts, hits and sensor events, wherever it has turned to", function()
    local world = scene.world()
    local ship = scene.terrain(world, "abc / ~..", { type = "kinematic", tiles = { ["~"] = { sensor = true } } })
    local log = scene.record(world)
    ship:body():set_angle(math.pi)
    ship:body():set_position(20, 10)
    ship:body():set_velocity(0, -1)
    scene.ball(world, 17.5, 7)
    scene.ball(world, 19.5, 7)
    scene.run(world, 60)
    local contact, hit = log.begin[1], world:raycast(18.5, 0, 18.5, 20)
    assert.same({ 2, 0, true }, { contact.col, contact.row, contact.other == ship:body() and contact.terrain == ship })
    assert.same({ 0, 1 }, { log.enter[1].col, log.enter[1].row })
    assert.same({ 1, 0, true }, { hit.col, hit.row, hit.body == ship:body() })
    near({ 8, 0, -1 }, { hit.y, hit.normal[1], hit.normal[2] })
  end)

  it("is the body of its own contacts with other terrain", function()
    local world = scene.world()
    local tiles = { ["~"] = { sensor = true } }
    local ground = scene.terrain(world, "~~~ / ... / abc", { origin = { 0, 3 }, tiles = tiles })
    local lower = scene.terrain(world, "x", { type = "dynamic", origin = { 1, 1 } })
    local log = scene.record(world)
    scene.run(world, 60)
    assert.same({ "enter", "leave", "begin" }, { log.order[1], log.leave[1] and "leave", log.begin[1] and "begin" })
    local contact = log.begin[1]
    assert.is_true(contact.body == lower:body() and contact.terrain == ground and contact.shape == nil)
    assert.same({ 1, 1, 2 }, { #log.begin, contact.col, contact.row })
    local upper, named = scene.terrain(world, "y", { type = "dynamic", origin = { 1, 2.5 } }), {}
    scene.run(world, 60)
    for i = 2, #log.begin do
      named[log.begin[i].body] = string.char(log.begin[i].tile)
    end
    assert.same({ "x", "y" }, { named[upper:body()], named[lower:body()] })
  end)

  it("takes shapes of the game's, in the frame of cell (0, 0)", function()
    local world = scene.world({})
    local ship = scene.terrain(world, "####", { type = "dynamic", origin = { 5, 5 } })
    local body = ship:body()
    local turret = body:box({ x = 0.5, y = -0.5, width = 1, height = 1 })
    assert.near(5, body:mass(), 1e-6)
    near({ 5, 4, 9, 6 }, { body:bounds() })
    near({ 5, 5 }, { world:raycast(8.5, 0, 8.5, 9).y, ship:raycast(8.5, 0, 8.5, 9).y })
    assert.equal(turret, world:raycast(5.5, 0, 5.5, 9).shape)
    body:destroy()
    assert.is_true(ship:is_destroyed() and turret:is_destroyed())
  end)

  it("swings on a joint as its cells' inertia says, until the cell that holds the joint is cut away", function()
    local world, broken = scene.world({ gravity = { 0, 10 } }), 0
    local bar = scene.terrain(world, "#\n#\n#\n#\n#\n#", { type = "dynamic", origin = { -0.5, -0.5 } })
    local hinge = world:joint({ type = "revolute", body = bar:body(), x = 0, y = 0 })
    world:on("break", function()
      broken = broken + 1
    end)
    bar:body():apply_impulse(0.5, 0, 0, 5)
    local steps = 0
    repeat
      world:step(1 / 60)
      steps = steps + 1
    until bar:position(0, 5) < 0 or steps > 300
    assert.near(math.pi * math.sqrt((37 / 12 + 2.5 ^ 2) / (10 * 2.5)), steps / 60, 0.03)
    bar:set(0, 5, 0)
    scene.run(world, 10)
    near({ 0, 0 }, { bar:position(0, 0) }, 0.02)
    bar:set(0, 0, 0)
    scene.run(world, 30)
    assert.same({ 1, true }, { broken, hinge:is_destroyed() })
    assert.is_true(select(2, bar:position(0, 2)) > 3)
  end)

  it("takes the calls of any body, but keeps its type", function()
    local world = scene.world()
    scene.terrain(world, ("#"):rep(40), { origin = { 0, 6 }, friction = 0 })
    local ship, log = scene.terrain(world, "....##", { type = "dynamic", friction = 0 }), scene.record(world)
    local body = ship:body()
    body:set_bullet(true)
    body:set_fixed_rotation(true)
    body:set_mass(50)
    near({ ship:position(4, 0) }, { body:to_world(4.5, 0.5) })
    scene.run(world, 90)
    assert.near(math.sqrt(2 * 20 * 5), log.begin[1].speed, 0.5)
    assert.same({ 50, 0 }, { body:mass(), body:contacts()[1].row })
    ship:set(6, 0, "#")
    scene.walk(world, body, 9.3, 120)
    near({ 18.6, 5 }, { body:position() }, 0.05)
    assert.error_matches(function()
      body:set_type("static")
    end, "terrain")
  end)

  it("hands its gravity scale on to its pieces", function()
    local world = scene.world()
    local ship = scene.terrain(world, "#####", { type = "dynamic" })
    ship:body():set_gravity_scale(0)
    ship:set(1, 0, 0)
    scene.run(world, 30)
    near({ 0.5, 0.5 }, { ship:pieces()[1]:position(0, 0) })
  end)

  it("wakes what sleeps where an edit or a move puts its cells", function()
    local world = scene.world()
    scene.floor(world)
    local crate, lift = scene.crate(world, 3.5, -0.5), scene.terrain(world, "#", { type = "kinematic" })
    lift:body():set_position(0, -5)
    scene.run(world, 90)
    assert.is_false(crate:is_awake())
    lift:set(3, 4, "#")
    lift:update()
    assert.is_true(crate:is_awake())
  end)

  it("stops breaking at the limit of pieces, and says so", function()
    local world = scene.world({})
    local cave = scene.terrain(world, ("#."):rep(1030) .. " / " .. ("B"):rep(2060), { collapse = { anchors = "B" } })
    cave:fill(0, 1, 2060, 1, 0)
    cave:update()
    assert.same({ 1024, 6 }, { #cave:pieces(), #cave:grid():find("#") })
    assert.matches("the limit of 1024 pieces", cave:report().warnings[1])
    assert.error_matches(function()
      cave:detach(2058, 0)
    end, "the limit of 1024 pieces")
    cave:pieces()[1]:destroy()
    assert.truthy(cave:detach(2058, 0))
  end)

  it("refuses bad options by name", function()
    local world = scene.world()
    for message, options in pairs({
      ["type: expected one of"] = { type = "moving" },
      ["density: expected a number from 0"] = { density = -1 },
      ["collapse: expected a table"] = { collapse = 3 },
      ['collapse: unknown option "anchor"'] = { collapse = { anchor = "B" } },
      ["collapse.max_cells: expected an integer from 1 to 65536"] = { collapse = { max_cells = 0 } },
      ["collapse.anchors: .* the empty cell"] = { collapse = { anchors = { "." } } },
      ["stream: a dynamic terrain is one body"] = { type = "dynamic", stream = {} },
    }) do
      assert.error_matches(function()
        scene.terrain(world, "#", options)
      end, message)
    end
    assert.same({}, world:bodies())
    assert.error_matches(function()
      tileweld.terrain({ create = print, destroy = print }, tileweld.Grid.new(1, 1), { type = "dynamic" })
    end, "a moving terrain is not available on this engine")
  end)
end)

describe("fill_circle", function()
  local scene = require("spec.support.scene")
  after_each(scene.clear)

  it("sets the cells whose centres lie within the circle, the rim included", function()
    local terrain = scene.terrain(scene.world(), ".", { tile_size = 0.1, origin = { 1, 1 }, y_up = true })
    terrain:fill_circle(1.25, 0.75, 0.2, "#")
    assert.equal("..#.. / .###. / ##### / .###. / ..#..", text_of(terrain))
    terrain:fill_circle(1.25, 0.75, 0, 0)
    assert.equal(0, terrain:get(2, 2))
  end)

  it("refuses a bad radius, and a circle past the limit", function()
    local terrain = scene.terrain(scene.world(), "#")
    for radius, message in pairs({ [-1] = "radius: expected", [1e9] = "past the limit of 16777216 cells" }) do
      assert.error_matches(function()
        terrain:fill_circle(0, 0, radius, "#")
      end, message)
    end
  end)
end)
