-- A terrain's cells. Queries see an edit at once, and the engine on the next update.
local check = require("tileweld.base.check")
local core = require("tileweld.core")
local keys = require("tileweld.scene.keys")

---@class tileweld.Terrain
local Terrain = require("tileweld.terrain.class")

local check_stamp = check.options("stamp options", { "layer", "transparent" })
local check_area = check.options("grid options", { "layer", "col", "row", "width", "height" })

---@param self tileweld.Terrain
---@return tileweld.Model
local function begin_edit(self)
  local model = Terrain._check(self)
  if self._link.before_edit then
    self._link:before_edit()
  end
  self._resting, self._link.resting = false, false
  return model
end
Terrain._begin_edit = begin_edit

---@param model tileweld.Model
---@param name any
---@param tile any
---@return integer id Of the layer, which is now ready to hold the tile.
local function layer_for(model, name, tile)
  local layer = model:layer(name)
  if model.settings.pick then
    model:admit(layer.name, core.tile(tile))
  end
  return layer.id
end

---@param col any
---@param row any
---@return integer col
---@return integer row
local function check_cell(col, row)
  local most = core.limits.coordinate
  return check.integer(col, "col", -most, most), check.integer(row, "row", -most, most)
end

---@param col integer
---@param row integer
---@param layer? string Needed when there are several.
---@return integer tile 0 for an empty cell.
function Terrain:get(col, row, layer)
  local model = Terrain._check(self)
  return (model.native:get(model:layer(layer).id, col, row))
end

---@param col integer
---@param row integer
---@param layer? string
---@return string flip Of the letters "h", "v", "d" and "r".
function Terrain:flip(col, row, layer)
  local model = Terrain._check(self)
  return (model.native:flip(model:layer(layer).id, col, row))
end

---Sets one cell, anywhere.
---@param col integer
---@param row integer
---@param tile integer|string
---@param layer? string
---@param flip? string
function Terrain:set(col, row, tile, layer, flip)
  local model = begin_edit(self)
  model.native:fill(layer_for(model, layer, tile), col, row, 1, 1, tile, flip)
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
  local model = begin_edit(self)
  model.native:fill(layer_for(model, layer, tile), col, row, width, height, tile, flip)
end

---Sets the cells whose centres lie within a circle.
---@param x number In the world.
---@param y number
---@param radius number
---@param tile integer|string
---@param layer? string
---@param flip? string
function Terrain:fill_circle(x, y, radius, tile, layer, flip)
  local model = begin_edit(self)
  local placed, map_x, map_y = self:_sheet_at(x, y, layer)
  local half_width, half_height = placed.sheet.width * placed.scale[1] / 2, placed.sheet.height * placed.scale[2] / 2
  check.number(radius, "radius", 0)
  layer_for(model, layer, tile)
  model.native:fill_circle(placed.id, map_x - half_width, map_y - half_height, radius, tile, flip)
end

---Copies a grid so that its cell (0, 0) lands on (col, row). With `transparent`, its empty cells change nothing.
---@param col integer
---@param row integer
---@param grid tileweld.Grid
---@param options? { layer?: string, transparent?: boolean }
function Terrain:stamp(col, row, grid, options)
  options = check_stamp(options)
  local model = begin_edit(self)
  col, row = check_cell(col, row)
  if not core.is_grid(grid) then
    check.refuse("grid", "a Grid", grid)
  end
  for _, tile in ipairs(model.settings.pick and keys.tiles_of(grid) or {}) do
    layer_for(model, options.layer, tile)
  end
  model.native:stamp(model:layer(options.layer).id, grid, col, row, check.flag(options.transparent, "transparent"))
end

---A copy of a layer's cells, with their coordinates and flips. By default it covers the layer's bounds.
---@param options? { layer?: string, col?: integer, row?: integer, width?: integer, height?: integer }
---@return tileweld.Grid
function Terrain:grid(options)
  local area = check_area(options)
  local model = Terrain._check(self)
  local layer = model:layer(area.layer).id
  if area.col == nil and area.row == nil and area.width == nil and area.height == nil then
    area.col, area.row, area.width, area.height = model.native:bounds(layer)
  end
  return (model.native:grid(layer, area.col, area.row, area.width, area.height))
end
