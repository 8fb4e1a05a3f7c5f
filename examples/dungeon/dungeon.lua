-- The dungeon's rules. They need no window, so a spec can play them.
local tileweld = require("tileweld")

-- P the player, k a key, D a door, % a cracked wall, ~ lava, m a monster, > the stairs.
local MAP = [[
##############################################
#.......#.............#......................#
#.P.....#.............#..mmmmmmmmmmmmmmmmmm..#
#.......#...#.....#...#..mmmmmmmmmmmmmmmmmm..#
#.....................#..mmmmmmmmmmmmmmmmmm..#
#.......#.............#......................#
#.......#...#..k..#...#.....##....##....##...#
####.####.............#.....##....##....##...#
#.......#.............D......................#
#.......#...#.....#...#......................#
#..#.#..#.............#####%%####....#########
#.......#.............#.........#....#.......#
#..#.#..########.######....k....#....D...>...#
#.......#.............#.........#....#.......#
#.......#.............###########....#########
#.......#..~~~~~~~~~..#......................#
#..........~~~~~~~~~..#...#....#....#....#...#
#.......#.............#......................#
#.mmmmm.#.mmmmmmmmmmm.#..mmmmmmmmmmmmmmmmmm..#
#.mmmmm.#.mmmmmmmmmmm.#..mmmmmmmmmmmmmmmmmm..#
#.mmmmm.#.mmmmmmmmmmm.#..mmmmmmmmmmmmmmmmmm..#
#.mmmmm.#.mmmmmmmmmmm.#..mmmmmmmmmmmmmmmmmm..#
#.....................#.....mmmmmmmmmm.......#
##############################################]]

local LIFE, FLARE_RADIUS, FLARE_TIME = 20, 3, 1

---Cracked walls crumble as the player comes near, and a flare burns the monsters around.
local function update_player(player)
  local level, x, y = player.level, player.body:position()
  level.terrain:dig(x, y, 1.1, { only = { "%" } })
  if level:pressed("flare") and level.time > player.flared + FLARE_TIME then
    player.flared = level.time
    for _, hit in ipairs(level.world:overlap({ x = x, y = y, radius = FLARE_RADIUS })) do
      if hit.shape and hit.body.data.kind == "monster" then
        hit.body.data:remove()
      end
    end
  end
end

local spawn = {}

function spawn.P(level, at)
  level.player = level:spawn("player", { x = at.x, y = at.y, radius = 0.35, density = 10, update = update_player })
  level.player:control({ top_down = true, run_speed = 7, corner_slip = 0.3 })
  level.player.life, level.player.keys, level.player.flared = LIFE, 0, -FLARE_TIME
end

function spawn.m(level, at)
  local monster = level:spawn("monster", { x = at.x, y = at.y, radius = 0.25 })
  monster:control({ top_down = true, run_speed = 1.6 + at.col % 5 * 0.2, avoid = { "~" } }).input = {}
end

function spawn.k(level, at)
  level:spawn("key", { x = at.x, y = at.y, radius = 0.3, sensor = true })
end

function spawn.D(level, at)
  level:spawn("door", { x = at.x, y = at.y, width = 1, height = 1, type = "static" })
end

spawn[">"] = function(level, at)
  level:spawn("stairs", { x = at.x, y = at.y, width = 0.8, height = 0.8, sensor = true })
end

local function script(level)
  -- A monster behind a door has no way to the player, so it goes on asking.
  level:every(0.5, function()
    for _, monster in ipairs(level:entities("monster")) do
      monster.hunts = monster.hunts or monster.controller:go_to(level.player)
    end
  end)
  level:on("touch", "player", "monster", function(player, monster)
    monster:remove()
    player.life = player.life - 1
    if player.life == 0 then
      level.game:restart()
    end
  end)
  level:on("enter", "player", "~", function()
    level.game:restart()
  end)
  level:on("enter", "player", "key", function(player, key)
    key:remove()
    player.keys = player.keys + 1
  end)
  level:on("touch", "player", "door", function(player, door)
    if player.keys > 0 then
      door:remove()
      player.keys = player.keys - 1
    end
  end)
  level:on("enter", "player", "stairs", function()
    level.game:next()
  end)
end

return {
  name = "dungeon",
  map = tileweld.Grid.from_text(MAP),
  world = { gravity = { 0, 0 } },
  terrain = { tiles = { ["~"] = { sensor = true } } },
  spawn = spawn,
  script = script,
}
