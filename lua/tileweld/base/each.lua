-- The one way to loop over a table's keys. LuaJIT gives a loop that names `pairs` or `next` an instruction of its own,
-- and the build in LÖVE 11.4 can spin on that instruction for ever. spec/structure/loops_spec.lua keeps such loops out.

---Like `pairs`, but ignores `__pairs` on every Lua.
---@generic K, V
---@param items table<K, V>
---@return fun(items: table<K, V>, key?: K): K, V
---@return table<K, V>
return function(items)
  return next, items
end
