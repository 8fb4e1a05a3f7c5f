-- The failures that users of other tools report, on a game's own love.physics World.
local Game = require("spec.support.raw_love")
local tileweld = require("tileweld")

local SIZE, x_of, y_of = Game.SIZE, Game.x, Game.y

local function frictionless(body, fixture)
  fixture:setFriction(0)
  return body
end

---The slowest that the body was after a step of being driven, as a fraction of the speed, and its fastest rise.
local function ride(game, body, speed, steps)
  local slowest, rise = 1, 0
  game:step(30)
  game:drive(body, speed, 3)
  for _ = 1, steps do
    game:drive(body, speed, 1)
    local vx, vy = body:getLinearVelocity()
    slowest, rise = math.min(slowest, vx / SIZE / speed), math.max(rise, -vy / SIZE)
  end
  return slowest, rise
end

local function landing(level, x, y, speed)
  local game = Game.new(level)
  local body = game:box(x, y)
  body:setLinearVelocity(0, (speed or 0) * SIZE)
  game:step(90)
  return y_of(body), game, body
end

describe("on a raw love.physics World", function()
  after_each(Game.clean_up)

  it("every boundary edge is there once, at a pinch and around an island", function()
    for level, edges in pairs({ ["#. / .#"] = 8, ["##### / #...# / #.#.# / #...# / #####"] = 36 }) do
      local game, length = Game.new(level), 0
      for _, body in ipairs(game.world:getBodies()) do
        for _, fixture in ipairs(body:getFixtures()) do
          local points = { fixture:getShape():getPoints() }
          for i = 1, #points - 2, 2 do
            length = length + math.abs(points[i + 2] - points[i]) + math.abs(points[i + 3] - points[i + 1])
          end
        end
      end
      assert.near(edges, length / SIZE, 1e-4)
    end
  end)

  it("a single tile and a single triangle are solid from every side", function()
    for _, level in ipairs({ "#", "/" }) do
      for _, from in ipairs({ { 1, 0 }, { -1, 0 }, { 0, 1 }, { 0, -1 } }) do
        local game = Game.new(level, nil, 0)
        local heard, ball = game:listen(), game:ball(0.7 + 2 * from[1], 0.7 + 2 * from[2], 0.1)
        ball:setLinearVelocity(-5 * SIZE * from[1], -5 * SIZE * from[2])
        game:step(40, function()
          assert.is_false(game.terrain:contains(ball:getPosition()))
        end)
        assert.equal(1, heard.begin)
      end
    end
  end)

  it("friction changes at the border of ice, without a snag", function()
    local game = Game.new(". / ####iiii####")
    assert.is_true(ride(game, frictionless(game:box(1, 0.5)), 3.31, 170) > 0.99)
    local speeds, puck = {}, game:box(4.2, 0.485, 0.2)
    puck:setLinearVelocity(3 * SIZE, 0)
    game:step(75, function()
      speeds[math.floor(x_of(puck) + 0.2)] = puck:getLinearVelocity() / SIZE
    end)
    assert.near(3, speeds[7], 1e-3)
    game:step(10)
    assert.is_true(puck:getLinearVelocity() / SIZE < 2.5)
  end)

  it("a path over ramps is within 1 mm of the path on one uncut loop", function()
    local function path(game)
      local body, points = frictionless(game:box(57.137, 0.48)), {}
      for i = 1, 200 do
        game:drive(body, 3.31, 1)
        points[i] = { Game.position(body) }
      end
      return points
    end
    local control = Game.new()
    local loop = { 0, 1, 62, 1, 63, 0, 65, 0, 66, 1, 80, 1, 80, 2, 0, 2 }
    for i, value in ipairs(loop) do
      loop[i] = value * SIZE
    end
    love.physics.newFixture(love.physics.newBody(control.world), love.physics.newChainShape(true, loop))
    local expected = path(control)
    for i, point in ipairs(path(Game.new(("."):rep(62) .. "/##\\ / " .. ("#"):rep(80)))) do
      assert.near(expected[i][1], point[1], 1e-3)
      assert.near(expected[i][2], point[2], 1e-3)
    end
    assert.is_true(expected[200][1] > 66)
  end)

  it("an asymmetric slope is mirrored in all 8 flips", function()
    for _, flip in ipairs({ "", "h", "v", "hv", "d", "hd", "vd", "hvd" }) do
      local grid = tileweld.Grid.new(1, 1)
      grid:set(0, 0, "s", flip)
      local game = Game.new(grid, { tiles = { s = { polygon = { 0, 1, 1, 0.5, 1, 1 } } } })
      local function flipped(x, y)
        if flip:find("d") then
          x, y = y, x
        end
        return flip:find("h") and 1 - x or x, flip:find("v") and 1 - y or y
      end
      local x1, y1 = flipped(0.8, -1)
      local hit, x, y = game:ray(x1, y1, flipped(0.8, 0.9)), flipped(0.8, 0.6)
      assert.near(x, hit.x / SIZE, 1e-3)
      assert.near(y, hit.y / SIZE, 1e-3)
      assert.equal(flip, hit.flip)
    end
  end)

  it("shapes 31.7 px wide on 32 px tiles are one surface", function()
    local narrow = { polygon = { 0, 0, 31.7 / 32, 0, 31.7 / 32, 1, 0, 1 } }
    local game = Game.new(". / nnnnnnnnnnnn", { tiles = { n = narrow } })
    assert.is_true(select(2, ride(game, game:ball(1, 0.5, 0.5), 5.17, 100)) < 0.1)
    assert.is_string(game.terrain:report().warnings[1])
  end)

  it("a body lands on each of two stacked one-way platforms", function()
    local y, game, body = landing(". / -- / --", 1, 0)
    assert.near(0.5, y, 0.03)
    game.terrain:drop_through(body)
    game:step(60)
    assert.near(1.5, y_of(body), 0.03)
  end)

  it("##--## is walked both ways without a snag or a hop", function()
    for _, speed in ipairs({ 1.07, 3.31, 8.39, -1.07, -3.31, -8.39 }) do
      local game, start, steps = Game.new(". / ##--##"), speed > 0 and 0.637 or 5.363, 4.5 / math.abs(speed) * 60 - 3
      local box = frictionless(game:box(start, 0.5))
      assert.is_true(ride(game, box, speed, steps) > 0.9)
      assert.near(0.5, y_of(box), 0.03)
      box:destroy()
      assert.is_true(select(2, ride(game, game:ball(start, 0.5, 0.4), speed, steps)) < 0.1)
    end
  end)

  describe("at a one-way platform", function()
    local LEVEL = ". / . / ..--- / . / . / #######"

    it("a jump that falls short falls back", function()
      local _, game, body = landing(LEVEL, 3.5, 4.5)
      local top = math.huge
      body:setLinearVelocity(0, -10.75 * SIZE)
      game:step(90, function()
        top = math.min(top, y_of(body) + 0.5)
      end)
      assert.near(2.2, top, 0.05)
      assert.near(4.5, y_of(body), 0.03)
    end)

    it("a body that enters from the side passes", function()
      local game = Game.new(LEVEL, nil, 0)
      local body = game:box(0.5, 1.8)
      game:drive(body, 3, 120)
      assert.near(6.5, x_of(body), 1e-3)
      assert.near(1.8, y_of(body), 1e-3)
    end)

    it("a fall at 60 m/s lands", function()
      for height = 0, 1, 0.13 do
        assert.near(1.5, landing(LEVEL, 3.5, -3 - height, 60), 0.03)
      end
    end)

    it("a sleeper drops through", function()
      local _, game, body = landing(LEVEL, 3.5, 1)
      assert.is_false(body:isAwake())
      game.terrain:drop_through(body)
      game:step(90)
      assert.near(4.5, y_of(body), 0.03)
    end)
  end)

  it("a body whose filter ignores f drops into the gap, and the rock holds it", function()
    local game = Game.new(". / ###ff### / ########")
    local body, fixture = game:box(4, 0.4, 0.8, 0.8)
    fixture:setMask(2)
    game:step(60)
    game:drive(body, 5, 60)
    assert.near(4.6, x_of(body), 0.03)
    assert.near(1.6, y_of(body), 0.03)
  end)

  it("a body that straddles two materials is reported on both", function()
    local game, tiles = Game.new(". / #i"), {}
    game:listen({
      begin = function(_, _, contact)
        local place = game.terrain:locate(contact)
        tiles[string.char(place.tile)] = place.col
      end,
    })
    game:box(1, 0.4)
    game:step(20)
    assert.same({ ["#"] = 0, i = 1 }, tiles)
  end)

  it("a ray or a bullet names the one cell that it hits in a floor of 100", function()
    local game, struck = Game.new(("#"):rep(100), { tiles = { ["#"] = { properties = { hard = true } } } }, 0), nil
    local hit = game:ray(70.3, -2, 70.3, 2)
    assert.same({ 70, 0, { hard = true } }, { hit.col, hit.row, hit.properties })
    assert.equal(game.terrain, hit.terrain)
    game:listen({
      begin = function(_, _, contact)
        struck = game.terrain:locate(contact)
      end,
    })
    game:ball(41.9, -5, 0.05):setLinearVelocity(0, 100 * SIZE)
    game:step(10)
    assert.same({ 41, 0 }, { struck.col, struck.row })
  end)

  it("tiles dug from inside a callback are gone by the next step", function()
    local game, dug = Game.new(". / ### / ### / ###"), {}
    game:listen({
      begin = function(_, _, contact)
        local place = game.terrain:locate(contact)
        game.terrain:set(place.col, place.row, 0)
        dug[#dug + 1] = place.row
      end,
    })
    local body = game:box(1.5, 0)
    game:step(120)
    assert.same({ 1, 2, 3 }, dug)
    assert.is_true(y_of(body) > 5)
  end)

  it("a sleeping crate falls when the tile under it is dug", function()
    local _, game, body = landing(". / ### / ###", 1.5, 0)
    assert.is_false(body:isAwake())
    game.terrain:set(1, 1, 0)
    game:step(60)
    assert.near(1.5, y_of(body), 0.03)
  end)

  it("digging ten cells from a standing player gives no jolt", function()
    local y, game, body = landing(". / " .. ("#"):rep(20), 1.5, 0)
    game.terrain:set(11, 1, 0)
    game:step(30, function()
      assert.near(y, y_of(body), 1e-3)
    end)
  end)

  it("a tile placed outside the first bounds is solid", function()
    local game = Game.new("#")
    game.terrain:set(-70, 3, "#")
    local body = game:box(-69.5, 0)
    game:step(90)
    assert.near(2.5, y_of(body), 0.03)
  end)

  it("a buried body is found at once and freed with one call", function()
    local _, game, body = landing(". / ##### / #####", 2.5, 0)
    game.terrain:fill(0, 0, 5, 1, "#")
    assert.is_true(game.terrain:contains(body:getPosition()))
    local spawned = game:box(0.6, 1.5)
    for buried, place in pairs({ [body] = { 2.5, -0.5 }, [spawned] = { -0.4, 1.5 } }) do
      assert.is_true(game.terrain:push_out(buried))
      assert.near(place[1], x_of(buried), 0.06)
      assert.near(place[2], y_of(buried), 0.06)
    end
    game:step(60)
    assert.near(-0.5, y_of(body), 0.03)
  end)

  it("a dug cell stays dug when it is streamed out and back", function()
    local game = Game.new(("#"):rep(400))
    game.terrain:set(5, 0, 0)
    game.terrain:stream({ { 390 * SIZE, 0, 400 * SIZE, SIZE } })
    game:step()
    assert.is_nil(game:ray(4.5, -1, 4.5, 2))
    game.terrain:stream({ { 0, 0, 10 * SIZE, SIZE } })
    game:step()
    assert.equal(4, game:ray(4.5, -1, 4.5, 2).col)
    assert.is_nil(game:ray(5.5, -1, 5.5, 2))
  end)

  it("10,000 edits in one frame rebuild a chunk once", function()
    local game = Game.new(tileweld.Grid.new(8, 8))
    local before = game.terrain:report().rebuilds
    for i = 1, 10000 do
      game.terrain:set(3 + i % 3, 3 + i % 2, i % 7 == 0 and 0 or "#")
    end
    game:step()
    assert.equal(before + 1, game.terrain:report().rebuilds)
  end)

  it("water of many rectangles is entered and left once", function()
    local game, places = Game.new("~ / ~~~ / ~~ / ~~~~ / ~"), {}
    local function note(_, _, contact)
      places[#places + 1] = game.terrain:locate(contact).row
    end
    local heard, body = game:listen({ begin = note, finish = note }), game:box(0.5, -2, 0.4, 0.4)
    game:step(90)
    assert.is_true(y_of(body) > 8)
    assert.same({ 1, 1 }, { heard.begin, heard.finish })
    assert.same({ 0, 0 }, places)
  end)

  it("a small, fast body stays in water while it skips from rectangle to rectangle", function()
    for _, direction in ipairs({ 1, -1 }) do
      local game = Game.new(("~."):rep(40) .. " / " .. ("~"):rep(80) .. " / " .. ("~."):rep(40), nil, 0)
      local heard, fish = game:listen(), game:ball(40.5 - 38 * direction, 1.5, 0.1)
      game:drive(fish, 100 * direction, 40)
      assert.same({ 1, 0 }, { heard.begin, heard.finish })
    end
  end)

  it("a foot sensor sees the floor", function()
    local game, seen = Game.new(". / #####"), nil
    local body = game:box(3.5, 0)
    local foot = love.physics.newFixture(body, love.physics.newRectangleShape(0, SIZE / 2, 10, 6), 0)
    foot:setSensor(true)
    game:listen({
      begin = function(_, b, contact)
        seen = b == foot and game.terrain:locate(contact) or seen
      end,
    })
    game:step(30)
    assert.same({ 3, 1 }, { seen.col, seen.row })
  end)

  it("a map's collision lies under its picture, with drawn shapes and no square on top", function()
    local half = { id = 1, shape = "rectangle", x = 0, y = 16, width = 32, height = 16, rotation = 0 }
    -- stylua: ignore
    local map = assert(tileweld.load({
      orientation = "orthogonal", width = 2, height = 1, tilewidth = 32, tileheight = 32,
      tilesets = { {
        name = "set", firstgid = 1, tilewidth = 32, tileheight = 32, tilecount = 2,
        tiles = { { id = 1, objectGroup = { type = "objectgroup", objects = { half } } } },
      } },
      layers = { {
        type = "tilelayer", name = "Collision", offsetx = 8, offsety = 4, encoding = "lua",
        chunks = { { x = -16, y = -16, width = 2, height = 1, data = { 1, 2 } } },
      } },
    }))
    local game = Game.new()
    game.terrain = tileweld.terrain(game.world, map)
    local full, drawn = game:ray(-15.7, -17, -15.7, -15), game:ray(-14.5, -17, -14.5, -15)
    assert.same({ -16, -16, -15 }, { full.col, full.row, drawn.col })
    assert.near(-16 * 32 + 4, full.y, 0.01)
    assert.near(-16 * 32 + 4 + 16, drawn.y, 0.01)
    assert.is_nil(game:ray(-15.8, -17, -15.8, -15))
  end)
end)
