-- Plays the player of an attempt: goes somewhere by the controller's own way, waits, or makes one of the game's moves.
local each = require("tileweld.base.each")
local filters = require("tileweld.game.filters")
local play = require("tileweld.game.play")
local things = require("tileweld.game.solve.things")

---@class tileweld.solve.Bot
---@field attempt tileweld.solve.Attempt
---@field deaths { x: number, y: number, culprit: any }[]
---@field shut table<string, boolean> The doors whose last touch changed nothing.
---@field package _deadly any[] Filters for what has been seen to end the level,
---@field package _is_exit table<any, boolean> and whether each ends it well, though not with the goal.
---@field package _ways table<string, table> Of the attempt's player, by what they avoid.
local Bot = {}
Bot.__index = Bot

local NOTHING = {}
local LONGEST_WAY, LONGEST_MOVE = 180, 10 -- Seconds.
local LINGER = 0.2 -- Seconds after arriving, in which a touch may still come.
local DIRECTIONS = { { "right", 1, 0 }, { "down", 0, 1 }, { "left", -1, 0 }, { "up", 0, -1 } }

---@param attempt tileweld.solve.Attempt
---@return tileweld.solve.Bot
function Bot.new(attempt)
  return setmetatable({ attempt = attempt, deaths = {}, shut = {}, _deadly = {}, _is_exit = {}, _ways = {} }, Bot)
end

---@return boolean
function Bot:is_spent()
  return self.attempt.task.spent >= self.attempt.task.budget
end

---@return boolean
function Bot:can_play()
  return not (self.attempt.result or self:is_spent())
end

---Notes the death that has ended the attempt.
---@return boolean has_learned Whether there is something new to keep away from.
function Bot:learn()
  local attempt = self.attempt
  local last, culprit = attempt.steps[attempt.lost_at - 1], attempt.culprit
  self.deaths[#self.deaths + 1] = last and last.x and { x = last.x, y = last.y, culprit = culprit } or nil
  if culprit == nil or self._is_exit[culprit] ~= nil then
    return false
  end
  self._deadly[#self._deadly + 1], self._is_exit[culprit] = culprit, attempt:is_complete()
  return true
end

---@param thing tileweld.solve.Thing
---@return boolean
function Bot:shuns(thing)
  local attempt = self.attempt
  local is_due = self._is_exit[thing.name] and not attempt:via_left()[1]
  return filters.matches_any(attempt.level, attempt.task.avoid, thing.value)
    or (not is_due and filters.matches_any(attempt.level, self._deadly, thing.value))
end

---@param target? tileweld.solve.Thing It is not kept away from for having ended the level, as an exit does.
---@return table way
function Bot:way(target)
  local attempt, avoid, key = self.attempt, {}, ""
  local legs = assert(attempt.player.controller)
  for _, filter in ipairs(attempt.task.avoid) do
    avoid[#avoid + 1] = filter
  end
  for index, filter in ipairs(self._deadly) do
    if not (target and attempt:matches(filter, target.value)) then
      avoid[#avoid + 1], key = filter, key .. " " .. index
    end
  end
  if self._ways.legs ~= legs or self._ways.tuning ~= legs._tuning then
    self._ways = { legs = legs, tuning = legs._tuning }
  end
  self._ways[key] = self._ways[key] or legs:_new_way(avoid)
  self._ways[key].is_unhurried = true
  return self._ways[key]
end

---@param input tileweld.Input
function Bot:_step(input)
  local attempt = self.attempt
  attempt:step(input)
  while self:can_play() and attempt.player.removed do
    attempt:step(NOTHING)
  end
end

---@param attempt tileweld.solve.Attempt
local function watch(attempt)
  local legs = assert(attempt.player.controller)
  attempt.watcher = attempt.watcher or legs:_new_way(NOTHING)
  if attempt.watcher.watch then
    attempt.watcher:watch()
  end
end

---Goes back to how things were after some steps.
---@param count integer
function Bot:rewind(count)
  self.attempt = self.attempt:replay(count, watch)
end

---@param seconds number
---@param until_change? boolean Whether to stop as soon as something that stands still has changed.
function Bot:wait(seconds, until_change)
  local world = self.attempt.level.world
  local revision = world:changes()
  for _ = 1, seconds / self.attempt.game.step do
    if self:can_play() and not (until_change and world:changes() ~= revision) then
      watch(self.attempt)
      self:_step(NOTHING)
    end
  end
end

---@param thing tileweld.solve.Thing
---@return tileweld.Destination? destination Nil if the thing has gone.
function Bot:destination_of(thing)
  if not thing.value.kind then
    return { x = thing.x, y = thing.y, width = thing.width, height = thing.height }
  end
  for _, entity in ipairs(self.attempt.level:entities(thing.name)) do
    if things.key(entity) == thing.key then
      local x, y = entity.body:position()
      return entity.body:type() == "static" and { x = x, y = y, width = entity.width, height = entity.height }
        or { entity = entity }
    end
  end
  return nil
end

---Whether there is a way to a thing now, not counting platforms that have yet to be explored.
---@param thing tileweld.solve.Thing
---@return boolean
function Bot:can_reach(thing)
  local destination, way = self:destination_of(thing), self:way(thing)
  return destination and way:aim(destination) and not way.is_guessing or false
end

---Goes to a thing and touches it, or goes to a place.
---@param target tileweld.solve.Thing|{ x: number, y: number }
---@param senders? table<any, true> What has put the player elsewhere on this way. Once is a portal, and twice a death.
---@return "there"|"stuck"|"refused" outcome It has not moved if it was refused.
function Bot:go(target, senders)
  senders = senders or {}
  local attempt, thing = self.attempt, target.key and target or nil
  local goal = not thing and { x = target.x, y = target.y } or self:destination_of(thing)
  local way, player, lingered = self:way(thing), attempt.player, 0
  if not (goal and way:aim(goal)) then
    return "refused"
  end
  local was_touched, tuning = thing and attempt.touched[thing.key], player.controller._tuning
  for count = 1, LONGEST_WAY / attempt.game.step do
    local last, input = attempt.steps[#attempt.steps], {}
    local sender = count > 1 and last.sent_by
    local is_done = thing and not was_touched and attempt.touched[thing.key] or (goal.entity and goal.entity.removed)
    if not self:can_play() then
      return "stuck"
    elseif is_done and (goal.entity or last.is_resting) then
      self:_land()
      return "there"
    elseif sender and senders[sender] then
      attempt.result, attempt.lost_at, attempt.culprit = "lost", #attempt.steps, sender
      return "stuck"
    elseif sender or attempt.player ~= player or player.controller._tuning ~= tuning then
      senders[sender or player] = true
      return self:go(target, senders) == "there" and "there" or "stuck"
    end
    local said = way:step(input)
    lingered = said == "arrive" and lingered + attempt.game.step or lingered
    if said == "stuck" or lingered > (thing and LINGER or 0) then
      return said == "stuck" and "stuck" or "there"
    end
    for name, value in each(input) do
      input[name] = value ~= 0 and value or nil
    end
    self:_step(input)
  end
  return "stuck"
end

---Lets go of everything until the player rests.
function Bot:_land()
  local steps = self.attempt.steps
  for _ = 1, LONGEST_MOVE / self.attempt.game.step do
    if self:can_play() and not steps[#steps].is_resting then
      self:_step(NOTHING)
    end
  end
end

---An input that was written for facing right, for facing another way.
---@param input tileweld.Input
---@param dx integer
---@param dy integer
---@return tileweld.Input
local function turned(input, dx, dy)
  local copy = {}
  for name, value in each(input) do
    copy[name] = value or nil
  end
  for _, direction in ipairs(DIRECTIONS) do
    local x, y = direction[2] * dx + direction[3] * dy, direction[2] * dy + direction[3] * dx * dx
    copy[x > 0 and "right" or x < 0 and "left" or y > 0 and "down" or "up"] = input[direction[1]] or nil
  end
  if type(input.move_x) == "number" or type(input.move_y) == "number" then
    local x, y = input.move_x or 0, input.move_y or 0
    copy.move_x, copy.move_y = x * dx + y * dy, x * dy + y * dx * dx
  end
  return copy
end

---@param move any As play's `input`.
---@param dx integer
---@param dy integer
function Bot:make(move, dx, dy)
  local source = play.source(move, self.attempt.level)
  for _ = 1, LONGEST_MOVE / self.attempt.game.step do
    local input = self:can_play() and source.next()
    if not input then
      break
    end
    self:_step(turned(input, dx, dy))
  end
  self:_land()
end

return Bot
