-- One layer through all the levels and rooms of a stack.
local art = require("tileweld.map.art")
local layout = require("tileweld.scene.layout")
local look = require("tileweld.map.art.look")
local parts = require("tileweld.scene.parts")
local points = require("tileweld.scene.points")
local rotation = require("tileweld.base.rotation")

---Where a stack is, and what it sees of the screen.
---@class tileweld.view.Camera
---@field x number Of the stack's origin, in the view's pixels.
---@field y number
---@field angle number
---@field box number[] Around the screen, in the stack's own frame.
---@field color number[] The game's, which tints all that is drawn.
---@field cache tileweld.view.Cache
---@field time number

---@class tileweld.view.Layer
---@field part tileweld.map.Part The first that it was seen in.
---@field shared tileweld.view.SharedCells
---@field unbounded? tileweld.view.Cells Those that are not confined to a room.
---@field outside_look? { part: tileweld.map.Part, at: tileweld.view.CellLocation } How it is drawn outside all rooms.
---@field sections (tileweld.view.Section|tileweld.view.ImageSection)[]
---@field private names table<string, string|false> What each name that it was asked about stands for.
---@field private near (tileweld.view.Section|tileweld.view.ImageSection)[] The sections that meet `region`.
---@field private region number[] A box around the screen, with room for it to move.
local Layer = {}
Layer.__index = Layer

---@param part tileweld.map.Part
---@param overlay tileweld.Overlay
---@return tileweld.view.Layer
function Layer.new(part, overlay)
  local self = { part = part, sections = {}, names = {}, near = {}, region = { 0, 0, -1, -1 } }
  self.shared = { overlay = overlay, other_sheets = {}, rooms = {} }
  return setmetatable(self, Layer)
end

---A section that keeps within a room gets the box around all that it can draw, so that it is passed over from afar.
---@param section tileweld.view.Section|tileweld.view.ImageSection
function Layer:add(section)
  local room, corners = section.room, {}
  self.sections[#self.sections + 1], self.shared.rooms[#self.shared.rooms + 1] = section, room
  if room and not (section.part.look or look.PLAIN).parallax then
    local plane, scale = section.painter.plane, section.at.scale
    -- LDtk draws no tiles outside a level.
    local reach = (section.part.paint and 0 or section.painter:reach()) + math.max(plane.width, plane.height)
    for corner = 0, 3 do
      local col, row = room[1] + corner % 2 * room[3], room[2] + math.floor(corner / 2) * room[4]
      corners[2 * corner + 1], corners[2 * corner + 2] = layout.corner(plane, col, row)
    end
    local x, y, width, height = points.box(corners)
    section.box = points.scaled({ -reach, -reach, width + reach, height + reach }, x, y, scale[1], scale[2])
  end
end

---@param name string
---@return string|false what "layer" if that is its name or path, and "group" if it is that of a group around it.
function Layer:called(name)
  if self.names[name] == nil then
    self.names[name] = parts.called(self.part, name)
  end
  return self.names[name]
end

---Looks through all the levels only when the screen has left the region, or has become much smaller than it.
---@private
---@param box number[]
function Layer:find_near(box)
  local region, near, width, height = self.region, self.near, box[3] - box[1], box[4] - box[2]
  local is_inside = box[1] >= region[1] and box[2] >= region[2] and box[3] <= region[3] and box[4] <= region[4]
  if is_inside and region[3] - region[1] < 4 * width then
    return
  end
  region[1], region[2] = box[1] - width / 2, box[2] - height / 2
  region[3], region[4] = box[3] + width / 2, box[4] + height / 2
  for index = #near, 1, -1 do
    near[index] = nil
  end
  for _, section in ipairs(self.sections) do
    local own = section.box or region
    if own[1] <= region[3] and own[3] >= region[1] and own[2] <= region[4] and own[4] >= region[2] then
      near[#near + 1] = section
    end
  end
end

---@param section tileweld.view.Section|tileweld.view.ImageSection
---@param camera tileweld.view.Camera
local function draw_section(section, camera)
  local box, own, x, y, scale = camera.box, section.part.look or look.PLAIN, 0, 0, 1
  local parallax = own.parallax
  if parallax then
    local origin_x = (parallax.origin_x + section.at.shift[1]) * section.at.scale[1]
    local origin_y = (parallax.origin_y + section.at.shift[2]) * section.at.scale[2]
    scale = parallax.scale
    x = ((box[1] + box[3]) / 2 - origin_x) * (1 - parallax.x) + origin_x * (1 - scale)
    y = ((box[2] + box[4]) / 2 - origin_y) * (1 - parallax.y) + origin_y * (1 - scale)
  end
  local x1, y1, x2, y2 = (box[1] - x) / scale, (box[2] - y) / scale, (box[3] - x) / scale, (box[4] - y) / scale
  if section:prepare(x1, y1, x2, y2, camera.cache, camera.time) then
    local color, tint = camera.color, own.color
    x, y = rotation.to_world(camera.x, camera.y, camera.angle, x, y)
    love.graphics.setColor(color[1] * tint[1], color[2] * tint[2], color[3] * tint[3], color[4] * tint[4])
    section:draw(x, y, camera.angle, scale)
    love.graphics.setColor(color[1], color[2], color[3], color[4])
  end
end

---@param camera tileweld.view.Camera
---@param even_hidden boolean
function Layer:draw(camera, even_hidden)
  self:find_near(camera.box)
  for _, section in ipairs(self.near) do
    if even_hidden or art.is_shown(section.part) then
      draw_section(section, camera)
    end
  end
end

return Layer
