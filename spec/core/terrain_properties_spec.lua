-- Random edits around the corner where four chunks meet, checked against a fresh build and against plain geometry.
local Recorder = require("spec.support.recorder")

local BATCHES = os.getenv("TILEWELD_THOROUGH") and 1000 or 60
local EDITS_IN_A_BATCH, LOW, SIZE = 20, 11, 10
local FLIPS = { "", "h", "v", "hv", "d", "hd", "vd", "hvd" }
local SQUARE = { 0, 0, 1, 0, 1, 1, 0, 1 }

local TILES = {
  {},
  { friction = 0 },
  { polygon = { 0, 1, 1, 0, 1, 1 } },
  { polygon = { 0, 1, 1, 0.5, 1, 1 }, friction = 0 },
  { polygon = { 0, 0.5, 1, 0.5, 1, 1, 0, 1 } },
  { polygon = { 0.01, 0.51, 0.99, 0.51, 0.99, 1, 0.01, 1 } },
  { polygon = { 0, 0, 0.3, 0, 0.4, 0.7, 1, 0.6, 1, 1, 0, 1 } },
  { polygons = { { 0, 0.2, 1, 0.4, 1, 0.6, 0, 0.5 }, { 0.3, 0, 0.7, 0, 0.5, 1 } } },
  { polygon = { -0.6, 0.3, 1.4, -0.7, 1.2, 1.3 } },
  { category = 2 },
  { sensor = true },
  { one_way = true },
  { one_way = true, polygon = { 0, 1, 1, 0.5, 1, 1 } },
}
local WITHOUT_ONE_WAY = 11

local function generator(state)
  return function(count)
    state = state * 16807 % 2147483647
    return state % count
  end
end

local function edit(terrain, random, kinds)
  local col, row = LOW + random(SIZE), LOW + random(SIZE)
  local tile, flip = random(3) == 0 and 0 or 1 + random(kinds), FLIPS[1 + random(8)]
  if random(8) == 0 then
    terrain:fill(col, row, 1 + random(3), 1 + random(3), tile, nil, flip)
  else
    terrain:set(col, row, tile, nil, flip)
  end
end

-- Undoes the flips on the point, where the terrain does them to the shape.
local function in_tile(tile, flip, x, y)
  x, y = flip:find("h") and 1 - x or x, flip:find("v") and 1 - y or y
  if flip:find("d") then
    x, y = y, x
  end
  for _, polygon in ipairs(tile.polygons or { tile.polygon or SQUARE }) do
    local inside = false
    for i = 1, #polygon, 2 do
      local j = (i + 1) % #polygon + 1
      local ax, ay, bx, by = polygon[i], polygon[i + 1], polygon[j], polygon[j + 1]
      if (ay > y) ~= (by > y) and x < ax + (y - ay) / (by - ay) * (bx - ax) then
        inside = not inside
      end
    end
    if inside then
      return true
    end
  end
  return false
end

local function in_shapes(grid, x, y)
  for row = math.floor(y) - 1, math.floor(y) + 1 do
    for col = math.floor(x) - 1, math.floor(x) + 1 do
      local tile = TILES[grid:get(col, row)]
      if tile and not tile.sensor and not tile.one_way and in_tile(tile, grid:flip(col, row), x - col, y - row) then
        return true
      end
    end
  end
  return false
end

---Whether the point is in a shape, or nil if it is so near an edge that the weld may decide.
local function verdict(grid, x, y)
  local inside = in_shapes(grid, x, y)
  for i = 0, 23 do
    local radius = (i % 3 + 1) * 0.025
    if in_shapes(grid, x + radius * math.cos(i), y + radius * math.sin(i)) ~= inside then
      return nil
    end
  end
  return inside
end

local function winding(segments, x, y)
  local total = 0
  for _, segment in ipairs(segments) do
    local a, b = segment.a, segment.b
    if
      not segment.piece.one_way
      and (a[2] > y) ~= (b[2] > y)
      and x > a[1] + (y - a[2]) / (b[2] - a[2]) * (b[1] - a[1])
    then
      total = total + (b[2] < a[2] and 1 or -1)
    end
  end
  return total
end

local function heading(from, to)
  local dx, dy = to[1] - from[1], to[2] - from[2]
  local length = math.sqrt(dx * dx + dy * dy)
  return dx / length, dy / length
end

-- A ghost may lie anywhere along its edge, whose far end may since have moved by millimetres.
local function runs_along(from, to, segment)
  local ax, ay = heading(from, to)
  local bx, by = heading(segment.a, segment.b)
  return ax * bx + ay * by > 0.9999
end

---The ends at which no segment carries on along the ghost.
local function loose_ends(segments)
  local starts, ends, loose = {}, {}, {}
  for _, segment in ipairs(segments) do
    local a, b = Recorder.name(segment.a), Recorder.name(segment.b)
    starts[a], ends[b] = { segment, starts[a] }, { segment, ends[b] }
  end
  local function check(segment, point, others, from, to)
    while others and not runs_along(from, to, others[1]) do
      others = others[2]
    end
    if not others and not segment.piece.one_way then
      loose[#loose + 1] = point
    end
  end
  for _, segment in ipairs(segments) do
    check(segment, segment.b, starts[Recorder.name(segment.b)], segment.b, segment.after)
    check(segment, segment.a, ends[Recorder.name(segment.a)], segment.before, segment.a)
  end
  return loose
end

local function is_beside_one_way(segments, point)
  for _, segment in ipairs(segments) do
    for _, corner in ipairs(segment.piece.one_way and { segment.a, segment.b } or {}) do
      if math.abs(point[1] - corner[1]) < 0.25 and point[2] >= corner[2] and point[2] - corner[2] < 0.03 then
        return true
      end
    end
  end
  return false
end

describe("a terrain under random edits", function()
  for seed, case in ipairs({ { WITHOUT_ONE_WAY }, { #TILES }, { WITHOUT_ONE_WAY, 0 } }) do
    local kinds, options = case[1], { tiles = TILES, weld = case[2] }

    it(
      ("with %d kinds of tile and a weld of %s stays closed, true and like a fresh one"):format(
        kinds,
        case[2] or "1/32"
      ),
      function()
        local random, recorder = generator(seed * 7919), Recorder.new("", options)
        local judged = 0
        for batch = 1, BATCHES do
          for _ = 1, EDITS_IN_A_BATCH do
            edit(recorder.terrain, random, kinds)
          end
          local grid, segments = recorder.terrain:grid(), recorder:segments()
          assert.equal(
            table.concat(Recorder.new(grid, options):everything(), "\n"),
            table.concat(recorder:everything(), "\n")
          )
          for _, point in ipairs(loose_ends(segments)) do
            assert(is_beside_one_way(segments, point), ("batch %d is open at %s"):format(batch, Recorder.name(point)))
          end
          for _ = 1, 30 do
            -- The heights keep a ray clear of the notches, which lie just under multiples of 1/2.
            local x, y = LOW + random(1200) / 100 + 0.003, LOW + random(24) / 2 + 0.05 + random(40) / 100 + 0.003
            local inside = verdict(grid, x, y)
            if inside ~= nil then
              local place = ("batch %d at %g, %g"):format(batch, x, y)
              assert.equal(inside, recorder.terrain:contains(x, y), place)
              assert.equal(inside, winding(segments, x, y) > 0, place)
              judged = judged + 1
            end
          end
        end
        assert.is_true(judged > BATCHES * 15)
      end
    )
  end
end)
