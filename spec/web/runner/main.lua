-- Runs busted in the browser. in_page.js gives the arguments, and has put the checkout into the page's own file system.
-- luacheck: globals love arg os io
local formats = require("tileweld.formats")

package.path = "./?.lua;./?/init.lua;/busted/?.lua;/busted/?/init.lua"
package.loaded.system = { gettime = love.timer.getTime, monotime = love.timer.getTime }
package.loaded.term = { isatty = function() end }

local function attributes(path, key)
  local file = io.open(path, "rb")
  local found = file and file:close() and { mode = formats.list(path) and "directory" or "file" }
  return found and key and found[key] or found
end

package.loaded.lfs = {
  attributes = attributes,
  symlinkattributes = attributes,
  rmdir = os.remove,
  chdir = function(path)
    return path == "./" or path == "."
  end,
  currentdir = function()
    return "/checkout"
  end,
  mkdir = function(path)
    return os.execute("mkdir " .. path) == 0
  end,
  dir = function(path)
    return (table.concat(assert(formats.list(path)), "/"):gmatch("[^/]+"))
  end,
}

-- A browser runs no programs, so a spec that looks for one finds none.
function io.popen()
  return io.open("/dev/null")
end

function os.getenv(name)
  return name == "TILEWELD_DATA" and attributes("/data") and "/data" or nil
end

local unique_name = os.tmpname
function os.tmpname()
  local path = unique_name()
  assert(io.open(path, "wb")):close()
  return path
end

-- A failed run raises nil.
function love.errorhandler(message)
  print(message and debug.traceback(tostring(message), 2) or "")
end

function love.run()
  arg = love.arg.parseGameArguments(arg)
  require("busted.runner")({ standalone = false })
end
