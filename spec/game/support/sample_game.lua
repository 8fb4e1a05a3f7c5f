-- The game of the stored save, spec/game/samples/format_1.sav. Neither may change.
local stage = require("spec.game.support.stage")

local sample = { PATH = "spec/game/samples/format_1.sav" }

local function script(level)
  local lamp = level.world:body({ type = "dynamic", x = 7.5, y = 0 })
  lamp:polygon({ points = { 0, -0.2, 0.2, 0.2, -0.2, 0.2 } })
  level.rope = level.world:joint({ type = "distance", body = lamp, other_x = 7, other_y = -2 })
  level:on("touch", "player", "coin", function(player, coin)
    level.game.data.coins = level.game.data.coins + 1
    level.bag = { coin, owner = player }
    coin:remove()
    level:spawn("spark", { type = "kinematic", x = 0, y = -3, radius = 0.1 }).update = function(spark)
      spark.age = (spark.age or 0) + 1
    end
    level:after(1, function()
      level.terrain:set(9, 1, 0)
    end)
  end)
  while true do
    level.light = not level.light
    level:wait(0.25)
  end
end

function sample.new()
  local definition = stage.definition(".P.o.~~..o\n##########")
  definition.name, definition.script = "sample", script
  function definition.spawn.o(level, at)
    level:spawn("coin", { x = at.x, y = at.y, radius = 0.3, sensor = true })
  end
  return stage.game({ definition }, { data = { coins = 0 } })
end

---The game as it was saved: in the water, with a coin taken and a cell dug.
function sample.played()
  local game = sample.new()
  game.level.terrain:set(0, 1, 0)
  stage.run(game, 0.6, { right = true })
  return game
end

return sample
