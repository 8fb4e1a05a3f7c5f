-- tileweld without native code: puts a level that `tileweld --lua` has baked into a love.physics World, as ground that
-- cannot be edited. docs/baked.md describes it.
--
-- A game copies this one file, so it requires nothing and is plain Lua 5.1, for LÖVE 11, LÖVE 12 and love.js. That is
-- why it repeats the core's one-way rule and the callbacks of engines/love_world/. A spec keeps them the same.
local baked = {}

local VERSION = 1
local SHORTEST = 0.005 -- metres; Box2D asserts that a segment is longer
local SMALLEST_CELL = 0.02 -- metres
local UPRIGHT = 0.7 -- the y of a normal from which it is a floor's or a ceiling's; just under that of 45 degrees
local WEAK_KEYS = { __mode = "k" }
local each = pairs -- the LuaJIT in LÖVE 11.4 can spin for ever in a loop that names `pairs`

local physics = love and love.physics or error("tileweld.baked needs LÖVE with its physics module", 0)
local MERGED = love.getVersion() >= 12 -- from LÖVE 12 on, a fixture is its own shape
local FIXTURES = MERGED and "getShapes" or "getFixtures"
local QUERY = MERGED and "queryShapesInArea" or "queryBoundingBox"

local SOURCE = debug.getinfo(1, "S").source

---Raises at the nearest line outside this file.
local function fail(format, ...)
  local level = 2
  while (debug.getinfo(level, "S") or {}).source == SOURCE do
    level = level + 1
  end
  error(format:format(...), level)
end

local function is_a(value, kind)
  local ok, result = pcall(function()
    return type(value) == "userdata" and value:typeOf(kind)
  end)
  return ok and result
end

local function are_finite(values, count)
  for i = 1, count do
    if type(values[i]) ~= "number" or values[i] - values[i] ~= 0 then
      return false
    end
  end
  return true
end

-- ---- Geometry ----

---A fixture's vertices in its body's frame, or a circle's centre, each as { x, y, radius }.
---@return number[][] discs The given list, if there is one, with these added.
local function discs_of(fixture, discs)
  local shape = MERGED and fixture or fixture:getShape()
  local is_circle = shape:getType() == "circle"
  local points = is_circle and { shape:getPoint() } or { shape:getPoints() }
  discs = discs or {}
  for i = 1, #points, 2 do
    discs[#discs + 1] = { points[i], points[i + 1], is_circle and shape:getRadius() or 0 }
  end
  return discs
end

---@return number x1, number y1, number x2, number y2 The tight box around a fixture, in the world.
local function bounds_of(fixture)
  local x1, y1, x2, y2 = math.huge, math.huge, -math.huge, -math.huge
  for _, disc in ipairs(discs_of(fixture)) do
    local radius, x, y = disc[3], fixture:getBody():getWorldPoint(disc[1], disc[2])
    x1, y1, x2, y2 =
      math.min(x1, x - radius), math.min(y1, y - radius), math.max(x2, x + radius), math.max(y2, y + radius)
  end
  return x1, y1, x2, y2
end

---The point of a piece's outline that is nearest to (x, y) and no nearer than `inset` to a vertex, with its normal.
---@param piece tileweld.baked.Piece
---@param child? integer The one segment to look at.
---@return number x, number y, number nx, number ny
local function nearest_on(piece, child, x, y, inset)
  local points, best, best_x, best_y, nx, ny = piece.points, math.huge, x, y, 0, 0
  for i = child and 2 * child - 1 or 1, child and 2 * child - 1 or #points - (piece.is_chain and 2 or 0), 2 do
    local x1, y1 = points[i], points[i + 1]
    local dx, dy = (points[i + 2] or points[1]) - x1, (points[i + 3] or points[2]) - y1
    local length = math.sqrt(dx * dx + dy * dy)
    local along = math.max(inset, math.min(length - inset, ((x - x1) * dx + (y - y1) * dy) / length)) / length
    local px, py = x1 + along * dx, y1 + along * dy
    if (px - x) ^ 2 + (py - y) ^ 2 < best then
      best, best_x, best_y, nx, ny = (px - x) ^ 2 + (py - y) ^ 2, px, py, dy / length, -dx / length
    end
  end
  return best_x, best_y, nx, ny
end

-- ---- The one-way rule, as csrc/core/contact/one_way.h explains it. Lengths are metres, and y points up. ----

local FEET_MARGIN, SQUARE_ON, SAME_LINE, STANDING, RISE = 0.02, 0.99, 0.01, 0.05, 0.005
local DROP_DEPTH, DROP_STEPS, CREEP = 0.25, 8, 1e-5

---@class tileweld.baked.Ledge A segment from left to right, and its normal.
---@field x1 number
---@field y1 number
---@field x2 number
---@field y2 number
---@field nx number
---@field ny number

---@return tileweld.baked.Ledge
local function make_ledge(x1, y1, x2, y2)
  local meter, length = physics.getMeter(), math.sqrt((x2 - x1) ^ 2 + (y2 - y1) ^ 2)
  if x1 > x2 then
    x1, y1, x2, y2 = x2, y2, x1, y1
  end
  local nx, ny = (y2 - y1) / length, (x2 - x1) / length
  return { x1 = x1 / meter, y1 = -y1 / meter, x2 = x2 / meter, y2 = -y2 / meter, nx = nx, ny = ny }
end

local function height_over(ledge, x, y)
  return (x - ledge.x1) * ledge.nx + (y - ledge.y1) * ledge.ny
end

local function height_at(ledge, x)
  local along = x <= ledge.x1 and 0 or x >= ledge.x2 and 1 or (x - ledge.x1) / (ledge.x2 - ledge.x1)
  return ledge.y1 + (ledge.y2 - ledge.y1) * along
end

local function is_on_a_line(ledges, ledge)
  for _, old in ipairs(ledges) do
    if
      math.max(math.abs(height_over(ledge, old.x1, old.y1)), math.abs(height_over(ledge, old.x2, old.y2))) < SAME_LINE
    then
      return true
    end
  end
  return false
end

---@class tileweld.baked.Moment A body in one step.
---@field x number In LÖVE's units, with y down.
---@field y number
---@field angle number
---@field held tileweld.baked.Ledge[] The ledges that held it.
---@field rose boolean Whether its feet were rising through one.

---@class tileweld.baked.OneWay The rule's memory of one body.
---@field contacts integer With one-way pieces, held or not.
---@field discs? number[][] Its solid shapes.
---@field now? tileweld.baked.Moment
---@field before? tileweld.baked.Moment
---@field drop? { from: tileweld.baked.Moment, steps: integer }

---How far a body's feet and its centre are above a ledge.
---@return number feet, number centre
local function measure(discs, moment, ledge)
  local meter, cos, sin = physics.getMeter(), math.cos(moment.angle), math.sin(moment.angle)
  local left, bottom, right, top, over_line = math.huge, math.huge, -math.huge, -math.huge, math.huge
  for _, disc in ipairs(discs) do
    local x, y = (moment.x + cos * disc[1] - sin * disc[2]) / meter, -(moment.y + sin * disc[1] + cos * disc[2]) / meter
    local radius = disc[3] / meter
    over_line = math.min(over_line, height_over(ledge, x, y) - radius)
    left, right = math.min(left, x - radius), math.max(right, x + radius)
    bottom, top = math.min(bottom, y - radius), math.max(top, y + radius)
  end
  local highest, middle = math.max(height_at(ledge, left), height_at(ledge, right)), (bottom + top) / 2
  return math.max(over_line, bottom - highest),
    math.max(height_over(ledge, (left + right) / 2, middle), middle - highest)
end

---@param state tileweld.baked.OneWay
local function has_moved(state, body)
  local now, x, y, angle = state.now, body:getTransform()
  return not now or x ~= now.x or y ~= now.y or angle ~= now.angle
end

---Begins a new step for the rule. The tables of the step before last are used again, so that this makes no garbage.
---@param state tileweld.baked.OneWay
local function advance(state, body)
  local drop, now = state.drop, state.before
  if not now or now == state.now or (drop and now == drop.from) then
    now = { x = 0, y = 0, angle = 0, held = {}, rose = false }
  end
  now.rose, now.x, now.y, now.angle = false, body:getTransform()
  for i = #now.held, 1, -1 do
    now.held[i] = nil
  end
  state.before, state.now = state.now or { x = now.x, y = now.y, angle = now.angle, held = {}, rose = false }, now
  if drop then
    local meter = physics.getMeter()
    local fallen, earlier = math.abs(now.y - drop.from.y) / meter, math.abs(state.before.y - drop.from.y) / meter
    drop.steps = drop.steps - 1
    state.drop = (drop.steps > 0 or (fallen > earlier + CREEP and earlier < DROP_DEPTH)) and drop or nil
  end
end

---Whether a contact holds. Nothing says when the game steps, so a step is counted whenever the body has moved.
---@param state tileweld.baked.OneWay
---@param ledge tileweld.baked.Ledge
---@param nx number From the ledge towards the body.
---@param ny number
local function holds(state, body, ledge, nx, ny)
  if not state.discs then
    state.discs = {}
    for _, fixture in ipairs(body[FIXTURES](body)) do
      state.discs = fixture:isSensor() and state.discs or discs_of(fixture, state.discs)
    end
  end
  if has_moved(state, body) then
    advance(state, body)
  end
  local discs, now, before = state.discs, assert(state.now), assert(state.before)
  local pushes_up = ny > UPRIGHT or nx * ledge.nx + ny * ledge.ny > SQUARE_ON
  if not pushes_up or (state.drop and measure(discs, state.drop.from, ledge) < STANDING) then
    return false
  end
  local feet_before, feet, centre = measure(discs, before, ledge), measure(discs, now, ledge)
  local was_above, was_held = feet_before >= -FEET_MARGIN, is_on_a_line(before.held, ledge)
  if not (feet >= -FEET_MARGIN or (centre > 0 and was_held) or was_above) then
    return false
  elseif feet < STANDING and feet - feet_before > RISE and (before.rose or not was_above) and not was_held then
    now.rose = true
    return false
  elseif not is_on_a_line(now.held, ledge) then
    now.held[#now.held + 1] = ledge
  end
  return true
end

-- ---- What the game's callbacks hear ----

---@class tileweld.baked.Piece One fixture.
---@field ground tileweld.baked.Terrain
---@field material table
---@field points number[]
---@field is_chain boolean
---@field first integer Added to a segment's number, this tells it from all others in the World.
---@field touches table<table, table<integer, tileweld.baked.Touch>> Its material's, by the game's fixture and side.

---@class tileweld.baked.Touch What the game hears of: a fixture on one side of one material, over any contacts.
---@field a table The fixtures that its beginning named.
---@field b table
---@field sides table<integer, tileweld.baked.Touch> Where it is listed.
---@field side integer
---@field count integer Of the contacts that support it.
---@field place tileweld.baked.Place

---@class tileweld.baked.Entry One of the engine's touching contacts.
---@field contact table
---@field piece tileweld.baked.Piece
---@field fixture table The game's.
---@field sign number What makes LÖVE's normal point out of the ground.
---@field touch? tileweld.baked.Touch
---@field ledge? tileweld.baked.Ledge
---@field one_way? tileweld.baked.OneWay

---@class tileweld.baked.Relay Stands between one World and the game's callbacks, for all its baked terrains.
---@field world table
---@field grounds tileweld.baked.Terrain[]
---@field pieces table<table, tileweld.baked.Piece> By fixture.
---@field segments integer
---@field entries table<table, table<integer, tileweld.baked.Entry>> By the game's fixture, and segment.
---@field one_ways table<table, tileweld.baked.OneWay> By body.
---@field places table<table, tileweld.baked.Place> Where the touch began, by the contact of its end.
---@field crossing tileweld.baked.Touch[] Between two pieces of a sensor.
---@field game table<integer, function?> The game's four callbacks.
---@field ours table<integer, function?> What the World was last given.
---@field inner table<function, function|false> The game's callback inside each wrapper.
---@field thread? thread
local Relay = {}
Relay.__index = Relay

local BEGIN, END, PRE_SOLVE, POST_SOLVE = 1, 2, 3, 4
local relays = setmetatable({}, { __mode = "kv" }) -- by World; its terrains and its callbacks keep a relay alive

---@return table item `by_key[key]`, which is made if it is missing.
local function table_at(by_key, key)
  by_key[key] = by_key[key] or {}
  return by_key[key]
end

---@return tileweld.baked.Relay
function Relay.of(world)
  local relay = relays[world]
  if not relay then
    relay = { world = world, grounds = {}, pieces = {}, segments = 0, crossing = {}, game = {}, ours = {} }
    for _, name in ipairs({ "entries", "one_ways", "places", "inner" }) do
      relay[name] = setmetatable({}, WEAK_KEYS)
    end
    relays[world] = setmetatable(relay, Relay)
  end
  return relay
end

---@return tileweld.baked.OneWay
function Relay:one_way(body)
  self.one_ways[body] = self.one_ways[body] or { contacts = 0 }
  return self.one_ways[body]
end

function Relay:tell(slot, ...)
  if self.game[slot] then
    self.game[slot](...)
  end
end

---@return tileweld.baked.Piece? piece
---@return table fixture The other one.
---@return integer child The piece's segment.
---@return number sign
function Relay:split(a, b, contact)
  local child_a, child_b = contact:getChildren()
  if self.pieces[a] then
    return self.pieces[a], b, child_a, 1
  end
  return self.pieces[b], a, child_b, -1
end

---Finds the entry of a contact with the ground, or makes it.
---@return tileweld.baked.Entry entry
---@return boolean is_new
---@return integer key
function Relay:entry(a, b, contact)
  local piece, fixture, child, sign = self:split(a, b, contact)
  ---@cast piece -?
  local entries, key = table_at(self.entries, fixture), piece.first + child
  if entries[key] then
    return entries[key], false, key
  end
  local entry = { contact = contact, piece = piece, fixture = fixture, sign = sign }
  if piece.material.one_way and not fixture:isSensor() then
    local at, body = piece.points, fixture:getBody()
    local i, state = 2 * child - 1, self:one_way(body)
    if state.contacts == 0 and has_moved(state, body) then
      state.now, state.before, state.drop = nil, nil, nil -- it comes from elsewhere
    end
    state.contacts, state.discs, entry.one_way = state.contacts + 1, nil, state
    entry.ledge = make_ledge(piece.ground._body:getWorldPoints(at[i], at[i + 1], at[i + 2], at[i + 3]))
  end
  entries[key] = entry
  return entry, true, key
end

---Lets an entry support a touch.
---@param entry tileweld.baked.Entry
---@return boolean began
local function join(entry, a, b, contact)
  local sides, side = table_at(entry.piece.touches, entry.fixture), 0
  if contact:getPositions() then
    local nx, ny = contact:getNormal()
    side = math.abs(ny) > UPRIGHT and (ny * entry.sign < 0 and 1 or 2) or (nx * entry.sign < 0 and 3 or 4)
  end
  local began = not sides[side]
  if began then
    sides[side] = { a = a, b = b, sides = sides, side = side, count = 0, place = entry.piece.ground:_locate(contact) }
  end
  entry.touch, sides[side].count = sides[side], sides[side].count + 1
  return began
end

---@param entry tileweld.baked.Entry
---@return tileweld.baked.Touch? touch If the entry was its last support.
local function leave(entry)
  local touch = entry.touch
  if touch then
    entry.touch, touch.count = nil, touch.count - 1
    return touch.count == 0 and touch or nil
  end
end

---@return tileweld.baked.Touch? touch As from `leave`.
function Relay:exit(entry, key)
  if entry.one_way then
    entry.one_way.contacts, entry.one_way.discs = entry.one_way.contacts - 1, nil
  end
  self.entries[entry.fixture][key] = nil
  return leave(entry)
end

---What LÖVE's own Contact would answer once the two have parted. Its other methods do nothing.
local function parted_contact(touch)
  local a, b, normal = touch.a, touch.b, touch.place.normal
  local sign = a:getBody() == touch.place.terrain._body and 1 or -1
  -- stylua: ignore
  local answers = {
    getFixtures = { a, b }, getShapes = { a, b }, getNormal = { normal[1] * sign, normal[2] * sign },
    getFriction = { math.sqrt(a:getFriction() * b:getFriction()) }, getTangentSpeed = { 0 },
    getRestitution = { math.max(a:getRestitution(), b:getRestitution()) },
    isTouching = { false }, isDestroyed = { false }, isEnabled = { true }, type = { "Contact" },
  }
  return setmetatable({}, {
    __index = function(_, name)
      return function()
        return rawget(_G, "unpack")(answers[name] or {})
      end
    end,
  })
end

---@param touch tileweld.baked.Touch
---@param contact? table
function Relay:finish(touch, contact)
  contact = contact or parted_contact(touch)
  touch.sides[touch.side], touch.count, self.places[contact] = nil, -1, touch.place
  self:tell(END, touch.a, touch.b, contact)
end

---Whether a fixture has left one piece of a sensor for another, whose contact comes later in this step.
---@param entry tileweld.baked.Entry
function Relay:is_crossing(entry)
  local found = false
  if entry.piece.material.sensor and self.world:isLocked() then
    local x1, y1, x2, y2 = bounds_of(entry.fixture)
    self.world[QUERY](self.world, x1, y1, x2, y2, function(other)
      local piece = self.pieces[other]
      found = piece and piece.touches == entry.piece.touches and physics.getDistance(other, entry.fixture) == 0
      return not found
    end)
  end
  return found
end

-- What happens for a contact with the ground, in each of the four callbacks.
local ON_GROUND = {}

ON_GROUND[BEGIN] = function(relay, a, b, contact)
  local entry = relay:entry(a, b, contact)
  if entry.piece.material.surface_speed then
    contact:setTangentSpeed(-entry.piece.material.surface_speed / physics.getMeter()) -- LÖVE does not scale it
  end
  if not entry.ledge and not entry.touch and join(entry, a, b, contact) then -- a one-way contact waits for pre-solve
    relay:tell(BEGIN, a, b, contact)
  end
end

ON_GROUND[END] = function(relay, a, b, contact)
  local entry, is_new, key = relay:entry(a, b, contact)
  local touch = relay:exit(entry, key)
  if is_new then
    relay:tell(END, a, b, contact) -- it began while the game's own callbacks were set
  elseif touch and relay:is_crossing(entry) then
    relay.crossing[#relay.crossing + 1] = touch
  elseif touch then
    relay:finish(touch, contact)
  end
end

ON_GROUND[PRE_SOLVE] = function(relay, a, b, contact)
  if (relay.pieces[a] or relay.pieces[b]).material.one_way then
    local entry, is_new = relay:entry(a, b, contact)
    local nx, ny = contact:getNormal()
    if is_new then
      join(entry, a, b, contact)
    end
    if
      entry.ledge and not holds(entry.one_way, entry.fixture:getBody(), entry.ledge, nx * entry.sign, -ny * entry.sign)
    then
      contact:setEnabled(false)
      local touch = leave(entry)
      return touch and relay:finish(touch)
    elseif not entry.touch and join(entry, a, b, contact) then
      relay:tell(BEGIN, a, b, contact)
    end
  end
  relay:tell(PRE_SOLVE, a, b, contact)
end

---A game may fetch a wrapper and call it from its next callback, so one that has been replaced only passes calls on.
function Relay:wrap(slot, callback)
  local function wrapper(a, b, ...)
    if self.ours[slot] == wrapper and (self.pieces[a] or self.pieces[b]) then
      ON_GROUND[slot](self, a, b, ...)
    elseif callback then
      callback(a, b, ...)
    end
  end
  self.inner[wrapper] = callback or false
  return wrapper
end

---Gives the World the game's callbacks: wrapped while it has baked ground, and else bare.
function Relay:set_callbacks()
  local given, has_one_way = { self.world:getCallbacks() }, false
  for _, ground in ipairs(self.grounds) do
    has_one_way = has_one_way or ground._has_one_way
  end
  for slot = BEGIN, POST_SOLVE do
    local inner = self.inner[given[slot]]
    self.game[slot] = inner == nil and given[slot] or inner or nil
    local needed = self.grounds[1] and (slot <= END or (slot == PRE_SOLVE and has_one_way))
    given[slot] = needed and self:wrap(slot, self.game[slot]) or self.game[slot]
  end
  -- Until the next World:update, LÖVE runs callbacks on the coroutine that set them, so that has to be one we keep.
  self.ours, self.thread =
    given, coroutine.create(function()
      self.world:setCallbacks(given[BEGIN], given[END], given[PRE_SOLVE], given[POST_SOLVE])
    end)
  assert(coroutine.resume(self.thread))
end

---Forgets the contacts that ended while the game's own callbacks were set.
function Relay:forget_ended()
  for _, entries in each(self.entries) do
    for key, entry in each(entries) do
      local usable, destroyed = pcall(entry.contact.isDestroyed, entry.contact) -- the game may have released it
      local touch = usable and destroyed and self:exit(entry, key)
      if touch then
        touch.sides[touch.side] = nil
      end
    end
  end
end

---Forgets the terrains whose bodies have gone. LÖVE keeps one that is destroyed in a step until that is over.
---@return boolean any
function Relay:forget_destroyed()
  local count = #self.grounds
  for i = count, 1, -1 do
    if self.grounds[i]._body:isDestroyed() then
      local ground = table.remove(self.grounds, i)
      for fixture, piece in each(self.pieces) do
        self.pieces[fixture] = piece.ground ~= ground and piece or nil
      end
    end
  end
  return #self.grounds < count
end

function Relay:update()
  local ours, begin, finish, pre_solve, post_solve = self.ours, self.world:getCallbacks()
  local same = begin == ours[BEGIN] and finish == ours[END] and pre_solve == ours[PRE_SOLVE]
  if self:forget_destroyed() or not same or post_solve ~= ours[POST_SOLVE] then
    self:set_callbacks()
    self:forget_ended()
  end
  while self.crossing[1] and not self.world:isLocked() do
    local touch = table.remove(self.crossing, 1)
    if touch.count == 0 and not touch.a:isDestroyed() and not touch.b:isDestroyed() then
      self:finish(touch) -- the contact that it was waiting for never came
    end
  end
end

-- ---- The terrain ----

---@class tileweld.baked.Place
---@field terrain tileweld.baked.Terrain
---@field x number
---@field y number
---@field normal number[] Out of the ground; 0, 0 inside a sensor.
---@field friction number
---@field one_way boolean
---@field surface_speed? number
---@field properties table
---@field col? integer
---@field row? integer

---A baked level in a love.physics World.
---@class tileweld.baked.Terrain
---@field _relay tileweld.baked.Relay
---@field _body table
---@field _level table
---@field _meter number
---@field _has_one_way boolean
---@field _destroyed boolean
local Terrain = {}
Terrain.__index = Terrain

local function check_self(self)
  if getmetatable(self) ~= Terrain then
    fail("self: expected a baked terrain (call its methods with a colon)")
  end
end

local function check_alive(self)
  if Terrain.is_destroyed(self) then
    fail("the terrain has been destroyed")
  elseif physics.getMeter() ~= self._meter then
    local text = "love.physics.setMeter changed the meter from %.14g to %.14g: call it before making the terrain"
    fail(text, self._meter, physics.getMeter())
  end
end

---@param piece tileweld.baked.Piece
---@param child? integer
---@return tileweld.baked.Place
function Terrain:_place(piece, child, x, y, nx, ny)
  local level, material = self._level, piece.material
  local place = { terrain = self, x = x, y = y, normal = { nx, ny } }
  place.friction, place.one_way, place.properties = material.friction, material.one_way, material.properties
  place.surface_speed = material.surface_speed
  if level.grid then
    x, y = self._body:getLocalPoint(x, y)
    if nx ~= 0 or ny ~= 0 then -- a point on the outline may be on a cell's border too, so go a little inside
      local inset = math.min(level.tile_width, level.tile_height) / 1000
      x, y, nx, ny = nearest_on(piece, child, x, y, 2 * inset)
      x, y = x - nx * inset, y - ny * inset
    end
    place.col = math.floor((x - level.grid.x) / level.tile_width)
    place.row = math.floor((y - level.grid.y) / level.tile_height)
  end
  return place
end

---@return tileweld.baked.Place?
function Terrain:_locate(contact)
  local a, b = contact[FIXTURES](contact)
  local piece, fixture, child, sign = self._relay:split(a, b, contact)
  if not piece or piece.ground ~= self then
    return nil
  end
  local segment, x1, y1, x2, y2 = piece.is_chain and child or nil, contact:getPositions()
  if x1 then
    local nx, ny = contact:getNormal()
    return self:_place(piece, segment, (x1 + (x2 or x1)) / 2, (y1 + (y2 or y1)) / 2, nx * sign, ny * sign)
  end
  -- A sensor's contact has no points: take the point of the piece that is nearest to the fixture's centre.
  x1, y1, x2, y2 = bounds_of(fixture)
  local x, y, nx, ny = (x1 + x2) / 2, (y1 + y2) / 2, 0, 0
  if piece.is_chain or not (sign > 0 and a or b):testPoint(x, y) then
    x, y = self._body:getLocalPoint(x, y)
    x, y, nx, ny = nearest_on(piece, segment, x, y, 0)
    x, y = self._body:getWorldPoint(x, y)
  end
  return self:_place(piece, segment, x, y, nx, ny)
end

---The place of a contact, or of a ray's hit. In an end callback it is where that touch began.
---@param subject table A Contact, or a Fixture followed by the rest of a ray callback's arguments.
---@param x? number
---@param y? number
---@param nx? number
---@param ny? number
---@return tileweld.baked.Place? place Nil for anything that is not this terrain.
function Terrain:locate(subject, x, y, nx, ny)
  check_self(self)
  local began, piece = self._relay.places[subject], self._relay.pieces[subject]
  if began then
    return began.terrain == self and began or nil
  elseif is_a(subject, "Contact") then
    return not subject:isDestroyed() and self:_locate(subject) or nil
  elseif not is_a(subject, MERGED and "Shape" or "Fixture") then
    fail("locate: expected a love.physics Contact, or a Fixture with a point and a normal, got a %s", type(subject))
  elseif not are_finite({ x, y, nx, ny }, 4) then
    fail("locate: expected the finite numbers x, y, nx and ny after the Fixture")
  end
  return piece and piece.ground == self and self:_place(piece, nil, x, y, nx, ny) or nil
end

---Wraps the callbacks again if the game has set others. Call it before each World:update.
function Terrain:update()
  check_alive(self)
  self._relay:update()
end

---Lets a body fall through the one-way platform that it stands on.
---@param body table A love.physics Body.
function Terrain:drop_through(body)
  check_alive(self)
  if not is_a(body, "Body") or body:isDestroyed() or body:getWorld() ~= self._relay.world then
    fail("body: expected a live love.physics Body of the terrain's World")
  end
  local state = self._relay:one_way(body)
  if state.contacts == 0 then
    state.now, state.before = nil, nil
  end
  advance(state, body)
  state.drop = { from = assert(state.now), steps = DROP_STEPS }
  body:setAwake(true)
end

---@return boolean
function Terrain:is_destroyed()
  check_self(self)
  return self._destroyed or self._body:isDestroyed()
end

---Takes the terrain out of its World: at once, or at the end of the running step. Doing so again does nothing.
function Terrain:destroy()
  if not Terrain.is_destroyed(self) then
    self._relay:update()
    self._destroyed = true
    self._body:destroy()
    self._relay:update()
  end
end

-- ---- Building ----

local function check_points(points, name, least, most)
  local valid = type(points) == "table" and #points % 2 == 0 and #points >= 2 * least and #points <= 2 * most
  if not (valid and are_finite(points, #points)) then
    fail("%s: expected a flat list of %s x, y pairs", name, least == most and least or least .. " or more")
  end
end

local function is_material(it)
  return type(it) == "table"
    and are_finite({ it.friction, it.restitution, it.category, it.mask, it.surface_speed or 0 }, 5)
end

local function check_level(level)
  if type(level) ~= "table" or level.format ~= "tileweld" then
    fail("level: expected the table in a file that `tileweld --lua` wrote, as require or dofile gives it")
  elseif level.version ~= VERSION then
    local text = "level: it is in version %s of the baked format, and this tileweld.baked reads version %d"
    fail(text .. ": copy the baked.lua of the tileweld that made it", tostring(level.version), VERSION)
  end
  check_points({ level.tile_width, level.tile_height }, "level.tile_width and tile_height", 1, 1)
  if level.grid ~= nil then
    check_points(type(level.grid) == "table" and { level.grid.x, level.grid.y }, "level.grid", 1, 1)
  end
  local cell, meter = math.min(level.tile_width, level.tile_height), physics.getMeter()
  if cell < SMALLEST_CELL * meter then
    local text = "level: cells of %.14g are too small for LÖVE's meter of %.14g: bake it with --tile-size, or call "
    fail(text .. "love.physics.setMeter", cell, meter)
  end
  for _, name in ipairs({ "materials", "edges", "rectangles", "polygons" }) do
    if type(level[name]) ~= "table" then
      fail("level.%s: expected a list, got a %s", name, type(level[name]))
    end
    for i, item in ipairs(level[name]) do
      local material = name == "materials" and item or type(item) == "table" and level.materials[item.material]
      if not is_material(material) then
        fail("level.%s[%d]: expected a material with its friction, restitution, category and mask", name, i)
      end
    end
  end
end

---An edge without the segments that are too short for Box2D, as there may be if it was baked for a smaller meter.
---@return table? edge Nil if nothing is left of it.
local function fit_edge(edge, name)
  check_points(edge.points, name .. ".points", 2, math.huge)
  check_points(edge.before, name .. ".before", 1, 1)
  check_points(edge.after, name .. ".after", 1, 1)
  local points, least, kept = edge.points, (1.1 * SHORTEST * physics.getMeter()) ^ 2, { edge.points[1], edge.points[2] }
  local function is_apart(i)
    return (points[i] - kept[#kept - 1]) ^ 2 + (points[i + 1] - kept[#kept]) ^ 2 > least
  end
  for i = 3, #points, 2 do
    while i == #points - 1 and #kept > 2 and not is_apart(i) do -- the last point stays, as the next edge begins there
      table.remove(kept)
      table.remove(kept)
    end
    if is_apart(i) then
      kept[#kept + 1] = points[i]
      kept[#kept + 1] = points[i + 1]
    end
  end
  return kept[3] and { points = kept, before = edge.before, after = edge.after, material = edge.material }
end

---What goes into the World, all of it checked: the edges, and the rectangles and polygons of sensors.
---@return { points: number[], material: integer, before?: number[], after?: number[] }[]
local function outlines_of(level)
  local outlines = {}
  for i, edge in ipairs(level.edges) do
    outlines[#outlines + 1] = fit_edge(edge, ("level.edges[%d]"):format(i))
  end
  for i, box in ipairs(level.rectangles) do
    if level.materials[box.material].sensor then
      check_points({ box.x, box.y, box.width, box.height }, ("level.rectangles[%d]"):format(i), 2, 2)
      local x1, y1, x2, y2 = box.x, box.y, box.x + box.width, box.y + box.height
      outlines[#outlines + 1] = { points = { x1, y1, x2, y1, x2, y2, x1, y2 }, material = box.material }
    end
  end
  for i, polygon in ipairs(level.polygons) do
    if level.materials[polygon.material].sensor then
      check_points(polygon.points, ("level.polygons[%d].points"):format(i), 3, 8)
      outlines[#outlines + 1] = polygon
    end
  end
  return outlines
end

---@return table? fixture Nil for a polygon that is too small for Box2D, which a real terrain leaves out too.
local function attach(body, outline)
  local shape
  if outline.before then
    shape = MERGED and physics.newChainShape(body, false, outline.points)
      or physics.newChainShape(false, outline.points)
    shape:setPreviousVertex(outline.before[1], outline.before[2])
    shape:setNextVertex(outline.after[1], outline.after[2])
  else
    local made
    made, shape = pcall(function()
      return MERGED and physics.newPolygonShape(body, outline.points) or physics.newPolygonShape(outline.points)
    end)
    shape = made and shape or nil
  end
  return shape and (MERGED and shape or physics.newFixture(body, shape, 0))
end

---@class tileweld.baked.Options
---@field origin? number[] Where the level's 0, 0 lies in the World, as { x, y }.
---@field fixture? fun(fixture: table, material: table) Called with each fixture, once all have been made.

---@return tileweld.baked.Options
local function check_options(options)
  if options ~= nil and type(options) ~= "table" then
    fail("options: expected a table, got a %s", type(options))
  end
  for name, value in each(options or {}) do
    if name == "origin" then
      check_points(value, name, 1, 1)
    elseif name ~= "fixture" then
      fail('options: unknown option "%s" (known: origin, fixture)', tostring(name))
    elseif type(value) ~= "function" then
      fail("fixture: expected a function, got a %s", type(value))
    end
  end
  return options or {}
end

---Builds a baked level into a love.physics World.
---@param world table
---@param level table What the file that `tileweld --lua` wrote returns.
---@param options? tileweld.baked.Options
---@return tileweld.baked.Terrain
function baked.terrain(world, level, options)
  if not is_a(world, "World") or world:isDestroyed() then
    fail("world: expected a live love.physics World")
  elseif world:isLocked() then
    fail("a terrain cannot be made inside one of its world's callbacks")
  end
  options = check_options(options)
  check_level(level)
  local outlines, relay, origin = outlines_of(level), Relay.of(world), options.origin or { 0, 0 }
  local self = { _relay = relay, _level = level, _meter = physics.getMeter(), _has_one_way = false, _destroyed = false }
  self._body = physics.newBody(world, origin[1], origin[2], "static")
  setmetatable(self, Terrain)
  local fixtures, touches = {}, {}
  for _, outline in ipairs(outlines) do
    local material, fixture = level.materials[outline.material], attach(self._body, outline)
    if fixture then
      fixture:setFriction(material.friction)
      fixture:setRestitution(material.restitution)
      fixture:setFilterData(material.category, material.mask, 0)
      fixture:setSensor(material.sensor == true)
      touches[material] = touches[material] or setmetatable({}, WEAK_KEYS)
      local piece = { ground = self, material = material, points = outline.points, touches = touches[material] }
      piece.is_chain, piece.first = outline.before ~= nil, relay.segments
      fixtures[#fixtures + 1], relay.pieces[fixture], relay.segments = fixture, piece, relay.segments + #piece.points
      self._has_one_way = self._has_one_way or material.one_way
    end
  end
  relay:update()
  relay.grounds[#relay.grounds + 1] = self
  relay:set_callbacks()
  local ok, message = pcall(function()
    for _, fixture in ipairs(fixtures) do
      if options.fixture then
        options.fixture(fixture, relay.pieces[fixture].material)
      end
    end
  end)
  if not ok then
    self:destroy()
    error(message, 0)
  end
  return self
end

return baked
