-- What the markers in the maps turn into. Nothing here draws: the view listens to the events.
local TILE = 16

local actors = {}

---@param level tileweld.GameLevel
---@param kind string
---@param marker tileweld.Marker
---@param width number
---@param height number
---@param sensor? boolean
---@return tileweld.Entity entity Standing on the bottom of the marker.
local function stand(level, kind, marker, width, height, sensor)
  local y = marker.y + (marker.height - height) / 2 - 0.25
  return level:spawn(kind, { x = marker.x, y = y, width = width, height = height, sensor = sensor })
end

---Digs the dirt in front of the player, or under them while down is held.
---@param level tileweld.GameLevel
---@param player tileweld.Entity
local function dig(level, player)
  local x, y = player.body:position()
  local spots = { { player.controller.facing * 14, 0 }, { player.controller.facing * 14, -TILE }, { 0, -TILE } }
  for _, spot in ipairs(level.input.down and { { 0, TILE }, { -5, TILE }, { 5, TILE } } or spots) do
    local col, row = level.terrain:cell_at(x + spot[1], y + spot[2])
    if level.classes[level.terrain:get(col, row)] == "dirt" then
      level.terrain:set(col, row, 0)
      level:emit("dug", level.terrain:position(col, row))
      return
    end
  end
end

---@param level tileweld.GameLevel
---@param marker tileweld.Marker
function actors.player(level, marker)
  local player = stand(level, "player", marker, 11, 14)
  player:control({ run_speed = 7.5 * TILE, jump_height = 3.4 * TILE })
  player.swung = -1
  function player.update()
    if level:pressed("dig") then
      player.swung = level.time
      dig(level, player)
    end
  end
  level.player = player
end

---Patrols with a controller of its own, and turns at walls, ledges and the ends of its beat.
---@param level tileweld.GameLevel
---@param marker tileweld.Marker
function actors.beetle(level, marker)
  local beetle = stand(level, "beetle", marker, 13, 10)
  local legs = beetle:control({ run_speed = 1.6 * TILE })
  legs.input = { left = true }
  function beetle.update()
    local x, y = beetle.body:position()
    local ahead = x + legs.facing * 9
    local at_ledge = legs.grounded and not level.world:raycast(ahead, y - 8, ahead, y + TILE)
    if at_ledge or legs.wall == legs.facing or (x - marker.x) * legs.facing > 2 * TILE then
      legs.input = { left = legs.facing > 0, right = legs.facing < 0 }
    end
  end
end

---Sleeps until it hears digging. Then it hunts the player, with the player's own moves and through the fresh tunnels.
---@param level tileweld.GameLevel
---@param marker tileweld.Marker
function actors.weasel(level, marker)
  local weasel = stand(level, "weasel", marker, 12, 10)
  local legs = weasel:control({ run_speed = 5 * TILE, jump_height = 3.4 * TILE, avoid = { "spikes" } })
  legs.input = {}
  level:on("dug", function()
    weasel.is_hunting = weasel.is_hunting or (not weasel.removed and legs:go_to(level.player))
  end)
end

---A platform that swings to the right by its `travel` property, and back.
---@param level tileweld.GameLevel
---@param marker tileweld.Marker
function actors.lift(level, marker)
  local PERIOD = 6
  level:spawn("lift", {
    type = "kinematic",
    x = marker.x,
    y = marker.y,
    width = marker.width,
    height = marker.height,
    update = function(lift, dt)
      local out = (1 - math.cos((level.time + dt) / PERIOD * 2 * math.pi)) / 2
      lift.body:set_velocity((marker.x + out * marker.properties.travel - lift.body:position()) / dt, 0)
    end,
  })
end

---@param level tileweld.GameLevel
---@param marker tileweld.Marker
function actors.gem(level, marker)
  level:spawn("gem", { x = marker.x, y = marker.y, radius = 7, sensor = true })
end

---@param level tileweld.GameLevel
---@param marker tileweld.Marker
function actors.sign(level, marker)
  stand(level, "sign", marker, 4 * TILE, TILE, true).text = marker.properties.text
end

---@param level tileweld.GameLevel
---@param marker tileweld.Marker
function actors.switch(level, marker)
  stand(level, "switch", marker, 12, 12, true)
end

---@param level tileweld.GameLevel
---@param marker tileweld.Marker
function actors.exit(level, marker)
  stand(level, "exit", marker, 4, 24, true)
end

return actors
