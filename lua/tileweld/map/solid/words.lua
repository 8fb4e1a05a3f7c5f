-- The words by which the names in a map hint at what is solid. docs/maps.md lists them.
local words = {}

---@param list string
---@return table<string, true> set With the plurals.
function words.set(list)
  local set = {}
  for word in list:gmatch("%S+") do
    set[word], set[word .. "s"] = true, true
  end
  return set
end

words.COLLISION = words.set("collision collider collidable collide solid blocking obstacle physic")
words.SCENERY = words.set("wall ground platform terrain block")
words.NOT_SOLID = words.set("no non not back background bg deco decor decoration parallax shadow")

-- These decide nothing: they only raise a doubt, together with what else the file shows.
words.BARRIERS = words.set("wall barrier blocker blocked boundary boundarie impassable unwalkable")
words.STRUCTURES = words.set("bound border ledge slope ramp fence cliff pipe")
local FLOORS = words.set("ground terrain")
words.WALKABLE = words.set("walkable passable")
local PASSABLE = words.set([[ladder climbable vine coin gem pickup collectible collectable spawn spawner spawnpoint
  checkpoint trigger portal exit player enemy enemie]])
local JUMP_THROUGH = { "oneway", "jumpthr", "passthr", "dropthr", "fallthr", "semisolid" }

local FILLERS = words.set("one way oneway layer tile object")

-- Thousands of objects share a few names.
local MOST_REMEMBERED = 500

---Makes a function of a name remember its results. It takes anything but a string as "".
---@param compute fun(name: string): any
---@return function
function words.remembering(compute)
  local remembered, count = {}, 0
  return function(name)
    name = type(name) == "string" and name or ""
    if remembered[name] == nil then
      if count >= MOST_REMEMBERED then
        remembered, count = {}, 0
      end
      remembered[name], count = compute(name), count + 1
    end
    return remembered[name]
  end
end

---The words of a name in lower case: "MainColliders_2" has main and colliders. The list must not be changed.
---@type fun(name?: string): string[]
words.of = words.remembering(function(name)
  local list = {}
  for word in name:sub(1, 200):gsub("(%l)(%u)", "%1 %2"):lower():gmatch("%a+") do
    list[#list + 1] = word
  end
  return list
end)

---@param name? string
---@param set table<string, true>
---@return string? word The last one of the name that is in the set.
function words.find(name, set)
  local list = words.of(name)
  for index = #list, 1, -1 do
    if set[list[index]] then
      return list[index]
    end
  end
end

---@type fun(name?: string): boolean
words.says_one_way = words.remembering(function(name)
  local list = words.of(name)
  for index, word in ipairs(list) do
    if (word .. (word == "one" and list[index + 1] or "")):find("^oneways?$") then
      return not words.find(name, words.NOT_SOLID)
    end
  end
  return false
end)

---Whether it names one-way ground and nothing else, as "OneWayPlatforms" does and "one-way door" does not.
---@param name? string
---@return boolean
function words.is_one_way_ground(name)
  for _, word in ipairs(words.of(name)) do
    if not (FILLERS[word] or words.SCENERY[word] or words.COLLISION[word]) then
      return false
    end
  end
  return words.says_one_way(name)
end

---@param name string
---@return boolean is_floor Whether it could name what the player of a top-down game walks on.
function words.is_floor(name)
  return words.find(name, FLOORS) ~= nil and not words.find(name, words.COLLISION)
end

---@param name any
---@return boolean
function words.is_barrier(name)
  local list = words.of(name)
  return not list[2] and (words.BARRIERS[list[1]] or words.COLLISION[list[1]]) or false
end

---Whether it names something that bodies pass through. The last telling word decides: a "coin_block" is a block, and
---"Obstacle Spawns" are spawns.
---@param name? string
---@return boolean
function words.says_passable(name)
  local list = words.of(name)
  for index = #list, 1, -1 do
    if PASSABLE[list[index]] or words.SCENERY[list[index]] or words.COLLISION[list[index]] then
      return PASSABLE[list[index]] == true
    end
  end
  return false
end

---@type fun(name?: string): boolean
words.hints_at_one_way = words.remembering(function(name)
  local list = words.of(name)
  for index, word in ipairs(list) do
    local pair = word:gsub("^is", "") .. (list[index + 1] or "")
    for _, start in ipairs(JUMP_THROUGH) do
      if pair:sub(1, #start) == start then
        return true
      end
    end
  end
  return false
end)

return words
