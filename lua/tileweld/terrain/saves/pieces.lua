-- The part of a save that is the pieces. A piece is stored with its cells, and with where their tiles get their
-- meaning: the terrain or the platform that it broke from, and the rooms that it lay in then.
local Cells = require("tileweld.terrain.cells")
local Sources = require("tileweld.terrain.saves.sources")
local breaking = require("tileweld.terrain.breaking")
local bytes = require("tileweld.terrain.saves.bytes")
local core = require("tileweld.core")
local each = require("tileweld.base.each")
local history = require("tileweld.terrain.cells.history")
local limits = require("tileweld.base.limits")
local platforms = require("tileweld.terrain.platforms")
local scene = require("tileweld.scene")
local terrains = require("tileweld.terrain.saves.terrains")

local pieces = {}

---@param sheet tileweld.SceneSheet
---@return string likeness The same for layers that place and treat a tile alike, so it finds one that was renamed.
local function likeness_of(sheet)
  local tile = sheet.default
  local place = ("%.9g %.9g %.9g %.9g"):format(sheet.x + 0.5, sheet.y + 0.5, sheet.width, sheet.height)
  local role = tile.solid == false and "none" or tile.sensor and "sensor" or tile.one_way and "one_way" or "solid"
  return core.digest(("%s %s %.9g"):format(place, role, tile.friction or -1))
end

---A grid's room has the tiles of the layer that it joins, so it matters only where it lies over a map's.
---@param terrain tileweld.Terrain
---@param cells tileweld.Cells A piece's.
---@return tileweld.saves.Room[]
local function rooms_of(terrain, cells)
  local sheets, has_map = {}, false
  for _, placed in each(cells.sheets) do
    if placed.placement.room and not placed.removed then
      sheets[#sheets + 1], has_map = placed, has_map or placed.placement.scene ~= nil
    end
  end
  if not has_map then
    return {}
  end
  table.sort(sheets, function(a, b)
    return a.id < b.id
  end)
  local rooms = {}
  for i, placed in ipairs(sheets) do
    if not (sheets[i + 1] and sheets[i + 1].placement == placed.placement) then -- its last: a base if it has no other
      rooms[#rooms + 1] = Sources.save_room(terrain, placed.placement, placed.sheet.room == nil, history.NONE)
    end
  end
  return rooms
end

---@param terrain tileweld.Terrain
---@param piece tileweld.Terrain
---@return tileweld.saves.Piece
function pieces.capture(terrain, piece)
  local marked, layers = piece._family.marked, {}
  for _, layer in ipairs(piece._cells.layers) do
    local grid = piece:grid({ layer = layer.name })
    if select(3, grid:bounds()) > 0 then
      layers[#layers + 1] =
        { layer = layer.name, likeness = likeness_of(layer.base.sheet), stored = Sources.store_grid(grid) }
    end
  end
  return {
    platform = terrain._family.marked and "" or platforms.key(marked),
    rooms = rooms_of(terrain, piece._cells),
    layers = layers,
    motion = piece._mount:motion(),
    loose = breaking.loose(piece),
  }
end

---What a piece can have broken from.
---@class tileweld.saves.Parent
---@field index integer Among the terrain's platforms; 0 for the terrain itself.
---@field scene tileweld.Scene
---@field templates table<string|table, tileweld.Cells> Its tiles, with those of each list of rooms that pieces have.

---@param restore tileweld.saves.Restore
---@return table<integer|string, tileweld.saves.Parent> parents In order, with the terrain last, and by key.
local function parents_of(restore)
  local terrain, parents = restore.terrain, {}
  for i, platform in ipairs(terrain._family.platforms) do
    local marked = assert(platform._family.marked)
    parents[i] = { index = i, scene = marked.scene, templates = {} }
    parents[platforms.key(marked)] = parents[platforms.key(marked)] or parents[i]
  end
  parents[""] = { index = 0, scene = terrain._cells.placements[1].scene, templates = {} }
  parents[#parents + 1] = parents[""]
  return parents
end

---What the piece broke from. If the level has lost that, or its layers, the first that has a layer like the piece's.
---@param parents table<integer|string, tileweld.saves.Parent>
---@param saved tileweld.saves.Piece
---@return tileweld.saves.Parent?
local function choose_parent(parents, saved)
  local own, first = parents[saved.platform], nil
  if own and (own.scene.sheets[1] or saved.rooms[1]) then
    return own
  end
  for _, parent in ipairs(parents) do
    for _, sheet in ipairs(parent.scene.sheets) do
      if saved.layers[1] and likeness_of(sheet) == saved.layers[1].likeness then
        return parent
      end
      first = first or parent
    end
  end
  return first
end

---@param restore tileweld.saves.Restore
---@param parent tileweld.saves.Parent
---@param rooms tileweld.saves.Room[]
---@return tileweld.Cells template
local function template_of(restore, parent, rooms)
  local templates, terrain = parent.templates, restore.terrain
  if templates[rooms] then
    return templates[rooms]
  end
  local names = {}
  for i, room in ipairs(rooms) do
    names[i] = ("%d %d %s "):format(room.col, room.row, tostring(room.removed))
      .. core.digest(room.stored .. room.layer)
  end
  local key = table.concat(names)
  if not templates[key] then
    local settings = scene.copy(terrain._settings)
    settings.type, settings.stream = "dynamic", nil
    local template = Cells.new(terrain._cells.placements[1].source, parent.scene, settings, terrain._mount.link, true)
    for _, room in ipairs(rooms) do
      if room.layer == "" or template.named[room.layer] then
        template:add_room(restore.sources:room(room))
      end
    end
    templates[key] = template
  end
  templates[rooms[1] and rooms or key] = templates[key]
  return templates[key]
end

---@param template tileweld.Cells
---@param part { layer: string, likeness?: string }
---@return string? layer The part's own, or if that has gone, one that is like it.
local function choose_layer(template, part)
  if template.named[part.layer] then
    return part.layer
  end
  for _, layer in ipairs(template.layers) do
    if likeness_of(layer.base.sheet) == part.likeness then
      return layer.name
    end
  end
  for _, layer in ipairs(template.layers) do
    if not layer.base.sheet.idle then
      return layer.name
    end
  end
end

---@param restore tileweld.saves.Restore
---@param template tileweld.Cells
---@param saved tileweld.saves.Piece
---@return tileweld.Cells
local function cells_of(restore, template, saved)
  local parts = {}
  for _, part in ipairs(saved.layers) do
    local grid, layer = restore.sources:grid(part.stored, true), choose_layer(template, part)
    parts[#parts + 1] = layer and { layer = layer, grid = grid }
  end
  return template:new_piece(parts, restore.terrain._mount.link) or Cells.refuse_size("a piece") --[[@as tileweld.Cells]]
end

---Moves a piece out of rock that the level has gained, if that covers the centre of any of its solid cells.
---@param terrain tileweld.Terrain
---@param piece tileweld.Terrain
local function unbury(terrain, piece)
  for _, place in ipairs(piece:cells(piece._mount:bounds())) do
    if terrain:contains(piece:position(place.col, place.row, place.layer)) then
      terrain:push_out(piece:body())
      return
    end
  end
end

---@param restore tileweld.saves.Restore
---@param parent tileweld.saves.Parent
---@param saved tileweld.saves.Piece
local function restore_piece(restore, parent, saved)
  local terrain, cells = restore.terrain, cells_of(restore, template_of(restore, parent, saved.rooms), saved)
  restore.budget:seeds(saved.loose)
  restore.rebuild:add(function()
    local function place(mount)
      mount:restore_pose(saved.motion)
    end
    -- Box2D takes quadratic time to remove shapes that no step has seen, as another restore would.
    local piece = breaking.new_piece(restore.platforms[parent.index] or terrain, cells, place, true)
    breaking.set_loose(piece, saved.loose)
    piece._mount:restore_flow(saved.motion)
    if restore.differs and not terrain._mount.moves then
      pcall(unbury, terrain, piece) -- it may be too large for push_out
    end
  end)
end

---Raises unless the saved pieces can be made, and otherwise puts them in place of the present ones at the commit.
---@param restore tileweld.saves.Restore
function pieces.restore(restore)
  local terrain, list, parents = restore.terrain, restore.save.pieces, parents_of(restore)
  if #list > limits.pieces then
    error(bytes.DAMAGED, 0)
  elseif list[1] and not terrain._mount.link.attach then
    error("pieces are not available on this engine", 0)
  end
  local old = terrain._family:pieces()
  restore.rebuild:add(function()
    for _, piece in ipairs(old) do
      piece:destroy()
    end
  end)
  for _, saved in ipairs(list) do
    local parent = choose_parent(parents, saved)
    if not saved.motion[1] then
      error(bytes.DAMAGED, 0)
    elseif parent then
      restore_piece(restore, parent, saved)
    else
      terrains.drop(restore, "a piece")
    end
  end
end

return pieces
