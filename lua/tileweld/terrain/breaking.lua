-- Groups of cells that leave a terrain, and become tile bodies of their own.
local Cells = require("tileweld.terrain.cells")
local check = require("tileweld.base.check")
local life = require("tileweld.terrain.life")
local limits = require("tileweld.base.limits")

---@class tileweld.Terrain
local Terrain = require("tileweld.terrain.class")

---A cell of a group, by which the group can be found again.
---@alias tileweld.Seed { layer: string, col: integer, row: integer }

local breaking = {}

local ANY_SIZE, NONE = 2 ^ 31 - 1, {}
local TOO_MANY = ("the limit of %d pieces from one terrain"):format(limits.pieces)

---Has the native terrain find the groups that are loose: those known to be, and those that the latest edits have cut.
---@param terrain tileweld.Terrain
---@param keep_largest boolean Whether to leave out the group that keeps a dynamic terrain's body.
---@return integer groups
local function search(terrain, keep_largest)
  local cells, first, seeds = terrain._cells, terrain._journal.searched, {}
  local collapse = cells.settings.collapse
  for _, seed in ipairs(terrain._family.loose) do
    local layer, count = cells.named[seed.layer], #seeds
    if layer then
      seeds[count + 1], seeds[count + 2], seeds[count + 3] = layer.id, seed.col, seed.row
    end
  end
  if cells.settings.type == "dynamic" then
    return (cells.native:find_loose(first, ANY_SIZE, keep_largest, seeds))
  end
  return collapse and cells.native:find_loose(first, collapse.max_cells, false, seeds) or 0
end

---All that the next update needs to break the terrain as its edits so far have cut it. Changes nothing.
---@param terrain tileweld.Terrain
---@return tileweld.Seed[]
function breaking.loose(terrain)
  local cells, seeds, count = terrain._cells, {}, search(terrain, false)
  if count == 1 and cells.settings.type == "dynamic" then
    return seeds
  end
  for group = 1, count do
    local layer, col, row = cells.native:group_seed(group)
    seeds[group] = { layer = cells.layer_names[layer], col = col, row = row }
  end
  return seeds
end

---Puts these groups in the place of whatever the edits so far have cut loose.
---@param terrain tileweld.Terrain
---@param seeds tileweld.Seed[]
function breaking.set_loose(terrain, seeds)
  terrain._family.loose = seeds
  terrain._journal:mark_searched()
end

---@param parent tileweld.Terrain
---@param cells tileweld.Cells
---@param place fun(mount: tileweld.Mount) Sets its pose and its motion.
---@param can_wait? boolean As for `life.create`.
---@return tileweld.Terrain piece
function breaking.new_piece(parent, cells, place, can_wait)
  local function build(piece)
    life.load(piece, cells, parent._alive and parent._settings.type == "dynamic" and parent or nil)
    place(piece._mount)
  end
  return (life.create(cells.settings, parent._family:new_child("piece"), build, can_wait))
end

---Moves a group into a piece, which goes on moving as those cells did.
---@param terrain tileweld.Terrain
---@param parts tileweld.PieceParts
---@return tileweld.Terrain? piece Nil if it does not fit one body, and has stayed.
local function break_off(terrain, parts)
  local cells, mount = Terrain._begin_edit(terrain), terrain._mount
  local own = cells:new_piece(parts, mount.link)
  local piece = own
    and breaking.new_piece(terrain, own, function(new)
      new:place(mount:frame())
      new:follow(mount:flow())
    end)
  if not piece then
    return nil
  end
  for _, part in ipairs(parts) do
    cells.native:erase(cells.named[part.layer].id, part.grid)
  end
  if mount.moves then
    mount.link:split(piece._mount.link)
  end
  return piece
end

---@param cells tileweld.Cells
---@param group integer Of the last search.
---@return tileweld.PieceParts
local function parts_of(cells, group)
  local parts = {}
  for _, layer in ipairs(cells.layers) do
    local grid = cells.native:group_cells(group, layer.id)
    parts[#parts + 1] = grid and { layer = layer.name, grid = grid }
  end
  return parts
end

---Breaks off what is loose. What the limit on pieces holds back is remembered, and leaves when there is room.
---@param terrain tileweld.Terrain
---@return tileweld.Terrain[] pieces
function breaking.settle(terrain)
  local cells, pieces = terrain._cells, {}
  local groups, room = search(terrain, true), terrain._family:room()
  local found = {} -- all at once, since the game's code may run when a piece is made, and may search again
  for group = 1, math.min(groups, room) do
    found[group] = parts_of(cells, group)
  end
  breaking.set_loose(terrain, groups > room and breaking.loose(terrain) or NONE)
  if groups > room then
    cells:warn("loose cells are waiting to fall, because of " .. TOO_MANY)
  end
  for _, parts in ipairs(found) do
    local piece = break_off(terrain, parts)
    pieces[#pieces + 1] = piece
    if not piece then
      cells:warn("loose cells have stayed where they were, because they lie too far apart for one tile body")
    end
  end
  if pieces[1] then
    terrain._journal:mark_searched()
  end
  return pieces
end

---Whether a tile body has lost its last cell, or a dynamic one the last cell that could keep it out of the ground.
---@param terrain tileweld.Terrain With no edit pending.
---@param is_edited boolean
---@return boolean
function breaking.is_used_up(terrain, is_edited)
  local cells, mount = terrain._cells, terrain._mount
  if
    cells.settings.type == "dynamic"
    and not mount.is_solid
    and (mount.was_solid or terrain._family.kind == "piece")
  then
    return true
  end
  return is_edited and cells.native:cell_count() == 0 and next(cells.objects) == nil
end

---Makes a cell's connected group leave the terrain, as a dynamic terrain.
---@param col integer
---@param row integer
---@param layer? string
---@return tileweld.Terrain? piece Nil if the cell is empty or does not collide.
function Terrain:detach(col, row, layer)
  local cells = Terrain._begin_edit(self)
  if not self._mount.link.attach then
    check.fail("terrain:detach is not available on this engine")
  end
  local groups = cells.native:find_group(cells:layer(layer).id, col, row)
  if groups == 0 then
    return nil
  elseif groups and self._family:room() == 0 then
    check.fail("detach: past %s; destroy some", TOO_MANY)
  end
  return groups and break_off(self, parts_of(cells, 1)) or Cells.refuse_size("detach: the cell's group")
end

---The pieces that have broken from this terrain, from its platforms and from those pieces, and still exist.
---@return tileweld.Terrain[] pieces Oldest first.
function Terrain:pieces()
  Terrain._check_class(self)
  local pieces = {}
  for _, piece in ipairs(self._family:pieces()) do
    pieces[#pieces + 1] = not piece:is_destroyed() and piece or nil
  end
  if not pieces[1] then -- a wreck can be asked for as long as anything is left of it
    Terrain._check(self)
  end
  return pieces
end

return breaking
