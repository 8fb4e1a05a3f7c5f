---@meta tileweld.engine

---The native driver. Private: use `tileweld.box2d`.
local engine = {}

---tileweld's version.
---@type string
engine.version = ""

---Box2D's version.
---@type string
engine.box2d = ""

---Gives nothing when Box2D has no room for another world.
---@param gravity_x number
---@param gravity_y number
---@param meter number
---@return tileweld.Driver?
function engine.new(gravity_x, gravity_y, meter) end

return engine
