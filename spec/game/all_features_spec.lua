-- What must always hold, in a seeded game of all features. TILEWELD_SEEDS sets how many games are played, and
-- TILEWELD_SEED the first.
local Playground = require("spec.support.playground")

local FIRST, FRAMES = tonumber(os.getenv("TILEWELD_SEED")) or 1, 150
local SEEDS = tonumber(os.getenv("TILEWELD_SEEDS")) or os.getenv("TILEWELD_THOROUGH") and 50 or 5
-- Speeds count by the way that they make in this time, as streaming may stop a creeping body in one of two games.
local LEAD = 1 / 60
local ROCK = ("#"):byte()

local function check(holds, format, ...)
  if not holds then
    error(format:format(...), 0)
  end
end

local function terrains_of(terrain)
  local all = terrain:pieces()
  table.insert(all, 1, terrain)
  return all
end

---How often each tile is in each cell, over a terrain and its pieces. With `by_part`, each piece is counted apart.
local function cells_of(terrain, by_part)
  local found = {}
  for i, part in ipairs(terrains_of(terrain)) do
    Playground.each_cell(part:grid(), function(col, row, tile)
      local key = ("%d %d %s"):format(col, row, string.char(tile)) .. (by_part and " of part " .. i or "")
      found[key] = (found[key] or 0) + 1
    end)
  end
  return found
end

local function check_cells(expected, found, when)
  for _, cells in ipairs({ expected, found }) do
    for key in pairs(cells) do
      check(found[key] == expected[key], "%s, the cell %s is there %d times", when, key, found[key] or 0)
    end
  end
end

local function check_place(play, what, x, y)
  local is_inside = x > 0 and x < Playground.WIDTH and y > 0 and y < Playground.HEIGHT -- which NaN is not
  check(is_inside and not play.terrain:contains(x, y), "%s is in rock at %.3f, %.3f", what, x, y)
end

local function check_bodies(play)
  for _, entity in ipairs(play.level:entities()) do
    if entity.kind ~= "coin" then
      check_place(play, "a " .. entity.kind, entity.body:position())
    end
  end
  for _, piece in ipairs(play.terrain:pieces()) do
    Playground.each_cell(piece:grid(), function(col, row, tile)
      if tile == ROCK then
        check_place(play, "a piece", piece:position(col, row))
      end
    end)
  end
  for _, joint in ipairs(play.world:joints()) do
    local x, y = joint:force()
    check(math.abs(x) + math.abs(y) < 1e7, "a joint pulls with %g, %g", x, y)
  end
end

---Asks all that a game might, and uses none of it.
local function read_everything(play, frame)
  local world, x = play.world, frame * 7 % Playground.WIDTH
  world:raycast(x, 2, x + 3, 20)
  world:cast({ x = x, y = 2, radius = 0.3 }, 1, 9)
  world:overlap({ x = x, y = 8, radius = 3 })
  for _, body in ipairs(world:bodies()) do
    for _, getter in ipairs({ "mass", "inertia", "center_of_mass", "velocity", "bounds", "contacts", "is_awake" }) do
      body[getter](body)
    end
  end
  for _, joint in ipairs(world:joints()) do
    joint:anchors()
    joint:record()
  end
  for _, terrain in ipairs(terrains_of(play.terrain)) do
    terrain:bounds()
    terrain:chains()
  end
  play.terrain:visible(x, 2, 10)
  play.terrain:navigator({ radius = 0.3 }):path(x, 2, 20, 10)
  if frame % 20 == 0 then
    play.level:entities("player")[1].controller:route(x, 10)
  end
  play.game:save()
end

---What a save must bring back: a list of names, each with its numbers.
local function saved_state(level)
  local state = { { "time", level.time } }
  local function add_body(name, body)
    local x, y = body:center_of_mass()
    local vx, vy = body:velocity()
    local spin = body:angular_velocity()
    state[#state + 1] = { name, x, y, math.sin(body:angle()), vx * LEAD, vy * LEAD, spin * LEAD, body:mass() }
  end
  for _, entity in ipairs(level:entities()) do
    if not entity.id:find("^c@%d+,1$") then -- a marker that a reload has brought spawns with the next restore
      add_body(entity.kind .. " " .. entity.id, entity.body)
    end
  end
  for i, piece in ipairs(level.terrain:pieces()) do
    add_body("piece " .. i, piece:body())
  end
  for i, joint in ipairs(level.world:joints()) do
    state[#state + 1] = { joint:type() .. " joint " .. i, joint:break_force() or 0, joint:angle(), joint:anchors() }
  end
  return state
end

local function check_saves(play)
  local game = play:new_game()
  assert(game:restore(play.game:save()))
  game.level.world:step(0) -- so that what the last edit has cut loose is a piece in both
  play.world:step(0)
  check_cells(cells_of(play.terrain, true), cells_of(game.level.terrain, true), "after a restore")
  local saved, restored = saved_state(play.level), saved_state(game.level)
  for i = 1, math.max(#saved, #restored) do
    local was, is = saved[i] or { "nothing" }, restored[i] or { "nothing" }
    check(was[1] == is[1], "%s came back as %s", was[1], is[1])
    for j = 2, #was do
      check(
        math.abs(was[j] - is[j]) < 1e-3,
        "number %d of %s was %g, and came back as %g",
        j - 1,
        was[1],
        was[j],
        is[j]
      )
    end
  end
  game:destroy()
end

local function world_state(play)
  local lines = { #play.world:joints() .. " joints" }
  for _, body in ipairs(play.world:bodies()) do
    local x, y = body:position()
    lines[#lines + 1] = ("%.17g %.17g %.17g"):format(x, y, body:angle())
  end
  return lines
end

describe(
  "in a game of all features, no cell is lost, nothing is in rock, reading changes nothing, and saves hold:",
  function()
    local done = {}

    for seed = FIRST, FIRST + SEEDS - 1 do
      it("seed " .. seed, function()
        local watched, unwatched = Playground.new(seed), Playground.new(seed)
        local frame, history = 0, {}
        local ok, message = pcall(function()
          while frame < FRAMES do
            frame = frame + 1
            local action = watched:act()
            unwatched:act()
            if action then
              done[action], history[#history + 1] = true, frame .. " " .. action
              read_everything(watched, frame)
            end
            watched:advance()
            unwatched:advance()
            check_bodies(watched)
            if frame % 25 == 0 then
              check_cells(watched.cells, cells_of(watched.terrain), "in play")
              check_saves(watched)
              unwatched.world:step(0)
              assert.same(world_state(unwatched), world_state(watched))
            end
          end
        end)
        watched.game:destroy()
        unwatched.game:destroy()
        check(ok, "frame %d: %s\nafter %s", frame, tostring(message), table.concat(history, ", "))
      end)
    end

    it("and the games have used every feature", function()
      for _, action in ipairs(SEEDS >= 5 and Playground.ACTIONS or { "dig" }) do
        assert.is_true(done[action], action)
      end
    end)
  end
)
