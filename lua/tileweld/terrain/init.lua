-- Making a terrain, updating it and destroying it. class.lua says what it consists of.
local Cells = require("tileweld.terrain.cells")
local Family = require("tileweld.terrain.family")
local breaking = require("tileweld.terrain.breaking")
local check = require("tileweld.base.check")
local core = require("tileweld.core")
local life = require("tileweld.terrain.life")
local options = require("tileweld.scene.options")
local platforms = require("tileweld.terrain.platforms")
local scene = require("tileweld.scene")

---@class tileweld.Terrain
local Terrain = require("tileweld.terrain.class")
require("tileweld.terrain.dig")
require("tileweld.terrain.edits")
require("tileweld.terrain.queries")
require("tileweld.terrain.reload")
require("tileweld.terrain.rooms")
require("tileweld.terrain.saves")
Terrain.navigator = require("tileweld.terrain.navigator")
Terrain.visible = require("tileweld.terrain.visible")

local NONE = {}

---@param link_to fun(terrain: tileweld.Terrain): tileweld.Link
---@param source tileweld.Grid|tileweld.Map
---@param given? tileweld.TerrainOptions
---@return tileweld.Terrain
local function new(link_to, source, given)
  local settings = options.check(given)
  if core.is_grid(source) then
    if settings.layers ~= nil or settings.solid ~= nil then
      check.fail("layers and solid are options for maps; choose a grid's tiles with only")
    end
    source = core.grid_snapshot(source --[[@as tileweld.Grid]])
  end
  local described, moves = scene.of(source, settings), settings.type ~= "static"
  return (
    life.create(settings, Family.new(link_to), function(self, link)
      if (moves or settings.collapse) and not link.attach then
        check.fail("%s is not available on this engine", moves and "a moving terrain" or "collapse")
      end
      local cells = Cells.new(source, described, settings, link)
      if moves and not cells:set_moving(link) then
        Cells.refuse_size("the source")
      end
      life.load(self, cells)
      if moves then
        self._mount:place(settings.origin[1], settings.origin[2], 0)
      end
      platforms.add(self, described)
    end)
  )
end

---@param self tileweld.Terrain
---@return boolean ok
---@return any first_error Of a handler.
local function update_alone(self)
  local cells, journal, family, mount = self._cells, self._journal, self._family, self._mount
  local link, streaming = mount.link, mount.streaming
  local is_free = not (journal.is_searched and link:is_busy())
  local is_edited = journal.is_kept
    and is_free
    and (journal:has_entries() or family.loose[1] ~= nil and family:room() > 0)
  local pieces = is_edited and journal.is_searched and breaking.settle(self) or NONE
  if streaming and self._alive then
    streaming:calm()
    streaming:follow(self)
  end
  if self._alive and cells.native:pending() then
    mount:apply(self)
  end
  if link.update and self._alive then
    link:update()
  end
  if cells.retired[1] then
    cells:age()
  end
  local ok, message = true, nil
  if is_edited and self._alive then
    ok, message = journal:announce(pieces)
    life.flush(self)
  end
  if mount.moves and is_free and self._alive and not journal:has_entries() then
    link.resting = not (cells.retired[1] or family.loose[1])
    if breaking.is_used_up(self, is_edited) then
      self:destroy()
    end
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
      if ok and not updated then
        ok, message = false, problem
      end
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
  if not self._mount.link.hit_body then
    ok, message = update_each(self._family.platforms, ok, message)
    ok, message = update_each(self._family:pieces(), ok, message)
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
  check.choice(check.type(event, "event", "string"), "event", { "change", "split" })
  return (self._journal:on(event, handler))
end

---Keeps in the engine only the chunks that meet one of the boxes. Cells, edits and queries are unaffected.
---@param boxes? number[][] A list of { x1, y1, x2, y2 }, or nil for the whole terrain.
function Terrain:stream(boxes)
  Terrain._check(self)
  if not self._mount.moves then
    self._mount:stream(boxes ~= nil and options.check_boxes(boxes) or nil)
  elseif boxes ~= nil then
    check.fail("stream: a %s terrain is one body, and cannot be streamed", self._settings.type)
  end
end

---@return number[][]? boxes A copy of those that it streams, or nil if all of it is in the engine.
function Terrain:streamed()
  Terrain._check(self)
  local boxes = self._mount.streaming and self._mount.streaming.boxes
  if not boxes then
    return nil
  end
  local copy = {}
  for i, box in ipairs(boxes) do
    copy[i] = scene.copy(box)
  end
  return copy
end

---The body that the terrain is on. Its origin is the top left corner of cell (0, 0).
---@return any body One of our worlds' bodies, or a love.physics Body. A static terrain has one only in our worlds.
function Terrain:body()
  Terrain._check(self)
  self._mount:weigh_early()
  return (self._mount.link:body())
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
  life.flush(self)
  local cells = Terrain._check(self)
  local report = cells.native:stats()
  report.warnings = scene.copy(cells.warnings)
  return report
end

---@return boolean
function Terrain:is_destroyed()
  Terrain._check_class(self)
  return not self._alive or self._mount.link:is_gone()
end

---Takes the terrain out of its world. Destroying it again does nothing.
function Terrain:destroy()
  Terrain._check_class(self)
  -- Not `is_destroyed`: a terrain whose world has gone without telling it still has memory to free.
  if self._alive and not self._mount.link.lock:postpones(self) then
    life.release(self)
  end
end

return { new = new }
