-- What a terrain knows about places: which tile is where, what is solid, and where a body is free.
local check = require("tileweld.base.check")
local core = require("tileweld.core")
local each = require("tileweld.base.each")
local layout = require("tileweld.scene.layout")
local sheet_for = require("tileweld.terrain.sheet_at")

---@class tileweld.Terrain
local Terrain = require("tileweld.terrain.class")

---The cell or the object that a piece of terrain belongs to.
---@class tileweld.Place
---@field terrain? tileweld.Terrain
---@field layer? string
---@field col? integer
---@field row? integer
---@field tile? integer
---@field flip? string
---@field object? tileweld.Object In place of a cell, for an object of a map.
---@field class? string The class or name that the map gives the tile or object.
---@field properties? table

local FLIP_UNIT = 0x10000000

-- stylua: ignore
local FLIPS = { [0] = "", "r", "d", "dr", "v", "vr", "vd", "vdr", "h", "hr", "hd", "hdr", "hv", "hvr", "hvd", "hvdr" }

---Sets the fields of a place on `target`, from what the native terrain says of an owner.
---@param target table
---@param is_object boolean
---@param id integer
---@param col integer
---@param row integer
---@param cell number
---@param material integer
---@return any target
function Terrain:_describe(target, is_object, id, col, row, cell, material)
  local object, placed = is_object and self._model.objects[id], not is_object and self._model.sheets[id]
  local definition, properties
  if not is_object then
    target.col, target.row = col, row
    if cell < FLIP_UNIT then
      target.tile, target.flip = cell, ""
    else
      target.tile, target.flip = math.floor(cell % FLIP_UNIT), FLIPS[math.floor(cell / FLIP_UNIT)]
    end
  end
  if object then
    definition, properties = object.object, object.properties
    target.layer, target.object = definition.layer, definition.object
  elseif placed then
    definition = placed.sheet.tiles[target.tile] or placed.sheet.default
    target.layer, properties = placed.sheet.layer, placed.properties[definition]
  end
  local class = definition and (definition.class ~= "" and definition.class or definition.name)
  target.terrain, target.class = self, class ~= "" and class or nil
  local surface = self._materials[material]
  target.properties = properties and properties[material] or surface.properties
  target.surface_speed = surface.surface_speed ~= 0 and surface.surface_speed or nil
  return target
end

---As the native terrain's `owner`, for a point and a normal in the world.
---@param x number
---@param y number
---@param nx number
---@param ny number
---@param material integer
---@return any ...
function Terrain:_owner(x, y, nx, ny, material)
  local _, _, cos, sin = self:_pose()
  x, y = self:_to_native(x, y)
  return self._native:owner(x, y, cos * nx + sin * ny, cos * ny - sin * nx, material)
end

---The cell or object under a point on one of the terrain's pieces, with the fields that a hit has.
---@param material integer The piece's.
---@param x number
---@param y number
---@param nx number Out of the terrain, or 0, 0.
---@param ny number
---@return table?
function Terrain:_place_at(material, x, y, nx, ny)
  if not self._alive then
    return nil
  end
  local is_object, id, col, row, cell, found = self:_owner(x, y, nx, ny, material)
  if is_object ~= nil then
    return self:_describe({ x = x, y = y, normal = { nx, ny } }, is_object, id, col, row, cell, found)
  end
end

---Whether the point is inside solid. One-way platforms and sensors are not solid.
---@param x number
---@param y number
---@return boolean
function Terrain:contains(x, y)
  Terrain._check(self)
  return (self._native:contains(self:_to_native(check.number(x, "x"), check.number(y, "y"))))
end

---A turned terrain is searched with the box around the game's box. This tells the cells in its corners apart.
---@param self tileweld.Terrain
---@param id integer Of a sheet.
---@param col integer
---@param row integer
---@param box number[] In the world.
---@return boolean
local function lies_aside(self, id, col, row, box)
  local _, _, cos, sin = self:_pose()
  local placed = self._model.sheets[id]
  local width, height = placed.sheet.width * placed.scale[1], placed.sheet.height * placed.scale[2]
  local x, y = self:_centre_of(placed, col, row)
  local wide = math.abs(cos) * width + math.abs(sin) * height + math.abs(box[3] - box[1])
  local tall = math.abs(sin) * width + math.abs(cos) * height + math.abs(box[4] - box[2])
  return sin ~= 0 and (math.abs(2 * x - box[1] - box[3]) >= wide or math.abs(2 * y - box[2] - box[4]) >= tall)
end

---The cells and objects whose solid shapes overlap the box: layer by layer in row-major order, then objects.
---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@return tileweld.Place[]
function Terrain:cells(x1, y1, x2, y2)
  Terrain._check(self)
  local box = { check.number(x1, "x1"), check.number(y1, "y1"), check.number(x2, "x2"), check.number(y2, "y2") }
  local found, places = self._native:solids(self:_box_to_native(x1, y1, x2, y2)), {}
  for i = 1, #found, 6 do
    local is_object, id, col, row = found[i], found[i + 1], found[i + 2], found[i + 3]
    if is_object or self._type == "static" or not lies_aside(self, id, col, row, box) then
      places[#places + 1] = self:_describe({}, is_object, id, col, row, found[i + 4], found[i + 5])
    end
  end
  return places
end

---@param self tileweld.Terrain
---@param x number In map space, in the game's units.
---@param y number
---@return number x
---@return number y
local function to_world(self, x, y)
  local origin = self._model.settings.origin
  return self:_to_world(origin[1] + x, origin[2] + (self._y_up and -y or y))
end

---@param placed tileweld.PlacedSheet
---@param col integer
---@param row integer
---@return number x
---@return number y
function Terrain:_centre_of(placed, col, row)
  local sheet, scale = placed.sheet, placed.scale
  local x, y = layout.corner(sheet, col, row)
  return to_world(self, (x + sheet.width / 2) * scale[1], (y + sheet.height / 2) * scale[2])
end

---@param x any In the world.
---@param y any
---@param layer? string
---@return tileweld.PlacedSheet placed The sheet that has that place.
---@return number x In map space, in the game's units.
---@return number y
function Terrain:_sheet_at(x, y, layer)
  local model, most = self._model, 2 * core.limits.coordinate
  local origin, wide, tall = model.settings.origin, most * model.tile_size[1], most * model.tile_size[2]
  x, y = self:_to_native(check.number(x, "x"), check.number(y, "y"))
  x = check.number(x, "x", origin[1] - wide, origin[1] + wide) - origin[1]
  y = (check.number(y, "y", origin[2] - tall, origin[2] + tall) - origin[2]) * (self._y_up and -1 or 1)
  local function cell_in(placed)
    return layout.cell_at(placed.sheet, x / placed.scale[1], y / placed.scale[2])
  end
  return sheet_for(model, model:layer(layer), cell_in), x, y
end

---The cell at a position.
---@param x number
---@param y number
---@param layer? string
---@return integer col
---@return integer row
function Terrain:cell_at(x, y, layer)
  Terrain._check(self)
  local placed, map_x, map_y = self:_sheet_at(x, y, layer)
  return layout.cell_at(placed.sheet, map_x / placed.scale[1], map_y / placed.scale[2])
end

---The position of a cell's centre.
---@param col integer
---@param row integer
---@param layer? string
---@return number x
---@return number y
function Terrain:position(col, row, layer)
  local model, most = Terrain._check(self), core.limits.coordinate
  col, row = check.integer(col, "col", -most, most), check.integer(row, "row", -most, most)
  local placed = sheet_for(model, model:layer(layer), function()
    return col, row
  end)
  return self:_centre_of(placed, col, row)
end

---Where a point of the map lies in the world.
---@param x number In the map's pixels; for a grid, in cells.
---@param y number
---@param room? tileweld.Room For a point of this room's map.
---@return number x
---@return number y
function Terrain:from_map(x, y, room)
  Terrain._check(self)
  local placement = room == nil and self._placements[1] or self._rooms[room]
  if not placement then
    check.refuse("room", "a room that is in this terrain", room)
  end
  ---@cast placement tileweld.Placement
  local scale, shift = assert(placement.batch.scale), assert(placement.batch.shift)
  x, y = check.number(x, "x", -1e15, 1e15), check.number(y, "y", -1e15, 1e15)
  return to_world(self, x * scale[1] + shift[1], y * scale[2] + shift[2])
end

---@return number width In the game's units.
---@return number height
function Terrain:tile_size()
  local size = Terrain._check(self).tile_size
  return size[1], size[2]
end

---The box around every layer's cells, whether they collide or not, and the solid objects.
---@return number x1
---@return number y1
---@return number x2
---@return number y2
function Terrain:bounds()
  local model = Terrain._check(self)
  local x1, y1, x2, y2
  local function include(x, y)
    x, y = to_world(self, x, y)
    x1, y1, x2, y2 = math.min(x1 or x, x), math.min(y1 or y, y), math.max(x2 or x, x), math.max(y2 or y, y)
  end
  local function include_box(left, top, right, bottom)
    for corner = 0, 3 do
      include(corner % 2 == 0 and left or right, corner < 2 and top or bottom)
    end
  end
  for _, layer in ipairs(model.layers) do
    local col, row, width, height = model.native:bounds(layer.id)
    local sheet, sx, sy = layer.base.sheet, layer.base.scale[1], layer.base.scale[2]
    -- The cells beside the corners count too, since staggering shifts every second one.
    for _, c in ipairs(width > 0 and { 0, math.min(1, width - 1), math.max(0, width - 2), width - 1 } or {}) do
      for _, r in ipairs({ 0, math.min(1, height - 1), math.max(0, height - 2), height - 1 }) do
        local x, y = layout.corner(sheet, col + c, row + r)
        include_box(x * sx, y * sy, (x + sheet.width) * sx, (y + sheet.height) * sy)
      end
    end
  end
  for _, placed in each(model.objects) do
    if not placed.removed then
      include_box(placed.box[1], placed.box[2], placed.box[3], placed.box[4])
    end
  end
  if not x1 then
    include(0, 0)
  end
  return x1, y1, x2, y2
end

---The outlines of all that is solid now, streamed in or not, as `map:chains` gives them for the source.
---@return tileweld.Chain[]
function Terrain:chains()
  local chains = Terrain._check(self).native:outlines()
  for _, chain in ipairs(self._type ~= "static" and chains or {}) do
    local points = chain.points
    for i = 1, #points, 2 do
      points[i], points[i + 1] = self:_to_world(points[i], points[i + 1])
    end
  end
  return chains
end

---@param self tileweld.Terrain
---@param name string Of the link's method.
---@param feature string
---@return function
local function engine_method(self, name, feature)
  Terrain._check(self)
  if not self._link[name] then
    check.fail("terrain:%s is not available on this engine", feature)
  end
  return self._link[name]
end

---Moves a body that overlaps solid to the nearest place where its bounding box does not.
---@param body any A body of the terrain's world.
---@return boolean free False if there is no room within reach, and the body was left where it is.
function Terrain:push_out(body)
  local x1, y1, x2, y2, category, mask = engine_method(self, "bounds", "push_out")(self._link, body)
  x1, y1, x2, y2 = self:_box_to_native(x1, y1, x2, y2)
  local dx, dy = self._native:nearest_free(x1, y1, x2, y2, category, mask)
  local _, _, cos, sin = self:_pose()
  if dx and (dx ~= 0 or dy ~= 0) then
    engine_method(self, "move", "push_out")(self._link, body, cos * dx - sin * dy, sin * dx + cos * dy)
  end
  return dx ~= nil
end

---Lets a body fall through the one-way platform that it stands on.
---@param body any A body of the terrain's world.
function Terrain:drop_through(body)
  engine_method(self, "drop_through", "drop_through")(self._link, body)
end

---The cell or object of a contact or a ray on a love.physics World or a host's engine, or nil if it is not ours.
---@param ... any
---@return tileweld.Place?
function Terrain:locate(...)
  -- Destroying a terrain ends its contacts, and the game looks those up too.
  local locate = getmetatable(self) == Terrain and self._link.locate or engine_method(self, "locate", "locate")
  return (locate(self._link, ...))
end
