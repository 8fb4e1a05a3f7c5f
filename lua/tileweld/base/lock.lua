-- Puts off destroying while a step or a rebuild is under way. None of the game's code is called then, but Lua can run
-- a finalizer of the game's at any time.

---@class tileweld.Lock
---@field held boolean
---@field private postponed { destroy: function }[]
local Lock = {}
Lock.__index = Lock

---@return tileweld.Lock
function Lock.new()
  return setmetatable({ held = false, postponed = {} }, Lock)
end

---This runs inside the pcall, because calling pcall can itself run out of memory.
---@param lock tileweld.Lock
---@param work function
local function take(lock, work, ...)
  lock.held = true
  return work(...)
end

---Calls `work` with the lock held. It may be held already.
---@generic T
---@param work fun(...: any): T
---@param ... any
---@return T
function Lock:hold(work, ...)
  if self.held then
    return (work(...))
  end
  local ok, result = pcall(take, self, work, ...)
  self.held = false
  if not ok then
    error(result, 0)
  end
  return result
end

---A public `destroy` starts with this, and returns if it gives true.
---@param object { destroy: function }
---@return boolean postponed
function Lock:postpones(object)
  if self.held then
    table.insert(self.postponed, object)
  end
  return self.held
end

---Destroys what has been put off, unless the lock is still held. Each step or update starts with this.
function Lock:destroy_postponed()
  while self.postponed[1] and not self.held do
    table.remove(self.postponed, 1):destroy()
  end
end

return Lock
