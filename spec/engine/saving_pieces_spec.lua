-- Pieces where saves, rooms, reloads, streaming and the limit on pieces meet.
local levels = require("spec.support.levels")
local maps = require("spec.support.maps")
local rigs = require("spec.support.rigs")
local tileweld = require("tileweld")

local Grid = tileweld.Grid
local COLLAPSE = { collapse = { anchors = { "B" } } }

local function tileset(tiles)
  return '<tileset firstgid="1" name="t" tilewidth="16" tileheight="16">' .. tiles .. "</tileset>"
end

local function height(piece, col, row)
  return (select(2, piece:position(col, row)))
end

for _, Rig in ipairs(rigs) do
  describe("on " .. Rig.name .. ",", function()
    local rig

    local function start(gravity)
      if rig then
        rig:destroy()
      end
      rig = Rig.new(gravity or 20)
    end

    local function run(steps)
      for _ = 1, steps do
        rig:step()
      end
    end

    before_each(function()
      start()
    end)

    after_each(function()
      rig:destroy()
      rig = nil
    end)

    describe("an anchor that is named by its class", function()
      local function ledge(bedrock, rows)
        return maps.tiled(
          tileset(('<tile id="%d" class="bedrock"/>'):format(bedrock - 1)) .. maps.layer("Collision", rows)
        )
      end

      it("is the tile of that class in each room's own tileset", function()
        local cave = rig:terrain(ledge(1, "1,2,2/0,0,0"), { tile_size = 1, collapse = { anchors = "bedrock" } })
        cave:add_room(0, 5, ledge(2, "2,1,1/0,0,0"))
        local saved = cave:save()
        for _ = 1, 2 do
          cave:set(1, 0, 0)
          cave:set(1, 5, 0)
          run(1)
          assert.same({ 1, 0, 2, 0 }, { cave:get(0, 0), cave:get(2, 0), cave:get(0, 5), cave:get(2, 5) })
          assert(cave:restore(saved))
        end
      end)

      it("holds when an edit first brings it to a terrain that has the option pick", function()
        local cave = rig:terrain(ledge(1, "2,2,2/0,0,0"), { collapse = { anchors = "bedrock" }, pick = function() end })
        cave:set(0, 0, 1)
        cave:set(1, 0, 0)
        run(1)
        assert.same({ 1, 0, {} }, { cave:get(0, 0), cave:get(2, 0), cave:report().warnings })
      end)

      it("follows a reload, which says if the class has gone", function()
        local cave = rig:terrain(ledge(1, "1,2,2/0,0,0"), { tile_size = 1, collapse = { anchors = "bedrock" } })
        assert(cave:reload(ledge(2, "1,1,2/0,0,0")))
        cave:set(1, 0, 0)
        run(1)
        assert.same({ 0, 2 }, { cave:get(0, 0), cave:get(2, 0) })
        assert(cave:reload(maps.tiled(maps.TILESET .. maps.layer("Collision", "1,1,2/0,0,0"))))
        assert.matches("bedrock", table.concat(cave:report().warnings))
      end)
    end)

    describe("a piece over ground that is streamed out", function()
      local ELSEWHERE = { { 0, 0, 40, 12 } }

      local function far_cave(depth)
        return rig:terrain(Grid.from_text("B###" .. ("\n...."):rep(depth) .. "\nBBBB\nBBBB", { col = 150 }), COLLAPSE)
      end

      it("lands on it when it is cut loose there, and lets the ground go once it sleeps", function()
        local cave = far_cave(70)
        cave:stream(ELSEWHERE)
        run(2)
        cave:set(151, 0, 0)
        run(330)
        local piece = cave:pieces()[1]
        assert.near(70.5, height(piece, 152, 0), 0.05)
        assert.same({ false, 0 }, { Rig.is_awake(piece:body()), cave:report().chunks })
        cave:stream(nil)
        run(30)
        assert.near(70.5, height(piece, 152, 0), 0.05)
      end)

      it("lands on it when the game has as many boxes as it may", function()
        local cave, boxes = far_cave(5), {}
        for i = 1, 1024 do
          boxes[i] = { 40, 12, 0, 0 }
        end
        cave:stream(boxes)
        cave:set(151, 0, 0)
        run(120)
        assert.near(5.5, height(cave:pieces()[1], 152, 0), 0.05)
        assert.same(boxes, cave:streamed())
      end)

      it("lands on it when it falls out of the game's boxes", function()
        local cave = far_cave(70)
        cave:set(151, 0, 0)
        for _ = 1, 300 do
          cave:stream({ { 145, -4, 158, 8 } })
          run(1)
        end
        assert.near(70.5, height(cave:pieces()[1], 152, 0), 0.05)
        assert.same({ { 145, -4, 158, 8 } }, cave:streamed())
        cave:stream(nil)
        assert.is_nil(cave:streamed())
      end)

      it("stays on it through a restore, and through an edit that wakes it", function()
        local cave = far_cave(2)
        cave:set(151, 0, 0)
        run(120)
        cave:stream(ELSEWHERE)
        run(5)
        local piece = assert(cave:restore(cave:save())).pieces[1]
        run(90)
        piece:set(153, 0, 0)
        run(90)
        assert.near(2.5, height(piece, 152, 0), 0.05)
      end)

      it("does not drop the game's sleeping bodies beside it", function()
        local cave = far_cave(20)
        cave:fill(146, 21, 4, 1, "B")
        local crate = rig:box(147.5, 20.5, 1, 1)
        run(60)
        cave:stream(ELSEWHERE)
        run(5)
        cave:set(151, 0, 0)
        run(300)
        assert.near(20.5, select(2, Rig.position(crate)), 0.05)
      end)
    end)

    describe("a saved piece", function()
      local WATER = '<tile id="1" type="water">' .. maps.properties("sensor", "bool", true) .. "</tile>"
      local level = maps.tiled(tileset(WATER) .. maps.layer("Collision", "0,0,0/1,1,1"))
      local cellar = maps.tiled(tileset('<tile id="1" type="crate"/>') .. maps.layer("Collision", "1,2,2/0,0,0"))
      local OPTIONS = { tile_size = 1, collapse = { anchors = { 1 } } }

      it("keeps the tiles of a room that has gone, through any number of saves", function()
        local terrain = rig:terrain(level, OPTIONS)
        local room = terrain:add_room(0, -4, cellar)
        terrain:set(0, -4, 0)
        run(60)
        terrain:remove_room(room)
        for _ = 1, 2 do
          local saved = terrain:save()
          start()
          terrain = rig:terrain(level, OPTIONS)
          local piece = assert(terrain:restore(saved, { maps = { cellar } })).pieces[1]
          run(60)
          assert.same({ "crate", 2 }, { piece:cells(0, -9, 9, 9)[1].class, Rig.mass(piece:body()) })
        end
      end)

      it("does not take the tiles of a room that has come since it fell, or since the save", function()
        local terrain = rig:terrain(cellar, OPTIONS)
        terrain:set(0, 0, 0)
        run(1)
        local before = terrain:save()
        terrain:add_room(0, 0, level)
        for _, saved in ipairs({ terrain:save(), before }) do
          assert.equal("crate", assert(terrain:restore(saved)).pieces[1]:cells(0, -9, 9, 9)[1].class)
        end
      end)

      it("outlives the renaming of the layer that it broke from", function()
        local function version(ground, lift)
          local other = { "Raft", "... / ... / 5..", moving = true }
          return levels.map({ { ground, "4.. / ... / .11" }, other, { lift, "... / 2.3 / ...", moving = true } })
        end
        start(0)
        local terrain = rig:terrain(version("Ground", "Lift"))
        terrain:platforms("Lift"):detach(2, 1)
        terrain:detach(0, 0)
        assert(terrain:reload(version("Rock", "Hoist")))
        local pieces = assert(rig:terrain(version("Rock", "Hoist")):restore(terrain:save())).pieces
        assert.same({ 2, 3, 4 }, { #pieces, pieces[1]:get(2, 1), pieces[2]:get(0, 0) })
        assert.is_true(pieces[1]:contains(2.5, 1.5) and pieces[2]:contains(0.5, 0.5))
      end)

      it("outlives the ship that it broke from, which a restore then destroys", function()
        start(0)
        local ship = rig:terrain("########", { type = "dynamic" })
        ship:set(4, 0, 0)
        run(1)
        ship:fill(0, 0, 4, 1, 0)
        run(1)
        assert.same({ true, 1 }, { ship:is_destroyed(), #ship:pieces() })
        local other = rig:terrain("########", { type = "dynamic", origin = { 0, 9 } })
        local wreck = assert(other:restore(ship:save())).pieces[1]
        assert.same({ true, "###" }, { other:is_destroyed(), wreck:grid():to_text() })
        assert.matches("another level", (select(2, rig:terrain("##", { type = "dynamic" }):restore(ship:save()))))
        ship:pieces()[1]:destroy()
        assert.error_matches(function()
          ship:save()
        end, "the terrain has been destroyed")
      end)

      it("moves as it did, though an edit had just shifted its centre of mass", function()
        start(0)
        local ship = rig:terrain("# / # / # / # / # / #", { type = "dynamic" })
        Rig.set_velocity(ship:body(), 1, 0, 2)
        ship:fill(0, 3, 1, 3, 0)
        local other = rig:terrain("# / # / # / # / # / #", { type = "dynamic" })
        assert(other:restore(ship:save()))
        ship:update()
        for _, terrain in ipairs({ ship, other }) do
          local vx, vy, spin = Rig.velocity(terrain:body())
          assert.near(0, math.abs(vx - 4) + math.abs(vy) + math.abs(spin - 2), 1e-4)
        end
      end)
    end)

    describe("saving, and asking for the body,", function()
      it("run no handler and break nothing off", function()
        local cave, heard = rig:terrain("B##", COLLAPSE), 0
        for _, event in ipairs({ "change", "split" }) do
          cave:on(event, function()
            heard = heard + 1
          end)
        end
        cave:set(1, 0, 0)
        cave:save()
        assert.same({ 0, {}, "B.#" }, { heard, cave:pieces(), cave:grid():to_text() })
        run(1)
        assert.same({ 2, 1 }, { heard, #cave:pieces() })
      end)

      it("leave the run as it would have been", function()
        local function outcome(spin, read)
          start(10)
          rig:terrain(("#"):rep(16), { origin = { 0, 6 } })
          local ship = rig:terrain("######## / ######## / ########", { type = "dynamic", origin = { 2, 2 } })
          local box = rig:box(5, 0, 1, 1)
          Rig.set_velocity(ship:body(), 0, 0, spin)
          run(20)
          for _, cell in ipairs({ { 3, 0 }, { 5, 2 }, { 4, 0 } }) do
            ship:set(cell[1], cell[2], 0)
            if read then
              ship[read](ship)
            end
          end
          run(80)
          return { { ship:position(0, 0) }, { Rig.position(box) } }
        end
        for _, spin in ipairs({ 0.13, 0.65, 1.3 }) do
          local undisturbed = outcome(spin)
          assert.same({ undisturbed, undisturbed }, { outcome(spin, "body"), outcome(spin, "save") })
        end
      end)
    end)

    describe("a dynamic terrain with nothing solid left", function()
      local SPIKES = { ["^"] = { sensor = true }, f = false }

      it("is destroyed, also if it was saved just before that", function()
        local cave = rig:terrain("..^f / B### / .... / BBBB", { collapse = COLLAPSE.collapse, tiles = SPIKES })
        cave:set(1, 1, 0)
        run(30)
        cave:pieces()[1]:fill(2, 1, 2, 1, 0)
        local saved = cave:save()
        run(1)
        assert.same({}, cave:pieces())
        assert(cave:restore(saved))
        run(1)
        assert.same({}, cave:pieces())
      end)

      it("stays if the game made it so", function()
        start(0)
        local cloud = rig:terrain("^^", { type = "dynamic", tiles = SPIKES })
        cloud:set(0, 0, 0)
        run(2)
        assert.is_false(cloud:is_destroyed())
      end)
    end)

    it("a cell that has fallen stays gone, though the level lacks it for a while", function()
      local function version(text)
        return Grid.from_text(text .. "\n....\nBBBB")
      end
      local terrain = rig:terrain(version("B###"), COLLAPSE)
      terrain:set(1, 0, 0)
      run(5)
      assert(terrain:reload(version("B##.")))
      local other = rig:terrain(version("B##."), COLLAPSE)
      assert(other:restore(terrain:save()))
      for _, each in ipairs({ terrain, other }) do
        assert(each:reload(version("B...")))
        assert(each:reload(version("B###")))
        assert.same({ 0, 35 }, { each:get(3, 0), each:pieces()[1]:get(3, 0) })
      end
    end)

    it("what an edit has cut loose still falls after a reload", function()
      local cave = rig:terrain("B##", COLLAPSE)
      cave:set(1, 0, 0)
      assert(cave:reload(Grid.from_text("B###")))
      run(1)
      assert.equal("##", cave:pieces()[1]:grid():to_text())
    end)
  end)
end

describe("groups that the limit on pieces holds back", function()
  local limits, scene = require("tileweld.base.limits"), require("spec.support.scene")
  local most = limits.pieces

  before_each(function()
    limits.pieces = 2
  end)

  after_each(function()
    limits.pieces = most
    scene.clear()
  end)

  local function make_room(terrain, world)
    terrain:pieces()[1]:destroy()
    scene.run(world, 2)
  end

  it("fall as room is made, also after a restore, unless they have been fixed meanwhile", function()
    local world, rows = scene.world({}), "#.#.#.#.# / BBBBBBBBB"
    local cave, split = scene.terrain(world, rows, COLLAPSE), 0
    cave:on("split", function()
      split = split + 1
    end)
    cave:fill(0, 1, 9, 1, 0)
    scene.run(world, 2)
    make_room(cave, world)
    assert.same({ 3, 2 }, { split, #cave:grid():find("#") })
    local other_world = scene.world({})
    local other = scene.terrain(other_world, rows, COLLAPSE)
    assert(other:restore(cave:save()))
    other:set(8, 1, "B")
    make_room(other, other_world)
    make_room(other, other_world)
    assert.same({ { { col = 8, row = 0 } }, 1 }, { other:grid():find("#"), #other:pieces() })
  end)

  it("leave a dynamic terrain too, whose largest part keeps the body", function()
    local world = scene.world({})
    local ship = scene.terrain(world, "#.#.#.#.### / ###########", { type = "dynamic" })
    ship:fill(0, 1, 11, 1, 0)
    scene.run(world, 2)
    make_room(ship, world)
    make_room(ship, world)
    assert.same({ 3, 35 }, { #ship:grid():find("#"), ship:get(8, 0) })
  end)
end)
