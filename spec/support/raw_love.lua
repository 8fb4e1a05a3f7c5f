-- A game with its own love.physics World, for specs. Its methods take cells, each 32 pixels and one metre wide.
local tileweld = require("tileweld")

local SIZE = 32
local Game = { SIZE = SIZE }
Game.__index = Game

local games = {}

Game.TILES = {
  ["-"] = { one_way = true },
  ["~"] = { sensor = true },
  i = { friction = 0 },
  f = { category = 2 },
  ["/"] = { polygon = { 0, 1, 1, 0, 1, 1 } },
  ["\\"] = { polygon = { 0, 0, 1, 1, 0, 1 } },
}

---Without a level there is no terrain.
function Game.new(level, options, gravity)
  love.physics.setMeter(SIZE)
  local game = setmetatable({ world = love.physics.newWorld(0, (gravity or 20) * SIZE), terrains = {} }, Game)
  games[#games + 1] = game
  game.terrain = level and game:add_terrain(level, options)
  return game
end

---For after_each.
function Game.clean_up()
  for _, game in ipairs(games) do
    if not game.world:isDestroyed() then
      game.world:destroy()
    end
  end
  games = {}
  love.physics.setMeter(30)
end

function Game:add_terrain(level, options)
  options = options or {}
  options.tile_size, options.tiles = options.tile_size or SIZE, options.tiles or Game.TILES
  local grid = type(level) == "string" and tileweld.Grid.from_text((level:gsub(" / ", "\n"))) or level
  self.terrains[#self.terrains + 1] = tileweld.terrain(self.world, grid, options)
  return self.terrains[#self.terrains]
end

---@return table body, table fixture
function Game:box(x, y, width, height)
  local body = love.physics.newBody(self.world, x * SIZE, y * SIZE, "dynamic")
  body:setFixedRotation(true)
  local shape = love.physics.newRectangleShape((width or 0.8) * SIZE, (height or 1) * SIZE)
  return body, love.physics.newFixture(body, shape)
end

---@return table body, table fixture
function Game:ball(x, y, radius)
  local body = love.physics.newBody(self.world, x * SIZE, y * SIZE, "dynamic")
  return body, love.physics.newFixture(body, love.physics.newCircleShape(radius * SIZE))
end

function Game:step(steps, before)
  for _ = 1, steps or 1 do
    if before then
      before()
    end
    for _, terrain in ipairs(self.terrains) do
      terrain:update()
    end
    self.world:update(1 / 60)
  end
end

---Keeps the body's horizontal speed for some steps.
function Game:drive(body, speed, steps)
  self:step(steps, function()
    body:setLinearVelocity(speed * SIZE, (select(2, body:getLinearVelocity())))
  end)
end

---Sets callbacks that count their calls, and that insist on one end for each beginning, with the same fixtures.
---`hooks` may have a function for each of begin, finish, pre and post.
function Game:listen(hooks)
  local heard, open = { begin = 0, finish = 0, pre = 0, post = 0 }, {}
  local function callback(name, change)
    return function(a, b, ...)
      heard[name] = heard[name] + 1
      open[a] = open[a] or {}
      open[a][b] = (open[a][b] or 0) + change
      assert(open[a][b] >= 0, "an end without a beginning")
      if hooks and hooks[name] then
        hooks[name](a, b, ...)
      end
    end
  end
  self.world:setCallbacks(callback("begin", 1), callback("finish", -1), callback("pre", 0), callback("post", 0))
  return heard
end

---@return table? place
function Game:ray(x1, y1, x2, y2)
  local place
  self.world:rayCast(x1 * SIZE, y1 * SIZE, x2 * SIZE, y2 * SIZE, function(fixture, x, y, nx, ny, fraction)
    place = self.terrain:locate(fixture, x, y, nx, ny)
    return fraction
  end)
  return place
end

---@return number x, number y
function Game.position(body)
  return body:getX() / SIZE, body:getY() / SIZE
end

function Game.x(body)
  return body:getX() / SIZE
end

function Game.y(body)
  return body:getY() / SIZE
end

return Game
