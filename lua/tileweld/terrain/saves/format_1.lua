-- Reads format 1, which tileweld 0.2.0 wrote. It knows a level by one digest of all its cells, markers included, and
-- numbers its sheets and objects, so it fits only the very level that it was made on.
local bytes = require("tileweld.terrain.saves.bytes")
local core = require("tileweld.core")
local history = require("tileweld.terrain.cells.history")
local scene = require("tileweld.scene")

local count, list, record, text = bytes.count, bytes.list, bytes.record, bytes.string

local format_1 = {}

-- Sheets and platforms are counted from 0, which is the terrain itself, and solid objects and sources from 1.
local EDITS = record({ "sheet", count }, { "delta", text })
local HISTORY = { "history", record({ "edits", list(EDITS) }, { "gone", list(count) }) }
local COL, ROW, MOTION = { "col", bytes.coordinate }, { "row", bytes.coordinate }, { "motion", list(bytes.number, 6) }
local ROOM = record({ "source", count }, COL, ROW, { "layer", text }, { "removed", bytes.flag }, HISTORY)
local TERRAIN = record({ "identity", text }, HISTORY, { "sources", list(text) }, { "rooms", list(ROOM) }, MOTION)
local PLATFORM = record({ "key", text }, { "alive", list(TERRAIN, 1) })
local PIECE = record({ "platform", count }, { "layers", list(record({ "layer", text }, { "stored", text })) }, MOTION)
local SAVE = record({ "terrain", TERRAIN }, { "platforms", list(PLATFORM) }, { "pieces", list(PIECE) })

---@param terrain? table
---@return tileweld.saves.Terrain
local function upgrade(terrain)
  terrain = terrain or { is_destroyed = true, rooms = {} }
  terrain.loose, terrain.overlays = {}, {}
  for _, room in ipairs(terrain.rooms) do
    room.stored = terrain.sources[room.source] or error(bytes.DAMAGED, 0)
  end
  return terrain
end

---Read as a tileweld.saves.Save, but for the histories: see `format_1.history`.
format_1.SAVE = bytes.as(SAVE, function(save)
  local parents = { [0] = { key = "", terrain = upgrade(save.terrain) } }
  for i, platform in ipairs(save.platforms) do
    parents[i], platform.terrain = platform, upgrade(platform.alive[1])
  end
  for _, piece in ipairs(save.pieces) do
    local parent = parents[piece.platform] or error(bytes.DAMAGED, 0)
    piece.platform, piece.rooms, piece.loose = parent.key, parent.terrain.rooms, {}
  end
  return save
end)

local GRID = record({ "place", list(bytes.integer(2 ^ 32)) }, { "digest", text })
local SHEET = record({ "layer", text }, { "grids", list(GRID) })
local OBJECT = record(
  { "layer", text },
  { 1, bytes.number },
  { 2, bytes.number },
  { 3, bytes.number },
  { 4, bytes.number }
)
local LEVEL = record({ "sheets", list(SHEET) }, { "objects", list(OBJECT) })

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
  local level = { sheets = {}, objects = {} }
  for i, sheet in ipairs(described.sheets) do
    level.sheets[i] = { layer = sheet.layer, grids = {} }
    for j, grid in ipairs(sheet.grids) do
      local col, row, width, height = grid:bounds()
      local place = { col, row, width, height, sheet.cols or 0, sheet.rows or 0 }
      level.sheets[i].grids[j] = not sheet.idle and { place = place, digest = core.digest(grid) } or nil
    end
  end
  for i, solid in ipairs(described.objects) do
    level.objects[i] = { layer = solid.layer }
    for j, field in ipairs({ "x", "y", "width", "height" }) do
      level.objects[i][j] = math.floor(solid.object[field] * 16 + 0.25) + 0.5
    end
  end
  return core.digest(bytes.write(LEVEL, level))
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
