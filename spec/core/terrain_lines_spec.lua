-- Polylines weld to the shapes around them. Cells are 16 px, so the weld is 0.5 px and a chunk ends at 256.
local Recorder = require("spec.support.recorder")
local levels = require("spec.support.levels")
local tileweld = require("tileweld")

local function box(x, y, width, height)
  return { x = x, y = y, width = width, height = height }
end

local function line(...)
  local numbers, points = { ... }, {}
  for i = 1, #numbers, 2 do
    points[#points + 1] = { x = numbers[i], y = numbers[i + 1] }
  end
  return { x = 0, y = 0, polyline = points }
end

local function one_way(object)
  object.properties = { one_way = true }
  return object
end

-- The objects, moved to the right by `shift`, or with `turned` mirrored about the diagonal too.
local function map_of(objects, shift, turned)
  local function place(x, y)
    return turned and { x = y, y = x } or { x = x, y = y }
  end
  local placed = {}
  for i, object in ipairs(objects) do
    local copy = place(object.x + (shift or 0), object.y)
    copy.id, copy.properties = i, object.properties
    if object.polyline then
      copy.polyline = {}
      for j, point in ipairs(object.polyline) do
        copy.polyline[j] = place(point.x, point.y)
      end
    else
      local size = place(object.width, object.height)
      copy.width, copy.height = size.x, size.y
    end
    placed[i] = copy
  end
  local layer = { type = "objectgroup", name = "Walls", properties = { collidable = true }, objects = placed }
  local size = { orientation = "orthogonal", width = 1, height = 1, tilewidth = 16, tileheight = 16 }
  size.tilesets, size.layers = {}, { layer }
  return assert(tileweld.load(size))
end

local function traced(objects, shift, turned)
  return Recorder.new(map_of(objects, shift, turned), nil, 16):everything()
end

describe("a polyline", function()
  -- A shape, a line that misses it, and the line that was meant.
  local CASES = {
    { "under a corner on a border", box(4, 6, 28.1, 20), line(32.25, 6.25, 44, 12), line(32, 6, 44, 12) },
    { "over a corner on a border", box(4, 6, 28, 20), line(32, 5.75, 44, 12), line(32, 6, 44, 12) },
    { "under a corner inside a cell", box(4, 6, 18, 20), line(22.25, 6.25, 30, 12), line(22, 6, 30, 12) },
    { "over an edge inside a cell", box(4, 12, 40, 20), line(18, 4, 26, 11.75), line(18, 4, 26, 12) },
    { "over an edge on a border", box(4, 12, 40, 20), line(18, 4, 32.25, 11.75), line(18, 4, 32, 12) },
    { "through a wall just under its top", box(4, 6, 18, 20), line(21, 6.1, 30, 8), line(22, 6, 30, 8) },
    { "through a wall on a border", box(4, 6, 28, 20), line(31, 6.1, 44, 8), line(32, 6, 44, 8) },
  }
  for _, case in ipairs(CASES) do
    it("is welded where it ends " .. case[1], function()
      for _, shift in ipairs({ 0, 224, -32 }) do
        for _, turned in ipairs({ false, true }) do
          local meant = traced({ case[2], case[4] }, shift, turned)
          assert.same(meant, traced({ case[2], case[3] }, shift, turned))
          assert.same(meant, traced({ case[3], case[2] }, shift, turned))
        end
      end
    end)
  end

  it("is welded to another, inside a cell and across a border", function()
    for _, x in ipairs({ 24, 32, 256 }) do
      local first = line(x - 6, 6, x, 6)
      assert.same(traced({ first, line(x, 6, x + 6, 9) }), traced({ first, line(x + 0.2, 6.25, x + 6, 9) }))
    end
  end)

  it("is welded if it is one-way, and to what is", function()
    local ground, ledge = box(4, 6, 18, 20), one_way(box(4, 6, 18, 4))
    local meant = traced({ ground, one_way(line(22, 6, 30, 8)) })
    assert.are_not.same(traced({ ground, line(22, 6, 30, 8) }), meant)
    assert.same(meant, traced({ ground, one_way(line(22.25, 6.25, 30, 8)) }))
    assert.same(traced({ ledge, line(22, 6, 30, 8) }), traced({ ledge, line(22.25, 6.25, 30, 8) }))
  end)

  it("stays as drawn beyond the weld", function()
    for _, x in ipairs({ 22, 32 }) do
      local edges = Recorder.new(map_of({ box(4, 6, x - 4, 20), line(x, 6.75, x + 8, 12) }), nil, 16):edges()
      assert.matches(("%d,6.75>%d,12"):format(x, x + 8), table.concat(edges, " "), 1, true)
    end
  end)

  it("leaves closed outlines among near misses at a chunk's corner, whatever was there before", function()
    local random = levels.random(7)
    local function near()
      return 240 + 8 * random(0, 4) + random(-3, 3) / 5
    end
    for round = 1, tonumber(os.getenv("LINE_ROUNDS")) or 100 do
      local objects = { box(near(), near(), 8, 16), box(near(), near(), 16, 8) }
      for i = 3, 6 do
        objects[i] = line(near(), near(), near(), near(), near(), near())
      end
      local map = map_of(objects)
      local recorder = Recorder.new(map, nil, 16)
      local balance = {}
      for _, segment in ipairs(recorder:segments()) do
        local a, b = Recorder.name(segment.a), Recorder.name(segment.b)
        balance[a], balance[b] = (balance[a] or 0) + 1, (balance[b] or 0) - 1
        assert(a ~= b, ("round %d has no length at %s"):format(round, a))
      end
      for _, segment in ipairs(recorder:segments()) do
        local a = Recorder.name(segment.a)
        assert(balance[a] == 0, ("round %d is open at %s"):format(round, a))
      end
      local gone = random(1, #objects)
      recorder.terrain:remove_object(map.objects[gone])
      table.remove(objects, gone)
      assert.same(traced(objects), recorder:everything())
    end
  end)
end)
