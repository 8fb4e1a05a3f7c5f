-- An end of a joint that lies on a terrain, and the cell or object that it is fixed to.
local core = require("tileweld.core")
local handles = require("tileweld.world.handles")
local read = require("tileweld.terrain.read")

---@class tileweld.TerrainAnchor
---@field terrain tileweld.Terrain
---@field place? tileweld.Place|tileweld.Hit Nil if the anchor lies beside the cells.
---@field private world tileweld.World
---@field private body? tileweld.Body The terrain's, if it moves.
---@field private x number In the engine's frame for that body, or else in the world, in metres.
---@field private y number
---@field private revision? integer Of the chunks around it, when the place was last found.
local TerrainAnchor = {}
TerrainAnchor.__index = TerrainAnchor

local TOUCHING, NEAR = 0.001, 0.03 -- how far from its cell an anchor may be, in metres
local HALVINGS = 12
local NO_SENSORS = { sensors = false }

---@private
---@return integer
function TerrainAnchor:chunk_revision()
  local meter = self.world._meter
  local x, y, reach = self.x * meter, self.y * meter, 2 * NEAR * meter
  return core.revision(read.native(self.terrain), x - reach, y - reach, x + reach, y + reach)
end

---The first place near the anchor that is wanted: of the solid, or else of the one-way tiles and the lines.
---@private
---@param reach number
---@param is_wanted fun(place: tileweld.Place|tileweld.Hit): any
---@return (tileweld.Place|tileweld.Hit)?
function TerrainAnchor:find(reach, is_wanted)
  local meter, x, y = self.world._meter, handles.place(self.body, self.x, self.y)
  x, y, reach = x * meter, y * meter, reach * meter
  for _, place in ipairs(self.terrain:cells(x - reach, y - reach, x + reach, y + reach)) do
    if is_wanted(place) then
      return place
    end
  end
  for _, hit in ipairs(self.world:overlap({ x = x, y = y, width = 2 * reach, height = 2 * reach }, NO_SENSORS)) do
    if hit.terrain == self.terrain and is_wanted(hit) then
      return hit
    end
  end
end

local function any()
  return true
end

---@param world tileweld.World
---@param terrain tileweld.Terrain
---@param body? tileweld.Body
---@param x number
---@param y number
---@return tileweld.TerrainAnchor
function TerrainAnchor.new(world, terrain, body, x, y)
  local self = setmetatable({ terrain = terrain, world = world, body = body, x = x, y = y }, TerrainAnchor)
  self.place, self.revision = self:find(TOUCHING, any) or self:find(NEAR, any), self:chunk_revision()
  return self
end

---Whether its cell or object has stopped colliding there.
---@return boolean
function TerrainAnchor:is_lost()
  local place = self.place
  if not place or self.terrain:is_destroyed() then
    return place ~= nil
  elseif self.revision == self:chunk_revision() then
    return false
  end
  local object = place.object and read.current_object(self.terrain, place.object)
  local found = self:find(2 * NEAR, function(at)
    return at.object == object and at.col == place.col and at.row == place.row and at.layer == place.layer
  end)
  if found then
    self.place, self.revision = found, self:chunk_revision()
  end
  return not found
end

---Which of its own body and another reach to within a radius of the anchor.
---@private
---@param other tileweld.Body
---@param radius number
---@return boolean own
---@return boolean other
function TerrainAnchor:reached_by(other, radius)
  local meter, x, y = self.world._meter, handles.place(self.body, self.x, self.y)
  local found = {}
  for _, hit in ipairs(self.world:overlap({ x = x * meter, y = y * meter, radius = radius * meter }, NO_SENSORS)) do
    found[hit.body] = true
  end
  return found[self.body] == true, found[other] == true
end

---Whether it belongs to a piece that has just left its terrain: the piece has its cell, or else the nearest one.
---@param piece tileweld.Terrain
---@return boolean
function TerrainAnchor:belongs_to(piece)
  local place, body = self.place, piece:body()
  if place then
    local has_layer = place.col and read.layer_id(piece, place.layer)
    return has_layer and piece:get(place.col, place.row, place.layer) ~= 0 or false
  end
  local near, far = 0, math.sqrt(self.x ^ 2 + self.y ^ 2) + self.body._reach
  for _ = 1, HALVINGS do
    local radius = (near + far) / 2 + TOUCHING
    local own, other = self:reached_by(body, radius)
    if own ~= other then
      return other
    end
    near, far = own and near or radius, own and radius or far
  end
  return false
end

---@param piece tileweld.Terrain
---@param x number The same point, in the engine's frame for the piece.
---@param y number
---@return tileweld.TerrainAnchor
function TerrainAnchor:moved_to(piece, x, y)
  local moved = { terrain = piece, place = self.place, world = self.world, body = piece:body(), x = x, y = y }
  return setmetatable(moved, TerrainAnchor)
end

return TerrainAnchor
