-- The games whose saves are stored in spec/support/saves/, in a folder for each format. Those must open for good.
local levels = require("spec.support.levels")
local tileweld = require("tileweld")

local Grid = tileweld.Grid

local function run(game, steps)
  for _ = 1, steps do
    game:update(1 / 60, {})
  end
end

local function nothing() end

local function start(definition)
  return require("tileweld.game").new({ warn = false, levels = { definition } })
end

local games = {}

---A grid with markers, a room with a marker, and a piece in the air.
games.markers = {
  start = function()
    local map = Grid.from_text("B###.o\nB..P..\nB.....\nBBBBBB")
    return start({ map = map, terrain = { collapse = { anchors = "B" } }, spawn = { o = nothing, P = nothing } })
  end,
  play = function(game)
    game.level:add_room(6, 2, Grid.from_text(".o.\nBBB"))
    game.level.terrain:set(1, 0, 0)
    game.level.terrain:set(8, 3, "x", nil, "h")
    run(game, 10)
  end,
}

local function castle()
  local map = levels.map({
    { "Ground", "1..... / ...... / 111111" },
    { "Lift", "..22.2 / ...... / ......", moving = true },
    { "Raft", "...... / .3.... / ......", moving = true },
    { "Walls", objects = { { 1, 0, -3, 1, 1 }, { 2, 2, -3, 1, 1 }, { 3, 4, -3, 1, 1 } } },
  }, "castle.tmx")
  map.objects[1].class = "door"
  return map
end

---A map whose first solid object is a marker, with a removed object, a moving and a destroyed platform, and a piece.
games.platforms = {
  start = function()
    return start({ map = castle(), spawn = { door = nothing } })
  end,
  play = function(game)
    local terrain = game.level.terrain
    terrain:remove_object(game.level.map.objects[3])
    terrain:set(0, 0, 0, "Ground")
    terrain:platforms("Raft"):destroy()
    terrain:platforms("Lift"):body():set_velocity(1.5, 0)
    terrain:platforms("Lift"):detach(5, 0)
    run(game, 10)
  end,
}

return games
