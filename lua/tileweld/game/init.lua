-- tileweld.game: a list of levels, one of which runs at a fixed time step. The game's own loop calls `update`.
if ... and ... ~= "tileweld.game" then
  return require((...):match("^(.*)game") .. "base.prefix")("tileweld.game")
end

local Guard = require("tileweld.game.guard")
local Level = require("tileweld.game.level")
local Mistakes = require("tileweld.game.mistakes")
local check = require("tileweld.base.check")
local each = require("tileweld.base.each")
local saves = require("tileweld.game.saves")

---What is held, under any names. `false` and 0 count as not held.
---@alias tileweld.Input table<string, any>

---@class tileweld.GameOptions
---@field levels tileweld.LevelDefinition[]
---@field start? integer|string The first level to load; 1 unless given.
---@field step? number Seconds a step; 1/60 unless given.
---@field engine? { world: fun(options: table): any } `tileweld.love` inside LÖVE, else `tileweld.box2d`.
---@field data? any The game's own state, which outlasts levels; an empty table unless given.
---@field events? string[] The game's own events. Given these, waiting for any other gets a warning.
---@field warn? fun(message: string)|false Hears each warning. Unless given, they are written to stderr.

---@class tileweld.Game
---@field warnings string[] Names that are probably mistyped.
---@field level? tileweld.GameLevel Nil once the last level is done.
---@field finished boolean
---@field step number
---@field alpha number How far the clock is into the next step, from 0 to 1.
---@field data any
---@field [string] any
local Game = {}
Game.__index = Game

-- After a long stall the game slows down for a moment, and does not fall ever further behind.
local MAX_CATCH_UP = 0.25
local DEFAULT_STEP, SLACK = 1 / 60, 1e-9

local STRENGTHS = { left = true, right = true, up = true, down = true, jump = true } -- The controller reads these.

local check_game_options = check.options("game", { "levels", "start", "step", "engine", "data", "events", "warn" })
local check_definition = check.options("level", { "name", "map", "world", "terrain", "spawn", "script" })
local DEFINITION_TYPES =
  { { "name", "string" }, { "world", "table" }, { "terrain", "table" }, { "spawn", "table" }, { "script", "function" } }

---@param given any
---@param index integer
---@return tileweld.LevelDefinition
local function read_definition(given, index)
  local label = "level " .. index
  local definition = check_definition(check.type(given, label, "table"), label)
  for _, field in ipairs(DEFINITION_TYPES) do
    if definition[field[1]] ~= nil then
      check.type(definition[field[1]], label .. ": " .. field[1], field[2])
    end
  end
  definition.name, definition.spawn = definition.name or label, definition.spawn or {}
  for kind, spawner in each(definition.spawn) do
    check.type(kind, label .. ": a key of spawn", "string")
    check.type(spawner, ("%s: spawn[%s]"):format(label, check.show(kind)), "function")
  end
  return definition
end

---@param game any
---@param name string
local function check_game(game, name)
  if getmetatable(game) ~= Game then
    check.refuse(name, "a game (call it with a colon)", game)
  elseif game._destroyed then
    check.fail("%s: this game has been destroyed", name)
  end
end

---@param which any
---@param name string
---@return integer
function Game:_index_of(which, name)
  if type(which) ~= "string" then
    return check.integer(which, name, 1, #self._levels)
  end
  local names = {}
  for index, definition in ipairs(self._levels) do
    if definition.name == which then
      return index
    end
    names[index] = check.show(definition.name)
  end
  check.refuse(name, "one of " .. table.concat(names, ", "), which)
  return 1
end

---@param level? tileweld.GameLevel
---@param restore? tileweld.Restore
function Game:_build(level, restore)
  local errors = self._guard:count()
  if restore then
    restore:prepare(level)
  end
  if level then
    level:_build()
  end
  if restore and self._guard:count() == errors then
    restore:match(level)
  end
end

---Makes the change of level that was asked for. A level that fails to load leaves the old one running.
---@param held? tileweld.Input The input of the step that asked, so that the new level does not take it for a press.
---@return boolean switched
function Game:_switch(held)
  local change, guard, errors = self._next, self._guard, self._guard:count()
  local level = self._levels[change.index] and Level._new(self, change.index, self._levels[change.index])
  local restore = change.job and saves.Restore.new(self, change.job)
  if level and held then
    level:_set_clock(0, held, held)
  end
  self._next, self._building, self._restoring = nil, level, change.job
  guard:call(self._build, self, level, restore)
  self._building, self._restoring = nil, nil
  local failed = guard:count() > errors
  local unwanted = failed and level or not failed and self.level
  if unwanted then
    guard:call(unwanted._destroy, unwanted)
  end
  if failed then
    self._next = nil
    if restore then
      restore:undo()
    end
    return false
  end
  self.level, self.finished = level, level == nil
  self._completed = self._completed + (change.completes and 1 or 0)
  if restore then
    guard:call(restore.announce, restore, level, held)
  end
  return true
end

---Carries out what had to wait until none of the game's functions was running, and raises their errors.
---@param held? tileweld.Input The input of the step that has just ended.
function Game:_finish_deferred(held)
  if self._guard:busy() then
    return
  end
  if self._next and not self._destroyed then
    self:_switch(held)
  end
  if self._destroyed and self.level then
    self._guard:call(self.level._destroy, self.level)
    self.level = nil
  end
  self._guard:raise()
end

---Adds what is held now to `held`, which gathers inputs until a step has seen them.
---@param held tileweld.Input
---@param input tileweld.Input
---@return tileweld.Input held
local function gather(held, input)
  for name, value in each(input) do
    if STRENGTHS[name] and type(value) ~= "boolean" then
      check.number(value, 'update: input "' .. name .. '"', 0, 1)
    elseif type(value) == "number" and value - value ~= 0 then
      check.number(value, "update: input " .. check.show(name))
    end
    held[name] = value ~= 0 and value or held[name]
  end
  return held
end

---Runs as many steps as fit into the time that has passed. Errors in the game's functions are raised once their
---step is complete, and the game can go on.
---@param dt number Seconds since the last call.
---@param input? tileweld.Input
function Game:update(dt, input)
  check_game(self, "update")
  check.number(dt, "update: dt", 0)
  if self._guard:busy() then
    check.fail("update: called from inside a handler or script")
  end
  local now = input == nil and {} or gather({}, check.type(input, "update: input", "table"))
  if not self.level then
    return
  end
  gather(self._pending_input, now)
  self._unstepped_time =
    math.min(self._unstepped_time + dt, math.max(MAX_CATCH_UP, self.step) + self._unstepped_time % self.step)
  while self.level and self._unstepped_time >= self.step - SLACK do
    local held = gather(self._pending_input, now)
    self._unstepped_time, self._pending_input = math.max(self._unstepped_time - self.step, 0), {}
    self.alpha = math.min(self._unstepped_time / self.step, 1)
    self._guard:call(self.level._step, self.level, self.step, held)
    self:_finish_deferred(held)
  end
  self.alpha = math.min(self._unstepped_time / self.step, 1)
end

---Replaces the running level. From a handler or script, that happens when the step ends.
---@param which integer|string A level's number or name.
function Game:load(which)
  check_game(self, "load")
  self._next = { index = self:_index_of(which, "load: level") }
  self:_finish_deferred()
end

---@param name string
---@return integer
function Game:_current(name)
  check_game(self, name)
  local level = self._building or self.level
  return level and level.index or check.fail("%s: the game is finished; load a level first", name)
end

---Loads the running level afresh.
function Game:restart()
  Game.load(self, Game._current(self, "restart"))
end

---Reads the running level's map again, and keeps its entities, scripts and edits. No marker spawns.
---@return true? reloaded Nil if the map cannot be read or built; the level then runs on as it was.
---@return string? message
function Game:reload()
  Game._current(self, "reload")
  return (self._building or self.level):_reload()
end

---Completes the running level and loads the next. After the last, the game is finished.
function Game:next()
  self._next = { index = Game._current(self, "next") + 1, completes = true }
  self:_finish_deferred()
end

---The running level and the game's data, as a string of bytes. It changes nothing.
---@return string saved
function Game:save()
  check_game(self, "save")
  local job, level = self._restoring or self._next and self._next.job, self._building
  if not job then
    return (saves.write(self))
  elseif level and level._history.pauses_at_save and level._scripts.current then
    level:wait(0) -- The script that made the save goes on from here, once the restore is done.
  end
  return job.text
end

---Goes on from a save, in a level that is loaded afresh. From a handler or script, that happens when the step ends.
---Also takes what `love.filesystem.read` gives: the string and its size, or nil and a message.
---@param saved? string
---@param options? tileweld.RestoreOptions|integer|string
---@return true? restored Nil if the string cannot be used; the game then runs on as it was.
---@return string? message
function Game:restore(saved, options)
  check_game(self, "restore")
  if self._restoring then
    return true
  end
  local job, message = saves.read(self, saved, options)
  if not job then
    return nil, message
  end
  local errors = self._guard:count()
  self._next = { index = job.index, job = job }
  if not self._guard:busy() and not self:_switch() then
    local problem = self._guard:take(errors)
    return nil, "the save cannot be restored: " .. Guard.text_of(problem):gsub("\nstack traceback:.*", "")
  end
  self:_finish_deferred()
  return true
end

---Unloads the level. Destroying twice is harmless.
function Game:destroy()
  if getmetatable(self) ~= Game or not self._destroyed then
    check_game(self, "destroy")
    self._destroyed = true
    self:_finish_deferred()
  end
end

---Starts a game, with its first level loaded.
---@param options tileweld.GameOptions
---@return tileweld.Game
local function new(options)
  options = check_game_options(options)
  local levels, engine = {}, options.engine or require(rawget(_G, "love") and "tileweld.love" or "tileweld.box2d")
  for index = 1, #check.type(options.levels, "game: levels", "table") do
    levels[index] = read_definition(options.levels[index], index)
  end
  if not levels[1] then
    check.fail("game: levels: expected a list of at least one level")
  elseif type(engine) ~= "table" or type(engine.world) ~= "function" then
    check.refuse("game: engine", "a module with a `world` function", engine)
  end
  local self = setmetatable({
    finished = false,
    step = check.number(options.step or DEFAULT_STEP, "game: step", 1 / 1000, 1 / 10),
    alpha = 0,
    data = options.data == nil and {} or options.data,
    _levels = levels,
    _engine = engine,
    _unstepped_time = 0,
    _pending_input = {},
    _completed = 0,
    _room_maps = {},
  }, Game)
  local mistakes = Mistakes.new(options, self._levels)
  self._mistakes, self.warnings = mistakes, mistakes.warnings
  self._guard = Guard.new(function(message)
    mistakes:say("%s", message)
  end)
  self:load(self:_index_of(options.start or 1, "game: start"))
  return self
end

return { new = new }
