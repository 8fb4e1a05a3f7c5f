local formats = require("tileweld.formats")
local maps = require("spec.support.maps")

describe("the native formats module", function()
  it("gives JSON's whole numbers, nulls and zero bytes", function()
    local value = formats.json('{"a":[1.0,null,2.5,"x\\u0000]\\""],"b":null}', 2, 2, 9)
    assert.same({ a = { 1, false, 2.5, 'x\0]"' } }, value)
    assert.equal("1", tostring(value.a[1]))
  end)

  it("joins the pieces of an element's text", function()
    local root = formats.xml('<a k="">\n<b>x&amp;<![CDATA[<]]>y</b></a>', 2, 2)
    assert.same({ ["#tag"] = "a", ["#line"] = 1, k = "", { ["#tag"] = "b", ["#line"] = 2, ["#text"] = "x&<y" } }, root)
  end)

  it("says which limit was passed, and where", function()
    assert.same({ nil, "depth", 2 }, { formats.xml("<a>\n<b/></a>", 1, 9) })
    assert.same({ nil, "tables", 1 }, { formats.xml("<a><b/></a>", 9, 1) })
    assert.same({ nil, "values", 2 }, { formats.json("[1,\n2,3]", 9, 9, 1) })
  end)

  it("raises on limits that it could not keep", function()
    for _, limit in ipairs({ -1, 0 / 0, math.huge, 2 ^ 40 }) do
      for _, name in ipairs({ "xml", "json", "inflate", "zstd" }) do
        assert.error_matches(function()
          formats[name]("", limit, 1, 1)
        end, "out of range")
      end
    end
  end)
end)

describe("without the native formats module", function()
  local function pretend(loader)
    package.loaded["tileweld.formats"], package.preload["tileweld.formats"] = nil, loader
  end

  local function export(layer)
    return "return { width = 1, height = 1, tilewidth = 8, tileheight = 8, layers = { { " .. layer .. " } } }"
  end

  before_each(function()
    pretend(function()
      error("module not found")
    end)
  end)

  after_each(function()
    pretend(nil)
    package.loaded["tileweld.formats"] = formats
  end)

  it("text, CSV and uncompressed Lua exports load", function()
    assert.equal("35", maps.rows(maps.load("a.txt", "#"):grid()))
    assert.equal("1,2", maps.rows(maps.load("a.csv", "1,2"):grid()))
    assert.equal("7", maps.rows(maps.load("a.lua", export('encoding = "base64", data = "BwAAAA=="')):grid()))
  end)

  it("the other files say what to install", function()
    local compressed = export('encoding = "base64", compression = "zstd", data = "AAAA"')
    for path, content in pairs({ ["a.tmx"] = "<map/>", ["a.ldtk"] = "{}", ["a.lua"] = compressed }) do
      assert.matches(
        "needs the module tileweld.formats .*install expat",
        select(2, maps.try({ [path] = content }, path))
      )
    end
  end)

  it("one of another version is not used", function()
    pretend(function()
      return { version = "0.0.1" }
    end)
    assert.matches("tileweld.formats is version 0.0.1", select(2, maps.try({ ["a.tmx"] = "<map/>" }, "a.tmx")))
  end)
end)
