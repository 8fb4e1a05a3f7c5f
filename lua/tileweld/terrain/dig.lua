-- terrain:dig, which goes through every layer, platform and piece.
local check = require("tileweld.base.check")
local core = require("tileweld.core")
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

---@param terrains tileweld.Terrain[] The one that was asked comes first.
---@param given any A tile's number, character, class or name, or a list of those.
---@param label string
---@return table<integer|string, true>? named
local function check_tiles(terrains, given, label)
  if given == nil then
    return nil
  end
  local cells, named, list = terrains[1]._cells, {}, type(given) == "table" and given or { given }
  for index, key in each(list) do
    if type(index) ~= "number" then
      check.refuse(label, "a tile or a list of tiles", given)
    elseif type(key) ~= "string" or cells.placements[1].scene.characters then
      named[core.tile(key, label)] = true
    else
      local is_known = false
      for _, terrain in ipairs(terrains) do
        is_known = is_known or terrain._cells:has_class(key)
      end
      if not is_known then
        cells:doubt_name(label, key)
      end
      named[key] = true
    end
  end
  return named
end

---@param terrains tileweld.Terrain[]
---@param name any
local function check_layer(terrains, name)
  for _, terrain in ipairs(terrains) do
    if terrain._cells.named[name] then
      return
    end
  end
  terrains[1]._cells:layer(name)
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
    local layer, key = top[place.layer] or {}, place.row * 2 ^ 26 + place.col
    top[place.layer], layer[key] = layer, layer[key] ~= false and may_dig(place) and place
  end
  for _, place in ipairs(found) do
    dug[#dug + 1] = top[place.layer][place.row * 2 ^ 26 + place.col] == place and place or nil
  end
end

---Empties the solid cells whose centres lie in a circle: in every layer, and in the terrain's platforms and pieces.
---@param x number
---@param y number
---@param radius number
---@param options? tileweld.DigOptions
---@return tileweld.Place[] dug With the tiles that they had.
function Terrain:dig(x, y, radius, options)
  local pieces, terrains, dug = Terrain.pieces(self), { self }, {}
  x, y, radius =
    check.number(x, "x", -FAR, FAR), check.number(y, "y", -FAR, FAR), check.number(radius, "radius", 0, FAR)
  options = check_options(options)
  for _, list in ipairs({ self._family.platforms, pieces }) do
    for _, terrain in ipairs(list) do
      terrains[#terrains + 1] = terrain
    end
  end
  local only, except =
    check_tiles(terrains, options.only, "only"), check_tiles(terrains, options.except, "except") or {}
  if options.layer ~= nil then
    check_layer(terrains, options.layer)
  end
  local function may_dig(place)
    local is_listed = not only or only[place.tile] or only[place.class]
    return is_listed
      and not (except[place.tile] or except[place.class])
      and place.layer == (options.layer or place.layer)
  end
  for _, terrain in ipairs(terrains) do
    if not terrain:is_destroyed() then
      choose(dug, solid_cells(terrain, x, y, radius), may_dig)
    end
  end
  for i, place in ipairs(dug) do
    local terrain = place.terrain --[[@as tileweld.Terrain]]
    if i == 1 or dug[i - 1].terrain ~= terrain then
      terrain:_begin_edit()
    end
    terrain._cells.native:fill(terrain._cells.named[place.layer].id, place.col, place.row, 1, 1, 0)
  end
  return dug
end
