-- Tiled's custom properties and classes, from all the layouts that it has had.
local Node = require("tileweld.map.read.node")
local classes = require("tileweld.map.tiled.classes")
local disk = require("tileweld.map.read.disk")
local each = require("tileweld.base.each")

local properties = {}

---@param kind any
---@param value any
---@param file string
---@return any value nil if it is not of that kind
local function convert(kind, value, file)
  if kind == "int" or kind == "float" or kind == "object" then
    local number = value == "" and 0 or Node.to_number(value)
    return number and number % 1 == 0 and math.abs(number) < 2 ^ 53 and math.floor(number) or number
  elseif kind == "bool" then
    return value ~= "" and Node.to_flag(value)
  elseif kind == "file" and type(value) == "string" and value ~= "" and not value:find("^%a%a+:") then
    return disk.resolve(file, value)
  end
  return value
end

local typed_value

---JSON gives no types for the members of a class, but does for the items of a list among them.
---@param node tileweld.map.Node
---@return tileweld.Properties
local function json_members(node)
  local members = {}
  for name, value in each(node.data) do
    if type(value) ~= "table" then
      members[name] = node:copy(value, "value")
    elseif type(value[1]) == "table" and value[1].type then
      members[name] = typed_value(node:wrap({ type = "list", value = value }, tostring(name)))
    else
      members[name] = value["#cells"] and node:copy(value, "value") or json_members(node:wrap(value, tostring(name)))
    end
  end
  return members
end

---Lays the members that a value has over the defaults of its class, to any depth.
---@param defaults tileweld.Properties
---@param members tileweld.Properties
---@return tileweld.Properties defaults
local function override(defaults, members)
  for name, value in each(members) do
    local are_classes = type(value) == "table"
      and type(defaults[name]) == "table"
      and not (value[1] or defaults[name][1])
    defaults[name] = are_classes and override(defaults[name], value) or value
  end
  return defaults
end

---@param node tileweld.map.Node A property, an item of a list, or a member in a project.
---@return any
function typed_value(node)
  local kind, value = node:string("type", "string"), node:get("value")
  if kind == "list" then
    local list = {}
    for item in node:each("value") do
      list[#list + 1] = typed_value(item)
    end
    return list
  elseif kind == "class" or type(value) == "table" then
    local members = type(value) == "table" and json_members(node:child("value")) or properties.read(node)
    local defaults = properties.defaults(node, node:string("propertytype", node:string("propertyType", "")), "property")
    return defaults and override(node:copy(defaults, "value"), members) or members
  elseif value == nil then
    value = node:string("#text", "")
    value = value == "" and (kind == "int" or kind == "float") and node:assume("value", 0) or value
  end
  value = convert(kind, value, node.file)
  if value == nil then
    node:refuse("value", "a value of type " .. kind)
  end
  return value
end

---Lua exports, and JSON before Tiled 1.2, keep properties by name.
---@param node tileweld.map.Node
---@param values table
---@param types table
---@return tileweld.Properties
function properties.from_table(node, values, types)
  local result = {}
  for name, value in each(values) do
    local id = type(value) == "table"
      and not getmetatable(value)
      and next(value, (next(value))) == nil
      and rawget(value, "id")
    value = node:copy(type(id) == "number" and id or value, "properties") -- { id = 5 } refers to an object
    local typed = convert(rawget(types, name), value, node.file)
    result[name] = typed == nil and value or typed
  end
  return result
end

---@param node tileweld.map.Node
---@return tileweld.Properties
function properties.read(node)
  local source = node:table("properties")
  if next(source) == nil then
    return {}
  elseif rawget(source, 1) == nil then
    return properties.from_table(node, source, node:table("propertytypes"))
  end
  local result = {}
  for property in node:each("properties") do
    result[property:string("name")] = typed_value(property)
  end
  return result
end

---The members of a class with their defaults, if the project has it. They must not be changed.
---@param node tileweld.map.Node
---@param name? string
---@param use string
---@return tileweld.Properties?
function properties.defaults(node, name, use)
  local class = name and name ~= "" and classes.find(node.files, name, use)
  if class and not class.defaults then
    local defaults, entry = {}, node:wrap(class.node.data, "class")
    class.defaults, entry.file = {}, class.node.file -- a class that holds itself finds nothing there
    for member in entry:each("members") do
      defaults[member:string("name")] = typed_value(member)
    end
    class.defaults = defaults
  end
  return class and class.defaults or nil
end

---The properties of a map or a layer, over the defaults of its class.
---@param node tileweld.map.Node
---@param use string
---@return tileweld.Properties
function properties.with_defaults(node, use)
  local defaults = properties.defaults(node, node:string("class", ""), use)
  return defaults and node:inherit(defaults, properties.read(node)) or properties.read(node)
end

---The class of a tile or an object, which only Tiled 1.9 calls so.
---@param node tileweld.map.Node
---@return string? class nil for none
function properties.class(node)
  local class = node:string("class", "")
  class = class ~= "" and class or node:string("type", "")
  return class ~= "" and class or nil
end

return properties
