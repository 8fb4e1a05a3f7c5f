-- What bodies of one build know about a level. Everything is found when it is first needed, and kept as a *note* with
-- the box that was looked at. A note is checked against the world's changes only when it is used again.
local Probe = require("tileweld.game.route.probe")
local surfaces = require("tileweld.game.route.surfaces")

---@class tileweld.route.Note
---@field box tileweld.route.Box
---@field seen number How many changes there had been when it was last found to hold.

---@class tileweld.route.Graph
---@field probe tileweld.route.Probe
---@field plans table<any, table> By goal. A new table after each change.
---@field decks tileweld.route.Deck[] Those that the body can ride,
---@field deck_of table<tileweld.Body, tileweld.route.Deck> and the same by body.
---@field deck_links table<tileweld.route.Deck, table> What `links` is to a run. Decks belong to all graphs.
---@field followed table<tileweld.Entity, table> The goal at each entity that is being followed.
---@field step_time? number These three are knowledge.lua's: when it last looked at the world and at the decks.
---@field decks_time? number
---@field decks_seen? integer
---@field package _blocks table<string, table<number, tileweld.route.Note|{ runs: tileweld.route.Run[] }>> By kind.
---@field package _changes tileweld.route.Box[] A ring, widened by the body's size.
---@field package _count integer
---@field package _revision? integer The world's.
local Graph = {}
Graph.__index = Graph

local abs, floor, max, min = math.abs, math.floor, math.max, math.min

local WEAK_KEYS = { __mode = "k" }
local CHANGES_KEPT = 128
local ROWS = 2 ^ 24 -- Of blocks, for their keys.

---@param level tileweld.GameLevel
---@param build tileweld.route.Build
---@return tileweld.route.Graph
function Graph.new(level, build)
  local blocks = { floor = {}, ladder = {}, wall = {} }
  local self = {
    probe = Probe.new(level, build),
    plans = {},
    decks = {},
    deck_of = {},
    deck_links = {},
    followed = setmetatable({}, WEAK_KEYS),
  }
  self._blocks, self._changes, self._count = blocks, {}, 0
  return setmetatable(self, Graph)
end

---Takes in what has changed in the world.
function Graph:refresh()
  local probe = self.probe
  local revision, boxes = probe.level.world:changes(self._revision)
  if revision == self._revision then
    return
  end
  self._revision, self.plans = revision, {}
  if not boxes then
    self._count = self._count + CHANGES_KEPT + 1
    return
  end
  local wider, taller = probe.half_width + 2 * probe.skin, probe.half_height + 2 * probe.skin
  for index = 1, #boxes, 4 do
    local y1, y2 = boxes[index + 1] * probe.down, boxes[index + 3] * probe.down
    self._count = self._count + 1
    self._changes[self._count % CHANGES_KEPT] =
      { x1 = boxes[index] - wider, y1 = min(y1, y2) - taller, x2 = boxes[index + 2] + wider, y2 = max(y1, y2) + taller }
  end
end

---@param note tileweld.route.Note
---@return boolean
function Graph:holds(note)
  local count, box = self._count, note.box
  if count - note.seen > CHANGES_KEPT then
    return false
  end
  for index = note.seen + 1, count do
    local change = self._changes[index % CHANGES_KEPT]
    if change.x1 <= box.x2 and change.x2 >= box.x1 and change.y1 <= box.y2 and change.y2 >= box.y1 then
      note.seen = -math.huge
      return false
    end
  end
  note.seen = count
  return true
end

---Calls `find`, and returns its result as a note of all that it has looked at.
---@param find fun(...): table?
---@param ... any
---@return any note
function Graph:note(find, ...)
  local outer = self.probe:begin()
  local note = find(...) or {}
  note.box, note.seen, self.probe.covered = self.probe.covered, self._count, outer
  return note
end

---A run that is found again as it was stays the same table, and so keeps its links.
---@param kind "floor"|"ladder"|"wall"
---@param block_col integer
---@param block_row integer
---@return tileweld.route.Run[]
function Graph:runs(kind, block_col, block_row)
  local blocks, key = self._blocks[kind], block_col * ROWS + block_row
  local before = blocks[key]
  if before and (before.seen == self._count or self:holds(before)) then
    return before --[[@as tileweld.route.Run[] ]]
  end
  local runs = self:note(surfaces[kind], self.probe, block_col, block_row)
  for _, old in ipairs(before or {}) do
    old.is_gone = true
    for index, run in ipairs(runs) do
      if run.signature == old.signature then
        runs[index], old.is_gone = old, nil
      end
    end
    old.links = old.is_gone and {} or old.links
  end
  blocks[key] = runs
  return runs
end

---Calls `visit(run)` for the runs of one kind in the blocks that meet a box.
---@param kind "floor"|"ladder"|"wall"
---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@param visit fun(run: tileweld.route.Run)
function Graph:each_run(kind, x1, y1, x2, y2, visit)
  local first_col, first_row = surfaces.block_at(self.probe, x1, y1)
  local last_col, last_row = surfaces.block_at(self.probe, x2, y2)
  for row = first_row, last_row do
    for col = first_col, last_col do
      local runs = self:runs(kind, col, row)
      for index = 1, #runs do
        local run = runs[index]
        if run.x1 <= x2 and run.x2 >= x1 and run.y1 <= y2 and run.y2 >= y1 then
          visit(run)
        end
      end
    end
  end
end

---The stop of a run that is nearest to a place, going by the way that the run goes.
---@param run tileweld.route.Run
---@param x number
---@param y number
---@return tileweld.route.Stop
function Graph:stop_of(run, x, y)
  local along = run.kind == "floor" and x - run.x1 or y - run.y1
  local index = floor(along / self.probe.pitch + 1.5)
  return run[index] or run[index < 1 and 1 or #run]
end

---The nearest stop that is no further across and down than given.
---@param kind "floor"|"ladder"|"wall"
---@param x number
---@param y number
---@param across number
---@param down number
---@return tileweld.route.Stop?
function Graph:stop_near(kind, x, y, across, down)
  local best, least = nil, math.huge
  self:each_run(kind, x - across, y - down, x + across, y + down, function(run)
    local stop = self:stop_of(run, x, y)
    local dx, dy = abs(stop.x - x), abs(stop.y - y)
    if dx <= across and dy <= down and dx * dx + dy * dy < least then
      best, least = stop, dx * dx + dy * dy
    end
  end)
  return best
end

---The stop of the floor that a body stands on, which may hold it by one end of its feet only.
---@param x number
---@param y number
---@return tileweld.route.Stop?
function Graph:floor_under(x, y)
  local probe = self.probe
  local level = 2 * probe.skin
  return self:stop_near("floor", x, y, probe.pitch * 0.51, level + probe.pitch * probe.steepest / 2)
    or self:stop_near("floor", x, y, probe.pitch + probe.half_width, level + probe.radius / 2)
end

---The stop that comes after the first or last of a run, if the body can simply go on to it.
---@param run tileweld.route.Run
---@param side integer -1 for left or up, and 1 for right or down.
---@return tileweld.route.Stop?
function Graph:beyond(run, side)
  local skin, last = self.probe.skin, run[side < 0 and 1 or #run]
  if run.kind ~= "floor" then
    local stop = self:stop_near(run.kind, last.x, last.y + side * self.probe.pitch, skin, skin)
    return stop and stop.run.side == run.side and stop or nil
  end
  local next_stop = run.ends[side]
  return next_stop.kind == "more" and self:stop_near("floor", next_stop.x, next_stop.y, skin, skin) or nil
end

---Whether a body can walk off this end of a floor.
---@param run tileweld.route.Run
---@param side integer
---@return boolean
function Graph:is_open(run, side)
  local kind = run.ends[side].kind
  return kind == "drop" or (kind == "more" and not self:beyond(run, side))
end

---The nearest x at which a body can stay on a floor.
---@param run tileweld.route.Run
---@param x number
---@return number
function Graph.within(run, x)
  return max(min(x, run.ends[1].x), run.ends[-1].x)
end

return Graph
