-- What only the browser has: tileweld's module inside love.js, with a copy of Lua's core.
local formats = require("tileweld.formats")
local tileweld = require("tileweld")

local function dug_terrain()
  local terrain = tileweld.terrain(require("tileweld.love").world(), tileweld.Grid.from_text("####\n####"))
  terrain:set(1, 0, 0)
  return terrain
end

describe("in love.js", function()
  it("the specs run on plain Lua 5.1", function()
    assert.same({ "Web", "Lua 5.1" }, { love._os, _VERSION })
  end)

  -- Each would leave over 250 bytes on a stack that is not unwound, and the stack has 5 MB.
  it("an error from C is a Lua error any number of times", function()
    local expected = select(2, pcall(tileweld.Grid.new, "wide", 1))
    assert.matches("width: expected an integer", expected)
    for _ = 1, 25000 do
      local ok, message = pcall(tileweld.Grid.new, "wide", 1)
      assert(not ok and message:find("width: expected an integer"))
    end
    assert.equal("#.##\n####", dug_terrain():grid():to_text():match("^(.-)\n?$"))
  end)

  it("an error passes through C, from a coroutine and with its value", function()
    local thrown = {}
    local engine = {
      destroy = print,
      create = function()
        error(thrown)
      end,
    }
    local results = { coroutine.resume(coroutine.create(tileweld.terrain), engine, tileweld.Grid.from_text("#")) }
    assert.is_false(results[1])
    assert.equal(thrown, results[2])
  end)

  it("C catches an error that Lua raises under it", function()
    local text = "[" .. ("[1],"):rep(20000) .. "[1]]"
    collectgarbage()
    local armed = true
    getmetatable(newproxy(true)).__gc = function()
      assert(not armed, "from a finalizer")
    end
    local ok, message = pcall(function()
      for _ = 1, 100 do
        formats.json(text, 10, 1e6, 1e6)
      end
    end)
    armed = false
    assert.is_false(ok)
    assert.matches("from a finalizer", message)
    assert.equal(20001, #formats.json(text, 10, 1e6, 1e6))
  end)

  it("an exception of LÖVE's is a Lua error, or nil and a message where LÖVE returns those", function()
    local _, message = pcall(function()
      love.physics.newPolygonShape(0, 0, 0, 0, 0, 0)
    end)
    assert.matches("browser_spec.lua:%d+: Box2D assertion failed", message)
    assert.same({ nil, "Could not open file none.sav. Does not exist." }, { love.filesystem.read("none.sav") })
    assert.error_matches(function()
      love.filesystem.read({})
    end, "bad argument")
  end)

  it("memory grows from 16 MB to hundreds, under a live terrain", function()
    local terrain, grids = dug_terrain(), {}
    local saved, bytes = terrain:save(), ("\1\2\3\0"):rep(2048 * 512)
    for index = 1, 64 do
      grids[index] = tileweld.Grid.from_bytes(2048, 2048, bytes)
    end
    assert.same({ 1, 3 }, { grids[1]:get(0, 0), grids[64]:get(2046, 2047) })
    assert.equal(saved, terrain:save())
  end)

  it("tables pass between the two copies of Lua, empty or not", function()
    for _ = 1, 200 do
      local made_in_c = formats.json('{"list":[1,2],"empty":{}}', 10, 100, 100)
      made_in_c.list.key, made_in_c.empty.key = "a", "b"
      assert.same({ list = { 1, 2, key = "a" }, empty = { key = "b" } }, made_in_c)
      collectgarbage("step")
    end
    assert.is_nil(next({}))
    assert.is_nil(next(formats.json("{}", 10, 100, 100)))
  end)

  it("a game that has turned audio off does not see it", function()
    assert.is_nil(love.audio)
  end)
end)
