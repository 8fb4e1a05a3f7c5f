-- Runs LDtk's rules on one cell. Their random choices depend only on the layer's seed and the cell, so they come out
-- as in the editor. Its Perlin noise is the exception: see `patchy`.
local ldtk_rules = {}

---The number, as 32 bits with a sign, xor itself shifted right.
---@param number number
---@param shift integer
---@return number
local function mix(number, shift)
  number = number % 2 ^ 32
  local a = number < 2 ^ 31 and number or 2 ^ 32 - 1 - number -- the ones of a negative number cancel out
  local b, place, result = math.floor(a / 2 ^ shift), 1, 0
  while b > 0 do
    result, a, b, place = result + (a + b) % 2 * place, math.floor(a / 2), math.floor(b / 2), place * 2
  end
  return result + a * place
end

---LDtk's hash of a cell, in JavaScript's arithmetic: the product is rounded to a double before it is cut to 32 bits.
---@param seed number
---@param col integer
---@param row integer
---@param count integer
---@return integer number From 0 to count - 1.
local function random(seed, col, row, count)
  return count > 1 and mix(mix(seed + col * 374761393 + row * 668265263, 13) * 1274126177, 16) % count or 0
end

ldtk_rules.random = random

---Whether a rule that is limited to patches applies to a cell, for cells where the file cannot tell. The patches have
---the size that the rule asks for and cover half the cells, as LDtk's do, but they lie elsewhere.
---@param rule tileweld.map.Rule
---@param seed number
---@param col integer
---@param row integer
---@return boolean
local function patchy(rule, seed, col, row)
  local x, y = col * rule.noise.scale * 2, row * rule.noise.scale * 2
  local left, top, sum = math.floor(x), math.floor(y), 0
  for corner = 0, 3 do
    local dx, dy = corner % 2, math.floor(corner / 2)
    local weight = (1 - math.abs(x - left - dx)) * (1 - math.abs(y - top - dy))
    sum = sum + weight * (random(seed + rule.noise.seed, (left + dx) % 65536, (top + dy) % 65536, 256) - 127.5)
  end
  return sum >= 0
end

---@param rule tileweld.map.Rule
---@param col integer
---@param row integer
---@return boolean
local function is_on_lattice(rule, col, row)
  local across, down = rule.every[1], rule.every[2]
  local x = rule.checker == "Horizontal" and col + math.floor(row / down) % 2 or col - rule.from[1]
  local y = rule.checker == "Vertical" and row + math.floor(col / across) % 2 or row - rule.from[2]
  return x % across == 0 and y % down == 0
end

---The values around one cell.
---@class tileweld.view.Window
---@field values number[] Row by row; -1 is outside the level.
---@field side integer
---@field at integer The cell's place in the list.
---@field col integer The cell, counted from the level's corner.
---@field row integer

---@param rule tileweld.map.Rule
---@param window tileweld.view.Window
---@param flips integer
---@return boolean
local function matches(rule, window, flips)
  local across, down, tests = flips % 2 == 1 and -1 or 1, flips >= 2 and -window.side or window.side, rule.tests
  for index = 1, #tests do
    local test = tests[index]
    local value = window.values[window.at + test.col * across + test.row * down] ---@type number?
    if value == -1 then
      value = rule.outside
    end
    if not value or (test.values and test.values[value] or not test.values and value ~= 0) ~= test.wanted then
      return false
    end
  end
  return true
end

---@alias tileweld.view.Put fun(rule: tileweld.map.Rule, x: number, y: number, id: integer, flips: integer)

---@param rule tileweld.map.Rule
---@param paint tileweld.map.Paint
---@param window tileweld.view.Window
---@param flips integer
---@param put tileweld.view.Put
---@return boolean opaque Whether one of the tiles hides what lies under it.
local function place(rule, paint, window, flips, put)
  local seed, col, row, jitter, opaque = paint.seed + rule.uid, window.col, window.row, rule.jitter, false
  local x = rule.shift[1] + jitter[1] + random(seed + flips, col, row, math.max(jitter[2] - jitter[1] + 1, 1))
  local y = rule.shift[2] + jitter[3] + random(seed + 1, col, row, math.max(jitter[4] - jitter[3] + 1, 1))
  for _, tile in ipairs(rule.choices[random(seed + flips, col, row, #rule.choices) + 1]) do
    put(rule, (x + tile.x) * (flips % 2 == 1 and -1 or 1), (y + tile.y) * (flips >= 2 and -1 or 1), tile.id, flips)
    opaque = opaque or paint.opaque:sub(tile.id + 1, tile.id + 1) == "1"
  end
  return opaque
end

---Calls `put` for each tile that the rules give the cell, with its position from the cell's corner.
---@param rules tileweld.map.Rule[]
---@param paint tileweld.map.Paint
---@param window tileweld.view.Window
---@param in_patch fun(rule: tileweld.map.Rule): boolean? Asked of a rule with noise that matches; nil if it is unknown.
---@param put tileweld.view.Put
function ldtk_rules.run(rules, paint, window, in_patch, put)
  local col, row = window.col, window.row
  local function is_lucky(rule)
    if rule.chance < 1 and random(paint.seed + rule.uid, col, row, 100) >= rule.chance * 100 then
      return false
    end
    local known = not rule.noise or in_patch(rule)
    return known or (known == nil and patchy(rule, paint.seed, col, row))
  end
  for _, rule in ipairs(rules) do
    local covers, applies = false, is_on_lattice(rule, col, row)
    for flips = 0, 3 do
      local is_tried = applies and (flips % 2 == 0 or rule.flip_x) and (flips < 2 or rule.flip_y)
      if is_tried and matches(rule, window, flips) and is_lucky(rule) then
        covers = place(rule, paint, window, flips, put) or covers
        if rule.breaks then
          return
        end
      end
    end
    if covers and not rule.is_shifted and rule.alpha >= 1 then
      return
    end
  end
end

return ldtk_rules
