-- Lets a game keep tileweld's folder anywhere. A public module that is required as, say, "lib.tileweld.love" loads
-- this file from beside itself, which then finds every "tileweld..." module in that folder.
local PREFIX = (...):match("^(.-)[./]?base.prefix$")

local searchers = rawget(package, "searchers") or rawget(package, "loaders")

---Asks the other searchers for the module's name under the prefix.
---@param name string
---@return function? loader
---@return any detail
local function search(name)
  local rest = name == "tileweld" and "" or name:match("^tileweld(%..+)$")
  for _, ending in ipairs(rest and { rest, rest .. ".init" } or {}) do
    local moved = (PREFIX .. ending):gsub("^%.", "")
    for _, searcher in ipairs(searchers) do
      if searcher ~= search then
        local loader, detail = searcher(moved)
        if type(loader) == "function" then
          return loader, detail
        end
      end
    end
  end
end

-- Once one copy of tileweld has begun to load it serves every name, as modules of two copies would not fit together.
if not package.loaded["tileweld.base.check"] then
  table.insert(searchers, 2, search)
end

---@param name string A public module's own name, such as "tileweld.love".
---@return unknown module The same table under every name.
local function load_module(name)
  return (require(name))
end

-- By this a folder knows that the game asked for it, and not for an installed library.
package.loaded["tileweld.base.prefix"] = load_module

return load_module
