local Game = require("spec.support.raw_love")
local tileweld = require("tileweld")

local function raises(text, action, ...)
  local arguments = { ... }
  local ok, message = pcall(function()
    action(unpack(arguments))
  end)
  assert.is_false(ok)
  assert.matches("host_spec.lua:%d+: ", message)
  assert.matches(text, message, 1, true)
end

describe("terrain on the game's own love.physics World", function()
  after_each(Game.clean_up)

  for _, meter in ipairs({ 1, 30, 200 }) do
    it("follows the game's meter of " .. meter .. ", and leaves it alone", function()
      love.physics.setMeter(meter)
      local world = love.physics.newWorld(0, 20 * meter)
      local options = { tile_size = meter, tiles = { ["-"] = { one_way = true } } }
      local terrain = tileweld.terrain(world, tileweld.Grid.from_text(".\n#-"), options)
      local ball = love.physics.newBody(world, 1.5 * meter, 0, "dynamic")
      love.physics.newFixture(ball, love.physics.newCircleShape(0.25 * meter))
      for _ = 1, 60 do
        terrain:update()
        world:update(1 / 60)
      end
      assert.near(0.75, ball:getY() / meter, 0.02)
      assert.equal(meter, love.physics.getMeter())
      world:destroy()
    end)
  end

  it("says so when the meter has changed under it", function()
    local game = Game.new("#")
    love.physics.setMeter(64)
    raises("changed the meter from 32 to 64", game.terrain.update, game.terrain)
  end)

  it("gives its fixtures their material", function()
    local game = Game.new("b", { tiles = { b = { friction = 0.25, restitution = 0.5, category = 4, mask = 3 } } })
    local fixture = game.world:getBodies()[1]:getFixtures()[1]
    assert.same({ 0.25, 0.5, 4, 3, 0 }, { fixture:getFriction(), fixture:getRestitution(), fixture:getFilterData() })
  end)

  for _, y_up in ipairs({ false, true }) do
    it("winds its chains for one-sided engines, with y " .. (y_up and "up" or "down"), function()
      local game, area = Game.new("### / #.# / ###", { y_up = y_up }), 0
      for _, body in ipairs(game.world:getBodies()) do
        for _, fixture in ipairs(body:getFixtures()) do
          local points = { body:getWorldPoints(fixture:getShape():getPoints()) }
          for i = 1, #points - 2, 2 do
            area = area + (points[i] * points[i + 3] - points[i + 2] * points[i + 1]) / 2
          end
          assert.is_number(fixture:getShape():getPreviousVertex())
          assert.is_number(fixture:getShape():getNextVertex())
        end
      end
      assert.near(8, area / Game.SIZE ^ 2, 1e-4)
    end)
  end

  it("has one-way platforms with y up", function()
    local game = Game.new("---", { y_up = true }, -20)
    local body = game:box(1.5, -2)
    body:setLinearVelocity(0, 12 * Game.SIZE)
    game:step(90)
    assert.near(0.5, Game.y(body), 0.03)
  end)

  it("has one-way platforms when the game takes several steps for each update", function()
    local game = Game.new(". / . / --- / . / . / ###")
    local body = game:box(1.5, 4.5)
    local function jump(speed)
      body:setLinearVelocity(0, -speed * Game.SIZE)
      for _ = 1, 120 do
        game.world:update(1 / 60)
      end
      return Game.y(body)
    end
    assert.near(4.5, jump(10.6), 0.03)
    assert.near(1.5, jump(12), 0.03)
    game.terrain:drop_through(body)
    assert.near(4.5, jump(0), 0.03)
  end)

  it("forgets a drop that was asked for in the air", function()
    local game = Game.new(". / . / ---")
    local body = game:box(1.5, 4)
    game.terrain:drop_through(body)
    body:setLinearVelocity(0, -12 * Game.SIZE)
    game:step(90)
    assert.near(1.5, Game.y(body), 0.03)
  end)

  it("shares the world with other terrains", function()
    local game = Game.new(". / ###")
    local other = game:add_terrain(". / ---", { origin = { 10 * Game.SIZE, 0 } })
    local places = {}
    local heard = game:listen({
      begin = function(_, _, contact)
        places[#places + 1] = { game.terrain:locate(contact) ~= nil, other:locate(contact) ~= nil }
      end,
    })
    local left, right = game:box(1.5, 0.4), game:box(11.5, -1)
    game:step(60)
    assert.same({ { true, false }, { false, true } }, places)
    table.remove(game.terrains, 1):destroy()
    other:set(0, 1, 0)
    game:step(60)
    assert.is_true(Game.y(left) > 3)
    assert.near(0.5, Game.y(right), 0.03)
    assert.same({ 2, 1 }, { heard.begin, heard.finish })
  end)

  it("leaves nothing behind, and gives the callbacks back", function()
    local game = Game.new("#-~")
    local function begin() end
    game.world:setCallbacks(begin)
    game:step()
    game.terrain:destroy()
    game.terrain:destroy()
    assert.equal(0, game.world:getBodyCount())
    assert.same({ begin }, { game.world:getCallbacks() })
  end)

  it("copes with a game that destroys and releases every body", function()
    local game = Game.new("#.#")
    for _, body in ipairs(game.world:getBodies()) do
      body:destroy()
      body:release()
    end
    game.terrain:set(1, 0, "#")
    game:step()
    assert.equal(1, game:ray(1.5, -1, 1.5, 1).col)
    game.terrain:destroy()
    assert.equal(0, game.world:getBodyCount())
  end)

  it("can be destroyed after its world, but not updated", function()
    local game = Game.new(". / #")
    game:box(0.5, 0.4)
    game:step(20)
    assert.is_false(game.terrain:is_destroyed())
    game.world:destroy()
    assert.is_true(game.terrain:is_destroyed())
    raises("World has been destroyed", game.terrain.update, game.terrain)
    raises("World has been destroyed", tileweld.terrain, game.world, tileweld.Grid.from_text("#"))
    game.terrain:destroy()
  end)

  it("lives as long as its world, and no longer", function()
    local weak = setmetatable({}, { __mode = "v" })
    local function build()
      weak.world = love.physics.newWorld(0, 0)
      local world = weak.world
      weak.terrain = tileweld.terrain(world, tileweld.Grid.from_text("#"), { tile_size = 30 })
      return world
    end
    local kept = { coroutine.wrap(build)() }
    collectgarbage()
    collectgarbage()
    assert.is_table(weak.terrain)
    table.remove(kept)
    for _ = 1, 3 do
      collectgarbage()
    end
    assert.same({}, weak)
  end)

  it("refuses what is not a live body or contact of this world", function()
    local game, other = Game.new("#"), Game.new()
    local terrain, dead = game.terrain, game:box(0, 0)
    dead:destroy()
    for _, method in ipairs({ terrain.push_out, terrain.drop_through }) do
      raises("expected a love.physics Body, got a table", method, terrain, {})
      raises("the body has been destroyed", method, terrain, dead)
      raises("another world", method, terrain, (other:box(0, 0)))
    end
    raises("expected a love.physics Contact", terrain.locate, terrain, 7)
    raises("x: expected a finite number", terrain.locate, terrain, (select(2, game:box(0, 0))))
    raises("world: expected", tileweld.terrain, dead, tileweld.Grid.from_text("#"))
  end)

  it("refuses to be made, or to move a body, inside a step", function()
    local game = Game.new(". / ###")
    local body, buried = game:box(0.5, 0.4), game:box(2, 1.5, 0.2, 0.2)
    buried:setGravityScale(0)
    local heard = game:listen({
      begin = function()
        raises("inside one of its world's callbacks", tileweld.terrain, game.world, tileweld.Grid.from_text("#"))
        raises("cannot be moved from inside world:update", game.terrain.push_out, game.terrain, buried)
      end,
    })
    game:step(20)
    assert.equal(1, heard.begin)
    assert.near(0.5, Game.y(body), 0.03)
  end)

  it("allocates nothing in a frame without changes", function()
    local game = Game.new(". / ##--~")
    game.world:setSleepingAllowed(false)
    game.world:setCallbacks(type, type, type, type)
    game:box(0.5, 0.4)
    game:box(3, 0.4)
    game:step(60)
    jit.off()
    jit.flush() -- compiled code would go on growing, which counts as memory
    collectgarbage()
    collectgarbage("stop")
    game:step(2)
    local before = collectgarbage("count")
    game:step(500)
    local grown = collectgarbage("count") - before
    collectgarbage("restart")
    jit.on()
    assert.equal(0, grown)
  end)
end)
