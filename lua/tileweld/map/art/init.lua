-- The pictures of a map's layers, as plain data. The view draws the same ones, a chunk at a time.
local content = require("tileweld.scene.content")
local entities = require("tileweld.map.art.entities")
local flips = require("tileweld.scene.flips")
local layout = require("tileweld.scene.layout")
local ldtk = require("tileweld.map.art.ldtk")
local look = require("tileweld.map.art.look")
local parts = require("tileweld.scene.parts")
local points = require("tileweld.scene.points")
local tiled = require("tileweld.map.art.tiled")

local art = {}

---All of a map's parts, bottom first, after the images behind LDtk's levels.
---@param map tileweld.Map
---@return tileweld.map.Part[]
function art.parts(map)
  return map._drawn_parts
end

---Whether a layer is drawn without being asked for by name. LDtk's entities are the game's to draw.
---@param part tileweld.map.Part
---@return boolean
function art.is_shown(part)
  return part.visible and part.kind ~= "Entities"
end

---The picture of what a cell holds, from the cell's origin. An IntGrid with a tileset has only its rules.
---@param part tileweld.map.Part
---@param cell integer A tile with its flip bits.
---@param measure? tileweld.map.Measure
---@return tileweld.Picture?
function art.in_cell(part, cell, measure)
  local tile, flip = flips.split(cell)
  if part.kind == "tiled" then
    return tiled.in_cell(part, tile, flip, measure)
  elseif part.kind == "IntGrid" then
    local color, size = (part.paint.colors or {})[tile], part.plane.width
    return color and { color = color, x = 0, y = 0, width = size, height = size, flip = "", angle = 0 }
  elseif part.paint then
    return ldtk.tile(part, tile - 1, (flip:gsub("[dr]", "")))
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

---@param part tileweld.map.Part
---@param measure tileweld.map.Measure
---@return tileweld.Picture[] pictures Enough of a layer's to name all its images.
local function sample(part, measure)
  if part.type ~= "tiles" then
    return art.loose(part)
  elseif part.paint then
    return { part.art.count > 0 and ldtk.tile(part, 0, "") or nil }
  end
  local pictures = {}
  for _, tile in ipairs(parts.tiles_in(part)) do
    pictures[#pictures + 1] = art.in_cell(part, tile, measure)
  end
  return pictures
end

---Measures the files that the visible layers show.
---@param map tileweld.Map
---@param measure tileweld.map.Measure
function art.open_images(map, measure)
  for _, part in ipairs(map._drawn_parts) do
    if art.is_shown(part) then
      for _, picture in ipairs(sample(part, measure)) do
        for _, frame in ipairs(picture.frames or { picture }) do
          measure(frame.image.path)
        end
      end
    end
  end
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
  local plane = assert(part.plane)
  local pictures, known, order = {}, {}, tiled.order(part, plane)
  parts.each_cell(part, function(col, row, tile, flip)
    local cell = flips.join(tile, flip)
    known[cell] = known[cell] or art.in_cell(part, cell)
    if known[cell] then
      local picture = moved(known[cell], layout.corner(plane, col, row))
      picture.col, picture.row, picture.tile, pictures[#pictures + 1] = col, row, tile, picture
    end
  end)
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
  local pictures, size, clip = {}, part.plane.width, ldtk.clip(part.level)
  local left, top = layout.corner(assert(part.plane), part.cols, part.rows)
  part.art:each(function(x, y, tile, flip, alpha)
    local template = ldtk.tile(part, tile - 1, flip)
    if template then
      local picture = moved(template, left + x, top + y)
      picture.col, picture.row = math.floor(x / size) + part.cols, math.floor(y / size) + part.rows
      picture.tile, picture.color = tile, alpha ~= 1 and { 1, 1, 1, alpha } or nil
      local is_inside = picture.x >= clip[1] and picture.y >= clip[2]
      is_inside = is_inside and picture.x + picture.width <= clip[3] and picture.y + picture.height <= clip[4]
      picture.clip, pictures[#pictures + 1] = not is_inside and clip or nil, picture
    end
  end)
  return pictures
end

---@param map tileweld.Map
---@param name? string Of a layer or a group; without it, all that is shown.
---@return tileweld.Picture[]
function art.pictures(map, name)
  local result = {}
  for _, part in ipairs(name and parts.find(art.parts(map), name) or art.parts(map)) do
    if art.is_shown(part) or (name and parts.called(part, name) == "layer") then
      local own = part.look or look.PLAIN
      local tint, parallax = own.color, own.parallax and content.merge(own.parallax)
      local list = part.type ~= "tiles" and art.loose or part.paint and part.paint.palette and of_ldtk_tiles or of_cells
      for _, picture in ipairs(list(part)) do
        local color = picture.color or look.PLAIN.color
        picture.color = { color[1] * tint[1], color[2] * tint[2], color[3] * tint[3], color[4] * tint[4] }
        picture.layer, picture.parallax, result[#result + 1] = part.name, parallax, picture
      end
    end
  end
  return result
end

return art
