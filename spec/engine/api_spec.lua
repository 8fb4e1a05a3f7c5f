local Recorder = require("spec.support.recorder")
local api = require("spec.support.api")
local scene = require("spec.support.scene")
local tileweld = require("tileweld")

local function public_names(object)
  local names, metatable = {}, debug.getmetatable(object)
  for _, holder in ipairs({ type(object) == "table" and object or {}, metatable and metatable.__index or {} }) do
    for name in pairs(holder) do
      names[#names + 1] = name:sub(1, 1) ~= "_" and name or nil
    end
  end
  table.sort(names)
  return names
end

local function add_geometry(objects)
  local grid = tileweld.Grid.from_text("P.\n##")
  objects.Grid, objects.grid = tileweld.Grid, grid
  objects.group, objects.rectangle, objects.chain = grid:groups()[1], grid:rectangles()[1], grid:chains()[1]
  objects.map = assert(tileweld.load("level.txt", {
    read = function()
      return "##"
    end,
  }))
  objects.navigator = tileweld.terrain(false, grid):navigator()
  objects.field, objects.path = objects.navigator:field(5, 5, { within = 1 }), grid:path(1, 0, 1, 0)
  objects.piece = Recorder.new(grid):pieces()[1]
  objects.rule = Recorder.new(grid, { tiles = { P = { one_way = true } } }).rule
end

local function add_physics(objects)
  local world = scene.world()
  local terrain, log = scene.terrain(world, "###"), scene.record(world)
  objects.world, objects.terrain, objects.report = world, terrain, terrain:report()
  objects.body = world:body({ type = "dynamic", x = 1.5, y = -1, data = 1 })
  objects.shape = objects.body:circle({ radius = 0.3, data = 1 })
  local anchor = world:body({ type = "dynamic", x = 9 })
  objects.joint = world:joint({ type = "weld", body = anchor, other = world:body(), data = 1 })
  objects.hit = world:raycast(1.5, -5, 1.5, 0)
  terrain:on("change", function(changes)
    objects.change = changes[1]
  end)
  terrain:set(0, 0, 0)
  scene.run(world, 60)
  objects.contact = log.begin[1]
end

local function add_game(objects)
  local function spawn(level, marker)
    objects.marker, objects.entity =
      marker, level:spawn("player", { x = marker.x, y = marker.y, width = 1, height = 1 })
    objects.controller = objects.entity:control()
  end
  objects.game = require("tileweld.game").new({ levels = { { map = objects.grid, spawn = { P = spawn } } } })
  objects.level = objects.game.level
end

describe("the public API", function()
  local objects = {}
  local absent = love and { ["tileweld.box2d"] = true }
    or { ["tileweld.love"] = true, ["tileweld.baked"] = true, ground = true }
  absent.view = true -- It needs a window, so spec/love/view_spec.lua checks it.

  setup(function()
    add_geometry(objects)
    add_physics(objects)
    add_game(objects)
    if love then
      objects.ground = require("tileweld.baked").terrain(love.physics.newWorld(), dofile("examples/baked/level.lua"))
    end
  end)

  teardown(function()
    objects.game:destroy()
    scene.clear()
  end)

  for kind, listed in pairs(api.lua) do
    if not absent[kind] then
      it("of " .. kind .. " is exactly what is listed", function()
        assert.equal(table.concat(listed, " "), table.concat(public_names(objects[kind] or require(kind)), " "))
      end)
    end
  end
end)
