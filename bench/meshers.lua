-- Pure-Lua peers of grid:rectangles(). Each takes the same bytes and gives the same records.
local meshers = {}

local byte, find = string.byte, string.find

---The usual way: look at each cell, and grow each run down while the row below has the same run.
function meshers.by_cell(width, height, bytes)
  local rows, found, count = {}, {}, 0
  for row = 1, height do
    rows[row] = { byte(bytes, (row - 1) * width + 1, row * width) }
    rows[row][width + 1] = 0
  end
  for row = 1, height do
    local cells, first = rows[row], nil
    for col = 1, width + 1 do
      if cells[col] ~= 0 then
        first = first or col
      elseif first then
        local bottom = row + 1
        local below = rows[bottom]
        while below and below[col] == 0 and (first == 1 or below[first - 1] == 0) do
          local at = first
          while below[at] ~= 0 do
            at = at + 1
          end
          if at < col then
            break
          end
          for x = first, col - 1 do
            below[x] = 0
          end
          bottom = bottom + 1
          below = rows[bottom]
        end
        count = count + 1
        found[count] = { col = first - 1, row = row - 1, width = col - first, height = bottom - row }
        first = nil
      end
    end
  end
  return found
end

---Leaves the cells to C's memchr, through string.find, and looks only at runs. It needs every solid byte to be 1.
function meshers.by_run(width, height, bytes)
  local found, count, latest = {}, 0, {}
  for row = 0, height - 1 do
    local line = bytes:sub(row * width + 1, (row + 1) * width)
    local first = find(line, "\1", 1, true)
    while first do
      local after = find(line, "\0", first, true) or width + 1
      local above = latest[first]
      if above and above.width == after - first and above.row + above.height == row then
        above.height = above.height + 1
      else
        count = count + 1
        found[count] = { col = first - 1, row = row, width = after - first, height = 1 }
        latest[first] = found[count]
      end
      first = find(line, "\1", after, true)
    end
  end
  return found
end

return meshers
