-- The lower half of a terrain's cells: a native terrain, and what its numbers stand for. A layer is made of sheets,
-- one for each level or room that has it, over a base that reaches everywhere.
local Materials = require("tileweld.terrain.materials")
local check = require("tileweld.base.check")
local core = require("tileweld.core")
local each = require("tileweld.base.each")
local keys = require("tileweld.scene.keys")
local layout = require("tileweld.scene.layout")
local limits = require("tileweld.base.limits")
local scene = require("tileweld.scene")

-- In metres. Box2D 2.4 aborts on points 5 mm apart, and Box2D 3 on shapes 100 km out.
local SHORTEST_SEGMENT, NOTCH, EXTENT = limits.min_edge, 0.02, limits.extent
local SMALLEST_CELL, LARGEST_CELL = 0.025, 1024
-- What single precision can take off a segment at the far side of a chunk, for each metre of cell.
local ROUNDING = 2 ^ -18
local NONE, NO_SHIFT, NO_FRAME, NO_ROOM = {}, { 0, 0 }, { 0, 0, 0, 0 }, { 0, 0, 0, 0 }

---@class tileweld.PlacedSheet
---@field id integer
---@field sheet tileweld.SceneSheet Without its grids.
---@field scale number[] The game's units in one of the sheet's, on each axis.
---@field properties table<tileweld.SceneTile, table<integer, table>> By tile and material.
---@field placement tileweld.Placement What brought it.
---@field is_outside? boolean Set on a base that has no cells of its own, since its layer came in rooms.
---@field carried? string The edits that a restore or a reload gave it.
---@field removed boolean Kept only for the end events that still name it.

---@class tileweld.CellLayer
---@field id integer
---@field name string
---@field base tileweld.PlacedSheet Takes the edits that lie in no room.
---@field admitted? table<integer, true> The tiles that all its sheets are known to define.
---@field admitted_at? integer The id of the next sheet when that was so.

---@class tileweld.PlacedObject
---@field id integer
---@field object tileweld.SceneObject
---@field properties table<integer, table> By material.
---@field box number[] In map space.
---@field removed boolean As for a sheet.

---@class tileweld.Cells
---@field native tileweld.NativeTerrain
---@field settings tileweld.Settings
---@field origin number[] Where the native terrain has the top left corner of cell (0, 0).
---@field tile_size number[] In the game's units.
---@field materials tileweld.Materials
---@field layers tileweld.CellLayer[] Lowest first.
---@field layer_names string[] By id, of every layer that there has been.
---@field named table<string, tileweld.CellLayer>
---@field sheets table<integer, tileweld.PlacedSheet>
---@field objects table<integer, tileweld.PlacedObject>
---@field next_sheet integer
---@field next_object integer
---@field warnings string[]
---@field warned table<string, true>
---@field is_template? boolean Whether it takes only the tiles of what is added, and no cells or objects.
local Cells = {}
Cells.__index = Cells

---@param described tileweld.Scene
---@param tile_size number[]
---@return number[]
function Cells.scale_of(described, tile_size)
  return { tile_size[1] / described.tile_size[1], tile_size[2] / described.tile_size[2] }
end

---The lattice follows the sheet with the smallest cells, which is usually every sheet.
---@param described tileweld.Scene
---@param scale number[]
---@return number x
---@return number y
---@return number width
---@return number height
local function choose_lattice(described, scale)
  local x, y, width, height = 0, 0, described.tile_size[1], described.tile_size[2]
  local chosen
  for _, sheet in ipairs(described.sheets) do
    local cell_width, cell_height = layout.lattice_cell(sheet)
    local is_finer = cell_width * cell_height < width * height
    if not chosen or (not sheet.idle and (chosen.idle or is_finer)) then
      chosen = sheet
      x, y, width, height = sheet.x, sheet.y, cell_width, cell_height
    end
  end
  return x * scale[1], y * scale[2], width * scale[1], height * scale[2]
end

---Makes the native terrain, with a lattice that suits the scene.
---@param described tileweld.Scene
---@param meter? number
function Cells:make_native(described, meter)
  local settings, tile_size = self.settings, self.tile_size
  local x, y, width, height = choose_lattice(described, Cells.scale_of(described, tile_size))
  local least, most = math.min(width, height), math.max(width, height)
  if meter and not (least / meter >= SMALLEST_CELL and most / meter <= LARGEST_CELL and most <= least * 256) then
    local message = "tile_size: at a meter of %g, cells of %g x %g are outside the limit of %g to %g m, or 256 to 1"
    check.fail(message, meter, width, height, SMALLEST_CELL, LARGEST_CELL)
  end
  local weld = settings.weld or math.min(math.min(tile_size[1], tile_size[2]) / 32, least / 4)
  check.number(weld, "weld", 0, least / 4)
  local shortest = meter and SHORTEST_SEGMENT * meter + most * ROUNDING or 0
  local origin, filled = self.origin, settings.geometry == "rectangles"
  meter = meter or 0
  local notch = math.min(NOTCH * meter, least / 2)
  -- stylua: ignore
  self.native = core.terrain(
    origin[1], origin[2], settings.y_up, filled, x, y, width, height, weld, shortest, notch, EXTENT * meter
  )
  self.native:stream(settings.stream)
  self.materials = Materials.new(self.native, settings)
end

---@param warning string
function Cells:warn(warning)
  if not self.warned[warning] then
    self.warned[warning] = true
    table.insert(self.warnings, warning)
  end
end

---@param col any
---@param row any
---@return integer col
---@return integer row
function Cells.check_cell(col, row)
  local most = core.limits.coordinate
  return check.integer(col, "col", -most, most), check.integer(row, "row", -most, most)
end

local classes_by_palette = setmetatable({}, { __mode = "k" })

---@param placed tileweld.PlacedSheet
---@return table<string, integer[]> classes The tiles of each, in the sheet's own tilesets.
local function classes_of(placed)
  local palette = assert(placed.sheet.part.palette)
  if not classes_by_palette[palette] then
    local classes = {}
    for _, number in ipairs(palette.defined) do
      local class = palette.get(number).class or ""
      classes[class] = classes[class] or {}
      table.insert(classes[class], number)
    end
    classes_by_palette[palette] = classes
  end
  return classes_by_palette[palette]
end

---@param class string
---@return boolean is_known In any layer or room.
function Cells:has_class(class)
  for _, placed in each(self.sheets) do
    if classes_of(placed)[class] and not placed.removed then
      return true
    end
  end
  return false
end

---Says that an option names a class that no tile has. One character is a sure mistake, and raises.
---@param label string
---@param name string
function Cells:doubt_name(label, name)
  if pcall(core.tile, name) then
    check.fail("%s: this map's tiles are not characters; use a tile's number, class or name", label)
  end
  self:warn(("%s: no colliding layer has a tile of the class or name %s"):format(label, check.show(name)))
end

---Makes a tile, or the tiles of a class, hold their groups in place. Each room may number a class in its own way.
---@param placement tileweld.Placement The one that is being added.
---@param first integer The id of its first sheet.
---@param key any One of the option's.
function Cells:add_anchor(placement, first, key)
  local label, is_found = "collapse.anchors", false
  local is_class = type(key) == "string" and not (self.placements[1] or placement).scene.characters
  local numbers = not is_class and { core.tile(key, label) }
  if numbers and numbers[1] == 0 then
    check.fail('%s: 0, "." and " " are the empty cell, which holds nothing', label)
  end
  for id = first, self.next_sheet - 1 do
    for _, number in ipairs(numbers or classes_of(self.sheets[id])[key] or NONE) do
      is_found = true
      if self.settings.type ~= "dynamic" then -- which splits wherever it is cut
        self.native:add_anchor(id, number)
      end
    end
  end
  if is_class and not (is_found or placement.room) then
    self:doubt_name(label, key)
  end
end

---@private
---@param tile tileweld.SceneTile
---@param shapes tileweld.SceneShape[]
---@param region any What makes a sensor a region of its own.
---@param scale number[]
---@param shift number[]
---@return table shapes As the native terrain takes them.
---@return table<integer, table> properties By material.
function Cells:native_shapes(tile, shapes, region, scale, shift)
  local list, properties = {}, {}
  if tile.solid == false then
    return list, properties
  end
  for _, shape in ipairs(shapes) do
    local points = shape.points
    if scale[1] ~= 1 or scale[2] ~= 1 or shift[1] ~= 0 or shift[2] ~= 0 then
      points = {}
      for j, value in ipairs(shape.points) do
        points[j] = value * scale[2 - j % 2] + shift[2 - j % 2]
      end
    end
    local material, own_properties, top = self.materials:of(tile, shape, region)
    list[#list + 1], properties[material] = { points, material, shape.open or false }, own_properties
    if top then
      list[#list + 1], properties[top] = { points, top, shape.open or false }, own_properties
    end
  end
  if self.materials.doubt then
    self:warn(self.materials.doubt)
    self.materials.doubt = nil
  end
  return list, properties
end

---@private
---@param placed tileweld.PlacedSheet
---@param number integer
---@param tile tileweld.SceneTile
function Cells:define(placed, number, tile)
  local sx, sy = placed.scale[1], placed.scale[2]
  local shapes = tile.shapes or { { points = layout.polygon(placed.sheet) } }
  local region = tile.class ~= "" and tile.class or number
  local list, properties = self:native_shapes(tile, shapes, region, placed.scale, NO_SHIFT)
  local frame = tile.shapes and tile.frame or NO_FRAME
  local x, y = frame[1] * sx, frame[2] * sy
  local welded, problem =
    self.native:define(placed.id, number, list, x, y, x + frame[3] * sx, y + frame[4] * sy, tile.stretch)
  if not welded then
    check.fail("%s: %s", tile.label or ("layer %s, tile %d"):format(check.show(placed.sheet.layer), number), problem)
  elseif welded > 0 and tile.label then
    self:warn(("%s: its shape misses a cell border by %.3g, and was welded to it"):format(tile.label, welded))
  end
  placed.properties[tile] = properties
end

---@private
---@param placement tileweld.Placement
---@param sheet tileweld.SceneSheet
---@param layer integer
---@param scale number[]
---@return tileweld.PlacedSheet
function Cells:add_sheet(placement, sheet, layer, scale)
  local sx, sy, across, down = scale[1], scale[2], sheet.col_step, sheet.row_step
  local stagger, room = sheet.stagger or { axis = "none", parity = 0, shift = 0 }, sheet.room or NO_ROOM
  -- stylua: ignore
  local id, problem = self.native:sheet(
    layer, sheet.x * sx, sheet.y * sy, across[1] * sx, across[2] * sy, down[1] * sx, down[2] * sy,
    stagger.axis, stagger.parity, stagger.shift * (stagger.axis == "rows" and sx or sy), sheet.hexagonal,
    room[1], room[2], room[3], room[4]
  )
  if not id then
    check.fail("layer %s: %s", check.show(sheet.layer), problem)
  end
  ---@cast id integer
  self.next_sheet = id + 1
  local placed = { id = id, sheet = scene.copy(sheet), scale = scale, properties = {}, placement = placement }
  placed.sheet.grids, placed.removed, self.sheets[id] = {}, false, placed
  local numbers, tiles, grids = {}, sheet.tiles, self.is_template and NONE or sheet.grids
  if sheet.late then
    tiles = scene.copy(tiles --[[@as table]]) --[[@as table]]
    for _, grid in ipairs(grids) do
      for _, number in ipairs(keys.tiles_of(grid)) do
        tiles[number] = tiles[number] or sheet.late(number)
      end
    end
  end
  for number in each(tiles) do
    numbers[#numbers + 1] = number
  end
  placed.sheet.tiles = tiles
  table.sort(numbers)
  self:define(placed, 0, sheet.default)
  for _, number in ipairs(numbers) do
    self:define(placed, number, tiles[number])
  end
  for _, grid in ipairs(grids) do
    local loaded, why = self.native:load(id, grid, sheet.cols or 0, sheet.rows or 0)
    if not loaded then
      check.fail("layer %s: %s", check.show(sheet.layer), why)
    end
  end
  self.native:keep_source(id)
  return placed
end

---@param placement tileweld.Placement
---@param object tileweld.SceneObject
function Cells:add_object(placement, object)
  local scale, shift = placement.scale, placement.shift
  local list, properties = self:native_shapes(object, object.shapes, object.object, scale, shift)
  if #list == 0 then
    return
  end
  local id, problem = self.native:object(list)
  if not id then
    check.fail("layer %s, object %s: %s", check.show(object.layer), check.show(object.object.id), problem)
  end
  ---@cast id integer
  self.next_object = id + 1
  local plain = object.object
  local x, y = plain.x * scale[1] + shift[1], plain.y * scale[2] + shift[2]
  local box = { x, y, x + plain.width * scale[1], y + plain.height * scale[2] }
  self.objects[id] = { id = id, object = object, properties = properties, box = box, removed = false }
  placement.objects[plain] = self.objects[id]
end

---@param name string
---@return integer id Above 0, and never used before: a reload holds the old layers beside the new.
function Cells:new_layer_id(name)
  table.insert(self.layer_names, name)
  return #self.layer_names
end

---Adds a placement's sheets. Each new layer gets its base first: the sheet itself, or for a room an empty one like it.
---@param placement tileweld.Placement
---@param sheets tileweld.SceneSheet[]
---@param scale number[]
function Cells:add_sheets(placement, sheets, scale)
  local rest = {}
  for _, sheet in ipairs(sheets) do
    local is_new = not self.named[sheet.layer]
    if is_new then
      local base = scene.copy(sheet)
      base.grids, base.room = sheet.room and {} or sheet.grids, nil
      local layer = { id = self:new_layer_id(sheet.layer), name = sheet.layer }
      layer.base = self:add_sheet(placement, base, layer.id, scale)
      layer.base.is_outside = sheet.room ~= nil
      self.layers[#self.layers + 1], self.named[layer.name] = layer, layer
      table.insert(placement.bases, layer.base)
    end
    if sheet.room or not is_new then
      rest[#rest + 1] = sheet
    end
  end
  for i, sheet in ipairs(rest) do
    placement.sheets[i] = self:add_sheet(placement, sheet, self.named[sheet.layer].id, scale)
  end
end

---The ids of some sheets and objects: from `sheet` and `object` up to, but not with, `end_sheet` and `end_object`.
---@alias tileweld.IdRange { sheet: integer, end_sheet: integer, object: integer, end_object: integer }

---@param since? tileweld.IdRange
---@return tileweld.IdRange range All that has been added since that one began; without it, one that begins now.
function Cells:range(since)
  local range = { end_sheet = self.next_sheet, end_object = self.next_object }
  range.sheet, range.object = since and since.sheet or self.next_sheet, since and since.object or self.next_object
  return range
end

---Asks `pick` about a tile that an edit is about to bring to a layer, if it is new there. Call it before the edit.
---@param name string
---@param tile integer
function Cells:admit(name, tile)
  local layer = self.named[name]
  if tile == 0 or not layer or not layer.base.sheet.late then
    return
  elseif layer.admitted_at ~= self.next_sheet then -- a room has come since
    layer.admitted, layer.admitted_at = {}, self.next_sheet
  elseif layer.admitted[tile] then
    return
  end
  for id = layer.base.id, self.next_sheet - 1 do
    local placed = self.sheets[id]
    local sheet = placed and not placed.removed and placed.sheet
    local entry = sheet and sheet.layer == name and not sheet.tiles[tile] and sheet.late(tile)
    if sheet and entry and not sheet.tiles[tile] then -- `pick` may itself have edited the terrain
      self:define(placed, tile, entry)
      sheet.tiles[tile] = entry
    end
  end
  layer.admitted[tile] = true
end

---@param name string
---@param grid tileweld.Grid
function Cells:admit_grid(name, grid)
  if self.settings.pick then
    for _, tile in ipairs(keys.tiles_of(grid)) do
      self:admit(name, tile)
    end
  end
end

---With `pick`, the only layer on which something collides.
---@param layers tileweld.CellLayer[]
---@return tileweld.CellLayer?
local function only_layer(layers)
  local found, count = nil, 0
  for _, layer in ipairs(layers) do
    if not layer.base.sheet.idle then
      found, count = layer, count + 1
    end
  end
  return count == 1 and found or nil
end

---The named layer, or the only one.
---@param name any
---@return tileweld.CellLayer
function Cells:layer(name)
  local layers = self.layers
  local layer = name == nil and (layers[2] == nil and layers[1] or only_layer(layers)) or self.named[name]
  if not layer then
    local names = {}
    for i, known in ipairs(layers) do
      names[i] = check.show(known.name)
    end
    if #names == 0 then
      local advice = "Name a tile layer in the option layers, or take objects out with terrain:remove_object"
      check.fail("layer: this terrain has no cells, since none of its tile layers is solid. %s", advice)
    end
    check.refuse("layer", "one of " .. table.concat(names, ", "), name)
  end
  return layer --[[@as tileweld.CellLayer]]
end

return Cells
