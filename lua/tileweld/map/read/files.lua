-- One call of `load`: the files that it reads, what it has spent of the limits, and its warnings.
local Node = require("tileweld.map.read.node")
local check = require("tileweld.base.check")
local disk = require("tileweld.map.read.disk")
local encoding = require("tileweld.map.read.encoding")
local from_xml = require("tileweld.map.tiled.xml")
local limits = require("tileweld.map.limits")
local lua_data = require("tileweld.map.read.lua_data")
local native = require("tileweld.map.read.native")
local problem = require("tileweld.map.read.problem")

---@class tileweld.map.Files
---@field options tileweld.LoadOptions
---@field spent table<string, number>
---@field warnings string[]
---@field path string Of the map.
---@field classes? table<string, tileweld.map.Class> Of its Tiled project, once that has been looked for.
---@field cache table<any, any> What has been read once, and is shared.
local Files = {}
Files.__index = Files

-- stylua: ignore
local SYNTAX = {
  tmx = "xml", tsx = "xml", tx = "xml", xml = "xml", lua = "lua", csv = "csv", tsv = "csv",
  tmj = "json", tsj = "json", tj = "json", json = "json", world = "json", ldtk = "json", ldtkl = "json",
  ["tiled-project"] = "json",
}

---@param options tileweld.LoadOptions
---@param path string
---@return tileweld.map.Files
function Files.new(options, path)
  return setmetatable({
    options = options,
    path = path,
    spent = { bytes = 0, cells = 0, items = 0, layers = 0 },
    warnings = {},
    cache = {},
  }, Files)
end

---@param warning string?
function Files:warn(warning)
  self.warnings[#self.warnings + 1] = warning
end

---A file's content as UTF-8.
---@param path string
---@param referrer? tileweld.map.Node The place that names the file.
---@return string
function Files:text(path, referrer)
  local bytes, message = nil, "its name holds a zero byte" ---@type any, any
  if not path:find("\0", 1, true) then
    bytes, message = (self.options.read or disk.read)(path)
  end
  if not bytes then
    message = type(message) == "string" and message or "no such file"
    if referrer then
      referrer:fail("cannot read %s: %s", path, message)
    end
    problem.raise(path, nil, "cannot read it: %s", message)
  end
  Node.root(self, path, {}):spend("bytes", #check.type(bytes, "the result of read", "string"))
  local text, warning = encoding.to_utf8(path, bytes)
  self:warn(warning)
  if not text:find("%S") then
    problem.raise(path, nil, "the file is empty")
  end
  return text
end

---What the content shows itself to be, or else what the name says.
---@param path string
---@param text string
---@return string? syntax "xml", "json", "lua" or "csv"
function Files.syntax(path, text)
  local first = text:match("^%s*()")
  local start = text:sub(first, first + 200)
  if start:find("^<%?xml") or start:find("^<map%s") or start:find("^<!DOCTYPE%s") then
    return "xml"
  elseif start:find('^{%s*"[%w_]+"%s*:') then
    return "json"
  elseif start:find("^return%s*{") then
    return "lua"
  end
  return SYNTAX[(path:match("%.([%w-]+)$") or ""):lower()]
end

---@param path string
---@param text string
---@param syntax "xml"|"json"
---@return table
local function parse_natively(path, text, syntax)
  local formats, missing = native.formats("reading " .. syntax:upper())
  if not formats then
    return problem.raise(path, nil, "%s", missing)
  elseif syntax == "xml" and text:find("^%s+<%?xml") then
    text = text:gsub("^(%s+)<%?xml.-%?>", "%1") -- XML allows its declaration only at the very start
  end
  local data, message, line = formats[syntax](text, limits.map_depth, limits.map_tables, limits.map_values)
  if not data then
    if message == "not enough memory" then
      error(message, 0)
    end
    message = (message:find("near end of file") or message:find("^premature end")) and "the file is cut off" or message
    problem.raise(path, line, "%s", problem.excess(message) or ("not valid %s: %s"):format(syntax:upper(), message))
  end
  return data
end

---XML comes out in the shape of Tiled's JSON.
---@param path string
---@param text? string By default, the file's.
---@return tileweld.map.Node
function Files:parse(path, text)
  text = text or self:text(path)
  local syntax = Files.syntax(path, text)
  if syntax == "lua" then
    return Node.root(self, path, lua_data(path, text))
  elseif syntax == "xml" then
    return Node.root(self, path, from_xml(path, parse_natively(path, text, "xml")))
  elseif syntax ~= "json" then
    problem.raise(path, nil, "expected XML, JSON or a Lua export")
  end
  return Node.root(self, path, parse_natively(path, text, "json"))
end

---Opens the file that a field names.
---@param node tileweld.map.Node
---@param key string
---@return tileweld.map.Node
function Files:follow(node, key)
  local path = disk.resolve(node.file, node:string(key))
  return self:parse(path, self:text(path, node))
end

---As `follow`, but hands the file to `read`, once however often it is named.
---@generic T
---@param node tileweld.map.Node
---@param key string
---@param read fun(root: tileweld.map.Node): T
---@return T
function Files:share(node, key, read)
  local id = (key == "template" and "template " or "tileset ") .. disk.resolve(node.file, node:string(key))
  self.cache[id] = self.cache[id] or read(self:follow(node, key))
  return self.cache[id]
end

---The names in a folder, in order.
---@param folder string
---@return string[]? names
---@return string? message
function Files:list(folder)
  if self.options.read and not self.options.list then
    return nil, "finding maps by pattern needs the option `list` beside `read`"
  end
  local listed, message = (self.options.list or disk.list)(folder == "" and "." or folder)
  if not listed then
    return nil, "cannot list its folder: " .. tostring(message)
  end
  local names = {}
  for index, name in ipairs(check.type(listed, "the result of list", "table")) do
    names[index] = check.type(name, "a name from list", "string")
  end
  table.sort(names)
  return names
end

return Files
