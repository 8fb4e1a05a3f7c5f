-- Small maps held in memory, the real ones under TILEWELD_DATA, and measurements of their outlines.
local tileweld = require("tileweld")

local maps = {}

---Loads `path` from a table of files.
function maps.try(files, path, options)
  local all = {
    read = function(name)
      return files[name], "no such file"
    end,
  }
  for key, value in pairs(options or {}) do
    all[key] = value
  end
  return tileweld.load(path, all)
end

---Loads one file that must be good.
function maps.load(path, content, options)
  local map, message = maps.try({ [path] = content }, path, options)
  return map or error(message, 2)
end

maps.TILESET = '<tileset firstgid="1" name="plain" tilewidth="16" tileheight="16"/>'

---A .tmx file of 16 px tiles around these elements. Attributes given later win.
function maps.tmx(body, attributes)
  local all = { orientation = "orthogonal", width = 3, height = 2, tilewidth = 16, tileheight = 16 }
  for key, value in pairs(attributes or {}) do
    all[key] = value
  end
  local written = {}
  for key, value in pairs(all) do
    written[#written + 1] = ('%s="%s"'):format(key, value)
  end
  table.sort(written)
  return ('<?xml version="1.0" encoding="UTF-8"?>\n<map %s>\n%s\n</map>\n'):format(table.concat(written, " "), body)
end

function maps.tiled(body, attributes)
  return maps.load("level.tmx", maps.tmx(body, attributes))
end

---A tile layer from rows of gids, as in "1,0/0,1". `inside` goes before its data.
function maps.layer(name, rows, inside, attributes)
  local width, height = select(2, rows:match("^[^/]*"):gsub(",", "")) + 1, select(2, rows:gsub("/", "")) + 1
  local format = '<layer name="%s" width="%d" height="%d" %s>%s<data encoding="csv">\n%s\n</data></layer>'
  return format:format(name, width, height, attributes or "", inside or "", (rows:gsub("/", ",\n")))
end

---A <properties> element from a list of name, type, value, ...
function maps.properties(...)
  local list, written = { ... }, {}
  for index = 1, #list, 3 do
    local format = '<property name="%s" type="%s" value="%s"/>'
    written[#written + 1] = format:format(list[index], list[index + 1], tostring(list[index + 2]))
  end
  return "<properties>" .. table.concat(written) .. "</properties>"
end

---A tileset whose tiles, from id 0, hold these elements. Objects are wrapped in their group.
function maps.tileset(tiles, attributes, inside)
  local written = {}
  for index, tile in ipairs(tiles) do
    tile = tile:gsub("<object .*", "<objectgroup>%0</objectgroup>")
    written[index] = ('<tile id="%d">%s</tile>'):format(index - 1, tile)
  end
  local format = '<tileset firstgid="1" name="shapes" %s>%s%s</tileset>'
  return format:format(attributes or 'tilewidth="16" tileheight="16"', inside or "", table.concat(written))
end

---A grid as rows of tiles with their flips, as in "1,0/0,2h".
function maps.rows(grid)
  local left, top, width, height = grid:bounds()
  local rows = {}
  for row = top, top + height - 1 do
    local cells = {}
    for col = left, left + width - 1 do
      cells[#cells + 1] = grid:get(col, row) .. grid:flip(col, row)
    end
    rows[#rows + 1] = table.concat(cells, ",")
  end
  return table.concat(rows, "/")
end

---The area, perimeter and bounds of some chains.
function maps.measure(chains)
  local area, perimeter, box = 0, 0, { math.huge, math.huge, -math.huge, -math.huge }
  for _, chain in ipairs(chains) do
    local points = chain.points
    for index = 1, #points, 2 do
      local x, y = points[index], points[index + 1]
      local next_x, next_y = points[(index + 1) % #points + 1], points[(index + 2) % #points + 1]
      area = area + (x * next_y - next_x * y) / 2
      perimeter = perimeter + math.sqrt((next_x - x) ^ 2 + (next_y - y) ^ 2)
      box = { math.min(box[1], x), math.min(box[2], y), math.max(box[3], x), math.max(box[4], y) }
    end
  end
  return area, perimeter, box
end

---The exact outline's area and bounds, rounded to a tenth of a pixel: { area, x1, y1, x2, y2 }.
function maps.extent(map, options)
  local all = { weld = 0 }
  for key, value in pairs(options or {}) do
    all[key] = value
  end
  local area, _, box = maps.measure(map:chains(all))
  local result = { area, box[1], box[2], box[3], box[4] }
  for index, value in ipairs(result) do
    result[index] = math.floor(value * 10 + 0.5) / 10
  end
  return result
end

local data = os.getenv("TILEWELD_DATA")
maps.folder = data and data ~= "" and data .. "/maps/" or nil

---The rows of one of the tables of right answers, by column name. There are none without TILEWELD_DATA.
function maps.answers(name)
  local rows, columns = {}, nil
  for line in maps.folder and io.lines(maps.folder .. name) or function() end do
    local row = {}
    for field in line:gmatch("[^\t]+") do
      row[#row + 1] = field
      row[columns and columns[#row] or 0] = field
    end
    rows[#rows + 1] = columns and row or nil
    columns = columns or row
  end
  return rows
end

return maps
