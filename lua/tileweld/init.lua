-- tileweld: tile maps as one smooth, diggable Box2D surface.
if ... and ... ~= "tileweld" then
  return require((...):gsub("[./]init$", "") .. ".base.prefix")("tileweld")
end

local core = require("tileweld.core")

local VERSION = "0.3.0"

if core.version ~= VERSION then
  error(("tileweld %s found the native module of tileweld %s: rebuild or reinstall it"):format(VERSION, core.version))
end

---@class tileweld
local tileweld = {
  version = VERSION,
  Grid = require("tileweld.grid"),
}

local Terrain = require("tileweld.terrain")
local check = require("tileweld.base.check")

---@param world any
---@param terrain tileweld.Terrain
---@return table link A tileweld.Link; each engine has a class of its own.
local function link_to(world, terrain)
  if world == false then
    return setmetatable({}, require("tileweld.terrain.link"))
  elseif type(world) == "userdata" and love and not core.is_grid(world) then
    return (require("tileweld.engines.love_world.link")(world, terrain))
  elseif require("tileweld.world.access").driver(world) then
    return (require("tileweld.world.link").new(world, terrain))
  elseif type(world) ~= "table" or getmetatable(world) and not world.create then
    check.refuse("world", "a tileweld world, a love.physics World, an engine table or false", world)
  end
  return (require("tileweld.engines.host.link")(world, terrain))
end

---Builds a grid or a map into a world.
---@param world tileweld.World|tileweld.Engine|any One of our worlds, a love.physics World, or an engine table.
---@param source tileweld.Grid|tileweld.Map
---@param options? tileweld.TerrainOptions
---@return tileweld.Terrain
function tileweld.terrain(world, source, options)
  if type(options) == "table" and options.fixture ~= nil and type(world) ~= "userdata" then
    check.type(options.fixture, "fixture", "function")
    check.fail("fixture: this option is only for a terrain on a game's own love.physics World")
  end
  return (Terrain.new(function(terrain)
    return link_to(world, terrain)
  end, source, options))
end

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
