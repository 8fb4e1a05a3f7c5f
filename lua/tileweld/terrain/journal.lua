-- The edits since the last update. The "change" handlers and the search for loose groups each have their own place in
-- it, and it is emptied once both have reached its end.
local Handlers = require("tileweld.base.handlers")

---@class tileweld.Change
---@field layer string
---@field col integer
---@field row integer
---@field tile integer
---@field flip string
---@field previous integer The tile that was there.

---@class tileweld.Journal
---@field is_searched boolean Whether edits can break or empty the terrain. If not, only handlers need it kept.
---@field is_kept boolean
---@field searched integer Entries that have loosened all that they can.
---@field private heard integer Entries that the handlers have had, or that are older than all of them.
---@field private cells tileweld.Cells
---@field private handlers table<"change"|"split", tileweld.Handlers>
---@field private closed boolean
local Journal = {}
Journal.__index = Journal

-- The most changes in one call of a handler, so that a huge edit does not need a table for each of its cells at once.
local BATCH = 2 ^ 18

---@param cells tileweld.Cells
---@return tileweld.Journal
function Journal.new(cells)
  local self = setmetatable({ cells = cells, closed = false }, Journal)
  self.is_searched = cells.settings.type ~= "static" or cells.settings.collapse ~= nil
  self.handlers = { change = Handlers.new(), split = Handlers.new() }
  self:empty()
  return self
end

---@private
function Journal:empty()
  self.is_kept = self.is_searched or self:is_heard()
  self.cells.native:reset_journal(self.is_kept)
  self.heard, self.searched = 0, 0
end

---@return boolean
function Journal:is_heard()
  return self.handlers.change.count > 0
end

---@return boolean
function Journal:has_entries()
  return self.cells.native:journal_length() > 0
end

---Keeps the edits so far from loosening anything more.
function Journal:mark_searched()
  self.searched = self.cells.native:journal_length()
end

---@param event "change"|"split"
---@param handler function
---@return fun() remove
function Journal:on(event, handler)
  local handlers = self.handlers[event]
  local remove = handlers:add(handler)
  if event == "split" then
    return remove
  elseif handlers.count == 1 and self.is_searched then
    self.heard = self.cells.native:journal_length()
  elseif handlers.count == 1 then
    self:empty()
  end
  return function()
    remove()
    if handlers.count == 0 and not (self.is_searched or self.closed) then
      self:empty()
    end
  end
end

---@private
---@param most number
---@return tileweld.Change[] changes The next that the handlers have not had.
function Journal:take(most)
  local native, names, changes = self.cells.native, self.cells.layer_names, {}
  local length = native:journal_length()
  if self.handlers.change.count == 0 then
    self.heard = length
  end
  for i = 1, math.min(most, length - self.heard) do
    local layer, col, row, previous, tile, flip = native:journal(self.heard + i)
    changes[i] = { layer = names[layer], col = col, row = row, tile = tile, flip = flip, previous = previous }
  end
  self.heard = self.heard + #changes
  if self.heard == length and (self.searched == length or not self.is_searched) then
    self:empty()
  end
  return changes
end

---Tells the handlers of the edits so far, and of the pieces that those have cut loose.
---@param pieces tileweld.Terrain[]
---@return boolean ok
---@return any first_error
function Journal:announce(pieces)
  local ok, message, left = true, nil, self.cells.native:journal_length() - self.heard
  local function call(event, value)
    local called, problem = self.handlers[event]:call(value)
    if ok and not called then
      ok, message = false, problem
    end
  end
  repeat
    local changes = self:take(math.min(left, BATCH))
    if changes[1] then
      call("change", changes)
    end
    left = left - BATCH
  until left <= 0 or self.closed
  for _, piece in ipairs(pieces) do
    if piece._alive then
      call("split", piece)
    end
  end
  return ok, message
end

function Journal:close()
  self.closed = true
  self.handlers.change:clear()
  self.handlers.split:clear()
end

return Journal
