-- What a terrain knows about places: which tile is where, what is solid, and where a body is free.
local check = require("tileweld.base.check")
local core = require("tileweld.core")
local each = require("tileweld.base.each")
local hits = require("tileweld.terrain.hits")
local layout = require("tileweld.scene.layout")
local places = require("tileweld.terrain.places")
local rotation = require("tileweld.base.rotation")
local sheet_at = require("tileweld.terrain.cells.sheet_at")

---@class tileweld.Terrain
local Terrain = require("tileweld.terrain.class")

local FAR = 1e15

local check_ray = hits.keys("raycast", { "mask", "category", "sensors", "into" })
local terrain_ray = core.terrain_ray

---The nearest hit on this terrain alone, or nil. The core walks the cells, so it sees what is streamed out.
---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@param options? tileweld.RayOptions
---@return tileweld.Hit?
function Terrain:raycast(x1, y1, x2, y2, options)
  local native = Terrain._check(self).native
  local mask, category, sensors, into = 0xFFFF, nil, false, nil
  if options ~= nil then
    check_ray(options)
    mask, category, sensors, into = hits.filter(self._settings.categories, options, false)
  end
  local found, fraction, x, y, nx, ny, is_object, id, col, row, cell, material =
    terrain_ray(native, mask, category, sensors, x1, y1, x2, y2, self._mount:pose())
  if found then
    return hits.on_terrain(into, self, fraction, x, y, nx, ny, is_object, id, col, row, cell, material)
  elseif found == false then
    hits.check_ends(FAR, x1, y1, x2, y2)
  end
  return nil
end

---Whether the point is inside solid. One-way platforms and sensors are not solid.
---@param x number
---@param y number
---@return boolean
function Terrain:contains(x, y)
  return (Terrain._check(self).native:contains(self._mount:to_native(check.number(x, "x"), check.number(y, "y"))))
end

---A turned terrain is searched with the box around the game's box. This tells the cells in its corners apart.
---@param mount tileweld.Mount
---@param placed tileweld.PlacedSheet
---@param col integer
---@param row integer
---@param box number[] In the world.
---@return boolean
local function lies_aside(mount, placed, col, row, box)
  local _, _, cos, sin = mount:pose()
  local width, height = placed.sheet.width * placed.scale[1], placed.sheet.height * placed.scale[2]
  local x, y = mount:from_map(places.centre(placed, col, row))
  local wide = math.abs(cos) * width + math.abs(sin) * height + math.abs(box[3] - box[1])
  local tall = math.abs(sin) * width + math.abs(cos) * height + math.abs(box[4] - box[2])
  return math.abs(2 * x - box[1] - box[3]) >= wide or math.abs(2 * y - box[2] - box[4]) >= tall
end

---The cells and objects whose solid shapes overlap the box: layer by layer in row-major order, then objects.
---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@return tileweld.Place[]
function Terrain:cells(x1, y1, x2, y2)
  local cells = Terrain._check(self)
  local mount = self._mount
  local box = { check.number(x1, "x1"), check.number(y1, "y1"), check.number(x2, "x2"), check.number(y2, "y2") }
  local found, list, is_turned = cells.native:solids(mount:box_to_native(x1, y1, x2, y2)), {}, mount:angle() ~= 0
  for i = 1, #found, 6 do
    local is_object, id, col, row = found[i], found[i + 1], found[i + 2], found[i + 3]
    if is_object or not (is_turned and lies_aside(mount, cells.sheets[id], col, row, box)) then
      list[#list + 1] = places.describe(self, {}, is_object, id, col, row, found[i + 4], found[i + 5])
    end
  end
  return list
end

---The cell at a position.
---@param x number
---@param y number
---@param layer? string
---@return integer col
---@return integer row
function Terrain:cell_at(x, y, layer)
  Terrain._check(self)
  local placed, map_x, map_y = places.sheet_at(self, x, y, layer)
  return layout.cell_at(placed.sheet, map_x / placed.scale[1], map_y / placed.scale[2])
end

---The position of a cell's centre.
---@param col integer
---@param row integer
---@param layer? string
---@return number x
---@return number y
function Terrain:position(col, row, layer)
  local cells = Terrain._check(self)
  col, row = cells.check_cell(col, row)
  local placed = sheet_at(cells, cells:layer(layer), function()
    return col, row
  end)
  return self._mount:from_map(places.centre(placed, col, row))
end

---Where a point of the map lies in the world.
---@param x number In the map's pixels; for a grid, in cells.
---@param y number
---@param room? tileweld.Room For a point of this room's map.
---@return number x
---@return number y
function Terrain:from_map(x, y, room)
  local cells = Terrain._check(self)
  local placement = room == nil and cells.placements[1] or cells.rooms[room]
  if not placement then
    check.refuse("room", "a room that is in this terrain", room)
  end
  ---@cast placement tileweld.Placement
  local scale, shift = placement.scale, placement.shift
  x, y = check.number(x, "x", -FAR, FAR), check.number(y, "y", -FAR, FAR)
  return self._mount:from_map(x * scale[1] + shift[1], y * scale[2] + shift[2])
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
  local cells = Terrain._check(self)
  local x1, y1, x2, y2
  local function include(x, y)
    x, y = self._mount:from_map(x, y)
    x1, y1, x2, y2 = math.min(x1 or x, x), math.min(y1 or y, y), math.max(x2 or x, x), math.max(y2 or y, y)
  end
  local function include_box(left, top, right, bottom)
    for corner = 0, 3 do
      include(corner % 2 == 0 and left or right, corner < 2 and top or bottom)
    end
  end
  local function include_layer(base, col, row, width, height)
    local sheet, sx, sy = base.sheet, base.scale[1], base.scale[2]
    -- The cells beside the corners count too, since staggering shifts every second one.
    for _, c in ipairs({ 0, math.min(1, width - 1), math.max(0, width - 2), width - 1 }) do
      for _, r in ipairs({ 0, math.min(1, height - 1), math.max(0, height - 2), height - 1 }) do
        local x, y = layout.corner(sheet, col + c, row + r)
        include_box(x * sx, y * sy, (x + sheet.width) * sx, (y + sheet.height) * sy)
      end
    end
  end
  for _, layer in ipairs(cells.layers) do
    local col, row, width, height = cells.native:bounds(layer.id)
    if width > 0 then
      include_layer(layer.base, col, row, width, height)
    end
  end
  for _, placed in each(cells.objects) do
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
  if self._mount.moves then
    for _, chain in ipairs(chains) do
      local points = chain.points
      for i = 1, #points, 2 do
        points[i], points[i + 1] = self._mount:to_world(points[i], points[i + 1])
      end
    end
  end
  return chains
end

---Moves a body that overlaps solid to the nearest place where its bounding box does not.
---@param body any A body of the terrain's world.
---@return boolean free False if there is no room within reach, and the body was left where it is.
function Terrain:push_out(body)
  local cells = Terrain._check(self)
  local mount = self._mount
  local link = mount.link --[[@as tileweld.SleepLink]]
  if not link.sleepers then
    check.fail("terrain:push_out is not available on this engine")
  end
  local x1, y1, x2, y2, category, mask = link:bounds(body)
  x1, y1, x2, y2 = mount:box_to_native(x1, y1, x2, y2)
  local dx, dy = cells.native:nearest_free(x1, y1, x2, y2, category, mask)
  if dx and dy and (dx ~= 0 or dy ~= 0) then
    link:move(body, rotation.to_world(0, 0, mount:angle(), dx, dy))
  end
  return dx ~= nil
end

---Lets a body fall through the one-way platform that it stands on.
---@param body any A body of the terrain's world.
function Terrain:drop_through(body)
  Terrain._check(self)
  self._mount.link:drop_through(body)
end

---The cell or object of a contact or a ray on a love.physics World or a host's engine, or nil if it is not ours.
---@param ... any
---@return tileweld.Place?
function Terrain:locate(...)
  Terrain._check_class(self) -- destroying a terrain ends its contacts, and the game looks those up too
  return (self._mount.link:locate(...))
end
