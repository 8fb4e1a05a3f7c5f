-- Groups of cells that leave a terrain, and become tile bodies of their own.
local check = require("tileweld.base.check")
local core = require("tileweld.core")
local each = require("tileweld.base.each")
local limits = require("tileweld.base.limits")
local moving = require("tileweld.terrain.moving")
local placements = require("tileweld.terrain.placements")
local scene = require("tileweld.scene")

---@class tileweld.Terrain
local Terrain = require("tileweld.terrain.class")

---@alias tileweld.PieceCells { layer: string, grid: tileweld.Grid }[]

local breaking = {}

local ANY_SIZE, NONE = 2 ^ 31 - 1, {}
local TOO_MANY = ("the limit of %d pieces from one terrain"):format(limits.pieces)

---@param cells tileweld.PieceCells
---@return integer col, integer row, integer width, integer height
local function box_around(cells)
  local left, top, right, bottom
  for _, part in ipairs(cells) do
    local col, row, width, height = part.grid:bounds()
    left, top = math.min(left or col, col), math.min(top or row, row)
    right, bottom = math.max(right or col, col + width), math.max(bottom or row, row + height)
  end
  return left or 0, top or 0, (right or 0) - (left or 0), (bottom or 0) - (top or 0)
end

---A model without cells or objects that has the parent's layers and tiles, and the rooms that these cells lie in.
---@param parent tileweld.Model
---@param settings tileweld.Settings
---@param link tileweld.Link
---@param cells tileweld.PieceCells
---@return tileweld.Model
local function model_like(parent, settings, link, cells)
  local model, native =
    setmetatable(scene.copy(parent), getmetatable(parent)), parent.native:new_like(box_around(cells))
  model.native, model.settings, model.materials = native, settings, parent.materials:copy(native, link)
  model.layers, model.named, model.layer_names = {}, {}, scene.copy(parent.layer_names)
  model.sheets, model.objects, model.warnings, model.warned = {}, {}, {}, {}
  for id, theirs in each(parent.sheets) do
    local placed = native:has_sheet(id) and scene.copy(theirs) or nil
    if placed and placed.sheet.late then -- `pick` may add tiles to either
      placed.sheet, placed.properties = scene.copy(placed.sheet), scene.copy(placed.properties)
      placed.sheet.tiles = scene.copy(placed.sheet.tiles)
    end
    model.sheets[id] = placed
  end
  for i, theirs in ipairs(parent.layers) do
    local layer = { id = theirs.id, name = theirs.name, base = model.sheets[theirs.base.id] }
    model.layers[i], model.named[layer.name] = layer, layer
  end
  return model
end

---@param piece tileweld.Terrain
---@param parent tileweld.Terrain
local function adopt(piece, parent)
  local ancestors = {}
  for i, ancestor in ipairs(parent._ancestors) do -- the first keeps count for all, even when it is gone
    ancestors[#ancestors + 1] = (i == 1 or ancestor._alive) and ancestor or nil
  end
  ancestors[#ancestors + 1] = parent
  piece._ancestors, piece._is_piece = ancestors, true
  for _, ancestor in ipairs(ancestors) do
    local pieces = scene.copy(ancestor._pieces)
    pieces[#pieces + 1] = piece
    ancestor._pieces = pieces
  end
end

---Makes a piece where the parent has these cells, moving as they do. The parent keeps them.
---@param parent tileweld.Terrain
---@param cells tileweld.PieceCells
---@return tileweld.Terrain? piece Nil if they do not fit one body.
local function new_piece(parent, cells)
  local settings = scene.copy(parent._model.settings)
  settings.type, settings.stream = "dynamic", nil
  return (
    Terrain._create(parent._link_to, settings, function(piece)
      local model = model_like(parent._model, settings, piece._link, cells)
      piece._model, piece._native, piece._materials = model, model.native, model.materials.list
      placements.inherit(piece, parent)
      for _, part in ipairs(cells) do
        for tile in each(model:layer(part.layer).base.sheet.late and core.grid_census(part.grid) or NONE) do
          model:admit(part.layer, tile)
        end
        model.native:scatter(model:layer(part.layer).id, part.grid)
      end
      local x, y, angle = parent:_frame()
      local fits = moving.begin(piece, x, y, angle, parent._type == "dynamic" and parent or nil)
      if fits then
        moving.follow(piece, moving.flow(parent))
        adopt(piece, parent)
      end
      return fits
    end)
  )
end

---Takes a terrain that is being destroyed off its ancestors' lists.
---@param piece tileweld.Terrain
function breaking.disown(piece)
  for _, ancestor in ipairs(piece._ancestors) do
    local others = {}
    for _, other in ipairs(ancestor._pieces) do
      others[#others + 1] = other ~= piece and other or nil
    end
    ancestor._pieces = others
  end
end

---@param terrain tileweld.Terrain
---@return boolean
local function has_room(terrain)
  return #(terrain._ancestors[1] or terrain)._pieces < limits.pieces
end

---Moves a group that the native terrain has just found into a piece.
---@param terrain tileweld.Terrain
---@param group integer
---@return tileweld.Terrain? piece Nil if it does not fit one body, and has stayed.
local function break_off(terrain, group)
  local model, native, cells = terrain._model, terrain._native, {}
  for _, layer in ipairs(model.layers) do
    local grid = native:group_cells(group, layer.id)
    cells[#cells + 1] = grid and { layer = layer.name, grid = grid }
  end
  local piece = new_piece(terrain, cells)
  for i = 1, piece and #cells or 0 do
    local ok, message = pcall(native.erase, native, model.named[cells[i].layer].id, cells[i].grid)
    if piece and not ok then -- out of memory
      for j = 1, i - 1 do
        native:stamp(model.named[cells[j].layer].id, cells[j].grid, 0, 0, true)
      end
      piece:destroy()
      error(message, 0)
    end
  end
  if piece and terrain._type ~= "static" and terrain._link.split then
    terrain._link:split(piece._link)
  end
  return piece
end

---@param model tileweld.Model
---@param name string
---@return integer[] tiles Those that have this class or name, in any layer or room.
local function tiles_named(model, name)
  local tiles = {}
  for _, placed in each(model.sheets) do
    for number, tile in each(placed.sheet.tiles) do
      tiles[#tiles + 1] = (tile.class == name or tile.name == name) and number or nil
    end
  end
  return tiles
end

---The numbers of the anchor tiles, in ascending order. They are worked out again when rooms have come or gone.
---@param terrain tileweld.Terrain
---@return integer[]
function breaking.anchors(terrain)
  local model, known = terrain._model, terrain._anchors
  if known and known.revision == terrain._revision then
    return known.tiles
  end
  local seen, tiles, label = {}, {}, "collapse.anchors"
  for _, key in ipairs(model.settings.collapse.anchors) do
    local named = type(key) == "string" and not terrain._characters and tiles_named(model, key)
    if named and not named[1] and pcall(core.tile, key) then
      check.fail("%s: this map's tiles are not characters; use a tile's number, class or name", label)
    elseif named and not named[1] then
      model:warn(("%s: no colliding layer has a tile of the class or name %s"):format(label, check.show(key)))
    elseif not named and core.tile(key, label) == 0 then
      check.fail('%s: 0, "." and " " are the empty cell, which holds nothing', label)
    end
    for _, tile in ipairs(named or { core.tile(key, label) }) do
      tiles[#tiles + 1], seen[tile] = not seen[tile] and tile or nil, true
    end
  end
  table.sort(tiles)
  terrain._anchors = { revision = terrain._revision, tiles = tiles }
  return tiles
end

---Breaks off what the edits since the last update have cut loose.
---@param terrain tileweld.Terrain
---@return tileweld.Terrain[] pieces Not to be changed.
function breaking.settle(terrain)
  local model, native, groups = terrain._model, terrain._native, 0
  if terrain._type == "dynamic" then
    groups = native:find_loose(terrain._forgotten, NONE, ANY_SIZE, true)
  elseif model.settings.collapse then
    groups = native:find_loose(terrain._forgotten, breaking.anchors(terrain), model.settings.collapse.max_cells, false)
  end
  local pieces = groups > 0 and {} or NONE
  for group = 1, groups do
    if not has_room(terrain) then
      model:warn("loose cells have stayed where they were, because of " .. TOO_MANY)
      break
    end
    Terrain._begin_edit(terrain)
    local piece = break_off(terrain, group)
    pieces[#pieces + 1] = piece
    if not piece then
      model:warn("loose cells have stayed where they were, because they lie too far apart for one tile body")
    end
  end
  return pieces
end

---Makes a cell's connected group leave the terrain, as a dynamic terrain.
---@param col integer
---@param row integer
---@param layer? string
---@return tileweld.Terrain? piece Nil if the cell is empty or does not collide.
function Terrain:detach(col, row, layer)
  local model = Terrain._begin_edit(self)
  if not self._link.attach then
    check.fail("terrain:detach is not available on this engine")
  end
  local groups = model.native:find_group(model:layer(layer).id, col, row)
  if groups == 0 then
    return nil
  elseif groups and not has_room(self) then
    check.fail("detach: past %s; destroy some", TOO_MANY)
  end
  return groups and break_off(self, 1) or moving.refuse_size("detach: the cell's group")
end

---The pieces that have broken from this terrain, from its platforms and from those pieces, and still exist.
---@return tileweld.Terrain[] pieces Oldest first.
function Terrain:pieces()
  Terrain._check(self)
  local pieces = {}
  for _, piece in ipairs(self._pieces) do
    pieces[#pieces + 1] = not piece:is_destroyed() and piece or nil
  end
  return pieces
end

---Adds a piece with these cells, and tells no handler.
---@param cells tileweld.PieceCells
---@return tileweld.Terrain
function Terrain:_add_piece(cells)
  Terrain._check(self)
  if not self._link.attach then
    check.fail("pieces are not available on this engine")
  end
  return new_piece(self, cells) or moving.refuse_size("a piece") --[[@as tileweld.Terrain]]
end

---Keeps the edits so far from loosening anything.
function Terrain:_forget_cuts()
  self._forgotten = self._native:journal_length()
end

return breaking
