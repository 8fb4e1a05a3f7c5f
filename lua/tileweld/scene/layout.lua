-- Where a sheet's cells lie, in the scene's own lengths.
local layout = {}

---The top left of a cell's bounding box.
---@param sheet tileweld.map.Plane
---@param col integer
---@param row integer
---@return number x
---@return number y
function layout.corner(sheet, col, row)
  local x = sheet.x + col * sheet.col_step[1] + row * sheet.row_step[1]
  local y = sheet.y + col * sheet.col_step[2] + row * sheet.row_step[2]
  local stagger = sheet.stagger
  if stagger and stagger.axis == "rows" and row % 2 == stagger.parity then
    return x + stagger.shift, y
  elseif stagger and stagger.axis == "cols" and col % 2 == stagger.parity then
    return x, y + stagger.shift
  end
  return x, y
end

---A distance as columns and rows.
---@param sheet tileweld.map.Plane
---@param x number
---@param y number
---@return number cols
---@return number rows
function layout.in_cells(sheet, x, y)
  local across, down = sheet.col_step, sheet.row_step
  local area = across[1] * down[2] - across[2] * down[1]
  return (x * down[2] - y * down[1]) / area, (y * across[1] - x * across[2]) / area
end

---How far a map moves when it is added as a room at (col, row).
---@param first? tileweld.map.Plane Its lowest sheet, if it has any.
---@param tile_size number[]
---@param col integer
---@param row integer
---@return number x
---@return number y
function layout.shift(first, tile_size, col, row)
  if first and first.cell then
    return col * first.col_step[1] + row * first.row_step[1], col * first.col_step[2] + row * first.row_step[2]
  end
  return col * tile_size[1], row * tile_size[2]
end

---@param sheet tileweld.map.Plane
---@return number[] polygon A whole cell, from the top left of its bounding box.
function layout.polygon(sheet)
  return sheet.cell or { 0, 0, sheet.width, 0, sheet.width, sheet.height, 0, sheet.height }
end

---How far out a point is in a convex cell: 0 at its centre, and 1 on its outline.
---@param sheet tileweld.map.Plane
---@param x number From the centre.
---@param y number
---@return number
local function remoteness(sheet, x, y)
  local polygon, furthest = layout.polygon(sheet), 0
  for i = 1, #polygon, 2 do
    local j = (i + 1) % #polygon + 1
    local dx, dy = polygon[j] - polygon[i], polygon[j + 1] - polygon[i + 1]
    local edge = (polygon[i] - sheet.width / 2) * dy - (polygon[i + 1] - sheet.height / 2) * dx
    if edge ~= 0 then
      furthest = math.max(furthest, (x * dy - y * dx) / edge)
    end
  end
  return furthest
end

---@param sheet tileweld.map.Plane
---@param x number
---@param y number
---@return integer col
---@return integer row
function layout.cell_at(sheet, x, y)
  local across, down = sheet.col_step, sheet.row_step
  local dx = x - sheet.x - (sheet.width - across[1] - down[1]) / 2
  local col, row = layout.in_cells(sheet, dx, y - sheet.y - (sheet.height - across[2] - down[2]) / 2)
  col, row = math.floor(col), math.floor(row)
  if not sheet.stagger then
    return col, row
  end
  local best_col, best_row, least = col, row, math.huge
  for i = 0, 8 do
    local near_col, near_row = col + i % 3 - 1, row + math.floor(i / 3) - 1
    local left, top = layout.corner(sheet, near_col, near_row)
    local distance = remoteness(sheet, x - left - sheet.width / 2, y - top - sheet.height / 2)
    if distance < least then
      best_col, best_row, least = near_col, near_row, distance
    end
  end
  return best_col, best_row
end

---The cell of a lattice on which the sheet repeats, and whose borders the corners of its cells lie on.
---@param sheet tileweld.map.Plane
---@return number width
---@return number height
function layout.lattice_cell(sheet)
  local width = math.max(math.abs(sheet.col_step[1]), math.abs(sheet.row_step[1]))
  local height = math.max(math.abs(sheet.col_step[2]), math.abs(sheet.row_step[2]))
  local axis = sheet.stagger and sheet.stagger.axis
  return axis == "rows" and width / 2 or width, axis == "cols" and height / 2 or height
end

return layout
