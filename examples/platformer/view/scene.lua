-- The picture of one running level: camera, particles, and the order in which things are drawn.
local Ground = require("view.ground")
local backdrop = require("view.backdrop")
local cast = require("view.cast")
local font = require("view.font")
local paint = require("view.paint")
local scenery = require("view.scenery")
local screen = require("view.screen")
local sprites = require("view.sprites")
local themes = require("view.themes")

local graphics = love.graphics

---@class platformer.Scene
---@field level tileweld.GameLevel
---@field time number
---@field squash number How far the player is flattened; negative stretches.
---@field x number The camera's top left.
---@field y number
---@field [string] any
local Scene = {}
Scene.__index = Scene

-- The events that throw particles, and their colours.
local BURSTS = {
  collected = 0x9ff3ff,
  dug = 0xdfad68,
  stomped = 0xe5484d,
  hurt = 0x7d6388,
  thrown = 0x8fd94f,
  opened = 0xc4cbdc,
  escaped = 0xffd23f,
  crumbled = 0xdfad68,
  dashed = 0xfff6dc,
  slammed = 0xc4cbdc,
}

---@param x number
---@param y number
---@param colour integer
---@param speed number
function Scene:burst(x, y, colour, speed)
  for _ = 1, speed / 6 do
    local angle, push = love.math.random() * 2 * math.pi, (0.4 + love.math.random() * 0.6) * speed
    local vx, vy = math.cos(angle) * push, math.sin(angle) * push - speed / 2
    table.insert(self.particles, { x = x, y = y, vx = vx, vy = vy, colour = colour, life = 0.2 + push / 250 })
  end
end

---Fits the picture and the scenery to the level's ground, at first and after a reload.
function Scene:survey()
  self.ground = Ground.new(self.level, self.theme)
  self.props = scenery(self.ground, self.theme)
end

function Scene:listen()
  local level = self.level
  for event, colour in pairs(BURSTS) do
    level:on(event, function(x, y)
      self:burst(x, y, colour, 80)
      self.fade_from = (event == "hurt" or event == "escaped") and self.time + 0.4 or self.fade_from
    end)
  end
  level:on("jump", "player", function()
    self.squash = -0.25
  end)
  level:on("land", "player", function(player, speed)
    if speed > 100 then
      local x, y = player.body:position()
      self.squash = 0.3
      self:burst(x, y + player.height / 2, 0xfff6dc, 36)
    end
  end)
end

---@param rate number The part of the way to the player that the camera goes.
function Scene:follow(rate)
  if not self.level.player.removed then
    local x, y = self.level.player:draw_position()
    x = math.max(0, math.min(x - screen.width * 0.45, self.ground.width - screen.width))
    y = math.max(0, math.min(y - screen.height * 0.6, self.ground.height - screen.height))
    self.x, self.y = x, self.y + (y - self.y) * rate
  end
end

---@param level tileweld.GameLevel
---@return platformer.Scene
function Scene.new(level)
  local self = setmetatable({ level = level, time = 0, squash = 0, x = 0, y = 0, particles = {} }, Scene)
  self.theme = themes[level.index]
  self:survey()
  self:listen()
  self:follow(1)
  return self
end

---@param dt number
function Scene:update(dt)
  self.time, self.squash = self.time + dt, self.squash * math.exp(-14 * dt)
  self:follow(1 - math.exp(-5 * dt))
  self.ground.view:update(dt)
  for index = #self.particles, 1, -1 do
    local bit = self.particles[index]
    bit.x, bit.y, bit.vy, bit.life = bit.x + bit.vx * dt, bit.y + bit.vy * dt, bit.vy + 300 * dt, bit.life - dt
    if bit.life < 0 then
      table.remove(self.particles, index)
    end
  end
end

---@param x number
---@param y number
---@param radius number
local function glow(x, y, radius)
  graphics.setBlendMode("add")
  paint.use(0xffb060, 0.06)
  for ring = 1, 3 do
    graphics.circle("fill", math.floor(x), math.floor(y), radius * ring / 3)
  end
  graphics.setBlendMode("alpha")
end

---@param entity tileweld.Entity
function Scene:draw_entity(entity)
  local x, y = entity:draw_position()
  if entity.kind == "player" and self.theme.underground then
    glow(x, y, 44)
  end
  paint.use(0xffffff)
  cast[entity.kind](entity, x, y + entity.height / 2, self)
end

function Scene:draw_level()
  for _, prop in ipairs(self.props) do
    if prop.glows then
      glow(prop.x, prop.y - 3, (prop.image == sprites.lantern and 34 or 10) + math.sin(self.time * 5 + prop.x))
    end
    paint.use(0xffffff)
    paint.stand(prop.image, prop.x, prop.y)
  end
  for _, crusher in ipairs(self.level:entities("crusher")) do
    self:draw_entity(crusher)
  end
  paint.use(0xffffff)
  self.ground.view:draw()
  for _, kind in ipairs({ "exit", "switch", "lift", "gem", "sign", "beetle", "weasel", "player" }) do
    for _, entity in ipairs(self.level:entities(kind)) do
      self:draw_entity(entity)
    end
  end
  for _, bit in ipairs(self.particles) do
    local size = bit.life > 0.15 and 2 or 1
    paint.use(bit.colour)
    graphics.rectangle("fill", math.floor(bit.x), math.floor(bit.y), size, size)
  end
end

function Scene:draw_snow()
  paint.use(0xffffff, 0.8)
  for flake = 1, 60 do
    local depth = 0.5 + paint.noise(flake, 1)
    local x = paint.noise(flake, 2) * screen.width - self.x * depth + math.sin(self.time + flake) * 6
    local y = paint.noise(flake, 3) * screen.height + (self.time * 16 - self.y) * depth
    graphics.rectangle("fill", math.floor(x % screen.width), math.floor(y % screen.height), 1, 1)
  end
end

function Scene:draw_status()
  local count = ("%d/%d"):format(self.level.gems, self.level.gems_placed)
  paint.use(0xffffff)
  graphics.draw(sprites.gem, 8, 7)
  font.title(count, 21 + font.width(count) / 2, 8, 1)
  font.title(self.level.name, screen.width / 2, 26 - math.max(0, self.time - 2.5) * 120, 2)
  paint.use(0x171328, math.max(1 - self.time / 0.3, (self.time - (self.fade_from or math.huge)) / 0.3, 0))
  graphics.rectangle("fill", 0, 0, screen.width, screen.height)
end

function Scene:apply_camera()
  graphics.translate(-math.floor(self.x + 0.5), -math.floor(self.y + 0.5))
end

function Scene:draw()
  backdrop(self.theme, self.x, self.time)
  graphics.push()
  self:apply_camera()
  self:draw_level()
  graphics.pop()
  if self.theme.snow then
    self:draw_snow()
  end
  self:draw_status()
end

return Scene
