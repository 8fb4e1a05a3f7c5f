-- Small games that are seen from above.
local stage = require("spec.game.support.stage")

local above = {}

above.TILES = {
  i = { sensor = true, friction = 0 },
  [">"] = { sensor = true, surface_speed = 2 },
  v = { sensor = true, surface_speed = 2, properties = { direction = "down" } },
  ["~"] = { sensor = true, properties = { kind = "lava" } },
  ["/"] = stage.TILES["/"],
  ["\\"] = stage.TILES["\\"],
}
above.FORMS = {
  circle = { radius = 0.35 },
  box = { width = 0.7, height = 0.8 },
  capsule = { width = 0.6, height = 0.9, capsule = true },
}

---An entity with a top-down controller that runs at 6.
function above.spawn(level, kind, x, y, tuning, form)
  local options, all = { x = x, y = y }, { top_down = true, run_speed = 6 }
  for key, value in pairs(form or above.FORMS.circle) do
    options[key] = value
  end
  for key, value in pairs(tuning or {}) do
    all[key] = value
  end
  local entity = level:spawn(kind, options)
  return entity, entity:control(all)
end

---@return table game, table level, table player, table controller The player is at `P`.
function above.start(text, tuning, form)
  local function spawn(level, marker)
    level.player = above.spawn(level, "player", marker.x, marker.y, tuning, form)
  end
  local definition = { map = stage.grid(text), terrain = { tiles = above.TILES }, spawn = { P = spawn } }
  definition.world = { gravity = { 0, 0 } }
  local game = stage.game({ definition })
  return game, game.level, game.level.player, game.level.player.controller
end

return above
