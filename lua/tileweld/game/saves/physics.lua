-- The part of a restore that concerns the world: terrains, the game's own bodies, and joints.
local check = require("tileweld.base.check")
local each = require("tileweld.base.each")
local pair = require("tileweld.game.saves.pairing")

local NONE = {}
local CORE = 0.35 -- Half the side of the box, as a part of a body's bounds, in which rock means that it is buried.

---@class tileweld.SavedPhysics
---@field is_changed boolean Whether the level's terrain has been updated since the save.
---@field package _level tileweld.GameLevel
---@field package _job tileweld.RestoreJob
---@field package _values tileweld.Values
---@field package _say fun(format: string, ...: any)
---@field package _live table<table, any> The terrain, body or joint for each node.
---@field package _is_taken table<any, true> Those, and what the level's load has gained.
---@field package _is_loaded table<any, true> What both loads have made.
---@field package _objects? table<any, table<any, tileweld.Object>> By level and id.
---@field package _destroyed? tileweld.Body Stands for all that was destroyed.
---@field package _pieces table<table, tileweld.Terrain[]> By the node of their terrain, once that is restored.
---@field package _rooms tileweld.Room[]
---@field package _asleep { body: tileweld.Body, record: table }[] Those that were.
---@field package _shapes table<tileweld.Body, tileweld.Shape[]> Kept, as a save may name thousands of one body's.
local Physics = {}
Physics.__index = Physics

---@param level tileweld.GameLevel
---@return tileweld.Terrain[] terrains The world's, and those of the load that are destroyed but still have pieces.
function Physics.terrains(level)
  local list, wrecks = level.world:terrains(), {}
  for terrain, key in each(level._loaded.terrains or NONE) do
    wrecks[#wrecks + 1] = terrain:is_destroyed() and pcall(terrain.pieces, terrain) and { key, terrain } or nil
  end
  table.sort(wrecks, function(a, b)
    return a[1] < b[1]
  end)
  for _, wreck in ipairs(wrecks) do
    list[#list + 1] = wreck[2]
  end
  return list
end

---@param level tileweld.GameLevel
---@return tileweld.Body[] bodies Those that belong to no entity and no terrain, oldest first.
function Physics.own_bodies(level)
  local own, is_tile_body = {}, {}
  for _, terrain in ipairs(Physics.terrains(level)) do
    local lists = terrain:is_destroyed() and {} or { { terrain }, terrain:platforms() }
    lists[#lists + 1] = terrain:pieces()
    for _, list in ipairs(lists) do
      for _, member in ipairs(list) do
        is_tile_body[member:body()] = true
      end
    end
  end
  for _, body in ipairs(level.world:bodies()) do
    own[#own + 1] = not (level._roster.by_body[body] or is_tile_body[body]) and body or nil
  end
  return own
end

---@param body tileweld.Body
---@param node table
function Physics:set_body(body, node)
  body:restore(node.record)
  self._shapes[body] = nil
  if node.record.asleep then
    table.insert(self._asleep, { body = body, record = node.record })
  end
  if node.shape_data then
    for index, shape in ipairs(body:shapes()) do
      shape.data = self._values:get(node.shape_data[index])
    end
  end
end

---Gives the nodes that the saved level's load had made the things that the fresh load has made.
---@param nodes table[]
---@param saved_keys string[] Of all that the saved load made; some may have been destroyed since.
---@param keys table<any, string> Of what the fresh load made.
---@param fresh_keys string[] The same, in order.
function Physics:_pair_loaded(nodes, saved_keys, keys, fresh_keys)
  local thing_of, partner_of = {}, {}
  for thing, key in each(keys) do
    thing_of[key], self._is_taken[thing] = thing, true
  end
  for index, partner in each((pair(saved_keys, fresh_keys))) do
    local thing = thing_of[fresh_keys[partner]]
    partner_of[saved_keys[index]], self._is_taken[thing] = thing, nil
    self._is_loaded[thing] = true
  end
  for _, node in ipairs(nodes) do
    self:_assign(node, partner_of[node.key])
    partner_of[node.key or false] = nil
  end
end

---@param node table
---@param thing any
---@return any thing
function Physics:_assign(node, thing)
  self._live[node], self._is_taken[thing or false] = thing, true
  return thing
end

---What repeated calls have made, the newest for the newest, stands in for the nodes that have nothing yet.
---@param nodes table[]
---@param things any[] All that there are, oldest first.
---@return any[] spare
function Physics:_pair_later(nodes, things)
  local later, spare = {}, {}
  for _, thing in ipairs(things) do
    if not self._is_taken[thing] then
      table.insert(self._is_loaded[thing] and spare or later, thing)
    end
  end
  for index = #nodes, 1, -1 do
    if not self._live[nodes[index]] and not nodes[index].key then
      self:_assign(nodes[index], table.remove(later))
    end
  end
  for _, thing in ipairs(later) do
    spare[#spare + 1] = thing
  end
  return spare
end

---@param terrain tileweld.Terrain
---@param node table
function Physics:_restore_terrain(terrain, node)
  -- What the handlers of "change" do now is overwritten. A "split" that was yet to come comes with the next step.
  local options = { maps = self._job.options.maps, max_cells = self._job.options.max_cells, resume = true }
  local restored, message = terrain:restore(node.saved, options)
  if not restored then
    options.changed = true
    restored, message = terrain:restore(node.saved, options)
    self.is_changed = true
  end
  if not restored then
    check.fail("its terrain: %s", message)
  end
  ---@cast restored -nil
  if not terrain:is_destroyed() and (node.streamed or terrain:streamed()) then
    terrain:stream(node.streamed)
  end
  self._pieces[node] = restored.pieces
  self._rooms = terrain == self._level.terrain and restored.rooms or self._rooms
end

function Physics:set_terrains()
  local nodes = self._job.save.terrains
  for _, terrain in ipairs(self:_pair_later(nodes, self._level.world:terrains())) do
    assert(terrain ~= self._level.terrain or terrain:body():type() ~= "static", "it has no terrain")
    terrain:destroy()
  end
  for _, node in ipairs(nodes) do
    local terrain = self._live[node]
    if terrain and not terrain:is_destroyed() then
      self:_restore_terrain(terrain, node)
    end
  end
end

---@param node table
---@return tileweld.Terrain?
function Physics:_terrain(node)
  local terrain = self._live[node.whole]
  if node.piece then
    return (self._pieces[node.whole] or NONE)[node.piece]
  elseif not terrain or terrain:is_destroyed() then
    return nil
  elseif not node.layer then
    return terrain
  end
  for _, platform in ipairs(terrain:platforms()) do
    if platform.layer == node.layer and platform.level == node.level then
      return platform
    end
  end
  return nil
end

---@param node table
---@return any
function Physics:_part(node)
  local values, of = self._values, node.of
  assert(not values:is(of, "part") or (node.shape and not of.shape), "a part of a part")
  local owner = values:get(of)
  if not owner then
    return nil
  elseif node.shape then
    self._shapes[owner] = self._shapes[owner] or not owner:is_destroyed() and owner:shapes() or NONE
    return self._shapes[owner][node.shape]
  elseif values:is(of, "terrain") then
    return owner:body()
  end
  return node.name == "controller" and owner.controller or node.name == "body" and owner.body or nil
end

---@param node table A reference to something in the world.
---@return any
function Physics:resolve(node)
  local kind, level = node.type, self._level
  if kind == "terrain" then
    return self:_terrain(node)
  elseif kind == "part" then
    return self:_part(node)
  elseif kind == "room" then
    return self._rooms[node.index]
  elseif kind == "object" then
    if not self._objects then
      self._objects = {}
      for _, object in ipairs(type(level.map) == "table" and level.map.objects or NONE) do
        self._objects[object.level or false] = self._objects[object.level or false] or {}
        self._objects[object.level or false][object.id or false] = object
      end
    end
    return (self._objects[node.level or false] or NONE)[node.id]
  elseif kind == "body" and not (self._live[node] and not self._live[node]:is_destroyed()) then
    return self:_assign(node, level.world:body(node.record))
  elseif kind == "destroyed" and not self._destroyed then
    self._destroyed = level.world:body()
    self._destroyed:destroy()
  end
  return kind == "destroyed" and self._destroyed or self._live[node]
end

---@param is_last? boolean Whether nothing more will be repeated, so that the bodies left over can go.
function Physics:match_bodies(is_last)
  local save, values = self._job.save, self._values
  for _, node in ipairs(save.tile_bodies) do
    local terrain = values:get(node.terrain)
    if terrain then
      self:set_body(terrain:body(), node)
      terrain:body().data = values:get(node.data)
    end
  end
  local spare = self:_pair_later(save.bodies, Physics.own_bodies(self._level))
  for index = 1, is_last and #spare or 0 do
    spare[index]:destroy()
  end
  for _, node in ipairs(save.bodies) do
    local body = self:resolve(node)
    self:set_body(body, node)
    body.data = values:get(node.data)
  end
end

function Physics:match_joints()
  local nodes, values, world = self._job.save.joints, self._values, self._level.world
  for _, joint in ipairs(self:_pair_later(nodes, world:joints())) do
    joint:destroy()
  end
  for _, node in ipairs(nodes) do
    local joint = self._live[node]
    local body, other = values:get(node.body), values:get(node.other)
    local is_same = joint and not joint:is_destroyed() and joint.body == body and joint.other == other
    if not (is_same and pcall(joint.restore, joint, node.record)) then
      if joint then
        joint:destroy()
      end
      local has_ends = body ~= nil and (other ~= nil) == (node.other ~= nil)
      local ok, made = pcall(world.joint, world, has_ends and { record = node.record, body = body, other = other })
      joint = ok and made or self:resolve({ type = "destroyed" })
      if not ok then
        self._say("a joint has not come back, as what it held on to has gone")
      end
    end
    self._live[node], joint.data = joint, values:get(node.data)
  end
end

---@param terrain tileweld.Terrain
---@param body tileweld.Body
---@return boolean
local function is_buried(terrain, body)
  local x1, y1, x2, y2 = body:bounds()
  for across = -1, 1 do
    for down = -1, 1 do
      if terrain:contains((x1 + x2) / 2 + across * CORE * (x2 - x1), (y1 + y2) / 2 + down * CORE * (y2 - y1)) then
        return x1 < x2
      end
    end
  end
  return false
end

---Lets the bodies sleep that slept. If the ground has changed, they wake, and those that are now in rock get out.
function Physics:finish()
  local terrain = self._level.terrain
  for _, slept in ipairs(self._asleep) do
    if not slept.body:is_destroyed() and slept.body:is_awake() then
      slept.body:restore(slept.record)
    end
  end
  if self.is_changed and not terrain:is_destroyed() then
    for _, body in ipairs(self._level.world:bodies()) do
      if body:type() == "dynamic" and body:enabled() then
        body:wake()
        if is_buried(terrain, body) and select(2, pcall(terrain.push_out, terrain, body)) ~= true then
          self._say("a body is inside rock in the changed level, with no free place near it")
        end
      end
    end
  end
  for _, node in ipairs(self._job.save.terrains) do
    if not self._live[node] then
      self._say("a terrain has not come back, as none of the level's functions made it again")
    end
  end
end

---@param level tileweld.GameLevel Freshly loaded.
---@param job tileweld.RestoreJob
---@param values tileweld.Values
---@param say fun(format: string, ...: any)
---@return tileweld.SavedPhysics
function Physics.new(level, job, values, say)
  local self = setmetatable({ is_changed = false, _level = level, _job = job, _values = values, _say = say }, Physics)
  self._live, self._is_taken, self._is_loaded = {}, {}, {}
  self._pieces, self._rooms, self._asleep, self._shapes = {}, {}, {}, {}
  local save, loaded = job.save, level._loaded
  self:_pair_loaded(save.terrains, save.loaded.terrains, loaded.terrains, loaded.terrain_keys)
  self:_pair_loaded(save.bodies, save.loaded.bodies, loaded.bodies, loaded.body_keys)
  self:_pair_loaded(save.joints, save.loaded.joints, loaded.joints, loaded.joint_keys)
  return self
end

return Physics
