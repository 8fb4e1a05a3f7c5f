-- What a player could go and touch: entities, and the tiles and objects that a handler or the goal names.
local filters = require("tileweld.game.filters")

---@class tileweld.solve.Thing
---@field key string The same in every game.
---@field name any A filter for its kind.
---@field value any The entity, or the hit on terrain.
---@field x number
---@field y number
---@field width number
---@field height number
---@field is_solid boolean
---@field is_door? boolean Whether it is a solid, static entity that is heeded.
---@field is_heeded boolean Whether a handler or a script waits for the player to touch it.

local things = {}

local EVENTS = { "touch", "enter", "leave", "stand" }
local SPAN = 64 -- Cells across and down that one query covers.
local MOST_CELLS = 2 ^ 22

---@param a { x: number, y: number }
---@param b { x: number, y: number }
---@return number
function things.distance(a, b)
  return math.sqrt((a.x - b.x) ^ 2 + (a.y - b.y) ^ 2)
end

---@param value any An entity, a body, or a place on terrain.
---@return string?
function things.key(value)
  if filters.is_entity(value) then
    return "entity " .. value._serial
  elseif value.col then
    return ("cell %d %d %s"):format(value.col, value.row, value.layer)
  end
  return value.object and ("object %s %s"):format(value.object.x, value.object.y)
end

---@param level tileweld.GameLevel
---@param value any
---@return any filter
function things.name(level, value)
  if filters.is_entity(value) then
    return value.kind
  end
  local name = value.properties and value.properties.kind or value.class ~= "" and value.class
  local is_character = value.tile and level._has_characters and value.tile > 32 and value.tile < 127
  return name or (is_character and string.char(value.tile)) or value.tile or "object"
end

---The filters of what the level waits for the player to touch.
---@param level tileweld.GameLevel
---@param player string
---@return { [integer]: any, is_all?: boolean } filters With `is_all`, a handler hears of everything.
local function awaited(level, player)
  local list = {}
  for _, event in ipairs(EVENTS) do
    for _, listener in ipairs(level._events:listeners(event)) do
      local first, second = listener.filters[1], listener.filters[2]
      local is_player = first == player or (filters.is_entity(first) and first.kind == player)
      list[#list + 1] = is_player and second or not is_player and first or nil
      list.is_all = list.is_all or (listener.serial >= 0 and second == nil and (is_player or first == nil))
    end
  end
  return list
end

---A handler that hears of everything is taken to care for entities and sensors, and not for the ground.
---@param level tileweld.GameLevel
---@param heeded table As `awaited` gives it.
---@param value any
---@param is_sensor? boolean
---@return boolean
local function is_among(level, heeded, value, is_sensor)
  return heeded.is_all and (is_sensor or filters.is_entity(value)) or filters.matches_any(level, heeded, value)
end

---@param level tileweld.GameLevel
---@param player string
---@param value any
---@param is_sensor boolean
---@return boolean
function things.is_heeded(level, player, value, is_sensor)
  return is_among(level, awaited(level, player), value, is_sensor)
end

---Every cell and object of the level's terrain.
---@param level tileweld.GameLevel
---@param visit fun(hit: tileweld.Hit)
function things.each_place(level, visit)
  local x1, y1, x2, y2 = level.terrain:bounds()
  local width, height = level.terrain:tile_size()
  if (x2 - x1) * (y2 - y1) > MOST_CELLS * width * height then
    return
  end
  for y = y1, y2, SPAN * height do
    for x = x1, x2, SPAN * width do
      local area = { x = x + SPAN * width / 2, y = y + SPAN * height / 2, width = SPAN * width, height = SPAN * height }
      for _, hit in ipairs(level.world:overlap(area)) do
        if hit.terrain then
          visit(hit)
        end
      end
    end
  end
end

---@param level tileweld.GameLevel
---@param hit tileweld.Hit
---@return number x
---@return number y
---@return number width
---@return number height
function things.box_of(level, hit)
  local object, width, height = hit.object, hit.terrain:tile_size()
  if not object then
    local x, y = hit.terrain:position(hit.col, hit.row, hit.layer)
    return x, y, width, height
  end
  local x1, y1 = level.terrain:from_map(object.x, object.y)
  local x2, y2 = level.terrain:from_map(object.x + object.width, object.y + object.height)
  return (x1 + x2) / 2, (y1 + y2) / 2, math.abs(x2 - x1), math.abs(y2 - y1)
end

---@param attempt tileweld.solve.Attempt
---@param wanted table As `awaited` gives it.
---@return tileweld.solve.Thing[]
local function on_terrain(attempt, wanted)
  local level, list, seen = attempt.level, {}, {}
  things.each_place(level, function(hit)
    local key = things.key(hit)
    if key and not seen[key] and is_among(level, wanted, hit, hit.sensor) then
      local thing =
        { key = key, name = things.name(level, hit), value = hit, is_solid = not hit.sensor, is_heeded = true }
      thing.x, thing.y, thing.width, thing.height = things.box_of(level, hit)
      list[#list + 1], seen[key] = thing, true
    end
  end)
  return list
end

---All that there is to touch now.
---@param attempt tileweld.solve.Attempt
---@return tileweld.solve.Thing[]
function things.list(attempt)
  local level, list, kinds, others = attempt.level, {}, {}, {}
  local heeded = awaited(level, attempt.task.player)
  for _, entity in ipairs(level:entities()) do
    kinds[entity.kind] = true
    if entity ~= attempt.player then
      local thing =
        { key = things.key(entity), name = entity.kind, value = entity, width = entity.width, height = entity.height }
      thing.x, thing.y = entity.body:position()
      thing.is_solid, thing.is_heeded = entity:_is_solid(), is_among(level, heeded, entity)
      thing.is_door = thing.is_solid and thing.is_heeded and entity.body:type() == "static"
      list[#list + 1] = thing
    end
  end
  for _, filter in ipairs(heeded) do
    others[#others + 1] = type(filter) ~= "table" and not kinds[filter] and filter or nil
  end
  others.is_all = heeded.is_all
  local revision, is_any = level.world:changes(), others[1] or others.is_all
  if not (attempt.places and attempt.places.revision == revision) then
    attempt.places = is_any and on_terrain(attempt, others) or {}
    attempt.places.revision = is_any and revision
  end
  for _, thing in ipairs(attempt.places) do
    list[#list + 1] = thing
  end
  return list
end

return things
