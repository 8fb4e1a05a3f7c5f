-- What the game has done to a placement, in terms that hold for any version of its source. A restore and a reload both
-- take that from one placement and give it to another.
local Cells = require("tileweld.terrain.cells")
local check = require("tileweld.base.check")
local core = require("tileweld.core")
local each = require("tileweld.base.each")
local scene = require("tileweld.scene")

---@class tileweld.History
---@field edits tileweld.SheetEdits[]
---@field gone string[] The keys of the removed objects, in order.

---@class tileweld.SheetEdits
---@field layer string
---@field place string Which of the layer's sheets.
---@field delta string
---@field is_loose? boolean Whether its runs may also cover cells that were not edited.

local history = {}

history.NONE = { edits = {}, gone = {} }
history.CANNOT_HOLD = "the edits have cells that this terrain cannot hold: make it with the options that it had then"

---@param placement tileweld.Placement
---@return { placed: tileweld.PlacedSheet, layer: string, place: string }[] sheets The bases first.
function history.sheets(placement)
  local list, counts = {}, {}
  for _, sheets in ipairs({ placement.bases, placement.sheets }) do
    for _, placed in ipairs(sheets) do
      local layer, room = placed.sheet.layer, placed.sheet.room
      local place = room and ("%d %d %d %d"):format(room[1], room[2], room[3], room[4])
        or placed.is_outside and "-"
        or ""
      local count = (counts[layer .. "\0" .. place] or 0) + 1 -- the levels of a world may lie on each other
      counts[layer .. "\0" .. place] = count
      list[#list + 1] = { placed = placed, layer = layer, place = count > 1 and place .. "+" .. count or place }
    end
  end
  return list
end

---@param cells tileweld.Cells
---@param placement tileweld.Placement
---@return tileweld.History
function history.of(cells, placement)
  local edits, gone, places = {}, {}, nil
  for i = 1, #placement.bases + #placement.sheets do
    local placed = placement.bases[i] or placement.sheets[i - #placement.bases]
    local delta = cells.native:edits(placed.id, placed.carried or "")
    if delta ~= "" then
      places = places or history.sheets(placement)
      edits[#edits + 1] = { layer = places[i].layer, place = places[i].place, delta = delta }
    end
  end
  if not placement.removed then
    gone = scene.copy(placement.absent)
    for object in each(placement.gone) do
      gone[#gone + 1] = Cells.object_keys(placement)[object]
    end
  end
  table.sort(gone, history.is_before)
  return { edits = edits, gone = gone }
end

---Orders strings by their bytes, where `<` would follow the locale.
---@param a string
---@param b string
---@return boolean
function history.is_before(a, b)
  local at = 1
  while at <= #a and a:byte(at) == b:byte(at) do
    at = at + 1
  end
  return (a:byte(at) or -1) < (b:byte(at) or -1)
end

---@param cells tileweld.Cells
---@param placement tileweld.Placement
---@param keys string[]
local function set_gone(cells, placement, keys)
  local gone, absent = {}, {}
  for _, key in ipairs(keys) do
    local object = Cells.object_keys(placement)[key]
    if object then
      gone[object] = true
      cells:set_gone(placement, object, true)
    else
      absent[#absent + 1] = key
    end
  end
  for object in each(placement.gone) do
    cells:set_gone(placement, object, gone[object] or false)
  end
  placement.absent = absent
end

---Raises unless the placement can be given this history in place of its own, and changes nothing yet. Edits whose sheet
---has gone or moved go to whatever their layer has in the same cells.
---@param cells tileweld.Cells
---@param placement tileweld.Placement
---@param given tileweld.History
---@return fun(reported: "all"|"bases"|"none") apply Takes the sheets whose changes go into the journal.
function history.prepare(cells, placement, given)
  local sheets, by_place, own, others = history.sheets(placement), {}, {}, {}
  for _, sheet in ipairs(sheets) do
    by_place[sheet.layer .. "\0" .. sheet.place] = sheet.placed
  end
  for _, edits in ipairs(given.edits) do
    local placed, layer = by_place[edits.layer .. "\0" .. edits.place], cells.named[edits.layer]
    if layer and not cells.native:accepts_edits((placed or layer.base).id, edits.delta) then
      error(history.CANNOT_HOLD, 0)
    elseif layer and cells.settings.pick then
      for _, tile in ipairs((core.delta_tiles(edits.delta))) do
        cells:admit(edits.layer, tile)
      end
    end
    if placed then
      own[placed] = edits
    else
      others[#others + 1] = edits
    end
  end
  return function(reported)
    for i, sheet in ipairs(sheets) do
      local edits, reports = own[sheet.placed], reported == "all" or reported == "bases" and i <= #placement.bases
      cells.native:replace_edits(sheet.placed.id, edits and edits.delta or "", reports)
      sheet.placed.carried = edits and not edits.is_loose and edits.delta or nil
    end
    for _, edits in ipairs(others) do
      if cells.named[edits.layer] then
        cells.native:fill_edits(cells.named[edits.layer].id, edits.delta, reported ~= "none")
      else
        cells:warn(("layer %s is no longer solid, so the edits in it were dropped"):format(check.show(edits.layer)))
      end
    end
    if not placement.removed then
      set_gone(cells, placement, given.gone)
    end
  end
end

return history
