-- The pictures of a map's layers, as plain data. The view draws the same ones, a chunk at a time.
local cells = require("tileweld.map.read.cells")
local check = require("tileweld.base.check")
local content = require("tileweld.scene.content")
local layout = require("tileweld.scene.layout")
local entities = require("tileweld.map.art.entities")
local ldtk = require("tileweld.map.art.ldtk")
local look = require("tileweld.map.art.look")
local points = require("tileweld.scene.points")
local problem = require("tileweld.map.read.problem")
local rule = require("tileweld.map.solid.rule")
local tiled = require("tileweld.map.art.tiled")

local art = {}

---The numbers that a tile takes in the list of an LDtk layer: x, y, id, flips, alpha, rule and cell.
art.STRIDE = 7

---All that a map draws, bottom first.
---@param map tileweld.Map
---@return tileweld.map.Part[]
function art.parts(map)
  local parts = content.merge(map._backgrounds)
  for _, part in ipairs(map._parts) do
    parts[#parts + 1] = part
  end
  return parts
end

---Whether a layer is drawn without being asked for by name. LDtk's entities are the game's to draw.
---@param part tileweld.map.Part
---@return boolean
function art.is_shown(part)
  return part.visible and part.kind ~= "Entities"
end

---@param part tileweld.map.Part
---@param name string
---@return "layer"|"group"|nil what Whether that is the layer's name or path, or that of a group around it.
function art.called(part, name)
  if part.name == name or part.path == name then
    return "layer"
  elseif part.groups[1] and ("/" .. table.concat(part.groups, "/") .. "/"):find("/" .. name .. "/", 1, true) then
    return "group"
  end
end

---@param parts tileweld.map.Part[]
---@param name string
---@param what string
function art.refuse_name(parts, name, what)
  local names, seen = {}, {}
  for _, part in ipairs(parts) do
    names[#names + 1], seen[part.path] = not seen[part.path] and part.path or nil, true
  end
  check.fail("there is no %s %s (%ss: %s)", what, check.show(name), what, problem.listing(names))
end

---The picture of what a cell holds, from the cell's origin. An IntGrid with a tileset has only its rules.
---@param part tileweld.map.Part
---@param cell integer A tile with its flip bits.
---@param measure? tileweld.map.Measure
---@return tileweld.Picture?
function art.in_cell(part, cell, measure)
  local tile, flip = cells.split(cell)
  if part.kind == "tiled" then
    return tiled.in_cell(part, tile, flip, measure)
  elseif part.kind == "IntGrid" then
    return part.paint.colors and ldtk.square(part, tile)
  elseif part.paint then
    return ldtk.tile(part, tile - 1, (flip:find("h") and 1 or 0) + (flip:find("v") and 2 or 0))
  end
end

---The pictures of a layer that has no cells.
---@param part tileweld.map.Part
---@param measure? tileweld.map.Measure
---@return tileweld.Picture[]
function art.loose(part, measure)
  if part.type == "image" then
    return { part.picture and content.merge(part.picture) }
  end
  return part.kind == "Entities" and entities.pictures(part) or tiled.of_objects(part, measure)
end

---The files that a layer's pictures come from.
---@param part tileweld.map.Part
---@param measure tileweld.map.Measure
---@return string[]
function art.images(part, measure)
  local pictures, paths = part.type ~= "tiles" and art.loose(part) or {}, {}
  if part.paint then
    pictures[1] = part.art.count > 0 and ldtk.tile(part, 0, 0) or nil
  elseif part.type == "tiles" then
    for _, tile in ipairs(rule.tiles_in(part)) do
      pictures[#pictures + 1] = art.in_cell(part, tile, measure)
    end
  end
  for _, picture in ipairs(pictures) do
    for _, frame in ipairs(picture.frames or { picture }) do
      paths[#paths + 1] = frame.image.path
    end
  end
  return paths
end

---@param picture tileweld.Picture
---@param x number
---@param y number
---@return tileweld.Picture
local function moved(picture, x, y)
  local copy = content.merge(picture)
  copy.x, copy.y = points.tidy(picture.x + x), points.tidy(picture.y + y)
  return copy
end

---@param part tileweld.map.Part
---@return tileweld.Picture[]
local function of_cells(part)
  local plane = part.plane --[[@as tileweld.SceneSheet]]
  local pictures, known, order = {}, {}, tiled.order(part, plane)
  for _, grid in ipairs(part.grids) do
    local left, top, width, height = grid:bounds()
    for index = 0, width * height - 1 do
      local col, row = left + index % width, top + math.floor(index / width)
      local tile = grid:get(col, row)
      if tile ~= 0 then
        local cell = cells.join(tile, grid:flip(col, row))
        known[cell] = known[cell] or art.in_cell(part, cell)
        if known[cell] then
          local picture = moved(known[cell], layout.corner(plane, col + part.cols, row + part.rows))
          picture.col, picture.row, picture.tile, pictures[#pictures + 1] =
            col + part.cols, row + part.rows, tile, picture
        end
      end
    end
  end
  table.sort(pictures, function(a, b)
    local line_a, place_a = order(a.col, a.row)
    local line_b, place_b = order(b.col, b.row)
    return line_a < line_b or line_a == line_b and place_a < place_b
  end)
  return pictures
end

---@param part tileweld.map.Part
---@return tileweld.Picture[]
local function of_ldtk_tiles(part)
  local list, pictures, size, clip = part.art:list(), {}, part.plane.width, ldtk.clip(part.level)
  local left, top = layout.corner(part.plane --[[@as tileweld.SceneSheet]], part.cols, part.rows)
  for at = 1, #list, art.STRIDE do
    local x, y, template = list[at], list[at + 1], ldtk.tile(part, list[at + 2], list[at + 3])
    if template then
      local picture = moved(template, left + x, top + y)
      picture.col, picture.row = math.floor(x / size) + part.cols, math.floor(y / size) + part.rows
      picture.tile, picture.color = list[at + 2] + 1, list[at + 4] ~= 1 and { 1, 1, 1, list[at + 4] } or nil
      local is_inside = picture.x >= clip[1] and picture.y >= clip[2]
      is_inside = is_inside and picture.x + picture.width <= clip[3] and picture.y + picture.height <= clip[4]
      picture.clip, pictures[#pictures + 1] = not is_inside and clip or nil, picture
    end
  end
  return pictures
end

---@param part tileweld.map.Part
---@param result tileweld.Picture[]
local function add_pictures(part, result)
  local own = part.look or look.PLAIN
  local tint, parallax = content.merge(own.color), own.parallax and content.merge(own.parallax)
  local has_list = part.paint and part.paint.palette
  for _, picture in
    ipairs(part.type ~= "tiles" and art.loose(part) or has_list and of_ldtk_tiles(part) or of_cells(part))
  do
    local color = picture.color
    picture.color = color and { color[1] * tint[1], color[2] * tint[2], color[3] * tint[3], color[4] * tint[4] } or tint
    picture.layer, picture.parallax, result[#result + 1] = part.name, parallax, picture
  end
end

---@param map tileweld.Map
---@param name? string Of a layer or a group; without it, all that is shown.
---@return tileweld.Picture[]
function art.pictures(map, name)
  local parts, result, is_known = art.parts(map), {}, name == nil
  for _, part in ipairs(parts) do
    local what = name and art.called(part, name)
    is_known = is_known or what ~= nil
    if what == "layer" or (what or not name) and art.is_shown(part) then
      add_pictures(part, result)
    end
  end
  if not is_known then
    art.refuse_name(parts, name or "", "layer")
  end
  return result
end

return art
