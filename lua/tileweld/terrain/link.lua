-- How a terrain reaches its engine. Each engine's link inherits from this one, which is that of no engine at all:
-- nothing takes its chains, so none is ever traced. A link learns about its terrain from read.lua.
local check = require("tileweld.base.check")

---@class tileweld.Link
---@field meter? number Without one, there are no engine's limits to keep to.
---@field categories? tileweld.Categories The world's names for them.
---@field hit_body? tileweld.Body What hits on the terrain give as their body. Only our worlds have one. They update
---each terrain themselves, and show the game cell (0, 0) as a tile body's origin wherever the engine has it.
---@field lock? tileweld.Lock Its world's, if that has one.
---@field cells tileweld.Cells Its terrain's, from before the first `apply`. Not to be changed.
---@field resting? boolean Set by the terrain while updating it would do nothing.
---@field space? fun(self): tileweld.Space In our worlds: the shapes that ways go round, as they are now.
---@field body_id? fun(self, body: any): integer|false|nil In that space. False once destroyed, and nil for a stranger.
---@field update? fun(self) Ends every update.
---@field attach? function Only a tileweld.BodyLink has it.
---@field sleepers? function Only a tileweld.SleepLink has it.
local Link = {}
Link.__index = Link

---A link whose engine can have tile bodies. Lengths are the game's units, and poses are the native terrain's.
---@class tileweld.BodyLink: tileweld.Link
---@field attach fun(self, x: number, y: number, like?: tileweld.BodyLink) Takes where cell (0, 0) is on it.
---@field pose fun(self): number, number, number
---@field set_pose fun(self, x: number, y: number, angle: number)
---@field velocity fun(self): number, number, number, number, number With the spin, and the centre that it is of.
---@field set_velocity fun(self, vx: number, vy: number, spin: number)
---@field weigh fun(self, weight: tileweld.Weight)

---A link that can handle the game's bodies.
---@class tileweld.SleepLink: tileweld.Link
---@field sleepers fun(self): any[]? The dynamic bodies that are asleep; nil while `apply` would have to wait.
---@field is_asleep fun(self, body: any): boolean? Nil unless the body is live and dynamic.
---@field set_asleep fun(self, body: any, asleep: boolean) Does nothing to any other.
---@field bounds fun(self, body: any): number, number, number, number, integer, integer A box, a category and a mask.
---@field move fun(self, body: any, dx: number, dy: number)

local function nothing() end

local function no()
  return false
end

---@type fun(self, id: integer, material: tileweld.Material) Comes before any use of a material, and may refuse it.
Link.material = nothing
---@type fun(self) Comes before every edit, and may refuse it.
Link.before_edit = nothing
---@type fun(self) Drains the native terrain's changes into the engine.
Link.apply = nothing
---@type fun(self, piece: tileweld.BodyLink) Comes when cells have left a tile body as a piece, before any handler.
Link.split = nothing
---@type fun(self)
Link.destroy = nothing
---@type fun(self): any The body that the terrain is on.
Link.body = nothing

---@type fun(self): boolean Whether the engine is in a callback, where no body can be made or changed.
Link.is_busy = no
---@type fun(self): boolean Whether the game has destroyed the world or the body without telling the terrain.
Link.is_gone = no

---@type fun(self, body: any)
function Link.drop_through()
  check.fail("terrain:drop_through is not available on this engine")
end

---@type fun(self, ...: any): tileweld.Place?
function Link.locate()
  check.fail("terrain:locate is not available on this engine")
end

return Link
