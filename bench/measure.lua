-- Timing. A job is { run, answer?, prepare?, finish? }; only `run` is timed, in CPU seconds.
local measure = {}

local SHORTEST_SAMPLE = 0.0005 -- far above the clock's resolution
local TURN = 0.02

local function sample(job, repeats)
  if job.prepare then
    job:prepare()
  end
  local start = os.clock()
  for _ = 1, repeats do
    job:run()
  end
  local seconds = os.clock() - start
  if job.finish then
    job:finish()
  end
  return seconds
end

---Runs a job at least once, and again while its turn lasts.
local function take_turn(job, state)
  local start = os.clock()
  repeat
    local seconds = sample(job, state.repeats)
    if seconds < SHORTEST_SAMPLE and not job.prepare then
      state.repeats = state.repeats * 2
    else
      state.least = math.min(state.least, seconds / state.repeats)
    end
  until os.clock() - start > TURN and state.least < math.huge
  state.spent = state.spent + os.clock() - start
end

---Seconds that one job may use up before it sits out the remaining rounds.
measure.budget = 1
measure.rounds = 7

---The least time of each job. They take turns, so that a busy moment hits them alike.
function measure.least(jobs)
  local states, times = {}, {}
  for _ = 1, measure.rounds do
    for i, job in ipairs(jobs) do
      states[i] = states[i] or { repeats = 1, least = math.huge, spent = 0 }
      if states[i].spent < measure.budget then
        take_turn(job, states[i])
        times[i] = states[i].least
      end
    end
  end
  return times
end

---Our time, and that of the peer's best setting. Raises if their answers differ.
function measure.versus(ours, ...)
  local jobs = { ours, ... }
  local times = measure.least(jobs)
  local answer, best = ours:answer(), math.huge
  for i = 2, #jobs do
    local theirs = jobs[i]:answer()
    if theirs ~= answer then
      error(("the answers differ: ours is %s, the peer's %s"):format(answer, theirs), 2)
    end
    best = math.min(best, times[i])
  end
  return times[1], best
end

return measure
