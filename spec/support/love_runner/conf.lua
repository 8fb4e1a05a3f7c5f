-- luacheck: globals love

-- Only what runs without a display or a sound card. Without love.event, signals end the process as usual.
function love.conf(config)
  local kept = { data = true, filesystem = true, math = true, physics = true, timer = true }
  for name in pairs(config.modules) do
    config.modules[name] = kept[name] or false
  end
  config.window = nil
end

-- The default handler waits for a key press, or ends with status 0. A failed busted run raises nil.
function love.errorhandler(message)
  if message ~= nil then
    io.stderr:write(debug.traceback(tostring(message), 2), "\n")
  end
  os.exit(1)
end
