-- Turns the nodes of a save into live values, and fills tables with them. What it overwrites it can put back.
local each = require("tileweld.base.each")
local fields = require("tileweld.game.fields")

---@class tileweld.Values
---@field lost table<table, table<any, { node: table, had: any }>> By table and key: what could not be made again.
---@field package _resolve fun(reference: table): any
---@field package _is_reference table<table, true>
---@field package _tables table<table, table> The live table for each node of one.
---@field package _filled table<table, true> The nodes that have been queued since `renew`.
---@field package _queue table[] The arguments of each `fill`.
---@field package _before table<table, table> What each table that is not ours held before it was first filled.
local Values = {}
Values.__index = Values

---@param is_reference table<table, true>
---@param resolve fun(reference: table): any
---@return tileweld.Values
function Values.new(is_reference, resolve)
  local self = { lost = {}, _resolve = resolve, _is_reference = is_reference }
  self._tables, self._filled, self._queue, self._before = {}, {}, {}, {}
  return setmetatable(self, Values)
end

---@param node any
---@param kind string
---@return boolean
function Values:is(node, kind)
  return self._is_reference[node] ~= nil and node.type == kind
end

---Has the next `flush` give a table the fields of a node, and no others.
---@param target table
---@param source table
---@param reserved? table<string, true> For a level or an entity: the fields that are not the game's.
function Values:fill(target, source, reserved)
  self._queue[#self._queue + 1] = { target, source, reserved }
end

---As `fill`, for a table that may outlast a restore that fails.
---@param target table
---@param source table
function Values:refill(target, source)
  self._before[target] = self._before[target] or fields.of(target)
  self:fill(target, source)
end

---@param node any
---@return any value Nil if it cannot be made. A table is filled by the next `flush`.
function Values:get(node)
  if type(node) ~= "table" then
    return node
  end
  local is_reference = self._is_reference[node]
  if is_reference and not (node.type == "made" and node.fields) then
    return self._resolve(node)
  elseif not self._filled[node] then
    -- A table that a function of the level may hold in a local is filled where it is.
    local made = is_reference and self._resolve(node)
    self._filled[node], self._tables[node] = true, fields.is_plain(made) and made or self._tables[node] or {}
    local fill = made == self._tables[node] and self.refill or self.fill
    fill(self, self._tables[node], is_reference and node.fields or node)
  end
  return self._tables[node]
end

---@param target table
---@param key any Nil if it cannot be made.
---@param node any
---@param reserved? table<string, true>
function Values:_set(target, key, node, reserved)
  local value = self:get(node)
  if value == nil and self:is(node, "made") and key ~= nil then
    self.lost[target] = self.lost[target] or {}
    self.lost[target][key] = { node = node, had = rawget(target, key) }
  elseif key ~= nil and fields.is_own(key, reserved) then
    rawset(target, key, value)
  end
end

---@param target table
---@param source table
---@param reserved? table<string, true>
function Values:_fill(target, source, reserved)
  for key in each(target) do
    if source[key] == nil and not (reserved and reserved[key]) and fields.is_own(key, reserved) then
      rawset(target, key, nil)
    end
  end
  self.lost[target] = nil
  for key, node in each(source) do
    if type(node) == "table" or type(key) == "table" or reserved and rawget(target, key) ~= node then
      self:_set(target, self:get(key), node, reserved)
    else
      rawset(target, key, node)
    end
  end
end

function Values:flush()
  for _, job in ipairs(self._queue) do
    self:_fill(job[1], job[2], job[3])
  end
  self._queue = {}
end

---@param node any
---@return any value With its tables filled.
function Values:whole(node)
  local value = self:get(node)
  self:flush()
  return value
end

---Has each table filled again when it is next asked for.
function Values:renew()
  self._filled = {}
end

---Puts back what `refill` has overwritten.
function Values:undo()
  for target, before in each(self._before) do
    for key in each(target) do
      rawset(target, key, nil)
    end
    for key, value in each(before) do
      rawset(target, key, value)
    end
  end
end

return Values
