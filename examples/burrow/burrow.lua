-- The rules of the burrow, and its proof. Neither needs a window.
local testing = require("tileweld.game.testing")

local burrow = {}

local DANGERS = { "mole", "bat", "spikes" }
local LEGS = {
  player = { run_speed = 110, corner_slip = 5, wall_jump_speed = false },
  mole = { run_speed = 57, avoid = { "spikes" } },
  bat = { run_speed = 48, top_down = true },
}

local function spawn(level, at)
  local legs = LEGS[at.kind]
  local entity = level:spawn(at.kind, { x = at.x, y = at.y, width = 10, height = 12, sensor = not legs })
  entity.image, level[at.kind] = at.object.image, entity
  if legs then
    entity:control(legs)
  end
end

local function script(level)
  local player, game = level.player, level.game
  level:every(0.05, function()
    local x, y = player:position()
    if level.input.dig then
      local ahead, below = level.input.down and 0 or 14 * player.controller.facing, level.input.down and 12 or -9
      level.terrain:dig(x + ahead, y + below, 16, { except = { "bedrock" } })
    end
  end)
  for _, chaser in ipairs(level:entities()) do
    if chaser.controller and chaser ~= player then
      chaser.controller:go_to(player)
    end
  end
  for _, danger in ipairs(DANGERS) do
    level:on("touch", "player", danger, function()
      assert(game:restore(game.checkpoint))
    end)
  end
  level:start(function()
    level:wait("enter", "player", "flag")
    level.flag.frame = 2
    game.checkpoint = game:save()
  end)
  level:wait("enter", "player", "gem")
  level.gem:remove()
  level:wait("enter", "player", "exit")
  game:next()
end

function burrow.new(map)
  local level = { map = map, world = { meter = 16 }, script = script }
  level.terrain = { collapse = { anchors = "bedrock" } }
  level.spawn = { player = spawn, mole = spawn, bat = spawn, flag = spawn, gem = spawn, exit = spawn }
  local game = require("tileweld.game").new({ levels = { level } })
  game.checkpoint = game:save()
  return game
end

---Finds inputs that win, given a function that makes the game and the kinds that are still to be touched.
function burrow.solve(new_game, via)
  local function tunnel(hold)
    hold({ right = true, dig = true }, 0.8)
    hold({}, 1) -- for loose rock to settle
  end
  local function shaft(hold)
    hold({ down = true, dig = true }, 0.8)
  end
  local options = { via = via, avoid = DANGERS, goal = { "enter", "player", "exit" } }
  options.moves, options.budget = { tunnel, shaft }, 10000
  return testing.solve(new_game, options)
end

return burrow
