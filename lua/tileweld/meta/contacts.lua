---@meta

---@class tileweld.core
---@field one_way fun(meter: number): tileweld.OneWay
---@field touches fun(meter: number): tileweld.Touches
---@field touch_side fun(nx: number, ny: number): integer Floor, ceiling, left or right, or a sensor's for 0, 0.
---@field belt_speed fun(surface_speed: number, y_up: boolean): number This and the next two are from contact/pairs.h.
---@field stands_aside fun(chain: boolean, one_way: boolean, on_terrain: boolean, on_dynamic: boolean): boolean
---@field convex_pair_holds fun(nx: number, ny: number, ...: any): boolean For each shape: its body's rule, a rule with
---its outline if it is one-way, whether it is dynamic, `y_up`, and its body's x, y and angle.

---The one-way rule's memory of one dynamic body, from `core.one_way(meter)`. `meter` is the units per metre of
---the lengths given to it.
---@class tileweld.OneWay
local OneWay = {} -- luacheck: ignore 241

---Sets the body's solid shapes, in its own frame, as x, y, radius for each circle and x, y, 0 for each vertex.
---@param outline number[]
function OneWay:outline(outline) end

---Gives the body's pose before a step in which it is awake. On Box2D 2.x it is enough to call this at the body's
---first one-way contact of each step, after a `reset` if the last step had none.
---@param x number
---@param y number
---@param angle number
function OneWay:step(x, y, angle) end

---Forgets where the body has been, as after a teleport. A drop that has not had its first step is kept.
function OneWay:reset() end

---Lets the body fall through what it stands on at the next `step`. The caller wakes it.
function OneWay:drop() end

---As the driver's `one_way_past`, for a body that is now in this pose.
---@type fun(self, x: number, y: number, angle: number): number, number, boolean
OneWay.past = nil

---@type fun(self, x: number, y: number, angle: number, descent: number, depth: number, dropping: boolean)
OneWay.set_past = nil

---Whether a contact with the one-way segment (x1, y1) to (x2, y2), in the world, holds. Call it in pre-solve.
---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@param nx number The contact's normal, from the platform towards the body.
---@param ny number
---@param y_up boolean
---@return boolean
function OneWay:accepts(x1, y1, x2, y2, nx, ny, y_up) end

---As `accepts`, for a platform on a body that may move.
---@param platform tileweld.OneWay That body's, which is given its poses too.
---@param x number Its pose now.
---@param y number
---@param angle number
---@param nx number
---@param ny number
---@param y_up boolean
---@param ... number The segment.
---@return boolean
function OneWay:accepts_on(platform, x, y, angle, nx, ny, y_up, ...) end

---Turns what touches in each step into events, from `core.touches(meter)`. Lengths are metres, and `meter` is
---the terrains' units per metre. Nothing here raises on good arguments but `finish`, when memory ran out, so the
---rest may be called inside an engine's callback.
---@class tileweld.Touches
local Touches = {} -- luacheck: ignore 241

function Touches:start() end

---Two of the game's shapes touch, in either order.
---@param shape integer
---@param other integer
---@param x number
---@param y number
---@param nx number From `other` towards `shape`; 0, 0 if one is a sensor.
---@param ny number
---@param speed? number At which they close.
function Touches:pair(shape, other, x, y, nx, ny, speed) end

---A solid shape touches solid or one-way terrain, from one contact point to the other (or the same one twice).
---@param shape integer
---@param terrain integer
---@param native any
---@param material integer
---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@param nx number From the terrain towards the shape.
---@param ny number
---@param speed? number At which they close.
function Touches:contact(shape, terrain, native, material, x1, y1, x2, y2, nx, ny, speed) end

---A shape overlaps a piece of terrain, and one or both are sensors.
---@param shape integer
---@param terrain integer
---@param native any
---@param material integer
---@param x1 number The piece: a chain's segment, in its direction, or a polygon's bounding box.
---@param y1 number
---@param x2 number
---@param y2 number
---@param segment boolean Which of the two it is.
---@param body integer The shape's body.
---@param sensor boolean Whether the shape is a sensor.
---@param left number The shape's bounding box.
---@param top number
---@param right number
---@param bottom number
-- stylua: ignore
function Touches:overlap(shape, terrain, native, material, x1, y1, x2, y2, segment, body, sensor,
                         left, top, right, bottom) end

---Compares this step with the last.
---@return integer count Of events; those that begin come first.
function Touches:finish() end

---@param index integer From 1 to the count.
---@return boolean began
---@return integer serial The same for a touch's beginning and its end.
---@return integer shape
---@return integer other A shape or a terrain.
---@return number speed
---@return number x
---@return number y
---@return number nx
---@return number ny
---@return boolean? is_object On terrain, this and the rest are as from the native terrain's `owner`.
---@return integer id
---@return integer col
---@return integer row
---@return integer cell
---@return integer material
function Touches:event(index) end

---@return integer count Of the touches in the last step, with repeats.
function Touches:count() end

---@param index integer From 1 to that count.
---@return any ... As from `event`, or nothing for a repeat.
function Touches:touch(index) end
