-- Putting a changed level under a running game.
local Rebuild = require("tileweld.terrain.rebuild")
local breaking = require("tileweld.terrain.breaking")
local check = require("tileweld.base.check")
local core = require("tileweld.core")
local decoration = require("tileweld.terrain.decoration")
local history = require("tileweld.terrain.cells.history")
local platforms = require("tileweld.terrain.platforms")
local scene = require("tileweld.scene")

---@class tileweld.Terrain
local Terrain = require("tileweld.terrain.class")

---Reports the cells that differ, layer by layer, as changes. Each layer then takes the id that it had: a touch is known
---by that, so it carries on and gives no events.
---@param cells tileweld.Cells
---@param old { layers: tileweld.CellLayer[], named: table<string, tileweld.CellLayer> }
local function compare_layers(cells, old)
  for _, layer in ipairs(cells.layers) do
    cells.native:journal_layers(old.named[layer.name] and old.named[layer.name].id or 0, layer.id)
  end
  for _, layer in ipairs(old.layers) do
    local new = cells.named[layer.name]
    if new then
      cells.native:renumber_layer(new.id, layer.id)
      new.id = layer.id
    else
      cells.native:journal_layers(layer.id, cells:new_layer_id(layer.name))
    end
  end
end

---@param rebuild tileweld.Rebuild
---@param terrain tileweld.Terrain
---@param source tileweld.Grid|tileweld.Map
---@param described tileweld.Scene
local function replace_source(rebuild, terrain, source, described)
  local cells, loose = terrain._cells, breaking.loose(terrain)
  local old = { layers = cells.layers, named = cells.named, placements = cells.placements }
  rebuild:add(function()
    compare_layers(cells, old)
    breaking.set_loose(terrain, loose)
    decoration.drop_outdated(cells)
    local former = old.placements[1].source
    if former ~= source and not core.is_grid(former) then
      for _, object in ipairs(former.objects) do
        cells.known[object] = "former"
      end
    end
  end)
  rebuild:keep_only(cells, {})
  cells.tile_size, cells.warnings, cells.warned = cells.settings.tile_size or described.tile_size, {}, {}
  for _, placement in ipairs(old.placements) do
    if placement.layer and not cells.named[placement.layer] then
      check.fail("layer %s holds a room, and is no longer solid", check.show(placement.layer))
    end
    local new = placement.room and cells:add_room(placement) or cells:add_source(source, described)
    local past = history.of(cells, placement)
    if past.edits[1] or past.gone[1] then
      history.prepare(cells, new, past)("none")
    end
  end
end

---A platform that is still in the map keeps its body and its edits, and one that was destroyed stays so.
---@param rebuild tileweld.Rebuild
---@param terrain tileweld.Terrain
---@param source tileweld.Map
---@param described tileweld.Scene
local function replace_platforms(rebuild, terrain, source, described)
  local family, by_key, list, is_kept = terrain._family, {}, {}, {}
  for _, platform in ipairs(family.platforms) do
    by_key[platforms.key(platform._family.marked)] = platform
  end
  for i, marked in ipairs(platforms.marked(terrain, described)) do
    local platform = by_key[platforms.key(marked)]
    if platform and platform._settings.type == marked.type and not is_kept[platform] then
      is_kept[platform] = true
      if not platform:is_destroyed() then
        replace_source(rebuild, platform, source, marked.scene)
      end
      rebuild:add(function()
        list[i], platform._family.marked = platform, marked
      end)
    else
      Rebuild.check_bodies_can_change(terrain, "reload")
      local cells = platforms.new_cells(terrain, marked)
      rebuild:add(function()
        list[i] = platforms.new(terrain, marked, cells)
      end)
    end
  end
  rebuild:add(function()
    for _, platform in ipairs(family.platforms) do
      if not is_kept[platform] then
        platform:destroy()
      end
    end
    family.platforms = list
  end)
end

---Replaces the terrain's source with a new version of it. Edits, rooms, removed objects and bodies stay.
---@param source tileweld.Grid|tileweld.Map|nil
---@param problem? string With a nil source, as `tileweld.load` gives them.
---@return true? reloaded
---@return string? message Why the old level is still running.
function Terrain:reload(source, problem)
  Terrain._check(self)
  if source == nil and type(problem) == "string" then
    return nil, problem
  elseif not core.is_grid(source) and not scene.classes[getmetatable(source) or false] then
    check.refuse("source", "a Grid, or a map from tileweld.load", source)
  elseif self._family.kind == "platform" then
    check.fail("reload: a platform goes with the terrain of its map, so call it on that")
  end
  Rebuild.check_whole(self, "reload")
  ---@type any
  local new = core.is_grid(source) and core.grid_snapshot(source --[[@as tileweld.Grid]]) or source
  local message = Rebuild.run(self, function(rebuild)
    local described = scene.of(new, self._settings)
    replace_source(rebuild, self, new, described)
    replace_platforms(rebuild, self, new, described)
  end)
  return not message or nil, message
end
