-- Changes a terrain, its platforms and its pieces all together or not at all. New cells are built beside the old, out
-- of the engine's sight, and take their place only when nothing can be refused any more.
local check = require("tileweld.base.check")
local scene = require("tileweld.scene")

---@class tileweld.Rebuild
---@field private commits function[]
---@field private undos function[]
local Rebuild = {}
Rebuild.__index = Rebuild

---@param commit? function Runs, in the order of adding, once all is built.
---@param undo? function Runs instead, in reverse order, if anything is refused.
function Rebuild:add(commit, undo)
  self.commits[#self.commits + 1] = commit
  self.undos[#self.undos + 1] = undo
end

---Removes the old placements that are not kept, each unbroken run of them in one go, and moves the rooms' handles.
---@param cells tileweld.Cells
---@param old tileweld.Placement[]
---@param is_kept table<tileweld.Placement, true>
local function remove_others(cells, old, is_kept)
  local run
  for i = #old, 1, -1 do
    local placement = old[i]
    if not is_kept[placement] then
      run = run or scene.copy(placement.ids)
      run.sheet, run.object = placement.ids.sheet, placement.ids.object
    end
    if run and (i == 1 or is_kept[old[i - 1]]) then
      cells:retire(run)
      run = nil
    end
    if placement.room then
      cells.rooms[placement.room] = false
    end
  end
  for _, placement in ipairs(cells.placements) do
    if placement.room then
      cells.rooms[placement.room] = not placement.removed and placement
    end
  end
end

---Leaves the cells with just these placements, for the caller to add to. The others can be read until the commit.
---@param cells tileweld.Cells
---@param kept tileweld.Placement[]
function Rebuild:keep_only(cells, kept)
  local before, start, is_kept = scene.copy(cells), cells:range(), {}
  self:add(function()
    remove_others(cells, before.placements, is_kept)
  end, function()
    cells:retire(cells:range(start))
    cells.layers, cells.named, cells.placements = before.layers, before.named, before.placements
    cells.tile_size, cells.warnings, cells.warned = before.tile_size, before.warnings, before.warned
  end)
  cells.layers, cells.named, cells.placements = {}, {}, scene.copy(kept)
  cells.warnings, cells.warned = scene.copy(cells.warnings), scene.copy(cells.warned)
  for _, placement in ipairs(kept) do
    is_kept[placement] = true
    for _, base in ipairs(placement.bases) do
      local layer = before.named[base.sheet.layer]
      cells.layers[#cells.layers + 1], cells.named[layer.name] = layer, layer
    end
  end
end

---@param terrain tileweld.Terrain
---@param build fun(rebuild: tileweld.Rebuild) Refuses by raising.
---@param is_trial? boolean Whether to take it back even if nothing is refused.
---@return string? message What was refused.
function Rebuild.run(terrain, build, is_trial)
  local self, lock = setmetatable({ commits = {}, undos = {} }, Rebuild), assert(terrain._mount.link.lock)
  local ok, message = pcall(function()
    terrain:_begin_edit()
    for _, platform in ipairs(terrain._family.platforms) do
      if not platform:is_destroyed() then
        platform:_begin_edit()
      end
    end
    lock:hold(build, self)
  end)
  if ok and not is_trial then
    for _, commit in ipairs(self.commits) do
      commit()
    end
  else
    for i = #self.undos, 1, -1 do
      self.undos[i]()
    end
  end
  lock:destroy_postponed()
  return not ok and tostring(message) or nil
end

---@param terrain tileweld.Terrain
---@param name string The call's.
function Rebuild.check_whole(terrain, name)
  if terrain._family.kind == "piece" then
    check.fail("%s: a piece goes with the terrain that it broke from, so call it on that", name)
  end
end

---Raises inside a callback of a game's own World, where LÖVE can neither make nor move a Body.
---@param terrain tileweld.Terrain
---@param name string The call's.
function Rebuild.check_bodies_can_change(terrain, name)
  if terrain._mount.link:is_busy() then
    check.fail("%s: tile bodies cannot change inside a callback of their World; call it after World:update", name)
  end
end

return Rebuild
