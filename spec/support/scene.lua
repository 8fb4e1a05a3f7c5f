-- Small scenes for the world's specs. Worlds are destroyed by `scene.clear`, which suits `after_each`.
local engine = require("spec.support.engine")

local scene = {}

local worlds = {}

function scene.world(options)
  worlds[#worlds + 1] = engine.world(options or { gravity = { 0, 20 } })
  return worlds[#worlds]
end

function scene.clear()
  for i = #worlds, 1, -1 do
    table.remove(worlds, i):destroy()
  end
end

---A terrain from rows of text joined by " / ".
function scene.terrain(world, rows, options)
  local tileweld = require("tileweld")
  return tileweld.terrain(world, tileweld.Grid.from_text((rows:gsub(" / ", "\n"))), options)
end

---A static box, 100 wide, whose top is at y = 0.
function scene.floor(world, friction)
  local body = world:body({ y = 0.5 })
  return body, body:box({ width = 100, height = 1, friction = friction })
end

---An upright dynamic box, 0.8 by 1 unless `options` for its shape say otherwise.
function scene.crate(world, x, y, options)
  options = options or {}
  options.width, options.height = options.width or 0.8, options.height or 1
  local body = world:body({ type = "dynamic", x = x, y = y, fixed_rotation = true })
  return body, body:box(options)
end

function scene.ball(world, x, y, options)
  options = options or {}
  options.radius = options.radius or 0.25
  local body = world:body({ type = "dynamic", x = x, y = y })
  return body, body:circle(options)
end

---Steps at 60 Hz, calling `before` ahead of each step.
function scene.run(world, steps, before)
  for step = 1, steps do
    if before then
      before(step)
    end
    world:step(1 / 60)
  end
end

---Holds a body's horizontal speed for some steps.
function scene.walk(world, body, speed, steps)
  scene.run(world, steps, function()
    body:set_velocity(speed, (select(2, body:velocity())))
  end)
end

function scene.x(body)
  return (body:position())
end

function scene.y(body)
  return (select(2, body:position()))
end

---Records a world's events: their contacts by name, and their names in order as `.order`.
function scene.record(world)
  local log = { order = {} }
  for _, name in ipairs({ "begin", "end", "enter", "leave" }) do
    log[name] = {}
    world:on(name, function(contact)
      table.insert(log[name], contact)
      table.insert(log.order, name)
    end)
  end
  return log
end

return scene
