-- testing.play: steps a level with scripted input until a goal is reached, and says where things stood if it is not.
local Guard = require("tileweld.game.guard")
local check = require("tileweld.base.check")
local filters = require("tileweld.game.filters")

---Holds an input for some seconds, or until a function returns true. Without either, for one step.
---@alias tileweld.HoldInput fun(input: tileweld.Input, length?: number|fun(): any)

---@alias tileweld.Route { input: tileweld.Input, steps: integer }[]

---An event, an event with its filters, or a test after each step. Without one, the goal is a call of `game:next()`.
---@alias tileweld.Goal string|any[]|fun(game: tileweld.Game): any

---@class tileweld.PlayOptions
---@field input? tileweld.Route|fun(hold: tileweld.HoldInput, level: tileweld.GameLevel) Then the player lets go.
---@field within? number Seconds of game time; unless given, 60 more than a route lasts.
---@field goal? tileweld.Goal

local play = {}

local DEFAULT_WITHIN = 60 -- Seconds.
local MOST_NAMED = 4 -- Players, in a message.
local DEEPEST_HELPER = 12 -- How many calls may lie between the input's function and `hold`.

local check_options = check.options("play", { "input", "within", "goal" })
local check_entry = check.options("play: an entry of the route", { "input", "steps" })

---The file and line at which a function on the stack stands: 1 is the caller's own, as for `error`.
---@param depth integer
---@return string? place
function play.place_of(depth)
  local _, text = pcall(error, "", depth + 2)
  return (text --[[@as string]]):match("^(.+): $")
end

---Gives the input of each step.
---@class tileweld.InputSource
---@field next fun(): tileweld.Input? Nil once it has ended.
---@field place? string Where it stands, or last stood.
---@field seconds? number How long it lasts, if that is known.

---@param script fun(hold: tileweld.HoldInput, level: tileweld.GameLevel)
---@param level tileweld.GameLevel
---@return tileweld.InputSource
local function from_script(script, level)
  local source, thread = {}, coroutine.create(script)
  local function hold(input, length)
    check.type(input, "hold: input", "table")
    local inner, outer = play.place_of(2), nil
    for depth = 3, DEEPEST_HELPER do
      outer = play.place_of(depth) or outer
    end
    source.place = inner and outer and inner .. ", called from " .. outer or inner or outer
    if type(length) == "function" then
      while not length() do
        coroutine.yield(input)
      end
    else
      local steps = check.number(length or 0, "hold: seconds (or a function)", 0) / level.game.step
      for _ = 1, math.max(1, math.floor(steps + 0.5)) do
        coroutine.yield(input)
      end
    end
  end
  function source.next()
    if coroutine.status(thread) == "dead" then
      return nil
    end
    local ok, input = coroutine.resume(thread, hold, level)
    if not ok then
      error(Guard.explain(input, thread), 0)
    end
    return coroutine.status(thread) ~= "dead" and input or nil
  end
  return source
end

---@param route any
---@param step number
---@return tileweld.InputSource
local function from_route(route, step)
  if type(route) ~= "table" or (route[1] == nil and next(route) ~= nil) then
    check.refuse("play: input", "a function, or a list of { input = ..., steps = ... }", route)
  end
  local source, index, left = { seconds = 0 }, 0, 0
  for number, entry in ipairs(route) do
    local name = ("play: entry %d of the route"):format(number)
    check.type(check_entry(entry, name).input, name .. ": input", "table")
    source.seconds = source.seconds + step * check.integer(entry.steps, name .. ": steps", 0, 2 ^ 31)
  end
  function source.next()
    while left == 0 and route[index + 1] do
      index, left = index + 1, route[index + 1].steps
      source.place = ("entry %d of %d"):format(index, #route)
    end
    if left == 0 then
      return nil
    end
    left = left - 1
    return route[index].input
  end
  return source
end

---@param input any The option `input` of play.
---@param level tileweld.GameLevel
---@return tileweld.InputSource
function play.source(input, level)
  return type(input) == "function" and from_script(input, level) or from_route(input or {}, level.game.step)
end

---Watches the running level for a goal.
---@param game tileweld.Game
---@param goal? tileweld.Goal
---@return fun(game: tileweld.Game): any reached
---@return fun()? cancel
function play.watch(game, goal)
  if type(goal) == "function" then
    return goal
  elseif goal == nil then
    local completed = game._completed
    return function()
      return game._completed > completed
    end
  end
  local arguments, seen = type(goal) == "table" and filters.check("goal", goal) or { goal }, false
  if type(arguments[1]) ~= "string" then
    check.refuse("goal", "an event's name, a list of that and its filters, or a function", goal)
  end
  local level, event = assert(game.level), table.remove(arguments, 1)
  local listener = level._events:on(event, arguments, function()
    seen = true
  end)
  listener.origin = false -- It is no part of the game, so a save leaves it out.
  level._mistakes:awaited(level, event, arguments)
  return function()
    return seen
  end, listener.cancel
end

---Where the players are: the entities of the kind "player", those that the level's input controls, and those that
---the goal is about.
---@param level tileweld.GameLevel
---@param subject any The goal's first filter.
---@return { entity: tileweld.Entity, x: number, y: number }[]? players Nil if there is none.
local function find_players(level, subject)
  local players = {}
  for _, entity in ipairs(level._roster.all) do
    local is_player = entity.kind == "player" or (entity.controller and not entity.controller.input)
    if (is_player or entity.kind == subject or entity == subject) and not entity.removed and #players < MOST_NAMED then
      local x, y = entity.body:position()
      players[#players + 1] = { entity = entity, x = x, y = y }
    end
  end
  return players[1] and players
end

---@param level tileweld.GameLevel
---@param options? tileweld.PlayOptions
---@param caller? string The file and line that asked.
---@return number? seconds
---@return string? message
function play.run(level, options, caller)
  options = check_options(options)
  local game, source = level.game, play.source(options.input, level)
  local within = options.within or DEFAULT_WITHIN + (source.seconds or 0)
  check.number(within, "play: within", 0)
  local reached, cancel = play.watch(game, options.goal)
  local subject = type(options.goal) == "table" and options.goal[2]
  local steps, done, input, players = 0, false, nil, find_players(level, subject) or {}
  while not done and game.level == level and (steps + 1) * game.step <= within + 1e-9 do
    input = source.next()
    game:update(game.step, input)
    steps, done = steps + 1, reached(game)
    players = find_players(level, subject) or players -- A level that fails often removes its player.
  end
  if cancel then
    cancel()
  end
  if done then
    return steps * game.step
  end
  local cause = game.level == level and "did not reach the goal within" or "was restarted or left after"
  local message = ("%s %s %.2f s"):format(check.show(level.name), cause, steps * game.step)
  for _, at in ipairs(players) do
    local verb = at.entity.removed and "was last" or "is"
    message = ("%s; %s %s at %.2f, %.2f"):format(message, at.entity.kind, verb, at.x, at.y)
  end
  if source.place then
    message = ("%s; the input %s at %s"):format(message, input and "was" or "had ended", source.place)
  end
  local names_a_line = type(options.input) == "function" and input and source.place
  return nil, message .. (caller and not names_a_line and "; played at " .. caller or "")
end

return play
