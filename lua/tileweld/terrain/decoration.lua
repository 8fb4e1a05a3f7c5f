-- Tiles that the game has set only to be seen: on a map's layers that do not collide, or with view:set over one that
-- does. They lie over the file's tiles, and are saved.
local Cells = require("tileweld.terrain.cells")
local check = require("tileweld.base.check")
local core = require("tileweld.core")
local each = require("tileweld.base.each")
local flips = require("tileweld.scene.flips")
local history = require("tileweld.terrain.cells.history")
local parts = require("tileweld.scene.parts")

---What has been set on one layer. A cell is a tile with its flip bits.
---@class tileweld.Overlay
---@field cells table<number, tileweld.OverlayCell> By `decoration.key`.
---@field version integer Grows with every change.
---@field bounds integer[] The first and last column and row that it has had; empty until then.

---@class tileweld.OverlayCell
---@field col integer
---@field row integer
---@field cell number
---@field layer? string The terrain's layer that it lies over, if any. In a save, empty for none.
---@field under? number What that had there. Once it has changed, this cell no longer counts.

---@class tileweld.SavedOverlay
---@field key string
---@field cells tileweld.OverlayCell[] In reading order.

local decoration = {}

local NONE = {}

---@param col integer
---@param row integer
---@return number
function decoration.key(col, row)
  return row * 2 ^ 26 + col
end

---@return tileweld.Overlay
function decoration.new_overlay()
  return { cells = {}, version = 0, bounds = {} }
end

---@param overlay tileweld.Overlay
---@param col integer
---@param row integer
---@param cell number
---@return tileweld.OverlayCell
function decoration.put(overlay, col, row, cell)
  local entry, bounds = { col = col, row = row, cell = cell }, overlay.bounds
  overlay.cells[decoration.key(col, row)], overlay.version = entry, overlay.version + 1
  bounds[1], bounds[2] = math.min(bounds[1] or col, col), math.min(bounds[2] or row, row)
  bounds[3], bounds[4] = math.max(bounds[3] or col, col), math.max(bounds[4] or row, row)
  return entry
end

---@param terrain tileweld.Terrain
---@param key string A part's, which is the same for a layer in every level.
---@return tileweld.Overlay overlay The same table for the terrain's whole life.
function decoration.overlay(terrain, key)
  local overlays = terrain._cells.overlays
  overlays[key] = overlays[key] or decoration.new_overlay()
  return overlays[key]
end

---@param cells tileweld.Cells
---@param name string
---@param col integer
---@param row integer
---@return number? cell Nil if the terrain has no such layer.
local function cell_under(cells, name, col, row)
  local layer = cells.named[name]
  return layer and flips.join(cells.native:get(layer.id, col, row), cells.native:flip(layer.id, col, row))
end

---@param terrain tileweld.Terrain
---@param part tileweld.map.Part
---@param col integer
---@param row integer
---@param cell number
function decoration.set(terrain, part, col, row, cell)
  local cells, entry = terrain._cells, decoration.put(decoration.overlay(terrain, part.key), col, row, cell)
  for _, layer in ipairs(cells.layers) do
    if terrain._alive and layer.base.sheet.part.key == part.key then
      entry.under, entry.layer = cell_under(cells, layer.name, col, row), layer.name
    end
  end
end

---@param placement tileweld.Placement
---@param part tileweld.map.Part
---@return integer cols Added to the coordinates of the part's grids.
---@return integer rows
local function offset_of(placement, part)
  local cols, rows = Cells.room_offset(assert(part.plane), placement.scene.tile_size, placement.col, placement.row)
  return part.cols + cols, part.rows + rows
end

---@param placement tileweld.Placement
---@return tileweld.map.Part[] layers Of its map, if it has one and has not been removed.
local function tile_layers(placement)
  local all = not placement.removed and placement.scene and placement.scene.parts
  return all and parts.of_type(all, "tiles") or NONE
end

---@param described tileweld.Scene
---@param part tileweld.map.Part
---@return boolean is_held By the terrain, or by one of its platforms.
local function is_held(described, part)
  for _, sheet in ipairs(described.sheets) do
    if sheet.part == part then
      return true
    end
  end
  for _, marked in ipairs(described.platforms) do
    if marked.scene.sheets[1].part == part then
      return true
    end
  end
  return false
end

---The tile layers of this name that the terrain does not hold and that do not move, in its source and its rooms.
---@param cells tileweld.Cells
---@param name any
---@return { placement: tileweld.Placement, part: tileweld.map.Part }[] found Lowest first.
local function layers_called(cells, name)
  local found = {}
  for _, placement in ipairs(cells.placements) do
    for _, part in ipairs(tile_layers(placement)) do
      if type(name) == "string" and parts.called(part, name) == "layer" and not is_held(placement.scene, part) then
        found[#found + 1] = { placement = placement, part = part }
      end
    end
  end
  return found
end

---What a layer that does not collide shows in a cell.
---@param terrain tileweld.Terrain
---@param name any
---@param col any
---@param row any
---@return integer? tile Nil if no such layer has the name.
---@return string? flip
function decoration.get_tile(terrain, name, col, row)
  local found = layers_called(terrain._cells, name)
  if not found[1] then
    return nil
  end
  col, row = Cells.check_cell(col, row)
  local entry = decoration.overlay(terrain, found[#found].part.key).cells[decoration.key(col, row)]
  if entry then
    return flips.split(math.floor(entry.cell))
  end
  for i = #found, 1, -1 do
    local cols, rows = offset_of(found[i].placement, found[i].part)
    for _, grid in ipairs(found[i].part.grids) do
      if grid:get(col - cols, row - rows) ~= 0 then
        return grid:get(col - cols, row - rows), grid:flip(col - cols, row - rows)
      end
    end
  end
  return 0, ""
end

---@param terrain tileweld.Terrain
---@param name any
---@param col any
---@param row any
---@param tile any
---@param flip any
---@return boolean done False if no layer that does not collide has the name.
function decoration.set_tile(terrain, name, col, row, tile, flip)
  local found = layers_called(terrain._cells, name)
  if not found[1] then
    return false
  elseif flip ~= nil and (type(flip) ~= "string" or flip:find("[^hvdr]")) then
    check.refuse("flip", 'a string of the letters "h", "v", "d" and "r"', flip)
  end
  tile, col, row = core.tile(tile, "tile"), Cells.check_cell(col, row)
  decoration.set(terrain, found[#found].part, col, row, tile == 0 and 0 or flips.join(tile, flip or ""))
  return true
end

---Takes away what was set on a room's own layers, within the room.
---@param cells tileweld.Cells
---@param placement tileweld.Placement
function decoration.remove_room(cells, placement)
  local function clear(overlay, left, top, width, height)
    for key, entry in each(overlay.cells) do
      if entry.col >= left and entry.col < left + width and entry.row >= top and entry.row < top + height then
        overlay.cells[key], overlay.version = nil, overlay.version + 1
      end
    end
  end
  for _, part in ipairs(tile_layers(placement)) do
    if cells.overlays[part.key] then
      local cols, rows = offset_of(placement, part)
      for _, grid in ipairs(part.grids) do
        local left, top, width, height = grid:bounds()
        clear(cells.overlays[part.key], left + cols, top + rows, width, height)
      end
    end
  end
end

---Drops what was set on the source's layers before they came to collide, since it would hide their cells.
---@param cells tileweld.Cells
function decoration.drop_outdated(cells)
  for _, base in ipairs(cells.placements[1].bases) do
    local overlay = cells.overlays[base.sheet.part.key]
    if overlay then
      for key, entry in each(overlay.cells) do
        if not entry.layer then
          overlay.cells[key], overlay.version = nil, overlay.version + 1
          local problem = "layer %s has become solid, so the edits in it were dropped"
          cells:warn(problem:format(check.show(base.sheet.layer)))
        end
      end
    end
  end
end

---@param cells tileweld.Cells
---@return tileweld.SavedOverlay[] saved The cells that still count.
function decoration.capture(cells)
  local saved = {}
  for key, overlay in each(cells.overlays) do
    local list = {}
    for _, entry in each(overlay.cells) do
      local col, row, layer, under = entry.col, entry.row, entry.layer, entry.under
      if not layer or under == cell_under(cells, layer, col, row) then
        list[#list + 1] = { col = col, row = row, cell = entry.cell, layer = layer or "", under = under or 0 }
      end
    end
    table.sort(list, function(a, b)
      return decoration.key(a.col, a.row) < decoration.key(b.col, b.row)
    end)
    saved[#saved + 1] = list[1] and { key = key, cells = list }
  end
  table.sort(saved, function(a, b)
    return history.is_before(a.key, b.key)
  end)
  return saved
end

---@param terrain tileweld.Terrain
---@param saved tileweld.SavedOverlay[]
function decoration.restore(terrain, saved)
  for _, overlay in each(terrain._cells.overlays) do
    overlay.cells, overlay.version = {}, overlay.version + 1
  end
  for _, layer in ipairs(saved) do
    local overlay = decoration.overlay(terrain, layer.key)
    for _, old in ipairs(layer.cells) do
      local entry = decoration.put(overlay, old.col, old.row, old.cell)
      if old.layer ~= "" then
        entry.under, entry.layer = old.under, old.layer
      end
    end
  end
  decoration.drop_outdated(terrain._cells)
end

return decoration
