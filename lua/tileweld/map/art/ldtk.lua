-- What LDtk draws: the tiles and colours of layers, and the images behind levels.
local Node = require("tileweld.map.read.node")
local content = require("tileweld.scene.content")
local disk = require("tileweld.map.read.disk")
local look = require("tileweld.map.art.look")
local points = require("tileweld.scene.points")
local rules = require("tileweld.map.art.rules")

---How a tile layer of LDtk is painted. Its tiles are in the part's `art`.
---@class tileweld.map.Paint
---@field palette? tileweld.map.Palette Of its tileset.
---@field colors? table<integer, number[]> By value, for an IntGrid that has no tileset.
---@field pivot number[] Where in its cell a tile of another size lies.
---@field seed integer
---@field opaque string "1" for each tile that hides what lies under it.
---@field groups tileweld.map.RuleGroup[]
---@field chosen any The optional groups that are turned on.
---@field biome? { value: any }
---@field source? tileweld.map.Part The IntGrid that its rules look at.
---@field eraser? tileweld.map.Part A layer under whose tiles its rules paint nothing.

local ldtk = {}

-- The name by which a level's image is drawn. No layer has it, since LDtk allows no spaces.
local BACKGROUND = "level background"

-- ---- Reading

---A factor of 0 is LDtk's layer that moves with the level.
---@param node tileweld.map.Node A layer's.
---@param def tileweld.map.Node
---@param level tileweld.Level
---@return tileweld.map.Look
local function read_look(node, def, level)
  local result = { color = { 1, 1, 1, look.opacity(node, "__opacity") } }
  local x, y = def:number("parallaxFactorX", 0), def:number("parallaxFactorY", 0)
  if x ~= 0 or y ~= 0 then
    local scales = def:get("parallaxScaling") ~= false
    local centre = scales and 0 or 0.5
    result.parallax = { x = 1 - x, y = 1 - y, scale = scales and math.max(1 - x, 0.01) or 1 }
    result.parallax.origin_x, result.parallax.origin_y = level.x + level.width * centre, level.y + level.height * centre
  end
  return result
end

---What all the levels share of a layer that has this tileset.
---@param def tileweld.map.Node
---@param tileset tileweld.map.Node
---@param part tileweld.map.Part
---@param defs tileweld.map.Definitions
---@return tileweld.map.Paint
local function read_paint(def, tileset, part, defs)
  local pivot = { look.number(def, "tilePivotX", 0), look.number(def, "tilePivotY", 0) }
  local paint = { pivot = pivot, opaque = "", groups = {}, seed = 0 }
  if tileset ~= defs.none then
    local pixels = tileset:get("cachedPixelData")
    local opaque = type(pixels) == "table" and rawget(pixels, "opaqueTiles")
    local source = def:get("autoSourceLayerDefUid") and defs:find("layers", def:get("autoSourceLayerDefUid")) or def
    paint.palette, paint.opaque = defs:tiles(tileset), type(opaque) == "string" and opaque or ""
    paint.groups = rules.read(def, source, { size = part.plane.width, columns = paint.palette.columns, pivot = pivot })
  elseif part.kind == "IntGrid" then
    paint.colors = {}
    for _, value in ipairs(look.list(def, "intGridValues")) do
      paint.colors[look.number(value, "value", value.index)] = look.color(value, "color")
    end
  end
  return paint
end

---@param node tileweld.map.Node A layer's.
---@param part tileweld.map.Part
---@param def tileweld.map.Node
---@param defs tileweld.map.Definitions
local function add_paint(node, part, def, defs)
  local tileset, shared = defs:find("tilesets", node:get("__tilesetDefUid")), node.files.cache[def] or {}
  node.files.cache[def], shared[tileset] = shared, shared[tileset] or read_paint(def, tileset, part, defs)
  local own = { seed = math.floor(look.number(node, "seed", 0)), chosen = node:get("optionalRules") }
  for _, field in ipairs(look.list(assert(node.parent), "fieldInstances")) do
    if field:get("defUid") == (def:get("biomeFieldUid") or false) then
      own.biome = { value = field:get("__value") }
    end
  end
  part.paint = content.merge(shared[tileset], own)
end

---@param place table The level's `__bgPos`.
---@param key string
---@param index integer
---@return number?
local function number_in(place, key, index)
  return type(rawget(place, key)) == "table" and Node.to_number(rawget(place[key], index)) or nil
end

---@param node tileweld.map.Node A level's.
---@param level tileweld.Level
---@param project string
---@return tileweld.map.Part?
local function read_background(node, level, project)
  local path, place = node:get("bgRelPath"), node:get("__bgPos")
  if type(path) ~= "string" or type(place) ~= "table" then
    return nil
  end
  local image = { path = disk.resolve(project, path) }
  image.x, image.y = number_in(place, "cropRect", 1) or 0, number_in(place, "cropRect", 2) or 0
  image.width, image.height = number_in(place, "cropRect", 3) or 0, number_in(place, "cropRect", 4) or 0
  local picture = { image = image, flip = "", angle = 0 }
  picture.x = level.x + (number_in(place, "topLeftPx", 1) or 0)
  picture.y = level.y + (number_in(place, "topLeftPx", 2) or 0)
  picture.width = image.width * (number_in(place, "scale", 1) or 1)
  picture.height = image.height * (number_in(place, "scale", 2) or 1)
  if node:get("bgPos") == "Repeat" then
    picture.repeat_x, picture.repeat_y, picture.clip = true, true, ldtk.clip(level)
  end
  local part = { name = BACKGROUND, path = BACKGROUND, groups = {}, type = "image", kind = "Background", class = "" }
  part.visible, part.properties, part.level, part.look, part.picture = true, {}, level, look.PLAIN, picture
  return part
end

---Adds the looks to the layers of a level, once those are read.
---@param node tileweld.map.Node The level's.
---@param level tileweld.Level
---@param loaded tileweld.map.Content Whose last parts are the level's.
---@param defs tileweld.map.Definitions
function ldtk.level(node, level, loaded, defs)
  local by_uid, painted = {}, {}
  for _, layer in ipairs(look.list(node, "layerInstances")) do
    local part, def = loaded.parts[#loaded.parts + 1 - layer.index], defs:find("layers", layer:get("layerDefUid"))
    part.look, by_uid[def:get("uid") or part] = read_look(layer, def, level), part
    if part.type == "tiles" then
      add_paint(layer, part, def, defs)
      painted[#painted + 1] = { part = part, def = def }
    end
  end
  for _, entry in ipairs(painted) do
    local part, paint, def = entry.part, entry.part.paint, entry.def
    local source = part.kind == "AutoLayer" and by_uid[def:get("autoSourceLayerDefUid")] or part ---@type any
    paint.source = source.kind == "IntGrid" and source or nil
    if paint.source and source ~= part then
      source.followers = source.followers or {}
      table.insert(source.followers, part)
    end
    local eraser = by_uid[def:get("autoTilesKilledByOtherLayerUid")]
    paint.eraser = eraser and eraser.grids and eraser.plane.width == part.plane.width and eraser or nil
  end
  loaded.backgrounds[#loaded.backgrounds + 1] = read_background(node, level, defs.root.file)
end

-- ---- Pictures

---LDtk draws nothing of a layer outside its level.
---@param level tileweld.Level
---@return number[] box
function ldtk.clip(level)
  return { level.x, level.y, level.x + level.width, level.y + level.height }
end

---The picture of a tile whose position in the file is (0, 0).
---@param part tileweld.map.Part
---@param id integer LDtk's, which is one less than ours.
---@param flip string
---@return tileweld.Picture?
function ldtk.tile(part, id, flip)
  local paint, size = assert(part.paint), part.plane.width
  local image = paint.palette and paint.palette.get(id + 1).image
  if not image then
    return nil
  end
  local picture = { image = image, width = image.width, height = image.height, flip = flip, angle = 0 }
  picture.x = points.tidy((size - image.width) * (flip:find("h") and 1 - paint.pivot[1] or paint.pivot[1]))
  picture.y = points.tidy((size - image.height) * (flip:find("v") and 1 - paint.pivot[2] or paint.pivot[2]))
  return picture
end

return ldtk
