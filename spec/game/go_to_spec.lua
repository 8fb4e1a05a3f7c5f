-- go_to on the top-down controller, and what both kinds share. TILEWELD_ROUNDS makes the random run longer.
local Chaos = require("spec.support.chaos")
local above = require("spec.game.support.above")
local stage = require("spec.game.support.stage")
local run, start = stage.run, above.start

local ROOMS = [[
  ############
  #P...#.....#
  #....#.###.#
  #.##.#.#...#
  #..#...#.#.#
  ############]]

---A list that gets "arrive" and "stuck" of one kind of entity.
local function listen(level, kind)
  local log = {}
  for _, event in ipairs({ "arrive", "stuck" }) do
    level:on(event, kind or "player", function()
      log[#log + 1] = event
    end)
  end
  return log
end

local function distance(entity, x, y)
  local at_x, at_y = entity.body:position()
  return math.sqrt((at_x - x) ^ 2 + (at_y - y) ^ 2)
end

local function until_event(game, log, seconds)
  local count = #log
  run(game, seconds or 10, nil, function()
    return #log > count
  end)
  return log[count + 1]
end

describe("go_to, seen from above", function()
  after_each(stage.clear)

  for name, form in pairs(above.FORMS) do
    it("takes a " .. name .. " through narrow ways in about the time that route says, and arrives once", function()
      local game, level, player, legs = start(ROOMS, nil, form)
      local log, route = listen(level), assert(legs:route(8.5, 4.5))
      assert.same(
        { 1.5, 1.5, 8.5, 4.5 },
        { route.points[1], route.points[2], route.points[#route.points - 1], route.points[#route.points] }
      )
      assert.is_true(legs:go_to(8.5, 4.5))
      assert.equal("arrive", until_event(game, log))
      assert.near(route.seconds * 1.15, level.time, route.seconds * 0.25)
      run(game, 1)
      assert.is_true(#log == 1 and distance(player, 8.5, 4.5) < 0.05)
    end)
  end

  it("only presses inputs, so that a copy of them moves another body alike", function()
    local game, _, player, legs = start(ROOMS)
    local other_game, _, other = start(ROOMS)
    legs:go_to(8.5, 4.5)
    run(game, 3, nil, function()
      other_game:update(stage.STEP, legs.input)
    end)
    assert.same({ player.body:position() }, { other.body:position() })
  end)

  it("says why it cannot, and goes on as before", function()
    local game, level, _, legs = start(ROOMS)
    local log = listen(level)
    level.terrain:fill(20, 0, 7, 7, "#")
    legs:go_to(4.5, 1.5)
    assert.same({ nil, "blocked" }, { legs:go_to(23.5, 3.5) })
    level:spawn("door", { x = 5.5, y = 4.5, width = 1, height = 1, type = "static" })
    assert.same({ nil, "unreachable" }, { legs:go_to(8.5, 4.5) })
    assert.same({ nil, "unreachable" }, { legs:route(8.5, 4.5) })
    for message, goal in pairs({ ["go_to: y"] = 1, ["or an entity"] = "a", ["another"] = level.player }) do
      assert.error_matches(function()
        legs:go_to(goal)
      end, message)
    end
    assert.equal("arrive", until_event(game, log, 1))
  end)

  it("refuses a goal that is too far, and waits for a target that has gone too far", function()
    local game, level, player, legs = start("P")
    local log, bird = listen(level), level:spawn("bird", { x = 9, y = 0, radius = 0.2, type = "kinematic" })
    assert.same({ nil, "too far" }, { legs:go_to(9e4, 9e4) })
    assert.same({ nil, "too far" }, { legs:route(1100, 0) })
    assert(legs:go_to(bird))
    bird:teleport(3000, 3000)
    run(game, 0.1)
    assert.same({ nil, "too far" }, { legs:go_to(bird) })
    bird:teleport(3, 0)
    run(game, 1)
    assert.same({ "stuck", "arrive" }, log)
    assert.is_true(distance(player, bird.body:position()) < 1)
  end)

  it("goes round when its way closes, and is stuck when the last one does", function()
    for closed, expected in ipairs({ "arrive", "stuck" }) do
      local game, level, _, legs = start("###########\n#P........#\n#.#######.#\n#.........#\n###########")
      local log = listen(level)
      legs:go_to(9.5, 1.5)
      run(game, 0.3)
      for index = 1, closed do
        level.terrain:set(7, 2 * index - 1, "#")
      end
      assert.equal(expected, until_event(game, log))
      run(game, 3)
      assert.equal(1, #log)
    end
  end)

  it("is stuck at what the navigator cannot see", function()
    local game, level, _, legs = start("#########\n#P......#\n#########")
    local log = listen(level)
    legs:go_to(7.5, 1.5)
    level:spawn("boulder", { x = 4.5, y = 1.5, radius = 0.45, density = 1e5, linear_damping = 50 })
    assert.equal("stuck", until_event(game, log))
  end)

  it("stops, and gives the body back when its input is taken away", function()
    local game, _, player, legs = start("P")
    legs:go_to(9, 0.5)
    run(game, 0.3)
    legs:stop()
    run(game, 0.3, { right = true })
    assert.near(0, player.body:velocity(), 1e-3)
    legs:go_to(9, 0.5)
    legs.input = nil
    run(game, 0.3, { left = true })
    assert.near(-6, player.body:velocity(), 1e-3)
  end)

  it("goes on after a teleport, a knock, new settings and a pause, and holds its place on a conveyor", function()
    local game, level, player, legs = start(ROOMS)
    local log = listen(level)
    level.terrain:fill(8, 3, 3, 1, ">")
    legs:go_to(9.5, 3.5)
    run(game, 0.5)
    player:teleport(2.5, 4.5)
    run(game, 0.5)
    player.body:set_velocity(-15, 5)
    legs:tune({ run_speed = 5 })
    run(game, 0.5)
    legs.enabled = false
    run(game, 3)
    legs.enabled = true
    assert.equal("arrive", until_event(game, log))
    run(game, 3)
    assert.is_true(#log == 1 and distance(player, 9.5, 3.5) < 0.05)
  end)

  it("keeps out of tiles and entities that it must avoid, also new ones", function()
    local game, level, _, legs =
      start("#########\n#P.~....#\n#..~.~..#\n#....~..#\n#########", { avoid = { "lava", "trap" } })
    local log, touched = listen(level), 0
    level:on("enter", function()
      touched = touched + 1
    end)
    legs:go_to(7.5, 3.5)
    run(game, 0.2)
    level:spawn("trap", { x = 6.5, y = 2.7, radius = 0.3, sensor = true })
    assert.equal("arrive", until_event(game, log))
    level:spawn("trap", { x = 5.5, y = 1.5, radius = 0.3, sensor = true })
    assert.same({ nil, "unreachable" }, { legs:go_to(1.5, 1.5) })
    assert.equal(0, touched)
  end)

  it("follows an entity until they touch, waits at a shut door, and ends when the entity is removed", function()
    local game, level, player = start(ROOMS)
    local _, legs = above.spawn(level, "goblin", 8.5, 4.5, nil, above.FORMS.box)
    local log, touches = listen(level, "goblin"), 0
    level:on("touch", "goblin", "player", function()
      touches = touches + 1
    end)
    legs:go_to(player)
    local door = level:spawn("door", { x = 5.5, y = 4.5, width = 1, height = 1, type = "static" })
    run(game, 1)
    door:remove()
    run(game, 5)
    assert.is_true(touches > 0)
    player:teleport(10.5, 4.5)
    run(game, 5)
    player:remove()
    run(game, 1)
    assert.same({ "stuck", "arrive", "arrive", "stuck" }, log)
  end)

  it("walks up to a solid thing from the side that it can reach", function()
    local game, level, _, legs = start(ROOMS)
    local door = level:spawn("door", { x = 5.5, y = 4.5, width = 1, height = 1, type = "static" })
    level:on("touch", "player", door, function()
      door:remove()
    end)
    assert(legs:go_to(door))
    run(game, 3)
    assert.is_true(door.removed)
  end)

  it("makes as many fields for a hundred followers as for a few", function()
    local counts = {}
    for index, followers in ipairs({ 4, 100 }) do
      local game, level, player = start("P" .. ("."):rep(60) .. ("\n" .. ("."):rep(61)):rep(20))
      local navigator = getmetatable(level.terrain:navigator())
      local field = navigator.field
      counts[index] = 0
      navigator.field = function(...)
        counts[index] = counts[index] + 1
        return field(...)
      end
      for number = 0, followers - 1 do
        local _, legs = above.spawn(level, "goblin", 20 + number % 10, 5 + math.floor(number / 10), { run_speed = 1 })
        assert(legs:go_to(player))
      end
      run(game, 1, { down = true })
      navigator.field = field
    end
    assert.is_true(counts[1] > 0 and counts[2] <= counts[1] + 3)
  end)

  it("goes on from its record, and does not arrive twice", function()
    local game, level, player, legs = start(ROOMS)
    local log = listen(level)
    legs:go_to(8.5, 4.5)
    for _ = 1, 10 do
      run(game, 0.5)
      local record = player.controller:_record()
      player.controller = nil
      player:control(record.tuning):_restore(record)
    end
    assert.same({ "arrive" }, log)
    assert.is_true(distance(player, 8.5, 4.5) < 0.05)
  end)

  it("arrives wherever it agrees to go in random caves, and touches no lava", function()
    local trips = 0
    for seed = 1, tonumber(os.getenv("TILEWELD_ROUNDS")) or 12 do
      local chaos, rows = Chaos.new(seed), {}
      for row = 0, 15 do
        local cells = {}
        for col = 0, 15 do
          local is_rim = row % 15 == 0 or col % 15 == 0
          cells[col + 1] = is_rim and "#"
            or row == 8 and col == 8 and "P"
            or chaos:integer(1, 100) <= 35 and chaos:pick({ "#", "#", "#", "#", "/", "\\", "~", "~", ">", "v" })
            or "."
        end
        rows[row + 1] = table.concat(cells)
      end
      local form = chaos:pick({ "circle", "box", "capsule" })
      local tuning = { avoid = { "~" }, run_speed = chaos:real(3, 10), acceleration = chaos:real(30, 90) }
      local game, level, _, legs = start(table.concat(rows, "\n"), tuning, above.FORMS[form])
      local log, burnt = listen(level), false
      level:on("enter", "player", "~", function()
        burnt = true
      end)
      for _ = 1, 5 do
        local x, y = chaos:real(1, 15), chaos:real(1, 15)
        if legs:go_to(x, y) then
          local event = until_event(game, log, 30)
          local place = ("seed %d, %s at %.2f, %.2f"):format(seed, form, level.player.body:position())
          assert(
            event == "arrive" and not burnt,
            ("%s: %s, burnt %s\n%s"):format(place, event, tostring(burnt), table.concat(rows, "\n"))
          )
          trips = trips + 1
        end
      end
      stage.clear()
    end
    assert.is_true(trips > 20)
  end)
end)
