-- An image layer, or the image behind an LDtk level: one quad, which a repeating image stretches over the screen.
-- WebGL 1 repeats only textures whose sizes are powers of two, so there others take a quad for each repeat.

---Has the fields and methods of a section that a layer uses.
---@class tileweld.view.ImageSection
---@field part tileweld.map.Part
---@field atlas tileweld.view.Atlas
---@field at tileweld.view.Location
---@field box? number[]
---@field private texture? table
---@field private quad table
---@field private shown number[] The box that is on the screen, in the map's pixels.
local ImageSection = {}
ImageSection.__index = ImageSection

---@param part tileweld.map.Part
---@param at tileweld.view.Location
---@param atlas tileweld.view.Atlas
---@return tileweld.view.ImageSection
function ImageSection.new(part, at, atlas)
  local self, level = { part = part, at = at, atlas = atlas, shown = {} }, part.kind == "Background" and part.level
  if level then
    local x, y = (level.x + at.shift[1]) * at.scale[1], (level.y + at.shift[2]) * at.scale[2]
    self.box = { x, y, x + level.width * at.scale[1], y + level.height * at.scale[2] }
  end
  return setmetatable(self, ImageSection)
end

local EVERYWHERE = { -math.huge, -math.huge, math.huge, math.huge }

---Tiled shows the file as it is now, whatever size the map remembers.
---@private
---@return number width
---@return number height
---@return number zoom_x
---@return number zoom_y
function ImageSection:size()
  local picture = assert(self.part.picture)
  if self.part.kind == "tiled" then
    return self.texture:getWidth(), self.texture:getHeight(), 1, 1
  end
  return picture.width, picture.height, picture.width / picture.image.width, picture.height / picture.image.height
end

---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@return boolean any
function ImageSection:prepare(x1, y1, x2, y2)
  local picture, shown, scale, shift = assert(self.part.picture), self.shown, self.at.scale, self.at.shift
  local image, clip = assert(picture.image), picture.clip or EVERYWHERE
  if not self.texture then
    self.texture, self.quad = self.atlas:texture(image, self.part.read), love.graphics.newQuad(0, 0, 1, 1, 1, 1)
  end
  local width, height = self:size()
  x1, x2 = math.floor(x1 / scale[1] - shift[1]), math.ceil(x2 / scale[1] - shift[1])
  y1, y2 = math.floor(y1 / scale[2] - shift[2]), math.ceil(y2 / scale[2] - shift[2])
  x1, y1, x2, y2 = math.max(x1, clip[1]), math.max(y1, clip[2]), math.min(x2, clip[3]), math.min(y2, clip[4])
  if not picture.repeat_x then
    x1, x2 = picture.x < x2 and picture.x + width > x1 and picture.x or math.huge, picture.x + width
  end
  if not picture.repeat_y then
    y1, y2 = picture.y < y2 and picture.y + height > y1 and picture.y or math.huge, picture.y + height
  end
  shown[1], shown[2], shown[3], shown[4] = x1, y1, x2, y2
  return x1 < x2 and y1 < y2 and width > 0 and height > 0
end

---@param x number
---@param y number
---@param angle number
---@param scale number
function ImageSection:draw(x, y, angle, scale)
  local picture, texture, shown, at = assert(self.part.picture), assert(self.texture), self.shown, self.at
  local image, width, height, zoom_x, zoom_y = assert(picture.image), self:size()
  texture:setWrap(picture.repeat_x and "repeat" or "clamp", picture.repeat_y and "repeat" or "clamp")
  local top, wrap_x, wrap_y = shown[2], texture:getWrap()
  local scale_x, scale_y = scale * zoom_x * at.scale[1], scale * zoom_y * at.scale[2]
  while top < shown[4] - 1e-3 do
    local left, v = shown[1], (top - picture.y + 1e-6) % height - 1e-6
    local down = math.min(shown[4] - top, wrap_y == "repeat" and math.huge or height - v)
    while left < shown[3] - 1e-3 do
      local u = (left - picture.x + 1e-6) % width - 1e-6
      local across = math.min(shown[3] - left, wrap_x == "repeat" and math.huge or width - u)
      self.quad:setViewport(
        image.x + u / zoom_x,
        image.y + v / zoom_y,
        across / zoom_x,
        down / zoom_y,
        texture:getDimensions()
      )
      local origin_x, origin_y = -(left + at.shift[1]) / zoom_x, -(top + at.shift[2]) / zoom_y
      love.graphics.draw(texture, self.quad, x, y, angle, scale_x, scale_y, origin_x, origin_y)
      left = left + across
    end
    top = top + down
  end
end

return ImageSection
