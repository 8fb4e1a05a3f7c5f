-- The sky, and three rows of hills that slide past at different speeds.
local paint = require("view.paint")
local screen = require("view.screen")

local graphics = love.graphics
local WIDTH = 512 -- Every layer repeats after this.

---@param theme table
---@return table image
local function paint_sky(theme)
  return paint.image(screen.width, screen.height, function(x, y)
    local dither = (x + y) % 2 * 0.12
    local from_sun = math.sqrt((x - 352) ^ 2 + (y - 30) ^ 2)
    local band = y / 170 * #theme.sky + dither + (theme.sun and math.max(0, 2.4 - from_sun / 18) or 0)
    return from_sun < 14 and theme.sun or theme.sky[math.min(math.floor(band) + 1, #theme.sky)]
  end)
end

---@param theme table
---@return table image
local function paint_clouds(theme)
  return paint.image(WIDTH, 110, function(x, y)
    local cloud = math.floor(x / 128)
    local left, base = cloud * 128 + 22 + paint.noise(cloud, 1) * 30, 54 + math.floor(paint.noise(cloud, 2) * 50)
    for puff, radius in ipairs({ 7, 13, 10, 6 }) do
      if y < base and (x - left - puff * 12) ^ 2 + (y - base + radius / 2) ^ 2 < radius ^ 2 then
        return theme.cloud[y > base - 4 and 2 or 1]
      end
    end
  end)
end

---@param theme table
---@param row integer
---@return table image
local function paint_hills(theme, row)
  local function wave(x, count)
    local phase = x / WIDTH * count * 2 * math.pi + row * row * 1.7
    return theme.jagged and math.asin(math.sin(phase)) or math.sin(phase)
  end
  return paint.image(WIDTH, screen.height, function(x, y)
    local top = 92 + row * 24 + wave(x, row + 1) * (20 - row * 3) + wave(x, row * 2 + 5) * 5
    if theme.underground then
      top = top + wave(x, 9 + row * 4) * 14
    end
    if y > top or (theme.underground and y < 200 - top + wave(x, 23) * 8) then
      return theme.snow and row == 1 and y < 101 + wave(x, 31) * 2 and theme.cloud[1] or theme.hills[row]
    end
  end)
end

local painted = {}

---@param theme table
---@param camera_x number
---@param time number
return function(theme, camera_x, time)
  if not painted[theme] then
    painted[theme] = { sky = paint_sky(theme), clouds = theme.cloud and paint_clouds(theme) }
    for row = 1, #theme.hills do
      painted[theme][row] = paint_hills(theme, row)
    end
  end
  local function slide(image, distance)
    local x = -math.floor(distance % WIDTH)
    graphics.draw(image, x, 0)
    graphics.draw(image, x + WIDTH, 0)
  end
  local layers = painted[theme]
  paint.use(0xffffff)
  graphics.draw(layers.sky)
  if layers.clouds then
    slide(layers.clouds, camera_x * 0.05 + time * 3)
  end
  for row, image in ipairs(layers) do
    slide(image, camera_x * row * 0.13)
  end
end
