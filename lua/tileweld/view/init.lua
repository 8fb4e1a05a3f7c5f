-- Draws a level in LÖVE, and keeps the picture true to its terrain.
--
--   stack    the layers of a terrain's source and rooms, or of one of its moving parts
--   layer    one layer through all levels: finds the levels near the screen, and applies tint and parallax
--   section  one layer of one level: finds the chunks on the screen, and repaints those whose cells have changed
--   painter  says which pictures a chunk has (painters/)
--   chunk    holds them as sprite batches, cut from the atlas
local Atlas = require("tileweld.view.atlas")
local Cache = require("tileweld.view.cache")
local Legend = require("tileweld.view.legend")
local Map = require("tileweld.map.map")
local Stack = require("tileweld.view.stack")
local art = require("tileweld.map.art")
local check = require("tileweld.base.check")
local core = require("tileweld.core")
local decoration = require("tileweld.terrain.decoration")
local disk = require("tileweld.map.read.disk")
local each = require("tileweld.base.each")
local flips = require("tileweld.scene.flips")
local parts = require("tileweld.scene.parts")
local read = require("tileweld.terrain.read")
local screen = require("tileweld.view.screen")

---@class tileweld.ViewOptions
---@field terrain? tileweld.Terrain Made from the same source. The picture follows it.
---@field filter? "nearest"|"linear"
---@field tile_size? number|number[] For text, CSV and grids: a cell's size. By default the terrain's, or 1.
---@field sheet? { image: any, tile_size: number|number[], margin?: integer, spacing?: integer } For those too.
---@field tiles? table<integer|string, integer|number[]|function|false> By tile, a cell of the sheet or a colour.

---The picture of a level.
---@class tileweld.View
---@field package _source tileweld.Map|tileweld.Grid
---@field package _terrain? tileweld.Terrain
---@field package _options tileweld.ViewOptions
---@field package _assets tileweld.view.Assets
---@field package _cache tileweld.view.Cache
---@field package _time number
---@field package _level tileweld.view.Stack
---@field package _bodies table<tileweld.Terrain, tileweld.view.Stack> Of its platforms and pieces.
---@field package _drawn tileweld.view.Stack[] Those of the current draw.
---@field package _color number[]
local View = {}
View.__index = View

local check_options = check.options("view options", { "terrain", "filter", "tile_size", "sheet", "tiles" })

local NONE = {}

---@param view any
local function check_view(view)
  if getmetatable(view) ~= View then
    check.refuse("self", "a view (call its methods with a colon)", view)
  end
end

---@param source any
---@return boolean
local function has_own_art(source)
  return not core.is_grid(source) and (source.format == "tiled" or source.format == "ldtk")
end

---Starts from the source's files, so that a reload shows changed images too. It opens the images that are to be
---shown, so that a missing one is found before the level is played.
---@param self tileweld.View
---@param source any
---@return tileweld.view.Assets
local function new_assets(self, source)
  local options, atlas = self._options, Atlas.new(self._options.filter --[[@as string]])
  local assets = { atlas = atlas, terrain = self._terrain, overlays = {} }
  assets.object_pictures = setmetatable({}, { __mode = "k" })
  local part = Map.is_map(source) and art.parts(source)[1]
  local read_file = part and part.read or disk.read
  assets.legend = Legend.new(options, atlas, read_file)
  assets.tile_size = options.tile_size or self._terrain and read.tile_size(self._terrain) or { 1, 1 }
  if has_own_art(source) then
    assets.tile_size = { source.tile_width, source.tile_height }
    art.open_images(source, atlas:measurer(read_file))
  end
  return assets
end

---Makes the stack anew if the terrain's rooms, objects or source have changed.
---@param self tileweld.View
local function refresh(self)
  local terrain = self._terrain
  if self._level and (not terrain or terrain:is_destroyed() or read.revision(terrain) == self._level.revision) then
    return
  end
  local source = terrain and read.source(terrain) or self._source
  local assets = source == self._source and self._assets or new_assets(self, source)
  self._level = Stack.of_level(assets, source, terrain)
  if assets ~= self._assets then
    self._source, self._assets, self._bodies = source, assets, {}
  end
  self._cache:sweep(math.huge)
end

---@param source tileweld.Map|tileweld.Grid
---@param options? tileweld.ViewOptions
---@return tileweld.View
local function new(source, options)
  if not (core.is_grid(source) or Map.is_map(source)) then
    check.refuse("view", "a map from tileweld.load, or a Grid", source)
  end
  options = check_options(options)
  options.filter = check.choice(options.filter, "filter", { "nearest", "linear" })
  options.tile_size = options.tile_size ~= nil and { Legend.check_size(options.tile_size, "tile_size") } or nil
  if has_own_art(source) and (options.tile_size or options.sheet or options.tiles) then
    check.fail("view: tile_size, sheet and tiles are for text, CSV and grids; %s brings its own art", source.path)
  elseif options.terrain ~= nil and not read.is_terrain(options.terrain) then
    check.refuse("terrain", "a terrain", options.terrain)
  elseif options.terrain then
    read.check(options.terrain)
    local own = read.source(options.terrain) --[[@as any]]
    if (has_own_art(own) and own.path) ~= (has_own_art(source) and source.path) then
      check.fail("view: the terrain was made from another source, %s", core.is_grid(own) and "a grid" or own.path)
    end
  end
  if not (love.graphics and love.image) then
    check.fail("view needs love.graphics and love.image")
  end
  source = core.is_grid(source) and core.grid_snapshot(source --[[@as tileweld.Grid]]) or source
  local self = { _source = source, _terrain = options.terrain, _options = options, _time = 0 }
  self._cache, self._drawn, self._color = Cache.new(), {}, {}
  refresh(setmetatable(self, View))
  return self
end

---Moves animations on.
---@param dt number Seconds.
function View:update(dt)
  check_view(self)
  self._time = self._time + check.number(dt, "dt", 0)
end

---Shows a tile in a cell, without changing what collides.
---@param col integer
---@param row integer
---@param tile integer|string
---@param layer? string Needed when there are several tile layers.
---@param flip? string
function View:set(col, row, tile, layer, flip)
  check_view(self)
  local most = core.limits.coordinate
  col, row, tile =
    check.integer(col, "col", -most, most), check.integer(row, "row", -most, most), core.tile(tile, "tile")
  if flip ~= nil and (type(flip) ~= "string" or flip:find("[^hvdr]")) then
    check.refuse("flip", 'a string of the letters "h", "v", "d" and "r"', flip)
  end
  refresh(self)
  local found = parts.tile_layer(self._level.parts, layer)
  local part, cell = found[#found], tile == 0 and 0 or flips.join(tile, flip or "")
  if self._terrain then
    decoration.set(self._terrain, part, col, row, cell)
  else
    decoration.put(self._assets.overlays[part.key], col, row, cell)
  end
end

---Checks the options of `draw`, and makes no garbage.
---@param self tileweld.View
---@param options any
---@return string[]? names
local function names_in(self, options)
  if options == nil then
    return nil
  end
  for key in each(check.type(options, "draw options", "table")) do
    if key ~= "layers" then
      check.fail("draw options: unknown option %s (known: layers)", check.show(key))
    end
  end
  local names = options.layers
  if names ~= nil and (type(names) ~= "table" or (names[1] == nil and next(names) ~= nil)) then
    check.refuse("layers", "a list of layer names", names)
  end
  for _, name in ipairs(names or NONE) do
    if not self._level.known[name] then
      self._level.known[name] = parts.find(self._level.parts, check.type(name, "a name in layers", "string"))
    end
  end
  return names
end

---Adds a stack to the current draw, where its terrain is.
---@param self tileweld.View
---@param stack tileweld.view.Stack
---@param terrain? tileweld.Terrain
local function add_to_draw(self, stack, terrain)
  local camera = stack.camera
  camera.time, camera.color, camera.cache = self._time, self._color, self._cache
  if terrain then
    local x, y, angle = read.frame(terrain)
    local size, cell, up = self._assets.tile_size, read.tile_size(terrain), read.settings(terrain).y_up and -1 or 1
    camera.x, camera.y, camera.angle = x * size[1] / cell[1], y * up * size[2] / cell[2], angle * up
  end
  screen.box(camera.x, camera.y, camera.angle, camera.box)
  self._drawn[#self._drawn + 1] = stack
end

---@param self tileweld.View
---@param terrain tileweld.Terrain
local function add_terrain(self, terrain)
  if terrain:is_destroyed() then
    return
  elseif read.kind(terrain) == "level" then
    return add_to_draw(self, self._level, terrain)
  elseif not self._bodies[terrain] or self._bodies[terrain].revision ~= read.revision(terrain) then
    self._bodies[terrain] = Stack.of_body(self._assets, terrain)
  end
  add_to_draw(self, self._bodies[terrain], terrain)
end

---Lists the stacks of the terrain, its platforms and its pieces.
---@param self tileweld.View
local function list_stacks(self)
  local terrain, drawn = self._terrain, self._drawn
  for index = #drawn, 1, -1 do
    drawn[index] = nil
  end
  if not terrain then
    return add_to_draw(self, self._level)
  end
  for body in each(self._bodies) do
    self._bodies[body] = not body:is_destroyed() and self._bodies[body] or nil
  end
  add_terrain(self, terrain)
  for _, platform in ipairs(read.platforms(terrain)) do
    add_terrain(self, platform)
  end
  for _, piece in ipairs(read.pieces(terrain)) do
    add_terrain(self, piece)
  end
end

---Draws what falls on the current canvas or the window, in the map's pixels and under the current transform.
---@param options? { layers?: string[] } The names or paths of the layers or groups to draw; by default all.
function View:draw(options)
  check_view(self)
  refresh(self)
  local names, color = names_in(self, options), self._color
  if not screen.find() then
    return
  end
  self._cache:begin_draw()
  color[1], color[2], color[3], color[4] = love.graphics.getColor()
  list_stacks(self)
  for _, layer in ipairs(self._level.layers) do
    local what = not names and "group"
    for _, name in ipairs(names or NONE) do
      what = what ~= "layer" and layer:called(name) or what
    end
    for _, stack in ipairs(self._drawn) do
      local own = what and stack.by_key[layer.part.key]
      if own then
        own:draw(stack.camera, what == "layer")
      end
    end
  end
end

return { new = new }
