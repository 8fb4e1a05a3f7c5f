---@meta

---@class tileweld.core
---@field senses fun(body: integer, ...: number): tileweld.NativeSenses Takes a box in the body's frame, and a radius.

---See csrc/core/query/senses.h. All is in the game's units.
---@class tileweld.NativeSenses
local NativeSenses = {} -- luacheck: ignore 241

---@param space tileweld.Space
---@param ... any mask, category, down, across, upright, dx, max_slope, dropping
---@return number x The middle of the box.
---@return number y
---@return boolean changed Whether there is something to take.
function NativeSenses:update(space, ...) end

---Gives a sense that has changed: whether there are more, its number, and unless it finds nothing, the gap and the
---normal. If it has met another thing than before, the id and the owner of a hit follow.
---@return any ...
function NativeSenses:take() end
