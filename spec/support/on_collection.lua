local newproxy = rawget(_G, "newproxy")

---Leaves behind a piece of garbage with this finalizer.
return function(finalize)
  if newproxy then
    getmetatable(newproxy(true)).__gc = finalize
  else
    setmetatable({}, { __gc = finalize })
  end
end
