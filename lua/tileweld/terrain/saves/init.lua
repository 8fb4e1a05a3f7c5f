-- terrain:save and terrain:restore.
local Budget = require("tileweld.terrain.saves.budget")
local Family = require("tileweld.terrain.family")
local Rebuild = require("tileweld.terrain.rebuild")
local Sources = require("tileweld.terrain.saves.sources")
local breaking = require("tileweld.terrain.breaking")
local check = require("tileweld.base.check")
local format = require("tileweld.terrain.saves.format")
local pieces = require("tileweld.terrain.saves.pieces")
local platforms = require("tileweld.terrain.platforms")
local scene = require("tileweld.scene")
local terrains = require("tileweld.terrain.saves.terrains")

---@class tileweld.Terrain
local Terrain = require("tileweld.terrain.class")

---@class tileweld.RestoreOptions
---@field maps? tileweld.Map[]|fun(path: string): tileweld.Map? For the rooms that were made from maps.
---@field changed? boolean Lays the edits over a level that has been changed since the save.
---@field check? boolean Only says whether it would work.
---@field resume? boolean Calls the "change" handlers now, and leaves what is loose to break off at the next update.
---@field max_cells? number Refuses a save that describes more; 2^26 by default.

local check_keys = check.options("restore options", { "maps", "changed", "check", "resume", "max_cells" })

---All that has happened to the terrain since it was made. Of a destroyed tile body, that is the pieces left.
---@return string saved Bytes, not text.
function Terrain:save()
  local alive = Terrain.pieces(self)
  if not self._mount.moves then
    Terrain._check(self)
  end
  Rebuild.check_whole(self, "save")
  local save = { terrain = terrains.capture(self), platforms = {}, pieces = {} }
  for i, platform in ipairs(self._family.platforms) do
    save.platforms[i] = { key = platforms.key(platform._family.marked), terrain = terrains.capture(platform) }
  end
  for i, piece in ipairs(alive) do
    save.pieces[i] = pieces.capture(self, piece)
  end
  return format.encode(save)
end

---@param given any
---@return tileweld.RestoreOptions
local function check_options(given)
  local options = check_keys(given)
  local maps = options.maps
  if type(maps) == "table" and not getmetatable(maps) then
    for _, map in ipairs(maps) do
      Sources.check_map(map)
    end
  elseif maps ~= nil and type(maps) ~= "function" then
    check.refuse("maps", "a list of maps, or a function that loads one", maps)
  end
  options.changed, options.check = check.flag(options.changed, "changed"), check.flag(options.check, "check")
  options.resume = check.flag(options.resume, "resume")
  options.max_cells = options.max_cells == nil and Budget.DEFAULT or check.number(options.max_cells, "max_cells", 0)
  return options
end

---@param restore tileweld.saves.Restore
---@param keeps_loose? boolean
local function build(restore, keeps_loose)
  local terrain, destroyed = restore.terrain, terrains.restore(restore)
  pieces.restore(restore)
  restore.rebuild:add(function()
    terrain._family.platforms = restore.platforms
    for _, member in ipairs(destroyed) do
      member:destroy()
    end
    for _, member in ipairs(Family.members(terrain)) do
      if member._alive and member._family.loose[1] and not keeps_loose then -- cut loose, but not yet broken off
        breaking.settle(member)
      end
    end
  end)
end

---@param terrain tileweld.Terrain
local function announce_changes(terrain)
  for _, member in ipairs(Family.members(terrain)) do
    if member._alive and member._journal:is_heard() then
      local ok, message = member._journal:announce({})
      if not ok then
        error(message, 0)
      end
    end
  end
end

---Makes the terrain what it was when it, or another of the same source and options, was saved.
---Also takes what `love.filesystem.read` gives: the string and its size, or nil and a message.
---@param saved? string
---@param options? tileweld.RestoreOptions|integer|string
---@return { rooms: tileweld.Room[], pieces: tileweld.Terrain[] }|true|nil restored Each list is oldest first.
---@return string? message Why nothing has changed.
function Terrain:restore(saved, options)
  Terrain._check(self)
  if saved == nil and type(options) == "string" then
    return nil, options
  end
  saved = check.type(saved, "saved", "string") --[[@as string]]
  options = check_options(options ~= #saved and options or nil)
  Rebuild.check_whole(self, "restore")
  local save, message = format.decode(saved)
  if not save then
    return nil, message
  end
  local has_bodies = self._mount.moves or save.platforms[1] or save.pieces[1] or self._family:pieces()[1]
  if has_bodies or save.terrain.loose[1] then
    Rebuild.check_bodies_can_change(self, "restore")
  end
  message = Rebuild.run(self, function(rebuild)
    local restore = { terrain = self, save = save, rebuild = rebuild, changed = options.changed, platforms = {} }
    restore.budget = Budget.new(options.max_cells)
    restore.sources = Sources.new(self, options, restore.budget)
    build(restore, options.resume)
  end, options.check)
  if message or options.check then
    return not message or nil, message
  end
  if options.resume then
    announce_changes(self)
  end
  return { rooms = self._alive and self:rooms() or {}, pieces = scene.copy(self._family:pieces()) }
end
