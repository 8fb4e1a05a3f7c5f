-- A terrain's life: joining a grid or a map to an engine, keeping the two in step, and parting them.
local Handlers = require("tileweld.base.handlers")
local Model = require("tileweld.terrain.model")
local Sleepers = require("tileweld.terrain.sleepers")
local breaking = require("tileweld.terrain.breaking")
local check = require("tileweld.base.check")
local core = require("tileweld.core")
local moving = require("tileweld.terrain.moving")
local options = require("tileweld.scene.options")
local placements = require("tileweld.terrain.placements")
local platforms = require("tileweld.terrain.platforms")
local scene = require("tileweld.scene")

---@class tileweld.Terrain
local Terrain = require("tileweld.terrain.class")
require("tileweld.terrain.edits")
require("tileweld.terrain.queries")
require("tileweld.terrain.rays")
require("tileweld.terrain.reload")
require("tileweld.terrain.rooms")
require("tileweld.terrain.saves")

---@param self tileweld.Terrain
---@param settings tileweld.Settings
---@param fill fun(terrain: tileweld.Terrain): boolean
---@return boolean
local function build(self, settings, fill)
  if self._watches and not self._link.attach then
    check.fail("%s is not available on this engine", settings.type == "static" and "collapse" or "a moving terrain")
  elseif not fill(self) then
    return false
  end
  self._alive = true
  self._native:reset_journal(self._watches)
  self:_flush()
  return true
end

---Makes a terrain in which `fill` puts a model, or leaves nothing of it behind.
---@param link_to fun(terrain: tileweld.Terrain): table
---@param settings tileweld.Settings
---@param fill fun(terrain: tileweld.Terrain): boolean Gives false to give up.
---@return tileweld.Terrain?
function Terrain._create(link_to, settings, fill)
  local self = setmetatable({
    _settings = settings,
    _type = settings.type,
    _y_up = settings.y_up,
    _alive = false,
    _abandoned = false,
    _link_to = link_to,
    _handlers = Handlers.new(),
    _split_handlers = Handlers.new(),
    _sleepers = Sleepers.new(),
    _watches = settings.type ~= "static" or settings.collapse ~= nil,
    _unheard = 0,
    _forgotten = 0,
    _resting = false,
    _ancestors = {},
    _pieces = {},
    _platforms = {},
  }, Terrain)
  self._link = link_to(self)
  self._link.steps = self._link.steps or self._link.hit_body ~= nil
  local ok, result = pcall(build, self, settings, fill)
  if not (ok and result) then
    self._alive, self._abandoned = false, true -- even if there is no memory for the call
    pcall(self._release, self)
  end
  if not ok then
    error(result, 0)
  end
  return result and self or nil
end

---@param link_to fun(terrain: tileweld.Terrain): table
---@param settings tileweld.Settings
---@param source tileweld.Grid|tileweld.Map
---@param described tileweld.Scene
---@param name string For the message that it is too large to move.
---@return tileweld.Terrain
function Terrain._from_scene(link_to, settings, source, described, name)
  local x, y = settings.origin[1], settings.origin[2]
  settings.origin = settings.type == "static" and settings.origin or { 0, 0 }
  local terrain = Terrain._create(link_to, settings, function(self)
    local model = Model.new(described, settings, self._link)
    self._model, self._native, self._materials = model, model.native, model.materials.list
    self._characters = described.characters
    model.native:stream(settings.stream)
    placements.begin(self, source, described)
    if settings.collapse then
      breaking.anchors(self)
    end
    platforms.add(self, source --[[@as tileweld.Map]], described)
    return self._type == "static" or moving.begin(self, x, y, 0)
  end)
  return terrain or moving.refuse_size(name) --[[@as tileweld.Terrain]]
end

---@param link_to fun(terrain: tileweld.Terrain): table Makes the terrain's tileweld.Link.
---@param source tileweld.Grid|tileweld.Map
---@param given? tileweld.TerrainOptions
---@return tileweld.Terrain
local function new(link_to, source, given)
  local settings = options.check(given)
  if core.is_grid(source) and (settings.layers ~= nil or settings.solid ~= nil) then
    check.fail("layers and solid are options for maps; choose a grid's tiles with only")
  end
  source = placements.snapshot(source)
  return (Terrain._from_scene(link_to, settings, source, scene.of(source, settings), "the source"))
end

---Applies pending edits, and runs none of the game's handlers.
function Terrain:_flush()
  if not (self._alive and self._native:pending()) then
    return
  elseif self._type ~= "static" then
    return moving.apply(self)
  end
  self._sleepers:apply(self._link, self._native)
end

---@class tileweld.Change
---@field layer string
---@field col integer
---@field row integer
---@field tile integer
---@field flip string
---@field previous integer The tile that was there.

---@param self tileweld.Terrain
---@return tileweld.Change[]
local function take_changes(self)
  local changes = {}
  while true do
    local layer, col, row, previous, tile, flip = self._native:journal(self._unheard + #changes + 1)
    if not layer then
      return changes
    end
    local name = self._model.layer_names[layer]
    changes[#changes + 1] = { layer = name, col = col, row = row, tile = tile, flip = flip, previous = previous }
  end
end

---Tells the handlers of the edits in the journal, and of the pieces that those have cut loose.
---@param self tileweld.Terrain
---@param pieces? tileweld.Terrain[]
---@return boolean ok
---@return any first_error
local function announce(self, pieces)
  local changes, ok, message = self._handlers.count > 0 and take_changes(self), true, nil
  self._native:reset_journal(self._watches or self._handlers.count > 0)
  self._unheard, self._forgotten = 0, 0
  if changes and changes[1] then
    ok, message = self._handlers:call(changes)
  end
  for i = 1, pieces and #pieces or 0 do
    if pieces and pieces[i]._alive then
      local called, problem = self._split_handlers:call(pieces[i])
      ok, message = ok and called, ok and problem or message
    end
  end
  return ok, message
end

---@param self tileweld.Terrain
---@return boolean
local function is_used_up(self)
  return self._type ~= "static" and self._native:cell_count() == 0 and next(self._model.objects) == nil
end

---@param self tileweld.Terrain
---@return boolean ok
---@return any first_error Of a handler.
local function update_alone(self)
  local link = self._link
  self._sleepers:update(link)
  local edited = (self._watches or self._handlers.count > 0) and self._native:journal(1) ~= nil
  edited = edited and not (self._watches and link.is_busy and link:is_busy())
  local pieces = edited and self._watches and breaking.settle(self) or nil
  self:_flush()
  if self._alive and link.update then
    link:update()
  end
  if self._retired[1] then
    placements.age(self)
  end
  if not (edited and self._alive) then
    self._resting = self._type ~= "static" and link.steps == true and not self._retired[1]
    link.resting = self._resting
    return true
  end
  local ok, message = announce(self, pieces)
  self:_flush()
  if self._alive and is_used_up(self) and not self._native:journal(1) then
    self:destroy()
  end
  return ok, message
end

---@param terrains tileweld.Terrain[]
---@param ok boolean
---@param message any
---@return boolean ok
---@return any first_error
local function update_each(terrains, ok, message)
  for _, terrain in ipairs(terrains) do
    if terrain:is_destroyed() then
      terrain:destroy() -- the game may have destroyed its Body
    else
      local updated, problem = update_alone(terrain)
      ok, message = ok and updated, ok and problem or message
    end
  end
  return ok, message
end

---Applies pending edits to the engine, breaks off what they have cut loose, and calls the handlers. Our worlds do this
---before each step. On a love.physics World or a host's engine, call it before each of theirs: it also updates the
---terrain's platforms and pieces.
function Terrain:update()
  Terrain._check(self)
  local ok, message = update_alone(self)
  if not self._link.steps then
    ok, message = update_each(self._pieces, update_each(self._platforms, ok, message))
  end
  if not ok then
    error(message, 0)
  end
end

---Calls a handler on each update after edits: of "change" with the changes in the order that they were made, and of
---"split" with each piece that they have cut loose.
---@param event "change"|"split"
---@param handler fun(changes: tileweld.Change[])|fun(piece: tileweld.Terrain)
---@return fun() remove
function Terrain:on(event, handler)
  Terrain._check(self)
  if check.choice(check.type(event, "event", "string"), "event", { "change", "split" }) == "split" then
    return (self._split_handlers:add(handler))
  end
  local remove = self._handlers:add(handler)
  if self._handlers.count == 1 and self._watches then
    self._unheard = self._native:journal_length()
  elseif self._handlers.count == 1 then
    self._native:reset_journal(true)
  end
  return function()
    remove()
    if self._alive and self._handlers.count == 0 and not self._watches then
      self._native:reset_journal(false)
    end
  end
end

---Keeps in the engine only the chunks that meet one of the boxes. Cells, edits and queries are unaffected.
---@param boxes? number[][] A list of { x1, y1, x2, y2 }, or nil for the whole terrain.
function Terrain:stream(boxes)
  Terrain._check(self)
  if boxes ~= nil and self._type ~= "static" then
    check.fail("stream: a %s terrain is one body, and cannot be streamed", self._type)
  elseif boxes ~= nil then
    options.check_boxes(boxes)
  end
  self._native:stream(boxes)
  self._sleepers.moved = self._sleepers.moved or self._native:pending()
end

---@class tileweld.TerrainReport
---@field chunks integer Static bodies in the engine.
---@field pieces integer Its chains and polygons.
---@field segments integer
---@field polygons integer
---@field rebuilds integer How often a chunk has been built, rebuilt or removed.
---@field warnings string[] Doubtful shapes, each with its tile.

---What is in the engine, once pending edits are applied.
---@return tileweld.TerrainReport
function Terrain:report()
  Terrain._check(self)
  self:_flush()
  local warnings = scene.copy(Terrain._check(self).warnings)
  local report = self._native:stats()
  report.warnings = warnings
  return report
end

function Terrain:_release()
  self._alive, self._abandoned = false, true
  local ok, message = pcall(self._link.destroy, self._link)
  if self._native then
    self._native:free()
  end
  self._handlers:clear() -- last, since it allocates, and memory may be what has run out
  self._split_handlers:clear()
  breaking.disown(self)
  for _, platform in ipairs(self._platforms) do
    platform:destroy()
  end
  if not ok then
    error(message, 0)
  end
end

---Raises unless the value is a terrain, destroyed or not.
---@param value any
local function check_terrain(value)
  if getmetatable(value) ~= Terrain then
    Terrain._check(value)
  end
end

---@return boolean
function Terrain:is_destroyed()
  check_terrain(self)
  return not self._alive or (self._link.is_gone ~= nil and self._link:is_gone())
end

---Takes the terrain out of its world. Destroying it again does nothing.
function Terrain:destroy()
  check_terrain(self)
  -- Not `is_destroyed`: a terrain whose world has gone without telling it still has memory to free.
  local link = self._link
  if self._alive and not (link.postpone and link:postpone() or link.lock and link.lock:postpones(self)) then
    self:_release()
  end
end

---`flush(terrain)` sends pending edits to the engine, and runs none of the game's handlers.
return { new = new, flush = Terrain._flush }
