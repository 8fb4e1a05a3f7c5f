-- A map's layers: how much each holds, and which of it collides.
local core = require("tileweld.core")
local each = require("tileweld.base.each")

---Some of the tiles of one grid.
---@class tileweld.cli.Block
---@field part tileweld.map.Part
---@field grid tileweld.Grid
---@field only integer[]

---@class tileweld.cli.Layer
---@field path string
---@field type string
---@field count integer Of its tiles or objects.
---@field solid? tileweld.SolidLayer
---@field blocks tileweld.cli.Block[] The tiles that collide.
---@field scenery tileweld.cli.Block[] The others.
---@field objects tileweld.SceneObject[] Those that collide.

---@class tileweld.cli.Layers
---@field [integer|tileweld.map.Part] tileweld.cli.Layer
---@field tiles integer How many collide.
---@field objects integer

---@param layer tileweld.cli.Layer
---@param part table
---@param grid tileweld.Grid
---@param sheet? tileweld.SceneSheet
---@return integer colliding
local function add_grid(layer, part, grid, sheet)
  local solid, scenery, colliding = {}, {}, 0
  for tile, count in each(core.grid_census(grid)) do
    local collides = sheet and (sheet.tiles[tile] or sheet.default).solid ~= false
    table.insert(collides and solid or scenery, tile)
    layer.count, colliding = layer.count + count, colliding + (collides and count or 0)
  end
  layer.blocks[#layer.blocks + 1] = solid[1] and { part = part, grid = grid, only = solid }
  layer.scenery[#layer.scenery + 1] = scenery[1] and { part = part, grid = grid, only = scenery }
  return colliding
end

---@param scene tileweld.Scene
---@param solid tileweld.SolidLayer[]
---@return tileweld.cli.Layers
return function(scene, solid)
  local sources = {} -- the scene's sheet for each layer, and its entry for each object
  for _, sheet in ipairs(scene.sheets) do
    sources[sheet.part] = sheet
  end
  for _, entry in ipairs(scene.objects) do
    sources[entry.object] = entry
  end
  local layers, by_name, verdicts = { tiles = 0, objects = 0 }, {}, {}
  for _, verdict in ipairs(solid) do
    verdicts[(verdict.solid == "objects" and "objects " or "tiles ") .. verdict.layer] = verdict
  end
  for _, part in ipairs(scene.parts) do
    local name = part.type .. " " .. part.path
    local layer = by_name[name]
    if not layer then
      layer = { path = part.path, type = part.type, count = 0, solid = verdicts[name] }
      layer.blocks, layer.scenery, layer.objects = {}, {}, {}
      layers[#layers + 1], by_name[name] = layer, layer
    end
    layers[part] = layer
    for _, grid in ipairs((sources[part] or part).grids or {}) do
      layers.tiles = layers.tiles + add_grid(layer, part, grid, sources[part])
    end
    for _, thing in ipairs(part.things or {}) do
      local entry = sources[thing.object]
      layer.count, layers.objects = layer.count + 1, layers.objects + (entry and 1 or 0)
      layer.objects[#layer.objects + 1] = entry
    end
  end
  return layers
end
