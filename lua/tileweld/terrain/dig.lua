-- terrain:dig, which goes through every layer, platform and piece.
local Family = require("tileweld.terrain.family")
local check = require("tileweld.base.check")
local core = require("tileweld.core")
local cell_key = require("tileweld.terrain.decoration").key
local each = require("tileweld.base.each")
local places = require("tileweld.terrain.places")

---@class tileweld.Terrain
local Terrain = require("tileweld.terrain.class")

---@class tileweld.DigOptions
---@field only? integer|string|(integer|string)[] The tiles that can be dug, named as in the option `tiles`.
---@field except? integer|string|(integer|string)[] Those that cannot.
---@field layer? string

local check_options = check.options("dig options", { "only", "except", "layer" })

local FAR = 1e15
local RIM = 1e-9 -- of the radius and of a cell, so that a centre on the rim is inside whatever the rounding

---@param cells tileweld.Cells
---@param name any
local function has_layer(cells, name)
  return cells.named[name]
end

---@param members tileweld.Terrain[]
---@param name any
---@param has fun(cells: tileweld.Cells, name: any): any
---@return boolean
local function any_has(members, name, has)
  for _, member in ipairs(members) do
    if has(member._cells, name) then
      return true
    end
  end
  return false
end

---@param cells tileweld.Cells Of the terrain that was asked.
---@param members tileweld.Terrain[]
---@param given any A tile's number, character or class, or a list of those.
---@param label string
---@return table<integer|string, true> named
local function check_tiles(cells, members, given, label)
  local named = {}
  for index, key in each(type(given) == "table" and given or { given }) do
    local is_class = type(key) == "string" and not cells.placements[1].scene.characters
    if type(index) ~= "number" then
      check.refuse(label, "a tile or a list of tiles", given)
    elseif is_class and not any_has(members, key, cells.has_class) then
      cells:doubt_name(label, key)
    end
    named[is_class and key or core.tile(key, label)] = true
  end
  return named
end

---The solid cells of one terrain whose centres lie in a circle. Where rooms overlap, a cell comes once for each.
---@param terrain tileweld.Terrain
---@param x number In the world.
---@param y number
---@param radius number
---@return tileweld.Place[]
local function solid_cells(terrain, x, y, radius)
  local cells, found = terrain._cells, {}
  local cell = math.max(cells.tile_size[1], cells.tile_size[2])
  for _, layer in ipairs(cells.layers) do
    local base = layer.base
    cell = math.max(cell, base.sheet.width * base.scale[1], base.sheet.height * base.scale[2])
  end
  x, y = terrain._mount:to_native(x, y)
  local reach = radius + cell -- a cell's shape need not cover its centre
  local owners = cells.native:solids(x - reach, y - reach, x + reach, y + reach)
  x, y = x - cells.origin[1], (y - cells.origin[2]) * (cells.settings.y_up and -1 or 1)
  for i = 1, #owners, 6 do
    local placed, col, row = not owners[i] and cells.sheets[owners[i + 1]], owners[i + 2], owners[i + 3]
    if placed then
      local centre_x, centre_y = places.centre(placed, col, row)
      local dx, dy = centre_x - x, centre_y - y
      if math.sqrt(dx * dx + dy * dy) <= radius + RIM * (radius + cell) then
        found[#found + 1] = places.describe(terrain, {}, false, placed.id, col, row, owners[i + 4], owners[i + 5])
      end
    end
  end
  return found
end

---Adds the cells that may be dug. An edit goes through all rooms, so a tile that must stay keeps those over it.
---@param dug tileweld.Place[]
---@param found tileweld.Place[] Lowest first.
---@param may_dig fun(place: tileweld.Place): boolean
local function choose(dug, found, may_dig)
  local top = {}
  for _, place in ipairs(found) do
    local layer, key = top[place.layer] or {}, cell_key(place.col, place.row)
    top[place.layer], layer[key] = layer, layer[key] ~= false and may_dig(place) and place
  end
  for _, place in ipairs(found) do
    dug[#dug + 1] = top[place.layer][cell_key(place.col, place.row)] == place and place or nil
  end
end

---Empties the solid cells whose centres lie in a circle: in every layer, and in the terrain's platforms and pieces.
---@param x number
---@param y number
---@param radius number
---@param options? tileweld.DigOptions
---@return tileweld.Place[] dug With the tiles that they had.
function Terrain:dig(x, y, radius, options)
  Terrain.pieces(self) -- raises unless something is left of it
  local cells, members, dug = self._cells, Family.members(self), {}
  x, y, radius =
    check.number(x, "x", -FAR, FAR), check.number(y, "y", -FAR, FAR), check.number(radius, "radius", 0, FAR)
  options = check_options(options)
  local only = options.only ~= nil and check_tiles(cells, members, options.only, "only")
  local except = check_tiles(cells, members, options.except, "except")
  if options.layer ~= nil and not any_has(members, options.layer, has_layer) then
    cells:layer(options.layer) -- raises, and names those that there are
  end
  local function may_dig(place)
    local is_listed = not only or only[place.tile] or only[place.class]
    return is_listed
      and not (except[place.tile] or except[place.class])
      and place.layer == (options.layer or place.layer)
  end
  for _, member in ipairs(members) do
    choose(dug, solid_cells(member, x, y, radius), may_dig)
  end
  for _, place in ipairs(dug) do
    Terrain.set(place.terrain, place.col, place.row, 0, place.layer)
  end
  return dug
end
