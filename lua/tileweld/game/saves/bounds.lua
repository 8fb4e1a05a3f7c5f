-- Keeps the work of a restore in proportion to the save's length. A table can be named again for two bytes, so a forged
-- save could have thousands of entities share one huge list. Each table that a restore walks must have one use.
local each = require("tileweld.base.each")

local NONE = {}
local LISTS = { "entities", "bodies", "joints", "terrains", "tile_bodies", "touches", "pending" }

---Raises unless the save keeps to that.
---@param save table
---@param is_reference table<table, true>
return function(save, is_reference)
  local is_used = {}
  local function use(part)
    if part and next(part) ~= nil then
      assert(not is_used[part])
      is_used[part] = true
    end
  end
  local function use_parts(node)
    local shapes, controller = node.record and node.record.shapes or NONE, node.controller
    use(shapes)
    for index = 1, #shapes do
      use(shapes[index].points)
    end
    use(node.fields)
    use(node.poses)
    use(node.counts)
    if controller then
      use(controller.fields)
      use(controller.supports)
      use(controller.tuning.avoid)
    end
  end
  for node in each(is_reference) do
    use_parts(node)
  end
  for _, name in ipairs(LISTS) do
    for _, node in ipairs(save[name] or NONE) do
      use(node)
      if not is_reference[node] then
        use_parts(node)
      end
    end
  end
end
