-- Numbers a terrain's materials, so that tiles which behave alike share one and their outline is not cut.
local categories = require("tileweld.base.categories")
local check = require("tileweld.base.check")
local each = require("tileweld.base.each")
local options = require("tileweld.scene.options")
local scene = require("tileweld.scene")

---@class tileweld.Material
---@field role "solid"|"one_way"|"sensor"
---@field friction number
---@field restitution number
---@field density number
---@field category integer
---@field mask integer
---@field surface_speed number
---@field properties table

---@class tileweld.Materials
---@field list table<integer, tileweld.Material> By id, from 0.
---@field doubt? string Set by `of` when it ignores a name in the map; the caller warns of it.
---@field private native tileweld.NativeTerrain
---@field private link? tileweld.Link
---@field private defaults tileweld.Settings
---@field private ids table<string, integer>
---@field private no_properties table
---@field private last? { tile: tileweld.SceneTile, shape: tileweld.SceneShape, id: integer, properties: table }
local Materials = {}
Materials.__index = Materials

local DEFAULTS = { friction = 0.6, restitution = 0, density = 1, category = 1, mask = 0xFFFF, surface_speed = 0 }

---@param native tileweld.NativeTerrain
---@param defaults tileweld.Settings
---@return tileweld.Materials
function Materials.new(native, defaults)
  return setmetatable({ list = {}, native = native, defaults = defaults, ids = {}, no_properties = {} }, Materials)
end

---The same materials under the same ids, for a native terrain that has been given them already.
---@param native tileweld.NativeTerrain
---@return tileweld.Materials
function Materials:copy(native)
  local copy = setmetatable(scene.copy(self), Materials)
  copy.native, copy.link, copy.list, copy.ids = native, nil, scene.copy(self.list --[[@as table]]), scene.copy(self.ids)
  return copy
end

---Tells a link of each material so far, and of each new one from now on.
---@param link tileweld.Link
function Materials:report_to(link)
  self.link = link
  local id = 0
  while self.list[id] do
    link:material(id, self.list[id])
    id = id + 1
  end
end

-- A number for each table or function that has been the value of a property.
local identities, identified = setmetatable({}, { __mode = "k" }), 0

---A string that equal values, and only those, share.
---@param value any
---@return string
local function value_key(value)
  local kind = type(value)
  if kind == "number" then
    return ("%.17g"):format(value)
  elseif kind == "string" then
    return #value .. ":" .. value
  elseif kind == "boolean" or kind == "nil" then
    return tostring(value)
  elseif not identities[value] then
    identities[value], identified = identified, identified + 1
  end
  return "#" .. identities[value]
end

---@param material tileweld.Material
---@param region any
---@return string
local function material_key(material, region)
  local entries = {}
  for name, value in each(material.properties) do
    entries[#entries + 1] = value_key(name) .. "=" .. value_key(value)
  end
  table.sort(entries)
  local numbers = ("%.17g %.17g %.17g %.17g %d %d"):format(
    material.density,
    material.friction,
    material.restitution,
    material.surface_speed,
    material.category,
    material.mask
  )
  return table.concat({ material.role, numbers, value_key(region), table.concat(entries, " ") }, " ")
end

---The properties of all the sources; where two have a name, the earlier wins. A lone table is not copied.
---@param sources tileweld.SceneSurface[]
---@return table?
local function merge_properties(sources)
  local merged
  for i = #sources, 1, -1 do
    local properties = sources[i].properties
    if properties and merged and next(merged) ~= nil and properties ~= merged then
      properties = scene.copy(merged, properties)
    end
    merged = properties or merged
  end
  return merged
end

---@param sources tileweld.SceneSurface[]
---@param name string
---@return any
local function first_of(sources, name)
  for _, source in ipairs(sources) do
    if source[name] ~= nil then
      return source[name]
    end
  end
  return nil
end

---An unknown name raises in an option. In a map it is only doubted, since games have their own uses for a property
---called category.
---@private
---@param sources table[]
---@param field "category"|"mask"
---@return integer
function Materials:bits(sources, field)
  local known = self.defaults.categories
  for _, source in ipairs(sources) do
    local value, unknown = source[field], nil
    if type(value) == "table" and value.in_map then
      value = value.in_map
      for _, name in ipairs(value) do
        unknown = unknown or (not known.bit[name] and name or nil)
      end
    end
    if unknown then
      local hint = known.names[1] and "known: " .. table.concat(known.names, ", ") or "names need the option categories"
      self.doubt = ("property %s is ignored: %s is not a category (%s)"):format(field, check.show(unknown), hint)
    elseif value ~= nil then
      return (assert(categories.bits(known, value, field)))
    end
  end
  return DEFAULTS[field]
end

-- What tiles, objects and shapes hold besides their material.
local NOT_MATERIAL = { points = true, shapes = true, object = true, thing = true, name = true, class = true }

local NONE = {}

---A layer's objects come in long runs of one material, which this finds without building a key for each.
---@param a table
---@param b table
---@param ignored table<string, true>
---@return boolean
local function are_alike(a, b, ignored)
  for key, value in each(a) do
    if b[key] ~= value and not ignored[key] then
      local are_properties = ignored == NOT_MATERIAL and key == "properties" and b[key]
      if not (are_properties and are_alike(value, b[key], NONE)) then
        return false
      end
    end
  end
  for key in each(b) do
    if a[key] == nil and not ignored[key] then
      return false
    end
  end
  return true
end

---The material of one of a tile's shapes.
---@param tile tileweld.SceneTile
---@param shape tileweld.SceneShape
---@param region any Sensors that differ in this are different regions.
---@return integer id
---@return table properties
---@return integer? top_id For a shape that is both a sensor and one-way: `id` is the sensor's, and this its top's.
function Materials:of(tile, shape, region)
  local last = self.last
  if last and are_alike(tile, last.tile, NOT_MATERIAL) and are_alike(shape, last.shape, NOT_MATERIAL) then
    local is_shared = tile.properties == last.tile.properties and shape.properties == last.shape.properties
    return last.id, is_shared and last.properties or assert(merge_properties({ tile.override or shape, shape, tile }))
  end
  local sources = { tile.override or shape, shape, tile, self.defaults, DEFAULTS }
  local material = {
    role = first_of(sources, "sensor") and "sensor" or first_of(sources, "one_way") and "one_way" or "solid",
    friction = first_of(sources, "friction"),
    restitution = first_of(sources, "restitution"),
    category = self:bits(sources, "category"),
    mask = self:bits(sources, "mask"),
    surface_speed = first_of(sources, "surface_speed"),
    properties = merge_properties(sources) or self.no_properties,
  }
  local own_density = first_of({ sources[1], shape, tile }, "density")
  material.density = own_density or material.role == "sensor" and 0 or first_of(sources, "density")
  options.check_surface(material --[[@as tileweld.Surface]], "")
  local key = material_key(material, material.role == "sensor" and region)
  if not self.ids[key] then
    local id = self.native:material(
      material.role,
      material.category,
      material.mask,
      material.friction,
      material.restitution,
      material.surface_speed
    )
    self.list[id] = material
    if self.link then
      self.link:material(id, material)
    end
    self.ids[key] = id
  end
  if material.role ~= "sensor" then
    self.last = { tile = tile, shape = shape, id = self.ids[key], properties = material.properties }
  end
  if not (material.role == "sensor" and first_of(sources, "one_way")) then
    return self.ids[key], material.properties
  end
  local top = scene.copy(tile, { override = scene.copy(sources[1], { sensor = false }) })
  return self.ids[key], material.properties, (self:of(top, shape))
end

---A material as a game's own engine is told of it, with the fields that it has in a baked level.
---@param material tileweld.Material
---@return table copy
function Materials.describe(material)
  return {
    friction = material.friction,
    restitution = material.restitution,
    surface_speed = material.surface_speed ~= 0 and material.surface_speed or nil,
    category = material.category,
    mask = material.mask,
    one_way = material.role == "one_way",
    sensor = material.role == "sensor",
    properties = material.properties,
  }
end

return Materials
