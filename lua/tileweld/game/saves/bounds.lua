-- Keeps the work of a restore in proportion to the save's length. A table can be named again for three bytes, so a
-- forged save could have thousands of entities share one huge record. What capture.lua makes anew must be named once.
local each = require("tileweld.base.each")

local SMALL, LONGEST_NAME = 64, 4096

---Raises unless the save keeps to that.
---@param save table
---@param references table[]
---@param is_shared table<table, true>
return function(save, references, is_shared)
  local function once(node, deep)
    assert(not is_shared[node])
    if deep and type(node) == "table" then
      for _, child in each(node) do
        once(child, true)
      end
    end
  end
  local function small(node)
    local count = 0
    for _ in each(node) do
      count = count + 1
      assert(count <= SMALL)
    end
  end
  local function check_node(node)
    once(node.record, true)
    once(node.fields)
    once(node.poses)
    once(node.counts)
    once(node.controller)
    assert(#(node.origin or "") + #(node.source or "") <= LONGEST_NAME)
    if node.controller then
      for name, part in each(node.controller) do
        if is_shared[part] and name ~= "input" then
          small(part)
        end
      end
    end
  end
  for _, node in ipairs(references) do
    check_node(node)
  end
  for name in ("entities bodies joints terrains tile_bodies touches pending"):gmatch("%S+") do
    local is_listed = {}
    for index = 1, save.entities and #save[name] or 0 do
      local node = save[name][index]
      assert(not is_listed[node])
      is_listed[node] = true
      if not node.type then
        check_node(node)
      end
    end
  end
end
