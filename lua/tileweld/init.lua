-- tileweld: tile maps as one smooth, diggable Box2D surface.
local core = require("tileweld.core")

local VERSION = "0.1.0"

if core.version ~= VERSION then
  error(("tileweld %s found the native module of tileweld %s: rebuild or reinstall it"):format(VERSION, core.version))
end

---@class tileweld
local tileweld = {
  version = VERSION,
  Grid = require("tileweld.grid"),
  terrain = require("tileweld.terrain").new,
}

---The integer for a tile. A one-character string stands for its code point, and "." and " " for 0.
---@param tile integer|string
---@return integer
function tileweld.tile(tile)
  return (core.tile(tile))
end

---Reads a Tiled, LDtk, CSV or text level.
---@param path string|table A file, or the table that a Tiled Lua export returns.
---@param options? tileweld.LoadOptions
---@return tileweld.Map? map
---@return string? message The file, the place and the cause.
function tileweld.load(path, options)
  local map, message = require("tileweld.map").load(path, options)
  if not map then
    return nil, message
  end
  return map
end

return tileweld
