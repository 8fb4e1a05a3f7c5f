-- The layers that a map marks as moving, each of which is a tile body beside the terrain.
local Cells = require("tileweld.terrain.cells")
local check = require("tileweld.base.check")
local life = require("tileweld.terrain.life")
local scene = require("tileweld.scene")

---@class tileweld.Terrain
local Terrain = require("tileweld.terrain.class")

local platforms = {}

---@param marked? tileweld.ScenePlatform
---@return string key Tells it from the map's other platforms, in each version of the file. Empty for none.
function platforms.key(marked)
  return marked and marked.layer .. "\0" .. (marked.level or "") or ""
end

---The scene's moving layers, or a warning for each if the engine cannot move them.
---@param terrain tileweld.Terrain
---@param described tileweld.Scene
---@return tileweld.ScenePlatform[]
function platforms.marked(terrain, described)
  if terrain._mount.link.attach then
    return described.platforms
  end
  for _, marked in ipairs(described.platforms) do
    local problem = "layer %s is marked as moving, which this engine cannot do, so it is left out"
    terrain._cells:warn(problem:format(check.show(marked.layer)))
  end
  return {}
end

---The cells of a platform of the terrain's source.
---@param terrain tileweld.Terrain
---@param marked tileweld.ScenePlatform
---@param is_template? boolean
---@return tileweld.Cells
function platforms.new_cells(terrain, marked, is_template)
  local settings, link = scene.copy(terrain._settings), terrain._mount.link
  settings.type, settings.stream, settings.collapse, settings.markers = marked.type, nil, nil, {}
  local cells = Cells.new(terrain._cells.placements[1].source, marked.scene, settings, link, is_template)
  if not (is_template or cells:set_moving(link)) then
    Cells.refuse_size("layer " .. check.show(marked.layer))
  end
  return cells
end

---@param terrain tileweld.Terrain
---@param marked tileweld.ScenePlatform
---@param cells tileweld.Cells
---@return tileweld.Terrain platform Where the map has it, and not yet on the terrain's list.
function platforms.new(terrain, marked, cells)
  return (
    life.create(cells.settings, terrain._family:new_child("platform", marked), function(platform)
      platform.layer, platform.level = marked.layer, marked.level
      life.load(platform, cells)
      platform._mount:place(terrain._mount:frame())
    end)
  )
end

---@param terrain tileweld.Terrain A new one.
---@param described tileweld.Scene
function platforms.add(terrain, described)
  terrain._family.platforms = {}
  for i, marked in ipairs(platforms.marked(terrain, described)) do
    terrain._family.platforms[i] = platforms.new(terrain, marked, platforms.new_cells(terrain, marked))
  end
end

---The tile bodies that were made of a map's moving layers, and still exist.
---@param layer? string Gives the platform of this layer in place of the list, or nil once it is destroyed.
---@param level? string Needed if several levels of a world have that layer.
---@return tileweld.Terrain[]|tileweld.Terrain|nil
function Terrain:platforms(layer, level)
  Terrain._check(self)
  local live, names, matches = {}, {}, 0
  for i, platform in ipairs(self._family.platforms) do
    local marked = assert(platform._family.marked)
    names[i] = check.show(marked.layer) .. (marked.level and " in " .. check.show(marked.level) or "")
    if (layer == nil or marked.layer == layer) and (level == nil or marked.level == level) then
      matches, live[#live + 1] = matches + 1, not platform:is_destroyed() and platform or nil
    end
  end
  if layer ~= nil and matches > 1 then
    check.fail("platforms: several levels have the layer %s, so name the level too", check.show(layer))
  elseif layer ~= nil and matches == 0 then
    check.refuse("layer", names[1] and "one of " .. table.concat(names, ", ") or "a layer marked as moving", layer)
  end
  return layer == nil and live or live[1]
end

return platforms
