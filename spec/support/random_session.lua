-- Makes random calls from a list, often with junk, and notes the errors that come from a missing check.
--
-- TILEWELD_CALLS sets the number of calls and TILEWELD_SEED the seed, which repeats a run. TILEWELD_FINALIZERS leaves
-- it to the collector when finalizers run, so that they also come inside calls; such a run does not repeat.
local Chaos = require("spec.support.chaos")
local api = require("spec.support.api")
local on_collection = require("spec.support.on_collection")

local unpack = rawget(table, "unpack") or rawget(_G, "unpack")

local MOST_ARGUMENTS, MOST_DEPTH = 8, 3

local FREE_FINALIZERS = os.getenv("TILEWELD_FINALIZERS")

local Session = {}
Session.__index = Session

---@param subject table Its `calls` makes the list, `pools` has the number of objects to keep of each kind, `owned`
---those kinds that are destroyed when they drop out, `doomed` those that finalizers destroy, and `tidy(session)` keeps
---the cost of steps down.
function Session.new(subject, junk_rate, wildness)
  local self = setmetatable({ chaos = Chaos.new(), subject = subject, junk_rate = junk_rate, pools = {} }, Session)
  self.kinds = {}
  self.digest = 0
  self.made, self.events, self.depth, self.succeeded, self.faults, self.deck = 0, 0, 0, {}, {}, {}
  for kind in pairs(subject.pools) do
    self.pools[kind], self.kinds[#self.kinds + 1] = {}, kind
  end
  table.sort(self.kinds)
  self.calls = subject.calls(self.chaos, function(kind)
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
  if type(object) ~= "table" then
    return false
  end
  local is_game = object.warnings ~= nil
  return object.removed or is_game and not object.level or object.is_destroyed and object:is_destroyed()
end

---Mostly a live one. The subject may know how to `find` one that no call makes.
function Session:any(kind)
  if self.subject.find and self.subject.find[kind] and self.chaos:chance(0.9) then
    return self.subject.find[kind](self)
  end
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
  local slot = #pool < self.subject.pools[kind] and #pool + 1 or self.chaos:integer(1, #pool)
  for i, other in ipairs(pool) do
    slot = is_dead(other) and self.chaos:chance(0.7) and i or slot
  end
  local old = pool[slot]
  pool[slot] = object
  if kind == "remover" and old then
    old()
  elseif old and (self.subject.owned[kind] or kind == "world" and self.chaos:chance(0.5)) then
    pcall(old.destroy, old)
  end
end

function Session:handle(contact)
  self.events = self.events + 1
  if self.depth < MOST_DEPTH and self.chaos:chance(0.2) then
    local victim = self.chaos:chance(0.2) and type(contact) == "table" and (contact.other_shape or contact.body)
    if type(victim) == "table" then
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
    or message:find("module .* not found")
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
    return chaos:chance(0.2) and chaos:pick(self.pools[chaos:pick(self.kinds)]) or chaos:junk()
  end)
  self.made, self.depth = self.made + 1, self.depth + 1
  local count = MOST_ARGUMENTS
  while count > 0 and values[count] == nil do
    count = count - 1
  end
  self:judge(call, pcall(owner[name], unpack(values, 1, count)))
  self.depth = self.depth - 1
end

function Session:run(count)
  local chaos, suspended = self.chaos, nil
  while self.made < count and #self.faults < 10 do
    self.depth = 0
    if self.made % 100 == 0 then
      self.subject.tidy(self)
    end
    if chaos:chance(0.05) then
      suspended = suspended and coroutine.status(suspended) == "suspended" and chaos:chance(0.5) and suspended
        or coroutine.create(self.call)
      self.yielding = true
      coroutine.resume(suspended, self)
      self.yielding = false
    elseif chaos:chance(0.002) then
      local doomed = self:any(chaos:pick(self.subject.doomed))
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
  for _, world in ipairs(self.pools.world or self.pools.game) do
    world:destroy()
  end
  return self
end

---Goes on until every call has worked at least once, or for a long time, and gives what is wrong.
function Session:findings()
  local most = self.made + 50000
  for _, call in ipairs(self.calls) do
    -- A few calls, such as a joint's length, succeed about three times in a run.
    while not (self.succeeded[call] or call.raises or self.faults[1]) and self.made < most do
      self:run(self.made + 2000)
    end
    if not (self.succeeded[call] or call.raises or self.faults[1]) then
      self.faults[1] = call[2] .. " never succeeded"
    end
  end
  return self.faults
end

---The public methods of these objects, by kind, that no call is made to.
function Session:uncalled(objects)
  local listed, missing = {}, {}
  for _, call in ipairs(self.calls) do
    listed[tostring(call[1]) .. ":" .. call[2]] = true
  end
  for kind, object in pairs(objects) do
    for _, name in ipairs(api.lua[kind]) do
      local is_missing = type(object[name]) == "function" and not listed[kind .. ":" .. name]
      missing[#missing + 1] = is_missing and kind .. ":" .. name or nil
    end
  end
  return missing
end

return Session
