-- The Moving AI problems in $TILEWELD_DATA/paths, which come with their optimal lengths.
local problems = {}

problems.NAMES = { "16room_000", "maze512-8-0", "random512-10-0" }

local function read(path)
  local file = io.open(path, "rb")
  if not file then
    return nil
  end
  local text = file:read("*a")
  file:close()
  return text
end

---The map as text with "#" for its walls, and a list of { col1, row1, col2, row2, length }. Nil without the data.
function problems.load(name, folder)
  folder = folder or (os.getenv("TILEWELD_DATA") or "") .. "/paths"
  local map, scenario, list = read(folder .. "/" .. name .. ".map"), read(folder .. "/" .. name .. ".scen"), {}
  if not (map and scenario) then
    return nil
  end
  for line in scenario:gmatch("[^\r\n]+") do
    local numbers = { line:match("(%d+)%s+(%d+)%s+(%d+)%s+(%d+)%s+([%d.]+)%s*$") }
    for i, text in ipairs(numbers) do
      numbers[i] = tonumber(text)
    end
    list[#list + 1] = numbers[1] and numbers or nil
  end
  return map:match("\nmap\r?\n(.*)"):gsub("[^.\r\n]", "#"), list
end

return problems
