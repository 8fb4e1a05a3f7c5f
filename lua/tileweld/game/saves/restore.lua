-- Makes a freshly loaded level match a save. It raises if the save cannot be used; the level is then thrown away.
local Entity = require("tileweld.game.entity")
local Physics = require("tileweld.game.saves.physics")
local Replay = require("tileweld.game.saves.replay")
local Values = require("tileweld.game.saves.values")
local check = require("tileweld.base.check")
local each = require("tileweld.base.each")
local fields = require("tileweld.game.fields")

local NONE = {}
local MOST_ROUNDS = 32

---@class tileweld.Restore
---@field package _data any The running game's.
---@field package _warnings string[] To be said once the restore has succeeded.
---@field values tileweld.Values
---@field package _game tileweld.Game
---@field package _job tileweld.RestoreJob
---@field package _level tileweld.GameLevel
---@field package _replay tileweld.Replay
---@field package _physics tileweld.SavedPhysics
---@field package _in_data table<string, any> What the running game's data holds that is not plain, by path.
---@field package _entities table<table, tileweld.Entity> By node.
---@field package _nodes table<tileweld.Entity, table>
---@field package _is_borrowed table<tileweld.ThingOrigin, true>
---@field package _objects table<table, table> The nodes of the game's tables that have metatables.
---@field package _is_last? boolean Whether nothing more will be repeated.
local Restore = {}
Restore.__index = Restore

---@param game tileweld.Game
---@param job tileweld.RestoreJob
---@return tileweld.Restore
function Restore.new(game, job)
  local self = setmetatable({ _warnings = {}, _game = game, _job = job, _entities = {}, _nodes = {} }, Restore)
  self._data, self._objects = game.data, {}
  self._in_data, self._is_borrowed = fields.within({ data = game.data }) or NONE, {}
  self.values = Values.new(job.is_reference, function(node)
    return self:_resolve(node)
  end)
  return self
end

---@param node any The save's data, now or at the load.
function Restore:_set_data(node)
  local game = self._game
  if type(node) ~= "table" then
    game.data = node
  elseif not self._job.is_reference[node] then -- Else a forged save could have any of our objects filled as data.
    game.data = type(game.data) == "table" and game.data or {}
    self.values:refill(game.data, node)
    self.values:flush()
  end
end

---@param node table
---@return tileweld.Entity
function Restore:_new_entity(node)
  local level, saved = self._level, node.fields
  local stand_in = { shapes = { { type = "circle", radius = level.world:meter(), sensor = true } } }
  local body = level.world:body(node.record or stand_in)
  local entity = { kind = check.type(saved.kind, "kind", "string"), body = body, shape = body:shapes()[1] }
  entity.width, entity.height, entity._form = saved.width, saved.height, node.form
  Entity._add(level, entity)
  self.values:fill(entity, saved, fields.OF_ENTITY)
  return entity
end

---The entity that the load or a repeated call has made for a node, or else a new one. One that had been removed is
---there until the end, for the calls that need it.
---@param node table
---@return tileweld.Entity?
function Restore:_entity(node)
  local entity = self._entities[node]
  if not entity then
    local origin, why_not = self._replay:find(node)
    entity = origin and origin.thing._origin == origin and not self._nodes[origin.thing] and origin.thing
    if not entity and (why_not == "waiting" and not self._is_last or why_not == "deleted" and node.record) then
      return nil
    end
  end
  if not entity or (node.record and entity.removed) then
    entity = self:_new_entity(node)
  end
  if self._is_last and not (node.record or node.is_filled) then
    node.is_filled = true
    self.values:fill(entity, node.fields, fields.OF_ENTITY)
  end
  self._entities[node], self._nodes[entity] = entity, node
  return entity
end

---@param node table
---@return any
function Restore:_made(node)
  local origin = self._replay and self._replay:find(node)
  if not origin then
    return self._in_data[node.in_data]
  elseif node.path == "cancel" and origin.fn then
    return origin.thing.cancel
  end
  if not self._is_borrowed[origin] then
    self._is_borrowed[origin] = true
    table.insert(self._level._history.borrowed, origin)
  end
  return (origin.values or NONE)[node.path] or self._in_data[node.in_data]
end

---@param node table A reference.
---@return any
function Restore:_resolve(node)
  local level, kind = self._level, node.type
  if kind == "own" then
    local name = node.name
    return name == "game" and self._game
      or name == "data" and self._game.data
      or level and (name == "level" and level or name == "world" and level.world or level.map)
  elseif kind == "made" then
    local value = self:_made(node)
    if type(value) == "table" and type(node.sum) == "number" then
      self._objects[value] = node
    end
    return value
  elseif not self._replay then
    return nil
  elseif kind == "entity" then
    return self:_entity(node)
  end
  return self._physics:resolve(node)
end

---Where an update of the level has moved or resized a marker, a body that is not dynamic follows it.
---@param entity tileweld.Entity
---@param node table
function Restore:_follow_marker(entity, node)
  local call = entity._origin and entity._origin.call
  local marker, saved, record = call and call.marker, self._replay.loads[call], node.record
  if not (marker and saved) or node.has_followed then
    return
  end
  local boxes = self._job.save.loads.boxes
  local x, y, width, height = boxes[4 * saved - 3], boxes[4 * saved - 2], boxes[4 * saved - 1], boxes[4 * saved]
  node.has_followed = true
  if record.type ~= "dynamic" and (marker.x ~= x or marker.y ~= y) then
    record.x, record.y = (record.x or 0) + marker.x - x, (record.y or 0) + marker.y - y
  end
  if marker.width ~= width or marker.height ~= height then
    record.shapes, node.fields.width, node.fields.height = entity.body:record().shapes, entity.width, entity.height
  end
end

---Whether an entity that the save does not have is one that the level has gained. A script that spawns at random
---must not add to the saved ones, so its extra entities count only if the map has changed.
---@param entity tileweld.Entity
---@return boolean
function Restore:_is_new(entity)
  return self._replay:is_new(entity._origin) and (self._replay.is_changed or self._physics.is_changed)
end

---@return tileweld.Entity[] entities Those of the save, oldest first.
function Restore:_match_entities()
  local entities = {}
  for _, node in ipairs(self._job.save.entities) do
    assert(self.values:is(node, "entity") and node.record)
    local entity = self:_entity(node)
    if entity then
      self:_follow_marker(entity, node)
      self.values:fill(entity, node.fields, fields.OF_ENTITY)
      entities[#entities + 1] = entity
    end
  end
  return entities
end

function Restore:_remove_others()
  for _, entity in ipairs(self._level._roster:list()) do
    local node = self._nodes[entity]
    if (node and not node.record) or not (node or self:_is_new(entity)) then
      entity:remove()
    end
  end
end

---A field that only the level's new load has set is not one that the game had cleared.
function Restore:_fill_level()
  local level, save = self._level, self._job.save
  local gained = {}
  self.values:fill(level, save.fields, fields.OF_LEVEL)
  for key in each(level._loaded.fields) do
    if save.fields[key] == nil and not save.loaded.fields[key] then
      gained[key] = rawget(level, key)
    end
  end
  self:_set_data(save.data)
  self.values:flush()
  for key, value in each(gained) do
    rawset(level, key, value)
  end
end

---Sets the level's state to the save's. This may be followed by more calls to repeat.
---@return tileweld.Entity[] entities
function Restore:_apply()
  local level, save, values = self._level, self._job.save, self.values
  values:renew()
  local input, previous_input = values:whole(save.input), values:whole(save.previous_input)
  level:_set_clock(check.number(save.time, "time"), input, previous_input)
  level.world:set_gravity(save.gravity[1], save.gravity[2])
  self._physics:set_terrains()
  local entities = self:_match_entities()
  self._physics:match_bodies(self._is_last)
  for _, entity in ipairs(entities) do
    local node = self._nodes[entity]
    self._physics:set_body(entity.body, node)
    if node.shape or not entity.shape or entity.shape:is_destroyed() then
      entity.shape = entity.body:shapes()[node.shape or 1]
        or entity.shape
        or self._physics:resolve({ type = "destroyed" })
    end
    entity.body.data = node.body_data == nil and entity or values:get(node.body_data[1])
  end
  if self._is_last then
    self._physics:match_joints()
  end
  self:_fill_level()
  for _, entity in ipairs(entities) do
    local record = self._nodes[entity].controller
    entity:_restore_controller(record and values:whole(record))
  end
  values:flush()
  self:_remove_others()
  return entities
end

function Restore:_resume_touches()
  local touches, values, known = self._level._touches, self.values, {}
  for _, node in ipairs(self._job.save.touches) do
    local body, counts = values:get(node.body), {}
    for key, count in each(node.counts) do
      counts[values:get(key) or false] = check.number(count, "touches")
    end
    known[body or false] = counts
  end
  touches:resume(known)
  for _, node in ipairs(self._job.save.overlaps) do
    local entity, region, key = values:get(node.entity), values:whole(node.region), values:get(node.key)
    if self._nodes[entity] and region and key then
      touches:add_overlap(entity, region, key).is_stale = true
    end
  end
end

---@param format string
---@param ... any
function Restore:_say(format, ...)
  self._warnings[#self._warnings + 1] = format:format(...)
end

---Gives the game the data that the saved level was loaded with, so that it loads in the same way.
---@param level? tileweld.GameLevel Not built yet.
function Restore:prepare(level)
  local save = self._job.save
  self:_set_data(level and save.data_at_load or save.data)
  if level then
    level._history.is_restoring = save.entities ~= nil
  end
end

---Leaves the game's data and shared tables as they were before a restore that has failed.
function Restore:undo()
  self.values:undo()
  self._game.data = self._data
end

---@param level? tileweld.GameLevel Freshly loaded.
function Restore:match(level)
  if not (level and level._history.is_restoring) then
    return -- The game was saved at its end or at the start of a level.
  end
  local save, history = self._job.save, level._history
  local function say(...)
    self:_say(...)
  end
  if save.meter ~= level.world:meter() then
    check.fail("the save is of another game: its world has another `meter`")
  end
  self._level, history.is_replaying = level, true
  self._physics = Physics.new(level, self._job, self.values, say)
  self._replay = Replay.new(level, self._job, self.values, say)
  local entities
  for round = 1, MOST_ROUNDS do
    local progressed = self._replay:run()
    self._is_last = not self._replay.waiting[1] or (round > 1 and not progressed) or round == MOST_ROUNDS
    entities = self:_apply()
    if self._is_last then
      break
    end
  end
  self:_resume_touches()
  self:_remove_others()
  level._roster:restore(entities, save.ids)
  level:_destroy_removed()
  self._replay:finish()
  self._physics:finish()
  history.is_replaying, history.is_restoring, history.pauses_at_save = nil, nil, nil
  self._game._next = nil -- A repeated call may have asked for another level.
end

---Warns of the fields that could not be saved, unless the game has set them by now.
function Restore:_report_lost()
  local lines = {}
  for target, keys in each(self.values.lost) do
    local node = self._nodes[target]
    local owner = target == self._level and "the level"
      or target == self._game.data and "game.data"
      or node and "an entity of the kind " .. check.show(target.kind)
      or "a table"
    for key, lost in each(keys) do
      if rawget(target, key) == lost.had and not (node and target.removed) then
        local what = lost.node.what == "function" and "a function" or "an object"
        local format = 'the field %s of %s held %s, which has not come back. Set it in a handler of "restore"'
        lines[#lines + 1] = format:format(check.show(key), owner, what)
      end
    end
  end
  local sums = {}
  for object, node in each(self._objects) do
    if math.abs(fields.sum(object, sums) - node.sum) > 1e-12 * math.abs(node.sum) + 1e-9 then
      local format = 'the contents of %s have not come back, as it has a metatable. Set them in a handler of "restore"'
      lines[#lines + 1] = format:format(check.show(node.in_data or node.path))
    end
  end
  table.sort(lines)
  for _, line in ipairs(lines) do
    self:_say("%s", line)
  end
end

---Sends "restore", and then says what has not come back.
---@param level? tileweld.GameLevel
---@param held? tileweld.Input The input of the step that asked for the restore.
function Restore:announce(level, held)
  if level then
    level:_set_clock(level.time, held or level.input, held or level._previous_input)
    level._history.is_repeated = true
    level._events:emit("restore")
    level._history.is_repeated = nil
  end
  self:_report_lost()
  for _, warning in ipairs(self._warnings) do
    self._game._mistakes:say("restore: %s", warning)
  end
end

return Restore
