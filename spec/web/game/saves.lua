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

local function to_bytes(text)
  return (text:match("%x+$"):gsub("%x%x", function(digits)
    return string.char(tonumber(digits, 16))
  end))
end

---Restores a save if there is one, digs on from where that ended, and returns the new save.
function saves.continue(text)
  local terrain = start()
  if text then
    assert(terrain:restore(to_bytes(text)))
  end
  local row = 0
  while terrain:get(row, row) == 0 do
    row = row + 1
  end
  terrain:set(row, row, 0)
  terrain:set(-700 * (row + 1), row, 40000 + row)
  return to_text(terrain:save())
end

local corridor = {
  map = tileweld.Grid.from_text("#.P.........#\n#############\n#############"),
  spawn = {
    P = function(level, marker)
      level:spawn("player", { x = marker.x, y = marker.y, width = 0.7, height = 0.9 }):control({ run_speed = 2 })
    end,
  },
}

---The same for a whole game, which runs for half a second. The save comes after what it holds.
function saves.play_on(text)
  local game = require("tileweld.game").new({ levels = { corridor } })
  if text then
    assert(game:restore(to_bytes(text)))
  end
  local level, played_on = game.level, game.data.played_on or {}
  game.data.played_on, played_on[#played_on + 1] = played_on, love and love._os or _VERSION
  level.terrain:set(#played_on, 2, 0)
  for _ = 1, 30 do
    game:update(1 / 60, { right = true })
  end
  local row = level.terrain:grid():to_text():match("([^\n]+)\n?$")
  local x = level:entities("player")[1].body:position()
  local summary = ("%s: %s, %.2f s, player at %d "):format(table.concat(played_on, ","), row, level.time, math.floor(x))
  return summary .. to_text(game:save())
end

return saves
