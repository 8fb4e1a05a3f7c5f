-- Random calls on grids, worlds and terrains. spec/support/random_session.lua has the settings.
local Chaos = require("spec.support.chaos")
local Session = require("spec.support.random_session")
local engine = require("spec.support.engine")
local scene = require("spec.support.scene")

local MOST_BODIES, MOST_SHAPES = 32, 4

---Pieces that break off are in no pool, and edits make tile bodies grow. Heaped in one place, they would cost the
---engine minutes.
local function tidy(session)
  for _, terrain in ipairs(session.pools.terrain) do
    local ok, pieces = pcall(terrain.pieces, terrain)
    for i = 4, ok and #pieces or 0 do
      pcall(pieces[i].destroy, pieces[i])
    end
    local counted, report = pcall(terrain.report, terrain)
    if counted and terrain:body() and terrain:body():type() ~= "static" and report.polygons > 60 then
      pcall(terrain.destroy, terrain)
    end
  end
  for _, world in ipairs(session.pools.world) do
    local ok, bodies = pcall(world.bodies, world)
    for i, body in ipairs(ok and bodies or {}) do
      if i <= #bodies - MOST_BODIES or #select(2, pcall(body.shapes, body)) > MOST_SHAPES then
        pcall(body.destroy, body)
      end
    end
  end
end

local SUBJECT = {
  calls = require("spec.support.random_calls"),
  -- stylua: ignore
  pools = {
    world = 2, grid = 6, terrain = 3, body = 24, shape = 24, joint = 16, room = 3, remover = 8, senses = 4,
    navigator = 2, field = 2,
  },
  owned = { terrain = true, body = true },
  doomed = { "body", "body", "shape", "shape", "joint", "terrain", "world" },
  tidy = tidy,
}

describe("random calls on " .. engine.name, function()
  it("with junk, dead and foreign handles, hostile handlers and collection bring nothing down", function()
    local session = Session.new(SUBJECT, 0.25, 0.05):run(Chaos.calls(25000))
    assert.same({}, session:findings())
    assert.is_true(session.events > 100)
  end)

  it("with values at the limits trip no assertion and give no NaN", function()
    local session = Session.new(SUBJECT, 0, 0.4):run(Chaos.calls(15000))
    assert.same({}, session.faults)
    assert.is_true(session.events > 10)
  end)

  it("repeat for a seed, whenever the collector runs", function()
    local first = Session.new(SUBJECT, 0.25, 0.05):run(2000)
    collectgarbage("stop")
    local second = Session.new(SUBJECT, 0.25, 0.05):run(2000)
    collectgarbage("restart")
    assert.is_true(first.digest == second.digest or os.getenv("TILEWELD_FINALIZERS") ~= nil)
  end)

  it("cover every public method", function()
    local world = engine.world()
    local body, grid = world:body(), require("tileweld").Grid.new(1, 1)
    local objects = { world = world, body = body, shape = body:circle({ radius = 1 }), grid = grid }
    objects.joint = world:joint({ type = "weld", body = world:body({ type = "dynamic" }) })
    objects.terrain = scene.terrain(world, "#")
    objects.navigator = objects.terrain:navigator()
    objects.field = objects.navigator:field(2, 2)
    assert.same({}, Session.new(SUBJECT, 0, 0):uncalled(objects))
    world:destroy()
  end)
end)
