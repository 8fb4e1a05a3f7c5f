-- The platformer's go_to on seeded levels and tunings. TILEWELD_THOROUGH=1 takes 1,000 routes and ten searched levels.
local brute_force = require("spec.game.support.brute_force")
local levels = require("spec.game.support.random_levels")

local THOROUGH = os.getenv("TILEWELD_THOROUGH")

local function run(scene, steps, is_done)
  for _ = 1, steps do
    scene.game:update(1 / 60)
    if is_done and is_done() then
      return
    end
  end
end

describe("go_to on random levels", function()
  it("arrives unhurt by 99% of the routes that it accepts, and is stuck on the rest", function()
    local accepted, stuck, seed = 0, {}, 0
    while accepted < (THOROUGH and 1000 or 150) do
      seed = seed + 1
      local scene, event = levels.new(seed, 28, 14), nil
      for _, name in ipairs({ "arrive", "stuck" }) do
        scene.level:on(name, function()
          event = name
        end)
      end
      run(scene, 10)
      for _ = 1, 10 do
        local place = scene.places[scene.random(1, #scene.places)]
        local x, y = levels.position(scene, place)
        local where = ("seed %d, to column %d, row %d\n%s"):format(seed, place.col, place.row, scene.text)
        event = nil
        if scene.legs:go_to(x, y) then
          run(scene, 3600, function()
            return event
          end)
          local at_x, at_y = scene.walker.body:position()
          assert.is_not_nil(event, where)
          assert.equal(0, scene.touched, where)
          assert.is_true(
            event == "stuck" or math.max(math.abs(at_x - x), math.abs(at_y - y)) < 1.3 * scene.meter,
            where
          )
          accepted, stuck[#stuck + 1] = accepted + 1, event == "stuck" and where or nil
        else
          scene.legs:stop()
          scene.walker:teleport(x, y)
          run(scene, 10)
          scene.touched = 0
        end
      end
      scene.game:destroy()
    end
    if THOROUGH then
      print(("\n%d of %d routes arrived"):format(accepted - #stuck, accepted))
    end
    assert.is_true(#stuck <= accepted / 100, table.concat(stuck, "\n"))
  end)

  it("finds 95% of the places that trying every input does", function()
    local reachable, missed = 0, {}
    for seed = 1, THOROUGH and 10 or 1 do
      local scene = levels.new(seed, THOROUGH and 16 or 12, THOROUGH and 11 or 8)
      run(scene, 10)
      local routes = {}
      for index, place in ipairs(scene.places) do
        local x, y = levels.position(scene, place)
        local route = scene.legs:route(x, y)
        routes[index] = route ~= nil and math.abs(route.points[#route.points] - y) < 0.6 * scene.meter
      end
      local supports = brute_force(scene)
      for index, place in ipairs(scene.places) do
        if supports[place.col .. " " .. place.row + 1] then
          reachable = reachable + 1
          local where = ("seed %d, column %d, row %d\n%s"):format(seed, place.col, place.row, scene.text)
          missed[#missed + 1] = not routes[index] and where or nil
        end
      end
      scene.game:destroy()
    end
    if THOROUGH then
      print(("\n%d of %d places were found"):format(reachable - #missed, reachable))
    end
    assert.is_true(reachable >= 8)
    assert.is_true(#missed <= reachable / 20, table.concat(missed, "\n"))
  end)
end)
