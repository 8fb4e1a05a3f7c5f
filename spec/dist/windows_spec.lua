-- The Windows file under wine, whose drive Z: is this system's root. Its code page has no Cyrillic.
local Folder = require("spec.support.folder")
local dist = require("spec.dist.support")

local LUAJIT = os.getenv("WINDOWS_LUAJIT")
local with_wine = LUAJIT and describe or pending

with_wine("on Windows", function()
  local folder, games

  before_each(function()
    local files = {}
    for name, content in pairs(dist.MAPS) do
      files["Игры/" .. name] = content
    end
    folder = dist.folder(files, "Игры/lib/tileweld")
    games = "Z:" .. folder.path:gsub("/", "\\") .. "\\Игры\\"
  end)
  after_each(function()
    folder:remove()
  end)

  local function luajit(...)
    local result = folder:run({ "wine", LUAJIT, ... }, "cd Игры && unset LUA_PATH && %s")
    return result.status, result.out:gsub("\r", ""), (result.err:gsub("\r", ""))
  end

  local function run(code)
    folder:write("Игры/run.lua", 'local tileweld = require("lib.tileweld.init")\n' .. code)
    local status, out, err = luajit("run.lua")
    assert.same({ 0, "" }, { status, err })
    return out
  end

  local function command(...)
    return luajit("lib\\tileweld\\main.lua", ...)
  end

  it("maps load by a drive letter, backslashes and names that are not ASCII", function()
    for _, maps in ipairs({ games .. "maps\\", games:gsub("\\", "/") .. "maps/", "..\\Игры\\maps\\", "Z:maps\\" }) do
      assert.equal(dist.OUTLINES, run(("local maps = %q"):format(maps) .. dist.LOAD_MAPS))
    end
  end)

  it("its own file loads from a path that is not ASCII, as LÖVE gives it", function()
    local code = [[
      local name = assert(require("tileweld.native.windows")(%q))
      print(type(package.loadlib(name, "luaopen_tileweld_core")), require("tileweld.native.windows")("Z:/нет.dll"))]]
    dist.shell(folder, "cp Игры/lib/tileweld/native/windows-x86_64.dll Игры/maps/copy.dll")
    assert.equal("function\tnil\n", run(code:format(games .. "maps/copy.dll")))
  end)

  it("a map may name its tileset by an absolute path", function()
    local level = dist.MAPS["maps/csv.tmx"]:gsub("%.%./наборы/", games .. "наборы\\")
    folder:write("Игры/maps/far.tmx", level)
    assert.equal("1\n", run('print(#assert(tileweld.load("maps/far.tmx")):chains())'))
  end)

  it("a missing file and a folder are named as they were given", function()
    local out = run('print(select(2, tileweld.load("нет.tmx"))) print(select(2, tileweld.load("наборы")))')
    assert.matches("^нет.tmx: cannot read it: No such file.*\nнаборы: cannot read it: Is a directory", out)
  end)

  it("the platformer's Tiled level loads from a folder named Игры, as it does here", function()
    dist.shell(folder, ("cp '%s/examples/platformer/maps/'* Игры/maps"):format(Folder.CHECKOUT))
    local status, out = command(games .. "maps\\peak.tmx", "--json", "-")
    local here =
      dist.run(folder, { "luajit", "Игры/lib/tileweld/main.lua", "Игры/maps/peak.tmx", "--json", "-" })
    assert.matches('"chains": %[\n', out)
    assert.same({ 0, here.out }, { status, out })
  end)

  it("the command writes and replaces such files, and leaves no draft", function()
    folder:write("Игры/наборы/壁 é.svg", "old")
    local status, out, err =
      command("maps\\зал-0-0.tmx", "--svg", games .. "наборы\\壁 é.svg", "--lua", "наборы\\é.lua")
    assert.same({ 0, "" }, { status, err })
    assert.matches("^maps\\зал%-0%-0.tmx", out)
    assert.matches("</svg>", folder:read("Игры/наборы/壁 é.svg"))
    assert.equal("é.lua\nплитки.tsx\n壁 é.svg\n", dist.shell(folder, "LC_ALL=C ls -A Игры/наборы"))
  end)

  it("the command keeps its inputs, and tells when two outputs are one file", function()
    assert.matches(
      "refusing to overwrite",
      select(3, command("maps/csv.tmx", "--svg", games .. "наборы\\ПЛИТКИ.TSX"))
    )
    assert.equal(dist.MAPS["наборы/плитки.tsx"], folder:read("Игры/наборы/плитки.tsx"))
    assert.matches(
      "are the same file",
      select(3, command("maps/csv.tmx", "--svg", "Я.out", "--lua", games .. "я.OUT"))
    )
    assert.is_nil(folder:read("Игры/Я.out"))
  end)

  it("the command writes to NUL", function()
    local status, _, err = command("maps/csv.tmx", "--svg", "NUL")
    assert.same({ 0, "" }, { status, err })
  end)
end)
