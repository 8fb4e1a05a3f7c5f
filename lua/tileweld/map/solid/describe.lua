-- The plain description of a map's solid layers, which is all that a terrain sees of it.
local check = require("tileweld.base.check")
local content = require("tileweld.scene.content")
local core = require("tileweld.core")
local doubts = require("tileweld.map.solid.doubts")
local material = require("tileweld.map.solid.material")
local parts = require("tileweld.scene.parts")
local points = require("tileweld.scene.points")
local repair = require("tileweld.map.solid.repair")
local rule = require("tileweld.map.solid.rule")

---@alias tileweld.map.Warn fun(message: string)

local NO_SHAPES = {}
local MAX_EDGE_PAIRS = 10000000

---@class tileweld.map.SceneBuilder
---@field scene table
---@field solid? string The option.
---@field budget tileweld.map.Budget
---@field has_shapes? boolean Whether a tile in use has drawn shapes.
local Builder = {}
Builder.__index = Builder

---@param drawn tileweld.map.Drawn
---@param piece number[]
---@param own tileweld.map.Material
---@param owner table The tile's or object's entry, whose material and properties a shape may override.
---@return table
local function new_shape(drawn, piece, own, owner)
  local shape, named = { points = piece, open = drawn.open or nil }, material.of_names(drawn.class)
  if named.one_way or (drawn.properties and next(drawn.properties) ~= nil) then
    shape.one_way, shape.sensor = owner.one_way, owner.sensor
    material.apply(material.apply(shape, named), own)
    shape.properties = content.merge(owner.properties, drawn.properties)
  end
  return shape
end

---@param drawings tileweld.map.Drawn[]
---@param owner table
---@param warn tileweld.map.Warn
---@return table[]
function Builder:shapes(drawings, owner, warn)
  local shapes = {}
  for _, drawn in ipairs(drawings) do
    local own = material.read(drawn.properties, warn)
    if own.collidable ~= false then
      for _, piece in ipairs(repair(drawn, self.budget, warn)) do
        local shape = new_shape(drawn, piece, own, owner)
        if drawn.open and (shape.sensor or (shape.sensor == nil and owner.sensor)) then
          warn("a polyline is left out, since a sensor needs an area")
        else
          shapes[#shapes + 1] = shape
        end
      end
    end
  end
  return shapes
end

---What a tile or an object inherits, then what its names say, then its own properties.
---@param entry table
---@param inherited tileweld.map.Material
---@param own tileweld.map.Material
---@return table entry
local function with_material(entry, inherited, own)
  material.apply(entry, inherited)
  return material.apply(material.apply(entry, material.of_names(entry.class, entry.name)), own)
end

---@param choice tileweld.map.Choice
---@param inherited tileweld.map.Material The layer's.
---@param info tileweld.map.TileInfo
---@param warn tileweld.map.Warn
---@param forced? boolean Describes it as solid, whatever the map says.
---@return table
function Builder:tile(choice, inherited, info, warn, forced)
  local own = choice.by_name and material.of_value(info.class) or material.read(info.properties, warn)
  local is_value = choice.part.kind == "IntGrid" -- whose name counts only under the default rule
  local tile = with_material({ class = not is_value and info.class or nil }, inherited, own)
  tile.class = info.class
  local merged = content.merge(choice.part.properties, info.properties)
  tile.properties = next(merged) ~= nil and merged or nil
  local collides = self.solid == "cells" or own.collidable ~= false
  if choice.solid == "shapes" then
    collides = info.shapes ~= nil
  elseif choice.marks then
    collides = rule.collides(info) or rule.has_mark(info, choice.marks)
  end
  if not (forced or collides) then
    tile.solid = false
  elseif info.shapes and self.solid ~= "cells" then
    local shapes, frame = self:shapes(info.shapes, tile, warn), info.frame or {}
    if shapes[1] then
      tile.shapes, tile.frame = shapes, { frame[1], frame[2], frame[3], frame[4] }
    elseif not forced then
      tile.solid = false
    end
  end
  return tile
end

---@param subject string
---@return tileweld.map.Warn
function Builder:warner(subject)
  return function(message)
    content.warn(self.scene, subject .. ": " .. message)
  end
end

local function ignore() end

---Whether a tile's shapes may, in some flip, reach further from its cell than a terrain allows.
---@param tile table
---@param sheet table
---@return boolean
local function may_overreach(tile, sheet)
  local reach = 0
  for _, shape in ipairs(tile.shapes or {}) do
    local x, y, width, height = points.box(shape.points)
    reach = math.max(reach, -x, -y, x + width, y + height, tile.frame[3], tile.frame[4])
  end
  return reach > math.min(sheet.width, sheet.height) * (core.limits.overhang / (sheet.cell and 2 or 1) - 2)
end

---@param part tileweld.map.Part
---@return string
local function subject_of(part)
  return "layer " .. check.show(part.path) .. (part.level and " of " .. check.show(part.level.name) or "")
end

---Every tile with a definition is described, since an edit may place it, but only those in use draw warnings.
---@param sheet table
---@param choice tileweld.map.Choice
---@param inherited tileweld.map.Material
function Builder:fill_sheet(sheet, choice, inherited)
  local part, used = choice.part, {}
  local palette = assert(part.palette)
  if palette.defined[1] then -- counting the tiles of a large layer takes time
    for _, tile in ipairs(parts.tiles_in(part)) do
      used[tile] = true
    end
  end
  sheet.default = self:tile(choice, inherited, {}, ignore)
  for _, tile in ipairs(palette.defined) do
    local info, warn = palette.get(tile), used[tile] and self:warner(palette.label(tile)) or ignore
    local entry = self:tile(choice, inherited, info, warn)
    if used[tile] then
      entry.label = entry.shapes and palette.label(tile)
      self.has_shapes = self.has_shapes or entry.shapes ~= nil
    elseif may_overreach(entry, sheet) then -- a backdrop meant for an object must not stop the layer from building
      entry.solid, entry.shapes, entry.frame = false, nil, nil
    end
    sheet.tiles[tile] = entry
  end
end

---@param choice tileweld.map.Choice
---@param inherited tileweld.map.Material
---@param is_idle boolean
function Builder:add_sheet(choice, inherited, is_idle)
  local part, room = choice.part, choice.part.room
  local sheet = content.merge(part.plane)
  sheet.part, sheet.layer, sheet.grids, sheet.cols, sheet.rows = part, part.name, part.grids, part.cols, part.rows
  sheet.room = room and { room.col, room.row, room.width, room.height }
  sheet.default, sheet.tiles = { solid = false }, {}
  function sheet.as_solid(tile)
    local label = part.palette.label(tile)
    local entry = self:tile(choice, inherited, part.palette.get(tile), self:warner(label), true)
    entry.label = entry.shapes and label
    return entry
  end
  sheet.idle, sheet.body = is_idle or nil, material.read(part.properties).body or nil
  if not is_idle then
    self:fill_sheet(sheet, choice, inherited)
  end
  table.insert(self.scene.sheets, sheet)
end

---@param choice tileweld.map.Choice
---@param inherited tileweld.map.Material
---@param is_idle boolean
function Builder:add_objects(choice, inherited, is_idle)
  local part, objects, current = choice.part, self.scene.objects, nil ---@type tileweld.map.Part, table, any
  local of_layer = next(part.properties) ~= nil and content.merge(part.properties) or nil
  local function warn(message)
    self:warner(("%s, object %s"):format(subject_of(part), check.show(current.id)))(message)
  end
  local function make_solid(entry)
    local thing = entry.thing
    current = thing.object
    local own = material.read(current.properties, warn)
    with_material(entry, inherited, own).is_marked = material.is_marked(own) or nil
    entry.properties = next(current.properties) ~= nil and content.merge(of_layer, current.properties) or of_layer
    local drawings = self.solid ~= "cells" and thing.shapes or { thing.outline }
    entry.shapes = drawings[1] and drawings[1].is_simple and drawings or self:shapes(drawings, entry, warn)
    entry.solid = entry.shapes[1] ~= nil
  end
  for _, thing in ipairs(part.things) do
    local object = thing.object
    local class, name = object.class ~= "" and object.class or nil, object.name ~= "" and object.name or nil
    local entry = {
      layer = part.name,
      object = object,
      class = class,
      name = name,
      solid = false,
      part = part,
      make_solid = make_solid,
      thing = thing,
      shapes = NO_SHAPES,
    }
    local is_bare_tile = self.solid == "shapes" and object.shape == "tile" and not thing.shapes
    local is_chosen = not choice.marks or rule.object_collides(thing, part) or rule.has_mark(object, choice.marks)
    if is_chosen and not (is_idle or is_bare_tile) and material.read(object.properties).collidable ~= false then
      make_solid(entry)
      self.has_shapes = self.has_shapes or entry.solid
    end
    objects[#objects + 1] = entry
  end
end

---@param choice tileweld.map.Choice
---@param is_idle boolean
function Builder:add_layer(choice, is_idle)
  local part = choice.part
  local warn = is_idle and ignore or self:warner(subject_of(part))
  local fields = material.read(part.properties, warn)
  local named = material.of_names(part.class, part.path)
  local inherited = (named.one_way or choice.one_way) and material.apply({ one_way = true }, fields) or fields
  if part.look and part.look.parallax then
    warn("it scrolls with parallax, and its collision does not")
  end
  if part.type == "tiles" then
    self:add_sheet(choice, inherited, is_idle)
  else
    self:add_objects(choice, inherited, is_idle)
  end
  if fields.body and part.type ~= "tiles" then
    warn("property moving_platform is ignored: only a tile layer can move")
  end
end

---@param map tileweld.Map
---@param settings tileweld.Settings
---@return tileweld.Scene
return function(map, settings)
  -- The options can turn on what the rule leaves out, so then all layers are described, the others as idle.
  local list, with_idle = map._parts, settings.pick or settings.only or settings.tiles[1]
  local choices, settled = rule.choose(list, settings)
  local scene = { characters = map.format == "text" or map.format == "csv", sheets = {}, objects = {}, warned = {} }
  scene.warnings, scene.choices, scene.settled, scene.parts = content.merge(map.warnings), choices, settled, list
  scene.tile_size, scene.review = { map.tile_width, map.tile_height }, doubts.review
  if not next(choices) then
    scene.nothing_solid, scene.backdrops = ("%s: %s"):format(map.path, doubts.nothing_solid(list)), {}
    for _, part in ipairs(list) do
      scene.backdrops[part] = rule.is_backdrop(part)
    end
  end
  local builder = setmetatable({ scene = scene, solid = settings.solid, budget = { pairs = MAX_EDGE_PAIRS } }, Builder)
  for _, part in ipairs(list) do
    if choices[part] or (with_idle and part.type ~= "image") then
      builder:add_layer(choices[part] or rule.whole(part, "the options say so"), not choices[part])
    end
  end
  if next(choices) and settings.solid == "shapes" and not builder.has_shapes then
    builder:warner('solid = "shapes"')("nothing collides, since no tile on the solid layers has a drawn shape")
  end
  return scene
end
