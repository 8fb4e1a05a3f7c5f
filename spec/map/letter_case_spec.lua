local lfs = require("lfs")
local Folder = require("spec.support.folder")
local maps = require("spec.support.maps")
local tileweld = require("tileweld")

describe("a path whose letters are in another case", function()
  local folder
  before_each(function()
    folder = Folder.new({ ["a.tmx"] = maps.tmx('<tileset firstgid="1" source="sets/T.tsx"/>' .. maps.layer("a", "1")) })
    assert(lfs.mkdir(folder.path .. "/Sets"))
    folder:write("Sets/t.TSX", maps.tileset({ '<object width="2" height="3"/>' }))
  end)
  after_each(function()
    folder:remove()
  end)

  it("opens the file that is there", function()
    assert.equal(6, maps.extent(assert(tileweld.load(folder.path .. "/A.tmx")))[1])
  end)

  it("names both, if the file system can hold two that fit", function()
    folder:write("Sets/t.tsx", "<tileset/>")
    local _, message = tileweld.load(folder.path .. "/a.tmx")
    local ignores_case = lfs.attributes(folder.path .. "/SETS") ~= nil
    assert.matches(ignores_case and "tilewidth is missing" or "there are .*/Sets/t.TSX and .*/Sets/t.tsx$", message)
  end)
end)
