-- The three views of a map in the command's SVG: its tiles, its groups and rectangles, and its chains.
local Path = require("tileweld.cli.svg.path")
local report = require("tileweld.cli.report")
local scaled = require("tileweld.scene.points").scaled
local text = require("tileweld.cli.text")

---@class tileweld.cli.LegendItem
---@field label string
---@field style string The attributes of its swatch.
---@field line? boolean

---@class tileweld.cli.Panel
---@field title string
---@field note string
---@field legend tileweld.cli.LegendItem[]
---@field draw fun(pixel: number): string Takes the size of a pixel in the map's units.

local FILLS = { "#8ec1ea", "#f5bd74", "#96d5a0", "#e8a3c5", "#bfaee8", "#e3d978", "#7fd3d0", "#f0a090", "#c2a98c" }
local LINES = { "#1b2430", "#0a84ff", "#009e73", "#a23b9c", "#8a6d00", "#c2185b" }
local ONE_WAY = { "#e65100", "#d50000", "#ff9100" }
local SENSORS = { "#29b6f6", "#ab47bc", "#9ccc65", "#ffca28" }
local SCENERY = 'fill="#f3f4f6" stroke="#e2e5e9"'
local SOLID = 'fill="#e4e7ec"'

---@param colours string[]
---@param index integer
---@return string
local function cycle(colours, index)
  return colours[(index - 1) % #colours + 1]
end

---@param layers tileweld.cli.Layers
---@param scale number
---@param box number[]
---@return tileweld.cli.Panel
local function tiles_panel(layers, scale, box)
  local scenery, paths, legend, smallest_cell = Path.new(box), {}, {}, math.huge
  local function add(path, blocks)
    for _, block in ipairs(blocks) do
      smallest_cell = math.min(smallest_cell, block.part.plane.width * scale, block.part.plane.height * scale)
      for _, cells in ipairs(block.grid:rectangles({ only = block.only, strategy = "greedy" })) do
        path:cells(block.part, cells, scale)
      end
    end
  end
  for _, layer in ipairs(layers) do
    local path = Path.new(box)
    add(scenery, layer.scenery)
    add(path, layer.blocks)
    for _, object in ipairs(layer.objects) do
      for _, shape in ipairs(object.shapes) do
        path:shape(scaled(shape.points, 0, 0, scale, scale), shape.open)
      end
    end
    if path.commands[1] then
      paths[#paths + 1] = path
      legend[#paths] =
        { label = layer.path, style = ('fill="%s" fill-opacity="0.8" stroke="#5b6675"'):format(cycle(FILLS, #paths)) }
    end
  end
  legend[#legend + 1] = scenery.commands[1] and { label = "no collision", style = SCENERY }
  return {
    title = "Tiles",
    note = table.concat({ text.count(layers.tiles, "tile"), text.also(layers.objects, "object") }, " "),
    legend = legend,
    draw = function(pixel)
      local width = (' stroke-width="%.4g"'):format(math.min(0.5 * pixel, smallest_cell / 16))
      local elements = { scenery:to_svg(SCENERY .. width) }
      for index, path in ipairs(paths) do
        elements[index + 1] = path:to_svg(legend[index].style .. width)
      end
      return table.concat(elements)
    end,
  }
end

---@param geometry tileweld.cli.Geometry
---@param box number[]
---@param material? integer Without it, those of all.
---@return tileweld.cli.SvgPath
local function convex_pieces(geometry, box, material)
  local path = Path.new(box)
  for _, rectangle in ipairs(geometry.rectangles) do
    if rectangle.material == (material or rectangle.material) then
      path:rectangle(rectangle.x, rectangle.y, rectangle.width, rectangle.height)
    end
  end
  for _, polygon in ipairs(geometry.polygons) do
    if polygon.material == (material or polygon.material) then
      path:line(polygon.points, true)
    end
  end
  return path
end

---@param geometry tileweld.cli.Geometry
---@param paths tileweld.cli.SvgPath[]
---@param box number[]
---@return tileweld.cli.Panel
local function groups_panel(geometry, paths, box)
  local outlines = convex_pieces(geometry, box)
  local legend = { { label = "a colour for each group", style = ('fill="%s" stroke="#1b2430"'):format(FILLS[1]) } }
  for _, material in ipairs(geometry.materials) do
    if material.sensor then
      legend[2] = { label = "sensor", style = 'fill="none" stroke="#1b2430"' }
    end
  end
  local note = text.count(geometry.groups, "group") .. ", " .. text.count(#geometry.rectangles, "rectangle")
  return {
    title = "Groups and rectangles",
    note = table.concat({ note, text.also(#geometry.polygons, "polygon") }, " "),
    legend = legend,
    draw = function(pixel)
      local elements = {}
      for index, path in ipairs(paths) do
        elements[index] = path:to_svg(('fill="%s"'):format(cycle(FILLS, index)), true)
      end
      local width = math.min(0.8 * pixel, geometry.cell / 12)
      return table.concat(elements)
        .. outlines:to_svg(('fill="none" stroke="#1b2430" stroke-width="%.4g"'):format(width))
    end,
  }
end

---@param geometry tileweld.cli.Geometry
---@param paths tileweld.cli.SvgPath[]
---@param box number[]
---@return tileweld.cli.Panel
local function chains_panel(geometry, paths, box)
  local legend, lines, edges, used = {}, {}, {}, {}
  for index, material in ipairs(geometry.materials) do
    local colours = material.sensor and SENSORS or material.one_way and ONE_WAY or LINES
    used[colours], edges[index] = (used[colours] or 0) + 1, {}
    local format = material.sensor and 'fill="%s" fill-opacity="0.45"' or 'fill="none" stroke="%s"'
    local style = format:format(cycle(colours, used[colours]))
    legend[index] = { label = report.material(material), style = style, line = not material.sensor }
    lines[index] = material.sensor and convex_pieces(geometry, box, index) or Path.new(box)
  end
  for _, edge in ipairs(geometry.edges) do
    lines[edge.material]:line(edge.points)
    table.insert(edges[edge.material], edge.points)
  end

  local function draw_material(index, pixel)
    local style = legend[index].style
    local unit = math.min(pixel, geometry.cell / 8)
    local ticks = Path.new({ 0, 0, 0, 0 })
    for _, points in ipairs(edges[index]) do
      ticks:ticks(points, math.min(9 * pixel, geometry.cell), 3.5 * unit)
    end
    return ticks:to_svg(('%s stroke-width="%.4g"'):format(style, 0.8 * unit))
      .. lines[index]:to_svg(
        ('%s stroke-width="%.4g"'):format(style, (style:find(LINES[1], 1, true) and 1.5 or 3) * unit)
      )
  end

  return {
    title = "Chains",
    note = text.count(geometry.segments, "segment") .. "; the ticks are on the solid side",
    legend = legend,
    draw = function(pixel)
      local elements = {}
      for index, path in ipairs(paths) do
        elements[index] = path:to_svg(SOLID, true)
      end
      for index in ipairs(lines) do
        elements[#elements + 1] = draw_material(index, pixel)
      end
      return table.concat(elements)
    end,
  }
end

---@param layers tileweld.cli.Layers
---@param geometry tileweld.cli.Geometry
---@return tileweld.cli.Panel[] panels
---@return number[] box x1, y1, x2, y2 of all that they show.
return function(layers, geometry)
  local box = { math.huge, math.huge, -math.huge, -math.huge }
  local paths = {} -- by group
  for _, chain in ipairs(geometry.chains) do
    paths[chain.group] = paths[chain.group] or Path.new(box)
    paths[chain.group]:line(chain.points, true)
  end
  local panels =
    { tiles_panel(layers, geometry.scale, box), groups_panel(geometry, paths, box), chains_panel(geometry, paths, box) }
  return panels, box[1] <= box[3] and box or { 0, 0, 0, 0 }
end
