-- The terrain as one picture, painted pixel by pixel and repainted around the cells that change.
local paint = require("view.paint")

local TILE = 16
local noise, floor = paint.noise, math.floor

---@class platformer.Ground
---@field width integer
---@field height integer
---@field image table
---@field [string] any
local Ground = {}
Ground.__index = Ground

-- The tiles that are not earth. Each takes a pixel's place in its cell.
local BLOCKS = {}

function BLOCKS.plank(u, v)
  if v < 6 then
    return (v == 5 or u == 15) and 0x5a3630
      or v == 0 and 0xf0c184
      or (v == 2 and u % 10 == 2 or v == 4) and 0x96603c
      or 0xd39a5c
  end
end

function BLOCKS.spikes(u, v)
  local side = u % 8 - 3.5
  local inside = (v - 5) / 2.6 - math.abs(side)
  return inside >= 1 and (side < 0 and 0xf4f8ff or 0x9aa3c0) or inside >= 0 and 0x2b1d34 or nil
end

function BLOCKS.dirt(u, v)
  local crack = (v == 5 + floor(u / 3) and u < 10) or (u == 12 - floor(v / 4) and v > 2)
  if u == 15 or v == 15 then
    return 0x6b4234
  end
  return (u == 0 or v == 0) and 0xf7d596 or (crack or u == 14 or v == 14 or noise(u, v) > 0.95) and 0xb57d48 or 0xdfad68
end

function BLOCKS.gate(u, v)
  if v >= 6 and v <= 9 then
    return (v == 6 or v == 9) and 0x2b1d34 or u % 5 == 2 and 0xffd23f or 0xe5484d
  end
  return ({ 0x2b1d34, 0xdfe5f2, 0x8c94b3, 0x2b1d34 })[u % 5]
end

function BLOCKS.ice(u, v)
  local glint = (u + v == 9 or u + v == 12 or u + v == 13) and u > 2 and v > 2
  return (v == 0 or glint) and 0xf0fdff or (v == 15 or u == 15) and 0x4f9fd8 or v > 10 and 0x7ccbf0 or 0x9fe3fa
end

---What is in the cell under a pixel. The picture's border is continued outwards.
---@param x integer
---@param y integer
---@return string?
function Ground:class_at(x, y)
  x, y = math.max(0, math.min(x, self.width - 1)), math.max(0, math.min(y, self.height - 1))
  return self.cells[floor(y / TILE) * self.width + floor(x / TILE)]
end

---@param x integer
---@param y integer
---@return boolean
function Ground:is_earth(x, y)
  local class = self:class_at(x, y)
  return class == "ground"
    or (class == "rise" and x % TILE + y % TILE >= 15)
    or (class == "fall" and y % TILE >= x % TILE)
end

---How many pixels of earth lie in one direction, up to `most`.
---@return integer
function Ground:depth(x, y, dx, dy, most)
  for distance = 1, most do
    if not self:is_earth(x + dx * distance, y + dy * distance) then
      return distance - 1
    end
  end
  return most
end

---Rounded stones, laid in staggered courses.
---@return integer shift Towards the lighter (-1) or the darker (1) shade.
local function stones(x, y)
  local course = floor(y / 9)
  local stone = floor((x + course * 5) / 13)
  local size = noise(stone, course) * 7 - 3
  local dx, dy = (x + course * 5) % 13 - 6, (y % 9 - 4) * 1.5
  if size > 1.4 and dx * dx + dy * dy < size * size + 2 then
    return dy > size - 2 and 1 or -1
  end
  return 0
end

---@param x integer
---@param y integer
---@return integer
function Ground:earth(x, y)
  local theme, above = self.theme, self:depth(x, y, 0, -1, 30)
  local beside = math.min(self:depth(x, y, -1, 0, 4), self:depth(x, y, 1, 0, 4), self:depth(x, y, 0, 1, 4))
  local cover = self:class_at(x, y - above - 1)
  local open = cover == nil or cover == "rise" or cover == "fall" or cover == "plank" or cover == "gate"
  local turf = open and 4 + floor(math.abs(math.sin(x * 0.42)) * 2.6) or -2
  if above <= turf then
    return theme.turf[above < 2 and 1 or above < turf - 1 and 2 or 3]
  elseif beside == 0 or above == 0 or above == turf + 1 then
    return theme.edge
  end
  local shade = (beside < 4 or above + math.sin(x * 0.2) * 2 + (x + y) % 2 * 3 < 22) and 2 or 3
  return theme.soil[shade + stones(x, y)]
end

---Reads a rectangle of cells from the terrain and paints it.
function Ground:repaint(col1, row1, col2, row2)
  col1, col2 = math.max(col1, 0), math.min(col2, self.width / TILE - 1)
  row1, row2 = math.max(row1, 0), math.min(row2, self.height / TILE - 1)
  for row = row1, row2 do
    for col = col1, col2 do
      self.cells[row * self.width + col] = self.level.classes[self.level.terrain:get(col, row)]
    end
  end
  paint.fill(self.pixels, function(x, y)
    local block = BLOCKS[self:class_at(x, y)]
    return block and block(x % TILE, y % TILE) or self:is_earth(x, y) and self:earth(x, y) or nil
  end, col1 * TILE, row1 * TILE, (col2 - col1 + 1) * TILE, (row2 - row1 + 1) * TILE)
end

---@param level tileweld.GameLevel
---@param theme table
---@return platformer.Ground
function Ground.new(level, theme)
  local _, _, width, height = level.terrain:bounds()
  local self = setmetatable({ level = level, theme = theme, width = width, height = height, cells = {} }, Ground)
  self.pixels = love.image.newImageData(width, height)
  self:repaint(0, 0, math.huge, math.huge)
  self.image = love.graphics.newImage(self.pixels)
  level.terrain:update()
  level.terrain:on("change", function(changes)
    for _, cell in ipairs(changes) do
      self:repaint(cell.col, cell.row, cell.col, cell.row + 1)
    end
    self.image:replacePixels(self.pixels)
  end)
  return self
end

return Ground
