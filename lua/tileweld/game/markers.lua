-- Finds the places where a map asks for an entity: marker characters, Tiled objects and LDtk entities.
local Events = require("tileweld.game.events")
local tileweld = require("tileweld")

---@class tileweld.Marker
---@field kind string The character, or the object's class (its name if no class matches).
---@field x number Its centre, in the world.
---@field y number
---@field width number
---@field height number
---@field properties table<string, any>
---@field col? integer The cell of a character.
---@field row? integer
---@field object? tileweld.Object

local markers = {}

---Whether the cells of a grid or map are characters, and not an editor's numbers.
---@param source table
---@return boolean
function markers.has_characters(source)
  return type(source) ~= "table" or source.format == nil or source.format == "text" or source.format == "csv"
end

---@param terrain tileweld.Terrain
---@param grid tileweld.Grid
---@param spawners table<string, function>
---@param cols integer
---@param rows integer
---@return tileweld.Marker[] markers In reading order.
local function from_characters(terrain, grid, spawners, cols, rows)
  local x1, y1 = terrain:position(0, 0)
  local x2, y2 = terrain:position(1, 1)
  local found = {}
  for kind in pairs(spawners) do
    for _, cell in ipairs(Events.is_character(kind) and tileweld.tile(kind) ~= 0 and grid:find(kind) or {}) do
      local marker = { kind = kind, col = cell.col + cols, row = cell.row + rows, properties = {} }
      marker.x, marker.y = terrain:position(marker.col, marker.row)
      marker.width, marker.height = math.abs(x2 - x1), math.abs(y2 - y1)
      found[#found + 1] = marker
    end
  end
  table.sort(found, function(a, b)
    return a.row < b.row or (a.row == b.row and a.col < b.col)
  end)
  return found
end

---@param map tileweld.Map
---@param spawners table<string, function>
---@param options table The terrain's options, which say how the map lies in the world.
---@param cols integer
---@param rows integer
---@return tileweld.Marker[]
local function from_objects(map, spawners, options, cols, rows)
  local origin, down = options.origin or { 0, 0 }, options.y_up and -1 or 1
  local size = options.tile_size or { map.tile_width, map.tile_height }
  size = type(size) == "table" and size or { size, size }
  local scale_x, scale_y = size[1] / map.tile_width, size[2] / map.tile_height
  local found = {}
  for _, object in ipairs(map.objects) do
    local kind = spawners[object.class] and object.class or spawners[object.name] and object.name
    if kind then
      found[#found + 1] = {
        kind = kind,
        x = origin[1] + (cols * map.tile_width + object.x + object.width / 2) * scale_x,
        y = origin[2] + (rows * map.tile_height + object.y + object.height / 2) * scale_y * down,
        width = object.width * scale_x,
        height = object.height * scale_y,
        properties = object.properties,
        object = object,
      }
    end
  end
  return found
end

---Lists the markers of a grid or map that lies at `cols`, `rows` in the terrain, and empties their cells.
---@param terrain tileweld.Terrain
---@param source any A grid or a map.
---@param definition tileweld.LevelDefinition
---@param cols integer
---@param rows integer
---@return tileweld.Marker[]
function markers.take(terrain, source, definition, cols, rows)
  local spawners = definition.spawn or {}
  if not markers.has_characters(source) then
    return from_objects(source, spawners, definition.terrain or {}, cols, rows)
  end
  local grid = type(source) == "table" and source.format and source:grid() or source
  local found = from_characters(terrain, grid, spawners, cols, rows)
  for _, marker in ipairs(found) do
    terrain:set(marker.col, marker.row, 0)
  end
  return found
end

return markers
