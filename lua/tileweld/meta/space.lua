---@meta

---@class tileweld.core
---@field space fun(meter: number): tileweld.Space
---@field terrain_ray fun(...: any): ...: any Takes a native terrain, a mask, a category, sensors, a ray and a pose.

---A native copy of a world's shapes and terrains, which answers its queries; see csrc/core/query/space.h. Poses and
---shapes are given in metres. All else is in the game's units.
---
---A query takes a quest (0 the first hit, 1 every hit, 2 overlaps, 3 shapes that overlap or touch), a mask, a
---category or nil, whether sensors count, and the id of a body to ignore or a list of them. It gives nothing if it
---finds nothing. Otherwise quest 0 gives the values of a hit, and the others a tileweld.Finds.
---
---With 8 added to the quest, it meets only bodies that are still, and their terrain even where that is streamed out.
---
---The values of a hit are the id of the shape or terrain, the fraction, x, y, the normal's x and y, and on terrain
---the six values of an owner.
---@class tileweld.Space
local Space = {} -- luacheck: ignore 241

---Adds a body, or changes it.
---@param id integer
---@param enabled boolean
---@param x number
---@param y number
---@param angle number
function Space:body(id, enabled, x, y, angle) end

---@param id integer
---@param x number
---@param y number
---@param angle number
function Space:move(id, x, y, angle) end

---Adds a shape, or replaces it.
---@param id integer
---@param body integer
---@param points number[] As in a tileweld.DriverShape.
---@param radius number
---@param chain boolean
---@param sensor boolean
---@param category integer
---@param mask integer
---@param up_x number The side that a one-way shape is met from, in the world, or 0, 0.
---@param up_y number
function Space:shape(id, body, points, radius, chain, sensor, category, mask, up_x, up_y) end

---@param id integer
---@param body integer
---@param native tileweld.NativeTerrain The caller keeps it from the collector until the body is removed.
function Space:terrain(id, body, native) end

---@param id integer A shape, or a body with all that it has.
function Space:remove(id) end

---@param id integer A body.
---@param still boolean Whether it stands still, so that ways are planned round it.
function Space:fix(id, still) end

---Where what stands still has changed.
---@param since? integer A revision that this has given.
---@return integer revision
---@return number[]|false|nil boxes As x1, y1, x2, y2, ...; false if nothing has changed, and nil if anything may have.
function Space:changes(since) end

---Gives false if a coordinate is not a number within `limit` of 0.
---@param quest integer
---@param mask integer
---@param category integer?
---@param sensors boolean
---@param ignore integer|integer[]|nil
---@param limit number
---@param ... any x1, y1, x2, y2
---@return any ...
function Space:ray(quest, mask, category, sensors, ignore, limit, ...) end

---@param quest integer
---@param mask integer
---@param category integer?
---@param sensors boolean
---@param ignore integer|integer[]|nil
---@param ... any dx, dy, x, y, angle, width, height, radius, and the points of a convex outline in place of the box.
---@return any ...
function Space:area(quest, mask, category, sensors, ignore, ...) end

function Space:free() end

---@class tileweld.Finds
local Finds = {} -- luacheck: ignore 241

---The values of a hit. Past the last one it gives nothing, and frees them all.
---@param index integer
---@return any ...
function Finds:get(index) end
