-- luacheck: globals love

-- As spec/support/love_runner, or for a file that draws, as spec/support/window_runner.
function love.conf(config)
  local draws = assert(io.open(arg[#arg])):read("*a"):find("window.enter(", 1, true)
  local kept = "data math physics timer" .. (draws and " font graphics image window" or "")
  for name in pairs(config.modules) do
    config.modules[name] = kept:find(name) ~= nil
  end
  config.window.width, config.window.height = 64, 48
end
