-- Paths, and the default way to read files: love.filesystem inside LÖVE, and the operating system for the rest.
local core = require("tileweld.core")
local limits = require("tileweld.map.limits")
local native = require("tileweld.map.read.native")

local disk = {}

local BLOCK = 1048576

-- On Windows, Lua's own functions cannot take a UTF-8 name.
local wide = rawget(core, "wide_paths") --[[@as tileweld.WidePaths?]]
disk.open = wide and wide.open or io.open
disk.rename = wide and wide.rename or os.rename
disk.remove = wide and wide.remove or os.remove

---What makes a path absolute: "/", a drive as in "C:/", or a network share as in "//server/share/". Else "".
---@param path string With forward slashes.
---@return string
local function root_of(path)
  return path:match("^%a:/") or path:match("^//[^/]+/[^/]+/") or path:match("^/?/?")
end

---@param path string
---@return string folder With its last slash; empty if there is none.
---@return string name
function disk.split(path)
  local folder = path:match("^.*[/\\]") or wide and path:match("^%a:") or ""
  return folder, path:sub(#folder + 1)
end

---The path that a file means by a reference. It has no "." or needless "..", which love.filesystem refuses.
---@param file string
---@param reference string
---@return string
function disk.resolve(file, reference)
  reference = reference:gsub("\\", "/")
  local path = root_of(reference) ~= "" and reference or disk.split(file):gsub("\\", "/") .. reference
  local root, names = root_of(path), {}
  for name in path:sub(#root + 1):gmatch("[^/]+") do
    if name == ".." and #names > 0 and names[#names] ~= ".." then
      names[#names] = nil
    elseif name ~= "." then
      names[#names + 1] = name
    end
  end
  return root .. table.concat(names, "/")
end

---@param path string
---@param kind string
---@return string? path inside the game
---@return table? info
local function in_love(path, kind)
  if type(love) == "table" and love.filesystem then
    local inner = disk.resolve("", path)
    local info = root_of(inner) == "" and love.filesystem.getInfo(inner)
    if info and (info.type == kind or info.type == "symlink") then
      return inner, info
    end
  end
end

---Reads little more than the limit, however long the file is.
---@param path string
---@return string? bytes
---@return string? message
local function read_exactly(path)
  local inner, info = in_love(path, "file")
  if inner and info then
    return love.filesystem.read(inner, (info.size or 0) > limits.map_bytes and limits.map_bytes + 1 or nil)
  end
  local file, message = disk.open(path, "rb")
  if not file then
    return nil, message and message:sub(1, #path) == path and message:sub(#path + 3) or message
  end
  local blocks = {}
  repeat
    local block
    block, message = file:read(BLOCK)
    blocks[#blocks + 1] = block
  until not block or #blocks * BLOCK > limits.map_bytes
  file:close()
  if message then
    return nil, message
  end
  return table.concat(blocks)
end

---@param folder string
---@return string[]? names
---@return string? message
function disk.list(folder)
  local inner = in_love(folder, "directory")
  if inner then
    return love.filesystem.getDirectoryItems(inner)
  elseif wide then
    return wide.list(folder)
  end
  local formats, message = native.formats("listing a folder")
  if not formats then
    return nil, message
  end
  return formats.list(folder)
end

---The paths that exist and differ from this one only in the case of their letters.
---@param path string
---@return string[]
local function other_spellings(path)
  path = disk.resolve("", path)
  local found = { root_of(path) }
  for wanted, slash in path:sub(#found[1] + 1):gmatch("([^/]+)(/?)") do
    local longer = {}
    for _, folder in ipairs(found) do
      for _, name in ipairs(wanted == ".." and { wanted } or disk.list(folder == "" and "." or folder) or {}) do
        longer[#longer + 1] = name:lower() == wanted:lower() and folder .. name .. slash or nil
      end
    end
    found = longer
  end
  table.sort(found)
  return found
end

---Windows and macOS ignore the case of names, so a map saved there may have it wrong.
---@param path string
---@return string? bytes
---@return string? message
function disk.read(path)
  local bytes, message = read_exactly(path)
  local others = bytes and {} or other_spellings(path)
  if others[2] then
    return nil, "no such file, but there are " .. table.concat(others, " and ")
  elseif others[1] then
    return read_exactly(others[1])
  end
  return bytes, message
end

---A Lua program on Windows gets its `arg` in the system's code page, with "?" for the letters that it lacks.
---@param words string[]
---@return string[] words In UTF-8, if they are this program's own command line.
function disk.arguments(words)
  if not wide or words ~= arg then
    return words
  end
  local whole, last = wide.arguments(), {}
  for index = 1, #words do
    last[index] = whole[#whole - #words + index]
  end
  return last
end

return disk
