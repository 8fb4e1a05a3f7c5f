-- The art of text, CSV and grids, whose tiles are plain numbers: the view's options `sheet` and `tiles`.
local check = require("tileweld.base.check")
local core = require("tileweld.core")
local each = require("tileweld.base.each")
local flips = require("tileweld.scene.flips")
local tiled = require("tileweld.map.art.tiled")

local GREY = { 0.6, 0.6, 0.6 }

---@class tileweld.view.Legend
---@field looks_around boolean Whether a picture can depend on the cells next to its own.
---@field private entries? table<integer, any> By tile.
---@field private sheet? tileweld.map.Sheet
---@field private count integer The cells of the sheet.
---@field private known table<any, table<string, tileweld.Picture>> By entry and flip.
local Legend = {}
Legend.__index = Legend

local check_sheet = check.options("sheet", { "image", "tile_size", "margin", "spacing" })

---@param value any
---@param name string
---@return number width
---@return number height
function Legend.check_size(value, name)
  value = type(value) == "table" and value or { value, value }
  return check.number(value[1], name, 1e-6), check.number(value[2], name, 1e-6)
end

---@private
---@param given any
---@param atlas tileweld.view.Atlas
---@param read tileweld.view.Read
function Legend:open_sheet(given, atlas, read)
  given = check_sheet(given)
  local image = given.image
  local is_data = type(image) == "userdata" and given.image.typeOf and given.image:typeOf("ImageData")
  if type(image) ~= "string" and not is_data then
    check.refuse("sheet.image", "a path or an ImageData", image)
  end
  local sheet = { path = image, margin = check.integer(given.margin or 0, "sheet.margin", 0, 2 ^ 15) }
  sheet.spacing = check.integer(given.spacing or 0, "sheet.spacing", 0, 2 ^ 15)
  sheet.width, sheet.height = Legend.check_size(given.tile_size, "sheet.tile_size")
  local across, down = atlas:open(image, read):getDimensions()
  sheet.columns = math.floor((across - sheet.margin + sheet.spacing) / (sheet.width + sheet.spacing))
  self.sheet = sheet
  self.count = sheet.columns * math.floor((down - sheet.margin + sheet.spacing) / (sheet.height + sheet.spacing))
  if sheet.columns < 1 or self.count < 1 then
    check.fail("sheet: its image of %d x %d holds no tile of %g x %g", across, down, sheet.width, sheet.height)
  end
end

---@private
---@param entry any
---@param name string
---@return integer|number[]|false entry A copy.
function Legend:check_entry(entry, name)
  if type(entry) == "number" and self.sheet then
    return check.integer(entry, name .. ", a cell of the sheet", 1, self.count)
  elseif type(entry) == "table" then
    local color = {}
    for channel = 1, 4 do
      color[channel] = check.number(entry[channel] or channel == 4 and 1 or nil, name .. ", a colour", 0, 1)
    end
    return color
  elseif entry then
    check.refuse(name, "a colour { r, g, b }, or with the option sheet the number of a cell", entry)
  end
  return false
end

---@param options { sheet?: any, tiles?: any }
---@param atlas tileweld.view.Atlas
---@param read tileweld.view.Read
---@return tileweld.view.Legend
function Legend.new(options, atlas, read)
  local self = setmetatable({ looks_around = false, count = 0, known = setmetatable({}, { __mode = "k" }) }, Legend)
  if options.sheet ~= nil then
    self:open_sheet(options.sheet, atlas, read)
  end
  if options.tiles ~= nil then
    self.entries = {}
    for key, entry in each(check.type(options.tiles, "tiles", "table")) do
      local name = ("tiles[%s]"):format(check.show(key))
      self.looks_around = self.looks_around or type(entry) == "function"
      self.entries[core.tile(key, name)] = type(entry) == "function" and entry or self:check_entry(entry, name)
    end
  end
  return self
end

-- The cell whose function is being called.
local list, centre, side

---@param cols integer
---@param rows integer
---@return integer tile
local function around(cols, rows)
  cols, rows = check.integer(cols, "around: cols", -1, 1), check.integer(rows, "around: rows", -1, 1)
  return (flips.split(list[centre + rows * side + cols]))
end

---@param square number[] Cells, row by row.
---@param at integer The one to draw.
---@param width integer Of the square.
---@param col integer
---@param row integer
---@return tileweld.Picture?
function Legend:picture(square, at, width, col, row)
  local tile, flip = flips.split(square[at])
  local entry = self.sheet and tile <= self.count and tile or not self.sheet and GREY ---@type any
  if self.entries then
    entry = self.entries[tile]
  end
  if type(entry) == "function" then
    list, centre, side = square, at, width
    entry = entry(col, row, around)
  end
  if entry and not (self.known[entry] and self.known[entry][flip]) then
    local checked = self:check_entry(entry, ("the picture of cell (%d, %d)"):format(col, row))
    local picture = { x = 0, y = 0, width = 1, height = 1, angle = 0, flip = (flip:gsub("r", "")) }
    picture.color = type(checked) == "table" and checked or nil
    picture.image = type(checked) == "number" and tiled.cut(self.sheet, checked - 1) or nil
    self.known[entry] = self.known[entry] or {}
    self.known[entry][flip] = picture
  end
  return entry and self.known[entry][flip] or nil
end

return Legend
