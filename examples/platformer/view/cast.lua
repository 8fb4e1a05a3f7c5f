-- How each kind of entity is drawn. Each function takes the entity, the middle of its bottom edge, and the scene.
local font = require("view.font")
local paint = require("view.paint")
local sprites = require("view.sprites")

local graphics = love.graphics
local RUN = { sprites.stride, sprites.stand, sprites.step, sprites.stand }

---@type table<string, fun(entity: tileweld.Entity, x: number, y: number, scene: platformer.Scene)>
local cast = {}

function cast.player(player, x, y, scene)
  local legs, level = assert(player.controller), scene.level
  local running = (level.input.left or level.input.right) and RUN[math.floor(level.time * 14) % #RUN + 1]
  local image = legs.grounded and (running or sprites.stand) or sprites.leap
  if legs.climbing then
    image = RUN[math.floor(y / 5) % #RUN + 1]
  end
  local facing = legs.sliding and -legs.wall or legs.facing
  paint.stand(image, x, y, facing * (1 + scene.squash), 1 - scene.squash)
  local swing = (level.time - player.swung) / 0.15
  if swing < 1 then
    graphics.draw(
      sprites.pick,
      math.floor(x + facing * 5),
      math.floor(y - 6),
      facing * (swing * 1.6 - 1),
      facing,
      1,
      0,
      4
    )
  end
end

function cast.beetle(beetle, x, y, scene)
  paint.stand(scene.time * 7 % 2 < 1 and sprites.beetle or sprites.scuttle, x, y, beetle.controller.facing)
end

function cast.weasel(weasel, x, y, scene)
  local awake = scene.time * 10 % 2 < 1 and sprites.weasel or sprites.bound
  paint.stand(weasel.is_hunting and awake or sprites.asleep, x, y, weasel.controller.facing)
end

function cast.gem(_, x, y, scene)
  paint.stand(sprites.gem, x, y - 3 + math.sin(scene.time * 3 + x / 20) * 1.5)
end

function cast.switch(switch, x, y)
  paint.stand(switch.thrown and sprites.switch_on or sprites.switch_off, x, y)
end

function cast.exit(_, x, y)
  paint.stand(sprites.exit, x, y)
end

function cast.sign(sign, x, y)
  paint.stand(sprites.sign, x, y)
  if sign.read then
    local width = font.width(sign.text)
    local left, top = math.max(math.floor(x - width / 2), 8), math.floor(y - 38)
    paint.use(0x2b1d34)
    graphics.rectangle("fill", left - 5, top - 5, width + 10, 15, 3)
    paint.use(0xfff6dc)
    graphics.rectangle("fill", left - 4, top - 4, width + 8, 13, 2)
    graphics.polygon("fill", x - 4, top + 9, x + 4, top + 9, x, top + 14)
    paint.use(0x2b1d34)
    font.write(sign.text, left, top)
  end
end

function cast.lift(lift, x, y)
  local left, top = math.floor(x - lift.width / 2 + 0.5), y - lift.height
  for inset, colour in ipairs({ 0x2b1d34, 0xe8962e }) do
    paint.use(colour)
    graphics.rectangle(
      "fill",
      left + inset - 1,
      top + inset - 1,
      lift.width - inset * 2 + 2,
      lift.height - inset * 2 + 2,
      2
    )
  end
  paint.use(0xffd23f)
  graphics.rectangle("fill", left + 2, top + 1, lift.width - 4, 2)
  for rivet = 5, lift.width, 12 do
    graphics.rectangle("fill", left + rivet, top + 4, 2, 2)
  end
end

function cast.crusher(crusher, x, y)
  local left, top = math.floor(x - crusher.width / 2), math.floor(y - crusher.height)
  paint.use(0x2b1d34)
  graphics.rectangle("fill", left, top, crusher.width + 1, crusher.height)
  paint.use(0x474a66)
  graphics.rectangle("fill", left + 1, top, crusher.width - 1, crusher.height - 9)
  for stripe = 0, crusher.width / 8 do
    paint.use(stripe % 2 == 0 and 0xffd23f or 0xe5484d)
    graphics.rectangle("fill", left + 1 + stripe * 8, top + crusher.height - 8, 6, 7)
  end
end

return cast
