-- All that other folders may know of a terrain beyond its public methods. Nothing here changes one, and what it hands
-- out is not to be changed either.
local Terrain = require("tileweld.terrain.class")
local each = require("tileweld.base.each")
local moving = require("tileweld.terrain.moving")
local placements = require("tileweld.terrain.placements")

local read = {}

---@param value any
---@return boolean is_terrain Destroyed or not.
function read.is_terrain(value)
  return rawequal(getmetatable(value), Terrain)
end

---Raises unless the value is a terrain that has not been destroyed.
---@param value any
function read.check(value)
  Terrain._check(value)
end

---@param terrain tileweld.Terrain
---@return tileweld.Settings settings Its options. A link can read them as soon as it is made.
function read.settings(terrain)
  return terrain._settings
end

---@param terrain tileweld.Terrain
---@return tileweld.Link
function read.link(terrain)
  return terrain._link
end

-- Its cells.

---@param terrain tileweld.Terrain
---@return tileweld.NativeTerrain native The same for the terrain's whole life. It has the chunks' revisions.
function read.native(terrain)
  return terrain._native
end

---@param terrain tileweld.Terrain
---@return table<integer, tileweld.Material> materials By id, from 0. The same table for its whole life.
function read.materials(terrain)
  return terrain._materials
end

---@param terrain tileweld.Terrain
---@return integer revision Grows whenever its source, its rooms or its removed objects change.
function read.revision(terrain)
  return terrain._revision
end

---@param terrain tileweld.Terrain
---@return tileweld.Grid|tileweld.Map source The latest that it was given. A piece has its parent's.
function read.source(terrain)
  return terrain._placements[1].source
end

---@param terrain tileweld.Terrain
---@return number[] size A cell's width and height in the game's units, also once the terrain is destroyed.
function read.tile_size(terrain)
  return terrain._model.tile_size
end

---@param terrain tileweld.Terrain
---@param name string
---@return integer? id The layer's, in the native terrain.
function read.layer_id(terrain, name)
  local layer = terrain._model.named[name]
  return layer and layer.id
end

---@param terrain tileweld.Terrain
---@return tileweld.PlacedSheet[] sheets A new list, lowest first.
function read.sheets(terrain)
  local sheets = {}
  for _, placed in each(terrain._model.sheets) do
    sheets[#sheets + 1] = not placed.removed and placed or nil
  end
  table.sort(sheets, function(a, b)
    return a.id < b.id
  end)
  return sheets
end

---The source or a room, as it lies in a terrain.
---@class tileweld.Placed
---@field source tileweld.Grid|tileweld.Map
---@field col integer
---@field row integer
---@field room? tileweld.Room
---@field layer? string The one that a room made from a grid has joined.
---@field removed boolean A removed room is listed only if it brought layers, since their bases stay.
---@field gone table<tileweld.Object, true> Its objects that the game has removed.
---@field bases tileweld.PlacedSheet[] Of the layers that it brought. They take the edits that lie in no room.
---@field sheets tileweld.PlacedSheet[] Its others.

---@param terrain tileweld.Terrain
---@return tileweld.Placed[] placed A new list: the source, and then the rooms in the order of adding.
function read.placed(terrain)
  local list = {}
  for i, placement in ipairs(terrain._placements) do
    local placed = { source = placement.source, col = placement.col, row = placement.row, bases = {}, sheets = {} }
    placed.room, placed.layer = placement.room, placement.layer
    placed.removed, placed.gone = placement.removed, placement.gone
    local first, last = placements.sheets(placement)
    for id = first, last do
      table.insert(id < placement.batch.first_sheet and placed.bases or placed.sheets, terrain._model.sheets[id])
    end
    list[i] = placed
  end
  return list
end

---@param terrain tileweld.Terrain
---@param object tileweld.Object
---@return tileweld.Object object What it has become, if it is of the terrain's map from before a reload; or itself.
function read.current_object(terrain, object)
  return terrain._objects[object] == "former" and placements.successor(terrain._placements[1], object) or object
end

---Sets the fields of a tileweld.Place on `target`, from the six values that the core gives for an owner.
---@type fun(terrain: tileweld.Terrain, target: table, is_object: boolean, ...: number): any
function read.describe(terrain, target, ...)
  return terrain:_describe(target, ...)
end

---The cell or object under a point of the world on a surface of this material, with the fields that a hit has. The
---normal points out of the terrain, or is 0, 0.
---@type fun(terrain: tileweld.Terrain, material: integer, x: number, y: number, nx: number, ny: number): table?
function read.place_at(terrain, ...)
  return terrain:_place_at(...)
end

-- Where it is.

---@param terrain tileweld.Terrain
---@return number x Of the top left corner of cell (0, 0), in the world.
---@return number y
---@return number angle
function read.frame(terrain)
  return terrain:_frame()
end

---@param terrain tileweld.Terrain
---@return number? x Where the native terrain's origin lies in the world. Nil if it is static: the two are one then.
---@return number y
---@return number cos
---@return number sin
function read.pose(terrain)
  return terrain:_pose()
end

---@param terrain tileweld.Terrain
---@return tileweld.Weight weight Of a tile body's cells as they are now, even if the engine has not had the edits yet.
function read.weight(terrain)
  return moving.weigh(terrain)
end

-- Its family.

---@param terrain tileweld.Terrain
---@return "level"|"platform"|"piece" kind The first for one that the game has made itself.
function read.kind(terrain)
  return terrain._is_piece and "piece" or terrain._marked and "platform" or "level"
end

---@param terrain tileweld.Terrain
---@return tileweld.Terrain[] platforms With the destroyed ones.
function read.platforms(terrain)
  return terrain._platforms
end

---@param terrain tileweld.Terrain
---@return tileweld.Terrain[] pieces At any depth, oldest first. It is the same list until one comes or goes.
function read.pieces(terrain)
  return terrain._pieces
end

return read
