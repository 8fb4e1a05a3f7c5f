-- Runs a LÖVE program's main.lua without a window, on whichever engine the specs use. Keys and the mouse are
-- set by the spec, and the rectangles of the last frame are kept.
local function ignore() end

local function fake_love(program)
  local function any_held(...)
    for _, name in ipairs({ ... }) do
      if program.held[name] then
        return true
      end
    end
    return false
  end
  local graphics = { clear = ignore, setColor = ignore, print = ignore, polygon = ignore, circle = ignore }
  function graphics.rectangle(_, x, y, width, height)
    table.insert(program.rectangles, { x = x, y = y, width = width, height = height })
  end
  local mouse = { isDown = any_held }
  function mouse.getPosition()
    return program.mouse[1], program.mouse[2]
  end
  return { graphics = graphics, keyboard = { isDown = any_held }, mouse = mouse }
end

---@param source string
---@param globals? table Names to add to those that the source sees.
local function compile(source, globals)
  local environment = setmetatable(globals or {}, { __index = _G })
  if setfenv then
    return setfenv(assert(loadstring(source)), environment)
  end
  return assert(load(source, "=program", "t", environment))
end

local function start(source, require)
  local program = { held = {}, mouse = { 0, 0 } }
  local love = fake_love(program)
  compile(source, { love = love, require = require })()
  function program.run(seconds, held)
    program.held, program.rectangles = held or {}, {}
    for _ = 1, math.floor(seconds * 60) do
      love.update(1 / 60)
    end
    love.draw()
    return program.rectangles
  end
  return program
end

return { compile = compile, start = start }
