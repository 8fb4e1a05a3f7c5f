-- Says how far a search got, in words that a level's designer can act on.
local check = require("tileweld.base.check")
local choices = require("tileweld.game.solve.choices")
local things = require("tileweld.game.solve.things")

---@class tileweld.solve.Finding
---@field reached { x: number, y: number }[]
---@field trail tileweld.solve.Step[]
---@field missed? tileweld.solve.Thing
---@field nearest? { x: number, y: number } Of the places reached, to that.
---@field distance number
---@field left integer How many of `via` were not touched.
---@field text string

local verdict = {}

local MOST_NAMED = 3

---@param level tileweld.GameLevel
---@param place { x: number, y: number }
---@return string
local function show_place(level, place)
  local width, height = level.terrain:tile_size()
  local x, y = level.terrain:from_map(0, 0)
  local down = select(2, level.terrain:from_map(0, 1)) > y and 1 or -1
  local col, row = math.floor((place.x - x) / width), math.floor((place.y - y) * down / height)
  return ("%.1f, %.1f (column %d, row %d)"):format(place.x, place.y, col, row)
end

---@param level tileweld.GameLevel
---@param thing tileweld.solve.Thing
---@return string
local function show_thing(level, thing)
  return check.show(thing.name) .. " at " .. show_place(level, thing)
end

---What stops the player: a door that it has tried, or else whatever is right beside the nearest place.
---@param bot tileweld.solve.Bot
---@param all tileweld.solve.Thing[]
---@param from { x: number, y: number }
---@param to tileweld.solve.Thing
---@return string
local function show_obstacle(bot, all, from, to)
  local level, door = bot.attempt.level, nil
  for _, thing in ipairs(all) do
    local is_nearer = not door or things.distance(thing, to) < things.distance(door, to)
    door = bot.shut[thing.key] and is_nearer and thing or door
  end
  if door then
    return (". Touching %s did not open it"):format(show_thing(level, door))
  end
  local hit = level.world:raycast(from.x, from.y, to.x, to.y, { still = true })
  if not hit or things.distance(hit, from) > 2 * level.terrain:tile_size() then
    return ""
  end
  local name = things.name(level, level._roster.by_body[hit.body] or hit)
  return (", with %s in the way"):format(type(name) == "string" and check.show(name) or "something solid")
end

---@param bot tileweld.solve.Bot
---@param all tileweld.solve.Thing[]
---@param finding tileweld.solve.Finding
---@return string
local function describe(bot, all, finding)
  local attempt, missed, nearest = bot.attempt, finding.missed, finding.nearest
  local level, goal, absent = attempt.level, attempt.task.goal, attempt:via_missing()
  local named, cell = type(goal) == "table" and goal[3], level.terrain:tile_size()
  if absent or (named and not choices.wanted(attempt, all)[1]) then
    return ("the level has no %s to touch"):format(check.show(absent or named))
  elseif not (missed and nearest) then
    return "the player touched all that the level waits for, but the goal did not come"
  elseif attempt.touched[missed.key] then
    return ("the player touched %s, but the goal did not come"):format(show_thing(level, missed))
  end
  local text, others, is_named = "the player did not reach " .. show_thing(level, missed), {}, {}
  if bot:can_reach(missed) then
    return text .. ", though the terrain leaves a way. It got to " .. show_place(level, finding.reached[1])
  end
  for _, thing in ipairs(choices.untouched(bot, all)) do
    if #others < MOST_NAMED and thing ~= missed and not is_named[thing.name] and not bot:can_reach(thing) then
      others[#others + 1], is_named[thing.name] = show_thing(level, thing), true
    end
  end
  text = ("%s. It got as near as %s, %.1f cells away"):format(text, show_place(level, nearest), finding.distance / cell)
  text = text .. show_obstacle(bot, all, nearest, missed)
  return others[1] and text .. ". Also out of reach: " .. table.concat(others, "; ") or text
end

---Takes stock at a dead end.
---@param bot tileweld.solve.Bot
---@param before? tileweld.solve.Finding At the others.
---@return tileweld.solve.Finding best
function verdict.find(bot, before)
  local attempt, all = bot.attempt, things.list(bot.attempt)
  local finding =
    { reached = bot:way():survey(), trail = attempt.steps, distance = math.huge, left = #attempt:via_left() }
  local sought, x, y = choices.wanted(attempt, all), attempt.player.body:position()
  table.insert(finding.reached, 1, { x = x, y = y })
  for _, thing in ipairs(sought[1] and sought or { choices.untouched(bot, all)[1] }) do
    for _, place in ipairs(finding.reached) do
      if things.distance(place, thing) < finding.distance then
        finding.missed, finding.nearest, finding.distance = thing, place, things.distance(place, thing)
      end
    end
  end
  if
    before and (before.left < finding.left or (before.left == finding.left and before.distance <= finding.distance))
  then
    return before
  end
  finding.text = describe(bot, all, finding)
  return finding
end

---@param bot tileweld.solve.Bot
---@param finding? tileweld.solve.Finding
---@return string
function verdict.explain(bot, finding)
  local level, task, death = bot.attempt.level, bot.attempt.task, bot.deaths[#bot.deaths]
  local parts = { check.show(level.name) .. ": " .. (finding and finding.text or "the player does not survive") .. "." }
  if death then
    local cause = death.culprit and ", on touching " .. check.show(death.culprit) or ""
    parts[2] = ("%d of its tries were lost, the last at %s%s."):format(#bot.deaths, show_place(level, death), cause)
  end
  local ending = bot:is_spent() and "." or ("; there was nothing left to try after %d."):format(task.spent)
  parts[#parts + 1] = ("No route was found within the budget of %d steps%s"):format(task.budget, ending)
  return table.concat(parts, " ")
end

return verdict
