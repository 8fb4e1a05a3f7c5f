-- A game seen from above: `make play EXAMPLE=dungeon`. dungeon.lua has the rules; this file, keys and picture.
-- luacheck: globals love
---@diagnostic disable: duplicate-set-field
local SCALE, TORCH = 22, 9
local HELP = "Arrows walk, and space lights a flare. F5 saves and F9 restores. Find the stairs."
local TILES = { ["#"] = { 0.26, 0.25, 0.33 }, ["%"] = { 0.45, 0.34, 0.27 }, ["~"] = { 0.85, 0.27, 0.05 } }
local COLORS = {
  player = { 1, 0.95, 0.8 },
  monster = { 0.25, 0.6, 0.3 },
  key = { 1, 0.8, 0.1 },
  door = { 0.7, 0.45, 0.1 },
  stairs = { 0.4, 0.7, 1 },
}

local graphics, held = love.graphics, love.keyboard.isDown
local game = require("tileweld.game").new({ levels = { (require("dungeon")) } })
local light = graphics.newMesh(2048, "fan", "stream")
local saved

function love.keypressed(key)
  if key == "f5" and game.level then
    saved = game:save()
  elseif key == "f9" and saved then
    assert(game:restore(saved))
  elseif key == "space" and game.finished then
    game:load(1)
  end
end

function love.update(dt)
  game:update(
    dt,
    { left = held("left"), right = held("right"), up = held("up"), down = held("down"), flare = held("space") }
  )
end

---What the torch can see, as a fan that fades with the distance.
local function draw_light(level)
  local x, y = level.player:draw_position()
  local flare = math.max(0, 1 - 3 * (level.time - level.player.flared))
  local outline, vertices =
    level.terrain:visible(x, y, TORCH), { { x, y, 0, 0, 1, 0.7 + 0.3 * flare, 0.35, 0.6 + flare } }
  for index = 1, math.min(#outline + 1, 2 * light:getVertexCount() - 3), 2 do
    local at_x, at_y = outline[(index - 1) % #outline + 1], outline[index % #outline + 1]
    local near = 1 - math.sqrt((at_x - x) ^ 2 + (at_y - y) ^ 2) / TORCH
    vertices[#vertices + 1] = { at_x, at_y, 0, 0, 1, 0.7, 0.35, (0.6 + flare) * near }
  end
  light:setVertices(vertices)
  light:setDrawRange(1, #vertices)
  graphics.setColor(1, 1, 1)
  graphics.draw(light)
end

local function draw_level(level)
  draw_light(level)
  local grid = level.terrain:grid()
  for tile, color in pairs(TILES) do
    graphics.setColor(color)
    for _, cell in ipairs(grid:find(tile)) do
      graphics.rectangle("fill", cell.col, cell.row, 1, 1)
    end
  end
  for _, entity in ipairs(level:entities()) do
    local x, y = entity:draw_position()
    local size, is_round = entity.width, entity.kind ~= "door" and entity.kind ~= "stairs"
    graphics.setColor(COLORS[entity.kind])
    graphics.rectangle("fill", x - size / 2, y - size / 2, size, size, is_round and size / 2 or 0, nil, 8)
  end
end

function love.draw()
  local level, text = game.level, "You found the stairs! Space starts again."
  graphics.clear(0.05, 0.04, 0.07)
  if level then
    graphics.push()
    graphics.scale(SCALE)
    draw_level(level)
    graphics.pop()
    text = ("Life %d    Keys %d        %s"):format(level.player.life, level.player.keys, HELP)
  end
  graphics.setColor(1, 1, 1)
  graphics.print(text, 12, graphics.getHeight() - 21)
end
