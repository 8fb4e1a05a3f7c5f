-- Finds the places where a map asks for an entity: marker characters, Tiled objects and LDtk entities.
local each = require("tileweld.base.each")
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

---Where a room was added. For the level's own grid or map it is { col = 0, row = 0 }.
---@alias tileweld.MarkerOrigin { col: integer, row: integer, room?: tileweld.Room, layer?: string }

local markers = {}

---Whether the cells of a grid or map are characters, and not an editor's numbers.
---@param source table
---@return boolean
function markers.has_characters(source)
  return type(source) ~= "table" or source.format == "text" or source.format == "csv"
end

---@param text string
---@return integer? tile What the text stands for, if it is one character.
function markers.tile_of(text)
  return text:find("^[^\128-\191][\128-\191]*$") and tileweld.tile(text)
end

---@param terrain tileweld.Terrain
---@param source any A grid, or a map of one layer.
---@param spawners table<string, function>
---@param at tileweld.MarkerOrigin
---@return tileweld.Marker[] markers In reading order.
---@return string[] ignored The letters that are in the map only in the other case than a key's.
local function from_characters(terrain, source, spawners, at)
  local found, ignored, grid, layer = {}, {}, source, at.layer
  if type(source) == "table" then
    grid, layer = source:grid(), source.layers[1].path
  end
  for kind in each(spawners) do
    local cells = (markers.tile_of(kind) or 0) ~= 0 and grid:find(kind) or {}
    local other_case = not cells[1] and (kind:find("^%l$") and kind:upper() or kind:find("^%u$") and kind:lower())
    ignored[#ignored + 1] = other_case and not spawners[other_case] and grid:find(other_case)[1] and other_case or nil
    for _, cell in ipairs(cells) do
      local marker = { kind = kind, col = cell.col + at.col, row = cell.row + at.row, properties = {} }
      marker.x, marker.y = terrain:position(marker.col, marker.row, layer)
      marker.width, marker.height = terrain:tile_size()
      found[#found + 1] = marker
    end
  end
  table.sort(found, function(a, b)
    return a.row < b.row or (a.row == b.row and a.col < b.col)
  end)
  return found, ignored
end

---Lists the markers of the terrain's own grid or map, or of a room's.
---@param terrain tileweld.Terrain
---@param source any A grid or a map.
---@param spawners table<string, function>
---@param at tileweld.MarkerOrigin
---@return tileweld.Marker[]
---@return string[] ignored What else the map has that a key might have been meant for.
function markers.find(terrain, source, spawners, at)
  if markers.has_characters(source) then
    return from_characters(terrain, source, spawners, at)
  end
  local found, ignored, tile_width, tile_height = {}, {}, terrain:tile_size()
  for _, object in ipairs(source.objects) do
    local kind = spawners[object.class] and object.class or spawners[object.name] and object.name
    if kind then
      local marker = { kind = kind, properties = object.properties, object = object }
      marker.x, marker.y = terrain:from_map(object.x + object.width / 2, object.y + object.height / 2, at.room)
      marker.width = object.width * (tile_width / source.tile_width)
      marker.height = object.height * (tile_height / source.tile_height)
      found[#found + 1] = marker
    else
      ignored[#ignored + 1] = object.class
      ignored[#ignored + 1] = object.name
    end
  end
  return found, ignored
end

---@param found tileweld.Marker[]
---@return string[] keys For each a name that no other has, and that outlasts edits elsewhere in the map.
function markers.keys(found)
  local keys, is_used = {}, {}
  for index, marker in ipairs(found) do
    local object = marker.object
    local map = object and type(object.id) == "number" and object.level and object.level .. ":" or ""
    local key = marker.kind
      .. "@"
      .. (object and map .. tostring(object.id) or ("%d,%d"):format(marker.col, marker.row))
    keys[index], is_used[key] = is_used[key] and key .. "." .. index or key, true
  end
  return keys
end

return markers
