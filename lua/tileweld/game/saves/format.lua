-- The string of a saved game:  "tileweld game" | format (1 byte) | packed tables | checksum (8 bytes)
--
-- Among the tables, a reference stands for something that is not plain data. capture.lua lists them.
local check = require("tileweld.base.check")
local packing = require("tileweld.base.packing")

local format = { DAMAGED = "the save is damaged" }

local MAGIC, VERSION, DIGEST = "tileweld game", 1, 8
local MAX_BYTES = 2 ^ 27

---@param root table
---@param refer fun(value: any): table? The reference for a value, or nil for a table that is plain data.
---@param doubtful table Its keys are the plain tables that may have a reference.
---@return string saved
function format.encode(root, refer, doubtful)
  local text = MAGIC .. string.char(VERSION) .. packing.pack(root, refer, doubtful)
  if #text + DIGEST > MAX_BYTES then
    check.fail("save: the game's fields and data take more than 128 MiB")
  end
  return text .. packing.digest(text)
end

---@param saved string
---@return table? root
---@return table<table, true>|string is_reference Or else a message.
function format.decode(saved)
  local version = saved:byte(#MAGIC + 1)
  if saved:sub(1, #MAGIC) ~= MAGIC then
    local hint = saved:find("^tileweld.") and #saved > #MAGIC and "; a saved terrain goes to terrain:restore" or ""
    return nil, "this is not a saved game" .. hint
  elseif #saved > MAX_BYTES or not version or saved:sub(-DIGEST) ~= packing.digest(saved:sub(1, -DIGEST - 1)) then
    return nil, format.DAMAGED
  elseif version ~= VERSION then
    return nil, ("the save has format %d, and this version of tileweld reads format %d"):format(version, VERSION)
  end
  local ok, root, is_reference = pcall(packing.unpack, saved:sub(#MAGIC + 2, -DIGEST - 1))
  if not ok then
    return nil, format.DAMAGED
  end
  return root, is_reference
end

return format
