-- The rules of the sandbox, without its picture. One terrain holds it all: the rock, what breaks off, and the ship.
local here = (...):match("^(.-)[^.]*$") -- Where the sibling modules are.
local level = require(here .. "level")
local tileweld = require("tileweld")

local TILE, GRAVITY = level.TILE, 420
local SHATTER_SPEED, SMALLEST_TO_SHATTER = 150, 14 -- in pixels a second, and in cells
local BLAST, BORE, BORE_LENGTH = 3.4 * TILE, 0.9 * TILE, 12 * TILE
local NOT_BEDROCK = { except = { "=" } }

---@class cave.Sandbox
---@field world tileweld.World
---@field terrain tileweld.Terrain
---@field shots table[] The bombs and shells in the air: `kind`, `body`, and the velocity that they set off with.
---@field flames number[][] Where engines are burning.
---@field on_burst fun(kind: string, x: number, y: number) Told of each blast and crack, for the picture's sake.
---@field package impacts table[]
---@field private saved? { terrain: string, shots: table[] }
local Sandbox = {}
Sandbox.__index = Sandbox

---@param backend { world: function } tileweld.love or tileweld.box2d
---@return cave.Sandbox
function Sandbox.new(backend)
  local self = setmetatable({ shots = {}, flames = {}, impacts = {}, on_burst = function() end }, Sandbox)
  self.world = backend.world({ gravity = { 0, GRAVITY }, meter = 2 * TILE })
  self.terrain = tileweld.terrain(self.world, level.grid, { tile_size = TILE, collapse = { anchors = { "=" } } })
  self.terrain:detach(level.cockpit.col, level.cockpit.row)
  self.world:on("begin", function(contact)
    table.insert(self.impacts, { speed = contact.speed, contact.body, contact.other })
  end)
  self:save()
  return self
end

---The piece that has the cockpit, if there still is one.
---@return tileweld.Terrain?
function Sandbox:ship()
  for _, piece in ipairs(self.terrain:pieces()) do
    if piece:get(level.cockpit.col, level.cockpit.row) ~= 0 then
      return piece
    end
  end
end

---Throws the pieces near a point away from it.
---@private
function Sandbox:blow(x, y)
  for _, piece in ipairs(self.terrain:pieces()) do
    local x1, y1, x2, y2 = piece:bounds()
    local dx, dy = (x1 + x2) / 2 - x, (y1 + y2) / 2 - y
    local distance = math.max(math.sqrt(dx * dx + dy * dy), 1)
    if distance < 2.5 * BLAST then
      local kick = math.min(piece:body():mass(), 6) * 200 / distance
      piece:body():apply_impulse(dx * kick, dy * kick)
    end
  end
end

---A bomb blasts a crater, and a shell bores on in its direction. Whatever that cuts loose falls by itself.
---@private
---@param shot { kind: string, vx: number, vy: number }
function Sandbox:explode(shot, x, y)
  if shot.kind == "bomb" then
    self:blow(x, y)
    self.terrain:dig(x, y, BLAST, NOT_BEDROCK)
  else
    local speed = math.sqrt(shot.vx ^ 2 + shot.vy ^ 2)
    for depth = 0, BORE_LENGTH, TILE / 2 do
      self.terrain:dig(x + shot.vx / speed * depth, y + shot.vy / speed * depth, BORE, NOT_BEDROCK)
    end
  end
  self.on_burst(shot.kind, x, y)
end

---Sets off a bomb or a shell, which explodes when it hits something.
---@param kind "bomb"|"shell"
function Sandbox:launch(kind, x, y, vx, vy)
  local shot = { kind = kind, vx = vx, vy = vy }
  if self.terrain:contains(x, y) then
    return self:explode(shot, x, y)
  end
  local body = self.world:body({ type = "dynamic", x = x, y = y, bullet = true })
  body:circle({ radius = kind == "bomb" and 6 or 3 })
  body:set_velocity(vx, vy)
  body:set_gravity_scale(kind == "bomb" and 1 or 0)
  shot.body = body
  table.insert(self.shots, shot)
end

---The direction from the cannon to a point. It cannot aim down.
function Sandbox.aim(x, y)
  local dx, dy = x - level.cannon.x, math.min(y - level.cannon.y, -1)
  local length = math.sqrt(dx * dx + dy * dy)
  return dx / length, dy / length
end

---Fires the cannon at a point.
function Sandbox:shoot(x, y)
  local dx, dy = Sandbox.aim(x, y)
  self:launch("shell", level.cannon.x + dx * 22, level.cannon.y + dy * 22, dx * 1100, dy * 1100)
end

---Takes a ragged line of cells out of a piece, across each of its long sides. The piece then splits by itself.
---@private
---@param piece tileweld.Terrain
function Sandbox:crack(piece)
  local x1, y1, x2, y2 = piece:bounds()
  local x, y, half = (x1 + x2) / 2, (y1 + y2) / 2, math.max(x2 - x1, y2 - y1) / 2
  local function remove(at_x, at_y)
    local col, row = piece:cell_at(at_x, at_y)
    piece:set(col, row, 0)
  end
  for along = -half, half, TILE / 3 do
    local aside = math.sin(along * 0.08 + x) * TILE * 0.8
    if x2 - x1 > 6 * TILE then
      remove(x + aside, y + along)
    end
    if y2 - y1 > 6 * TILE then
      remove(x + along, y + aside)
    end
  end
  self.on_burst("crack", x, y)
end

---@param piece tileweld.Terrain
---@return boolean
local function is_big_rock(piece)
  return #piece:grid():find("#") >= SMALLEST_TO_SHATTER
end

---@private
function Sandbox:handle_impacts()
  local hit, hard = {}, {}
  for _, impact in ipairs(self.impacts) do
    for _, body in ipairs(impact) do
      hit[body], hard[body] = true, hard[body] or impact.speed > SHATTER_SPEED
    end
  end
  for index = #self.shots, 1, -1 do
    local shot = self.shots[index]
    if hit[shot.body] then
      local x, y = shot.body:position()
      table.remove(self.shots, index).body:destroy()
      self:explode(shot, x, y)
    end
  end
  for _, piece in ipairs(self.terrain:pieces()) do
    if hard[piece:body()] and is_big_rock(piece) then
      self:crack(piece)
    end
  end
  self.impacts = {}
end

---With all its engines the ship hovers and keeps level. Each one that is lost takes its share of that away.
---@private
---@param ship tileweld.Terrain
---@param x number The stick, from -1 to 1.
---@param y number
function Sandbox:fly(ship, x, y)
  for _, engine in ipairs(level.engines) do
    self.flames[#self.flames + 1] = ship:get(engine.col, engine.row) ~= 0 and { ship:position(engine.col, engine.row) }
      or nil
  end
  local body, power = ship:body(), #self.flames / #level.engines
  local vx, vy = body:velocity()
  local push = body:mass() * power
  body:apply_force(push * (x * 500 - vx * 2.5), push * (y * 500 - vy * 2.5 - GRAVITY))
  if power == 1 then
    body:set_angular_velocity((vx * 0.0012 - math.sin(body:angle())) * 4)
  end
end

---One step of 1/60 s.
---@param x number The stick, from -1 to 1.
---@param y number
function Sandbox:step(x, y)
  local ship = self:ship()
  self.flames = {}
  if ship then
    self:fly(ship, x, y)
  end
  self.world:step(1 / 60)
  self:handle_impacts()
end

---The terrain's string covers its pieces and how they move. The shots are ordinary bodies, and ours to remember.
function Sandbox:save()
  self.saved = { terrain = self.terrain:save(), shots = {} }
  for index, shot in ipairs(self.shots) do
    local x, y = shot.body:position()
    self.saved.shots[index] = { shot.kind, x, y, shot.body:velocity() }
  end
end

function Sandbox:restore()
  assert(self.terrain:restore(self.saved.terrain))
  for _, shot in ipairs(self.shots) do
    shot.body:destroy()
  end
  self.shots, self.impacts = {}, {}
  for _, shot in ipairs(self.saved.shots) do
    self:launch(shot[1], shot[2], shot[3], shot[4], shot[5])
  end
end

return Sandbox
