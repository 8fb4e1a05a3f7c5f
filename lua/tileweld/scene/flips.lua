-- A cell is a tile with Tiled's four flip bits above it. Everywhere else a flip is a string of the letters "hvdr".
local core = require("tileweld.core")

local flips = {}

local UNIT = core.limits.tile + 1

local LETTERS = { [0] = "", "r", "d", "dr", "v", "vr", "vd", "vdr", "h", "hr", "hd", "hdr", "hv", "hvr", "hvd", "hvdr" }

---By LDtk's two bits.
flips.OF_LDTK = { [0] = "", "h", "v", "hv" }

---@param cell integer
---@return integer tile
---@return string flip
function flips.split(cell)
  return cell % UNIT, LETTERS[math.floor(cell / UNIT)]
end

---@param tile integer
---@param flip string
---@return integer cell
function flips.join(tile, flip)
  local high = (flip:find("h") and 8 or 0) + (flip:find("v") and 4 or 0)
  return tile + (high + (flip:find("d") and 2 or 0) + (flip:find("r") and 1 or 0)) * UNIT
end

---Mirrors a point in a square of side 1: about the diagonal first.
---@param flip string
---@param x number
---@param y number
---@return number x
---@return number y
function flips.apply(flip, x, y)
  if flip:find("d") then
    x, y = y, x
  end
  return flip:find("h") and 1 - x or x, flip:find("v") and 1 - y or y
end

return flips
