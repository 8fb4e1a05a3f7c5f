-- Finds in a fresh load the things that a save knew, though the level may have been updated in between.
local pairing = {}

---Pairs those with equal keys. Of the rest, those in the same group have probably moved, and pair in order.
---@param saved { key: string, group: any }[]
---@param fresh { key: string, group: any }[]
---@return table<integer, integer> partners The index in `fresh` for each index in `saved` that has one.
---@return boolean is_same Whether every key is in both.
function pairing.by_key(saved, fresh)
  local index_of, partners, is_taken, groups, exact = {}, {}, {}, {}, 0
  for index, item in ipairs(fresh) do
    index_of[item.key] = index
  end
  for index, item in ipairs(saved) do
    local partner = index_of[item.key]
    if partner and not is_taken[partner] then
      partners[index], is_taken[partner], exact = partner, true, exact + 1
    end
  end
  for index = #fresh, 1, -1 do
    local group = fresh[index].group
    if group and not is_taken[index] then
      groups[group] = groups[group] or {}
      table.insert(groups[group], index)
    end
  end
  for index, item in ipairs(saved) do
    if not partners[index] and groups[item.group] then
      partners[index] = table.remove(groups[item.group])
    end
  end
  return partners, exact == #saved and exact == #fresh
end

return pairing
