-- Every public function of the game layer, in the form of random_calls.lua.
local games = require("tileweld.game")
local testing = require("tileweld.game.testing")
local tileweld = require("tileweld")

local MAP = "B..........B\nB.P..c..k..B\nB.##-#..#..B\nB...~~../H.B\nBBBBBBBBBBBB"
local EVENTS = { "touch", "enter", "leave", "jump", "land", "stand", "crush", "arrive", "stuck", "restore", "own" }
local KINDS = { "player", "coin", "crate" }

local quiet_games = {
  new = function(options)
    if type(options) == "table" and rawget(options, "levels") then
      options.warn = false
    end
    return games.new(options)
  end,
}

return function(chaos, any, handler)
  local function maybe(value)
    if chaos:chance(0.4) then
      return value
    end
    return nil
  end
  local function flag()
    return maybe(chaos:chance(0.7))
  end
  local function point()
    return { chaos:real(-1, 13), chaos:real(-1, 5) }
  end
  local function none()
    return {}
  end
  local function seconds()
    return { chaos:real(0.01, 0.4), handler }
  end

  local function entity_options()
    local at = point()
    local options = { x = at[1], y = at[2], data = maybe({ 1 }), update = maybe(handler), sensor = chaos:chance(0.2) }
    if chaos:chance(0.2) then
      options.radius = chaos:real(0.1, 0.5)
    else
      options.width, options.height, options.capsule = chaos:real(0.3, 0.9), chaos:real(0.9, 1.8), flag()
    end
    options.type = maybe(chaos:pick({ "dynamic", "dynamic", "kinematic", "static" }))
    return options
  end
  local function tuning()
    return {
      run_speed = maybe(chaos:real(0, 12)),
      jump_height = maybe(chaos:real(0, 4)),
      air_jumps = maybe(chaos:integer(0, 2)),
      step_height = maybe(chaos:real(0.1, 0.5)),
      climb_speed = maybe(4),
      stand = flag(),
      crush = flag(),
      corner_slip = maybe(chaos:real(0.05, 0.4)),
      avoid = maybe({ chaos:pick({ "~", "coin", "crate" }) }),
    }
  end
  local function spawner(kind)
    return function(level, marker)
      local entity =
        level:spawn(kind, { x = marker.x, y = marker.y, width = 0.7, height = 0.9, sensor = kind == "coin" })
      if kind == "player" then
        entity:control()
      end
    end
  end
  local function level()
    local tiles = { ["-"] = { one_way = true }, ["~"] = { sensor = true }, ["/"] = { polygon = { 0, 1, 1, 0, 1, 1 } } }
    tiles.H = { sensor = true, properties = { kind = "ladder" } }
    return {
      map = function()
        return tileweld.Grid.from_text(MAP)
      end,
      terrain = { tiles = tiles, collapse = maybe({ anchors = { "B" } }) },
      spawn = { P = spawner("player"), c = spawner("coin"), k = spawner("crate") },
    }
  end
  local function new_game()
    return quiet_games.new({ levels = { level() } })
  end
  local function goal()
    return chaos:pick({ "jump", "land", { "touch", "player", "coin" }, { "enter", "player", "~" }, handler })
  end
  local function route()
    return { { input = { right = true }, steps = chaos:integer(1, 5) }, { input = { jump = 1 }, steps = 3 } }
  end
  local saves = { "" }
  local function saved()
    local game = any("game")
    local ok, result = pcall(game and game.save or error, game)
    saves[chaos:integer(1, math.min(#saves + 1, 4))] = ok and result or ""
    return { chaos:pick(saves), maybe({ max_cells = 1e6 }) }
  end

  -- stylua: ignore
  return {
    { quiet_games, "new", function()
      return { { levels = { level(), level() }, step = maybe(chaos:real(0.01, 0.05)), data = maybe({}) } }
    end, weight = 0.5, makes = "game" },
    { testing, "solve", function()
      local options = { goal = goal(), via = maybe({ "coin" }), avoid = maybe({ "crate" }), moves = maybe({ route() }) }
      options.budget = chaos:integer(1, 200)
      return { new_game, options }
    end, weight = 0.2 },
    { testing, "play", function() return { any("game"), { input = maybe(route()), goal = goal(), within = 0.2 } } end },
    { "game", "update", function()
      return { chaos:real(0, 0.06), { left = flag(), right = flag(), up = flag(), down = flag(), jump = flag() } }
    end, weight = 20 },
    { "game", "load", function() return { chaos:integer(1, 2) } end, weight = 0.2 },
    { "game", "restart", none, weight = 0.1 }, { "game", "next", none, weight = 0.1 }, { "game", "reload", none },
    { "game", "save", none }, { "game", "restore", saved }, { "game", "destroy", none, weight = 0.05 },

    { "level", "spawn", function() return { chaos:pick(KINDS), entity_options() } end, weight = 4, makes = "entity" },
    { "level", "entities", function() return { maybe(chaos:pick(KINDS)) } end },
    { "level", "pressed", function() return { "jump" } end },
    { "level", "add_room", function()
      return { chaos:integer(0, 12), chaos:integer(-2, 3), tileweld.Grid.from_text("c.k\n##~") }
    end, makes = "room" },
    { "level", "remove_room", function() return { any("room") } end, weight = 2 },
    { "level", "on", function() return { chaos:pick(EVENTS), handler } end, weight = 2, makes = "remover" },
    { "level", "on", function() return { chaos:pick(EVENTS), chaos:pick(KINDS), handler } end, makes = "remover" },
    { "level", "emit", function() return { "own", any("entity") } end },
    { "level", "after", seconds, makes = "remover" }, { "level", "every", seconds, makes = "remover" },
    { "level", "start", function()
      local owner, event = any("level"), chaos:pick(EVENTS)
      return { function() handler(owner and owner:wait(event)) end }
    end, makes = "remover" },
    { "level", "wait", function() return { 0.1 } end, raises = true }, -- outside a script
    { "terrain", "dig", function() return { chaos:real(0, 12), chaos:real(0, 4), 0.8, { except = { "B" } } } end },

    { "entity", "position", none }, { "entity", "draw_position", none }, { "entity", "teleport", point },
    { "entity", "control", function() return { tuning() } end, weight = 3, makes = "controller" },
    { "entity", "control", function()
      return { { top_down = true, run_speed = chaos:real(0, 12), corner_slip = maybe(0.3), avoid = maybe({ "~" }) } }
    end, makes = "controller" },
    { "entity", "remove", none },
    { "controller", "go_to", point }, { "controller", "go_to", function() return { any("entity") } end },
    { "controller", "route", point, weight = 0.3 }, { "controller", "stop", none },
    { "controller", "tune", function() return { tuning() } end },
  }
end
