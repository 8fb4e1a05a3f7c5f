-- Options as Lua source, to be pasted from a message. cli/solid.lua turns them into the command's flags.
local each = require("tileweld.base.each")
local rule = require("tileweld.map.solid.rule")

local hint = {}

---@param value any A string, a number, a boolean, or a table of those.
---@return string
function hint.source(value)
  if type(value) == "string" then
    local escaped = value:gsub('["\\]', "\\%0"):gsub("[%c{}]", function(character)
      return ("\\%03d"):format(character:byte())
    end)
    return '"' .. escaped .. '"'
  elseif type(value) ~= "table" then
    return tostring(value)
  end
  local items, is_list = {}, value[1] ~= nil and type(value[1]) ~= "table"
  for key, item in each(value) do
    local is_plain = key == "sensor" or key == "one_way" or tostring(key):find("^%u[%w_]*$") -- and so no keyword
    items[#items + 1] = (is_list and "" or (is_plain and key or "[" .. hint.source(key) .. "]") .. " = ")
      .. hint.source(item)
  end
  table.sort(items)
  return items[1] and "{ " .. table.concat(items, ", ") .. " }" or "{}"
end

---The option `layers` that makes these changes to the rule's choice. It is a plain list where that says the same.
---@param choices tileweld.map.Choice[]
---@param changes table<string, any> By path.
---@param can_list boolean
---@return table? layers nil if nothing would be left.
function hint.layers(choices, changes, can_list)
  local solid, list = {}, {}
  for _, choice in ipairs(choices) do
    if changes[choice.part.path] ~= false then
      solid[choice.part.path] = true
      can_list = can_list and rule.is_whole(choice) and not choice.by_name
    end
  end
  for path, change in each(changes) do
    solid[path], can_list = change or nil, can_list and type(change) == "boolean"
  end
  for path in each(solid) do
    list[#list + 1] = path
  end
  return list[1] and (can_list and #list <= 12 and list or changes)
end

return hint
