-- What Tiled draws: the looks of layers, and the pictures of tiles, tile objects and image layers.
local Node = require("tileweld.map.read.node")
local content = require("tileweld.scene.content")
local each = require("tileweld.base.each")
local look = require("tileweld.map.art.look")
local points = require("tileweld.scene.points")

---An image with a tile in each cell.
---@class tileweld.map.Sheet
---@field path string
---@field width number Of a tile.
---@field height number
---@field margin number
---@field spacing number
---@field columns? integer If the file says.
---@field transparent? number[]

---@class tileweld.map.ObjectArt
---@field tileset tileweld.map.Tileset
---@field id integer
---@field depth number Where it is drawn in a layer that is sorted from the top down.
---@field opacity number

---Gives the size of an image file. Only the view has one, since loading a map opens no images.
---@alias tileweld.map.Measure fun(path: string): integer, integer

local tiled = {}

-- ---- Reading

---@class tileweld.map.TiledLook: tileweld.map.Look
---@field origin number[] Where the centre of the screen is when parallax moves nothing.

---What the layers of a map inherit.
---@param node tileweld.map.Node
---@param level? tileweld.Level
---@return tileweld.map.TiledLook
function tiled.map_look(node, level)
  local x, y = look.number(node, "parallaxoriginx", 0), look.number(node, "parallaxoriginy", 0)
  if type(node:get("parallaxorigin")) == "table" then -- as a Lua export has it
    x, y = look.number(node:child("parallaxorigin"), "x", 0), look.number(node:child("parallaxorigin"), "y", 0)
  end
  local order = node:get("renderorder")
  return {
    color = look.PLAIN.color,
    origin = { x + (level and level.x or 0), y + (level and level.y or 0) },
    order = type(order) == "string" and order or "right-down",
  }
end

---@param node tileweld.map.Node A layer or a group.
---@param group tileweld.map.TiledLook
---@return tileweld.map.TiledLook
function tiled.layer_look(node, group)
  local color, outer = look.color(node, "tintcolor") or { 1, 1, 1, 1 }, group.parallax or { x = 1, y = 1 }
  color[4] = color[4] * look.opacity(node, "opacity")
  for channel = 1, 4 do
    color[channel] = color[channel] * group.color[channel]
  end
  local x, y = outer.x * node:number("parallaxx", 1), outer.y * node:number("parallaxy", 1)
  local result = { color = color, origin = group.origin, order = group.order }
  if x ~= 1 or y ~= 1 then
    result.parallax = { x = x, y = y, origin_x = group.origin[1], origin_y = group.origin[2], scale = 1 }
  end
  if node:get("type") == "objectgroup" then
    result.order = node:get("draworder") == "index" and "index" or "topdown"
  end
  return result
end

---@param entry tileweld.map.Node A tile's.
---@return { id: integer, duration: number }[]?
function tiled.animation(entry)
  local frames = {}
  for _, frame in ipairs(look.list(entry, "animation")) do
    local shown, duration = look.number(frame, "tileid", -1), look.number(frame, "duration", 0)
    if shown >= 0 then
      frames[#frames + 1] = { id = math.floor(shown), duration = duration > 0 and duration / 1000 or math.huge }
      if duration <= 0 then -- Tiled stays on such a frame for good
        break
      end
    end
  end
  return frames[1] and frames
end

---@param node tileweld.map.Node An image layer's.
---@param x number Its offset in the map.
---@param y number
---@return tileweld.Picture?
function tiled.image_layer(node, x, y)
  local path = type(node:get("image")) == "string" and node:path("image")
  if not path then
    return nil
  elseif not node:get("offsetx") then -- where Tiled before 0.15 has its position
    x, y = x + look.number(node, "x", 0), y + look.number(node, "y", 0)
  end
  local width, height = look.number(node, "imagewidth"), look.number(node, "imageheight")
  local image = { path = path, x = 0, y = 0, width = width, height = height }
  image.transparent = look.color(node, "transparentcolor")
  local picture = { image = image, x = x, y = y, width = width, height = height, flip = "", angle = 0 }
  picture.repeat_x = Node.to_flag(node:get("repeatx")) or nil
  picture.repeat_y = Node.to_flag(node:get("repeaty")) or nil
  return picture
end

-- ---- Pictures

---The cell of a sheet with this number, counted from 0. It has no x and y if the sheet's width is unknown.
---@param sheet tileweld.map.Sheet
---@param index integer
---@param measure? tileweld.map.Measure
---@return tileweld.Image
function tiled.cut(sheet, index, measure)
  local image = { path = sheet.path, width = sheet.width, height = sheet.height, transparent = sheet.transparent }
  local across, down, columns = sheet.width + sheet.spacing, sheet.height + sheet.spacing, sheet.columns
  if not columns and measure then
    columns = math.max(math.floor((measure(sheet.path) - sheet.margin + sheet.spacing) / math.max(across, 1)), 1)
  end
  if columns then
    image.x, image.y = sheet.margin + index % columns * across, sheet.margin + math.floor(index / columns) * down
  end
  return image
end

---@param tileset tileweld.map.Tileset
---@param id integer
---@param measure? tileweld.map.Measure
---@return tileweld.Image?
local function image_of(tileset, id, measure)
  local tile = tileset:tile(id)
  if tile.is_whole_file and tile.image and measure then -- Tiled shows the file as it is now, whatever size it had
    local image = content.merge(tile.image)
    image.width, image.height = measure(image.path)
    return image
  end
  return tile.image or tileset.sheet and tiled.cut(tileset.sheet, id, measure)
end

---A tile's picture, with its size but no place, when it is given a box of this size, or else its own.
---@param tileset tileweld.map.Tileset
---@param id integer
---@param width? number
---@param height? number
---@param measure? tileweld.map.Measure
---@return tileweld.Picture?
local function fitted(tileset, id, width, height, measure)
  local image, frames = image_of(tileset, id, measure), {}
  for _, frame in ipairs(tileset:tile(id).animation or {}) do
    local shown = image_of(tileset, frame.id, measure)
    frames[#frames + 1] = shown and { image = shown, duration = frame.duration }
  end
  if not image or image.width * image.height == 0 then
    return nil
  elseif not (width and height) then
    width, height = image.width, image.height
  elseif tileset.keeps_aspect then
    local scale = math.min(width / image.width, height / image.height)
    width, height = image.width * scale, image.height * scale
  end
  return {
    image = frames[1] and frames[1].image or image,
    frames = frames[1] and frames,
    width = width,
    height = height,
  }
end

---The picture of a tile in a cell whose origin is (0, 0). A diagonal flip keeps the bottom left corner of its box in
---place. On a hexagonal map, "d" and "r" turn it by 60 and 120 degrees instead.
---@param part tileweld.map.Part
---@param tile integer
---@param flip string
---@param measure? tileweld.map.Measure
---@return tileweld.Picture?
function tiled.in_cell(part, tile, flip, measure)
  local tileset, id = part.palette.gids:find(tile)
  local frame = part.palette.get(tile).frame or {}
  local picture = tileset and fitted(tileset, id, tileset.fits_grid and frame[3] or nil, frame[4], measure)
  if not (tileset and picture) then
    return nil
  end
  local width, height = frame[3], frame[4]
  if not tileset.fits_grid then
    local growth = math.max(picture.width - width, picture.height - height, part.palette.growth or 0)
    width, height, part.palette.growth = picture.width, picture.height, growth
  end
  picture.flip, picture.angle = flip:gsub("r", ""), 0
  if part.plane.hexagonal then
    picture.flip = picture.flip:gsub("d", "")
    picture.angle = math.rad((flip:find("d") and 60 or 0) + (flip:find("r") and 120 or 0))
  elseif flip:find("d") then
    width, height, picture.width, picture.height = height, width, picture.height, picture.width
  end
  picture.x = points.tidy(frame[1] + (width - picture.width) / 2)
  picture.y = points.tidy(frame[2] + frame[4] - (height + picture.height) / 2)
  return picture
end

---The pictures of a layer's visible tile objects, in the order of drawing.
---@param part tileweld.map.Part
---@param measure? tileweld.map.Measure
---@return tileweld.Picture[]
function tiled.of_objects(part, measure)
  local things, position, pictures = {}, {}, {}
  for index, thing in ipairs(part.things) do
    things[#things + 1], position[thing] = thing.art and thing.object.visible and thing or nil, index
  end
  table.sort(things, function(a, b)
    if part.look.order == "topdown" and a.art.depth ~= b.art.depth then
      return a.art.depth < b.art.depth
    end
    return position[a] < position[b]
  end)
  for _, thing in ipairs(things) do
    local object, art, p = thing.object, thing.art, thing.object.points
    local cos, sin = math.cos(object.angle), math.sin(object.angle)
    local width, height = (p[3] - p[1]) * cos + (p[4] - p[2]) * sin, (p[8] - p[2]) * cos - (p[7] - p[1]) * sin
    local picture = fitted(art.tileset, art.id, points.tidy(width), points.tidy(height), measure)
    if picture then
      picture.flip, picture.angle, picture.color = object.flip:gsub("[dr]", ""), object.angle, { 1, 1, 1, art.opacity }
      picture.tile, picture.object = object.tile, object
      picture.x, picture.y =
        points.tidy((p[1] + p[5] - picture.width) / 2), points.tidy((p[2] + p[6] - picture.height) / 2)
      pictures[#pictures + 1] = picture
    end
  end
  return pictures
end

---How far a picture can lie outside its cell, whichever tile it shows and however it is turned.
---@param part tileweld.map.Part
---@return number
function tiled.reach(part)
  local palette, plane = assert(part.palette), assert(part.plane)
  if not palette.reach then
    local reach = 0
    for _, range in ipairs(palette.gids.ranges) do
      local tileset = range.tileset
      local size = math.max(tileset.width, tileset.height, plane.width, plane.height)
      for _, tile in each(tileset.tiles) do
        size = math.max(size, tile.width, tile.height)
      end
      local offset = math.max(math.abs(tileset.offset_x), math.abs(tileset.offset_y))
      local growth = tileset.fits_grid and size / math.max(math.min(tileset.width, tileset.height), 1) or 1
      local room = plane.cell and 0 or math.min(plane.width, plane.height) -- what an upright cell is sure to hold
      reach = math.max(reach, size * (plane.hexagonal and 1.5 or 1) - room + offset * growth)
    end
    palette.reach = reach
  end
  return palette.reach + (palette.growth or 0) * 1.5
end

---@param plane tileweld.map.Plane
---@return boolean
function tiled.is_isometric(plane)
  return plane.col_step[1] == -plane.row_step[1] and plane.col_step[2] == plane.row_step[2]
end

---Says in which order Tiled draws the cells of a layer: by line, and within a line by place.
---@param part tileweld.map.Part
---@param plane tileweld.map.Plane
---@return fun(col: integer, row: integer): integer, integer
function tiled.order(part, plane)
  local stagger, order = plane.stagger, part.look and part.look.order or ""
  local across, down = order:find("^left") and -1 or 1, order:find("up$") and -1 or 1
  if stagger then
    return function(col, row)
      return stagger.axis == "cols" and 2 * row + (col % 2 == stagger.parity and 1 or 0) or row, col
    end
  elseif tiled.is_isometric(plane) then
    return function(col, row)
      return col + row, col
    end
  end
  return function(col, row)
    return row * down, col * across
  end
end

return tiled
