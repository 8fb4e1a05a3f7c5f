-- A seeded game that uses every feature at once, and keeps its own account of the cells that there should be.
--
--   BBBBBBBBBBBBBBBBBB   A cave of bedrock, with rock, planks, water and markers in it.
--   B..rr.....|      B   r: cells that come and go when the level is reloaded.
--   B###-#..c.| room B
--   B.#..k....|      B
--   BBBBBBBBBBBBBBBBBB
local Chaos = require("spec.support.chaos")
local games = require("tileweld.game")
local tileweld = require("tileweld")

local WIDTH, HEIGHT, ROOM_COL, ROOM_WIDTH = 52, 14, 41, 9
local FIRST_ROW, LAST_ROW = 3, HEIGHT - 3 -- of what can be edited
local MARGIN = 4 -- around an awake body, of the ground that is streamed in
local MARKERS = { P = true, c = true, k = true }
local TILES = {
  ["-"] = { one_way = true },
  ["~"] = { sensor = true },
  ["/"] = { polygon = { 0, 1, 1, 0, 1, 1 } },
}

local Playground = { WIDTH = WIDTH, HEIGHT = HEIGHT }
Playground.__index = Playground

---Rows of characters, with ledges that hang from pillars, and markers in the air.
local function scatter(chaos, width, height)
  local rows = {}
  for row = 1, height do
    rows[row] = {}
    for col = 1, width do
      rows[row][col] = "."
    end
  end
  for pillar = chaos:integer(1, 4), width, 7 do
    local top = chaos:integer(2, height - 3)
    for row = top, height do
      rows[row][pillar] = "#"
    end
    for col = pillar + 1, math.min(pillar + chaos:integer(2, 5), width) do
      rows[top][col] = chaos:pick({ "#", "#", "#", "-" })
      rows[top - 1][col] = chaos:pick({ ".", ".", "#", "/", "~", "c", "k" })
    end
  end
  return rows
end

local function grid_of(rows)
  local lines = {}
  for i, row in ipairs(rows) do
    lines[i] = table.concat(row)
  end
  return tileweld.Grid.from_text(table.concat(lines, "\n"))
end

local function cave(chaos)
  local rows, inside = {}, scatter(chaos, ROOM_COL - 3, LAST_ROW - FIRST_ROW + 1)
  for row = 0, HEIGHT - 1 do
    rows[row + 1] = {}
    for col = 0, WIDTH - 1 do
      local is_wall = row == 0 or row > LAST_ROW or col < 2 or col >= WIDTH - 2
      rows[row + 1][col + 1] = is_wall and "B" or (inside[row - FIRST_ROW + 1] or {})[col - 1] or "."
    end
  end
  rows[3][chaos:integer(4, 30)] = "P"
  return rows
end

local function crate(level, marker)
  level:spawn("crate", { x = marker.x, y = marker.y, width = 0.8, height = 0.8, fixed_rotation = false })
end

---A game of the level as it is now, with nothing done to it yet.
function Playground:new_game()
  local level = {
    map = function()
      return grid_of(self.rows)
    end,
    terrain = { tiles = TILES, collapse = { anchors = { "B" } } },
    spawn = {
      k = crate,
      P = function(level, marker)
        level:spawn("player", { x = marker.x, y = marker.y, width = 0.7, height = 0.9 }):control()
      end,
      c = function(level, marker)
        level:spawn("coin", { x = marker.x, y = marker.y, radius = 0.3, sensor = true })
      end,
    },
    script = function(level)
      level:on("touch", "player", "coin", function(_, coin)
        coin:remove()
      end)
    end,
  }
  return games.new({ levels = { level }, step = self.step, warn = false })
end

---Enters a tile in the account, or with a count of -1 strikes it out.
function Playground:book(col, row, tile, count)
  if tile ~= 0 and not MARKERS[string.char(tile)] then
    local key = ("%d %d %s"):format(col, row, string.char(tile))
    local total = (self.cells[key] or 0) + count
    self.cells[key] = total ~= 0 and total or nil
  end
end

---Calls `visit(col, row, tile)` for the cells of a grid that are not empty.
function Playground.each_cell(grid, visit)
  local left, top, width, height = grid:bounds()
  for row = top, top + height - 1 do
    for col = left, left + width - 1 do
      local tile = grid:get(col, row)
      if tile ~= 0 then
        visit(col, row, tile)
      end
    end
  end
end

function Playground.new(seed)
  local chaos = Chaos.new(seed)
  local self = setmetatable({ chaos = chaos, rows = cave(chaos), cells = {} }, Playground)
  self.step, self.steps_vary = chaos:pick({ 1 / 30, 1 / 60, 1 / 60, 1 / 120 }), chaos:chance(0.4)
  self:take(self:new_game())
  Playground.each_cell(grid_of(self.rows), function(col, row, tile)
    self:book(col, row, tile, 1)
  end)
  return self
end

function Playground:take(game)
  self.game, self.level, self.world, self.terrain = game, game.level, game.level.world, game.level.terrain
end

function Playground:is_free(col, row, width, height)
  local area = { x = col + width / 2, y = row + height / 2, width = width + 0.2, height = height + 0.2 }
  for _, hit in ipairs(self.world:overlap(area)) do
    if hit.body:type() == "dynamic" then
      return false
    end
  end
  return true
end

function Playground:set(terrain, col, row, tile)
  self:book(col, row, terrain:get(col, row), -1)
  self:book(col, row, tileweld.tile(tile), 1)
  terrain:set(col, row, tile)
end

---A cell of the terrain that may be edited. With `solid`, one that has a tile, if that can soon be found.
function Playground:any_cell(solid)
  local chaos, col, row = self.chaos, nil, nil
  for _ = 1, solid and 20 or 1 do
    col, row = chaos:integer(2, ROOM_COL - 1 + (self.room and ROOM_WIDTH or 0)), chaos:integer(FIRST_ROW, LAST_ROW)
    if self.terrain:get(col, row) ~= 0 then
      break
    end
  end
  return col, row
end

---A piece and one of its cells.
function Playground:any_piece()
  local piece, cells = self.chaos:pick(self.terrain:pieces()), {}
  if piece then
    Playground.each_cell(piece:grid(), function(col, row)
      cells[#cells + 1] = { col, row }
    end)
  end
  local cell = self.chaos:pick(cells)
  return cell and piece, cell and cell[1], cell and cell[2]
end

-- Each gives true if it has done anything.
local actions = {}

function actions.dig(self)
  local col, row = self:any_cell(true)
  self:set(self.terrain, col, row, 0)
  return true
end

function actions.build(self)
  local col, row = self:any_cell()
  if self:is_free(col, row, 1, 1) then
    self:set(self.terrain, col, row, self.chaos:pick({ "#", "#", "-", "/" }))
    return true
  end
end

---A piece that is left with water alone goes, and the water with it.
function Playground:drain_pieces()
  for _, piece in ipairs(self.terrain:pieces()) do
    if not piece:grid():to_text():find("[#/-]") then
      Playground.each_cell(piece:grid(), function(col, row)
        self:set(piece, col, row, 0)
      end)
    end
  end
  return true
end

function actions.cut(self)
  local piece, col, row = self:any_piece()
  if piece then
    self:set(piece, col, row, 0)
  end
  return piece and self:drain_pieces()
end

function actions.blast(self)
  local col, row = self:any_cell(true)
  for _, place in ipairs(self.terrain:dig(col, row, self.chaos:real(0.5, 1.6), { except = { "B" } })) do
    self:book(place.col, place.row, place.tile, -1)
  end
  return self:drain_pieces()
end

---Builds a beam in the air, and lets it go.
function actions.detach(self)
  for _ = 1, 20 do
    local col, row = self:any_cell()
    local around = self.terrain:grid({ col = col - 1, row = row - 1, width = 5, height = 3 }):to_text()
    if col + 2 < ROOM_COL and self:is_free(col, row, 3, 1) and not around:find("[^.\n]") then
      for i = 0, 2 do
        self:set(self.terrain, col + i, row, "#")
      end
      return assert(self.terrain:detach(col, row))
    end
  end
end

function actions.room(self)
  local height = LAST_ROW - FIRST_ROW + 1
  if self.room then
    local inside = self.terrain:grid({ col = ROOM_COL, row = FIRST_ROW, width = ROOM_WIDTH, height = height })
    Playground.each_cell(inside, function(col, row, tile)
      self:book(col, row, tile, -1)
    end)
    self.level:remove_room(self.room)
    self.room = nil
  elseif self:is_free(ROOM_COL, FIRST_ROW, ROOM_WIDTH, height) then
    local grid = grid_of(scatter(self.chaos, ROOM_WIDTH, height))
    Playground.each_cell(grid, function(col, row, tile)
      self:book(ROOM_COL + col, FIRST_ROW + row, tile, 1)
    end)
    self.room = self.level:add_room(ROOM_COL, FIRST_ROW, grid)
  end
  return true
end

function actions.reload(self)
  local col = self.chaos:integer(2, WIDTH - 3)
  if self:is_free(col, 1, 1, 1) then
    local old, new = self.rows[2][col + 1], self.chaos:pick({ "B", "B", "c", "." })
    self:book(col, 1, tileweld.tile(old), -1)
    self:book(col, 1, tileweld.tile(new), 1)
    self.rows[2][col + 1] = new
    return assert(self.game:reload())
  end
end

function actions.restore(self)
  local restored = assert(self.terrain:restore(self.terrain:save()))
  self.room = self.room and restored.rooms[#restored.rooms]
  return true
end

function actions.checkpoint(self)
  assert(self.game:restore(self.game:save()))
  self:take(self.game)
  self.room = self.room and self.terrain:rooms()[1]
  return true
end

function actions.stream(self)
  self.streams = not self.streams
  self.terrain:stream(nil)
  return true
end

---Sends the player after a crate, or gives it back to the inputs.
function actions.chase(self)
  local legs, target = self.level:entities("player")[1].controller, self.chaos:pick(self.level:entities("crate"))
  if target and self.chaos:chance(0.7) then
    return legs:go_to(target)
  end
  legs:stop()
end

function actions.push(self)
  local entity = self.chaos:pick(self.level:entities("crate"))
  if entity then
    entity.body:set_velocity(self.chaos:real(-8, 8), self.chaos:real(-12, 0))
  end
  return entity ~= nil
end

---Hangs a crate or a piece from what is above it.
function actions.rope(self)
  local chaos, piece, col, row = self.chaos, self:any_piece()
  local entity = chaos:pick(self.level:entities("crate"))
  local body, x, y
  if piece and chaos:chance(0.5) then
    body, x, y = piece:body(), piece:position(col, row)
  elseif entity then
    body, x, y = entity.body, entity.body:position()
  end
  local hit = body and self.world:raycast(x, y, x + chaos:real(-4, 4), y - 20, { ignore = body, sensors = false })
  if hit and hit.terrain and math.abs(hit.y - y) > 0.5 then
    local options = { type = "distance", body = body, other = hit.body, x = x, y = y, other_x = hit.x, other_y = hit.y }
    options.rope, options.break_force = true, chaos:chance(0.5) and chaos:real(20, 600) or nil
    return self.world:joint(options)
  end
end

function actions.hinge(self)
  local piece, col, row = self:any_piece()
  if piece and not piece:body():joints()[1] then
    local x, y = piece:position(col, row)
    local options = { type = "revolute", body = piece:body(), x = x, y = y, lower = -1, upper = 1 }
    options.motor_speed, options.motor_force = self.chaos:real(-1, 1), 40
    return self.world:joint(options)
  end
end

function actions.untie(self)
  local joint = self.chaos:pick(self.world:joints())
  if joint then
    joint:destroy()
  end
  return joint ~= nil
end

-- stylua: ignore
Playground.ACTIONS = {
  "dig", "dig", "dig", "blast", "build", "cut", "cut", "detach", "room", "reload", "restore", "checkpoint", "stream",
  "push", "rope", "rope", "hinge", "untie", "chase",
}

---Does something, in about one frame in three, and gives its name.
function Playground:act()
  local name = self.chaos:chance(0.35) and self.chaos:pick(Playground.ACTIONS)
  return name and actions[name](self) and name or nil
end

---As the manual asks, it keeps a box around every body that moves.
function Playground:stream()
  local boxes = {}
  for _, entity in ipairs(self.level:entities()) do
    if entity.body:is_awake() then
      local x, y = entity.body:position()
      boxes[#boxes + 1] = { x - MARGIN, y - MARGIN, x + MARGIN, y + MARGIN }
    end
  end
  self.terrain:stream(boxes)
end

function Playground:advance()
  local chaos = self.chaos
  local dt = chaos:pick({ 0, 1 / 240, 1 / 60, 1 / 60, 1 / 30, 1 / 20 })
  if self.streams then
    self:stream()
  end
  if not self.input or chaos:chance(0.1) then
    self.input = { left = chaos:chance(0.4), right = chaos:chance(0.4), jump = chaos:chance(0.4) }
  end
  if self.steps_vary then
    self.world:step(dt)
  else
    self.game:update(dt, self.input)
  end
end

return Playground
