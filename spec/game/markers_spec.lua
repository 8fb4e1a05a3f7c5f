local stage = require("spec.game.support.stage")
local tileweld = require("tileweld")

local function orb(level, at)
  level:spawn("orb", { x = at.x, y = at.y, radius = 0.3, sensor = true })
end

local function start(map, terrain)
  local game =
    stage.game({ { map = type(map) == "string" and stage.grid(map) or map, terrain = terrain, spawn = { o = orb } } })
  return game.level, game
end

describe("a marker is never terrain", function()
  after_each(stage.clear)

  it("so a ledge under one stays up until it is dug", function()
    local level, game = start("..o...\n.###..\n......\nRRRRRR", { collapse = { anchors = { "R" } } })
    level:add_room(10, 0, stage.grid(".o.\n###"))
    stage.run(game, 0.1)
    assert.same({}, level.terrain:pieces())
    level.terrain:set(1, 1, 0)
    stage.run(game, 0.1)
    assert.equal(1, #level.terrain:pieces())
  end)

  it("so moving one keeps the terrain's saves", function()
    local old, new = start(".o...\n#####").terrain, start("..o..\n#####").terrain
    old:set(4, 1, 0)
    assert(new:restore(old:save()))
    assert.same({ 0, 0, 0 }, { new:get(1, 0), new:get(2, 0), new:get(4, 1) })
  end)

  it("so one in a room leaves the level under it whole", function()
    local level = start("~~~", { tiles = { ["~"] = { sensor = true } } })
    local changes = 0
    level.terrain:on("change", function()
      changes = changes + 1
    end)
    level.terrain:remove_room(level:add_room(0, 0, stage.grid(".o.")))
    level.terrain:update()
    assert.equal(tileweld.tile("~"), level.terrain:get(1, 0))
    assert.equal(0, changes)
  end)

  it("also as an object on a solid layer", function()
    local objects = {
      { id = 1, type = "o", x = 0, y = 0, width = 1, height = 1 },
      { id = 2, x = 2, y = 0, width = 1, height = 1 },
    }
    local map = { orientation = "orthogonal", width = 4, height = 1, tilewidth = 1, tileheight = 1, tilesets = {} }
    map.layers = { { type = "objectgroup", name = "Collision", objects = objects } }
    local level = start(assert(tileweld.load(map)))
    assert.equal(1, #level:entities("orb"))
    assert.same({ false, true }, { level.terrain:contains(0.5, 0.5), level.terrain:contains(2.5, 0.5) })
  end)

  it("and the definition's options are left as they were", function()
    local options = { markers = { "x" } }
    assert.is_false(start("ox#", options).terrain:contains(1.5, 0.5))
    assert.same({ markers = { "x" } }, options)
  end)
end)
