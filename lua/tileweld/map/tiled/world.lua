-- A Tiled world: maps at given places, listed or found by their names.
local check = require("tileweld.base.check")
local content = require("tileweld.scene.content")
local disk = require("tileweld.map.read.disk")
local native = require("tileweld.map.read.native")
local properties = require("tileweld.map.tiled.properties")
local read_map = require("tileweld.map.tiled.map")

---@param node tileweld.map.Node A pattern.
---@param name string
---@return string[] groups The text of x and y; empty if the name does not fit.
local function match(node, name)
  local source = node:string("regexp")
  local formats, message = native.formats("a world's pattern")
  local groups, brackets = nil, source:gsub("\\.", ""):gsub("%[[^%[%]]*%]", ""):gsub("%(%?", "?"):gsub("[^()]", "")
  if brackets:find("((", 1, true) then
    message = "one group lies inside the other"
  elseif formats then
    groups, message = formats.match(source, name)
  end
  return groups or node:fail("regexp %s is not supported: %s", check.show(source), message)
end

---@param node tileweld.map.Node
---@param entries tileweld.map.Node[] Gets those that the world would have if it listed its maps.
local function add_matches(node, entries)
  match(node, "") -- a bad pattern is refused even in an empty folder
  local step_x, step_y = node:number("multiplierX", 1), node:number("multiplierY", 1)
  local width, height = node:number("mapWidth", math.abs(step_x)), node:number("mapHeight", math.abs(step_y))
  local names, message = node.files:list((disk.split(node.file)))
  for _, name in ipairs(names or node:fail("%s", message)) do
    node:spend("items", 1 + #name)
    local groups = match(node, name)
    if groups[1] and not name:find("^%.") and not name:find("%.world$") then
      local x = (tonumber(groups[1]) or 0) * step_x + node:number("offsetX", 0)
      local y = (tonumber(groups[2]) or 0) * step_y + node:number("offsetY", 0)
      entries[#entries + 1] = node:wrap({ fileName = name, x = x, y = y, width = width, height = height }, name)
    end
  end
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
  local result, entries, names = content.new("tiled"), {}, {}
  for node in root:each("maps") do
    entries[#entries + 1] = node
  end
  for node in root:each("patterns") do
    add_matches(node, entries)
  end
  for index, entry in ipairs(entries) do
    names[index] = select(2, disk.split(entry:string("fileName"))):gsub("%.%w+$", "")
  end
  if not entries[1] then
    root:fail("the world has no maps%s", root:table("patterns")[1] and ": no file in its folder fits a pattern" or "")
  end
  result.properties = properties.read(root)
  for index, entry in ipairs(wanted and { root:named("level", wanted, names, entries) } or entries) do
    local level = { name = wanted or names[index], world_x = entry:number("x", 0), world_y = entry:number("y", 0) }
    level.x, level.y = wanted and 0 or level.world_x, wanted and 0 or level.world_y
    level.width, level.height, result.levels[index] = entry:number("width", 0), entry:number("height", 0), level
    entry:spend("layers", 1)
    local map = root.files:follow(entry, "fileName")
    if world.is_world(map) then
      entry:fail("circular or nested reference: %s is a world, and a world holds only maps", map.file)
    end
    read_map(map, result, level, not wanted)
  end
  return result
end

return world
