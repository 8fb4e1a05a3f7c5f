-- The link between a terrain and an engine table: the few functions that a game with its own physics supplies.
local Materials = require("tileweld.terrain.materials")
local Rule = require("tileweld.engines.host.rule")
local check = require("tileweld.base.check")
local read = require("tileweld.terrain.read")

---@class tileweld.Piece
---@field type "chain"|"polygon" An open chain, or a convex polygon of 3 or 4 points.
---@field chunk integer Pieces of one chunk share `x` and `y`, and can share a static body.
---@field x number The chunk's position in the world.
---@field y number
---@field points number[] x1, y1, x2, y2, ... relative to `x` and `y`.
---@field before? number[] A chain's ghost vertex before its first point.
---@field after? number[] A chain's ghost vertex after its last point.
---@field friction number
---@field restitution number
---@field surface_speed? number Only on a conveyor.
---@field category integer
---@field mask integer
---@field one_way boolean
---@field sensor boolean
---@field properties? table The user properties of its tiles.

---@class tileweld.Engine
---@field meter? number Units per metre; 1 by default.
---@field create fun(piece: tileweld.Piece): any Adds the piece and returns a handle for it.
---@field destroy fun(handle: any) Removes that piece.
---@field wake? fun(x1: number, y1: number, x2: number, y2: number) Wakes the bodies in the box. Edits need it.
---@field one_way? fun(handle: any, rule: tileweld.OneWayRule) Receives each one-way piece. One-way tiles need it.

---@alias tileweld.HostPiece { handle: any, material: integer }

---@class tileweld.HostLink: tileweld.Link, tileweld.Sink
---@field meter number
---@field private engine tileweld.Engine
---@field private terrain table
---@field private chunks table<integer, number[]>
---@field private pieces table<integer, tileweld.HostPiece>
---@field private by_handle table<any, tileweld.HostPiece>
---@field private points number[]
---@field private rule tileweld.OneWayRule
---@field private last_id integer
---@field private busy boolean Whether one of the host's functions is running.
---@field private closed boolean
local Link = setmetatable({}, require("tileweld.terrain.link"))
Link.__index = Link

local check_engine = check.options("engine", { "meter", "create", "destroy", "wake", "one_way" })

---@private
---@param name string One of the engine's optional functions.
---@param user string
function Link:need(name, user)
  if not self.engine[name] then
    check.fail("this engine has no %s function, which %s", name, user)
  end
end

function Link:material(_, material)
  if material.role == "one_way" then
    self:need("one_way", "one-way tiles need")
  end
end

function Link:before_edit()
  self:need("wake", "edits need")
end

---@param body any
function Link:drop_through(body)
  self:need("one_way", "drop_through needs")
  self:need("wake", "drop_through needs")
  self.engine.wake(self.rule:_drop(body))
end

---@param handle any
---@return table?
function Link:locate(handle, x, y, nx, ny)
  x, y, nx, ny = check.number(x, "x"), check.number(y, "y"), check.number(nx, "nx"), check.number(ny, "ny")
  local piece = self.by_handle[handle]
  return piece and read.place_at(self.terrain, piece.material, x, y, nx, ny)
end

function Link:add_chunk(id, x, y)
  self.chunks[id] = { x, y }
end

function Link:remove_chunk(id)
  self.chunks[id] = nil
end

function Link:wake(x1, y1, x2, y2)
  if self.engine.wake then
    self.engine.wake(x1, y1, x2, y2)
  end
end

function Link:add_piece(id, chunk, material_id, x0, y0, x3, y3)
  local material, origin, points = read.materials(self.terrain)[material_id], self.chunks[chunk], self.points
  local piece = Materials.describe(material)
  piece.type, piece.chunk, piece.x, piece.y = x0 and "chain" or "polygon", chunk, origin[1], origin[2]
  piece.points, piece.before, piece.after = {}, x0 and { x0, y0 }, x3 and { x3, y3 }
  for i = 1, #points do
    piece.points[i] = points[i]
  end
  if not self.pieces[id] then -- or else it was created, and `one_way` raised
    local handle = self.engine.create(piece)
    self.pieces[id], self.last_id = { handle = handle, material = material_id }, math.max(self.last_id, id)
    if handle ~= nil and rawequal(handle, handle) then -- NaN is no key
      self.by_handle[handle] = self.pieces[id]
    end
  end
  if material.role == "one_way" and not self.closed then
    self.engine.one_way(self.pieces[id].handle, self.rule)
  end
end

function Link:remove_piece(id)
  local piece = self.pieces[id]
  self.engine.destroy(piece.handle)
  self.pieces[id] = nil
  if self.by_handle[piece.handle] == piece then
    self.by_handle[piece.handle] = nil
  end
end

---Offers every piece to the host's `destroy`, even after one of them has failed.
---@private
---@return boolean ok
---@return any message The first error.
function Link:remove_all()
  local all_ok, first = true, nil
  for id = 0, self.last_id do
    if self.pieces[id] then
      local ok, message = pcall(string.gsub, ".", ".", function() -- from C, so that a yield raises
        self:remove_piece(id)
      end)
      if all_ok and not ok then
        all_ok, first = false, message
      end
    end
  end
  return all_ok, first
end

---Brings the engine up to date. What the host's functions ask of the terrain meanwhile is done before it returns.
function Link:apply()
  if self.busy then
    return
  end
  self.busy = true
  local ok, message, native = true, nil, read.native(self.terrain)
  if not self.closed then
    ok, message = pcall(native.drain, native, self, self.points)
  end
  if self.closed then
    local removed, problem = self:remove_all()
    ok, message = ok and removed, ok and problem or message
  end
  self.busy = false
  if not ok then
    error(message, 0)
  end
end

function Link:destroy()
  self.closed = true
  self:apply()
end

---@param engine any
---@param terrain table
---@return tileweld.HostLink
return function(engine, terrain)
  engine = check_engine(engine)
  check.type(engine.create, "engine.create", "function")
  check.type(engine.destroy, "engine.destroy", "function")
  for _, name in ipairs({ "wake", "one_way" }) do
    if engine[name] ~= nil then
      check.type(engine[name], "engine." .. name, "function")
    end
  end
  local meter = engine.meter == nil and 1 or check.number(engine.meter, "engine.meter", 1e-6, 1e6)
  return setmetatable({
    meter = meter,
    rule = Rule.new(meter, read.settings(terrain).y_up),
    engine = engine,
    terrain = terrain,
    chunks = {},
    points = {},
    pieces = {},
    by_handle = {},
    last_id = -1,
    busy = false,
    closed = false,
  }, Link)
end
