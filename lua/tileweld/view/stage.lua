-- The strips of one terrain, or of a map that has none, sorted into layers. A stage is made anew whenever the terrain's
-- rooms or its source change.
local Backdrop = require("tileweld.view.backdrop")
local Cells = require("tileweld.view.cells")
local Layer = require("tileweld.view.layer")
local Ldtk = require("tileweld.view.painters.ldtk")
local Objects = require("tileweld.view.painters.objects")
local Strip = require("tileweld.view.strip")
local Tiles = require("tileweld.view.painters.tiles")
local art = require("tileweld.map.art")
local cells = require("tileweld.map.read.cells")
local core = require("tileweld.core")
local disk = require("tileweld.map.read.disk")
local each = require("tileweld.base.each")
local layout = require("tileweld.scene.layout")
local placements = require("tileweld.terrain.placements")
local plane = require("tileweld.scene.plane")

---What the stages of one view share.
---@class tileweld.view.Kit
---@field atlas tileweld.view.Atlas
---@field legend tileweld.view.Legend
---@field tile_size number[] A cell of the source, in the view's pixels.
---@field art table<string, tileweld.view.Art> By the key of a layer.

---@class tileweld.view.Stage
---@field layers tileweld.view.Layer[] Bottom first.
---@field by_key table<string, tileweld.view.Layer>
---@field revision? integer The terrain's, when the stage was made.
---@field private kit tileweld.view.Kit
---@field private terrain? tileweld.Terrain
local Stage = {}
Stage.__index = Stage

---Where a layer's cells lie in the terrain.
---@class tileweld.view.Spot
---@field plane tileweld.SceneSheet
---@field cols integer Added to the coordinates of the file's grids.
---@field rows integer
---@field room? integer[]
---@field sheets? integer[]
---@field scale number[] The view's pixels in one of its map's.
---@field shift number[] Of its map, in that map's pixels.

local NONE, NO_SHIFT = {}, { 0, 0 }

---Stands for the layer of a terrain that was made from a grid.
local GRID = { name = "tiles", path = "tiles", groups = {}, type = "tiles", kind = "text", visible = true }
GRID.plane, GRID.cols, GRID.rows, GRID.grids = plane.orthogonal(1, 1), 0, 0, NONE

-- By part: its key, which the same layer has in every level; how its images are read; the pictures of its objects.
local WEAK = { __mode = "k" }
local keys, readers, loose = setmetatable({}, WEAK), setmetatable({}, WEAK), setmetatable({}, WEAK)

---@param map tileweld.Map
---@return tileweld.map.Part[]
local function enrol(map)
  local parts, counts = art.parts(map), {}
  for _, part in ipairs(parts) do
    local level = part.level or map
    counts[level] = counts[level] or {}
    counts[level][part.path] = (counts[level][part.path] or 0) + 1
    keys[part], readers[part] = part.path .. "\0" .. counts[level][part.path], map._read
  end
  return parts
end

---A layer that the stage does not have yet goes just above `below`.
---@private
---@param part tileweld.map.Part
---@param below? tileweld.view.Layer
---@return tileweld.view.Layer
function Stage:layer(part, below)
  local key = keys[part] or part.path .. "\0" .. 1
  if not self.by_key[key] then
    local position = #self.layers
    while position > 0 and self.layers[position] ~= below do
      position = position - 1
    end
    self.kit.art[key] = self.kit.art[key] or { cells = {}, version = 0 }
    self.by_key[key] = Layer.new(key, part, self.kit.art[key])
    table.insert(self.layers, position + 1, self.by_key[key])
  end
  return self.by_key[key]
end

---@private
---@param part tileweld.map.Part
---@param spot { scale: number[], shift: number[] }
---@return table fields Those that a strip and a backdrop both have.
function Stage:fields(part, spot)
  local fields = { part = part, atlas = self.kit.atlas, read = readers[part] or disk.read }
  fields.scale_x, fields.scale_y, fields.shift_x, fields.shift_y =
    spot.scale[1], spot.scale[2], spot.shift[1], spot.shift[2]
  return fields
end

---@param fields table
---@return tileweld.map.Measure
local function measurer(fields)
  return function(path)
    return fields.atlas:open(path, fields.read):getDimensions()
  end
end

---@private
---@param part tileweld.map.Part
---@param spot tileweld.view.Spot
---@param own? tileweld.view.Cells
---@param source? tileweld.view.Cells
---@param adrift? boolean
function Stage:add_tiles(part, spot, own, source, adrift)
  local fields, painter = self:fields(part, spot), { part = part, plane = spot.plane, cells = own }
  if part.paint then
    painter.source, painter.adrift = source, adrift or false
    fields.painter = Ldtk.new(painter)
  else
    painter.legend, painter.measure = part.kind == "text" and self.kit.legend or nil, measurer(fields)
    fields.painter = Tiles.new(painter)
  end
  self:layer(part):add(Strip.new(fields), not adrift and spot.room or nil)
end

---@private
---@param part tileweld.map.Part
---@param spot { scale: number[], shift: number[] }
---@param gone table<tileweld.Object, true>
function Stage:add_loose(part, spot, gone)
  local fields = self:fields(part, spot)
  if part.type == "objects" then
    loose[part] = loose[part] or art.loose(part, measurer(fields))
    fields.painter = Objects.new(loose[part], gone, spot.shift[1], spot.shift[2])
    local left, top, right, bottom = fields.painter:bounds()
    if left then
      self:layer(part):add(Strip.new(fields), { left, top, right - left + 1, bottom - top + 1 })
    end
  elseif part.picture then
    self:layer(part):add(Backdrop.new(fields))
  end
end

---@private
---@param id integer A sheet's.
---@return tileweld.view.Spot spot
---@return tileweld.map.Part part
function Stage:spot_of_sheet(id)
  local model = assert(self.terrain)._model
  local placed, size = model.sheets[id], self.kit.tile_size
  local sheet, part = placed.sheet, placed.sheet.part or GRID
  local spot = { plane = sheet, cols = sheet.cols or 0, rows = sheet.rows or 0, room = sheet.room, sheets = { id } }
  spot.scale = { placed.scale[1] * size[1] / model.tile_size[1], placed.scale[2] * size[2] / model.tile_size[2] }
  local x, y = layout.corner(sheet, spot.cols, spot.rows)
  local file_x, file_y = layout.corner(part.plane --[[@as tileweld.SceneSheet]], part.cols, part.rows)
  spot.shift = { x - file_x, y - file_y }
  return spot, part
end

---Where a layer that the terrain does not hold lies, once its map is a room at (col, row).
---@param part tileweld.map.Part
---@param map_spot { scale: number[], shift: number[] }
---@param placement { col: integer, row: integer, room?: any }
---@return tileweld.view.Spot
local function spot_of_part(part, map_spot, placement)
  local own, x, y = assert(part.plane), map_spot.shift[1], map_spot.shift[2]
  local cols = own.cell and placement.col or math.floor(x / own.width + 0.5)
  local rows = own.cell and placement.row or math.floor(y / own.height + 0.5)
  local spot = { cols = part.cols + cols, rows = part.rows + rows, scale = map_spot.scale, shift = map_spot.shift }
  spot.plane = own.cell and own or plane.moved(own, x - cols * own.width, y - rows * own.height)
  local room = nil
  for _, grid in ipairs((part.room or placement.room) and part.grids or NONE) do
    room = cells.enclose(room, grid, spot.cols, spot.rows)
  end
  spot.room = room and { room.col, room.row, room.width, room.height }
  return spot
end

---@private
---@param layer tileweld.view.Layer
---@param part tileweld.map.Part
---@param spot tileweld.view.Spot
---@return tileweld.view.Cells
function Stage:cells(layer, part, spot)
  if spot.sheets then
    layer:hold(assert(self.terrain), spot.plane.layer)
  end
  local fields = { ground = layer.ground, grids = part.grids, cols = spot.cols, rows = spot.rows, sheets = spot.sheets }
  fields.room = spot.room
  return Cells.new(fields)
end

---Finds the sheets that hold the layers of a placement's map. The others become strays of their layers.
---@private
---@param placement tileweld.Placement
---@param is_first boolean
---@return table<tileweld.map.Part, tileweld.view.Spot>
function Stage:sort_sheets(placement, is_first)
  local spots, first, last = {}, placements.sheets(placement)
  for id = first, last do
    local spot, part = self:spot_of_sheet(id)
    local is_base = id < placement.batch.first_sheet
    if placement.layer or (is_base and (part.room or not is_first)) then
      local layer = self:layer(part, self.layers[#self.layers])
      layer:hold(assert(self.terrain), spot.plane.layer)
      table.insert(layer.ground.strays, id)
      layer.template = is_base and { part = part, spot = spot } or layer.template
    else
      spots[part] = spot
    end
  end
  return spots
end

---@private
---@param placement tileweld.Placement
---@param is_first boolean
---@param is_wanted fun(part: tileweld.map.Part): boolean
function Stage:add_placement(placement, is_first, is_wanted)
  local map = placement.source ---@type any
  local size = self.kit.tile_size
  local parts, tile_size, first_plane, below = { GRID }, { 1, 1 }, nil, nil
  if not core.is_grid(map) then
    parts, tile_size = enrol(map --[[@as tileweld.Map]]), { map.tile_width, map.tile_height }
  elseif not is_first then
    parts = NONE
  end
  for _, part in ipairs(parts) do
    below, first_plane = self:layer(part, below), first_plane or part.plane
  end
  local spots, made = self.terrain and self:sort_sheets(placement, is_first) or {}, {}
  local map_spot = { scale = { size[1] / tile_size[1], size[2] / tile_size[2] } }
  map_spot.shift = { layout.shift(first_plane, tile_size, placement.col, placement.row) }
  parts = placement.removed and NONE or parts
  for _, part in ipairs(parts) do
    if part.type == "tiles" and is_wanted(part) then
      spots[part] = spots[part] or spot_of_part(part, map_spot, placement)
      made[part] = self:cells(self:layer(part), part, spots[part])
      made[part].grids = part == GRID and not self.terrain and { map } or part.grids
    end
  end
  for _, part in ipairs(parts) do
    local layer = self:layer(part)
    if made[part] then
      self:add_tiles(part, spots[part], made[part], part.paint and made[part.paint.source])
      layer.template = layer.template or { part = part, spot = spots[part] }
      layer.open = layer.open or not spots[part].room and made[part] or nil
    elseif part.type ~= "tiles" and is_wanted(part) then
      self:add_loose(part, map_spot, placement.gone or NONE)
    end
  end
end

---Gives each layer whose levels all have rooms a strip for what lies outside them.
---@private
function Stage:add_outskirts()
  local added = {}
  for _, layer in ipairs(self.layers) do
    if layer.template and not layer.open then
      layer.open = Cells.new({ ground = layer.ground, grids = NONE, cols = 0, rows = 0 })
      added[#added + 1] = layer
    end
  end
  for _, layer in ipairs(added) do
    local part = layer.template.part
    local source = part.paint and part.paint.source and self:layer(part.paint.source).open
    self:add_tiles(part, layer.template.spot, layer.open, source, true)
  end
end

---@param kit tileweld.view.Kit
---@param terrain? tileweld.Terrain
---@return tileweld.view.Stage
local function new(kit, terrain)
  return setmetatable(
    { kit = kit, terrain = terrain, revision = terrain and terrain._revision, layers = {}, by_key = {} },
    Stage
  )
end

---@param part tileweld.map.Part
---@return string name The same in each version of the map's file.
local function name_of(part)
  return part.path .. "\0" .. (part.level and part.level.name or "")
end

---@param terrain tileweld.Terrain
---@return table<string, true> names Of the layers that its platforms hold, and of the auto-layers that follow those.
local function moving_layers(terrain)
  local names = {}
  for _, platform in ipairs(terrain._platforms) do
    for _, placed in each(platform._model.sheets) do
      local part = assert(placed.sheet.part)
      names[name_of(part)] = true
      for _, follower in ipairs(part.paint and part.paint.followers or NONE) do
        names[name_of(follower)] = true
      end
    end
  end
  return names
end

---Whether a terrain is a piece or a platform of another, and so has only some cells of its source.
---@param terrain tileweld.Terrain
---@return boolean
function Stage.is_part(terrain)
  return terrain._ancestors[1] ~= nil
end

---The stage of a terrain's source and rooms, without the layers that are moving platforms.
---@param kit tileweld.view.Kit
---@param source tileweld.Map|tileweld.Grid
---@param terrain? tileweld.Terrain
---@return tileweld.view.Stage
function Stage.of_level(kit, source, terrain)
  local self, moving = new(kit, terrain), terrain and moving_layers(terrain) or NONE
  if terrain and Stage.is_part(terrain) then -- only the order of the layers is wanted
    self.terrain, terrain = nil, nil
  end
  for index, placement in ipairs(terrain and terrain._placements or { { source = source, col = 0, row = 0 } }) do
    self:add_placement(placement, index == 1, function(part)
      return index > 1 or not moving[name_of(part)]
    end)
  end
  self:add_outskirts()
  return self
end

---The stage of a moving platform, or of a piece that broke off. A piece has left its level, and keeps only the art of
---its own cells.
---@param kit tileweld.view.Kit
---@param terrain tileweld.Terrain
---@return tileweld.view.Stage
function Stage.of_body(kit, terrain)
  local self, ids, is_piece = new(kit, terrain), {}, terrain._is_piece
  for id in each(terrain._model.sheets) do
    ids[#ids + 1] = id
  end
  table.sort(ids)
  for _, id in ipairs(ids) do
    local spot, part = self:spot_of_sheet(id)
    local layer, is_base_of_world = self:layer(part), part.room ~= nil and not spot.room
    layer.ground.art = is_piece and { cells = {}, version = 0 } or layer.ground.art
    spot.room, spot.shift = not is_piece and spot.room or nil, NO_SHIFT
    local own, adrift = self:cells(layer, part, spot), is_piece or is_base_of_world
    own.grids = is_base_of_world and NONE or own.grids
    self:add_tiles(part, spot, own, part.kind == "IntGrid" and own or nil, adrift)
    for _, follower in ipairs(part.paint and part.paint.followers or NONE) do
      self:add_tiles(follower, spot, nil, own, adrift)
    end
  end
  return self
end

return Stage
