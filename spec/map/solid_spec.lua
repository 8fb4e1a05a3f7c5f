local maps = require("spec.support.maps")
local tileweld = require("tileweld")

local HALF = '<object x="0" y="8" width="16" height="8"/>'

local function flag(name, value)
  return maps.properties(name, "bool", value)
end

-- 1 is plain, 2 has a shape, 3 is marked, and 4 has a shape but is marked as not solid.
local TILESET = maps.tileset({ "", HALF, flag("collidable", true), flag("collidable", false) .. HALF })

local function taken(body, options)
  local names = {}
  for index, layer in ipairs(maps.tiled(TILESET .. body):solid(options) or {}) do
    names[index] = layer.layer .. ":" .. layer.solid
  end
  return table.concat(names, " ")
end

local function area(body, options)
  return maps.extent(maps.tiled(TILESET .. body), options)[1]
end

describe("what is solid", function()
  for _, name in ipairs({ "Collision", "solids", "MainColliders", "Walls 2", "GROUND", "top_platforms" }) do
    it("includes a layer named " .. name, function()
      assert.equal(name .. ":mixed", taken(maps.layer("Sky", "1") .. maps.layer(name, "1")))
    end)
  end

  for _, name in ipairs({ "Background", "Foreground", "Wallpaper", "No collision", "non-solid", "Wall shadows" }) do
    it("leaves out a layer named " .. name, function()
      assert.equal("", taken(maps.layer(name, "1")))
    end)
  end

  it("follows the property collidable, on a layer or its group", function()
    assert.equal("a:mixed", taken(maps.layer("a", "1", flag("collidable", true))))
    assert.equal("a:mixed", taken(maps.layer("a", "1", maps.properties("Collides", "string", "true"))))
    assert.equal(
      "g/a:mixed",
      taken('<group name="g">' .. flag("collidable", true) .. maps.layer("a", "1") .. "</group>")
    )
    assert.equal("", taken(maps.layer("Walls", "2", flag("collidable", false))))
  end)

  it("prefers a collision layer to scenery, unless it is empty or only a sensor", function()
    assert.equal("Collision:mixed", taken(maps.layer("Ground", "1") .. maps.layer("Collision", "1")))
    assert.equal("Ground:mixed Collision:mixed", taken(maps.layer("Ground", "1") .. maps.layer("Collision", "0")))
    assert.equal(
      "Ground:mixed Water:mixed",
      taken(maps.layer("Ground", "1") .. maps.layer("Water", "1", flag("sensor", true)))
    )
  end)

  it("takes a full layer for the floor under the walls, and warns if it is all there is", function()
    local floor = maps.layer("Ground", ("1,1,1,1,1,1,1,1/"):rep(8):sub(1, -2))
    assert.equal("Walls:mixed", taken(floor .. maps.layer("Walls", "1")))
    assert.equal("Ground:mixed Walls:mixed", taken(floor:gsub("1,", "0,", 1) .. maps.layer("Walls", "1")))
    assert.equal("Ground:mixed", taken(floor))
    assert.matches("has no empty cell", select(2, maps.tiled(floor):solid())[1])
    assert.same({}, select(2, maps.tiled(floor):solid({ layers = { "Ground" } })))
  end)

  it("warns when only drawn shapes count and there are none", function()
    local function warnings(rows)
      return select(2, maps.tiled(TILESET .. maps.layer("Ground", rows)):solid({ solid = "shapes" }))
    end
    assert.matches("nothing collides", warnings("1,1")[1])
    assert.same({}, warnings("1,2"))
  end)

  it("takes only the drawn and marked tiles of other layers", function()
    assert.equal(128 + 256, area(maps.layer("a", "1,2,3,4")))
    assert.equal(256, area(maps.layer("Ground", "1,3")))
    assert.equal("", taken(maps.layer("Background", "2")))
    local classed = maps.tileset({ "" }):gsub('id="0"', '%0 type="solid"')
    assert.equal(256, maps.extent(maps.tiled(classed .. maps.layer("a", "1,2")))[1])
  end)

  it("takes only the marked objects of other layers", function()
    local objects = '<object x="0" width="1" height="1"/><object x="20" width="2" height="2" type="Solid"/>'
      .. ('<object x="40" width="4" height="4">%s</object>'):format(flag("collidable", true))
      .. ('<object x="60" width="8" height="8">%s</object>'):format(flag("collidable", false))
    assert.equal(4 + 16, area('<objectgroup name="a">' .. objects .. "</objectgroup>"))
    assert.equal(1 + 4 + 16, area('<objectgroup name="Collision">' .. objects .. "</objectgroup>"))
  end)

  it("is the caller's choice of layers and of shapes or cells", function()
    local body = maps.layer("a", "1,2,3,4") .. maps.layer("Collision", "0/1")
    assert.equal(256 + 128 + 256, area(body, { layers = { "a" } }))
    assert.equal(128 + 128, area(body, { layers = { "a" }, solid = "shapes" }))
    assert.equal(4 * 256, area(body, { layers = { "a" }, solid = "cells" }))
    assert.equal("a:cells b:cells", taken(maps.layer("a", "1") .. maps.layer("b", "1"), { solid = "cells" }))
  end)

  it("is explained when it is nothing", function()
    local map = maps.tiled(maps.layer("Sky", "1") .. '<objectgroup name="Coins"/>')
    local layers, message = map:solid()
    assert.is_nil(layers)
    assert.matches(
      'level.tmx: nothing is solid (layers: "Sky", "Coins"). Choose with the option layers',
      message,
      1,
      true
    )
    assert.has_error(function()
      map:chains()
    end, message)
  end)

  it("comes with a warning for a property that makes no sense, and for parallax", function()
    local map = maps.tiled(maps.layer("Walls", "1", maps.properties("friction", "string", "icy"), 'parallaxx="0.5"'))
    assert.same({
      'layer "Walls": property friction is ignored: expected a number from 0 to 1000000, got "icy"',
      'layer "Walls": it scrolls with parallax, and its collision does not',
    }, select(2, map:solid()))
  end)
end)

describe("misuse of a map", function()
  local map = maps.tiled(maps.layer("a", "1") .. maps.layer("b", "1") .. '<objectgroup name="c"/>')

  for message, call in pairs({
    ["tileweld.load: expected a path or a Tiled export, got nil"] = { tileweld.load },
    ["tileweld.load: expected a path or a Tiled export, got a map"] = { tileweld.load, map },
    ['tileweld.load: unknown option "levle"'] = { tileweld.load, "a", { levle = "x" } },
    ["level: expected a string, got 1"] = { tileweld.load, "a", { level = 1 } },
    ['format: expected one of "tiled"'] = { tileweld.load, "a", { format = "ogmo" } },
    ["the result of read: expected a string, got true"] = {
      tileweld.load,
      "a",
      {
        read = function()
          return true
        end,
      },
    },
    ['there is no tile layer "c" (tile layers: "a", "b")'] = { map.grid, map, "c" },
    ['layer: name one of the tile layers ("a", "b")'] = { map.tiles, map },
    ['map:grid: expected a map before the colon, got "a"'] = { map.grid, "a" },
    ['there is no layer "d" (layers: "a", "b", "c")'] = { map.chains, map, { layers = { "d" } } },
    ['layers: expected a list of layer names, got "a"'] = { map.solid, map, { layers = "a" } },
    ["layers[2]: expected a string, got 2"] = { map.solid, map, { layers = { "a", 2 } } },
    ['solid: expected one of "mixed", "shapes", "cells", got true'] = { map.solid, map, { solid = true } },
  }) do
    it("raises at the caller's line: " .. message, function()
      local ok, raised = pcall(function()
        call[1](call[2], call[3])
      end)
      assert.is_false(ok)
      assert.equal(message, raised:match("solid_spec.lua:%d+: (.*)"):sub(1, #message))
    end)
  end
end)
