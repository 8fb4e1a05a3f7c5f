-- An engine table that only remembers its pieces, for specs of a terrain's geometry.
local tileweld = require("tileweld")

local Recorder = {}
Recorder.__index = Recorder

---`source` is a grid, a map, or rows of text joined by " / ".
function Recorder.new(source, options, meter)
  local self = setmetatable({ live = {}, created = 0, destroyed = 0, woken = {} }, Recorder)
  local engine = { meter = meter }
  function engine.one_way(_, rule)
    self.rule = rule
  end
  function engine.create(piece)
    self.created = self.created + 1
    self.live[self.created] = piece
    return self.created
  end
  function engine.destroy(handle)
    assert(self.live[handle], "a piece was destroyed twice")
    self.live[handle], self.destroyed = nil, self.destroyed + 1
  end
  function engine.wake(...)
    table.insert(self.woken, { ... })
  end
  if type(source) == "string" then
    source = tileweld.Grid.from_text((source:gsub(" / ", "\n")))
  end
  self.terrain = tileweld.terrain(engine, source, options)
  return self
end

function Recorder:pieces(kind)
  self.terrain:update()
  local pieces = {}
  for _, piece in pairs(self.live) do
    pieces[#pieces + 1] = (kind == nil or piece.type == kind) and piece or nil
  end
  return pieces
end

local function world_points(piece)
  local points = {}
  local function add(list)
    for i = 1, #(list or {}), 2 do
      points[#points + 1] = { piece.x + list[i], piece.y + list[i + 1] }
    end
  end
  add(piece.before)
  add(piece.points)
  add(piece.after)
  return points
end

---Each chain segment as { before, a, b, after, piece }, in the world.
function Recorder:segments()
  local segments = {}
  for _, piece in ipairs(self:pieces("chain")) do
    local points = world_points(piece)
    for i = 2, #points - 2 do
      segments[#segments + 1] =
        { before = points[i - 1], a = points[i], b = points[i + 1], after = points[i + 2], piece = piece }
    end
  end
  return segments
end

function Recorder.name(point)
  return ("%.6g,%.6g"):format(math.floor(point[1] * 1e7 + 0.5) / 1e7 + 0, math.floor(point[2] * 1e7 + 0.5) / 1e7 + 0)
end

---The sorted segments as "x,y>x,y", of the pieces that `keep` accepts.
function Recorder:edges(keep)
  local edges = {}
  for _, segment in ipairs(self:segments()) do
    if not keep or keep(segment.piece) then
      edges[#edges + 1] = Recorder.name(segment.a) .. ">" .. Recorder.name(segment.b)
    end
  end
  table.sort(edges)
  return edges
end

---Every segment with its ghosts and every polygon, with their materials, sorted.
function Recorder:everything()
  local lines = {}
  local function add(piece, points)
    local words = { piece.friction, piece.category, tostring(piece.one_way), tostring(piece.sensor) }
    for _, point in ipairs(points) do
      words[#words + 1] = ("%.9f,%.9f"):format(point[1], point[2])
    end
    lines[#lines + 1] = table.concat(words, " ")
  end
  for _, segment in ipairs(self:segments()) do
    add(segment.piece, { segment.before, segment.a, segment.b, segment.after })
  end
  for _, piece in ipairs(self:pieces("polygon")) do
    add(piece, world_points(piece))
  end
  table.sort(lines)
  return lines
end

---The signed area inside the chains and polygons, and the length of the chains.
function Recorder:measure()
  local area, length = 0, 0
  for _, segment in ipairs(self:segments()) do
    local a, b = segment.a, segment.b
    area, length = area + (a[1] * b[2] - a[2] * b[1]) / 2, length + math.sqrt((a[1] - b[1]) ^ 2 + (a[2] - b[2]) ^ 2)
  end
  for _, piece in ipairs(self:pieces("polygon")) do
    local points = world_points(piece)
    for i, a in ipairs(points) do
      local b = points[i % #points + 1]
      area = area + (a[1] * b[2] - a[2] * b[1]) / 2
    end
  end
  return area, length
end

return Recorder
