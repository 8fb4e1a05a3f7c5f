-- One terrain's chunks and pieces as bodies and fixtures of a love.physics World.
local each = require("tileweld.base.each")
local versions = require("tileweld.engines.love.versions")

---What a terrain's fixture is made of. All its fixtures of one material share one of these.
---@class tileweld.love.Surface
---@field owner any
---@field id integer The material's.
---@field material table
---@field moves? "kinematic"|"dynamic" On a tile body.

---@class tileweld.love.Pieces: tileweld.Sink
---@field world table
---@field owner any
---@field surface_of table<table, tileweld.love.Surface> By fixture, for all terrains of the world.
---@field surfaces table<integer, tileweld.love.Surface> By material.
---@field chunks table<integer, { body: table, x: number, y: number }>
---@field fixtures table<integer, table> A polygon that was too small has none.
---@field last_chunk integer
---@field roles table<string, boolean> Those that its pieces have had, and "belt" for a conveyor.
---@field points number[]
---@field materials table<integer, table> This and the next two hold during `apply`.
---@field scale number
---@field open_chunk? table The one whose body is known to be alive.
---@field body? table Of a tile body, which takes the fixtures of all chunks.
---@field moves? "kinematic"|"dynamic" The type that it was made with.
---@field doomed? boolean
---@field after_creation? fun(fixture: table)
---@field before_removal? fun(fixture: table)
local Pieces = {}
Pieces.__index = Pieces

---@param world table
---@param owner any
---@param surface_of table
---@return tileweld.love.Pieces
function Pieces.new(world, owner, surface_of)
  return setmetatable({
    world = world,
    owner = owner,
    surface_of = surface_of,
    surfaces = {},
    chunks = {},
    fixtures = {},
    last_chunk = -1,
    roles = {},
    points = {},
  }, Pieces)
end

---Makes these the pieces of a tile body.
---@param body table
function Pieces:mount(body)
  self.body, self.moves = body, body:getType()
end

---Whether the game has destroyed or released one of LÖVE's objects.
---@param object table
---@return boolean
function Pieces.is_gone(object)
  local usable, destroyed = pcall(object.isDestroyed, object)
  return not usable or destroyed
end

---Gives a new fixture its material. The defaults are not set again, since every call counts in a large build.
---@param fixture table
---@param material { friction: number, restitution: number, category: integer, mask: integer }
---@param sensor boolean
---@return table fixture
function Pieces.dress(fixture, material, sensor)
  fixture:setFriction(material.friction)
  if material.restitution ~= 0 then
    fixture:setRestitution(material.restitution)
  end
  if material.category ~= 1 or material.mask ~= 0xFFFF then
    fixture:setFilterData(material.category, material.mask, 0)
  end
  if sensor then
    fixture:setSensor(true)
  end
  return fixture
end

---@param points number[]
---@param scale number
---@return number[] points
function Pieces.scaled(points, scale)
  if scale ~= 1 then
    for i = 1, #points do
      points[i] = points[i] * scale
    end
  end
  return points
end

---@param body table
---@param points number[]
---@return table? fixture Nil if it is too small for Box2D.
local function attach_polygon(body, points)
  local made, fixture = pcall(versions.attach, body, "newPolygonShape", points)
  return made and fixture or nil
end

---@param fixture table
local function wake(fixture)
  local body = fixture:getBody()
  if not body:isAwake() and body:getType() ~= "static" then
    body:setAwake(true)
  end
  return true
end

---@param world table
---@param scale number LÖVE's units in one of the box's.
function Pieces.wake_box(world, scale, x1, y1, x2, y2)
  versions.query(world, x1 * scale, y1 * scale, x2 * scale, y2 * scale, wake)
end

function Pieces:wake(...)
  Pieces.wake_box(self.world, self.scale, ...)
end

function Pieces:add_chunk(id, x, y)
  self.chunks[id], self.last_chunk = { x = x, y = y, body = self.body }, math.max(self.last_chunk, id)
end

---A chunk's body is made with its first piece, and again if the game has destroyed it.
function Pieces:add_piece(id, chunk_id, material_id, x0, y0, x3, y3)
  local chunk, scale, surface = self.chunks[chunk_id], self.scale, self.surfaces[material_id]
  if chunk ~= self.open_chunk and (not chunk.body or Pieces.is_gone(chunk.body)) then
    chunk.body = love.physics.newBody(self.world, chunk.x * scale, chunk.y * scale, "static")
  end
  self.open_chunk = chunk
  if not surface then
    surface = { owner = self.owner, id = material_id, material = self.materials[material_id], moves = self.moves }
    self.surfaces[material_id], self.roles[surface.material.role] = surface, true
    self.roles.belt = self.roles.belt or surface.material.surface_speed ~= 0
  end
  local points = Pieces.scaled(self.points, scale)
  local fixture = x0 and versions.attach_chain(chunk.body, points, x0 * scale, y0 * scale, x3 * scale, y3 * scale)
    or attach_polygon(chunk.body, points)
  if fixture then
    Pieces.dress(fixture, surface.material, surface.material.role == "sensor")
    self.fixtures[id], self.surface_of[fixture] = fixture, surface
    if self.after_creation then
      self.after_creation(fixture)
    end
  end
end

---@param object? table A body or a fixture.
local function discard(object)
  if object and not Pieces.is_gone(object) then
    object:destroy()
  end
end

function Pieces:remove_chunk(id)
  discard(not self.body and self.chunks[id].body or nil)
  self.chunks[id] = nil
end

function Pieces:remove_piece(id)
  local fixture = self.fixtures[id]
  if fixture then
    if self.before_removal then
      self.before_removal(fixture)
    end
    discard(fixture)
    self.fixtures[id], self.surface_of[fixture] = nil, nil
  end
end

---Drains the terrain's changes into the world, which must not be in a step or a query.
---@param native any
---@param materials table<integer, table>
---@param scale number LÖVE's units in one of the terrain's.
function Pieces:apply(native, materials, scale)
  self.materials, self.scale, self.open_chunk = materials, scale, nil
  native:drain(self, self.points)
end

---@return table[] bodies
function Pieces:bodies()
  if self.body then
    return { not Pieces.is_gone(self.body) and self.body or nil }
  end
  local bodies = {}
  for id = 0, self.last_chunk do
    local body = self.chunks[id] and self.chunks[id].body
    if body and not Pieces.is_gone(body) then
      bodies[#bodies + 1] = body
    end
  end
  return bodies
end

---Stops all collisions, where destroying would not be safe.
function Pieces:disarm()
  for _, fixture in each(self.fixtures) do
    if not Pieces.is_gone(fixture) then
      fixture:setFilterData(0, 0, 0)
    end
  end
end

---During a step, LÖVE only notes that the bodies are to go, and this has to be called again later.
---@return boolean done
function Pieces:destroy()
  if not self.doomed then
    self.doomed = true
    for _, body in ipairs(self:bodies()) do
      body:destroy()
    end
  end
  if self:bodies()[1] then
    return false
  end
  for _, fixture in each(self.fixtures) do
    self.surface_of[fixture] = nil
  end
  self.chunks, self.fixtures = {}, {}
  return true
end

return Pieces
