local maps = require("spec.support.maps")

local function utf16(text, big_endian)
  return (big_endian and "\254\255" or "\255\254") .. text:gsub(".", big_endian and "\0%0" or "%0\0")
end

describe("a text map", function()
  local function text_of(content)
    return maps.load("level.txt", content):grid():to_text()
  end
  local expected = require("tileweld").Grid.from_text("###\n#P\n###"):to_text()

  for name, content in pairs({
    ["as typed"] = "###\n#P\n###",
    ["with CRLF"] = "###\r\n#P\r\n###\r\n",
    ["with CR"] = "###\r#P\r###\r",
    ["converted to CRLF twice"] = "###\r\r\n#P\r\r\n###\r\r\n",
    ["with a BOM"] = "\239\187\191###\n#P\n###\n",
    ["with blank lines at the end"] = "###\n#P\n###\n\n  \n\n",
    ["with spaces and tabs at line ends"] = "###  \n#P\t\n### \n",
    ["with a no-break space"] = "###\n#P\194\160\n###",
    ["with an ideographic space"] = "###\n#P\227\128\128\n###",
    ["with invisible characters"] = "#\226\128\139##\226\128\168\239\187\191#P\n###",
    ["with the end mark of DOS"] = "###\r\n#P\r\n###\r\n\26",
    ["in UTF-16"] = utf16("###\r\n#P\r\n###\r\n"),
    ["in big-endian UTF-16"] = utf16("###\n#P\n###", true),
  }) do
    it("reads the same " .. name, function()
      assert.equal(expected, text_of(content))
      assert.same({}, maps.load("level.txt", content).warnings)
    end)
  end

  it("takes each UTF-8 character as one tile", function()
    assert.equal("9608,233,129521,10084/35,0,0,0", maps.rows(maps.load("a.txt", "█é🧱❤\239\184\143\n#"):grid()))
    assert.equal("129521", maps.rows(maps.load("a.txt", "\255\254\62\216\241\221"):grid()))
  end)

  it("reads Windows-1252, and says so", function()
    local map = maps.load("a.txt", "#\233\128")
    assert.equal("35,233,8364", maps.rows(map:grid()))
    assert.matches("Windows%-1252", map.warnings[1])
  end)

  it("keeps blank lines above and between rows", function()
    assert.equal("0/35/0/35", maps.rows(maps.load("a.txt", "\n#\n\n#\n"):grid()))
  end)

  it("is not mistaken for another format by its first character", function()
    for _, content in ipairs({ "{##}\n####", "<##>\n####", "[##]\n####", "1111\n1001" }) do
      assert.equal("text", maps.load("level", content).format)
    end
  end)

  it("warns that 0 is a tile, if it has only digits", function()
    assert.matches('"0" is a tile', maps.load("a.txt", "111\n101\n").warnings[1])
    assert.same({}, maps.load("a.txt", "###\n#0#\n").warnings)
  end)

  it("has one solid layer, of one unit a cell", function()
    local map = maps.load("a.txt", "##\n#.")
    assert.same({ { layer = "tiles", solid = "cells", reason = "it is the only layer" } }, (map:solid()))
    assert.same({ 3, 0, 0, 2, 2 }, maps.extent(map))
  end)

  for content, message in pairs({
    ["##\n#\t#"] = "a.txt:2: a tab has no fixed width",
    ["##\n#e\204\129"] = "a.txt:2: an accent is stored apart",
    ["##\n👨\226\128\141👩"] = "a.txt:2: this emoji is made of several characters",
    ["👍\240\159\143\189"] = "a.txt:1: this emoji is made of several characters",
    ["\255\254#\0\62\216"] = "a.txt: the file is cut off in the middle of a character",
    ["\255\254\241\221#\0"] = "a.txt: its UTF-16 text is damaged",
    ["é\237\160\128"] = "a.txt:1: its UTF-8 text is damaged",
    ["é#\n#\195"] = "a.txt:2: its UTF-8 text is damaged",
    ["\137PNG\r\n\26\n\0\0"] = "a.txt: not a map: it holds binary data",
    ["#\n\27[0m"] = "a.txt:2: not a map: it holds the control code 27",
    [" \n\n"] = "a.txt: the file is empty",
    ["\194\160\26"] = "a.txt: the file is empty",
  }) do
    it("is refused with " .. message, function()
      assert.matches(message, select(2, maps.try({ ["a.txt"] = content }, "a.txt")), 1, true)
    end)
  end
end)

describe("a CSV map", function()
  local function rows_of(content, options)
    return maps.rows(maps.load("level.csv", content, options):grid())
  end

  for name, content in pairs({
    ["with commas"] = "1,0,12\n3,0,0\n",
    ["with semicolons, a BOM and CRLF"] = "\239\187\1911;0;12\r\n3;0;0\r\n",
    ["with tabs"] = "1\t0\t12\n3\t0\t0",
    ["with spaces"] = " 1  0 12\n 3  0  0",
    ["with spaces after commas"] = "1, 0, 12\n3, 0, 0",
    ["with trailing separators"] = "1,0,12,\n3,0,0,\n",
    ["with short lines and empty fields"] = "1,,12\n3",
    ["with empty rows at the end"] = "1,0,12\n3,0,0\n,,\n\n",
    ["in quotes"] = '"1","0","12"\n"3","","0"',
    ["with its separator named"] = "sep=;\n1;0;12\n3;0;0",
    ["with decimals"] = "1.0,0.0,12.0\n3.0,0.0,0.0",
    ["with decimal commas"] = "1,0;0,0;12,0\n3,0;0,0;0,0",
    ["with exponents"] = "1.000000000000000000e+00 0.0e+00 1.2E+01\n3e0 0 0",
    ["with wide digits"] = "１,0,１２\n3,0,0",
    ["in UTF-16"] = utf16("1\t0\t12\r\n3\t0\t0\r\n"),
  }) do
    it("reads the same " .. name, function()
      assert.equal("1,0,12/3,0,0", rows_of(content))
      assert.same({}, maps.load("level.csv", content).warnings)
    end)
  end

  it("is recognised under another name", function()
    assert.equal("csv", maps.load("level.txt", "1\t0\n12\t3\n").format)
    assert.equal("1,1,1/1,0,12", maps.rows(maps.load("level.txt", "1 1 1\n1 0 12\n"):grid()))
    assert.equal("text", maps.load("level.txt", "1 1\n111\n").format)
    assert.equal("text", maps.load("level.txt", "1,0\n1,3\n", { format = "text" }).format)
  end)

  it("takes -1 as empty and 0 as a tile in Tiled's export", function()
    assert.equal("0,1,5/1h,3v,0", rows_of("-1,0,4\n-2147483648,1073741826,-1\n"))
    assert.equal("0,1", rows_of("−1,0"))
  end)

  it("needs to be told of an export with no empty cell", function()
    assert.equal("1,5", rows_of("0,4", { empty = -1 }))
  end)

  it("takes single characters as tiles", function()
    assert.equal("35,0,233/44,34,7", rows_of('#,.,é\n",","""",7'))
  end)

  it("warns of a blank line between rows", function()
    local map = maps.load("a.csv", "1,1\n\n1,1")
    assert.equal("1,1/0,0/1,1", maps.rows(map:grid()))
    assert.matches("a.csv:2: a blank line", map.warnings[1], 1, true)
  end)

  for content, message in pairs({
    ["1,1\n1,wall"] = 'a.csv:2: column 2: expected a tile\'s number or one character, got "wall"',
    ["1,1.5"] = 'got "1.5"',
    ["1;1.000"] = 'got "1.000"',
    ["1,-2"] = 'got "-2"',
    ["1,4294967296"] = 'got "4294967296"',
    ["A,B\n1,0"] = "a.csv:1: this line of letters looks like a header",
  }) do
    it("is refused with " .. message, function()
      assert.matches(message, select(2, maps.try({ ["a.csv"] = content }, "a.csv")), 1, true)
    end)
  end
end)
