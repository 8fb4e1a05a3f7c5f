-- package.loadlib cannot open a Windows path that is not ASCII. But once a library is loaded, its bare name finds it.
local ffi = require("ffi")

-- The names are our own, as the game may have declared these functions otherwise.
ffi.cdef([[
  int tileweld_widen(unsigned page, unsigned long flags, const char *text, int size, wchar_t *wide, int room)
    __asm__("MultiByteToWideChar");
  void *tileweld_load_library(const wchar_t *path) __asm__("LoadLibraryW");
]])

local UTF_8 = 65001

---Loads a library for as long as the process runs.
---@param path string In UTF-8.
---@return string? name What package.loadlib opens it by.
return function(path)
  local wide = ffi.new("wchar_t[?]", #path + 1)
  ffi.C.tileweld_widen(UTF_8, 0, path:gsub("/", "\\"), -1, wide, #path + 1)
  return ffi.C.tileweld_load_library(wide) ~= nil and path:match("[^/\\]*$") or nil
end
