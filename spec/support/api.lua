-- Every public name, and the page that documents it: names/PAGE.lua lists those of docs/PAGE.md, by what has them.
-- A name that has been released stays for good.
local sources = require("spec.support.sources")

local api = { lua = {} }
for _, path in ipairs(sources.list("spec/support/names", "%.lua$")) do
  local page = path:match("([^/]+)%.lua$")
  for kind, text in pairs(dofile(path)) do
    local list = { page = "docs/" .. page .. ".md" }
    for name in text:gmatch("%S+") do
      list[#list + 1] = name
    end
    table.sort(list)
    api.lua[kind] = list
  end
end
api.c, api.lua.c = api.lua.c, nil
return api
