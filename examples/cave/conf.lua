-- luacheck: globals love
---@diagnostic disable: duplicate-set-field
function love.conf(config)
  config.window.title = "tileweld: the cave"
  config.window.width, config.window.height = 960, 564 -- the cave, and a line of help under it
  config.modules.audio, config.modules.sound = false, false
end
