-- Finds what a body can rest on in one block of a level: floors, ladders, and walls to jump from. A *stop* is a place
-- where the body fits, and a *run* is a row of stops, one pitch apart, that it can move along without leaving them.
local motion = require("tileweld.game.controller.motion")

---@class tileweld.route.Stop
---@field x number
---@field y number
---@field run tileweld.route.Run
---@field grip? number On a floor, as are the next two.
---@field belt? number
---@field one_way? boolean
---@field index? integer On a wall, where each stop is a node of its own, since a body cannot go up to the next.
---@field links? table

---What lies past the last stop of a floor. With "more", x and y are the next stop's, which is in another run.
---@class tileweld.route.End
---@field kind "more"|"wall"|"drop"|"hazard"
---@field x number How far the body can safely go.
---@field y number
---@field edge? number Where the feet lose the floor, once that has been asked.

---@class tileweld.route.Run: tileweld.route.Box
---@field kind "floor"|"ladder"|"wall"
---@field [integer] tileweld.route.Stop From left to right, or from the top down.
---@field ends table<integer, tileweld.route.End> Of a floor, by side: -1 or 1.
---@field grip number The least of its stops'.
---@field side? integer On which side of the body a wall is.
---@field signature number The same for two runs that are alike.
---@field links table

local surfaces = {}

local abs, floor, max, min = math.abs, math.floor, math.max, math.min

local NONE = {}
local BLOCK = 16 -- Pitches across and down.
local LOOK = 4.5 -- Pitches that one cast along a floor covers.
local FASTEST_BELT = 0.98 -- Of the run speed. On a faster one the body could not hold its place.
local OFF_GRID = 0.37 -- Keeps the blocks' upper borders away from the heights at which bodies stand.

---@param probe tileweld.route.Probe
---@param x number
---@param y number
---@return integer block_col
---@return integer block_row
function surfaces.block_at(probe, x, y)
  return floor(((x - probe.origin_x) / probe.pitch + 0.5) / BLOCK),
    floor(((y - probe.origin_y) / probe.pitch + OFF_GRID) / BLOCK)
end

---@param run table Its stops, and a floor's ends.
---@param kind "floor"|"ladder"|"wall"
---@return tileweld.route.Run
local function finish(run, kind)
  local signature = run.side or 0
  run.kind, run.links, run.grip = kind, {}, 1
  run.x1, run.x2, run.y1, run.y2 = run[1].x, run[#run].x, run[1].y, run[1].y
  for index, stop in ipairs(run) do
    stop.run, stop.index = run, index
    run.y1, run.y2, run.grip = min(run.y1, stop.y), max(run.y2, stop.y), min(run.grip, stop.grip or 1)
    local material = (stop.grip or 0) * 3.1 + (stop.belt or 0) * 5.3 + (stop.one_way and 7.7 or 0)
    signature = signature + (stop.x * 1.3 + stop.y * 17.9 + material) * (index + 0.1)
  end
  if kind == "floor" then
    for side = -1, 1, 2 do
      local last = run.ends[side]
      signature = signature + (last.x * 1.9 + last.y * 23.3 + last.kind:byte()) * (side + 1.7)
    end
  end
  run.signature = signature
  return run
end

---@param probe tileweld.route.Probe
---@param x number
---@param y number
---@param hit tileweld.Hit What is under the feet.
---@return tileweld.route.Stop?
local function floor_stop(probe, x, y, hit)
  local stop = { x = x, y = y, grip = motion.grip(probe.tuning, hit), belt = probe:belt(hit), one_way = hit.one_way }
  return (stop.belt == 0 or abs(stop.belt) < FASTEST_BELT * probe.tuning.run_speed) and stop or nil
end

---Walks one pitch along a floor. A step that the tuning lets it climb ends the run, since it is a fall the other way.
---@param probe tileweld.route.Probe
---@param from tileweld.route.Stop
---@param side integer
---@param ahead { x: number?, y: number? } How far the way is known to be clear, at one height.
---@return tileweld.route.Stop? stop
---@return tileweld.route.End? last
local function walk(probe, from, side, ahead)
  local x, y, dx, skin = from.x, from.y, side * probe.pitch, probe.skin
  local slope, lift = probe.pitch * probe.steepest + skin, 0
  local fraction, _, ny
  if not (ahead.x and abs(ahead.y - y) < skin / 8 and (ahead.x - x - dx) * side > 0) then
    fraction, _, ny = probe:cast(x, y - skin / 4, LOOK * dx, 0)
    ahead.x, ahead.y = x + LOOK * dx * (fraction or 1), y
    fraction = fraction and fraction * LOOK <= 1 and fraction * LOOK or nil
  end
  local is_step = fraction and -ny < probe.flattest
  if fraction then
    lift = not is_step and slope or (probe.tuning.step_height or -skin) + skin
    lift = lift > 0 and lift * (probe:cast(x, y, 0, -lift) or 1) or 0
    if lift == 0 or probe:cast(x, y - lift, dx, 0) then
      local is_safe = probe:is_safe(x, y, x + dx * fraction, y)
      return nil, { kind = is_safe and "wall" or "hazard", x = is_safe and x + dx * fraction or x, y = y }
    end
  end
  local next_y, hit = probe:stand(x + dx, y, max(lift, skin / 4), slope)
  local stop = next_y and floor_stop(probe, x + dx, next_y, hit)
  if next_y and next_y > y + skin then
    local _, _, back_ny = probe:cast(x + dx, next_y - skin / 4, -dx, 0)
    next_y = -back_ny >= probe.flattest and next_y or nil
  end
  if not next_y then
    return nil, { kind = "drop", x = x, y = y }
  elseif not stop then
    return nil, { kind = "hazard", x = x - side * probe.half_width, y = y } -- A belt takes whatever is partly on it.
  elseif not probe:is_safe(x, y, stop.x, stop.y) then
    return nil, { kind = "hazard", x = x, y = y }
  elseif is_step then
    return nil, { kind = "more", x = stop.x, y = stop.y }
  end
  return stop
end

---A stop on or beside a face that a ray has found. A wide body may only fit off to one side, or higher on a slope.
---@param probe tileweld.route.Probe
---@param x number
---@param y number
---@return tileweld.route.Stop?
local function stop_near(probe, x, y)
  local slope = (probe.half_width + probe.pitch) * probe.steepest
  for _, shift in ipairs({ 0, -1, 1 }) do
    for _, lift in ipairs({ probe.skin / 4, probe.half_width * probe.steepest }) do
      local at = x + shift * probe.pitch
      if probe:fits(at, y - lift) then
        local stand_y, hit = probe:stand(at, y, lift, slope)
        local stop = stand_y and floor_stop(probe, at, stand_y, hit)
        return stop and probe:is_safe(at, stop.y, at, stop.y) and stop or nil
      end
    end
  end
  return nil
end

---@param probe tileweld.route.Probe
---@param block_col integer
---@param block_row integer
---@return tileweld.route.Run[]
function surfaces.floor(probe, block_col, block_row)
  local runs, heights, pitch = {}, {}, probe.pitch
  local left, top = probe.origin_x + block_col * BLOCK * pitch, probe.origin_y + (block_row * BLOCK - OFF_GRID) * pitch
  local slope = probe.half_width * probe.steepest + probe.skin
  local function is_known(x, y, within)
    for _, known in ipairs(heights[floor((x - left) / pitch + 0.5)] or NONE) do
      if abs(known - y) < within then
        return true
      end
    end
    return false
  end
  local function claim(stop)
    local col, row = surfaces.block_at(probe, stop.x, stop.y)
    if col ~= block_col or row ~= block_row or is_known(stop.x, stop.y, probe.skin) then
      return false
    end
    local column = floor((stop.x - left) / pitch + 0.5)
    heights[column] = heights[column] or {}
    table.insert(heights[column], stop.y)
    return true
  end
  local function trace(seed)
    local run = { seed, ends = {} }
    for side = -1, 1, 2 do
      local ahead = {}
      local stop, last = walk(probe, seed, side, ahead)
      while stop and claim(stop) do
        table.insert(run, side < 0 and 1 or #run + 1, stop)
        stop, last = walk(probe, stop, side, ahead)
      end
      run.ends[side] = stop and { kind = "more", x = stop.x, y = stop.y } or last
    end
    runs[#runs + 1] = finish(run, "floor")
  end
  for column = 0, BLOCK - 1 do
    local x, feet = left + column * pitch, top + probe.half_height
    for _, face in ipairs(probe:faces(x + pitch / 100, feet, x + pitch / 100, feet + BLOCK * pitch + slope)) do
      local y = face.y * probe.down - probe.half_height
      local is_new = -face.normal[2] * probe.down >= probe.flattest and not is_known(x, y, slope)
      local seed = is_new and stop_near(probe, x, y)
      if seed and claim(seed) then
        trace(seed)
      end
    end
  end
  return runs
end

---The heights at which ladders and walls have stops. The feet are level with the cells' borders and middles.
---@param probe tileweld.route.Probe
---@param block_row integer
---@return number top
local function first_height(probe, block_row)
  local row = math.ceil(block_row * BLOCK - OFF_GRID + probe.half_height / probe.pitch)
  return probe.origin_y + row * probe.pitch - probe.half_height
end

---Adds a stop to the upright run that ends just above it, or starts a run.
---@param probe tileweld.route.Probe
---@param runs table[]
---@param x number
---@param y number
---@param side? integer
local function add_upright(probe, runs, x, y, side)
  for _, run in ipairs(runs) do
    if run.side == side and abs(run[1].x - x) < probe.skin / 2 and abs(run[#run].y + probe.pitch - y) < probe.skin then
      run[#run + 1] = { x = run[1].x, y = y }
      return
    end
  end
  runs[#runs + 1] = { { x = x, y = y }, side = side }
end

---@param probe tileweld.route.Probe
---@param block_col integer
---@param block_row integer
---@return tileweld.route.Run[]
function surfaces.wall(probe, block_col, block_row)
  local runs, pitch = {}, probe.pitch
  local middle = probe.origin_x + ((block_col + 0.5) * BLOCK - 0.5) * pitch
  for row = 0, BLOCK - 1 do
    local y = first_height(probe, block_row) + row * pitch
    for side = -1, 1, 2 do
      local centre, reach = middle + side * probe.half_width, side * BLOCK * pitch / 2
      for _, face in ipairs(probe:faces(centre - reach, y, centre + reach, y)) do
        local x = face.x - side * probe.half_width
        local is_wall = face.normal[1] * side < -0.999 and not face.one_way
        if
          is_wall
          and not probe:cast(x, y, 0, pitch / 2)
          and probe:fits(x, y)
          and probe:is_safe(x, y, x, y + pitch)
        then
          add_upright(probe, runs, x, y, side)
        end
      end
    end
  end
  for _, run in ipairs(runs) do
    finish(run, "wall")
  end
  return runs
end

---@param probe tileweld.route.Probe
---@param block_col integer
---@param block_row integer
---@return tileweld.route.Run[]
function surfaces.ladder(probe, block_col, block_row)
  local runs, pitch, top = {}, probe.pitch, first_height(probe, block_row)
  for column = 1, BLOCK, 2 do
    local middle, x = probe.origin_x + (block_col * BLOCK + column) * pitch, nil
    local half = BLOCK * pitch / 2
    for _, hit in ipairs(probe:overlap(middle, top + half, pitch, half + probe.half_height)) do
      x = probe:is_ladder(hit) and (not x or abs(hit.x - middle) < abs(x - middle)) and hit.x or x
    end
    if x then
      local _, above_ladder = probe:fits(x, top + BLOCK * pitch)
      local heights = {}
      for row = BLOCK - 1, 0, -1 do
        local y = top + row * pitch
        local fits, on_ladder = probe:fits(x, y)
        -- A one-way floor can be climbed down through only where the ladder goes on beneath it.
        local is_barred = not above_ladder
          and probe:ray(x, y - probe.half_height, x, y + probe.height / 2 - probe.skin) < 1
        if fits and (on_ladder or above_ladder) and not is_barred and probe:is_safe(x, y, x, y) then
          heights[#heights + 1] = y
        end
        above_ladder = on_ladder and not is_barred
      end
      for index = #heights, 1, -1 do
        add_upright(probe, runs, x, heights[index])
      end
    end
  end
  for _, run in ipairs(runs) do
    finish(run, "ladder")
  end
  return runs
end

---The x at which the feet lose a floor that ends in a drop.
---@param probe tileweld.route.Probe
---@param run tileweld.route.Run
---@param side integer
---@return number
function surfaces.edge(probe, run, side)
  local last, stop = run.ends[side], run[side < 0 and 1 or #run]
  if not last.edge then
    local x, y, stride = stop.x, stop.y, probe.pitch
    for _ = 1, 8 do
      local next_y =
        probe:stand(x + side * stride, y, stride * probe.steepest + probe.skin / 4, stride * probe.steepest)
      if next_y and abs(next_y - y) < probe.skin + stride * probe.steepest / 2 then
        x, y = x + side * stride, next_y
      else
        stride = stride / 2
      end
    end
    last.edge = x
  end
  return last.edge
end

return surfaces
