-- Finds a level's straight surfaces with rays, so whatever is static counts: terrain, and the game's own bodies.

---@class tileweld.StraightSurface
---@field kind "floor"|"slope"|"wall"|"ceiling"
---@field nx number Its normal.
---@field ny number
---@field first tileweld.Hit At its left end, or on a wall the end with the lesser y.
---@field last tileweld.Hit

---@class tileweld.SurfaceSearch
---@field world tileweld.World
---@field terrain tileweld.Terrain
---@field meter number
---@field down integer 1 when y points down, else -1.
---@field has_floors boolean False without gravity: every surface is then a wall.
---@field width number Of the box that must fit on a surface.
---@field height number
---@field lip number
---@field all boolean Whether to find more than level floors.

local CLEARANCE = 0.02 -- In metres.
local PARALLEL = 0.9999 -- The cosine within which two normals are one.
local OFF_GRID = 0.37 -- Keeps the rays off the borders of cells.

---Rays also find the face between two stacked boxes, which has no room above it.
---@param search tileweld.SurfaceSearch
---@param hit tileweld.Hit
---@return boolean
local function has_room(search, hit)
  local near, far, normal = CLEARANCE * search.meter, search.height + search.lip / 2, hit.normal
  local x, y = hit.x + normal[1] * near, hit.y + normal[2] * near
  for _, shape in ipairs(search.world:query(x, y, x, y)) do
    local _, top, _, bottom = shape.body:bounds()
    if top < bottom then -- A body of sensors alone has no extent.
      return false
    end
  end
  return not search.terrain:contains(x, y)
    and not search.world:raycast(x, y, hit.x + normal[1] * far, hit.y + normal[2] * far)
end

---The hits along one line, which runs along an axis, that face it most squarely and have room for the box.
---@param search tileweld.SurfaceSearch
---@param x number
---@param y number
---@param dx integer
---@param dy integer
---@param length number
---@return tileweld.Hit[]
local function hits_along(search, x, y, dx, dy, length)
  local found, gap, end_x, end_y = {}, CLEARANCE * search.meter, x + dx * length, y + dy * length
  while (end_x - x) * dx + (end_y - y) * dy > gap do
    local hit = search.world:raycast(x, y, end_x, end_y)
    if not hit then
      break
    end
    -- A surface belongs to the upright lines up to 50 degrees, which is clear of the common 45.
    local flatness = math.abs(hit.normal[2])
    local wanted = search.all and (flatness > math.cos(math.rad(50))) == (dx == 0) or dx == 0 and flatness > PARALLEL
    found[#found + 1] = wanted and has_room(search, hit) and hit or nil
    x, y = hit.x + dx * gap, hit.y + dy * gap
  end
  return found
end

---@param search tileweld.SurfaceSearch
---@param hit tileweld.Hit
---@return tileweld.StraightSurface
local function begin_surface(search, hit)
  local nx, ny = hit.normal[1], hit.normal[2]
  local up = -ny * search.down
  local kind = up > PARALLEL and "floor" or math.abs(nx) > PARALLEL and "wall" or up > 0 and "slope" or "ceiling"
  if not search.has_floors then
    kind = "wall"
  elseif kind == "floor" then
    nx, ny = 0, -search.down
  end
  return { kind = kind, nx = nx, ny = ny, first = hit, last = hit }
end

---@param search tileweld.SurfaceSearch
---@param surface tileweld.StraightSurface
---@param hit tileweld.Hit In the line after the surface's last.
---@return boolean
local function continues(search, surface, hit)
  local nx, ny, last = surface.nx, surface.ny, surface.last
  local rise = (hit.x - last.x) * nx + (hit.y - last.y) * ny
  if hit.normal[1] * nx + hit.normal[2] * ny <= PARALLEL or math.abs(rise) > search.lip then
    return false
  end
  -- A one-way platform that juts from a wall has no thickness for a line to meet, but it ends the wall.
  local x, y = nx * search.height / 2, ny * search.height / 2
  return surface.kind == "floor"
    or not search.world:raycast(last.x + x, last.y + y, hit.x + x, hit.y + y)
      and not search.world:raycast(hit.x + x, hit.y + y, last.x + x, last.y + y)
end

---Looks across the box in parallel lines, and joins the hits of neighbouring lines into surfaces.
---@param search tileweld.SurfaceSearch
---@param box number[]
---@param dx integer The direction of the lines.
---@param dy integer
---@param surfaces tileweld.StraightSurface[] Added to.
local function scan(search, box, dx, dy, surfaces)
  local across, along = dx == 0 and 1 or 2, dx == 0 and 2 or 1
  local spacing, length, open = search.width / 4, box[along + 2] - box[along] + 2 * search.meter, {}
  local start = dx + dy > 0 and box[along] - search.meter or box[along + 2] + search.meter
  for line = 0, (box[across + 2] - box[across]) / spacing - OFF_GRID do
    local offset, extended = box[across] + (line + OFF_GRID) * spacing, {}
    local x, y = dx == 0 and offset or start, dx == 0 and start or offset
    for _, hit in ipairs(hits_along(search, x, y, dx, dy, length)) do
      local surface
      for _, candidate in ipairs(open) do
        surface = continues(search, candidate, hit) and candidate or surface
      end
      if not surface then
        surface = begin_surface(search, hit)
        surfaces[#surfaces + 1] = surface
      end
      surface.last, extended[#extended + 1] = hit, surface
    end
    open = extended
  end
end

---The surfaces that are longer than two boxes.
---@param search tileweld.SurfaceSearch
---@param box number[] x1, y1, x2, y2.
---@return tileweld.StraightSurface[]
return function(search, box)
  local found, long = {}, {}
  scan(search, box, 0, search.down, found)
  if search.all then
    scan(search, box, 0, -search.down, found)
    scan(search, box, 1, 0, found)
    scan(search, box, -1, 0, found)
  end
  for _, surface in ipairs(found) do
    local length =
      math.abs((surface.last.y - surface.first.y) * surface.nx - (surface.last.x - surface.first.x) * surface.ny)
    long[#long + 1] = length > 2 * search.width and surface or nil
  end
  return long
end
