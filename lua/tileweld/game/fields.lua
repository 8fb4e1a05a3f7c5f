-- The fields that a game keeps on its levels and entities, apart from tileweld's own.
local each = require("tileweld.base.each")

local fields = {}

fields.OF_LEVEL = { game = true, index = true, name = true, map = true, world = true, terrain = true }
fields.OF_LEVEL.time, fields.OF_LEVEL.input = true, true
fields.OF_ENTITY = { body = true, shape = true, controller = true, removed = true }
for name in ("_level _form _serial _origin _update_origin _drawn"):gmatch("%S+") do
  fields.OF_ENTITY[name] = true -- These would be known by their first letter too, but more slowly.
end

local IS_SCALAR = { string = true, number = true, boolean = true, ["nil"] = true }
local IS_PATH = { string = true, number = true }
local byte = string.byte
local UNDERSCORE = byte("_")

---@param value any
---@return boolean
function fields.is_plain(value)
  return type(value) == "table" and getmetatable(value) == nil
end

---@param key any
---@param reserved? table<string, true> Without it, every key is the game's.
---@return boolean
function fields.is_own(key, reserved)
  return not (reserved and (reserved[key] or type(key) == "string" and byte(key) == UNDERSCORE))
end

---A shallow copy.
---@param owner table
---@param reserved? table<string, true> Leaves out these, and private names.
---@return table
function fields.of(owner, reserved)
  local copy = {}
  for key, value in each(owner) do
    if not (reserved and (reserved[key] or type(key) == "string" and byte(key) == UNDERSCORE)) then
      copy[key] = value
    end
  end
  return copy
end

---A copy of a table and of the plain tables in it, at any depth.
---@param root table
---@return table
function fields.deep_copy(root)
  local copies, queue = { [root] = {} }, { root }
  for _, original in ipairs(queue) do
    for key, value in each(original) do
      if fields.is_plain(value) and not copies[value] then
        copies[value], queue[#queue + 1] = {}, value
      end
      copies[original][key] = copies[value] or value
    end
  end
  return copies[root]
end

---@param a string|number
---@param b string|number
---@return boolean
local function key_order(a, b)
  if type(a) == type(b) then
    return a < b
  end
  return type(a) == "number"
end

---@param owner table
---@param reserved? table<string, true>
---@return (string|number)[]? keys Sorted; of the values that are neither scalars nor tileweld's.
local function keys_of_objects(owner, reserved)
  local keys
  for key, value in each(owner) do
    if
      not (reserved and reserved[key] or IS_SCALAR[type(value)])
      and fields.is_own(key, reserved)
      and IS_PATH[type(key)]
    then
      keys = keys or {}
      keys[#keys + 1] = key
    end
  end
  if keys then
    table.sort(keys, key_order)
  end
  return keys
end

local PUBLIC = {} -- Reserves only the private names.
local LONGEST_PATH = 200 -- Which ends a walk down a long linked list.

---The tables, functions and other objects in some fields and in the plain tables under them. The same code finds
---each at the same path on every run.
---@param owner table
---@param reserved? table<string, true>
---@param controller? tileweld.Controller Its fields are listed too.
---@return table<string, any>? values By path, such as "bag.3.use".
function fields.within(owner, reserved, controller)
  local keys, controller_keys = keys_of_objects(owner, reserved), controller and keys_of_objects(controller, PUBLIC)
  if not (keys or controller_keys) then
    return nil
  end
  local values, seen = {}, {}
  local queue = { { owner, "", keys }, { controller, "controller.", controller_keys } } ---@type any[]
  for _, entry in ipairs(queue) do
    local parent, prefix, list = entry[1], entry[2], entry[3]
    for index = 1, list and #list or 0 do
      local value, path = rawget(parent, list[index]), prefix .. list[index]
      values[path] = value
      if fields.is_plain(value) and not seen[value] and #path < LONGEST_PATH then
        seen[value], queue[#queue + 1] = true, { value, path .. ".", keys_of_objects(value) }
      end
    end
  end
  return values
end

---A number that changes with the public fields of an object, and with what is directly in the plain tables among them.
---@param object table
---@param sums table<table, number> Those of plain tables so far, which many objects may share.
---@param is_inner? boolean
---@return number
function fields.sum(object, sums, is_inner)
  local sum = 0
  for key, value in each(object) do
    if fields.is_plain(value) and not is_inner then
      sums[value] = sums[value] or fields.sum(value, sums, true)
      value = sums[value]
    end
    local part = type(value) == "string" and #value + (byte(value) or 0) or value == true and 1 or value
    if fields.is_own(key, PUBLIC) then
      sum = sum + 0.5 + (type(part) == "number" and part - part == 0 and part or 0)
    end
  end
  return sum
end

---Whether two tunings, or two tables that hold one, are alike.
---@param a table
---@param b table Has at least the keys of `a`.
---@return boolean
function fields.agree(a, b)
  for key, value in each(a) do
    if key == "tuning" or key == "avoid" then
      if value ~= b[key] and (#value ~= #b[key] or not fields.agree(value, b[key])) then
        return false
      end
    elseif b[key] ~= value then
      return false
    end
  end
  return true
end

return fields
