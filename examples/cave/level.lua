-- The cave as a grid: "=" is bedrock, "#" rock and "*" crystal. The ship is drawn into it too: "H" is its hull, "C" its
-- cockpit, "W" a window and "E" an engine.
local Grid = require("tileweld").Grid

local level = { TILE = 12, COLS = 80, ROWS = 45 }

local SHIP = [[
  .....HHHHH.....
  ...HHWWCWWHH...
  HHHHHHHHHHHHHHH
  HHWHHWHHHWHHWHH
  .HHHHHHHHHHHHH.
  ..E..E...E..E..]]
local SHIP_COL, SHIP_ROW = 33, 11

-- Ellipses of rock, as col, row and two radii.
-- stylua: ignore
local LUMPS = {
  { 17, 7, 1.6, 7 }, { 17, 15, 6.5, 3.6 }, { 15, 19, 2, 4 }, { 20, 18, 1.5, 3 }, -- hangs by a thread
  { 62, 6, 1.6, 5 }, { 62, 12, 4.5, 3 }, { 63, 15, 1.6, 3 }, -- and so does this
  { 72, 24, 17, 1.9 }, { 59, 24, 4.5, 2.8 }, -- an overhang
  { 38, 36, 1.7, 9 }, { 38, 28, 9, 2.2 }, -- a table
}

local function is_rock(col, row)
  local rough = math.sin(col * 0.7 + row * 0.9) * 0.5 + math.sin(col * 0.23 + 1) * 1.1
  for _, lump in ipairs(LUMPS) do
    if ((col - lump[1]) / lump[3]) ^ 2 + ((row - lump[2]) / lump[4]) ^ 2 < 1 then
      return true
    end
  end
  return row < 4 + rough or row > 39 + rough or math.abs(col - 39.5) > 36 + math.sin(row * 0.45)
end

level.grid = Grid.new(level.COLS, level.ROWS)
for row = 0, level.ROWS - 1 do
  for col = 0, level.COLS - 1 do
    local is_rim = col == 0 or row == 0 or col == level.COLS - 1 or row == level.ROWS - 1
    local is_crystal = math.sin(col * 12.9 + row * 78.2) * 437.5 % 1 < 0.035
    level.grid:set(col, row, is_rim and "=" or not is_rock(col, row) and "." or is_crystal and "*" or "#")
  end
end

local ship = Grid.from_text(SHIP, { dedent = true, col = SHIP_COL, row = SHIP_ROW })
for col, row in ship:groups()[1]:cells() do
  level.grid:set(col, row, ship:get(col, row))
end

-- A piece's cells keep their col and row, so these find the ship's parts wherever they have flown.
level.cockpit, level.engines = ship:find("C")[1], ship:find("E")
level.cannon = { x = 51 * level.TILE, y = 38.5 * level.TILE }

return level
