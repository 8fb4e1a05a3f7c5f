-- Questions about a map's parts, each of which is one layer of one level.
local check = require("tileweld.base.check")
local content = require("tileweld.scene.content")
local core = require("tileweld.core")
local each = require("tileweld.base.each")
local flips = require("tileweld.scene.flips")
local plane = require("tileweld.scene.plane")

local parts = {}

---@type tileweld.map.Palette
local PLAIN = {
  defined = {},
  get = function()
    return {}
  end,
  label = function(tile)
    return "tile " .. tile
  end,
}

---The one layer of a grid, or of a text or CSV map, without its cells.
---@return tileweld.map.Part
function parts.plain()
  local part = { name = "tiles", path = "tiles", key = "tiles", groups = {}, type = "tiles", kind = "text", class = "" }
  part.visible, part.properties, part.palette = true, {}, PLAIN
  part.plane, part.cols, part.rows, part.grids = plane.orthogonal(1, 1), 0, 0, {}
  return part
end

---That of every grid.
parts.GRID = parts.plain()

---@param grids tileweld.Grid[]
---@param covered integer[] Further cells, as col, row, cell, ...
---@return integer[] tiles Those that they hold, in order.
---@return integer filled How many cells of the grids hold one.
function parts.census(grids, covered)
  local seen, tiles, filled = {}, {}, 0
  for _, grid in ipairs(grids) do
    for tile, count in each(core.grid_census(grid)) do
      seen[tile], filled = true, filled + count
    end
  end
  for index = 3, #covered, 3 do
    seen[flips.split(covered[index])] = true
  end
  for tile in each(seen) do
    tiles[#tiles + 1] = tile
  end
  table.sort(tiles)
  return tiles, filled
end

---@param part tileweld.map.Part
---@return integer[] tiles Those that it holds, in order.
function parts.tiles_in(part)
  if not part.census then
    part.census, part.filled = parts.census(part.grids or {}, part.covered or {})
  end
  return part.census
end

---@param part tileweld.map.Part
---@return integer cells How many hold a tile.
function parts.filled(part)
  return parts.tiles_in(part) and part.filled or 0
end

---Visits the cells of a tile layer that are not empty, with the map's column and row.
---@param part tileweld.map.Part
---@param visit fun(col: integer, row: integer, tile: integer, flip: string)
function parts.each_cell(part, visit)
  for _, grid in ipairs(part.grids) do
    local left, top, width, height = grid:bounds()
    for row = top, top + height - 1 do
      for col = left, left + width - 1 do
        local tile = grid:get(col, row)
        if tile ~= 0 then
          visit(col + part.cols, row + part.rows, tile, grid:flip(col, row))
        end
      end
    end
  end
end

---@param part tileweld.map.Part
---@param name string
---@return "layer"|"group"|false what Whether that is the layer's name or path, or that of a group around it.
function parts.called(part, name)
  if part.name == name or part.path == name then
    return "layer"
  end
  local groups = part.groups[1] and "/" .. table.concat(part.groups, "/") .. "/" or ""
  return groups:find("/" .. name .. "/", 1, true) ~= nil and "group"
end

---@param list tileweld.map.Part[]
---@param type? string Without it, all that are not images.
---@return tileweld.map.Part[]
function parts.of_type(list, type)
  local found = {}
  for _, part in ipairs(list) do
    found[#found + 1] = (part.type == type or not type and part.type ~= "image") and part or nil
  end
  return found
end

---Their paths, for a message.
---@param list tileweld.map.Part[]
---@return string
function parts.listing(list)
  local names, seen = {}, {}
  for _, part in ipairs(list) do
    names[#names + 1], seen[part.path] = not seen[part.path] and part.path or nil, true
  end
  return content.listing(names)
end

---Those with this name or path, or failing that those inside such a group. Raises if there are none.
---@param list tileweld.map.Part[]
---@param name string
---@param what? string What a message calls them.
---@return tileweld.map.Part[]
function parts.find(list, name, what)
  local found = { layer = {}, group = {}, [false] = {} }
  for _, part in ipairs(list) do
    table.insert(found[parts.called(part, name)], part)
  end
  if not (found.layer[1] or found.group[1]) then
    what = what or "layer"
    check.fail("there is no %s %s (%ss: %s)", what, check.show(name), what, parts.listing(list))
  end
  return found.layer[1] and found.layer or found.group
end

---The parts of the named tile layer, or of the only one.
---@param list tileweld.map.Part[]
---@param name any
---@return tileweld.map.Part[]
function parts.tile_layer(list, name)
  list = parts.of_type(list, "tiles")
  if name ~= nil then
    return (parts.find(list, check.type(name, "layer", "string"), "tile layer"))
  elseif not list[1] then
    check.fail("the map has no tile layer")
  end
  for _, part in ipairs(list) do
    if part.path ~= list[1].path then
      check.fail("layer: name one of the tile layers (%s)", parts.listing(list))
    end
  end
  return list
end

return parts
