-- Keeps a Box2D module of another build from being loaded beside this folder's core.
local open = require("tileweld.native.installed")("engine")
if not open then
  error("This folder is made for LÖVE and holds no Box2D of its own: use tileweld.love.", 0)
end
return open("tileweld.engine")
