-- Says what is doubtful about a thing that the rule makes solid, and which option would settle it.
local Node = require("tileweld.map.read.node")
local check = require("tileweld.base.check")
local each = require("tileweld.base.each")
local material = require("tileweld.map.solid.material")
local words = require("tileweld.map.solid.words")

local doubts = {}

local NOT_GROUND = words.set([[ladder climbable vine coin gem pickup collectible collectable spawn spawner spawnpoint
  checkpoint trigger portal exit player enemy enemie]])
local JUMP_THROUGH = { "oneway", "jumpthr", "passthr", "dropthr", "fallthr", "semisolid" }

---A name as Lua source, so that a message can be pasted.
---@param name string
---@return string
function doubts.quote(name)
  return '"'
    .. name:gsub('["\\]', "\\%0"):gsub("%c", function(control)
      return ("\\%03d"):format(control:byte())
    end)
    .. '"'
end

---Whether it is called after something that bodies pass through. The last telling word decides: a "coin_block" is a
---block, and "Obstacle Spawns" are spawns.
---@param name? string
---@return boolean
function doubts.is_not_ground(name)
  local list = words.of(name)
  for index = #list, 1, -1 do
    if NOT_GROUND[list[index]] or words.SCENERY[list[index]] or words.COLLISION[list[index]] then
      return NOT_GROUND[list[index]] == true
    end
  end
  return false
end

---@type fun(name: any): boolean
local hints_at_one_way = words.remembering(function(name)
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

---@param properties? tileweld.Properties
---@param ... string? A class or a name.
---@return string? hint What suggests that it is meant to be one-way.
function doubts.one_way_hint(properties, ...)
  local found
  for name, value in each(properties or {}) do
    if hints_at_one_way(name) and Node.to_flag(value) and not (found and found < name) then
      found = name
    end
  end
  for index = 1, found and 0 or select("#", ...) do
    local name = select(index, ...)
    if name ~= "" and hints_at_one_way(name) then
      return "is called " .. check.show(name)
    end
  end
  return found and "has the property " .. found
end

---@param drawings? tileweld.map.Drawn[]
---@return string?
local function of_shapes(drawings)
  local marked, unmarked
  for _, drawn in ipairs(drawings or {}) do
    local fields = material.read(drawn.properties)
    if fields.collidable == nil and not material.is_marked(fields) then
      if doubts.is_not_ground(drawn.class) then
        return ("its shape of class %s is solid"):format(check.show(drawn.class))
      end
      unmarked = true
    end
    marked = marked or fields.collidable
  end
  return marked and unmarked and "only some of its shapes are marked collidable, but the others are solid too" or nil
end

---@param thing tileweld.map.TileInfo|tileweld.Object
---@param entry table Its entry in the scene.
---@param drawings? tileweld.map.Drawn[]
---@param tile? integer
---@return string? doubt
function doubts.of_thing(thing, entry, drawings, tile)
  local name = (thing --[[@as tileweld.Object]]).name
  if entry.sensor then
    return nil
  end
  local called = doubts.is_not_ground(thing.class) and thing.class or doubts.is_not_ground(name) and name
  if called and not entry.one_way and not material.read(thing.properties).collidable then
    local message = "%s is solid. If it should not be, pass tiles = { [%s] = false }, or { sensor = true } for false"
    return message:format(check.show(called), doubts.quote(called))
  end
  local hint = entry.one_way == nil and doubts.one_way_hint(thing.properties, thing.class, name)
  if hint then
    local key = entry.class and doubts.quote(entry.class) or tile or name ~= "" and doubts.quote(name)
    local option = key and ("tiles = { [%s] = { one_way = true } }"):format(key)
      or "a pick that returns { one_way = true }"
    return ("%s %s, but is solid from every side. If it is one-way, pass %s"):format(
      tile and "tile " .. tile or "an object",
      hint,
      option
    )
  end
  local doubt = of_shapes(drawings)
  return doubt
    and ("%s: %s. Give a shape collidable = false to leave it out"):format(
      tile and "tile " .. tile or "an object",
      doubt
    )
end

---On a layer of plain boxes, the class "platform" is how many games mark those that can be jumped through.
---@param part tileweld.map.Part
---@return fun(entry: table): string?
function doubts.of_platforms(part)
  local has_plain = false
  for _, thing in ipairs(part.things) do
    has_plain = has_plain or thing.object.class == ""
  end
  return function(entry)
    if
      has_plain
      and entry.class
      and entry.class:lower() == "platform"
      and entry.one_way == nil
      and not entry.sensor
    then
      local message = "its objects of class %s are solid from every side. If they are one-way, pass "
        .. "tiles = { [%s] = { one_way = true } }"
      return message:format(check.show(entry.class), doubts.quote(entry.class))
    end
  end
end

return doubts
