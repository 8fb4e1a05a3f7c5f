-- Prints lua-language-server's findings on the given files, and fails if there are any or if it did not finish.
-- Usage: types.lua FOLDER FILE...
local json = require("dkjson")

local function read(name)
  local file = io.open(arg[1] .. "/" .. name, "rb")
  return file and file:read("*a")
end

local output = read("output") or ""
if not output:find("Diagnosis complete") then
  io.stderr:write(output, "lua-language-server did not finish\n")
  os.exit(1)
end

local count = 0
for uri, findings in pairs(json.decode(read("report.json") or "{}")) do
  for index = 2, #arg do
    local path = arg[index]
    for _, finding in ipairs(uri:sub(-#path - 1) == "/" .. path and findings or {}) do
      io.stderr:write(("%s:%d: %s [%s]\n"):format(path, finding.range.start.line + 1, finding.message, finding.code))
      count = count + 1
    end
  end
end
print(("lua-language-server: %d problems"):format(count))
os.exit(count == 0 and 0 or 1)
