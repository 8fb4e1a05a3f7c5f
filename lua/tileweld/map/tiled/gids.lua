-- The tilesets of one Tiled map or template, by the gids that it gives their tiles.
local Tileset = require("tileweld.map.tiled.tileset")
local cells = require("tileweld.map.read.cells")
local check = require("tileweld.base.check")
local each = require("tileweld.base.each")

---@class tileweld.map.Gids
---@field ranges { first: integer, tileset: tileweld.map.Tileset }[] In order.
---@field firsts table<tileweld.map.Tileset, integer>
local Gids = {}
Gids.__index = Gids

---@param entries tileweld.map.Node[]
---@return tileweld.map.Gids
function Gids.of(entries)
  local ranges, firsts = {}, {}
  for _, entry in ipairs(entries) do
    local range = { first = entry:integer("firstgid", 1, cells.MAX_TILE), tileset = Tileset.open(entry) }
    range.order, firsts[range.tileset] = #ranges, range.first
    ranges[#ranges + 1] = range
  end
  table.sort(ranges, function(a, b)
    return a.first < b.first or (a.first == b.first and a.order < b.order)
  end)
  return setmetatable({ ranges = ranges, firsts = firsts }, Gids)
end

---A gid belongs to the last tileset that does not start above it.
---@param gid integer Without flips.
---@return tileweld.map.Tileset? tileset
---@return integer id
function Gids:find(gid)
  local low, high = 0, #self.ranges
  while low < high do
    local middle = math.floor((low + high + 1) / 2)
    if self.ranges[middle].first <= gid then
      low = middle
    else
      high = middle - 1
    end
  end
  local range = self.ranges[low]
  return range and range.tileset, range and gid - range.first or 0
end

---The tiles as a map's tile layers show them.
---@param node tileweld.map.Node The map's.
---@param foot number[] The bottom left corner of a picture.
---@param width number The map's tile size.
---@param height number
---@return tileweld.map.Palette
function Gids:palette(node, foot, width, height)
  local known = {}
  local function describe(gid)
    local tileset, id = self:find(gid)
    if not tileset then
      return {}
    end
    local tile = tileset:tile(id)
    local fits = tileset.fits_grid or tile.width == 0 or tile.height == 0
    local box_width, box_height = fits and width or tile.width, fits and height or tile.height
    local frame, shapes = tileset:draw(tile, { foot[1], foot[2] - box_height, box_width, box_height }, "")
    return { class = tile.class, properties = tile.properties, image = tile.image, frame = frame, shapes = shapes }
  end
  local defined, weight = {}, 0
  for index, range in ipairs(self.ranges) do
    local after = self.ranges[index + 1] and self.ranges[index + 1].first or cells.MAX_TILE + 1
    node:spend("items", range.tileset.weight / 4)
    weight = weight + range.tileset.weight
    for id in each(range.tileset.tiles) do
      defined[#defined + 1] = range.first + id < after and range.first + id or nil
    end
  end
  table.sort(defined)
  return {
    gids = self,
    defined = defined,
    weight = weight,
    get = function(gid)
      known[gid] = known[gid] or describe(gid)
      return known[gid]
    end,
    label = function(gid)
      local tileset, id = self:find(gid)
      return ("tile %d"):format(gid) .. (tileset and (" (id %d in %s)"):format(id, check.show(tileset.name)) or "")
    end,
  }
end

return Gids
