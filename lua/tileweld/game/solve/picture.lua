-- The SVG of a proof: the level as it starts, with the route, or with what was reached and what was not.
local filters = require("tileweld.game.filters")
local things = require("tileweld.game.solve.things")

local WIDTH = 1400 -- Pixels, at most.
local ESCAPES = { ["&"] = "&amp;", ["<"] = "&lt;", [">"] = "&gt;" }
local STYLE = [[
<style>
  path, rect, circle, polyline { vector-effect: non-scaling-stroke }
  .solid { fill: #b9b4ab; stroke: #55514a; fill-rule: evenodd }
  .one-way { fill: #d9c08a } .sensor { fill: #9cc7e8 } .avoided { fill: #e8877c }
  .entity { fill: #fff; fill-opacity: 0.6; stroke: #333 }
  .reached { fill: #1f9d55 } .route { fill: none; stroke: #1d5fd1; stroke-width: 2; stroke-linejoin: round }
  .missed { fill: none; stroke: #d11d1d; stroke-width: 3 } .short { stroke-width: 2; stroke-dasharray: 6 4 }
  text { font: 11px sans-serif; text-anchor: middle; fill: #222 } .caption { font-size: 14px; text-anchor: start }
</style>]]

---@param value any
---@return string
local function escape(value)
  return (tostring(value):gsub("[&<>]", ESCAPES):gsub("%c", " "))
end

---@param attempt tileweld.solve.Attempt Fresh.
---@param trail tileweld.solve.Step[]
---@param finding? tileweld.solve.Finding
---@param caption string
---@return string svg
return function(attempt, trail, finding, caption)
  local level, lines = attempt.level, {}
  local cell, left, top, right, bottom = level.terrain:tile_size(), level.terrain:bounds()
  left, top, right, bottom = left - cell, top - 2 * cell, right + cell, bottom + cell
  local scale = math.min(WIDTH / (right - left), WIDTH / (bottom - top), 40 / cell)
  local is_y_up = select(2, level.terrain:from_map(0, 1)) < select(2, level.terrain:from_map(0, 0))
  local function at(x, y)
    return (x - left) * scale, (is_y_up and bottom - y or y - top) * scale
  end
  local function add(format, ...)
    lines[#lines + 1] = format:format(...)
  end
  local function box(class, x, y, width, height)
    x, y = at(x, y)
    local size = ('width="%.1f" height="%.1f"'):format(width * scale, height * scale)
    add('<rect class="%s" x="%.1f" y="%.1f" %s/>', class, x - width * scale / 2, y - height * scale / 2, size)
  end
  local function line(class, places)
    local points = {}
    for _, place in ipairs(places) do
      points[#points + 1] = place.x and ("%.1f,%.1f"):format(at(place.x, place.y))
    end
    add('<polyline class="%s" points="%s"/>', class, table.concat(points, " "))
  end
  local function dot(class, place, radius)
    local x, y = at(place.x, place.y)
    add('<circle class="%s" cx="%.1f" cy="%.1f" r="%.1f"/>', class, x, y, radius * cell * scale)
  end

  local rows, width, height = {}, math.max((right - left) * scale, 640), (bottom - top) * scale
  for word in caption:gmatch("%S+") do
    local fits = rows[1] and (#rows[#rows] + #word) * 7.5 < width - 20
    rows[#rows + (fits and 0 or 1)] = fits and rows[#rows] .. " " .. word or word
  end
  add('<svg xmlns="http://www.w3.org/2000/svg" width="%.0f" height="%.0f">', width, height + 18 * #rows + 10)
  add('%s\n<rect width="100%%" height="100%%" fill="#fbfaf7"/>', STYLE)
  local outline = {}
  for _, chain in ipairs(level.terrain:chains()) do
    for index = 1, #chain.points, 2 do
      outline[#outline + 1] = (index == 1 and "M" or "L")
        .. ("%.1f %.1f"):format(at(chain.points[index], chain.points[index + 1]))
    end
    outline[#outline + 1] = "Z"
  end
  add('<path class="solid" d="%s"/>', table.concat(outline))
  things.each_place(level, function(hit)
    local class = filters.matches_any(level, attempt.task.avoid, hit) and "avoided"
      or hit.sensor and "sensor"
      or hit.one_way and "one-way"
    class = class or hit.terrain ~= level.terrain and "entity"
    if class then
      box(class, things.box_of(level, hit))
    end
  end)
  for _, entity in ipairs(level:entities()) do
    local x, y = entity.body:position()
    if x > left and x < right and y - entity.height / 2 > top and y + entity.height / 2 < bottom then
      box(
        filters.matches_any(level, attempt.task.avoid, entity) and "avoided" or "entity",
        x,
        y,
        entity.width,
        entity.height
      )
      x, y = at(x, y)
      add('<text x="%.1f" y="%.1f">%s</text>', x, y - entity.height * scale / 2 - 3, escape(entity.kind))
    end
  end
  line("route", trail)
  for _, place in ipairs(finding and finding.reached or {}) do
    dot("reached", place, 0.14)
  end
  if finding and finding.missed then
    dot("missed", finding.missed, 0.9)
    line("missed short", { finding.nearest, finding.missed })
  end
  for index, row in ipairs(rows) do
    add('<text class="caption" x="10" y="%.0f">%s</text>', height + 18 * index, escape(row))
  end
  return table.concat(lines, "\n") .. "\n</svg>\n"
end
