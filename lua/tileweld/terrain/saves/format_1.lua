-- Reads format 1, which tileweld 0.2.0 wrote. It knows a level by one digest of all its cells, markers included, and
-- numbers its sheets and objects, so it fits only the very level that it was made on.
local bytes = require("tileweld.terrain.saves.bytes")
local core = require("tileweld.core")
local history = require("tileweld.terrain.cells.history")
local scene = require("tileweld.scene")

local Reader, Writer = bytes.Reader, bytes.Writer

local format_1 = {}

---@param reader tileweld.saves.Reader
---@return table history With the sheets counted from 0, and the solid objects from 1.
local function read_history(reader)
  local edits = reader:list(function()
    local sheet = reader:count()
    return { sheet = sheet, delta = reader:string() }
  end)
  return { edits = edits, gone = reader:list(Reader.count) }
end

---@param reader tileweld.saves.Reader
---@return number[]
local function read_motion(reader)
  local motion = reader:list(Reader.number)
  reader:expect(#motion == 0 or #motion == 6)
  return motion
end

---@param reader tileweld.saves.Reader
---@return tileweld.saves.Terrain
local function read_terrain(reader)
  local terrain = { identity = reader:string(), loose = {} }
  terrain.history = read_history(reader)
  local sources = reader:list(Reader.string)
  terrain.rooms = reader:list(function()
    local room = { stored = sources[reader:count()] }
    reader:expect(room.stored)
    room.col, room.row = reader:coordinate(), reader:coordinate()
    room.layer, room.removed, room.history = reader:string(), reader:flag(), read_history(reader)
    return room
  end)
  terrain.motion = read_motion(reader)
  return terrain
end

---@param reader tileweld.saves.Reader
---@return tileweld.saves.Save
function format_1.read(reader)
  local save = { version = 1, terrain = read_terrain(reader) }
  save.platforms = reader:list(function()
    local key = reader:string()
    return { key = key, terrain = reader:flag() and read_terrain(reader) or { is_destroyed = true, rooms = {} } }
  end)
  save.pieces = reader:list(function()
    local parent = save.platforms[reader:count(#save.platforms)] or { key = "", terrain = save.terrain }
    local layers = reader:list(function()
      local layer = reader:string()
      return { layer = layer, stored = reader:string() }
    end)
    local motion = read_motion(reader)
    reader:expect(layers[1] and motion[1])
    return { platform = parent.key, rooms = parent.terrain.rooms, layers = layers, motion = motion, loose = {} }
  end)
  return save
end

---@param source tileweld.Grid|tileweld.Map
---@param described tileweld.Scene
---@param settings tileweld.Settings
---@return tileweld.Scene described With its markers.
local function with_markers(source, described, settings)
  if not settings.markers[1] then
    return described
  end
  settings = scene.copy(settings)
  settings.markers = {}
  return scene.of(source, settings)
end

---@param source tileweld.Grid|tileweld.Map
---@param described tileweld.Scene
---@param settings tileweld.Settings
---@return string identity Of its solid layers' names and cells, and its solid objects' places.
function format_1.identity(source, described, settings)
  described = with_markers(source, described, settings)
  return core.digest(bytes.write(function(writer)
    writer:list(described.sheets, function(_, sheet)
      writer:string(sheet.layer)
      writer:list(sheet.idle and {} or sheet.grids, function(_, grid)
        local col, row, width, height = grid:bounds()
        writer:list({ col, row, width, height, sheet.cols or 0, sheet.rows or 0 }, Writer.integer)
        writer:string(core.digest(grid))
      end)
    end)
    writer:list(described.objects, function(_, solid)
      local object = solid.object
      writer:string(solid.layer)
      for _, length in ipairs({ object.x, object.y, object.width, object.height }) do
        writer:number(math.floor(length * 16 + 0.25) + 0.5)
      end
    end)
  end))
end

---Turns the numbers of a history into names.
---@param cells tileweld.Cells
---@param placement tileweld.Placement
---@param numbered table
---@return tileweld.History
function format_1.history(cells, placement, numbered)
  local sheets, edits, gone = history.sheets(placement), {}, {}
  for i, old in ipairs(numbered.edits) do
    local sheet = sheets[old.sheet + 1] or error(history.CANNOT_HOLD, 0)
    edits[i] = { layer = sheet.layer, place = sheet.place, delta = old.delta, is_loose = true }
  end
  local has_objects = numbered.gone[1] and placement.scene and not placement.removed
  local solids = has_objects and with_markers(placement.source, placement.scene, cells.settings).objects or {}
  for _, number in ipairs(numbered.gone) do
    local solid = solids[number] or error(bytes.DAMAGED, 0)
    gone[#gone + 1] = cells.object_keys(placement)[solid.object]
  end
  return { edits = edits, gone = gone }
end

return format_1
