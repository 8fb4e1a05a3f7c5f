-- A script that runs beside a game's ./tileweld finds this folder's core.lua before the installed library's core.so.
-- It means the installed library, unless it runs in LÖVE or has required the folder by its place.

---@param module string
---@return function? open
return function(module)
  if love or package.loaded["tileweld.base.prefix"] then
    return nil
  end
  for template in package.cpath:gmatch("[^;]+") do
    local open = package.loadlib(template:gsub("%?", "tileweld/" .. module), "luaopen_tileweld_" .. module)
    if open then
      return open
    end
  end
end
