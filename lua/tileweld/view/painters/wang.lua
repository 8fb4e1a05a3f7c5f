-- Chooses what to show around the edits of a Tiled layer, from its tilesets' Wang sets. Cells keep their own tiles.
--
-- A side is shared by two cells and a corner by four. Where none of them is edited, it keeps the colour of the cell's
-- own tile. Otherwise it is outside if any of them is empty or not of the set, and else of the edited tile's colour.
local flips = require("tileweld.scene.flips")
local parts = require("tileweld.scene.parts")
local random = require("tileweld.view.painters.ldtk_rules").random

-- By place: the way to it from the middle of the cell.
local ACROSS, DOWN = { 0, 1, 1, 1, 0, -1, -1, -1 }, { -1, -1, 0, 1, 1, 1, 0, -1 }

---@class tileweld.view.WangTile
---@field set tileweld.map.WangSet
---@field first integer The gid of its tileset's first tile.
---@field colors integer[] As its flips leave them.
---@field main? integer The colour that it has most of, other than the outside's.

---@class tileweld.view.Wang
---@field margin integer How far a cell's neighbours can be.
---@field private part tileweld.map.Part
---@field private plane tileweld.map.Plane
---@field private outside table<tileweld.map.WangSet, integer|false>
---@field private known table<any, table<number, tileweld.view.WangTile|false>> By set, or for any set by self; by cell.
---@field private matches table<tileweld.map.WangSet, table<string, table>> By the colours that are wanted.
local Wang = {}
Wang.__index = Wang

---@param part tileweld.map.Part
---@param plane tileweld.map.Plane
---@return tileweld.view.Wang? wang nil if the layer has no Wang sets.
function Wang.new(part, plane)
  for _, range in ipairs(part.palette.gids.ranges) do
    if range.tileset.wang_sets[1] then
      local self = { part = part, plane = plane, margin = plane.stagger and 2 or 1 }
      self.outside, self.known, self.matches = {}, {}, {}
      return setmetatable(self, Wang)
    end
  end
end

---@param colors integer[]
---@param flip string
---@return integer[]
local function flipped(colors, flip)
  local result = {}
  for place = 0, 7 do
    local to = flip:find("d") and 6 - place or place
    to = flip:find("h") and -to or to
    result[(flip:find("v") and 4 - to or to) % 8 + 1] = colors[place + 1]
  end
  return result
end

---The colour that faces empty cells. It is none, unless the set colours every place: then it is the one that the
---file's ground has most often on top. If the file shows none, holes get no edges.
---@private
---@param set tileweld.map.WangSet
---@param first integer The gid of its tileset's first tile.
---@return integer|false
function Wang:find_outside(set, first)
  for _, id in ipairs(set.ids) do
    for _, place in ipairs(set.places) do
      if set.colors[id][place] == 0 then
        return 0
      end
    end
  end
  local sheet = self.plane --[[@as table]]
  local solid, is_solid = {}, {}
  for _, tile in ipairs(parts.tiles_in(self.part)) do
    is_solid[tile] = not sheet.tiles or (sheet.tiles[tile] or sheet.default).solid ~= false
    solid[#solid + 1] = is_solid[tile] and tile or nil
  end
  local counts, best, top = {}, nil, set.places[#set.places] == 8 and 8 or 1
  for _, grid in ipairs(self.part.grids) do
    for _, box in ipairs(grid:rectangles({ only = solid })) do
      local colors = set.colors[grid:get(box.col, box.row) - first]
      if colors and box.row > select(2, grid:bounds()) and not is_solid[grid:get(box.col, box.row - 1)] then
        local color = flipped(colors, grid:flip(box.col, box.row))[top]
        counts[color] = (counts[color] or 0) + 1
        best = counts[color] > (counts[best] or 0) and color or best
      end
    end
  end
  return best or false
end

---@private
---@param cell number
---@param wanted? tileweld.map.WangSet
---@return tileweld.view.WangTile|false
function Wang:describe(cell, wanted)
  local gid, flip = flips.split(cell)
  local tileset, id = self.part.palette.gids:find(gid)
  if not tileset then
    return false
  end
  for _, set in ipairs(tileset.wang_sets) do
    if set.colors[id] and set == (wanted or set) then
      if self.outside[set] == nil then
        self.outside[set] = self:find_outside(set, gid - id)
      end
      local tile, counts = { set = set, first = gid - id, colors = flipped(set.colors[id], flip) }, {}
      for _, place in ipairs(set.places) do
        local color = set.colors[id][place]
        counts[color] = color ~= self.outside[set] and (counts[color] or 0) + 1 or 0
        tile.main = counts[color] > (counts[tile.main] or 0) and color or tile.main
      end
      return tile.main ~= nil and tile
    end
  end
  return false
end

---@private
---@param cell number
---@param set? tileweld.map.WangSet Without it, the first that has the tile.
---@return tileweld.view.WangTile|false
function Wang:tile(cell, set)
  local known = self.known[set or self] or { [0] = false }
  if known[cell] == nil then
    known[cell] = self:describe(cell, set)
  end
  self.known[set or self] = known
  return known[cell]
end

---How ill a tile fits. A wrong side shows more than a wrong corner, and a colour that is not wanted rules it out.
---@param set tileweld.map.WangSet
---@param colors integer[]
---@param wanted integer[]
---@param outside integer|false
---@return number
local function misfit(set, colors, wanted, outside)
  local sum, is_wanted = 0, { [outside] = true }
  for _, place in ipairs(set.places) do
    is_wanted[wanted[place]] = true
  end
  for _, place in ipairs(set.places) do
    if colors[place] ~= wanted[place] then
      local weight = (place % 2 == 1 and 5 or 1) * ((colors[place] == outside or wanted[place] == outside) and 2 or 1)
      sum = sum + (is_wanted[colors[place]] and weight or math.huge)
    end
  end
  return sum
end

---@private
---@param tile tileweld.view.WangTile
---@param wanted integer[]
---@return table best The `cells` that fit best, the running sum of their `chances`, and their `misfit`.
function Wang:search(tile, wanted)
  local set, tileset = tile.set, assert(self.part.palette.gids:find(tile.first))
  local best = { misfit = math.huge, cells = {}, chances = {} }
  for _, id in ipairs(set.ids) do
    local chance = tileset:tile(id).probability or 1
    for _, flip in ipairs(set.flips) do
      local score = misfit(set, flipped(set.colors[id], flip), wanted, self.outside[set])
      score = chance <= 0 and math.huge or score + (set.prefers_unflipped and flip ~= "" and 0.5 or 0)
      best = score < best.misfit and { misfit = score, cells = {}, chances = {} } or best
      if score == best.misfit then
        table.insert(best.cells, flips.join(tile.first + id, flip))
        table.insert(best.chances, chance + (best.chances[#best.chances] or 0))
      end
    end
  end
  return best
end

---How far a neighbour is in a square of cells. On a staggered map, Tiled's "top" is the cell at the upper right.
---@private
---@param place integer
---@param side integer Of the square.
---@param col integer
---@param row integer
---@return integer
function Wang:step(place, side, col, row)
  local across, down, stagger = ACROSS[place], DOWN[place], self.plane.stagger
  if stagger then
    across, down = across - down, across + down
    if stagger.axis == "rows" then
      across = math.floor((across + (row % 2 == stagger.parity and 1 or 0)) / 2)
    else
      down = math.floor((down + (col % 2 == stagger.parity and 1 or 0)) / 2)
    end
  end
  return down * side + across
end

---@private
---@return integer[]? wanted The cell's colours after the edits; nil if it has none left, or no edit is near.
function Wang:want(tile, now, file, at, side, col, row)
  local set, wanted, is_near_edit, has_color = tile.set, {}, false, false
  for _, place in ipairs(set.places) do
    local is_edited, is_inside = now[at] ~= file[at], true
    local color, latest = tile.main, is_edited and at or 0
    for near = place - 1 + place % 2, place + 1 - place % 2 do
      local other = at + self:step((near - 1) % 8 + 1, side, col, row)
      local neighbour = self:tile(now[other], set)
      is_edited, is_inside = is_edited or now[other] ~= file[other], is_inside and neighbour ~= false
      if neighbour and now[other] ~= file[other] and other > latest then -- all that share the place pick the same one
        color, latest = neighbour.main, other
      end
    end
    wanted[place] = not is_edited and tile.colors[place]
      or is_inside and color
      or self.outside[set]
      or tile.colors[place]
    is_near_edit, has_color = is_near_edit or is_edited, has_color or wanted[place] ~= self.outside[set]
  end
  return is_near_edit and has_color and wanted or nil
end

---The cell to show in place of one of a square. A tile that fits as well as any other stays.
---@param now number[] The square's cells, row by row.
---@param file number[] The same before any edit.
---@param at integer
---@param side integer
---@param col integer
---@param row integer
---@return number cell
function Wang:choose(now, file, at, side, col, row)
  local tile = self:tile(now[at])
  local wanted = tile and self:want(tile, now, file, at, side, col, row)
  if not (tile and wanted) then
    return now[at]
  end
  local set, key = tile.set, tostring(tile.first)
  for _, place in ipairs(set.places) do
    key = key .. " " .. wanted[place]
  end
  self.matches[set] = self.matches[set] or {}
  local best = self.matches[set][key] or self:search(tile, wanted)
  self.matches[set][key] = best
  if misfit(set, tile.colors, wanted, self.outside[set]) <= best.misfit then
    return now[at]
  end
  local roll, index = random(0, col, row, 4096) / 4096 * best.chances[#best.chances], 1
  while best.chances[index] <= roll do
    index = index + 1
  end
  return best.cells[index]
end

return Wang
