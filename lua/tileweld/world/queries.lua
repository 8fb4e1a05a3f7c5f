-- A world's rays, casts and overlaps. They ask its space and never the engine, so none changes the simulation.
local bodies = require("tileweld.world.body")
local check = require("tileweld.base.check")
local each = require("tileweld.base.each")
local forms = require("tileweld.world.forms")
local handles = require("tileweld.world.handles")
local hits = require("tileweld.terrain.hits")
local limits = require("tileweld.base.limits")
local numbers = require("tileweld.world.numbers")
local read = require("tileweld.terrain.read")
local space = require("tileweld.world.space")

---A circle, a box or a convex polygon, in the world.
---@class tileweld.Area
---@field x? number
---@field y? number
---@field angle? number
---@field radius? number Of a circle, or of a box's rounded corners.
---@field width? number
---@field height? number
---@field points? number[] Measured from x, y.

local queries = {}

local getmetatable, on_terrain, type, within = getmetatable, hits.on_terrain, type, check.number

local FIRST_HIT, EVERY_HIT, OVERLAPS, TOUCHES = 0, 1, 2, 3
local ONLY_STILL = 8 -- added to one of those

local NOWHERE = {}

local FOR_LIST, FOR_ONE =
  { "mask", "category", "sensors", "ignore", "still" }, { "mask", "category", "sensors", "ignore", "still", "into" }
local check_raycast, check_cast = hits.keys("raycast", FOR_ONE), hits.keys("cast", FOR_ONE)
local check_raycast_all, check_overlap = hits.keys("raycast_all", FOR_LIST), hits.keys("overlap", FOR_LIST)
local check_query = hits.keys("query", FOR_LIST)
local check_area = hits.keys("area", { "x", "y", "radius", "width", "height", "angle", "points" })

local ignored_ids = {}

---@param world tileweld.World
---@param given any A body or a list of them.
---@return integer|integer[] ids The list is good until the next query.
local function read_ignored(world, given)
  if type(given) == "table" and rawget(given, "_world") == world and given._shapes then
    return given._id
  elseif type(given) ~= "table" or rawget(given, "_world") or read.is_terrain(given) then
    return bodies.check(world, given, "ignore")._id
  end
  local ids, count = ignored_ids, 0
  for key, body in each(given) do
    if type(key) ~= "number" then
      check.refuse("ignore", "a body or a list of bodies", given)
    end
    count = count + 1
    ids[count] = bodies.check(world, body, "ignore")._id
  end
  for i = #ids, count + 1, -1 do
    ids[i] = nil
  end
  return ids
end

---@param world tileweld.World
---@param options any
---@param check_keys fun(given: any)
---@param sensors boolean The default.
---@param quest integer
---@return tileweld.Space
---@return integer quest
---@return integer mask
---@return integer? category
---@return boolean sensors
---@return integer|integer[]|nil ignored
---@return table? into
local function prepare(world, options, check_keys, sensors, quest)
  local mask, category, ignored, into = 0xFFFF, nil, nil, nil
  if options ~= nil then
    check_keys(options)
    mask, category, sensors, into = hits.filter(world._categories, options, sensors)
    ignored = options.ignore
    if options.still ~= nil and check.flag(options.still, "still") then
      quest = quest + ONLY_STILL
    end
  end
  -- Reading the options can run the game's code, so the world is checked after that.
  local native = world._current
  if not native or world._driver.busy then
    handles.driver(world, "world")
    native = space.of(world)
  end
  return native, quest, mask, category, sensors, ignored ~= nil and read_ignored(world, ignored) or nil, into
end

---@param world tileweld.World
---@param area any
---@return number x
---@return number y
---@return number angle
---@return number width
---@return number height
---@return number radius
---@return number[]? points
local function read_area(world, area)
  check_area(area)
  local meter = world._meter
  local least, most = limits.min_area * meter, limits.query_extent * meter
  local x, y, angle, width, height, radius = area.x, area.y, area.angle, area.width, area.height, area.radius
  x, y = x == nil and 0 or within(x, "x", -most, most), y == nil and 0 or within(y, "y", -most, most)
  angle = angle == nil and 0 or numbers.angle(angle)
  if area.points ~= nil then
    if width ~= nil or height ~= nil or radius ~= nil then
      check.fail("area: points cannot go with a width, a height or a radius")
    end
    local points = forms.polygon(area, meter).points
    for i = 1, #points do
      points[i] = points[i] * meter
    end
    return x, y, angle, 0, 0, 0, points
  elseif width ~= nil or height ~= nil then
    width, height = within(width, "width", least, most), within(height, "height", least, most)
    return x, y, angle, width, height, radius == nil and 0 or within(radius, "radius", 0, math.min(width, height) / 2)
  elseif radius == nil then
    check.fail("area: expected a radius, a width and a height, or points")
  end
  return x, y, 0, 0, 0, within(radius, "radius", least, most)
end

---The hit that a space's values stand for, or nil if a finalizer has just destroyed what was hit.
---@type fun(world: tileweld.World, into: table?, id: integer, ...: any): tileweld.Hit?
local hit_of = function(world, into, id, fraction, x, y, nx, ny, is_object, owner, col, row, cell, material)
  local part = world._parts[id]
  if not (part and part._live) then
    return nil
  elseif material then
    return on_terrain(into, part.terrain, fraction, x, y, nx, ny, is_object, owner, col, row, cell, material)
  end
  local hit
  if into then
    hit = hits.refill(into, fraction, x, y, nx, ny)
    hit.body, hit.shape = part._body, part
  else
    hit = { x = x, y = y, normal = { nx, ny }, fraction = fraction, body = part._body, shape = part }
  end
  hit.sensor, hit.one_way = part._form.sensor or nil, part._form.one_way or nil
  return hit
end

queries.hit = hit_of

---@param world tileweld.World
---@param finds? tileweld.Finds
---@return tileweld.Hit[]
local function list_of(world, finds)
  local list, index = {}, 1
  local function add(id, ...)
    list[#list + 1] = id and hit_of(world, nil, id, ...)
    return id
  end
  while finds and add(finds:get(index)) do
    index = index + 1
  end
  return list
end

---Adds the queries to the class of worlds.
---@param World tileweld.World
---@param check_world fun(value: any)
function queries.add_to(World, check_world)
  ---@class tileweld.World
  local methods = World

  ---The nearest hit, or nil. A ray skips back faces and the shape that it starts in.
  ---@param x1 number
  ---@param y1 number
  ---@param x2 number
  ---@param y2 number
  ---@param options? tileweld.RayOptions
  ---@return tileweld.Hit?
  function methods:raycast(x1, y1, x2, y2, options)
    local native = options == nil and getmetatable(self) == World and self._current
    local quest, mask, category, sensors, ignored, into = FIRST_HIT, 0xFFFF, nil, false, nil, nil
    if not native or self._driver.busy then
      check_world(self)
      native, quest, mask, category, sensors, ignored, into = prepare(self, options, check_raycast, false, FIRST_HIT)
    end
    local limit = limits.query_extent * self._meter
    local id, fraction, x, y, nx, ny, is_object, owner, col, row, cell, material =
      native:ray(quest, mask, category, sensors, ignored, limit, x1, y1, x2, y2)
    if id then
      return hit_of(self, into, id, fraction, x, y, nx, ny, is_object, owner, col, row, cell, material)
        or self:raycast(x1, y1, x2, y2, options)
    elseif id == false then
      hits.check_ends(limit, x1, y1, x2, y2)
    end
    return nil
  end

  ---A hit for each place where the ray goes into something, nearest first.
  ---@param x1 number
  ---@param y1 number
  ---@param x2 number
  ---@param y2 number
  ---@param options? tileweld.RayOptions
  ---@return tileweld.Hit[]
  function methods:raycast_all(x1, y1, x2, y2, options)
    check_world(self)
    local native, quest, mask, category, sensors, ignored = prepare(self, options, check_raycast_all, false, EVERY_HIT)
    local limit = limits.query_extent * self._meter
    local finds = native:ray(quest, mask, category, sensors, ignored, limit, x1, y1, x2, y2)
    if finds == false then
      hits.check_ends(limit, x1, y1, x2, y2)
    end
    return list_of(self, finds)
  end

  ---The first thing that an area meets as it moves by dx, dy without turning, or nil.
  ---@param area tileweld.Area
  ---@param dx number
  ---@param dy number
  ---@param options? tileweld.RayOptions
  ---@return tileweld.Hit?
  function methods:cast(area, dx, dy, options)
    check_world(self)
    local at_x, at_y, angle, width, height, radius, points = read_area(self, area)
    local limit = limits.query_extent * self._meter
    dx, dy = within(dx, "dx", -limit, limit), within(dy, "dy", -limit, limit)
    local native, quest, mask, category, sensors, ignored, into = prepare(self, options, check_cast, false, FIRST_HIT)
    local id, fraction, x, y, nx, ny, is_object, owner, col, row, cell, material =
      native:area(quest, mask, category, sensors, ignored, dx, dy, at_x, at_y, angle, width, height, radius, points)
    if id then
      return hit_of(self, into, id, fraction, x, y, nx, ny, is_object, owner, col, row, cell, material)
        or self:cast(area, dx, dy, options)
    end
    return nil
  end

  ---A hit for each shape, cell and object that reaches into an area.
  ---@param area tileweld.Area
  ---@param options? tileweld.RayOptions
  ---@return tileweld.Hit[]
  function methods:overlap(area, options)
    check_world(self)
    local x, y, angle, width, height, radius, points = read_area(self, area)
    local native, quest, mask, category, sensors, ignored = prepare(self, options, check_overlap, true, OVERLAPS)
    local finds = native:area(quest, mask, category, sensors, ignored, 0, 0, x, y, angle, width, height, radius, points)
    return finds and list_of(self, finds) or {}
  end

  ---Where what the option `still` sees has changed.
  ---@param since? integer A revision from an earlier call.
  ---@return integer revision
  ---@return number[]? boxes As x1, y1, x2, y2, ...; nil if anything may have changed.
  function methods:changes(since)
    check_world(self)
    handles.driver(self, "world")
    local revision, boxes = space.of(self):changes(since ~= nil and check.integer(since, "since", 0, 2 ^ 49) or nil)
    return revision, boxes == false and NOWHERE or boxes or nil
  end

  ---The game's shapes that overlap or touch a box, oldest first.
  ---@param x1 number
  ---@param y1 number
  ---@param x2 number
  ---@param y2 number
  ---@param options? tileweld.RayOptions
  ---@return tileweld.Shape[]
  function methods:query(x1, y1, x2, y2, options)
    check_world(self)
    local limit = limits.query_extent * self._meter
    x1, x2 = within(x1, "x1", -limit, limit), within(x2, "x2", -limit, limit)
    y1, y2 = within(y1, "y1", -limit, limit), within(y2, "y2", -limit, limit)
    local native, quest, mask, category, sensors, ignored = prepare(self, options, check_query, true, TOUCHES)
    local x, y, width, height = (x1 + x2) / 2, (y1 + y2) / 2, math.abs(x2 - x1), math.abs(y2 - y1)
    local finds = native:area(quest, mask, category, sensors, ignored, 0, 0, x, y, 0, width, height, 0)
    local shapes, index, id = {}, 1, finds and finds:get(1)
    while id do
      shapes[#shapes + 1], index = self._parts[id], index + 1
      id = finds:get(index)
    end
    return shapes
  end
end

return queries
