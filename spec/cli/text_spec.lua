local json = require("dkjson")
local serialize = require("tileweld.cli.serialize")
local text = require("tileweld.cli.text")

local function run(source)
  return assert((loadstring or load)(source))()
end

-- Every byte, then a surrogate, an overlong slash, a code point past the last, a cut-off one and U+FFFF.
local AWKWARD = {}
for byte = 0, 255 do
  AWKWARD[#AWKWARD + 1] = string.char(byte) .. "1"
end
for _, bytes in ipairs({ "\237\160\128", "\192\175", "\244\144\128\128", "\226\130", "\239\191\191" }) do
  AWKWARD[#AWKWARD + 1] = bytes
end

describe("the command's text", function()
  it("gives Lua every byte back", function()
    for _, value in ipairs(AWKWARD) do
      assert.equal(value, run("return " .. text.lua(value)))
    end
  end)

  it("spells out whatever is not printable UTF-8", function()
    for _, value in ipairs(AWKWARD) do
      assert.matches("^[ -~]+$", text.plain(value) .. text.xml(value) .. text.json(value))
      assert(require("lxp").new({}):parse(('<a b="%s">%s</a>'):format(text.xml(value), text.xml(value))))
    end
  end)

  it("leaves other scripts as they are", function()
    assert.equal("Wände 壁 🧱", text.plain("Wände 壁 🧱"))
    assert.equal(11, text.width("Wände 壁 🧱"))
  end)

  it("reads a stray byte as Latin-1 in JSON", function()
    assert.equal("Wände", (json.decode(text.json("W\228nde"))))
  end)

  it("writes numbers that read back exactly", function()
    assert.equal(
      "0.1 16 0 1e+100",
      table.concat({ text.number(0.1), text.number(16.0), text.number(-0.0), text.number(1e100) }, " ")
    )
    assert.equal(1 / 3, tonumber(text.number(1 / 3)))
  end)
end)

describe("baked data", function()
  it("holds infinities in Lua, and null for them in JSON", function()
    local fields = { { "values", { math.huge, -math.huge } } }
    assert.same({ values = { math.huge, -math.huge } }, run(serialize.lua(fields)))
    assert.matches("[null, null]", serialize.json(fields), 1, true)
  end)

  it("loads with more tables than LuaJIT allows in one function", function()
    local items = serialize.list({})
    for index = 1, 34001 do
      items[index] = { points = { index } }
    end
    local loaded = run(serialize.lua({ { "items", items } })).items
    assert.same({ #items, items[1], items[1001], items[#items] }, { #loaded, loaded[1], loaded[1001], loaded[#items] })
  end)
end)
