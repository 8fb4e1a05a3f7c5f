local maps = require("spec.support.maps")

local function pack(format, ...)
  return love.data.pack("string", "<" .. format, ...)
end

---A zip archive without compression. Each checksum comes from the end of a gzip stream.
local function zip(files)
  local body, index, count = "", "", 0
  for name, data in pairs(files) do
    local checksum = love.data.compress("string", "gzip", data):sub(-8, -5)
    local header = pack("HHHHH", 10, 0, 0, 0, 33) .. checksum .. pack("I4I4HH", #data, #data, #name, 0)
    index = index .. "PK\1\2" .. pack("H", 10) .. header .. pack("HHHI4I4", 0, 0, 0, 0, #body) .. name
    body, count = body .. "PK\3\4" .. header .. name .. data, count + 1
  end
  return body .. index .. "PK\5\6" .. pack("HHHHI4I4H", 0, 0, count, count, #index, #body, 0)
end

---Packs a game, runs it in another LÖVE, and gives what it printed.
local function play(files, main)
  files["conf.lua"] = love.filesystem.read("conf.lua")
  files["main.lua"] = 'local tileweld = require("tileweld")\n' .. main .. "\nos.exit(0)"
  local base = os.tmpname()
  local file = assert(io.open(base .. ".love", "wb"))
  file:write(zip(files))
  file:close()
  local game = assert(io.popen("love " .. base .. ".love 2>&1"))
  local output = game:read("*a")
  game:close()
  os.remove(base)
  os.remove(base .. ".love")
  return output
end

describe("a packed .love", function()
  it("loads a world, its maps and their tileset from inside itself", function()
    local room = maps.tmx('<tileset firstgid="1" source="../sets/t.tsx"/>' .. maps.layer("a", "1,1,1"))
    local files = {
      ["levels/all.world"] = [[{"patterns":[{"regexp":"room(\\d+)-(\\d+)","multiplierX":48,"multiplierY":32}]}]],
      ["levels/room0-0.tmx"] = room,
      ["levels/room1-0.tmx"] = room,
      ["sets/t.tsx"] = maps.tileset({ '<object y="8" width="16" height="8"/>' }),
    }
    local main = [[
      local map = assert(tileweld.load("./levels/all.world"))
      local terrain = tileweld.terrain(love.physics.newWorld(), map)
      print(table.concat(map:chains()[1].points, " "), (terrain:contains(90, 12)))]]
    assert.equal("0 8 96 8 96 16 0 16\ttrue\n", play(files, main))
  end)

  it("decompresses with love.data when it ships only the core", function()
    local files = {}
    for name, cut in pairs({ zlib = -1, gzip = -1, cut = -7 }) do
      local compression = name == "cut" and "zlib" or name
      local data = love.data.compress("string", compression, pack("I4I4", 5, 6)):sub(1, cut)
      files[name .. ".lua"] = ([[return { width = 2, height = 1, tilewidth = 8, tileheight = 8, layers = {
        { type = "tilelayer", encoding = "base64", compression = "%s", data = "%s" } } }]]):format(
        compression,
        love.data.encode("string", "base64", data)
      )
    end
    local main = [[
      package.preload["tileweld.formats"] = function() error("not shipped") end
      print(assert(tileweld.load("zlib.lua")):grid():get(0, 0), assert(tileweld.load(require("gzip"))):grid():get(1, 0))
      print(select(2, tileweld.load("cut.lua")))]]
    assert.matches("^5\t6\ncut.lua: layers%[1%]: cannot decompress its zlib data", play(files, main))
  end)
end)
