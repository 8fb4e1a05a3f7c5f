-- Seen from above, go_to goes round what it cannot push past.
local above = require("spec.game.support.above")
local stage = require("spec.game.support.stage")
local tileweld = require("tileweld")

local ROOM = "###########\n#.........#\n#.P.......#\n#.........#\n###########"
local LOOP = "###########\n#.........#\n#.#######.#\n#.#######.#\n#.#######.#\n#.P.......#\n###########"
local CORRIDOR = "############\n#.P........#\n############"

local BLOCKS = {
  ["a heavy crate"] = function(level, x, y)
    level:spawn("crate", { x = x, y = y, width = 0.9, height = 0.9, density = 1000, linear_damping = 5 })
  end,
  ["a kinematic door"] = function(level, x, y)
    level:spawn("door", { x = x, y = y, width = 1, height = 1, type = "kinematic" })
  end,
  ["a tile body"] = function(level, x, y)
    tileweld.terrain(level.world, tileweld.Grid.from_text("#"), { type = "kinematic", origin = { x - 0.5, y - 0.5 } })
  end,
  ["a fast conveyor"] = function(level, x, y)
    level:spawn("belt", { x = x, y = y, width = 3, height = 1, sensor = true, surface_speed = -12 })
  end,
}

local function first_event(game)
  local said
  for _, event in ipairs({ "arrive", "stuck" }) do
    game.level:on(event, "player", function()
      said = said or event
    end)
  end
  stage.run(game, 20, nil, function()
    return said
  end)
  return said
end

describe("a detour", function()
  after_each(stage.clear)

  for name, block in pairs(BLOCKS) do
    it("leads round " .. name .. ", to a place and to something that moves", function()
      for _, map in ipairs({ ROOM, LOOP }) do
        for _, follows in ipairs({ false, true }) do
          local game, level, player, legs = above.start(map)
          local _, y = player:position()
          block(level, 5.5, y)
          assert.is_true(legs:go_to(follows and level:spawn("prey", { x = 8.5, y = y, radius = 0.3 }) or 8.5, y))
          assert.equal("arrive", first_event(game))
          assert.near(8.5, player:position(), 0.8)
        end
      end
    end)

    it("ends in stuck where nothing leads round " .. name, function()
      local game, level, _, legs = above.start(CORRIDOR)
      block(level, 5.5, 1.5)
      assert.is_true(legs:go_to(9.5, 1.5))
      assert.equal("stuck", first_event(game))
      assert.is_true(level.time < 4)
    end)
  end

  it("leads round tiles that run faster than the body", function()
    local game, _, _, legs = above.start((LOOP:gsub("P%.%.%.%.%.", "...>>P")), { run_speed = 1.9 })
    assert.is_true(legs:go_to(3.5, 5.5))
    assert.equal("arrive", first_event(game))
  end)

  it("is given up for the straight way when it closes and the door has gone", function()
    local game, level, _, legs = above.start(LOOP)
    local door = level:spawn("door", { x = 5.5, y = 5.5, width = 1, height = 1, type = "kinematic" })
    assert.is_true(legs:go_to(8.5, 5.5))
    level:after(1.6, function()
      level.terrain:set(5, 1, "#")
      door:remove()
    end)
    assert.equal("arrive", first_event(game))
  end)
end)
