-- The options and the hits that a terrain's ray shares with a world's queries. Games ask many of these a frame, so
-- good arguments take a short path, and a query that finds nothing or refills a hit makes no garbage.
local categories = require("tileweld.base.categories")
local check = require("tileweld.base.check")
local each = require("tileweld.base.each")
local places = require("tileweld.terrain.places")

local hits = {}

---The numbers that have passed as bits before.
---@type table<number, integer>
local passed = {}

---@class tileweld.RayOptions
---@field mask? tileweld.Category The categories that it can meet; all by default.
---@field category? tileweld.Category If given, it skips shapes whose mask rejects this.
---@field sensors? boolean Whether it meets sensors. By default only `overlap` and `query` do.
---@field ignore? tileweld.Body|tileweld.Body[] In a world's queries.
---@field into? table For `raycast` and `cast`: a table to fill and return in place of a new hit.

---@class tileweld.Hit: tileweld.OnTerrain
---@field x number
---@field y number
---@field normal [number, number]
---@field fraction number
---@field body tileweld.Body Nil on a terrain outside our worlds.
---@field shape? tileweld.Shape Nil on terrain.
---@field sensor? true
---@field surface_speed? number On a conveyor tile.

---Makes a check that raises unless a value is a table with none but these keys.
---@param name string
---@param keys string[]
---@return fun(given: any)
function hits.keys(name, keys)
  local known, refuse = {}, check.options(name, keys)
  for _, key in ipairs(keys) do
    known[key] = true
  end
  return function(given)
    if type(given) ~= "table" then
      check.refuse(name, "a table", given)
    end
    for key in each(given) do
      if not known[key] then
        refuse(given)
      end
    end
  end
end

---@param known tileweld.Categories
---@param value any
---@param name string
---@return integer?
local function bits_of(known, value, name)
  local bits = known.bit[value] --[[@as integer?]]
  if not bits then
    bits = categories.bits(known, value, name)
    if type(value) == "number" then
      passed[value] = bits
    end
  end
  return bits
end

---@param known tileweld.Categories
---@param options table
---@param sensors boolean The default.
---@return integer mask
---@return integer? category
---@return boolean sensors
---@return table? into
function hits.filter(known, options, sensors)
  local mask, category, wanted, into = options.mask, options.category, options.sensors, options.into
  if into ~= nil then
    check.type(into, "into", "table")
  end
  if wanted ~= nil then
    sensors = check.flag(wanted, "sensors")
  end
  mask = mask == nil and 0xFFFF or passed[mask] or bits_of(known, mask, "mask")
  return mask, category ~= nil and (passed[category] or bits_of(known, category, "category")) or nil, sensors, into
end

---Raises about the first of a ray's or a box's coordinates that is not a number within `limit` of 0.
---@param limit number
---@param ... any x1, y1, x2, y2
function hits.check_ends(limit, ...)
  for i, name in ipairs({ "x1", "y1", "x2", "y2" }) do
    check.number(select(i, ...), name, -limit, limit)
  end
end

---Readies a hit to be used again: sets what all hits have, and clears what only some do.
---@param hit table
---@param fraction number
---@param x number
---@param y number
---@param nx number
---@param ny number
---@return tileweld.Hit
function hits.refill(hit, fraction, x, y, nx, ny)
  local normal = hit.normal
  if type(normal) ~= "table" then
    normal = {}
  end
  normal[1], normal[2] = nx, ny
  hit.normal, hit.fraction, hit.x, hit.y = normal, fraction, x, y
  hit.shape, hit.object, hit.col, hit.row, hit.tile, hit.flip, hit.layer = nil, nil, nil, nil, nil, nil, nil
  hit.terrain, hit.class, hit.properties, hit.friction, hit.surface_speed = nil, nil, nil, nil, nil
  return hit
end

---@param into? table
---@param terrain tileweld.Terrain
---@param fraction number
---@param x number
---@param y number
---@param nx number
---@param ny number
---@param is_object boolean This and the rest are the owner, as the native terrain gives it.
---@param id integer
---@param col integer
---@param row integer
---@param cell number
---@param material integer
---@return tileweld.Hit
function hits.on_terrain(into, terrain, fraction, x, y, nx, ny, is_object, id, col, row, cell, material)
  local surface = terrain._cells.materials.list[material]
  local body, role, hit = terrain._mount.link.hit_body, surface.role, into
  if hit then
    hits.refill(hit, fraction, x, y, nx, ny)
    hit.body, hit.friction, hit.one_way, hit.sensor = body, surface.friction, role == "one_way", role == "sensor" or nil
  else
    -- Naming the fields that `describe` sets gives the table its size at once.
    -- stylua: ignore
    hit = {
      x = x, y = y, normal = { nx, ny }, fraction = fraction, body = body, friction = surface.friction,
      one_way = role == "one_way", sensor = role == "sensor" or nil,
      terrain = terrain, layer = nil, col = nil, row = nil, tile = nil, flip = nil, properties = nil,
    }
  end
  return places.describe(terrain, hit, is_object, id, col, row, cell, material)
end

return hits
