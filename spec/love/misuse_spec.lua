-- Random calls on a raw World and its terrains, from outside and from inside every kind of callback.
local Game = require("spec.support.raw_love")

local SEEDS = os.getenv("TILEWELD_THOROUGH") and 400 or 12
local LEVEL = "........ / .--..~~. / ../\\.~~. / ###ii###"
local TILES = { 0, 0, "#", "i", "/", "-", "~", "f" }

local function play(seed)
  local random, game, bodies = love.math.newRandomGenerator(seed), Game.new(LEVEL), {}
  local terrains, depth = { game.terrain, game:add_terrain(LEVEL, { origin = { 48, 8 } }) }, 0
  local function any(list)
    return list[random:random(#list)]
  end
  local function on_terrain(action)
    return function()
      local terrain, body = any(game.terrains), any(bodies)
      if terrain and body and not body:isDestroyed() then
        action(terrain, body)
      end
    end
  end
  local anywhere = {
    on_terrain(function(terrain)
      terrain:fill(random:random(0, 7), random:random(0, 3), random:random(3), 1, any(TILES))
      terrain:update()
    end),
    on_terrain(function(terrain)
      terrain:stream(random:random(4) == 1 and {} or nil)
    end),
    on_terrain(function(terrain, body)
      terrain:drop_through(body)
    end),
    on_terrain(function(_, body)
      body:setLinearVelocity(random:random(-200, 200), random:random(-300, 0))
    end),
    function()
      if random:random(60) == 1 and game.terrains[1] then
        table.remove(game.terrains):destroy()
      end
    end,
  }
  local function meddle()
    if depth < 3 and random:random(10) == 1 then
      depth = depth + 1
      any(anywhere)()
      depth = depth - 1
    end
    return true
  end
  local function inspect(a, b, contact)
    assert(a:getBody():getType() and b:getBody():getType() and contact:getFriction() and contact:getNormal())
    for _, terrain in ipairs(terrains) do
      terrain:locate(contact)
    end
    meddle()
  end
  local heard = game:listen({ begin = inspect, finish = inspect, pre = meddle, post = meddle })
  local outside = {
    function()
      local x, y = random:random() * 9, random:random() * 3
      local body, fixture = game[any({ "box", "ball" })](game, x, y, 0.4)
      fixture:setSensor(random:random(8) == 1)
      bodies[#bodies + 1] = body
    end,
    on_terrain(function(_, body)
      body[any({ "destroy", "setActive", "setActive" })](body, random:random(2) == 1)
    end),
    on_terrain(function(terrain, body)
      terrain:push_out(body)
    end),
    function()
      game.world:queryBoundingBox(0, 0, 100, 100, meddle)
    end,
    function()
      game.world:setCallbacks(game.world:getCallbacks())
    end,
  }
  for _ = 1, 300 do
    any(outside)()
    for _, terrain in ipairs(terrains) do
      if terrain == game.terrains[1] or terrain == game.terrains[2] then
        terrain:update()
      end
    end
    any(anywhere)()
    any(outside)()
    game.world:update(1 / 60)
  end
  depth = math.huge
  for _, body in ipairs(bodies) do
    if not body:isDestroyed() then
      body:destroy()
    end
  end
  game:add_terrain("#"):update()
  for _, terrain in ipairs(game.terrains) do
    terrain:destroy()
  end
  return heard, game.world:getBodyCount()
end

describe("a raw World under random use", function()
  after_each(Game.clean_up)

  it("never fails, ends every touch once, and keeps no body", function()
    local begins = 0
    for seed = 1, SEEDS do
      local heard, bodies = play(seed)
      assert.same({ seed, heard.begin, 0 }, { seed, heard.finish, bodies })
      begins = begins + heard.begin
      Game.clean_up()
    end
    assert.is_true(begins > 100 * SEEDS)
  end)
end)
