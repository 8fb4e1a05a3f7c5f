-- The options of terrain:restore, and the decoration that a save holds.
local core = require("tileweld.core")
local levels = require("spec.support.levels")
local maps = require("spec.support.maps")
local scene = require("spec.support.scene")
local tileweld = require("tileweld")

local Grid, CHANGED = tileweld.Grid, { changed = true }

local function terrain_of(source, options)
  return tileweld.terrain(scene.world({}), source, options)
end

describe("a save that is laid over a changed level", function()
  after_each(scene.clear)

  it("gives what a reload of the running level would have", function()
    for seed = 1, 20 do
      local random = levels.random(seed)
      local function version(...)
        local layers = { ... }
        for i, name in ipairs(layers) do
          layers[i] = {
            name,
            (("xxxxx / xxxxx / xxxxx"):gsub("x", function()
              return random(0, 2)
            end)),
          }
        end
        return levels.map(layers)
      end
      local played, new = terrain_of(version("Ground", "Ice")), version("Moss", "Ice", "Ground")
      played:add_room(3, 1, Grid.from_text("ab\ncd"), { layer = "Ice" })
      for _ = 1, 6 do
        played:fill(random(-1, 4), random(-1, 2), 2, 1, random(0, 1) * 7, random(1, 2) == 1 and "Ice" or "Ground")
      end
      local restored = terrain_of(new)
      assert.is_nil(restored:restore(played:save()))
      assert(restored:restore(played:save(), CHANGED))
      assert(played:reload(new))
      assert.same({ played:chains(), played:save() }, { restored:chains(), restored:save() })
    end
  end)

  it("keeps the hole and the new rock beside it, and knows objects by their ids", function()
    local old = levels.map({ { "Ground", "1..1" }, { "Walls", objects = { { 1, 0, 2, 1, 1 }, { 2, 2, 2, 1, 1 } } } })
    local new = levels.map({ { "Walls", objects = { { 3, 0, 2, 1, 1 }, { 1, 4, 2, 1, 1 } } }, { "Ground", "11111" } })
    local played, terrain = terrain_of(old), terrain_of(new)
    played:fill(0, 0, 4, 1, 0)
    played:remove_object(old.objects[1])
    assert(terrain:restore(played:save(), CHANGED))
    assert.same({ 0, 1, 0, 1 }, { terrain:get(0, 0), terrain:get(1, 0), terrain:get(3, 0), terrain:get(4, 0) })
    assert.same({ true, false }, { terrain:contains(0.5, 2.5), terrain:contains(4.5, 2.5) })
  end)

  it("takes a room's changed map by its path, and keeps the handle of a room that is there", function()
    local level = levels.map({ { "Ground", "1" } }, "level.tmx")
    local played, wider = terrain_of(level), levels.map({ { "Ground", "222" } }, "annex.tmx")
    played:add_room(5, 0, levels.map({ { "Ground", "22" } }, "annex.tmx"))
    played:set(6, 0, 0)
    local fresh, scripted = terrain_of(level), terrain_of(level)
    local room = scripted:add_room(5, 0, wider)
    assert.is_nil(fresh:restore(played:save(), { maps = { wider } }))
    assert(fresh:restore(played:save(), { maps = { wider }, changed = true }))
    assert.is_true(assert(scripted:restore(played:save(), CHANGED)).rooms[1] == room and scripted:rooms()[1] == room)
    for _, terrain in ipairs({ fresh, scripted }) do
      assert.same({ 2, 0, 2 }, { terrain:get(5, 0), terrain:get(6, 0), terrain:get(7, 0) })
    end
  end)

  it("says what has no place any more, and leaves a new platform as the map has it", function()
    local played = terrain_of(levels.map({ { "Ground", "1." }, { "Ice", ".1" }, { "Lift", "2.", moving = true } }))
    played:add_room(5, 0, Grid.from_text("#"), { layer = "Ice" })
    played:set(1, 0, 0, "Ice")
    local terrain =
      terrain_of(levels.map({ { "Ground", "1." }, { "Raft", ".3", moving = true } }), { origin = { 4, 0 } })
    local raft = terrain:platforms("Raft")
    raft:set(1, 0, 4)
    raft:body():set_position(9, 9)
    assert(terrain:restore(played:save(), CHANGED))
    assert.same({ "Raft", 3, 5.5 }, { raft.layer, raft:get(1, 0), (raft:position(1, 0)) })
    local warnings = table.concat(terrain:report().warnings, "\n")
    for _, what in ipairs({ 'a room in layer "Ice"', 'the platform "Lift"', 'layer "Ice" is no longer solid' }) do
      assert.matches(what, warnings)
    end
  end)

  it("moves a piece out of new rock, and no other", function()
    local played = terrain_of(Grid.from_text("#...#"))
    played:detach(0, 0):body():set_position(2, 0)
    played:detach(4, 0)
    local terrain = terrain_of(Grid.from_text("#.#.#"))
    local pieces = assert(terrain:restore(played:save(), CHANGED)).pieces
    assert.is_false(terrain:contains(pieces[1]:position(0, 0)))
    assert.near(4.5, pieces[2]:position(4, 0), 1e-4)
  end)
end)

describe("a restore", function()
  after_each(scene.clear)

  it("can be checked first, which changes nothing", function()
    local played, terrain = terrain_of(Grid.from_text("#.#")), terrain_of(Grid.from_text("#.#"))
    played:add_room(5, 0, Grid.from_text("#"))
    played:detach(0, 0)
    local room = terrain:add_room(9, 0, Grid.from_text("#"))
    terrain:on("change", error)
    local before, rebuilt = terrain:save(), terrain:chains()
    assert.is_true(terrain:restore(played:save(), { check = true }))
    assert.matches(
      "another level",
      (select(2, terrain:restore(terrain_of(Grid.from_text("#")):save(), { check = true })))
    )
    terrain:update()
    assert.same({ before, rebuilt, true }, { terrain:save(), terrain:chains(), terrain:rooms()[1] == room })
  end)

  it("refuses a save that describes too many cells, unless told otherwise", function()
    local played, terrain = tileweld.terrain(false, Grid.new(1, 1)), tileweld.terrain(false, Grid.new(1, 1))
    for page = 1, 3 do
      played:set(64 * page, 0, 1)
    end
    assert.matches("more than 8192 cells: raise", (select(2, terrain:restore(played:save(), { max_cells = 8192 }))))
    assert(terrain:restore(played:save(), { max_cells = 3 * 4096 }))
    for i = 1, 9 do
      played:add_room(0, 100 * i, Grid.from_bytes(64, 64, ("#"):rep(4096)))
    end
    assert.is_nil(terrain:restore(played:save(), { max_cells = 10 * 4096 }))
  end)

  it("refuses a long name that is used over and over", function()
    local bytes = require("tileweld.terrain.saves.bytes")
    local names, long, list = bytes.list(bytes.name), ("x"):rep(2 ^ 20), {}
    for i = 1, 1025 do
      list[i] = long
    end
    assert.error_matches(function()
      bytes.read(names, bytes.write(names, list))
    end, "damaged")
    list[1025] = nil
    assert.equal(1024, #bytes.read(names, bytes.write(names, list)))
  end)

  it("refuses 60 KB that would fill 80 million cells, before it builds any", function()
    local terrain = tileweld.terrain(false, Grid.new(1, 1))
    terrain:set(0, 0, 1)
    local saved, first = terrain:save(), core.grid_delta(terrain:grid())
    local delta = first .. "\254\127\254\31" .. ("\2\254\31"):rep(20000) -- a full page in each run
    local length = string.char(#delta % 128 + 128, math.floor(#delta / 128) % 128 + 128, math.floor(#delta / 16384))
    local from, to = saved:find(string.char(#first) .. first, 1, true)
    local forged = saved:sub(1, from - 1) .. length .. delta .. saved:sub(to + 1, -9)
    assert.matches("more than 67108864 cells", (select(2, terrain:restore(forged .. core.digest(forged)))))
  end)
end)

describe("a layer that does not collide", function()
  after_each(scene.clear)

  local function level(decor)
    local things =
      '<objectgroup name="Things"><object id="7" gid="1" x="0" y="16" width="16" height="16"/></objectgroup>'
    return maps.tiled(
      maps.TILESET .. maps.layer("Decor", decor or "0,3,0/0,0,0") .. maps.layer("Collision", "0,0,0/1,1,1") .. things
    )
  end

  it("can be read and set, and nothing collides", function()
    local terrain = terrain_of(level(), { tile_size = 1 })
    terrain:add_room(10, 5, level("4,0,0/0,0,0"))
    assert.same({ 3, 0, 4 }, { terrain:get(1, 0, "Decor"), terrain:get(0, 0, "Decor"), terrain:get(10, 5, "Decor") })
    terrain:set(1, 0, 5, "Decor", "h")
    assert.same(
      { 5, "h", false },
      { terrain:get(1, 0, "Decor"), terrain:flip(1, 0, "Decor"), terrain:contains(1.5, 0.5) }
    )
    assert.error_matches(function()
      terrain:set(1, 0, 5, "Decoration")
    end, 'layer: expected one of "Collision"')
  end)

  it("keeps what was set through a save and a reload, and loses it with its room or to an earlier save", function()
    local terrain, annex = terrain_of(level()), level()
    local before, room = terrain:save(), terrain:add_room(10, 5, annex)
    terrain:set(1, 0, 0, "Decor")
    terrain:set(11, 5, 6, "Decor", "v")
    assert(terrain:reload(level("2,3,2/0,0,0")))
    local other = terrain_of(level())
    assert(other:restore(terrain:save(), { maps = { annex } }))
    assert.same({ 0, 6, "v" }, { other:get(1, 0, "Decor"), other:get(11, 5, "Decor"), other:flip(11, 5, "Decor") })
    terrain:remove_room(room)
    terrain:add_room(10, 5, annex)
    assert.same({ 0, 3 }, { terrain:get(1, 0, "Decor"), terrain:get(11, 5, "Decor") })
    assert(terrain:restore(before))
    assert.equal(3, terrain:get(1, 0, "Decor"))
  end)

  it("loses its edits, with a warning, once its layer collides, so that they hide no rock", function()
    local function version(is_solid)
      local marks = maps.properties("collidable", "bool", tostring(is_solid))
      local layers = maps.layer("Collision", "1,1,1/0,0,0") .. maps.layer("Decor", "0,0,0/2,2,2", marks)
      return maps.tiled(maps.TILESET .. layers)
    end
    local reloaded, restored = terrain_of(version(false)), terrain_of(version(true))
    local untouched = restored:save()
    reloaded:set(0, 1, 0, "Decor")
    assert(restored:restore(reloaded:save(), CHANGED))
    assert(reloaded:reload(version(true)))
    for _, terrain in ipairs({ reloaded, restored }) do
      assert.equal(untouched, terrain:save())
      assert.matches('"Decor" has become solid', table.concat(terrain:report().warnings))
    end
  end)

  it("has its removed objects in a save", function()
    local map, again = level(), level()
    local terrain, other = terrain_of(map), terrain_of(again)
    assert.is_false(terrain:remove_object(map.objects[1]))
    assert(other:restore(terrain:save()))
    assert.is_true(require("tileweld.terrain.read").placed(other)[1].gone[again.objects[1]])
  end)
end)
