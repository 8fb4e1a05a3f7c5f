-- Plays examples/burrow through its main.lua, and looks at the picture.
local window = require("spec.support.window")

if not window.enter("spec/love/burrow_spec.lua", it, pending) then
  return
end

describe("the burrow's window", function()
  it("shows the overhang gone once its neck is dug through, and back after R", function()
    local held = {}
    rawset(love, "keyboard", {
      isDown = function(key)
        return held[key] == true
      end,
    })
    local new_image, burrow = love.graphics.newImage, require("examples.burrow.burrow")
    package.loaded.burrow = {
      new = function(path)
        return burrow.new("examples/burrow/" .. path)
      end,
    }
    local file = assert(io.open("examples/burrow/tiles.png", "rb"))
    local sheet = love.filesystem.newFileData(file:read("*a"), "tiles.png")
    file:close()
    rawset(love.graphics, "newImage", function(source, ...)
      return new_image(source == "tiles.png" and sheet or source, ...)
    end)
    dofile("examples/burrow/main.lua")
    local function is_rock()
      return window.capture(1280, 728, love.draw):getPixel(816, 144) > 0.5
    end
    assert.is_true(is_rock())
    held.right, held.x = true, true
    for step = 1, 120 do
      held = step <= 60 and held or {}
      love.update(1 / 60)
    end
    assert.is_false(is_rock())
    love.keypressed("r")
    assert.is_true(is_rock())
  end)
end)
