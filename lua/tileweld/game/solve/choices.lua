-- What the bot could do next, best first: head for what is wanted; touch one of each other kind of thing, to see what
-- opens; wait a moment; make moves where it can get no further; and then all the rest.
local things = require("tileweld.game.solve.things")

---@class tileweld.solve.Choice
---@field key string
---@field rank number The lowest is tried first, and among equals the nearest.
---@field distance number
---@field stamp number It is not tried twice with one stamp.
---@field thing? tileweld.solve.Thing To touch;
---@field seconds? number or to wait;
---@field place? { x: number, y: number, dx: integer, dy: integer } or where to make `move`.
---@field move? any
---@field index? integer

---What has been tried on the way to where an attempt is.
---@class tileweld.solve.Memory
---@field stamps table<string, number> Of each choice's last try.
---@field tries table<string, integer> Of each thing.
---@field changes integer Moves and waits that may have opened something.
---@field waits integer That a change has cut short.
---@field fruitless integer The other moves.

local choices = {}

-- Ranks. A thing's grows by 1 with each of its kind that has been touched, and a move's with 8 that bore no fruit.
local WANTED, PAUSE, DOOR, MOVE, USE, CREATURE, AGAIN, UNHEEDED, LAST = -1, 0.1, 0.2, 0.5, 1.1, 1.5, 2, 3, math.huge
local MOST_TRIES = 5
local PUSHES = 3 -- Walls that it walks into, in case they give way.
local RARE = 3 -- Of a kind with no more than this many, such as keys, each one is likely to matter.
local PUSH = { { input = { right = true }, steps = 20 } }

---What there is to head for: the rest of `via`, or else what the goal names.
---@param attempt tileweld.solve.Attempt
---@param all tileweld.solve.Thing[]
---@return tileweld.solve.Thing[]
function choices.wanted(attempt, all)
  local goal, via, list, is_left = attempt.task.goal, attempt:via_left(), {}, {}
  for _, entity in ipairs(via) do
    is_left[entity] = true
  end
  local named = not via[1] and not attempt:via_missing() and type(goal) == "table" and goal[3]
  for _, thing in ipairs(all) do
    list[#list + 1] = (is_left[thing.value] or (named and attempt:matches(named, thing.value))) and thing or nil
  end
  return list
end

---@param all tileweld.solve.Thing[]
---@return table<any, integer> counts By name.
local function count_kinds(all)
  local counts = {}
  for _, thing in ipairs(all) do
    counts[thing.name] = (counts[thing.name] or 0) + 1
  end
  return counts
end

---What the level waits for and the player has not touched, rare kinds first.
---@param bot tileweld.solve.Bot
---@param all tileweld.solve.Thing[]
---@return tileweld.solve.Thing[]
function choices.untouched(bot, all)
  local attempt, counts, list, order = bot.attempt, count_kinds(all), {}, {}
  for index, thing in ipairs(all) do
    if thing.is_heeded and not attempt.touched[thing.key] and not bot:shuns(thing) then
      list[#list + 1], order[thing] = thing, (counts[thing.name] + (attempt.touches[thing.name] or 0)) * #all + index
    end
  end
  table.sort(list, function(a, b)
    return order[a] < order[b]
  end)
  return list
end

---@param list tileweld.solve.Choice[]
---@param bot tileweld.solve.Bot
---@param memory tileweld.solve.Memory
---@param all tileweld.solve.Thing[]
local function add_touches(list, bot, memory, all)
  local attempt, is_wanted, counts, here = bot.attempt, {}, count_kinds(all), {}
  here.x, here.y = attempt.player.body:position()
  for _, thing in ipairs(choices.wanted(attempt, all)) do
    is_wanted[thing] = true
  end
  for _, thing in ipairs(all) do
    local tries, is_touched = memory.tries[thing.key] or 0, attempt.touched[thing.key]
    local seen = attempt.touches[thing.name] or 0
    -- What is solid and still there after a touch may be a door, which wants another once its key has been found.
    local rank = is_touched and tries + (thing.is_solid and DOOR or AGAIN)
      or seen + counts[thing.name] > RARE and seen
      or 0
    rank = rank + (thing.is_heeded and 0 or UNHEEDED) + (thing.value.controller and CREATURE or 0)
    rank = is_wanted[thing] and WANTED or rank - PAUSE / counts[thing.name]
    if is_wanted[thing] or not (bot:shuns(thing) or (is_touched and (tries >= MOST_TRIES or not thing.is_heeded))) then
      local distance, stamp = things.distance(thing, here), attempt.discoveries + memory.changes
      list[#list + 1] = { key = thing.key, rank = rank, distance = distance, stamp = stamp, thing = thing }
    end
  end
end

---A move may work a lever or open a door, so each is made once at the rare things that a touch has left in place.
---@param list tileweld.solve.Choice[]
---@param bot tileweld.solve.Bot
---@param all tileweld.solve.Thing[]
local function add_uses(list, bot, all)
  local attempt, counts = bot.attempt, count_kinds(all)
  local x = attempt.player.body:position()
  for _, thing in ipairs(all) do
    if attempt.touched[thing.key] and counts[thing.name] <= RARE and not bot:shuns(thing) then
      for index, move in ipairs(attempt.task.moves) do
        local choice = { key = ("use %d %s"):format(index, thing.key), rank = USE, distance = math.abs(thing.x - x) }
        choice.place, choice.move = { x = thing.x, y = thing.y, dx = thing.x < x and -1 or 1, dy = 0 }, move
        choice.thing, choice.stamp = thing, attempt.kinds
        table.insert(list, choice)
      end
    end
  end
end

---Moves are also made at the rim of what can be reached, first where that faces something sought.
---@param list tileweld.solve.Choice[]
---@param bot tileweld.solve.Bot
---@param memory tileweld.solve.Memory
---@param all tileweld.solve.Thing[]
local function add_moves(list, bot, memory, all)
  local attempt, rim, pushes = bot.attempt, {}, {}
  local sought, cell = choices.wanted(attempt, all), attempt.level.terrain:tile_size()
  local counts, here = count_kinds(all), {}
  here.x, here.y = attempt.player.body:position()
  for _, thing in ipairs(choices.untouched(bot, all)) do
    local is_sought = not sought[1] or (#sought < PUSHES and counts[thing.name] <= RARE)
    sought[#sought + 1] = is_sought and not bot:can_reach(thing) and thing or nil
  end
  for _, place in ipairs(sought[1] and bot:way():survey() or {}) do
    rim[#rim + 1] = place.dx and place or nil
  end
  local function add(place, distance, index, move)
    local key = ("move %d %.0f %.0f %d %d"):format(index, 2 * place.x / cell, 2 * place.y / cell, place.dx, place.dy)
    local rank = MOVE + memory.fruitless / 8
    distance = distance + things.distance(place, here) / 20
    list[#list + 1] = { key = key, rank = rank, distance = distance, stamp = attempt.kinds, place = place, move = move }
  end
  for _, place in ipairs(rim) do
    local ahead, least = { x = place.x + 2 * cell * place.dx, y = place.y + 2 * cell * place.dy }, math.huge
    for index, thing in ipairs(sought) do
      local distance = things.distance(thing, ahead)
      least = math.min(least, distance)
      if index <= PUSHES and not place.is_ledge and distance < (pushes[index] or { distance = math.huge }).distance then
        pushes[index] = { place = place, distance = distance }
      end
    end
    for index, move in ipairs(attempt.task.moves) do
      add(place, least, index, move)
    end
  end
  for _, push in ipairs(pushes) do
    add(push.place, push.distance + cell, 0, PUSH)
  end
end

---@param a tileweld.solve.Choice
---@param b tileweld.solve.Choice
---@return boolean
local function is_better(a, b)
  if a.rank ~= b.rank then
    return a.rank < b.rank
  end
  return a.distance < b.distance or (a.distance == b.distance and a.index < b.index)
end

---Those that have not been tried as things stand.
---@param bot tileweld.solve.Bot
---@param memory tileweld.solve.Memory
---@return tileweld.solve.Choice[]
function choices.list(bot, memory)
  local attempt, all, open = bot.attempt, things.list(bot.attempt), {}
  local list = {
    { key = "pause", rank = PAUSE, distance = 0, stamp = attempt.kinds, seconds = 1 },
    { key = "wait", rank = LAST, distance = 0, stamp = attempt.discoveries, seconds = 6 },
  }
  add_touches(list, bot, memory, all)
  add_uses(list, bot, all)
  add_moves(list, bot, memory, all)
  for index, choice in ipairs(list) do
    choice.index, open[#open + 1] = index, memory.stamps[choice.key] ~= choice.stamp and choice or nil
  end
  table.sort(open, is_better)
  return open
end

return choices
