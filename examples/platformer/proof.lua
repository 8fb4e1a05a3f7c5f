-- What testing.solve needs to know to prove a level: what hurts, and the two moves that are this game's own.

---@param hold tileweld.HoldInput
local function dig(hold)
  hold({ right = true, dig = true })
  hold({ right = true }, 0.15)
end

---@param hold tileweld.HoldInput
local function dash(hold)
  hold({ right = true, jump = true }, 0.5)
  hold({ right = true, dash = true })
  hold({ right = true }, 0.5)
end

return { avoid = { "spikes", "beetle", "weasel" }, moves = { dig, dash } }
