-- Random calls on games. spec/support/random_session.lua has the settings.
local Chaos = require("spec.support.chaos")
local Session = require("spec.support.random_session")

local MOST_ENTITIES = 12

local function level_of(session)
  local game = session:any("game")
  return game and game.level
end

local function entity_of(session, kind)
  local level = level_of(session)
  return level and session.chaos:pick(level:entities(kind))
end

local SUBJECT = {
  calls = require("spec.support.random_calls_game"),
  pools = { game = 2, level = 0, terrain = 0, entity = 8, controller = 4, room = 2, remover = 12 },
  owned = { game = true },
  doomed = { "game" },
  find = {
    level = level_of,
    entity = entity_of,
    terrain = function(session)
      local level = level_of(session)
      return level and level.terrain
    end,
    controller = function(session)
      local entity = entity_of(session)
      return entity and entity.controller
    end,
  },
  tidy = function(session)
    for _, game in ipairs(session.pools.game) do
      local entities = game.level and game.level:entities() or {}
      for i = MOST_ENTITIES + 1, #entities do
        pcall(entities[i].remove, entities[i]) -- it may call a handler
      end
    end
  end,
}

describe("random calls on games", function()
  it("with junk, dead handles and hostile handlers bring nothing down", function()
    local session = Session.new(SUBJECT, 0.2, 0):run(Chaos.calls(5000))
    assert.same({}, session:findings())
    assert.is_true(session.events > 100)
  end)

  it("cover every public method", function()
    local game = require("tileweld.game").new({ levels = { {} } })
    local entity = game.level:spawn("player", { x = 0, y = 0, width = 1, height = 1 })
    local objects = { game = game, level = game.level, entity = entity, controller = entity:control() }
    assert.same({}, Session.new(SUBJECT, 0, 0):uncalled(objects))
    game:destroy()
  end)
end)
