-- The one-way rule wants each body's pose before every step, but remembers only the last two, and few bodies are near
-- a platform. So the poses wait in the body's record until its rule is needed.
local poses = {}

---@class tileweld.love.Poses
---@field rule tileweld.OneWay Ask for it with `poses.rule`.
---@field waiting integer For how many steps it has not been given the pose.
---@field dropping boolean A drop counts steps, so none waits while it lasts.
---@field [integer] number The x, y and angle before the last step, and before the one before, in metres.

---@param body tileweld.love.Poses
---@return tileweld.OneWay rule Up to date.
function poses.rule(body)
  if body.waiting > 1 then
    body.rule:step(body[4], body[5], body[6])
  end
  if body.waiting > 0 then
    body.rule:step(body[1], body[2], body[3])
    body.waiting = 0
  end
  return body.rule
end

---Call it before each step.
---@param body tileweld.love.Poses
function poses.note(body, x, y, angle)
  body[4], body[5], body[6] = body[1], body[2], body[3]
  body[1], body[2], body[3], body.waiting = x, y, angle, body.waiting + 1
  if body.dropping then
    body.dropping = select(3, poses.rule(body):past(x, y, angle))
  end
end

return poses
