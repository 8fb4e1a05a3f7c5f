-- Trees, plants and lanterns, scattered over the ground by the theme. None of it collides.
local paint = require("view.paint")
local sprites = require("view.sprites")

local TILE = 16
local CROWN = { { 22, 15, 13 }, { 12, 26, 11 }, { 32, 26, 11 }, { 22, 28, 11 } }

---@param shades integer[]
---@return fun(x: integer, y: integer): integer?
local function leafy(shades)
  return function(x, y)
    for index = #CROWN, 1, -1 do
      local dx, dy, radius = x - CROWN[index][1], y - CROWN[index][2], CROWN[index][3]
      if math.sqrt(dx * dx + dy * dy) < radius + math.sin(x * 1.3) * math.sin(y * 1.1) then
        local dark = (dx * 0.5 + dy) / radius + paint.noise(math.floor(x / 2), math.floor(y / 2)) * 0.5
        return shades[dark < -0.25 and 1 or dark < 0.55 and 2 or dark < 1.05 and 3 or 4]
      end
    end
    return y > 30 and math.abs(x - 22) < 3 + math.max(0, y - 52) / 2 and (x < 22 and 0x96603c or 0x6b4234) or nil
  end
end

---@param shades integer[]
---@return fun(x: integer, y: integer): integer?
local function pine(shades)
  return function(x, y)
    local tier, side = y % 12, math.abs(x - 22)
    if y < 48 and side <= tier * 0.8 + math.floor(y / 12) * 2.6 then
      return shades[tier + math.sin(x * 1.2) * 1.5 - side * 0.3 < 3 and 1 or x < 21 and 2 or x < 27 and 3 or 4]
    end
    return y >= 48 and side < 3 and 0x4a3448 or nil
  end
end

---@param ground platformer.Ground
---@param x integer
---@param y integer
---@return boolean
local function has_room_for_tree(ground, x, y)
  for row = 1, 4 do
    for side = -1, 1 do
      if ground:class_at(x + side * TILE, y - row * TILE) then
        return false
      end
    end
  end
  return true
end

---@param ground platformer.Ground
---@param theme table
---@return { image: table, x: number, y: number, glows: boolean? }[] props From back to front.
return function(ground, theme)
  local tree = theme.tree and paint.image(45, 58, (theme.snow and pine or leafy)(theme.tree))
  local props, last_tree, last_lantern = {}, -math.huge, -math.huge
  for x = 8, ground.width, TILE do
    for y = TILE, ground.height - 1, TILE do
      local luck, above, below = paint.noise(x, y), ground:class_at(x, y - 1), ground:class_at(x, y)
      if below == "ground" and not above then
        if tree and x - last_tree > 100 + luck * 60 and has_room_for_tree(ground, x, y) then
          last_tree = x
          table.insert(props, 1, { image = tree, x = x, y = y })
        elseif luck < #theme.plants * 0.13 then
          local image = sprites[theme.plants[math.floor(luck / 0.13) + 1]]
          props[#props + 1] = { image = image, x = x + paint.noise(y, x) * 8 - 4, y = y, glows = theme.underground }
        end
      elseif theme.underground and above == "ground" and not below and x - last_lantern > 110 then
        last_lantern = x
        props[#props + 1] = { image = sprites.lantern, x = x, y = y + 10, glows = true }
      end
    end
  end
  return props
end
