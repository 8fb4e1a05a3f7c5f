local Game = require("spec.support.raw_love")
local sweep = require("spec.support.sweep")
local tileweld = require("tileweld")

local SIZE, physics = Game.SIZE, love.physics
local START = 64 - sweep.LENGTH / 2 -- the first cell, so that a chunk border lies halfway

-- The few methods that the sweep calls, on the bodies of a raw World.
local Body = {}
Body.__index = Body

function Body:attach(shape, friction)
  physics.newFixture(self.body, shape):setFriction(friction or 0.6)
end

function Body:box(box)
  local x, y = (box.x or 0) * SIZE, (box.y or 0) * SIZE
  self:attach(physics.newRectangleShape(x, y, box.width * SIZE, box.height * SIZE), box.friction)
end

function Body:circle(circle)
  self:attach(physics.newCircleShape(circle.radius * SIZE), circle.friction)
end

function Body:velocity()
  local vx, vy = self.body:getLinearVelocity()
  return vx / SIZE, vy / SIZE
end

function Body:set_velocity(vx, vy)
  self.body:setLinearVelocity(vx * SIZE, vy * SIZE)
end

function Body:wake()
  self.body:setAwake(true)
end

local function new_world(options)
  local game = Game.new(nil, nil, options.gravity[2])
  return {
    game = game,
    body = function(_, def)
      def = def or { x = 0, y = 0, type = "static" }
      local body = physics.newBody(game.world, def.x * SIZE, def.y * SIZE, def.type)
      body:setFixedRotation(def.fixed_rotation or false)
      return setmetatable({ body = body }, Body)
    end,
    step = function()
      game:step()
    end,
    destroy = Game.clean_up,
  }
end

---Two rooms that meet on a chunk border.
local function rooms(kind)
  local wall, half = kind == "wall", sweep.LENGTH / 2
  local room = tileweld.Grid.from_text(("#"):rep(half, wall and "\n" or ""))
  return function(world)
    local terrain = world.game:add_terrain(".", { origin = wall and { 0, -START * SIZE } or { -START * SIZE, 0 } })
    for _, at in ipairs({ START, START + half }) do
      terrain:add_room(wall and 0 or at, wall and at or 0, room)
    end
    assert.is_true(terrain:contains(SIZE / 2, SIZE / 2))
  end
end

describe("the snag sweep on a raw love.physics World", function()
  for _, kind in ipairs({ "floor", "wall", "ball" }) do
    it("affects no " .. kind .. " run on terrain, and most on a box per tile", function()
      assert.equal(0, sweep.count(new_world, kind, rooms(kind)))
      local affected = sweep.count(new_world, kind, sweep.box_per_tile(kind))
      assert.is_true(affected > sweep.RUNS / 2, affected .. " of " .. sweep.RUNS)
    end)
  end
end)
