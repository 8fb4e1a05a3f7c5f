-- LÖVE's settings for main.lua: no window and no sound.
-- luacheck: globals love
---@diagnostic disable-next-line: duplicate-set-field
function love.conf(config)
  for name in (pairs)(config.modules) do -- Bracketed for the reason in base/each.lua.
    config.modules[name] = name == "data" or name == "filesystem"
  end
  config.identity, config.window = "tileweld", nil
end
