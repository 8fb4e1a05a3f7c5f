-- The engine under test: love.physics inside LÖVE, and native Box2D anywhere else.
local module = require(love and "tileweld.love" or "tileweld.box2d")

return {
  ---"love", "box2d 2.4" or "box2d 3.1".
  name = love and "love" or "box2d " .. module.version:match("^%d+%.%d+"),
  world = module.world,
}
