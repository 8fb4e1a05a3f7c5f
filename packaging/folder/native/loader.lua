-- Loads this system's native file, and returns the function that opens each module in it: { core, formats }.
local checksum = require("tileweld.native.checksum")
local files = require("tileweld.native.files")

local FOLDER = debug.getinfo(1, "S").source:match("^@?(.-)[^/\\]*$")
local MODULES = { "core", "formats" }

-- From the names that LuaJIT and LÖVE give, to those in files.lua.
local SYSTEMS, PROCESSORS = { OSX = "macos" }, { x64 = "x86_64" }

local BAKE = "bake the levels with the tileweld command and load them with tileweld.baked"
local COPY = "copy the whole tileweld folder into the game again"

local jit = rawget(_G, "jit")
local filesystem = love and love.filesystem

---@param format string
---@param ... any
local function fail(format, ...)
  error(("tileweld " .. format .. "."):format(...), 0)
end

---@return { name: string, checksum?: string }
local function this_systems_file()
  -- LuaJIT takes Android for Linux.
  local platform = love and love._os
  if platform == "Android" or platform == "iOS" then
    fail("has no native file for %s: %s", platform, BAKE)
  elseif platform == "Web" then
    fail("has no native file for Web: %s, or pack the game with tileweld's `make web`", BAKE)
  elseif not jit then
    fail("was copied here as the folder for LÖVE and LuaJIT: for %s, install it with make or LuaRocks", _VERSION)
  end
  local system = (SYSTEMS[jit.os] or jit.os:lower()) .. "-" .. (PROCESSORS[jit.arch] or jit.arch)
  if not files[system] then
    local remedy = system == "windows-x86" and "use the 64-bit LÖVE" or "build it from source"
    fail("has no native file for %s: %s, or %s", system, remedy, BAKE)
  end
  return files[system]
end

---@param path string
---@return table<string, function>?
local function open_directly(path)
  local found = {}
  for _, module in ipairs(MODULES) do
    found[module] = package.loadlib(path, "luaopen_tileweld_" .. module)
    if not found[module] then
      return nil
    end
  end
  return found
end

---LÖVE's own searcher would do, but its search path belongs to the whole process, and other threads are using it.
---@param path string Inside the game or its save directory.
---@return table<string, function>?
local function open_in_game(path)
  local whole = filesystem.getRealDirectory(path) .. "/" .. path
  if jit.os == "Windows" then
    whole = require("tileweld.native.windows")(whole)
  end
  return whole and open_directly(whole)
end

---@param path string
---@return string?
local function read_directly(path)
  local file = io.open(path, "rb")
  if file then
    local bytes = file:read("*a")
    file:close()
    return bytes
  end
end

local file = this_systems_file()
local path = FOLDER .. file.name
local in_game = filesystem and filesystem.getInfo(path)
local bytes = (in_game and filesystem.read or read_directly)(path)
if not bytes then
  fail("cannot find its native file %s: %s", path, COPY)
elseif file.checksum and checksum(bytes) ~= file.checksum then
  fail("found that %s is damaged or belongs to another release: %s", path, COPY)
end

local opened, written
if not in_game then
  opened = open_directly(path)
elseif jit.os ~= "OSX" then -- macOS blocks a file that came from a browser, but not a copy that the game writes.
  opened = open_in_game(path)
end
if in_game and not opened then
  opened, written = require("tileweld.native.copies")(file.name, bytes, open_in_game)
  if not opened and not written then
    fail(
      "cannot write its native file to %s: make that folder writable, and check that the disk has room",
      filesystem.getSaveDirectory()
    )
  end
end
if not opened then
  local place = in_game and filesystem.getSaveDirectory() or FOLDER
  fail(
    "found that this system refuses to load %s: allow programs to run from %s, or build tileweld from source",
    file.name,
    place
  )
end

return opened
