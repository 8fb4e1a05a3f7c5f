-- Random bytes seldom leave a file well formed, so this puts wrong values into the fuzzer's seeds, one at a time.
local try = require("spec.fuzz.maps")

local NUMBERS = { "0", "-1", "0.5", "1e9", "-1e9", "1e300", "16777215", "4294967295", "9223372036854775807" }
local OTHERS = { '""', '"x"', '"%s("', "true", "false", "{}" }
local WRONG = {
  tmx = { "", "x", "%s(", "nan", "1,1", "class", "list", "t.tsx", "o.tx", "a.tmx" },
  world = { "null", "[]", "[[]]", "[false]", '{"1":1}' },
  ldtk = { "null", "[]", "[[]]", "[false]", '{"1":1}' },
  export = { "nil", "{{}}", "{false}", "{[0]=1}", "{[true]={}}", "1e999" },
}
local STRIDE = os.getenv("TILEWELD_THOROUGH") and 1 or 11

---The first and last position of each attribute's value, or of each value with a key.
local function places(seed, is_xml)
  local found = {}
  local patterns = is_xml and { '="()[^"]*()"' }
    or { "[:=] ?()%b{}()", ":()%b[]()", '[:=] ?()"[^"]*"()', "[:=,[] ?()[%w.+-]+()" }
  for _, pattern in ipairs(patterns) do
    for start = 1, #seed do
      local first, after = seed:match("^" .. pattern, start)
      found[#found + 1] = first and { first, after - 1 }
    end
  end
  return found
end

describe("a wrong value anywhere in a file", function()
  for name, own in pairs(WRONG) do
    it("gives a usable map or a message: " .. name, function()
      local file = assert(io.open("spec/fuzz/maps/" .. name, "rb"))
      local seed, count = file:read("*a"), 0
      file:close()
      for _, place in ipairs(places(seed, name == "tmx")) do
        for _, values in ipairs({ NUMBERS, own, name ~= "tmx" and OTHERS or nil }) do
          for _, value in ipairs(values) do
            count = count + 1
            if count % STRIDE == 0 then
              local ok, message = pcall(try, seed:sub(1, place[1] - 1) .. value .. seed:sub(place[2] + 1))
              assert(
                ok,
                ("%s%s: %s"):format(seed:sub(math.max(place[1] - 30, 1), place[1] - 1), value, tostring(message))
              )
            end
          end
        end
      end
      assert.is_true(count > 500)
    end)
  end
end)
