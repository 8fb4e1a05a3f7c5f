-- The cost of looking for what has come loose, and of stepping pieces.
local box2d = require("tileweld.box2d")
local engine = require("bench.engine")
local maps = require("bench.maps")
local measure = require("bench.measure")
local report = require("bench.report")
local read = require("tileweld.terrain.read")
local tileweld = require("tileweld")
local SKIN = require("tileweld.terrain.cells").SKIN

local VIEW, EDITS = 64, 400
local PIECES, ACROSS, STEPS = 200, 25, 180

---The cave's rock lies in islands, any of which an edit would drop. Its air is one mass, so this swaps the two.
local function rock(size)
  local cave = maps.square("cave", size)
  local bytes = cave.bytes:gsub(".", { ["\0"] = "\1", ["\1"] = "\0" })
  return { name = "inverted " .. cave.name, width = size, height = size, bytes = bytes }
end

---Digs seeded cells of a square and puts them back, with an update after every edit. The first run finds the cells
---whose digging frees nothing, and the jobs on one map share those.
local function digging(map, collapse, cells)
  local corner = math.floor((map.width - VIEW) / 2)
  local world, stream = box2d.world(), { { corner, corner, corner + VIEW, corner + VIEW } }
  local terrain = tileweld.terrain(world, maps.grid(map), { collapse = collapse, stream = stream })
  local function dig(col, row)
    terrain:set(col, row, 0)
    terrain:update()
    terrain:set(col, row, 1)
    terrain:update()
  end
  local random, tries = maps.random(), 0
  while #cells < EDITS / 2 do
    tries = tries + 1
    assert(tries < 10 * EDITS, "nearly every edit frees something")
    local col, row = corner + random(VIEW), corner + random(VIEW)
    if terrain:get(col, row) == 1 then
      dig(col, row)
      cells[#cells + 1] = not terrain:pieces()[1] and { col, row } or nil
      for _, piece in ipairs(terrain:pieces()) do
        terrain:stamp(0, 0, piece:grid(), { transparent = true })
        piece:destroy()
      end
    end
  end
  world:step(engine.step)
  return {
    run = function()
      for _, cell in ipairs(cells) do
        dig(cell[1], cell[2])
      end
      assert(not terrain:pieces()[1], "an edit has freed something")
    end,
  }
end

local function compare_edits()
  local small, large, cells = rock(256), rock(4096), {}
  local times = measure.least({ digging(small, true, cells), digging(small, nil, cells), digging(large, true, {}) })
  local work = "One edit with `collapse` that frees nothing"
  report.compare({ work = work, against = "a plain edit", at_most = 2 }, small.name, times[1] / EDITS, times[2] / EDITS)
  local row = { work = work, against = "the same on " .. small.name, at_most = 1.5 }
  report.compare(row, large.name, times[3] / EDITS, times[1] / EDITS)
end

local CLUMPS = { "#", "##", "##\n#.", "##\n##", "###\n.#.", "##.\n.##", "#.#\n###", "#..\n###\n#.." }

local function each_piece(visit)
  local random = maps.random()
  for i = 0, PIECES - 1 do
    local grid = tileweld.Grid.from_text(CLUMPS[random(#CLUMPS) + 1])
    visit(grid, 1 + 3.6 * (i % ACROSS) + random(50) / 100, -4 - 3.5 * math.floor(i / ACROSS))
  end
end

local function pit()
  local width = math.ceil(3.6 * ACROSS) + 1
  local text = ("#" .. ("."):rep(width) .. "#\n"):rep(32) .. ("#"):rep(width + 2)
  return tileweld.Grid.from_text(text, { row = -32 })
end

---What the engine is given for a grid, by chunk: its place, polygons and chains. Then the native terrain.
local function shapes_of(grid, moving)
  local terrain = tileweld.terrain(box2d.world(), grid)
  local native, chunks, points, origin = read.native(terrain):new_like(grid:bounds()), {}, {}, {}
  native:scatter(1, grid)
  if moving then
    origin = { native:set_moving(true, true, SKIN, 1000) }
  end
  local sink = { wake = function() end }
  function sink.add_chunk(_, id, x, y)
    chunks[id + 1] = moving and chunks[1] or { x = x, y = y, polygons = {}, chains = {} }
  end
  function sink.add_piece(_, _, chunk, _, x0, y0, x3, y3)
    local list = { x0, y0 }
    for _, value in ipairs(points) do
      list[#list + 1] = value
    end
    list[#list + 1], list[#list + 2] = x3, y3
    table.insert(chunks[chunk + 1][x0 and "chains" or "polygons"], list)
  end
  native:drain(sink, points)
  return chunks, native, origin
end

local function stepping(prepare, finish)
  local job = { finish = finish }
  function job.prepare()
    job.stepped, job.shapes = prepare()
    job.stepped:step(engine.step)
    collectgarbage()
  end
  function job.run()
    for _ = 1, STEPS do
      job.stepped:step(engine.step)
    end
  end
  return job
end

local function our_pieces()
  return stepping(function()
    local world = box2d.world({ gravity = { 0, engine.gravity } })
    local shapes = tileweld.terrain(world, pit()):report().segments
    each_piece(function(grid, x, y)
      local counts = tileweld.terrain(world, grid, { type = "dynamic", origin = { x, y } }):report()
      shapes = shapes + counts.segments + counts.polygons
    end)
    return world, shapes
  end, function(job)
    job.stepped:destroy()
  end)
end

local function bare_pieces()
  local scene = engine.scene()
  for _, chunk in ipairs((shapes_of(pit()))) do
    scene:chunk(chunk.x, chunk.y, {}, chunk.chains)
  end
  return stepping(function()
    scene:open()
    local shapes = scene:build()
    each_piece(function(grid, x, y)
      local chunks, native, origin = shapes_of(grid, true)
      local mass, centre_x, centre_y, inertia = native:weigh({ 1 })
      local polygons, chains = chunks[1].polygons, chunks[1].chains
      shapes = scene:piece(x - origin[1], y - origin[2], mass, centre_x, centre_y, inertia, polygons, chains)
    end)
    return scene, shapes
  end, function()
    scene:close()
  end)
end

local function compare_steps()
  local ours, bare = our_pieces(), bare_pieces()
  local times = measure.least({ ours, bare })
  assert(ours.shapes == bare.shapes, "the two sides made different numbers of shapes")
  local row = { work = "A step with 200 pieces", against = "the engine alone, same shapes", at_most = 1.3 }
  report.compare(row, "falling into a pit", times[1] / STEPS, times[2] / STEPS)
end

return function()
  report.start_comparisons("Tile bodies")
  compare_edits()
  compare_steps()
end
