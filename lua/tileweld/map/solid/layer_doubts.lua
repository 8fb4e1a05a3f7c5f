-- Says which layers the rule may have got wrong, and what to write when it finds nothing solid.
local Node = require("tileweld.map.read.node")
local check = require("tileweld.base.check")
local coverage = require("tileweld.map.solid.coverage")
local doubts = require("tileweld.map.solid.doubts")
local each = require("tileweld.base.each")
local material = require("tileweld.map.solid.material")
local parts = require("tileweld.map.parts")
local rule = require("tileweld.map.solid.rule")
local words = require("tileweld.map.solid.words")

local layer_doubts = {}

local BARRIERS = words.set("wall barrier blocker blocked boundary boundarie impassable unwalkable")
local STRUCTURES = words.set("bound border bridge ledge slope ramp brick crate fence cliff pipe")
-- As tiles these are usually pictures, but a rectangle is drawn around one for a reason.
local OUTLINED = words.set("water breakable tree rock")
local FLOORS = words.set("ground terrain")
local OVERHEAD = words.set("above overhead roof fringe")
local MARKERS = words.set("collision collider")
local MOVING = words.set("moving")
local PASSABLE = words.set("walkable passable")

local FLOOR_FULLNESS, MOST_CSV_TILES, MOST_LISTED = 0.9, 8, 12
-- Only so many layers are compared with others, so that doubting costs little on any map.
local MOST_SAMPLED_LAYERS = 64

---@param name? string
---@return boolean
local function is_barrier(name)
  local list = words.of(name)
  return not list[2] and (BARRIERS[list[1]] or words.COLLISION[list[1]]) or false
end

---How a game may mark what is solid in its own way.
---@param thing { class?: string, name?: string, properties?: tileweld.Properties }
---@param field string What `pick` calls its properties.
---@return string? condition Lua source that holds for it inside `pick`.
local function own_mark(thing, field)
  local found
  for name, value in each(thing.properties or {}) do
    if
      type(name) == "string"
      and type(value) ~= "table"
      and #words.of(name) <= 2
      and not words.find(name, words.NOT_SOLID)
    then
      local flag, says_solid = Node.to_flag(value), words.find(name, BARRIERS) or words.find(name, words.COLLISION)
      local is_text = type(value) == "string"
      if (flag and says_solid) or (flag == false and words.find(name, PASSABLE)) or (is_text and is_barrier(value)) then
        local condition = ("what.%s[%s] == %s"):format(
          field,
          doubts.quote(name),
          is_text and doubts.quote(value) or tostring(value)
        )
        found = found and found < condition and found or condition
      end
    end
  end
  local key = is_barrier(thing.class) and "class" or is_barrier(thing.name) and "name"
  return found or key and ("what.%s == %s"):format(key, doubts.quote(thing[key])) or nil
end

---The first of a game's own marks on what the rule leaves out of a layer, and the tiles or objects that have it.
---@param part tileweld.map.Part
---@return string? condition
---@return table<any, true>? marked
local function find_own_mark(part)
  local first, marked = own_mark({ properties = part.properties }, "layer_properties"), {}
  if first then
    return first, nil
  end
  local function try(key, thing)
    local condition = material.read(thing.properties).collidable == nil
      and not rule.collides(thing)
      and own_mark(thing, "properties")
    first = first or condition or nil
    marked[key] = condition and condition == first or nil
  end
  for _, tile in ipairs(part.palette and part.palette.defined[1] and parts.tiles_in(part) or {}) do
    try(tile, part.palette.get(tile))
  end
  for _, thing in ipairs(part.things or {}) do
    if rule.has_extent(thing) then
      try(thing, thing.object)
    end
  end
  return first, marked
end

---@param part tileweld.map.Part
---@return boolean
function layer_doubts.is_backdrop(part)
  local is_refused = material.read(part.properties).collidable == false
  return is_refused or words.find(part.path .. " " .. part.class, words.NOT_SOLID) ~= nil
end

---@param part tileweld.map.Part
---@return boolean
local function sounds_solid(part)
  local name = part.path .. " " .. part.class
  if part.kind == "AutoLayer" or doubts.is_not_ground(name) or words.find(name, MOVING) then
    return false
  elseif words.find(name, FLOORS) then
    return rule.fullness(part) < 0.5
  elseif part.kind == "tiled" and part.things and words.find(name, OUTLINED) then
    return part.things[1] ~= nil and part.things[1].object.shape ~= "tile"
  end
  return (words.find(name, words.SCENERY) or words.find(name, BARRIERS) or words.find(name, STRUCTURES)) ~= nil
end

---@param part tileweld.map.Part
---@return boolean
local function has_drawn_objects(part)
  for _, thing in ipairs(part.things or {}) do
    if thing.shapes and material.read(thing.object.properties).collidable == nil then
      return true
    end
  end
  return false
end

---@class tileweld.map.Survey
---@field paths string[] Of the solid layers.
---@field partly table<string, true> The paths of those on which not everything is solid.
---@field beside table<any, tileweld.map.Part[]> The solid layers of each level.
---@field samples_left integer

---The option that takes or drops one layer and changes nothing else. Naming a layer in `layers` makes all of it solid.
---@param survey tileweld.map.Survey
---@param part tileweld.map.Part
---@param take boolean
---@return string
local function option_for(survey, part, take)
  local quoted, suits = {}, #survey.paths <= MOST_LISTED
  for _, path in ipairs(survey.paths) do
    if path ~= part.path then
      quoted[#quoted + 1], suits = doubts.quote(path), suits and not survey.partly[path]
    end
  end
  quoted[#quoted + 1] = take and doubts.quote(part.path) or nil
  if not suits then
    local format = "pick = function(what) if what.layer == %s then return %s end end"
    return format:format(doubts.quote(part.name), tostring(take))
  end
  return quoted[1] and "layers = { " .. table.concat(quoted, ", ") .. " }"
    or "the layers that should in the option layers, or the solid tiles in only"
end

---@param survey tileweld.map.Survey
---@param part tileweld.map.Part
---@param only? table<any, true>
---@return boolean
local function is_uncovered(survey, part, only)
  local others = {}
  survey.samples_left = survey.samples_left - 1
  for _, other in ipairs(survey.samples_left >= 0 and survey.beside[part.level or survey] or {}) do
    others[#others + 1] = other ~= part and other or nil
  end
  return survey.samples_left >= 0 and coverage.share(coverage.sample(part, only), others) < 0.5
end

---@param survey tileweld.map.Survey
---@param part tileweld.map.Part
---@param is_taken boolean Whether some of it collides.
---@return string? doubt
local function left_out(survey, part, is_taken)
  local condition, marked = find_own_mark(part)
  if condition and is_uncovered(survey, part, marked) then
    local message =
      "it seems to mark what is solid in its own way. If so, pass pick = function(what) return %s or nil end"
    return message:format(condition)
  end
  local why = not is_taken
    and (
      sounds_solid(part) and "its name sounds solid"
      or has_drawn_objects(part) and "its objects have collision shapes"
    )
  if why and is_uncovered(survey, part) then
    return ("it is left out, although %s. To take it, pass %s"):format(why, option_for(survey, part, true))
  end
end

---Whether most of another solid layer stands on it, as the walls of a top-down map do on their floor.
---@param survey tileweld.map.Survey
---@param part tileweld.map.Part
---@return boolean
local function lies_under_walls(survey, part)
  local is_above = false
  for _, other in ipairs(survey.beside[part.level or survey]) do
    if is_above and survey.samples_left > 0 and not words.find(other.path, FLOORS) then
      survey.samples_left = survey.samples_left - 1
      local points = coverage.sample(other)
      if #points >= 4 and coverage.share(points, { part }) >= 0.8 then
        return true
      end
    end
    is_above = is_above or other == part
  end
  return false
end

---Tiles that players never see come in several kinds only because they mean different things to the game's code.
---@param choice tileweld.map.Choice
---@return boolean
local function is_coded(choice)
  local part = choice.part
  if choice.solid ~= "mixed" or #parts.tiles_in(part) < 3 then
    return false
  end
  for _, tile in ipairs(parts.tiles_in(part)) do
    local info = part.palette.get(tile)
    local is_seen = part.visible and not words.find(part.palette.label(tile), MARKERS)
    if is_seen or info.shapes or next(material.read(info.properties)) then
      return false
    end
  end
  return true
end

---@param survey tileweld.map.Survey
---@param choice tileweld.map.Choice
---@return string? doubt
local function taken(survey, choice)
  local part = choice.part
  local fields, name = material.read(part.properties), part.name .. " " .. part.class
  local otherwise = "If it should not collide, pass " .. option_for(survey, part, false)
  local may_be_floor = choice.is_guess and choice.solid == "mixed" and not words.find(name, words.COLLISION)
  local hint = fields.one_way == nil
    and not words.says_one_way(name)
    and doubts.one_way_hint(part.properties, part.name)
  if choice.is_floor and choice.solid ~= "shapes" then
    return "it is solid by its name but has no empty cell, so it may be a floor. " .. otherwise
  elseif
    may_be_floor
    and (
      rule.fullness(part) >= FLOOR_FULLNESS and survey.paths[2]
      or words.find(name, FLOORS) and rule.fullness(part) > 0 and lies_under_walls(survey, part)
    )
  then
    return "it is solid by its name, but looks like the floor under the walls. " .. otherwise
  elseif hint then
    local message = "it %s, but is solid from every side. If it is one-way, pass pick = function(what) return "
      .. "what.layer == %s and { one_way = true } or nil end"
    return message:format(hint, doubts.quote(part.name))
  elseif is_coded(choice) then
    local message = "its %d kinds of tile are all plain blocks. If some stand for slopes or one-way "
      .. "platforms, say so with the option pick"
    return message:format(#parts.tiles_in(part))
  elseif material.is_marked(fields) or fields.body or choice.marked_only then
    return nil
  elseif words.find(name, MOVING) then
    return "it is solid and never moves; a tile layer moves if it has the property moving_platform. " .. otherwise
  elseif doubts.is_not_ground(part.name) or words.find(name, OVERHEAD) then
    return ("it is solid, because %s. %s"):format(choice.reason, otherwise)
  end
end

---@param list tileweld.map.Part[]
---@param choices tileweld.map.Choice[] The rule's.
---@param is_csv boolean
---@return { layer: string, text: string }[]
function layer_doubts.of(list, choices, is_csv)
  local survey, chosen, found, done =
    { paths = {}, partly = {}, beside = {}, samples_left = MOST_SAMPLED_LAYERS }, {}, {}, {}
  for _, choice in ipairs(choices) do
    local part = choice.part
    local beside = survey.beside[part.level or survey] or {}
    survey.beside[part.level or survey], beside[#beside + 1] = beside, part
    survey.paths[#survey.paths + 1] = not chosen[part.path] and #survey.paths <= MOST_LISTED and part.path or nil
    chosen[part], chosen[part.path] = choice, true
    survey.partly[part.path] = survey.partly[part.path]
      or choice.solid == "tiles"
      or choice.marked_only
      or choice.by_name
  end
  for _, part in ipairs(list) do
    local choice = chosen[part]
    if not done[part.path] and rule.can_collide(part) then
      local is_whole = choice and choice.solid ~= "tiles" and not choice.marked_only
      local doubt = choice and taken(survey, choice)
        or not is_whole and not layer_doubts.is_backdrop(part) and left_out(survey, part, choice ~= nil)
      if is_csv and #parts.tiles_in(part) > MOST_CSV_TILES then
        local message =
          "all %d kinds of tile in it are solid. If some are only pictures, list the others in the option only"
        doubt = message:format(#parts.tiles_in(part))
      end
      done[part.path] = doubt
      found[#found + 1] = doubt and { layer = part.name, text = ("layer %s: %s"):format(check.show(part.path), doubt) }
        or nil
    end
  end
  return found
end

---The likeliest options for a map in which the rule finds nothing, as Lua source.
---@param list tileweld.map.Part[]
---@return string
local function suggestion(list)
  local best, best_score = "name", -1
  for _, part in ipairs(list) do
    local is_backdrop = part.type == "image" or layer_doubts.is_backdrop(part)
    local condition = (not is_backdrop or part.kind == "IntGrid") and find_own_mark(part)
    if condition then
      local name = condition:match("^what%.class == (.*)") or condition:match("^what%.name == (.*)")
      local option = name and ("only = { %s }"):format(name)
        or ("pick = function(what) return %s end"):format(condition)
      return ("layers = { %s }, %s"):format(doubts.quote(part.path), option)
    end
    -- A layer that sounds solid, or else the tile layer that covers most while it leaves room to move.
    local fullness = rule.fullness(part)
    local score = is_backdrop and 0
      or sounds_solid(part) and 4
      or parts.tiles_in(part)[1] and (fullness < FLOOR_FULLNESS and 3 + fullness or 2)
      or 1
    if score > best_score and part.type ~= "image" then
      best, best_score = part.path, score
    end
  end
  return ("layers = { %s }"):format(doubts.quote(best))
end

---@param list tileweld.map.Part[]
---@return string message
function layer_doubts.nothing_solid(list)
  local message = "nothing is solid (layers: %s). Choose with the option %s, or in the editor: name a layer "
    .. '"Collision", give a layer, tile or object the property collidable, or draw collision shapes on tiles'
  return message:format(parts.listing(parts.of_type(list)), suggestion(list))
end

return layer_doubts
