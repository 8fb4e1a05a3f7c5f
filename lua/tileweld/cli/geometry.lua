-- All that the command knows of a map's collision. It records what a terrain hands to an engine, so it needs no Box2D.
local content = require("tileweld.scene.content")
local serialize = require("tileweld.cli.serialize")
local split = require("tileweld.cli.rectangles")
local tileweld = require("tileweld")

---@class tileweld.cli.Piece
---@field points number[] In the map.
---@field before? number[]
---@field after? number[]
---@field material integer

---@class tileweld.cli.Material: tileweld.SceneSurface

---@class tileweld.cli.Geometry
---@field meter number
---@field cell number A cell's shorter side.
---@field scale number Units for each of the map's own.
---@field grid? { x: number, y: number } The corner of cell (0, 0), if all that collides lies on one plain grid.
---@field chains { points: number[], hole: boolean, group: integer }[] Closed outlines of the solid.
---@field groups integer
---@field segments integer In `chains`.
---@field edges tileweld.cli.Piece[] Open chains, cut by chunk and material.
---@field rectangles tileweld.cli.Rectangle[]
---@field polygons tileweld.cli.Piece[]
---@field materials tileweld.cli.Material[]
---@field warnings string[]

local function nothing() end

---Moves points from their chunk into the map. Rounding makes two chunks agree on a point that they share.
---@param points? number[]
---@param piece tileweld.Piece
---@return number[]?
local function place(points, piece)
  if not points then
    return nil
  end
  for index, value in ipairs(points) do
    points[index] = tonumber(("%.13g"):format(value + (index % 2 == 1 and piece.x or piece.y)))
  end
  return points
end

local NO_PROPERTIES = {}
local MATERIAL = { "friction", "restitution", "surface_speed", "category", "mask", "one_way", "sensor", "properties" }

---@param materials tileweld.cli.Material[]
---@return fun(piece: tileweld.Piece): integer number Finds a piece's material in the list, and adds it if it is new.
local function numbering(materials)
  local numbers, as_text = {}, {}
  return function(piece)
    local material, key = { properties = NO_PROPERTIES }, ""
    for _, name in ipairs(MATERIAL) do
      material[name] = piece[name] == nil and material[name] or piece[name]
      local value = material[name] or false
      as_text[value] = as_text[value] or serialize.lua({ { "value", value } })
      key = key .. as_text[value]
    end
    numbers[key] = numbers[key] or #materials + 1
    materials[numbers[key]] = materials[numbers[key]] or material
    return numbers[key]
  end
end

---@param map table
---@param options table For tileweld.terrain.
---@param meter number
---@param number fun(piece: tileweld.Piece): integer
---@return tileweld.cli.Piece[] pieces Its chains, or with geometry = "rectangles" its polygons.
---@return string[] warnings
local function record(map, options, meter, number)
  local pieces, wanted = {}, options.geometry == "rectangles" and "polygon" or "chain"
  local function create(piece)
    if piece.type == wanted then
      local points, before, after = place(piece.points, piece), place(piece.before, piece), place(piece.after, piece)
      pieces[#pieces + 1] = { points = points, before = before, after = after, material = number(piece) }
    end
  end
  local terrain =
    tileweld.terrain({ meter = meter, create = create, destroy = nothing, one_way = nothing }, map, options)
  terrain:update()
  local warnings = terrain:report().warnings
  terrain:destroy()
  return pieces, warnings
end

---@param map table
---@param sheets tileweld.SceneSheet[]
---@param scale number
---@return { x: number, y: number }? corner
local function shared_grid(map, sheets, scale)
  for _, sheet in ipairs(sheets) do
    local is_plain = not (sheet.stagger or sheet.cell)
      and sheet.width == map.tile_width
      and sheet.height == map.tile_height
    if not is_plain or sheet.x ~= sheets[1].x or sheet.y ~= sheets[1].y then
      return nil
    end
  end
  return sheets[1] and { x = sheets[1].x * scale, y = sheets[1].y * scale }
end

---@param map table
---@param options table What is solid and how it welds, as map:chains takes it.
---@param sheets tileweld.SceneSheet[] Those that the options give.
---@param meter? number
---@param strategy? string
---@return tileweld.cli.Geometry
return function(map, options, sheets, meter, strategy)
  local scale = options.tile_size and options.tile_size / map.tile_width or 1
  local cell = math.min(map.tile_width, map.tile_height) * scale
  local geometry = { meter = meter or cell, cell = cell, scale = scale, groups = 0, segments = 0, materials = {} }
  geometry.chains, geometry.grid = map:chains(options), shared_grid(map, sheets, scale)
  for _, chain in ipairs(geometry.chains) do
    geometry.groups = math.max(geometry.groups, chain.group)
    geometry.segments = geometry.segments + math.floor(#chain.points / 2)
  end

  local number = numbering(geometry.materials)
  geometry.edges, geometry.warnings = record(map, options, geometry.meter, number)
  local filled = record(map, content.merge(options, { geometry = "rectangles" }), geometry.meter, number)
  geometry.rectangles, geometry.polygons = split(filled, #geometry.materials, strategy)
  if not (geometry.edges[1] or filled[1] or table.concat(geometry.warnings):find("nothing collides", 1, true)) then
    table.insert(
      geometry.warnings,
      "nothing collides: the solid layers are empty, or the options leave out all their tiles"
    )
  end
  return geometry
end
