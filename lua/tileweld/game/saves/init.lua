-- game:save and game:restore. A restore loads the level afresh, repeats the calls that made whatever was pending
-- (replay.lua), and sets everything to the save (restore.lua). capture.lua and format.lua write the string.
local Physics = require("tileweld.game.saves.physics")
local Restore = require("tileweld.game.saves.restore")
local capture = require("tileweld.game.saves.capture")
local check = require("tileweld.base.check")
local check_bounds = require("tileweld.game.saves.bounds")
local format = require("tileweld.game.saves.format")
local tileweld = require("tileweld")

local saves = { Restore = Restore }

local check_options = check.options("restore options", { "maps", "max_cells" })

---A save that has been read.
---@class tileweld.RestoreJob
---@field text string
---@field save table
---@field is_reference table<table, true>
---@field index integer Of its level in this game; past the last if the game was finished.
---@field options tileweld.RestoreOptions For `terrain:restore`.

---@param game tileweld.Game
---@return string
function saves.write(game)
  return format.encode(capture(game))
end

---The maps of rooms that this game has added, or else files. A path comes out of the save, so it may lead only
---downwards from the working folder or from that of the level's map.
---@param game tileweld.Game
---@return fun(path: string): tileweld.Map?
local function room_maps(game)
  return function(path)
    local own = game._building.map
    local folder = type(own) == "table" and (own.path or ""):match("^.*[/\\]") or ""
    local rest = path:sub(1, #folder) == folder and path:sub(#folder + 1) or path
    local is_below = not (rest:find("^[/\\]") or rest:find(":", 1, true) or rest:find("..", 1, true))
    return game._room_maps[path] or is_below and tileweld.load(path) or nil
  end
end

---@param game tileweld.Game
---@param save table
---@return integer? index
---@return string? message
local function find_level(game, save)
  local levels, index = game._levels, nil
  if save.name == nil then
    return #levels + 1
  end
  for number, definition in ipairs(levels) do
    index = definition.name == save.name and (not index or number == save.index) and number or index
  end
  if not index then
    return nil, "the save is of another game: this one has no level " .. check.show(save.name)
  end
  local kinds = save.loads and save.loads.kinds or {}
  for _, kind in ipairs(kinds) do
    if levels[index].spawn[kind] then
      return index
    end
  end
  if kinds[1] then
    return nil, ("the save is of another game: level %s spawns none of its markers"):format(check.show(save.name))
  end
  return index
end

---@param game tileweld.Game
---@param text any
---@param options any Or what else `love.filesystem.read` returns: the size, or a message.
---@return tileweld.RestoreJob? job
---@return string? message
function saves.read(game, text, options)
  if text == nil and type(options) == "string" then
    return nil, options
  end
  check.type(text, "restore: saved", "string")
  options = check_options(options ~= #text and options or nil)
  local maps = options.maps or room_maps(game)
  if type(maps) ~= "table" and type(maps) ~= "function" then
    check.refuse("restore: maps", "a list of maps, or a function that loads one", maps)
  elseif options.max_cells ~= nil then
    check.number(options.max_cells, "restore: max_cells", 0)
  end
  options.maps = maps
  local save, is_reference = format.decode(text)
  if not save then
    return nil, is_reference --[[@as string]]
  elseif not pcall(check_bounds, save, is_reference) then
    return nil, format.DAMAGED
  end
  local ok, index, message = pcall(find_level, game, save)
  if not (ok and index) then
    return nil, ok and message or format.DAMAGED
  end
  return { text = text, save = save, is_reference = is_reference, index = index, options = options }
end

---@param things any[]
---@param place_of fun(thing: any): number, number
---@return table<any, string> keys Where each thing started, which tells it from the others in an updated level.
---@return string[] list
local function keys_by_place(things, place_of)
  local keys, list, counts = {}, {}, {}
  for index, thing in ipairs(things) do
    local place = ("%.5g %.5g"):format(place_of(thing))
    counts[place] = (counts[place] or 0) + 1
    keys[thing] = place .. " " .. counts[place]
    list[index] = keys[thing]
  end
  return keys, list
end

---Notes in `level._loaded` the terrains, bodies and joints that a level's load has made, apart from its entities.
---@param level tileweld.GameLevel
function saves.note_load(level)
  local loaded, world = level._loaded, level.world
  loaded.bodies, loaded.body_keys = keys_by_place(Physics.own_bodies(level), function(body)
    return body:position()
  end)
  loaded.joints, loaded.joint_keys = keys_by_place(world:joints(), function(joint)
    return joint:anchors()
  end)
  loaded.terrains, loaded.terrain_keys = keys_by_place(world:terrains(), function(terrain)
    if terrain == level.terrain then
      return math.huge, 0
    end
    return terrain:from_map(0, 0)
  end)
end

return saves
