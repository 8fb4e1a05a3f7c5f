-- A level's entities. A step visits only those with an `update` or a controller, so the others cost it nothing.
local check = require("tileweld.base.check")
local each = require("tileweld.base.each")
local older = require("tileweld.game.filters").older

---@class tileweld.Roster
---@field by_body table<tileweld.Body, tileweld.Entity>
---@field all tileweld.Entity[] Oldest first. Up to half may have been removed.
---@field id_counts table<string, integer> How many ids each kind has been given.
---@field package _active tileweld.Entity[]
---@field package _is_active table<tileweld.Entity, true>
---@field package _stale boolean Whether `_active` is out of order, or holds a removed entity.
---@field package _leaving tileweld.Entity[] Removed, with bodies that are yet to be destroyed.
---@field package _added integer
---@field package _gone integer How many of `all` have been removed.
local Roster = {}
Roster.__index = Roster

---@return tileweld.Roster
function Roster.new()
  local self = { by_body = {}, all = {}, id_counts = {}, _active = {}, _is_active = {}, _leaving = {} }
  self._stale, self._added, self._gone = false, 0, 0
  return setmetatable(self, Roster)
end

---@param entities tileweld.Entity[]
---@param kind? string Keeps only these.
---@return tileweld.Entity[] copy
local function without_removed(entities, kind)
  local kept = {}
  for _, entity in ipairs(entities) do
    kept[#kept + 1] = not entity.removed and entity.kind == (kind or entity.kind) and entity or nil
  end
  return kept
end

---@param entity tileweld.Entity
function Roster:add(entity)
  self._added = self._added + 1
  entity._serial, self.all[#self.all + 1], self.by_body[entity.body] = self._added, entity, entity
end

---@param kind? string
---@return tileweld.Entity[] entities A new list, oldest first.
function Roster:list(kind)
  return without_removed(self.all, kind)
end

---@param kind string
---@return string
function Roster:new_id(kind)
  self.id_counts[kind] = (self.id_counts[kind] or 0) + 1
  return kind .. "#" .. self.id_counts[kind]
end

---Has each step visit the entity from now on.
---@param entity tileweld.Entity
function Roster:activate(entity)
  if not self._is_active[entity] and not entity.removed then
    local last = self._active[#self._active]
    self._active[#self._active + 1], self._is_active[entity] = entity, true
    self._stale = self._stale or (last ~= nil and older(entity, last))
  end
end

---@return tileweld.Entity[] entities Oldest first. It can grow, and its entities be removed, while it is walked.
function Roster:active()
  if self._stale then
    self._active, self._stale = without_removed(self._active), false
    table.sort(self._active, older)
  end
  return self._active
end

---@param entity tileweld.Entity
function Roster:remove(entity)
  entity.removed, self._leaving[#self._leaving + 1] = true, entity
  self._stale = self._stale or self._is_active[entity] ~= nil
  self._is_active[entity] = nil
end

---@return tileweld.Entity[]? leaving The removed entities whose bodies are yet to be destroyed, oldest first.
function Roster:take_leaving()
  local leaving = self._leaving
  if not leaving[1] then
    return nil
  end
  self._leaving, self._gone = {}, self._gone + #leaving
  if 2 * self._gone > #self.all then
    self.all, self._gone = without_removed(self.all), 0
  end
  table.sort(leaving, older)
  return leaving
end

---Puts the entities of a save in their order, before any that the level has gained, whose ids must not be theirs.
---@param saved tileweld.Entity[]
---@param id_counts table<string, integer>
function Roster:restore(saved, id_counts)
  local others, is_saved, has_id = without_removed(self.all), {}, {}
  self.all, self._gone, self._stale = {}, 0, true
  for kind, count in each(id_counts) do
    self.id_counts[kind] = check.integer(count, "a count of ids", 0, 2 ^ 53)
  end
  for _, list in ipairs({ saved, others }) do
    for _, entity in ipairs(list) do
      if not is_saved[entity] then
        entity.id = list == others and has_id[entity.id] and self:new_id(entity.kind) or entity.id
        is_saved[entity], has_id[entity.id or false] = true, true
        self:add(entity)
      end
      if entity.update or entity.controller then
        self:activate(entity)
      end
    end
  end
end

return Roster
