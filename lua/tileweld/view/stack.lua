-- The layers of one terrain, or of a map that has none, with a section for each level in each. A stack is made anew
-- whenever the terrain's rooms or its source change.
local Cells = require("tileweld.view.cells")
local ImageSection = require("tileweld.view.image_section")
local Layer = require("tileweld.view.layer")
local Ldtk = require("tileweld.view.painters.ldtk")
local Objects = require("tileweld.view.painters.objects")
local Section = require("tileweld.view.section")
local Tiles = require("tileweld.view.painters.tiles")
local art = require("tileweld.map.art")
local cells = require("tileweld.map.read.cells")
local core = require("tileweld.core")
local decoration = require("tileweld.terrain.decoration")
local layout = require("tileweld.scene.layout")
local markers = require("tileweld.scene.markers")
local plane = require("tileweld.scene.plane")
local read = require("tileweld.terrain.read")

---What the stacks of one view share.
---@class tileweld.view.Assets
---@field atlas tileweld.view.Atlas
---@field legend tileweld.view.Legend
---@field tile_size number[] A cell of the source, in the view's pixels.
---@field overlays table<string, tileweld.Overlay> By the key of a layer.
---@field terrain? tileweld.Terrain
---@field object_pictures table<tileweld.map.Part, tileweld.Picture[]>

---@class tileweld.view.Stack
---@field layers tileweld.view.Layer[] Bottom first.
---@field parts tileweld.map.Part[] The first of each.
---@field known table<string, any> The names that have been found among them.
---@field camera tileweld.view.Camera
---@field by_key table<string, tileweld.view.Layer>
---@field revision? integer The terrain's, when the stack was made.
---@field private assets tileweld.view.Assets
---@field private terrain? tileweld.Terrain
local Stack = {}
Stack.__index = Stack

---Where a map lies in the view.
---@class tileweld.view.Location
---@field scale number[] The view's pixels in one of the map's.
---@field shift number[] In the map's pixels.

---The same for a tile layer, with where its cells lie in the terrain.
---@class tileweld.view.CellLocation: tileweld.view.Location
---@field plane tileweld.map.Plane
---@field cols integer Added to the coordinates of the file's grids.
---@field rows integer
---@field room? integer[] The col, row, width and height of a level that has to keep within them.
---@field sheet? integer The terrain's, if it holds the cells.

---The cells that a section is painted from.
---@class tileweld.view.Inputs
---@field own? tileweld.view.Cells
---@field source? tileweld.view.Cells What LDtk's rules look at.
---@field eraser? tileweld.view.Cells
---@field is_outside? boolean Whether they are outside their level.

local GRID, NONE, NO_SHIFT = require("tileweld.scene.parts").GRID, {}, { 0, 0 }

---A layer that the stack does not have yet goes just above `below`.
---@private
---@param part tileweld.map.Part
---@param below? tileweld.view.Layer
---@return tileweld.view.Layer
function Stack:layer(part, below)
  local key, overlays = assert(part.key), self.assets.overlays
  if not self.by_key[key] then
    local position = #self.layers
    while position > 0 and self.layers[position] ~= below do
      position = position - 1
    end
    local terrain = self.assets.terrain
    overlays[key] = terrain and decoration.overlay(terrain, key) or overlays[key] or decoration.new_overlay()
    self.by_key[key] = Layer.new(part, overlays[key])
    table.insert(self.layers, position + 1, self.by_key[key])
    table.insert(self.parts, position + 1, part)
  end
  return self.by_key[key]
end

---@private
---@param part tileweld.map.Part
---@param at tileweld.view.CellLocation
---@param inputs tileweld.view.Inputs
function Stack:add_tiles(part, at, inputs)
  local assets = self.assets
  local painter = part.paint and Ldtk.new(part, at.plane, inputs)
    or Tiles.new(part, at.plane, assert(inputs.own), assets.atlas:measurer(part.read), assets.legend)
  self:layer(part):add(Section.new(part, at, assets.atlas, painter, not inputs.is_outside and at.room or nil))
end

---@private
---@param part tileweld.map.Part
---@param at tileweld.view.Location
---@param gone table<tileweld.Object, true>
function Stack:add_objects(part, at, gone)
  local atlas, pictures = self.assets.atlas, self.assets.object_pictures
  pictures[part] = pictures[part] or art.loose(part, atlas:measurer(part.read))
  local settings = self.terrain and read.settings(self.terrain)
  local function is_gone(object)
    return gone[object] or (settings and markers.has(object, settings))
  end
  local painter, room = Objects.new(pictures[part], is_gone, at.shift[1], at.shift[2])
  if room then
    self:layer(part):add(Section.new(part, at, atlas, painter, room))
  end
end

---@private
---@param placed tileweld.PlacedSheet
---@return tileweld.view.CellLocation location
---@return tileweld.map.Part part
function Stack:locate_sheet(placed)
  local terrain, sheet, part = assert(self.terrain), placed.sheet, placed.sheet.part
  local size, cell = self.assets.tile_size, read.tile_size(terrain)
  local at = { plane = sheet, cols = sheet.cols or 0, rows = sheet.rows or 0, room = sheet.room, sheet = placed.id }
  at.scale = { placed.scale[1] * size[1] / cell[1], placed.scale[2] * size[2] / cell[2] }
  local x, y = layout.corner(sheet, at.cols, at.rows)
  local file_x, file_y = layout.corner(part.plane, part.cols, part.rows)
  at.shift = { x - file_x, y - file_y }
  local shared = self:layer(part, self.layers[#self.layers]).shared
  shared.native, shared.layer = read.native(terrain), read.layer_id(terrain, sheet.layer)
  return at, part
end

---Where a layer that the terrain does not hold lies.
---@param part tileweld.map.Part
---@param map_at tileweld.view.Location
---@param placed tileweld.Placement
---@return tileweld.view.CellLocation
local function locate_part(part, map_at, placed)
  local own, x, y = assert(part.plane), map_at.shift[1], map_at.shift[2]
  local cols = own.cell and placed.col or math.floor(x / own.width + 0.5)
  local rows = own.cell and placed.row or math.floor(y / own.height + 0.5)
  local at = { cols = part.cols + cols, rows = part.rows + rows, scale = map_at.scale, shift = map_at.shift }
  at.plane = own.cell and own or plane.moved(own, x - cols * own.width, y - rows * own.height)
  if (part.room or placed.room) and part.grids[1] then
    local room = cells.enclose(part.grids, at.cols, at.rows)
    at.room = { room.col, room.row, room.width, room.height }
  end
  return at
end

---Finds the sheets that hold the layers of a placed map. The others belong to no level.
---@private
---@param placed tileweld.Placement
---@param is_source boolean
---@return table<tileweld.map.Part, tileweld.view.CellLocation>
function Stack:locate_sheets(placed, is_source)
  local found = {}
  for _, sheets in ipairs({ placed.bases, placed.sheets }) do
    for _, sheet in ipairs(sheets) do
      local at, part = self:locate_sheet(sheet)
      local layer, is_base = self:layer(part), sheets == placed.bases
      if placed.layer or (is_base and (part.room or not is_source)) then
        table.insert(layer.shared.other_sheets, sheet.id)
        layer.outside_look = is_base and { part = part, at = at } or layer.outside_look
      else
        found[part] = at
      end
    end
  end
  return found
end

---@param part tileweld.map.Part
---@return string name The same in each version of the map's file.
local function name_of(part)
  return part.path .. "\0" .. (part.level and part.level.name or "")
end

---@private
---@param placed tileweld.Placement
---@param is_source boolean
---@param moving table<string, true> The names of the parts to leave out.
function Stack:add_placed(placed, is_source, moving)
  local map = placed.source --[[@as any]]
  local size = self.assets.tile_size
  local parts, tile_size, wanted, first_plane, below = is_source and { GRID } or NONE, { 1, 1 }, {}, nil, nil
  if not core.is_grid(map) then
    parts, tile_size = art.parts(map), { map.tile_width, map.tile_height }
  end
  for _, part in ipairs(parts) do
    below, first_plane = self:layer(part, below), first_plane or part.plane
    wanted[#wanted + 1] = not (placed.removed or moving[name_of(part)]) and part or nil
  end
  local locations, cells_of = self:locate_sheets(placed, is_source), {}
  local map_at = { scale = { size[1] / tile_size[1], size[2] / tile_size[2] } }
  map_at.shift = { layout.shift(first_plane, tile_size, placed.col, placed.row) }
  for _, part in ipairs(wanted) do
    if part.type == "tiles" then
      locations[part] = locations[part] or locate_part(part, map_at, placed)
      local grids = part == GRID and not self.terrain and { map } or part.grids
      cells_of[part] = Cells.new(self:layer(part).shared, grids, locations[part])
    end
  end
  for _, part in ipairs(wanted) do
    local layer, at = self:layer(part), locations[part]
    if part.type == "tiles" then
      local paint = part.paint or NONE
      self:add_tiles(
        part,
        at,
        { own = cells_of[part], source = cells_of[paint.source], eraser = cells_of[paint.eraser] }
      )
      layer.outside_look = layer.outside_look or { part = part, at = at }
      layer.unbounded = layer.unbounded or not at.room and cells_of[part] or nil
    elseif part.type == "objects" then
      self:add_objects(part, map_at, placed.gone)
    elseif part.picture then
      layer:add(ImageSection.new(part, map_at, self.assets.atlas))
    end
  end
end

---Gives each layer whose levels all have rooms a section for what lies outside them.
---@private
function Stack:add_outside()
  local added = {}
  for _, layer in ipairs(self.layers) do
    if layer.outside_look and not layer.unbounded then
      layer.unbounded, added[#added + 1] = Cells.new(layer.shared, NONE, { cols = 0, rows = 0 }), layer
    end
  end
  for _, layer in ipairs(added) do
    local part = layer.outside_look.part
    local source = part.paint and part.paint.source and self:layer(part.paint.source).unbounded
    self:add_tiles(part, layer.outside_look.at, { own = layer.unbounded, source = source, is_outside = true })
  end
end

---@param assets tileweld.view.Assets
---@param terrain? tileweld.Terrain
---@return tileweld.view.Stack
local function new(assets, terrain)
  local self = { assets = assets, terrain = terrain, layers = {}, by_key = {}, parts = {}, known = {} }
  self.revision, self.camera = terrain and read.revision(terrain), { x = 0, y = 0, angle = 0, box = {} }
  return setmetatable(self, Stack)
end

---@param terrain tileweld.Terrain
---@return table<string, true> names Of the parts that its platforms hold, and of the auto-layers that follow those.
local function moving_parts(terrain)
  local names = {}
  for _, platform in ipairs(read.platforms(terrain)) do
    for _, placed in ipairs(read.sheets(platform)) do
      local part = placed.sheet.part
      names[name_of(part)] = true
      for _, follower in ipairs(part.followers or NONE) do
        names[name_of(follower)] = true
      end
    end
  end
  return names
end

---The stack of a terrain's source and rooms, without the layers that are moving platforms. For a piece or a platform,
---it serves only to give the order of the layers.
---@param assets tileweld.view.Assets
---@param source tileweld.Map|tileweld.Grid
---@param terrain? tileweld.Terrain
---@return tileweld.view.Stack
function Stack.of_level(assets, source, terrain)
  local self = new(assets, terrain)
  if terrain and read.kind(terrain) == "level" then
    for index, placed in ipairs(read.placed(terrain)) do
      self:add_placed(placed, index == 1, index == 1 and moving_parts(terrain) or NONE)
    end
  else
    local alone = { source = source, col = 0, row = 0, gone = NONE, bases = NONE, sheets = NONE } ---@type any
    self:add_placed(alone, true, NONE)
  end
  self:add_outside()
  return self
end

---The stack of a moving platform, or of a piece that broke off. A piece has left its level, and keeps only the art of
---its own cells.
---@param assets tileweld.view.Assets
---@param terrain tileweld.Terrain
---@return tileweld.view.Stack
function Stack.of_body(assets, terrain)
  local self, is_piece = new(assets, terrain), read.kind(terrain) == "piece"
  for _, placed in ipairs(read.sheets(terrain)) do
    local at, part = self:locate_sheet(placed)
    local shared, is_base_of_world = self:layer(part).shared, part.room ~= nil and not at.room
    at.shift = NO_SHIFT
    if is_piece then
      shared.overlay, at.room = decoration.new_overlay(), nil
    end
    local own, is_outside =
      Cells.new(shared, is_base_of_world and NONE or assert(part.grids), at), is_piece or is_base_of_world
    self:add_tiles(part, at, { own = own, source = part.kind == "IntGrid" and own or nil, is_outside = is_outside })
    for _, follower in ipairs(part.followers or NONE) do
      self:add_tiles(follower, at, { source = own, is_outside = is_outside })
    end
  end
  return self
end

return Stack
