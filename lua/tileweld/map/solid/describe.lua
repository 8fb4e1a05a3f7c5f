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

---Describes one layer.
---@class tileweld.map.LayerBuilder: tileweld.map.Choice
---@field scene table
---@field option? string The option `solid`.
---@field budget tileweld.map.Budget
---@field inherited tileweld.map.Material The layer's.
---@field is_idle? boolean Whether nothing on it collides unless an option says so.
---@field has_shapes? boolean Whether a tile or an object in use has drawn shapes.
local Builder = {}
Builder.__index = Builder

local function ignore() end

---@param subject string
---@return tileweld.map.Warn
function Builder:warner(subject)
  return function(message)
    content.warn(self.scene, subject .. ": " .. message)
  end
end

---@param drawings tileweld.map.Drawn[]
---@param owner table The tile's or object's entry, whose material and properties a shape may override.
---@param warn tileweld.map.Warn
---@return table[]
function Builder:shapes(drawings, owner, warn)
  local shapes = {}
  for _, drawn in ipairs(drawings) do
    local own, named, surface = material.read(drawn.properties, warn), material.of_names(drawn.class), {}
    if named.one_way or next(drawn.properties or surface) ~= nil then
      surface = material.apply({ one_way = owner.one_way, sensor = owner.sensor }, named, own)
      surface.properties = content.merge(owner.properties, drawn.properties)
    end
    if own.collidable ~= false and drawn.open and (surface.sensor or (surface.sensor == nil and owner.sensor)) then
      warn("a polyline is left out, since a sensor needs an area")
    elseif own.collidable ~= false then
      for _, piece in ipairs(repair(drawn, self.budget, warn)) do
        shapes[#shapes + 1] = content.merge(surface, { points = piece, open = drawn.open or nil })
      end
    end
  end
  return shapes
end

---@param info tileweld.map.TileInfo
---@param label? string Without it, the tile draws no warnings.
---@param forced? boolean Describes it as solid, whatever the map says.
---@return table
function Builder:tile(info, label, forced)
  local warn = label and self:warner(label) or ignore
  local own = self.by_name and material.of_value(info.class) or material.read(info.properties, warn)
  -- The name of an IntGrid's value counts only under the default rule.
  local named = material.of_names(self.part.kind ~= "IntGrid" and info.class or nil)
  local tile = material.apply({ class = info.class }, self.inherited, named, own)
  local merged = content.merge(self.part.properties, info.properties)
  tile.properties = next(merged) ~= nil and merged or nil
  local collides = self.option == "cells" or own.collidable ~= false
  if self.solid == "shapes" then
    collides = info.shapes ~= nil
  elseif self.marks then
    collides = rule.collides(info) or rule.has_mark(info, self.marks)
  end
  if not (forced or collides) then
    tile.solid = false
  elseif info.shapes and self.option ~= "cells" then
    local shapes = self:shapes(info.shapes, tile, warn)
    if shapes[1] then
      tile.shapes, tile.frame, tile.label = shapes, info.frame, label
    elseif not forced then
      tile.solid = false
    end
  end
  return tile
end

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

---Every tile with a definition is described, since an edit may place it, but only those in use draw warnings.
---@param body? string|false
function Builder:add_sheet(body)
  local part, room, palette = self.part, self.part.room, assert(self.part.palette)
  local sheet = content.merge(part.plane)
  sheet.part, sheet.layer, sheet.grids, sheet.cols, sheet.rows = part, part.name, part.grids, part.cols, part.rows
  sheet.room, sheet.idle, sheet.body =
    room and { room.col, room.row, room.width, room.height }, self.is_idle or nil, body or nil
  sheet.default, sheet.tiles = self.is_idle and { solid = false } or self:tile({}), {}
  function sheet.as_solid(tile)
    return self:tile(palette.get(tile), palette.label(tile), true)
  end
  table.insert(self.scene.sheets, sheet)
  if self.is_idle or not palette.defined[1] then
    return
  end
  local labels = {}
  for _, tile in ipairs(parts.tiles_in(part)) do
    labels[tile] = palette.label(tile)
  end
  for _, tile in ipairs(palette.defined) do
    local entry = self:tile(palette.get(tile), labels[tile])
    if not labels[tile] and may_overreach(entry, sheet) then -- art for an object must not stop the layer from building
      entry.solid, entry.shapes, entry.frame = false, nil, nil
    end
    sheet.tiles[tile], self.has_shapes = entry, self.has_shapes or entry.label ~= nil
  end
end

---@param subject string What warnings call the layer.
function Builder:add_objects(subject)
  local part, objects, current = self.part, self.scene.objects, nil ---@type tileweld.map.Part, table, any
  local of_layer = next(part.properties) ~= nil and content.merge(part.properties) or nil
  local function warn(message)
    content.warn(self.scene, ("%s, object %s: %s"):format(subject, check.show(current.id), message))
  end
  local function make_solid(entry)
    current = entry.object
    local has_own = next(current.properties) ~= nil
    local own = has_own and material.read(current.properties, warn) or nil
    material.apply(entry, self.inherited, material.of_names(entry.class, entry.name), own)
    entry.properties = has_own and content.merge(of_layer, current.properties) or of_layer
    local drawings = self.option ~= "cells" and entry.thing.shapes or { entry.thing.outline }
    entry.shapes = drawings[1] and drawings[1].is_simple and drawings or self:shapes(drawings, entry, warn)
    entry.solid, entry.is_marked = entry.shapes[1] ~= nil, own and material.is_marked(own) or nil
  end
  for _, thing in ipairs(part.things) do
    local object = thing.object
    local entry = {
      layer = part.name,
      object = object,
      class = object.class ~= "" and object.class or nil,
      name = object.name ~= "" and object.name or nil,
      solid = false,
      part = part,
      make_solid = make_solid,
      thing = thing,
      shapes = NO_SHAPES,
    }
    local is_bare_tile = self.option == "shapes" and object.shape == "tile" and not thing.shapes
    local is_chosen = not self.marks or rule.object_collides(thing, part) or rule.has_mark(object, self.marks)
    if is_chosen and not (self.is_idle or is_bare_tile) and material.read(object.properties).collidable ~= false then
      make_solid(entry)
    end
    objects[#objects + 1], self.has_shapes = entry, self.has_shapes or entry.solid
  end
end

function Builder:add_layer()
  local part = self.part
  local subject = "layer " .. check.show(part.path) .. (part.level and " of " .. check.show(part.level.name) or "")
  local warn = self.is_idle and ignore or self:warner(subject)
  local fields = material.read(part.properties, warn)
  local is_one_way = self.one_way or material.of_names(part.class, part.path).one_way
  self.inherited = is_one_way and material.apply({ one_way = true }, fields) or fields
  if part.look and part.look.parallax then
    warn("it scrolls with parallax, and its collision does not")
  end
  if part.type == "tiles" then
    return self:add_sheet(fields.body)
  elseif fields.body then
    warn("property moving_platform is ignored: only a tile layer can move")
  end
  self:add_objects(subject)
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
  local shared, has_shapes = { scene = scene, option = settings.solid, budget = { pairs = MAX_EDGE_PAIRS } }, false
  for _, part in ipairs(list) do
    if choices[part] or (with_idle and part.type ~= "image") then
      local builder = setmetatable(content.merge(shared, choices[part] or { part = part, is_idle = true }), Builder)
      builder:add_layer()
      has_shapes = has_shapes or builder.has_shapes
    end
  end
  if next(choices) and settings.solid == "shapes" and not has_shapes then
    content.warn(scene, 'solid = "shapes": nothing collides, since no tile on the solid layers has a drawn shape')
  end
  return scene
end
