-- luacheck: globals love
---@diagnostic disable: duplicate-set-field
function love.conf(config)
  config.window.title, config.window.width, config.window.height = "The burrow", 1280, 728
end
