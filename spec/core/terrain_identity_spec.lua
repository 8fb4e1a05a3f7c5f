-- Which changes to a level leave its saves good.
local levels = require("spec.support.levels")
local maps = require("spec.support.maps")
local tileweld = require("tileweld")

local Grid = tileweld.Grid

local function shaped(id)
  return ('<tile id="%d"><objectgroup><object x="0" y="8" width="16" height="8"/></objectgroup></tile>'):format(id)
end

local function map(tiles, props, ground)
  local tileset = '<tileset firstgid="1" name="t" tilewidth="16" tileheight="16">' .. tiles .. "</tileset>"
  return maps.tiled(
    tileset .. (props and maps.layer("Props", props) or "") .. maps.layer("Ground", ground or "0,0,0/1,1,1")
  )
end

local function only_ground(what)
  return what.layer == "Ground"
end

---Whether a hole that was dug in one version of a level comes back in the other, as its own source and as a room.
local function opens(old, new, options)
  local layer = type(old) == "table" and "Ground" or nil
  local terrain, other = tileweld.terrain(false, old, options), tileweld.terrain(false, new, options)
  terrain:set(0, 1, 0, layer)
  terrain:add_room(10, 0, old)
  terrain:set(11, 1, 0, layer)
  local restored, message = other:restore(terrain:save())
  if restored then
    assert.same({ 0, 0, true }, { other:get(0, 1, layer), other:get(11, 1, layer), other:get(12, 1, layer) ~= 0 })
  else
    assert.matches("another level", message)
  end
  return restored ~= nil
end

describe("a save", function()
  local CRATE, PROPS = shaped(1), "2,3,0/0,0,0"

  for name, case in pairs({
    ["a flower beside a crate"] = { map(CRATE, PROPS), map(CRATE, "2,3,3/0,0,0") },
    ["the first shape on a layer of props"] = { map("", PROPS), map(CRATE, PROPS) },
    ["a second shape on it"] = { map(CRATE, PROPS), map(CRATE .. shaped(2), PROPS) },
    ["a layer of decoration under pick"] = { map(""), map("", PROPS), { pick = only_ground } },
    ["a character that does not collide"] = { Grid.from_text("f..\n###"), Grid.from_text("..ff\n###"), { only = "#" } },
    ["a marker's place"] = { Grid.from_text("o..\n###"), Grid.from_text(".oo\n###"), { markers = { "o" } } },
  }) do
    it("survives the coming and going of " .. name, function()
      assert.is_true(opens(case[1], case[2], case[3]))
      assert.is_true(opens(case[2], case[1], case[3]))
    end)
  end

  it("is refused once something that collides has moved", function()
    assert.is_false(opens(map(CRATE, PROPS), map(CRATE, "0,3,2/0,0,0")))
    assert.is_false(opens(map(CRATE, PROPS), map(CRATE, PROPS, "0,0,1/1,1,1")))
    assert.is_false(
      opens(
        levels.map({ { "Ground", "... / 111" } }),
        levels.map({ { "Ground", "... / 111" }, { "Ice", "2.. / ..." } })
      )
    )
  end)

  it("is refused by a level that shares no layer with its own", function()
    local tileset = '<tileset firstgid="1" name="t" tilewidth="16" tileheight="16">' .. CRATE .. "</tileset>"
    local first = tileweld.terrain(false, maps.tiled(tileset .. maps.layer("A", PROPS)))
    assert.is_nil(tileweld.terrain(false, maps.tiled(tileset .. maps.layer("B", PROPS))):restore(first:save()))
  end)
end)

describe("a reload", function()
  it("keeps an object removed, though the level lacks it for a while", function()
    local function version(...)
      return levels.map({ { "Walls", objects = { { 1, 0, 0, 1, 1 }, ... } } })
    end
    local first = version({ 2, 3, 0, 1, 1 })
    local terrain = tileweld.terrain(false, first)
    terrain:remove_object(first.objects[2])
    assert(terrain:reload(version()))
    assert(terrain:reload(version({ 2, 3, 0, 1, 1 })))
    assert.same({ true, false }, { terrain:contains(0.5, 0.5), terrain:contains(3.5, 0.5) })
  end)

  it("keeps only the cells that were dug, and not the air between them", function()
    local terrain = tileweld.terrain(false, Grid.from_text("#..#"))
    terrain:fill(0, 0, 4, 1, 0)
    assert(terrain:reload(Grid.from_text("####")))
    assert.equal(".##.", terrain:grid():to_text())
  end)

  it("keeps the edits of a world's level that has grown", function()
    local terrain =
      tileweld.terrain(false, levels.world({ { 0, 0, "11" }, { 64, 0, "11" } }, 16), { layers = { "Ground" } })
    terrain:set(4, 0, 0)
    terrain:set(5, 0, 2)
    assert(terrain:reload(levels.world({ { 0, 0, "11" }, { 48, 0, "111" } }, 16)))
    assert.same({ 1, 0, 2 }, { terrain:get(3, 0), terrain:get(4, 0), terrain:get(5, 0) })
  end)
end)
