-- TILEWELD_CALLS sets the number of calls and TILEWELD_SEED the seed, which repeats a run. TILEWELD_FINALIZERS leaves
-- it to the collector when finalizers run, so that they also come inside calls; such a run does not repeat.
local Chaos = require("spec.support.chaos")
local engine = require("spec.support.engine")
local on_collection = require("spec.support.on_collection")
local random_calls = require("spec.support.random_calls")
local scene = require("spec.support.scene")

local unpack = rawget(table, "unpack") or rawget(_G, "unpack")

local POOL_SIZES = { world = 2, grid = 6, terrain = 3, body = 24, shape = 24, joint = 16, room = 3, remover = 8 }
POOL_SIZES.senses = 4
local KINDS = { "world", "grid", "terrain", "body", "shape", "joint", "room", "senses" }
local MOST_ARGUMENTS, MOST_DEPTH = 8, 3

local FREE_FINALIZERS = os.getenv("TILEWELD_FINALIZERS")
local MOST_SHAPES = 4 -- on a body

local Session = {}
Session.__index = Session

function Session.new(junk_rate, wildness)
  local self = setmetatable({ chaos = Chaos.new(), junk_rate = junk_rate, pools = {}, dead = {} }, Session)
  self.digest = 0
  self.made, self.events, self.depth, self.succeeded, self.faults, self.deck = 0, 0, 0, {}, {}, {}
  for kind in pairs(POOL_SIZES) do
    self.pools[kind] = {}
  end
  self.calls = random_calls(self.chaos, function(kind)
    return self:any(kind)
  end, function(contact)
    self:handle(contact)
  end, wildness)
  for _, call in ipairs(self.calls) do
    for _ = 1, 20 * (call.weight or 1) do
      self.deck[#self.deck + 1] = call
    end
  end
  return self
end

local function is_dead(object)
  return type(object) == "table" and object.is_destroyed and object:is_destroyed()
end

---Mostly a live one.
function Session:any(kind)
  local object
  for _ = 1, 4 do
    object = self.chaos:pick(self.pools[kind])
    if not is_dead(object) then
      break
    end
  end
  return object
end

---What drops out of a pool is destroyed, or for a world often left to the collector.
function Session:keep(kind, object)
  local pool = self.pools[kind]
  local slot = #pool < POOL_SIZES[kind] and #pool + 1 or self.chaos:integer(1, #pool)
  for i, other in ipairs(pool) do
    slot = is_dead(other) and self.chaos:chance(0.7) and i or slot
  end
  local old = pool[slot]
  pool[slot] = object
  if kind == "remover" and old then
    old()
  elseif old and (kind == "terrain" or kind == "body" or kind == "world" and self.chaos:chance(0.5)) then
    pcall(old.destroy, old)
  end
end

function Session:handle(contact)
  self.events = self.events + 1
  if self.depth < MOST_DEPTH and self.chaos:chance(0.2) then
    local victim = self.chaos:chance(0.2) and (contact.other_shape or contact.body)
    if victim then
      victim:destroy()
    end
    self:call()
  elseif self.chaos:chance(0.02) then
    error("handler's own", 0)
  elseif self.yielding and self.chaos:chance(0.2) then
    coroutine.yield()
  end
end

---Our errors name their cause. These come from a check that is missing.
local function is_fault(message)
  return type(message) ~= "string"
    or (message:find("attempt to") and not message:find("yield"))
    or message:find("bad argument")
    or message:find("stack overflow")
    or message:find("within the limits")
    or message:find("index is")
end

function Session:judge(call, ok, ...)
  local result = ...
  self.digest = (self.digest * 31 + (ok and type(result) == "number" and math.abs(result) % 1e6 or ok and 1 or 2)) % 1e9
  if ok then
    self.succeeded[call] = true
    for i = 1, select("#", ...) do
      local value = select(i, ...)
      if type(value) == "number" and value - value ~= 0 then
        self.faults[#self.faults + 1] = call[2] .. " gave " .. tostring(value)
      end
    end
    if call.makes and result then
      self:keep(call.makes, result)
    end
  elseif is_fault(result) then
    self.faults[#self.faults + 1] = ("call %d, %s: %s"):format(self.made, call[2], tostring(result))
  end
end

function Session:call()
  local chaos = self.chaos
  local call = chaos:pick(self.deck)
  local kind, name, arguments = call[1], call[2], call[3]()
  local owner = type(kind) == "table" and kind or self:any(kind)
  if not owner then
    return
  end
  local values = owner == kind and arguments or { owner, unpack(arguments, 1, MOST_ARGUMENTS) }
  chaos:spoil(values, chaos:chance(self.junk_rate) and 0.3 or 0, function()
    return chaos:chance(0.2) and chaos:pick(self.pools[chaos:pick(KINDS)]) or chaos:junk()
  end)
  self.made, self.depth = self.made + 1, self.depth + 1
  self:judge(call, pcall(owner[name], unpack(values, 1, MOST_ARGUMENTS)))
  self.depth = self.depth - 1
end

---Pieces that break off are in no pool, and edits make tile bodies grow. Heaped in one place, they would cost the
---engine minutes.
function Session:sweep_up()
  for _, terrain in ipairs(self.pools.terrain) do
    local ok, pieces = pcall(terrain.pieces, terrain)
    for i = 4, ok and #pieces or 0 do
      pcall(pieces[i].destroy, pieces[i])
    end
    local counted, report = pcall(terrain.report, terrain)
    if counted and terrain:body() and terrain:body():type() ~= "static" and report.polygons > 60 then
      pcall(terrain.destroy, terrain)
    end
  end
  for _, world in ipairs(self.pools.world) do
    local ok, bodies = pcall(world.bodies, world)
    for i, body in ipairs(ok and bodies or {}) do
      if i <= #bodies - POOL_SIZES.body - 8 or #select(2, pcall(body.shapes, body)) > MOST_SHAPES then
        pcall(body.destroy, body)
      end
    end
  end
end

function Session:run(count)
  local chaos, suspended = self.chaos, nil
  while self.made < count and #self.faults < 10 do
    self.depth = 0
    if self.made % 100 == 0 then
      self:sweep_up()
    end
    if chaos:chance(0.05) then
      suspended = suspended and coroutine.status(suspended) == "suspended" and chaos:chance(0.5) and suspended
        or coroutine.create(self.call)
      self.yielding = true
      coroutine.resume(suspended, self)
      self.yielding = false
    elseif chaos:chance(0.002) then
      local doomed = self:any(chaos:pick({ "body", "body", "shape", "shape", "joint", "terrain", "world" }))
      on_collection(function()
        pcall(doomed and doomed.destroy or type, doomed)
      end)
      if not FREE_FINALIZERS then
        collectgarbage()
      end
    else
      self:call()
    end
  end
  for _, world in ipairs(self.pools.world) do
    world:destroy()
  end
  return self
end

describe("random calls on " .. engine.name, function()
  it("with junk, dead and foreign handles, hostile handlers and collection bring nothing down", function()
    local session = Session.new(0.25, 0.05):run(Chaos.calls(25000))
    local most = session.made + 50000
    for _, call in ipairs(session.calls) do
      -- A few calls, such as a joint's length, succeed about three times in a run.
      while not (session.succeeded[call] or call.raises or session.faults[1]) and session.made < most do
        session:run(session.made + 10000)
      end
      assert.same({}, session.faults)
      assert.is_true(session.succeeded[call] or call.raises, call[2] .. " never succeeded")
    end
    assert.is_true(session.events > 100)
  end)

  it("with values at the limits trip no assertion and give no NaN", function()
    local session = Session.new(0, 0.4):run(Chaos.calls(15000))
    assert.same({}, session.faults)
    assert.is_true(session.events > 10)
  end)

  it("repeat for a seed, whenever the collector runs", function()
    local first = Session.new(0.25, 0.05):run(2000)
    collectgarbage("stop")
    local second = Session.new(0.25, 0.05):run(2000)
    collectgarbage("restart")
    assert.is_true(first.digest == second.digest or FREE_FINALIZERS ~= nil)
  end)

  it("cover every public method", function()
    local listed, world = {}, engine.world()
    for _, call in ipairs(Session.new(0, 0).calls) do
      listed[tostring(call[1]) .. call[2]] = true
    end
    local body, grid = world:body(), require("tileweld").Grid.new(1, 1)
    local objects = { world = world, body = body, shape = body:circle({ radius = 1 }), grid = grid }
    objects.joint = world:joint({ type = "weld", body = world:body({ type = "dynamic" }) })
    objects.terrain = scene.terrain(world, "#")
    objects.senses = objects.shape:senses()
    local missing = {}
    for kind, object in pairs(objects) do
      for name in pairs(debug.getmetatable(object).__index) do
        missing[#missing + 1] = not (name:sub(1, 1) == "_" or listed[kind .. name]) and kind .. ":" .. name or nil
      end
    end
    assert.same({}, missing)
    world:destroy()
  end)
end)
