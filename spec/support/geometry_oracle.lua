-- Plain cell-by-cell answers that share nothing with the core.
-- A picture is { col, row, width, height, [y][x] = kind }, with x and y from 0 and no entry for an empty cell.
local oracle = {}

local function at(picture, x, y)
  local line = picture[y]
  return line and line[x]
end

local function each_cell(picture, visit)
  for y = 0, picture.height - 1 do
    for x = 0, picture.width - 1 do
      if picture[y][x] then
        visit(x, y, picture[y][x])
      end
    end
  end
end

---`kind_of(x, y)` gives a cell's kind, or nil. Cells merge when their kinds are equal.
function oracle.picture(col, row, width, height, kind_of)
  local picture = { col = col, row = row, width = width, height = height }
  for y = 0, height - 1 do
    picture[y] = {}
    for x = 0, width - 1 do
      picture[y][x] = kind_of(x, y) or nil
    end
  end
  return picture
end

local function copy(picture, kind_of)
  return oracle.picture(picture.col, picture.row, picture.width, picture.height, kind_of or function(x, y)
    return picture[y][x]
  end)
end

local function blank(picture)
  return copy(picture, function() end)
end

local SIDES = { { 1, 0 }, { -1, 0 }, { 0, 1 }, { 0, -1 } }
local AROUND = { { 1, 0 }, { -1, 0 }, { 0, 1 }, { 0, -1 }, { 1, 1 }, { 1, -1 }, { -1, 1 }, { -1, -1 } }

---A picture of group numbers, by flood fill, and the number of groups.
function oracle.connected(picture, diagonal)
  local labels, count = blank(picture), 0
  each_cell(picture, function(first_x, first_y, kind)
    if labels[first_y][first_x] then
      return
    end
    count = count + 1
    labels[first_y][first_x] = count
    local stack = { first_x, first_y }
    while #stack > 0 do
      local y, x = table.remove(stack), table.remove(stack)
      for _, step in ipairs(diagonal and AROUND or SIDES) do
        local to_x, to_y = x + step[1], y + step[2]
        if at(picture, to_x, to_y) == kind and not labels[to_y][to_x] then
          labels[to_y][to_x] = count
          stack[#stack + 1] = to_x
          stack[#stack + 1] = to_y
        end
      end
    end
  end)
  return labels, count
end

---The same for "simple" groups, by their recursive definition.
function oracle.simple(picture)
  local labels, count, kind = blank(picture), 0, nil
  local function present(x, y)
    return at(picture, x, y) == kind and (labels[y][x] or count) == count
  end
  local function visit(x, y, climbs)
    if not present(x, y) or labels[y][x] then
      return
    end
    labels[y][x] = count
    local function alike(other)
      return present(x - 1, y) == present(x - 1, other) and present(x + 1, y) == present(x + 1, other)
    end
    local below, above = alike(y + 1), alike(y - 1)
    visit(x + 1, y, below and above)
    visit(x - 1, y, below and above)
    if climbs and below then
      visit(x, y + 1, true)
    end
    if climbs and above then
      visit(x, y - 1, true)
    end
  end
  each_cell(picture, function(x, y, seed)
    if not labels[y][x] then
      count, kind = count + 1, seed
      visit(x, y, true)
    end
  end)
  return labels, count
end

---Raises unless the groups have the cells, order, sizes and bounds of the labels.
function oracle.check_groups(groups, labels, count)
  assert(#groups == count, "wrong number of groups")
  local cursors, boxes = {}, {}
  each_cell(labels, function(x, y, label)
    local col, row = x + labels.col, y + labels.row
    cursors[label] = cursors[label] or groups[label]:cells()
    local got_col, got_row = cursors[label]()
    assert(got_col == col and got_row == row, "a group has the wrong cells")
    local box = boxes[label] or { col, row, col, row, 0 }
    boxes[label] = { math.min(box[1], col), box[2], math.max(box[3], col), row, box[5] + 1 }
  end)
  for label, group in ipairs(groups) do
    local box = boxes[label]
    assert(cursors[label]() == nil and group.count == box[5], "a group has the wrong size")
    assert(group.col == box[1] and group.width == box[3] - box[1] + 1, "a group has the wrong columns")
    assert(group.row == box[2] and group.height == box[4] - box[2] + 1, "a group has the wrong rows")
  end
end

local function is_span(picture, x, y, width, kind)
  for i = x, x + width - 1 do
    if at(picture, i, y) ~= kind then
      return false
    end
  end
  return true
end

local function paint(picture, x, y, width, kind)
  for i = x, x + width - 1 do
    picture[y][i] = kind
  end
end

---The "horizontal" or "greedy" rectangles.
function oracle.rectangles(picture, strategy)
  local left, found = copy(picture), {}
  each_cell(left, function(x, y, kind)
    local width, height = 1, 0
    while left[y][x + width] == kind do
      width = width + 1
    end
    repeat
      paint(left, x, y + height, width, nil)
      height = height + 1
      local wider = at(picture, x - 1, y + height) == kind or at(picture, x + width, y + height) == kind
    until not is_span(left, x, y + height, width, kind) or (wider and strategy == "horizontal")
    found[#found + 1] = { col = x + picture.col, row = y + picture.row, width = width, height = height }
  end)
  return found
end

---The fewest rectangles, by trying every partition. For tiny pictures.
function oracle.fewest_rectangles(picture)
  local left, best = copy(picture), math.huge
  local function search(index, used)
    local x, y = index % picture.width, math.floor(index / picture.width)
    if used >= best then
      return
    elseif y == picture.height then
      best = used
      return
    elseif not left[y][x] then
      return search(index + 1, used)
    end
    local kind, width = left[y][x], 1
    while is_span(left, x, y, width, kind) do
      local height = 0
      while is_span(left, x, y + height, width, kind) do
        paint(left, x, y + height, width, nil)
        height = height + 1
        search(index + 1, used + 1)
      end
      for i = 0, height - 1 do
        paint(left, x, y + i, width, kind)
      end
      width = width + 1
    end
  end
  search(0, 0)
  return best
end

---Raises unless the rectangles are in row-major order, each of one kind, and cover each cell once.
function oracle.check_cover(rectangles, picture)
  local left, previous = copy(picture), -1
  for _, rect in ipairs(rectangles) do
    local x, y = rect.col - picture.col, rect.row - picture.row
    local kind = at(left, x, y)
    assert(kind and rect.width > 0 and rect.height > 0, "a rectangle is empty or starts on a covered cell")
    assert(y * picture.width + x > previous, "the rectangles are out of order")
    previous = y * picture.width + x
    for line = y, y + rect.height - 1 do
      assert(is_span(left, x, line, rect.width, kind), "a rectangle covers a cell that it must not")
      paint(left, x, line, rect.width, nil)
    end
  end
  each_cell(left, function()
    error("a cell is not covered")
  end)
end

local function sign(value)
  return value > 0 and 1 or value < 0 and -1 or 0
end

---The cell on the solid side of the unit edge from (x, y) along (dx, dy).
local function cell_beside(x, y, dx, dy)
  return x + (dx - dy - 1) / 2, y + (dx + dy - 1) / 2
end

local function edge_key(picture, x, y, dx, dy)
  return ((y * (picture.width + 1) + x) * 3 + dx + 1) * 3 + dy + 1
end

---The unit edges between a cell and anything of another kind, with the cell's group.
local function boundary(picture, labels)
  local edges = {}
  each_cell(picture, function(x, y, kind)
    for _, step in ipairs(SIDES) do
      local dx, dy = step[1], step[2]
      if at(picture, x + dy, y - dx) ~= kind then
        edges[edge_key(picture, x + (1 - dx + dy) / 2, y + (1 - dx - dy) / 2, dx, dy)] = labels[y][x]
      end
    end
  end)
  return edges
end

local function check_chain(chain, picture, edges)
  local points, area = chain.points, 0
  local function point(i)
    i = (i - 1) % #points + 1
    return points[i] - picture.col, points[i + 1] - picture.row
  end
  local first_x, first_y = point(1)
  for i = 1, #points, 2 do
    local x, y = point(i)
    local to_x, to_y = point(i + 2)
    local then_x, then_y = point(i + 4)
    local dx, dy = sign(to_x - x), sign(to_y - y)
    local turn = dx * sign(then_y - to_y) - dy * sign(then_x - to_x)
    assert((dx == 0) ~= (dy == 0) and turn ~= 0, "a segment is empty, slanted or in line with the next")
    assert(y > first_y or (y == first_y and x >= first_x), "a chain does not start at its top left")
    area = area + x * to_y - to_x * y
    while x ~= to_x or y ~= to_y do
      local key = edge_key(picture, x, y, dx, dy)
      assert(edges[key] == chain.group, "an edge is off the boundary, used twice or of another group")
      edges[key], x, y = nil, x + dx, y + dy
    end
    local kind = at(picture, cell_beside(x - dx, y - dy, dx, dy))
    assert(turn > 0 or at(picture, cell_beside(x, y, dx, dy)) == kind, "a chain joins cells at a corner")
  end
  assert(chain.hole == (area < 0), "a chain is wound the wrong way")
  return first_y * (picture.width + 1) + first_x
end

---Raises unless the chains' unit edges are exactly the boundary's, and each chain keeps the conventions.
function oracle.check_chains(chains, picture)
  local edges, previous = boundary(picture, (oracle.connected(picture))), -1
  for _, chain in ipairs(chains) do
    local start = check_chain(chain, picture, edges)
    assert(start >= previous, "the chains are out of order")
    previous = start
  end
  assert(next(edges) == nil, "a boundary edge is in no chain")
end

return oracle
