-- The logic that every level shares.
local BOUNCE_SPEED = 200

---Takes the player out of the level, and after a pause calls `finish`.
---@param level tileweld.GameLevel
---@param event string
---@param finish fun()
local function leave(level, event, finish)
  if not level.player.removed then
    level:emit(event, level.player.body:position())
    level.player:remove()
    level:after(0.7, finish)
  end
end

---@param level tileweld.GameLevel
local function add_dangers(level)
  local function hurt()
    leave(level, "hurt", function()
      level.game.data.tumbles = level.game.data.tumbles + 1
      level.game:restart()
    end)
  end
  level:on("touch", "player", "spikes", hurt)
  if level.can_crush then
    level:on("crush", "player", hurt)
  end
  local function meet(player, enemy, normal)
    if normal[2] < -0.5 then
      level:emit("stomped", enemy.body:position())
      enemy:remove()
      player.body:set_velocity(player.body:velocity(), -BOUNCE_SPEED)
    else
      hurt()
    end
  end
  level:on("touch", "player", "beetle", meet)
  level:on("touch", "player", "weasel", meet)
end

---@param level tileweld.GameLevel
local function add_goals(level)
  level.gems, level.gems_placed = 0, #level:entities("gem")
  level:on("touch", "player", "gem", function(_, gem)
    level.gems = level.gems + 1
    level:emit("collected", gem.body:position())
    gem:remove()
  end)
  level:on("enter", "player", "exit", function()
    leave(level, "escaped", function()
      local data = level.game.data
      data.gems, data.gems_placed = data.gems + level.gems, data.gems_placed + level.gems_placed
      data.seconds = data.seconds + level.time
      level.game:next()
    end)
  end)
end

---@param level tileweld.GameLevel
local function add_signs(level)
  level:on("enter", "player", "sign", function(_, sign)
    sign.read = true
  end)
  level:on("leave", "player", "sign", function(_, sign)
    sign.read = false
  end)
end

---Unseen walls that keep everyone inside the map.
---@param level tileweld.GameLevel
local function add_edges(level)
  local left, _, right, bottom = level.terrain:bounds()
  for _, x in ipairs({ left - 8, right + 8 }) do
    level:spawn("edge", { type = "static", x = x, y = 0, width = 16, height = 20 * bottom })
  end
end

---A script: once the switch is thrown, the gate rises a cell at a time.
---@param level tileweld.GameLevel
local function work_gate(level)
  local _, switch = level:wait("touch", "player", "switch")
  switch.thrown = true
  level:emit("thrown", switch.body:position())
  local cells = level.terrain:grid():find(level.gate_tile)
  for index = #cells, 1, -1 do
    level:wait(0.25)
    level.terrain:set(cells[index].col, cells[index].row, 0)
    level:emit("opened", level.terrain:position(cells[index].col, cells[index].row))
  end
end

---@param level tileweld.GameLevel
---@param classes table<integer, string> What each of the level's tiles is.
return function(level, classes)
  level.classes = classes
  for tile, class in pairs(classes) do
    level.gate_tile = class == "gate" and tile or level.gate_tile
  end
  add_edges(level)
  add_dangers(level)
  add_goals(level)
  add_signs(level)
  level:start(work_gate, level)
end
