-- How LDtk fits an entity's tile into the entity's box: stretched, scaled, cropped or repeated.
local Node = require("tileweld.map.read.node")
local look = require("tileweld.map.art.look")
local points = require("tileweld.scene.points")

---@class tileweld.map.EntityFit
---@field mode any LDtk's tileRenderMode.
---@field pivot number[]
---@field opacity number
---@field borders? number[] If it repeats, what is kept at the top, right, bottom and left.

---A stretch of the tile on one axis: its start and size in the image, and its start and length in the box.
---@alias tileweld.map.Span number[]

local entities = {}

---@param def tileweld.map.Node
---@param object tileweld.Object
---@param pivot_x number
---@param pivot_y number
---@return tileweld.map.EntityFit? fit nil if it shows no tile.
function entities.fit(def, object, pivot_x, pivot_y)
  local image, mode = object.image, def:get("tileRenderMode")
  if not (image and math.min(image.width, image.height, object.width, object.height) > 0) then
    return nil
  end
  local fit = { mode = mode, pivot = { pivot_x, pivot_y }, opacity = look.opacity(def, "tileOpacity") }
  if mode == "Repeat" or mode == "NineSlice" then
    local given, borders = mode == "NineSlice" and def:get("nineSliceBorders"), {}
    for side = 1, 4 do
      borders[side] = math.max(type(given) == "table" and Node.to_number(rawget(given, side)) or 0, 0)
    end
    local across = object.width / math.max(image.width - borders[2] - borders[4], 1)
    local down = object.height / math.max(image.height - borders[1] - borders[3], 1)
    def:spend("items", (across + 2) * (down + 2) / 4)
    fit.borders = borders
  end
  return fit
end

---@param size number Of the tile.
---@param length number Of the box.
---@param first number The border at its start, which does not repeat.
---@param last number
---@return tileweld.map.Span[]
local function repeated(size, length, first, last)
  local spans, middle = {}, math.max(size - first - last, 1)
  for at = first, length - last - 1e-6, middle do
    local shown = math.min(middle, length - last - at)
    spans[#spans + 1] = { first, shown, at, shown }
  end
  spans[#spans + 1] = first > 0 and { 0, first, 0, first } or nil
  spans[#spans + 1] = last > 0 and { size - last, last, length - last, last } or nil
  return spans
end

---@param object tileweld.Object
---@param fit tileweld.map.EntityFit
---@return tileweld.map.Span[] across
---@return tileweld.map.Span[] down
local function spans_of(object, fit)
  local image, mode, borders = assert(object.image), fit.mode, fit.borders
  if borders then
    return repeated(image.width, object.width, borders[4], borders[2]),
      repeated(image.height, object.height, borders[1], borders[3])
  end
  local x, y = object.width / image.width, object.height / image.height
  if mode == "FullSizeCropped" or mode == "FullSizeUncropped" then
    x, y = 1, 1
  elseif mode ~= "Stretch" then
    x = mode == "Cover" and math.max(x, y) or math.min(x, y)
    y = x
  end
  local function scaled(size, length, pivot, scale)
    local taken = (mode == "Cover" or mode == "FullSizeCropped") and math.min(size, length / scale) or size
    return { { (size - taken) * pivot, taken, (length - taken * scale) * pivot, taken * scale } }
  end
  return scaled(image.width, object.width, fit.pivot[1], x), scaled(image.height, object.height, fit.pivot[2], y)
end

---@param object tileweld.Object
---@param fit tileweld.map.EntityFit
---@param pictures tileweld.Picture[]
local function add_pictures(object, fit, pictures)
  local tile, tidy, across, down = assert(object.image), points.tidy, spans_of(object, fit)
  for _, y in ipairs(down) do
    for _, x in ipairs(across) do
      local image = { path = tile.path, x = tidy(tile.x + x[1]), y = tidy(tile.y + y[1]) }
      local picture = { image = image, object = object, color = { 1, 1, 1, fit.opacity }, flip = "", angle = 0 }
      image.width, image.height, picture.width, picture.height = tidy(x[2]), tidy(y[2]), tidy(x[4]), tidy(y[4])
      picture.x, picture.y = tidy(object.x + x[3]), tidy(object.y + y[3])
      pictures[#pictures + 1] = picture
    end
  end
end

---@param part tileweld.map.Part A layer of entities.
---@return tileweld.Picture[]
function entities.pictures(part)
  local pictures = {}
  for _, thing in ipairs(part.things) do
    if thing.fit then
      add_pictures(thing.object, thing.fit, pictures)
    end
  end
  return pictures
end

return entities
