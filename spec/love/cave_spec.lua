-- Plays examples/cave through its main.lua, and looks at the picture.
local window = require("spec.support.window")

if not window.enter("spec/love/cave_spec.lua", it, pending) then
  return
end

describe("the cave's window", function()
  it("shows a crater after a click, and the whole cave again after R", function()
    local function nothing()
      return false
    end
    local mouse = {}
    function mouse.getPosition()
      return 0, 0
    end
    rawset(love, "keyboard", { isDown = nothing })
    rawset(love, "mouse", mouse)
    package.path = "examples/cave/?.lua;" .. package.path
    dofile("examples/cave/main.lua")
    local function rock_and_air()
      for _ = 1, 8 do
        love.update(0.1)
      end
      local pixels = window.capture(960, 540, love.draw)
      return { window.color(pixels, 210, 78), window.color(pixels, 300, 200) }
    end
    local before = rock_and_air()
    assert.are_not.equal(before[1], before[2])
    love.mousepressed(210, 80, 1)
    assert.same({ before[2], before[2] }, rock_and_air())
    love.keypressed("r")
    assert.same(before, rock_and_air())
    local function is_rubble(pixels, x, y)
      return pixels:getPixel(x, y) > 0.6 -- which is redder than any ground
    end
    assert.is_false(is_rubble(window.capture(960, 540, love.draw), 210, 186))
    love.mousepressed(210, 80, 1)
    love.update(0.05)
    assert.is_true(is_rubble(window.capture(960, 540, love.draw), 210, 186))
  end)
end)
