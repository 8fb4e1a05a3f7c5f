-- Seeded platformer levels and tunings, the same on every Lua.
local Grid = require("tileweld").Grid
local engine = require("spec.support.engine")

local levels = {}

local LADDER = { kind = "ladder" }

local function tiles(meter)
  return {
    ["/"] = { polygon = { 0, 1, 1, 0, 1, 1 } },
    ["\\"] = { polygon = { 0, 0, 1, 1, 0, 1 } },
    ["i"] = { friction = 0 },
    ["-"] = { one_way = true },
    [">"] = { surface_speed = 2 * meter },
    ["<"] = { surface_speed = -2 * meter },
    ["H"] = { sensor = true, properties = LADDER },
    ["T"] = { sensor = true, one_way = true, properties = LADDER },
    ["^"] = { sensor = true, properties = { kind = "spikes" }, polygon = { 0, 0.5, 1, 0.5, 1, 1, 0, 1 } },
  }
end

levels.tiles = tiles

---Gives `random(low, high)` for integers, and `random()` for a fraction.
function levels.random(seed)
  local state = seed * 7919 % 2147483646 + 1
  local function random(low, high)
    state = state * 48271 % 2147483647
    return low and low + math.floor(state / 2147483647 * (high - low + 1)) or state / 2147483647
  end
  for _ = 1, 4 do
    random()
  end
  return random
end

local function add_ground(cells, random, width, height)
  local col, top = 1, height - 1 - random(1, 2)
  while col < width - 1 do
    local roll, length = random(), random(2, 5)
    local surface = ("####i><"):sub(random(1, 7)):sub(1, 1)
    local rise = roll < 0.5 and random(-2, 2) or 0
    top = math.max(height - 6, 4, math.min(height - 2, top - rise))
    for offset = 0, math.min(length, width - 1 - col) - 1 do
      for row = top, height - 1 do
        cells[row][col + offset] = row == top and surface or "#"
      end
      cells[top][col + offset] = roll > 0.8 and col > 1 and "^" or cells[top][col + offset]
    end
    col = col + length
  end
  for at = 2, width - 3 do
    for row = 2, height - 2 do
      local is_free = cells[row][at] == "." and cells[row - 1][at] == "." and cells[row + 1][at] == "#"
      local side = cells[row][at + 1] == "#" and 1 or -1
      local is_step = cells[row][at + side] == "#" and cells[row - 1][at + side] == "." and cells[row][at - side] == "."
      cells[row][at] = is_free and is_step and random() < 0.7 and (side > 0 and "/" or "\\") or cells[row][at]
    end
  end
end

local function add_platforms(cells, random, width, height)
  for _ = 1, math.floor(width * height / 45) do
    local col, row, roll = random(1, width - 3), random(3, height - 4), random()
    local tile, tall = ("###---i>"):sub(random(1, 8)):sub(1, 1), roll < 0.15 and random(2, 4) or 1
    for index = 0, (tall > 1 and tall or random(1, 5)) - 1 do
      local at, down = tall > 1 and col or col + index, tall > 1 and row + index or row
      cells[down][at] = cells[down][at] == "." and (tall > 1 and "#" or tile) or cells[down][at]
    end
    if roll > 0.75 and cells[row][col] == tile and cells[row + 1][col] == "." then
      cells[row][col] = "T"
      while cells[row + 1][col] == "." do
        row = row + 1
        cells[row][col] = "H"
      end
    end
  end
end

local function tuning_of(random, meter)
  local has_wall_jump = random() < 0.5
  return {
    run_speed = (5 + 5 * random()) * meter,
    acceleration = (40 + 60 * random()) * meter,
    air_acceleration = (20 + 50 * random()) * meter,
    jump_height = (1.4 + 2.8 * random()) * meter,
    jump_cut = 0.3 + 0.4 * random(),
    coyote_time = random() < 0.2 and 0 or 0.1,
    air_jumps = random() < 0.25 and 1 or 0,
    wall_jump_speed = has_wall_jump and (6 + 4 * random()) * meter,
    wall_slide_speed = (has_wall_jump or random() < 0.3) and (2 + 2 * random()) * meter,
    climb_speed = random() < 0.7 and (3 + 3 * random()) * meter,
    step_height = random() < 0.15 and 1.05 * meter,
    corner_slip = random() < 0.2 and 0.3 * meter,
    avoid = { "spikes" },
  }
end

---A closed level with a walker in it. `places` are the empty cells that have something to stand on.
function levels.new(seed, width, height)
  local random, cells, rows = levels.random(seed), {}, {}
  for row = 0, height - 1 do
    cells[row] = {}
    for col = 0, width - 1 do
      cells[row][col] = (row == 0 or row == height - 1 or col == 0 or col == width - 1) and "#" or "."
    end
  end
  add_ground(cells, random, width, height)
  add_platforms(cells, random, width, height)
  local meter, y_up = random() < 0.5 and 1 or 16, random() < 0.2
  local self = { random = random, meter = meter, down = y_up and -1 or 1, places = {}, cells = cells, touched = 0 }
  self.size =
    { width = (0.55 + 0.3 * random()) * meter, height = (random() < 0.25 and 1.6 or 0.7 + 0.2 * random()) * meter }
  self.size.capsule = random() < 0.15
  for row = 0, height - 1 do
    rows[row + 1] = table.concat(cells[row], "", 0, width - 1)
    for col = 0, width - 1 do
      local has_room = cells[row][col]:find("[.H]") and (self.size.height < meter or cells[row - 1][col]:find("[.HT-]"))
      if has_room and cells[row + 1][col]:find("[#i<>T-]") then
        self.places[#self.places + 1] = { col = col, row = row }
      end
    end
  end
  self.text, self.tuning = table.concat(rows, "\n"), tuning_of(random, meter)
  local terrain = { tiles = tiles(meter), tile_size = meter, y_up = y_up }
  local definition = { map = Grid.from_text(self.text), terrain = terrain, world = { meter = meter } }
  self.game = require("tileweld.game").new({ levels = { definition }, engine = engine, warn = false })
  self.level = self.game.level
  self.size.x, self.size.y = levels.position(self, self.places[random(1, #self.places)])
  self.walker = self.level:spawn("walker", self.size)
  self.legs = self.walker:control(self.tuning)
  self.level:on("touch", "walker", "spikes", function()
    self.touched = self.touched + 1
  end)
  return self
end

---Where the walker's centre is when it stands in a cell.
function levels.position(self, place)
  local x, y = self.level.terrain:position(place.col, place.row)
  return x, y + (self.meter / 2 - self.size.height / 2 - 0.015 * self.meter) * self.down
end

return levels
