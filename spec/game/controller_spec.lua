local stage = require("spec.game.support.stage")
local run, start = stage.run, stage.start

local FLOOR = [[
  ...P..........................
  ##############################]]
local LEDGE = [[
  .P.........
  ####.......]]
local WALL = [[
  ......P#
  .......#
  .......#
  .......#
  .......#
  .......#
  .......#
  .......#
  .......#
  .......#
  ########]]
local HILL = [[
  ......../####\..../\........
  ......./######\../##\.......
  .P..../########\/####\......
  ############################]]
local PLANK = [[
  ..P..
  #---#
  .....
  .....
  #####]]

local function height_of(entity)
  return -select(2, entity.body:position())
end

---How high the player rises while `input` is held.
local function rise(game, seconds, input)
  local player = game.level.player
  local from, top = height_of(player), height_of(player)
  run(game, seconds, input, function()
    top = math.max(top, height_of(player))
  end)
  return top - from
end

local function fall_speed(entity)
  return (select(2, entity.body:velocity()))
end

---The distance from the feet straight down to the nearest terrain.
local function clearance(level)
  local x, y = level.player.body:position()
  local nearest = math.huge
  for part = -10, 10 do
    local hit = level.world:raycast(x + part * 0.035, y, x + part * 0.035, y + 9, { ignore = level.player.body })
    nearest = math.min(nearest, hit and hit.y - y - 0.45 or math.huge)
  end
  return nearest
end

local function on_platform(tuning, vx, vy)
  local game = stage.game({ stage.definition("P", tuning) })
  local platform = game.level:spawn("lift", { type = "kinematic", x = 0.5, y = 1.25, width = 2, height = 0.5 })
  run(game, 0.25)
  platform.body:set_velocity(vx, vy)
  return game, game.level.player, platform
end

-- Each feature is one trial, which must hold with the defaults and fail with the setting that turns the feature off.
local function feature(name, off, trial)
  it(name, function()
    assert.is_true(trial({}))
  end)
  it(name .. ", but not with " .. next(off) .. " off", function()
    assert.is_false(trial(off))
  end)
end

describe("the controller", function()
  after_each(stage.clear)

  feature("runs at its speed and stops", { run_speed = 0 }, function(tuning)
    local game, _, player = start(FLOOR, tuning)
    run(game, 0.5, { right = true })
    local speed = player.body:velocity()
    run(game, 0.2)
    return math.abs(speed - 8) < 0.01 and math.abs((player.body:velocity())) < 0.01
  end)

  feature("jumps to its height", { jump_height = 0 }, function(tuning)
    return math.abs(rise(start(FLOOR, tuning), 1, { jump = true }) - 3.3) < 0.15
  end)

  feature("jumps lower when jump is let go", { jump_cut = 1 }, function(tuning)
    local game = start(FLOOR, tuning)
    local height = rise(game, 0.05, { jump = true }) + rise(game, 1)
    return height > 0.7 and height < 1.6
  end)

  feature("jumps just after leaving a ledge", { coyote_time = 0 }, function(tuning)
    local game, _, player = start(LEDGE, tuning)
    assert(run(game, 1, { right = true }, function()
      return not player.controller.grounded
    end))
    run(game, 0.05, { right = true })
    return rise(game, 0.5, { jump = true }) > 2
  end)

  feature("remembers a jump pressed just before landing", { jump_buffer = 0 }, function(tuning)
    local game, level, player = start(FLOOR, tuning)
    player:teleport(3, -3)
    assert(run(game, 1, nil, function()
      return clearance(level) < 0.8
    end))
    return rise(game, 0.6, { jump = true }) > 2
  end)

  feature("slides slowly down a wall", { wall_slide_speed = false }, function(tuning)
    local game, _, player = start(WALL, tuning)
    run(game, 0.4, { right = true })
    return player.controller.sliding and math.abs(fall_speed(player) - 3) < 0.01
  end)

  feature("jumps off a wall", { wall_jump_speed = false }, function(tuning)
    local game, _, player = start(WALL, tuning)
    run(game, 0.3, { right = true })
    return rise(game, 0.3, { right = true, jump = true }) > 2 and player.body:position() < 5.5
  end)

  feature("rests on a slope", { follow_slopes = false }, function(tuning)
    local game, _, player = start(HILL, tuning)
    player:teleport(7.2, 0.9)
    run(game, 0.25)
    local x = player.body:position()
    run(game, 3)
    return math.abs(player.body:position() - x) < 0.005 and player.controller.grounded
  end)

  feature("keeps to the ground over crests", { follow_slopes = false }, function(tuning)
    local game, level, player = start(HILL, tuning)
    local highest, always_grounded = 0, true
    local function watch()
      highest, always_grounded = math.max(highest, clearance(level)), always_grounded and player.controller.grounded
    end
    run(game, 3.1, { right = true }, watch)
    local crossed = player.body:position() > 23
    run(game, 3, { left = true }, watch)
    return crossed and player.body:position() < 5 and always_grounded and highest < 0.05
  end)

  feature("skids on ice", { ice_grip = 1 }, function(tuning)
    local game, _, player = start("P\n#####" .. ("i"):rep(30), tuning)
    run(game, 1, { right = true })
    local x = player.body:position()
    run(game, 2)
    return player.body:position() - x > 3
  end)

  feature("drops through a one-way platform", { drop_through = false }, function(tuning)
    local game, _, player = start(PLANK, tuning)
    run(game, 0.1, { down = true, jump = true })
    run(game, 1.5)
    return player.controller.grounded and height_of(player) < -3
  end)

  feature("rides a moving platform", { ride_platforms = false }, function(tuning)
    local game, player, platform = on_platform(tuning, 3, 0)
    run(game, 1)
    platform.body:set_velocity(-3, 4)
    local fell_behind = run(game, 1, nil, function()
      return not player.controller.grounded
    end)
    return not fell_behind and math.abs(player.body:position() - platform.body:position()) < 0.05
  end)

  feature("limits its fall", { fall_speed = 1000 }, function(tuning)
    local game, _, player = start("P", tuning)
    run(game, 1.5)
    return math.abs(fall_speed(player) - 22) < 0.01
  end)

  feature("does not climb what is too steep", { max_slope = math.rad(70) }, function(tuning)
    return rise(start(".P..A.....\n##########", tuning), 1, { right = true }) < 0.05
  end)

  it("lands back on a platform that moves on under a jump", function()
    local game, player, platform = on_platform(nil, 3, 0)
    run(game, 0.5)
    run(game, 1.2, { jump = true })
    assert.is_true(player.controller.grounded)
    assert.near(platform.body:position(), player.body:position(), 0.1)
  end)

  it("jumps once for each press, and not in mid-air", function()
    local game, level = start(FLOOR)
    local jumps = 0
    level:on("jump", "player", function()
      jumps = jumps + 1
    end)
    run(game, 0.3, { jump = true })
    run(game, 0.05)
    run(game, 3, { jump = true })
    assert.equal(1, jumps)
  end)

  it("reports one landing, with its speed", function()
    local game, level, player = start(FLOOR)
    local speeds = {}
    level:on("land", player, function(_, speed)
      speeds[#speeds + 1] = speed
    end)
    run(game, 2, { jump = true, right = true })
    assert.equal(1, #speeds)
    assert.near(13.5, speeds[1], 1)
  end)

  it("jumps up through a one-way platform, and falls back from a jump that is short", function()
    for height, expected in pairs({ [3.3] = -0.55, [2.9] = -3.55 }) do
      local game, _, player = start(PLANK, { jump_height = height })
      player:teleport(2.5, 3.53)
      run(game, 0.2)
      run(game, 1.5, { jump = true })
      assert.near(expected, height_of(player), 0.03)
    end
  end)

  it("crosses pointed peaks at any pace", function()
    for _, speed in ipairs({ 0.7, 1.3, 4.1, 8, 8.3, 14 }) do
      local game, _, player = start("P/\\/\\.\n#######", { run_speed = speed })
      local stopped = run(game, 5.5 / speed + 0.2, { right = true }, function()
        return player.body:position() > 5.5 or not player.controller.grounded
      end)
      assert(stopped and player.controller.grounded, "at speed " .. speed)
    end
  end)

  it("stays on the surface over crests at any pace", function()
    for _, speed in ipairs({ 2.3, 5.1, 8, 12.7 }) do
      local game, level, player =
        start("..../##\\./\\....\n.P./#########\\..\n###################", { run_speed = speed })
      assert(run(game, 10, { right = true }, function()
        assert.is_true(clearance(level) < 0.06)
        return player.body:position() > 15
      end))
    end
  end)

  it("neither sinks into the tip of a ramp nor is pushed back from it", function()
    for _, top in ipairs({ 0, 0.75 }) do
      local definition = stage.definition("P.....\n..r...\n######")
      definition.terrain = { tiles = { r = { polygon = { 0, 1, 1, top, 1, 1 } } } }
      local game = stage.game({ definition })
      local level, player = game.level, game.level.player
      for phase = 0, 13 do
        local last = 0.5 + phase * 0.01
        player:teleport(last, 1.53)
        assert(run(game, 1, { right = true }, function()
          local x, y = player.body:position()
          assert.same({}, level.terrain:cells(x - 0.28, y, x + 0.28, y + 0.38))
          assert.is_true(x > last)
          last = x
          return x > 4
        end))
      end
    end
  end)

  it("stands on a post that its rays miss", function()
    local game, _, player = start("P\n|")
    player:teleport(0.68, 0.5)
    run(game, 0.5)
    assert.is_true(rise(game, 0.6, { jump = true }) > 3)
  end)

  it("stays still when a slope ends in a wall", function()
    local game, _, player = start(".....#\n..../#\n.P./##\n######")
    run(game, 1, { right = true })
    assert.is_true(rise(game, 1, { right = true }) < 0.01)
    assert.equal(1, player.controller.wall)
  end)

  it("does not fly off a ramp that ends in a drop", function()
    local game = start("..../\n.P./#\n#####")
    assert.is_true(rise(game, 1.5, { right = true }) < 2.15)
  end)

  it("can be thrown by the game", function()
    local game, _, player = start(FLOOR)
    player.body:set_velocity(0, -15)
    assert.near(3.75, rise(game, 1), 0.15)
  end)

  it("pushes a crate", function()
    local game, level = start(FLOOR)
    local crate = level:spawn("crate", { x = 5, y = 0.58, width = 0.8, height = 0.8, friction = 0.2 })
    run(game, 1.5, { right = true })
    assert.is_true(crate.body:position() > 8)
  end)

  it("takes a strength from a stick, its own input, and new settings", function()
    local game, _, player = start(FLOOR)
    player.controller.input = { right = 0.5 }
    player.controller:tune({ run_speed = 6 })
    run(game, 0.5, { left = true })
    assert.near(3, player.body:velocity(), 0.01)
  end)

  it("moves alike in pixels with y up", function()
    local definition = stage.definition(HILL)
    definition.world, definition.terrain = { meter = 32 }, { tiles = stage.TILES, tile_size = 32, y_up = true }
    function definition.spawn.P(level, marker)
      level.player = level:spawn("player", { x = marker.x, y = marker.y - 0.96, width = 22.4, height = 28.8 })
      level.player:control()
    end
    local ends = {}
    for index, game in ipairs({ stage.game({ stage.definition(HILL) }), stage.game({ definition }) }) do
      run(game, 1.2, { right = true })
      run(game, 0.3, { jump = true })
      ends[index] = { game.level.player.body:position() }
    end
    assert.near(ends[1][1], ends[2][1] / 32, 0.05)
    assert.near(ends[1][2], ends[2][2] / -32, 0.05)
  end)

  it("refuses bad settings and keeps the old ones", function()
    local game, level, player = start(FLOOR)
    for message, tuning in pairs({
      ['unknown option "speed"'] = { speed = 3 },
      ["jump_cut: expected a number from 0 to 1, got 2"] = { run_speed = 1, jump_cut = 2 },
      ["coyote_time: expected a finite number, got false"] = { coyote_time = false },
      ["follow_slopes: expected a boolean"] = { follow_slopes = 1 },
    }) do
      assert.error_matches(function()
        player.controller:tune(tuning)
      end, message, 1, true)
    end
    assert.error_matches(function()
      level:spawn("ball", { x = 20, y = 0, radius = 0.5 }):control()
    end, "upright box")
    run(game, 0.5, { right = true })
    assert.near(8, player.body:velocity(), 0.01)
  end)
end)
