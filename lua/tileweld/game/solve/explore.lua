-- Has the bot do one choice after another. After a death it goes back a little and takes another moment, and when
-- nothing is left it goes back to before the last thing that could not be undone.
local choices = require("tileweld.game.solve.choices")
local fields = require("tileweld.game.fields")
local things = require("tileweld.game.solve.things")

---@alias tileweld.solve.Fork { steps: integer, memory: tileweld.solve.Memory }

---@class tileweld.solve.Explorer
---@field package _bot tileweld.solve.Bot
---@field package _memory tileweld.solve.Memory
---@field package _undone integer
---@field package _forks tileweld.solve.Fork[]
---@field package _latest? tileweld.solve.Fork Before the last thing that was done, unless it is among those.
local Explorer = {}
Explorer.__index = Explorer

-- For each further try after a death: the seconds to go back, and to wait there.
local RETRIES = { { 0.8, 0.35 }, { 0.8, 0.9 }, { 1.5, 1.4 }, { 1.5, 2 }, { 3, 0.6 }, { 3, 1.7 } }
local MOST_WAITS = 12
local MOST_UNDONE = 6
local FURTHER = 4 -- Seconds after the last death, from which one counts as another obstacle's.

---Marks the last thing that was done as one to go back on.
function Explorer:_keep_fork()
  self._forks[#self._forks + 1], self._latest = self._latest, nil
end

---Goes to a target, and tries again from a little before each death.
---@param target any
---@return "there"|"stuck"|"refused"|"dead" outcome After "dead", things are as they were before.
function Explorer:_go(target)
  local bot = self._bot
  local start, retry, furthest = #bot.attempt.steps, 0, -math.huge
  local outcome = bot:go(target)
  while bot.attempt.result == "lost" do
    local attempt, has_learned = bot.attempt, bot:learn()
    local dt, lost_at = attempt.game.step, attempt.lost_at --[[@as integer]]
    local is_further = lost_at > furthest + FURTHER / dt
    retry, furthest = has_learned and 0 or is_further and 1 or retry + 1, is_further and lost_at or furthest
    if not RETRIES[math.max(retry, 1)] or (target.name and attempt.culprit == target.name) or bot:is_spent() then
      bot:rewind(start)
      self:_keep_fork() -- What it did before may be to blame.
      return "dead"
    end
    local count = retry == 0 and start or math.max(lost_at - math.floor(RETRIES[retry][1] / dt), start)
    while count > start and not attempt.steps[count].is_resting do
      count = count - 1
    end
    bot:rewind(count)
    bot:wait(retry > 0 and RETRIES[retry][2] or 0)
    outcome = bot:can_play() and bot:go(target) or "stuck"
    outcome = outcome == "refused" and count > start and "stuck" or outcome
  end
  return outcome
end

---Does something where the player is, and undoes it if that is deadly.
---@param deed fun()
---@return boolean has_changed Whether the level has, or something new was touched.
function Explorer:_try(deed)
  local bot, attempt = self._bot, self._bot.attempt
  local start, revision, discoveries = #attempt.steps, attempt.level.world:changes(), attempt.discoveries
  deed()
  if attempt.result == "lost" then
    bot:learn()
    bot:rewind(start)
  end
  return not attempt.result and (attempt.level.world:changes() ~= revision or attempt.discoveries ~= discoveries)
end

---A move bears fruit if it changes something, or leads to a place that was out of reach.
---@param choice tileweld.solve.Choice
---@return boolean bears_fruit
function Explorer:_make(choice)
  local bot, place = self._bot, choice.place --[[@as table]]
  local known, cell = bot:way():survey(), bot.attempt.level.terrain:tile_size()
  local has_changed = self:_try(function()
    bot:make(choice.move, place.dx, place.dy)
  end)
  local last = bot.attempt.steps[#bot.attempt.steps] --[[@as table]]
  local is_new = last and last.x ~= nil
  for _, other in ipairs(known) do
    is_new = is_new and things.distance(other, last) > cell
  end
  return has_changed or is_new
end

---The first few things that come to nothing are undone, since a detour may cost time or health that is needed later.
---@param choice tileweld.solve.Choice
---@return boolean has_acted
function Explorer:_do(choice)
  local bot, memory, thing = self._bot, self._memory, choice.thing
  local start, revision = #bot.attempt.steps, bot.attempt.level.world:changes()
  memory.stamps[choice.key] = choice.stamp
  if choice.seconds then
    local has_changed = self:_try(function()
      bot:wait(choice.seconds, memory.waits < MOST_WAITS)
    end)
    if has_changed and memory.waits < MOST_WAITS then
      memory.waits, memory.stamps[choice.key] = memory.waits + 1, nil -- It may go on changing.
    end
    memory.changes = memory.changes + (has_changed and 1 or 0)
    return true
  end
  local outcome = self:_go(thing or choice.place)
  if outcome ~= "there" or not bot:can_play() then
    return outcome ~= "refused"
  end
  local has_changed = bot.attempt.level.world:changes() ~= revision
  local is_futile
  if thing and not choice.move then
    memory.tries[thing.key] = (memory.tries[thing.key] or 0) + 1
    is_futile = thing.is_door and not has_changed
    bot.shut[thing.key] = is_futile
  else
    is_futile = not self:_make(choice) and not has_changed
    memory.changes = memory.changes + (is_futile and 0 or 1)
    memory.fruitless = memory.fruitless + (is_futile and 1 or 0)
  end
  if is_futile and bot:can_play() and self._undone < MOST_UNDONE and not (thing and choice.rank > 0) then
    self._undone = self._undone + 1
    bot:rewind(start)
  elseif thing and not choice.move then
    memory.stamps[thing.key] = bot.attempt.discoveries + memory.changes
  end
  return true
end

---Does the best thing that can be done.
---@return boolean has_acted
function Explorer:_act()
  local bot = self._bot
  local steps, x, y = #bot.attempt.steps, bot.attempt.player.body:position()
  local fork = { steps = steps, memory = fields.deep_copy(self._memory) }
  for _, choice in ipairs(choices.list(bot, self._memory)) do
    fork.memory.stamps[choice.key] = choice.stamp
    if self:_do(choice) then
      if bot:can_play() and #bot.attempt.steps > steps and not choice.seconds then
        local thing = choice.thing
        self._latest = fork
        if (thing and thing.is_door and not bot:destination_of(thing)) or not bot:way():route(x, y) then
          self:_keep_fork()
        end
      end
      return true
    end
  end
  return false
end

---Plays until the level is won, nothing is left to try, or the budget is spent.
---@param bot tileweld.solve.Bot
---@param on_dead_end fun() Called at each point from which it gets no further.
return function(bot, on_dead_end)
  local memory = { stamps = { pause = 0 }, tries = {}, changes = 0, waits = 0, fruitless = 0 }
  local self = setmetatable({ _bot = bot, _memory = memory, _forks = {}, _undone = 0 }, Explorer)
  while bot:can_play() do
    if not self:_act() then
      on_dead_end()
      local fork = table.remove(self._forks)
      if not fork then
        return
      end
      bot:rewind(fork.steps)
      self._memory, self._latest = fork.memory, nil
    end
  end
  if not bot.attempt.result and not bot.attempt.player.removed then
    on_dead_end()
  end
end
