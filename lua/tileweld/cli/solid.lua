-- The flags that say what is solid, as a terrain's options; and such options, where a message shows them, as flags.
local art = require("tileweld.map.art")
local check = require("tileweld.base.check")
local content = require("tileweld.scene.content")
local core = require("tileweld.core")
local each = require("tileweld.base.each")
local lua_data = require("tileweld.map.read.lua_data")
local material = require("tileweld.map.solid.material")
local parts = require("tileweld.scene.parts")
local problem = require("tileweld.map.read.problem")

local solid = {}

local FIELDS = { friction = true, restitution = true, category = true, mask = true, one_way = true, sensor = true }
FIELDS.surface_speed = true

---A number, a character or a name. One digit in a text map is a character.
---@param word string
---@param map table
---@return integer|string
local function as_tile(word, map)
  return word:find(map.format == "text" and "^%d%d+$" or "^%d+$") and tonumber(word) or word
end

---@param word string
---@param map table
---@return integer? first nil unless the word is a range, such as 1-59, or a-z in a text map
---@return integer? last
local function as_range(word, map)
  local first, last = word:match("^(%d+)%-(%d+)$")
  if not first and map.format == "text" then
    first, last = word:match("^([^\128-\191][\128-\191]*)%-([^\128-\191][\128-\191]*)$")
  end
  if first then
    first, last = core.tile(as_tile(first, map), "--only"), core.tile(as_tile(last, map), "--only")
    if first > last then
      error(("--only %s: a range must start with its lowest tile"):format(word), 0)
    end
  end
  return first, last
end

---A range stands for those of its tiles that the map holds.
---@param words? string[]
---@param map table
---@return (integer|string)[]?
function solid.only(words, map)
  local tiles = {}
  for _, word in ipairs(words or {}) do
    local count, first, last = #tiles, as_range(word, map)
    if first then
      for _, part in ipairs(art.parts(map)) do
        for _, tile in ipairs(parts.tiles_in(part)) do
          tiles[#tiles + 1] = tile >= first and tile <= last and tile or nil
        end
      end
    end
    tiles[count + 1] = tiles[count + 1] or first and math.max(first, 1) or as_tile(word, map)
  end
  return words and tiles
end

---@param list string With commas between the names.
---@return string[]
function solid.names(list)
  local names = {}
  for name in list:gmatch("[^,%s][^,]*") do
    names[#names + 1] = name
  end
  return names
end

---Reads LAYER:FIELD,FIELD=VALUE,...
---@param word string
---@return { layer: string, properties: tileweld.Properties }? material
---@return string? expected
function solid.parse_material(word)
  local layer, list = word:match("^(.+):([^:]+)$")
  local properties, is_good = {}, layer ~= nil
  for item in ((list or "") .. ","):gmatch("([^,]*),") do
    local name, value = item:match("^ *([%w_-]+) *=? *(.-) *$")
    name = (name or ""):gsub("-", "_")
    properties[name] = value == "" or value == "true" or tonumber(value or "") or value ~= "false" and value
    is_good = is_good and FIELDS[name] and material.read(properties)[name] ~= nil
  end
  if not is_good or (properties.one_way and properties.sensor) then
    return nil, "a layer, a colon, and a list such as one_way,friction=0 or sensor,category=2"
  end
  return { layer = layer, properties = properties }
end

---Gives layers their materials as properties, as if the editor had set them.
---@param map table
---@param materials? { layer: string, properties: tileweld.Properties }[]
function solid.set_materials(map, materials)
  for _, given in ipairs(materials or {}) do
    for _, part in ipairs(parts.find(parts.of_type(art.parts(map)), given.layer)) do
      part.properties = content.merge(part.properties, given.properties)
    end
  end
end

---@param map table
---@param materials? { layer: string }[]
---@param layers tileweld.cli.Layers
function solid.check_materials(map, materials, layers)
  for _, given in ipairs(materials or {}) do
    local has_effect = false
    for _, part in ipairs(parts.find(parts.of_type(art.parts(map)), given.layer)) do
      has_effect = has_effect or layers[part].solid ~= nil
    end
    if not has_effect then
      error(("--material: layer %s is not solid: take it with --layer"):format(check.show(given.layer)), 0)
    end
  end
end

local CHANGES = { ["true"] = true, ["false"] = false, one_way = "one_way" }

---Reads NAME, NAME:true, NAME:false, NAME:one_way or NAME:MARK=VALUE. A layer's own name may have a colon.
---@param words? string[]
---@param map table
---@return table? layers
function solid.layers(words, map)
  local layers, is_layer = {}, {}
  for _, layer in ipairs(map.layers) do
    is_layer[layer.name], is_layer[layer.path] = true, true
  end
  for _, word in ipairs(words or {}) do
    local name, change = word:match("^(.*):(.*)$")
    for colon in word:gmatch("():") do
      if is_layer[word:sub(1, colon - 1)] then
        name, change = word:sub(1, colon - 1), word:sub(colon + 1)
      end
    end
    local mark, value = (change or ""):match("^(.-)=(.*)$")
    if is_layer[word] or not (mark or CHANGES[change] ~= nil) then
      layers[#layers + 1] = word
    else
      layers[name] = mark and { [mark] = value } or CHANGES[change]
    end
  end
  return words and layers
end

---@param word string
---@return string
local function shell_word(word)
  return word:find("^[%w_/:=]+$") and word or "'" .. word:gsub("'", [['\'']]) .. "'"
end

---@param source string The table of the option `layers`.
---@return string?
local function layer_flags(source)
  local flags = {}
  for key, value in each(problem.catch(lua_data, "", "return " .. source) or {}) do
    if type(value) == "table" then
      local mark, wanted = next(value)
      value = ("%s=%s"):format(tostring(mark), tostring(wanted))
    end
    flags[#flags + 1] = "--layer " .. shell_word((type(key) == "string" and key .. ":" or "") .. tostring(value))
  end
  table.sort(flags)
  return flags[1] and table.concat(flags, " ")
end

---Rewrites the hint in a message, so that it can be pasted into a shell.
---@param message string
---@return string
function solid.as_flags(message)
  message = message:gsub("the option layers = {", "layers = {"):gsub("the option only", "--only")
  message = message:gsub(",? tiles = (%b{})$", function(source)
    return " --tiles " .. shell_word(source)
  end)
  return (message:gsub("layers = (%b{})", layer_flags))
end

return solid
