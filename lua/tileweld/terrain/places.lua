-- From what the native terrain says of a position, to the cell or object that the game knows.
local check = require("tileweld.base.check")
local core = require("tileweld.core")
local flips = require("tileweld.scene.flips")
local layout = require("tileweld.scene.layout")
local rotation = require("tileweld.base.rotation")
local sheet_at = require("tileweld.terrain.cells.sheet_at")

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

local LAST_TILE = core.limits.tile

local places = {}

---Sets the fields of a place on `target`, from what the native terrain says of an owner.
---@param terrain tileweld.Terrain
---@param target table
---@param is_object boolean
---@param id integer
---@param col integer
---@param row integer
---@param cell number
---@param material integer
---@return any target
function places.describe(terrain, target, is_object, id, col, row, cell, material)
  local cells = terrain._cells
  local object, placed = is_object and cells.objects[id], not is_object and cells.sheets[id]
  local definition, properties
  if not is_object then
    target.col, target.row = col, row
    if cell <= LAST_TILE then
      target.tile, target.flip = cell, ""
    else
      target.tile, target.flip = flips.split(math.floor(cell))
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
  target.terrain, target.class = terrain, class ~= "" and class or nil
  local surface = cells.materials.list[material]
  target.properties = properties and properties[material] or surface.properties
  target.surface_speed = surface.surface_speed ~= 0 and surface.surface_speed or nil
  return target
end

---The cell or object under a point of the world, with the fields that a hit has.
---@param terrain tileweld.Terrain
---@param material integer Of the surface there.
---@param x number
---@param y number
---@param nx number Out of the terrain, or 0, 0.
---@param ny number
---@return table?
function places.at(terrain, material, x, y, nx, ny)
  if not terrain._alive then
    return nil
  end
  local own_x, own_y = terrain._mount:to_native(x, y)
  local own_nx, own_ny = rotation.to_local(0, 0, terrain._mount:angle(), nx, ny)
  local native, size = terrain._cells.native, terrain._cells.tile_size
  -- In an inner corner the point is also on the cell behind the wall, so it steps a little away from the wall.
  local out = math.min(size[1], size[2]) / 8
  local above_x, above_y, along_x, along_y =
    own_x + own_nx * out, own_y + own_ny * out, -own_ny * out / 4, own_nx * out / 4
  local step = (native:contains(above_x - along_x, above_y - along_y) and 1 or 0)
    - (native:contains(above_x + along_x, above_y + along_y) and 1 or 0)
  own_x, own_y = own_x + step * along_x, own_y + step * along_y
  local is_object, id, col, row, cell, found = native:owner(own_x, own_y, own_nx, own_ny, material)
  if is_object ~= nil then
    return places.describe(terrain, { x = x, y = y, normal = { nx, ny } }, is_object, id, col, row, cell, found)
  end
end

---@param terrain tileweld.Terrain
---@param x any In the world.
---@param y any
---@param layer? string
---@return tileweld.PlacedSheet placed The sheet that has that place.
---@return number x In map space, in the game's units.
---@return number y
function places.sheet_at(terrain, x, y, layer)
  local cells, most = terrain._cells, 2 * core.limits.coordinate
  local origin, wide, tall = cells.origin, most * cells.tile_size[1], most * cells.tile_size[2]
  x, y = terrain._mount:to_native(check.number(x, "x"), check.number(y, "y"))
  x = check.number(x, "x", origin[1] - wide, origin[1] + wide) - origin[1]
  y = (check.number(y, "y", origin[2] - tall, origin[2] + tall) - origin[2]) * (cells.settings.y_up and -1 or 1)
  local function cell_in(placed)
    return layout.cell_at(placed.sheet, x / placed.scale[1], y / placed.scale[2])
  end
  return sheet_at(cells, cells:layer(layer), cell_in), x, y
end

---@param placed tileweld.PlacedSheet
---@param col integer
---@param row integer
---@return number x Of the cell's centre, in map space.
---@return number y
function places.centre(placed, col, row)
  local sheet, scale = placed.sheet, placed.scale
  local x, y = layout.corner(sheet, col, row)
  return (x + sheet.width / 2) * scale[1], (y + sheet.height / 2) * scale[2]
end

return places
