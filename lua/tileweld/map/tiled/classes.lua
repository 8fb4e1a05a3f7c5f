-- The defaults of Tiled's custom classes. They are saved in the project, and a map has only what differs.
local disk = require("tileweld.map.read.disk")
local problem = require("tileweld.map.read.problem")

local classes = {}

local FOLDERS_TO_SEARCH = 6

---@class tileweld.map.Class
---@field node tileweld.map.Node Its entry in the project's `propertyTypes`.
---@field uses table<string, true> What may have it: "tile", "object", "layer", "map" or "property".
---@field defaults? tileweld.Properties Once they have been read.

---@param files tileweld.map.Files
---@param path string
---@return table<string, tileweld.map.Class>
function classes.read(files, path)
  local root, found = files:parse(path), {}
  for node in root:each("propertyTypes") do
    if node:string("type", "") == "class" then
      local uses = {}
      for _, use in ipairs(node:get("useAs") and node:table("useAs") or { "property" }) do
        uses[use] = true
      end
      found[node:string("name")] = { node = node, uses = uses }
    end
  end
  return found
end

---The nearest project in the map's folder or above it. Inside LÖVE, the search ends at the top of the game.
---@param files tileweld.map.Files
---@return string?
local function find_project(files)
  local path, is_on_disk = files.path, files.options.list == disk.list or not (love or files.options.read)
  for _ = 1, FOLDERS_TO_SEARCH do
    local folder, paths = disk.split(path), {}
    for _, name in ipairs(files:list(folder) or {}) do
      paths[#paths + 1] = name:find("^[^.].*%.tiled%-project$") and folder .. name or nil
    end
    files:warn(
      paths[2] and paths[1] .. ": its folder has several projects. This one is used: choose with the option `project`"
    )
    if paths[1] or folder:find("^%a?:?/$") or (folder == "" and not is_on_disk) then
      return paths[1]
    end
    path = disk.resolve(path, "../map")
  end
end

---Looks for the project when the first class is met, so that a map without classes reads no other file.
---@param files tileweld.map.Files
---@param name string
---@param use string
---@return tileweld.map.Class?
function classes.find(files, name, use)
  if not files.classes then
    local path, message = files.options.project == nil and files.path ~= "(table)" and find_project(files), nil
    if path then
      files.classes, message = problem.catch(classes.read, files, path)
    end
    files:warn(message and message .. " (so the defaults of its classes are not used)")
    files.classes = files.classes or {}
  end
  local class = files.classes[name]
  return class and class.uses[use] and class or nil
end

return classes
