-- Warns where the file's own marks, or its geometry, speak against what has been made solid. One hint settles it all.
local check = require("tileweld.base.check")
local clues = require("tileweld.map.solid.clues")
local content = require("tileweld.scene.content")
local coverage = require("tileweld.map.solid.coverage")
local each = require("tileweld.base.each")
local material = require("tileweld.map.solid.material")
local parts = require("tileweld.scene.parts")
local rule = require("tileweld.map.solid.rule")
local words = require("tileweld.map.solid.words")

local doubts = {}

local FLOOR_FULLNESS, MOST_CSV_TILES, MOST_LISTED = 0.9, 8, 12
local USE_ONLY = "If some of its tiles are only pictures, list the others in the option only"

---An option as Lua source, to be pasted. cli/solid.lua turns it into the command's flags.
---@param value any
---@return string
local function source(value)
  if type(value) ~= "table" then
    local text = tostring(value):gsub('["\\]', "\\%0"):gsub("[%c{}]", function(character)
      return ("\\%03d"):format(character:byte())
    end)
    return type(value) == "string" and '"' .. text .. '"' or text
  end
  local items, is_list = {}, type(value[1]) == "string"
  for key, item in each(value) do
    local is_plain = key == "sensor" or key == "one_way" or tostring(key):find("^%u[%w_]*$") -- and so no keyword
    items[#items + 1] = (is_list and "" or (is_plain and key or "[" .. source(key) .. "]") .. " = ") .. source(item)
  end
  table.sort(items)
  return items[1] and "{ " .. table.concat(items, ", ") .. " }" or "{}"
end

---@param sheet tileweld.SceneSheet
---@param choice? tileweld.map.Choice
---@return boolean blocks Whether it stands still, and every tile in it is solid as the map has it.
local function blocks(sheet, choice)
  if not choice or sheet.body or (sheet.with_markers and sheet.with_markers[1] ~= sheet.grids[1]) then
    return false
  end
  for _, number in ipairs(parts.tiles_in(sheet.part)) do
    local tile = sheet.tiles[number] or sheet.default
    if tile.solid == false or tile.sensor or tile.override or (tile.shapes and choice.solid ~= "mixed") then
      return false
    end
  end
  return true
end

---@param choice tileweld.map.Choice
---@param level tileweld.map.Coverage
---@param is_csv boolean
---@return string? doubt
---@return any change Its entry in the option `layers`.
local function doubt_solid_layer(choice, level, is_csv)
  local part, kinds = choice.part, #parts.tiles_in(choice.part)
  local fields, name = material.read(part.properties), part.name .. " " .. part.class
  local is_by_name = not (material.is_marked(fields) or fields.body)
  local mark = fields.one_way == nil and not words.says_one_way(name) and clues.find_mark(part, words.hints_at_one_way)
  if level:floor() == part then
    local alone = "it is solid and has no empty cell, so the level has no free space. " .. USE_ONLY
    return rule.fullness(part) == 1 and alone or "it looks like the floor of a level with no free space", false
  elseif is_csv and kinds > MOST_CSV_TILES and level.blocking[1] then
    return ("all %d kinds of tile in it are solid. %s"):format(kinds, USE_ONLY), false
  elseif is_by_name and choice.solid == "mixed" and words.is_floor(name) and level:lies_under_walls(part) then
    return "it is solid by its name, but looks like the floor under the walls", false
  elseif mark then
    return ("it is marked %s, but is solid from every side"):format(check.show(mark)), "one_way"
  elseif is_by_name and words.says_passable(part.name) and not (choice.marks and part.things) then
    return "it is solid, because " .. choice.reason, false
  end
end

---@param part tileweld.map.Part
---@param choice? tileweld.map.Choice If some of it collides.
---@param level tileweld.map.Coverage
---@return string? doubt
---@return any change
local function doubt_left_out(part, choice, level)
  local mark, marked = clues.find_own_mark(part)
  if mark and level:leaves_bare(part, marked) then
    return "it seems to mark what is solid in its own way", mark
  end
  local reason = not choice and clues.seems_solid(part)
  if reason and level:leaves_bare(part) then
    return "it is left out, although " .. reason, true
  end
end

---@param map tileweld.Map
---@param scene tileweld.Scene
---@return table<string, any> changes By path.
local function check_layers(map, scene)
  local changes, level_of = {}, coverage.of_levels(map._parts, scene.choices)
  for _, sheet in ipairs(scene.sheets) do
    local blocking = level_of[sheet.part].blocking
    blocking[#blocking + 1] = blocks(sheet, scene.choices[sheet.part]) and sheet.part or nil
  end
  for _, part in ipairs(map._parts) do
    local choice, doubt = scene.choices[part], nil
    if
      changes[part.path] == nil
      and not (scene.settled[part] or scene.settled[part.name])
      and rule.can_collide(part)
    then
      if choice then
        doubt, changes[part.path] = doubt_solid_layer(choice, level_of[part], map.format == "csv")
      end
      if not (doubt or (choice and not choice.marks) or rule.is_backdrop(part)) then
        doubt, changes[part.path] = doubt_left_out(part, choice, level_of[part])
      end
    end
    if doubt then
      content.warn(scene, ("layer %s: %s"):format(check.show(part.path), doubt))
    end
  end
  return changes
end

---@param scene tileweld.Scene
---@return table<integer|string, table> tiles The option that settles the doubts about its tiles and objects.
local function check_things(scene)
  local tiles = {}
  local function check_thing(entry, part, thing, drawings, tile)
    local choice = entry.solid ~= false and not (entry.sensor or entry.is_settled) and scene.choices[part]
    if choice then
      local subject = tile and "tile " .. tile or "an object"
      local doubt, settlement = clues.doubt_thing(thing, entry, subject, drawings, not choice.marks)
      if doubt then
        content.warn(scene, ("layer %s: %s"):format(check.show(part.path), doubt))
        -- A class may be shared with things that are not in doubt, so it is the key only if it is the cause.
        local is_cause = words.says_passable(entry.class) or words.hints_at_one_way(entry.class)
        tiles[is_cause and entry.class or tile or entry.name or entry.class or ""] = settlement
      end
    end
  end
  for _, sheet in ipairs(scene.sheets) do
    if sheet.part.palette.defined[1] then
      for _, tile in ipairs(parts.tiles_in(sheet.part)) do
        local entry, info = sheet.tiles[tile] or sheet.default, sheet.part.palette.get(tile)
        check_thing(entry, sheet.part, info, entry.shapes and info.shapes, tile)
      end
    end
  end
  for _, entry in ipairs(scene.objects) do
    if entry.class or entry.name or entry.properties or entry.thing.shapes then
      check_thing(entry, entry.part, entry.object, entry.thing.shapes)
    end
  end
  tiles[""] = nil -- no key finds an object without a name or a class
  return tiles
end

---The option `layers` that makes these changes to the rule's choice. It is a plain list where that says the same.
---@param list tileweld.map.Part[]
---@param scene tileweld.Scene
---@param changes table<string, any>
---@return table? layers nil if nothing would be left.
local function layers_with(list, scene, changes)
  local names, seen, can_list = {}, {}, next(scene.settled) == nil
  for _, part in ipairs(list) do
    local choice, change = scene.choices[part], changes[part.path]
    if change or (choice and change == nil) then
      names[#names + 1], seen[part.path] = not seen[part.path] and part.path or nil, true
      can_list = can_list and part.kind ~= "IntGrid" and (change == true or not (change or choice.marks))
    end
  end
  return names[1] and (can_list and #names <= MOST_LISTED and names or changes)
end

---Adds the doubts that the options leave open to a scene's warnings. The last one ends with the hint.
---@param map tileweld.Map
---@param scene tileweld.Scene With the options applied.
---@param settings tileweld.Settings
function doubts.review(map, scene, settings)
  local warnings, earlier, tiles = scene.warnings, #scene.warnings, check_things(scene)
  local changes = not (scene.nothing_solid or settings.layers or settings.only) and check_layers(map, scene) or {}
  local layers = next(changes) and layers_with(map._parts, scene, changes)
  local options = { layers and "layers = " .. source(layers) or nil }
  options[#options + 1] = next(tiles) and "tiles = " .. source(tiles) or nil
  if options[1] then
    local opening = #warnings > earlier + 1 and ". To settle all these doubts, add " or ". To settle this, add "
    warnings[#warnings] = warnings[#warnings] .. opening .. table.concat(options, ", ")
  end
end

---The error for a map in which nothing is solid, with the likeliest option: the game's own mark, or a layer that seems
---solid, or else the tile layer that covers most while it leaves room to move.
---@param list tileweld.map.Part[]
---@return string message
function doubts.nothing_solid(list)
  local best, best_score = { "name" }, -1
  list = parts.of_type(list)
  for _, part in ipairs(list) do
    local is_backdrop, fullness = rule.is_backdrop(part), rule.fullness(part)
    local mark = (not is_backdrop or part.kind == "IntGrid") and clues.find_own_mark(part)
    local score = mark and 5
      or is_backdrop and 0
      or clues.seems_solid(part) and 4
      or parts.tiles_in(part)[1] and (fullness < FLOOR_FULLNESS and 3 + fullness or 2)
      or 1
    if score > best_score then
      best, best_score = type(mark) == "table" and { [part.path] = mark } or { part.path }, score
    end
  end
  local message = "nothing is solid (layers: %s). Choose with the option layers = %s, or in the editor: name a layer "
    .. '"Collision", give a layer, tile or object the property collidable, or draw collision shapes on tiles'
  return message:format(parts.listing(list), source(best))
end

return doubts
