-- Reads the rules with which LDtk paints an auto-layer. view/painters/ldtk_rules.lua runs them.
local look = require("tileweld.map.art.look")

---One cell of a rule's pattern.
---@class tileweld.map.Test
---@field col integer From the pattern's centre.
---@field row integer
---@field values? table<integer, true> Those that it looks for; without them, any but 0.
---@field wanted boolean Whether it must find one, or must not.

---@class tileweld.map.Rule
---@field uid integer
---@field tests tileweld.map.Test[]
---@field radius integer Of its pattern.
---@field needs_value? boolean Whether it can only match near a cell that is not empty.
---@field outside? integer What it takes cells outside the level for; without it, looking there fails.
---@field choices { id: integer, x: number, y: number }[][] It paints one of these lists, from the cell's origin.
---@field alpha number
---@field chance number
---@field breaks boolean Whether a match keeps later rules from the cell.
---@field flip_x boolean Whether it also tries its mirror image.
---@field flip_y boolean
---@field every integer[] It applies to every nth column and row,
---@field from integer[] starting with these.
---@field checker? string "Horizontal" or "Vertical" staggers those.
---@field shift integer[] Moves its tiles, in pixels.
---@field jitter integer[] Moves them further at random: the least and the most x, then the least and the most y.
---@field is_shifted boolean
---@field reach number How far its tiles can lie from their cell.
---@field noise? { seed: integer, scale: number } Limits it to patches.

---@class tileweld.map.RuleGroup
---@field uid integer
---@field active boolean
---@field optional boolean
---@field biomes string[]
---@field needs_all_biomes boolean
---@field rules tileweld.map.Rule[]

local ANYTHING, GROUP_UNIT, LARGEST_PATTERN = 1000001, 1000, 9

local rules = {}

---@param node tileweld.map.Node
---@param key string
---@param default integer
---@return integer
local function integer(node, key, default)
  return math.floor(look.number(node, key, default))
end

---@param value any
---@return any[]
local function as_list(value)
  return type(value) == "table" and value or {}
end

---@param node tileweld.map.Node
---@param size integer
---@param groups table<integer, table<integer, true>> The IntGrid's values, by the uid of their group.
---@return tileweld.map.Test[]
local function read_tests(node, size, groups)
  local pattern, tests, radius = as_list(node:get("pattern")), {}, math.floor(size / 2)
  for index = 0, size * size - 1 do
    local entry = rawget(pattern, index + 1)
    if type(entry) == "number" and math.abs(entry) >= 1 then
      local test, value = { col = index % size - radius, row = math.floor(index / size) - radius }, math.abs(entry)
      test.wanted = entry > 0
      if value ~= ANYTHING then
        test.values = value < GROUP_UNIT and { [value] = true } or groups[math.floor(value / GROUP_UNIT) - 1] or {}
      end
      -- The centre comes first, as it rules out the most cells.
      table.insert(tests, test.col == 0 and test.row == 0 and 1 or #tests + 1, test)
    end
  end
  return tests
end

---The tiles of a stamp keep the places that they have in the tileset, around the rule's pivot.
---@param node tileweld.map.Node
---@param ids any[]
---@param layer tileweld.map.RuleLayer
---@return { id: integer, x: number, y: number }[]
local function read_choice(node, ids, layer)
  local tiles, left, top, right, bottom = {}, math.huge, math.huge, 0, 0
  for _, id in ipairs(ids) do
    if type(id) == "number" and id >= 0 and id < 2 ^ 27 then
      local col, row = math.floor(id) % layer.columns, math.floor(id / layer.columns)
      left, top, right, bottom = math.min(left, col), math.min(top, row), math.max(right, col), math.max(bottom, row)
      tiles[#tiles + 1] = { id = math.floor(id), x = col, y = row }
    end
  end
  node:spend("items", 1 / 4 + #ids / 4)
  local is_stamp = node:get("tileMode") == "Stamp"
  local x = left + look.number(node, "pivotX", 0) * (right - left) - layer.pivot[1]
  local y = top + look.number(node, "pivotY", 0) * (bottom - top) - layer.pivot[2]
  for _, tile in ipairs(tiles) do
    tile.x = is_stamp and math.modf((tile.x - x) * layer.size) or 0
    tile.y = is_stamp and math.modf((tile.y - y) * layer.size) or 0
  end
  return tiles
end

---@param node tileweld.map.Node
---@param layer tileweld.map.RuleLayer
---@return { id: integer, x: number, y: number }[][]
local function read_choices(node, layer)
  local lists, choices = as_list(node:get("tileRectsIds")), {}
  if node:get("tileIds") and node:get("tileMode") == "Stamp" then -- before LDtk 1.5
    lists = { node:get("tileIds") }
  elseif node:get("tileIds") then
    lists = {}
    for index, id in ipairs(as_list(node:get("tileIds"))) do
      lists[index] = { id }
    end
  end
  for index, ids in ipairs(lists) do
    choices[index] = read_choice(node, as_list(ids), layer)
  end
  return choices
end

---@param node tileweld.map.Node
---@param layer tileweld.map.RuleLayer
---@return tileweld.map.Rule
local function read_rule(node, layer)
  local size = math.max(1, math.min(integer(node, "size", 1), LARGEST_PATTERN))
  local rule = {
    uid = integer(node, "uid", -1),
    tests = read_tests(node, size, layer.groups),
    radius = math.floor(size / 2),
    outside = look.number(node, "outOfBoundsValue"),
    choices = read_choices(node, layer),
    alpha = look.opacity(node, "alpha"),
    chance = look.number(node, "chance", 1),
    breaks = node:get("breakOnMatch") == true,
    flip_x = node:get("flipX") == true,
    flip_y = node:get("flipY") == true,
    every = { math.max(integer(node, "xModulo", 1), 1), math.max(integer(node, "yModulo", 1), 1) },
    from = { integer(node, "xOffset", 0), integer(node, "yOffset", 0) },
    checker = node:get("checker"),
    shift = { integer(node, "tileXOffset", 0), integer(node, "tileYOffset", 0) },
    jitter = {},
  }
  local moved, stamp = 0, 0
  for index, key in ipairs({ "tileRandomXMin", "tileRandomXMax", "tileRandomYMin", "tileRandomYMax" }) do
    rule.jitter[index] = integer(node, key, 0)
    moved = math.max(moved, math.abs(rule.jitter[index]) + math.abs(rule.shift[math.ceil(index / 2)]))
  end
  for _, choice in ipairs(rule.choices) do
    for _, tile in ipairs(choice) do
      stamp = math.max(stamp, math.abs(tile.x), math.abs(tile.y))
    end
  end
  rule.is_shifted, rule.reach = moved > 0, moved + stamp
  for _, test in ipairs(rule.tests) do
    rule.needs_value = rule.needs_value or test.wanted
  end
  if node:get("perlinActive") == true then
    rule.noise = { seed = integer(node, "perlinSeed", 0), scale = look.number(node, "perlinScale", 0.2) }
  end
  return rule
end

---What the rules of a layer depend on.
---@class tileweld.map.RuleLayer
---@field size number Of a cell.
---@field columns integer Of its tileset.
---@field pivot number[]
---@field groups? table<integer, table<integer, true>>

---@param def tileweld.map.Node The layer's definition.
---@param source tileweld.map.Node That of the IntGrid which its rules look at.
---@param layer tileweld.map.RuleLayer
---@return tileweld.map.RuleGroup[]
function rules.read(def, source, layer)
  layer.groups = {}
  for _, value in ipairs(look.list(source, "intGridValues")) do
    local uid = integer(value, "groupUid", 0)
    layer.groups[uid] = layer.groups[uid] or {}
    layer.groups[uid][integer(value, "value", value.index)] = true
  end
  local groups = {}
  for index, node in ipairs(look.list(def, "autoRuleGroups")) do
    local group = { uid = integer(node, "uid", -1), active = node:get("active") ~= false, rules = {} }
    group.optional, group.biomes = node:get("isOptional") == true, as_list(node:get("requiredBiomeValues"))
    group.needs_all_biomes = node:get("biomeRequirementMode") == 1
    for _, entry in ipairs(look.list(node, "rules")) do
      local rule = entry:get("active") ~= false and read_rule(entry, layer)
      group.rules[#group.rules + 1] = rule and rule.choices[1] and rule or nil
    end
    groups[index] = group
  end
  return groups
end

---@param list any
---@return table<any, true>
local function as_set(list)
  local set = {}
  for _, value in ipairs(type(list) == "table" and list or { list }) do
    set[value] = true
  end
  return set
end

---The rules that apply to one level, in the order in which they are tried.
---@param groups tileweld.map.RuleGroup[]
---@param chosen any The uids of the optional groups that the level turns on.
---@param biome? { value: any } The level's biome field, if the layer has one.
---@return tileweld.map.Rule[]
function rules.select(groups, chosen, biome)
  local selected, is_chosen, has_biome = {}, as_set(chosen), as_set(biome and biome.value)
  for _, group in ipairs(groups) do
    local applies = group.active and not group.optional or is_chosen[group.uid]
    if biome and group.active and group.biomes[1] then
      local found = 0
      for _, name in ipairs(group.biomes) do
        found = found + (has_biome[name] and 1 or 0)
      end
      applies = found >= (group.needs_all_biomes and #group.biomes or 1)
    end
    if applies then
      for _, rule in ipairs(group.rules) do
        selected[#selected + 1] = rule
      end
    end
  end
  return selected
end

return rules
