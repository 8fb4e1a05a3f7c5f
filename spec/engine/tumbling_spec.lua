local scene = require("spec.support.scene")

describe("a tile body that tumbles over a block", function()
  after_each(scene.clear)

  it("is never pulled into the ground beside it", function()
    for try = 30, 59, 2 do
      local world, rock = scene.world({ gravity = { 0, 30 } }), ("#"):rep(20)
      local ground = scene.terrain(world, "..........# / " .. rock .. " / " .. rock, { origin = { 0, 11 } })
      local piece = scene.terrain(world, "..# / ##### / # / # / # / # / #", { type = "dynamic" })
      local body = piece:body()
      body:set_angle(0.3 + try * 0.011)
      body:set_position(12 + try * 0.037, 2 + try * 0.013)
      body:set_velocity(3.7, 6)
      body:set_angular_velocity(1.8)
      scene.run(world, 70, function()
        for row = 1, 6 do
          assert.is_false(ground:contains(piece:position(0, row)))
        end
      end)
    end
  end)
end)
