-- Warns of names that are probably mistyped. A game may use any name of its own, so none of this is an error.
local check = require("tileweld.base.check")
local each = require("tileweld.base.each")
local is_entity = require("tileweld.game.filters").is_entity

local show = check.show

local LEVEL_EVENTS = { "touch", "enter", "leave", "jump", "land", "stand", "crush", "arrive", "stuck", "restore" }
local VALUE_COUNTS =
  { touch = 4, enter = 2, leave = 2, jump = 1, land = 2, stand = 2, crush = 1, arrive = 1, stuck = 1, restore = 0 }
local IS_CONTACT = { touch = true, enter = true, leave = true, stand = true } -- Their second value is what it met.
local OTHER_EVENTS = {
  begin = 'a level calls it "touch"; the world has level.world:on("begin", ...)',
  ["end"] = 'use "leave" for a sensor, or level.world:on("end", ...)',
  ["break"] = 'use level.world:on("break", ...)',
  change = 'use level.terrain:on("change", ...)',
  split = 'use level.terrain:on("split", ...)',
}
local SHORTEST_COMPARED = 3 -- Shorter names are all one slip apart.
local MOST_EVENTS = 200 -- A game with more names than this generates them, and they are not worth remembering.

---@class tileweld.Mistakes
---@field warnings string[]
---@field package _warn fun(message: string)|false
---@field package _said table<string, true>
---@field package _sent table<string, true> The level's events, and those that the game has listed or emitted.
---@field package _listed? string[] The game's own events, if it has listed them.
---@field package _awaited table<string, true> The other events that have had a handler.
---@field package _unheard string[] Those of them that have had no warning.
---@field package _events_seen integer
---@field package _kinds table<string, true>
---@field package _tiles table<string, true> The names of terrain that has been met or defined.
---@field package _subjects table<string, string> An event for each word that has been a first filter.
---@field package _spellings { kind: table<string, string>, filter: table<string, string> } By their lower case.
---@field package _unused table<string, table<integer, true>> For a key of `spawn`, the levels that might yet use it.
local Mistakes = {}
Mistakes.__index = Mistakes

---Whether two names differ by case, or by one letter that is added, dropped, changed or swapped with the next.
---Numbers are no slips: "door1" and "door2" are two doors.
---@param a string
---@param b string
---@return boolean
local function nearly_same(a, b)
  if a == b or a:gsub("%d", "") == b:gsub("%d", "") then
    return false
  end
  a, b = a:lower(), b:lower()
  if a == b or math.min(#a, #b) < SHORTEST_COMPARED then
    return a == b
  end
  local at = 1
  while a:byte(at) == b:byte(at) do
    at = at + 1
  end
  local rest_a, rest_b = a:sub(at + 1), b:sub(at + 1)
  return rest_a == rest_b
    or rest_a == b:sub(at)
    or rest_b == a:sub(at)
    or (a:sub(at, at + 1) == b:sub(at, at + 1):reverse() and rest_a:sub(2) == rest_b:sub(2))
end

---@param name string
---@param names string[]
---@return string?
local function nearest(name, names)
  for _, other in ipairs(names) do
    if nearly_same(name, other) then
      return other
    end
  end
  return nil
end

-- A test run makes many games from the same definitions, and should hear of each mistake once.
local written = {} ---@type table<string, true>
local judged_keys = setmetatable({}, { __mode = "k" }) ---@type table<table, table<string, true>> By `spawn` table.

---@param message string
local function write_to_stderr(message)
  if not written[message] then
    written[message] = true
    io.stderr:write("tileweld: ", message, "\n")
  end
end

---@param options tileweld.GameOptions
---@param levels tileweld.LevelDefinition[]
---@return tileweld.Mistakes
function Mistakes.new(options, levels)
  local self = { warnings = {}, _said = {}, _sent = {}, _awaited = {}, _unheard = {}, _kinds = {}, _unused = {} }
  self._spellings, self._events_seen, self._tiles, self._subjects = { kind = {}, filter = {} }, 0, {}, {}
  self._warn = options.warn ~= false and check.type(options.warn or write_to_stderr, "game: warn", "function")
  for _, name in ipairs(LEVEL_EVENTS) do
    self._sent[name] = true
  end
  if options.events ~= nil then
    self._listed = {}
    for index, name in ipairs(check.type(options.events, "game: events", "table")) do
      self._listed[index], self._sent[name] = check.type(name, "game: an entry of events", "string"), true
    end
  end
  for index, definition in ipairs(levels) do
    judged_keys[definition.spawn] = judged_keys[definition.spawn] or {}
    for key in each(definition.spawn) do
      self._unused[key] = self._unused[key] or {}
      self._unused[key][index] = true
    end
  end
  return setmetatable(self, Mistakes)
end

---Says each thing once in a game.
---@param format string
---@param ... string Names, which have been through `show`.
function Mistakes:say(format, ...)
  local text = format:format(...)
  if not self._said[text] then
    self._said[text] = true
    table.insert(self.warnings, text)
    if self._warn then
      self._warn(text)
    end
  end
end

---@param role "kind"|"filter"
---@param word string
function Mistakes:_compare_spellings(role, word)
  local lower, spellings = word:lower(), self._spellings
  spellings[role][lower] = word
  local kind, filter = spellings.kind[lower], spellings.filter[lower]
  if kind and filter and #word > 1 and not self._kinds[filter] then
    self:say("the filter %s does not match entities of the kind %s: case matters", show(filter), show(kind))
  end
end

---@param level tileweld.GameLevel
---@param name string One of the level's own events.
---@param index integer
---@param filter any
---@return string? why The filter can never match.
local function why_never(level, name, index, filter)
  local kind = type(filter)
  if index > VALUE_COUNTS[name] then
    return ("the event has %d values"):format(VALUE_COUNTS[name])
  elseif is_entity(filter) then
    return filter._level ~= level and "that entity is of another level"
      or filter.body:is_destroyed() and "that entity has been removed"
      or nil
  elseif index == 1 and kind ~= "string" then
    return "the first value is an entity, so give an entity or its kind"
  elseif kind == "boolean" or (kind == "table" and not getmetatable(filter)) then
    return "a filter is one name, tile or entity; add a handler for each"
  elseif index == 2 and kind == "string" and not IS_CONTACT[name] or index > 2 and kind == "string" then
    return "that value is not an entity or terrain"
  end
  return nil
end

---@param word string
function Mistakes:_check_subject(word)
  if self._subjects[word] and self._tiles[word] and not self._kinds[word] then
    local format = "filter 1 of %s can never match: %s is terrain, which comes second, after the entity"
    self:say(format, show(self._subjects[word]), show(word))
  end
end

---An entity has met terrain.
---@param place { class: string?, properties: table? }
function Mistakes:met(place)
  local class, kind = place.class, place.properties and place.properties.kind
  for _, word in ipairs({ class or "", kind }) do
    if type(word) == "string" and not self._tiles[word] then
      self._tiles[word] = true
      self:_check_subject(word)
    end
  end
end

---A handler or a script waits for an event.
---@param level tileweld.GameLevel
---@param name string
---@param filters any[]
function Mistakes:awaited(level, name, filters)
  for index, filter in ipairs(filters) do
    local why = VALUE_COUNTS[name] and why_never(level, name, index, filter)
    if why then
      self:say("filter %s of %s can never match: %s", tostring(index), show(name), why)
    elseif type(filter) == "string" then
      self:_compare_spellings("filter", filter)
    end
  end
  if VALUE_COUNTS[name] and type(filters[1]) == "string" then
    self._subjects[filters[1]] = name
  end
  if self._awaited[name] or self._sent[name] or self._events_seen == MOST_EVENTS then
    return
  end
  self._awaited[name], self._events_seen = true, self._events_seen + 1
  local meant = nearest(name, LEVEL_EVENTS) or nearest(name, self._listed or {})
  local hint = OTHER_EVENTS[name] or (meant and "did you mean " .. show(meant))
  if hint or self._listed then
    local format = "a level has no event %s%s. If it is your own, list it in the game's `events`"
    self:say(format, show(name), hint and " (" .. hint .. (meant and "?)" or ")") or "")
  else
    table.insert(self._unheard, name)
  end
end

---The game emits an event.
---@param name string
function Mistakes:emitted(name)
  if not self._sent[name] and self._events_seen < MOST_EVENTS then
    self._sent[name], self._events_seen = true, self._events_seen + 1
    local meant = not self._awaited[name] and nearest(name, self._unheard)
    if meant and not self._sent[meant] then
      local format = "nothing waits for the event %s, but something waits for %s: is one of them mistyped?"
      self:say(format, show(name), show(meant))
    end
  end
end

---@param kind string
function Mistakes:spawned(kind)
  if not self._kinds[kind] then
    self._kinds[kind] = true
    self:_compare_spellings("kind", kind)
  end
end

---@param set table<string, any>
---@return string[]
local function sorted_keys(set)
  local keys = {}
  for key in each(set) do
    keys[#keys + 1] = key
  end
  table.sort(keys)
  return keys
end

---A level has read the markers of a map.
---@param level tileweld.GameLevel
---@param found tileweld.Marker[]
---@param ignored string[] The classes, names or characters in the map that no key took.
function Mistakes:marked(level, found, ignored)
  for _, marker in ipairs(found) do
    self._unused[marker.kind], judged_keys[level._definition.spawn][marker.kind] = nil, true
  end
  for _, key in ipairs(sorted_keys(level._definition.spawn)) do
    local meant = self._unused[key] and nearest(key, ignored)
    if meant then
      self._unused[key] = nil
      local format = "level %s: the spawn key %s matches nothing, but the map has %s"
      self:say(format, show(level.name), show(key), show(meant))
    end
  end
end

---A level has been built. Levels often share their keys, so a key is unused only once all that have it are built.
---@param level tileweld.GameLevel
function Mistakes:built(level)
  local judged, unused = judged_keys[level._definition.spawn], {}
  for _, key in ipairs(sorted_keys(level._definition.spawn)) do
    local levels = self._unused[key]
    if levels and levels[level.index] then
      levels[level.index] = nil
      if next(levels) == nil and not judged[key] then
        judged[key], unused[#unused + 1] = true, show(key)
      end
    end
  end
  if unused[1] then
    local format = unused[2] and "keys %s match" or "key %s matches"
    self:say("level %s: the spawn " .. format .. " nothing in the map", show(level.name), table.concat(unused, ", "))
  end
end

---Checks that an event which the tuning turns on is on for some controller, if anything waits for it.
---@param level tileweld.GameLevel
---@param name "stand"|"crush"
function Mistakes:_check_turned_on(level, name)
  local is_on = nil
  for _, entity in ipairs(level._roster:active()) do
    if entity.controller then
      is_on = is_on or entity.controller._tuning[name]
    end
  end
  if is_on == false and level._events:listeners(name)[1] then
    self:say("level %s waits for %s, which is off: turn it on in a controller's tuning", show(level.name), show(name))
  end
end

---Checks the names in a handler's filters against the entities that the level has.
---@param listener tileweld.Listener
---@param bodies table<string, { solid: boolean, dynamic: boolean }> By kind: whether any of them is so.
---@param names string[] Every kind and name of terrain that is known.
function Mistakes:_check_names(listener, bodies, names)
  local event, first, second = listener.event, listener.filters[1], listener.filters[2]
  local a, b = bodies[first], bodies[second]
  if a and b and (event == "enter" or event == "leave") and not a.solid and b.solid then
    self:say(
      "the filters of %s can never match: the sensor %s comes second, after what enters it",
      show(event),
      show(first)
    )
  elseif a and b and event ~= "stand" and IS_CONTACT[event] and not (a.dynamic or b.dynamic) then
    self:say("%s and %s cannot touch while neither is dynamic", show(first), show(second))
  end
  for _, word in ipairs({ first, second }) do
    local is_unknown = type(word) == "string"
      and #word > SHORTEST_COMPARED
      and not (self._kinds[word] or self._tiles[word])
    local meant = is_unknown and nearest(word, names)
    if meant and meant:byte() == word:byte() and meant:lower() ~= word:lower() then
      self:say("the filter %s matches nothing so far: did you mean %s?", show(word), show(meant))
    end
  end
end

---A level has made its first step, so what it starts with is in place.
---@param level tileweld.GameLevel
function Mistakes:stepped(level)
  local bodies, names = {}, sorted_keys(self._kinds)
  for key, tile in each((level._definition.terrain or {}).tiles or {}) do
    self:met({ class = type(key) == "string" and key or nil, properties = tile and tile.properties })
  end
  for _, word in ipairs(sorted_keys(self._tiles)) do
    self:_check_subject(word)
    names[#names + 1] = word
  end
  for _, entity in ipairs(level._roster:list()) do
    local body = bodies[entity.kind] or {}
    body.solid = body.solid or entity:_is_solid()
    bodies[entity.kind], body.dynamic = body, body.dynamic or entity.body:type() == "dynamic"
  end
  for _, listener in ipairs(level._events:listeners()) do
    if VALUE_COUNTS[listener.event] then
      self:_check_names(listener, bodies, names)
    end
  end
  self:_check_turned_on(level, "stand")
  self:_check_turned_on(level, "crush")
end

return Mistakes
