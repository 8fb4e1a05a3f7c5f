local Folder = require("spec.support.folder")
local maps = require("spec.support.maps")
local tileweld = require("tileweld")

local function flag(name, value)
  return maps.properties(name, "bool", value == nil or value)
end

local function box(layer, col, attributes, inside)
  local format = '<objectgroup name="%s"><object x="%d" width="16" height="16" %s>%s</object></objectgroup>'
  return format:format(layer, col * 16, attributes or "", inside or "")
end

local function warnings(map, options)
  return table.concat(select(2, map:solid(options)), "\n")
end

---The first cells of the top row: "#" is solid, "-" is one-way, and "." is free.
local function row(map, options)
  local terrain, cells = tileweld.terrain(false, map, options), {}
  for col = 0, 7 do
    local x = col * 16 + 8
    cells[col + 1] = terrain:raycast(x, 24, x, 8) and "#" or terrain:raycast(x, -8, x, 8) and "-" or "."
  end
  return table.concat(cells)
end

describe("the rule for solids", function()
  it("follows the property collide, and Tiled2Unity's mark of a trigger", function()
    local shape = '<object width="16" height="16">%s</object>'
    local tileset = maps.tileset({ "", flag("collide"), shape:format(""), shape:format(flag("unity:IsTrigger")) })
    local map = maps.tiled(tileset .. maps.layer("stage", "1,2,3,4"))
    assert.same({ ".##.....", "" }, { row(map), warnings(map) })
  end)

  it("does not list a layer in which nothing collides", function()
    local tileset = maps.tileset({ flag("collides", false), flag("collides") })
    local layers = maps.tiled(tileset .. maps.layer("Ground", "1,1") .. maps.layer("Walls", "2,0")):solid()
    assert.same({ 1, "Walls" }, { #layers, layers[1].layer })
  end)

  it("does not doubt a layer of pictures for its name alone", function()
    for _, name in ipairs({ "bridge", "Fences", "Ground", "water", "moving grass", "Above" }) do
      assert.equal("", warnings(maps.tiled(maps.layer("river_blocking", "1,0,1") .. maps.layer(name, "0,2,0"))), name)
    end
    assert.equal("", warnings(maps.tiled(maps.layer("Walls", "1") .. box("Water", 1) .. box("Rooms", 2))))
  end)

  it("doubts what is marked both collidable and as something to pass through", function()
    local both = maps.properties("collidable", "bool", true, "ladder", "bool", true)
    local body = maps.tileset({ both }) .. maps.layer("main", "1") .. box("a", 1, 'name="exit"', flag("collidable"))
    assert.matches('"ladder" is solid.*\n.*"exit" is solid', warnings(maps.tiled(body)))
  end)

  it("says when a level has no free space, in any format and through several layers", function()
    local function square(edge, middle, comma, stop)
      local side = (edge .. comma):rep(7) .. edge
      return side .. stop .. (edge .. comma .. (middle .. comma):rep(6) .. edge .. stop):rep(6) .. side
    end
    local walls = maps.layer("Walls", square("1", "0", ",", "/"))
    local split = maps.tiled(maps.layer("Ground", square("0", "2", ",", "/")) .. walls)
    assert.matches('^layer "Ground": .* no free space.* layers = { "Walls" }$', warnings(split))
    assert.matches("no free space", warnings(maps.load("a.csv", square("1", "2", ",", "\n"))))
    local text = maps.load("a.txt", square("#", "_", "", "\n"))
    assert.matches("no free space", warnings(text))
    assert.equal("", warnings(text, { tiles = { _ = false } }))
    assert.equal("", warnings(maps.load("a.txt", square("#", ".", "", "\n"))))
  end)
end)

describe("the hint", function()
  local ladder = maps.properties("solid", "int", 1, "ladder", "int", 1)
  local TILESET = maps.tileset({ flag("collides"), flag("blocked"), ladder })
  local TILES = maps.layer("World", "1,4,3,0,0,0,0,0") .. maps.layer("it's {a}:b=c", "0,0,0,2,4,0,0,0")
  local BODY = TILESET .. TILES .. box("Ramps", 5) .. box("JumpThrough collision", 6) .. box("Fences", 7)

  it("is given once, and settles every doubt", function()
    local map = maps.tiled(BODY)
    local text = warnings(map)
    assert.same(
      { "#.#...#.", 4, 1 },
      { row(map), select(2, text:gsub("\n", "")), select(2, text:gsub("To settle", "")) }
    )
    local options = assert((loadstring or load)("return { " .. text:match("doubts, add (.*)") .. " }"))()
    assert.same({ "#..#.#-#", "" }, { row(map, options), warnings(map, options) })
  end)

  it("leaves the other doubts standing if only some of it is taken", function()
    local text = warnings(maps.tiled(BODY), { layers = { Ramps = true, Fences = false } })
    assert.same({ nil, nil, "Jump" }, { text:match("Ramps"), text:match("Fences"), (text:match("Jump")) })
  end)

  it("can be pasted after the command #posix", function()
    local folder = Folder.new({ ["a.tmx"] = maps.tmx(BODY) })
    local flags = folder:run(Folder.command("a.tmx")).out:match("doubts, add ([^\n]*)")
    local report = folder:run(Folder.command("a.tmx"), "%s " .. flags).out
    folder:remove()
    assert.matches("\nTiles +3 +and 3 objects\n.*sensor.*No warnings", report)
  end)
end)

describe("an entry of layers by name", function()
  local map = maps.tiled(maps.layer("Walls", "1") .. box("a", 1, 'type="door"') .. box("a", 2))

  it("may stand beside a list", function()
    assert.equal(".#......", row(map, { layers = { a = { class = "door" }, Walls = false } }))
    assert.equal("#--.....", row(map, { layers = { "Walls", a = "one_way" } }))
  end)

  it("is refused if it makes no sense", function()
    for message, layers in pairs({
      ['layers["a"]: expected true, false, "one_way", or marks'] = { a = "yes" },
      ['layers["Walls"]: expected true'] = { Walls = { 1 } },
      ['there is no layer "b"'] = { b = true },
      ["layers: expected a list"] = { [2] = "a" },
    }) do
      assert.error_matches(function()
        map:solid({ layers = layers })
      end, message, 1, true)
    end
  end)
end)
