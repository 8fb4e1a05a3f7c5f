-- Finds in a fresh load the things that a save knew, though the level may have been updated in between.

---Pairs those with equal keys. Of the rest, those in the same group have probably moved, and pair in order.
---@param saved string[] Keys.
---@param fresh string[]
---@param saved_groups? any[] Without these, all are in one group.
---@param fresh_groups? any[]
---@return table<integer, integer> partners The index in `fresh` for each index in `saved` that has one.
---@return boolean is_same Whether every key is in both.
return function(saved, fresh, saved_groups, fresh_groups)
  local index_of, partners, is_taken, groups, exact = {}, {}, {}, {}, 0
  for index, key in ipairs(fresh) do
    index_of[key] = index
  end
  for index, key in ipairs(saved) do
    local partner = index_of[key]
    if partner and not is_taken[partner] then
      partners[index], is_taken[partner], exact = partner, true, exact + 1
    end
  end
  for index = #fresh, 1, -1 do
    local group = not is_taken[index] and (not fresh_groups or fresh_groups[index])
    if group then
      groups[group] = groups[group] or {}
      table.insert(groups[group], index)
    end
  end
  for index = 1, #saved do
    local group = not partners[index] and groups[not saved_groups or saved_groups[index]]
    if group then
      partners[index] = table.remove(group)
    end
  end
  return partners, exact == #saved and exact == #fresh
end
