-- The command line, and the help that describes it.
local disk = require("tileweld.map.read.disk")
local is_stdout = require("tileweld.cli.output").is_stdout
local solid = require("tileweld.cli.solid")

local arguments = {}

---@class tileweld.cli.Option
---@field name string
---@field help string
---@field value? string What the help calls its value; a flag has none.
---@field choices? string[]
---@field least? number For a number.
---@field parse? fun(word: string): any, string? Gives the value, or nil and what was expected.
---@field repeats? boolean
---@field heading? string

local LARGEST = 1000000

---@type tileweld.cli.Option[]
local OPTIONS = {
  { name = "svg", value = "FILE", help = "draw tiles, groups, rectangles and chains", heading = "Files (- is stdout)" },
  { name = "lua", value = "FILE", help = "bake the geometry as a Lua module" },
  { name = "json", value = "FILE", help = "bake the geometry as JSON" },
  { name = "layer", value = "NAME", repeats = true, help = "take this layer; may repeat", heading = "What is solid" },
  { name = "solid", choices = { "mixed", "cells", "shapes" }, help = "both, whole cells, or only the drawn shapes" },
  { name = "only", value = "TILE", repeats = true, help = "take this tile or range (1-59) and no others; may repeat" },
  {
    name = "material",
    value = "LAYER:LIST",
    repeats = true,
    parse = solid.parse_material,
    help = "such as Ice:one_way,friction=0; may repeat",
  },
  { name = "tiles", value = "FILE", repeats = true, help = "a Lua table of shapes and materials by tile; may repeat" },
  { name = "categories", value = "NAME,...", parse = solid.names, help = "names for the category bits 1, 2, 4..." },
  { name = "weld", value = "N", least = 0, help = "close gaps up to N units", heading = "Geometry" },
  { name = "tile-size", value = "N", least = 1e-6, help = "units a cell (the map's own)" },
  { name = "meter", value = "N", least = 1e-6, help = "the game's units a metre (one cell)" },
  { name = "strategy", choices = { "horizontal", "greedy", "minimal" }, help = "how rectangles merge" },
  { name = "level", value = "NAME", help = "one level of a world", heading = "Reading" },
  { name = "world", value = "NAME", help = "one world of an LDtk project" },
  { name = "project", value = "FILE", help = "the Tiled project with its classes (the nearest)" },
  { name = "format", choices = { "tiled", "ldtk", "text", "csv" }, help = "overrides the file's name and content" },
  { name = "empty", choices = { "0", "-1" }, help = "the number of an empty CSV cell" },
  { name = "help", help = "print this help", heading = "Other" },
  { name = "version", help = "print the version" },
}

local BY_WORD = {}
for _, option in ipairs(OPTIONS) do
  option.value = option.value or (option.choices and table.concat(option.choices, "|"))
  BY_WORD["--" .. option.name] = option
end
BY_WORD["-h"] = BY_WORD["--help"]

---@return string
function arguments.help()
  local lines = {
    "Usage: tileweld MAP [OPTION...]",
    "",
    "Reports the collision geometry of a Tiled, LDtk, CSV or text map, and draws or bakes it.",
  }
  for _, option in ipairs(OPTIONS) do
    if option.heading then
      lines[#lines + 1] = "\n" .. option.heading .. ":"
    end
    lines[#lines + 1] = ("  %-38s%s"):format("--" .. option.name .. " " .. (option.value or ""), option.help)
  end
  lines[#lines + 1] = "\nExit status: 0 done, 1 a file could not be read or written, 2 wrong arguments.\n"
  return table.concat(lines, "\n")
end

---@param option tileweld.cli.Option
---@param word string
---@return any value
---@return string? expected Set if the word will not do.
local function convert(option, word)
  if option.parse then
    return option.parse(word)
  elseif option.choices then
    for _, choice in ipairs(option.choices) do
      if word == choice then
        return tonumber(word) or word
      end
    end
    return nil, "one of " .. table.concat(option.choices, ", ")
  elseif option.least then
    local value = tonumber(word)
    local fits = value and value >= option.least and value <= LARGEST
    return value, not fits and ("a number from %g to %d"):format(option.least, LARGEST) or nil
  end
  return word, word == "" and option.value == "FILE" and "a file name" or nil
end

---@param parsed table
---@param option tileweld.cli.Option
---@param word? string
---@return string? problem
local function store(parsed, option, word)
  local key = option.name:gsub("-", "_")
  if not option.value then
    parsed[key] = true
    return word and ("--%s takes no value"):format(option.name)
  elseif not word then
    return ("--%s needs a value: %s"):format(option.name, option.value)
  end
  local value, expected = convert(option, word)
  if expected then
    return ('--%s: expected %s, got "%s"'):format(option.name, expected, word)
  elseif option.repeats then
    parsed[key] = parsed[key] or {}
    table.insert(parsed[key], value)
  elseif parsed[key] then
    return ("--%s was given twice"):format(option.name)
  else
    parsed[key] = value
  end
end

---@param words string[]
---@return table? parsed The options by name, with `_` for `-`, and `map`.
---@return string? problem
function arguments.parse(words)
  local parsed, maps, index, options_ended = {}, {}, 1, false
  while words[index] do
    local word = words[index]
    if options_ended or not word:find("^%-.") then
      maps[#maps + 1] = word
    elseif word == "--" then
      options_ended = true
    else
      local name, value = word:match("^([^=]*)=(.*)$")
      local option = BY_WORD[name or word]
      if not option then
        return nil, "unknown option " .. (name or word)
      elseif option.value and not value and not BY_WORD[words[index + 1] or ""] then
        index = index + 1
        value = words[index]
      end
      local problem = store(parsed, option, value)
      if problem then
        return nil, problem
      end
    end
    index = index + 1
  end
  if #maps ~= 1 and not (parsed.help or parsed.version) then
    return nil, #maps == 0 and "no map was given" or ("expected one map, got %s"):format(table.concat(maps, " and "))
  end
  local taken = {}
  for _, name in ipairs({ "svg", "lua", "json" }) do
    local key = parsed[name] and (is_stdout(parsed[name]) and "-" or disk.resolve("", parsed[name])) or name
    if taken[key] and parsed[name] then
      return nil, ("--%s and --%s both write to %s"):format(taken[key], name, parsed[name])
    end
    taken[key] = parsed[name] and name or taken[key]
  end
  parsed.map = maps[1]
  return parsed
end

return arguments
