-- The view where the window or the image files are not as they were.
local window = require("spec.support.window")

if not window.enter("spec/love/view_files_spec.lua", it, pending) then
  return
end

local art = require("spec.support.art")
local backend = require("tileweld.love")
local maps = require("spec.support.maps")

local function view_of(body, image)
  local files = { ["a.tmx"] = maps.tmx(body, { tilewidth = 8, tileheight = 8 }), ["t.png"] = image or art.sheet(8, 8) }
  return backend.view(art.load(files, "a.tmx"))
end

describe("the view", function()
  it("draws the same after the window's mode has changed, and goes on adding tiles", function()
    local backdrop = '<imagelayer offsetx="16"><image source="t.png"/></imagelayer>'
    local view = view_of(art.tileset("t.png", 8, 8) .. maps.layer("a", "2,3") .. backdrop)
    local before, width, height, flags = window.shot(view, 0, 0, 32, 8), love.window.getMode()
    assert(love.window.setMode(width + 8, height + 8, flags))
    assert.equal(0, (window.differences(before, window.shot(view, 0, 0, 32, 8))))
    view:set(0, 0, 9)
    assert(love.window.setMode(width, height, flags))
    local after = window.shot(view, 0, 0, 32, 8)
    assert.same({ art.color(8, 0, 0), art.color(2, 0, 0) }, { window.color(after, 0, 0), window.color(after, 8, 0) })
  end)

  it("draws all of a collection's image that has grown, also when its cell is off the screen", function()
    local tileset = [[<tileset firstgid="1" name="c" tilewidth="8" tileheight="8">
      <tile id="0"><image source="t.png" width="8" height="8"/></tile></tileset>]]
    local view = view_of(tileset .. maps.layer("a", "1"))
    assert.equal(art.color(3, 0, 0), window.color(window.shot(view, 24, -24, 8, 8), 0, 0))
  end)

  it("repeats an image of any size, also where the graphics card cannot", function()
    local image = window.png(3, 5, function(x, y)
      return art.pixel(1, x, y)
    end)
    local view = view_of('<imagelayer repeatx="1" repeaty="1" offsetx="1"><image source="t.png"/></imagelayer>', image)
    local methods = getmetatable(love.graphics.newImage(love.image.newImageData(1, 1)))
    local set_wrap = methods.setWrap
    local function clamp(texture)
      set_wrap(texture, "clamp", "clamp")
    end
    for _, wrap in ipairs({ set_wrap, clamp }) do
      methods.setWrap = wrap
      local pixels = window.shot(view, -7, 9, 16, 16)
      methods.setWrap = set_wrap
      for at = 0, 255 do
        local x, y = at % 16, math.floor(at / 16)
        assert.equal(art.color(1, (x - 8) % 3, (y + 9) % 5), window.color(pixels, x, y))
      end
    end
  end)

  it("ends an animation on a frame of 0 ms", function()
    local frames = '<frame tileid="1" duration="100"/><frame tileid="2" duration="0"/>'
    local tileset = art.tileset("t.png", 8, 8, '<tile id="0"><animation>' .. frames .. "</animation></tile>")
    local view = view_of(tileset .. maps.layer("a", "1"))
    for _, id in ipairs({ 1, 2, 2 }) do
      assert.equal(art.color(id, 0, 0), window.color(window.shot(view, 0, 0, 8, 8), 0, 0))
      view:update(0.11)
    end
  end)

  it("says what to do with an image that LÖVE cannot decode", function()
    assert.error_matches(function()
      view_of(art.tileset("t.png", 8, 8) .. maps.layer("a", "1"), "Aseprite")
    end, "Export it as PNG")
  end)
end)
