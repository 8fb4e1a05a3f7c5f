-- A Tiled world: maps at given places, listed or found by their names.
local check = require("tileweld.check")
local content = require("tileweld.map.content")
local disk = require("tileweld.map.disk")
local properties = require("tileweld.map.tiled.properties")
local read_map = require("tileweld.map.tiled.map")

-- Each repeat multiplies the time that a match can take.
local MAX_REPEATS = 6
local CLASSES = { d = "%d", D = "%D", w = "[%w_]", s = "%s", S = "%S" }

---One character, escape or set of a regular expression, as a Lua pattern.
---@param regexp string
---@param at integer
---@return string? item nil if Lua has no such thing
---@return integer after
local function translate_item(regexp, at)
  local character, set = regexp:sub(at, at), regexp:match("^%[%^?[^%]%[%%^][^%]%[%%]*%]", at)
  if set then
    local inner = set:gsub("\\([d%p])", "%%%1")
    return not inner:find("\\") and not inner:find("%%%]$") and inner or nil, at + #set
  elseif character == "\\" then
    local escaped = regexp:sub(at + 1, at + 1)
    return CLASSES[escaped] or escaped:find("%p") and "%" .. escaped or nil, at + 2
  elseif character:find("[%[%]|{}*+?^$]") or character == "\0" then
    return nil, at
  end
  return character ~= "." and character:find("%p") and "%" .. character or character, at + 1
end

---@param regexp string
---@return string? pattern nil unless it is simple, and has two groups side by side
local function translate(regexp)
  local pattern, brackets, repeats = regexp:match("^%^?"), "", 0
  local at = #pattern + 1
  while at <= #regexp do
    local item = regexp:match("^[()]", at) or regexp:match("^%$$", at) ---@type string?
    if item then
      brackets, at = brackets .. item, at + 1
    else
      item, at = translate_item(regexp, at)
      local times = regexp:match("^[*+?]?", at)
      item, at, repeats = item and item .. times, at + #times, repeats + #times
    end
    if not item or repeats > MAX_REPEATS or #regexp > 200 then
      return nil
    end
    pattern = pattern .. item
  end
  return brackets:find("^%(%)%(%)%$?$") and not pattern:find("[^%%]%(%)") and pattern or nil
end

---@param name string
---@param x number
---@param y number
---@param width number
---@param height number
---@return tileweld.Level
local function new_level(name, x, y, width, height)
  return { name = name, x = x, y = y, width = width, height = height, world_x = x, world_y = y, properties = {} }
end

---@param node tileweld.map.Node
---@param entries { level: tileweld.Level, node: tileweld.map.Node }[]
local function add_matches(node, entries)
  local pattern = translate(node:string("regexp"))
  if not pattern then
    local message = "regexp %s is not supported: use two groups, sets, \\d, and at most %d of * + ?, or list the maps"
    node:fail(message, check.show(node:string("regexp")), MAX_REPEATS)
  end
  ---@cast pattern string
  local step_x, step_y = node:number("multiplierX", 1), node:number("multiplierY", 1)
  local width, height = node:number("mapWidth", math.abs(step_x)), node:number("mapHeight", math.abs(step_y))
  for _, name in ipairs(node.files:siblings(node)) do
    node:spend("items", 1)
    local col, row = name:match(pattern)
    if col and not name:find("%.world$") then
      local entry = node:wrap({ fileName = name, col = tonumber(col) or 0, row = tonumber(row) or 0 }, name)
      local x = entry:number("col") * step_x + node:number("offsetX", 0)
      local y = entry:number("row") * step_y + node:number("offsetY", 0)
      entries[#entries + 1] = { level = new_level(name, x, y, width, height), node = entry }
    end
  end
end

---@param root tileweld.map.Node
---@return { level: tileweld.Level, node: tileweld.map.Node }[]
local function read_entries(root)
  local entries = {}
  for node in root:each("maps") do
    local x, y = node:number("x", 0), node:number("y", 0)
    local level = new_level(node:string("fileName"), x, y, node:number("width", 0), node:number("height", 0))
    entries[#entries + 1] = { level = level, node = node }
  end
  for node in root:each("patterns") do
    add_matches(node, entries)
  end
  if #entries == 0 then
    root:fail("the world has no maps")
  end
  return entries
end

local world = {}

---@param root tileweld.map.Node
---@return boolean
function world.is_world(root)
  return root:get("type") == "world" or (not root:get("layers") and (root:get("maps") or root:get("patterns")) ~= nil)
end

---@param root tileweld.map.Node
---@param wanted? string
---@return tileweld.map.Content
function world.read(root, wanted)
  local result, entries, names = content.new("tiled"), read_entries(root), {}
  for index, entry in ipairs(entries) do
    entry.level.name = select(2, disk.split(entry.level.name)):gsub("%.%w+$", "")
    names[index] = entry.level.name
  end
  if wanted then
    entries = { content.pick(root, "level", wanted, names, entries) }
    entries[1].level.x, entries[1].level.y = 0, 0
  end
  result.properties = properties.read(root)
  for index, entry in ipairs(entries) do
    entry.node:spend("layers", 1)
    local map = root.files:follow(entry.node, "fileName")
    if world.is_world(map) then
      entry.node:fail("circular or nested reference: %s is a world, and a world holds only maps", map.file)
    end
    result.levels[index] = entry.level
    read_map(map, result, entry.level, not wanted)
  end
  return result
end

return world
