-- Writes the command's files: never over an input, and each one whole or not at all.
local core = require("tileweld.core")
local disk = require("tileweld.map.read.disk")

local output = {}

---@class tileweld.cli.Output
---@field path string
---@field content string
---@field draft? string Where the content waits until every file has been written.

local WINDOWS = package.config:sub(1, 1) == "\\"

---@param path string
---@return boolean
function output.is_stdout(path)
  return path == "-" or path == "/dev/stdout" or path == "/dev/fd/1"
end

---Devices and pipes are written directly, since a rename would replace them. So are the names of open descriptors,
---such as /dev/stderr, which may lead to a regular file.
---@param path string
---@return boolean
local function is_stream(path)
  local folder = path:match("^(.*)/")
  local is_descriptor = folder == "/dev" or folder == "/dev/fd" or folder == "/proc/self/fd"
  local is_windows_device = WINDOWS and (path:upper() == "NUL" or path:upper() == "CON")
  return output.is_stdout(path) or is_descriptor or is_windows_device or core.is_special_file(path)
end

---@param path string
---@param message? string Lua's, which may begin with the name of a draft.
local function fail(path, message)
  error(("cannot write %s: %s"):format(path, tostring(message):match("([^:]*)$"):gsub("^ ", "")), 0)
end

---Lua cannot tell whether two paths name one file, but a link or another spelling still has the input's bytes.
---@param path string
---@param inputs { path: string, content: string }[]
local function check_target(path, inputs)
  local file, message, code = disk.open(path, "r+b")
  if not file then
    local no_such_file = 2
    return code == no_such_file or fail(path, message)
  end
  local size, same = file:seek("end"), nil
  for _, input in ipairs(inputs) do
    if size == #input.content and file:seek("set") and file:read(size) == input.content then
      same = input.path
    end
  end
  file:close()
  if same then
    error(("refusing to overwrite %s: it is the input %s, or a copy of it"):format(path, same), 0)
  end
end

---@param path string
---@param item tileweld.cli.Output
local function save(path, item)
  local file, message = io.stdout, nil ---@type file*?, string?
  if not output.is_stdout(path) then
    file, message = disk.open(path, "wb")
  end
  if not file then
    return fail(item.path, message)
  end
  local written, problem = file:write(item.content)
  local finished, late = (file == io.stdout and file.flush or file.close)(file)
  if not (written and finished) then
    fail(file == io.stdout and "the standard output" or item.path, problem or late)
  end
end

---A draft ends with its file's name, so two paths name one file, in any spelling or case, if their drafts do.
---@param path string
---@param unique string
---@return string
local function draft_of(path, unique)
  local folder, name = disk.split(path)
  return ("%s.tileweld-%s-%s"):format(folder, unique, name:sub(-200):match("^[\128-\191]*(.*)"))
end

---@param items tileweld.cli.Output[]
---@param inputs { path: string, content: string }[]
local function write_all(items, inputs)
  local unique = ("%s-%d"):format(tostring(items):match("%x+$"), os.time())
  for index, item in ipairs(items) do
    if not is_stream(item.path) then
      check_target(item.path, inputs)
      for earlier = 1, index - 1 do
        local twin = disk.open(draft_of(item.path, unique .. "-" .. earlier), "rb")
        if twin then
          twin:close()
          error(("%s and %s are the same file"):format(items[earlier].path, item.path), 0)
        end
      end
      item.draft = draft_of(item.path, unique .. "-" .. index)
      save(item.draft, item)
    end
  end
  for _, item in ipairs(items) do
    if item.draft then
      local renamed, message = disk.rename(item.draft, item.path)
      if not renamed then
        fail(item.path, message)
      end
    else
      save(item.path, item)
    end
  end
end

---Raises a message for the user if any of them cannot be written.
---@param items tileweld.cli.Output[]
---@param inputs { path: string, content: string }[]
function output.write(items, inputs)
  local ok, message = pcall(write_all, items, inputs)
  if not ok then
    for _, item in ipairs(items) do
      if item.draft then
        disk.remove(item.draft)
      end
    end
    error(message, 0)
  end
end

return output
