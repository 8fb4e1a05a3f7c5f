-- A terrain's cells. Queries see an edit at once, and the engine on the next update.
local check = require("tileweld.base.check")
local core = require("tileweld.core")
local decoration = require("tileweld.terrain.decoration")
local places = require("tileweld.terrain.places")

---@class tileweld.Terrain
local Terrain = require("tileweld.terrain.class")

local check_stamp = check.options("stamp options", { "layer", "transparent" })
local check_area = check.options("grid options", { "layer", "col", "row", "width", "height" })

local begin_edit = Terrain._begin_edit

---@param cells tileweld.Cells
---@param name any
---@param tile any
---@return integer id Of the layer, which is now ready to hold the tile.
local function layer_for(cells, name, tile)
  local layer = cells:layer(name)
  if cells.settings.pick then
    cells:admit(layer.name, core.tile(tile))
  end
  return layer.id
end

---@param col integer
---@param row integer
---@param layer? string Needed when there are several.
---@return integer tile 0 for an empty cell.
function Terrain:get(col, row, layer)
  local cells = Terrain._check(self)
  local shown = layer ~= nil and not cells.named[layer] and decoration.get_tile(self, layer, col, row)
  return shown or (cells.native:get(cells:layer(layer).id, col, row))
end

---@param col integer
---@param row integer
---@param layer? string
---@return string flip Of the letters "h", "v", "d" and "r".
function Terrain:flip(col, row, layer)
  local cells = Terrain._check(self)
  local shown = layer ~= nil and not cells.named[layer] and select(2, decoration.get_tile(self, layer, col, row))
  return shown or (cells.native:flip(cells:layer(layer).id, col, row))
end

---Sets one cell, anywhere. On a map's layer that does not collide, that changes only the picture.
---@param col integer
---@param row integer
---@param tile integer|string
---@param layer? string
---@param flip? string
function Terrain:set(col, row, tile, layer, flip)
  local cells = begin_edit(self)
  if layer == nil or cells.named[layer] or not decoration.set_tile(self, layer, col, row, tile, flip) then
    cells.native:fill(layer_for(cells, layer, tile), col, row, 1, 1, tile, flip)
  end
end

---Sets a rectangle of cells.
---@param col integer
---@param row integer
---@param width integer
---@param height integer
---@param tile integer|string
---@param layer? string
---@param flip? string
function Terrain:fill(col, row, width, height, tile, layer, flip)
  local cells = begin_edit(self)
  cells.native:fill(layer_for(cells, layer, tile), col, row, width, height, tile, flip)
end

---Sets the cells whose centres lie within a circle.
---@param x number In the world.
---@param y number
---@param radius number
---@param tile integer|string
---@param layer? string
---@param flip? string
function Terrain:fill_circle(x, y, radius, tile, layer, flip)
  local cells = begin_edit(self)
  local placed, map_x, map_y = places.sheet_at(self, x, y, layer)
  local half_width, half_height = placed.sheet.width * placed.scale[1] / 2, placed.sheet.height * placed.scale[2] / 2
  check.number(radius, "radius", 0)
  layer_for(cells, layer, tile)
  cells.native:fill_circle(placed.id, map_x - half_width, map_y - half_height, radius, tile, flip)
end

---Copies a grid so that its cell (0, 0) lands on (col, row). With `transparent`, its empty cells change nothing.
---@param col integer
---@param row integer
---@param grid tileweld.Grid
---@param options? { layer?: string, transparent?: boolean }
function Terrain:stamp(col, row, grid, options)
  options = check_stamp(options)
  local cells = begin_edit(self)
  col, row = cells.check_cell(col, row)
  if not core.is_grid(grid) then
    check.refuse("grid", "a Grid", grid)
  end
  local layer = cells:layer(options.layer)
  cells:admit_grid(layer.name, grid)
  cells.native:stamp(layer.id, grid, col, row, check.flag(options.transparent, "transparent"))
end

---A copy of a layer's cells, with their coordinates and flips. By default it covers the layer's bounds.
---@param options? { layer?: string, col?: integer, row?: integer, width?: integer, height?: integer }
---@return tileweld.Grid
function Terrain:grid(options)
  local area = check_area(options)
  local cells = Terrain._check(self)
  local layer = cells:layer(area.layer).id
  if area.col == nil and area.row == nil and area.width == nil and area.height == nil then
    area.col, area.row, area.width, area.height = cells.native:bounds(layer)
  end
  return (cells.native:grid(layer, area.col, area.row, area.width, area.height))
end
