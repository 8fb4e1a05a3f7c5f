-- All that a game shows through its public names, as plain data, to compare two games by.
local picture = {}

local NOT_FIELDS = { game = true, world = true, terrain = true, map = true, body = true, shape = true, level = true }

local function plain(value, depth)
  if type(value) ~= "table" then
    return (type(value) == "function" or type(value) == "userdata") and type(value) or value
  elseif getmetatable(value) then
    return rawget(value, "id") and { entity = value.id, removed = value.removed } or "object"
  end
  local copy = {}
  for key, item in pairs(depth < 4 and value or {}) do
    copy[type(key) == "table" and tostring(rawget(key, "id")) or key] = plain(item, depth + 1)
  end
  return copy
end

local function fields_of(owner)
  local fields = {}
  for key, value in pairs(owner) do
    if not NOT_FIELDS[key] and tostring(key):sub(1, 1) ~= "_" then
      fields[key] = plain(value, 0)
    end
  end
  return fields
end

local function body_of(body, meter)
  local x, y = body:position()
  local vx, vy = body:velocity()
  local motion = { x / meter, y / meter, body:angle(), vx / meter, vy / meter, body:angular_velocity() }
  return { motion = motion, type = body:type(), mass = body:mass(), shapes = #body:shapes(), enabled = body:enabled() }
end

local function cells_of(terrain)
  local cells = {}
  for index, cell in ipairs(terrain:cells(terrain:bounds())) do
    cells[index] = ("%s %s %s %s"):format(cell.layer, tostring(cell.col), tostring(cell.row), tostring(cell.tile))
  end
  table.sort(cells)
  return table.concat(cells, ", ")
end

function picture.of(game)
  local level = game.level
  if not level then
    return { data = plain(game.data, 0), finished = game.finished }
  end
  local meter, terrain = level.world:meter(), level.terrain
  local result = { data = plain(game.data, 0), time = level.time, fields = fields_of(level), cells = cells_of(terrain) }
  result.entities, result.bodies, result.joints, result.moving = {}, {}, {}, {}
  for index, entity in ipairs(level:entities()) do
    local legs = entity.controller
    result.entities[index] = {
      fields = fields_of(entity),
      body = body_of(entity.body, meter),
      legs = legs and { legs.grounded, legs.climbing, legs.facing, legs.enabled, plain(legs.input, 0) },
    }
  end
  for _, body in ipairs(level.world:bodies()) do
    if not (type(body.data) == "table" and body.data.body == body) and body:shapes()[1] then
      table.insert(result.bodies, { body_of(body, meter), plain(body.data, 0) })
    end
  end
  for index, joint in ipairs(level.world:joints()) do
    local x, y, other_x, other_y = joint:anchors()
    result.joints[index] = { joint:type(), x / meter, y / meter, other_x / meter, other_y / meter }
  end
  for _, list in ipairs({ terrain:platforms(), terrain:pieces() }) do
    for _, part in ipairs(list) do
      table.insert(result.moving, { part:grid():to_text(), body_of(part:body(), meter) })
    end
  end
  return result
end

---@return string? difference The first place where two pictures differ, numbers by more than `tolerance`.
function picture.difference(a, b, tolerance, path)
  path = path or "game"
  if type(a) == "table" and type(b) == "table" then
    for _, side in ipairs({ a, b }) do
      for key in pairs(side) do
        local found = picture.difference(a[key], b[key], tolerance, path .. "." .. tostring(key))
        if found then
          return found
        end
      end
    end
  elseif a ~= b and not (type(a) == "number" and type(b) == "number" and math.abs(a - b) <= tolerance) then
    return ("%s: %s against %s"):format(path, tostring(a):sub(1, 200), tostring(b):sub(1, 200))
  end
end

---Asserts that two games are the same, with bodies within a millimetre unless said.
function picture.assert_same(game, other, tolerance)
  local found = picture.difference(picture.of(game), picture.of(other), tolerance or 0.001)
  if found then
    error(found, 2)
  end
end

return picture
