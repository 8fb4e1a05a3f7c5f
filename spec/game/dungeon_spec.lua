local stage = require("spec.game.support.stage")

local function new_game()
  return stage.game({ dofile("examples/dungeon/dungeon.lua") })
end

local function hunters(level)
  local count = 0
  for _, monster in ipairs(level:entities("monster")) do
    count = count + (monster.hunts and 1 or 0)
  end
  return count
end

describe("the dungeon", function()
  after_each(stage.clear)

  it("has 200 monsters, which come for the player once there is a way, and go on after a save", function()
    local game = new_game()
    assert.equal(200, #game.level:entities("monster"))
    stage.run(game, 0.6)
    assert.equal(64, hunters(game.level))
    game.level:entities("door")[1]:remove()
    stage.run(game, 0.5)
    local restored = new_game()
    assert(restored:restore(game:save()))
    local level = restored.level
    assert.is_true(hunters(level) == 200 and #level:entities("door") == 1)
    level.player:teleport(4.5, 14.5)
    stage.run(restored, 2)
    assert.is_true(level.player.life < 20)
  end)

  it("is won with both keys, one of them behind the cracked wall", function()
    local game = new_game()
    local level, legs = game.level, game.level.player.controller
    local keys, doors, stairs = level:entities("key"), level:entities("door"), level:entities("stairs")[1]
    local function fetch(entity)
      assert(legs:go_to(entity))
      assert(stage.run(game, 5, nil, function()
        return entity.removed
      end))
    end
    fetch(keys[1])
    fetch(doors[1])
    assert.is_true(not legs:go_to(keys[2]) and not legs:go_to(stairs))
    assert(legs:go_to(27.5, 9.5))
    stage.run(game, 1.1)
    fetch(keys[2])
    fetch(doors[2])
    fetch(stairs)
    assert.is_true(game.finished)
  end)
end)
