-- An end of contact that is delivered after an edit names objects that LÖVE has destroyed by then, and LÖVE raises
-- on any use of those. Games ask them for their user data and their body, and keep them as table keys, so they have
-- to be the same values as in the beginning, and to go on answering.
local stand_ins = {}

local unpack = rawget(table, "unpack") or rawget(_G, "unpack")

local FIXTURE_GETTERS = "getUserData getBody getType isSensor getFriction getRestitution getDensity "
  .. "getFilterData getCategory getMask getGroupIndex"
local BODY_GETTERS = "getUserData getWorld getType getPosition getX getY getAngle getLinearVelocity"

---@return function method One that returns these values.
local function answer(...)
  local count, values = select("#", ...), { ... }
  return function()
    return unpack(values, 1, count)
  end
end

---A metatable with which the object gives today's answers once it has been destroyed.
local function remember(object, getters)
  local class = getmetatable(object).class or getmetatable(object)
  local methods = setmetatable({}, { __index = class })
  for name in getters:gmatch("%S+") do
    local saved = answer(class[name](object))
    methods[name] = function(self)
      return (self:isDestroyed() and saved or class[name])(self)
    end
  end
  return { class = class, __index = methods, __gc = class.__gc, __eq = class.__eq, __tostring = class.__tostring }
end

---Saves what a fixture and its body answer now, and changes neither.
---@param fixture table A live one.
---@return fun(even_alive?: boolean) keep_answering Gives those answers back to whichever of the two has been destroyed.
function stand_ins.save(fixture)
  local body = fixture:getBody()
  local metatables = { remember(fixture, FIXTURE_GETTERS), remember(body, BODY_GETTERS) }
  return function(even_alive)
    for i, object in ipairs({ fixture, body }) do
      if even_alive or object:isDestroyed() then
        debug.setmetatable(object, metatables[i])
      end
    end
  end
end

-- What LÖVE's own Contact answers once the two have parted.
-- stylua: ignore
local PARTED = { __index = {
  setEnabled = answer(), setFriction = answer(), setRestitution = answer(), setTangentSpeed = answer(),
  resetFriction = answer(), resetRestitution = answer(), getPositions = answer(), getTangentSpeed = answer(0),
  isTouching = answer(false), isDestroyed = answer(false), isEnabled = answer(true),
  type = answer("Contact"), release = answer(true),
  typeOf = function(_, name) return name == "Contact" or name == "Object" end,
} }

---@param touch tileweld.love.Touch
---@return table contact For an end that the engine does not know of.
function stand_ins.contact(touch)
  local a, b = touch.first.a, touch.first.b
  local contact = { getFixtures = answer(a, b), getShapes = answer(a, b), getNormal = answer(touch.nx, touch.ny) }
  contact.getChildren = answer(touch.first.child_a, touch.first.child_b)
  function contact.getFriction()
    return math.sqrt(a:getFriction() * b:getFriction())
  end
  function contact.getRestitution()
    return math.max(a:getRestitution(), b:getRestitution())
  end
  return setmetatable(contact, PARTED)
end

return stand_ins
