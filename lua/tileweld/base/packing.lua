-- Tables as bytes, and a checksum for those, for the folders that may not import the core.
local core = require("tileweld.core")

return { pack = core.pack_tables, unpack = core.unpack_tables, digest = core.digest }
