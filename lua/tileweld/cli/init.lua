-- The `tileweld` command: takes its arguments and returns its exit status.
local Files = require("tileweld.map.read.files")
local Map = require("tileweld.map.map")
local arguments = require("tileweld.cli.arguments")
local check_options = require("tileweld.scene.options").check
local content = require("tileweld.scene.content")
local disk = require("tileweld.map.read.disk")
local geometry_of = require("tileweld.cli.geometry")
local layers_of = require("tileweld.cli.layers")
local lua_data = require("tileweld.map.read.lua_data")
local output = require("tileweld.cli.output")
local problem = require("tileweld.map.read.problem")
local report = require("tileweld.cli.report")
local scene = require("tileweld.scene")
local serialize = require("tileweld.cli.serialize")
local solid = require("tileweld.cli.solid")
local svg = require("tileweld.cli.svg.page")
local text = require("tileweld.cli.text")
local tileweld = require("tileweld")

local DONE, FAILED, MISUSED = 0, 1, 2

---@param words string[] Paths, or tables written out.
---@param read function
---@return table
local function read_tiles(words, read)
  local tiles = {}
  for _, word in ipairs(words) do
    local source = word:find("^{.*}$") and "return " .. word or Files.new({ read = read }, word):text(word)
    tiles = content.merge(tiles, lua_data(word, source))
  end
  return tiles
end

---The baked file's fields, which docs/command.md describes.
---@param map table
---@param geometry tileweld.cli.Geometry
---@return { [1]: string, [2]: any }[]
local function bake(map, geometry)
  local fields = {
    { "format", "tileweld" },
    { "version", 1 }, -- goes up only when a field changes its meaning or goes away
    { "tile_width", map.tile_width * geometry.scale },
    { "tile_height", map.tile_height * geometry.scale },
    { "meter", geometry.meter },
    geometry.grid and { "grid", geometry.grid } or nil,
  }
  for _, name in ipairs({ "materials", "chains", "edges", "rectangles", "polygons", "objects" }) do
    fields[#fields + 1] = { name, serialize.list(geometry[name] or map[name]) }
  end
  return fields
end

---@param parsed table
local function run(parsed)
  if parsed.help or parsed.version then
    local answer = parsed.help and arguments.help() or "tileweld " .. tileweld.version .. "\n"
    return output.write({ { path = "-", content = answer } }, {})
  end
  local inputs = {}
  local function read(path)
    local bytes, message = disk.read(path)
    inputs[#inputs + 1] = bytes and { path = path, content = bytes }
    return bytes, message
  end

  local map, complaint = tileweld.load(parsed.map, {
    format = parsed.format,
    level = parsed.level,
    world = parsed.world,
    empty = parsed.empty,
    project = parsed.project,
    read = read,
    list = disk.list,
  })
  if not map then
    error(complaint, 0)
  end
  local options = {
    layers = solid.layers(parsed.layer, map),
    solid = parsed.solid,
    weld = parsed.weld,
    categories = parsed.categories,
    tile_size = parsed.tile_size,
    only = solid.only(parsed.only, map),
    tiles = parsed.tiles and read_tiles(parsed.tiles, read),
  }
  solid.set_materials(map, parsed.material)
  local described, message = scene.try(map, check_options(options))
  if not described then
    error(solid.as_flags(message or ""), 0)
  end
  local layers = layers_of(described, Map.solid_layers(described))
  solid.check_materials(map, parsed.material, layers)
  local geometry = geometry_of(map, options, described.sheets, parsed.meter, parsed.strategy)
  for index, warning in ipairs(geometry.warnings) do
    geometry.warnings[index] = solid.as_flags(warning)
  end

  local items, piped = {}, false
  local function add(path, write, ...)
    if path then
      items[#items + 1] = { path = path, content = write(...) }
      piped = piped or output.is_stdout(path)
    end
  end
  add(parsed.svg, svg, select(2, disk.split(parsed.map)), layers, geometry)
  local baked = bake(map, geometry)
  add(parsed.lua, serialize.lua, baked)
  add(parsed.json, serialize.json, baked)
  if piped then
    io.stderr:write(report.warnings(geometry))
  else
    add("-", report.whole, parsed.map, map, layers, geometry)
  end
  output.write(items, inputs)
end

---@param words string[]
---@return integer status
return function(words)
  local parsed, complaint = arguments.parse(disk.arguments(words))
  if not parsed then
    io.stderr:write("tileweld: ", text.plain(complaint or ""), "\nTry `tileweld --help`.\n")
    return MISUSED
  end
  -- In a coroutine no caller's line lies outside tileweld, so messages come without one.
  local ok, failure, bad_file = coroutine.resume(coroutine.create(problem.catch), run, parsed)
  if not ok or bad_file then
    io.stderr:write("tileweld: ", text.plain(tostring(bad_file or failure)), "\n")
    return FAILED
  end
  return DONE
end
