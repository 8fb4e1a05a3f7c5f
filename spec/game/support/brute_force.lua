-- Finds where a walker can stand by trying every input from every state, with the real controller and engine.
local HOLD = 6 -- Steps that each input is held for.

local function inputs_of(tuning)
  local inputs = { { down = true, jump = true } }
  for _, across in ipairs({ "left", "right", "neither" }) do
    inputs[#inputs + 1] = { [across] = true }
    inputs[#inputs + 1] = { [across] = true, jump = true }
  end
  inputs[#inputs + 1] = tuning.climb_speed and { up = true } or nil
  inputs[#inputs + 1] = tuning.climb_speed and { down = true } or nil
  return inputs
end

---The cells that hold the walker up after it has come to rest without touching spikes, as "col row".
return function(scene)
  local legs, body, meter, inputs = scene.legs, scene.walker.body, scene.meter, inputs_of(scene.tuning)
  local function snapshot()
    local x, y = body:position()
    local vx, vy = body:velocity()
    local record = legs:_record()
    local mode = legs.grounded and "g" or legs.climbing and "c" or record.state.rising and "j" or ""
    local key = ("%d %d %d %d %s %d"):format(
      math.floor(x / meter * 2),
      math.floor(y / meter * 2),
      math.floor(vx / scene.tuning.run_speed + 0.5),
      math.max(-2, math.min(math.floor(vy * scene.down / meter / 6 + 0.5), 1)),
      mode,
      record.state.air_jumps_made
    )
    return { x = x, y = y, vx = vx, vy = vy, record = record, key = key }
  end
  local area, has_spikes = { width = scene.size.width, height = scene.size.height }, scene.text:find("^", 1, true)
  local function play(state, input, steps)
    body:set_position(state.x, state.y)
    body:set_velocity(state.vx, state.vy)
    legs:_restore(state.record)
    legs.input = input
    for _ = 1, steps do
      scene.game:update(1 / 60)
      local x, y = body:position()
      area.x, area.y = x, y
      for _, hit in ipairs(has_spikes and scene.level.world:overlap(area) or {}) do
        if hit.properties and hit.properties.kind == "spikes" then
          return false
        end
      end
    end
    return true
  end

  local queue, seen, places, next_index = { snapshot() }, {}, {}, 1
  while queue[next_index] do
    local state = queue[next_index]
    next_index = next_index + 1
    for _, input in ipairs(inputs) do
      local after = play(state, input, HOLD) and snapshot()
      if after and not seen[after.key] then
        seen[after.key], queue[#queue + 1] = true, after
        local ground = legs.ground
        if ground and math.abs(after.vx) < 2.5 * meter then
          places[ground.col .. " " .. ground.row] = true
        end
      end
    end
  end
  play(queue[1], {}, 1)
  return places, #queue
end
