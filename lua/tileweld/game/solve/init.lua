-- testing.solve: finds inputs that win a level, and returns them once they have won a fresh game.
local Attempt = require("tileweld.game.solve.attempt")
local Bot = require("tileweld.game.solve.bot")
local check = require("tileweld.base.check")
local draw = require("tileweld.game.solve.picture")
local each = require("tileweld.base.each")
local explore = require("tileweld.game.solve.explore")
local filters = require("tileweld.game.filters")
local verdict = require("tileweld.game.solve.verdict")

---@class tileweld.SolveOptions
---@field player? string A kind; "player" unless given.
---@field via? string[] Kinds of which every entity is touched first.
---@field avoid? any[] Filters.
---@field goal? tileweld.Goal
---@field moves? any[] The game's own, each as play's `input` and for facing right.
---@field budget? integer Steps, in all games together.
---@field picture? string The path of an SVG file to write.

---@class tileweld.solve.Task
---@field new_game fun(): tileweld.Game
---@field player string
---@field via string[]
---@field avoid any[]
---@field goal? tileweld.Goal
---@field moves any[]
---@field picture? string
---@field budget integer
---@field spent integer
---@field games table<tileweld.Game, true> Each that `new_game` has made.

local DEFAULT_BUDGET = 100000
local NOT_REPEATED = ": a route won once, but not in a fresh game. "
  .. "Does the game use the clock or random numbers, or keep state between games?"

local check_options = check.options("solve", { "player", "via", "avoid", "goal", "moves", "budget", "picture" })

---@param given any
---@param name string
---@return any[]
local function list_of(given, name)
  if given ~= nil and (type(given) ~= "table" or (given[1] == nil and next(given) ~= nil)) then
    check.refuse("solve: " .. name, "a list", given)
  end
  return given or {}
end

---@param new_game any
---@param given any
---@return tileweld.solve.Task
local function read_task(new_game, given)
  local task = check_options(given)
  task.new_game = check.type(new_game, "solve: new_game", "function")
  task.player = check.type(task.player or "player", "solve: player", "string")
  task.via, task.moves = list_of(task.via, "via"), list_of(task.moves, "moves")
  task.avoid = filters.check("solve: avoid", list_of(task.avoid, "avoid"))
  task.budget = check.integer(task.budget or DEFAULT_BUDGET, "solve: budget", 1, 2 ^ 31)
  task.spent, task.games = 0, setmetatable({}, { __mode = "k" })
  for _, kind in ipairs(task.via) do
    check.type(kind, "solve: an entry of via", "string")
  end
  for _, move in ipairs(task.moves) do
    if type(move) ~= "function" and not (type(move) == "table" and move[1]) then
      check.refuse("solve: an entry of moves", "a function, or a list of { input = ..., steps = ... }", move)
    end
  end
  if task.picture ~= nil then
    check.type(task.picture, "solve: picture", "string")
  end
  return task
end

---@param a tileweld.Input
---@param b tileweld.Input
---@return boolean
local function is_within(a, b)
  for name, value in each(a) do
    if b[name] ~= value then
      return false
    end
  end
  return true
end

---@param steps tileweld.solve.Step[]
---@return tileweld.Route
local function route_of(steps)
  local route = {}
  for _, step in ipairs(steps) do
    local last, input = route[#route], {}
    for name, value in each(step.input) do
      input[name] = value
    end
    if last and is_within(last.input, input) and is_within(input, last.input) then
      last.steps = last.steps + 1
    else
      route[#route + 1] = { input = input, steps = 1 }
    end
  end
  return route
end

---@param path string
---@param svg string
local function write(path, svg)
  local file, why = io.open(path, "wb")
  if not (file and file:write(svg) and file:close()) then
    check.fail("solve: cannot write the picture: %s", why or path)
  end
end

---@param new_game fun(): tileweld.Game
---@param options? tileweld.SolveOptions
---@return tileweld.Route? route
---@return string? message
return function(new_game, options)
  local task = read_task(new_game, options)
  local bot, finding, route, message = Bot.new(Attempt.new(task)), nil, nil, nil
  explore(bot, function()
    finding = verdict.find(bot, finding)
  end)
  local trail, name = bot.attempt.steps, check.show(bot.attempt.level.name)
  if bot.attempt.result == "won" then
    bot.attempt = bot.attempt:replay(#trail)
    finding, route = nil, bot.attempt.result == "won" and route_of(bot.attempt.steps) or nil
    message = not route and name .. NOT_REPEATED or nil
  end
  if not route or task.picture then
    bot.attempt = bot.attempt:replay(0)
    message = message or not route and verdict.explain(bot, finding) or nil
  end
  local caption = message or ("%s is won in %.1f s."):format(name, #trail * bot.attempt.game.step)
  local svg = task.picture and draw(bot.attempt, finding and finding.trail or trail, finding, caption)
  bot.attempt.game:destroy()
  if svg then
    write(task.picture, svg)
  end
  return route, message and (svg and ("%s See %s."):format(message, task.picture) or message)
end
