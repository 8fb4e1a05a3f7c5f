local tileweld = require("tileweld")

local Grid = tileweld.Grid
local TILES = { ["-"] = { one_way = true }, ["~"] = { sensor = true } }

---An engine that only keeps its pieces. `hook(name)` runs first in each of its functions.
local function recorder(hook)
  local engine, state = {}, { pieces = {}, wakes = {}, one_way = {} }
  hook = hook or type
  function engine.create(piece)
    hook("create")
    state.pieces[piece] = true
    return piece
  end
  function engine.destroy(piece)
    hook("destroy")
    assert(state.pieces[piece], "destroyed twice")
    state.pieces[piece] = nil
  end
  function engine.wake(...)
    hook("wake")
    state.wakes[#state.wakes + 1] = { ... }
  end
  function engine.one_way(piece, rule)
    hook("one_way")
    state.one_way[piece], state.rule = true, rule
  end
  return engine, state
end

local function listing(state)
  local lines = {}
  for piece in pairs(state.pieces) do
    local marked = tostring(state.one_way[piece])
    lines[#lines + 1] = table.concat({ piece.type, piece.x, piece.y, marked, table.concat(piece.points, " ") }, " ")
  end
  table.sort(lines)
  return lines
end

local function built(level)
  local engine, state = recorder()
  tileweld.terrain(engine, Grid.from_text(level), { tiles = TILES })
  return listing(state)
end

local function raises(text, action)
  local ok, message = pcall(action)
  assert.is_false(ok)
  assert.matches("engine_table_spec.lua:%d+: ", message)
  assert.matches(text, message, 1, true)
end

describe("an engine table", function()
  it("gets pieces that describe themselves", function()
    local engine, state = recorder()
    local tile = { friction = 0.25, restitution = 0.5, category = 2, mask = 3, properties = { hot = true } }
    tileweld.terrain(engine, Grid.from_text("b"), { tile_size = 2, origin = { 10, 20 }, tiles = { b = tile } })
    local area = 0
    for piece in pairs(state.pieces) do
      assert.same({ "chain", false, false }, { piece.type, piece.one_way, piece.sensor })
      for key, value in pairs(tile) do
        assert.same(value, piece[key])
      end
      local points = piece.points
      for i = 1, #points - 2, 2 do
        local x1, y1, x2, y2 =
          piece.x + points[i], piece.y + points[i + 1], piece.x + points[i + 2], piece.y + points[i + 3]
        assert.near(1, math.max(math.abs(x1 - 11), math.abs(y1 - 21)), 1e-9)
        area = area + (x1 * y2 - x2 * y1) / 2
      end
      assert.same({ 2, 2 }, { #piece.before, #piece.after })
    end
    assert.near(4, area, 1e-9)
  end)

  it("gets sensors as polygons", function()
    local engine, state = recorder()
    tileweld.terrain(engine, Grid.from_text("~~"), { tiles = TILES })
    local piece = next(state.pieces)
    assert.same({ "polygon", true, 8 }, { piece.type, piece.sensor, #piece.points })
    assert.is_nil(piece.before)
  end)

  it("follows edits, is told where to wake, and ends up empty", function()
    local engine, state = recorder()
    local terrain = tileweld.terrain(engine, Grid.from_text("###\n#-~"), { tiles = TILES })
    terrain:set(1, 0, 0)
    terrain:update()
    assert.same(built("#.#\n#-~"), listing(state))
    local box = state.wakes[#state.wakes]
    assert.is_true(box[1] <= 1 and box[2] <= 0 and box[3] >= 2 and box[4] >= 1)
    terrain:destroy()
    terrain:destroy()
    assert.same({}, listing(state))
  end)

  it("is checked", function()
    local grid = Grid.from_text("#")
    for text, engine in pairs({
      ["engine.create: expected a function, got nil"] = { destroy = print },
      ["engine.destroy: expected a function, got 1"] = { create = print, destroy = 1 },
      ["engine.wake: expected a function"] = { create = print, destroy = print, wake = true },
      ["engine.meter: expected a number from"] = { create = print, destroy = print, meter = 0 },
      ['unknown option "awake"'] = { create = print, destroy = print, awake = print },
    }) do
      raises(text, function()
        tileweld.terrain(engine, grid)
      end)
    end
  end)

  it("needs wake only for edits, and one_way only for one-way tiles", function()
    local engine, state = recorder()
    engine.wake, engine.one_way = nil, nil
    raises("this engine has no one_way", function()
      tileweld.terrain(engine, Grid.from_text("#-"), { tiles = TILES })
    end)
    assert.same({}, listing(state))
    local terrain = tileweld.terrain(engine, Grid.from_text("##"))
    raises("this engine has no wake", function()
      terrain:set(0, 0, 0)
    end)
    assert.equal(tileweld.tile("#"), terrain:get(0, 0))
  end)

  it("loses nothing when any one of its calls raises", function()
    local expected, failures = built("#-#\n~.#"), 0
    for failing = 1, math.huge do
      local countdown = -1
      local engine, state = recorder(function()
        countdown = countdown - 1
        assert(countdown ~= 0, "out of bodies")
      end)
      local terrain = tileweld.terrain(engine, Grid.from_text("###\n-~."), { tiles = TILES })
      terrain:stamp(0, 0, Grid.from_text("#-#\n~.#"))
      countdown = failing
      local ok, message = pcall(terrain.update, terrain)
      if ok then
        break
      end
      assert.matches("out of bodies", message)
      terrain:update()
      assert.same(expected, listing(state))
      failures = failures + 1
    end
    assert.is_true(failures >= 6)
  end)

  it("is left empty when it fails during the first build", function()
    local calls = 0
    local engine, state = recorder(function(name)
      calls = calls + (name == "create" and 1 or 0)
      assert(name ~= "create" or calls < 3, "out of bodies")
    end)
    assert.error_matches(function()
      tileweld.terrain(engine, Grid.from_text("#.#.#.#"))
    end, "out of bodies")
    assert.same({}, listing(state))
  end)

  it("gets every piece back even if destroy raises for one", function()
    local fail = false
    local engine, state = recorder(function()
      if fail then
        fail = false
        error("stuck")
      end
    end)
    local terrain = tileweld.terrain(engine, Grid.from_text("#.#.#"))
    fail = true
    assert.error_matches(function()
      terrain:destroy()
    end, "stuck")
    assert.equal(1, #listing(state))
  end)

  for _, name in ipairs({ "create", "destroy", "wake", "one_way" }) do
    local function interrupted(action)
      local terrain, armed
      local engine, state = recorder(function(called)
        if armed and called == name then
          armed = false
          action(terrain)
        end
      end)
      terrain = tileweld.terrain(engine, Grid.from_text("###"), { tiles = TILES })
      terrain:set(1, 0, "-")
      armed = true
      return terrain, state
    end

    it("may edit and update the terrain from " .. name, function()
      local terrain, state = interrupted(function(terrain)
        terrain:set(0, 0, "~")
        terrain:update()
      end)
      terrain:update()
      assert.same(built("~-#"), listing(state))
    end)

    it("may destroy the terrain from " .. name, function()
      local terrain, state = interrupted(function(terrain)
        terrain:destroy()
      end)
      terrain:update()
      assert.same({}, listing(state))
    end)

    it("cannot yield from " .. name .. ", and loses nothing by trying", function()
      local terrain, state = interrupted(coroutine.yield)
      local ok, message = coroutine.resume(coroutine.create(function()
        terrain:update()
      end))
      assert.is_false(ok)
      assert.matches("yield", message)
      terrain:update()
      assert.same(built("#-#"), listing(state))
    end)
  end

  it("can look up the cell of a point on one of its pieces", function()
    local engine, state = recorder()
    local terrain = tileweld.terrain(engine, Grid.from_text("#####"), { tile_size = 8 })
    local place = terrain:locate(next(state.pieces), 27, 0, 0, -1)
    assert.same({ 3, 0, tileweld.tile("#") }, { place.col, place.row, place.tile })
    assert.is_nil(terrain:locate("a handle of something else", 27, 0, 0, -1))
    raises("nx: expected a finite number", function()
      terrain:locate(next(state.pieces), 27, 0)
    end)
  end)

  for _, down in ipairs({ 1, -1 }) do
    describe("has the one-way rule, with y " .. (down > 0 and "down" or "up"), function()
      local terrain, state

      ---Moves the feet of a body to a depth under the platform, and asks about a contact that pushes up.
      local function holds(depth)
        state.rule:track("hero", 16, (depth - 16) * down, 28, depth * down)
        return state.rule:holds("hero", 0, 0, 48, 0, 0, -down)
      end

      before_each(function()
        local engine
        engine, state = recorder()
        engine.meter = 16
        terrain = tileweld.terrain(engine, Grid.from_text("---"), { tile_size = 16, tiles = TILES, y_up = down < 0 })
      end)

      it("which holds a body from above, even once it has sunk in", function()
        holds(-10)
        assert.is_true(holds(5))
        assert.is_true(holds(3))
      end)

      it("which passes a body from below, or one that was teleported", function()
        assert.is_false(holds(10))
        assert.is_false(holds(3))
        assert.is_false(holds(0), "still rising")
        assert.is_true(holds(0))
        state.rule:track("hero")
        assert.is_false(holds(3))
      end)

      it("which drops a body and wakes it", function()
        assert.is_true(holds(0))
        terrain:drop_through("hero")
        assert.is_false(holds(0))
        assert.equal(16, state.wakes[#state.wakes][1])
        raises('"stranger" has not been given to rule:track', function()
          terrain:drop_through("stranger")
        end)
      end)
    end)
  end
end)
