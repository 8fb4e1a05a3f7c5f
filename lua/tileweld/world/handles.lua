-- What worlds, bodies, shapes and joints share: checking a handle, numbering it, and finding it in the engine.
local check = require("tileweld.base.check")
local each = require("tileweld.base.each")
local rotation = require("tileweld.base.rotation")

local handles = {}

---@alias tileweld.Handle tileweld.World|tileweld.Body|tileweld.Shape|tileweld.Joint|tileweld.WorldLink

---Makes a class of handles, and a function that raises unless a value is one.
---@param class table
---@param name string
---@return fun(value: any, label?: string)
function handles.class(class, name)
  class.__index = class
  class.__name = "tileweld." .. name
  return function(value, label)
    if getmetatable(value) ~= class or not rawget(value, "_world") then
      check.refuse(label or "self", "a " .. name:lower() .. (label and "" or " (call its methods with a colon)"), value)
    end
  end
end

---@param handle tileweld.Handle
---@return boolean
function handles.is_live(handle)
  return handle._live and handle._world._live
end

---@param handle tileweld.Handle
---@param name string
---@return tileweld.Driver
function handles.driver(handle, name)
  local world = handle._world
  if not (handle._live and world._live) then
    check.fail("the %s has been destroyed", world._live and name or "world")
  elseif world._driver.busy then
    check.fail("the engine is in the middle of a call, where a finalizer can only destroy things")
  end
  return world._driver
end

---@param world tileweld.World
---@return integer
function handles.next_id(world)
  world._last_id = world._last_id + 1
  return world._last_id
end

---@param a { _id: integer }
---@param b { _id: integer }
---@return boolean
function handles.older(a, b)
  return a._id < b._id
end

---The handles in a list or a set, oldest first.
---@generic T
---@param items table<any, T>
---@return T[]
function handles.by_age(items)
  local list = {}
  for _, handle in each(items) do
    list[#list + 1] = handle
  end
  table.sort(list, handles.older)
  return list
end

---A point of a body's engine frame, in the world. No body means the world's own frame.
---@param body? tileweld.Body
---@param x number
---@param y number
---@return number x
---@return number y
---@return number angle The body's.
function handles.place(body, x, y)
  if not body then
    return x, y, 0
  end
  local body_x, body_y, angle = body._world._driver:pose(body._id)
  x, y = rotation.to_world(body_x, body_y, angle, x, y)
  return x, y, angle
end

return handles
