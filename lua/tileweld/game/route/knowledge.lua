-- What all the bodies of a level share: a graph for each build, the decks, and an allowance of work for each step.
local Decks = require("tileweld.game.route.decks")
local Graph = require("tileweld.game.route.graph")
local fields = require("tileweld.game.fields")

---How long a search may take, if not its share of the step: all that has been saved up, or as long as it needs.
---@alias tileweld.route.Haste "saved"|"none"

---@class tileweld.route.Knowledge
---@field decks tileweld.route.Decks
---@field package _level tileweld.GameLevel
---@field package _graphs { graph: tileweld.route.Graph, is_asked: boolean }[] The one used last comes last.
---@field package _allowance number
---@field package _time number When the allowance was last topped up.
---@field package _spent number Since then.
local Knowledge = {}
Knowledge.__index = Knowledge

local MOST_GRAPHS = 64
local MOST_PLANS = 256 -- Goals, for each graph.
-- In rays' worth of time. A step takes no more than its share. What is not used is saved up, for a call of go_to.
local WORK_A_SECOND, SHARE, MOST_SAVED = 150000, 4000, 70000

---@param level tileweld.GameLevel
---@return tileweld.route.Knowledge
function Knowledge.of(level)
  if not level._routes then
    local self = {
      decks = Decks.new(level),
      _level = level,
      _graphs = {},
      _allowance = MOST_SAVED,
      _time = level.time,
      _spent = 0,
    }
    level._routes = setmetatable(self, Knowledge)
  end
  return level._routes
end

---@param controller tileweld.Controller
---@param avoid any[]
---@return tileweld.route.Build
local function build_of(controller, avoid)
  local entity, tuning = controller._entity, controller._tuning
  local _, gravity = controller._level.world:gravity()
  local category, mask = controller._probe:filter()
  return {
    width = entity.width,
    height = entity.height,
    radius = controller._probe.radius,
    category = category,
    mask = mask,
    pull = math.max(math.abs(gravity) * tuning.gravity_scale, 1e-6),
    down = gravity < 0 and -1 or 1,
    tuning = tuning,
    avoid = avoid,
  }
end

---@param controller tileweld.Controller
---@param avoid any[]
---@param is_asked boolean For `route`, which gets graphs of its own: what a graph knows decides when bodies set off.
---@return tileweld.route.Graph
function Knowledge:graph(controller, avoid, is_asked)
  local graphs, build, count, oldest = self._graphs, build_of(controller, avoid), 0, nil
  for index, entry in ipairs(graphs) do
    if entry.is_asked == is_asked then
      count, oldest = count + 1, oldest or index
      if fields.agree(build, entry.graph.probe) then
        table.remove(graphs, index)
        graphs[#graphs + 1] = entry
        return entry.graph
      end
    end
  end
  if count == MOST_GRAPHS then
    table.remove(graphs, oldest)
  end
  graphs[#graphs + 1] = { graph = Graph.new(self._level, build), is_asked = is_asked }
  return graphs[#graphs].graph
end

---Brings a graph up to date with the world and the decks.
---@param graph tileweld.route.Graph
function Knowledge:refresh(graph)
  graph:refresh()
  local time = self._level.time
  local has_learned = graph.decks_seen ~= self.decks.revision and time >= (graph.decks_time or -1) + 0.25
  if has_learned or (graph.plans.count or 0) > MOST_PLANS then
    local decks, deck_of, deck_links = {}, {}, {}
    for _, deck in ipairs(self.decks.list) do
      if graph.probe:can_ride(deck) then
        decks[#decks + 1], deck_of[deck.body], deck_links[deck] = deck, deck, graph.deck_links[deck]
      end
    end
    graph.plans = (decks[1] or graph.decks[1] or not has_learned) and {} or graph.plans
    graph.decks, graph.deck_of, graph.deck_links = decks, deck_of, deck_links
    graph.decks_seen, graph.decks_time = self.decks.revision, time
  end
end

---As `refresh`, once in each step for all who use the graph.
---@param graph tileweld.route.Graph
function Knowledge:begin_step(graph)
  if graph.step_time ~= self._level.time then
    graph.step_time = self._level.time
    self.decks:watch()
    self:refresh(graph)
  end
end

---Goes on with a search for as long as it may.
---@param search tileweld.route.Search
---@param haste? tileweld.route.Haste
---@return string? result
function Knowledge:spend(search, haste)
  local probe, time = search.graph.probe, self._level.time
  if haste == "none" then
    return search:run(math.huge)
  elseif time ~= self._time then
    self._allowance = math.min(self._allowance + math.abs(time - self._time) * WORK_A_SECOND, MOST_SAVED)
    self._time, self._spent = time, 0
  end
  local before = probe.work
  local result = search:run(before + math.min(self._allowance, haste == "saved" and MOST_SAVED or SHARE - self._spent))
  self._allowance, self._spent = self._allowance - (probe.work - before), self._spent + probe.work - before
  return result
end

return Knowledge
