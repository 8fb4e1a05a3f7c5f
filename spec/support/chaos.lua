-- Seeded random values for the misuse specs, the same on every Lua.
local Chaos = {}
Chaos.__index = Chaos

local function refuse()
  error("hostile table", 0)
end

local function nothing() end

local HOSTILE = setmetatable({}, { __index = refuse, __newindex = refuse, __len = refuse, __tostring = refuse })
local LOOP = {}
LOOP[1], LOOP.points = LOOP, LOOP

-- stylua: ignore
local JUNK = {
  0 / 0, math.huge, -math.huge, 1e308, -1e308, 1e30, 2 ^ 53, 2 ^ 31, -2 ^ 31, 2 ^ 32 + 1, 2 ^ 24 + 1, 1e-300,
  -1, 0, 0.5, rawget(math, "mininteger") or -2 ^ 63, rawget(math, "maxinteger") or 2 ^ 63,
  "", "1", "#", "%s%d", "\0\255", ("x"):rep(300), true, false,
  {}, { 1 }, { 0 / 0, 0 / 0 }, { {}, {} }, { nonsense = 1 }, HOSTILE, LOOP, nothing, coroutine.create(refuse),
  io.stdout,
}

---How many calls a spec makes: TILEWELD_CALLS, or else `usual`, and ten times that with TILEWELD_THOROUGH.
function Chaos.calls(usual)
  return tonumber(os.getenv("TILEWELD_CALLS")) or (os.getenv("TILEWELD_THOROUGH") and 10 * usual or usual)
end

---Seeded by TILEWELD_SEED, unless a seed is given.
function Chaos.new(seed)
  seed = seed or tonumber(os.getenv("TILEWELD_SEED")) or 1
  return setmetatable({ state = (seed * 7919 + 12345) % 2147483646 + 1 }, Chaos)
end

function Chaos:real(low, high)
  self.state = self.state * 48271 % 2147483647
  return low + (high - low) * self.state / 2147483647
end

function Chaos:integer(low, high)
  return math.floor(self:real(low, high + 1))
end

function Chaos:chance(probability)
  return self:real(0, 1) < probability
end

function Chaos:pick(list)
  return list[self:integer(1, #list)]
end

---Spread evenly over the magnitudes, and often at either end.
function Chaos:magnitude(low, high)
  if self:chance(0.2) then
    return self:chance(0.5) and low or high
  end
  return math.exp(self:real(math.log(low), math.log(high)))
end

function Chaos:signed(low, high)
  return self:magnitude(low, high) * (self:chance(0.5) and 1 or -1)
end

---Sometimes nil.
function Chaos:junk()
  return JUNK[self:integer(1, #JUNK + 2)]
end

---Points on an ellipse, in order.
function Chaos:ring(count, width, height, x, y)
  local points, turn = {}, self:real(0, 7)
  for i = 1, count do
    local angle = turn + (i + self:real(0, 0.9)) * 2 * math.pi / count
    points[2 * i - 1], points[2 * i] = x + width * math.cos(angle), y + height * math.sin(angle)
  end
  return points
end

---Replaces some of a table's values, also in the tables inside it, with those that `junk` gives.
function Chaos:spoil(values, probability, junk)
  local keys = {}
  for key in pairs(values) do
    keys[#keys + 1] = key
  end
  table.sort(keys, function(a, b)
    return tostring(a) < tostring(b)
  end)
  for _, key in ipairs(keys) do
    if self:chance(probability) then
      values[key] = junk()
    elseif probability > 0.02 and type(values[key]) == "table" and not getmetatable(values[key]) then
      self:spoil(values[key], probability / 2, junk)
    end
  end
end

return Chaos
