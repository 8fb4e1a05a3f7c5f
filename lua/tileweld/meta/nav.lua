---@meta
-- Paths and sight in tileweld.core. csrc/core/tileweld.h states the contracts.

---@class tileweld.Path
---@field points number[] x1, y1, x2, y2, ..., from the start to the goal.
---@field length number

---The ways from everywhere to one goal.
---@class tileweld.Field
local Field = {} -- luacheck: ignore 241

---@param x number
---@param y number
---@return number? distance The way's length, times the costs along it. Nil where the field does not reach.
function Field:distance(x, y) end

---@param x number
---@param y number
---@return number? dx With dy, of length 1; or 0, 0 on the goal. Nil where the field does not reach.
---@return number? dy
function Field:direction(x, y) end

---Each method first takes the native terrain, and its world's space or nil.
---
---A record of `costs` is 20 numbers: a sheet and a tile, or an object and 0; the factor, or 0 for never; and how many
---points a cell's outline has, and then those.
---@class tileweld.NativeNavigator
---@field avoid fun(self, native: any, space: any, bodies: integer[]) Also drops all that it has built.
---@field costs fun(self, native: any, space: any, records: number[])
---@field path fun(self, native: any, space: any, ...: number): tileweld.Path?, any
---@field reachable fun(self, native: any, space: any, ...: number): boolean
---@field field fun(self, native: any, space: any, x: number, y: number, within: number): tileweld.Field?, any
---@field revision fun(self, native: any, space: any): integer

---@class tileweld.core
---@field navigator fun(native: any, radius: number, mask: integer, category?: integer): tileweld.NativeNavigator
---@field visible fun(native: any, space: any, ...: any): number[] Then x, y, a radius, a mask, a category and a pose.
