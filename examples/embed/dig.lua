-- The script that main.c runs. It digs the tile under the crate every two seconds.
local tileweld = require("tileweld")

local engine = ...
local level = tileweld.Grid.from_text([[
#.....#
#.....#
#######
#######
#######
#######
]])
local terrain = tileweld.terrain(engine, level)

return function(frame, crate_x, crate_y)
  if frame % 120 == 60 then
    local col, row = terrain:cell_at(crate_x, crate_y + 1)
    if row < 5 then
      terrain:set(col, row, 0)
      print(("the crate is at y = %.1f; digging cell %d, %d"):format(crate_y, col, row))
    end
  end
  terrain:update()
end
