-- A save as plain data, and as the string that docs/saving.md lays out. Players keep these strings, so a change here
-- needs a new version, and the old ones must still be read.
local bytes = require("tileweld.terrain.saves.bytes")
local core = require("tileweld.core")
local format_1 = require("tileweld.terrain.saves.format_1")

local Reader, Writer = bytes.Reader, bytes.Writer

local MAGIC, VERSION, DIGEST = "tileweld", 2, 8

---@class tileweld.saves.Room
---@field stored string Its source: see sources.lua.
---@field col integer
---@field row integer
---@field layer string Empty for a map.
---@field removed boolean
---@field history tileweld.History Not on the rooms of a piece.

---@class tileweld.saves.Terrain
---@field identity string
---@field is_destroyed? boolean If so, it has none of the rest.
---@field history tileweld.History
---@field rooms tileweld.saves.Room[]
---@field motion number[] As a mount gives it.
---@field loose tileweld.Seed[]

---@class tileweld.saves.Piece
---@field platform string The key of the one that it broke from; empty for the terrain itself.
---@field rooms tileweld.saves.Room[] Those whose tiles it has. They need not be in the terrain any more.
---@field layers { layer: string, likeness?: string, stored: string }[]
---@field motion number[]
---@field loose tileweld.Seed[]

---@class tileweld.saves.Save
---@field version integer
---@field terrain tileweld.saves.Terrain
---@field platforms { key: string, terrain: tileweld.saves.Terrain }[]
---@field pieces tileweld.saves.Piece[]

local format = {}

---@param writer tileweld.saves.Writer
---@param history tileweld.History
local function write_history(writer, history)
  writer:list(history.edits, function(_, edits)
    writer:name(edits.layer)
    writer:string(edits.place)
    writer:string(edits.delta)
  end)
  writer:list(history.gone, Writer.name)
end

---@param reader tileweld.saves.Reader
---@return tileweld.History
local function read_history(reader)
  local edits = reader:list(function()
    local layer, place = reader:name(), reader:string()
    return { layer = layer, place = place, delta = reader:string() }
  end)
  return { edits = edits, gone = reader:list(Reader.name) }
end

---@param writer tileweld.saves.Writer
---@param room tileweld.saves.Room
local function write_room(writer, room)
  writer:name(room.stored)
  writer:integer(room.col)
  writer:integer(room.row)
  writer:name(room.layer)
  writer:flag(room.removed)
end

---@param reader tileweld.saves.Reader
---@return tileweld.saves.Room
local function read_room(reader)
  local room = { stored = reader:name() }
  room.col, room.row, room.layer, room.removed = reader:coordinate(), reader:coordinate(), reader:name(), reader:flag()
  return room
end

---@param writer tileweld.saves.Writer
---@param body tileweld.saves.Terrain|tileweld.saves.Piece
local function write_body(writer, body)
  writer:list(body.motion, Writer.number)
  writer:list(body.loose, function(_, seed)
    writer:name(seed.layer)
    writer:integer(seed.col)
    writer:integer(seed.row)
  end)
end

---@param reader tileweld.saves.Reader
---@param body table
---@return any body
local function read_body(reader, body)
  body.motion = reader:list(Reader.number)
  reader:expect(#body.motion == 0 or #body.motion == 8)
  body.loose = reader:list(function()
    local layer, col = reader:name(), reader:coordinate()
    return { layer = layer, col = col, row = reader:coordinate() }
  end)
  return body
end

---@param writer tileweld.saves.Writer
---@param terrain tileweld.saves.Terrain
local function write_terrain(writer, terrain)
  writer:string(terrain.identity)
  writer:flag(terrain.is_destroyed)
  if not terrain.is_destroyed then
    write_history(writer, terrain.history)
    writer:list(terrain.rooms, function(_, room)
      write_room(writer, room)
      write_history(writer, room.history)
    end)
    write_body(writer, terrain)
  end
end

---@param reader tileweld.saves.Reader
---@return tileweld.saves.Terrain
local function read_terrain(reader)
  local terrain = { identity = reader:string() }
  terrain.is_destroyed = reader:flag()
  if terrain.is_destroyed then
    return terrain
  end
  terrain.history = read_history(reader)
  terrain.rooms = reader:list(function()
    local room = read_room(reader)
    room.history = read_history(reader)
    return room
  end)
  return (read_body(reader, terrain))
end

---@param writer tileweld.saves.Writer
---@param piece tileweld.saves.Piece
local function write_piece(writer, piece)
  writer:name(piece.platform)
  writer:list(piece.rooms, write_room)
  writer:list(piece.layers, function(_, part)
    writer:name(part.layer)
    writer:name(part.likeness)
    writer:string(part.stored)
  end)
  write_body(writer, piece)
end

---@param reader tileweld.saves.Reader
---@return tileweld.saves.Piece
local function read_piece(reader)
  local piece = { platform = reader:name() }
  piece.rooms = reader:list(read_room)
  piece.layers = reader:list(function()
    local layer, likeness = reader:name(), reader:name()
    return { layer = layer, likeness = likeness, stored = reader:string() }
  end)
  reader:expect(read_body(reader, piece).motion[1])
  return piece
end

---@param writer tileweld.saves.Writer
---@param save tileweld.saves.Save
local function write_save(writer, save)
  write_terrain(writer, save.terrain)
  writer:list(save.platforms, function(_, platform)
    writer:name(platform.key)
    write_terrain(writer, platform.terrain)
  end)
  writer:list(save.pieces, write_piece)
end

---@param reader tileweld.saves.Reader
---@return tileweld.saves.Save
local function read_save(reader)
  local save = { version = VERSION, terrain = read_terrain(reader) }
  save.platforms = reader:list(function()
    local key = reader:name()
    return { key = key, terrain = read_terrain(reader) }
  end)
  save.pieces = reader:list(read_piece)
  return save
end

local READERS = { format_1.read, read_save }

---@param save tileweld.saves.Save
---@return string
function format.encode(save)
  local text = MAGIC .. string.char(VERSION) .. bytes.write(write_save, save)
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
  if not READERS[version] then
    return nil, ("the save has format %d, and this version of tileweld reads formats 1 to %d"):format(version, VERSION)
  end
  local save = bytes.read(READERS[version], text:sub(#MAGIC + 2, -DIGEST - 1))
  return save, not save and bytes.DAMAGED or nil
end

return format
