-- One fresh game, played a step at a time, with a note of every input and of all that the player has touched. To go
-- back is to play a part of the inputs in another: nothing is put back by hand, so the level's scripts run as they are.
local check = require("tileweld.base.check")
local filters = require("tileweld.game.filters")
local play = require("tileweld.game.play")
local things = require("tileweld.game.solve.things")

---@class tileweld.solve.Step
---@field input tileweld.Input
---@field x? number Where the player was after it.
---@field y? number
---@field sent_by? any A filter for what it touched, if that has put it somewhere else.
---@field is_resting? boolean Whether it could wait there.

---@class tileweld.solve.Attempt
---@field task tileweld.solve.Task
---@field game tileweld.Game
---@field level tileweld.GameLevel
---@field player tileweld.Entity
---@field steps tileweld.solve.Step[]
---@field touched table<string, true> By the things' keys.
---@field touches table<string, integer> How many different things of each name.
---@field discoveries integer How many in all, with the creatures of one kind counted once.
---@field kinds integer How many names of those that the level waits for, creatures apart.
---@field result? "won"|"lost"
---@field lost_at? integer The step in which things went wrong.
---@field culprit? any A filter for what the player touched in that step.
---@field watcher? tileweld.Way Watches the moving platforms while the player waits.
---@field places? table The things on terrain, and the `revision` of the world that they are of.
---@field package _heeded { value: any, name: any, step: integer }[] Of what the level waits for and still has.
---@field package _completed integer The game's count at the start.
---@field package _may_watch boolean Whether something has been touched since `via` was last looked at.
---@field package _reached? fun(game: tileweld.Game): any Set once all of `via` has been touched.
local Attempt = {}
Attempt.__index = Attempt

local LEAP = 2.5 -- Metres. No body goes so far in one step by itself.
local GRACE = 5 -- Seconds that a level may go on without its player, as for an animation, before it is won or lost.

---@param task tileweld.solve.Task
---@return tileweld.solve.Attempt
function Attempt.new(task)
  local game = task.new_game()
  if type(game) ~= "table" or not game._guard then
    check.refuse("solve: new_game's result", "a game", game)
  elseif task.games[game] or not game.level then
    check.fail("solve: new_game must make a new game with a level running, each time that it is called")
  end
  task.games[game] = true
  local level = game.level --[[@as tileweld.GameLevel]]
  local self = { task = task, game = game, level = level, steps = {}, touched = {}, touches = {}, discoveries = 0 }
  setmetatable(self, Attempt).player = level:entities(task.player)[1]
  if not (self.player and self.player.controller) then
    local what = self.player and "has no controller" or "is not among its entities"
    game:destroy()
    check.fail("solve: the player of %s, of the kind %s, %s", check.show(level.name), check.show(task.player), what)
  end
  for _, event in ipairs({ "enter", "touch" }) do
    local listener = level._events:on(event, { task.player }, function(_, other)
      self:_touch(other, event == "enter")
    end)
    listener.serial = -1 -- It hears first, before a handler removes anything or a script stops waiting.
    listener.origin = false -- A save leaves it out.
  end
  self.kinds, self._heeded, self._completed, self._may_watch = 0, {}, game._completed, true
  self:_watch_goal()
  return self
end

---@param other any
---@param is_sensor boolean
function Attempt:_touch(other, is_sensor)
  local key, name = things.key(other), things.name(self.level, other)
  local is_heeded = things.is_heeded(self.level, self.task.player, other, is_sensor)
  if key and not self.touched[key] and (is_heeded or other.kind) then
    local is_news = is_heeded and not other.controller
    self.kinds = self.kinds + (is_news and not self.touches[name] and 1 or 0)
    self.discoveries = self.discoveries + (other.controller and self.touches[name] and 0 or 1)
    self.touched[key], self.touches[name], self._may_watch = true, (self.touches[name] or 0) + 1, true
  end
  if is_heeded then
    self._heeded[#self._heeded + 1] = { value = other, name = name, step = #self.steps }
  end
  if filters.matches_any(self.level, self.task.avoid, other) then
    self.result, self.lost_at = "lost", self.lost_at or #self.steps
  end
end

---The entities of the kinds in `via` that have yet to be touched.
---@return tileweld.Entity[]
function Attempt:via_left()
  local left = {}
  for _, kind in ipairs(self.task.via) do
    for _, entity in ipairs(self.level:entities(kind)) do
      left[#left + 1] = not self.touched[things.key(entity)] and entity or nil
    end
  end
  return left
end

---A kind in `via` of which none has been touched, and none is in the level.
---@return string?
function Attempt:via_missing()
  for _, kind in ipairs(self.task.via) do
    if not self.touches[kind] and not self.level:entities(kind)[1] then
      return kind
    end
  end
  return nil
end

function Attempt:_watch_goal()
  if not self._reached and self._may_watch then
    self._may_watch = false
    if not self:via_left()[1] and not self:via_missing() then
      self._reached = play.watch(self.game, self.task.goal)
    end
  end
end

---Whether the level has ended well, with or without the goal.
---@return boolean
function Attempt:is_complete()
  return self.game._completed > self._completed
end

---What the player touched as things went wrong. An exit that came too early may have been touched a while before.
---@return any? filter
function Attempt:_blame()
  local last, goal, is_complete = self._heeded[#self._heeded], self.task.goal, self:is_complete()
  local named = is_complete and type(goal) == "table" and goal[3]
  for _, touch in ipairs(self._heeded) do
    last = named and self:matches(named, touch.value) and touch or last
  end
  return last and (last.step == self.lost_at or is_complete) and last.name or nil
end

---@param input tileweld.Input Kept, so it must not change.
function Attempt:step(input)
  local step, game, level = { input = input }, self.game, self.level
  self.steps[#self.steps + 1], self.task.spent = step, self.task.spent + 1
  game:update(game.step, input)
  if not self.result and self._reached and self._reached(game) then
    self.result = "won"
    return
  elseif self.player.removed and game.level == level then
    local other = level:entities(self.task.player)[1]
    self.player = other and other.controller and other or self.player
  end
  if self.player.removed then
    self.lost_at = self.lost_at or #self.steps
    self.culprit = self.culprit or self:_blame()
    self.result = (game.level ~= level or (#self.steps - self.lost_at) * game.step > GRACE) and "lost" or self.result
  else
    local legs, before = assert(self.player.controller), self.steps[#self.steps - 1]
    step.x, step.y = self.player.body:position()
    local is_moved = before
      and (
        not before.x or things.distance(before --[[@as table]], step --[[@as table]]) > LEAP * level.world:meter()
      )
    local touch = self._heeded[#self._heeded]
    step.sent_by = is_moved and touch and touch.step >= (self.lost_at or #self.steps) and touch.name or nil
    step.is_resting = legs._tuning.top_down or legs.grounded or legs.climbing
    while self._heeded[1] and self._heeded[#self._heeded].value.removed do
      self._heeded[#self._heeded] = nil
    end
    self.lost_at, self.culprit = self.result and self.lost_at or nil, nil
    self:_watch_goal()
  end
end

---A fresh game that has had the first `count` of these inputs. This one is destroyed.
---@param count integer
---@param each? fun(attempt: tileweld.solve.Attempt) Called before each step.
---@return tileweld.solve.Attempt
function Attempt:replay(count, each)
  self.game:destroy()
  local again = Attempt.new(self.task)
  for index = 1, count do
    if not again.result then
      if each and not again.player.removed then
        each(again)
      end
      again:step(self.steps[index].input)
    end
  end
  return again
end

---@param filter any
---@param thing any
---@return boolean
function Attempt:matches(filter, thing)
  return filters.matches(self.level, filter, thing)
end

return Attempt
