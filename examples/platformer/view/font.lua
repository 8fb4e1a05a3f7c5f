-- A capitals-only font, five pixels high.
local paint = require("view.paint")

local LETTERS = { "ABCDEFGHIJKLMNOPQRS", "TUVWXYZ0123456789.,!'/:" }
local SHEETS = {
  [[
.##. ###. .### ###. #### #### .### #..# ### ...# #..# #... #...# #..# .##. ###. .##. ###. .###
#..# #..# #... #..# #... #... #... #..# .#. ...# #.#. #... ##.## ##.# #..# #..# #..# #..# #...
#### ###. #... #..# ###. ###. #.## #### .#. ...# ##.. #... #.#.# #.## #..# ###. #..# ###. .##.
#..# #..# #... #..# #... #... #..# #..# .#. #..# #.#. #... #...# #..# #..# #... #.#. #.#. ...#
#..# ###. .### ###. #### #... .### #..# ### .##. #..# #### #...# #..# .##. #... .#.# #..# ###.]],
  [[
##### #..# #...# #...# #...# #...# #### ### .#. ##. ##. #.# ### .## ### ### ### . .. # # ..# .
..#.. #..# #...# #...# .#.#. .#.#. ...# #.# ##. ..# ..# #.# #.. #.. ..# #.# #.# . .. # # ..# #
..#.. #..# #...# #.#.# ..#.. ..#.. .##. #.# .#. .#. .#. ### ##. ### .#. ### ### . .. # . .#. .
..#.. #..# .#.#. ##.## .#.#. ..#.. #... #.# .#. #.. ..# ..# ..# #.# .#. #.# ..# . .# . . #.. #
..#.. .##. ..#.. #...# #...# ..#.. #### ### ### ### ##. ..# ##. ### .#. ### ##. # #. # . #.. .]],
}

local glyphs = { [" "] = paint.sprite("..", {}) }
for sheet, letters in ipairs(LETTERS) do
  local rows, count = {}, 0
  for row in SHEETS[sheet]:gmatch("%S+") do
    local letter = letters:sub(count % #letters + 1, count % #letters + 1)
    rows[letter], count = (rows[letter] or "") .. " " .. row, count + 1
  end
  for letter, text in pairs(rows) do
    glyphs[letter] = paint.sprite(text, { ["#"] = 0xffffff })
  end
end

local font = {}

---@param text string
---@return integer
function font.width(text)
  local width = -1
  for letter in text:upper():gmatch(".") do
    width = width + (glyphs[letter] or glyphs[" "]):getWidth() + 1
  end
  return width
end

---Writes in the current colour.
---@param text string
---@param x number
---@param y number
---@param scale? integer
function font.write(text, x, y, scale)
  scale = scale or 1
  for letter in text:upper():gmatch(".") do
    local glyph = glyphs[letter] or glyphs[" "]
    love.graphics.draw(glyph, math.floor(x), math.floor(y), 0, scale)
    x = x + (glyph:getWidth() + 1) * scale
  end
end

---Writes light letters with a dark edge, centred on x.
---@param text string
---@param x number
---@param y number
---@param scale integer
function font.title(text, x, y, scale)
  x = x - font.width(text) * scale / 2
  paint.use(0x2b1d34)
  for dy = -1, 2 do
    for dx = -1, 1 do
      font.write(text, x + dx, y + dy, scale)
    end
  end
  paint.use(0xfff6dc)
  font.write(text, x, y, scale)
end

return font
