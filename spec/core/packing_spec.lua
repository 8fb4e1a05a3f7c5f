-- Tables as bytes, which is what a saved game is made of.
local packing = require("tileweld.base.packing")

local function pack(root)
  return packing.pack(root, function() end, {})
end

describe("packed tables", function()
  it("keep every kind of key and value", function()
    local root = { 1, -1, 0.1, 2 ^ 53, -2 ^ 63, 1e300, -math.huge, "", "a\0b", true, false, { { "a\0b" } } }
    root[0], root[1.5], root[100], root[true], root[false], root.name = "zero", 2, 3, 4, 5, "name"
    assert.same(root, (packing.unpack(pack(root))))
    local copy = packing.unpack(pack({ 0 / 0, 2, 2.0, rawget(math, "mininteger") or 0 }))
    assert.is_true(copy[1] ~= copy[1])
    assert.same({ tostring(2), tostring(2.0) }, { tostring(copy[2]), tostring(copy[3]) })
    assert.equal(rawget(math, "mininteger") or 0, copy[4])
  end)

  it("keep cycles, and a list that is linked very deep", function()
    local root = {}
    local last = root
    for _ = 1, 50000 do
      last.next = {}
      last = last.next
    end
    last[root] = root
    local copy = packing.unpack(pack(root))
    last = copy
    for _ = 1, 50000 do
      last = last.next
    end
    assert.is_true(last[copy] == copy)
  end)

  it("have a reference for each object, and for a doubtful table that is given one", function()
    local special, plain, asked = {}, {}, 0
    local function refer(value)
      asked = asked + 1
      return value ~= plain and { what = type(value) } or nil
    end
    local root = { print, print, setmetatable({}, {}), special, plain, {} }
    local copy, is_reference = packing.unpack(packing.pack(root, refer, { [special] = false, [plain] = false }))
    assert.same({ { what = "function" }, { what = "function" }, { what = "table" }, { what = "table" }, {}, {} }, copy)
    assert.same({ 4, true, true }, { asked, copy[1] == copy[2], is_reference[copy[4]] })
    assert.is_nil(is_reference[copy[5]])
  end)

  it("are the same bytes in whichever order the keys were set", function()
    local up, down = {}, {}
    for index = 1, 40 do
      up["k" .. index], up[-index], down["k" .. 41 - index], down[index - 41] = 1, 2, 1, 2
    end
    assert.equal(pack(up), pack(down))
  end)

  it("are refused if cut short, or if they claim more room than they have bytes", function()
    local bytes = pack({ 0.5, "text", { "text" }, key = -300 })
    for length = 0, #bytes - 1 do
      assert.is_false(pcall(packing.unpack, bytes:sub(1, length)))
    end
    local wrong = { bytes .. "\0", "\255\255\255\255\7", "\1\254\255\255\255\7\0\6", "\1\0\255\255\255\127\6" }
    for _, text in ipairs(wrong) do
      assert.matches("not packed tables", select(2, pcall(packing.unpack, text)))
    end
  end)

  it("give a table or an error with any byte changed", function()
    local bytes = pack({ 0.5, "text", { "text", true }, key = -300, [{}] = 0 / 0 })
    for at = 1, #bytes do
      for byte = 0, 255 do
        local ok, result = pcall(packing.unpack, bytes:sub(1, at - 1) .. string.char(byte) .. bytes:sub(at + 1))
        assert(type(result) == (ok and "table" or "string"))
      end
    end
  end)
end)
