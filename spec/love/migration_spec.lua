local PATH = "examples/love_migration/main.lua"

describe("examples/love_migration", function()
  after_each(function()
    love.physics.setMeter(30)
  end)

  it("adds three lines", function()
    local file = assert(io.open(PATH))
    local _, added = file:read("*a"):gsub("%-%- added\n", "")
    file:close()
    assert.equal(3, added)
  end)

  it("walks its player to the far wall without a snag, and jumps", function()
    local keys, x, y = {}, nil, nil
    local game = setmetatable({
      keyboard = {
        isDown = function(key)
          return keys[key]
        end,
      },
      graphics = {
        setColor = type,
        rectangle = function(_, left, top)
          x, y = left, top -- the player is drawn last
        end,
      },
    }, { __index = love })
    setfenv(assert(loadfile(PATH)), setmetatable({ love = game }, { __index = _G }))()
    game.load()
    local function play(frames)
      for _ = 1, frames do
        game.update(1 / 60)
      end
      game.draw()
    end
    play(30)
    local start, floor = x, y
    keys.right = true
    play(180)
    assert.near(start + 3 * 170, x, 0.1)
    play(90)
    assert.near(24 * 32 - 24, x, 1)
    keys.up = true
    play(20)
    assert.is_true(y < floor - 64)
  end)
end)
