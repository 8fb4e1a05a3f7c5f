-- Joining cells to an engine as a terrain, keeping the two in step, and parting them.
local Journal = require("tileweld.terrain.journal")
local Mount = require("tileweld.terrain.mount")
local Terrain = require("tileweld.terrain.class")

local life = {}

---Sends pending edits to the engine, and runs none of the game's handlers.
---@param terrain tileweld.Terrain
function life.flush(terrain)
  if terrain._alive and terrain._cells.native:pending() then
    terrain._mount:apply(terrain)
  end
end

---Takes a terrain and its platforms out of their world, now.
---@param terrain tileweld.Terrain
function life.release(terrain)
  local was_alive, link = terrain._alive, terrain._mount.link
  terrain._alive = false
  local ok, message = pcall(link.destroy, link) -- a host's functions may raise
  if terrain._cells then
    terrain._cells.native:free()
  end
  if was_alive then
    terrain._journal:close()
    terrain._family:leave()
  end
  for _, platform in ipairs(terrain._family.platforms) do
    platform:destroy()
  end
  if not ok then
    error(message, 0)
  end
end

---Gives a new terrain its cells.
---@param terrain tileweld.Terrain
---@param cells tileweld.Cells
---@param like? tileweld.Terrain A tile body whose damping, gravity and the like it takes.
function life.load(terrain, cells, like)
  terrain._cells, terrain._journal = cells, Journal.new(cells)
  terrain._mount:load(cells, like and like._mount)
  terrain._alive = true
  terrain._family:join(terrain)
end

---Makes a terrain, or raises and leaves nothing of it behind.
---@param settings tileweld.Settings
---@param family tileweld.Family
---@param build fun(terrain: tileweld.Terrain, link: tileweld.Link) Calls `life.load`, and places a tile body.
---@param can_wait? boolean Whether a tile body's shapes may reach one of our worlds with its next step, as edits do.
---@return tileweld.Terrain
function life.create(settings, family, build, can_wait)
  local terrain = setmetatable({ _settings = settings, _family = family, _alive = false }, Terrain)
  local link = family.kin.link_to(terrain)
  link.lock = link.lock or family.kin.lock
  terrain._mount = Mount.new(link, settings)
  local ok, message = pcall(function()
    build(terrain, link)
    if can_wait and link.hit_body then
      terrain._mount:weigh(terrain._mount:flow())
    else
      life.flush(terrain)
    end
  end)
  if not ok then
    pcall(life.release, terrain)
    error(message, 0)
  end
  return terrain
end

return life
