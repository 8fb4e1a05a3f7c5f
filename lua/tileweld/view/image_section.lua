-- An image layer, or the image behind an LDtk level: one quad, which a repeating image stretches over the screen.

---Has the fields and methods of a section that a layer uses.
---@class tileweld.view.ImageSection
---@field part tileweld.map.Part
---@field atlas tileweld.view.Atlas
---@field at tileweld.view.Location
---@field box? number[]
---@field private texture? table
---@field private quad table
---@field private corner number[] Where the quad goes, and its scale.
local ImageSection = {}
ImageSection.__index = ImageSection

---@param part tileweld.map.Part
---@param at tileweld.view.Location
---@param atlas tileweld.view.Atlas
---@return tileweld.view.ImageSection
function ImageSection.new(part, at, atlas)
  local self, level = { part = part, at = at, atlas = atlas, corner = {} }, part.kind == "Background" and part.level
  if level then
    local x, y = (level.x + at.shift[1]) * at.scale[1], (level.y + at.shift[2]) * at.scale[2]
    self.box = { x, y, x + level.width * at.scale[1], y + level.height * at.scale[2] }
  end
  return setmetatable(self, ImageSection)
end

local EVERYWHERE = { -math.huge, -math.huge, math.huge, math.huge }

---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@return boolean any
function ImageSection:prepare(x1, y1, x2, y2)
  local picture, at, scale, shift = assert(self.part.picture), self.corner, self.at.scale, self.at.shift
  local image, clip = assert(picture.image), picture.clip or EVERYWHERE
  if not self.texture then
    self.texture, self.quad = self.atlas:texture(image, self.part.read), love.graphics.newQuad(0, 0, 1, 1, 1, 1)
  end
  local across, down = self.texture:getDimensions()
  -- Tiled shows the file as it is now, whatever size the map remembers.
  local is_whole = self.part.kind == "tiled"
  local width, height = is_whole and across or picture.width, is_whole and down or picture.height
  x1, x2 = math.floor(x1 / scale[1] - shift[1]), math.ceil(x2 / scale[1] - shift[1])
  y1, y2 = math.floor(y1 / scale[2] - shift[2]), math.ceil(y2 / scale[2] - shift[2])
  x1, y1, x2, y2 = math.max(x1, clip[1]), math.max(y1, clip[2]), math.min(x2, clip[3]), math.min(y2, clip[4])
  if not picture.repeat_x then
    x1, x2 = picture.x < x2 and picture.x + width > x1 and picture.x or math.huge, picture.x + width
  end
  if not picture.repeat_y then
    y1, y2 = picture.y < y2 and picture.y + height > y1 and picture.y or math.huge, picture.y + height
  end
  if not (x1 < x2 and y1 < y2 and width > 0 and height > 0) then
    return false
  end
  local zoom_x, zoom_y = is_whole and 1 or width / image.width, is_whole and 1 or height / image.height
  local left, top = image.x + (x1 - picture.x) % width / zoom_x, image.y + (y1 - picture.y) % height / zoom_y
  self.quad:setViewport(left, top, (x2 - x1) / zoom_x, (y2 - y1) / zoom_y, across, down)
  self.texture:setWrap(picture.repeat_x and "repeat" or "clamp", picture.repeat_y and "repeat" or "clamp")
  at[1], at[2] = (x1 + shift[1]) * scale[1], (y1 + shift[2]) * scale[2]
  at[3], at[4] = zoom_x * scale[1], zoom_y * scale[2]
  return true
end

---@param x number
---@param y number
---@param angle number
---@param scale number
function ImageSection:draw(x, y, angle, scale)
  local at = self.corner
  love.graphics.draw(self.texture, self.quad, x, y, angle, scale * at[3], scale * at[4], -at[1] / at[3], -at[2] / at[4])
end

return ImageSection
