-- The string of game:save. TILEWELD_SEEDS=50 makes a long run of the fuzzing.
local fields = require("tileweld.game.fields")
local format = require("tileweld.game.saves.format")
local packing = require("tileweld.base.packing")
local picture = require("spec.game.support.picture")
local sample = require("spec.game.support.sample_game")
local stage = require("spec.game.support.stage")

local ROUNDS = 120 * (tonumber(os.getenv("TILEWELD_SEEDS")) or 1)

local seed = 1
local function random(count)
  seed = seed * 16807 % 2147483647
  return seed % count + 1
end

---Gives a string its right checksum, as one who forges a save would.
local function signed(text)
  return text .. packing.digest(text)
end

---The change may add references to the set.
local function forged(saved, change)
  local save, is_reference = format.decode(saved)
  change(save, is_reference)
  return format.encode(save, function(node)
    return node
  end, is_reference)
end

---Each table of a save with each of its keys, in the same order on every run.
local function places_in(save)
  local places, queue, seen = {}, { save }, { [save] = true }
  for _, node in ipairs(queue) do
    local keys = {}
    for key in pairs(node) do
      keys[#keys + 1] = type(key) ~= "table" and key or nil
    end
    table.sort(keys, function(a, b)
      return tostring(a) < tostring(b)
    end)
    for _, key in ipairs(keys) do
      places[#places + 1] = { node = node, key = key }
      if type(node[key]) == "table" and not seen[node[key]] then
        seen[node[key]], queue[#queue + 1] = true, node[key]
      end
    end
  end
  return places
end

---Tries a string. If it is refused, the game must be as it was; if not, it must be one that can be stepped and saved.
local function try(game, text)
  local level, before = game.level, picture.of(game)
  local restored, message = game:restore(text)
  if restored then
    pcall(stage.run, game, 2 * stage.STEP) -- The game's own functions may not like their fields.
    assert.is_string(game:save())
  else
    assert.is_string(message)
    assert.equal(level, game.level)
    assert.is_nil(picture.difference(before, picture.of(game), 0))
  end
  return restored, message
end

describe("a saved game", function()
  after_each(stage.clear)

  it("of format 1 opens whole, whichever engine and Lua made it", function()
    local game = sample.new()
    assert(game:restore(assert(stage.read(sample.PATH))))
    local level = game.level
    local spark, x, y = level:entities("spark")[1], level.player:position()
    assert.same({ 1, 0, true, 23 }, { game.data.coins, level.terrain:get(0, 1), level.bag[1].removed, spark.age })
    assert.is_nil(picture.difference({ 5.908, 0.535, 0.6, 2.062 }, { x, y, level.time, level.rope:length() }, 0.001))
    assert.same({ true, true }, { level.player.controller.grounded, level.light })
    stage.run(game, 0.7)
    assert.same({ 0, 65, false, {} }, { level.terrain:get(9, 1), spark.age, level.light, game.warnings })
  end)

  it("is the same string each time, and holds no code", function()
    local saved = sample.played():save()
    assert.equal(saved, sample.played():save())
    assert.is_nil(saved:find("\27L", 1, true))
  end)

  it("is refused if it is cut short or has any byte changed", function()
    local game = sample.played()
    local saved, level = game:save(), game.level
    for at = 14, #saved, 7 do
      local changed = saved:sub(1, at - 1) .. string.char((saved:byte(at) + random(255)) % 256) .. saved:sub(at + 1)
      assert.same({ nil, "the save is damaged" }, { game:restore(changed) })
      assert.same({ nil, "the save is damaged" }, { game:restore(saved:sub(1, at - 1)) })
    end
    assert.equal(level, game.level)
  end)

  it("is refused with the cause if it is foreign", function()
    local game = sample.played()
    local later = game:save():sub(1, -9):gsub("^(tileweld game).", "%1\2")
    local function save_of(definition)
      return stage.game({ definition }):save()
    end
    for expected, text in pairs({
      ["this is not a saved game"] = "",
      ["goes to terrain:restore"] = game.level.terrain:save(),
      ["has format 2, and this version of tileweld reads format 1"] = signed(later),
      ['has no level "cellar"'] = save_of({ name = "cellar" }),
      ["spawns none of its markers"] = save_of({ name = "sample", map = stage.grid("x#"), spawn = { x = type } }),
      ["another `meter`"] = save_of({ name = "sample", world = { meter = 2 } }),
    }) do
      assert.matches(expected, select(2, try(game, text)), 1, true)
    end
    assert.same({ nil, "no such file" }, { game:restore(nil, "no such file") })
    assert.matches("saved: expected a string", select(2, pcall(game.restore, game, {})))
    local saved = game:save()
    assert.is_true(game:restore(saved, #saved))
  end)

  it("leaves the game and its data as they were if the level fails to load", function()
    local is_broken, shared = false, { count = 1 }
    local function script(level)
      level.game.data.loads, level.shared = level.game.data.loads + 1, shared
      assert(not is_broken, "the script is broken")
    end
    local game = stage.game({ { script = script } }, { data = { loads = 0 } })
    local saved = game:save()
    game.data.loads, shared.count, is_broken = 7, 2, true
    assert.matches("the script is broken", select(2, try(game, saved)))
    is_broken = false
    assert.is_nil((try(
      game,
      forged(saved, function(save)
        save.touches = 1
      end)
    )))
    assert.same({ 7, 2 }, { game.data.loads, shared.count })
  end)

  it("that is forged value by value or byte by byte is refused or gives some game", function()
    local saved, game, taken = sample.played():save(), sample.new(), 0
    local ODD = { true, false, 0 / 0, math.huge, -1, 0, 1e300, 2 ^ 31, 0.5, "", {} }
    local function change_value(save)
      local places = places_in(save)
      local place, other = places[random(#places)], places[random(#places)]
      place.node[place.key] = random(2) == 1 and other.node[other.key] or ODD[random(#ODD + 1)]
    end
    for round = 1, ROUNDS do
      local at = random(#saved - 22) + 14
      local text = round % 3 > 0 and forged(saved, change_value)
        or signed(saved:sub(1, at - 1) .. string.char(random(256) - 1) .. saved:sub(at + 1, -9))
      if try(game, text) then
        taken = taken + 1
        assert(game:restore(saved))
      end
    end
    assert.is_true(taken > 0 and taken < ROUNDS)
  end)

  it("cannot make one of tileweld's objects the game's data, to have it filled", function()
    local game = sample.played()
    local text = forged(game:save(), function(save, is_reference)
      save.data_at_load, save.data = 0, { type = "own", name = "game" }
      is_reference[save.data] = true
    end)
    game:restore(text)
    assert.is_false(game.data == game)
  end)

  it("cannot describe much more than its length, or repeat calls without end", function()
    local game = sample.played()
    local saved, many = game:save(), {}
    for index = 1, 300 do
      many[index] = { type = "circle", radius = 1 }
    end
    for _, case in ipairs({
      { "bodies", { type = "body", record = { shapes = many } } },
      { "entities", { type = "entity", record = {}, fields = many } },
      { "entities", { type = "entity", record = {}, fields = {}, controller = { tuning = { avoid = many } } } },
      { "touches", { counts = many } },
    }) do
      for _, are_references in ipairs({ true, false }) do
        local text = forged(saved, function(save, is_reference)
          for _ = 1, 300 do
            local node = fields.of(case[2])
            table.insert(save[case[1]], node)
            is_reference[node] = are_references or nil
          end
        end)
        assert.same({ nil, "the save is damaged" }, { try(game, text) })
      end
    end
    assert(game:restore(forged(saved, function(save)
      for _, node in ipairs(save.pending) do
        node.idle = node.idle and 1e15
      end
    end)))
    assert.matches("too long a loop", game.warnings[1])
  end)

  it("names no file outside the level's folder that a restore would open", function()
    local asked, tileweld = {}, require("tileweld")
    local function room(path)
      return assert(tileweld.load(path, {
        read = function()
          return "##"
        end,
      }))
    end
    for _, path in ipairs({ "rooms/hall.txt", "../hall.txt", "/hall.txt", "C:hall.txt" }) do
      local game, load = stage.game({ {} }), tileweld.load
      local map = room(path)
      game.level:add_room(0, 0, map)
      local saved, other = game:save(), stage.game({ {} })
      tileweld.load = function(name)
        asked[name] = true
        return map
      end
      local restored = other:restore(saved)
      tileweld.load = load
      assert.equal(path == "rooms/hall.txt" or nil, restored)
      assert(other:restore(saved, { maps = { map } }))
      assert(game:restore(saved))
    end
    assert.same({ ["rooms/hall.txt"] = true }, asked)
  end)
end)
