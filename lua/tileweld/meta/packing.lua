---@meta

---@class tileweld.core
local core = {} -- luacheck: ignore 241

---Packs a table and all that it leads to, with cycles and shared tables. Raises if that is far over 128 MiB.
---@param root table
---@param refer fun(value: any): table? The table to write in a value's place, as a reference; nil for plain data.
---@param doubtful table Its keys are the tables without a metatable that `refer` is asked about too.
---@return string bytes
function core.pack_tables(root, refer, doubtful) end

---Raises unless the bytes are packed tables.
---@param bytes string
---@return table root
---@return table<table, true> is_reference
function core.unpack_tables(bytes) end
