-- All that other folders may know of a terrain beyond its public methods. Nothing here changes one, and what it hands
-- out is not to be changed either.
local Terrain = require("tileweld.terrain.class")
local each = require("tileweld.base.each")
local places = require("tileweld.terrain.places")

local read = {}

---@param value any
---@return boolean is_terrain Destroyed or not.
function read.is_terrain(value)
  return rawequal(getmetatable(value), Terrain)
end

---Raises unless the value is a terrain that has not been destroyed.
read.check = Terrain._check

---@param terrain tileweld.Terrain
---@return tileweld.Settings settings Its options. A link can read them as soon as it is made.
function read.settings(terrain)
  return terrain._settings
end

---@param terrain tileweld.Terrain
---@return tileweld.Link
function read.link(terrain)
  return terrain._mount.link
end

-- Its cells.

---@param terrain tileweld.Terrain
---@return tileweld.NativeTerrain native The same for the terrain's whole life. It has the chunks' revisions.
function read.native(terrain)
  return terrain._cells.native
end

---@param terrain tileweld.Terrain
---@return table<integer, tileweld.Material> materials By id, from 0. The same table for its whole life.
function read.materials(terrain)
  return terrain._cells.materials.list
end

---@param terrain tileweld.Terrain
---@return integer revision Grows whenever its source, its rooms or its removed objects change.
function read.revision(terrain)
  return terrain._cells.revision
end

---@param terrain tileweld.Terrain
---@return tileweld.Grid|tileweld.Map source The latest that it was given. A piece has its parent's.
function read.source(terrain)
  return terrain._cells.placements[1].source
end

---@param terrain tileweld.Terrain
---@return number[] size A cell's width and height in the game's units, also once the terrain is destroyed.
function read.tile_size(terrain)
  return terrain._cells.tile_size
end

---@param terrain tileweld.Terrain
---@param name string
---@return integer? id The layer's, in the native terrain.
function read.layer_id(terrain, name)
  local layer = terrain._cells.named[name]
  return layer and layer.id
end

---@param terrain tileweld.Terrain
---@return tileweld.PlacedSheet[] sheets A new list, lowest first.
function read.sheets(terrain)
  local sheets = {}
  for _, placed in each(terrain._cells.sheets) do
    sheets[#sheets + 1] = not placed.removed and placed or nil
  end
  table.sort(sheets, function(a, b)
    return a.id < b.id
  end)
  return sheets
end

---@param terrain tileweld.Terrain
---@return tileweld.Placement[] placements The source, and then the rooms in the order of adding.
function read.placed(terrain)
  return terrain._cells.placements
end

---@param terrain tileweld.Terrain
---@param object tileweld.Object
---@return tileweld.Object object What it has become, if it is of the terrain's map from before a reload; or itself.
function read.current_object(terrain, object)
  return terrain._cells:current_object(object)
end

read.describe, read.place_at = places.describe, places.at

-- Where it is.

---@param terrain tileweld.Terrain
---@return number x Of the top left corner of cell (0, 0), in the world.
---@return number y
---@return number angle
function read.frame(terrain)
  return terrain._mount:frame()
end

---@param terrain tileweld.Terrain
---@return tileweld.Weight weight Of a tile body's cells as they are now, even if the engine has not had the edits yet.
function read.weight(terrain)
  return terrain._cells:weigh(terrain._mount.link.meter --[[@as number]])
end

-- Its family.

---@param terrain tileweld.Terrain
---@return "level"|"platform"|"piece" kind The first for one that the game has made itself.
function read.kind(terrain)
  return terrain._family.kind
end

---@param terrain tileweld.Terrain
---@return tileweld.Terrain[] platforms With the destroyed ones.
function read.platforms(terrain)
  return terrain._family.platforms
end

---@param terrain tileweld.Terrain
---@return tileweld.Terrain[] pieces At any depth, oldest first. It is the same list until one comes or goes.
function read.pieces(terrain)
  return terrain._family:pieces()
end

return read
