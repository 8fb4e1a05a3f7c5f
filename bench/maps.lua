-- The benchmark's maps, each { name, width, height, bytes }.
local Grid = require("tileweld").Grid
local native = require("bench.native")

local maps = {}

local made = {}

function maps.square(kind, size)
  local name = kind .. " " .. size
  made[name] = made[name] or { name = name, width = size, height = size, bytes = native.map(kind, size) }
  return made[name]
end

function maps.grid(map)
  return Grid.from_bytes(map.width, map.height, map.bytes)
end

---The square of a map from (corner, corner), as a grid with the same coordinates.
function maps.crop(map, corner, size)
  local lines = {}
  for row = corner, corner + size - 1 do
    local first = row * map.width + corner + 1
    lines[#lines + 1] = map.bytes:sub(first, first + size - 1)
  end
  return Grid.from_bytes(size, size, table.concat(lines), { col = corner, row = corner })
end

---The levels in maps/grids under TILEWELD_DATA; none without that folder.
function maps.real()
  local folder, found = (os.getenv("TILEWELD_DATA") or "") .. "/maps/", {}
  local index = os.getenv("TILEWELD_DATA") and io.open(folder .. "grids.tsv")
  if not index then
    return found
  end
  for name in index:read("*a"):gmatch("\n([^\t]+)%.txt\t") do
    local file = assert(io.open(folder .. "grids/" .. name .. ".txt", "rb"))
    local grid = Grid.from_text(file:read("*a"))
    file:close()
    local _, _, width, height = grid:bounds()
    local bytes = grid:to_text():gsub("\n", ""):gsub("[^.]", "\1"):gsub("%.", "\0")
    found[#found + 1] = { name = name, width = width, height = height, bytes = bytes }
  end
  index:close()
  return found
end

---The same numbers on every Lua: each call gives one from 0 to n - 1.
function maps.random()
  local seed = 20240229
  return function(n)
    seed = seed * 16807 % 2147483647
    return math.floor(seed / 2147483647 * n)
  end
end

return maps
