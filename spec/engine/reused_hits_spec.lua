local scene = require("spec.support.scene")

describe("a hit that is used again", function()
  after_each(scene.clear)

  it("keeps nothing of what it met before", function()
    local world = scene.world({})
    local tiles =
      { [">"] = { surface_speed = 3, one_way = true, properties = { belt = true } }, ["~"] = { sensor = true } }
    scene.terrain(world, ">#~", { tiles = tiles })
    scene.crate(world, 3.5, 0.5)
    for first = 0.5, 3.5 do
      for second = 0.5, 3.5 do
        local hit = world:raycast(first, -2, first, 2, { sensors = true })
        world:raycast(second, -2, second, 2, { sensors = true, into = hit })
        local fresh = world:raycast(second, -2, second, 2, { sensors = true })
        for _, key in ipairs({ "body", "shape", "terrain" }) do
          assert.equal(fresh[key], hit[key])
          fresh[key], hit[key] = nil, nil
        end
        assert.same(fresh, hit)
      end
    end
  end)
end)
