-- A view's images. Each tile is copied onto a shared page, with its outermost pixels repeated once around it. So tiles
-- of any number of files draw in one batch, and at no zoom or position does a neighbour in the file bleed in as a line.
local check = require("tileweld.base.check")

local PAGE = 1024

---A picture's pixels on the graphics card. Its quad measures 1 by 1.
---@class tileweld.view.Sprite
---@field texture table
---@field quad table

---@alias tileweld.view.Read fun(path: string): string?, string?

---@class tileweld.view.Atlas
---@field filter string
---@field private files table<any, table> Decoded, by path and transparent colour.
---@field private textures table<table, table> Of whole files.
---@field private by_image table<tileweld.Image, tileweld.view.Sprite|false>
---@field private by_name table<string, tileweld.view.Sprite|false>
---@field private page? table Its `pixels` and `texture`, filled in shelves up to `x`, `y` and `bottom`.
---@field private blank? tileweld.view.Sprite
local Atlas = {}
Atlas.__index = Atlas

---@param filter string
---@return tileweld.view.Atlas
function Atlas.new(filter)
  local self = { filter = filter, files = {}, textures = {}, by_name = {} }
  self.by_image = setmetatable({}, { __mode = "k" })
  return setmetatable(self, Atlas)
end

---@param path any A file, or an ImageData.
---@param read tileweld.view.Read
---@return table pixels An ImageData.
function Atlas:open(path, read)
  if type(path) ~= "string" then
    return path
  elseif not self.files[path] then
    local bytes, message = read(path)
    if type(bytes) ~= "string" then
      check.fail("cannot read the image %s: %s", path, type(message) == "string" and message or "no such file")
    end
    local ok, result = pcall(function()
      return love.image.newImageData(love.filesystem.newFileData(bytes, path))
    end)
    if not ok then
      local advice = "Export it as PNG, and point the map at that file"
      check.fail("cannot decode the image %s (%s). %s", path, tostring(result):gsub("^.-:%d+: ", ""), advice)
    end
    self.files[path] = result
  end
  return self.files[path]
end

---@param read tileweld.view.Read
---@return tileweld.map.Measure
function Atlas:measurer(read)
  return function(path)
    return self:open(path, read):getDimensions()
  end
end

---@param image tileweld.Image
---@return string
local function name_of(image)
  return tostring(image.path) .. (image.transparent and "\0" .. table.concat(image.transparent, " ") or "")
end

---@private
---@param image tileweld.Image
---@param read tileweld.view.Read
---@return table pixels With its transparent colour, if it has one, taken out.
function Atlas:pixels(image, read)
  local pixels, key, name = self:open(image.path, read), image.transparent, name_of(image)
  if key and not self.files[name] then
    self.files[name] = pixels:clone()
    self.files[name]:mapPixel(function(_, _, red, green, blue, alpha)
      local distance = math.abs(red - key[1]) + math.abs(green - key[2]) + math.abs(blue - key[3])
      local kept = distance < 0.5 / 255 and 0 or 1
      return red * kept, green * kept, blue * kept, alpha * kept
    end)
  end
  return key and self.files[name] or pixels
end

---@private
---@param pixels table
---@param path any
---@return table texture
function Atlas:upload(pixels, path)
  local ok, texture = pcall(love.graphics.newImage, pixels)
  if not ok then
    check.fail("cannot draw the image %s: %s", tostring(path), tostring(texture))
  end
  texture:setFilter(self.filter, self.filter)
  return texture
end

---A whole file as a texture of its own, which can repeat.
---@param image tileweld.Image
---@param read tileweld.view.Read
---@return table texture
function Atlas:texture(image, read)
  local pixels = self:pixels(image, read)
  self.textures[pixels] = self.textures[pixels] or self:upload(pixels, image.path)
  return self.textures[pixels]
end

---@param texture table
---@param x number
---@param y number
---@param width number
---@param height number
---@return tileweld.view.Sprite
local function new_sprite(texture, x, y, width, height)
  local across, down = texture:getDimensions()
  return { texture = texture, quad = love.graphics.newQuad(x / width, y / height, 1, 1, across / width, down / height) }
end

---@private
---@param pixels table Of at most half a page each way.
---@return tileweld.view.Sprite sprite Without their border.
function Atlas:shelve(pixels)
  local page, width, height = self.page, pixels:getDimensions()
  if page and page.x + width > PAGE then
    page.x, page.y = 0, page.bottom
  end
  if not page or page.y + height > PAGE then
    page = { pixels = love.image.newImageData(PAGE, PAGE), x = 0, y = 0, bottom = 0 }
    page.texture = self:upload(page.pixels, "(a page of tiles)")
    self.page = page
  end
  -- When the window's mode changes, LÖVE 11 makes each texture again from the ImageData that it first came from.
  page.pixels:paste(pixels, page.x, page.y, 0, 0, width, height)
  page.texture:replacePixels(pixels, 1, 1, page.x, page.y, false)
  page.x, page.bottom = page.x + width, math.max(page.bottom, page.y + height)
  return new_sprite(page.texture, page.x - width + 1, page.y + 1, width - 2, height - 2)
end

---@private
---@param source table An ImageData.
---@param image tileweld.Image The part of it to take. What lies outside the file is transparent.
---@return tileweld.view.Sprite|false
function Atlas:add(source, image)
  local x, y, width, height = math.floor(image.x), math.floor(image.y), math.ceil(image.width), math.ceil(image.height)
  local across, down = source:getDimensions()
  if x >= across or y >= down or x + width <= 0 or y + height <= 0 then
    return false
  elseif math.max(width, height) > love.graphics.getSystemLimits().texturesize - 2 then
    check.fail("cannot draw the image %s: a tile of %d x %d is too large", tostring(image.path), width, height)
  end
  local pixels = love.image.newImageData(width + 2, height + 2)
  pixels:paste(source, 1, 1, x, y, width, height)
  pixels:paste(pixels, 0, 1, 1, 1, 1, height)
  pixels:paste(pixels, width + 1, 1, width, 1, 1, height)
  pixels:paste(pixels, 0, 0, 0, 1, width + 2, 1)
  pixels:paste(pixels, 0, height + 1, 0, height, width + 2, 1)
  if math.max(width, height) + 2 <= PAGE / 2 then
    return self:shelve(pixels)
  end
  return new_sprite(self:upload(pixels, image.path), 1, 1, width, height)
end

---@param image? tileweld.Image Without it, plain white.
---@param read tileweld.view.Read
---@return tileweld.view.Sprite|false sprite False if it lies outside its file.
function Atlas:sprite(image, read)
  if not image then
    self.blank = self.blank or self:shelve(love.image.newImageData(3, 3, "rgba8", ("\255"):rep(36)))
    return self.blank
  elseif self.by_image[image] == nil then
    local name = ("%d %d %d %d "):format(image.x, image.y, image.width, image.height) .. name_of(image)
    if self.by_name[name] == nil then
      self.by_name[name] = self:add(self:pixels(image, read), image)
    end
    self.by_image[image] = self.by_name[name]
  end
  return self.by_image[image]
end

return Atlas
