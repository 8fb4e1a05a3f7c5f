-- Runs in the browser before the game's conf.lua, and makes love.js behave more as LÖVE does.
-- luacheck: globals love

-- Now, since the game may change the path on which LÖVE looks for them.
require("tileweld.core")
require("tileweld.formats")

-- love.js crashes in its first frame unless the audio module exists. A game that has turned it off does not see it.
for _, name in ipairs({ "sound", "audio" }) do
  require("love." .. name)
  love[name], package.loaded["love." .. name] = nil, nil
end

local function results(ok, ...)
  if ok then
    return ...
  elseif tostring((...)):find("^Could not") then
    return nil, (...)
  end
  error((...), 3)
end

-- LÖVE returns nil and a message for a file that it cannot open, but love.js cannot catch the exception behind that.
for _, name in ipairs({ "read", "write", "append", "load", "newFile", "newFileData" }) do
  local call = love.filesystem[name]
  love.filesystem[name] = function(...)
    return results(pcall(call, ...))
  end
end
