-- Putting a changed level under a running game.
local Rebuild = require("tileweld.terrain.rebuild")
local breaking = require("tileweld.terrain.breaking")
local check = require("tileweld.base.check")
local core = require("tileweld.core")
local each = require("tileweld.base.each")
local placements = require("tileweld.terrain.placements")
local platforms = require("tileweld.terrain.platforms")
local scene = require("tileweld.scene")

---@class tileweld.Terrain
local Terrain = require("tileweld.terrain.class")

local NONE = {}

---@param model tileweld.Model
---@param from integer A sheet.
---@param to integer Its like, which has no edits yet.
local function copy_delta(model, from, to)
  local delta = model.native:edits(from)
  placements.admit(model, to, delta)
  model.native:replace_edits(to, delta, false)
end

---Carries the edits of some sheets over to the layers that now have their names.
---@param model tileweld.Model
---@param first integer
---@param last integer
local function copy_edits(model, first, last)
  for id = first, last do
    local name = model.sheets[id].sheet.layer
    if model.named[name] then
      placements.admit(model, id, model.settings.pick and model.native:edits(id) or "")
      model.native:copy_edits(id, last + 1, model.named[name].id)
    elseif model.native:edits(id) ~= "" then
      model:warn(("layer %s is no longer solid, so the edits in it were dropped"):format(check.show(name)))
    end
  end
end

---@param self tileweld.Terrain
---@param old tileweld.Placement
local function copy_room(self, old)
  local model = self._model
  if old.layer and not model.named[old.layer] then
    check.fail("layer %s holds a room, and is no longer solid", check.show(old.layer))
  end
  local batch, first, last = old.batch, placements.sheets(old)
  local brings = {}
  for id = first, batch.first_sheet - 1 do
    if model.named[model.sheets[id].sheet.layer] then -- the new source has this layer itself
      copy_edits(model, id, id)
    else
      brings[#brings + 1] = id
    end
  end
  local new = placements.add_like(self, old)
  for _, id in ipairs(brings) do
    copy_delta(model, id, model.named[model.sheets[id].sheet.layer].base.id)
  end
  for id = batch.first_sheet, last do
    copy_delta(model, id, new.batch.first_sheet + id - batch.first_sheet)
  end
  for object in each(old.removed and {} or old.gone) do
    placements.set_gone(self, new, object, true)
  end
end

---Reports the cells that differ, layer by layer, as changes.
---@param model tileweld.Model
---@param old table<string, tileweld.ModelLayer>
---@param old_list tileweld.ModelLayer[]
local function journal_layers(model, old, old_list)
  for _, layer in ipairs(model.layers) do
    model.native:journal_layers(old[layer.name] and old[layer.name].id or 0, layer.id)
  end
  for _, layer in ipairs(old_list) do
    if not model.named[layer.name] then
      model.native:journal_layers(layer.id, model:new_layer_id(layer.name))
    end
  end
end

---@param self tileweld.Terrain
---@param named table<string, tileweld.ModelLayer> The old layers.
---@param source tileweld.Grid|tileweld.Map The old source.
local function finish(self, named, source)
  -- A touch is known by its layer's id, so with the old id it carries on, and gives no events.
  for _, layer in ipairs(self._model.layers) do
    if named[layer.name] then
      self._native:renumber_layer(layer.id, named[layer.name].id)
      layer.id = named[layer.name].id
    end
  end
  for _, object in ipairs(type(source) == "table" and source.objects or NONE) do
    self._objects[object] = "former"
  end
  self:_forget_cuts()
end

---@param rebuild tileweld.Rebuild
---@param self tileweld.Terrain
---@param source tileweld.Grid|tileweld.Map
---@param described tileweld.Scene
---@return function report Tells the journal, which cannot be undone, so comes last.
local function replace_source(rebuild, self, source, described)
  local model, old, characters = self._model, self._placements, self._characters
  local layers, named, tile_size, warnings, warned =
    model.layers, model.named, model.tile_size, model.warnings, model.warned
  rebuild:keep_only(self, NONE)
  rebuild:add({
    commit = function()
      finish(self, named, old[1].source)
    end,
    undo = function()
      model.tile_size, model.warnings, model.warned = tile_size, warnings, warned
      self._characters, self._anchors = characters, nil
    end,
  })
  model.tile_size, model.warnings, model.warned = model.settings.tile_size or described.tile_size, {}, {}
  self._characters = described.characters
  local new = placements.add_source(self, source, described)
  for object in each(old[1].gone) do
    placements.set_gone(self, new, placements.successor(new, object) or object, true)
  end
  copy_edits(model, placements.sheets(old[1]))
  for i = 2, #old do
    copy_room(self, old[i])
  end
  if model.settings.collapse then
    breaking.anchors(self)
  end
  return function()
    journal_layers(model, named, layers)
  end
end

---A platform that is still in the map keeps its body and its edits, and one that was destroyed stays so.
---@param rebuild tileweld.Rebuild
---@param self tileweld.Terrain
---@param source tileweld.Map
---@param described tileweld.Scene
---@param reports function[]
local function replace_platforms(rebuild, self, source, described, reports)
  local leaving, list, marks = {}, {}, platforms.marked(self, described)
  for _, platform in ipairs(self._platforms) do
    leaving[platforms.key(platform._marked)] = platform
  end
  for i, marked in ipairs(marks) do
    local platform = leaving[platforms.key(marked)]
    if platform and platform._type == marked.type then
      leaving[platforms.key(marked)] = nil
      reports[#reports + 1] = not platform:is_destroyed() and replace_source(rebuild, platform, source, marked.scene)
        or nil
    else
      Rebuild.check_bodies_can_change(self, "reload")
      platform = rebuild:make(function()
        return platforms.new(self, source, marked)
      end)
    end
    list[i] = platform
  end
  rebuild:add({
    commit = function()
      for _, platform in ipairs(self._platforms) do
        if leaving[platforms.key(platform._marked)] == platform then
          platform:destroy()
        end
      end
      for i, platform in ipairs(list) do
        platform._marked = marks[i]
      end
      self._platforms = list
    end,
  })
end

---Replaces the terrain's source with a new version of it. Edits, rooms, removed objects and bodies stay.
---@param source tileweld.Grid|tileweld.Map|nil
---@param problem? string With a nil source, as `tileweld.load` gives them.
---@return true? reloaded
---@return string? message Why the old level is still running.
function Terrain:reload(source, problem)
  local model = Terrain._check(self)
  if source == nil and type(problem) == "string" then
    return nil, problem
  elseif not core.is_grid(source) and not scene.classes[getmetatable(source) or false] then
    check.refuse("source", "a Grid, or a map from tileweld.load", source)
  elseif self._marked then
    check.fail("reload: a platform goes with the terrain of its map, so call it on that")
  end
  Rebuild.settle(self, "reload")
  local message = Rebuild.run(function(rebuild)
    local new = placements.snapshot(source)
    local described = scene.of(new, model.settings)
    local reports = { replace_source(rebuild, self, new, described) }
    replace_platforms(rebuild, self, new, described, reports)
    for _, report in ipairs(reports) do
      report()
    end
  end)
  return not message or nil, message
end
