-- A terrain's place among its kin: the terrain that the game made, its platforms, and the pieces of all of those.
local Lock = require("tileweld.base.lock")
local limits = require("tileweld.base.limits")

---What all members share.
---@class tileweld.Kin
---@field link_to fun(terrain: tileweld.Terrain): tileweld.Link Makes a link to their world.
---@field lock tileweld.Lock For links whose world has none.
---@field pieces tileweld.Terrain[] Oldest first, with some that have been destroyed.
---@field count integer Of the others.
---@field revision integer Grows when a piece comes or goes.
---@field saved_maps table<string, tileweld.Map> Those of the rooms in their saves, by how a save names them.

---@class tileweld.Family
---@field kin tileweld.Kin
---@field kind "level"|"platform"|"piece"
---@field parent? tileweld.Family
---@field platforms tileweld.Terrain[] With the destroyed ones. Replaced, never changed.
---@field marked? tileweld.ScenePlatform What a platform was made of. Its pieces have it too.
---@field loose tileweld.Seed[] Its groups that are known to be loose, and have not left yet.
---@field is_parent? boolean Whether it has ever had a platform or a piece.
---@field private listed tileweld.Terrain[] Its pieces at any depth, as of the revision `listed_at`.
---@field private listed_at? integer
local Family = {}
Family.__index = Family

local NONE = {}

---@param kin tileweld.Kin
---@param kind string
---@return tileweld.Family
local function new(kin, kind)
  return setmetatable({ kin = kin, kind = kind, platforms = NONE, loose = NONE, listed = NONE }, Family)
end

---@param link_to fun(terrain: tileweld.Terrain): tileweld.Link
---@return tileweld.Family family Of a terrain that the game makes.
function Family.new(link_to)
  return new({ link_to = link_to, lock = Lock.new(), pieces = {}, count = 0, revision = 0, saved_maps = {} }, "level")
end

---@param kind "platform"|"piece"
---@param marked? tileweld.ScenePlatform
---@return tileweld.Family
function Family:new_child(kind, marked)
  local child = new(self.kin, kind)
  child.parent, child.marked, self.is_parent = self, marked or self.marked, true
  return child
end

---@param terrain tileweld.Terrain Its own, which has just come alive.
function Family:join(terrain)
  local kin = self.kin
  if self.kind == "piece" then
    kin.pieces[#kin.pieces + 1], kin.count, kin.revision = terrain, kin.count + 1, kin.revision + 1
  end
end

---Call it when its terrain has just been destroyed.
function Family:leave()
  local kin = self.kin
  if self.kind == "piece" then
    kin.count, kin.revision = kin.count - 1, kin.revision + 1
  end
  if #kin.pieces > 2 * kin.count then
    local alive = {}
    for _, piece in ipairs(kin.pieces) do
      alive[#alive + 1] = piece._alive and piece or nil
    end
    kin.pieces = alive
  end
end

---@return integer pieces How many more there can be.
function Family:room()
  return math.max(0, limits.pieces - self.kin.count)
end

---@return tileweld.Terrain[] pieces At any depth, oldest first. It is the same list until one comes or goes.
function Family:pieces()
  local kin = self.kin
  if self.is_parent and self.listed_at ~= kin.revision then
    self.listed, self.listed_at = {}, kin.revision
    for _, piece in ipairs(kin.pieces) do
      local ancestor = piece._family.parent
      while ancestor and ancestor ~= self do
        ancestor = ancestor.parent
      end
      self.listed[#self.listed + 1] = ancestor and piece._alive and piece or nil
    end
  end
  return self.listed
end

---@param terrain tileweld.Terrain
---@return tileweld.Terrain[] members The terrain, its platforms and its pieces, without those that are destroyed.
function Family.members(terrain)
  local members = {}
  for _, list in ipairs({ { terrain }, terrain._family.platforms, terrain._family:pieces() }) do
    for _, member in ipairs(list) do
      members[#members + 1] = not member:is_destroyed() and member or nil
    end
  end
  return members
end

return Family
