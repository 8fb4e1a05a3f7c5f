-- Runs busted inside LÖVE, without a window. The arguments are busted's, and so is the exit status:
--
--   LUA_PATH='lua/?.lua;lua/?/init.lua;?.lua;;' LUA_CPATH='build/5.1/?.so;;' love spec/support/love_runner spec/love
--
-- luacheck: globals love arg

-- LÖVE's LuaJIT may have been built without the folders that busted for Lua 5.1 is installed in.
local function add_system_paths()
  local lua = assert(io.popen([[lua5.1 -e 'print(package.path) print(package.cpath)' 2>/dev/null]]))
  local path, cpath = lua:read("*l", "*l")
  lua:close()
  if path and cpath then
    package.path = package.path .. ";" .. path
    package.cpath = package.cpath .. ";" .. cpath
  end
end

function love.run()
  add_system_paths()
  arg = love.arg.parseGameArguments(arg)
  require("busted.runner")({ standalone = false })
  os.exit(0, true)
end
