-- One level, of which the desktop and the browser hand each other saves, as hexadecimal text.
-- luacheck: globals love
local tileweld = require("tileweld")

local saves = {}

local function start()
  local world = require(love and "tileweld.love" or "tileweld.box2d").world()
  return tileweld.terrain(world, tileweld.Grid.from_text((("#"):rep(40) .. "\n"):rep(20)))
end

local function to_text(bytes)
  return (bytes:gsub(".", function(byte)
    return ("%02x"):format(byte:byte())
  end))
end

---Restores a save if there is one, digs on from where that ended, and returns the new save.
function saves.continue(text)
  local terrain = start()
  if text then
    assert(terrain:restore((text:gsub("%x%x", function(digits)
      return string.char(tonumber(digits, 16))
    end))))
  end
  local row = 0
  while terrain:get(row, row) == 0 do
    row = row + 1
  end
  terrain:set(row, row, 0)
  terrain:set(-700 * (row + 1), row, 40000 + row)
  return to_text(terrain:save())
end

return saves
