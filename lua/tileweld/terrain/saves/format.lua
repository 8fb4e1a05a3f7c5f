-- A save as plain data, and as the string that docs/saving.md lays out. Players keep these strings, so a change here
-- needs a new version, and the old ones must still be read.
local bytes = require("tileweld.terrain.saves.bytes")
local core = require("tileweld.core")
local format_1 = require("tileweld.terrain.saves.format_1")

local list, name, record = bytes.list, bytes.name, bytes.record

local MAGIC, VERSION, DIGEST = "tileweld", 2, 8

local EDITS = record({ "layer", name }, { "place", bytes.string }, { "delta", bytes.string })
local HISTORY = record({ "edits", list(EDITS) }, { "gone", list(name) })
local COL, ROW = { "col", bytes.coordinate }, { "row", bytes.coordinate }
local MOTION, LOOSE = { "motion", list(bytes.number, 8) }, { "loose", list(record({ "layer", name }, COL, ROW)) }
local CELL = bytes.as(bytes.count, function(cell)
  return (cell == 0 or cell < 2 ^ 32 and cell % (core.limits.tile + 1) ~= 0) and cell or nil
end)
local OVERLAY = record(
  { "key", name },
  { "cells", list(record(COL, ROW, { "cell", CELL }, { "layer", name }, { "under", CELL })) }
)

---@class tileweld.saves.Room
---@field stored string Its source: see sources.lua.
---@field col integer
---@field row integer
---@field layer string Empty for a map.
---@field removed boolean
---@field history tileweld.History Empty on a piece's rooms.

local ROOM = record({ "stored", name }, COL, ROW, { "layer", name }, { "removed", bytes.flag }, { "history", HISTORY })

---@class tileweld.saves.Terrain
---@field identity string
---@field is_destroyed? boolean If so, the rest are empty.
---@field history tileweld.History
---@field rooms tileweld.saves.Room[]
---@field overlays tileweld.SavedOverlay[]
---@field motion number[] As a mount gives it.
---@field loose tileweld.Seed[]

local TERRAIN = record(
  { "identity", bytes.string },
  { "is_destroyed", bytes.flag },
  { "history", HISTORY },
  { "rooms", list(ROOM) },
  { "overlays", list(OVERLAY) },
  MOTION,
  LOOSE
)

local PART = record({ "layer", name }, { "likeness", name }, { "stored", bytes.string })

---@class tileweld.saves.Piece
---@field platform string The key of the one that it broke from; empty for the terrain itself.
---@field rooms tileweld.saves.Room[] Those whose tiles it has. They need not be in the terrain any more.
---@field layers { layer: string, likeness?: string, stored: string }[]
---@field motion number[]
---@field loose tileweld.Seed[]

local PIECE = record({ "platform", name }, { "rooms", list(ROOM) }, { "layers", list(PART) }, MOTION, LOOSE)

local PLATFORM = record({ "key", name }, { "terrain", TERRAIN })

---@class tileweld.saves.Save
---@field version integer
---@field terrain tileweld.saves.Terrain
---@field platforms { key: string, terrain: tileweld.saves.Terrain }[]
---@field pieces tileweld.saves.Piece[]

local SAVE = record({ "terrain", TERRAIN }, { "platforms", list(PLATFORM) }, { "pieces", list(PIECE) })

local FORMATS = { format_1.SAVE, SAVE }

local format = {}

---@param save tileweld.saves.Save
---@return string
function format.encode(save)
  local text = MAGIC .. string.char(VERSION) .. bytes.write(SAVE, save)
  return text .. core.digest(text)
end

---@param text string
---@return tileweld.saves.Save? save
---@return string? message
function format.decode(text)
  if text:sub(1, #MAGIC) ~= MAGIC then
    return nil, #text > 0 and MAGIC:sub(1, #text) == text and bytes.DAMAGED or "this is not a saved terrain"
  elseif #text <= #MAGIC + DIGEST or core.digest(text:sub(1, -DIGEST - 1)) ~= text:sub(-DIGEST) then
    return nil, bytes.DAMAGED
  end
  local version = text:byte(#MAGIC + 1)
  if not FORMATS[version] then
    return nil, ("the save has format %d, and this version of tileweld reads formats 1 to %d"):format(version, VERSION)
  end
  local ok, save = pcall(bytes.read, FORMATS[version], text:sub(#MAGIC + 2, -DIGEST - 1))
  if not ok then
    return nil, save
  end
  save.version = version
  return save
end

return format
