-- The whole game, without its picture: three levels and a bonus one, on the same rules.
local here = (...):match("^(.-)[^.]*$") -- Where the sibling modules are.
local actors = require(here .. "actors")
local keep = require(here .. "keep")
local rooms = require(here .. "rooms")
local rules = require(here .. "rules")
local tileweld = require("tileweld")

local WORLD = { meter = 16, gravity = { 0, 640 } }

-- The text levels' legend. The Tiled level keeps the same facts in its tileset.
local LEGEND = {
  ["#"] = { properties = { kind = "ground" } },
  ["/"] = { properties = { kind = "rise" }, polygon = { 0, 1, 1, 0, 1, 1 } },
  ["\\"] = { properties = { kind = "fall" }, polygon = { 0, 0, 1, 1, 0, 1 } },
  ["-"] = { properties = { kind = "plank" }, one_way = true },
  ["^"] = { properties = { kind = "spikes" }, sensor = true, polygon = { 0, 0.56, 1, 0.56, 1, 1, 0, 1 } },
  ["%"] = { properties = { kind = "dirt" } },
  ["="] = { properties = { kind = "gate" } },
}
local TEXT_TERRAIN = { tile_size = 16, tiles = LEGEND }
local TEXT_MARKERS = {
  P = actors.player,
  o = actors.gem,
  b = actors.beetle,
  w = actors.weasel,
  S = actors.switch,
  E = actors.exit,
  ["?"] = actors.sign,
}

local TEXT_CLASSES = {}
for character, tile in pairs(LEGEND) do
  TEXT_CLASSES[tileweld.tile(character)] = tile.properties.kind
end

---@param map fun(): tileweld.Map
---@return tileweld.LevelDefinition
local function meadow(map)
  local hints = { "Down and jump to drop", "Arrows to run, space to jump", "X to dig" } -- In reading order.
  return {
    name = "Clover Meadow",
    map = map,
    world = WORLD,
    terrain = TEXT_TERRAIN,
    spawn = TEXT_MARKERS,
    script = function(level)
      for index, sign in ipairs(level:entities("sign")) do
        sign.text = hints[index]
      end
      rules(level, TEXT_CLASSES)
    end,
  }
end

---@param map fun(): tileweld.Map
---@return tileweld.LevelDefinition
local function peak(map)
  return {
    name = "Frost Peak",
    map = map,
    world = WORLD,
    spawn = {
      player = actors.player,
      gem = actors.gem,
      beetle = actors.beetle,
      lift = actors.lift,
      sign = actors.sign,
      switch = actors.switch,
      exit = actors.exit,
    },
    script = function(level)
      local classes = {}
      for _, placed in ipairs(level.map:tiles()) do
        classes[placed.tile] = placed.class
      end
      rules(level, classes)
    end,
  }
end

---@param seed integer
---@return tileweld.LevelDefinition
local function mine(seed)
  return {
    name = "The Old Mine",
    world = WORLD,
    terrain = TEXT_TERRAIN,
    spawn = TEXT_MARKERS,
    script = function(level)
      level.rooms = rooms(seed)
      for _, room in ipairs(level.rooms) do
        level:add_room(room.col, 0, room.grid)
      end
      rules(level, TEXT_CLASSES)
    end,
  }
end

---@param options { folder: string, seed: integer, start?: integer, bonus?: boolean } `folder` is a prefix for "maps/".
---@return tileweld.Game
return function(options)
  -- Each start or reload of a level reads its file. While that is broken, the last good version stands in.
  local function load(name)
    local good
    return function()
      local map, message = tileweld.load(options.folder .. "maps/" .. name)
      good = assert(map or good, message)
      if not map then
        print(message)
      end
      return good
    end
  end
  local levels = { meadow(load("meadow.txt")), peak(load("peak.tmx")), mine(options.seed) }
  levels[4] = (options.bonus or options.start == 4) and keep(load("keep.ldtk"), WORLD) or nil
  return require("tileweld.game").new({
    levels = levels,
    start = options.start,
    data = { gems = 0, gems_placed = 0, tumbles = 0, seconds = 0 },
  })
end
