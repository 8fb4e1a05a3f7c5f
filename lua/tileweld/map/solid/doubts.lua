-- Warns where the file's own marks, or its geometry, speak against what has been made solid. One hint settles it all.
local check = require("tileweld.base.check")
local clues = require("tileweld.map.solid.clues")
local content = require("tileweld.scene.content")
local coverage = require("tileweld.map.solid.coverage")
local each = require("tileweld.base.each")
local hint = require("tileweld.map.solid.hint")
local material = require("tileweld.map.solid.material")
local parts = require("tileweld.scene.parts")
local rule = require("tileweld.map.solid.rule")
local words = require("tileweld.map.solid.words")

local doubts = {}

local FLOOR_FULLNESS, MOST_CSV_TILES = 0.9, 8
-- Only so many layers are compared with others, so that doubting costs little on any map.
local MOST_COMPARISONS = 64

---The doubts about one scene.
---@class tileweld.map.Review
---@field scene tileweld.Scene
---@field chosen table<tileweld.map.Part, tileweld.map.Choice>
---@field by_level table<any, tileweld.map.Part[]> The solid layers, bottom first.
---@field sheets table<tileweld.map.Part, tileweld.SceneSheet>
---@field floors table<any, true> The layers that take the last free space of their level.
---@field comparisons integer
---@field layers table<string, any> The changes that the hint makes, by path.
---@field tiles table<integer|string, table> Its option `tiles`.
---@field is_csv boolean
---@field can_list boolean Whether its `layers` may be a plain list.
local Review = {}
Review.__index = Review

---@param part tileweld.map.Part
---@param doubt string
function Review:warn(part, doubt)
  content.warn(self.scene, ("layer %s: %s"):format(check.show(part.path), doubt))
end

---@param part tileweld.map.Part
---@param only? table<any, true>
---@return boolean is_uncovered Whether less than half of it lies on other layers that are solid.
function Review:is_uncovered(part, only)
  self.comparisons = self.comparisons + 1
  if self.comparisons > MOST_COMPARISONS then
    return false
  end
  local others = {}
  for _, other in ipairs(self.by_level[part.level or self] or {}) do
    others[#others + 1] = other ~= part and other or nil
  end
  return coverage.share(coverage.sample(part, only), others) < 0.5
end

---Whether most of another solid layer stands on it, as the walls of a top-down map do on their floor.
---@param part tileweld.map.Part
---@return boolean
function Review:lies_under_walls(part)
  local is_above = false
  for _, other in ipairs(self.by_level[part.level or self]) do
    if is_above and self.comparisons < MOST_COMPARISONS and not words.find(other.path, words.FLOORS) then
      self.comparisons = self.comparisons + 1
      local points = coverage.sample(other)
      if #points >= 4 and coverage.share(points, { part }) >= 0.8 then
        return true
      end
    end
    is_above = is_above or other == part
  end
  return false
end

---@param part tileweld.map.Part
---@return boolean blocks Whether it stands still, and every tile in it is solid as the map has it.
function Review:blocks(part)
  local sheet = self.sheets[part]
  if not sheet or sheet.body or (sheet.with_markers and sheet.with_markers[1] ~= sheet.grids[1]) then
    return false
  end
  for _, number in ipairs(parts.tiles_in(part)) do
    local tile = sheet.tiles[number] or sheet.default
    if tile.solid == false or tile.sensor or tile.override or (tile.shapes and self.chosen[part].solid ~= "mixed") then
      return false
    end
  end
  return true
end

---@param solid tileweld.map.Part[] Of one level.
---@return tileweld.map.Part? floor If they leave no free space, the fullest of them.
function Review:find_floor(solid)
  local blocking, fullest = {}, nil
  for _, part in ipairs(solid) do
    if self:blocks(part) and part.plane.width == (blocking[1] or part).plane.width then
      blocking[#blocking + 1], fullest = part, fullest and fullest.filled >= part.filled and fullest or part
    end
  end
  return coverage.is_full(blocking, rule.SMALLEST_FLOOR) and fullest or nil
end

---@param choice tileweld.map.Choice
---@return string? doubt
---@return any change
function Review:doubt_solid_layer(choice)
  local part, kinds = choice.part, #parts.tiles_in(choice.part)
  local fields, name, fullness = material.read(part.properties), part.name .. " " .. part.class, rule.fullness(part)
  local may_be_floor = choice.solid == "mixed" and not (material.is_marked(fields) or words.find(name, words.COLLISION))
  local mark = fields.one_way == nil and not words.says_one_way(name) and clues.find_mark(part, words.hints_at_one_way)
  local only = "If some of its tiles are only pictures, list the others in the option only"
  if self.floors[part] and fullness == 1 then
    return "it is solid and has no empty cell, so the level has no free space. " .. only, false
  elseif self.floors[part] then
    return "it looks like the floor of the level, which has no free space with it", false
  elseif self.is_csv and kinds > MOST_CSV_TILES and self:blocks(part) then
    return ("all %d kinds of tile in it are solid. %s"):format(kinds, only), false
  elseif
    may_be_floor
    and (
      fullness >= FLOOR_FULLNESS and self.by_level[part.level or self][2]
      or fullness > 0 and words.find(name, words.FLOORS) and self:lies_under_walls(part)
    )
  then
    return "it is solid by its name, but looks like the floor under the walls", false
  elseif mark then
    return ("it is marked %s, but is solid from every side"):format(check.show(mark)), "one_way"
  elseif words.says_passable(part.name) and not (material.is_marked(fields) or fields.body or choice.marked_only) then
    return ("it is solid, because %s"):format(choice.reason), false
  end
end

---@param part tileweld.map.Part
---@return string? doubt
---@return any change Its entry in the option `layers`.
function Review:doubt_layer(part)
  local choice = self.chosen[part]
  if choice then
    local doubt, change = self:doubt_solid_layer(choice)
    if doubt or rule.is_whole(choice) then
      return doubt, change
    end
  end
  if rule.is_backdrop(part) then
    return nil
  end
  local mark, marked = clues.find_own_mark(part)
  if mark and self:is_uncovered(part, marked) then
    return "it seems to mark what is solid in its own way", mark
  end
  local reason = not choice and clues.seems_solid(part)
  if reason and self:is_uncovered(part) then
    return "it is left out, although " .. reason, true
  end
end

---@param list tileweld.map.Part[]
function Review:check_layers(list)
  for _, sheet in ipairs(self.scene.sheets) do
    self.sheets[sheet.part] = sheet
  end
  for _, solid in each(self.by_level) do
    self.floors[self:find_floor(solid) or self] = true
  end
  for _, part in ipairs(list) do
    local is_open = self.layers[part.path] == nil and not (self.scene.settled[part] or self.scene.settled[part.name])
    if is_open and rule.can_collide(part) then
      local doubt, change = self:doubt_layer(part)
      if doubt then
        self:warn(part, doubt)
        self.layers[part.path], self.can_list = change, self.can_list and part.kind ~= "IntGrid"
      end
    end
  end
end

---@param entry tileweld.SceneTile
---@param part tileweld.map.Part
---@param thing tileweld.map.TileInfo|tileweld.Object
---@param drawings? tileweld.map.Drawn[]
---@param tile? integer
function Review:check_thing(entry, part, thing, drawings, tile)
  if entry.solid ~= false and not (entry.sensor or entry.is_settled) and self.chosen[part] then
    local subject = tile and "tile " .. tile or "an object"
    local doubt, settlement = clues.doubt_thing(thing, entry, subject, drawings, rule.is_whole(self.chosen[part]))
    -- A class may be shared with things that are not in doubt, so it is the key only if it is the cause.
    local is_cause = words.says_passable(entry.class) or words.hints_at_one_way(entry.class)
    local key = is_cause and entry.class or tile or entry.name or entry.class
    if doubt then
      self:warn(part, doubt)
    end
    if doubt and key then
      self.tiles[key] = settlement
    end
  end
end

function Review:check_things()
  for _, sheet in ipairs(self.scene.sheets) do
    local part = sheet.part
    if part.palette.defined[1] then
      for _, tile in ipairs(parts.tiles_in(part)) do
        local entry, info = sheet.tiles[tile] or sheet.default, part.palette.get(tile)
        self:check_thing(entry, part, info, entry.shapes and info.shapes, tile)
      end
    end
  end
  for _, entry in ipairs(self.scene.objects) do
    if entry.class or entry.name or entry.properties or entry.thing.shapes then
      self:check_thing(entry, entry.part, entry.object, entry.thing.shapes)
    end
  end
end

---Adds the doubts that the options leave open to a scene's warnings. The last one ends with the hint.
---@param map tileweld.Map
---@param scene tileweld.Scene With the options applied.
---@param settings tileweld.Settings
function doubts.review(map, scene, settings)
  local self = { scene = scene, chosen = {}, by_level = {}, comparisons = 0, layers = {} }
  self.tiles, self.can_list, self.is_csv = {}, not settings.layer_changes[1], map.format == "csv"
  self.sheets, self.floors = {}, {}
  setmetatable(self, Review)
  for _, choice in ipairs(scene.verdicts) do
    local level = choice.part.level or self
    self.chosen[choice.part], self.by_level[level] = choice, self.by_level[level] or {}
    table.insert(self.by_level[level], choice.part)
  end
  local earlier = #scene.warnings
  self:check_things()
  if scene.verdicts[1] and not (settings.layers or settings.only) then
    self:check_layers(map._parts)
  end
  local layers, options = next(self.layers) and hint.layers(scene.verdicts, self.layers, self.can_list), {}
  options[1] = layers and "layers = " .. hint.source(layers) or nil
  options[#options + 1] = next(self.tiles) and "tiles = " .. hint.source(self.tiles) or nil
  if options[1] then
    local last = #scene.warnings
    local opening = last > earlier + 1 and ". To settle all these doubts, add " or ". To settle this, add "
    scene.warnings[last] = scene.warnings[last] .. opening .. table.concat(options, ", ")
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
  return message:format(parts.listing(list), hint.source(best))
end

return doubts
