-- Reads a tileset's Wang sets, which Tiled's editor calls terrain sets. view/painters/wang.lua paints with them.
local Node = require("tileweld.map.read.node")
local look = require("tileweld.map.art.look")

---Tiles with a colour on each side and corner, clockwise from the top side: odd places are sides. 0 is no colour.
---@class tileweld.map.WangSet
---@field ids integer[] In the file's order.
---@field colors table<integer, integer[]> By id.
---@field places integer[] Those that any tile has a colour on.
---@field flips string[] The ways in which its tiles may be turned.
---@field prefers_unflipped boolean

local wang = {}

local ALL_FLIPS = { "", "h", "v", "hv", "d", "hd", "vd", "hvd" }

---@param allowed tileweld.map.Node A tileset's transformations.
---@return string[]
local function read_flips(allowed)
  local h, v = Node.to_flag(allowed:get("hflip")), Node.to_flag(allowed:get("vflip"))
  if Node.to_flag(allowed:get("rotate")) then
    return (h or v) and ALL_FLIPS or { "", "hd", "hv", "vd" }
  end
  return h and v and { "", "h", "v", "hv" } or { "", h and "h" or v and "v" or nil }
end

---@param given any A list, or its text.
---@param kind any The set's type. Tiled keeps the colours that another type left behind, but ignores them.
---@return integer[]? colors nil for the packed form that Tiled wrote before 1.5.
local function read_colors(given, kind)
  local colors = {}
  if type(given) == "string" then
    given = { given:match("^" .. (" *(%d+) *,"):rep(7) .. " *(%d+) *$") }
  end
  for place = 1, 8 do
    local color = type(given) == "table" and Node.to_number(rawget(given, place))
    if not color then
      return nil
    end
    colors[place] = kind == (place % 2 == 1 and "corner" or "edge") and 0 or color
  end
  return colors
end

---@param node tileweld.map.Node A Wang set's.
---@return tileweld.map.WangSet
local function read_set(node)
  local set, is_used = { ids = {}, colors = {}, places = {} }, {}
  for _, tile in ipairs(look.list(node, "wangtiles")) do
    local id = math.floor(look.number(tile, "tileid", -1))
    local colors = id >= 0
      and id < 2 ^ 27
      and read_colors(tile:get("wangid"), node:get("wangsettype") or node:get("type"))
    if colors then
      set.ids[#set.ids + 1], set.colors[id] = id, colors
      for place, color in ipairs(colors) do
        is_used[place % 2] = is_used[place % 2] or color ~= 0
      end
    end
  end
  for place = 1, 8 do
    set.places[#set.places + 1] = is_used[place % 2] and place or nil
  end
  return set
end

---@param node tileweld.map.Node A tileset's.
---@return tileweld.map.WangSet[]
function wang.read(node)
  local sets, allowed = {}, node:get("transformations")
  allowed = node:wrap(type(allowed) == "table" and allowed or {}, "transformations")
  for _, entry in ipairs(look.list(node, "wangsets")) do
    local set = read_set(entry)
    set.flips, set.prefers_unflipped = read_flips(allowed), Node.to_flag(allowed:get("preferuntransformed")) == true
    sets[#sets + 1] = set.places[1] and set or nil
  end
  return sets
end

return wang
