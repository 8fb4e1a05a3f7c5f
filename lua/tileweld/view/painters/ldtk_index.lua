-- What the view works out once about a tile layer of LDtk: its rules, and its tiles by the cell that made them.
local Tiles = require("tileweld.map.ldtk.tiles")
local flips = require("tileweld.scene.flips")
local layout = require("tileweld.scene.layout")
local ldtk = require("tileweld.map.art.ldtk")
local rules = require("tileweld.map.art.rules")

local WIDEST_MARGIN = 8 -- cells
local NONE = {}

---@class tileweld.view.LdtkIndex
---@field width integer Of the layer, in cells.
---@field height integer
---@field clip number[] The level's box, from the layer's cell (0, 0).
---@field list number[] The file's tiles.
---@field rules tileweld.map.Rule[] In the order in which they are tried.
---@field rules_of_values tileweld.map.Rule[] Those that match only near a value.
---@field has_noise boolean
---@field radius integer Of the largest pattern.
---@field reach number How far a tile can lie from its cell.
---@field margin integer How many cells around a chunk its picture depends on.
---@field pictures table<integer, tileweld.Picture> By id and flips.
---@field private by_cell table<integer, integer[]> Places in the list.
---@field private stacks table<integer, table<number, true>> What the cells hold under their top tile.
---@field private ranks table<integer, { line: number, by_row: boolean }> By the uid of a rule.
local LdtkIndex = {}
LdtkIndex.__index = LdtkIndex

---@param col integer
---@param row integer
---@return integer[] places
function LdtkIndex:tiles_of(col, row)
  return col >= 0 and col < self.width and self.by_cell[row * self.width + col] or NONE
end

---Whether the file has this tile anywhere in the cell's stack.
---@param col integer
---@param row integer
---@param cell number
---@return boolean
function LdtkIndex:is_stacked(col, row, cell)
  return col >= 0 and col < self.width and (self.stacks[row * self.width + col] or NONE)[cell] ~= nil
end

---LDtk draws rule by rule, the first one on top, and within a rule row by row.
---@param uid integer
---@param row integer
---@return number? line Nil if the layer has no such rule.
function LdtkIndex:line(uid, row)
  local rank = self.ranks[uid]
  return rank and rank.line + (rank.by_row and row or 0)
end

---@param part tileweld.map.Part
---@param overhang number
function LdtkIndex:add_rules(part, overhang)
  local paint = assert(part.paint)
  self.rules = paint.source and rules.select(paint.groups, paint.chosen, paint.biome) or {}
  for index, rule in ipairs(self.rules) do
    self.ranks[rule.uid] = { line = (#self.rules - index + 1) * 2 ^ 32, by_row = rule.reach + overhang > 0 }
    self.rules_of_values[#self.rules_of_values + 1] = rule.needs_value and rule or nil
    self.has_noise = self.has_noise or rule.noise ~= nil
    self.radius, self.reach = math.max(self.radius, rule.radius), math.max(self.reach, rule.reach + overhang)
  end
end

---@param size number Of a cell.
---@param overhang number
---@param has_stacks boolean
function LdtkIndex:add_tiles(size, overhang, has_stacks)
  local list, width, height = self.list, self.width, self.height
  for at = 1, #list, Tiles.FIELDS do
    local x, y, made_by = list[at], list[at + 1], list[at + 6]
    local col, row = math.floor(x / size), math.floor(y / size)
    local cell = math.max(0, math.min(row, height - 1)) * width + math.max(0, math.min(col, width - 1))
    if has_stacks and cell == row * width + col then
      self.stacks[cell] = self.stacks[cell] or {}
      self.stacks[cell][flips.join(list[at + 2] + 1, flips.OF_LDTK[list[at + 3]])] = true
    end
    if self.ranks[list[at + 5]] and made_by >= 0 and made_by < width * height and made_by % 1 == 0 then
      cell = made_by
    end
    self.by_cell[cell] = self.by_cell[cell] or {}
    table.insert(self.by_cell[cell], at)
    local distance = math.max(math.abs(x - cell % width * size), math.abs(y - math.floor(cell / width) * size))
    self.reach = math.max(self.reach, distance + overhang)
  end
end

local known = setmetatable({}, { __mode = "k" })

---@param part tileweld.map.Part
---@return tileweld.view.LdtkIndex
return function(part)
  if not known[part] then
    local size, sample = part.plane.width, ldtk.tile(part, 0, "")
    local overhang = sample and math.max(sample.width - size, 0) or 0
    local self = { rules_of_values = {}, ranks = {}, by_cell = {}, stacks = {}, pictures = {}, has_noise = false }
    self.width, self.height = select(3, part.grids[1]:bounds())
    self.list, self.radius, self.reach = sample and self.width * self.height > 0 and part.art:list() or {}, 0, overhang
    setmetatable(self, LdtkIndex):add_rules(part, overhang)
    self:add_tiles(size, overhang, part.kind ~= "IntGrid")
    local clip, x, y = ldtk.clip(part.level), layout.corner(part.plane, part.cols, part.rows)
    self.clip = { clip[1] - x, clip[2] - y, clip[3] - x, clip[4] - y }
    self.margin =
      math.max(self.radius, part.kind == "IntGrid" and 0 or math.min(math.ceil(self.reach / size), WIDEST_MARGIN))
    known[part] = self
  end
  return known[part]
end
