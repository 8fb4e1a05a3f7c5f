local games = require("spec.support.stored_saves")

local function stored(format, name)
  local file = assert(io.open(("spec/support/saves/%d/%s.sav"):format(format, name), "rb"))
  local saved = file:read("*a")
  file:close()
  return saved
end

local function assert_moves(expected, body)
  local x, y = body:position()
  for i, number in ipairs({ x, y, body:velocity() }) do
    assert.near(expected[i], number, 1e-4)
  end
end

for format = 1, 2 do
  describe("a stored save of format " .. format, function()
    it("opens on a grid with markers", function()
      local level = games.markers.start().level
      local terrain = level.terrain
      local restored = assert(terrain:restore(stored(format, "markers")))
      assert.equal("B........\nB........\nB........\nBBBBBBBBx", terrain:grid():to_text())
      assert.same({ "h", 1, "##" }, { terrain:flip(8, 3), #restored.rooms, restored.pieces[1]:grid():to_text() })
      assert_moves({ 0, 0.45833, 0, 5 }, restored.pieces[1]:body())
      level.world:destroy()
    end)

    it("opens on a map with a marker among its objects, and with platforms", function()
      local level = games.platforms.start().level
      local terrain = level.terrain
      local restored = assert(terrain:restore(stored(format, "platforms")))
      assert.same({ true, false }, { terrain:contains(2.5, -2.5), terrain:contains(4.5, -2.5) })
      local lift = terrain:platforms("Lift")
      assert.same({ 0, { lift } }, { terrain:get(0, 0), terrain:platforms() })
      assert.same({ 2, 0, 2 }, { lift:get(2, 0), lift:get(5, 0), restored.pieces[1]:get(5, 0) })
      assert_moves({ 0.25, 0, 1.5, 0 }, lift:body())
      assert_moves({ 0.25, 0.45833, 1.5, 5 }, restored.pieces[1]:body())
      level.world:destroy()
    end)
  end)
end
