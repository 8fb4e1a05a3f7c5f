-- Keeps a view's chunks while they are near the screen, so that its memory follows the screen too.
local Chunk = require("tileweld.view.chunk")

-- Once this many chunks are new, those go that no recent call of `draw` has needed.
local GROWTH, RECENT_DRAWS = 512, 120

---@class tileweld.view.Cache
---@field draws integer
---@field private entries { chunk: tileweld.view.Chunk, home: table, key: number }[]
---@field private limit integer
local Cache = {}
Cache.__index = Cache

---@return tileweld.view.Cache
function Cache.new()
  return setmetatable({ draws = 0, entries = {}, limit = GROWTH }, Cache)
end

---The chunk under a key of a section's table, new if there is none.
---@param home table<number, tileweld.view.Chunk>
---@param key number
---@return tileweld.view.Chunk
function Cache:get(home, key)
  if not home[key] then
    home[key] = Chunk.new()
    self.entries[#self.entries + 1] = { chunk = home[key], home = home, key = key }
  end
  home[key].seen = self.draws
  return home[key]
end

---@param since number Chunks that were last needed before this draw go.
function Cache:sweep(since)
  local kept = {}
  for _, entry in ipairs(self.entries) do
    if entry.chunk.seen >= since then
      kept[#kept + 1] = entry
    else
      entry.home[entry.key] = nil
      entry.chunk:release()
    end
  end
  self.entries, self.limit = kept, #kept + GROWTH
end

function Cache:begin_draw()
  self.draws = self.draws + 1
  if #self.entries > self.limit then
    self:sweep(self.draws - RECENT_DRAWS)
  end
end

return Cache
