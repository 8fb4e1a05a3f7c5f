-- Checks a joint's options and its record. All is in the game's units.
local check = require("tileweld.base.check")
local each = require("tileweld.base.each")
local limits = require("tileweld.base.limits")
local numbers = require("tileweld.world.numbers")

---@alias tileweld.JointType "distance"|"revolute"|"prismatic"|"weld"|"wheel"|"mouse"

---@class tileweld.JointOptions
---@field type? tileweld.JointType
---@field record? tileweld.JointRecord In place of all options but `body`, `other` and `data`.
---@field body tileweld.Body
---@field other? tileweld.Body|tileweld.Terrain The world by default.
---@field x? number The anchor, in the world as it is now; the body's position by default.
---@field y? number
---@field other_x? number The far end of a distance joint.
---@field other_y? number
---@field length? number
---@field rope? boolean
---@field axis? [number, number]
---@field lower? number
---@field upper? number
---@field motor_speed? number
---@field motor_force? number A torque on a revolute or wheel joint.
---@field max_force? number Of a mouse joint.
---@field hertz? number
---@field damping_ratio? number
---@field break_force? number
---@field collide? boolean
---@field data? any

---All that the game has set on a joint. Its other fields are the options of the same names.
---@class tileweld.JointRecord
---@field type tileweld.JointType
---@field x number The anchor, in the body's frame.
---@field y number
---@field other_x number The other anchor, in the other's frame or else the world's. A mouse joint's target.
---@field other_y number
---@field axis? [number, number] Of length 1, in the other's frame.
---@field angle number The body's less the other's, when they were joined.
---@field length? number
---@field rope? boolean
---@field lower? number
---@field upper? number
---@field motor_speed? number
---@field motor_force? number
---@field max_force? number
---@field hertz? number
---@field damping_ratio? number
---@field break_force? number
---@field collide? boolean

local options = {}

local TYPES = { "distance", "revolute", "prismatic", "weld", "wheel", "mouse" }
local WIDEST_HINGE = 1.96 * math.pi -- Box2D 3.1 takes limits up to 0.99 pi either way

local KEYS = {
  distance = "other other_x other_y length rope hertz damping_ratio collide",
  revolute = "other lower upper motor_speed motor_force collide",
  prismatic = "other axis lower upper motor_speed motor_force collide",
  weld = "other hertz damping_ratio collide",
  wheel = "other axis lower upper motor_speed motor_force hertz damping_ratio collide",
  mouse = "hertz damping_ratio max_force",
}

---For each type, the options that it takes.
---@type table<string, table<string, boolean>>
options.TAKES = {}

local OPTIONS, RECORDS = {}, {}
for kind, text in each(KEYS) do
  local keys, fields = {}, { "angle", "other_x", "other_y" }
  options.TAKES[kind] = {}
  for key in ("type body x y " .. text .. " break_force data"):gmatch("%S+") do
    keys[#keys + 1], options.TAKES[kind][key] = key, true
    fields[#fields + 1] = not (key == "body" or key == "data" or key:find("^other")) and key or nil
  end
  OPTIONS[kind], RECORDS[kind] = check.options(kind .. " joint", keys), check.options(kind .. " joint's record", fields)
end
local check_with_record = check.options("joint with a record", { "record", "body", "other", "data" })

---@param given table
---@param checks table<string, function> By type.
---@return table copy It has only keys that suit its type.
local function copy_by_type(given, checks)
  local kind = given.type
  if kind == nil then
    check.refuse("type", 'one of "' .. table.concat(TYPES, '", "') .. '"', nil)
  end
  local copy = checks[check.choice(kind, "type", TYPES)](given)
  copy.type = kind
  return copy
end

---@param given any
---@return table copy
function options.copy(given)
  if check.type(given, "joint", "table").record ~= nil then
    return (check_with_record(given))
  end
  return (copy_by_type(given, OPTIONS))
end

---The game's units in one of the engine's, for a joint's limits, its motor's speed and its motor's force.
---@param kind tileweld.JointType
---@param meter number
---@return number limit
---@return number speed
---@return number force
function options.units(kind, meter)
  local slides = kind == "prismatic"
  return kind == "revolute" and 1 or meter, slides and meter or 1, slides and meter or meter * meter
end

---@param value any
---@param name string
---@param unit number
---@return number? force Nil for nil.
function options.force(value, name, unit)
  return value ~= nil and math.min(check.number(value, name, 0), limits.joint_force * unit) or nil
end

---@param kind tileweld.JointType
---@param speed any
---@param force any
---@param meter number
---@return number? speed Nil for no motor.
---@return number? force
function options.motor(kind, speed, force, meter)
  if speed == nil and force == nil then
    return nil, nil
  end
  local _, speed_unit, force_unit = options.units(kind, meter)
  local most = (kind == "prismatic" and limits.speed or limits.spin) * speed_unit
  speed = speed == nil and 0 or check.number(speed, "motor_speed")
  return math.max(-most, math.min(speed, most)), options.force(force, "motor_force", force_unit)
end

---@param kind tileweld.JointType
---@param lower any
---@param upper any
---@param meter number
---@return number? lower Nil for no limits.
---@return number? upper
function options.limits(kind, lower, upper, meter)
  if lower == nil and upper == nil then
    return nil, nil
  end
  local most = kind == "revolute" and 2 * math.pi or limits.moving_reach * meter
  if kind ~= "revolute" then
    lower, upper = lower == nil and -most or lower, upper == nil and most or upper
  end
  lower, upper = check.number(lower, "lower", -most, most), check.number(upper, "upper", -most, most)
  if lower > upper then
    check.fail("lower: %.14g is above upper, %.14g", lower, upper)
  elseif kind == "revolute" and upper - lower > WIDEST_HINGE then
    check.fail("upper: a hinge's limits can be at most %.3g radians apart", WIDEST_HINGE)
  end
  return lower, upper
end

---@param record tileweld.JointRecord
---@param hertz any
---@param ratio any
---@return number hertz 0 for no spring.
---@return number ratio
function options.spring(record, hertz, ratio)
  local sprung = record.type == "wheel" or record.type == "mouse"
  hertz = numbers.optional(hertz, "hertz", sprung and 5 or 0, record.type == "mouse" and 0.01 or 0, limits.hertz)
  if hertz > 0 and record.rope then
    check.fail("hertz: a rope has no spring")
  elseif hertz == 0 and ratio ~= nil and ratio ~= 0 and not sprung then
    check.fail("damping_ratio: a spring needs hertz too")
  end
  return hertz, numbers.optional(ratio, "damping_ratio", sprung and 0.7 or 0, 0, limits.damping_ratio)
end

---@param value any
---@param meter number
---@return number
function options.length(value, meter)
  return (check.number(value, "length", limits.min_size * meter, limits.moving_reach * meter))
end

---@param axis any
---@param kind tileweld.JointType
---@return number x Of a unit vector.
---@return number y
function options.axis(axis, kind)
  if axis == nil and kind ~= "prismatic" then
    return 0, 1
  elseif type(axis) ~= "table" or rawget(axis, 3) ~= nil then
    check.refuse("axis", "a list of x and y", axis)
  end
  local x, y = check.number(rawget(axis, 1), "axis[1]") + 0.0, check.number(rawget(axis, 2), "axis[2]") + 0.0
  local larger = math.max(math.abs(x), math.abs(y))
  if larger == 0 then
    check.fail("axis: it has no direction")
  elseif math.abs(x * x + y * y - 1) < 1e-12 then
    return x, y -- so that a record comes back as it was
  end
  return numbers.shortened(x / larger * 2, y / larger * 2, 1)
end

---@param x any
---@param y any
---@param prefix string
---@param meter number
---@return number x
---@return number y
function options.point(x, y, prefix, meter)
  local most = limits.extent * meter
  return check.number(x, prefix .. "x", -most, most), (check.number(y, prefix .. "y", -most, most))
end

---A checked copy of a record, with its defaults filled in.
---@param given any
---@param meter number
---@return tileweld.JointRecord
function options.record(given, meter)
  local record = copy_by_type(check.type(given, "record", "table"), RECORDS)
  local kind, takes = record.type, options.TAKES[record.type]
  for _, key in ipairs({ "x", "y", "other_x", "other_y" }) do
    check.number(record[key], key)
  end
  record.angle = numbers.angle(record.angle)
  record.rope, record.collide = check.flag(record.rope, "rope") or nil, check.flag(record.collide, "collide") or nil
  if takes.hertz then
    record.hertz, record.damping_ratio = options.spring(record, record.hertz, record.damping_ratio)
  end
  record.length = takes.length and options.length(record.length, meter)
  record.axis = takes.axis and { options.axis(record.axis, kind) }
  record.lower, record.upper = options.limits(kind, record.lower, record.upper, meter)
  record.motor_speed, record.motor_force = options.motor(kind, record.motor_speed, record.motor_force, meter)
  record.max_force = options.force(record.max_force, "max_force", meter)
  record.break_force = options.force(record.break_force, "break_force", meter)
  return record
end

return options
