-- The cave's tiles, painted in code, and the options that tell the view which one a cell shows.
-- luacheck: globals love
local TILE = require("level").TILE

-- For each tile: its colour, that of its top, and that of its other edges. The last two are rock that has come loose.
local PALETTES = {
  { "#", { 0.45, 0.34, 0.44 }, { 0.42, 0.78, 0.58 }, { 0.24, 0.17, 0.28 } },
  { "*", { 0.45, 0.34, 0.44 }, { 0.42, 0.78, 0.58 }, { 0.24, 0.17, 0.28 }, spot = { 0.5, 0.9, 1 } },
  { "=", { 0.19, 0.15, 0.25 }, { 0.3, 0.26, 0.38 }, { 0.12, 0.09, 0.17 } },
  { "H", { 0.93, 0.55, 0.22 }, { 1, 0.84, 0.5 }, { 0.55, 0.25, 0.16 } },
  { "W", { 0.93, 0.55, 0.22 }, { 1, 0.84, 0.5 }, { 0.55, 0.25, 0.16 }, spot = { 0.2, 0.45, 0.7 } },
  { "C", { 0.93, 0.55, 0.22 }, { 1, 0.84, 0.5 }, { 0.55, 0.25, 0.16 }, spot = { 0.85, 1, 1 } },
  { "E", { 0.62, 0.66, 0.76 }, { 0.8, 0.84, 0.9 }, { 0.3, 0.32, 0.44 } },
  { false, { 0.8, 0.66, 0.5 }, { 0.5, 0.34, 0.26 }, { 0.5, 0.34, 0.26 } },
  { false, { 0.8, 0.66, 0.5 }, { 0.5, 0.34, 0.26 }, { 0.5, 0.34, 0.26 }, spot = { 0.5, 0.9, 1 } },
}
local SHADES, SIDES = { 1, 0.93, 0.87 }, { { 0, -1 }, { -1, 0 }, { 1, 0 }, { 0, 1 } }

-- The sheet has a row for each palette and shade, and a column for each mix of open sides.
local sheet = love.image.newImageData(16 * TILE, #PALETTES * #SHADES * TILE)
sheet:mapPixel(function(x, y)
  local open, row, u, v = math.floor(x / TILE), math.floor(y / TILE), x % TILE, y % TILE
  local palette, shade = PALETTES[math.floor(row / #SHADES) + 1], SHADES[row % #SHADES + 1]
  local color = palette[2]
  if open % 2 == 1 and v < 3 then
    color, shade = palette[3], 1
  elseif (open % 4 >= 2 and u < 2) or (open % 8 >= 4 and u >= TILE - 2) or (open >= 8 and v >= TILE - 2) then
    color, shade = palette[4], 1
  elseif palette.spot and math.abs(u - 5.5) + math.abs(v - 6) < 4.5 then
    color, shade = palette.spot, 1
  end
  return color[1] * shade, color[2] * shade, color[3] * shade, 1
end)

local RUBBLE = { ["#"] = #PALETTES - 1, ["*"] = #PALETTES }

---@param terrain tileweld.Terrain
---@return tileweld.ViewOptions
return function(terrain)
  local tiles = {}
  for index = 1, #PALETTES - 2 do
    local tile = PALETTES[index][1] --[[@as string]]
    tiles[tile] = function(col, row, around)
      local open = 0
      for bit, side in ipairs(SIDES) do
        open = open + (around(side[1], side[2]) == 0 and 2 ^ (bit - 1) or 0)
      end
      -- A piece's cells keep their col and row, where the ground itself now has nothing.
      local palette = terrain:get(col, row) == 0 and RUBBLE[tile] or index
      local shade = (col * col * 3 + row * row * 5 + col * row) % 7 % #SHADES
      return ((palette - 1) * #SHADES + shade) * 16 + open + 1
    end
  end
  return { terrain = terrain, sheet = { image = sheet, tile_size = TILE }, tiles = tiles }
end
