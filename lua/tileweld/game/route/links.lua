-- Finds a move from one node to a surface, a deck or a box, and tries it again from where the real body is.
local Decks = require("tileweld.game.route.decks")
local each = require("tileweld.base.each")
local fly = require("tileweld.game.route.flight")
local repertoire = require("tileweld.game.route.repertoire")
local surfaces = require("tileweld.game.route.surfaces")

---Where a body can be between moves: anywhere on a floor, a ladder or a deck, or at one stop of a wall.
---@alias tileweld.route.Node tileweld.route.Run|tileweld.route.Stop|tileweld.route.Deck

---A way out of a node. The body goes to x, y first; on a deck, `offset` from its middle.
---@class tileweld.route.Link
---@field kind "join"|"grab"|"leave"|"flight"|"end"
---@field x number
---@field y number
---@field to any The stop or deck that it leads to.
---@field seconds number
---@field is_straight? boolean Of a join: whether the body can pass it without a thought.
---@field offset? number
---@field grip? number The least on the way to x, y.
---@field move? tileweld.route.Move
---@field takeoff? tileweld.route.Takeoff
---@field target? any
---@field landing? tileweld.route.Landing

local links = {}

local abs, max, min = math.abs, math.max, math.min

local NONE = {}
local SLACK, STRENGTH_SLACK = 0.02, 0.004 -- A planned move must also work this many metres off, and this much weaker.
local RUN_UP_SHIFTS = { 0.5, -0.5, 1, -1 } -- Steps. Where a run's steps fall decides where its jump comes.
local BACK_OFF = { 0, 1.5, 3.5 } -- Cells between a takeoff and the near end of its target.

links.SLACK = SLACK

---@param to tileweld.route.Stop|tileweld.route.Deck
---@return tileweld.route.Node
function links.node_of(to)
  return to.run and to.run.kind ~= "wall" and to.run or to
end

---Where the middle of a body is when it stands on a deck.
---@param probe tileweld.route.Probe
---@param mover tileweld.route.Mover
---@return tileweld.route.Box
local function standing_on(probe, mover)
  local inset, y = min(probe.width / 2, (mover.x2 - mover.x1) / 2), mover.y1 - probe.half_height
  return { x1 = mover.x1 + inset, y1 = y, x2 = mover.x2 - inset, y2 = y }
end

---All the places where a body can be while it is at a node.
---@param probe tileweld.route.Probe
---@param node any
---@return number x1
---@return number y1
---@return number x2
---@return number y2
function links.extent(probe, node)
  if node.kind == "deck" then
    local y1, y2, above = node.y1 * probe.down, node.y2 * probe.down, node.half_height + probe.half_height
    return node.x1 - node.half_width, min(y1, y2) - above, node.x2 + node.half_width, max(y1, y2) - above
  end
  return node.x1 or node.x, node.y1 or node.y, node.x2 or node.x, node.y2 or node.y
end

---@param graph tileweld.route.Graph
---@param target any A run, a box to touch, or a deck as a mover.
---@param x number Of the takeoff.
---@param y number
---@param side? integer Of the takeoff.
---@return tileweld.route.Aim
local function aim_at(graph, target, x, y, side)
  local probe = graph.probe
  local pitch, box = probe.pitch, target.deck and standing_on(probe, target) or target
  local aim = { x = box.x1, y = box.y2, gap = max(box.x1 - x, x - box.x2, 0), ending = {} }
  if target.kind == "ladder" then
    aim.ending.ladder = target
  elseif target.kind == "wall" then
    aim.x, aim.ending.wall = box.x1 + target.side * probe.cell, target
  elseif target.deck then
    local inset, middle = min(pitch, (box.x2 - box.x1) / 2), (box.x1 + box.x2) / 2
    aim.x, aim.ending.deck = max(box.x1 + inset, min(box.x2 - inset, x)) - middle, target.deck
  elseif target.kind == "floor" then
    local inset = min(2 * pitch, (box.x2 - box.x1) / 2)
    aim.x = max(box.x1 + inset, min(box.x2 - inset, x + (side or 0) * (probe.half_width + pitch)))
    aim.y, aim.gap = graph:stop_of(target, x, y).y, max(aim.gap - probe.half_width, 0)
    local near = x < (box.x1 + box.x2) / 2 and -1 or 1
    near = graph:is_open(target, near) and near or -near
    aim.around_x = graph:is_open(target, near) and surfaces.edge(probe, target, near) + near * probe.past_edge or nil
  else
    aim.x, aim.y, aim.gap = (box.x1 + box.x2) / 2, box.y2 + probe.height / 2 - 3 * probe.skin, aim.gap - probe.width / 2
    aim.ending.touch, aim.ending.via_x = target, aim.x
  end
  aim.ending.lowest = not target.deck and box.y2 + (target.kind and probe.pitch or probe.height) or nil
  return aim
end

---@param stop tileweld.route.Stop
---@return tileweld.route.Takeoff
local function takeoff_at(stop)
  return { x = stop.x, y = stop.y, stop = stop }
end

---The start of a run-up to one end of a floor, far enough back for full speed if the floor allows.
---@param graph tileweld.route.Graph
---@param run tileweld.route.Run
---@param side integer
---@return tileweld.route.Stop
local function run_up(graph, run, side)
  local tuning, last = graph.probe.tuning, run[side < 0 and 1 or #run]
  local x = last.x - side * min(tuning.run_speed ^ 2 / (1.8 * tuning.acceleration * run.grip), 32 * graph.probe.pitch)
  local before = graph:beyond(run, -side)
  while before and (x < run.x1 or x > run.x2) and abs(before.y - last.y) < graph.probe.pitch do
    run = before.run
    before = graph:beyond(run, -side)
  end
  return graph:stop_of(run, x, last.y)
end

---@param graph tileweld.route.Graph
---@param run tileweld.route.Run A floor.
---@param box any The target, or where a body stands on it.
---@param wall_side? integer
---@return tileweld.route.Takeoff[]
local function floor_takeoffs(graph, run, box, wall_side)
  local probe, list, taken = graph.probe, {}, {}
  local function add(stop, side)
    if not taken[stop] or side then
      local edge = side and surfaces.edge(probe, run, side)
      taken[stop], list[#list + 1] = true, { x = stop.x, y = stop.y, stop = stop, side = side, edge = edge }
    end
  end
  local towards = wall_side or (box.x1 + box.x2 > run.x1 + run.x2 and 1 or -1)
  local is_below = box.y2 > run.y1 + probe.skin
  if box.x1 <= run.x2 and box.x2 >= run.x1 and not wall_side then
    local middle = graph:stop_of(run, (max(box.x1, run.x1) + min(box.x2, run.x2)) / 2, 0)
    local above = box.kind == "floor" and graph:stop_of(box --[[@as any]], middle.x, 0)
    if not above or (is_below and middle or above).one_way then
      add(middle)
    end
  end
  for _, side in ipairs({ towards, -towards }) do
    if is_below and graph:is_open(run, side) then
      add(run[side < 0 and 1 or #run], side)
    end
    local near = side > 0 and box.x1 or box.x2
    for _, back in ipairs(BACK_OFF) do
      local stop = graph:stop_of(run, near - side * (back * probe.cell + probe.half_width + probe.pitch * 0.4), 0)
      if (near - stop.x) * side >= -probe.pitch and side == (wall_side or side) then
        add(stop)
      end
    end
    if not is_below and graph:is_open(run, side) then
      add(run[side < 0 and 1 or #run])
    end
  end
  local last, stride = run[towards < 0 and 1 or #run], probe.tuning.run_speed * probe.dt * towards
  local is_open = graph:is_open(run, towards)
  if
    ((towards > 0 and box.x1 or box.x2) - last.x) * towards > 0 and (is_open or run.ends[towards].kind == "hazard")
  then
    local start, edge = run_up(graph, run, towards), is_open and surfaces.edge(probe, run, towards) or last.x
    local late = is_open and probe.tuning.coyote_time / probe.dt - 3.5 or 0
    for _, steps in ipairs({ -1.5, late > 0 and late or nil }) do
      list[#list + 1] = { x = start.x, y = start.y, stop = start, jump_x = edge + steps * stride }
    end
  end
  return list
end

---The few places of a deck that are nearest to a box, counting height for more than distance across.
---@param probe tileweld.route.Probe
---@param deck tileweld.route.Deck
---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@return tileweld.route.Mover[]
local function nearest_places(probe, deck, x1, y1, x2, y2)
  local found = {}
  for index, raised in ipairs({ 0, probe.cell, -probe.cell }) do
    local best, least = nil, math.huge
    for _, place in ipairs(deck.places) do
      local y = place.y * probe.down - deck.half_height - probe.half_height + raised
      local across = max(x1 - place.x, place.x - x2, 0) - deck.half_width
      local distance = abs(across - (index - 1) * probe.cell) + 2 * max(y1 - y, y - y2, 0)
      if distance < least then
        best, least = place, distance
      end
    end
    found[index] = Decks.mover(deck, probe.down, best)
  end
  probe.work = probe.work + #deck.places
  return found
end

---@param graph tileweld.route.Graph
---@param node any
---@param box tileweld.route.Box
---@param wall_side? integer
---@return tileweld.route.Takeoff[]
local function takeoffs(graph, node, box, wall_side)
  local probe, list = graph.probe, {}
  if node.kind == "floor" then
    return floor_takeoffs(graph, node, box, wall_side)
  elseif node.kind == "deck" then
    for index, mover in ipairs(nearest_places(probe, node, box.x1, box.y1, box.x2, box.y2)) do
      local top = standing_on(probe, mover)
      list[index] = { x = max(top.x1, min(top.x2, (box.x1 + box.x2) / 2)), y = top.y1, deck = mover }
    end
  elseif node.kind == "ladder" then
    for _, y in ipairs({ box.y2, box.y2 + 1.5 * probe.cell, node.y1 }) do
      local stop = graph:stop_of(node, 0, y)
      list[#list + 1] = not (list[1] and list[#list].stop == stop) and takeoff_at(stop) or nil
    end
  else
    list[1] = takeoff_at(node)
  end
  return list
end

---@param takeoff tileweld.route.Takeoff
---@return tileweld.route.State
local function at_rest(takeoff)
  local stop = takeoff.stop or NONE
  local kind, belt = stop.run and stop.run.kind or "floor", stop.belt or 0
  return {
    x = takeoff.x,
    y = takeoff.y,
    speed = -belt,
    carry = belt,
    vy = 0,
    grip = stop.grip or 1,
    grounded = kind == "floor",
    climbing = kind == "ladder",
    wall = kind == "wall" and stop.run.side or 0,
    held = false,
    rising = false,
    no_steering = 0,
  }
end

---Whether a ray gets from near the takeoff to near the aim. This spares the flights to what lies behind rock.
---@param probe tileweld.route.Probe
---@param takeoff tileweld.route.Takeoff
---@param aim tileweld.route.Aim
---@param x number Where the aim is.
---@param y number
---@return boolean
local function is_in_sight(probe, takeoff, aim, x, y)
  local from_x, from_y = takeoff.jump_x or takeoff.x, takeoff.y
  local top = from_y - repertoire.height(probe)
  local function raised(at_x, at_y)
    return at_y <= top and at_y or at_y + min((top - at_y) * probe:ray(at_x, at_y, at_x, top) + probe.skin, 0)
  end
  local lower = takeoff.stop and takeoff.stop.one_way and from_y + probe.half_height + probe.skin
  local from = { from_x, from_y, from_x, raised(from_x, from_y) }
  from[5], from[6] = takeoff.edge or (lower or takeoff.stop and takeoff.stop.run.side) and from_x, lower or from_y
  if takeoff.stop and takeoff.stop.run.side then
    from[5] = from_x - takeoff.stop.run.side * probe.cell
  end
  local to = { x, y, x, raised(x, y), aim.around_x, y }
  for i = 1, from[5] and 5 or 3, 2 do
    for j = 1, to[5] and 5 or 3, 2 do
      if probe:ray(from[i], from[i + 1], to[j], to[j + 1]) == 1 then
        return true
      end
    end
  end
  return false
end

---Whether a flight has ended on its target, or on a floor that goes on into it.
---@param graph tileweld.route.Graph
---@param target any
---@param to any
---@return boolean
function links.is_at(graph, target, to)
  local run = to.run
  if to == target or run == target or not target.kind then
    return true
  end
  if not (run and run.kind == "floor") then
    return false
  end
  for side = -1, 1, 2 do
    local beyond = graph:beyond(run, side)
    if beyond and beyond.run == target then
      return true
    end
  end
  return false
end

---The aims for a box that is only touched differ in where the body comes down: under it, back, or further on.
---@param aim tileweld.route.Aim
---@param x number Of the takeoff.
---@return number[]
local function landings(aim, x)
  return aim.ending.touch and { aim.x, x, aim.x + 2 * (aim.x - x) } or { aim.x }
end

---@param graph tileweld.route.Graph
---@param takeoff tileweld.route.Takeoff
---@param target any
---@param place any The target, or a deck as a mover.
---@param effort { tries: number } How many more moves may be tried.
---@return tileweld.route.Link?
local function plan_from(graph, takeoff, target, place, effort)
  local probe, start = graph.probe, at_rest(takeoff)
  local aim = aim_at(graph, place, takeoff.x, takeoff.y, takeoff.side)
  local movers = { takeoff.deck }
  movers[#movers + 1] = place.deck and place or nil
  local x = place.deck and aim.x + (place.x1 + place.x2) / 2 or place.kind == "wall" and place.x1 or aim.x
  local slack, in_sight = start.wall == 0 and SLACK * probe.meter * (x < takeoff.x and -1 or 1) or 0, nil
  local function try(move)
    if in_sight == nil then
      local y = place.kind == "floor" and graph:stop_of(place, x, 0).y or place.deck and aim.y
      in_sight = is_in_sight(probe, takeoff, aim, x, y or max(place.y1, min(place.y2, takeoff.y - probe.height)))
    end
    effort.tries = effort.tries - (in_sight and 1 or 0)
    if not in_sight or effort.tries < 0 then
      return nil
    end
    local landing
    for sign = -1, 1, 2 do
      start.x = takeoff.x + sign * slack
      local flown = fly(graph, start, move, movers, 1 + sign * STRENGTH_SLACK)
      start.x = takeoff.x
      if not (flown and links.is_at(graph, target, flown.to)) then
        return nil
      end
      landing = landing or flown
    end
    return landing and { kind = "flight", move = move, landing = landing, seconds = landing.steps * probe.dt }
  end
  for _, landing_x in ipairs(landings(aim, takeoff.x)) do
    aim.x = landing_x
    local link = repertoire.each(probe, takeoff, start, aim, try)
    if link then
      link.x, link.y, link.takeoff, link.target = takeoff.x, takeoff.y, takeoff, target
      link.to = target.kind == "floor" and graph:stop_of(target, link.landing.x, 0) or link.landing.to
      link.offset = takeoff.deck and takeoff.x - (takeoff.deck.x1 + takeoff.deck.x2) / 2
      return link
    end
  end
  return nil
end

---@param graph tileweld.route.Graph
---@param node any
---@param target any
---@param tries number The most moves to try.
---@return tileweld.route.Link|{ is_unfinished: boolean } found With no `kind` if there is no link.
function links.plan(graph, node, target, tries)
  local probe, effort = graph.probe, { tries = tries }
  local places = target.kind == "deck" and nearest_places(probe, target, links.extent(probe, node)) or { target }
  for _, place in ipairs(places) do
    for _, takeoff in ipairs(takeoffs(graph, node, place.deck and standing_on(probe, place) or place, place.side)) do
      local is_unsafe = place.deck and not takeoff.deck and Decks.sweeps(target, probe, takeoff.x, takeoff.y)
      local link = not is_unsafe and plan_from(graph, takeoff, target, place, effort)
      if link or effort.tries < 0 then
        return link or { is_unfinished = true }
      end
    end
  end
  return {}
end

---@param graph tileweld.route.Graph
---@param node any
---@return table notes By target.
local function notes_of(graph, node)
  local holder, key = node, "links"
  if node.kind == "deck" then
    holder, key = graph.deck_links, node
  end
  holder[key] = holder[key] or {}
  return holder[key]
end

---What was found before, if it still holds.
---@param graph tileweld.route.Graph
---@param node any
---@param target any
---@return tileweld.route.Link? link
---@return "none"|"hard"|"untried"|nil otherwise "hard" if the first few moves have failed, or all did before a change.
function links.known(graph, node, target)
  local note = notes_of(graph, node)[target]
  local places = note and note.places and #(node.places or NONE) + #(target.places or NONE)
  if not (note and graph:holds(note) and note.places == places) then
    return nil, note and not note.kind and not target.side and "hard" or "untried"
  elseif note.kind then
    return note
  end
  return nil, note.is_unfinished and "hard" or "none"
end

---@param graph tileweld.route.Graph
---@param node any
---@param target any
---@param tries number
---@return tileweld.route.Link|{ is_unfinished: boolean }
function links.find(graph, node, target, tries)
  local link, otherwise = links.known(graph, node, target)
  if link or otherwise == "none" then
    return link or NONE
  end
  local notes, note = notes_of(graph, node), graph:note(links.plan, graph, node, target, tries)
  for old in each(notes) do
    notes[old] = not old.is_gone and notes[old] or nil
  end
  note.places = (node.places or target.places) and #(node.places or NONE) + #(target.places or NONE)
  notes[target] = note
  return note
end

---A move that does a link's job from where the body really is, however the movers go on.
---@param graph tileweld.route.Graph
---@param link tileweld.route.Link
---@param state tileweld.route.State
---@param futures tileweld.route.Mover[][] Ways in which the movers may go on.
---@return tileweld.route.Move?
---@return tileweld.route.Landing?
function links.launch(graph, link, state, futures)
  local landing, place = nil, link.target
  local function try(move)
    for _, movers in ipairs(futures) do
      landing = fly(graph, state, move, movers)
      if not (landing and links.is_at(graph, link.target, landing.to)) then
        return nil
      end
    end
    return move
  end
  for _, mover in ipairs(futures[1]) do
    place = mover.deck == link.target and mover or place
  end
  local is_fixed = not link.offset and place == link.target
  if place.kind == "deck" then
    return nil -- It is too far away to be among the movers.
  end
  local move, stride = is_fixed and try(link.move), graph.probe.tuning.run_speed * graph.probe.dt
  if is_fixed and link.move.jump_x then
    for _, shift in ipairs(RUN_UP_SHIFTS) do
      move = move or try(setmetatable({ jump_x = link.move.jump_x + shift * stride }, { __index = link.move }))
    end
  end
  if not move then
    local aim = aim_at(graph, place, state.x, state.y, link.takeoff.side)
    aim.x = link.move.touch and link.move.x or aim.x
    move = repertoire.each(graph.probe, link.takeoff, state, aim, try)
  end
  return move, landing
end

return links
