-- Loads a map of any format.
local Files = require("tileweld.map.read.files")
local Map = require("tileweld.map.map")
local Node = require("tileweld.map.read.node")
local check = require("tileweld.base.check")
local classes = require("tileweld.map.tiled.classes")
local content = require("tileweld.scene.content")
local csv = require("tileweld.map.text.csv")
local disk = require("tileweld.map.read.disk")
local ldtk = require("tileweld.map.ldtk.project")
local problem = require("tileweld.map.read.problem")
local read_tiled = require("tileweld.map.tiled.map")
local text = require("tileweld.map.text.characters")
local world = require("tileweld.map.tiled.world")

local load_options =
  check.options("tileweld.load", { "format", "level", "world", "empty", "read", "list", "path", "project" })

---@param options any
---@return tileweld.LoadOptions
local function check_options(options)
  options = load_options(options)
  for _, name in ipairs({ "level", "world", "path", "read", "list" }) do
    if options[name] ~= nil then
      check.type(options[name], name, (name == "read" or name == "list") and "function" or "string")
    end
  end
  if options.project and type(options.project) ~= "string" then
    check.refuse("project", "a path or false", options.project)
  elseif options.format ~= nil then
    check.choice(options.format, "format", { "tiled", "ldtk", "text", "csv" })
  end
  options.empty = options.empty ~= nil and check.integer(options.empty, "empty", -1, 0) or nil
  return options
end

---@param files tileweld.map.Files
---@param source string|table
---@return tileweld.map.Content
local function read_content(files, source)
  local options, format = files.options, files.options.format
  local root = Node.root(files, files.path, type(source) == "table" and source or {})
  if type(source) == "string" then
    local file = files:text(source)
    local syntax = Files.syntax(source, file)
    if format == "csv" or (not format and (syntax == "csv" or (not syntax and csv.recognise(file)))) then
      return csv.read(root, file, options.empty)
    elseif format == "text" or not (format or syntax) then
      return text.read(root, file)
    end
    root = files:parse(source, file)
  end
  if format == "ldtk" or (format ~= "tiled" and ldtk.is_ldtk(root)) then
    return ldtk.read(root, options)
  elseif world.is_world(root) then
    return world.read(root, options.level)
  end
  local result = content.new("tiled")
  read_tiled(root, result)
  return result
end

---@param source string|table
---@param options tileweld.LoadOptions
---@return tileweld.Map
local function read(source, options)
  local path = type(source) == "string" and source or options.path or "(table)"
  local files = Files.new(options, path)
  files.classes = options.project and classes.read(files, options.project) or nil
  local loaded = read_content(files, source)
  if options.level and not loaded.levels[1] then
    problem.raise(path, nil, "there is no level %s: this file is a single map", check.show(options.level))
  elseif options.world and loaded.format ~= "ldtk" then
    problem.raise(path, nil, "there is no world %s: this file is not an LDtk project", check.show(options.world))
  end
  return Map.new(path, loaded, files.warnings, options.read or disk.read)
end

local map = {}

---Loads a Tiled, LDtk, CSV or text map.
---@param source string|table A path, or the table of a Tiled export.
---@param options? tileweld.LoadOptions
---@return tileweld.Map? map
---@return string? message The file, the place and the cause.
function map.load(source, options)
  if (type(source) ~= "string" and type(source) ~= "table") or Map.is_map(source) then
    check.fail(
      "tileweld.load: expected a path or a Tiled export, got %s",
      Map.is_map(source) and "a map" or check.show(source)
    )
  end
  local ok, result, message = pcall(problem.catch, read, source, check_options(options))
  if ok then
    return result, message
  elseif type(result) ~= "string" or not result:find("not enough memory$") then
    error(result, 0)
  end
  collectgarbage()
  return nil, (type(source) == "string" and source or "(table)") .. ": there is not enough memory to load it"
end

return map
