-- A terrain's cells: its source and its rooms, as the sheets and objects of a native terrain. It knows no engine.
local check = require("tileweld.base.check")
local core = require("tileweld.core")
local each = require("tileweld.base.each")
local layout = require("tileweld.scene.layout")
local limits = require("tileweld.base.limits")
local markers = require("tileweld.scene.markers")
local options = require("tileweld.scene.options")
local scene = require("tileweld.scene")

---What makes a room, and can make it again.
---@class tileweld.RoomRecord
---@field source tileweld.Grid|tileweld.Map A grid is a snapshot.
---@field scene? tileweld.Scene The source's, unless it is a room's grid.
---@field col integer
---@field row integer
---@field layer? string The one that a room's grid joins.
---@field room? tileweld.Room
---@field removed? boolean A removed room stays in the list only if it brought layers, since their bases stay.

---The source or a room, as it lies in a terrain.
---@class tileweld.Placement: tileweld.RoomRecord
---@field scale number[] With `shift`, what takes the lengths of its source to map space.
---@field shift number[]
---@field bases tileweld.PlacedSheet[] Of the layers that it brought. They take the edits that lie in no room.
---@field sheets tileweld.PlacedSheet[] Its others.
---@field objects table<tileweld.Object, tileweld.PlacedObject> Those that collide.
---@field ids tileweld.IdRange Of all those.
---@field gone table<tileweld.Object, true> Its objects that the game has removed.
---@field absent string[] The keys of removed objects that this version of its source lacks.

---@class tileweld.Cells
---@field placements tileweld.Placement[] The source first, and then the rooms in the order of adding.
---@field revision integer Grows whenever those, or their removed objects, change.
---@field rooms table<tileweld.Room, tileweld.Placement|false> False once removed.
---@field known table<tileweld.Object, "present"|"former"> Of every map that it was given; former after a reload.
---@field overlays table<string, tileweld.Overlay> See decoration.lua.
---@field retired { ids: tileweld.IdRange, updates: integer }[] Removed rooms that an end event may still name.
local Cells = require("tileweld.terrain.cells.sheets")

local WEAK_KEYS = { __mode = "k" }
local NONE, NO_SHIFT = {}, { 0, 0 }

-- A contact with a room that is gone ends in the step after the update that removed it.
local UPDATES_TO_REMEMBER = 3

-- How far a tile body's hull lies inside its chains, in metres: enough that a body on a chain does not touch the hull,
-- and that a piece fits the shaft that it was cut from.
Cells.SKIN = 0.0125

---@param settings tileweld.Settings
---@param tile_size number[]
---@return tileweld.Cells
local function blank(settings, tile_size)
  return setmetatable({
    settings = settings,
    origin = { 0, 0 },
    tile_size = tile_size,
    layers = {},
    layer_names = {},
    named = {},
    sheets = {},
    objects = {},
    next_sheet = 0,
    next_object = 0,
    warnings = {},
    warned = {},
    placements = {},
    revision = 0,
    rooms = setmetatable({}, WEAK_KEYS),
    known = setmetatable({}, WEAK_KEYS),
    overlays = {},
    retired = {},
  }, Cells)
end

---@param source tileweld.Grid|tileweld.Map
---@param described tileweld.Scene
---@param settings tileweld.Settings
---@param link? tileweld.Link For its meter and its categories.
---@param is_template? boolean
---@return tileweld.Cells
function Cells.new(source, described, settings, link, is_template)
  options.adopt_categories(settings, link and link.categories)
  local self = blank(settings, settings.tile_size or described.tile_size)
  self.origin, self.is_template = settings.type == "static" and settings.origin or self.origin, is_template
  self:make_native(described, link and link.meter)
  self:add_source(source, described)
  return self
end

---@param grids tileweld.Grid[]
---@return integer col, integer row, integer width, integer height
local function box_around(grids)
  local left, top, right, bottom
  for _, grid in ipairs(grids) do
    local col, row, width, height = grid:bounds()
    left, top = math.min(left or col, col), math.min(top or row, row)
    right, bottom = math.max(right or col, col + width), math.max(bottom or row, row + height)
  end
  return left or 0, top or 0, (right or 0) - (left or 0), (bottom or 0) - (top or 0)
end

-- Adding and removing.

---Adds all of a placement, or raises and adds none of it.
---@param self tileweld.Cells
---@param placement table A tileweld.RoomRecord, with its scale and shift.
---@param sheets tileweld.SceneSheet[]
---@param scale number[] Of those sheets.
---@return tileweld.Placement
local function add(self, placement, sheets, scale)
  local start, layers = self:range(), #self.layers
  placement.bases, placement.sheets, placement.objects, placement.gone, placement.absent = {}, {}, {}, {}, NONE
  local ok, message = pcall(function()
    self:add_sheets(placement, sheets, scale)
    if self.settings.collapse and not self.is_template then
      for _, key in ipairs(self.settings.collapse.anchors) do
        self:add_anchor(placement, start.sheet, key)
      end
    end
    if placement.scene and not self.is_template then
      for _, object in ipairs(placement.scene.objects) do
        self:add_object(placement, object)
      end
      for _, warning in ipairs(placement.scene.warnings) do
        self:warn(warning)
      end
    end
  end)
  placement.ids, placement.removed = self:range(start), false
  if not ok then
    self:retire(placement.ids)
    for i = #self.layers, layers + 1, -1 do
      self.named[self.layers[i].name], self.layers[i] = nil, nil
    end
    error(message, 0)
  end
  if not (core.is_grid(placement.source) or self.is_template) then
    for _, object in ipairs(placement.source.objects) do
      self.known[object] = "present"
    end
  end
  self.placements[#self.placements + 1], self.revision = placement, self.revision + 1
  return placement
end

---@param source tileweld.Grid|tileweld.Map
---@param described tileweld.Scene
---@return tileweld.Placement
function Cells:add_source(source, described)
  local scale = Cells.scale_of(described, self.tile_size)
  local placement = { source = source, scene = described, col = 0, row = 0, scale = scale, shift = NO_SHIFT }
  return (add(self, placement, described.sheets, scale))
end

---By how many of its own cells a layer moves, when its map becomes a room at (col, row).
---@param plane tileweld.map.Plane|tileweld.SceneSheet
---@param size number[] The map's tile.
---@param col integer
---@param row integer
---@return integer cols
---@return integer rows
function Cells.room_offset(plane, size, col, row)
  if plane.cell then
    return col, row
  end
  return math.floor(col * size[1] / plane.width + 0.5), math.floor(row * size[2] / plane.height + 0.5)
end

---A copy of a sheet as a room, moved by some of its own cells.
---@param original tileweld.SceneSheet
---@param col integer
---@param row integer
---@return tileweld.SceneSheet
local function as_room(original, col, row)
  local sheet, cols, rows = scene.copy(original), (original.cols or 0) + col, (original.rows or 0) + row
  local room = sheet.room and scene.copy(sheet.room) or { box_around(sheet.grids) }
  room[1], room[2] = room[1] + (sheet.room and col or cols), room[2] + (sheet.room and row or rows)
  sheet.room, sheet.cols, sheet.rows = room, cols, rows
  return sheet
end

---@param self tileweld.Cells
---@param placement table
---@param layer? string
---@return tileweld.Placement
local function add_grid(self, placement, layer)
  local joined, size = self:layer(layer), self.tile_size
  local grids = { markers.clear(placement.source, self.settings) }
  local sheet = scene.copy(joined.base.sheet, { grids = grids, cols = 0, rows = 0 })
  placement.layer, placement.scale = joined.name, size
  placement.shift = { placement.col * size[1], placement.row * size[2] }
  return (add(self, placement, { as_room(sheet, placement.col, placement.row) }, joined.base.scale))
end

---@param self tileweld.Cells
---@param placement table
---@return tileweld.Placement
local function add_map(self, placement)
  local described, col, row, sheets = placement.scene, placement.col, placement.row, {}
  local size, scale = described.tile_size, Cells.scale_of(described, self.tile_size)
  for i, sheet in ipairs(described.sheets) do
    local cols, rows = Cells.room_offset(sheet, size, col, row)
    sheets[i] = as_room(sheet, cols, rows)
    if not sheet.cell then -- cells of another size than the map's may not come out even
      sheets[i].x = sheet.x + (col * size[1] - cols * sheet.width)
      sheets[i].y = sheet.y + (row * size[2] - rows * sheet.height)
    end
  end
  local x, y = layout.shift(described.sheets[1], size, col, row)
  placement.scale, placement.shift = scale, { x / size[1] * self.tile_size[1], y / size[2] * self.tile_size[2] }
  add(self, placement, sheets, scale)
  for _, marked in ipairs(described.platforms) do
    local problem = "layer %s is marked as moving, and is left out of the room: only a terrain's own map has platforms"
    self:warn(problem:format(check.show(marked.layer)))
  end
  return placement
end

---@param like tileweld.RoomRecord
---@return tileweld.Placement
function Cells:add_room(like)
  local placement = { source = like.source, scene = like.scene, col = like.col, row = like.row, room = like.room or {} }
  placement = like.scene and add_map(self, placement) or add_grid(self, placement, like.layer)
  if like.removed then
    self:remove_room(placement)
  end
  return placement
end

---@param self tileweld.Cells
---@param ids tileweld.IdRange
---@param visit fun(by_id: table<integer, tileweld.PlacedSheet|tileweld.PlacedObject>, id: integer)
local function each_in(self, ids, visit)
  for id = ids.sheet, ids.end_sheet - 1 do
    visit(self.sheets, id)
  end
  for id = ids.object, ids.end_object - 1 do
    visit(self.objects, id)
  end
end

---Takes a range out of the native terrain. What its ids stood for is remembered for a few more updates.
---@param ids tileweld.IdRange
function Cells:retire(ids)
  self.native:remove(ids.sheet, ids.end_sheet - ids.sheet, ids.object, ids.end_object - ids.object)
  each_in(self, ids, function(by_id, id)
    if by_id[id] then
      by_id[id].removed = true
    end
  end)
  table.insert(self.retired, { ids = ids, updates = UPDATES_TO_REMEMBER })
  self.revision = self.revision + 1
end

---Counts an update.
function Cells:age()
  local kept = {}
  for _, entry in ipairs(self.retired) do
    entry.updates = entry.updates - 1
    if entry.updates > 0 then
      kept[#kept + 1] = entry
    else
      each_in(self, entry.ids, function(by_id, id)
        by_id[id] = nil
      end)
    end
  end
  self.retired = kept
end

---@param placement tileweld.Placement
function Cells:remove_room(placement)
  local ids, list = scene.copy(placement.ids), self.placements
  ids.sheet = ids.sheet + #placement.bases
  self:retire(ids)
  placement.removed, placement.sheets = true, {}
  if not placement.bases[1] then
    local index = #list
    while list[index] ~= placement do
      index = index - 1
    end
    table.remove(list, index)
  end
end

-- Objects.

---Takes one of a placement's objects out of the terrain and its picture, or puts it back.
---@param placement tileweld.Placement
---@param object tileweld.Object
---@param gone boolean
---@return boolean changed Whether that has changed what collides.
function Cells:set_gone(placement, object, gone)
  local placed = placement.objects[object]
  if (placement.gone[object] or false) == gone or not (placed or Cells.object_keys(placement)[object]) then
    return false
  elseif placed then
    self.native:show_object(placed.id, not gone)
  end
  placement.gone[object], self.revision = gone or nil, self.revision + 1
  return placed ~= nil
end

---@param object tileweld.Object
---@return string key The same for the object in each version of its file. Tiled's oldest files have no ids.
local function key_of(object)
  local id = object.id ~= 0 and object.id or ("%s %.14g %.14g"):format(object.layer, object.x, object.y)
  return (object.level or "") .. "\0" .. id
end

local keys_by_source = setmetatable({}, WEAK_KEYS)

---@param placement tileweld.Placement
---@return table keys From each of its source's objects to its key, and from each key to its object.
function Cells.object_keys(placement)
  local source = placement.source
  if not (placement.scene and placement.scene.parts) then
    return {}
  elseif not keys_by_source[source] then
    local both, counts = {}, {}
    for _, part in ipairs(placement.scene.parts) do
      for _, thing in ipairs(part.things or {}) do
        local key = key_of(thing.object)
        counts[key] = (counts[key] or 0) + 1
        key = counts[key] > 1 and key .. "\0" .. counts[key] or key
        both[key], both[thing.object] = thing.object, key
      end
    end
    keys_by_source[source] = both
  end
  return keys_by_source[source]
end

---@param object tileweld.Object
---@return tileweld.Object object What it has become, if it is of the map from before a reload; or itself.
function Cells:current_object(object)
  return self.known[object] == "former" and Cells.object_keys(self.placements[1])[key_of(object)] or object
end

-- Tile bodies.

---Readies the native terrain for a moving body. For precision, that may move its origin to the middle of the cells.
---@param link tileweld.Link
---@return boolean fits False if it has too many cells, or they lie too far apart.
function Cells:set_moving(link)
  local meter, dynamic = assert(link.meter), self.settings.type == "dynamic"
  local centred = dynamic and link.hit_body ~= nil
  local x, y = self.native:set_moving(dynamic, centred, Cells.SKIN * meter, limits.moving_reach * meter)
  self.origin = { x or 0, y or 0 }
  return x ~= nil
end

---Raises that some cells do not fit one body.
---@param what string
function Cells.refuse_size(what)
  check.fail("%s is past the limit of a tile body: 65536 cells, within 512 cells and 1000 m of its middle", what)
end

---A tile body's cells as the native terrain has them, with masses in kilograms.
---@class tileweld.Weight
---@field mass number
---@field x number The centre of mass.
---@field y number
---@field inertia number About it.
---@field box number[] Around all shapes.
---@field rim number[] The outermost vertices that collide, as x, y pairs. Just 0, 0 if nothing does.
---@field skin number How far inside those it touches the ground.

---@param meter number
---@return tileweld.Weight
function Cells:weigh(meter)
  local densities, materials = {}, self.materials.list
  for id = 0, #materials do
    densities[id + 1] = materials[id] and materials[id].density / meter ^ 2
  end
  local mass, x, y, inertia, x1, y1, x2, y2, skin, rim = self.native:weigh(densities)
  return { mass = mass, x = x, y = y, inertia = inertia, box = { x1, y1, x2, y2 }, rim = rim, skin = skin }
end

---@alias tileweld.PieceParts { layer: string, grid: tileweld.Grid }[]

---The cells of a piece, which has these layers and tiles, and the tiles of the rooms that it lies in.
---@param parts tileweld.PieceParts
---@param link tileweld.Link
---@return tileweld.Cells? cells Nil if they do not fit one body.
function Cells:new_piece(parts, link)
  local settings, list = scene.copy(self.settings), {}
  settings.type, settings.stream = "dynamic", nil
  for i, part in ipairs(parts) do
    list[i] = part.grid
  end
  local piece, native = blank(settings, self.tile_size), self.native:new_like(box_around(list))
  piece.native, piece.materials, piece.layer_names = native, self.materials:copy(native), scene.copy(self.layer_names)
  piece.next_sheet, piece.next_object = self.next_sheet, self.next_object
  for id, theirs in each(self.sheets) do
    local placed = native:has_sheet(id) and scene.copy(theirs) or nil
    if placed and placed.sheet.late then -- `pick` may add tiles to either
      placed.sheet, placed.properties = scene.copy(placed.sheet), scene.copy(placed.properties)
      placed.sheet.tiles = scene.copy(placed.sheet.tiles)
    end
    piece.sheets[id] = placed
  end
  for i, theirs in ipairs(self.layers) do
    local layer = { id = theirs.id, name = theirs.name, base = piece.sheets[theirs.base.id] }
    piece.layers[i], piece.named[layer.name] = layer, layer
  end
  for _, part in ipairs(parts) do
    piece:admit_grid(part.layer, part.grid)
    native:scatter(piece.named[part.layer].id, part.grid)
  end
  local first = scene.copy(self.placements[1]) -- it stands for the parent's source, and brings nothing
  first.bases, first.sheets, first.objects, first.gone = NONE, NONE, NONE, {}
  piece.placements[1] = first
  return piece:set_moving(link) and piece or nil
end

return Cells
