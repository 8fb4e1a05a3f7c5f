-- Geometry alone, with no physics engine: a level as groups, rectangles and chains.
local Grid = require("tileweld").Grid

local grid = Grid.from_text(
  [[
    ####...#..
    #..#..###.
    ####...#..
    ..........
    ##########
  ]],
  { dedent = true }
)

-- Groups are the islands of touching cells.
for index, group in ipairs(grid:groups()) do
  print(("group %d has %d cells"):format(index, group.count))
end

-- Rectangles cover each cell once. They suit sensors, and engines that know only boxes.
for _, box in ipairs(grid:rectangles({ strategy = "minimal" })) do
  print(("rectangle at (%d, %d), %d x %d"):format(box.col, box.row, box.width, box.height))
end

-- Chains are the outlines, with no seam for a body to catch on.
for _, chain in ipairs(grid:chains()) do
  print(("%s of group %d: %s"):format(chain.hole and "hole" or "outline", chain.group, table.concat(chain.points, " ")))
end
