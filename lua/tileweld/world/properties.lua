-- A body's plain properties: values that the engine keeps and that nothing else depends on. Each is an option of
-- `world:body`, has a getter and a setter, and has a line in each driver's `set_property`.
local check = require("tileweld.base.check")
local limits = require("tileweld.base.limits")

---@class tileweld.Property
---@field name string
---@field default number|boolean The same as every engine's.
---@field low? number
---@field high? number

---@class tileweld.BodyProperties
---@field bullet fun(self): boolean
---@field set_bullet fun(self, value: boolean)
---@field gravity_scale fun(self): number
---@field set_gravity_scale fun(self, value: number)
---@field linear_damping fun(self): number
---@field set_linear_damping fun(self, value: number)
---@field angular_damping fun(self): number
---@field set_angular_damping fun(self, value: number)

---@type tileweld.Property[]
local list = {
  { name = "bullet", default = false },
  { name = "gravity_scale", default = 1, low = -limits.gravity_scale, high = limits.gravity_scale },
  { name = "linear_damping", default = 0, low = 0, high = limits.damping },
  { name = "angular_damping", default = 0, low = 0, high = limits.damping },
}

local properties = { list = list, defaults = {} }

for _, property in ipairs(list) do
  properties.defaults[property.name] = property.default
end

---@param property tileweld.Property
---@param value any
---@return number|boolean
function properties.check(property, value)
  if property.low then
    return (check.number(value, property.name, property.low, property.high))
  end
  return (check.type(value, property.name, "boolean"))
end

return properties
