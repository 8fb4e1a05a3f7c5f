-- The marks in a file that the rule does not act on, but that speak for or against something being solid.
local Node = require("tileweld.map.read.node")
local check = require("tileweld.base.check")
local each = require("tileweld.base.each")
local material = require("tileweld.map.solid.material")
local parts = require("tileweld.scene.parts")
local rule = require("tileweld.map.solid.rule")
local words = require("tileweld.map.solid.words")

local clues = {}

---The first name, in the order of the alphabet, of a property that passes the test.
---@param properties? tileweld.Properties
---@param test fun(name: string, value: any): any
---@return string?
local function find_property(properties, test)
  local found
  for name, value in each(properties or {}) do
    if type(name) == "string" and not (found and found < name) and test(name, value) then
      found = name
    end
  end
  return found
end

---@param thing { class?: string, name?: string, properties?: tileweld.Properties }
---@param says fun(name?: string): any
---@return string? mark Its class, its name or a property that is true, whichever says so.
function clues.find_mark(thing, says)
  return says(thing.class) and thing.class
    or says(thing.name) and thing.name
    or find_property(thing.properties, function(name, value)
      return says(name) and Node.to_flag(value)
    end)
end

-- ---- Tiles and objects

local SENSOR, ONE_WAY, AS_IT_IS = { sensor = true }, { one_way = true }, {}

---@param drawings tileweld.map.Drawn[]
---@return string?
local function doubt_shapes(drawings)
  local marked, unmarked
  for _, drawn in ipairs(drawings) do
    local fields = material.read(drawn.properties)
    if fields.collidable == nil and not material.is_marked(fields) then
      local mark = clues.find_mark(drawn, words.says_passable)
      if mark then
        return ("its shape marked %s is solid"):format(check.show(mark))
      end
      unmarked = true
    end
    marked = marked or fields.collidable
  end
  return marked and unmarked and "only some of its shapes are marked collidable, but the others are solid too" or nil
end

---On a layer that is solid anyway, the mark `collidable` can only mean that the thing is solid whatever its name.
---@param thing tileweld.map.TileInfo|tileweld.Object
---@param entry tileweld.SceneTile
---@param subject string
---@param drawings? tileweld.map.Drawn[]
---@param is_layer_solid boolean
---@return string? doubt
---@return table? settlement Its entry in the option `tiles`.
function clues.doubt_thing(thing, entry, subject, drawings, is_layer_solid)
  local is_meant = entry.one_way or (is_layer_solid and material.read(thing.properties).collidable)
  local mark = not is_meant and clues.find_mark(thing, words.says_passable)
  if mark then
    return ("%s is solid (%s), but sounds like something to pass through"):format(check.show(mark), subject), SENSOR
  end
  mark = entry.one_way == nil and clues.find_mark(thing, words.hints_at_one_way)
  if mark then
    local how = (thing.properties or {})[mark] and "has the property " .. mark or "is called " .. check.show(mark)
    return ("%s %s, but is solid from every side"):format(subject, how), ONE_WAY
  end
  local doubt = drawings and doubt_shapes(drawings)
  return doubt and ("%s: %s. Give a shape collidable = false to leave it out"):format(subject, doubt), AS_IT_IS
end

-- ---- Layers

---@param name string
---@param value any
---@return any
local function is_own_mark(name, value)
  if #words.of(name) > 2 or words.find(name, words.NOT_SOLID) then
    return false
  end
  local flag = Node.to_flag(value)
  return flag and (words.find(name, words.BARRIERS) or words.find(name, words.COLLISION))
    or flag == false and words.find(name, words.WALKABLE)
    or words.is_barrier(value)
end

---@param part tileweld.map.Part
---@return table|true|nil mark The first of the game's own marks for solid, or true if the layer itself has one.
---@return table<any, true>? marked The tiles or objects that have that mark.
function clues.find_own_mark(part)
  if find_property(part.properties, is_own_mark) then
    return true
  end
  local mark, marked = nil, {}
  local function try(key, thing)
    if not mark and material.read(thing.properties).collidable == nil and not rule.collides(thing) then
      local name = find_property(thing.properties, is_own_mark)
      local field = words.is_barrier(thing.class) and "class" or words.is_barrier(thing.name) and "name"
      mark = name and { [name] = thing.properties[name] } or field and { [field] = thing[field] } or nil
    end
    marked[key] = mark and rule.has_mark(thing, mark) or nil
  end
  for _, tile in ipairs(parts.tiles_in(part)) do
    try(tile, part.palette.get(tile))
  end
  for _, thing in ipairs(part.things or {}) do
    if rule.has_extent(thing) then
      try(thing, thing.object)
    end
  end
  return mark, marked
end

---A name alone says little of a layer of pictures. Outlines, though, are drawn for the game's sake.
---@param part tileweld.map.Part
---@return string? reason Why a layer that is left out may be meant to be solid.
function clues.seems_solid(part)
  local name, has_outlines = part.path .. " " .. part.class, false
  if words.says_passable(name) or (part.kind ~= "tiled" and part.kind ~= "IntGrid") then
    return nil
  end
  for _, thing in ipairs(part.things or {}) do
    if thing.shapes and material.read(thing.object.properties).collidable == nil then
      return "its objects have collision shapes"
    end
    has_outlines = has_outlines or (thing.object.shape ~= "tile" and rule.has_extent(thing))
  end
  local is_scenery = words.find(name, words.SCENERY) and (has_outlines or not words.is_floor(name))
  if is_scenery or words.find(name, words.BARRIERS) or (has_outlines and words.find(name, words.STRUCTURES)) then
    return "its name sounds solid"
  end
end

return clues
