-- The demo's trials as an SVG: the level once for each, with the paths of the box and the ball.
local SCALE, MARGIN, HEADING = 24, 16, 34
local BOX, BOX_PATH, BALL, UPSET = "#0072b2", "#a9d1ea", "#009e73", "#d55e00"

local function ground(grid, seams)
  local path = {}
  if seams then
    for _, cell in ipairs(grid:find("#")) do
      path[#path + 1] = ("M%d %dh1v1h-1z"):format(cell.col, cell.row)
    end
  else
    for _, chain in ipairs(grid:chains()) do
      path[#path + 1] = "M" .. table.concat(chain.points, " ") .. "z"
    end
  end
  return ('<path d="%s" fill="#dde1e6" stroke="#4d5560" stroke-width="0.05"/>'):format(table.concat(path))
end

---A body's path, with a mark at each snag or hop.
local function trail(run, colour, width)
  local points, marks = {}, {}
  for index, point in ipairs(run.path) do
    points[index] = ("%.3f %.3f"):format(point.x, point.y)
  end
  for index, point in ipairs(run.upsets) do
    marks[index] = ('<circle cx="%.3f" cy="%.3f" r="0.14" fill="%s"/>'):format(point.x, point.y, UPSET)
  end
  local line = '<path d="M%s" fill="none" stroke="%s" stroke-width="%g"/>'
  return line:format(table.concat(points, " "), colour, width) .. table.concat(marks)
end

local function panel(grid, trial, top)
  local box, ball = trial.box, trial.ball
  local heading = '<text x="%d" y="%d"><tspan font-weight="bold">%s</tspan>'
    .. '<tspan dx="20" fill="%s">box snags: %d</tspan><tspan dx="20" fill="%s">ball hops: %d</tspan>'
    .. '<tspan dx="20" fill="%s">a dot marks each</tspan></text>'
  return table.concat({
    heading:format(MARGIN, top - 10, trial.name, BOX, #box.upsets, BALL, #ball.upsets, UPSET),
    ('<g transform="translate(%d %d) scale(%d)">'):format(MARGIN, top, SCALE),
    ground(grid, trial.seams),
    trail(box, BOX_PATH, 0.5),
    ('<rect x="%.3f" y="%.3f" width="0.8" height="0.8" fill="%s" opacity="0.6"/>'):format(
      box.x - 0.4,
      box.y - 0.4,
      BOX
    ),
    ('<circle cx="%.3f" cy="%.3f" r="0.3" fill="%s"/>'):format(ball.x, ball.y, BALL),
    trail(ball, BALL, 0.08),
    "</g>",
  }, "\n")
end

return function(grid, trials)
  local _, _, cols, rows = grid:bounds()
  local step = rows * SCALE + HEADING + MARGIN
  local root = '<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="16">'
  local lines =
    { root:format(cols * SCALE + 2 * MARGIN, #trials * step), '<rect width="100%" height="100%" fill="#fff"/>' }
  for index, trial in ipairs(trials) do
    lines[#lines + 1] = panel(grid, trial, (index - 1) * step + HEADING)
  end
  return table.concat(lines, "\n") .. "\n</svg>\n"
end
