-- What the command prints about a map.
local each = require("tileweld.base.each")
local text = require("tileweld.cli.text")

local report = {}

local FORMATS = { tiled = "Tiled", ldtk = "LDtk", text = "text", csv = "CSV" }

---@param rows any[][]
---@param right integer The column of numbers.
---@return string
local function align(rows, right)
  local widths, lines = {}, {}
  for _, row in ipairs(rows) do
    for column, cell in ipairs(row) do
      row[column] = text.plain(tostring(cell))
      widths[column] = math.min(math.max(widths[column] or 0, text.width(row[column])), 40)
    end
  end
  for index, row in ipairs(rows) do
    for column, cell in ipairs(row) do
      local padding = (" "):rep(widths[column] - text.width(cell))
      row[column] = column == right and padding .. cell or column < #row and cell .. padding or cell
    end
    lines[index] = table.concat(row, "  ") .. "\n"
  end
  return table.concat(lines)
end

---A material in a few words.
---@param material tileweld.cli.Material
---@return string
function report.material(material)
  local words = { material.one_way and "one-way" or material.sensor and "sensor" or "solid" }
  local function add(condition, format, value)
    words[#words + 1] = condition and format:format(value) or nil
  end
  add(not material.sensor, "friction %g", material.friction)
  add(material.restitution ~= 0, "restitution %g", material.restitution)
  add(material.surface_speed, "surface speed %g", material.surface_speed)
  add(material.category ~= 1, "category 0x%X", material.category)
  add(material.mask ~= 0xFFFF, "mask 0x%X", material.mask)
  local properties = {}
  for key, value in each(material.properties) do
    local shown = type(value) == "number" and ("%g"):format(value) or type(value) == "table" and "{...}" or value
    properties[#properties + 1] = material[key] == nil and tostring(key) .. " = " .. tostring(shown) or nil
  end
  table.sort(properties)
  words[#words + 1] = properties[1] and table.concat(properties, ", ")
  return table.concat(words, ", ")
end

---@param layers tileweld.cli.Layers
---@param geometry tileweld.cli.Geometry
---@return string
local function totals(layers, geometry)
  local holes = 0
  for _, chain in ipairs(geometry.chains) do
    holes = holes + (chain.hole and 1 or 0)
  end
  local loops = ("in %s, with %s"):format(text.count(#geometry.chains, "chain"), text.count(holes, "hole"))
  return align({
    { "Tiles", layers.tiles, text.also(layers.objects, "object") },
    { "Groups", geometry.groups },
    { "Rectangles", #geometry.rectangles, text.also(#geometry.polygons, "polygon") },
    { "Segments", geometry.segments, loops },
  }, 2)
end

---@param label string
---@param items string[]
---@return string
local function listing(label, items)
  local lines = {}
  for index, item in ipairs(items) do
    lines[index] = ("%s: %s\n"):format(label, text.plain(item))
  end
  return table.concat(lines)
end

---@param geometry tileweld.cli.Geometry
---@return string
function report.warnings(geometry)
  return listing("Warning", geometry.warnings)
end

---@param path string
---@param map table
---@param layers tileweld.cli.Layers
---@param geometry tileweld.cli.Geometry
---@return string
function report.whole(path, map, layers, geometry)
  local size = ("%g x %g"):format(map.tile_width * geometry.scale, map.tile_height * geometry.scale)
  local title = ("%s: %s, %s, cells of %s"):format(text.plain(path), FORMATS[map.format], map.orientation, size)
  local rows, materials = { { "Layer", "Type", "Count", "Solid" } }, {}
  for index, layer in ipairs(layers) do
    local verdict = layer.solid and ("%s (%s)"):format(layer.solid.solid, layer.solid.reason) or "no"
    rows[index + 1] = { layer.path, layer.type, layer.type == "image" and "-" or layer.count, verdict }
  end
  for index, material in ipairs(geometry.materials) do
    materials[index] = report.material(material)
  end
  return table.concat({
    title .. (#map.levels > 1 and ", " .. text.count(#map.levels, "level") or "") .. "\n",
    align(rows, 3),
    totals(layers, geometry),
    listing("Material", materials) .. (geometry.warnings[1] and report.warnings(geometry) or "No warnings.\n"),
  }, "\n")
end

return report
