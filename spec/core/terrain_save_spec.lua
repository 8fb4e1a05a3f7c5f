local Recorder = require("spec.support.recorder")
local core = require("tileweld.core")
local levels = require("spec.support.levels")
local tileweld = require("tileweld")

local Grid = tileweld.Grid
local LAYERS = { "Ground", "Ice", "Attic" }
local ROUNDS = tonumber(os.getenv("TILEWELD_ROUNDS")) or 1

local function level(ground)
  local walls = { "Walls", objects = { { 1, 0, -2, 1, 2 }, { 2, 3, -1, 1, 1 } } }
  return levels.map({ { "Ground", ground or "1..2 / 1111" }, { "Ice", ".3.. / ...." }, walls }, "level.tmx")
end

local function annex()
  local walls = { "Walls", objects = { { 1, 0, 2, 2, 1 } } }
  return levels.map({ { "Ground", "44 / 4." }, { "Attic", ".5 / .." }, walls }, "annex.tmx")
end

-- One of everything that a save holds.
local function play(terrain, map, room_map)
  terrain:set(0, 0, 0, "Ground")
  terrain:set(-70, -3, 268435455, "Ground", "hd")
  terrain:fill(62, 62, 4, 3, 7, "Ice", "v")
  terrain:remove_object(map.objects[2])
  local grid = Grid.from_text("ab\n.c", { col = -1, row = 2 })
  local rooms = { terrain:add_room(8, -9, grid, { layer = "Ice" }), terrain:add_room(-20, 5, room_map) }
  terrain:set(7, -7, 0, "Ice")
  terrain:set(-19, 6, 6, "Ground")
  terrain:set(-30, 0, 5, "Attic")
  terrain:remove_object(room_map.objects[1])
  return rooms
end

local function played()
  local map, room_map = level(), annex()
  local recorder = Recorder.new(map)
  return recorder, play(recorder.terrain, map, room_map)
end

local function sealed(text)
  return text .. core.digest(text)
end

local function from_hex(hex)
  return (hex:gsub("%s", ""):gsub("..", function(byte)
    return string.char(tonumber(byte, 16))
  end))
end

-- What `played` gave in format 1. It must open for good.
local SAMPLE = from_hex([[
74696c6577656c640108385995a8309711e5020013e9fbfeffcfffff07faffffff0f958481804000011cfbfd8080908080080074fa010082
7c00fa0100f283feff3f00827e0001020218000104040412fd85ffff8f808008900c817ea00cfd01b00c14010884707dee898a790509616e
6e65782e746d780201101103496365000100089cf28080d0ffff070002270a00000200098981ffff8f808008500109b58dffff8f80800860
0101000000e4d725acd0d70254
]])

-- And in format 2.
local SAMPLE_2 = from_hex([[
74696c6577656c64024b030647726f756e640008ecf2d80077150c6708ecf2d80077150c67034963650008515779067ed772f50851577906
7ed772f50557616c6c730008187114b6c4cd8f0008187114b6c4cd8f000002000647726f756e640013e9fbfeffcfffff07faffffff0f9584
818040000003496365001cfbfd8080908080080074fa0100827c00fa0100f283feff3f00827e000100020032020018000104040412fd85ff
ff8f808008900c817ea00cfd01b00c1011020001020837202d3720322032089cf28080d0ffff07000059024d030647726f756e640008223f
8b5dc807220808223f8b5dc8072208054174746963000864fc312b8e8d50e40864fc312b8e8d50e40557616c6c730008aadc53b5baa3c1d6
08aadc53b5baa3c1d609616e6e65782e746d78270a0000000200054174746963012d098981ffff8f8080085001092d323020352032203209
b58dffff8f8080086001000200310000000000050debf6cad30408
]])

describe("a saved terrain", function()
  it("comes back whole in a new terrain, and saves as the same string", function()
    local first = played()
    local saved, second = first.terrain:save(), Recorder.new(level())
    local restored = assert(second.terrain:restore(saved, { maps = { level(), annex() } }))
    assert.same(levels.state(first, LAYERS), levels.state(second, LAYERS))
    assert.equal(saved, second.terrain:save())
    assert.same({ 2, 0 }, { #restored.rooms, #restored.pieces })
  end)

  it("is the same string on every system, and a stored one opens", function()
    local first = played()
    assert.equal(SAMPLE_2, first.terrain:save())
    for _, sample in ipairs({ SAMPLE, SAMPLE_2 }) do
      local second = Recorder.new(level())
      assert(second.terrain:restore(sample, { maps = annex }))
      assert.same(levels.state(first, LAYERS), levels.state(second, LAYERS))
      assert.same(
        { 268435455, "hd" },
        { second.terrain:get(-70, -3, "Ground"), second.terrain:flip(-70, -3, "Ground") }
      )
      assert.equal(SAMPLE_2, second.terrain:save())
    end
  end)

  it("has rooms that still take their own edits with them, and leave their layers", function()
    local first, rooms = played()
    local second = Recorder.new(level())
    local restored = assert(second.terrain:restore(first.terrain:save(), { maps = annex }))
    for i = 1, 2 do
      first.terrain:remove_room(rooms[i])
      second.terrain:remove_room(restored.rooms[i])
      assert.same(levels.state(first, LAYERS), levels.state(second, LAYERS))
    end
    local third = Recorder.new(level())
    assert.same({}, assert(third.terrain:restore(first.terrain:save(), { maps = annex })).rooms)
    assert.equal(5, third.terrain:get(-30, 0, "Attic"))
  end)

  it("discards all that has happened since, and keeps the handles of rooms that stay", function()
    local map, room_map = level(), annex()
    local recorder = Recorder.new(map)
    local terrain, fresh = recorder.terrain, levels.state(recorder, LAYERS)
    local untouched = terrain:save()
    local rooms = play(terrain, map, room_map)
    local saved, state = terrain:save(), levels.state(recorder, LAYERS)
    local later = terrain:add_room(40, 0, annex())
    terrain:remove_room(rooms[2])
    local restored = assert(terrain:restore(saved))
    assert.equal(rooms[1], restored.rooms[1])
    terrain:remove_room(later)
    assert.same(state, levels.state(recorder, LAYERS))
    assert(terrain:restore(untouched))
    assert.same(fresh, levels.state(recorder, LAYERS))
  end)

  it("sends the engine and the change handlers only what differs", function()
    local recorder = Recorder.new(("#"):rep(99))
    local terrain, seen = recorder.terrain, nil
    terrain:set(2, 0, "x", nil, "h")
    local saved = terrain:save()
    terrain:set(2, 0, 0)
    terrain:on("change", function(changes)
      seen = changes
    end)
    local rebuilds = terrain:report().rebuilds
    assert(terrain:restore(saved))
    terrain:update()
    assert.same({ { layer = "tiles", col = 2, row = 0, tile = 120, flip = "h", previous = 0 } }, seen)
    assert.equal(rebuilds + 1, terrain:report().rebuilds)
  end)

  it("asks `pick` about the tiles that a restore or a reload brings", function()
    local options = {
      pick = function(what)
        return what.tile ~= 8
      end,
    }
    local first, second = Recorder.new(level(), options).terrain, Recorder.new(level(), options).terrain
    first:set(1, 0, 8, "Ground")
    first:set(2, 0, 9, "Ground")
    assert(second:restore(first:save()))
    assert(first:reload(level("1..2 / 1.11")))
    for _, terrain in ipairs({ first, second }) do
      terrain:set(1, 0, 0, "Ice")
      assert.same(
        { 8, false, true },
        { terrain:get(1, 0, "Ground"), terrain:contains(1.5, 0.5), terrain:contains(2.5, 0.5) }
      )
    end
  end)

  it("does not depend on what becomes of the grids that it was given", function()
    local source, room = Grid.from_text("##"), Grid.from_text("#")
    local terrain = Recorder.new(source).terrain
    terrain:add_room(5, 0, room)
    source:set(0, 0, 0)
    room:set(0, 0, 0)
    local other = Recorder.new("##").terrain
    assert(other:restore(terrain:save()))
    assert.equal("##...#", other:grid():to_text())
  end)

  it("takes a few KB for a thousand edits on a huge map, and holds a room's grid once", function()
    local random, grid = levels.random(3), Grid.from_bytes(2048, 2048, ("#"):rep(2048 * 2048))
    local terrain = Recorder.new(grid, { stream = {} }).terrain
    local untouched = terrain:save()
    terrain:set(9, 9, 0)
    terrain:set(9, 9, "#")
    assert.equal(untouched, terrain:save())
    for _ = 1, 1000 do
      terrain:set(random(0, 2047), random(0, 2047), random(0, 1))
    end
    local size = #terrain:save()
    assert(size < 4096, size)
    for i = 1, 50 do
      terrain:add_room(i * 30, -20, Grid.from_text(("ab"):rep(10) .. ("\n" .. ("ba"):rep(10)):rep(9)))
    end
    assert.is_true(#terrain:save() < size + 1500)
  end)

  it("comes back from any point of a random game", function()
    for seed = 1, 4 * ROUNDS do
      local random, map, room_map = levels.random(seed), level(), annex()
      local recorder, rooms, saves = Recorder.new(map), {}, {}
      local terrain = recorder.terrain
      for _ = 1, 60 do
        local action, col, row, layer = random(1, 12), random(-6, 6), random(-6, 6), LAYERS[random(1, 3)]
        layer = levels.cells(terrain, layer) and layer or "Ground"
        if action <= 4 then
          terrain:fill(col, row, random(1, 4), random(1, 3), random(0, 2), layer, ({ "h", "vd" })[random(1, 5)])
        elseif action == 5 then
          rooms[#rooms + 1] = terrain:add_room(col, row, Grid.from_text("a.b\nccc"), { layer = layer })
        elseif action == 6 then
          rooms[#rooms + 1] = terrain:add_room(col, row, room_map)
          terrain:remove_object(room_map.objects[1], rooms[random(1, #rooms)])
        elseif action == 7 and rooms[1] then
          terrain:remove_room(rooms[random(1, #rooms)])
        elseif action == 8 then
          terrain:remove_object(map.objects[random(1, 2)])
        elseif action <= 10 or not saves[1] then
          saves[#saves + 1] = { terrain:save(), levels.state(recorder, LAYERS) }
        else
          local save, other = saves[random(1, #saves)], Recorder.new(map)
          rooms = assert(terrain:restore(save[1])).rooms
          assert(other.terrain:restore(save[1], { maps = { room_map } }))
          assert.same(
            { save, save[2] },
            { { terrain:save(), levels.state(recorder, LAYERS) }, levels.state(other, LAYERS) }
          )
        end
      end
    end
  end)
end)

describe("terrain:restore", function()
  local recorder, state, before

  before_each(function()
    recorder = Recorder.new(level())
    recorder.terrain:set(1, 0, 9, "Ground")
    recorder.terrain:add_room(9, 9, Grid.from_text("#"), { layer = "Ice" })
    state, before = levels.state(recorder, LAYERS), recorder.terrain:save()
  end)

  local function refuses(text, pattern, maps)
    local restored, message = recorder.terrain:restore(text, { maps = maps })
    assert(restored == nil and message:find(pattern), message)
    assert(before == recorder.terrain:save(), "the terrain has changed")
  end

  it("refuses a string that is cut short, altered or foreign", function()
    for at = 1, #SAMPLE - 1 do
      refuses(SAMPLE:sub(1, at), "damaged")
      local altered = SAMPLE:sub(1, at) .. string.char((SAMPLE:byte(at + 1) + 1) % 256) .. SAMPLE:sub(at + 2)
      refuses(altered, at < 8 and "not a saved terrain" or "damaged")
    end
    refuses(SAMPLE .. "\n", "damaged")
    refuses("", "not a saved terrain")
    refuses('{ "layers": [] }', "not a saved terrain")
    refuses(sealed("tileweld\3 and more"), "the save has format 3, and this version of tileweld reads formats 1 to 2")
    assert.same(state, levels.state(recorder, LAYERS))
  end)

  it("refuses the save of another level", function()
    local moved = level()
    moved.objects[1].x = 1
    for _, other in ipairs({ level("1..1 / 1111"), moved, annex(), Grid.from_text("#") }) do
      refuses(Recorder.new(other).terrain:save(), "another level")
    end
  end)

  it("names the map of a room that it was not given", function()
    for _, maps in ipairs({ false, { levels.map({ { "Ground", "4" } }, "annex.tmx") }, function() end }) do
      refuses(SAMPLE, 'a room from the map "annex.tmx": give restore that map', maps or nil)
    end
  end)

  it("refuses cells that lie past its own limits, after taking back the rooms", function()
    local far = Recorder.new(level(), { tile_size = 0.1 }).terrain
    far:add_room(0, 5, Grid.from_text("##"), { layer = "Ice" })
    far:add_room(500000, 0, Grid.from_text("#"), { layer = "Ice" })
    refuses(far:save(), "past the limit")
    far:set(500000, 9, 1, "Ice")
    refuses(far:save(), "cells that this terrain cannot hold")
    assert.same(state, levels.state(recorder, LAYERS))
  end)

  it("takes both results of love.filesystem.read", function()
    assert(recorder.terrain:restore(before, #before))
    assert.same({ nil, "no such file" }, { recorder.terrain:restore(nil, "no such file") })
  end)

  it("raises on misuse", function()
    for pattern, arguments in pairs({
      ["saved: expected a string, got nil"] = {},
      ["unknown option"] = { SAMPLE, { map = annex() } },
      ["maps: expected a list of maps"] = { SAMPLE, { maps = annex() } },
      ["maps: expected maps from tileweld.load"] = { SAMPLE, { maps = { "annex.tmx" } } },
    }) do
      assert.error_matches(function()
        recorder.terrain:restore(arguments[1], arguments[2])
      end, pattern)
    end
  end)

  it("either takes a forged string with a right checksum, or changes nothing", function()
    local random, maps, taken = levels.random(7), { annex() }, 0
    for round = 1, 1500 * ROUNDS do
      local text = (round % 3 == 0 and SAMPLE or SAMPLE_2):sub(1, -9)
      for _ = 1, random(1, 3) do
        local at, byte = random(19, #text), ({ 0, 1, 127, 128, 255 })[random(1, 9)] or random(0, 255)
        text = text:sub(1, at - 1) .. string.char(byte):rep(random(1, 6) > 1 and 1 or random(0, 4)) .. text:sub(at + 1)
      end
      local restored, message = recorder.terrain:restore(sealed(text), { maps = maps })
      if restored then
        taken = taken + 1
        recorder.terrain:update()
        assert(recorder.terrain:restore(recorder.terrain:save()))
        assert(recorder.terrain:restore(before))
      end
      assert(restored or not message:find("attempt to"), message)
      assert(before == recorder.terrain:save(), message)
    end
    assert(taken > 20, taken)
    assert.same(state, levels.state(recorder, LAYERS))
  end)
end)
