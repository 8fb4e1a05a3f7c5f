local Folder = require("spec.support.folder")
local dist = require("spec.dist.support")

local CONF = [[
  function love.conf(config)
    for name in pairs(config.modules) do config.modules[name] = name == "physics" or name == "data" end
    config.identity, config.window = "game", nil
  end
  function love.errorhandler(message) print(message) os.exit(1) end]]

local MAIN = [[
  local paths = { package.path, package.cpath, love.filesystem.getRequirePath(), love.filesystem.getCRequirePath() }
  local tileweld, maps = require("lib.tileweld"), "maps/"
  tileweld.terrain(require("lib.tileweld.love").world(), tileweld.Grid.from_text("#"))
  assert(package.path == paths[1] and package.cpath == paths[2])
  assert(love.filesystem.getRequirePath() == paths[3] and love.filesystem.getCRequirePath() == paths[4])
]] .. dist.LOAD_MAPS .. "os.exit(0)"

local with_dist = dist.FOLDER and describe or pending

local COPIES = "saves/love/game/tileweld-native"

with_dist("the dist folder", function()
  local folder, native

  before_each(function()
    local files = { ["Игры/conf.lua"] = CONF, ["Игры/main.lua"] = MAIN }
    for name, content in pairs(dist.MAPS) do
      files["Игры/" .. name] = content
    end
    folder = dist.folder(files, "Игры/lib/tileweld")
    local arch = dist.shell(folder, "uname -m"):gsub("\n", ""):gsub("aarch64", "arm64")
    native = ("lib/tileweld/native/linux-%s.so"):format(arch)
  end)
  after_each(function()
    folder:remove()
  end)

  local function pack()
    dist.shell(folder, "rm -f game.love && cd Игры && zip -q -0 -r ../game.love .")
  end

  local function plays(...)
    local result = dist.run(folder, { ... })
    assert.same({ 0, dist.OUTLINES, "" }, { result.status, result.out, result.err })
  end

  local function refuses(sentence, ...)
    local result = dist.run(folder, { ... })
    assert.equal(1, result.status)
    assert.matches("^tileweld " .. sentence .. "[^\n]*%.\n$", result.out)
  end

  local function copies()
    local paths = {}
    for path in dist.shell(folder, "find saves -type f"):gmatch("[^\n]+") do
      paths[#paths + 1] = path
    end
    return paths
  end

  local function before_main(code)
    folder:write("Игры/main.lua", code .. "\n" .. MAIN)
  end

  it("loads every kind of map as a folder, and writes nothing", function()
    plays("love", "Игры")
    assert.equal("", dist.shell(folder, "find . -name tileweld-native"))
  end)

  it("does so packed, with one copy however often it starts", function()
    pack()
    plays("love", "game.love")
    local first = copies()
    plays("love", "game.love")
    assert.same({ 1, first }, { #first, copies() })
    assert.is_true(folder:read(first[1]) == folder:read("Игры/" .. native))
  end)

  it("does so fused", function()
    pack()
    dist.shell(folder, 'cat "$(command -v love)" game.love >fused && chmod +x fused && rm -r Игры game.love')
    plays("./fused")
  end)

  it("does so on LuaJIT alone", function()
    folder:write(
      "run.lua",
      'local tileweld, maps = require("Игры.lib.tileweld.init"), "Игры/maps/"' .. dist.LOAD_MAPS
    )
    plays("luajit", "run.lua")
  end)

  it("loads in threads, which share the game's require paths", function()
    before_main([[
      require("love.thread")
      for _ = 1, 10 do
        local threads = {}
        for index = 1, 4 do
          threads[index] = love.thread.newThread('package.path = ""\nrequire("lib.tileweld")')
          threads[index]:start()
        end
        for _, thread in ipairs(threads) do
          thread:wait()
          assert(not thread:getError(), thread:getError())
        end
      end]])
    plays("love", "Игры")
    pack()
    plays("love", "game.love")
  end)

  it("leaves a script beside it to the installed library", function()
    local build = ("%s/%s"):format(Folder.CHECKOUT, os.getenv("BUILD") or "build/5.4")
    local paths = ("LUA_PATH='%s/lua/?.lua;%s/lua/?/init.lua;./?.lua' LUA_CPATH='%s/?.so'"):format(
      Folder.CHECKOUT,
      Folder.CHECKOUT,
      build
    )
    local code = 'require("tileweld.box2d").world():step(1) assert(require("tileweld").load("../maps/zstd.tmx"))'
    local result = folder:run({ Folder.LUA, "-e", code }, "cd Игры/lib && " .. paths .. " %s")
    assert.same({ 0, "" }, { result.status, result.err })
  end)

  it("starts eight games at once", function()
    pack()
    local result = dist.run(folder, { "sh", "-c", "for n in 1 2 3 4 5 6 7 8; do love game.love >$n.txt & done; wait" })
    assert.same({ "", dist.OUTLINES:rep(8) }, { result.err, dist.shell(folder, "cat ?.txt") })
  end)

  -- Loading the first would end the game with a bus error, and the second would go unnoticed.
  for damage, change in pairs({
    ["cut off"] = function(bytes)
      return bytes:sub(1, 30000)
    end,
    altered = function(bytes)
      return (bytes:gsub("the grid has been freed", "THE GRID HAS BEEN FREED"))
    end,
  }) do
    it("neither loads nor rewrites a copy that is " .. damage, function()
      before_main([[
        require("lib.tileweld")
        local maps = io.open("/proc/self/maps"):read("*a")
        assert(maps:find("tileweld%-native") and not maps:find("0%-damaged"))]])
      pack()
      local bytes = change(folder:read("Игры/" .. native))
      folder:write(COPIES .. "/0-damaged.so", bytes)
      plays("love", "game.love")
      assert.is_true(bytes == folder:read(COPIES .. "/0-damaged.so"))
    end)

    it("refuses a shipped file that is " .. damage, function()
      folder:write("Игры/" .. native, change(folder:read("Игры/" .. native)))
      refuses("found that lib/tileweld/native/linux.* is damaged", "love", "Игры")
    end)
  end

  it("takes the new file after an upgrade, and removes the old copy", function()
    pack()
    plays("love", "game.love")
    dist.shell(folder, ("touch -d yesterday %s/*"):format(COPIES))
    local upgraded = folder:read("Игры/" .. native) .. "a later release"
    folder:write("Игры/" .. native, upgraded)
    dist.shell(folder, "sed -i 's/, checksum = \".*\"//' Игры/lib/tileweld/native/files.lua")
    pack()
    plays("love", "game.love")
    assert.equal(1, #copies())
    assert.is_true(upgraded == folder:read(copies()[1]))
  end)

  it("passes over another tileweld in the game and on Lua's paths", function()
    for _, name in ipairs({
      "Игры/tileweld/core.lua",
      "Игры/tileweld/core.so",
      "tileweld/core.so",
      "tileweld.lua",
    }) do
      folder:write(name, "error('the wrong one')")
    end
    plays("love", "Игры")
  end)

  it("says what to do when the save directory cannot be written", function()
    pack()
    folder:write("saves", "a file, where a folder should be")
    refuses("cannot write its native file to [^\n]*saves/love/game: make that folder writable", "love", "game.love")
    plays("love", "Игры")
  end)

  it("says what to do when its file is missing", function()
    dist.shell(folder, "rm Игры/" .. native)
    refuses("cannot find its native file lib/tileweld/native/linux.*: copy the whole", "love", "Игры")
  end)

  it("says what to do when the system refuses its file, and leaves no copy", function()
    folder:write("Игры/" .. native, "not a library")
    dist.shell(folder, "sed -i 's/, checksum = \".*\"//' Игры/lib/tileweld/native/files.lua")
    refuses("found that this system refuses to load linux", "love", "Игры")
    assert.same({}, copies())
  end)

  it("says what to do on a system that has no file", function()
    for code, sentence in pairs({
      ['jit.os, jit.arch = "Windows", "x86"'] = "windows%-x86: use the 64%-bit LÖVE",
      ['jit.os, jit.arch = "BSD", "x64"'] = "bsd%-x86_64: build it from source",
      ['love._os = "Android"'] = "Android: bake .*tileweld.baked",
      ['love._os, jit = "Web", nil'] = "Web: bake .*tileweld.baked",
    }) do
      before_main(code)
      refuses("has no native file for " .. sentence, "love", "Игры")
    end
  end)

  it("is the command too, with paths from the current folder", function()
    folder:write("map.lua", "###\n#.#\n###\n")
    for _, start in ipairs({ { "love", "Игры/lib/tileweld" }, { "luajit", "Игры/lib/tileweld/main.lua" } }) do
      local result = dist.run(folder, { start[1], start[2], "map.lua", "--format", "text" })
      assert.same({ 0, "" }, { result.status, result.err })
      assert.matches("Segments +8 ", result.out)
      assert.equal(2, dist.run(folder, { start[1], start[2], "--no-such-option" }).status)
    end
  end)

  it("has a Linux file that exports only its two modules, and needs only glibc 2.17", function()
    local symbols = dist.shell(folder, "nm -D --defined-only Игры/" .. native):gsub("%x+ T ", "")
    assert.equal("luaopen_tileweld_core\nluaopen_tileweld_formats\n", symbols)
    local needs = dist.shell(folder, "objdump -p Игры/" .. native)
    for library in needs:gmatch("NEEDED +(%S+)") do
      assert.truthy((" libc libm libpthread "):find(" " .. library:match("^%w+") .. " "), library)
    end
    assert.matches("GLIBC_2", needs)
    for minor in needs:gmatch("GLIBC_2%.(%d+)") do
      assert.is_true(tonumber(minor) <= 17)
    end
  end)
end)

with_dist("the platformer, packed with the dist folder", function()
  it("is under 5 MB, and plays to its ending from an empty directory", function()
    local folder = dist.folder({}, "game/tileweld")
    finally(function()
      folder:remove()
    end)
    local pack = [[
      cp -R "$from/examples/platformer/." game && mv game/main.lua game/platformer_main.lua
      cp "$from/spec/game/support/window.lua" game/main.lua
      (cd game && zip -q -r ../game.love .) && rm -r game]]
    dist.shell(folder, ("from='%s'\n%s"):format(Folder.CHECKOUT, pack))
    assert.is_true(#folder:read("game.love") < 5e6)
    assert.matches("drew the ending", dist.run(folder, { "xvfb-run", "-a", "love", "game.love" }).out)
  end)
end)
