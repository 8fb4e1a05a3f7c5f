local Grid = require("tileweld.grid")

local function boxes(rectangles)
  local parts = {}
  for i, rect in ipairs(rectangles) do
    parts[i] = table.concat({ rect.col, rect.row, rect.width, rect.height }, ",")
  end
  return table.concat(parts, " ")
end

local function column(records, key)
  local values = {}
  for i, record in ipairs(records) do
    values[i] = record[key]
  end
  return values
end

describe("groups", function()
  it("gives each group's size, bounds and cells", function()
    local groups = Grid.from_text(".#.#\n##..", { col = -2, row = 5 }):groups()
    assert.same({ 3, 1 }, column(groups, "count"))
    assert.equal("-2,5,2,2 1,5,1,1", boxes(groups))
    local cells = {}
    for col, row in groups[1]:cells() do
      cells[#cells + 1] = { col, row }
    end
    assert.same({ { -1, 5 }, { -2, 6 }, { -1, 6 } }, cells)
  end)

  it("connects corners only when asked", function()
    local grid = Grid.from_text("#.\n.#")
    assert.equal(2, #grid:groups())
    assert.equal(1, #grid:groups({ diagonal = true }))
  end)

  it("splits a courtyard into simple groups", function()
    assert.same({ 3, 1, 1, 3 }, column(Grid.from_text("###\n#.#\n###"):groups({ strategy = "simple" }), "count"))
  end)
end)

describe("rectangles", function()
  it("keeps a floor whole under a pillar, unless greedy", function()
    local grid = Grid.from_text(".#.\n###")
    assert.equal("1,0,1,1 0,1,3,1", boxes(grid:rectangles()))
    assert.equal("1,0,1,2 0,1,1,1 2,1,1,1", boxes(grid:rectangles({ strategy = "greedy" })))
  end)

  it("finds the fewest where both other strategies need more", function()
    local grid = Grid.from_text("#.#.\n####\n#...")
    assert.equal(4, #grid:rectangles())
    assert.equal(4, #grid:rectangles({ strategy = "greedy" }))
    assert.equal(3, #grid:rectangles({ strategy = "minimal" }))
  end)
end)

describe("chains", function()
  it("traces a courtyard as an outline and a hole", function()
    assert.same({
      { points = { 0, 0, 3, 0, 3, 3, 0, 3 }, hole = false, group = 1 },
      { points = { 1, 1, 1, 2, 2, 2, 2, 1 }, hole = true, group = 1 },
    }, Grid.from_text("###\n#.#\n###"):chains())
  end)

  it("follows a concave outline, which sorting by angle gets wrong", function()
    assert.same({ 0, 0, 3, 0, 3, 1, 2, 1, 2, 3, 0, 3 }, Grid.from_text("###\n##.\n##."):chains()[1].points)
  end)

  it("touches itself at a pinch instead of making a hole", function()
    assert.same(
      { { 0, 0, 3, 0, 3, 2, 2, 2, 2, 1, 1, 1, 1, 2, 2, 2, 2, 3, 0, 3 } },
      column(Grid.from_text("###\n#.#\n##."):chains(), "points")
    )
  end)

  it("gives an island in a hole its own group", function()
    local chains = Grid.from_text("#####\n#...#\n#.#.#\n#...#\n#####"):chains()
    assert.same({ 1, 1, 2 }, column(chains, "group"))
    assert.same({ false, true, false }, column(chains, "hole"))
  end)
end)

describe("selecting cells", function()
  local grid = Grid.from_text("aab.\ncab.")

  it("takes one tile or a list", function()
    assert.equal("2,0,1,2", boxes(grid:rectangles({ only = "b" })))
    assert.equal("2,0,1,2 0,1,1,1", boxes(grid:rectangles({ only = { 99, "b", "b" } })))
    assert.same({}, grid:rectangles({ only = {} }))
    assert.same({}, grid:chains({ only = "z" }))
  end)

  it("takes the empty cells inside the bounds for tile 0", function()
    assert.equal("3,0,1,2", boxes(grid:groups({ only = "." })))
    assert.equal("-3,-3,200,70", boxes(Grid.new(200, 70, { col = -3, row = -3 }):rectangles({ only = 0 })))
  end)

  it("merges different tiles, unless by_tile, which names each", function()
    assert.same({ { col = 0, row = 0, width = 3, height = 2 } }, grid:rectangles())
    assert.same({ 97, 98, 99 }, column(grid:groups({ by_tile = true }), "tile"))
    assert.same({ 97, 98, 99, 97 }, column(grid:rectangles({ by_tile = true }), "tile"))
    assert.same({ 97, 97, 98 }, column(Grid.from_text("aaa\naba\naaa"):chains({ by_tile = true }), "tile"))
  end)

  it("ignores flips", function()
    local flipped = Grid.from_text("aa")
    flipped:set(1, 0, "a", "hd")
    assert.equal("0,0,2,1", boxes(flipped:rectangles({ only = "a", by_tile = true })))
  end)

  it("finds nothing in a grid without cells", function()
    for _, empty in ipairs({ Grid.from_text(""), Grid.new(0, 5), Grid.new(5, 0, { row = -7 }), Grid.new(3, 3) }) do
      assert.same({}, empty:groups())
      assert.same({}, empty:groups({ strategy = "simple", by_tile = true }))
      assert.same({}, empty:rectangles({ strategy = "minimal" }))
      assert.same({}, empty:chains())
      assert.same({}, empty:find("#"))
    end
  end)

  it("works at the limits of the coordinates", function()
    local limit = 2 ^ 24
    local corner = Grid.from_text("##", { col = limit - 1, row = -limit })
    local left, right = limit - 1, limit + 1
    assert.same({ left, -limit, right, -limit, right, 1 - limit, left, 1 - limit }, corner:chains()[1].points)
    assert.equal(2, corner:groups({ diagonal = true, by_tile = true })[1].count)
  end)
end)

describe("a solid grid of 4096 x 4096", function()
  it("is one group, one rectangle and one chain", function()
    local grid = Grid.from_bytes(4096, 4096, ("#"):rep(4096):rep(4096))
    assert.same({ 4096 * 4096 }, column(grid:groups(), "count"))
    assert.equal("0,0,4096,4096", boxes(grid:rectangles({ strategy = "minimal" })))
    assert.same({ { 0, 0, 4096, 0, 4096, 4096, 0, 4096 } }, column(grid:chains(), "points"))
  end)
end)

describe("the reference answers", function()
  local folder = os.getenv("TILEWELD_DATA")
  if not folder then
    pending("need TILEWELD_DATA")
    return
  end

  local function each_row(path, visit)
    local names, count = nil, 0
    for line in io.lines(folder .. path) do
      local row, i = {}, 0
      for value in (line .. "\t"):gmatch("(.-)\t") do
        i = i + 1
        row[names and names[i] or i] = value
      end
      if names then
        visit(row)
        count = count + 1
      end
      names = names or row
    end
    assert.is_true(count > 10)
  end

  it("match on every small grid", function()
    each_row("/vectors/grids.tsv", function(row)
      local grid = Grid.from_text((row.grid:gsub("/", "\n")))
      assert.same(row, {
        grid = row.grid,
        groups = tostring(#grid:groups()),
        groups_diagonal = tostring(#grid:groups({ diagonal = true })),
        chains = tostring(#grid:chains()),
        simple_group_sizes = table.concat(column(grid:groups({ strategy = "simple" }), "count"), " "),
        horizontal = boxes(grid:rectangles()),
        greedy = tostring(#grid:rectangles({ strategy = "greedy" })),
        minimal = tostring(#grid:rectangles({ strategy = "minimal" })),
      })
    end)
  end)

  it("match on the grids of real levels", function()
    each_row("/maps/grids.tsv", function(row)
      local file = assert(io.open(folder .. "/maps/grids/" .. row.grid, "rb"))
      local grid = Grid.from_text(file:read("*a"))
      file:close()
      assert.same({ tonumber(row.groups), tonumber(row.loops) }, { #grid:groups(), #grid:chains() }, row.grid)
    end)
  end)
end)
