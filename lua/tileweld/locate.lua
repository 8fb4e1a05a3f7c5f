---The cell or object under a point on one of a terrain's pieces, with the fields that a hit has.
---@param terrain table
---@param material integer The piece's.
---@param x number
---@param y number
---@param nx number Out of the terrain, or 0, 0.
---@param ny number
---@return table?
return function(terrain, material, x, y, nx, ny)
  if not terrain._alive then
    return nil
  end
  local is_object, id, col, row, cell, found = terrain._native:owner(x, y, nx, ny, material)
  if is_object ~= nil then
    return terrain:_describe({ x = x, y = y, normal = { nx, ny } }, is_object, id, col, row, cell, found)
  end
end
