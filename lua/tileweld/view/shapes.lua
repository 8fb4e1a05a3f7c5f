-- The polygons that the options give a terrain's tiles, for drawing a colour in that shape.
local each = require("tileweld.base.each")
local flips = require("tileweld.scene.flips")
local points = require("tileweld.scene.points")

local shapes = {}

---By a terrain's description of a tile, and then by flip.
local known = setmetatable({}, { __mode = "k" })

---@param sheet table
---@param tile tileweld.SceneTile
---@param flip string
---@return number[] corners The x and y of three for each triangle.
local function triangulate(sheet, tile, flip)
  local corners = {}
  for _, shape in ipairs(tile.shapes) do
    local polygon = points.map(shape.points, function(x, y)
      x, y = flips.apply(flip, x / sheet.width, y / sheet.height)
      return x * sheet.width, y * sheet.height
    end)
    for _, triangle in ipairs(require("love.math").triangulate(polygon)) do
      for _, value in ipairs(triangle) do
        corners[#corners + 1] = value
      end
    end
  end
  return corners
end

---@param picture tileweld.Picture Of a whole cell.
---@param sheet table A terrain's sheet, or a plane of cells that no terrain holds.
---@param cell number
---@return tileweld.Picture picture If it is a plain colour and the tile has polygons, one with `triangles`.
function shapes.fill(picture, sheet, cell)
  local number, flip = flips.split(cell)
  local tile = not picture.image and sheet.tiles and sheet.tiles[number]
  if not (tile and tile.shapes and tile.shapes[1]) then
    return picture
  end
  known[tile] = known[tile] or {}
  known[tile][flip] = known[tile][flip] or triangulate(sheet, tile, flip)
  local shaped = { color = picture.color, triangles = known[tile][flip], flip = "", angle = 0 }
  shaped.x, shaped.y, shaped.width, shaped.height = points.box(shaped.triangles)
  return shaped
end

---@param sheet table
---@return number reach How far those polygons can lie outside their cell.
function shapes.reach(sheet)
  local reach = 0
  for _, tile in each(sheet.tiles or {}) do
    for _, shape in ipairs(tile.shapes or {}) do
      local x, y, width, height = points.box(shape.points)
      reach = math.max(reach, -x, -y, x + width - sheet.width, y + height - sheet.height)
    end
  end
  return reach
end

return shapes
